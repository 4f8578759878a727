"""The log: facts told in the present language."""

from collections import deque
from collections.abc import Iterable

from tracker.fight.facts import Fact, scenes_of
from tracker.fight.facts.flow import RoundStarted
from tracker.fight.history import Played
from tracker.fight.state import State
from tracker.text.i18n import N_, _, speaking
from tracker.text.narration import body, deeds, encounter, flow  # noqa: F401 - importing them registers their tellers
from tracker.text.narration.base import NOTES, TELLERS
from tracker.text.spans import Paragraph, Span
from tracker.text.steps import line_of

_DROPPED = N_("The GM dropped a command here.")
_MARKS_ABOVE = {
    "dropped-before": _DROPPED,
    "inserted": N_("Inserted by the GM:"),
    "corrected": N_("Corrected by the GM:"),
}


def tell(scenes: Iterable[tuple[Fact, State]]) -> list[Paragraph]:
    """Facts, each with the state just before it."""
    paragraphs, indent = [], 0
    last_two: deque[Fact] = deque(maxlen=2)
    for fact, state in scenes:
        if spans := body.softened(last_two[0], last_two[1], fact, state) if len(last_two) == 2 else None:
            paragraphs.append(Paragraph(spans, indent))
        last_two.append(fact)
        teller = TELLERS.get(type(fact))
        if teller is not None and (spans := teller.tell(fact, state)):
            opens = fact.round if isinstance(fact, RoundStarted) else None
            paragraphs.append(Paragraph(spans, indent if teller.level == "detail" else 0, opens))
            indent = {"heading": 0, "deed": 2}.get(teller.level, indent)
        if type(fact) in NOTES and (notes := NOTES[type(fact)](fact, state)):
            paragraphs += [Paragraph([Span(line)], indent) for line in notes.split("\n") if line.strip()]
    return paragraphs


def narrate(played: Played, language: str | None = None) -> list[Paragraph]:
    with speaking(language):
        told = tell(scenes_of(played.before, played.entry.facts)) or [Paragraph([Span(line_of(played), "dim")])]
        above = [_(text) for mark, text in _MARKS_ABOVE.items() if mark in played.marks]
        above += [_("Rerolled by the GM ({count}):").format(count=played.rerolls)] if played.rerolls else []
        below = [_(_DROPPED)] if "dropped-after" in played.marks else []
        return [*map(_gm_line, above), *told, *map(_gm_line, below)]


def _gm_line(text: str) -> Paragraph:
    return Paragraph([Span(text, "warn")])
