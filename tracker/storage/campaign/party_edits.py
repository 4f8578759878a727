"""Write what a fight has done to its party into the tables that the characters came from."""

from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from tracker.fight.commands import Cast, Use
from tracker.fight.dead_marks import DEAD_MARKS, has_dead_mark
from tracker.fight.schema import bleeds
from tracker.fight.schema.linking import MERGED_KEYS
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import is_cyrillic, plain
from tracker.fight.state import Combatant, State, opening_state
from tracker.rules.healing import Unused
from tracker.storage.campaign.party import effect_table, sheet_table, with_secret_names
from tracker.storage.campaign.party_definitions import DefinitionWriter, weapon_key_in
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.storage.editing.uses import rename
from tracker.storage.scenario.assembly import PLACEMENT_KEYS

_Table = dict[str, Any]
# These are written as they are now. Any other key is written only if the fight changed it.
_ALWAYS_WRITTEN = ("wounds", "effects", "marks", "ammo", "charges", "uses", "grenades", "items")
_NEVER_WRITTEN = ("name", "initiative")
# The line on how a character leaves the fight shows these, so a change to them needs no note.
_SHOWN_IN_SUMMARY = ("wounds", "effects", "ammo", "charges", "uses", "grenades", "items", "away")
_BLANK_SHEET = msgspec.structs.asdict(Sheet())


class FinishedFight(NamedTuple):
    """A fight as it opened, and as it is now that it is over."""

    opening: State
    now: State
    # The healing that was spent after it, and that which was not.
    casts: tuple[Cast | Use, ...] = ()
    unused: tuple[Unused, ...] = ()

    def first(self, combatant: Combatant) -> Combatant | None:
        """Return a combatant as it began the fight, or None if it joined later."""
        if combatant.id < len(self.opening.roster):
            return self.opening[combatant.id]
        return None

    def entry_of(self, combatant: Combatant, draft: Draft) -> DraftEntry | None:
        """Find a combatant's table, by the name that it began with or else by the one that it has now."""
        reading = draft.files.reading
        if reading is None:
            return None
        names_in_draft = {plain(sheet.name) for sheet in reading.scenario.combatant}
        for version in (self.first(combatant), combatant):
            if version and plain(version.name) in names_in_draft:
                return draft.entry_of("combatant", version.name)
        return None


class PartyEdits:
    """Edit a draft so that it has the party as the fight left it, and note what the GM should be told."""

    def __init__(self, fight: FinishedFight, draft: Draft) -> None:
        self._fight = fight
        self._draft = draft
        self._on_disk = opening_state(draft.files.valid_scenario())
        # Those whom something other than this fight has changed in the file since the fight began.
        self.conflicts: list[str] = []
        # By name, the keys that only this scenario gives, and that the fight has not changed.
        self.left_behind: dict[str, list[str]] = {}
        # By name, the keys that are changed for good and that the summary does not show.
        self.altered: dict[str, list[str]] = {}
        # The keys of the definitions that are changed for good.
        self.redefined: list[str] = []
        # Those whom the party's files will have.
        self._kept: list[Combatant] = []
        # The names that the fight gave them, by their names on disk.
        self._new_names: dict[str, str] = {}

    def write(self, homes: dict[int, Path]) -> None:
        """Write each combatant, by id, into its file, which is one of the draft's. Raises EditRefused."""
        fight = self._fight
        draft = self._draft
        party = [fight.now[who] for who in homes]
        at_home = set()
        # The tables of those who join the party's file from another.
        leaving = set()
        for member in party:
            entry = fight.entry_of(member, draft)
            if entry and entry.file == homes[member.id]:
                at_home.add(member.id)
            elif entry and member.condition != "dead":
                leaving.add(entry)
        self._kept = [member for member in party if member.id in at_home or member.condition != "dead"]
        files = dict.fromkeys(homes.values())
        writers = {file: DefinitionWriter(draft, file, fight.opening, fight.now) for file in files}
        with draft.files.transaction():
            # Rename first, while the scenario is whole and its events can be read.
            for member in party:
                if member.id in at_home:
                    self._rename(member)
            for entry in sorted(leaving, reverse=True):
                draft.remove(entry)
            newcomers: dict[Path, list[_Table]] = {file: [] for file in files}
            for member in self._kept:
                if member.id in at_home:
                    self._update(member, homes[member.id])
                else:
                    newcomers[homes[member.id]].append(self._newcomer_table(member, homes))
            for file, tables in newcomers.items():
                draft.add_combatants(tables, file)
            for file, writer in writers.items():
                writer.write([member for member in self._kept if homes[member.id] == file], self._kept)
                self.redefined += writer.redefined

    def _table_now(self, combatant: Combatant, file: Path) -> _Table:
        """An owner who is in none of the party's files is not named."""
        fight = self._fight
        table = _short_table(fight.now, combatant, file, self._kept)
        return with_secret_names(table, fight.opening, fight.now, combatant)

    def _newcomer_table(self, combatant: Combatant, homes: dict[int, Path]) -> _Table:
        omitted = ["initiative"]
        if combatant.sheet.player:
            # Only a player: an ally whom the players have not seen stays unseen.
            omitted.append("hidden")
        owner = combatant.owner
        if owner is None or owner not in homes or self._fight.now[owner].condition == "dead":
            omitted += ["owner", "away"]
        table = self._table_now(combatant, homes[combatant.id])
        return {key: value for key, value in table.items() if key not in omitted}

    def _stored(self, combatant: Combatant) -> Combatant:
        """Return a combatant as the files had it before these edits."""
        by_name = {plain(stored.name): stored for stored in self._on_disk.roster}
        at_start = self._fight.first(combatant) or combatant
        return by_name.get(plain(at_start.name)) or by_name[plain(combatant.name)]

    def _rename(self, combatant: Combatant) -> None:
        at_start = self._fight.first(combatant)
        stored = self._stored(combatant)
        if at_start and combatant.name not in (stored.name, at_start.name):
            rename(self._draft, self._own_entry(stored.name), combatant.name)
            self._new_names[stored.name] = combatant.name

    def _update(self, combatant: Combatant, file: Path) -> None:
        """Compare three tables of a character: at the fight's start, now, and on disk. Write what should change."""
        stored = self._stored(combatant)
        name = self._new_names.get(stored.name, stored.name)
        now = self._table_now(combatant, file)
        on_disk = _table_as_read(self._on_disk, stored, file)
        first = self._fight.first(combatant)
        at_start = _table_as_read(self._fight.opening, first, file) if first else on_disk
        overridden = self._overridden_keys(name)
        # One who has hidden in this fight is seen again in the next.
        temporary = {"hidden"} if combatant.sheet.hidden and not stored.sheet.hidden else set()

        changed = []
        for key in dict.fromkeys([*now, *on_disk]):
            if key in _NEVER_WRITTEN or key in temporary:
                continue
            is_due = now.get(key) != at_start.get(key) or (key in _ALWAYS_WRITTEN and key not in overridden)
            may_differ_in_file = now.get(key) != on_disk.get(key) or key in overridden
            if is_due and may_differ_in_file:
                changed.append(key)

        if any(on_disk.get(key) != at_start.get(key) for key in changed):
            self.conflicts.append(combatant.name)
        left_behind = sorted((overridden | temporary) - {*changed, *PLACEMENT_KEYS, *_NEVER_WRITTEN})
        if left_behind:
            self.left_behind[combatant.name] = left_behind
        self.altered[combatant.name] = [
            key for key in changed if not _is_in_summary(key, combatant, at_start) and now.get(key) != at_start.get(key)
        ]
        if not changed:
            return
        # The file may have it dead from another playing of this fight.
        if stored.away and has_dead_mark(stored.marks) and not has_dead_mark(now.get("marks", ())):
            changed.append("away")
        self._write_keys(name, changed, now, on_disk)

    def _overridden_keys(self, name: str) -> set[str]:
        """Return the keys that a scenario sets over the character's own table."""
        entries = [entry for entry in self._draft.entries("combatant") if plain(entry.name) == plain(name)]
        return {key for override in entries[1:] for key in self._draft.get(override.path, override.file)}

    def _write_keys(self, name: str, keys: list[str], now: _Table, on_disk: _Table) -> None:
        entry = self._own_entry(name)
        table = self._draft.get(entry.path, entry.file)
        # A companion with no side of its own had its owner's, and would lose it with that owner.
        if "owner" in keys and "side" not in table and now.get("owner") not in self._new_names.values():
            keys = [*keys, "side"]
        for key in keys:
            value = now.get(key)
            if "template" in table:
                value = _over_template(key, value, on_disk.get(key))
            self._draft.set((*entry.path, key), value, entry.file)

    def _own_entry(self, name: str) -> DraftEntry:
        """Return a character's table. A table with a count is split first, since each copy has its own wounds now."""
        draft = self._draft
        entry = draft.entry_of("combatant", name)
        assert entry is not None and draft.files.reading is not None
        if plain(entry.name) == plain(name):
            return entry
        origins = draft.files.reading.origins
        first_copy, *other_copies = (copy for copy, origin in origins.items() if origin is origins[name])
        table = draft.get(entry.path, entry.file)
        table["count"] = 1 if "template" in table else None
        draft.set(entry.path, table | {"name": first_copy}, entry.file)
        for copy in other_copies:
            draft.add("combatant", table | {"name": copy}, file=entry.file)
        return self._own_entry(name)


def _is_in_summary(key: str, combatant: Combatant, at_start: _Table) -> bool:
    """Say whether the line on how a character leaves the fight shows the change to this key."""
    if key == "marks":
        return combatant.condition == "dead"
    if key == "weapons":
        # It shows those gained, but not those lost.
        return combatant.condition != "dead" and set(at_start.get(key, ())) < set(combatant.sheet.weapons)
    return key in _SHOWN_IN_SUMMARY


def _short_table(state: State, combatant: Combatant, file: Path, party: list[Combatant]) -> _Table:
    """Write a combatant's sheet for a party file, leaving out what is the default anyway."""
    table = sheet_table(state, combatant, party)
    scenario = state.scenario
    for wound in table.get("wounds", ()):
        if wound["bleeding"] == bleeds(wound["severity"], wound.get("burn", False)):
            del wound["bleeding"]
    for key, definitions in (("ammo", scenario.weapon), ("charges", scenario.artifact), ("uses", scenario.ability)):
        counts = table.get(key, {})
        table[key] = {name: left for name, left in counts.items() if left != getattr(definitions[name], key)}
    for part in (table, *table.get("phase", ())):
        if "weapons" in part:
            part["weapons"] = [weapon_key_in(file, scenario, key) for key in part["weapons"]]
        if "ammo" in part:
            part["ammo"] = {weapon_key_in(file, scenario, key): left for key, left in part["ammo"].items()}
    table["marks"] = list(combatant.marks)
    if combatant.condition == "dead":
        # It stays in the file, since a later scenario may name it.
        language = "ru" if is_cyrillic(combatant.name) else "en"
        table["away"] = True
        table["marks"].append(DEAD_MARKS[language])
    return {key: value for key, value in table.items() if value not in ([], {})}


def _table_as_read(state: State, combatant: Combatant, file: Path) -> _Table:
    """Write the sheet of a combatant in an opening state, with even the effects that will not outlast a fight."""
    table = _short_table(state, combatant, file, state.everyone())
    table["effects"] = list(map(effect_table, combatant.sheet.effects))
    return {key: value for key, value in table.items() if value != []}


def _over_template(key: str, value: Any, old_value: Any) -> Any:
    """Write out what is empty or gone, since leaving it out would bring the template's value back."""
    if key in MERGED_KEYS:
        return dict.fromkeys(old_value or (), 0) | (value or {})
    return _BLANK_SHEET[key] if value is None else value
