"""Taking a move from a player's phone, playing on from it, and showing that to the GM."""

from collections.abc import Iterable

from tracker.fight.commands import Decision
from tracker.fight.history import Played
from tracker.fight.session_commands import Answer, Plan
from tracker.session import DispatchResult, Session
from tracker.session.players.inbox import Inbox, StoppedPlan
from tracker.session.players.phone_moves import GmActivity, PlayerMove, check_timing, play_move
from tracker.session.players.playing_on import PlayingOn, turn_mark
from tracker.session.players.seats import seat_for
from tracker.storage.saves.links import Links
from tracker.text.grammar import write
from tracker.text.language.i18n import _
from tracker.text.language.labels import label
from tracker.text.narration.deeds import roll_label
from tracker.text.narration.questions import decision_text
from tracker.text.render.spans import Span
from tracker.ui.router.page import Page
from tracker.ui.table.command_line import CommandLine
from tracker.ui.table.corrections.review import AnswerReview, Review
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.runner import CommandRunner
from tracker.ui.table.sharing.race_guard import RaceGuard


def _answer_text(session: Session, move: PlayerMove, answer: Answer) -> str:
    if answer.reacts is not None:
        return decision_text(Decision(move.who, answer.reacts))
    if answer.defence is not None:
        return ", ".join(label(defence.kind) for defence in (answer.defence, *answer.later_defences))
    if answer.kinds:
        faces = [str(die.number) for die in answer.dice if die is not None]
        return " ".join(faces) or _("left to the tracker")
    questions = (pending.question for pending in session.agenda.waiting if pending.question)
    # A die given ahead has no question of its own yet, and is of the kind that is asked now.
    question = next(question for question in questions if move.question in (question.id, None))
    die = answer.dice[0]
    face = _("left to the tracker") if die is None else die.number
    return f"{roll_label(question.kind, question.how, session.state.scenario)} {face}"


def move_text(session: Session, move: PlayerMove) -> str:
    """Describe a move that is about to be played, as in “Ida, dodge 14”."""
    command = move.command
    if isinstance(command, Answer):
        what = _answer_text(session, move, command)
    elif move.ends_turn:
        what = _("end of the turn")
    elif move.kind == "drop-plan" and move.plan is not None:
        what = _("no longer plans: {command}").format(command=move.plan.line)
    elif move.kind == "go-on":
        what = _("keeps the readied action")
    elif isinstance(command, Plan):
        return write(command, session.state)
    else:
        what = write(command, session.state)
    return f"{session.state[move.who].name}, {what}"


class MoveReceiver:
    """Plays the phones' moves between the GM's keys, and leaves the GM's open form or prompt alone if it can."""

    def __init__(self, page: Page, runner: CommandRunner, race_guard: RaceGuard, links: Links) -> None:
        self._page = page
        self._runner = runner
        self._session = runner.session
        self._race_guard = race_guard
        self._links = links
        self._playing_on = PlayingOn(runner.session, runner.asking, links)
        self.inbox = Inbox(links)
        # The text of each seat's latest move.
        self.last_moves: dict[str, str] = {}
        # Whether standing orders have changed since they were last tried on what waits.
        self.has_new_orders = False
        # The message that says how to undo the latest move. It is untrue once anything else has happened.
        self._undo_advice: Span | None = None

    def _gm_activity(self) -> GmActivity:
        mode = self._page.mode
        return GmActivity(
            is_at_another_moment=self._runner.target is not None or isinstance(mode, Review | AnswerReview),
            is_entering_command=isinstance(mode, CommandForm | CommandLine),
        )

    def receive(self, move: PlayerMove) -> None:
        """Play a move, or keep it for a yes. Raises MoveRefused or CommandError, and then nothing has changed."""
        if move.kind == "deed" and self._links.deeds == "after-yes":
            self.inbox.propose(move, turn_mark(self._session))
            self.inbox.notices.pop(move.seat, None)
            self._page.handle(lambda: None)
            return
        activity = self._gm_activity()
        check_timing(self._session, move, activity)
        text = move_text(self._session, move)
        previous = self._runner.last_step
        old_turn = self._runner.next_state.active
        old_undo_count = len(self._session.history.done)
        result = play_move(self._session, self._runner.asking, move)
        self.last_moves[move.seat] = text
        self.inbox.notices.pop(move.seat, None)
        self._race_guard.note_move(move)
        self._note_dropped_plans(result)
        later = list(self._playing_on.answers())
        if not activity.is_entering_command:
            later += self._played_on()
        undo_count = len(self._session.history.done) - old_undo_count
        message = _("From the phone: {answer}. {key} takes it back.")
        if undo_count > 1:
            message = _("From the phone: {answer}. {key} ×{count} takes it back.")
        message = message.format(answer=text, key=self._page.key_for("undo"), count=undo_count)
        self._show([result, *later], previous, old_turn, message)

    def play_on(self) -> None:
        """After a key of the GM's, play whatever the switches and new orders leave to the tracker."""
        self.inbox.drop_lapsed(turn_mark(self._session))
        if self._page.mode is not None or self._runner.target is not None:
            return
        if not (self._links.enemies_play or self.has_new_orders or self._session.agenda.plans):
            return
        previous = self._runner.last_step
        old_turn = self._runner.next_state.active
        old_plans = self._session.agenda.plans
        answers = list(self._playing_on.answers()) if self.has_new_orders else []
        self.has_new_orders = False
        results = answers + self._played_on()
        if results:
            self._show(results, previous, old_turn, "")
        elif self._session.agenda.plans != old_plans:
            self._page.handle(lambda: None)

    def _played_on(self) -> list[DispatchResult]:
        results = []
        for result in self._playing_on.results():
            self._note_dropped_plans(result)
            self._race_guard.note_change()
            results.append(result)
        return results

    def _note_dropped_plans(self, result: DispatchResult) -> None:
        """Tell the player whose turn it is that what they planned was refused."""
        active = self._session.state.active
        if active is None or not result.dropped or result.played:
            return
        seat = seat_for(self._session.history, active)
        if seat is not None:
            self.inbox.notices[seat] = StoppedPlan(active, result.dropped[0].command)

    def _show(
        self, results: Iterable[DispatchResult], previous: Played | None, old_turn: int | None, message: str
    ) -> None:
        whole = DispatchResult()
        for result in results:
            whole.extend(result)
        self.inbox.drop_lapsed(turn_mark(self._session))

        def show() -> None:
            if message:
                self._page.say(message, "accent")
                self._undo_advice = self._page.message
            elif self._page.message is self._undo_advice:
                self._page.message = None
            self._runner.take_result(whole, previous)
            self._race_guard.protect_mode(has_turn_moved=old_turn != self._runner.next_state.active)

        self._page.handle(show)
