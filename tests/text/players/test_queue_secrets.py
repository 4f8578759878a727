"""Secrets that the queue, or a secret effect's cost in actions, could give away; and what a post must own up to."""

import pytest

from tests.support import Fight
from tests.text.exports.test_posts import post, section
from tracker.text.players.view import PlayersView

SLOW = "[condition.sluggish]\nactions = 1\n"


def queued(*lines):
    return Fight("start; next; next", ask="players").play(";".join(["attack Ida", *lines]))


@pytest.mark.parametrize(
    "lines",
    [
        ("add Vampire side=gang hidden=yes", 'attack Ida aim "the Vampire bite"'),
        ("add Vampire side=gang alias=Stranger", 'attack Ida aim "the Vampire bite"'),
        ("set Troll name=Vampire hidden=yes", 'attack Ida aim "the Vampire bite"'),
        ("add Vampire side=gang hidden=yes", 'attack Ida aim "the Vampire bite"', "reveal Vampire"),
    ],
)
def test_a_queued_command_does_not_name_one_whom_the_queue_adds_in_secret(lines):
    text = post(queued(*lines))
    assert "bite" in text and "vampire" not in text.lower()


@pytest.mark.parametrize(
    ("change", "told"),
    [("hide Troll", "An attack comes from out of sight"), ("set Troll alias=Shape", "Shape attacks Ida")],
)
def test_nor_an_attacker_whom_it_hides_or_disguises_first(change, told):
    asked = "\n".join(section(post(queued(change, "attack Ida by Troll force")), "WHO ANSWERS"))
    assert told in asked and "Troll" not in asked


def test_the_attack_of_a_hidden_newcomer_is_not_put_on_whoever_has_the_turn_now():
    fight = queued("add Vampire side=gang hidden=yes initiative=13", "next", "attack Ida")
    assert fight.session.agenda.waiting[-1].doer == "Vampire"
    assert post(fight).count("Rolf attacks") == 1


@pytest.mark.parametrize(
    ("lines", "is_masked"),
    [
        (["add Vampire hidden=yes"], True),
        (["add Vampire x2 hidden=yes"], True),
        (["add Vampire alias=Stranger"], True),
        (["add Vampire", "hide Vampire"], True),
        (["add Vampire", "set Vampire alias=Stranger"], True),
        (["add Vampire", "hide Troll"], False),
    ],
)
def test_one_whom_an_event_will_add_in_secret_is_not_named_before_it(lines, is_masked):
    event = f'[[event]]\nname = "dusk"\ndo = {lines}\n'
    fight = Fight('start; effect Ida "bitten by the Vampire"', extra=event)
    text = post(fight)
    assert "bitten by" in text and ("vampire" not in text.lower()) == is_masked
    fight.play('trigger dusk; set all hidden=no alias=none; effect Ida "cursed by the Vampire"')
    assert "cursed by the vampire" in post(fight)


@pytest.mark.parametrize(("count", "who"), [("", "Vampire"), ("x2", "Vampire 1, Vampire 2")])
def test_a_repeating_event_hides_those_whom_it_has_just_added(count, who):
    event = f'[[event]]\nevery = 1\ndo = ["add Vampire {count}", "hide {who}"]\n'
    fight = Fight("start; wait 1 rounds; wait 1 rounds", extra=event)
    assert [one.sheet.hidden for one in fight.state.roster if "Vampire" in one.name] == [True] * (6 if count else 3)
    assert "Vampire" not in post(fight)


@pytest.mark.parametrize("who", ["Nell", "Gnat", "Ida"])
def test_a_secret_limit_on_actions_shows_in_no_count(who):
    def counts(effect):
        fight, seen = Fight(f"start; {effect}", extra=SLOW), []
        for _turn in range(12):
            seen += [
                (each.name, each.actions, each.auxiliary) for each in PlayersView(fight.session.history).standings()
            ]
            fight.play("next")
        return seen

    assert counts(f"effect {who} sluggish secret") == counts("note nothing") != counts(f"effect {who} sluggish")


@pytest.mark.parametrize("word", ["secretly", "in secret", "тайком", "втайне", "секретно"])
def test_an_effect_is_secret_however_that_is_said(word):
    assert Fight(f"effect Ida doomed {word}").state[0].effects[0].secret
    assert Fight(f"effect Ida doomed {word}").state[0].effects[0].name == "doomed"


def test_a_hidden_attackers_blow_is_not_told_as_the_next_ones_deed():
    fight = Fight("hide Rolf; start; next; next")
    post(fight)
    told = section(post(fight.play("attack Ida undefended dice 20 9")), "WHAT HAPPENED")
    assert told[0].startswith("Someone attacks from out of sight. Ida takes ")


@pytest.mark.parametrize("taking_back", ["cancel", "undo"])
def test_a_post_says_that_what_was_asked_is_taken_back_and_says_it_once(taking_back):
    fight = queued()
    post(fight)
    post(fight.play("answer dodge"))
    text = post(fight.play(taking_back))
    assert section(text, "WHO ANSWERS")[0].startswith("Ida: what you were asked to answer is taken back.")
    assert "taken back" not in post(fight.play("next"))


def test_an_answered_question_is_not():
    fight = queued()
    post(fight)
    assert "taken back" not in post(fight.play("answer dodge 20"))


def test_the_gm_alone_is_told_who_else_stood_where_a_grenade_fell():
    fight = Fight("set Rolf, Nell, Seer zone=bar; start; throw lemon at Rolf")
    assert "not caught: Nell" in fight.log and "zone:bar" in fight.log
    assert "caught" not in post(fight)
    assert "caught" not in fight.play("undo; throw lemon at zone:bar").log
