import pytest

from tests.ui.driving import Hands, Piloted, encounter
from tests.ui.table.test_without_letters import keys_to
from tracker.fight.commands import Next
from tracker.text.language.i18n import set_language
from tracker.ui.table.menu.contents import menu_of

# After the start the order is 1 Ida, 2 Gnat, 3 Rolf, 4 Nell, 5 Troll, 6 Seer, and Cat and Mule are away.


def rows(hands):
    return [" ".join(row.split()) for row in hands.shows("action", 60, 20).split("\n")]


def test_enter_lists_the_deeds_of_the_actor_and_then_the_groups():
    shown = rows(Hands().press("n⏎"))
    assert shown[:3] == ["1 Attack: gun a", "2 Attack: foil", "3 Attack: torch"]
    assert shown[6:10] == [
        "7 Checks and other rolls ›",
        "8 Wounds and effects ›",
        "9 Sheet and things ›",
        "0 The whole fight ›",
    ]


@pytest.mark.parametrize(
    ("keys", "command"),
    [
        ("⏎1⏎", "attack Rolf with gun"),
        ("⏎2⏎", "attack Rolf with foil"),
        ("⏎↓↓⏎⏎", "attack Rolf with foil"),
        ("5⏎1⏎", "attack Troll with gun"),
        ("↑↑↑↑⏎↓→⏎", "attack Troll with gun"),
        ("5⏎85", "surrender Troll"),
        ("5⏎8⎋8←↓⎋n", "next"),
        ("⏎a5⏎", "attack Troll with gun"),
        ("⏎8n", "next"),
        ("⏎⏎n", "next"),
        ("⏎qn", "next"),
    ],
)
def test_what_keys_do_in_it(keys, command):
    assert Hands().press("n" + keys).commands[1:] == [command]


@pytest.mark.parametrize(("place", "is_enemy"), [(2, False), (3, True), (4, False), (5, True)])
def test_nothing_that_harms_is_listed_for_a_friend(place, is_enemy):
    entries = menu_of(Hands().press(f"n{place}").page).entries
    deeds = [entry for entry in entries if entry.digit not in ("7", "8", "9", "0")]
    assert [bool(keys_to(deeds, action_id)) for action_id in ("attack", "throw")] == [is_enemy, is_enemy]


def test_what_is_forbidden_is_one_line_that_gives_reasons_and_can_be_forced():
    hands = Hands().press("nm⏎m⏎m⏎⏎")
    assert [row for row in rows(hands) if "Attack" in row] == [rows(hands)[-1]]
    assert rows(hands)[-1].startswith("Not possible now: Attack: gun")
    assert "no actions left" in " ".join(rows(hands.press("↑⏎")))
    assert rows(hands.press("⏎⏎⏎"))[0] == "1 Force what was refused !"
    assert hands.press("1").commands[-1] == "attack Rolf with gun force"


def test_a_group_leaves_out_what_has_nothing_to_work_on():
    hands = Hands().press("n5⏎8")
    assert not [row for row in rows(hands) if "Remove a wound" in row or "medical" in row]
    assert "8 Remove a wound W" in rows(hands.press("1⏎⏎8"))


@pytest.mark.parametrize(
    "line", ["wound Troll light", "effect Troll blind", "hold Troll breath", "hide Troll", "down Troll"]
)
def test_a_digit_in_a_group_does_not_move_with_the_combatants_state(line):
    def digits(hands):
        groups = [entry for entry in menu_of(hands.page).entries if entry.digit in ("7", "8", "9")]
        return {row.action_id: row.digit for entry in groups for row in entry.entries}

    before = digits(Hands().press("n5"))
    after = digits(Hands().press(f"n:{line}⏎⎋5"))
    assert before != after
    assert all(before[action_id] == after[action_id] for action_id in before.keys() & after.keys())


def test_the_calls_that_are_due_come_first():
    hands = Hands().press("n:wound Troll severe⏎⏎")
    assert rows(hands)[:2] == ["1 Troll: down? o", "2 Troll: a limb lost? b"]
    assert hands.press("1").commands[-1] == "down Troll"


def test_before_the_start_enter_still_starts_and_the_right_arrow_opens_it():
    assert Hands().press("3⏎").commands == ["start"]
    assert rows(Hands().press("3→"))[0] == "1 Roll initiative and begin ⏎"


def test_it_closes_when_a_phone_plays_so_that_no_digit_lands_on_an_old_row():
    hands = Hands().press("n⏎")
    previous = hands.page.runner.last_step
    hands.page.runner.take_result(hands.page.session.submit(Next()), previous)
    assert hands.page.mode is None


def test_a_post_can_be_pasted_while_it_is_open():
    hands = Hands().press("n⏎")
    hands.page.paste("I shoot the troll")
    assert hands.press("⏎").commands[-1] == "attack Troll with gun"


@pytest.mark.parametrize("size", [(80, 24), (60, 24)])
def test_a_click_opens_it_beside_the_sheet_and_another_click_chooses(size):
    async def scene(hands):
        await hands.type("n")
        await hands.click("Rolf", "order")
        assert "Ida → Rolf" in hands.screen
        if size[0] >= 70:
            await hands.click("Troll", "order")
        else:
            await hands.type("⎋5⏎")
        assert "Ida → Troll" in hands.screen
        assert "STR" in hands.screen
        await hands.click("Attack: foil")
        await hands.type("⏎")
        assert hands.commands[-1] == "attack Troll with foil"

    Piloted().run(scene, size)


@pytest.mark.parametrize("language", ["en", "ru"])
def test_it_opens_on_everyone_at_every_stage_and_no_digit_is_used_twice(language):
    def check(entries):
        digits = [entry.digit for entry in entries if entry.digit]
        assert entries and len(digits) == len(set(digits))
        for entry in entries:
            if entry.run is None:
                check(entry.entries)

    set_language(language)
    hands = Hands(encounter())
    for stage in ("", "n", "Ⓣ", "Ⓣ", "X", "Q"):
        hands.press(stage)
        for _combatant in hands.page.state.everyone():
            check(menu_of(hands.press("↓").page).entries)
