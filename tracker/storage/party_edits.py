"""Writing what a fight has done to its party into the tables that they came from."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from tracker.fight.commands import Cast
from tracker.fight.scenario import Scenario
from tracker.fight.schema import bleeds
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import is_cyrillic, plain
from tracker.fight.state import Combatant, State, opening_state
from tracker.storage.draft import Draft, Entry
from tracker.storage.own_weapons import party_suffix
from tracker.storage.party import definitions_for, effect_table, sheet_table
from tracker.storage.scenario import library
from tracker.storage.uses import rename

Table = dict[str, Any]
# What a fight leaves is written as it is now. Any other key is written only if the fight changed it.
_LEFT_BY_A_FIGHT = ("wounds", "effects", "marks", "ammo", "charges", "uses", "grenades", "items")
_OF_THE_SCENE = ("name", "hidden", "alias", "initiative")
_DEAD = ("dead", "смерть")
_BLANK = msgspec.structs.asdict(Sheet())


class Aftermath(NamedTuple):
    opening: State
    now: State
    # The healing that was spent after it.
    casts: tuple[Cast, ...] = ()

    def first(self, one: Combatant) -> Combatant | None:
        """As it began, unless it joined later."""
        return self.opening[one.id] if one.id < len(self.opening.roster) else None

    def entry_of(self, one: Combatant, draft: Draft) -> Entry | None:
        """Under the name that it began with, or the one that it has now."""
        names = [each.name for each in (self.first(one), one) if each]
        known = {plain(sheet.name) for sheet in draft.reading.scenario.combatant} if draft.reading else set()
        return next((draft.entry_of("combatant", name) for name in names if plain(name) in known), None)


def _weapon_key(scenario: Scenario, key: str, file: Path) -> str:
    """As that file knows it. Someone else's that has the key of one of its own gets another."""
    suffix = party_suffix(file)
    return f"{key} 2" if key + suffix in scenario.weapon else key.removesuffix(suffix)


def _table(state: State, one: Combatant, file: Path) -> Table:
    """With nothing that goes without saying."""
    table, scenario = sheet_table(state, one, state.everyone()), state.scenario
    for wound in table.get("wounds", ()):
        if wound["bleeding"] == bleeds(wound["severity"], wound.get("burn", False)):
            del wound["bleeding"]
    for key, things in (("ammo", scenario.weapon), ("charges", scenario.artifact), ("uses", scenario.ability)):
        table[key] = {name: left for name, left in table.get(key, {}).items() if left != getattr(things[name], key)}
    table["weapons"] = [_weapon_key(scenario, key, file) for key in table.get("weapons", ())]
    table["ammo"] = {_weapon_key(scenario, key, file): left for key, left in table["ammo"].items()}
    table["marks"] = list(one.marks)
    if one.condition == "dead":
        # It stays in the file, since a later scenario may name it.
        table |= {"away": True, "marks": [*one.marks, _DEAD[is_cyrillic(one.name)]]}
    return {key: value for key, value in table.items() if value not in ([], {})}


def _as_read(state: State, one: Combatant, file: Path) -> Table:
    """With the effects that will not last, too."""
    table = _table(state, one, file) | {"effects": list(map(effect_table, one.sheet.effects))}
    return {key: value for key, value in table.items() if value != []}


class PartyEdits:
    def __init__(self, fight: Aftermath, draft: Draft) -> None:
        self._fight, self._draft = fight, draft
        self._on_disk = opening_state(draft.valid_scenario())
        # Those whom something other than this fight has changed in the file since it began.
        self.overtaken: list[str] = []

    def write(self, homes: dict[int, Path]) -> None:
        """Each into its file, which is one of the draft's. Raises Refused."""
        fight, draft = self._fight, self._draft
        party = [fight.now[who] for who in homes]
        entries = {one.id: entry for one in party if (entry := fight.entry_of(one, draft))}
        is_there = {who for who, entry in entries.items() if entry.file == homes[who]}
        # Those of the scenario's own who join the party's file.
        moving = {entry for who, entry in entries.items() if who not in is_there and fight.now[who].condition != "dead"}
        with draft.together():
            for entry in sorted(moving, reverse=True):
                draft.remove(entry)
            for one in party:
                if one.id in is_there:
                    self._update(one, homes[one.id])
                elif one.condition != "dead":
                    draft.add("combatant", self._newcomer(one, homes), file=homes[one.id])
            for file in dict.fromkeys(homes.values()):
                self._define([one for one in party if homes[one.id] == file], is_there, file)

    def _newcomer(self, one: Combatant, homes: dict[int, Path]) -> Table:
        table = _table(self._fight.now, one, homes[one.id])
        has_owner = one.owner in homes and self._fight.now[one.owner or 0].condition != "dead"
        left_out = ("hidden", "initiative", *(() if has_owner else ("owner", "away")))
        return {key: value for key, value in table.items() if key not in left_out}

    def _update(self, one: Combatant, file: Path) -> None:
        fight, draft, first = self._fight, self._draft, self._fight.first(one)
        by_name = {plain(each.name): each for each in self._on_disk.roster}
        stored = by_name.get(plain((first or one).name)) or by_name[plain(one.name)]
        now, written = _table(fight.now, one, file), _as_read(self._on_disk, stored, file)
        began = _as_read(fight.opening, first, file) if first else written
        tables = [each for each in draft.entries("combatant") if plain(each.name) == plain(stored.name)]
        overridden = {key for each in tables[1:] for key in draft.get(each.path, each.file)}
        # The file may have it dead from another playing of this fight.
        is_back = stored.away and {*_DEAD} & {*stored.marks} and not {*_DEAD} & {*now.get("marks", ())}
        changed = [
            key
            for key in dict.fromkeys([*now, *written])
            if key not in _OF_THE_SCENE
            and (now.get(key) != began.get(key) or (key in _LEFT_BY_A_FIGHT and key not in overridden))
            and (now.get(key) != written.get(key) or key in overridden)
        ]
        if any(written.get(key) != began.get(key) for key in changed):
            self.overtaken.append(one.name)
        if changed or one.name != stored.name:
            entry = self._own_entry(stored.name)
            has_template = draft.get((*entry.path, "template"), entry.file) is not None
            for key in (*changed, *(["away"] if is_back else [])):
                value = _over_template(key, now.get(key), written.get(key)) if has_template else now.get(key)
                draft.set((*entry.path, key), value, entry.file)
            if one.name != stored.name and first and first.name != one.name:
                rename(draft, entry, one.name)

    def _own_entry(self, name: str) -> Entry:
        """Copies have each their own wounds now, and so each its own table."""
        draft = self._draft
        entry = draft.entry_of("combatant", name)
        assert entry is not None and draft.reading is not None
        if plain(entry.name) == plain(name):
            return entry
        origins = draft.reading.origins
        first, *others = (each for each, origin in origins.items() if origin is origins[name])
        table = draft.get(entry.path, entry.file)
        table["count"] = 1 if "template" in table else None
        draft.set(entry.path, table | {"name": first}, entry.file)
        for other in others:
            draft.add("combatant", table | {"name": other}, file=entry.file)
        return self._own_entry(name)

    def _define(self, party: list[Combatant], is_there: set[int], file: Path) -> None:
        """What they have picked up or what was changed in the fight, so that the next scenario has it too."""
        fight, draft = self._fight, self._draft
        had = definitions_for(fight.opening, _known(fight.first(one) for one in party if one.id in is_there))
        living = [one for one in party if one.id in is_there or one.condition != "dead"]
        within = set(draft.brought_by(file))
        for section, things in definitions_for(fight.now, living).items():
            for key, table in things.items():
                was, thing = (getattr(each.scenario, section).get(key) for each in (fight.opening, fight.now))
                name = _weapon_key(fight.now.scenario, key, file) if section == "weapon" else key
                homes = [each for each in draft.entries(section) if each.name == name and each.file in within]
                is_stock = name == key and thing is not None and thing == getattr(library(), section).get(key)
                if was not in (None, thing) or (homes and was is None and thing is not None):
                    draft.set((section, name), table, homes[-1].file if homes else file)
                elif not (homes or is_stock or key in had.get(section, ())):
                    draft.set((section, name), table if name == key else {"name": key, **table}, file)


def _known(combatants: Iterable[Combatant | None]) -> list[Combatant]:
    return [one for one in combatants if one is not None]


def _over_template(key: str, value: Any, was: Any) -> Any:
    """To leave something out would bring the template's back."""
    if key in ("skills", "grenades", "items"):
        return dict.fromkeys(was or (), 0) | (value or {})
    return _BLANK[key] if value is None else value
