"""Each key of the table and the replay does what it did when it was released.

The results were taken from the release itself. A row is never changed to suit new code.
"""

from itertools import count
from pathlib import Path

import pytest

from tests.support import POWERS, Fight, cast, powers
from tests.ui.driving import EVENTS, SAVE, Piloted, saved
from tests.ui.key_rows import KeyTrial, keys_in, keys_needed
from tracker.session.players.seats import seats
from tracker.storage.disk.paths import bundled_folder
from tracker.storage.scenario import read_scenario
from tracker.ui import requests
from tracker.ui.replay import Replay
from tracker.ui.table.registry import ACTIONS

# The script that leads to each moment. In `powers.toml` the order is Vesta, Bram, Ogre, Rat 1 and Rat 2.
MOMENTS = {
    "set-up": "",
    "fight": "start",
    "enemy's turn": "start; set Vesta, Bram defence=never; set template:rat actions=1; next; next; next",
    "after a shot": "start; next; attack Ogre with gun mod -9",
    "next undone": "start; next; undo",
    "in cover": "start; cover",
    "waiting": "start; attack Ogre",
    "no actions left": "start; next; attack Ogre with gun mod -9; act waits; act waits",
    "wounded": "start; wound Ogre light; wound Bram light",
    "severe wound": "start; wound Ogre severe",
    "a body": "start; next; kill Vesta",
    "crowd": "add rat x20; start",
    "long": "start; note first" + "; note more" * 20,
    "sent": "start",
    "companions": "start",
    "holding": "start; hold Ida breath",
    "tutorial": "start",
    "tutorial over": "start; end",
}
REPLAYED = (
    "start; kill Rat 2; next; note rain; attack Ogre; next; next; wound Ogre severe; next; next; next; next; next"
)

# The moment, what is typed first, the keys, what finishes their form, and the result.
# In a result, + is a command given and - one taken back.
RELEASED = [
    ("set-up", "", "enter n т space", "", "+start"),
    ("fight", "", "n т space", "", "+next"),
    ("enemy's turn", "", "ctrl+t ctrl+е", "", "+attack Vesta with gun x3, +next"),
    ("enemy's turn", "", "ctrl+a ctrl+ф end", "", "+attack Vesta with gun x3, +next, +attack Vesta with gun x3, +next"),
    ("enemy's turn", "", "%", "2⏎", "+attack Bram with gun x3, +next"),
    ("fight", "", "O Щ", "", "+ready"),
    ("fight", "", "d в", "3⏎", "+delay after Ogre"),
    ("fight", "", "Z Я", "⏎", "+wait 3 minutes"),
    ("fight", "", "Q Й", "", "+end"),
    ("fight", "", "a ф", "4⏎", "+attack Rat 1 with needle"),
    ("after a shot", "", "r к", "", "+attack Ogre with gun mod -9"),
    ("fight", "", "g п", "2⏎", "+throw fog at zone:court"),
    ("fight", "", "' э", "24⏎", "+cast daze at Rat 1"),
    ("fight", "", "m ь", "2⏎", "+move to court"),
    ("fight", "", "c с", "", "+cover Vesta"),
    ("in cover", "", "c с", "", "+uncover Vesta"),
    ("after a shot", "", "l д", "", "+reload gun"),
    ("fight", "", "t е", "waves⏎", "+act waves"),
    ("fight", "", "y н", "Halt⏎", "+say Halt"),
    ("companions", "", "s ы", "⏎", "+summon Cat"),
    ("companions", "", "S Ы", "⏎", "+recall Gnat"),
    ("companions", "", "p з", "⏎", "+use Ida replication"),
    ("fight", "", "ctrl+g ctrl+п", "12⏎", "+give needle from Vesta to Bram"),
    ("fight", "3", "f а", "⏎", "+fear Ogre"),
    ("fight", "3", "k л", "⏎", "+check Ogre strength vs 11"),
    ("fight", "", "v м", "⏎", "+contest Vesta vs Ogre"),
    ("companions", "", "h р", "⏎", "+hold Ida blink"),
    ("holding", "", "H Р", "⏎", "+release Ida all"),
    ("fight", "", "G П", "2⏎", "+blast fog at zone:court"),
    ("fight", "3", "j о", "⏎", "+hurt Ogre lethality 3"),
    ("fight", "", "*", "⏎", "+roll d20"),
    ("fight", "", "D В", "", "dice: players"),
    ("after a shot", "", "u г ctrl+z ctrl+я", "", "-attack Ogre with gun mod -9"),
    ("next undone", "", "U Г ctrl+y ctrl+н", "", "+next"),
    ("after a shot", "", "R К", "", "rerolls: 1"),
    ("after a shot", "", "left [ х", "x⏎", "-attack Ogre with gun mod -9"),
    ("after a shot", "", "< Б", "⏎Nearly⏎⏎", "-attack Ogre with gun mod -9, +note early, +attack Ogre with gun mod -9"),
    ("after a shot", "", "{ Х", "⏎⏎", "-attack Ogre with gun mod -9"),
    ("no actions left", "l", "!", "", "+reload gun force"),
    ("waiting", "", "] ъ", "", "mode: None"),
    ("waiting", "]", "] ъ", "", "mode: DicePrompt"),
    ("waiting", "]", "} Ъ", "x", "waiting: 0"),
    ("fight", "2", "> Ю", "c", "plans: 1, selects: nobody"),
    ("fight", "2>cn", "right", "", "+cover Bram, plans: 0"),
    ("severe wound", "", "o щ", "", "+down Ogre"),
    ("severe wound", "", "b и", "", "+amend Ogre 1 limb"),
    ("fight", "3", "w ц", "⏎", "+wound Ogre light"),
    ("wounded", "3", "A Ф", "v⏎", "+amend Ogre 1 graze"),
    ("wounded", "3", "W Ц", "⏎", "+heal Ogre 1"),
    ("wounded", "2", "T Е", "", "+treat Bram"),
    ("fight", "3", "e у", "dazed⏎", "+effect Ogre dazed"),
    ("fight", "3", "E У", "⏎", "+clear Ogre knitting"),
    ("fight", "3", "x ч", "", "+down Ogre"),
    ("fight", "3x", "x ч", "", "+up Ogre"),
    ("fight", "3", "X Ч", "", "+kill Ogre"),
    ("fight", "3", "_", "", "+surrender Ogre"),
    ("fight", "", "ctrl+e ctrl+у", "⏎", "+rest Vesta, Bram"),
    ("fight", "", "+", "rat⏎", "+add rat"),
    ("fight", "", "- delete", "", "+remove Vesta"),
    ("fight", "", "I Ш", "⏎", "+enter Late"),
    ("fight", "3", "L Д", "", "+leave Ogre"),
    ("fight", "", "=", "", "asks EditSheet"),
    ("fight", "3", "i ш", "7⏎", "+init Ogre 7"),
    ("fight", "3", "z я", "", "+hide Ogre"),
    ("fight", "3z", "z я", "", "+reveal Ogre"),
    ("fight", "", "` ё", "⏎", "+trigger alarm"),
    ("fight", "", "~ Ё", "⏎", "+skip alarm"),
    ("fight", "", "F А", "⏎", "+field antimagic on"),
    ("fight", "", "(", "⏎", "+fill gate with fog"),
    ("fight", "", ")", "⏎", "+vent crypt"),
    ("fight", "", "C С", "jam⏎", "+complicate jam"),
    ("fight", "", "N Т", "rain⏎", "+note rain"),
    ("fight", "", "ctrl+n ctrl+т", "", "asks EditDefinition"),
    ("fight", "", "ctrl+r ctrl+к", "", "asks EditRules"),
    ("fight", "4", "up", "", "selects: Ogre"),
    ("fight", "", "down", "", "selects: Bram"),
    ("fight", "", "3", "", "selects: Ogre"),
    ("fight", "3", "escape", "", "selects: nobody"),
    ("fight", "", "# №", "c", "selects: Ogre"),
    ("crowd", "", "ctrl+f ctrl+а", "", "unfolded: True"),
    ("fight", "", "\\", "2m⏎", "+move to court"),
    ("fight", "", '" Э', "", "mode: Pager"),
    ("fight", "", "tab", "", "mode: WholeLog"),
    ("long", "", "pageup", "", "log scrolled: True"),
    ("long", "⇞", "pagedown", "", "log scrolled: False"),
    ("long", "", "/ .", "first⏎", "log scrolled: True"),
    ("fight", "", "V М", "", "asks Simulate"),
    ("fight", "", "B И", "", "asks ShowSummary"),
    ("fight", "", "Y Н", "", "asks Export"),
    ("fight", "", "K Л", "", "asks CarryOn"),
    ("fight", "", "@ ctrl+w ctrl+ц", "", "mode: LinksView"),
    ("fight", "", "ctrl+o ctrl+щ", "", "mode: PostView"),
    ("fight", "", "J О", "", "asks ReplayFile"),
    ("fight", "", ": ж Ж ;", "next⏎", "+next"),
    ("fight", "", "ctrl+s ctrl+ы", "⌧other.toml⏎", "saved as: other.toml"),
    ("tutorial", "", "ctrl+l ctrl+д", "", "lesson: False"),
    ("tutorial", "", "ctrl+x ctrl+ч", "", "lesson: log"),
    ("tutorial over", "", "ctrl+l ctrl+д", "", "lesson: False"),
    ("fight", "", "M Ь", "", "asks GoHome"),
    ("fight", "", "P З", "", "asks ShowSettings"),
    ("fight", "", "ctrl+p ctrl+з", "", "asks ShowPalette"),
    ("fight", "", "q й", "", "asks Quit"),
    ("fight", "", "ctrl+q ctrl+c", "", "asks Quit"),
    ("fight", "", "? , f1", "", "asks ShowHelp"),
]
ADDED_SINCE = [
    ("enemy's turn", "", "ctrl+d ctrl+в", "", "+attack Vesta with gun x3, +next, +attack Vesta with gun x3, +next"),
    ("fight", "", "ctrl+k ctrl+л", "leaps⏎", '+stunt "leaps" strength vs 11'),
    ("a body", "1", "& ctrl+l ctrl+д", "⏎", "+loot Vesta to Bram"),
    ("tutorial", "2X", "&", "", "mode: LootForm"),
    ("fight", "", "$ f4", "rope⏎", "+gain Vesta, Bram rope"),
    ("sent", "", "ctrl+u ctrl+г", "", "+attack Ogre with needle, sent: 0"),
    ("sent", "", "ctrl+b ctrl+и", "", "mode: ReadingList"),
    ("sent", "", "ctrl+x ctrl+ч", "", "sent: 0"),
]
# Here the moment is the number of commands shown.
RELEASED_IN_REPLAY = [
    (5, "", "right", "", "at: 6"),
    (5, "", "left", "", "at: 4"),
    (5, "", "n т", "", "at: 7"),
    (5, "", "N Т", "", "at: 4"),
    (5, "", "r к", "", "at: 14"),
    (12, "", "R К", "", "at: 2"),
    (5, "", "m ь", "", "at: 6"),
    (12, "", "b и", "", "at: 9"),
    (5, "", "home", "", "at: 0"),
    (5, "", "end", "", "at: 14"),
    (5, "", "g п", "3⏎", "at: 3"),
    (5, "", "space", "", "seconds a step: 1.0"),
    (5, " ", "+ =", "", "seconds a step: 0.5"),
    (5, " ", "-", "", "seconds a step: 2.0"),
    (5, "", "p з", "", "asks Play"),
    (5, "3", "up", "", "selects: nobody"),
    (5, "", "down", "", "selects: Ogre"),
    (5, "", "3", "", "selects: Ogre"),
    (5, "3", "escape", "", "selects: nobody"),
    (5, "", "# №", "c", "selects: Ogre"),
    (5, "", "ctrl+f ctrl+а", "", "unfolded: True"),
    (5, "", "\\", "", "mode: ZoneView"),
    (5, "", '" Э', "", "mode: Pager"),
    (5, "", "tab", "", "mode: WholeLog"),
    (12, "", "pageup", "", "log scrolled: True"),
    (12, "⇞", "pagedown", "", "log scrolled: False"),
    (0, "", "/ .", "rain⏎", "at: 5"),
    (5, "", "B И", "", "asks ShowSummary"),
    (5, "", "Y Н", "", "asks Export"),
    (5, "", "K Л", "", "asks CarryOn"),
    (5, "", "M Ь", "", "asks GoHome"),
    (5, "", "P З", "", "asks ShowSettings"),
    (5, "", "ctrl+p ctrl+з", "", "asks ShowPalette"),
    (5, "", "q й", "", "asks Quit"),
    (5, "", "? , f1", "", "asks ShowHelp"),
]


@pytest.fixture(scope="module")
def scenarios():
    tutorial = read_scenario(bundled_folder() / "tutorial.toml").playable
    others = {"companions": cast(), "holding": cast(), "tutorial": tutorial, "tutorial over": tutorial}
    return dict.fromkeys(MOMENTS, powers(EVENTS)) | others


def view_facts(page):
    return {
        "selects": "nobody" if page.pinned is None else page.selected.name,
        "mode": page.mode and type(page.mode).__name__,
        "log scrolled": page.log.anchor is not None,
        "unfolded": page.view("order", 38, 10).extent.total > 20,
    }


def table_facts(trial):
    table = trial.page
    agenda = table.session.agenda
    lesson = table.lesson
    return {
        "commands": trial.commands,
        "rerolls": sum(played.rerolls for played in table.steps),
        "sent": len(table.phones.receiver.inbox.items),
        "waiting": len(agenda.waiting),
        "plans": len(agenda.plans),
        "dice": trial.app_state.settings.dice,
        "saved as": table.session.journal.path.name,
        "lesson": lesson and lesson.is_shown and lesson.step.name,
        **view_facts(table),
    }


def replay_facts(trial):
    replay = trial.page
    return {"at": replay.position, "seconds a step": replay.tick_interval, **view_facts(replay)}


def wrong_at_the_table(rows, scenarios):
    seeds = count(2)

    def begin(trial, moment):
        # The lesson remembers its progress by the fight's seed.
        seed = next(seeds) if moment.startswith("tutorial") else 1
        fight = Fight("", scenario=scenarios[moment], seed=seed, ask="everyone" if moment == "waiting" else "nobody")
        trial.app_state.settings.dice = "table" if moment == "waiting" else "tracker"
        trial.swap_page(requests.Play(fight.play(MOMENTS[moment]).session))
        Path("other.toml").unlink(missing_ok=True)
        if moment == "sent":
            inbox = trial.page.phones.receiver.inbox
            inbox.add_line(next(iter(seats(fight.session.history))), 0, "I shoot the ogre")

    return KeyTrial(begin, table_facts, POWERS).wrong_results(rows)


def test_each_released_key_of_the_table_does_what_it_did(scenarios):
    assert wrong_at_the_table(RELEASED, scenarios) == []


def test_each_key_added_since_does_its_work(scenarios):
    assert wrong_at_the_table(ADDED_SINCE, scenarios) == []


def test_each_released_key_of_the_replay_does_what_it_did():
    session = Fight(f"add rat x20; {REPLAYED}", scenario=powers()).session
    session.save_to(SAVE)
    session.close()

    def begin(trial, moment):
        trial.swap_page(requests.ReplayFile(SAVE))
        trial.page.go_to_step(moment)

    assert KeyTrial(begin, replay_facts, requests.ReplayFile(SAVE)).wrong_results(RELEASED_IN_REPLAY) == []


def test_every_key_has_a_row():
    assert keys_needed(ACTIONS) - keys_in(RELEASED, ADDED_SINCE) == set()
    # Enter has a test of its own.
    assert keys_needed(Replay.actions) - keys_in(RELEASED_IN_REPLAY) - {"enter"} == set()


def test_enter_shows_the_whole_sheet_in_a_replay():
    saved("start")

    async def scene(hands):
        await hands.type("1⏎")
        assert "derringer" in hands.screen and hands.page.mode is not None
        await hands.type("⏎")
        assert hands.page.mode is None

    Piloted(requests.ReplayFile(SAVE)).run(scene)


def test_enter_shows_the_whole_sheet_and_a_stray_one_costs_no_key():
    async def scene(hands):
        await hands.type("n")
        for closing in "⏎⎋q":
            await hands.type("1⏎")
            # The sheet's first weapon and its last ability.
            assert "needle" in hands.screen and "storm" in hands.screen and hands.page.mode is not None
            await hands.type(closing)
            assert (hands.page.mode, hands.commands, hands.is_closed) == (None, ["start"], False)
        await hands.type("⏎a4⏎")
        assert hands.commands == ["start", "attack Rat 1 with needle"]

    Piloted(POWERS).run(scene, size=(120, 36))
