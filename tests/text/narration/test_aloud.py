from tests.support import powered
from tracker.text.language.i18n import speaking
from tracker.text.narration.aloud import read_aloud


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
        "Late arrives.",
        "Bram takes a medium wound and two light wounds from Rat 1.",
        "Vesta dies at the hands of Rat 1.",
        "Rat 2 attacks but does no harm.",
        "Bram moves to the court.",
    ]


def test_it_withholds_what_the_players_must_not_know():
    before = "start; next; next; next; hide Rat 1; set Ogre alias=Shape"
    script = "attack Bram undefended dice 15 8; effect Bram cursed secret; kill Rat 1; down Ogre"
    assert aloud(script, before) == ["Bram takes a medium wound from someone.", "Shape falls."]


def test_many_non_players_are_folded_by_fate():
    script = "add rat x3; kill Rat 1, Rat 2; down Rat 3; wound Rat 4 light; wound Rat 4 severe; effect Rat 5 blind"
    assert aloud(script)[1:] == [
        "Rat 1 and Rat 2 are killed.",
        "Rat 3 falls.",
        "Rat 4 takes a severe wound.",
        "Rat 5 is blind.",
    ]


def test_a_quiet_run_says_so():
    assert (aloud("next"), read_aloud([])) == (["Nobody takes a new wound."], [])


def test_copies_that_move_together_are_counted():
    moves = "; ".join(f"move to court by Rat {number} force" for number in range(1, 6))
    assert aloud(moves, "start; add rat x3") == ["Five Rats move to the court."]


def test_those_who_arrive_one_after_another_share_a_line():
    assert len(aloud("add rat; add rat x2; enter Late", "start")) == 1


def test_one_who_fell_is_not_told_to_miss_afterwards():
    assert aloud("attack Bram undefended dice 2; down Rat 1") == ["Rat 1 falls."]


def test_a_graze_and_a_cloud_can_be_said_in_both_languages():
    script = "wound Bram graze; wound Bram graze; effect Bram blind; fill court with fumes"
    assert aloud(script) == ["The court fills with fumes.", "Bram takes two grazes, and is blind."]
    with speaking("ru"):
        assert aloud(script)[1] == "Bram получает два касательных ранения и слепнет на время."


def test_a_move_keeps_its_place_among_the_deeds_of_the_mover():
    kill = "attack Vesta undefended force dice 15 1"
    wound = "attack Bram undefended force dice 15 8"
    killed = "Vesta dies at the hands of Rat 1."
    wounded = "Bram takes a medium wound from Rat 1."
    moved = "Rat 1 moves to the court."
    assert aloud(f"move to court force; {kill}") == [moved, killed]
    assert aloud(f"{kill}; move to court force") == [killed, moved]
    assert aloud(f"{kill}; move to court force; {wound}") == [killed, moved, wounded]
    assert aloud(f"{kill}; move to court force; down Rat 1") == [killed, moved, "Rat 1 falls."]
