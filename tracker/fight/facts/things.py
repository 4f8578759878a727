"""Facts about what is handed over, who is carried, and rests."""

from msgspec.structs import replace

from tracker.fight.facts.base import Change, Fact
from tracker.fight.sheet import Sheet
from tracker.fight.state import Combatant


class Gave(Fact, frozen=True):
    who: int
    taker: int
    thing: str
    count: int = 1
    is_weapon: bool = False


class Outfitted(Change, frozen=True):
    """All that it carries and has used up, after a gift or a rest."""

    sheet: Sheet
    items: dict[str, int] = {}
    shots_fired: dict[str, int] = {}
    times_used: dict[str, int] = {}

    def change(self, one: Combatant) -> Combatant:
        return replace(
            one, sheet=self.sheet, items=self.items, shots_fired=self.shots_fired, times_used=self.times_used
        )


class Carried(Change, frozen=True):
    by: int | None = None
    zone: str | None = None

    def change(self, one: Combatant) -> Combatant:
        if self.zone is None:
            return one
        return replace(one, sheet=one.sheet.in_zone(self.zone))


class Rested(Fact, frozen=True):
    targets: tuple[int, ...]
