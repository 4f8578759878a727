"""Correct the past: change, insert or drop one command, and decide those after it again.

Each later command keeps the dice that it rolled, so it changes only where the correction makes a difference. The
replay stops early once the fight stands as it did before. Three things can go wrong on the way:

- A later command is now refused, say because its target is dead. `LaterRefused` is raised, unless the GM has said to
  drop or force that command.
- A later command falls in someone else's turn, say because initiative has changed. `_TurnKeeper` handles that.
- A later command needs a die that nobody has rolled. `Waiting` is raised, as for a new command.
"""

from typing import NamedTuple

from msgspec.structs import replace

from tracker.dice import SeededDice
from tracker.errors import CommandError, Forbidden
from tracker.fight.agenda import TurnChoice
from tracker.fight.commands import DEEDS, Command, Next
from tracker.fight.groups import with_groups_resolved
from tracker.fight.history import Entry, History, Played
from tracker.fight.schema.ids import require_known, with_ids
from tracker.fight.session_commands import Correct, Correction, Drop, Insert
from tracker.fight.state import State
from tracker.messages import Message, phrase
from tracker.session.attempt import Attempt, Waiting
from tracker.session.changed_actors import TURN_ENDS, ChangedActor, has_turn_to_come, owner_of
from tracker.session.corrections.renumbering import Renumbering
from tracker.session.corrections.rule_changes import is_refused_today
from tracker.text.grammar import write
from tracker.text.narration.steps import command_of, line_of


class LaterRefused(CommandError):
    """A later command would be refused after a correction."""

    def __init__(self, step: int, played: Played, error: CommandError, is_rule_changed: bool = False) -> None:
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
        self.note = ""
        text: str = reason
        if is_rule_changed:
            self.note = Message("That is not the correction's doing: a rule has been mended since.")
            text = phrase([reason, self.note])
        super().__init__(error.code, text)


class ActorWouldChange(LaterRefused):
    """A later command would be someone else's after a correction, and the GM must pick one of `choices`."""

    def __init__(self, handover: ChangedActor, played: Played, status: str, choices: tuple[TurnChoice, ...]) -> None:
        reason = Message("It was {old_name}'s, and would be {new_name}'s")
        error = CommandError("changes-hands", reason.filled(old_name=handover.old_name, new_name=handover.new_name))
        super().__init__(handover.step, played, error)
        self.handover = handover
        # The status of the command's old owner in the corrected fight.
        self.status = status
        self.choices = choices


class Revision(NamedTuple):
    """The result of a correction: its entry, and the state after the last command."""

    entry: Entry
    state: State
    renumbering: Renumbering
    # An insertion for each turn that is passed, to follow the entry. Each has yet to be given its id.
    passes: tuple[Entry, ...] = ()
    handovers: tuple[ChangedActor, ...] = ()


class _Reviser:
    """Plays the corrected fight forward, and collects the commands that come out differently."""

    def __init__(self, attempt: Attempt, state: State, steps_before: int) -> None:
        self.state = state
        self.renumbering = Renumbering(state)
        self._attempt = attempt
        self._revised: list[Entry] = []
        # Each passed turn as its step number, and its place in `_revised`.
        self._passes: list[tuple[int, int]] = []
        self._step_count = steps_before

    def insert(self, command: Command) -> None:
        entry, after = self._attempt.play(self.state, command)
        self._add_revised(entry, after)

    def decide_again(self, old: Played, command: Command) -> None:
        """Decide a command in place of an old one, with the old one's dice."""
        self.renumbering.expect_newcomers(old, self.state)
        kept = self.renumbering.dice(old.entry.rolled)
        seeded = SeededDice(self._attempt.seed, old.draw, old.rerolls, by_key=True)
        blank = Entry("command", id=old.id, draw=old.draw)
        entry, after = self._attempt.decide(blank, self.state, command, seeded, kept, is_last=False)
        is_same = (entry.intent, entry.facts, entry.rolled) == (old.entry.intent, old.entry.facts, old.entry.rolled)
        if is_same and not self._passes:
            self._advance(after)
        else:
            self._add_revised(entry, after)
        self.renumbering.forget_missing(after)

    def pass_turn(self) -> None:
        """Insert a `next` for a turn that nobody played. Its id is negative until the session gives it one."""
        number = len(self._passes) + 1
        draw = self._attempt.pending.draw + number
        blank = Entry("command", id=-number, draw=draw)
        seeded = SeededDice(self._attempt.seed, draw, by_key=True)
        self._passes.append((self._step_count + 1, len(self._revised)))
        entry, after = self._attempt.decide(blank, self.state, Next(), seeded, is_last=False)
        self._add_revised(entry, after)

    def replay(self, old: Played, command: Command, force: bool) -> None:
        """Decide a later command again, with its ids and groups as they are in the corrected fight."""
        command = with_ids(command, self.renumbering)
        require_known(self.state, command)
        command = with_groups_resolved(self.state, command)
        self.decide_again(old, replace(command, force=command.force or force))

    def is_back_at(self, old: Played) -> bool:
        """Tell whether the fight stands just as it did before this command, so that nothing further can differ."""
        return not self._passes and self.state == old.before and self.renumbering.changes_nothing

    def skip_to(self, state: State) -> None:
        self.state = state
        self.renumbering = Renumbering(state)

    def _add_revised(self, entry: Entry, after: State) -> None:
        assert entry.intent is not None
        self._revised.append(replace(entry, command=write(entry.intent, self.state)))
        self._advance(after)

    def _advance(self, after: State) -> None:
        self.state = after
        self._step_count += 1

    def entries(self, correction: Entry) -> list[Entry]:
        """Return the correction's entry, and then one for each passed turn.

        A command after a pass may rely on it. So it has no facts in the first entry, and gets them with the pass.
        """
        pass_places = [place for _step, place in self._passes]
        first_pass, *ends = [*pass_places, len(self._revised)]
        held_back = (replace(entry, facts=()) for entry in self._revised[first_pass:] if entry.id > 0)
        entries = [replace(correction, revised=(*self._revised[:first_pass], *held_back))]
        for (step, start), end in zip(self._passes, ends, strict=True):
            revised = tuple(self._revised[start:end])
            insert = Insert(step, Next())
            entries.append(
                Entry("correction", correction.command, intent=insert, draw=revised[0].draw, revised=revised)
            )
        return entries


class _TurnKeeper:
    """Notices a later command that now falls in someone else's turn, and does with it as the GM has chosen."""

    def __init__(self, reviser: _Reviser, choices: dict[int, TurnChoice] | None) -> None:
        """`choices` are by step number. With None, as in a script, every command falls to whoever has the turn."""
        self._reviser = reviser
        self._choices = choices or {}
        self._all_fall = choices is None
        # By owner, a choice that holds for the rest of the turn.
        self._this_turn: dict[int, TurnChoice] = {}
        # Those under "drop-all" by their old ids, and those under "pass-all" by their new ones.
        self._always_dropped: set[int] = set()
        self._always_passing: set[int | None] = set()
        self.handovers: list[ChangedActor] = []

    def command_to_replay(self, number: int, old: Played) -> Command | None:
        """Return the command to decide again, or None to drop it. Raises ActorWouldChange if the GM has yet
        to choose."""
        command = command_of(old)
        owner = owner_of(old.before, command)
        if owner is None:
            return command
        choice = self._choices.get(number) or self._this_turn.get(owner)
        self._pass_turns(owner, old, choice)
        self._this_turn = {}
        if choice in ("drop", "drop-all", "keep", "fall") and not isinstance(command, TURN_ENDS):
            self._this_turn[owner] = choice
        return self._apply_choice(number, old, command, owner, choice)

    def _pass_turns(self, owner: int, old: Played, choice: TurnChoice | None) -> None:
        """End the unplayed turns that come before the owner's, as far as the GM has chosen to."""
        reviser = self._reviser
        if choice == "pass-all":
            self._always_passing.add(reviser.state.active)
        while self._is_early(owner, old):
            if choice not in ("pass", "pass-all") and reviser.state.active not in self._always_passing:
                return
            reviser.pass_turn()

    def _is_anothers_turn(self, owner: int) -> bool:
        return self._reviser.state.active not in (None, self._reviser.renumbering.get(owner))

    def _is_early(self, owner: int, old: Played) -> bool:
        """Tell whether the owner's turn is still to come, after another's that nobody played."""
        new_owner_id = self._reviser.renumbering.get(owner)
        return self._is_anothers_turn(owner) and has_turn_to_come(self._reviser.state, new_owner_id, old.before.round)

    def _apply_choice(
        self, number: int, old: Played, command: Command, owner: int, choice: TurnChoice | None
    ) -> Command | None:
        state = self._reviser.state
        if state.active is None or not self._is_anothers_turn(owner):
            return command
        if choice == "fall-all":
            self._all_fall = True
        if choice == "drop-all":
            self._always_dropped.add(owner)
        is_early = self._is_early(owner, old)
        if choice in ("drop", "drop-all") or (owner in self._always_dropped and not is_early):
            return None
        if choice == "keep" and isinstance(command, DEEDS):
            return replace(command, by=owner, force=True)
        if choice == "keep" and isinstance(command, TURN_ENDS):
            # It would end another's turn.
            return None
        handover = ChangedActor(number, line_of(old), old.before[owner].noun, state[state.active].noun)
        if self._all_fall or choice == "fall":
            if command.by is None:
                self.handovers.append(handover)
            return command
        new_owner_id = self._reviser.renumbering.get(owner)
        status = "away" if new_owner_id is None else state[new_owner_id].status
        may_keep = new_owner_id is not None and isinstance(command, DEEDS)
        raise ActorWouldChange(handover, old, status, _choices_offered(is_early, may_keep))


def _choices_offered(is_early: bool, may_keep: bool) -> tuple[TurnChoice, ...]:
    choices: list[TurnChoice]
    if is_early:
        choices = ["pass", "pass-all", "drop"]
    else:
        choices = ["drop", "drop-all"]
    if may_keep:
        choices.append("keep")
    return *choices, "fall", "fall-all"


def revise(history: History, correction: Correction, attempt: Attempt) -> Revision:
    """Work out a correction without applying it. Raises CommandError, LaterRefused among them, or Waiting."""
    if not 0 < correction.step <= len(history.steps):
        reason = Message("Give a command's number, from 1 to {last}.", last=len(history.steps))
        raise CommandError("no-such-step", reason)
    pending = attempt.pending
    first = history.steps[correction.step - 1]
    reviser = _Reviser(attempt, first.before, correction.step - 1)
    removed = []
    first_later = correction.step + 1
    draw = None
    match correction:
        case Insert():
            reviser.insert(correction.command)
            first_later = correction.step
            draw = pending.draw
        case Drop():
            removed.append(first.id)
        case Correct(command=None):
            reviser.decide_again(first, replace(command_of(first), given=correction.given))
        case Correct(command=command) if command is not None:
            reviser.decide_again(first, attempt.with_defences(first.before, command))

    turns = _TurnKeeper(reviser, pending.turns)
    last_with_choice = max([0, *pending.overrides, *(pending.turns or ())])
    for number, old in enumerate(history.steps[first_later - 1 :], start=first_later):
        if number > last_with_choice and reviser.is_back_at(old):
            reviser.skip_to(history.state)
            break
        is_kept = _replay_later(reviser, turns, attempt, number, old)
        if not is_kept:
            removed.append(old.id)

    entry = Entry("correction", pending.line, intent=correction, id=pending.id, draw=draw, removed=tuple(removed))
    entry, *passes = reviser.entries(entry)
    return Revision(entry, reviser.state, reviser.renumbering, tuple(passes), tuple(turns.handovers))


def _replay_later(reviser: _Reviser, turns: _TurnKeeper, attempt: Attempt, number: int, old: Played) -> bool:
    """Decide one later command again, and tell whether it stays in the fight."""
    override = attempt.pending.overrides.get(number)
    try:
        command = turns.command_to_replay(number, old)
        if command is None or override == "drop":
            return False
        reviser.replay(old, command, force=override == "force")
    except Waiting as stop:
        stop.step = number
        raise
    except ActorWouldChange:
        raise
    except CommandError as error:
        # A face that the die lacks is the answer's fault, not the command's.
        if error.code == "bad-die":
            raise
        if override == "drop":
            return False
        raise LaterRefused(number, old, error, is_refused_today(old, attempt.seed)) from None
    return True
