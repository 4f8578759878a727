"""Correcting the past: one command is changed, inserted or dropped, and those after it are decided again."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from tracker.dice import Die, SeededDice
from tracker.errors import CommandError, Forbidden
from tracker.fight.agenda import Question
from tracker.fight.commands import Command
from tracker.fight.groups import regrouped
from tracker.fight.history import Entry, History, Played
from tracker.fight.ids import not_in_fight, require_known, with_ids
from tracker.fight.session_commands import Correct, Correction, Drop, Insert
from tracker.fight.state import State
from tracker.messages import Message
from tracker.session.attempt import Attempt
from tracker.text.grammar import write
from tracker.text.steps import command_of, line_of


class LaterRefused(CommandError):
    """A correction that a later command could not follow."""

    def __init__(self, step: int, played: Played, error: CommandError) -> None:
        self.step, self.played, self.command, self.error = step, played, line_of(played), error
        self.can_force = isinstance(error, Forbidden)
        reason = Message(
            "Command {step} ({command}) would then be refused: {reason}. Correct or drop that one first.",
            step=step,
            command=self.command,
            reason=str(error),
        )
        super().__init__(error.code, reason)


@dataclass(frozen=True)
class Preview:
    """What a correction would do. While a later command is `refused`, `after` is the fight as it stands."""

    before: State
    after: State
    # The corrected or inserted command, as it would be.
    played: Played | None = None
    refused: LaterRefused | None = None
    # The first thing that it would ask. The tracker's dice stand in for the answers here.
    question: Question | None = None


class Renumbering:
    """The ids of the fight as it was, in the fight as it is corrected."""

    def __init__(self, state: State) -> None:
        self._new = {one.id: one.id for one in state.roster}

    def expect(self, old: Played, before: State) -> None:
        """Those whom a command adds are the same as those it added, in order. They may roll as they join."""
        self._new.update(zip(range(len(old.before.roster), len(old.after.roster)), count(len(before.roster))))

    def settle(self, after: State) -> None:
        """It may have added fewer."""
        if max(self._new.values(), default=0) >= len(after.roster):
            self._new = {old: new for old, new in self._new.items() if new < len(after.roster)}

    def __call__(self, who: int) -> int:
        if who not in self._new:
            raise not_in_fight()
        return self._new[who]

    def dice(self, dice: Iterable[Die]) -> list[Die]:
        return [
            die if die.who is None else replace(die, who=self._new[die.who])
            for die in dice
            if die.who is None or die.who in self._new
        ]


class Revision(NamedTuple):
    entry: Entry
    state: State
    new_id: Renumbering


class _Reviser:
    def __init__(self, attempt: Attempt, state: State) -> None:
        self.attempt, self.state, self.new_id = attempt, state, Renumbering(state)
        self.revised: list[Entry] = []

    def insert(self, command: Command) -> None:
        entry, after = self.attempt.play(self.state, command)
        self._keep(entry, after)

    def decide_again(self, old: Played, command: Command) -> None:
        self.new_id.expect(old, self.state)
        before, kept = self.state, self.new_id.dice(old.entry.rolled)
        seeded = SeededDice(self.attempt.seed, old.draw, old.rerolls, by_key=True)
        blank = Entry("command", id=old.id, draw=old.draw)
        entry, after = self.attempt.decide(blank, before, command, seeded, kept, is_last=False)
        if (entry.intent, entry.facts, entry.rolled) == (old.entry.intent, old.entry.facts, old.entry.rolled):
            self.state = after
        else:
            self._keep(entry, after)
        self.new_id.settle(after)

    def follow(self, old: Played, force: bool) -> None:
        command = with_ids(command_of(old), self.new_id)
        require_known(self.state, command)
        self.decide_again(old, replace(regrouped(self.state, command), force=command.force or force))

    def _keep(self, entry: Entry, after: State) -> None:
        assert entry.intent is not None
        self.revised.append(replace(entry, command=write(entry.intent, self.state)))
        self.state = after


def revise(history: History, correction: Correction, attempt: Attempt) -> Revision:
    """Raises CommandError, LaterRefused among them, or Waiting."""
    if not 0 < correction.step <= len(history.steps):
        raise CommandError(
            "no-such-step", Message("Give a command's number, from 1 to {last}.", last=len(history.steps))
        )
    pending, first = attempt.pending, history.steps[correction.step - 1]
    reviser, removed = _Reviser(attempt, first.before), []
    match correction:
        case Insert():
            reviser.insert(correction.command)
        case Drop():
            removed.append(first.id)
        case Correct(command=None):
            reviser.decide_again(first, replace(command_of(first), given=correction.given))
        case Correct(command=command) if command is not None:
            reviser.decide_again(first, attempt.defended(first.before, command))
    later = correction.step - isinstance(correction, Insert)
    for number, old in enumerate(history.steps[later:], start=later + 1):
        if pending.overrides.get(number) == "drop":
            removed.append(old.id)
            continue
        try:
            reviser.follow(old, force=pending.overrides.get(number) == "force")
        except CommandError as error:
            # A face that the die lacks is the answer's fault, not the command's.
            raise error if error.code == "bad-die" else LaterRefused(number, old, error) from None
    entry = Entry(
        "correction",
        pending.line,
        intent=correction,
        id=pending.id,
        draw=pending.draw if isinstance(correction, Insert) else None,
        revised=tuple(reviser.revised),
        removed=tuple(removed),
    )
    return Revision(entry, reviser.state, reviser.new_id)
