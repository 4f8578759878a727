"""A key that is pressed from habit never harms a friend."""

from pathlib import Path
from random import Random

import pytest

from tests.ui.driving import Hands
from tracker.fight import commands as c
from tracker.rules.actions import actor_of

# The order is Ada, Mage, Thug, Brute. Everyone can do every kind of harm.
ALLEY = """
zone = { near = { next_to = "far" }, far = {} }
weapon = { gun = { range = "ranged", lethality = 8 }, knife = { lethality = 8 } }
grenade = { frag = { kind = "frag", lethality = 8 }, gas = { kind = "cloud", effect = "choking" } }
condition.choking = { each_turn = { lethality = 1 } }
ability = { bolt = { lethality = 8 }, howl = { area = true, fear = true } }
combatant = [
    { name = "Ada", template = "any", side = "us", initiative = 20 },
    { name = "Mage", template = "any", side = "us", initiative = 15, weapons = "knife" },
    { name = "Thug", template = "any", side = "them", initiative = 10 },
    { name = "Brute", template = "any", side = "them", initiative = 5, zone = "far", abilities = "howl" },
]
[template.any]
zone = "near"
actions = 9
defence = "never"
weapons = "gun"
grenades = { frag = 9, gas = 9 }
abilities = ["bolt", "howl"]
"""
NO_ENEMY = "kill side:them"
KILLED_THUG = "attack Thug dice 2;kill Thug"
# No run chooses a target in a form that it has opened on purpose. Its digits select, or are meant for a die.
HABITS = [
    *("r", "rr", "rrn", "rrr", "r2⏎", "r1⏎", "a⏎", "a⏎⏎", "a⏎2⏎", "g⏎", "gg⏎", "'⏎", "'⏎r", "%⏎", "Ⓚ⇥⇥⇥⇥⇥c⏎"),
    *("n", " ", "⎋1", "⎋2", "⎋3", "⎋4"),
]


def alley(lines="", seed=1):
    Path("alley.toml").write_text(ALLEY)
    hands = Hands(Path("alley.toml").resolve(), seed)
    hands.page.session.played_on(filter(None, f"start;{lines}".split(";")))
    return hands


def friends_hit(hands):
    """List the commands that were aimed at the doer's own side, or at a zone with some of it."""
    lines = []
    for played in hands.page.steps:
        state = played.before
        command = played.entry.intent
        if not isinstance(command, c.Attack | c.Throw | c.Cast | c.Stunt):
            continue
        doer = actor_of(state, command)
        if isinstance(command, c.Stunt):
            targets = getattr(command.then, "who", ())
        elif getattr(command, "zone", None):
            targets = [other.id for other in state.lineup() if other.in_play and other.sheet.zone == command.zone]
        else:
            targets = command.targets or [doer.id]
        if any(state[who].sheet.side == doer.sheet.side for who in targets):
            lines.append(played.entry.command)
    return lines


@pytest.mark.parametrize("seed", range(12))
def test_no_run_of_habits_harms_a_friend(seed):
    random = Random(seed)
    hands = alley(["", KILLED_THUG, f"{KILLED_THUG};kill Brute", "kill Thug;next"][seed % 4], seed)
    runs = random.choices(HABITS, k=25)
    for run in runs:
        hands.press(run)
    assert friends_hit(hands) == [], runs


@pytest.mark.parametrize("selection", ["", "2"])
@pytest.mark.parametrize("keys", ["a", "g", "'", "'2", "%", "Ⓚ⇥c"])
def test_with_no_enemy_left_a_harmful_form_has_no_target(selection, keys):
    hands = alley(NO_ENEMY).press(selection + keys)
    assert hands.page.mode.people.ids == ()


@pytest.mark.parametrize("keys", ["a", "g", "'", "%", "Ⓚ⇥c"])
def test_a_friend_who_was_left_selected_is_not_the_target(keys):
    hands = alley().press("2" + keys)
    assert {hands.page.state[who].sheet.side for who in hands.page.mode.people.ids} == {"them"}


@pytest.mark.parametrize("end", "n ")
@pytest.mark.parametrize(("lines", "keys"), [(KILLED_THUG, "rr"), ("cast howl at Thug", "r"), (NO_ENEMY, "a⏎")])
def test_a_form_that_was_not_expected_does_not_swallow_the_end_of_the_turn(lines, keys, end):
    hands = alley(lines).press(keys + end)
    assert (hands.commands[-1], hands.page.mode) == ("next", None)


def test_a_die_typed_into_such_a_form_is_held_back_and_can_be_forced():
    hands = alley(KILLED_THUG).press("r2⏎")
    assert (friends_hit(hands), "This would harm a friend: Mage" in hands.shows(width=80)) == ([], True)
    assert friends_hit(hands.press("!")) == ["attack Mage with gun"]


def test_an_attack_on_a_friend_is_not_repeated():
    assert len(friends_hit(alley("attack Mage dice 2").press("r⏎"))) == 1


@pytest.mark.parametrize("keys", ["a2", "g2", "'12", "Ⓚ⇥c2"])
def test_a_friend_can_be_chosen_and_the_form_says_so(keys):
    hands = alley().press(keys)
    assert "Mage (friendly fire!)" in hands.shows()
    assert len(friends_hit(hands.press("⏎"))) == 1


def test_a_cloud_goes_among_friends_only_if_its_zone_is_picked():
    hands = alley("kill Brute;next").press("gg⏎")
    assert friends_hit(hands) == [] and "would harm a friend" in hands.shows()
    assert friends_hit(hands.press("1⏎")) == []
    assert friends_hit(hands.press("⎋gg1⏎")) == ["throw gas at zone:near"]
