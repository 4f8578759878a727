"""The menus from which a player picks a deed, and the plans that they have lined up."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import msgspec

from tracker.fight.agenda import Planned
from tracker.text.describe.offers import NamedPicks

# When a deed happens: in the combatant's own turn, out of turn with a readied action, with one before an attack that
# waits, or when its next turn comes.
Timing = Literal["turn", "readied", "first", "plan"]
MOST_PLANS = 8


@dataclass(frozen=True)
class DeedMenu:
    """Stands for one combatant's offers at one moment. Its id is of no use at any other."""

    id: str
    who: int
    timing: Timing


class DeedTap(msgspec.Struct, forbid_unknown_fields=True):
    """A deed as a phone sends it: the id of a menu, the key of an offer in it, and what was picked, by name."""

    menu: str
    offer: str
    targets: tuple[str, ...] = ()
    zone: str | None = None
    strikes: int = 1
    aim: str | None = None
    flank: bool = False
    taking: str | None = None
    amount: int = 1

    @property
    def picks(self) -> NamedPicks:
        targets = tuple(dict.fromkeys(self.targets))
        return NamedPicks(targets, self.zone, self.strikes, None, self.aim, self.flank, self.taking, self.amount)


class OwnPlan(NamedTuple):
    """A planned deed that its player may see, and the id with which a tap drops it."""

    id: str
    planned: Planned
