"""Warn of gear that is of no use without something that nobody has."""

from collections.abc import Iterator

from tracker.errors import Fault
from tracker.fight.scenario import Scenario
from tracker.fight.schema.linking import in_every_phase
from tracker.fight.sheet import Sheet
from tracker.fight.state import opening_state
from tracker.messages import Message
from tracker.storage.scenario.assembly import Assembly

# Each is a key of a sheet, and a message about it.
_Warnings = Iterator[tuple[str, str]]


def unusable_gear(assembly: Assembly) -> Iterator[Fault]:
    scenario = assembly.scenario
    state = opening_state(scenario)
    teams: dict[str, list[Sheet]] = {}
    for combatant in state.roster:
        teams.setdefault(state.team(combatant), []).append(combatant.sheet)
    for team in teams.values():
        # What a non-player carries may be meant as loot.
        users = team if any(sheet.player for sheet in team) else list(scenario.combatant)
        spent = _items_spent_by(scenario, users)
        carried = {key for sheet in team for key in sheet.artifacts}
        first_copies = {assembly.origins[sheet.name]: sheet for sheet in reversed(team)}
        for table, sheet in reversed(first_copies.items()):
            for key, message in (*_lone_artifacts(scenario, sheet, carried), *_idle_items(scenario, sheet, spent)):
                yield table.fault(key, message)


def _items_spent_by(scenario: Scenario, sheets: list[Sheet]) -> set[str | None]:
    abilities: set[str] = set()
    for sheet in sheets:
        for phase in in_every_phase(sheet):
            abilities.update(phase.abilities)
        for key in sheet.artifacts:
            abilities.update(scenario.artifact[key].abilities)
    return {scenario.ability[key].spends for key in abilities}


def _lone_artifacts(scenario: Scenario, sheet: Sheet, carried: set[str]) -> _Warnings:
    message = Message("{name} cannot use “{artifact}” without “{needed}”. Give that to someone on the same side.")
    for key in sheet.artifacts:
        artifact = scenario.artifact[key]
        if artifact.protocol and artifact.needs and artifact.needs not in carried:
            yield "artifacts", message.filled(name=sheet.name, artifact=key, needed=artifact.needs)


def _idle_items(scenario: Scenario, sheet: Sheet, spent: set[str | None]) -> _Warnings:
    """An item that no ability at all spends, such as a key or money, is only carried."""
    message = Message("Nobody can use the “{item}” that {name} carries. Give someone the ability “{ability}”.")
    for item, count in sheet.items.items():
        if count and item not in spent:
            abilities = [key for key, ability in scenario.ability.items() if ability.spends == item]
            if abilities:
                yield "items", message.filled(item=item, name=sheet.name, ability=abilities[0])
