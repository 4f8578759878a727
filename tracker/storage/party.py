"""The survivors of a fight as a file for the next scenario to include."""

from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any

import msgspec
import tomli_w
from msgspec.structs import replace

from tracker.errors import bad_file
from tracker.fight import keywords
from tracker.fight.conditions import BUILT_IN, LABEL
from tracker.fight.mentions import mentions_in
from tracker.fight.references import effects_named
from tracker.fight.scenario import Scenario
from tracker.fight.schema import CONDITION
from tracker.fight.sheet import Effect, Sheet
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.refs import GEAR
from tracker.rules.interlude import lasting_effects
from tracker.storage.files import read_bytes, save_file
from tracker.storage.paths import free_name
from tracker.storage.save_format import MAX_SAVE
from tracker.storage.scenario import too_large
from tracker.storage.stock import with_those_they_name

PARTY_COMMENT = Message('Survivors of a fight. The next scenario brings them in with: include = ["this file"]')
NOBODY_ALIVE = Message("Nobody on that side is alive. Choose another side.")


def party_team(state: State) -> str | None:
    everyone = sorted(state.everyone(), key=lambda one: not one.sheet.player)
    return state.team(everyone[0]) if everyone else None


def survivors(state: State, team: str) -> list[Combatant]:
    return [one for one in state.everyone() if one.condition != "dead" and state.team(one) == team]


def effect_table(effect: Effect) -> dict[str, Any]:
    return {**msgspec.to_builtins(replace(effect, fresh=False, source=None, waited=0)), "mod": effect.mod}


def sheet_table(state: State, one: Combatant, party: list[Combatant]) -> dict[str, Any]:
    owner = next((each.name for each in party if each.id == one.owner), None)
    now, scenario = state.sheet_now(one), state.scenario
    spent = filter(None, (scenario.ability[key].spends for key in state.abilities(one)))
    sheet = replace(
        now,
        zone=None,
        cover=False,
        surprised=False,
        away=one.away and owner is not None,
        owner=owner,
        arrives=None,
        templates=(),
        # An ability may not spend what no sheet has heard of.
        items={key: 0 for key in spent if key not in scenario.grenade | scenario.artifact} | now.items,
        uses={key: left for key, left in now.uses.items() if key in state.abilities(one)},
    )
    table = msgspec.to_builtins(sheet) | {
        "wounds": [{**msgspec.to_builtins(wound), "bleeding": wound.bleeding} for wound in one.wounds],
        "effects": [effect_table(effect) for effect in lasting_effects(state, one)],
    }
    return {key: value for key, value in table.items() if value not in ([], ())}


def _gear(scenario: Scenario, sheets: list[Sheet]) -> dict[str, dict[str, Any]]:
    """What they carry and can do, and whatever that needs in turn."""
    gear: dict[str, dict[str, Any]] = {section: {} for section in GEAR}
    holders: list[Any] = list(sheets)
    for holder in holders:
        for mention in mentions_in(holder):
            for section in (kind for kind in mention.kinds if kind in GEAR):
                thing = getattr(scenario, section).get(mention.name)
                if thing is not None and mention.name not in gear[section]:
                    gear[section][mention.name] = thing
                    holders.append(thing)
    return gear


def _conditions(scenario: Scenario, named: Iterable[str], borne: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Each as it differs from the game's own. A label that the gear names is an empty table, so that it is known."""
    known = scenario.library_condition | scenario.condition
    tables = {}
    for key in with_those_they_name([*named, *(name for name in borne if name in scenario.condition)], known):
        if key in known or keywords.EFFECT.get(key) is None:
            usual, rules = BUILT_IN.get(key, LABEL), known.get(key, LABEL)
            values = {name: getattr(rules, name) for name in CONDITION.keys}
            tables[key] = {name: value for name, value in values.items() if value not in (None, getattr(usual, name))}
    return tables


def definitions_for(state: State, party: list[Combatant]) -> dict[str, dict[str, Any]]:
    """The tables of all that they carry and bear, by section."""
    gear = _gear(state.scenario, [one.sheet for one in party])
    named = (name for things in gear.values() for thing in things.values() for name in effects_named(thing))
    borne = (effect.name for one in party for effect in lasting_effects(state, one))
    sections = msgspec.to_builtins({**gear, "condition": _conditions(state.scenario, named, borne)})
    return {section: table for section, table in sections.items() if table}


def party_text(state: State, team: str, comment: str) -> str:
    """With their definitions, so that it needs no other file."""
    party = survivors(state, team)
    document = definitions_for(state, party)
    return f"# {comment}\n\n" + tomli_w.dumps(
        {**document, "combatant": [sheet_table(state, one, party) for one in party]}
    )


def back_up(path: Path) -> Path:
    """Into a folder beside it, under a name that no earlier backup has."""
    backup = free_name(path.parent / "backups", f"{path.stem}-{date.today()}")
    save_file(backup, read_bytes(path, MAX_SAVE, too_large()), overwrite=False)
    return backup


def write_party(state: State, team: str, path: Path, overwrite: bool = False, comment: str = PARTY_COMMENT) -> None:
    if not survivors(state, team):
        raise bad_file(path, NOBODY_ALIVE)
    if overwrite and path.is_file():
        back_up(path)
    save_file(path, party_text(state, team, comment).encode(), overwrite)
