"""Validate the sections of one file, a table at a time, and add them to the scenario's raw tables."""

from typing import Any

from tracker.fight import schema
from tracker.fight.kinds import MAX_COMBATANTS
from tracker.fight.schema.readers import KeyPath, Problem, Table, read_inside, shown
from tracker.fight.spelling import normalise
from tracker.messages import Message
from tracker.storage.scenario.raw_tables import RawTable, RawTables
from tracker.storage.scenario.sections import DEFINITIONS, EVENT_SECTIONS, key_reader
from tracker.storage.toml.lenient import Document


class TableCollector:
    """Later definitions replace earlier ones, so collect a file after the files that it includes."""

    def __init__(self, tables: RawTables, document: Document) -> None:
        self._tables = tables
        self._document = document

    def collect(self, sections: dict[str, Any]) -> None:
        rules = self._read_table(("rules",), sections.get("rules"), schema.RULES)
        if rules is not None:
            self._tables.rules |= dict.fromkeys(rules.values, rules)
        for section in DEFINITIONS:
            self._collect_definitions(section, sections.get(section))
        combatants = sections.get("combatant") or []
        if isinstance(combatants, list):
            # One past the limit is enough to be refused.
            combatants = combatants[: MAX_COMBATANTS + 1]
        self._tables.combatants += self._read_list("combatant", combatants, schema.SHEET)
        for section, reader in EVENT_SECTIONS.items():
            self._tables.events += self._read_events(section, sections.get(section) or [], reader)
        self._tables.events.sort(key=lambda table: table.is_goal)
        if sections.get("allies"):
            values = {"allies": list(sections["allies"])}
            self._tables.allies = RawTable(values, self._document, (), values, {"allies": "allies"})

    def report(self, at: KeyPath, problems: list[Problem]) -> None:
        for path, message in problems:
            self._add_fault((*at, *path), message)

    def _add_fault(self, path: KeyPath, message: str) -> None:
        self._tables.faults.append(self._document.fault(path, message))

    def _collect_definitions(self, section: str, written: Any) -> None:
        if written is None:
            return
        if not isinstance(written, dict):
            message = Message("Give each its own table with a key, such as [{section}.name].", section=section)
            self._add_fault((section,), message)
            return
        definitions = self._tables.definitions[section]
        earlier_spellings = {normalise(key): key for key in definitions}
        keys_in_file = set()
        for written_key, raw in written.items():
            problems: list[Problem] = []
            key = read_inside(key_reader(section), written_key, written_key, problems)
            self.report((section,), problems)
            if key is None:
                continue
            if normalise(key) in keys_in_file:
                self._add_fault((section, written_key), Message("“{key}” is defined twice. Keep one.", key=written_key))
            table = self._read_table((section, written_key), raw, DEFINITIONS[section])
            if table is None:
                continue
            keys_in_file.add(normalise(key))
            key = earlier_spellings.get(normalise(key), key)
            if section == "weapon" and key in definitions:
                self._tables.replaced_weapons.append((key, definitions[key]))
            definitions[key] = table

    def _read_events(self, section: str, written: Any, reader: Table) -> list[RawTable]:
        """Events may be a list, or each under its name as definitions are."""
        is_by_name = isinstance(written, dict) and all(isinstance(raw, dict) for raw in written.values())
        if not is_by_name:
            return self._read_list(section, written, reader)
        events = []
        for name, raw in written.items():
            if "name" not in map(reader.words.get, raw):
                raw = {"name": name, **raw}
            events.append(self._read_table((section, name), raw, reader))
        return list(filter(None, events))

    def _read_list(self, section: str, written: Any, reader: Table) -> list[RawTable]:
        """A single table stands for a list of one."""
        if isinstance(written, list):
            tables = [self._read_table((section, index), raw, reader) for index, raw in enumerate(written)]
        else:
            tables = [self._read_table((section,), written, reader)]
        return list(filter(None, tables))

    def _read_table(self, at: KeyPath, raw: Any, reader: Table) -> RawTable | None:
        if raw is None:
            return None
        if self._tables.has_too_many_faults:
            self._tables.is_partial = True
            return None
        if not isinstance(raw, dict):
            self._add_fault(at, Message("Expected a table such as {{ key = value }}, not {value}.", value=shown(raw)))
            return None
        values, problems = reader.collect(raw)
        self.report(at, problems)
        spelled = {reader.words.get(written_key) or written_key: written_key for written_key in raw}
        valid_values = {key: value for key, value in values.items() if value is not None}
        return RawTable(valid_values, self._document, at, raw, spelled)
