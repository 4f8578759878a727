"""The forum post: what has happened, how everyone stands, and who must answer what. All from the players' view."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tracker.fight.agenda import CHOICE, Question
from tracker.fight.facts import Fact
from tracker.rules.queries import coming_next
from tracker.text.describe.combatants import field_text
from tracker.text.describe.standings import Standing, actions_text, standing_line
from tracker.text.exports.story import Block, Section, Story, by_round, round_heading
from tracker.text.language.i18n import _, ngettext, speaking
from tracker.text.language.labels import signed
from tracker.text.narration.deeds import roll_label
from tracker.text.players.public_questions import Asked, DefenceOption
from tracker.text.players.view import PlayersView
from tracker.text.render.spans import Paragraph, Span, Tone, capital


class UnderWay(NamedTuple):
    """What the first command that waits has done up to its question, and whom else each is sure to ask."""

    facts: Sequence[Fact] = ()
    later: Sequence[Sequence[Question]] = ()


def _line(text: str, tone: Tone = "plain", indent: int = 0) -> Paragraph:
    return Paragraph([Span(text, tone)], indent)


def _to(name: str, text: str, indent: int = 0) -> Paragraph:
    return Paragraph([Span(name, "strong"), Span(f": {text}")], indent)


def _die(modifier: int, sides: int = 20) -> str:
    return f"d{sides}" + (f"\u00a0{signed(modifier)}" if modifier else "")


def _events(view: PlayersView, since: int, begun: Block, faces: bool) -> list[Section]:
    told = [(played.before.round, view.narrate(played, faces)) for played in view.steps[since:]]
    rounds = by_round([*told, (view.state.round, begun)])
    return [Section(round_heading(number), blocks) for number, blocks in rounds.items() if blocks]


def _correction(view: PlayersView, since: int) -> Block:
    text = _("The GM has gone back on something posted earlier. It now stands as follows.")
    earlier = (line for played in reversed(view.steps[:since]) for line in reversed(view.narrate(played)))
    last = next((line.text.strip() for line in earlier), None)
    return [
        _line(text, "warn"),
        *([_line(_("The last line that still holds: {line}").format(line=last))] if last else []),
    ]


def _taken_back(view: PlayersView, excused: Sequence[int]) -> list[Block]:
    names = [one.name for one in view.state.lineup() if one.id in excused]
    text = _("what you were asked to answer is taken back. Any dice rolled for it do not count.")
    return [[_to(", ".join(names), text)]] if names else []


def _how_it_stands(view: PlayersView, standings: Sequence[Standing]) -> list[Block]:
    lines = [standing_line(each, view.state.ended) for each in standings]
    lines += [_line(capital(field_text(kind, field)), "warn") for kind, field in view.state.fields.items()]
    lines += [_to(_("In the air"), line) for line in view.air()]
    return [[line] for line in lines]


def _option(option: DefenceOption) -> str:
    if option.modifier is None:
        return option.label
    text = f"{option.label} {_die(option.modifier)}"
    if not option.costs_action:
        return text
    return _("{defence} (costs an action)").format(defence=text)


def _request(view: PlayersView, asked: Asked) -> str:
    question = asked.question
    if question.kind != CHOICE:
        roll = roll_label(question.kind, question.how, view.state.scenario)
        die = _die(sum(question.terms.values()), question.sides)
        request = _("roll {die} ({roll}).").format(die=die, roll=roll)
        rolls = ngettext("It takes {count} such roll.", "It takes {count} such rolls.", asked.rolls)
        if asked.rolls > 1:
            return f"{request} {rolls.format(count=asked.rolls)}"
        return request
    if not asked.options:
        return _("choose a defence and roll d20.")
    parts = [_("choose a defence and roll for it: {options}.").format(options="; ".join(map(_option, asked.options)))]
    if asked.rolls > 1:
        rolls = ngettext("It takes {count} defence roll.", "It takes {count} defence rolls.", asked.rolls)
        parts.append(rolls.format(count=asked.rolls))
    # Rolled now, it saves the days that another post would take.
    parts.append(_("In case of a hit, also roll {die} (damage).").format(die=_die(asked.damage or 0)))
    return " ".join(parts)


def _requests(view: PlayersView, questions: Sequence[Asked], faces: bool) -> Iterator[Block]:
    """A block for each waiting command that asks something of a player."""
    for _place, group in groupby((each for each in questions if each.is_own), key=lambda each: each.place):
        asked = list(group)
        first = asked[0]
        lines = list(asked[0].cause)
        is_choice = first.question.kind == CHOICE
        if not lines and is_choice:
            lines = [_line(_("An attack comes from out of sight"), "strong")]
        if faces and first.attack_dice and (is_choice or first.place):
            lines.append(_line(_("attack dice {dice}").format(dice=" ".join(map(str, first.attack_dice))), indent=2))
        yield [*lines, *(_to(each.question.name, _request(view, each), 2 * bool(lines)) for each in asked)]


def _own_turn(view: PlayersView, active: Standing) -> Block:
    if not (active.actions or active.auxiliary):
        return [_to(active.name, _("your actions are spent. Anything more before your turn ends?"))]
    lines = [_to(active.name, _("your turn, with {actions}. What do you do?").format(actions=actions_text(active)))]
    attacks, checks = (
        "; ".join(f"{name} {_die(modifier)}" for name, modifier in rolls)
        for rolls in (view.attacks(active.id), view.checks(active.id))
    )
    if attacks:
        lines.append(_line(_("To attack, roll: {weapons}.").format(weapons=attacks), indent=2))
    if checks:
        lines.append(_line(_("To use an ability, roll: {abilities}.").format(abilities=checks), indent=2))
    return lines


def _turn(view: PlayersView, standings: Sequence[Standing]) -> Iterator[Block]:
    """The player who is to act, or else who can post ahead."""
    state = view.state
    active = next((each for each in standings if each.is_active), None)
    if active is not None and active.is_own:
        yield _own_turn(view, active)
    elif active is not None:
        yield [_line(_("Turn: {name}").format(name=active.name))]
    players = {each.id for each in standings if each.is_own and not each.is_active}
    if active is not None and (following := coming_next(state, players)) is not None:
        yield [_to(following.name, _("you are the next player to act, and may post ahead."))]


def _what_next(view: PlayersView, standings: Sequence[Standing], asked: Sequence[Asked], faces: bool) -> Section:
    outcome = view.outcome()
    if outcome is not None:
        return Section(_("The fight is over"), [[_line(outcome.text, "accent")]])
    requests = list(_requests(view, asked, faces))
    if requests:
        return Section(_("Who answers"), [*requests, [_line(_("Give the die as it fell, with nothing added."), "dim")]])
    if not view.state.started:
        return Section(_("Who answers"), [[_line(_("The fight has not started"))]])
    return Section(_("Who answers"), list(_turn(view, standings)))


def post_story(
    view: PlayersView,
    since: int,
    under_way: UnderWay,
    faces: bool = False,
    corrects: bool = False,
    excused: Sequence[int] = (),
) -> Story:
    """Of the commands after the first `since`."""
    with speaking(view.language):
        standings, asked = view.standings(), view.asked(under_way.later)
        begun = view.narrate_begun(under_way.facts, faces)
        # An attack that has only been declared is told with its question.
        events = _events(view, since, [] if asked and begun == asked[0].cause else begun, faces)
        sections = [
            Section(_("A correction"), ([_correction(view, since)] if corrects else []) + _taken_back(view, excused)),
            *events,
            Section(_("How it stands"), _how_it_stands(view, standings)),
            _what_next(view, standings, asked, faces),
        ]
        title = view.state.scenario.title
        if view.state.started and not view.state.ended:
            title += f" · {round_heading(view.state.round)}"
        return Story(title, [section for section in sections if section.blocks])
