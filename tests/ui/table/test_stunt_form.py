"""The stunt's form, by its keys."""

from tests.ui.driving import Hands, Piloted
from tests.web.rendering import every_page


def test_a_stunt_with_a_check_and_a_consequence_takes_eight_keys():
    opening = "Ⓚ"
    rest = "⇥tc3l5⏎"
    assert len(opening + rest) == 8

    async def scene(pilot):
        await pilot.type("n" + opening + "topples" + rest)

    table = Piloted()
    table.run(scene)
    assert table.commands[-1] == 'stunt "topples" dexterity vs 11 then hurt Rolf lethality 5'


def test_the_form_shows_both_odds():
    shown = Hands().press("nⓀtopples⇥c").shows(width=78)
    assert "The stunt comes off: " in shown and "On success:" in shown


def test_any_other_consequence_is_typed():
    hands = Hands().press("nⓀswings⇥Clattack Rolf flank⏎")
    assert hands.commands[-1].endswith("then attack Rolf flank")


def test_a_player_who_is_attacked_in_a_stunt_is_asked_at_the_table_and_on_the_page():
    hands = Hands().press('n:stunt "leaps" strength vs -20 by Rolf force then attack Ida⏎')
    assert "dodge" in hands.shows(width=78)
    assert "Rolf attacks Ida" in every_page(hands.page.session, "en")
    hands.press("⏎")
    assert hands.commands[-1].startswith("force stunt") and "then attack Ida dodge" in hands.commands[-1]
