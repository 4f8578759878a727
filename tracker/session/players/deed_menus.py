"""The menus from which a player picks a deed, and the plans that they have lined up."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import msgspec

from tracker.fight import commands as c
from tracker.fight.agenda import Planned
from tracker.fight.history import History
from tracker.session.changed_actors import DEEDS, TURN_ENDS
from tracker.text.describe.offers import NamedPicks

# When a deed happens: in the combatant's own turn, out of turn with a readied action, with one before an attack that
# waits, or when its next turn comes.
Timing = Literal["turn", "readied", "first", "plan"]
MOST_PLANS = 8
_PLAYERS_DEEDS = (*DEEDS, *TURN_ENDS, c.Cover, c.Use, c.Give, c.Hold, c.Release)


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


def is_players_deed(command: c.Command) -> bool:
    """Tell whether a player could have given a command. Whatever else the GM plans for their turn is the GM's."""
    return isinstance(command, _PLAYERS_DEEDS) and not command.force and not command.mod and command.by is None


def own_plans(history: History, who: int) -> list[Planned]:
    return [plan for plan in history.agenda.plans if plan.who == who and is_players_deed(plan.command)]
