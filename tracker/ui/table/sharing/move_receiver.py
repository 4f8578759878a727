"""Taking a move from a player's phone, and showing it to the GM."""

from tracker.fight.session_commands import Answer
from tracker.session import Session
from tracker.session.players.phone_moves import GmActivity, PlayerMove, check_timing, play_move
from tracker.text.language.i18n import _
from tracker.text.language.labels import label
from tracker.text.narration.deeds import roll_label
from tracker.ui.router.page import Page
from tracker.ui.table.command_line import CommandLine
from tracker.ui.table.corrections.review import AnswerReview, Review
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.runner import CommandRunner
from tracker.ui.table.sharing.race_guard import RaceGuard


def _move_text(session: Session, move: PlayerMove) -> str:
    """Describe a move that is about to be played, as in “Ida, dodge 14”."""
    command = move.command
    questions = (pending.question for pending in session.agenda.waiting if pending.question)
    # A die given ahead has no question of its own yet, and is of the kind that is asked now.
    question = next((question for question in questions if move.question in (question.id, None)), None)
    if isinstance(command, Answer) and command.defence is not None:
        what = label(command.defence.kind)
    elif isinstance(command, Answer) and question is not None:
        die = command.dice[0]
        face = _("left to the tracker") if die is None else die.number
        what = f"{roll_label(question.kind, question.how, session.state.scenario)} {face}"
    else:
        what = _("end of the turn")
    return f"{session.state[move.who].name}, {what}"


class MoveReceiver:
    """Plays the phones' moves between the GM's keys, and leaves the GM's open form or prompt alone if it can."""

    def __init__(self, page: Page, runner: CommandRunner, race_guard: RaceGuard) -> None:
        self._page = page
        self._runner = runner
        self._race_guard = race_guard
        # The text of each seat's latest move.
        self.last_moves: dict[str, str] = {}

    def _gm_activity(self) -> GmActivity:
        mode = self._page.mode
        return GmActivity(
            is_at_another_moment=self._runner.target is not None or isinstance(mode, Review | AnswerReview),
            is_entering_command=isinstance(mode, CommandForm | CommandLine),
        )

    def receive(self, move: PlayerMove) -> None:
        """Play a move and show it. Raises MoveRefused or CommandError, and then nothing has changed."""
        page = self._page
        runner = self._runner
        check_timing(runner.session, move, self._gm_activity())
        move_text = _move_text(runner.session, move)
        previous = runner.last_step
        old_turn = runner.next_state.active
        result = play_move(runner.session, runner.asking, move)
        self.last_moves[move.seat] = move_text
        self._race_guard.note_move(move)

        def show() -> None:
            text = _("From the phone: {answer}. {key} takes it back.")
            page.say(text.format(answer=move_text, key=page.key_for("undo")), "accent")
            runner.take_result(result, previous)
            self._race_guard.protect_mode(has_turn_moved=old_turn != runner.next_state.active)

        page.handle(show)
