"""The mask on the GM's words, and what it must leave alone."""

import subprocess
import sys
from contextlib import suppress
from random import Random

import pytest

from tests.generators import random_line, random_scenario
from tests.support import CAST, Fight
from tests.ui.driving import Hands
from tracker.errors import CommandError
from tracker.fight.commands import Say
from tracker.session import Session
from tracker.text.exports.documents import export
from tracker.text.players.view import PlayersView

PEOPLE = """
[[combatant]]
name = "Specimen 9"
hidden = true
[[combatant]]
name = "Doctor Voss"
alias = "A beggar"
[[combatant]]
name = "Fire Elemental"
hidden = true
[[combatant]]
name = "Will"
hidden = true
[[combatant]]
name = "Vampire"
alias = "Waiter"
count = 2
[[combatant]]
name = "Guard"
count = 3
[[combatant]]
name = "Куратор"
hidden = true
[[combatant]]
name = "Фёдор"
alias = "Незнакомка"
[[combatant]]
name = "Старый страж ворот"
hidden = true
[[combatant]]
name = "Лёва"
forms = ["Лёва", "Льва", "Льву", "Льва", "Львом", "Льве"]
hidden = true
[[combatant]]
name = "魔王"
hidden = true
"""


@pytest.fixture(scope="module")
def view():
    return PlayersView(Fight("hide Guard 2; start; set Specimen 9 name=Hunter", extra=PEOPLE).session.history, "en")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("The Specimen is loose!", "Someone is loose!"),
        ("run from specimen-9's claws, or the HUNTER", "run from someone's claws, or someone"),
        ("ask voss, Dr. Voss or the Doctor Voss", "ask A beggar, Dr. A beggar or A beggar"),
        ("an elemental wakes", "someone wakes"),
        ("Will is here", "Someone is here"),
        ("two Vampires, and Vampire 2 bows", "two Waiters, and Waiter 2 bows"),
        ("Guard 2 wakes Guard 3", "Someone wakes Guard 2"),
        ("Защищайте Куратора", "Защищайте кого-то"),
        ("идите за КУРАТОРОМ к куратору", "идите за кем-то к кому-то"),
        ("Федор улыбается", "Незнакомка улыбается"),
        ("укус Фёдора", "укус Незнакомки"),
        ("держите Фе\u0308\u0301дора", "держите Незнакомку"),
        ("спроси у старого стража ворот", "спроси у кого-то"),
        ("говорит со стражем", "говорит с кем-то"),
        ("отдай Льву", "отдай кому-то"),
        ("见魔王了", "见someone了"),
    ],
)
def test_a_secret_name_is_found_however_it_is_written(view, typed, read):
    assert view.words(typed) == read


@pytest.mark.parametrize(
    "text",
    [
        "Fire! I will call a doctor",
        "the guards guard Guard 1",
        "a vampiric, elementary hunt for 9 species",
        "у старых ворот курят кураторскую трубку, страшно",
        "федерация стреляет влево",
    ],
)
def test_innocent_words_are_left_alone(view, text):
    assert view.words(text) == text


def names(fight):
    return [one.name for one in PlayersView(fight.session.history).state.lineup()]


def log(fight):
    view = PlayersView(fight.session.history)
    return [line.text.strip().replace("\u00a0", " ") for played in view.steps for line in view.narrate(played)]


def test_a_label_gives_away_an_owner_but_not_a_kind():
    fight = Fight('add Rat x2 hidden=yes; add Rat King; hide Rolf; set Nell name="Rolf\'s dog"; start')
    assert {"Rat King", "Someone's dog"} < set(names(fight))


def test_a_label_is_fixed_when_it_is_first_seen():
    fight = Fight("add Guard x3 initiative=1; start; wound Guard 2 medium; hide Guard 1")
    assert (names(fight)[-2:], log(fight)[-1]) == (["Guard 2", "Guard 3"], "Guard 2: MEDIUM WOUND, bleeding")


def test_aliased_copies_are_numbered_but_a_lone_one_betrays_no_others():
    assert names(Fight("add Spy x2 alias=Waiter initiative=1; start"))[-2:] == ["Waiter 1", "Waiter 2"]
    fight = Fight("add Spy x2 alias=Waiter initiative=1; hide Spy 1; start")
    assert names(fight)[-1] == "Waiter"
    assert names(fight.play("reveal Spy 1"))[-2:] == ["Waiter 2", "Waiter"]
    assert names(Fight("add Cook x2 initiative=1; set Seer alias=Cook; start"))[-3:] == ["Cook 3", "Cook 1", "Cook 2"]


def test_a_reveal_does_not_unmask_what_was_read():
    fight = Fight("hide Rolf; start; complicate Rolf aims; reveal Rolf; complicate Rolf fires")
    assert log(fight)[2::2] == ["Complication: Someone aims", "Complication: Rolf fires"]


def test_no_round_is_told_that_never_began():
    fight = Fight("remove Gnat; hide Seer; start; next; next; next; next")
    assert log(fight)[-1] == "▶ Ida"
    assert not any("Round 2" in line for line in log(fight.play("end")))
    assert "Round 2" not in export(fight.session.history, "markdown", True)


def test_what_a_player_needs_is_never_an_enemys_total():
    lines = log(Fight("start; attack Ida dodge by Rolf force dice 18 2 20; attack Nell undefended dice 2"))
    assert [line for line in lines if "needs" in line] == ["Ida: attack 2 +2 dex +2 guns = 6, needs 11: miss"]


def test_enemies_wounds_can_be_withheld_from_then_on():
    fight = Fight(
        "start; wound Rolf light; rule secret_wounds=yes; attack Rolf dice 15 2 9; wound Nell light; kill Seer"
    )
    assert [line for line in log(fight) if "wound" in line.lower() or "DEAD" in line] == [
        "Rolf: light wound",
        "Nell: light wound",
        "Seer: DEAD",
    ]
    view = PlayersView(fight.session.history)
    wounds = {each.name: each.wounds for each in view.standings()}
    assert (wounds["Rolf"], len(wounds["Nell"]), view.state[3].wounds, len(fight.wounds("Rolf"))) == (None, 1, (), 2)
    assert "Rolf: unharmed" not in export(fight.session.history, "text", True)


def test_the_gm_is_shown_just_the_lines_that_the_mask_changed():
    history = Fight('hide Rolf; start; say hello; effect Ida "marked by Rolf"').session.history
    view = PlayersView(history)
    assert [[line.text for line in view.reworded(played)] for played in history.steps[2:]] == [
        [],
        ["Ida: marked by someone"],
    ]


@pytest.mark.parametrize("seed", range(5))
def test_a_kept_view_is_as_a_new_one_and_only_adds_lines_until_someone_is_hidden(seed):
    random = Random(seed)
    session = Session.new(random_scenario(random), seed).played_on(["start"])
    view, lines = PlayersView(session.history), []
    more = ["undo", "undo", "redo", "drop 3", "set {who} alias=Mask", "set {who} alias=none", "rule secret_wounds=yes"]
    for _line in range(80):
        line, before, edition = random_line(random, session.state, more * 3), session.state, view.edition
        with suppress(CommandError):
            session.execute(line)
            if random.random() < 0.2:
                session.submit(Say(" and ".join(one.name for one in session.state.roster[:7])))
        view.refresh()
        old, lines = lines, [each.text for played in view.steps for each in view.narrate(played)]
        secrets = [
            {(one.id, one.sheet.hidden) for one in state.roster if one.sheet.hidden or one.sheet.alias}
            for state in (before, session.state)
        ]
        if view.edition == edition or not (line.startswith(("undo", "redo", "drop")) or any(secrets)):
            assert lines[: len(old)] == old, line
    new = PlayersView(session.history)
    assert (lines, view.state) == ([each.text for played in new.steps for each in new.narrate(played)], new.state)


def test_an_english_fight_masks_without_the_russian_dictionary():
    program = f"""
import sys
from pathlib import Path
from tracker.session import Session
from tracker.storage.scenario import read_scenario
from tracker.text.exports import export
session = Session.new(read_scenario(Path({str(CAST)!r})).scenario, 1)
session.played_on(["start", "add Old Hunter hidden=yes", "say the hunter!"])
print("someone!" in export(session.history, "text", True), "pymorphy3" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["True", "False"]


def test_the_table_shows_the_gm_both_labels_and_both_lines():
    hands = Hands().press(":add Guard x2 initiative=1⏎:hide Guard 1⏎nyrun, Guard 2⏎")
    assert "“Guard 1”" in hands.shows("order", 60, 20).split("Guard 2")[1]
    assert hands.shows("log", 60, 20).endswith("“run, Guard 2”\n  Players read: Ida: “run, Guard 1”")
