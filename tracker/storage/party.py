"""The survivors of a fight as a file for the next scenario to include."""

from pathlib import Path
from typing import Any

import msgspec
import tomli_w
from msgspec.structs import replace

from tracker.errors import bad_file
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.storage.files import save_file

# An effect with this many turns left or fewer has worn off by the next scene.
_PASSING_TURNS = 10
PARTY_COMMENT = Message('Survivors of a fight. The next scenario brings them in with: include = ["this file"]')


def party_team(state: State) -> str | None:
    everyone = sorted(state.everyone(), key=lambda one: not one.sheet.player)
    return state.team(everyone[0]) if everyone else None


def survivors(state: State, team: str) -> list[Combatant]:
    return [one for one in state.everyone() if one.condition != "dead" and state.team(one) == team]


def _effect_table(effect: Effect) -> dict[str, Any]:
    return {**msgspec.to_builtins(replace(effect, fresh=False, source=None, waited=0)), "mod": effect.mod}


def _sheet_table(state: State, one: Combatant, party: list[Combatant]) -> dict[str, Any]:
    owner = next((each.name for each in party if each.id == one.owner), None)
    sheet = replace(
        state.sheet_now(one),
        zone=None,
        cover=False,
        surprised=False,
        away=one.away and owner is not None,
        owner=owner,
    )
    lasting = [effect for effect in one.effects if effect.turns is None or effect.turns > _PASSING_TURNS]
    table = msgspec.to_builtins(sheet) | {
        "wounds": [{**msgspec.to_builtins(wound), "bleeding": wound.bleeding} for wound in one.wounds],
        "effects": [_effect_table(effect) for effect in lasting if effect is not one.panic],
    }
    return {key: value for key, value in table.items() if value not in ([], ())}


def party_text(state: State, team: str, comment: str) -> str:
    """With the definitions of all they carry, so that it needs no other file."""
    party, scenario = survivors(state, team), state.scenario
    sheets = [one.sheet for one in party]
    artifacts = [key for sheet in sheets for key in sheet.artifacts]
    for key in artifacts:
        if (needed := scenario.artifact[key].needs) and needed not in artifacts:
            artifacts.append(needed)
    gear = msgspec.to_builtins(
        {
            "weapon": {key: scenario.weapon[key] for sheet in sheets for key in sheet.weapons},
            "grenade": {key: scenario.grenade[key] for sheet in sheets for key in sheet.grenades},
            "artifact": {key: scenario.artifact[key] for key in artifacts},
        }
    )
    document = {section: table for section, table in gear.items() if table}
    return f"# {comment}\n\n" + tomli_w.dumps(
        {**document, "combatant": [_sheet_table(state, one, party) for one in party]}
    )


def write_party(state: State, team: str, path: Path, overwrite: bool = False, comment: str = PARTY_COMMENT) -> None:
    if not survivors(state, team):
        raise bad_file(path, Message("Nobody on that side is alive. Choose another side."))
    save_file(path, party_text(state, team, comment).encode(), overwrite)
