"""Facts: everything that can happen in a fight. They hold data and no prose, so a save replays in any language."""

from collections.abc import Iterable, Iterator

from tracker.fight.facts import body, bosses, deeds, encounter, flow, things
from tracker.fight.facts.base import Change, Fact
from tracker.fight.state import State

__all__ = [
    "FACT_TYPES",
    "Fact",
    "apply_facts",
    "body",
    "bosses",
    "deeds",
    "encounter",
    "facts_with_states",
    "flow",
    "things",
]


def _descendants(parent: type[Fact]) -> Iterator[type[Fact]]:
    for child in parent.__subclasses__():
        yield child
        yield from _descendants(child)


# Every fact that a save can hold. The two left out are only base classes.
FACT_TYPES = tuple(kind for kind in _descendants(Fact) if kind not in (Change, deeds.Aggression))


def apply_facts(state: State, facts: Iterable[Fact]) -> State:
    for fact in facts:
        state = fact.apply(state)
    return state


def facts_with_states(state: State, facts: Iterable[Fact]) -> Iterator[tuple[Fact, State]]:
    """Yield each fact with the state just before it."""
    for fact in facts:
        yield fact, state
        state = fact.apply(state)
