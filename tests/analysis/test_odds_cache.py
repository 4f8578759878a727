"""Tactics share the odds of an option between targets only where no field of it could tell them apart."""

import pytest
from msgspec import defstruct
from msgspec.structs import asdict, replace

from tests.support import ROOT, Fight, scenario_of
from tracker.analysis.odds import odds_of
from tracker.analysis.odds.exact import own_odds
from tracker.analysis.tactics import odds_cache
from tracker.analysis.tactics.appraisal import Appraiser
from tracker.analysis.tactics.keys import AttackOption
from tracker.fight.commands import Attack, Cast
from tracker.fight.state import opening_state

# Wise differs from Plain in a stat that no damage roll uses, and Hurt in a wound that changes no roll.
SCENARIO = """
weapon.plain = { lethality = 2 }
weapon.dread = { lethality = 2, fear = true }
grenade.plain = { kind = "frag", lethality = 2 }
ability.plain = { lethality = 2 }
ability.cure = { heal = 1 }
combatant = [
    { name = "User", weapons = ["plain", "dread"], grenades.plain = 1, abilities = ["plain", "cure"] },
    { name = "Plain" },
    { name = "Wise", spirit = 3 },
    { name = "Hurt", wounds = ["medium"] },
]"""


def odds_worked_out(monkeypatch, scenario, kind, key):
    """Count how often the odds are worked out when the option is rated against the three targets."""
    calls = []

    def counted_odds(state, command):
        calls.append(command)
        return odds_of(state, command)

    monkeypatch.setattr(odds_cache, "own_odds", counted_odds)
    state = opening_state(scenario)
    appraiser = Appraiser(scenario, state)
    user, *targets = map(appraiser.combatant_key, state.roster)
    for target in targets:
        appraiser.expected_harm(user, AttackOption(kind, key), target)
    return len(calls)


def with_new_field(scenario, kind, value):
    definitions = getattr(scenario, kind)
    plain = definitions["plain"]
    extended = defstruct("Extended", [("new_field", int, 0)], bases=(type(plain),))
    return replace(scenario, **{kind: {**definitions, "plain": extended(**asdict(plain), new_field=value)}})


@pytest.mark.parametrize(
    ("kind", "key", "count"),
    [
        ("weapon", "plain", 1),
        ("grenade", "plain", 1),
        ("weapon", "dread", 2),
        ("ability", "plain", 2),
        ("ability", "cure", 3),
    ],
)
def test_targets_share_odds_as_far_as_the_known_fields_allow(monkeypatch, kind, key, count):
    assert odds_worked_out(monkeypatch, scenario_of(SCENARIO), kind, key) == count


@pytest.mark.parametrize("kind", ["weapon", "grenade", "ability"])
def test_a_new_field_stops_the_sharing_where_it_is_set(monkeypatch, kind):
    scenario = scenario_of(SCENARIO)
    usual = odds_worked_out(monkeypatch, scenario, kind, "plain")
    assert odds_worked_out(monkeypatch, with_new_field(scenario, kind, 0), kind, "plain") == usual
    assert odds_worked_out(monkeypatch, with_new_field(scenario, kind, 1), kind, "plain") == 3


def test_shared_odds_are_the_exact_ones_against_phases_and_spots():
    fight = Fight(scenario=scenario_of((ROOT / "tests/boss.toml").read_text("utf-8")))
    appraiser = Appraiser(replace(fight.state.scenario, zone={}), fight.state)
    options = [
        AttackOption("weapon", "gun", 3),
        AttackOption("weapon", "gun", spot="gland"),
        AttackOption("weapon", "sting", spot="gland"),
        AttackOption("ability", "blaze"),
    ]
    changes = ["wound Queen light"] * 2 + ["set Queen spots.gland.lethality=5", "set Queen down_after=light:4"]
    for line in ["", *changes, *["wound Queen light"] * 3]:
        state = fight.play(line).state
        user = appraiser.attacker_key(state[0])
        target = appraiser.combatant_key(state[1])
        for option in options:
            command = Attack((1,), option.key, option.strikes, aim=option.spot, force=True)
            if option.kind == "ability":
                command = Cast(option.key, (1,), force=True)
            exact = {outcome: float(chance) for outcome, chance in own_odds(state, command).outcomes[1].items()}
            assert appraiser.chances(user, option, target)[1] == exact, (line, option)
