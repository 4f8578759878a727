"""Group combatants into bands, each of which takes one row of the order panel while it is folded.

A squad is always a band. In a crowd, so are the copies of one combatant, and the dead.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from tracker.fight.spelling import name_parts
from tracker.fight.state import Combatant, State

# The key of the band that gathers the dead of a crowd.
DEAD = "dead"


class Band(NamedTuple):
    """Combatants that share a row. A combatant that is never folded is a band of one, with its id for a key."""

    key: Hashable
    name: str
    members: list[Combatant]

    @property
    def folds(self) -> bool:
        return len(self.members) > 1

    def has(self, who: int | None) -> bool:
        return any(member.id == who for member in self.members)


def bands_of(state: State, everyone: Sequence[Combatant], is_crowd: bool) -> list[Band]:
    """Group the combatants. Each band takes the place of its first member, and the dead come last."""
    bands: dict[Hashable, Band] = {}
    for combatant in everyone:
        sheet = combatant.sheet
        key: Hashable = combatant.id
        name = sheet.name
        if (is_crowd or sheet.squad) and not _is_played_by_player(state, combatant):
            stem = name_parts(sheet.name)[0]
            key = (stem, sheet.side, combatant.away)
            name = stem or sheet.name
        if key in bands:
            bands[key].members.append(combatant)
        else:
            bands[key] = Band(key, name, [combatant])
    if is_crowd:
        _merge_dead_bands(bands)
    return list(bands.values())


def _is_played_by_player(state: State, combatant: Combatant) -> bool:
    """Tell whether it is a player or a player's companion. These are never folded."""
    if combatant.sheet.player:
        return True
    return combatant.owner is not None and state.belongs_to_player(combatant)


def _merge_dead_bands(bands: dict[Hashable, Band]) -> None:
    """Replace the foldable bands whose members are all dead with one band, if there are several."""
    dead_keys = []
    for key, band in bands.items():
        if not isinstance(key, int) and all(member.condition == "dead" for member in band.members):
            dead_keys.append(key)
    if len(dead_keys) > 1:
        dead = []
        for key in dead_keys:
            dead += bands.pop(key).members
        bands[DEAD] = Band(DEAD, "", dead)
