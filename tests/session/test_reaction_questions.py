"""A player's reaction, and a defence against one, as questions: in each dice mode, and wherever they are asked."""

from contextlib import suppress
from random import Random

import pytest

from tests.generators import fill
from tests.reacting import fired, reacting
from tests.support import Fight
from tracker.errors import CommandError
from tracker.fight.session_commands import Answer
from tracker.session import Session
from tracker.session.players.seat_offers import SeatOffers, Tap
from tracker.session.players.seats import seat_for
from tracker.session.players.standing_orders import ordered_answer
from tracker.storage.saves.links import Links, Orders
from tracker.text.exports.documents import export
from tracker.text.exports.posts import WaitingProgress, post_story
from tracker.text.grammar import write
from tracker.text.language.i18n import speaking
from tracker.text.players.view import PlayersView

HIT_ADA = "next; next; attack Ada undefended dice 15 15"


def asked(fight):
    question = fight.session.question
    return question and (question.name, question.kind)


def post_of(fight):
    session = fight.session
    facts = session.so_far()[1] if session.question else ()
    story = post_story(PlayersView(session.history), 0, WaitingProgress(facts, volley=session.volley_asks()))
    return "\n".join(line.text for section in story.sections for block in section.blocks for line in block)


def phone_of(fight, who=0):
    session = fight.session
    return SeatOffers(session, PlayersView(session.history), Links()), seat_for(session.history, who)


@pytest.mark.parametrize("ask", ["defences", "chosen", "players", "everyone"])
def test_a_player_is_asked_in_every_dice_mode_and_after_a_reopening(ask, tmp_path):
    fight = reacting(HIT_ADA, ask=ask, Ada="thorns")
    fight.session.save_to(tmp_path / "fight.toml", exactly=True)
    fight.session.close()
    fight.session = Session.resume(tmp_path / "fight.toml")
    assert asked(fight) == ("Ada", "reaction")
    assert fight.refusal("answer 12") == fight.refusal("answer dodge") == "choice-wanted"
    fight.play("Ada: yes")
    assert asked(fight) == (("Keeper", "damage") if ask == "everyone" else None)
    if ask == "everyone":
        fight.play("answer 15")
    assert fired(fight) == ["Ada thorns"]
    fight.session.close()


def test_a_script_that_asks_nobody_takes_it_and_one_who_cannot_pay_is_not_asked():
    assert fired(reacting(HIT_ADA, Ada="thorns")) == ["Ada thorns"]
    assert asked(reacting(f"set Ben actions=0; {HIT_ADA.replace('Ada', 'Ben')}", ask="players", Ben="thorns")) is None


def test_leaving_the_dice_to_the_tracker_does_not_leave_it_the_reaction():
    fight = reacting("set Ada armour=30; next; next; attack Ada undefended dice 15", ask="players", Ada="thorns")
    assert asked(fight.play("answer ? rest")) == ("Ada", "reaction")


def test_a_no_holds_through_a_reroll_a_correction_and_a_script():
    fight = reacting(f"set Ada armour=30; set Keeper dexterity=20; {HIT_ADA}; answer no", ask="defences", Ada="thorns")
    step = len(fight.session.history.steps)
    for line in ("reroll", f"insert {step} wound Keeper graze"):
        assert (asked(fight.play(line)), fired(fight)) == (None, [])
    assert "Ada does not react" in fight.log
    script = [line for line in export(fight.session.history, "script").splitlines() if not line.startswith("#")]
    assert Fight(";".join(script), scenario=fight.state.scenario, seed=9).state == fight.state


def test_a_correction_that_makes_a_hit_asks():
    fight = reacting("next; next; attack Ada undefended dice 2", ask="defences", Ada="thorns")
    fight.play(f"correct {len(fight.session.history.steps)} dice 15 15")
    assert asked(fight) == ("Ada", "reaction")
    assert fired(fight.play("answer yes")) == ["Ada thorns"]


def test_a_player_defends_against_a_strike_as_against_any_attack():
    fight = reacting("next; move to porch", ask="players", Keeper="trip")
    assert asked(fight) == ("Ben", "choice")
    assert "Keeper attacks Ben" in post_of(fight) and "trip" not in post_of(fight)
    assert fight.refusal("answer dodge 44") == "bad-die"
    assert fight.refusal("answer counter bow") == "cannot-counter"
    fight.play("answer block 20")
    assert (asked(fight), fight["Ben"]["zone"], fight["Ben"]["actions"]) == (None, "porch", 1)
    assert fight.rolls("kind") == ["attack", "defence"]
    command = fight.session.history.steps[-1].entry.intent
    for language in ("en", "ru"):
        with speaking(language):
            assert fight.play("undo").session.read(write(command, fight.state)).command == command
        fight.play("redo")


def test_an_events_attack_asks_for_a_defence_and_then_for_the_reaction():
    extra = '[[event]]\nname = "ambush"\ndo = ["attack Ada mod 30 by Keeper force"]'
    fight = reacting("set Ada armour=30; trigger ambush", extra, ask="defences", Ada="thorns")
    assert asked(fight) == ("Ada", "choice")
    assert asked(fight.play("answer dodge")) == ("Ada", "reaction")
    fight.session.take_back_answer()
    assert asked(fight) == ("Ada", "choice")
    assert fired(fight.play("answer undefended; answer yes")) == ["Ada thorns"]


def test_a_phone_and_a_post_ask_without_naming_a_hidden_attacker():
    fight = reacting(f"hide Keeper; {HIT_ADA}", ask="players", Ada="thorns")
    post = post_of(fight)
    assert "Ada: reaction “thorns”: answer yes or no." in post and "Keeper" not in post
    offers, seat = phone_of(fight)
    (offer,) = offers.offers(seat)
    assert "Keeper" not in repr(offer) and offer.asked.question.targets == ()
    move = offers.move_for(seat, Tap(offer.id, "no"))
    fight.session.submit(move.command, "players", question=move.question)
    assert (asked(fight), fired(fight)) == (None, [])


def test_players_learn_nothing_of_a_reaction_that_has_not_fired():
    def seen(**abilities):
        return post_of(reacting("attack Imp 1; next; move to porch", ask="players", **abilities))

    assert seen(Keeper="trip") == seen()


def test_a_hidden_reactor_is_not_named_and_a_hidden_mover_raises_no_question():
    fight = reacting("hide Keeper; next; move to porch; answer undefended 15", ask="players", Keeper="trip")
    assert "Keeper" not in post_of(fight) and "reacts" not in post_of(fight)
    assert asked(reacting("hide Keeper; next; next; move to porch", ask="players", Ada="snare")) is None


def test_standing_orders_dodge_a_strike_but_leave_a_reaction_to_the_player():
    def ordered(fight, who):
        orders = {seat_for(fight.session.history, who): Orders(dodges=True, tracker_rolls=True)}
        return ordered_answer(fight.session, Links(is_serving=True, orders=orders))

    assert ordered(reacting(HIT_ADA, ask="players", Ada="thorns"), 0) is None
    assert ordered(reacting("next; move to porch", ask="players", Keeper="trip"), 1).defence.kind == "dodge"


@pytest.mark.parametrize("ask", ["defences", "players"])
def test_a_volley_stops_for_each_reaction_and_keeps_the_dice_that_were_sent(ask):
    setup = "kill Ben; kill Keeper; set Ada armour=30; set side:house dexterity=20 armour=30 actions=1; next; volley"
    fight = reacting(setup, ask=ask, Ada="thorns")
    dice = ", damage 11 12 13 14 15 16" if ask == "players" else ""
    fight.play(f"answer undefended, undefended{dice}")
    assert asked(fight) == ("Ada", "reaction")
    assert "answer yes or no" in post_of(fight)
    offers, seat = phone_of(fight)
    assert offers.volley(seat) is None and offers.offers(seat)[0].command_for("yes") == Answer(who=0, reacts=True)
    assert asked(fight.play("answer yes")) == ("Ada", "reaction")
    assert (asked(fight.play("answer for Ada no")), fight.active, fight["Ada"]["actions"]) == (None, "Ada", 2)
    if dice:
        rolled = [die for step in fight.session.history.steps for die in step.entry.rolled]
        assert [die.face for die in rolled if (die.who, die.kind) == (0, "damage")] == [11, 12, 13, 14, 15, 16]


LINES = (
    "attack {who}|attack {who} with bow x2|attack {who} with mace counter|move to {zone}|move to {zone}|next|next|"
    "throw frag at {who} force|up {who}|trigger ambush|volley|auto|undo|redo|reroll|hide {who}|reveal {who}"
)
ANSWERS = ("answer yes", "answer no", "answer ?", "answer ?", "answer dodge", "answer counter 9", "answer ? rest")


@pytest.mark.parametrize("seed", range(8))
def test_a_fight_full_of_reactions_plays_the_same_after_every_reopening(seed, tmp_path):
    random = Random(seed)
    keys = ["thorns", "spite", "harden", "pop", "avenge", "riposte", "snare", "trip"]
    abilities = {name: ",".join(random.sample(keys, 3)) for name in ("Ada", "Ben", "Keeper", "Imp")}
    extra = '[[event]]\nname = "ambush"\ndo = ["attack Ben by Keeper force"]'
    ask = ["defences", "chosen", "players", "everyone"][seed % 4]
    steady, reopened = (reacting("set all armour=6", extra, seed, ask, **abilities) for _copy in range(2))
    reopened.session.save_to(tmp_path / "fight.toml", exactly=True)
    for count in range(50):
        line = fill(random, steady.state, random.choice(LINES.split("|")))
        if steady.session.question and random.random() < 0.85:
            line = random.choice(ANSWERS)
        elif random.random() < 0.1:
            line = f"correct {random.randint(7, len(steady.session.history.steps) + 7)} dice 19 15"
        for fight in (steady, reopened):
            with suppress(CommandError):
                fight.play(line)
        if count % 12 == 0:
            reopened.session.close()
            reopened.session = Session.resume(tmp_path / "fight.toml")
        assert (steady.state, steady.session.agenda) == (reopened.state, reopened.session.agenda)
        if steady.session.question:
            post_of(steady)
    reopened.session.close()
    script = [line for line in export(steady.session.history, "script").splitlines() if not line.startswith("#")]
    assert Fight(";".join(script), scenario=steady.session.heading.scenario, seed=99).state == steady.state
