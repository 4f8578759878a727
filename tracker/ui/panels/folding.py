"""Who shares a row of the order panel: a squad always; and in a crowd, copies and the dead."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from tracker.fight.spelling import name_parts
from tracker.fight.state import Combatant, State


class Band(NamedTuple):
    """What takes a row while it is folded. One who stands alone has its id for a key."""

    key: Hashable
    name: str
    members: list[Combatant]

    @property
    def folds(self) -> bool:
        return len(self.members) > 1

    def has(self, who: int | None) -> bool:
        return any(one.id == who for one in self.members)


DEAD = "dead"


def bands_of(state: State, everyone: Sequence[Combatant], is_crowd: bool) -> list[Band]:
    """Each in the place of its first member, and the dead last. Players are never folded."""
    bands: dict[Hashable, Band] = {}
    for one in everyone:
        sheet = one.sheet
        name = None
        if (is_crowd or sheet.squad) and not (sheet.player or (one.owner is not None and state.belongs_to_player(one))):
            name = name_parts(sheet.name)[0]
        key = one.id if name is None else (name, sheet.side, one.away)
        if key in bands:
            bands[key].members.append(one)
        else:
            bands[key] = Band(key, name or sheet.name, [one])
    gone = [
        band
        for band in bands.values()
        if is_crowd and not isinstance(band.key, int) and all(one.condition == "dead" for one in band.members)
    ]
    if len(gone) > 1:
        dead = [one for band in gone for one in bands.pop(band.key).members]
        bands[DEAD] = Band(DEAD, "", dead)
    return list(bands.values())
