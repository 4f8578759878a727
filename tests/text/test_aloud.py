from tests.support import powered
from tracker.text.aloud import read_aloud


def aloud(script, before="start; next; next; next"):
    fight = powered(before)
    start = len(fight.session.history.steps)
    return [line.text for line in read_aloud(fight.play(script).session.history.steps[start:])]


def test_it_tells_who_was_hit_by_whom_and_how_badly_and_folds_the_misses():
    script = (
        "attack Bram x3 undefended dice 15 15 15 8 15 15; attack Vesta undefended dice 15 1; next;"
        "attack Bram undefended dice 2; attack Bram undefended dice 3; next; move to court by Bram force; wait 1 rounds"
    )
    assert aloud(script) == [
        "Arriving: Late.",
        "Bram → court.",
        "Bram: medium wound (Rat 1), light wound ×2 (Rat 1).",
        "Vesta: dies (Rat 1).",
        "Attacked to no effect: Rat 2.",
    ]


def test_it_withholds_what_the_players_must_not_know():
    before = "start; next; next; next; hide Rat 1; set Ogre alias=Shape"
    script = "attack Bram undefended dice 15 8; effect Bram cursed secret; kill Rat 1; down Ogre"
    assert aloud(script, before) == ["Bram: medium wound (someone).", "Shape: falls."]


def test_many_non_players_are_folded_by_fate():
    script = "add rat x3; kill Rat 1, Rat 2; down Rat 3; wound Rat 4 light; wound Rat 4 severe; effect Rat 5 blind"
    assert aloud(script)[1:] == ["Dead: Rat 1, Rat 2.", "Down: Rat 3.", "Severe wound: Rat 4.", "Blind: Rat 5."]


def test_a_quiet_run_says_so():
    assert (aloud("next"), read_aloud([])) == (["Nobody is hurt."], [])


def test_copies_that_move_together_are_counted():
    moves = "; ".join(f"move to court by Rat {number} force" for number in range(1, 6))
    assert aloud(moves, "start; add rat x3") == ["Five Rats → court."]
