"""The commands that stand and those undone. Each keeps its state, so undo and seeking never refold the fight."""

from typing import Literal

from msgspec import Struct

from tracker.fight.facts import Fact, apply_facts
from tracker.fight.sheet import Scenario
from tracker.fight.state import State, opening_state


class Entry(Struct, frozen=True):
    """One record of the journal."""

    kind: Literal["command", "reroll", "undo", "redo"]
    # The line as it was given, less its dice.
    command: str = ""
    dice: tuple[int, ...] = ()
    facts: tuple[Fact, ...] = ()


class Played(Struct, frozen=True, eq=False):
    """A command with the states on either side of it."""

    entry: Entry
    before: State
    after: State
    rerolls: int = 0
    # The result that a reroll took the place of, and that undo brings back.
    replaced: "Played | None" = None


class History:
    def __init__(self, scenario: Scenario) -> None:
        self.opening = opening_state(scenario)
        self.steps: list[Played] = []
        self.undone: list[Played] = []

    @property
    def state(self) -> State:
        return self.state_after(len(self.steps))

    def state_after(self, steps: int) -> State:
        return self.steps[steps - 1].after if steps else self.opening

    def add(self, entry: Entry) -> None:
        """Take in the next entry. One that does not fit the fight raises LookupError and changes nothing."""
        match entry.kind:
            case "command":
                self._push(Played(entry, self.state, apply_facts(self.state, entry.facts)))
                self.undone.clear()
            case "reroll":
                last = self.steps[-1]
                self._push(Played(entry, last.before, apply_facts(last.before, entry.facts), last.rerolls + 1, last))
                self.undone.clear()
            case "undo":
                last = self.steps.pop()
                self.undone.append(last)
                if last.replaced is not None:
                    self.steps.append(last.replaced)
            case "redo":
                self._push(self.undone.pop())

    def _push(self, played: Played) -> None:
        if played.replaced is not None:
            self.steps.pop()
        self.steps.append(played)
