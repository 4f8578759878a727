"""Register the function that tells each kind of fact, and build the usual shapes of a line."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from tracker.fight.facts import Fact
from tracker.fight.state import State
from tracker.messages import phrase
from tracker.text.language.inflection import fill
from tracker.text.render.spans import Span, Tone

F = TypeVar("F", bound=Fact)
# A line of the log. None leaves the fact untold.
LogLine = list[Span] | None
# A heading stands alone. A deed heads the details that follow it, which are indented.
Level = Literal["heading", "deed", "detail"]


@dataclass(frozen=True)
class Teller:
    """How one kind of fact is told."""

    # It is given the fact and the state just before it.
    tell: Callable[[Any, State], LogLine]
    level: Level


TELLERS: dict[type[Fact], Teller] = {}
NOTE_FINDERS: dict[type[Fact], Callable[[Any, State], str | None]] = {}


def tells(
    kind: type[F], level: Level = "detail"
) -> Callable[[Callable[[F, State], LogLine]], Callable[[F, State], LogLine]]:
    """Register the decorated function as the teller of this kind of fact."""

    def register(tell: Callable[[F, State], LogLine]) -> Callable[[F, State], LogLine]:
        TELLERS[kind] = Teller(tell, level)
        return tell

    return register


def finds_notes(kind: type[F]) -> Callable[[Callable[[F, State], str | None]], None]:
    """Register the function that finds the GM's own notes, which are shown under this kind of fact."""

    def register(notes: Callable[[F, State], str | None]) -> None:
        NOTE_FINDERS[kind] = notes

    return register


def list_nouns(nouns: Iterable[str], most: int = 20) -> str:
    """Join nouns with commas. The result keeps its parts, so that a translation can decline each."""
    nouns = list(nouns)
    if not nouns:
        return "—"
    shown = nouns[:most]
    if len(nouns) > most:
        shown.append("…")
    return phrase(shown, ", ")


def list_names(state: State, ids: Iterable[int]) -> str:
    return list_nouns(state[who].noun for who in ids)


def record_about(state: State, who: int, text: str, tone: Tone = "plain") -> list[Span]:
    """Build a line that is not a sentence: “Name: a figure or a word”."""
    return [Span(f"{state[who].name}: "), Span(text, tone)]


def sentence_about(state: State, who: int, template: str, tone: Tone = "plain", **values: object) -> list[Span]:
    """Fill in a sentence about `{name}`. Where the name opens it, the tone begins after the name."""
    combatant = state[who]
    text = fill(template, name=combatant.noun, kind=combatant.sheet.kind, **values)
    for prefix in (f"{combatant.name}: ", f"{combatant.name} "):
        if text.startswith(prefix):
            return [Span(prefix), Span(text[len(prefix) :], tone)]
    return [Span(text, tone)]


def deed_line(template: str, tone: Tone = "strong", **values: object) -> list[Span]:
    """Fill in a sentence that tells a deed. What the template has in brackets at its end stays plain."""
    whole = fill(template, **values)
    stressed = fill(template.partition(" (")[0], **values)
    spans = [Span(stressed, tone)]
    if whole != stressed:
        spans.append(Span(whole[len(stressed) :]))
    return spans
