"""A fight to try reactions on."""

from pathlib import Path

from tests.support import Fight, scenario_of
from tracker.fight.facts.deeds import Reacted

REACTIONS = Path(__file__).with_name("reactions.toml")


def reacting(script="", extra="", seed=1, ask="nobody", **abilities):
    """Start a fight in which those named have these abilities. `Imp` stands for both imps."""
    lines = []
    for name, keys in abilities.items():
        for bearer in ("Imp 1", "Imp 2") if name == "Imp" else (name,):
            lines.append(f"set {bearer} abilities={keys}")
    scenario = scenario_of(f"{REACTIONS.read_text('utf-8')}\n{extra}")
    return Fight(";".join([*lines, "start", script]), scenario=scenario, seed=seed, ask=ask)


def fired(fight):
    """List the last command's reactions, as “Keeper thorns”."""
    facts = fight.session.history.steps[-1].entry.facts
    return [f"{fight.state[fact.who].name} {fact.ability}" for fact in facts if isinstance(fact, Reacted)]
