"""Write the part of a post that says who must answer what: a die, a defence, a whole volley or a turn.

A die is always asked for bare. A modifier is given only in brackets, to help with a choice.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from tracker.fight.agenda import CHOICE, REACTION
from tracker.fight.kinds import UNARMED
from tracker.fight.schema import keywords
from tracker.text.describe.standings import Standing, actions_text
from tracker.text.exports.story import Block
from tracker.text.grammar import quoted
from tracker.text.grammar.vocabulary.verb_phrases import DIE_LABELS
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.labels import signed, weapon_label
from tracker.text.language.translation import local_word
from tracker.text.narration.deeds import roll_label
from tracker.text.narration.questions import volley_text
from tracker.text.players.public_questions import AskedQuestion, DefenceOption
from tracker.text.players.public_volleys import PublicAsk, PublicThreat
from tracker.text.players.view import PlayersView
from tracker.text.render.spans import Paragraph, Span

# Few stand through more hits than this. If one does, the next post asks for the dice that are missing.
_MOST_HIT_DICE = 10


def _without_tones(line: Paragraph) -> Paragraph:
    """Take the tones off a line, so that only those who are called stand out."""
    return Paragraph.of(line.text.strip(), indent=2)


def call(view: PlayersView, who: int, name: str, text: str) -> Paragraph:
    """Address a line to a combatant, and to its player if the sheet has a handle."""
    handle = view.handle(who)
    if handle is None:
        return Paragraph([Span(name, "strong"), Span(f": {text}")])
    # The formats leave a span of this tone free to ping.
    return Paragraph([Span(handle, "key"), Span(" — "), Span(name, "strong"), Span(f": {text}")])


def _with_modifier(name: str, modifier: int | None) -> str:
    if not modifier:
        return name
    if name.endswith(")"):
        return f"{name[:-1]},\u00a0{signed(modifier)})"
    return f"{name}\u00a0({signed(modifier)})"


def _options_text(options: Sequence[DefenceOption]) -> str:
    return ", ".join(_with_modifier(option.label, option.modifier) for option in options)


def _cost_text(options: Iterable[DefenceOption]) -> str:
    """Say which defences cost an action."""
    rolled = [option for option in options if option.modifier is not None]
    costly = dict.fromkeys(option.label for option in rolled if option.costs_action)
    if not costly:
        return ""
    if all(option.costs_action for option in rolled):
        return _("Each defence costs an action.")
    return _("An action is spent on: {defences}.").format(defences=", ".join(costly))


def _sentences(*texts: str) -> str:
    return " ".join(filter(None, texts))


def _dice_text(count: int, sides: int = 20) -> str:
    if count == 1:
        return f"d{sides}"
    return ngettext("d{sides} {count} time", "d{sides} {count} times", count).format(sides=sides, count=count)


def _question_text(view: PlayersView, asked: AskedQuestion) -> str:
    question = asked.question
    if question.kind == REACTION:
        reaction = roll_label(REACTION, question.how)
        return _sentences(_("{reaction}: answer yes or no.").format(reaction=reaction), asked.reaction)
    if question.kind != CHOICE:
        roll = roll_label(question.kind, question.how, view.state.scenario)
        return _("roll {die} ({roll}).").format(die=_dice_text(asked.rolls, question.sides), roll=roll)
    if not asked.options:
        return _("choose a defence and roll d20.")
    # The damage die, rolled now, saves the days that another post would take.
    text = _("choose a defence: {options}. Roll {dice} for it, and d20 for damage in case of a hit.")
    request = text.format(options=_options_text(asked.options), dice=_dice_text(asked.rolls))
    return _sentences(request, _cost_text(asked.options))


def _attack_dice_line(faces: Sequence[int], indent: int) -> Paragraph:
    return Paragraph.of(_("attack dice {dice}").format(dice=" ".join(map(str, faces))), indent=indent)


def question_block(view: PlayersView, questions: Sequence[AskedQuestion], faces: bool) -> Block:
    """Ask one command's questions, and then tell the attack behind them."""
    lines = [call(view, asked.question.who, asked.question.name, _question_text(view, asked)) for asked in questions]
    first = questions[0]
    is_choice = first.question.kind == CHOICE
    lines += map(_without_tones, first.cause)
    if is_choice and not first.cause:
        lines.append(Paragraph.of(_("An attack comes from out of sight"), indent=2))
    if faces and first.attack_dice and (is_choice or first.place):
        lines.append(_attack_dice_line(first.attack_dice, 2))
    return lines


def _with_blanks(word: str, count: int) -> str:
    return " ".join([word, *["d20"] * count])


def _sample_answer(ask: PublicAsk) -> str:
    """Write an answer that the player can copy, with the suggested defences."""
    parts = []
    dice: Counter[str] = Counter()
    for threat in ask.threats:
        option = threat.suggested
        if option is None:
            dice["defence"] += threat.defence_dice
        else:
            count = 0 if option.modifier is None else threat.defence_dice
            # The grammar takes «без защиты» as it does «без-защиты».
            word = local_word(keywords.DEFENCE, option.defence.kind).replace("-", " ")
            parts.append(_with_blanks(word, count))
        for kind in threat.hit_dice:
            dice[kind] = min(dice[kind] + threat.strikes, _MOST_HIT_DICE)
    parts += [_with_blanks(local_word(DIE_LABELS, kind), dice[kind]) for kind in DIE_LABELS if dice[kind]]
    name = quoted(ask.name) if set(ask.name) & set(':,"') else ask.name
    return f"{name}: {', '.join(parts)}"


def _threat_lines(threats: Sequence[PublicThreat], faces: bool) -> Iterable[Paragraph]:
    """Number the attacks. Like single strikes share a line, and defences follow the last that they can meet."""
    number = 0
    for options, with_same_options in groupby(threats, key=lambda threat: threat.options):
        for (cause, dice), group in groupby(with_same_options, key=lambda one: (one.cause, faces and one.attack_dice)):
            alike = list(group)
            numbers = [str(number + place) for place in range(1, len(alike) + 1)]
            number += len(alike)
            # On a shared line, “attacks twice” would be taken to count them all.
            if len(alike) > 1 and alike[0].strikes == 1:
                numbers = [f"{numbers[0]}–{numbers[-1]}"]
            for shown in numbers:
                yield Paragraph.of(f"({shown}) {cause[0].text.strip()}", indent=2)
            yield from map(_without_tones, cause[1:])
            if dice:
                yield _attack_dice_line(dice, 4)
        if options:
            yield Paragraph.of(_("Defences: {options}.").format(options=_options_text(options)), indent=4)
        else:
            yield Paragraph.of(_("There is no defence to choose."), indent=4)


def volley_block(view: PlayersView, ask: PublicAsk, faces: bool) -> Block:
    """List the attacks on a player, the defences that are open, and the answer that is wanted."""
    attacks = volley_text(len(ask.threats), sum(threat.strikes for threat in ask.threats))
    summary = _("you face {attacks}.").format(attacks=attacks)
    if ask.open_threats:
        actions = ngettext("You have {count} action.", "You have {count} actions.", ask.actions)
        summary = _sentences(summary, actions.format(count=ask.actions))
    return [
        call(view, ask.who, ask.name, summary),
        *_threat_lines(ask.threats, faces),
        Paragraph.of(_sample_answer(ask), indent=2),
    ]


def how_to_answer(questions: Sequence[AskedQuestion], volley: Sequence[PublicAsk]) -> str:
    """Say once, for everyone who is asked, how an answer is written."""
    threats = [threat for ask in volley for threat in ask.threats]
    kinds = {asked.question.kind for asked in questions}
    has_blanks = any("d20" in _sample_answer(ask) for ask in volley)
    texts = []
    if has_blanks:
        texts.append(_("Copy your line, and put a roll in place of each d20."))
    elif volley:
        texts.append(_("Copy your line as your answer."))
    if any(threat.options for threat in threats):
        texts.append(_("You may change its defences: they meet the attacks in order."))
        texts.append(_cost_text(option for threat in threats for option in threat.options))
    if has_blanks or kinds - {REACTION}:
        texts.append(_("Give each die as it fell: modifiers are added for you."))
    if kinds & {CHOICE, "damage"} or any("damage" in threat.hit_dice for threat in threats):
        texts.append(_("On a damage die, higher is better for you."))
    return _sentences(*texts)


def _turn_line(view: PlayersView, standing: Standing, is_in_run: bool) -> Paragraph:
    if standing.is_active and not (standing.actions or standing.auxiliary):
        return call(view, standing.id, standing.name, _("your actions are spent. Anything more before your turn ends?"))
    if standing.is_active:
        text = _("your turn, with {actions}.")
    elif is_in_run:
        text = _("you follow, with {actions}.")
    else:
        text = _("you act later, with {actions}, and may post ahead.")
    # Bare hands are not a thing to have at hand, and everyone has them.
    unarmed = weapon_label(view.state.scenario, UNARMED)
    rolls = [(name, modifier) for name, modifier in view.attacks(standing.id) if name != unarmed]
    rolls += view.checks(standing.id, with_unrolled=True)
    means = ""
    if rolls:
        means = _("At hand: {means}.").format(means=", ".join(_with_modifier(*roll) for roll in rolls))
    return call(view, standing.id, standing.name, _sentences(text.format(actions=actions_text(standing)), means))


def turn_blocks(view: PlayersView, standings: Sequence[Standing]) -> list[Block]:
    """Call every player who can act, in the order of their turns, so that one post serves them all."""
    state = view.state
    by_id = {standing.id: standing for standing in standings}
    # One with several turns in a round has several places here.
    order = [who for who in state.turn_order or state.order if who in by_id]
    if state.active is None or state.active not in order:
        return []
    active = order.index(state.active)
    lines = []
    if not by_id[state.active].is_own:
        lines.append(Paragraph.of(_("Turn: {name}").format(name=by_id[state.active].name)))
    is_in_run = True
    for who in dict.fromkeys([*order[active:], *order[:active]]):
        standing = by_id[who]
        if standing.status != "ready":
            continue
        if standing.is_own:
            lines.append(_turn_line(view, standing, is_in_run))
        else:
            is_in_run = False
    if any(standing.is_own and standing.status == "ready" for standing in standings):
        lines.append(Paragraph.of(_("Write what you do, and roll d20 for each strike. Give each die as it fell.")))
    return [[line] for line in lines]
