"""Let a party's file keep its own weapon, where the rest of the scenario means another weapon by the same key."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tracker.fight.definitions import Weapon
from tracker.fight.scenario import Scenario
from tracker.fight.schema.mentions import Mention, with_mentions
from tracker.fight.spelling import normalise
from tracker.storage.scenario.raw_tables import RawTable, RawTables

# Each table that chooses someone's weapons, and the keys of those weapons.
_Carriers = dict[RawTable, tuple[str, ...]]


def party_suffix(file: Path) -> str:
    """Return what is added to the key of a weapon that this file's characters keep as their own."""
    return f" ({file.stem.lower()[:30]})"


def keep_own_weapons(tables: RawTables, library: Scenario, root_file: str) -> None:
    """Give a new key to each party weapon whose key means something else to someone outside the party.

    A weapon that only the party carries is not touched, so a scenario can still change that one on purpose.
    """
    party_files = {sheet.document.file for sheet in tables.sheets if sheet.values.get("player")} - {root_file}
    for key, weapon in [*tables.replaced_weapons, *tables.definitions["weapon"].items()]:
        file = weapon.document.file
        if file not in party_files or not _has_another_meaning(key, weapon, tables, library):
            continue
        party = _party_sheets(file, tables)
        weapons_by_table = dict(_weapons_of(sheet, tables, library) for sheet in tables.sheets)
        carriers = {table: keys for table, keys in weapons_by_table.items() if _has_key(keys, key)}
        users = carriers.keys() | {sheet for sheet in tables.sheets if _is_in_a_phase(key, sheet)}
        is_used_by_others = users - set(party) or _is_brought_by_an_event(key, tables, library)
        if is_used_by_others and not users.isdisjoint(party):
            _give_own_key(key, weapon, tables, party, carriers)


def _is_same_key(first: str, second: str) -> bool:
    return normalise(first) == normalise(second)


def _has_key(keys: Iterable[str], key: str) -> bool:
    return normalise(key) in map(normalise, keys)


def _is_in_a_phase(key: str, sheet: RawTable) -> bool:
    return any(_has_key(phase.weapons or (), key) for phase in sheet.values.get("phase", ()))


def _has_another_meaning(key: str, weapon: RawTable, tables: RawTables, library: Scenario) -> bool:
    """Say whether a later file, or else the library, has a different weapon under this key."""
    in_force = tables.definitions["weapon"].get(key)
    if in_force is not weapon:
        return in_force is not None and in_force.values != weapon.values
    return any(
        _is_same_key(library_key, key) and library_weapon != Weapon(**weapon.values)
        for library_key, library_weapon in library.weapon.items()
    )


def _party_sheets(file: str, tables: RawTables) -> list[RawTable]:
    """List a file's sheets, and the tables in other files that override its characters."""
    names = {table.values.get("name") for table in tables.combatants if table.document.file == file} - {None}
    return [sheet for sheet in tables.sheets if sheet.document.file == file or sheet.values.get("name") in names]


def _template_chain(sheet: RawTable, tables: RawTables) -> list[RawTable]:
    """List a sheet, its template, that one's template and so on, as far as the files have them."""
    templates = {normalise(key): template for key, template in tables.definitions["template"].items()}
    chain = [sheet]
    while (parent := templates.get(_template_key(chain[-1]))) and parent not in chain:
        chain.append(parent)
    return chain


def _template_key(sheet: RawTable) -> str:
    return normalise(sheet.values.get("template", ""))


def _weapons_of(sheet: RawTable, tables: RawTables, library: Scenario) -> tuple[RawTable, tuple[str, ...]]:
    """Return the table that chooses a sheet's weapons, and their keys."""
    chain = _template_chain(sheet, tables)
    for table in chain:
        if "weapons" in table.values:
            return table, table.values["weapons"]
    base = chain[-1]
    for key, template in library.template.items():
        if _template_key(base) in (normalise(key), normalise(template.name)):
            return base, template.weapons
    return base, ()


def _is_brought_by_an_event(key: str, tables: RawTables, library: Scenario) -> bool:
    """Say whether an event names a library template that carries this weapon."""
    lines = " ".join(normalise(line) for event in tables.events for line in event.values.get("do", ()))
    return any(normalise(name) in lines for name, sheet in library.template.items() if _has_key(sheet.weapons, key))


def _give_own_key(key: str, weapon: RawTable, tables: RawTables, party: list[RawTable], carriers: _Carriers) -> None:
    own_key = key + party_suffix(Path(weapon.document.file))
    weapons = tables.definitions["weapon"]
    if weapons.get(key) is weapon:
        del weapons[key]
    weapons[own_key] = weapon
    # It is still shown under its old name.
    weapon.values = {"name": key, **weapon.values}

    def renamed(name: str) -> str:
        return own_key if _is_same_key(name, key) else name

    def rename_mention(mention: Mention) -> Any:
        return renamed(mention.name) if mention.kinds == ("weapon",) else mention.name

    for sheet in party:
        if sheet in carriers:
            sheet.values["weapons"] = tuple(map(renamed, sheet.values.get("weapons", carriers[sheet])))
        if "ammo" in sheet.values:
            sheet.values["ammo"] = {renamed(name): rounds for name, rounds in sheet.values["ammo"].items()}
        if "phase" in sheet.values:
            sheet.values["phase"] = tuple(with_mentions(phase, rename_mention) for phase in sheet.values["phase"])
