"""Sections 19 and 21: what sets an event off, and who wins."""

import pytest

from tests.escorting import GOALS, escorted, event
from tracker.session.gm_prompts import open_prompts
from tracker.text.grammar import write

BOTH = 'enters = "stairs"; who = "Rhea, Tom"'
EACH_RAIDER = 'fallen = "template:raider"; count = 1; repeat = true'


@pytest.mark.parametrize(
    ("keys", "script", "firings"),
    [
        ('enters = "stairs"', "move to stairs", 1),
        ('enters = "stairs"', "move to boat", 1),
        ('enters = "cellar"', "move to stairs", 0),
        ('enters = "stairs"', "set Rhea zone=stairs", 0),
        ('enters = "stairs"', "move to stairs; move to cellar; move to stairs", 1),
        ('enters = "stairs"; repeat = true', "move to stairs; move; move to street", 1),
        ('enters = "stairs"; repeat = true', "move to street with Courier", 2),
        (BOTH, "move to stairs", 0),
        (BOTH, "move to stairs; next; move to stairs", 1),
        (BOTH, "move to stairs; kill Tom", 1),
        (BOTH, "move to stairs; down Tom", 0),
        (BOTH, "kill Rhea, Tom", 0),
        (BOTH, "move to stairs; set Tom zone=stairs", 1),
        (BOTH, "move to stairs; leave Rhea; move to stairs", 1),
        ('enters = "stairs"; who = "side:crew"; count = 2', "move to stairs with Courier", 1),
        ('wounded = "Tom"', "wound Tom graze", 0),
        ('wounded = "Tom"', "wound Tom graze; amend Tom light", 1),
        ('wounded = "side:crew"; count = 2', "wound Tom light; wound Rhea medium", 1),
        ('wounded = "Tom"; repeat = true', "wound Tom light; wound Rhea light; wound Tom light", 2),
        (EACH_RAIDER, "kill side:raiders", 2),
        (EACH_RAIDER, "down Raider 1; kill Raider 1", 1),
        (EACH_RAIDER, "down Raider 1; up Raider 1; down Raider 1", 2),
        (EACH_RAIDER, "skip it happens; kill side:raiders", 1),
        (EACH_RAIDER, "stop it happens; kill Raider 1; trigger it happens; kill Raider 2", 2),
        ('fallen = "side:crew"; count = 2; repeat = true', "down side:crew", 2),
        ("every = 2", "stop it happens; wait 200 rounds", 0),
        ("every = 3", "stop it happens; wait 3 rounds; trigger it happens; wait 1 rounds", 1),
        ("every = 3", "stop it happens; wait 3 rounds; trigger it happens; wait 2 rounds", 2),
    ],
)
def test_how_often_it_fires(keys, script, firings):
    assert len(escorted(f"start; {script}", event(keys)).json["events"]) == firings


def test_after_counts_from_the_first_firing():
    fight = escorted("start; wait 2 rounds", event("every = 1", "drip") + event('after = "Drip"; rounds = 3', "flood"))
    assert "flood" not in fight.json["events"]
    assert fight.play("wait 5 rounds").state.first_fired["flood"] == 4
    assert fight.json["events"].count("flood") == 1


@pytest.mark.parametrize("line", ["wound it light", "ранить его лёгкое"])
def test_it_is_each_one_who_sets_the_event_off(line):
    trap = event('enters = "stairs"; repeat = true; do = ["trigger spikes"]') + event(f'do = ["{line}"]', "spikes")
    fight = escorted("start; move to street with Courier", trap)
    assert [fight.wounds(name) for name in ("Rhea", "Tom", "Courier")] == [["light"], [], ["light"]]
    assert "means nobody" in fight.play("trigger spikes").log


def test_someone_called_it_keeps_the_name():
    extra = '[[combatant]]\nname = "It"\ninitiative = 0\n' + event('enters = "stairs"; do = ["wound it light"]')
    fight = escorted("start; move to stairs", extra)
    assert (fight.wounds("It"), fight.wounds("Rhea")) == (["light"], [])


def test_a_line_for_an_empty_group_says_nothing():
    fight = escorted("start; trigger it happens", event('do = ["kill zone:boat"]'))
    assert fight.log == "Event: it happens"


def test_the_first_goal_stands_until_it_is_undone_or_overruled():
    fight = escorted("start; move to boat with Courier")
    assert "Goal met: sail" in fight.log
    assert [prompt.action for prompt in open_prompts(fight.session.history.steps)] == ["end"]
    assert (fight.play("kill Courier").json["winner"], fight.json["events"]) == ("crew", ["sail"])
    assert (fight.play("end won raiders").json["winner"], fight.json["goal"]) == ("raiders", None)
    assert write(fight.session.history.steps[-1].entry.intent, fight.state, "ru") == "конец победа raiders"
    assert fight.play("undo; undo; undo").json["winner"] is None


def test_a_correction_takes_a_win_away():
    fight = escorted("start; move to boat with Courier; note ashore; correct 2 move to street with Courier")
    assert (fight.json["winner"], fight["Courier"]["zone"]) == (None, "street")


def test_one_who_dies_on_the_way_has_not_arrived():
    mine = event('enters = "street"; who = "Courier"; do = ["kill it"]')
    assert escorted("start; move to boat with Courier", mine + GOALS).json["winner"] == "raiders"


def test_each_who_leaves_by_the_exit_counts_once():
    way_out = event('enters = "boat"; repeat = true; do = ["leave it"]', "aboard")
    goal = event('enters = "boat"; who = "side:crew"', "all aboard", "goal")
    fight = escorted("start; move to boat with Courier", way_out + goal)
    assert (fight.json["events"], fight.active) == (["aboard", "aboard"], "Tom")
    assert fight.play("move to boat").json["events"] == ["aboard", "aboard", "aboard", "all aboard"]


def test_a_goal_with_no_who_is_met_only_by_its_side():
    fight = escorted("start; move to boat by Raider 1 force", event('enters = "boat"', section="goal"))
    assert fight.json["winner"] is None
    assert fight.play("move to boat").json["winner"] == "crew"


@pytest.mark.parametrize(
    ("script", "winner"), [("end", None), ("down side:raiders", None), ("down side:crew; end", "raiders")]
)
def test_with_no_goal_the_last_side_wins_at_the_end(script, winner):
    assert escorted(f"start; {script}", "").json["winner"] == winner


def test_allies_win_together_under_the_players_side():
    watch = '[[combatant]]\nname = "Sentry"\nside = "watch"'
    assert escorted("start; kill side:raiders; end", watch).json["winner"] is None
    assert escorted("start; kill side:raiders; end", watch, 'allies = ["Watch", "crew"]').json["winner"] == "crew"
