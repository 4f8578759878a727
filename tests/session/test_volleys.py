"""A volley declares the non-players' turns at once, and asks each player once."""

import re
from itertools import count
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from tests.generators import random_scenario
from tests.support import Fight, scenario_of
from tracker.dice import Called
from tracker.fight.agenda import MOST_WAITING
from tracker.fight.commands import Attack
from tracker.fight.session_commands import Answer, Auto, Volley
from tracker.rules.defence import DODGE, UNDEFENDED
from tracker.session import Session
from tracker.session.players.asking import AskingPolicy
from tracker.session.players.phone_moves import play_move
from tracker.session.players.posting import Posting
from tracker.session.players.seat_offers import SeatOffers, Tap
from tracker.session.players.seats import seats
from tracker.storage.saves.links import Links
from tracker.text.grammar import parse, write
from tracker.text.language.i18n import speaking
from tracker.text.players.view import PlayersView

# Each foe fires once at Ann, who may be asked. Ben stands by. A damage roll is the die +15, so it seldom hurts.
AMBUSH = """
weapon.gun = { range = "ranged", lethality = 5, burst = 2 }
template.foe = { side = "foes", weapons = "gun", defence = "never", actions = 1, dexterity = 4, tactics = "all-out" }
template.hero = { side = "us", player = true, armour = 12, skills = { dodge = 3 }, weapons = "gun" }
combatant = [
    { name = "Ann", template = "hero", initiative = 20 },
    { name = "Ben", template = "hero", initiative = 15 },
    { name = "Foe", template = "foe", initiative = 5, count = 3 },
]"""
SHOTS = "plan Foe 1 attack Ann x2; plan Foe 2 attack Ben; plan Foe 3 attack Ann"


def ambush(script="volley at Ann", ask="players", opening="next; next", seed=1, scenario=AMBUSH):
    return Fight(f"start; {opening}; {script}".rstrip(), scenario=scenario_of(scenario), ask=ask, seed=seed)


def asks(fight):
    names = fight.state.roster
    return {names[ask.who].name: (len(ask.threats), ask.strikes) for ask in fight.session.volley_asks()}


def dice_of(fight, kind, who=0):
    rolled = (die for played in fight.session.history.steps for die in played.entry.rolled)
    return [die.face for die in rolled if (die.kind, die.who) == (kind, who) and not die.spare]


def attacks(fight):
    return [played.entry.intent for played in fight.session.history.steps if isinstance(played.entry.intent, Attack)]


def post_of(session, sections=10):
    """Return the text of the first few sections of the next post."""
    posting = Posting(session, Path("fight.toml"))
    return "\n".join(
        paragraph.text
        for section in posting.story(posting.next_post()).sections[:sections]
        for block in section.blocks
        for paragraph in block
    )


def test_the_whole_run_is_declared_with_its_attacks_rolled():
    fight = ambush()
    waiting = [pending for pending in fight.session.agenda.waiting if isinstance(pending.command, Attack)]
    assert [(pending.doer, len(pending.attack_dice)) for pending in waiting] == [(f"Foe {n}", 2) for n in (1, 2, 3)]
    assert (asks(fight), fight.active) == ({"Ann": (3, 6)}, "Foe 1")


def test_one_answer_settles_it_and_the_attack_dice_hold():
    fight = ambush()
    rolled = [face for pending in fight.session.agenda.waiting for face in pending.attack_dice]
    fight.play("answer dodge 1 2, undefended, dodge 3 4, damage 20 19 18 17 16 15")
    assert [attack.defences[0] for attack in attacks(fight)] == [DODGE, UNDEFENDED, DODGE]
    assert [face for foe in (2, 3, 4) for face in dice_of(fight, "attack", foe)] == rolled
    damage = dice_of(fight, "damage")
    assert (dice_of(fight, "defence"), damage) == ([1, 2, 3, 4], [20, 19, 18, 17, 16, 15][: len(damage)])
    assert len(damage) > 2
    assert (fight.active, fight.session.agenda.auto, fight.outcome.stopped) == ("Ann", None, "player")


def test_a_lone_defence_goes_as_far_as_its_dice():
    fight = ambush().play("answer dodge 20 20 20 20, damage 11")
    assert (len(attacks(fight)), asks(fight)) == (2, {"Ann": (1, 2)})


def test_damage_dice_that_come_early_wait_for_their_hits():
    fight = ambush().play(
        "answer dodge, damage 20 19 18 17 16 15; answer 1; answer 1; answer undefended; answer undefended"
    )
    damage = dice_of(fight, "damage")
    assert (fight.active, damage) == ("Ann", [20, 19, 18, 17, 16, 15][: len(damage)])
    assert len(damage) > 2


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ("answer dodge, dodge, dodge", "no-actions"),
        ("answer dodge, block, dodge", "bullets"),
        ("answer undefended, undefended, undefended, undefended", "not-asked"),
        ("answer dodge 3 4, damage 21", "bad-die"),
        ("answer dodge, damage =99", "bad-die"),
        ("answer dodge dodge 3 4", "malformed"),
        ("volley", "waiting"),
        ("attack Foe 1 by Ben first", "not-readied"),
    ],
)
def test_a_bad_answer_changes_nothing(answer, code):
    assert ambush("set Ann actions=2; volley at Ann").refusal(answer) == code


def test_several_defences_are_for_a_volley_only():
    assert ambush("attack Ann").refusal("answer dodge, dodge") == "one-defence"


def test_players_answer_in_any_order_and_one_undo_takes_back_one_answer():
    fight = two_targets()
    assert asks(fight) == {"Ann": (2, 3), "Ben": (1, 1)}
    fight.play("Ben: dodge 20, damage 20")
    assert (asks(fight), attacks(fight)) == ({"Ann": (2, 3)}, [])
    assert fight.play("Ann: dodge 20 20 20, damage 20 20 20").active == "Ann"
    assert asks(fight.play("undo")) == {"Ann": (2, 3)}
    assert asks(fight.play("undo")) == {"Ann": (2, 3), "Ben": (1, 1)}
    agenda = fight.play("undo").session.agenda
    assert (agenda.waiting, agenda.auto, len(agenda.plans), fight.active) == ((), None, 3, "Foe 1")


def two_targets(ask="players"):
    """Planned shots, so that both players are fired at."""
    fight = ambush("", ask, opening=f"next; {SHOTS}")
    fight.session.submit(parse("next", fight.state).command)
    fight.session.submit(Volley(), ask)
    return fight


STUNT = 'plan Foe 2 stunt "leaps" dexterity vs {needs} then attack Ann'


def with_a_stunt(needs, edits="actions=3"):
    """Two bursts at Ann, and between them a stunt that ends in a shot at her."""
    return ambush(f"set Ann {edits}; set Foe 2 actions=2; {STUNT.format(needs=needs)}; volley at Ann")


def test_a_stunts_attack_is_asked_about_with_the_rest():
    fight = with_a_stunt(needs=2)
    assert asks(fight) == {"Ann": (3, 5)}
    fight.play("answer dodge 20 19, dodge 18, dodge 17 16, damage 20 20 20 20 20")
    assert (dice_of(fight, "defence"), fight.active) == ([20, 19, 18, 17, 16], "Ann")


def test_a_stunt_that_fails_leaves_its_defence_unspent_and_its_dice_to_the_next_attack():
    fight = with_a_stunt(needs=40).play("answer dodge 20 19, dodge 18, dodge 17 16, damage 20 20 20 20 20 20")
    assert dice_of(fight, "defence")[:4] == [20, 19, 18, 17]


def test_a_stunt_against_a_fallen_player_is_dropped_with_a_word():
    fight = with_a_stunt(needs=2, edits="armour=1 endurance=-20")
    fight.play("answer undefended, undefended, undefended, damage 1 1")
    assert [str(dropped.notice) for dropped in fight.outcome.dropped if "leaps" in dropped.line] == [
        'Not done: Foe 2: stunt "leaps" dexterity vs 2 then attack Ann. Ann is out of the fight.'
    ]


def test_attacks_on_a_fallen_player_are_dropped_with_a_word():
    fight = ambush("set Ann armour=1; set Ann endurance=-20; volley at Ann")
    assert asks(fight) == {"Ann": (3, 6)}
    fight.play("answer undefended, undefended, undefended, damage 1 1")
    notices = [str(dropped.notice) for dropped in fight.outcome.dropped]
    assert notices[-1] == "Not done: Foe 3: attack Ann with gun x2. Ann is out of the fight."
    assert (fight["Ann"]["status"], fight.active) == ("dead", "Ben")


def test_a_fallen_attackers_turn_is_dropped_and_ends_nobody_elses():
    fight = ambush(opening="next; ready; next").play("attack Foe 2 by Ben first dice 20 1 1")
    assert (fight["Foe 2"]["status"], asks(fight)) == ("dead", {"Ann": (2, 4)})
    fight.play("answer dodge 20 20 20 20 rest")
    assert [dropped.line for dropped in fight.outcome.dropped] == ["Foe 2: attack Ann with gun x2"]
    assert (len(attacks(fight)), fight.active) == (3, "Ann")


def test_a_turn_that_was_not_foreseen_is_played_in_its_place():
    fight = ambush("down Foe 2; volley at Ann; drop 4")
    for _attack in range(3):
        fight.play("answer undefended rest")
    assert (len(attacks(fight)), fight.active) == (3, "Ann")


def test_what_is_queued_behind_it_does_not_set_it_going_again():
    fight = ambush("volley at Ann; next; next; answer dodge, dodge, undefended rest")
    assert (fight.active, len(attacks(fight)), fight.session.agenda.waiting) == ("Foe 1", 3, ())


def test_a_run_longer_than_the_queue_is_declared_in_parts():
    crowd = AMBUSH.replace("count = 3", "count = 55").replace("armour = 12", "armour = 50")
    fight = ambush(scenario=crowd, ask="chosen")
    assert len(fight.session.agenda.waiting) < MOST_WAITING
    fight.play("note room is left; answer dodge, dodge, dodge rest")
    assert (len(attacks(fight)), fight.active) == (55, "Ann")


def test_it_outlasts_a_reopening_and_can_be_corrected():
    fight = two_targets().play("Ben: dodge 20, damage 20")
    fight.session.save_to(Path("fight.toml"))
    fight.session.close()
    fight.session = Session.resume(Path("fight.toml"))
    assert fight.play("Ann: dodge 20 20 20, damage 20 20 20").active == "Ann"
    ids = [played.id for played in fight.session.history.steps]
    assert len(set(ids)) == len(ids)
    fight.play("correct 4 attack Ann undefended dice 2")
    assert (dice_of(fight, "defence"), dice_of(fight, "defence", 1)) == ([20], [20])


def test_a_die_that_cannot_matter_is_not_asked_for():
    fight = ambush("set Ann dexterity=40; volley at Ann")
    draft, die = fight.session.next_volley_die(Answer(DODGE, who=0, later_defences=(DODGE, DODGE)))
    assert (draft.dice, die) == ((None,) * 6, None)


def test_in_the_fourth_mode_players_roll_only_what_they_chose_to_do():
    fight = Fight("start; hurt Ann lethality 1; fear Ann; attack Foe 1", scenario=scenario_of(AMBUSH), ask="chosen")
    assert (fight.session.question.kind, len(fight.session.history.steps)) == ("attack", 3)
    assert ambush(ask="chosen").play("answer dodge 1 1, undefended, undefended").active == "Ann"


def test_where_the_table_rolls_everything_the_players_dice_wait_for_the_attacks():
    fight = ambush(ask="everyone").play("answer dodge 1 2, dodge 3 4, undefended, damage 20 19 18 17")
    fight.play("answer 1 20; answer 1 1; answer 20 20")
    assert (dice_of(fight, "defence"), dice_of(fight, "damage"), fight.active) == (
        [1, 2, 3, 4],
        [20, 19, 18, 17],
        "Ann",
    )


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("ask", ["defences", "chosen", "players"])
@pytest.mark.parametrize(
    "edit", ["armour=12", "armour=0 toughness_rank=high endurance=12", "defence=auto", "actions=1"]
)
def test_one_post_is_answered_with_what_it_says(language, ask, edit):
    fight = ambush("", ask, f"next; {SHOTS}; set Ann {edit}")
    fight.session.submit(parse("next", fight.state).command)
    fight.session.submit(Volley(), ask)
    faces = count()
    with speaking(language):
        lines = [line.strip() for line in post_of(fight.session, sections=1).split("\n")]
        answers = [line for line in lines if re.fullmatch(r"(Ann|Ben): \D[^.?]*", line) and "(" not in line]
        for line in reversed(answers):
            fight.play(re.sub("d20", lambda _blank: str(3 + next(faces) % 9), line))
    assert (fight.active, fight.session.agenda.waiting) == ("Ann", ())


def test_phones_go_through_it_one_question_at_a_time():
    session = two_targets().session
    asking = AskingPolicy(session, Links(), lambda: "players")
    for _round in range(30):
        for seat in reversed(seats(session.history)):
            offers = SeatOffers(session, PlayersView(session.history), Links())
            for offer in offers.offers(seat)[:1]:
                if offer.asked:
                    play_move(
                        session, asking, offers.move_for(seat, Tap(offer.id, "dodge" if offer.asked.options else 9))
                    )
    assert (session.state.active, session.state.round, session.agenda.waiting) == (0, 2, ())


def test_a_post_names_no_hidden_attacker():
    post = post_of(ambush("hide Foe 2; volley at Ann").session)
    assert "Ann: you face 3 attacks, 6 strikes" in post and "out of sight" in post and "Foe 2" not in post


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize(
    "line",
    [
        "volley at Ann",
        "answer for Ann dodge, undefended, dodge, defence 3 ? damage 9",
        "attack Foe 1 by Ben first dice 4",
    ],
)
def test_its_lines_are_written_as_they_are_read(language, line):
    session = ambush(opening="next; ready; next").session
    command = session.read(line).command
    assert session.read(write(command, session.state, language, session.history)).command == command


def test_a_readied_deed_that_waits_goes_ahead_and_the_attack_keeps_its_dice():
    fight = ambush("attack Ann; answer dodge", opening="next; ready; next")
    rolled = fight.session.agenda.waiting[0].attack_dice
    fight.play("Ben attacks Foe 1 first")
    assert (fight.session.question.name, len(fight.session.agenda.queue)) == ("Ben", 1)
    fight.play("answer 1; answer 20")
    assert (dice_of(fight, "attack", 2), fight["Ben"]["readied"]) == (list(rolled), 0)
    assert [attack.by for attack in attacks(fight)] == [1, None]


def test_a_player_is_asked_about_the_volley_only_after_a_deed_that_went_first():
    fight = ambush(opening="next; ready; next").play("attack Ann by Ben first dice 20")
    assert (fight.session.question.name, asks(fight)) == ("Ann", {})
    assert asks(fight.play("answer dodge 20 rest")) == {"Ann": (3, 6)}


def test_a_defence_is_chosen_while_a_die_is_asked_for_an_earlier_attack():
    fight = ambush().play("answer dodge; answer for Ann undefended")
    chosen = [reply.defence for pending in fight.session.agenda.waiting for reply in pending.replies]
    assert (fight.session.question.kind, chosen) == ("defence", [DODGE, UNDEFENDED])


def test_first_is_still_a_word_in_text():
    fight = ambush("attack Ann; say me first", opening="next; ready; next")
    assert fight.session.agenda.queue[0].command.text == "me first"


@pytest.mark.parametrize("seed", range(12))
def test_in_any_fight_it_comes_to_an_end_and_with_nobody_to_ask_it_is_auto_all(seed):
    random = Random(seed)
    session = Session.new(random_scenario(random), seed)
    session.execute("start")
    before = session.state
    session.submit(Auto(goes_on=True, force=True))
    after_auto = session.state
    if after_auto is before:
        return
    session.execute("undo")
    session.submit(Volley(force=True))
    assert session.state == after_auto
    session.execute("undo")
    session.submit(Volley(force=True), random.choice(["chosen", "players", "everyone"]))
    for _answer in range(500):
        if session.question is None:
            break
        session.submit(any_answer(session, random))
    assert (session.agenda.waiting, session.agenda.auto) == ((), None)


def any_answer(session, random):
    """Answer for the last player who is asked, as the table's form does, or else leave a die to the tracker."""
    for ask in reversed(session.volley_asks()):
        first, *later = [UNDEFENDED for _threat in ask.open_threats] or [None]
        draft, die = session.next_volley_die(Answer(first, who=ask.who, later_defences=tuple(later)))
        while die is not None:
            kind = "defence" if die.kind == "counter" else die.kind
            draft = replace(draft, dice=(*draft.dice, Called(random.randint(1, 20))), kinds=(*draft.kinds, kind))
            draft, die = session.next_volley_die(draft)
        return draft
    return Answer(dice=(None,))
