"""A post asks ahead only for a die that is sure to be wanted."""

from pathlib import Path

from msgspec.structs import replace

from tests.support import powered
from tracker.session.players.posting import Posting


def who_answers(fight):
    posting = Posting(fight.session, Path("fight.toml"))
    text = "".join(posting.messages(replace(posting.next_post(), form="text")))
    return text.partition("WHO ANSWERS")[2].partition("\n\n")[0]


def test_nobody_is_asked_for_a_powers_damage_before_they_have_failed_to_resist_it():
    fight = powered("define ability storm needs=30; start", ask="players")
    fight.play("cast storm at Vesta, Bram by Ogre force")
    assert "Bram" in who_answers(fight)
    fight.play("answer 1")
    assert "Vesta" in who_answers(fight)
    assert "Bram" not in who_answers(fight)
