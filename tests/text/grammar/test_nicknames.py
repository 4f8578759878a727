"""A nickname counts as the name: in commands, in files, in the players' mask and in the next fight."""

from pathlib import Path

import pytest

from tests.support import Fight
from tracker.storage.campaign.party import sheet_table, with_secret_names
from tracker.storage.scenario.reading import read_scenario
from tracker.text.exports import export
from tracker.text.grammar.completion import completions


@pytest.mark.parametrize("typed", ["Железяка", "Железяку", "Железякой", "tin man"])
def test_a_nickname_names_its_bearer_in_any_case(typed):
    fight = Fight(f"set Rolf nicknames=Железяка, Tin Man; kill {typed}")
    assert [one.name for one in fight.state.roster if one.condition == "dead"] == ["Rolf"]


def test_a_name_wins_over_a_nickname_and_copies_are_numbered():
    fight = Fight("set Rolf nicknames=Troll; add Imp x2 nicknames=Brat; kill Troll, Brat 2")
    assert [one.name for one in fight.state.roster if one.condition == "dead"] == ["Troll", "Imp 2"]


def test_a_weapon_has_nicknames_and_they_are_completed():
    fight = Fight("define weapon foil nicknames=Needle; set Rolf nicknames=Rusty; start; attack Rolf with needle")
    assert "Ida attacks Rolf (foil)" in fight.log
    assert completions("attack Rus", fight.state)[1] == ["Rusty"]


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("", "Get Rusty"),
        ("hide Rolf", "Get someone"),
        ("hide Rolf; set Rolf nicknames=none", "Get someone"),
        ("set Rolf alias=Shape", "Get Shape"),
        ('set Rolf alias="Big Rusty Thing"', "Get Rusty"),
    ],
)
def test_a_nickname_is_as_secret_as_the_name(script, told):
    fight = Fight(f"set Rolf nicknames=Rusty; start; say Get Rusty; {script}".rstrip("; "))
    assert told in export(fight.session.history, "text", for_players=True)


def test_so_is_that_of_one_whom_an_event_will_add():
    event = '[[event]]\nname = "dusk"\ndo = ["add Vampire nicknames=Fangs", "hide Fangs"]\n'
    assert "Get someone" in export(Fight("start; say Get Fangs", extra=event).session.history, "text", for_players=True)


def test_the_next_fight_keeps_nicknames_handles_and_their_secrets():
    fight = Fight(
        "set Ida nicknames=Red handle=@i; set Rolf nicknames=Rusty hidden=yes; wound Ida light at Rusty's bite"
    )
    ida = fight.state[0]
    table = with_secret_names(sheet_table(fight.state, ida, [ida]), fight.session.history.opening, fight.state, ida)
    assert (list(table["nicknames"]), table["handle"], table["secret_names"]) == (["Red"], "@i", ("Rusty",))


@pytest.mark.parametrize(("nickname", "warned"), [("Imp", "already the name"), ("Brat", "could mean either")])
def test_a_clash_is_warned_of(nickname, warned):
    path = Path("clash.toml")
    imps = '[[combatant]]\nname = "Imp"\ncount = 2\nnicknames = "Brat"\n'
    path.write_text(f'{imps}[[combatant]]\nname = "Bob"\nnicknames = "{nickname}"\n')
    (warning,) = read_scenario(path).warnings
    assert (warned in warning.message, warning.line) == (True, 7)
