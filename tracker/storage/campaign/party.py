"""Write the survivors of a fight as a file for the next scenario to include."""

from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any

import msgspec
import tomli_w
from msgspec.structs import replace

from tracker.errors import bad_file
from tracker.fight.conditions import BUILT_IN, LABEL
from tracker.fight.definitions import Ability, Condition
from tracker.fight.scenario import Scenario
from tracker.fight.schema import CONDITION, keywords
from tracker.fight.schema.mentions import mentions_in
from tracker.fight.schema.references import effects_named
from tracker.fight.sheet import Effect, Sheet
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.refs import GEAR
from tracker.rules.interlude import lasting_effects
from tracker.storage.campaign.secret_names import secret_names_in
from tracker.storage.disk.files import read_bytes, require_writable, save_file
from tracker.storage.disk.paths import free_name
from tracker.storage.saves.save_file import MAX_SAVE
from tracker.storage.scenario.library_subset import reachable_effects
from tracker.storage.scenario.reading import library, too_large

PARTY_COMMENT = Message('Survivors of a fight. The next scenario brings them in with: include = ["this file"]')
NOBODY_ALIVE = Message("Nobody on that side is alive. Choose another side.")


def party_team(state: State) -> str | None:
    """Return the team of the first player, or else of the first combatant."""
    everyone = sorted(state.everyone(), key=lambda combatant: not combatant.sheet.player)
    return state.side_of(everyone[0]) if everyone else None


def team_members(state: State, team: str) -> list[Combatant]:
    """List a team, without the summoned, who last no longer than the fight."""
    return [member for member in state.everyone() if state.side_of(member) == team and not member.is_summoned]


def survivors(state: State, team: str) -> list[Combatant]:
    return [member for member in team_members(state, team) if member.condition != "dead"]


def effect_table(effect: Effect) -> dict[str, Any]:
    """Write an effect without what ties it to this fight."""
    table = msgspec.to_builtins(replace(effect, fresh=False, source=None, waited=0))
    # A mod of 0 is written too, or the condition's default would take its place.
    return {**table, "mod": effect.mod}


def left_out(opening: State, now: State, team: str, written: list[Combatant]) -> list[Combatant]:
    """List the living who began or ended the fight on this team, and are not among those written."""
    began = {combatant.id for combatant in opening.roster if opening.side_of(combatant) == team}
    written_ids = {combatant.id for combatant in written}
    missing = []
    for combatant in now.roster:
        is_on_team = combatant.id in began or (not combatant.removed and now.side_of(combatant) == team)
        is_expected = is_on_team and combatant.condition != "dead" and not combatant.is_summoned
        if is_expected and combatant.id not in written_ids:
            missing.append(combatant)
    return missing


def with_secret_names(table: dict[str, Any], opening: State, now: State, combatant: Combatant) -> dict[str, Any]:
    """Add the secret names that a sheet's table mentions. Its own name is left to its `hidden` and its `alias`."""
    nameless = table | {"name": "", "forms": ()}
    found = secret_names_in([nameless, definitions_for(now, [combatant])], opening, now)
    own_names = (combatant.name, *combatant.sheet.nicknames)
    names = dict.fromkeys([*combatant.sheet.secret_names, *(name for name in found if name not in own_names)])
    if not names:
        return table
    return table | {"secret_names": tuple(names)}


def sheet_table(state: State, combatant: Combatant, party: list[Combatant]) -> dict[str, Any]:
    """Write a combatant as it is now, without its place in this fight. Its owner is named only if in the party."""
    owner = next((member.name for member in party if member.id == combatant.owner), None)
    now = state.sheet_now(combatant)
    scenario = state.scenario
    spent = filter(None, (scenario.ability[key].spends for key in state.abilities(combatant)))
    # An ability may not spend an item that no sheet lists, so a used-up item stays, with a count of 0.
    spent_items = {key: 0 for key in spent if key not in scenario.grenade | scenario.artifact}
    sheet = replace(
        now,
        zone=None,
        cover=False,
        surprised=False,
        away=combatant.away and owner is not None,
        owner=owner,
        arrives=None,
        templates=(),
        items=spent_items | now.items,
        uses={key: left for key, left in now.uses.items() if key in state.abilities(combatant)},
    )
    table = msgspec.to_builtins(sheet) | {
        "wounds": [{**msgspec.to_builtins(wound), "bleeding": wound.bleeding} for wound in combatant.wounds],
        "effects": [effect_table(effect) for effect in lasting_effects(state, combatant)],
    }
    return {key: value for key, value in table.items() if value not in ([], ())}


def _running_artifacts(state: State, party: list[Combatant]) -> tuple[str, ...]:
    """List the artifacts that have a protocol running on one of the party, whoever has the artifact now."""
    running = set()
    for combatant in party:
        for effect in lasting_effects(state, combatant):
            if state.protocol_behind(combatant, effect.name):
                running.add(effect.name)
    return tuple(key for key, artifact in state.scenario.artifact.items() if not running.isdisjoint(artifact.protocol))


def _gear(state: State, party: list[Combatant]) -> dict[str, dict[str, Any]]:
    """Collect what the party carries and can do, and whatever that needs in turn, by section and key."""
    gear: dict[str, dict[str, Any]] = {section: {} for section in (*GEAR, "template")}
    queue: list[Any] = [state.sheet_now(combatant) for combatant in party]
    queue.append(Sheet(artifacts=_running_artifacts(state, party)))
    for user in queue:
        if isinstance(user, Ability) and user.summon in state.scenario.template and user.summon not in gear["template"]:
            template = replace(state.scenario.template[user.summon], templates=(), zone=None, owner=None)
            gear["template"][user.summon] = template
            queue.append(template)
        for mention in mentions_in(user):
            for section in (kind for kind in mention.kinds if kind in GEAR):
                definition = getattr(state.scenario, section).get(mention.name)
                if definition is not None and mention.name not in gear[section]:
                    gear[section][mention.name] = definition
                    queue.append(definition)
    return gear


def _is_library_condition(key: str, rules: Condition | None) -> bool:
    original = library().condition.get(key)
    if original is None or rules is None:
        return False
    # A fight with both languages in it adds translations to the end of `unless`.
    return replace(rules, unless=rules.unless[: len(original.unless)]) == original


def _condition_tables(scenario: Scenario, named: Iterable[str], active: list[str]) -> dict[str, dict[str, Any]]:
    """Write the conditions that the party's gear names, or that are active on the party.

    Each has only the keys that differ from the built-in condition. An empty table stands for the library's
    condition, or makes a label known.
    """
    known = scenario.library_condition | scenario.condition
    active_with_rules = [name for name in active if name in scenario.condition]
    tables: dict[str, dict[str, Any]] = {}
    for key in reachable_effects([*named, *active_with_rules], known):
        if _is_library_condition(key, known.get(key)):
            # Gear that names a library condition brings its rules in. An effect on a sheet does not.
            if key in active_with_rules:
                tables[key] = {}
        elif key in known or keywords.EFFECT.get(key) is None:
            default = BUILT_IN.get(key, LABEL)
            rules = known.get(key, LABEL)
            values = {name: getattr(rules, name) for name in CONDITION.keys}
            tables[key] = {name: value for name, value in values.items() if value not in (None, getattr(default, name))}
    return tables


def definitions_for(state: State, party: list[Combatant]) -> dict[str, dict[str, Any]]:
    """Return the tables of all the party's gear, abilities and conditions, by section."""
    gear = _gear(state, party)
    definitions = [definition for section in gear.values() for definition in section.values()]
    # A sheet names the conditions of its auras.
    definitions += [combatant.sheet for combatant in party]
    named = (name for definition in definitions for name in effects_named(definition))
    active = [effect.name for combatant in party for effect in lasting_effects(state, combatant)]
    sections = msgspec.to_builtins({**gear, "condition": _condition_tables(state.scenario, named, active)})
    return {section: table for section, table in sections.items() if table}


def party_text(state: State, team: str, comment: str, opening: State | None = None) -> str:
    """Write a team's survivors as TOML, with their definitions, so that the text needs no other file."""
    party = survivors(state, team)
    opening = opening or state
    sheets = [with_secret_names(sheet_table(state, member, party), opening, state, member) for member in party]
    return f"# {comment}\n\n" + tomli_w.dumps({**definitions_for(state, party), "combatant": sheets})


def back_up(path: Path) -> Path:
    """Copy a file into a folder beside it, under a name that no earlier backup has."""
    backup = free_name(path.parent / "backups", f"{path.stem}-{date.today()}")
    save_file(backup, read_bytes(path, MAX_SAVE, too_large()), overwrite=False)
    return backup


def write_party(
    state: State,
    team: str,
    path: Path,
    overwrite: bool = False,
    comment: str = PARTY_COMMENT,
    opening: State | None = None,
) -> None:
    """Write a party file. One that is overwritten is backed up first. Raises BadFile."""
    if not survivors(state, team):
        raise bad_file(path, NOBODY_ALIVE)
    if overwrite and path.is_file():
        require_writable(path)
        back_up(path)
    save_file(path, party_text(state, team, comment, opening).encode(), overwrite)
