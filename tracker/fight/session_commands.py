"""The commands that work on the fight's history and on what is waiting, and never reach the rules."""

from tracker.dice import Called
from tracker.fight.commands import Command, Defence, Play, Who
from tracker.fight.kinds import RollKind
from tracker.refs import Id


class SessionCommand(Command, frozen=True):
    """The base of the commands that the session carries out itself."""


class Undo(SessionCommand, frozen=True):
    """Take back the last thing done."""


class Redo(SessionCommand, frozen=True):
    """Bring back the last thing undone."""


class Reroll(SessionCommand, frozen=True):
    """Run the last command again with new dice."""


class Correct(SessionCommand, frozen=True):
    """Replace the command of an earlier step. With no command, only the dice in `given` change. Steps count from 1."""

    step: int
    command: Play | None = None


class Insert(SessionCommand, frozen=True):
    """Put a forgotten command in before an earlier step."""

    step: int
    command: Play


class Drop(SessionCommand, frozen=True):
    """Remove an earlier step."""

    step: int


Correction = Correct | Insert | Drop


class Answer(SessionCommand, frozen=True):
    """Answer a waiting question with a defence or a yes or no, dice, or both.

    A lone None in `dice`, with no defence, leaves the die or the choice to the tracker.
    """

    defence: Defence | None = None
    dice: tuple[Called | None, ...] = ()
    # Whose question it answers, where that is not the first that waits.
    who: Id | None = None
    # The tracker rolls all else that this command would ask for.
    rest: bool = False
    # What the player called each of the dice, if any: “dodge 14, damage 9”. It must be that die.
    kinds: tuple[RollKind | None, ...] = ()
    # In a volley, the defences against the attacks after the first.
    later_defences: tuple[Defence, ...] = ()
    # How many dice were written right after each of those. They come next after the dice that have no kind.
    later_dice: tuple[int, ...] = ()
    # In a volley, the defence against every attack that is left: “rest undefended”.
    rest_defence: Defence | None = None
    # Whether a reaction is taken.
    reacts: bool | None = None


class Cancel(SessionCommand, frozen=True):
    """Drop the first command that waits, or the Nth, or what is planned for someone."""

    place: int = 1
    planned_for: Id | None = None


class Auto(SessionCommand, frozen=True):
    """Let tactics play the rest of this turn, preferring these targets."""

    targets: Who = ()
    # Also play the turns after it, up to a player's.
    goes_on: bool = False


class Volley(SessionCommand, frozen=True):
    """Play the turns up to a player's as `auto all` does, but declare them all before anyone is asked."""

    targets: Who = ()


class First(SessionCommand, frozen=True):
    """Do a readied deed before the command that waits."""

    command: Play


class Plan(SessionCommand, frozen=True):
    """Keep a command until a combatant's turn comes."""

    who: Id
    command: Play
