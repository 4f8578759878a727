"""A fight's history: the commands that stand and those undone.

Each step keeps its state, so undo and seeking never apply the fight's facts again.
"""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tracker.dice import Die
from tracker.fight.agenda import Agenda
from tracker.fight.commands import Command
from tracker.fight.facts import Fact, apply_facts
from tracker.fight.scenario import Scenario
from tracker.fight.session_commands import Correct, Drop, Insert
from tracker.fight.state import State, opening_state

# "agenda" changes only what waits or is planned. "cancel" takes the last thing done back and leaves no trace.
EntryKind = Literal["command", "reroll", "correction", "agenda", "undo", "redo", "cancel"]
# How a correction touched a step, for the log to show.
Mark = Literal["corrected", "inserted", "dropped-before", "dropped-after"]


class Entry(Struct, frozen=True):
    """One record of the journal."""

    kind: EntryKind
    # The line as it was given, less its dice. It is for people to read: what is played again is `intent`.
    command: str = ""
    rolled: tuple[Die, ...] = ()
    facts: tuple[Fact, ...] = ()
    # None in an entry of format 1, which has only the line.
    intent: Command | None = None
    # The id of the command that it is about, which is the number of the entry that first gave that command.
    id: int = 0
    # Which of the fight's sets of tracker's dice the command draws on. None is the next.
    draw: int | None = None
    # One undo takes it back together with the entry before.
    joins: bool = False
    # What waits and is planned after it, where that has changed.
    agenda: Agenda | None = None
    # For a correction: the commands that came out differently. `removed` has the ids of those that are gone.
    revised: tuple["Entry", ...] = ()
    removed: tuple[int, ...] = ()

    @property
    def dice(self) -> tuple[int, ...]:
        """The faces that the command used."""
        return tuple(die.face for die in self.rolled if not die.spare)


class Played(Struct, frozen=True, eq=False):
    """One step of the fight: a command with the states before and after it."""

    entry: Entry
    before: State
    after: State
    rerolls: int = 0
    # The result that a reroll took the place of, and that undo brings back.
    replaced: "Played | None" = None
    id: int = 0
    draw: int = 0
    marks: tuple[Mark, ...] = ()


class _Tail(Struct, frozen=True):
    """All that differs between two moments of a history: its steps from `start` on, its agenda and its draws."""

    start: int
    steps: list[Played]
    agenda: Agenda
    draws: int


class UndoGroup(Struct):
    """The entries that one undo takes back."""

    # Its first entry. `before` is the state before that entry.
    entry: Entry
    before: State
    # The command that its last entry is about.
    last_id: int
    # The end of the history without it, or with it once it is undone. Undo and redo swap this in.
    other: _Tail
    # What could be redone before it was done.
    displaced: "list[UndoGroup] | None" = None


class History:
    """The steps of a fight, with its undo and redo stacks. It is built by adding journal entries in order."""

    def __init__(self, scenario: Scenario) -> None:
        self.opening = opening_state(scenario)
        self.steps: list[Played] = []
        self.agenda = Agenda()
        # How many sets of dice are taken. Dropping a command gives none back, or the next would roll as the last did.
        self.draws = 0
        self.done: list[UndoGroup] = []
        self.taken_back: list[UndoGroup] = []

    @property
    def state(self) -> State:
        return self.state_after(len(self.steps))

    def state_after(self, steps: int) -> State:
        """Return the state after this many steps."""
        return self.steps[steps - 1].after if steps else self.opening

    @property
    def undone(self) -> list[Played]:
        """The steps that redo would bring back, the next one last."""
        return [played for group in self.taken_back for played in reversed(group.other.steps)]

    def add(self, entry: Entry) -> None:
        """Take in the next entry. One that does not fit the fight raises LookupError and changes nothing."""
        match entry.kind:
            case "undo":
                self.taken_back.append(self._swapped(self.done.pop()))
            case "redo":
                self.done.append(self._swapped(self.taken_back.pop()))
            case "cancel":
                self.taken_back = self._swapped(self.done.pop()).displaced or []
            case _:
                self._do(entry)

    def _swapped(self, group: UndoGroup) -> UndoGroup:
        """Undo or redo a group of entries, and return it for the opposite stack."""
        group.other = self._become(group.other)
        return group

    def _become(self, tail: _Tail) -> _Tail:
        """Put in another end of the history, and return the one that it replaces."""
        old = _Tail(tail.start, self.steps[tail.start :], self.agenda, self.draws)
        self.steps[tail.start :] = tail.steps
        self.agenda = tail.agenda
        self.draws = tail.draws
        return old

    def _do(self, entry: Entry) -> None:
        """Apply an entry that can be undone."""
        before = self.state
        joined = self.done[-1] if entry.joins else None
        draw = self.draws if entry.draw is None else entry.draw
        start, steps = self.steps_after(entry, draw)
        takes_dice = entry.kind == "command" or entry.draw is not None
        draws = max(self.draws, draw + int(takes_dice))
        agenda = self.agenda if entry.agenda is None else entry.agenda
        old = self._become(_Tail(start, steps, agenda, draws))
        if joined is None:
            self.done.append(UndoGroup(entry, before, entry.id, old, self.taken_back or None))
        else:
            joined.last_id = entry.id
            tail = joined.other
            if old.start < tail.start:
                # This entry changed earlier steps than the one that it joins, so undo must bring those back too.
                earlier_steps = old.steps[: tail.start - old.start]
                joined.other = replace(tail, start=old.start, steps=earlier_steps + tail.steps)
        if self.taken_back:
            self.taken_back = []

    def steps_after(self, entry: Entry, draw: int) -> tuple[int, list[Played]]:
        """Return how many steps an entry would leave alone, and the steps that would follow them."""
        count = len(self.steps)
        if entry.kind == "command":
            return count, [Played(entry, self.state, apply_facts(self.state, entry.facts), id=entry.id, draw=draw)]
        if entry.kind == "reroll":
            last = self.steps[-1]
            after = apply_facts(last.before, entry.facts)
            return count - 1, [replace(last, entry=entry, after=after, rerolls=last.rerolls + 1, replaced=last)]
        if entry.kind == "correction":
            return self._corrected(entry, draw)
        return count, []

    def _corrected(self, entry: Entry, draw: int) -> tuple[int, list[Played]]:
        """Do the work of `steps_after` for a correction, and mark the step at which it was made."""
        correction = entry.intent
        revised = {revision.id: revision for revision in entry.revised}
        if not isinstance(correction, Correct | Insert | Drop) or not 0 < correction.step <= len(self.steps):
            raise LookupError(correction)
        start = correction.step - 1
        state = self.state_after(start)
        old = self.steps[start:]
        if isinstance(correction, Insert):
            old.insert(0, Played(revised[entry.id], state, state, id=entry.id, draw=draw, marks=("inserted",)))
        steps = []
        for played in old:
            if played.id in entry.removed:
                continue
            new = revised.get(played.id, played.entry)
            is_unchanged = played.id not in revised and state == played.before
            after = played.after if is_unchanged else apply_facts(state, new.facts)
            steps.append(replace(played, entry=new, before=state, after=after))
            state = after
        if isinstance(correction, Correct):
            steps[0] = _marked(steps[0], "corrected")
        elif isinstance(correction, Drop) and start:
            return start - 1, [_marked(self.steps[start - 1], "dropped-after"), *steps]
        elif isinstance(correction, Drop) and steps:
            steps[0] = _marked(steps[0], "dropped-before")
        return start, steps


def _marked(played: Played, mark: Mark) -> Played:
    if mark in played.marks:
        return played
    return replace(played, marks=(*played.marks, mark))
