"""The registry of how each kind of fact is told."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from tracker.fight.facts import Fact
from tracker.fight.spelling import listed
from tracker.fight.state import State
from tracker.text.spans import Span, Tone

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


def names(state: State, ids: Iterable[int]) -> str:
    return listed([state[who].name for who in ids], most=20) or "—"


def about(state: State, who: int, text: str, tone: Tone = "plain") -> list[Span]:
    """“Name: what happened”, a form that needs no case ending or gender in Russian."""
    return [Span(f"{state[who].name}: "), Span(text, tone)]
