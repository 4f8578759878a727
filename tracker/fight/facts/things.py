"""Facts about what is handed over, who is carried, and rests."""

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
