"""The keys that the manual teaches, pressed in a crowded fight on a map: each does what a GM would take it to."""

from pathlib import Path

import pytest

from tests.ui.driving import Hands
from tracker.session import Session

# The order is Vera, Gleb, Lida, and then the nine looters: Looter 7 is the tenth.
DAM = """
zone = { road = { next_to = "crest" }, crest = { next_to = "gate" }, gate = {} }
weapon.gun = { range = "ranged", lethality = 30, burst = 3, ammo = 30 }
ability.mend = { heal = 1, range = "ranged" }
ability.balm = { heal = 1, area = true, range = "ranged" }
template.hero = { player = true, side = "us", armour = 30, zone = "road", weapons = "gun", grenades = { frag = 1 } }
combatant = [
    { name = "Vera", template = "hero", initiative = 20, abilities = ["mend", "balm"] },
    { name = "Gleb", template = "hero", initiative = 19 },
    { name = "Lida", template = "hero", initiative = 18 },
    { name = "Looter", count = 9, squad = true, side = "them", initiative = 10, zone = "gate" },
]
"""


def dam(lines="", **settings):
    Path("dam.toml").write_text(DAM)
    hands = Hands(Path("dam.toml").resolve(), **settings)
    hands.page.session.played_on(filter(None, f"start;{lines}".split(";")))
    return hands


def chosen(hands):
    return [hands.page.state[who].name for who in hands.page.mode.people.ids]


@pytest.fixture
def quick_fingers(monkeypatch):
    monkeypatch.setattr("tracker.ui.panels.pointing._SECONDS_BETWEEN_DIGITS", float("inf"))


@pytest.mark.parametrize("form", "gfk")
@pytest.mark.parametrize(
    ("keys", "names"),
    [
        ("10", ["Looter 7"]),
        ("12", ["Looter 9"]),
        ("9101112", ["Looter 6", "Looter 7", "Looter 8", "Looter 9"]),
        ("101110", ["Looter 8"]),
        ("1,12", ["Vera", "Looter 9"]),
        ("1,2", ["Vera", "Gleb"]),
        ("13", ["Vera", "Lida"]),
        ("0", ["Looter 7"]),
    ],
)
def test_two_digits_are_one_place_where_several_can_be_chosen(quick_fingers, form, keys, names):
    assert chosen(dam().press(form + keys)) == names


@pytest.mark.parametrize(
    ("lines", "keys", "command"),
    [
        ("", "m⏎", "move to crest"),
        ("set Vera zone=crest", "m⏎", "move to gate"),
        ("set Vera zone=crest;set Looter 1 zone=crest", "m⏎", "move to road"),
        ("next;next;next", "m⏎", "move to crest"),
        ("", "m1⏎", "move"),
        ("", "mm3⏎", "move 3"),
        ("", "m2m3⏎", "move 3 to crest"),
    ],
)
def test_a_move_on_a_map_goes_somewhere_unless_told_otherwise(lines, keys, command):
    assert dam(lines).press(keys).commands[-1] == command


def test_a_move_within_a_zone_shows_its_cost():
    assert "here, 1 action" in dam().press("m").shows()


def test_an_old_move_within_a_zone_reopens_as_it_was():
    assert dam("move").press("←⏎").page.mode.command().zone is None


@pytest.mark.parametrize("keys", ["Ⓐ", "Ⓣ", "%a⏎", ":auto all⏎"])
def test_auto_on_a_players_turn_can_be_forced(keys):
    hands = dam().press(keys)
    assert "! do it anyway" in hands.shows()
    assert hands.press("!").page.state[hands.page.state.active].name == "Gleb"


GLEB_WAITS = "set Gleb zone=crest;next;ready;next;next"


def test_a_readied_action_is_named_with_its_keys_in_the_enemys_turn():
    hands = dam(GLEB_WAITS)
    assert "2 a Gleb has an action readied" in hands.shows()
    assert hands.press("2a⏎").commands[-1].endswith("by Gleb")
    assert "readied" not in hands.shows()


def test_auto_pauses_for_a_readied_action_when_an_enemy_comes_within_reach():
    hands = dam(GLEB_WAITS).press("Ⓐ")
    assert (hands.commands[-1], "Paused: Looter 1" in hands.shows()) == ("move to crest", True)
    assert hands.press("a⏎").commands[-1] == "attack Looter 1 with gun by Gleb"


def test_auto_pauses_only_once_for_one_readied_action():
    hands = dam(f"set side:us defence=never;{GLEB_WAITS}").press("ⒶⒶ")
    assert (hands.commands.count("move to crest"), hands.page.state.round) == (9, 2)


def test_auto_does_not_pause_in_a_script():
    session = Session.new(dam().page.session.heading.scenario, 1)
    session.played_on(f"start;set side:us defence=never;{GLEB_WAITS};auto all".split(";"))
    assert session.state.round == 2


def test_a_burst_is_repeated_at_the_next_target_as_a_burst():
    hands = dam("attack Looter 1 x3;kill Looter 1").press("r⏎")
    assert hands.commands[-1] == "attack Looter 2 with gun x3"


def test_a_shot_is_not_repeated_at_one_safe_in_cover_without_a_warning():
    hands = dam("attack Looter 1 dice 2;cover Looter 1").press("r")
    assert (hands.commands[-1], "safe in cover" in hands.shows(width=80)) == ("cover Looter 1", True)
    assert "flank" in hands.press("f⏎").commands[-1]


def test_again_after_an_ability_is_that_ability():
    hands = dam("wound Gleb medium;wound Lida medium;attack Looter 1 dice 2;cast balm at Gleb")
    assert "r again" in hands.shows()
    assert hands.press("r⏎").commands[-1] == "cast balm at Gleb, Lida"


@pytest.mark.parametrize("deed", ["move", "throw frag at Looter 1"])
def test_again_is_not_offered_for_what_it_would_not_repeat(deed):
    assert "again" not in dam(deed).shows()


@pytest.mark.parametrize(
    ("wounds", "patient"),
    [
        ("Gleb medium;Vera medium;Vera medium;Vera light", "Vera"),
        ("Gleb medium;Lida medium;Lida light", "Lida"),
        ("Gleb severe;Vera medium;Vera medium", "Gleb"),
        ("Vera light;Gleb light", "Gleb"),
    ],
)
def test_a_heal_is_for_the_worst_hurt_counting_every_wound(wounds, patient):
    assert chosen(dam(";".join(f"wound {each}" for each in wounds.split(";"))).press("'1")) == [patient]


def test_an_area_heal_takes_in_a_friend_who_is_down():
    assert chosen(dam("wound Gleb severe;down Gleb;wound Lida light").press("'2")) == ["Gleb", "Lida"]
    assert chosen(dam("wound Gleb severe;down Gleb;set Gleb zone=crest").press("'2")) == ["Gleb"]


def test_tab_takes_the_marked_defence_so_that_the_die_can_follow():
    hands = dam("set Looter 1 zone=road;next;next;next", dice="players").press(":attack Vera dice 15⏎⇥18⏎")
    assert hands.page.steps[-1].entry.dice[:2] == (15, 18)


@pytest.mark.parametrize("line", ["Gleb: 15", "gleb: 15", "Gleb rolled 15", "answer for Gleb 15", "Жора: 15"])
@pytest.mark.parametrize("is_pasted", [False, True])
def test_a_players_line_at_the_die_prompt_gives_that_player_the_die(line, is_pasted):
    who = "Lida" if "ора" in line else "Gleb"
    hands = dam("set Lida name=Жора", dice="players").press(":check side:us spirit⏎")
    hands.page.paste(line) if is_pasted else hands.press(line)
    hands.press("⏎")
    while hands.page.session.question is not None:
        hands.press("3⏎" if hands.page.mode else "]")
    assert hands.page.steps[-1].entry.dice == ((3, 15, 3) if who == "Gleb" else (3, 3, 15))


def test_the_russian_key_of_the_command_line_still_opens_it_at_a_prompt():
    hands = dam("set Lida name=Жора", dice="players").press(":check Жора spirit⏎жответ 15⏎")
    assert hands.page.steps[-1].entry.dice == (15,)


def test_a_players_line_at_the_defence_prompt_is_not_read_as_keys():
    hands = dam("set Looter 1 zone=road;next;next;next", dice="players").press(":attack Vera dice 15⏎Vera: dodge 18⏎")
    assert (hands.commands[-1].split()[-1], hands.page.steps[-1].entry.dice[:2]) == ("dodge", (15, 18))


def test_a_stray_letter_at_the_die_prompt_gives_no_command():
    hands = dam(dice="players").press(":check Vera spirit⏎next⏎")
    assert [each.line for each in hands.page.session.agenda.waiting] == ["check Vera spirit"]
