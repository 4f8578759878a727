"""The sheet editor, settings, help and the reports, and the gate that they stand behind."""

import asyncio
import subprocess
import sys
from pathlib import Path
from random import Random
from threading import Event

import pytest
from textual import events

from tests.support import CAST, PROGRAM
from tests.terminal import Terminal
from tests.ui.driving import NAMED, SAVE, Piloted, bytes_of, key_events, mouse, saved
from tracker.storage.saves.save_file import read_save
from tracker.storage.scenario.reading import read_scenario
from tracker.storage.settings import read_settings
from tracker.text.language.i18n import language, set_language
from tracker.ui import requests


def test_the_sheet_is_edited_from_the_table():
    async def scene(hands):
        await hands.type("n=⌧Ida the Red↓→" + "↓" * 20 + "⌧guns 5, lore 1⏎")
        sheet = hands.page.selected.sheet
        assert (sheet.name, sheet.side, sheet.skills) == ("Ida the Red", "gang", {"guns": 5, "lore": 1})
        await hands.type("=Rolf⏎")
        assert "↑ Two cannot share the name" in hands.screen

    Piloted().run(scene)


@pytest.mark.parametrize(
    ("keys", "changes"),
    [
        ("⏎", None),
        ("↓LAW⇥ ⏎", {"side": "law", "player": False}),
        ("↓⌧⏎", {"side": None}),
        ("↓" * 13 + "-2⇥7⌫⌫4→⏎", {"strength": -2, "dexterity": 5}),
        ("↓" * 25 + "⌧FOIL⏎", {"weapons": ("foil",)}),
        ("↓" * 26 + "⌧lemon 9⏎", {"grenades": {"lemon": 9}}),
        ("↓" * 30 + "rol⏎", {"owner": "Rolf"}),
    ],
)
def test_what_the_sheet_editor_gives_back(keys, changes):
    hands = Piloted()
    given = []
    ids = {combatant.name: combatant.id for combatant in hands.page.state.roster}
    ida = hands.page.state[ids["Ida"]]
    if changes and "owner" in changes:
        changes = {"owner": ids[changes["owner"]]}
    if changes and "grenades" in changes:
        changes = {"grenades": dict.fromkeys(ida.sheet.grenades) | changes["grenades"]}
    hands.open(requests.EditSheet(hands.page.state, ida.id, given.append)).run(lambda hands: hands.type(keys))
    assert given == ([changes] if changes else [])


def test_settings_are_changed_in_the_app_and_remembered():
    async def scene(hands):
        await hands.type("Pdtl")
        assert "Настройки" in hands.screen
        await hands.type("kзакончить ход⏎")
        await hands.type("j⏎jnj")
        assert (hands.pilot.app.theme, "Оружие" in hands.screen) == (read_settings()[0].theme, True)
        assert (hands.page.state.started, len(hands.page.steps)) == (True, 3)

    Piloted().run(scene)
    settings = read_settings()[0]
    assert (settings.language, language(), settings.dice, settings.keys) == ("ru", "ru", "players", {"next": "j"})
    assert settings.theme != "textual-dark"


def test_home_follows_a_change_of_language_and_of_keys():
    async def scene(hands):
        await hands.type("Plkпоиск⏎,")
        assert "Сценарии" in hands.screen
        await hands.type("?")
        assert "Начните печатать" in hands.screen

    Piloted(None).run(scene)
    assert read_settings()[0].keys == {"search": "?"}


def test_the_palette_finds_an_action_in_either_language():
    async def scene(hands):
        await hands.type("n⌘укрыт⏎")
        assert hands.page.selected.in_cover
        await hands.type("⌘zzz⏎")
        assert "Nothing found" in hands.screen
        await hands.type("⌧home⏎⌘help⏎→→")
        assert "succeeds on 11" in hands.screen

    Piloted().run(scene)


def test_help_turns_by_key_and_click_and_its_text_can_be_selected_and_copied():
    async def scene(hands):
        await hands.type("?←")
        assert "differs from the default" in hands.screen
        await hands.click("Rules", "tabs")
        x, y = hands.find("succeeds on 11")
        await hands.send(
            mouse(events.MouseDown, x, y), mouse(events.MouseMove, x + 7, y), mouse(events.MouseUp, x + 7, y)
        )
        await hands.send(events.Key("ctrl+c", None))
        assert hands.pilot.app.clipboard.startswith("succeed") and not hands.is_closed
        await hands.send(events.Key("ctrl+c", None))
        assert hands.is_closed

    Piloted().run(scene)


def test_the_summary_and_exports():
    saved("start; next; next; attack Nell undefended dice 19 7; next; next; next; next; kill Troll; end")

    async def scene(hands):
        await hands.type("B")
        assert "least likely" in hands.screen
        await hands.type("⎋Y⏎")
        assert "Wrote" in hands.screen
        await hands.type("Yftr9⏎")
        assert "↑ The number must be from 1 to 2" in hands.screen
        await hands.type("⎋Yftr1⏎")
        assert ("Round 1" in hands.pilot.app.clipboard, "Round 2" in hands.pilot.app.clipboard) == (True, False)

    Piloted(requests.ReplayFile(SAVE)).run(scene, (120, 50))
    assert "## Summary" in Path("saves/exports/test-cast.md").read_text("utf-8")


def test_the_survivors_join_a_file_that_exists_and_wipe_nothing():
    party = Path("party.toml")
    party.write_text("# mine")

    async def scene(hands):
        await hands.type("Kf⌧party.toml⏎n")
        assert party.read_text().startswith("# mine\n")
        assert hands.commands == ["start"]

    Piloted().run(scene)
    assert "Ida" in [sheet.name for sheet in read_scenario(party).scenario.combatant]


def test_closing_a_simulation_stops_it():
    async def scene(hands):
        await hands.type("V")
        simulation = hands.top.simulation
        await hands.type("⎋")
        await hands.until(lambda: not simulation.is_running)
        assert simulation.tally.fights < simulation.fights

    Piloted("siege").run(scene)


def test_a_stopped_simulation_says_so():
    async def scene(hands):
        await hands.type("Vs")
        await hands.until(lambda: "stopped short of" in hands.screen)

    Piloted("siege").run(scene)


def test_what_users_write_stays_text_on_every_screen():
    Path("scenarios").mkdir()
    odd = "[/]\\u001b[2J[b]"
    Path("scenarios/odd.toml").write_text(f'title = "{odd}"\nnotes = "{odd}"\n[[combatant]]\nname = "{odd}"\n')

    async def scene(hands):
        for keys in ("/odd", "⏎", "e", "e", "⎋t", "⎋g", "⎋p=", "⎋nQB"):
            await hands.type(keys)
            assert "[/]\ufffd[2J[b]" in hands.screen and "\x1b" not in hands.screen, keys

    Piloted(None).run(scene)


@pytest.mark.logs_errors
def test_an_unforeseen_error_in_a_form_is_logged_and_the_form_stays(monkeypatch):
    monkeypatch.setattr("tracker.ui.screens.reports.export", lambda *_arguments, **_options: 1 / 0)

    async def scene(hands):
        await hands.type("Y⏎")
        assert "ZeroDivisionError" in hands.screen
        await hands.type("⎋n")
        assert hands.commands == ["start"]

    Piloted().run(scene)


def test_keys_in_one_write_land_rightly_on_every_screen_even_before_the_program_is_up():
    Path("scenarios").mkdir()
    keys = (
        "Pd⎋?→⎋ntAmbush⇥Dark⏎aheavy⏎⌧Bea⇥⇥⇥→⏎athug⏎⇥⇥⌧gang⏎+gpistol⏎r→⏎s⏎v⎋p"
        "Pddd⎋n=⌧Zed⏎Ntable⏎B⎋Y⏎K⏎⌘help⏎qNagain⏎M⏎Nback⏎q"
    )
    with Terminal([*PROGRAM, "--saves", "real", "--seed", 1]) as terminal:
        # Until the program has the terminal, the terminal itself would obey Ctrl+U.
        early, late = keys.split("⌧", 1)
        terminal.send(bytes_of(early))
        terminal.wait_for("› name")
        terminal.send(bytes_of("⌧" + late))
        assert terminal.finish() == 0
    scenario = read_scenario(Path("scenarios/ambush.toml")).scenario
    assert (scenario.notes, [sheet.name for sheet in scenario.combatant]) == ("Dark", ["Bea", "Thug 1", "Thug 2"])
    (path,) = Path("real").glob("*.toml")
    history = read_save(path).history
    assert "Zed" in [combatant.name for combatant in history.state.roster] and len(history.steps) == 5
    story = Path("real/exports/ambush.md").read_text("utf-8")
    assert ("table" in story, "again" in story, Path("scenarios/party.toml").exists()) == (True, False, True)
    assert read_settings()[0].dice == "tracker"


@pytest.mark.parametrize("seed", range(4))
def test_random_keys_and_clicks_break_no_screen(seed, monkeypatch):
    # What a simulation finds is tested elsewhere; here it would only start processes.
    monkeypatch.setattr("tracker.analysis.simulation.running.Simulation._run", lambda _simulation: None)
    monkeypatch.setattr("tracker.ui.navigator.Navigator.close", lambda _navigator: None)
    monkeypatch.setattr("tracker.ui.app.TrackerApp.exit", lambda _app: None)
    set_language("ru" if seed % 2 else "en")
    Path("scenarios").mkdir()
    mine = Path("scenarios/mine.toml")
    random = Random(seed)
    mine.write_bytes(CAST.read_bytes())
    saved("start; next")
    # A slash, a dot or a tilde typed into a file's name could lead out of the test's folder.
    keys = [*'abcdefgiklnoprstuvxzKPSVY0129+-=?,ф漢"[', *NAMED, *"⏎⏎⏎⎋⎋⇥⇥↓↓→"]
    starts = [(requests.GoHome(), key) for key in " /oP?⌘"]
    starts += [(requests.Prepare(mine), key) for key in " aezgrtiSvncmNx/"]
    starts += [(requests.PlayFile(CAST), key) for key in "=BYK"]

    def any_input():
        x = random.randrange(80)
        y = random.randrange(24)
        if random.random() < 0.85:
            return key_events(random.choice(keys))
        kinds = [(events.MouseDown, events.MouseUp), (events.MouseMove,), (events.MouseScrollDown,)]
        return [mouse(kind, x, y) for kind in random.choice(kinds)]

    async def scene(hands):
        for request, key in random.sample(starts, 10):
            await hands.open(request).settle()
            await hands.send(*key_events(key), *(event for _event in range(30) for event in any_input()))
            await hands.pilot.resize_terminal(*random.choice([(80, 24), (120, 36), (40, 10), (12, 4)]))
            await hands.settle()
            assert hands.screen.strip()

    Piloted(None).run(scene)
    assert read_scenario(mine).scenario.title


def test_the_table_starts_without_the_other_screens():
    code = (
        "import sys, tracker.cli, tracker.ui.app, tracker.ui.table.page;"
        "print([name for name in sys.modules if name.startswith(('tracker.ui.screens', 'tracker.ui.widgets'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=CAST.parents[1], timeout=60).strip() == b"[]"


def test_a_usual_fight_starts_without_the_library_for_odd_file_names():
    code = (
        "import sys, pathlib; from tracker.storage.disk.paths import slug;"
        "from tracker.storage.scenario.reading import read_scenario;"
        "slug(read_scenario(pathlib.Path('scenarios/checkpoint.toml')).scenario.title);"
        "print([name for name in sys.modules if name == 'pathvalidate'])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=CAST.parents[1], timeout=60).strip() == b"[]"


def test_russian_hints_show_the_cyrillic_letter_until_a_setting_says_otherwise():
    async def scene(hands):
        await hands.type("т")
        assert "ф атака" in hands.screen
        await hands.type("ф")
        assert "ц оружие" in hands.screen
        await hands.type("⎋Зр⎋")
        assert "a атака" in hands.screen

    set_language("ru")
    Piloted().run(scene, (120, 36))
    assert read_settings()[0].latin_keys


def test_a_russian_log_is_painted_before_the_dictionary_comes_and_again_after(monkeypatch):
    asked = Event()
    came = Event()
    monkeypatch.setattr("tracker.text.language.word_forms.is_loaded", came.is_set)
    monkeypatch.setattr("tracker.ui.router.screen.warm_up", lambda: (asked.set(), came.wait(20)))

    async def scene(hands):
        await hands.type("n:kill Ida⏎")
        assert await asyncio.to_thread(asked.wait, 20)
        assert "Ida УБИТ" in hands.screen and "УБИТА" not in hands.screen
        came.set()
        await hands.pilot.app.workers.wait_for_complete()
        await hands.pilot.pause()
        assert "Ida УБИТА" in hands.screen

    set_language("ru")
    Piloted().run(scene, (120, 36))


def test_the_palette_finds_a_title_by_some_of_its_letters():
    hands = Piloted()
    hands.run(lambda hands: hands.type("n⌘end trn⏎"))
    assert hands.commands == ["start", "next"]
