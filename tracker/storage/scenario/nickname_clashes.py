"""Warn of a nickname that could mean something else."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from tracker.errors import Fault
from tracker.fight.spelling import name_parts, squash
from tracker.messages import Message
from tracker.storage.scenario.assembly import Assembly
from tracker.storage.scenario.raw_tables import RawTable, RawTables

_IS_A_NAME = Message("The nickname “{nickname}” is already the name of “{other}”. Choose another.")
_IS_SHARED = Message("“{other}” has the nickname “{nickname}” too, so it could mean either. Keep it for one of them.")


class _Bearer(NamedTuple):
    # Copies have one table.
    table: RawTable
    # The first is the one to show.
    names: tuple[str, ...]
    nicknames: tuple[str, ...]


def nickname_clashes(assembly: Assembly, tables: RawTables) -> Iterator[Fault]:
    """Check the combatants, the weapons and the abilities, each among their own kind."""
    scenario = assembly.scenario
    combatants = []
    for sheet in scenario.combatant:
        stem, _number = name_parts(sheet.name)
        combatants.append(_Bearer(assembly.origins[sheet.name], (stem, sheet.name), sheet.nicknames))
    kinds = [combatants]
    for section in ("weapon", "ability"):
        bearers = []
        for key, table in tables.definitions[section].items():
            definition = getattr(scenario, section)[key]
            bearers.append(_Bearer(table, (definition.name or key, key), definition.nicknames))
        kinds.append(bearers)
    return iter(dict.fromkeys(chain.from_iterable(map(_clashes_among, kinds))))


def _clashes_among(bearers: Sequence[_Bearer]) -> Iterator[Fault]:
    by_name = {squash(name): bearer for bearer in bearers for name in bearer.names}
    by_nickname: dict[str, _Bearer] = {}
    for bearer in bearers:
        for nickname in bearer.nicknames:
            named = by_name.get(squash(nickname), bearer)
            nicknamed = by_nickname.setdefault(squash(nickname), bearer)
            if named.table is not bearer.table:
                yield bearer.table.fault("nicknames", _IS_A_NAME.filled(nickname=nickname, other=named.names[0]))
            elif nicknamed.table is not bearer.table:
                yield bearer.table.fault("nicknames", _IS_SHARED.filled(nickname=nickname, other=nicknamed.names[0]))
