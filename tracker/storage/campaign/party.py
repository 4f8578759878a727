"""The survivors of a fight as a file for the next scenario to include."""

from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any

import msgspec
import tomli_w
from msgspec.structs import replace

from tracker.errors import bad_file
from tracker.fight.conditions import BUILT_IN, LABEL
from tracker.fight.definitions import Condition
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
from tracker.storage.scenario.library_subset import with_those_they_name
from tracker.storage.scenario.reading import library, too_large

PARTY_COMMENT = Message('Survivors of a fight. The next scenario brings them in with: include = ["this file"]')
NOBODY_ALIVE = Message("Nobody on that side is alive. Choose another side.")


def party_team(state: State) -> str | None:
    everyone = sorted(state.everyone(), key=lambda one: not one.sheet.player)
    return state.team(everyone[0]) if everyone else None


def survivors(state: State, team: str) -> list[Combatant]:
    return [one for one in state.everyone() if one.condition != "dead" and state.team(one) == team]


def effect_table(effect: Effect) -> dict[str, Any]:
    return {**msgspec.to_builtins(replace(effect, fresh=False, source=None, waited=0)), "mod": effect.mod}


def left_out(opening: State, now: State, team: str, written: list[Combatant]) -> list[Combatant]:
    """Those alive who began or ended the fight on this side, and are not among these."""
    began = {one.id for one in opening.roster if opening.team(one) == team}
    ours = (one for one in now.roster if one.id in began or (not one.removed and now.team(one) == team))
    return [one for one in ours if one.condition != "dead" and one.id not in {each.id for each in written}]


def with_secret_names(table: dict[str, Any], opening: State, now: State, one: Combatant) -> dict[str, Any]:
    """Its own name is left to its `hidden` and its `alias`."""
    found = secret_names_in([table | {"name": "", "forms": ()}, definitions_for(now, [one])], opening, now)
    names = dict.fromkeys([*one.sheet.secret_names, *(name for name in found if name != one.name)])
    if not names:
        return table
    return table | {"secret_names": tuple(names)}


def sheet_table(state: State, one: Combatant, party: list[Combatant]) -> dict[str, Any]:
    owner = next((each.name for each in party if each.id == one.owner), None)
    now = state.sheet_now(one)
    scenario = state.scenario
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


def _gear(state: State, party: list[Combatant]) -> dict[str, dict[str, Any]]:
    """What they carry and can do, and whatever that needs in turn."""
    gear: dict[str, dict[str, Any]] = {section: {} for section in GEAR}
    scenario = state.scenario
    holders: list[Any] = [state.sheet_now(one) for one in party]
    # A protocol that is running needs its artifact's table, whoever has the artifact now.
    running = {
        each.name for one in party for each in lasting_effects(state, one) if state.protocol_behind(one, each.name)
    }
    holders.append(Sheet(artifacts=tuple(key for key, each in scenario.artifact.items() if running & {*each.protocol})))
    for holder in holders:
        for mention in mentions_in(holder):
            for section in (kind for kind in mention.kinds if kind in GEAR):
                thing = getattr(scenario, section).get(mention.name)
                if thing is not None and mention.name not in gear[section]:
                    gear[section][mention.name] = thing
                    holders.append(thing)
    return gear


def _is_the_librarys(key: str, rules: Condition | None) -> bool:
    """A fight with both languages in it adds to what the library's wait for."""
    stock = library().condition.get(key)
    return stock is not None and rules is not None and replace(rules, unless=rules.unless[: len(stock.unless)]) == stock


def _conditions(scenario: Scenario, named: Iterable[str], borne: list[str]) -> dict[str, dict[str, Any]]:
    """Each as it differs from the game's own. An empty table stands for the library's, or makes a label known.

    What names one of the library's brings its rules in, but to bear it does not.
    """
    known = scenario.library_condition | scenario.condition
    ruled = [name for name in borne if name in scenario.condition]
    tables: dict[str, dict[str, Any]] = {}
    for key in with_those_they_name([*named, *ruled], known):
        if _is_the_librarys(key, known.get(key)):
            tables |= {key: {}} if key in ruled else {}
        elif key in known or keywords.EFFECT.get(key) is None:
            usual = BUILT_IN.get(key, LABEL)
            rules = known.get(key, LABEL)
            values = {name: getattr(rules, name) for name in CONDITION.keys}
            tables[key] = {name: value for name, value in values.items() if value not in (None, getattr(usual, name))}
    return tables


def definitions_for(state: State, party: list[Combatant]) -> dict[str, dict[str, Any]]:
    """The tables of all that they carry and bear, by section."""
    gear = _gear(state, party)
    named = (name for things in gear.values() for thing in things.values() for name in effects_named(thing))
    borne = [effect.name for one in party for effect in lasting_effects(state, one)]
    sections = msgspec.to_builtins({**gear, "condition": _conditions(state.scenario, named, borne)})
    return {section: table for section, table in sections.items() if table}


def party_text(state: State, team: str, comment: str, opening: State | None = None) -> str:
    """With their definitions, so that it needs no other file."""
    party = survivors(state, team)
    opening = opening or state
    sheets = [with_secret_names(sheet_table(state, one, party), opening, state, one) for one in party]
    return f"# {comment}\n\n" + tomli_w.dumps({**definitions_for(state, party), "combatant": sheets})


def back_up(path: Path) -> Path:
    """Into a folder beside it, under a name that no earlier backup has."""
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
    if not survivors(state, team):
        raise bad_file(path, NOBODY_ALIVE)
    if overwrite and path.is_file():
        require_writable(path)
        back_up(path)
    save_file(path, party_text(state, team, comment, opening).encode(), overwrite)
