"""Scenarios and saves of any size, in which nobody dies and so the fight can go on."""

from pathlib import Path

from tests.support import scenario_of
from tracker.session import Session


def scenario_text(combatants):
    return f"""
title = "Bench"
weapon.rifle = {{ range = "ranged", skill = "firearms", lethality = 4, burst = 3 }}
template.any = {{ dexterity = 2, armour = 6, skills = {{ firearms = 3, dodge = 1 }}, weapons = "rifle" }}
combatant = [
    {{ name = "Blue", template = "any", side = "blue", zone = "west", count = {combatants // 2} }},
    {{ name = "Red", template = "any", side = "red", zone = "east", count = {combatants // 2} }},
]"""


def played(combatants, commands):
    """An attack and the end of the turn, over and over, with the wounded healed before wounds pile up."""
    session = Session.new(scenario_of(scenario_text(combatants)), seed=1)
    session.execute("start")
    while len(session.entries) < commands:
        state = session.state
        attacker = state[state.active]
        target = state[(attacker.id + combatants // 2) % combatants]
        if not state.acted:
            session.execute(f"attack {target.name}")
        else:
            session.execute(f"heal {target.name} all" if len(target.wounds) > 2 else "next")
    return session


def save_of(folder, combatants, commands):
    path = Path(folder, f"{combatants}-{commands}.toml")
    if not path.exists():
        session = played(combatants, commands)
        session.save_to(path)
        session.close()
    return path
