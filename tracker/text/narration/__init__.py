"""The log: facts told in the present language."""

from collections.abc import Iterable

from tracker.fight.facts import Fact
from tracker.fight.facts.flow import RoundStarted
from tracker.fight.history import Played
from tracker.fight.state import State
from tracker.text.i18n import _
from tracker.text.narration import body, deeds, flow  # noqa: F401 - importing them registers their tellers
from tracker.text.narration.base import TELLERS
from tracker.text.spans import Paragraph, Span


def tell(scenes: Iterable[tuple[Fact, State]]) -> list[Paragraph]:
    """Facts, each with the state just before it."""
    paragraphs, indent = [], 0
    for fact, state in scenes:
        teller = TELLERS.get(type(fact))
        if teller is not None and (spans := teller.tell(fact, state)):
            opens = fact.round if isinstance(fact, RoundStarted) else None
            paragraphs.append(Paragraph(spans, indent if teller.level == "detail" else 0, opens))
            indent = {"heading": 0, "deed": 2}.get(teller.level, indent)
    return paragraphs


def scenes_of(state: State, facts: Iterable[Fact]) -> Iterable[tuple[Fact, State]]:
    for fact in facts:
        yield fact, state
        state = fact.apply(state)


def narrate(played: Played) -> list[Paragraph]:
    paragraphs = tell(scenes_of(played.before, played.entry.facts))
    if played.rerolls:
        paragraphs.insert(0, Paragraph([Span(_("Rerolled by the GM ({count}):").format(count=played.rerolls), "warn")]))
    return paragraphs or [Paragraph([Span(played.entry.command, "dim")])]
