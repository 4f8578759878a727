"""Rule 16.2: a cooldown of N bars an ability for the rest of this turn and its user's next N."""

from tests.support import powered

DAZE = "cast daze at Ogre dice 1 20"


def test_a_cooldown_is_over_after_exactly_that_many_turns():
    fight = powered(f"start; {DAZE}")
    assert fight.refusal(DAZE) == "cooldown"
    assert fight.until("Vesta").refusal(DAZE) == "cooldown"
    assert fight.play("next").state[0].cooldowns == {}
    assert fight.until("Vesta").play(DAZE).rolls("by") == ["Vesta", "Ogre"]
