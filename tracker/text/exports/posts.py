"""Write the forum post: what has happened, how everyone stands, and who must answer what.

Everything in it comes from the players' view.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tracker.fight.agenda import CHOICE, REACTION, Question
from tracker.fight.facts import Fact
from tracker.fight.volley import VolleyAsk
from tracker.rules.queries import coming_next
from tracker.text.describe.combatants import field_text
from tracker.text.describe.standings import Standing, actions_text, standing_line
from tracker.text.exports.story import Block, Section, Story, group_by_round, round_heading
from tracker.text.exports.volley_requests import die_text, option_text, volley_block
from tracker.text.language.i18n import _, ngettext, speaking
from tracker.text.narration.deeds import roll_label
from tracker.text.players.public_questions import AskedQuestion
from tracker.text.players.public_volleys import PublicAsk
from tracker.text.players.view import PlayersView
from tracker.text.render.spans import Paragraph, Span, Tone, capital


class WaitingProgress(NamedTuple):
    """The progress of the commands that wait."""

    # What the first one has done up to its question.
    facts: Sequence[Fact] = ()
    # For each one, the further questions that it is sure to ask.
    later: Sequence[Sequence[Question]] = ()
    # What a volley among them asks of each player.
    volley: Sequence[VolleyAsk] = ()


def _line(text: str, tone: Tone = "plain", indent: int = 0) -> Paragraph:
    return Paragraph([Span(text, tone)], indent)


def _addressed_line(name: str, text: str, indent: int = 0) -> Paragraph:
    return Paragraph([Span(name, "strong"), Span(f": {text}")], indent)


def _round_sections(view: PlayersView, since: int, begun: Block, faces: bool) -> list[Section]:
    commands: list[tuple[int, Block]] = [
        (view.steps[place].before.round, view.folded(place, faces, since)) for place in range(since, len(view.steps))
    ]
    commands.append((view.state.round, begun))
    rounds = group_by_round(commands)
    return [Section(round_heading(number), blocks) for number, blocks in rounds.items() if blocks]


def _last_line_before(view: PlayersView, since: int) -> str:
    for played in reversed(view.steps[:since]):
        lines = view.narrate(played)
        if lines:
            return lines[-1].text.strip()
    return ""


def _correction_notice(view: PlayersView, since: int) -> Block:
    lines = [_line(_("The GM has gone back on something posted earlier. It now stands as follows."), "warn")]
    last = _last_line_before(view, since)
    if last:
        lines.append(_line(_("The last line that still holds: {line}").format(line=last)))
    return lines


def _cancelled_questions(view: PlayersView, excused: Sequence[int]) -> list[Block]:
    names = [combatant.name for combatant in view.state.lineup() if combatant.id in excused]
    if not names:
        return []
    text = _("what you were asked to answer is taken back. Any dice rolled for it do not count.")
    return [[_addressed_line(", ".join(names), text)]]


def _standing_blocks(view: PlayersView, standings: Sequence[Standing]) -> list[Block]:
    lines = [standing_line(standing, view.state.ended) for standing in standings]
    lines += [_line(capital(field_text(kind, field)), "warn") for kind, field in view.state.fields.items()]
    lines += [_addressed_line(_("In the air"), line) for line in view.air()]
    lines += [_addressed_line(_("Goal"), line) for line in view.goals()]
    return [[line] for line in lines]


def _roll_request(view: PlayersView, asked: AskedQuestion) -> str:
    question = asked.question
    roll = roll_label(question.kind, question.how, view.state.scenario)
    die = die_text(sum(question.terms.values()), question.sides)
    request = _("roll {die} ({roll}).").format(die=die, roll=roll)
    if asked.rolls > 1:
        rolls = ngettext("It takes {count} such roll.", "It takes {count} such rolls.", asked.rolls)
        request += " " + rolls.format(count=asked.rolls)
    return request


def _defence_request(asked: AskedQuestion) -> str:
    if not asked.options:
        return _("choose a defence and roll d20.")
    options = "; ".join(map(option_text, asked.options))
    parts = [_("choose a defence and roll for it: {options}.").format(options=options)]
    if asked.rolls > 1:
        rolls = ngettext("It takes {count} defence roll.", "It takes {count} defence rolls.", asked.rolls)
        parts.append(rolls.format(count=asked.rolls))
    # Rolled now, it saves the days that another post would take.
    parts.append(_("In case of a hit, also roll {die} (damage).").format(die=die_text(asked.damage or 0)))
    return " ".join(parts)


def _request_block(view: PlayersView, questions: Sequence[AskedQuestion], faces: bool) -> Block:
    """Tell the attack behind one command's questions, and then ask each of them."""
    first = questions[0]
    is_choice = first.question.kind == CHOICE
    lines = list(first.cause)
    if not lines and is_choice:
        lines.append(_line(_("An attack comes from out of sight"), "strong"))
    if faces and first.attack_dice and (is_choice or first.place):
        dice = " ".join(map(str, first.attack_dice))
        lines.append(_line(_("attack dice {dice}").format(dice=dice), indent=2))
    indent = 2 if lines else 0
    for asked in questions:
        if asked.question.kind == CHOICE:
            request = _defence_request(asked)
        elif asked.question.kind == REACTION:
            reaction = roll_label(REACTION, asked.question.how)
            request = f"{_('{reaction}: answer yes or no.').format(reaction=reaction)} {asked.reaction}".strip()
        else:
            request = _roll_request(view, asked)
        lines.append(_addressed_line(asked.question.name, request, indent))
    return lines


def _request_blocks(view: PlayersView, questions: Sequence[AskedQuestion], faces: bool) -> list[Block]:
    """Make a block for each waiting command that asks something of a player."""
    for_players = (asked for asked in questions if asked.is_own)
    by_command = groupby(for_players, key=lambda asked: asked.place)
    return [_request_block(view, list(group), faces) for _place, group in by_command]


def _rolls_text(rolls: Sequence[tuple[str, int]]) -> str:
    return "; ".join(f"{name} {die_text(modifier)}" for name, modifier in rolls)


def _player_turn_block(view: PlayersView, active: Standing) -> Block:
    if not (active.actions or active.auxiliary):
        return [_addressed_line(active.name, _("your actions are spent. Anything more before your turn ends?"))]
    prompt = _("your turn, with {actions}. What do you do?").format(actions=actions_text(active))
    lines = [_addressed_line(active.name, prompt)]
    attacks = _rolls_text(view.attacks(active.id))
    if attacks:
        lines.append(_line(_("To attack, roll: {weapons}.").format(weapons=attacks), indent=2))
    checks = _rolls_text(view.checks(active.id))
    if checks:
        lines.append(_line(_("To use an ability, roll: {abilities}.").format(abilities=checks), indent=2))
    return lines


def _turn_blocks(view: PlayersView, standings: Sequence[Standing]) -> Iterator[Block]:
    """Say whose turn it is, and which player can post ahead."""
    active = next((standing for standing in standings if standing.is_active), None)
    if active is None:
        return
    if active.is_own:
        yield _player_turn_block(view, active)
    else:
        yield [_line(_("Turn: {name}").format(name=active.name))]
    other_players = {standing.id for standing in standings if standing.is_own and not standing.is_active}
    next_player = coming_next(view.state, other_players)
    if next_player is not None:
        yield [_addressed_line(next_player.name, _("you are the next player to act, and may post ahead."))]


def _closing_section(
    view: PlayersView,
    standings: Sequence[Standing],
    asked: Sequence[AskedQuestion],
    volley: Sequence[PublicAsk],
    faces: bool,
) -> Section:
    """Give the result of the fight, or else say who must answer or act."""
    outcome = view.outcome()
    if outcome is not None:
        return Section(_("The fight is over"), [[_line(outcome.text, "accent")]])
    requests = _request_blocks(view, asked, faces)
    requests += [volley_block(ask, faces) for ask in volley]
    if requests and not volley and all(public.question.kind == REACTION for public in asked):
        return Section(_("Who answers"), requests)
    if requests:
        return Section(_("Who answers"), [*requests, [_line(_("Give the die as it fell, with nothing added."), "dim")]])
    if not view.state.started:
        return Section(_("Who answers"), [[_line(_("The fight has not started"))]])
    return Section(_("Who answers"), list(_turn_blocks(view, standings)))


def _is_part_of_volley(asked: AskedQuestion, volley: Sequence[VolleyAsk]) -> bool:
    own_asks = (ask for ask in volley if ask.who == asked.question.who)
    if asked.question.is_follow_up:
        return False
    return any(threat.place == asked.place for ask in own_asks for threat in ask.threats)


def post_story(
    view: PlayersView,
    since: int,
    under_way: WaitingProgress,
    faces: bool = False,
    corrects: bool = False,
    excused: Sequence[int] = (),
) -> Story:
    """Write the post for the commands after the first `since`.

    `corrects` says that something posted earlier no longer holds. `excused` are those whose questions were cancelled.
    """
    with speaking(view.language):
        standings = view.standings()
        asked = view.asked(under_way.later)
        begun = view.narrate_partial(under_way.facts, faces)
        if asked and begun == asked[0].cause:
            # An attack that has only been declared is told with its question.
            begun = []
        asked = [public for public in asked if not _is_part_of_volley(public, under_way.volley)]
        corrections = []
        if corrects:
            corrections.append(_correction_notice(view, since))
        corrections += _cancelled_questions(view, excused)
        sections = [
            Section(_("A correction"), corrections),
            *_round_sections(view, since, begun, faces),
            Section(_("How it stands"), _standing_blocks(view, standings)),
            _closing_section(view, standings, asked, view.volley(under_way.volley), faces),
        ]
        title = view.state.scenario.title
        if view.state.started and not view.state.ended:
            title += f" · {round_heading(view.state.round)}"
        return Story(title, [section for section in sections if section.blocks])
