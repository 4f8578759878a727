"""Big fights at the table: turns that play themselves, the folded order, and tags."""

from pathlib import Path

import pytest

from tests.ui.driving import Hands, Piloted
from tracker.fight.commands import Attack
from tracker.ui.panels.pointing import tags_of

SIEGE_ROWS = ("Captain Reyes", "Kestrel", "Ilse", "Tomas", "Rifleman", "Ghoul", "Crawler", "Shepherd")
# The order is Anna, the four guards, Boris, Chief. The letters are a, b, c and d, as they are listed.
POST = """
weapon.gun = { range = "ranged", skill = "guns", lethality = 2 }
combatant = [
    { name = "Anna", player = true, side = "us", initiative = 20, armour = 15, weapons = "gun" },
    { name = "Boris", player = true, side = "us", initiative = 5, armour = 15, defence = "never" },
    { name = "Guard", count = 4, squad = true, side = "them", initiative = 10, weapons = "gun", zone = "gate" },
    { name = "Chief", side = "them", initiative = 1, weapons = "gun" },
]
"""


def post(kind=Hands):
    Path("post.toml").write_text(POST)
    return kind(Path("post.toml").resolve()).press("n")


def panel(hands, name):
    box = hands.top.panels[name].box
    return "\n".join(row[box.x : box.right] for row in hands.screen.split("\n")[box.y : box.bottom])


def targets(hands):
    return {hands.page.state[who].name for who in hands.page.steps[-1].entry.intent.targets}


@pytest.mark.parametrize("seed", [1, 3])
def test_a_round_of_the_siege_takes_a_key_for_each_run_and_all_are_in_sight(seed):
    async def scene(hands):
        await hands.type("n")
        state = hands.page.state
        is_players = [state.belongs_to_player(one) for one in state.lineup()]
        runs = sum(not now and before for before, now in zip([True, *is_players], is_players, strict=False))
        keys = 0
        while (state := hands.page.state).round == 1:
            shown = panel(hands, "order")
            assert all(name in shown for name in (*SIEGE_ROWS, f"{state[state.active].name} ")), hands.screen
            is_player = state.belongs_to_player(state[state.active])
            keys += not is_player
            await hands.type("n" if is_player else "Ⓐ")
            while hands.page.mode is not None:
                assert state.belongs_to_player(state[hands.page.session.question.who])
                await hands.type("⏎")
            assert is_player or "Read aloud" in hands.screen
        assert 1 < keys <= runs

    Piloted("siege", seed).run(scene)


def test_the_panel_says_what_auto_does_first_and_one_key_plays_the_turn():
    hands = post()
    assert "auto" not in hands.shows()
    said = hands.press("n").shows().partition("auto: ")[2].split("\n")[0]
    while hands.press("Ⓣ" if hands.page.mode is None else "⏎").page.mode:
        pass
    assert said.startswith("attack") and hands.commands[2].startswith(said)
    assert (hands.page.selected.name, "Read aloud" in hands.page.view("log", 38, 10).title) == ("Guard 2", False)
    assert len(hands.press("u").commands) == 2


def test_auto_takes_targets_and_then_there_is_something_to_read_aloud_with_the_dice_a_key_away():
    hands = post().press("n%6a")
    assert "First: attack Boris" in hands.shows()
    intents = [played.entry.intent for played in hands.press("⏎").page.steps]
    assert {each.targets for each in intents if isinstance(each, Attack)} == {(1,)}
    assert hands.page.selected.name == "Boris"
    assert "Guard 1" in hands.shows("log") and "needs" not in hands.shows("log")
    assert hands.press("⇥").shows("overlay", 78, 20).startswith("Guard 1")
    assert "needs 11" in hands.shows("overlay", 78, 20)
    assert hands.press("⎋").page.view("log", 38, 10).title == "Read aloud"
    assert hands.press("n").page.view("log", 38, 10).title == "Log"


def test_a_narrow_window_reads_aloud_in_the_action_panel():
    async def scene(hands):
        await hands.type("n%6a⏎")
        assert "Read aloud" in panel(hands, "action")

    post(Piloted).run(scene, size=(60, 24))


def test_auto_all_says_why_it_did_nothing():
    hands = post()
    assert "a player's (Anna)" in hands.press("Ⓐ").shows(width=80)
    assert "only one side" in hands.press(":kill side:us⏎nⒶ").shows(width=80)
    assert len(hands.commands) == 3


def test_a_squad_is_one_row_that_counts_its_members_and_opens_on_its_turn_or_by_a_key():
    hands = post().press(":wound Guard 1 light⏎:down Guard 2⏎")
    assert "Guard ×3 of 4, 1 hurt, 1 down" in " ".join(hands.shows("order").split())
    assert "Guard 4" not in hands.shows("order")
    assert "Guard 2" in hands.press("Ⓕ").shows("order")
    assert "Guard 4" not in hands.press("Ⓕ").shows("order")
    assert ["Guard 4" in hands.press("n").shows("order"), "Guard 2" in hands.shows("order")] == [True, False]


def test_a_click_opens_a_squad_in_a_form_and_another_picks_a_member_in_borrowed_rows():
    async def scene(hands):
        await hands.type("n")
        assert hands.top.panels["action"].region.contains_point(hands.find("Ilse", "order"))
        await hands.click("Ilse", "order")
        assert hands.page.selected.name == "Ilse"
        await hands.type("⎋⎋a")
        await hands.click("Rifleman  ", "order")
        await hands.type("#f4")
        await hands.click("Rifleman 1", "order")
        assert hands.page.mode.people.first.name == "Rifleman 1"

    Piloted("siege", 3).run(scene)


def test_in_a_crowd_the_dead_share_a_line():
    hands = Hands("siege").press("n:kill Stalker, Engineer, Shepherd 1, Shepherd 2⏎")
    (line,) = (row for row in hands.shows("order", 70, 14).split("\n") if "Stalker" in row or "Engineer" in row)
    assert "† ×4:" in line and "Shepherd ×2" in line


@pytest.mark.parametrize(
    ("keys", "names"),
    [
        ("a4⏎", {"Guard 3"}),
        ("a#c3⏎", {"Guard 3"}),
        ("ф№с3⏎", {"Guard 3"}),
        ("a#c⏎", {"Guard 1"}),
        ("#da⏎", {"Chief"}),
        (":add Early initiative=15⏎a#c3⏎", {"Guard 3"}),
        (":remove Guard 1⏎:set Guard 3 name=Bob⏎a#c3⏎", {"Bob"}),
        (":add Guard x8⏎a#c12⏎", {"Guard 12"}),
    ],
)
def test_digits_are_places_and_a_tag_stays_whoever_comes_and_goes(keys, names):
    assert targets(post().press(keys)) == names


def test_a_tag_that_nobody_has_chooses_nobody_and_a_letter_is_all_the_copies_where_several_can_be():
    hands = post().press("a#c7")
    assert "Nobody has the tag c7" in hands.shows()
    assert hands.press("⏎").commands == ["start"]
    assert hands.press("⎋j#c#c2#d⏎").commands[-1].startswith("hurt Guard 1, Guard 3, Guard 4, Chief")


def test_no_tag_begins_another_and_each_can_be_typed():
    hands = post()
    hands.page.session.played_on(f"add Extra{number}x" for number in range(160))
    tags = list(map(str, tags_of(hands.page.state)))
    assert not any(one.startswith(other) for one in tags for other in tags if one is not other)
    assert [hands.press(f"#{tags[who]}").page.selected.id for who in (22, 23, 160)] == [22, 23, 160]


def test_the_order_borrows_no_rows_that_it_does_not_need():
    page = post().page
    assert [height for _view, height in page.views({"order": 8, "action": 10}, 38)] == [8, 10]
    page.session.execute("add Extra x5")
    assert [height for _view, height in page.views({"order": 8, "action": 10}, 38)] == [13, 5]


def test_one_who_has_fallen_takes_one_row_unless_selected():
    hands = post().press(":wound Chief severe⏎:wound Chief medium⏎:wound Chief light⏎:down Chief⏎")
    assert hands.shows("order").split("\n")[-1].split()[1:3] == ["Chief", "DOWN,"]
    assert hands.press("#d").shows("order").rstrip().endswith("light")


def test_a_squad_counts_its_prisoners_apart_from_its_fallen():
    hands = post().press(":surrender Guard 1⏎:down Guard 2⏎")
    assert "Guard ×2 of 4, 1 down, 1 gave up" in " ".join(hands.shows("order").split())
