"""What a seat is offered, how a tap is checked against that, and when the table takes the move."""

import pytest

from tests.support import Fight
from tracker.fight.commands import Next, Note
from tracker.fight.session_commands import Undo
from tracker.session.players.asking import AskingPolicy
from tracker.session.players.phone_moves import GmActivity, MoveRefused, check_timing, is_changed_by_move, play_move
from tracker.session.players.seat_offers import DefenceOffer, DieOffer, EndTurnOffer, SeatOffers, Tap
from tracker.session.players.seats import seats
from tracker.storage.saves.links import Links
from tracker.text.players.view import PlayersView

SHOT = "attack Ida with gun by Rolf force"
CHECK = "check Ida strength"


class TwoPlayers:
    """Ida and Nell are the players, and once the fight has started it is Ida's turn."""

    def __init__(self, *lines, script="start"):
        self.session = Fight(f"set Nell player=true;{script}").session
        self.seat = {player.name: seat for seat, player in seats(self.session.history).items()}
        for line in lines:
            self.session.run_line(line, "players")

    def _now(self):
        return SeatOffers(self.session, PlayersView(self.session.history), Links())

    def offers(self, name):
        return self._now().offers(self.seat[name])

    def move(self, name, answer, offer_id=None):
        return self._now().move_for(self.seat[name], Tap(offer_id or self.offers(name)[0].id, answer))

    def play(self, move):
        return play_move(self.session, AskingPolicy(self.session, Links(), lambda: "players"), move)


def fault_of(work, *arguments):
    with pytest.raises(MoveRefused) as refused:
        work(*arguments)
    return refused.value.fault


@pytest.mark.parametrize(
    ("lines", "kinds"),
    [
        ([], [EndTurnOffer]),
        ([CHECK], [DieOffer]),
        ([SHOT, CHECK], [DefenceOffer, DieOffer]),
        # The turn of Ida's companion, and then of an enemy.
        (["next"], [EndTurnOffer]),
        (["next", "next"], []),
        (["end"], []),
    ],
)
def test_a_seat_is_offered_only_what_is_its_own(lines, kinds):
    table = TwoPlayers(*lines)
    assert ([type(offer) for offer in table.offers("Ida")], table.offers("Nell")) == (kinds, [])


@pytest.mark.parametrize(
    ("lines", "answer", "fault"),
    [
        ([], 7, "unknown-answer"),
        ([CHECK], 0, "bad-face"),
        ([CHECK], 21, "bad-face"),
        ([CHECK], "end", "bad-face"),
        ([SHOT], "block", "unknown-defence"),
        ([SHOT], "roll", "unknown-defence"),
    ],
)
def test_an_answer_that_the_offer_does_not_accept_is_refused(lines, answer, fault):
    assert fault_of(TwoPlayers(*lines).move, "Ida", answer) == fault


def test_a_tap_is_good_only_for_the_seats_first_offer():
    table = TwoPlayers(SHOT, CHECK)
    first, second = table.offers("Ida")
    assert fault_of(table.move, "Nell", "dodge", first.id) == "not-offered"
    assert fault_of(table.move, "Ida", 7, second.id) == "not-offered"


def test_a_late_tap_cannot_end_a_turn_that_undo_has_brought_back():
    table = TwoPlayers()
    (offer,) = table.offers("Ida")
    table.play(table.move("Ida", "end"))
    table.session.run_line("undo")
    assert fault_of(table.move, "Ida", "end", offer.id) == "not-offered"


def test_a_face_is_played_as_the_die():
    table = TwoPlayers(CHECK)
    assert table.play(table.move("Ida", 7)).played[0].entry.dice == (7,)


def test_an_initiative_offer_keeps_its_id_while_another_answers_first():
    table = TwoPlayers("start", script="add Zoe player=true;add Yan player=true")
    first = table.session.question.name
    (second,) = {"Zoe", "Yan"} - {first}
    (early,) = table.offers(second)
    table.play(table.move(first, 5))
    table.play(table.move(second, 9, early.id))
    assert table.session.state.started


def test_the_gms_form_holds_up_the_end_of_a_turn_but_no_answer():
    entering = GmActivity(is_entering_command=True)
    table = TwoPlayers()
    check_timing(table.session, table.move("Ida", "end"), GmActivity())
    assert fault_of(check_timing, table.session, table.move("Ida", "end"), entering) == "gm-busy"
    table = TwoPlayers(CHECK)
    check_timing(table.session, table.move("Ida", 7), entering)


def test_a_correction_under_review_holds_up_every_move():
    table = TwoPlayers(CHECK)
    reviewing = GmActivity(is_at_another_moment=True)
    assert fault_of(check_timing, table.session, table.move("Ida", 7), reviewing) == "gm-busy"


@pytest.mark.parametrize(
    ("command", "has_turn_moved", "is_changed"),
    [(Undo(), False, True), (Next(), False, False), (Next(), True, True), (Note("later"), True, False)],
)
def test_which_of_the_gms_commands_a_move_outdates(command, has_turn_moved, is_changed):
    assert is_changed_by_move(command, has_turn_moved) == is_changed
