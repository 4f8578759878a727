"""Each key of the home screen and of prep does what it did when it was released.

The results were taken from the release itself. A row is never changed to suit new code.
"""

from pathlib import Path

from tests.support import Fight
from tests.ui.driving import SAVE
from tests.ui.key_rows import KeyTrial, keys_in, keys_needed
from tracker.storage.editing.draft import Draft
from tracker.ui import requests
from tracker.ui.screens.home import HomeScreen
from tracker.ui.screens.prep.screen import PrepScreen

SCENARIO = """
[zone]
court = {}

[[combatant]]
name = "Vesta"
side = "watch"

[[combatant]]
name = "Ogre"
side = "pests"

[[combatant]]
name = "Rat"
side = "pests"
count = 3
"""

# What is highlighted, what is typed first, the keys, what is typed after, and the result.
RELEASED_AT_HOME = [
    ("scenario", "", "enter", "", "asks PlayFile"),
    ("running save", "", "enter", "", "asks PlayFile"),
    ("finished save", "", "enter", "", "asks ReplayFile"),
    ("draft", "", "enter", "", "asks Prepare"),
    ("scenario", "", "/ .", "", "opens Search"),
    ("scenario", "", "o щ", "", "opens Open a file…"),
    ("scenario", "", "n т", "", "asks Prepare"),
    ("scenario", "", "e у", "", "asks Prepare"),
    ("running save", "", "r к", "", "asks ReplayFile"),
    ("finished save", "", "p з", "", "asks PlayFile"),
    ("finished save", "", "t е f2", "", "opens Rename"),
    ("finished save", "", "x ч delete", "", "-finished.toml"),
    ("draft", "", "x ч delete", "", "opens Yard"),
    ("running save", "", "down", "", "on: draft"),
    ("draft", "", "up", "", "on: running save"),
    ("draft", "", "home pageup", "", "on: running save"),
    ("scenario", "", "P З", "", "asks ShowSettings"),
    ("scenario", "", "ctrl+p ctrl+з", "", "asks ShowPalette"),
    ("scenario", "", "q й", "", "asks Quit"),
    ("scenario", "", "? , f1", "", "asks ShowHelp"),
]
RELEASED_IN_PREP = [
    ("Rat", "", "a ф", "", "opens Add a combatant"),
    ("edited", "", "s ы ctrl+s ctrl+ы", "", "written: True"),
    ("Rat", "", "V М v м", "", "asks Simulate"),
    ("Rat", "", "p з", "", "asks PlayScenario"),
    ("edited", "", "u г ctrl+z ctrl+я", "", "roster: Vesta Ogre Rat 1 Rat 2 Rat 3"),
    ("undone", "", "U Г ctrl+y ctrl+н", "", "roster: Vesta Ogre Rat 1 Rat 2 Rat 3 Rat 4"),
    ("Rat", "", "n т", "", "opens Make something, or copy it"),
    ("Ogre", "", "e у enter", "", "opens Ogre"),
    ("Ogre", "", "c с", "", "opens A copy of Ogre"),
    ("Rat", "", "z я", "", "opens Rat"),
    ("Rat", "", "Z Я", "", "opens Place a whole side"),
    ("Rat", "", "+ =", "", "roster: Vesta Ogre Rat 1 Rat 2 Rat 3 Rat 4"),
    ("Rat", "", "-", "", "roster: Vesta Ogre Rat 1 Rat 2"),
    ("Rat", "", "g п", "", "opens Gear: Rat"),
    ("Ogre", "", "w ц", "", "roster: Vesta (Ogre) Rat 1 Rat 2 Rat 3"),
    ("Ogre", "", "m ь", "", "opens Move Ogre to"),
    ("Ogre", "", "[ х", "", "roster: Ogre Vesta Rat 1 Rat 2 Rat 3"),
    ("Ogre", "", "] ъ", "", "roster: Vesta Rat 1 Rat 2 Rat 3 Ogre"),
    ("Ogre", "", "x ч delete", "", "roster: Vesta Rat 1 Rat 2 Rat 3, on: Rat"),
    ("Rat", "", "/ .", "", "opens Search"),
    ("Rat", "", "r к", "", "opens House rules"),
    ("Rat", "", "t е", "", "opens Title and notes"),
    ("Rat", "", "i ш", "", "opens Include a party or another file"),
    ("Rat", "", "N Т", "", "opens The next encounter"),
    ("Rat", "", "b и", "", "asks Balance"),
    ("Rat", "", "B И", "", "asks Balance"),
    ("Rat", "", "S Ы", "", "opens Save the scenario"),
    ("Ogre", "", "up", "", "on: Vesta"),
    ("Ogre", "", "down", "", "on: Rat"),
    ("Ogre", "", "home", "", "on: Vesta"),
    ("Ogre", "", "end", "", "on: None"),
    ("Ogre", "", "tab", "", "on: court"),
    ("court", "", "shift+tab", "", "on: Vesta"),
    ("Rat", "", "M Ь", "", "asks GoHome"),
    ("Rat", "", "P З", "", "asks ShowSettings"),
    ("Rat", "", "ctrl+p ctrl+з", "", "asks ShowPalette"),
    ("Rat", "", "q й", "", "asks Quit"),
    ("Rat", "", "? , f1", "", "asks ShowHelp"),
]
ADDED_TO_PREP = [
    ("Rat", "", "I Ш", "", "opens Characters from a spreadsheet"),
]


def scenario_file():
    path = Path("yard.toml").resolve()
    path.write_text(SCENARIO, "utf-8")
    return path


def kind_of(entry):
    if entry.save:
        return "finished save" if entry.save.over else "running save"
    if entry.draft:
        return "draft"
    return "scenario" if entry.scenario else "something else"


def test_each_released_key_of_the_home_screen_does_what_it_did():
    finished = SAVE.with_name("finished.toml")
    for path, script in ((SAVE, "start"), (finished, "start; end")):
        session = Fight(script).session
        session.save_to(path)
        session.close()
    finished_bytes = finished.read_bytes()
    Draft(scenario_file()).set(("title",), "Yard")

    def begin(trial, moment):
        home = trial.top
        if not finished.exists():
            finished.write_bytes(finished_bytes)
            home._reload_entries()
        home._list.go_to([kind_of(entry) for entry in home.choices].index(moment))

    def facts(trial):
        if not finished.exists():
            return {"saves": [SAVE.name]}
        return {"saves": [SAVE.name, finished.name], "on": kind_of(trial.top.current)}

    assert KeyTrial(begin, facts, None).wrong_results(RELEASED_AT_HOME) == []


def test_each_key_of_prep_does_what_it_did():
    def begin(trial, moment):
        prep = trial.top
        prep.draft = Draft(scenario_file(), keeps_unsaved=False)
        if moment in ("edited", "undone"):
            prep.draft.set(("combatant", 2, "count"), 4)
        if moment == "undone":
            prep.action_run("undo")
        prep.choose(prep.draft.entry_of("zone", moment) or prep.draft.entry_of("combatant", moment) or prep.chosen)

    def facts(trial):
        prep = trial.top
        return {
            "roster": " ".join(f"({sheet.name})" if sheet.away else sheet.name for sheet in prep.scenario.combatant),
            "on": prep.chosen and prep.chosen.name,
            "written": Path("yard.toml").read_text("utf-8") != SCENARIO,
        }

    trial = KeyTrial(begin, facts, requests.Prepare(scenario_file()))
    assert trial.wrong_results(RELEASED_IN_PREP + ADDED_TO_PREP) == []


def test_every_key_has_a_row():
    assert keys_needed(HomeScreen.actions) - keys_in(RELEASED_AT_HOME) == set()
    assert keys_needed(PrepScreen.actions) - keys_in(RELEASED_IN_PREP, ADDED_TO_PREP) == set()
