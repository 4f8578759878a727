"""What the GM reads off the order and the sheet when a fight has grown messy."""

import pytest

from tests.ui.driving import Hands
from tests.web.rendering import every_page
from tracker.fight.commands import Blast
from tracker.fight.objections import objection_text
from tracker.rules.actions import cost_objection
from tracker.text.describe.standings import standing_line, standing_of
from tracker.text.language.i18n import speaking
from tracker.text.language.translation import translated
from tracker.text.render.spans import clip
from tracker.ui.input.keys import key_label
from tracker.ui.table.preview import odds_rows

THREE_WOUNDS = "wound Vera graze; wound Vera light; wound Vera medium"


def after(script, source="evening-2", **settings):
    hands = Hands(source, **settings).press("n")
    for line in script.split("; "):
        hands.press(f":{line}⏎")
    return hands


def row_of(hands, name, width=38):
    (row,) = (row for row in hands.shows("order", width, 10).split("\n") if name in row)
    return " ".join(row.partition(name)[2].split())


@pytest.mark.parametrize(
    ("script", "name", "row"),
    [
        ("wound Vera medium", "Vera", "●●● medium causeway"),
        ("wound Gleb light; " * 11 + "effect Gleb blind turns 2", "Gleb", "●●● BLIND L11 causeway"),
        ("wound Lida medium; wound Lida light; down Lida", "Lida", "DOWN, medium, light causeway"),
        (f"{THREE_WOUNDS}; cover by Vera force", "Vera", "●●● cover M1 L1 G1 causeway"),
        (f"{THREE_WOUNDS}; cover by Vera force; effect Vera blind", "Vera", "●3 BLIND cover M1+ cause…"),
        ("; ".join(f"cover by Townsman {n} force" for n in range(1, 9)), "Townsman", "×8 cover market"),
        ('set "Townsman 1" zone=street', "Townsman", "×8 market+"),
    ],
)
def test_a_short_row_keeps_the_zone_the_cover_and_the_conditions(script, name, row):
    assert row_of(after(script), name) == row


@pytest.mark.parametrize("width", [32, 38, 44, 58])
def test_however_much_a_hero_bears_the_row_ends_in_the_zone(width):
    effects = "; ".join(f"effect Глеб {name}" for name in ("blind", "slowed", "burning", "inspired"))
    with speaking("ru"):
        hands = after("wound Глеб light; " * 11 + effects, "вечер-2", language="ru")
        assert row_of(hands, "Глеб", width).split()[-1].startswith("нас")


def test_a_number_is_never_cut_in_two():
    assert [clip("light ×11, x", width) for width in (8, 9, 10)] == ["light ×…", "light ×…", "light ×11…"]


def test_like_wounds_are_counted_on_the_sheet_in_a_post_and_on_the_pages():
    hands = after("wound Gleb light; " * 11 + "wound Gleb graze; wound Gleb graze").press("#b")
    assert " light ×11; graze ×2\n" in hands.shows("sheet")
    state = hands.page.state
    (gleb,) = (one for one in state.roster if one.name == "Gleb")
    assert "; 11 light wounds; 2 grazes" in standing_line(standing_of(state, gleb, [])).text
    assert ">11 light wounds<" in every_page(hands.page.session)


def test_a_sheet_says_when_its_owner_falls_by_its_own_limit_or_the_house_rule():
    hands = after("wound Lamplighter light; wound Townsman 1 light")
    assert "Falls   at 1 severe or 2 medium" in hands.press("#j").shows("sheet")
    assert "Falls   at 1 severe or 1 medium" in hands.press("⎋#g1").shows("sheet")


def test_a_flashbang_in_a_crowd_shows_what_is_likely():
    hands = after("set Vera grenades.flashbang=1")
    crowd = tuple(one.id for one in hands.page.state.roster if one.name.startswith("Townsman"))
    rows = odds_rows(hands.page.state, Blast("flashbang", crowd), 38, 1)
    assert ["".join(span.text for span in row.spans).split() for row in rows] == [
        ["Townsman", "1–8", "blind", "45%", "dazzled", "45%"]
    ]


def test_a_sheet_gives_an_effect_one_duration():
    shown = after("effect Vera shielded with-rules turns 1").press("#a").shows("sheet", 60, 30)
    assert ("1 turn" in shown, "2 turns" in shown) == (True, False)


def test_one_who_is_down_is_not_told_to_surrender():
    shown = after("down Townsman 1; surrender Townsman 1, Townsman 2").shows("log", 60, 4)
    assert "Townsman 1: already down, and now a prisoner\nTownsman 2: SURRENDERS" in shown


def test_a_refusal_for_want_of_actions_names_the_cost_and_a_familiar_keeps_its_capital():
    with speaking("ru"):
        state = after("say тихо", "вечер-2", language="ru").page.state
        (jackdaw,) = (one for one in state.roster if one.name == "Галка")
        refusal = translated(objection_text(state, *cost_objection(jackdaw, False, 5)))
        assert (refusal, key_label("space")) == (
            "У Галки не хватает действий: нужно 5 (правило трекера 3.1; в игре п. 2.1)",
            "Пробел",
        )
