"""Who is asked for a die or a defence: the GM, a player's phone, or nobody."""

from collections.abc import Callable

from tracker.fight.agenda import Ask, Pending, Question
from tracker.fight.session_commands import Answer
from tracker.session.players.attendance import Attendance
from tracker.session.players.seats import seat_for
from tracker.session.players.standing_defences import StandingDefences
from tracker.session.players.standing_orders import ordered_answer
from tracker.session.session import Session
from tracker.session.volleys.dice import cannot_fail, cannot_matter
from tracker.storage.saves.links import TABLE_SEAT, Links
from tracker.storage.settings import DiceMode

_ASK_BY_DICE_MODE: dict[DiceMode, Ask] = {
    "tracker": "defences",
    "players": "players",
    "table": "everyone",
    "chosen": "chosen",
}


class AskingPolicy:
    """Decides which questions are asked, which are left to a phone, and which are answered without asking."""

    def __init__(self, session: Session, links: Links, dice_mode: Callable[[], DiceMode]) -> None:
        self._session = session
        self._links = links
        self._dice_mode = dice_mode
        self.standing_defences = StandingDefences()
        # None while no server runs.
        self.attendance: Attendance | None = None

    @property
    def _phones_may_answer(self) -> bool:
        return self._links.is_serving and self._links.takes_answers

    @property
    def ask(self) -> Ask:
        """What a new command should stop to ask for. Players with phones roll their own dice in any mode."""
        usual = _ASK_BY_DICE_MODE[self._dice_mode()]
        if usual == "defences" and self._phones_may_answer and self._links.opened - {TABLE_SEAT}:
            return "players"
        return usual

    def has_phone(self, who: int) -> bool:
        """Tell whether this combatant's player has ever connected. That is enough, since phones sleep all the time."""
        return self._phones_may_answer and seat_for(self._session.history, who) in self._links.opened

    def is_on_a_phone(self, question: Question) -> bool:
        """Tell whether a connected phone shows this question. Its prompt then opens only if the GM asks for it."""
        if self.attendance is None or not self.has_phone(question.who):
            return False
        combatant = self._session.state[question.who]
        if combatant.sheet.hidden or combatant.away:
            return False
        seat = seat_for(self._session.history, question.who)
        return seat is not None and self.attendance.is_connected(seat)

    def automatic_answer(self) -> Answer | None:
        """Return the answer to the first waiting question, if nobody needs to be asked it."""
        waiting = self._session.agenda.waiting
        if waiting and self._tracker_rolls(waiting[0]):
            return Answer(dice=(None,))
        return self.standing_defences.answer(self._session) or ordered_answer(self._session, self._links)

    def _tracker_rolls(self, pending: Pending) -> bool:
        """Tell whether the tracker itself rolls the die at which a command has stopped."""
        question = pending.question
        if question is None or not question.is_die or pending.ask not in ("chosen", "players"):
            return False
        if self.rolls_for(question.who):
            return True
        return cannot_matter(question) if pending.is_in_volley else cannot_fail(question)

    def rolls_for(self, who: int) -> bool:
        """Tell whether dice are asked only for the phones' sake, and this player has none. Then the tracker rolls."""
        is_asked_for_phones = self.ask == "players" and self._dice_mode() == "tracker"
        return is_asked_for_phones and not self.has_phone(who)
