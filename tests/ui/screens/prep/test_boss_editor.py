"""A boss is made in the prep screen's forms, with no text editor."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.ui.driving import Piloted
from tests.ui.screens.prep.driving import after, preparing
from tracker.fight.bosses import Aura, Phase, Spot
from tracker.storage.editing.draft import Draft
from tracker.storage.scenario.reading import library
from tracker.storage.settings import Settings
from tracker.ui.app_state import AppState
from tracker.ui.fields import TypedField
from tracker.ui.screens.prep.entry_form import EditedTable
from tracker.ui.screens.prep.picker import open_form


def test_two_turns_two_more_phases_a_spot_an_aura_and_a_summons():
    draft = Draft(Path("boss.toml"), 'title = "Boss"\n')

    def make(section, *entries):
        """Fill in the fields in their order, each the next that is shown under that label."""
        opened = []
        app_state = AppState(Settings(), Path("saves"))
        prep = SimpleNamespace(app_state=app_state, draft=draft, open_editor=opened.append, choose=print)
        open_form(prep, EditedTable(section))
        fields = iter(opened[0].fields)
        for label, text in entries:
            field = next(field for field in fields if field.label.strip() == label and field.is_shown())
            if isinstance(field, TypedField):
                field.set_text(text)
            else:
                field.step(1)
        opened[0].submit()

    async def make_all(_hands):
        make("ability", ("name", "call"), ("summon", "guard"), ("count", "2"))
        make(
            "combatant",
            *[("name", "Lich"), ("abilities", "call"), ("initiative", "20, 5")],
            *[("spots", "skull"), ("lethality", "2"), ("aura", "slowed")],
            *[("phase: 2", ""), ("note", "It rises."), ("armour", "0")],
            *[("phase: 3", ""), ("abilities", "roar"), ("turns", "3")],
        )

    draft.add("template", {"armour": 1}, "guard")
    Piloted(None).run(make_all)
    scenario = draft.files.valid_scenario()
    (lich,) = scenario.combatant
    assert (lich.turn_gaps, lich.spots, lich.aura) == ((15,), {"skull": Spot(None, 2)}, Aura("slowed"))
    assert lich.phase == (Phase("It rises.", armour=0), Phase(abilities=("roar",), turns=3))
    assert (scenario.ability["call"].summon, scenario.condition["slowed"].actions) == ("guard", 1)


def test_a_reaction_is_made_by_that_name():
    assert after("nreaction⏎barbs⌕reaction⏎→⏎").ability["barbs"].when == "wounded"
    assert after("nreaction⏎barbs⌕reaction⏎←⏎").ability["barbs"].when is None


def test_the_form_shows_what_a_chosen_template_gives_and_it_can_be_changed():
    async def scene(hands):
        await hands.type("⏎⌕strength⏎4⌕template⏎soldier⇥")
        fields = hands.top.table.by_key
        assert (fields["strength"].entered, fields["armour"].entered) == ("4", "4")
        await hands.type("⌕armour⏎0⏎")
        ann = hands.top.scenario.combatant[0]
        assert (ann.strength, ann.armour, ann.weapons) == (4, 0, library().template["soldier"].weapons)

    preparing().run(scene)


def test_an_empty_field_says_that_its_grey_text_is_an_example():
    async def scene(hands):
        await hands.type("⏎⌕down after⏎")
        assert "e.g. medium 1, severe 1" in hands.screen
        await hands.type("⌕phase: 2⏎→⌕phase down after⏎")
        assert "as before; e.g. medium 1, severe 1" in hands.screen

    preparing().run(scene)


@pytest.mark.parametrize("word", ["boss", "босс"])
def test_the_librarys_bosses_are_found_by_that_word(word):
    async def scene(hands):
        await hands.type(f"a{word}")
        assert [name in hands.screen for name in ("Brood mother", "Bone caller", "Thug")] == [True, True, False]

    preparing().run(scene)
