"""The log: facts told in the present language."""

from collections.abc import Iterable

from tracker.fight.facts import Fact, scenes_of
from tracker.fight.facts.body import Unharmed
from tracker.fight.facts.encounter import ConditionWorked
from tracker.fight.facts.flow import Edited, RoundStarted, TurnEnded
from tracker.fight.history import Deed, Played
from tracker.fight.state import State
from tracker.text.describe.situation import bystanders
from tracker.text.language.i18n import N_, _, speaking
from tracker.text.language.i18n import language as present_language
from tracker.text.narration import body, deeds, encounter, flow, things  # noqa: F401 - they register their tellers
from tracker.text.narration.base import NOTES, TELLERS, Teller
from tracker.text.narration.steps import line_of
from tracker.text.render.spans import Paragraph, Span

_DROPPED = N_("The GM dropped a command here.")
_MARKS_ABOVE = {
    "dropped-before": _DROPPED,
    "inserted": N_("Inserted by the GM:"),
    "corrected": N_("Corrected by the GM:"),
}


def tell(scenes: Iterable[tuple[Fact, State]]) -> list[Paragraph]:
    """Facts, each with the state just before it."""
    paragraphs: list[Paragraph] = []
    indent = 0
    is_at_work = False
    before_last = last = last_told = Fact()
    for fact, state in scenes:
        spans = body.softened(before_last, last, fact, state)
        if spans:
            paragraphs.append(Paragraph(spans, indent))
        before_last = last
        last = fact
        teller = TELLERS.get(type(fact))
        if teller is None:
            continue
        is_at_work = isinstance(fact, ConditionWorked) or (is_at_work and teller.level == "detail")
        if is_at_work and isinstance(fact, Unharmed):
            teller = Teller(body.unharmed_by_condition, "detail")
        spans = teller.tell(fact, state)
        if spans:
            if isinstance(fact, Edited) and isinstance(last_told, Edited) and paragraphs[-1].spans[1:] == spans[1:]:
                # One change to a whole side is one line.
                earlier = paragraphs.pop().spans[0].text.removesuffix(": ")
                spans = [Span(f"{earlier}, {spans[0].text}"), *spans[1:]]
            last_told = fact
            opens = fact.round if isinstance(fact, RoundStarted) else None
            paragraphs.append(Paragraph(spans, indent if teller.level == "detail" else 0, opens))
            indent = {"heading": 0, "deed": 2}.get(teller.level, indent)
        if type(fact) in NOTES and (notes := NOTES[type(fact)](fact, state)):
            paragraphs += [Paragraph([Span(line)], indent) for line in notes.split("\n") if line.strip()]
    return paragraphs


def narrate(played: Played, language: str | None = None) -> list[Paragraph]:
    with speaking(language):
        told = tell(scenes_of(played.before, played.entry.facts)) or [Paragraph([Span(line_of(played), "dim")])]
        told += [Paragraph([Span(line, "warn")], 2) for line in bystanders(played.before, played.entry.intent)]
        above = [_(text) for mark, text in _MARKS_ABOVE.items() if mark in played.marks]
        above += [_("Rerolled by the GM ({count}):").format(count=played.rerolls)] if played.rerolls else []
        if played.rerolls or {"inserted", "corrected"} & set(played.marks):
            # The mark ends in a colon, and what it speaks of goes under it.
            told = [each if each.round else each._replace(indent=each.indent + 2) for each in told]
        below = [_(_DROPPED)] if "dropped-after" in played.marks else []
        return [*map(_gm_line, above), *told, *map(_gm_line, below)]


def title_of(played: Played | Deed) -> str:
    """A step in a line. A typed command is no Russian sentence, so there its deed is told as in the log."""
    for fact, state in scenes_of(played.before, played.entry.facts) if present_language() == "ru" else ():
        teller = TELLERS.get(type(fact))
        if isinstance(fact, TurnEnded | RoundStarted):
            break
        if teller and teller.level == "deed" and (spans := teller.tell(fact, state)):
            return Paragraph(spans).text
    return line_of(played)


def _gm_line(text: str) -> Paragraph:
    return Paragraph([Span(text, "warn")])
