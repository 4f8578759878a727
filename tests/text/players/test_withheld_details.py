"""Single things that are kept from the players, each beside what they do see."""

import pytest

from tests.support import Fight, powered
from tracker.text.exports.documents import export
from tracker.text.players.view import PlayersView


def read_by_players(fight, language="en"):
    return export(fight.session.history, "text", for_players=True, language=language).replace("\u00a0", " ")


def as_seen(fight, name):
    return next(one for one in PlayersView(fight.session.history).state.lineup() if one.name == name)


def test_players_know_their_own_initiative_and_nobody_elses():
    fight = Fight()
    assert as_seen(fight, "Ida").initiative == 18
    assert as_seen(fight, "Rolf").initiative is None
    assert as_seen(fight, "Nell").initiative is None


def test_words_agree_with_a_disguise_and_not_with_who_wears_it():
    fight = Fight("set Nell gender=feminine alias=Незнакомец; start; kill Nell")
    text = read_by_players(fight, "ru").lower()
    assert "убит" in text
    assert "убита" not in text


@pytest.mark.parametrize(
    "line",
    [
        "attack Bram dodge by Ogre force dice =11 15",
        "attack Bram with unarmed counter by Ogre force dice =11 15 20",
        "set Vesta toughness_rank=medium; attack Vesta undefended by Ogre force dice =11 15 20",
        "check Ogre spirit vs Bram spirit dice =11 15",
        "cast seize at Bram by Ogre force dice =11 15",
    ],
)
def test_an_enemys_total_is_not_given_as_what_a_roll_needs_even_when_it_is_11(line):
    fight = powered(f"start; {line}")
    assert "needs 11" in fight.log
    assert "needs" not in read_by_players(fight)


def test_the_games_own_11_is_given():
    assert "needs 11" in read_by_players(Fight("start; fear Ida dice 15"))


def test_a_friend_in_disguise_has_its_wounds_withheld_as_an_enemy_has():
    assert "medium" in read_by_players(Fight("start; wound Nell medium", "secret_wounds = true"))
    disguised = Fight("set Nell alias=Stranger; start; wound Nell medium", "secret_wounds = true")
    assert "medium" not in read_by_players(disguised)


def test_the_scores_of_a_contest_are_withheld():
    fight = Fight("start; contest Ida vs Troll dice 4 8")
    assert "17" in fight.log.splitlines()[-1]
    assert "17" not in read_by_players(fight)


def test_a_surname_of_three_letters_gives_a_hidden_one_away():
    fight = Fight('set Troll name="Doctor Orr" hidden=yes; start; say ask Orr')
    assert "ask someone" in read_by_players(fight)


def test_a_copy_in_disguise_leaves_no_gap_in_the_numbers():
    fight = Fight("add Guard x2 initiative=1; set Guard 1 alias=Stranger; start")
    names = [one.name for one in PlayersView(fight.session.history).state.lineup()]
    assert names[-2:] == ["Stranger", "Guard 1"]


def awaited_as_the_ogre_burns(effect):
    fight = powered(f"start; effect Ogre {effect}; next; next")
    fight.session.run_line("next", "everyone")
    assert fight.session.question.name == "Ogre"
    return [question.name for question in PlayersView(fight.session.history).waiting]


def test_the_wait_for_a_die_does_not_betray_an_enemys_secret_condition():
    assert awaited_as_the_ogre_burns("alight") == ["Ogre"]
    assert awaited_as_the_ogre_burns("alight secret") == []


def test_one_whom_the_queue_will_add_hidden_and_then_reveal_is_not_named_yet():
    fight = Fight("start; next; next", ask="players")
    fight.play('attack Ida; add Vampire side=gang hidden=yes; reveal Vampire; attack Ida aim "the Vampire bite"')
    told = "".join(line.text for line in PlayersView(fight.session.history).asked()[-1].cause)
    assert "bite" in told
    assert "Vampire" not in told
