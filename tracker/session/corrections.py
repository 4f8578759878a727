"""Correcting the past: one command is changed, inserted or dropped, and those after it are decided again."""

from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from tracker.dice import Die, SeededDice
from tracker.errors import CommandError, Forbidden
from tracker.fight.agenda import TurnChoice
from tracker.fight.commands import Command, Next, Say
from tracker.fight.groups import regrouped
from tracker.fight.history import Entry, History, Played
from tracker.fight.schema.ids import Renumber, not_in_fight, require_known, with_ids
from tracker.fight.session_commands import Correct, Correction, Drop, Insert
from tracker.fight.state import State
from tracker.messages import Message, phrase
from tracker.session.attempt import Attempt, Waiting
from tracker.session.changed_actors import DEEDS, TURN_ENDS, ChangedActor, has_turn_by, owner_of
from tracker.session.mended import is_refused_today
from tracker.text.grammar import write
from tracker.text.narration.steps import command_of, line_of


class LaterRefused(CommandError):
    """A correction that a later command could not follow."""

    def __init__(self, step: int, played: Played, error: CommandError, is_mended: bool = False) -> None:
        self.step = step
        self.played = played
        self.command = line_of(played)
        self.error = error
        self.can_force = isinstance(error, Forbidden)
        reason = Message(
            "Command {step} ({command}) would then be refused: {reason}. Correct or drop that one first.",
            step=step,
            command=self.command,
            reason=str(error),
        )
        self.note = Message("That is not the correction's doing: a rule has been mended since.") if is_mended else ""
        super().__init__(error.code, phrase([reason, self.note]) if is_mended else reason)


class ChangesHands(LaterRefused):
    """A correction after which a later command would be someone else's."""

    def __init__(self, handover: ChangedActor, played: Played, status: str, choices: tuple[TurnChoice, ...]) -> None:
        reason = Message("It was {old_name}'s, and would be {new_name}'s")
        error = CommandError("changes-hands", reason.filled(old_name=handover.old_name, new_name=handover.new_name))
        super().__init__(handover.step, played, error)
        # The status is its old owner's, as corrected.
        self.handover = handover
        self.status = status
        self.choices = choices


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

    @property
    def changes_nothing(self) -> bool:
        return all(old == new for old, new in self._new.items())

    def get(self, who: int) -> int | None:
        return self._new.get(who)

    def __call__(self, who: int) -> int:
        if who not in self._new:
            raise not_in_fight()
        return self._new[who]

    def for_queue(self, before: State, after: State) -> Renumber:
        """One who has yet to join keeps its place behind those who have."""
        known = len(before.roster)
        gained = len(after.roster) - len(before.roster)
        return lambda who: who + gained if who >= known else self(who)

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
    # An insertion for each turn that is passed, to follow the entry. Each has yet to be given its id.
    passes: tuple[Entry, ...] = ()
    handovers: tuple[ChangedActor, ...] = ()


class _Reviser:
    def __init__(self, attempt: Attempt, state: State, steps_before: int) -> None:
        self.attempt = attempt
        self.state = state
        self.new_id = Renumbering(state)
        self.revised: list[Entry] = []
        # Each passed turn as its step number, and its place in `revised`.
        self.passes: list[tuple[int, int]] = []
        self._count = steps_before

    def insert(self, command: Command) -> None:
        entry, after = self.attempt.play(self.state, command)
        self._keep(entry, after)

    def decide_again(self, old: Played, command: Command) -> None:
        self.new_id.expect(old, self.state)
        before = self.state
        kept = self.new_id.dice(old.entry.rolled)
        seeded = SeededDice(self.attempt.seed, old.draw, old.rerolls, by_key=True)
        blank = Entry("command", id=old.id, draw=old.draw)
        entry, after = self.attempt.decide(blank, before, command, seeded, kept, is_last=False)
        is_same = (entry.intent, entry.facts, entry.rolled) == (old.entry.intent, old.entry.facts, old.entry.rolled)
        if is_same and not self.passes:
            self.state, self._count = after, self._count + 1
        else:
            self._keep(entry, after)
        self.new_id.settle(after)

    def pass_turn(self) -> None:
        number = len(self.passes) + 1
        blank = Entry("command", id=-number, draw=self.attempt.pending.draw + number)
        seeded = SeededDice(self.attempt.seed, self.attempt.pending.draw + number, by_key=True)
        self.passes.append((self._count + 1, len(self.revised)))
        self._keep(*self.attempt.decide(blank, self.state, Next(), seeded, is_last=False))

    def follow(self, old: Played, command: Command, force: bool) -> None:
        command = with_ids(command, self.new_id)
        require_known(self.state, command)
        self.decide_again(old, replace(regrouped(self.state, command), force=command.force or force))

    def is_back_at(self, old: Played) -> bool:
        """Whether the fight stands just as it did before this command, so that nothing further can differ."""
        return not self.passes and self.state == old.before and self.new_id.changes_nothing

    def _keep(self, entry: Entry, after: State) -> None:
        assert entry.intent is not None
        self.revised.append(replace(entry, command=write(entry.intent, self.state)))
        self.state, self._count = after, self._count + 1

    def entries(self, correction: Entry) -> list[Entry]:
        """The correction, then each pass. What follows a pass does nothing until that is in, as it may rely on it."""
        revised = self.revised
        starts = [*(place for _step, place in self.passes), len(self.revised)]
        held_back = (replace(each, facts=()) for each in revised[starts[0] :] if each.id > 0)
        entries = [replace(correction, revised=(*revised[: starts[0]], *held_back))]
        for (step, start), end in zip(self.passes, starts[1:], strict=True):
            insert = Insert(step, Next())
            its = tuple(revised[start:end])
            entries.append(Entry("correction", correction.command, intent=insert, draw=its[0].draw, revised=its))
        return entries


class _Turns:
    """Keeps each later command with its owner, or does with it as the GM has chosen."""

    def __init__(self, reviser: _Reviser, choices: dict[int, TurnChoice] | None) -> None:
        self._reviser = reviser
        self._choices = choices or {}
        self._all_fall = choices is None
        self._this_turn: dict[int, TurnChoice] = {}
        # The first by their old ids, the second by their new.
        self._dropped: set[int] = set()
        self._passing: set[int | None] = set()
        self.handovers: list[ChangedActor] = []

    def settled(self, number: int, old: Played) -> Command | None:
        """The command to decide again, or None if it goes. Raises ChangesHands where the GM has yet to choose."""
        command = command_of(old)
        owner = owner_of(old.before, command)
        if owner is None:
            return command
        choice = self._choices.get(number) or self._this_turn.get(owner)
        if choice == "pass-all":
            self._passing.add(self._reviser.state.active)
        while self._is_early(owner, old) and (
            choice in ("pass", "pass-all") or self._reviser.state.active in self._passing
        ):
            self._reviser.pass_turn()
        self._this_turn = {}
        if choice in ("drop", "drop-all", "keep", "fall") and not isinstance(command, TURN_ENDS):
            self._this_turn[owner] = choice
        return self._as_chosen(number, old, command, owner, choice)

    def _is_astray(self, owner: int) -> bool:
        return self._reviser.state.active not in (None, self._reviser.new_id.get(owner))

    def _is_early(self, owner: int, old: Played) -> bool:
        """Someone has a turn before the owner's that nobody played."""
        who = self._reviser.new_id.get(owner)
        return self._is_astray(owner) and has_turn_by(self._reviser.state, who, old.before.round)

    def _as_chosen(
        self, number: int, old: Played, command: Command, owner: int, choice: TurnChoice | None
    ) -> Command | None:
        state = self._reviser.state
        who = self._reviser.new_id.get(owner)
        if state.active is None or not self._is_astray(owner):
            return command
        self._all_fall |= choice == "fall-all"
        if choice == "drop-all":
            self._dropped.add(owner)
        is_early = self._is_early(owner, old)
        if choice in ("drop", "drop-all") or (owner in self._dropped and not is_early):
            return None
        if choice == "keep" and not isinstance(command, Say):
            # Its end would end another's turn.
            if not isinstance(command, DEEDS):
                return None
            return replace(command, by=owner, force=True)
        handover = ChangedActor(number, line_of(old), old.before[owner].name, state[state.active].name)
        if self._all_fall or choice == "fall":
            self.handovers += [handover] if command.by is None else []
            return command
        passes: tuple[TurnChoice, ...] = ("pass", "pass-all") if is_early else ()
        keep: tuple[TurnChoice, ...] = ("keep",) if who is not None and isinstance(command, DEEDS) else ()
        drops: tuple[TurnChoice, ...] = ("drop",) if is_early else ("drop", "drop-all")
        status = "away" if who is None else state[who].status
        raise ChangesHands(handover, old, status, (*passes, *drops, *keep, "fall", "fall-all"))


def revise(history: History, correction: Correction, attempt: Attempt) -> Revision:
    """Raises CommandError, LaterRefused among them, or Waiting."""
    if not 0 < correction.step <= len(history.steps):
        raise CommandError(
            "no-such-step", Message("Give a command's number, from 1 to {last}.", last=len(history.steps))
        )
    pending = attempt.pending
    first = history.steps[correction.step - 1]
    reviser = _Reviser(attempt, first.before, correction.step - 1)
    removed = []
    turns = _Turns(reviser, pending.turns)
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
    last_ruled = max([0, *pending.overrides, *(pending.turns or ())])
    for number, old in enumerate(history.steps[later:], start=later + 1):
        if number > last_ruled and reviser.is_back_at(old):
            reviser.state, reviser.new_id = history.state, Renumbering(history.state)
            break
        try:
            override = pending.overrides.get(number)
            settled = turns.settled(number, old)
            if settled is None or override == "drop":
                removed.append(old.id)
            else:
                reviser.follow(old, settled, force=override == "force")
        except Waiting as stop:
            stop.step = number
            raise
        except ChangesHands:
            raise
        except CommandError as error:
            # A face that the die lacks is the answer's fault, not the command's.
            if error.code == "bad-die":
                raise
            if override != "drop":
                raise LaterRefused(number, old, error, is_refused_today(old, attempt.seed)) from None
            removed.append(old.id)
    entry = Entry(
        "correction",
        pending.line,
        intent=correction,
        id=pending.id,
        draw=pending.draw if isinstance(correction, Insert) else None,
        removed=tuple(removed),
    )
    entry, *passes = reviser.entries(entry)
    return Revision(entry, reviser.state, reviser.new_id, tuple(passes), tuple(turns.handovers))
