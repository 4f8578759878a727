"""What the reader gives back: deeds, each with its readings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from tracker.fight.commands import Attack, Cast, Command, Stunt, Throw
from tracker.fight.state import State

MOST_READINGS = 3
# The deeds that take a die.
ROLLED = (Attack, Throw, Cast, Stunt)
# Tells a deed from the others in its text: where its words begin, and which of their deeds it is.
DeedKey = tuple[int, int]
# The command that the GM has put in place of a deed's first reading. None leaves the deed out.
GmChoices = Mapping[DeedKey, Command | None]


class Reading(NamedTuple):
    """One command that some words may mean, as it would be given in its actor's own turn."""

    command: Command
    # The words that speak for it.
    reason: tuple[str, ...] = ()
    # No word says whom or where, so the likeliest was taken.
    is_guess: bool = False


@dataclass
class ReadDeed:
    """One deed that was found in a text."""

    key: DeedKey
    text: str
    actor: int
    # The actor's turn, after the deeds before this one.
    state: State
    # Best first.
    readings: list[Reading]
    # What is to be played: the first reading, or the GM's choice.
    command: Command | None
    # A word that names nothing known, and so may be a nickname.
    unknown_word: str | None = None
