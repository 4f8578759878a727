"""Reactions on the table's screen: what is armed, the odds, and the questions."""

from tests.reacting import REACTIONS
from tests.ui.driving import Hands


def table(**abilities):
    hands = Hands(REACTIONS)
    for name, keys in abilities.items():
        hands.press(f":set {name} abilities={keys}⏎")
    return hands.press(":start⏎")


def test_the_turn_panel_names_what_is_armed_against_the_one_whose_turn_it_is():
    hands = table(Keeper="thorns", Ben="snare")
    assert "Reactions: thorns when hit (Keeper)" in hands.shows()
    assert "Reactions" not in hands.press(":set Keeper actions=0⏎").shows()


def test_the_attack_form_shows_what_a_reaction_does_to_the_attacker():
    shown = table(Keeper="thorns,harden").press("a3").shows(width=70, height=16)
    assert "Reaction: thorns (Keeper) → Ada: death" in shown and "May set off: harden (Keeper)" in shown


def test_a_player_is_offered_a_reaction_with_its_odds():
    hands = table(Ada="thorns").press("nn:attack Ada undefended dice 15 15⏎")
    assert "1 yes: thorns" in hands.shows() and "→ Keeper: death" in hands.shows()
    assert hands.press("↓⏎").json["combatants"]["Ada"]["actions"] == 3
    assert hands.press(":attack Ada undefended dice 15 15⏎1").json["combatants"]["Ada"]["actions"] == 2


def test_a_strike_opens_the_usual_choice_of_defence():
    hands = table(Keeper="trip").press("n:move to porch⏎")
    assert "← Keeper: mace" in hands.shows()
    assert [roll["kind"] for roll in hands.press("1").json["rolls"]][:2] == ["attack", "defence"]


def test_a_reaction_by_touch_is_named_only_to_one_within_its_reach():
    hands = table(Keeper="thorns").press(":define ability thorns range=melee⏎:set Ada, Keeper zone=hall⏎")
    assert "Reactions: thorns" in hands.shows()
    assert "Reactions" not in hands.press(":set Ada zone=porch⏎").shows()
    assert "Reactions: thorns" in hands.press(":define ability thorns range=ranged⏎").shows()


def test_a_long_goal_is_whole_where_the_panel_has_rows_to_spare(tmp_path):
    goal = '[[goal]]\nname = "hold the house until the morning train comes"\nround = 6\n'
    path = tmp_path / "siege.toml"
    path.write_text(REACTIONS.read_text("utf-8") + goal, "utf-8")
    hands = Hands(path).press(":start⏎")
    assert "train comes" in " ".join(hands.shows(width=36, height=14).split())
    assert "train comes" not in " ".join(hands.shows(width=36, height=4).split())
