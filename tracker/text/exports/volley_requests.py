"""Write the part of a forum post that asks one player about a whole volley."""

from collections import Counter

from tracker.fight.schema import keywords
from tracker.text.grammar import quoted
from tracker.text.grammar.vocabulary.verb_phrases import DIE_LABELS
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.labels import signed
from tracker.text.language.translation import local_word
from tracker.text.narration.questions import volley_text
from tracker.text.players.public_questions import DefenceOption
from tracker.text.players.public_volleys import PublicAsk, PublicThreat
from tracker.text.render.spans import Paragraph, Span

# Few stand through more hits than this. If one does, the next post asks for the dice that are missing.
_MOST_HIT_DICE = 10


def die_text(modifier: int, sides: int = 20) -> str:
    if not modifier:
        return f"d{sides}"
    return f"d{sides}\u00a0{signed(modifier)}"


def option_text(option: DefenceOption) -> str:
    if option.modifier is None:
        return option.label
    text = f"{option.label} {die_text(option.modifier)}"
    if not option.costs_action:
        return text
    return _("{defence} (costs an action)").format(defence=text)


def _threat_lines(number: int, threat: PublicThreat, faces: bool) -> list[Paragraph]:
    first, *others = threat.cause
    lines = [Paragraph([Span(f"({number}) "), *first.spans], 2), *others]
    if faces and threat.attack_dice:
        dice = " ".join(map(str, threat.attack_dice))
        lines.append(Paragraph([Span(_("attack dice {dice}").format(dice=dice))], 4))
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
            parts.append(_with_blanks(local_word(keywords.DEFENCE, option.defence.kind), count))
        for kind in threat.hit_dice:
            dice[kind] = min(dice[kind] + threat.strikes, _MOST_HIT_DICE)
    parts += [_with_blanks(local_word(DIE_LABELS, kind), dice[kind]) for kind in DIE_LABELS if dice[kind]]
    name = quoted(ask.name) if set(ask.name) & set(':,"') else ask.name
    return f"{name}: {', '.join(parts)}"


def volley_block(ask: PublicAsk, faces: bool) -> list[Paragraph]:
    """List the attacks on a player, the defences that are open, and the answer that is wanted."""
    summary = volley_text(len(ask.threats), sum(threat.strikes for threat in ask.threats))
    lines = [Paragraph([Span(ask.name, "strong"), Span(f": {summary}")])]
    last_options: list[DefenceOption] = []
    for number, threat in enumerate(ask.threats, start=1):
        lines += _threat_lines(number, threat, faces)
        if threat.options and threat.options != last_options:
            options = "; ".join(map(option_text, threat.options))
            lines.append(Paragraph([Span(_("You may choose: {options}.").format(options=options))], 4))
            last_options = threat.options
    texts = []
    if last_options:
        text = ngettext(
            "Choose a defence for each attack, in order. You have {count} action.",
            "Choose a defence for each attack, in order. You have {count} actions.",
            ask.actions,
        )
        texts.append(text.format(count=ask.actions))
    else:
        texts.append(_("There is no defence to choose, so only dice are wanted."))
    sample = _sample_answer(ask)
    if "d20" in sample:
        texts.append(_("Answer in one line like this, with a roll in place of each d20."))
        if any(threat.hit_dice for threat in ask.threats):
            texts.append(_("The dice at the end go to the hits in order, and spare ones do not count."))
    else:
        texts.append(_("Answer in one line like this."))
    return [*lines, Paragraph([Span(" ".join(texts))], 2), Paragraph([Span(sample)], 2)]
