"""The prep screen and the files around a scenario: parties, sequels, bundled originals and unsaved drafts."""

from pathlib import Path

from tests.ui.driving import Piloted
from tests.ui.screens.prep.driving import MINE, TWO, Preparing, preparing
from tracker.fight.spelling import is_cyrillic
from tracker.storage.disk.paths import bundled_folder, data_folder
from tracker.storage.scenario.reading import read_scenario
from tracker.ui import requests
from tracker.ui.screens.prep.file_dialogs import pick_next

PARTY, OTHER = Path("party.toml"), Path("other.toml")
ANN = "[[combatant]]\nname = 'Ann'\nside = 'a'\nplayer = true\n"
WITH_PARTY = "include = ['party.toml']\n\n[[combatant]]\nname = 'Bob'\nside = 'b'\n"
PLACED = f"{WITH_PARTY}\n[[combatant]]\nname = 'Ann'\nzone = 'gate'\n"
TRAP = "\n[[event]]\nname = 'trap'\nround = 1\ndo = ['wound Ann light']\n"


def names_in(path):
    return [sheet.name for sheet in read_scenario(path).scenario.combatant]


def test_a_new_name_reaches_the_other_encounters_and_the_message_names_each_file_written():
    PARTY.write_text(ANN)
    OTHER.write_text(PLACED + TRAP)

    async def scene(hands):
        await hands.type("e⌧Eve⏎")
        assert OTHER.read_text() == PLACED + TRAP
        await hands.type("s")
        assert hands.top.message.text == f"Wrote {OTHER.resolve()}, party.toml."
        assert OTHER.read_text() == (PLACED + TRAP).replace("'Ann'", '"Eve"').replace(
            "'wound Ann light'", '"wound Eve light"'
        )
        await hands.type("s")
        assert "saved already" in hands.screen
        await hands.type("us")

    preparing(WITH_PARTY).run(scene)
    assert OTHER.read_text() == PLACED + TRAP


def test_a_removal_leaves_no_blank_sheet_elsewhere_and_is_refused_while_another_encounter_needs_the_name():
    PARTY.write_text(ANN)
    OTHER.write_text(PLACED + TRAP)

    async def scene(hands):
        await hands.type("xx")
        assert "other.toml: “Ann” is used by: trap" in hands.screen and not hands.top.draft.files.is_dirty
        OTHER.write_text(PLACED)
        await hands.type("xxs")

    preparing(WITH_PARTY).run(scene)
    assert OTHER.read_text() == WITH_PARTY


def test_a_party_file_is_not_offered_as_the_next_encounter():
    PARTY.write_text(ANN)
    OTHER.write_text(WITH_PARTY)

    async def scene(hands):
        await hands.type("N")
        names = [item.words for item in hands.top.found("")]
        assert "other.toml" in names and not {"party.toml", "evening-party.toml"} & {*names}

    preparing().run(scene)


def test_an_edit_to_the_bundled_party_holds_through_the_evening_and_on_the_home_screen():
    own = data_folder() / "scenarios"

    async def scene(hands):
        await hands.type("e⌧Olga⏎/Gleb⏎xxp⏎⏎")
        await hands.type("K⏎")
        assert hands.page.state.scenario.file == str((own / "evening-2.toml").resolve())
        assert list(hands.json["combatants"])[:2] == ["Olga", "Lida"]
        assert not {"Vera", "Gleb"} & {*hands.json["combatants"]}
        await hands.type("M")
        leading = [each.path.parent for each in hands.top.choices if each.section == "Start here"]
        assert leading == [bundled_folder(), own, own, own]

    Preparing(requests.Prepare(bundled_folder() / "evening-1.toml")).run(scene)


def test_a_copy_of_the_bundled_party_brings_copies_of_its_encounters():
    Preparing(requests.Prepare(bundled_folder() / "evening-party.toml")).run(lambda hands: hands.type("e⌧Olga⏎s⏎"))
    assert [names_in(data_folder() / f"scenarios/evening-{part}.toml")[0] for part in (1, 2, 3)] == ["Olga"] * 3


def test_a_new_encounter_that_is_saved_on_the_way_to_the_table_is_played_from_its_file():
    async def scene(hands):
        await hands.type("ntAmbush⏎athug⏎⏎p⏎⏎")
        assert names_in(Path(hands.page.state.scenario.file)) == ["Thug"]

    Preparing(None).run(scene)


def test_home_calls_a_recovered_draft_by_its_title_and_finds_a_running_fight_once():
    Preparing(None).run(lambda hands: hands.type("ntAmbush⏎"))
    MINE.write_text(f"title = 'Skirmish'\n{ANN}")

    async def scene(hands):
        await hands.type("nM")
        assert [each.title for each in hands.top.choices[:2]] == ["Skirmish", "Ambush"]
        await hands.type("/Skirmish")
        assert hands.screen.count("round 1") == 1 and len(hands.top.found("Skirmish")) == 2

    Piloted(MINE).run(scene)


def test_next_encounters_go_by_their_titles_with_the_screens_language_first():
    Path("two.toml").write_text(TWO.replace("Mine", "The Siege"))

    async def scene(hands):
        pick_next(hands.top)
        await hands.settle()
        titles = [item.spans[1].text for item in hands.top.found("")]
        assert titles[1] == "The Siege" and "The Belfry" in " ".join(titles)
        assert list(map(is_cyrillic, titles)) == sorted(map(is_cyrillic, titles))

    preparing().run(scene)
