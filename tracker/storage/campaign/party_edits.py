"""Writing what a fight has done to its party into the tables that they came from."""

from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from tracker.fight.commands import Cast
from tracker.fight.scenario import Scenario
from tracker.fight.schema import bleeds
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import is_cyrillic, normalise, plain
from tracker.fight.state import Combatant, State, opening_state
from tracker.storage.campaign.party import definitions_for, effect_table, sheet_table, with_secret_names
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.storage.editing.uses import rename
from tracker.storage.scenario.assembly import PLACING
from tracker.storage.scenario.own_weapons import party_suffix
from tracker.storage.scenario.reading import library

Table = dict[str, Any]
# What a fight leaves is written as it is now. Any other key is written only if the fight changed it.
_LEFT_BY_A_FIGHT = ("wounds", "effects", "marks", "ammo", "charges", "uses", "grenades", "items")
# The line on how a character leaves the fight tells of these.
_SHOWN = ("wounds", "effects", "ammo", "charges", "uses", "grenades", "items", "away")
_OF_THE_SCENE = ("name", "initiative")
_DEAD = ("dead", "смерть")
_BLANK = msgspec.structs.asdict(Sheet())


class Aftermath(NamedTuple):
    opening: State
    now: State
    # The healing that was spent after it.
    casts: tuple[Cast, ...] = ()

    def first(self, one: Combatant) -> Combatant | None:
        """As it began, unless it joined later."""
        if one.id < len(self.opening.roster):
            return self.opening[one.id]
        return None

    def entry_of(self, one: Combatant, draft: Draft) -> DraftEntry | None:
        """Under the name that it began with, or the one that it has now."""
        names = [each.name for each in (self.first(one), one) if each]
        known = {plain(sheet.name) for sheet in draft.reading.scenario.combatant} if draft.reading else set()
        return next((draft.entry_of("combatant", name) for name in names if plain(name) in known), None)


def _weapon_key(scenario: Scenario, key: str, file: Path) -> str:
    """As that file knows it. Someone else's that has the key of one of its own gets another."""
    suffix = party_suffix(file)
    if key + suffix in scenario.weapon:
        return f"{key} 2"
    return key.removesuffix(suffix)


def _table(state: State, one: Combatant, file: Path, party: list[Combatant]) -> Table:
    """With nothing that goes without saying."""
    table = sheet_table(state, one, party)
    scenario = state.scenario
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
    table = _table(state, one, file, state.everyone()) | {"effects": list(map(effect_table, one.sheet.effects))}
    return {key: value for key, value in table.items() if value != []}


class PartyEdits:
    def __init__(self, fight: Aftermath, draft: Draft) -> None:
        self._fight = fight
        self._draft = draft
        self._on_disk = opening_state(draft.valid_scenario())
        # Those whom something other than this fight has changed in the file since it began.
        self.overtaken: list[str] = []
        # By name, the keys that only this scenario gives, and that the fight has not changed.
        self.lent: dict[str, list[str]] = {}
        # By name, the other keys that are written for good; and the definitions that the fight changed.
        self.altered: dict[str, list[str]] = {}
        self.redefined: list[str] = []
        # Those whom the party's files will have, and the names that the fight gave them.
        self._kept: list[Combatant] = []
        self._new_names: dict[str, str] = {}

    def write(self, homes: dict[int, Path]) -> None:
        """Each into its file, which is one of the draft's. Raises EditRefused."""
        fight = self._fight
        draft = self._draft
        party = [fight.now[who] for who in homes]
        entries = {one.id: entry for one in party if (entry := fight.entry_of(one, draft))}
        is_there = {who for who, entry in entries.items() if entry.file == homes[who]}
        # Those of the scenario's own who join the party's file.
        moving = {entry for who, entry in entries.items() if who not in is_there and fight.now[who].condition != "dead"}
        self._kept = [one for one in party if one.id in is_there or one.condition != "dead"]
        named = {file: self._named_in(file) for file in homes.values()}
        with draft.together():
            # First, while the scenario is whole and its events can be read.
            for one in (each for each in party if each.id in is_there):
                self._rename(one)
            for entry in sorted(moving, reverse=True):
                draft.remove(entry)
            for one in party:
                if one.id in is_there:
                    self._update(one, homes[one.id])
                elif one.condition != "dead":
                    draft.add("combatant", self._newcomer(one, homes), file=homes[one.id])
            for file in dict.fromkeys(homes.values()):
                self._define([one for one in self._kept if homes[one.id] == file], file, named[file])

    def _table_now(self, one: Combatant, file: Path) -> Table:
        """An owner who is in none of the party's files is not named there."""
        fight = self._fight
        return with_secret_names(_table(fight.now, one, file, self._kept), fight.opening, fight.now, one)

    def _newcomer(self, one: Combatant, homes: dict[int, Path]) -> Table:
        table = self._table_now(one, homes[one.id])
        has_owner = one.owner in homes and self._fight.now[one.owner or 0].condition != "dead"
        # An ally whom the players have not seen stays unseen.
        left_out = ("initiative", *(("hidden",) if one.sheet.player else ()), *(() if has_owner else ("owner", "away")))
        return {key: value for key, value in table.items() if key not in left_out}

    def _stored(self, one: Combatant) -> Combatant:
        by_name = {plain(each.name): each for each in self._on_disk.roster}
        return by_name.get(plain((self._fight.first(one) or one).name)) or by_name[plain(one.name)]

    def _rename(self, one: Combatant) -> None:
        first = self._fight.first(one)
        stored = self._stored(one)
        if first and one.name not in (stored.name, first.name):
            rename(self._draft, self._own_entry(stored.name), one.name)
            self._new_names[stored.name] = one.name

    def _update(self, one: Combatant, file: Path) -> None:
        fight = self._fight
        draft = self._draft
        first = self._fight.first(one)
        stored = self._stored(one)
        name = self._new_names.get(stored.name, stored.name)
        now = self._table_now(one, file)
        written = _as_read(self._on_disk, stored, file)
        began = _as_read(fight.opening, first, file) if first else written
        tables = [each for each in draft.entries("combatant") if plain(each.name) == plain(name)]
        overridden = {key for each in tables[1:] for key in draft.get(each.path, each.file)}
        # The file may have it dead from another playing of this fight.
        is_back = stored.away and {*_DEAD} & {*stored.marks} and not {*_DEAD} & {*now.get("marks", ())}
        # One who has hidden in this fight is seen again in the next.
        hiding = {"hidden"} if one.sheet.hidden and not stored.sheet.hidden else set()
        changed = [
            key
            for key in dict.fromkeys([*now, *written])
            if key not in (*_OF_THE_SCENE, *hiding)
            and (now.get(key) != began.get(key) or (key in _LEFT_BY_A_FIGHT and key not in overridden))
            and (now.get(key) != written.get(key) or key in overridden)
        ]
        if any(written.get(key) != began.get(key) for key in changed):
            self.overtaken.append(one.name)
        lent = sorted((overridden | hiding) - {*changed, *PLACING, *_OF_THE_SCENE})
        if lent:
            self.lent[one.name] = lent
        self.altered[one.name] = [key for key in changed if key not in _SHOWN and now.get(key) != began.get(key)]
        if changed:
            entry = self._own_entry(name)
            table = draft.get(entry.path, entry.file)
            # A companion's side may have been its owner's.
            has_lost_side = (
                "owner" in changed and "side" not in table and now.get("owner") not in self._new_names.values()
            )
            for key in (*changed, *["away"] * bool(is_back), *["side"] * has_lost_side):
                value = _over_template(key, now.get(key), written.get(key)) if "template" in table else now.get(key)
                draft.set((*entry.path, key), value, entry.file)

    def _own_entry(self, name: str) -> DraftEntry:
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

    def _named_in(self, file: Path) -> set[tuple[str, str]]:
        mentions = (each for within in self._draft.brought_by(file) for each in self._draft.mentions(within))
        return {(kind, normalise(str(each.name))) for each in mentions for kind in each.kinds}

    def _define(self, party: list[Combatant], file: Path, named_before: set[tuple[str, str]]) -> None:
        """What they have picked up or what was changed in the fight, so that the next scenario has it too."""
        sections = definitions_for(self._fight.now, party).items()
        left = {(section, key): table for section, things in sections for key, table in things.items()}
        # One at a time, since a table that is written may name others.
        while left:
            newly_named = self._named_in(file) - named_before
            due = [each for each in left if (each[0], normalise(self._key_in(file, *each))) in newly_named]
            section, key = next(iter(due or left))
            self._define_one(section, key, left.pop((section, key)), file, is_newly_named=bool(due))

    def _key_in(self, file: Path, section: str, key: str) -> str:
        if section != "weapon":
            return key
        return _weapon_key(self._fight.now.scenario, key, file)

    def _define_one(self, section: str, key: str, table: Table, file: Path, is_newly_named: bool) -> None:
        fight = self._fight
        draft = self._draft
        name = self._key_in(file, section, key)
        was, thing = (getattr(each.scenario, section).get(key) for each in (fight.opening, fight.now))
        within = draft.brought_by(file)
        homes = [each for each in draft.entries(section) if each.name == name and each.file in within]
        # A sheet finds the library's gear by itself, but not the rules of what it bears.
        is_stock = section != "condition" and name == key and thing == getattr(library(), section).get(key)
        has_changed = was != thing and not (was is None and is_stock)
        if has_changed and (homes or was is not None or section == "condition"):
            draft.set((section, name), table, homes[-1].file if homes else file)
            self.redefined += [name] * (was is not None)
        elif not (homes or is_stock) and (is_newly_named or has_changed or self._is_running(section, thing)):
            draft.set((section, name), table if name == key else {"name": key, **table}, file)

    def _is_running(self, section: str, thing: Any) -> bool:
        return section == "artifact" and any(each.name in thing.protocol for one in self._kept for each in one.effects)


def _over_template(key: str, value: Any, was: Any) -> Any:
    """To leave something out would bring the template's back."""
    if key in ("skills", "grenades", "items"):
        return dict.fromkeys(was or (), 0) | (value or {})
    return _BLANK[key] if value is None else value
