"""The registry of how each kind of fact is told."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from tracker.fight.facts import Fact
from tracker.fight.state import State
from tracker.messages import phrase
from tracker.text.language.inflection import fill
from tracker.text.render.spans import Span, Tone

F = TypeVar("F", bound=Fact)
Told = list[Span] | None
# A deed heads the lines that follow it, and a heading stands alone.
Level = Literal["heading", "deed", "detail"]


@dataclass(frozen=True)
class Teller:
    # Given the state just before the fact. None leaves it untold.
    tell: Callable[[Any, State], Told]
    level: Level


TELLERS: dict[type[Fact], Teller] = {}
NOTES: dict[type[Fact], Callable[[Any, State], str | None]] = {}


def tells(kind: type[F], level: Level = "detail") -> Callable[[Callable[[F, State], Told]], Callable[[F, State], Told]]:
    def register(tell: Callable[[F, State], Told]) -> Callable[[F, State], Told]:
        TELLERS[kind] = Teller(tell, level)
        return tell

    return register


def annotates(kind: type[F]) -> Callable[[Callable[[F, State], str | None]], None]:
    """Registers the function that finds the GM's own notes, to be shown under such a fact."""

    def register(notes: Callable[[F, State], str | None]) -> None:
        NOTES[kind] = notes

    return register


def several(nouns: Iterable[str], most: int = 20) -> str:
    nouns = list(nouns)
    if not nouns:
        return "—"
    return phrase([*nouns[:most], *["…"] * (len(nouns) > most)], ", ")


def names(state: State, ids: Iterable[int]) -> str:
    return several(state[who].noun for who in ids)


def about(state: State, who: int, text: str, tone: Tone = "plain") -> list[Span]:
    """“Name: a figure or a word”, for a record that is no sentence."""
    return [Span(f"{state[who].name}: "), Span(text, tone)]


def befell(state: State, who: int, template: str, tone: Tone = "plain", **values: object) -> list[Span]:
    """A sentence about `{name}`. Where the name opens it, the tone begins after the name."""
    one = state[who]
    text = fill(template, name=one.noun, kind=one.sheet.kind, **values)
    lead = next((each for each in (f"{one.name}: ", f"{one.name} ") if text.startswith(each)), "")
    return [*([Span(lead)] if lead else []), Span(text[len(lead) :], tone)]


def deed(template: str, tone: Tone = "strong", **values: object) -> list[Span]:
    """What the template has in brackets at its end is not stressed."""
    whole = fill(template, **values)
    stressed = fill(template.partition(" (")[0], **values)
    return [Span(stressed, tone), *([Span(whole[len(stressed) :])] if whole != stressed else [])]
