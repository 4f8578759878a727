"""Days, Replication and unused healing between two fights."""

from pathlib import Path

from tests.storage.campaign.test_campaigns import write
from tests.support import CAST, Fight, tracker
from tests.ui.driving import Piloted
from tracker.dice import StreamDice
from tracker.rules.interlude import Interlude, after_interlude
from tracker.text.reports.handover import unused_text

IDA = 0
NELL = 5
MEDIC = "set Nell abilities=first-aid items.medkit=2"


def between(script, **choices):
    state = Fight(f"start; {script}; end").state
    return after_interlude(state, [IDA, NELL], Interlude(**choices), StreamDice("1"))


def wounds(result, who):
    return [wound.severity for wound in result.state[who].wounds]


def test_replication_comes_before_medkits_and_leaves_no_aftermath():
    result = between(f"{MEDIC}; wound Ida severe; wound Ida medium", healing="serious")
    assert (wounds(result, IDA), result.state[IDA].effects) == ([], ())
    assert (result.state[IDA].items["agents-a1"], result.state[NELL].items["medkit"]) == (1, 2)


def test_the_gm_is_told_why_healing_went_unused():
    result = between(f"{MEDIC}; wound Ida light limb", healing="serious")
    text = unused_text(result.state, result.unused)
    assert "Ida, Replication — it would leave a lasting mark" in text
    assert "Nell, first-aid — kept for serious wounds" in text


def test_a_healer_who_was_down_gets_up_and_heals():
    result = between(f"{MEDIC}; set Nell down_after=severe:1; wound Nell severe", healing="serious")
    assert wounds(result, NELL) == ["light"]


def test_days_heal_before_anything_is_spent_and_outright_healing_spends_nothing():
    result = between(f"{MEDIC}; wound Nell medium", healing="serious", days=10)
    assert (wounds(result, NELL), result.state[NELL].items["medkit"]) == (["light"], 2)
    result = between(f"{MEDIC}; wound Nell severe", healing="outright")
    assert (wounds(result, NELL), result.state[NELL].items["medkit"]) == ([], 2)


def test_the_program_lets_days_pass():
    tracker("run", CAST, "-", "--save", "fight.toml", script="start\nwound Nell medium\ngain Nell credits x250000\nend")
    assert tracker("party", "fight.toml", "rested.toml", "--days", 13).returncode == 0
    text = Path("rested.toml").read_text()
    assert ("graze" in text, "medium" in text, "credits = 250000" in text) == (True, False, True)


def test_loot_a_reward_and_a_week_reach_the_next_fight_by_forms():
    write()

    async def scene(hands):
        await hands.type("n:gain Foe credits x3001⏎:wound Ann light⏎:kill Foe⏎Q&⏎$xp⇥250⏎K⇥7⏎")
        now = hands.json["combatants"]
        assert "Ghoul" in now
        assert sorted(now[name]["items"]["credits"] for name in ("Ann", "Bob")) == [1500, 1501]
        assert (now["Ann"]["items"]["xp"], now["Ann"]["wounds"]) == (250, [])

    Piloted(Path("one.toml")).run(scene)
