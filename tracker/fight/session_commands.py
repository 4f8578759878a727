"""The commands that work on the fight's history and on what is waiting, and never reach the rules."""

from tracker.dice import Called
from tracker.fight.commands import Command, Defence, Play, Who
from tracker.fight.kinds import RollKind
from tracker.refs import Id


class SessionCommand(Command, frozen=True): ...


class Undo(SessionCommand, frozen=True): ...


class Redo(SessionCommand, frozen=True): ...


class Reroll(SessionCommand, frozen=True): ...


class Correct(SessionCommand, frozen=True):
    """With no command, only the dice in `given` change. Steps count from 1."""

    step: int
    command: Play | None = None


class Insert(SessionCommand, frozen=True):
    step: int
    command: Play


class Drop(SessionCommand, frozen=True):
    step: int


Correction = Correct | Insert | Drop


class Answer(SessionCommand, frozen=True):
    """A lone None in `dice`, with no defence, leaves the die or the choice to the tracker."""

    defence: Defence | None = None
    dice: tuple[Called | None, ...] = ()
    # Whose question it answers, where that is not the first that waits.
    who: Id | None = None
    # The tracker rolls all else that this command would ask for.
    rest: bool = False
    # What the player called each of the dice, if any: “dodge 14, damage 9”. It must be that die.
    kinds: tuple[RollKind | None, ...] = ()


class Cancel(SessionCommand, frozen=True):
    """Drops the first command that waits, or the Nth, or what is planned for someone."""

    place: int = 1
    planned_for: Id | None = None


class Auto(SessionCommand, frozen=True):
    """Tactics play the rest of this turn, preferring these targets."""

    targets: Who = ()
    # And the turns after it, up to a player's.
    goes_on: bool = False


class Plan(SessionCommand, frozen=True):
    who: Id
    command: Play
