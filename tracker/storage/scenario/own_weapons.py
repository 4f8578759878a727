"""Where a party's file and the rest of a scenario mean different weapons by one key, each keeps its own."""

from collections.abc import Iterable
from pathlib import Path

from tracker.fight.definitions import Weapon
from tracker.fight.scenario import Scenario
from tracker.fight.spelling import normalise
from tracker.storage.scenario.raw_tables import Gathered, RawTable


def party_suffix(file: Path) -> str:
    """It ends the key of a weapon that this file's characters have kept as their own."""
    return f" ({file.stem.lower()[:30]})"


def _chain(table: RawTable, found: Gathered) -> list[RawTable]:
    """It, its template, that one's template and so on, as far as the files have them."""
    chain = [table]
    templates = {normalise(key): each for key, each in found.defined["template"].items()}
    while (parent := templates.get(normalise(chain[-1].values.get("template", "")))) and parent not in chain:
        chain.append(parent)
    return chain


def _armed_by(table: RawTable, found: Gathered, library: Scenario) -> tuple[RawTable, tuple[str, ...]]:
    """The table that chose its weapons, and those."""
    chain = _chain(table, found)
    lister = next((each for each in chain if "weapons" in each.values), None)
    if lister:
        return lister, lister.values["weapons"]
    wanted = normalise(chain[-1].values.get("template", ""))
    stock = (sheet for key, sheet in library.template.items() if wanted in map(normalise, (key, sheet.name)))
    return chain[-1], next((sheet.weapons for sheet in stock), ())


def _has(names: Iterable[str], key: str) -> bool:
    return normalise(key) in map(normalise, names)


def _is_brought_by_an_event(key: str, found: Gathered, library: Scenario) -> bool:
    lines = " ".join(normalise(line) for event in found.events for line in event.values.get("do", ()))
    return any(normalise(name) in lines for name, sheet in library.template.items() if _has(sheet.weapons, key))


def _has_another_meaning(key: str, weapon: RawTable, found: Gathered, library: Scenario) -> bool:
    holding = found.defined["weapon"].get(key)
    if holding is not weapon:
        return holding is not None and holding.values != weapon.values
    return any(_has([each], key) and stock != Weapon(**weapon.values) for each, stock in library.weapon.items())


def keep_own_weapons(found: Gathered, library: Scenario, root: str) -> None:
    """A weapon that only the party carries is not touched, so a scenario can still change that on purpose."""
    parties = {each.document.file for each in found.sheets if each.values.get("player")} - {root}
    for key, weapon in [*found.replaced_weapons, *found.defined["weapon"].items()]:
        file = weapon.document.file
        if file not in parties or not _has_another_meaning(key, weapon, found, library):
            continue
        names = {each.values.get("name") for each in found.combatants if each.document.file == file} - {None}
        ours = [each for each in found.sheets if each.document.file == file or each.values.get("name") in names]
        armed = dict(_armed_by(each, found, library) for each in found.sheets)
        carriers = {table: carried for table, carried in armed.items() if _has(carried, key)}
        is_shared = carriers.keys() - ours or _is_brought_by_an_event(key, found, library)
        if is_shared and carriers.keys() & ours:
            _set_apart(key, weapon, found, ours, carriers)


def _set_apart(
    key: str, weapon: RawTable, found: Gathered, ours: list[RawTable], carriers: dict[RawTable, tuple[str, ...]]
) -> None:
    own = key + party_suffix(Path(weapon.document.file))
    weapons = found.defined["weapon"]
    if weapons.get(key) is weapon:
        del weapons[key]
    weapons[own] = weapon
    weapon.values = {"name": key, **weapon.values}
    for table in ours:
        if table in carriers:
            listed = table.values.get("weapons", carriers[table])
            table.values["weapons"] = tuple(own if _has([name], key) else name for name in listed)
        if "ammo" in table.values:
            table.values["ammo"] = {own if _has([name], key) else name: n for name, n in table.values["ammo"].items()}
