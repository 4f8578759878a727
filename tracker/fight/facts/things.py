"""Facts about what is handed over, gained and lost, who is carried, and rests."""

from msgspec.structs import replace

from tracker.fight.facts.base import Change, Fact
from tracker.fight.sheet import Sheet
from tracker.fight.state import Combatant


class Gave(Fact, frozen=True):
    """A combatant handed something over. An `Outfitted` for each of the two follows."""

    who: int
    taker: int
    thing: str
    count: int = 1
    is_weapon: bool = False


class SpareDropped(Fact, frozen=True):
    """A combatant was given a weapon that it has already. The spare is gone, with the rounds that did not fit."""

    who: int
    thing: str
    rounds: int = 0


class ArmourSwapped(Fact, frozen=True):
    """Two combatants exchanged their armour. An `Outfitted` for each follows."""

    who: int
    taker: int


class ThingGained(Fact, frozen=True):
    """A combatant gained so many of a thing, or lost them if the count is negative. An `Outfitted` follows."""

    who: int
    thing: str
    count: int = 1
    is_weapon: bool = False


class Looted(Fact, frozen=True):
    """The fallen were searched. Who took what follows."""

    targets: tuple[int, ...]


class RoundsTaken(Fact, frozen=True):
    """A combatant filled a weapon from one like it among the loot. An `Outfitted` follows."""

    who: int
    thing: str
    rounds: int


class Outfitted(Change, frozen=True):
    """All that a combatant carries and has used up was set anew, after a gift or a rest."""

    sheet: Sheet
    items: dict[str, int] = {}
    shots_fired: dict[str, int] = {}
    times_used: dict[str, int] = {}

    def change(self, combatant: Combatant) -> Combatant:
        return replace(
            combatant, sheet=self.sheet, items=self.items, shots_fired=self.shots_fired, times_used=self.times_used
        )


class Carried(Change, frozen=True):
    """A combatant was taken along on another's move."""

    by: int | None = None
    zone: str | None = None

    def change(self, combatant: Combatant) -> Combatant:
        if self.zone is None:
            return combatant
        return replace(combatant, sheet=combatant.sheet.in_zone(self.zone))


class Rested(Fact, frozen=True):
    """Combatants rested. What that restored follows in other facts."""

    targets: tuple[int, ...]


class Recovered(Fact, frozen=True):
    """Combatants rested for days. What that healed and restored follows in other facts."""

    targets: tuple[int, ...]
    days: int
