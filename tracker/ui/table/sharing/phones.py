"""The table while players answer from their phones: whom to leave a question to, and keeping the GM's keys safe."""

import time
from collections.abc import Callable
from contextvars import copy_context
from typing import TYPE_CHECKING

from tracker.errors import CommandError
from tracker.fight.agenda import CHOICE, Ask, Pending, Question
from tracker.fight.commands import Command, Next
from tracker.fight.session_commands import Answer, Cancel, Redo, Reroll, Undo
from tracker.session import Session
from tracker.session.changed_actors import DEEDS, TURN_ENDS
from tracker.session.seats import seat_for
from tracker.storage.saves.links import TABLE, links_file, load_links
from tracker.text.language.i18n import _
from tracker.text.language.labels import label
from tracker.text.narration.deeds import roll_label
from tracker.text.render.spans import Span
from tracker.ui.app_state import AppState
from tracker.ui.router.mode import Mode
from tracker.ui.table.command_line import CommandLine
from tracker.ui.table.corrections.review import AnswerReview, Review
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.prompts.agenda import AgendaList
from tracker.ui.table.prompts.base import Prompt
from tracker.ui.table.runner import Playing
from tracker.ui.table.sharing.phone_answered import Overtaken

if TYPE_CHECKING:
    from tracker.web.hosting import Hosting
    from tracker.web.served_fight import PlayerMove

# For this long after a phone's answer, the GM is taken not to have seen it.
SECONDS_TO_NOTICE = 1.0


def _is_for_the_turn(command: Command) -> bool:
    return isinstance(command, (*DEEDS, *TURN_ENDS)) and command.by is None


def _is_unnoticed(moment: float | None) -> bool:
    return moment is not None and time.monotonic() - moment < SECONDS_TO_NOTICE


def _depends_on_the_moment(command: Command, has_turn_moved: bool) -> bool:
    """Whether it is about whatever waits or was done last, or is for whoever has the turn."""
    return isinstance(command, Answer | Cancel | Undo | Redo | Reroll) or (has_turn_moved and _is_for_the_turn(command))


class WithPhones(Playing):
    def __init__(self, app_state: AppState, session: Session) -> None:
        self._links_file = links_file(session.heading, "table")
        self.links = load_links(self._links_file)
        self.phones: Hosting | None = None
        # By seat.
        self.last_answers: dict[str, str] = {}
        self._must_resume = self.links.is_serving
        self._answered_at: float | None = None
        self._turn_ended_at: float | None = None
        self._last_said: Span | None = None
        # The mode that was open when a phone last answered, and whether that moved the turn that it is for.
        self._overtaken: tuple[Mode, bool] | None = None
        # The GM's language, whatever that of the page whose request is being handled.
        self._as_the_gm = copy_context()
        super().__init__(app_state, session)
        if isinstance(self.mode, Prompt) and self._has_phone(self.mode.question.who):
            self.open(None)

    def start_phones(self) -> "Hosting":
        """Raises TrackerError."""
        if self.phones is None:
            self._must_resume = self.links.is_serving = False
            from tracker.web.hosting import Hosting, TableHooks

            self._as_the_gm = copy_context()
            hooks = TableHooks(self._from_phone, self._tell, self.app_state.report)
            phones = Hosting(self.session, self.links, self._links_file, hooks)
            phones.listen()
            self.phones = phones
        return self.phones

    def stop_phones(self) -> None:
        phones = self.phones
        if phones is not None:
            self.phones = None
            self.links.is_serving = False
            phones.stop()
            phones.remember()

    def keep_phones_up(self) -> None:
        if self._must_resume:
            self.handle(self.start_phones)
        if self.phones is not None:
            self.phones.keep_up()

    def close(self) -> None:
        self._must_resume = False
        if self.phones is not None:
            self.phones.stop()
        super().close()

    def _show(self, work: Callable[[], object]) -> None:
        self._as_the_gm.copy().run(self.handle, work)

    def _tell(self, warning: str) -> None:
        self._show(lambda: self.say(warning, "warn") if warning else None)

    @property
    def _takes_answers(self) -> bool:
        return self.links.is_serving and self.links.takes_answers

    def _has_phone(self, who: int) -> bool:
        """Phones sleep all the time, so one that has ever been connected counts."""
        return self._takes_answers and seat_for(self.session.history, who) in self.links.opened

    def is_on_a_phone(self, question: Question) -> bool:
        if self.phones is None or not self._has_phone(question.who):
            return False
        one = self.session.state[question.who]
        seat = seat_for(self.session.history, question.who)
        return not (one.sheet.hidden or one.away) and self.phones.connected[seat or ""] > 0

    @property
    def ask(self) -> Ask:
        usual = super().ask
        if usual == "defences" and self._takes_answers and self.links.opened - {TABLE}:
            return "players"
        return usual

    def needs_no_asking(self, pending: Pending) -> bool:
        """While the tracker rolls, it still does so for the players who have no phone."""
        question = pending.question
        is_for_phones = pending.ask == self.ask == "players" and self.app_state.settings.dice == "tracker"
        if is_for_phones and question and question.kind != CHOICE and not self._has_phone(question.who):
            return True
        return super().needs_no_asking(pending)

    def _from_phone(self, move: "PlayerMove") -> None:
        """Raises RequestRefused or CommandError, and then nothing has changed."""
        from tracker.web.served_fight import RequestRefused

        session = self.session
        is_ending = isinstance(move.command, Next)
        is_busy = self.errand is not None or isinstance(self.mode, Review | AnswerReview)
        if is_ending:
            # What the GM is entering is most likely this player's last action.
            is_entering = isinstance(self.mode, CommandForm | CommandLine)
            is_busy |= is_entering or bool(session.agenda.waiting) or session.state.active != move.who
        if is_busy:
            raise RequestRefused(409, _("The GM is not ready for that. Try again in a moment."))
        self._as_the_gm.copy().run(self._take, move)

    def _take(self, move: "PlayerMove") -> None:
        session = self.session
        mode = self.mode
        said = self._words_for(move)
        last = self.steps[-1] if self.steps else None
        turn = self.form_state.active
        outcome = session.submit(move.command, self.ask, question=move.question, undone_alone=True)
        while (answer := self.answer_unasked()) is not None:
            try:
                outcome.extend(session.submit(answer, self.ask))
            except CommandError:
                break
        self.last_answers[move.seat] = said
        if isinstance(move.command, Next):
            self._turn_ended_at = time.monotonic()
        else:
            self._answered_at = time.monotonic()

        def show() -> None:
            told = _("From the phone: {answer}. {key} takes it back.").format(answer=said, key=self.key_for("undo"))
            self.say(told, "accent")
            self.report(outcome, last)
            self.note_new_path()
            self._last_said = self.message
            if isinstance(mode, AgendaList | Overtaken) or (isinstance(mode, Prompt) and not mode.find_again()):
                self.open(Overtaken(self, self.message))
                self.message = None
            elif mode is not None:
                had_moved = self._overtaken == (mode, True)
                self._overtaken = mode, had_moved or turn != self.form_state.active

        self.handle(show)

    def _words_for(self, move: "PlayerMove") -> str:
        state = self.session.state
        command = move.command
        asked = (each.question for each in self.session.agenda.waiting if each.question)
        # A die given ahead has no question of its own yet, and is of the kind that is asked now.
        question = next((each for each in asked if move.question in (each.id, None)), None)
        what = _("end of the turn")
        if isinstance(command, Answer) and command.defence is not None:
            what = label(command.defence.kind)
        elif isinstance(command, Answer) and question is not None:
            face = _("left to the tracker") if command.dice[0] is None else command.dice[0].number
            what = f"{roll_label(question.kind, question.how, state.scenario)} {face}"
        return f"{state[move.who].name}, {what}"

    def guarded(self, work: Callable[[], object]) -> None:
        super().guarded(work)
        if self._overtaken is not None and self._overtaken[0] is not self.mode:
            self._overtaken = None

    def answer(self) -> None:
        """The keys after this one may be meant for the question that has just gone."""
        if _is_unnoticed(self._answered_at):
            self._answered_at = None
            self.open(Overtaken(self, self._last_said))
        else:
            super().answer()

    def give(self, command: Command, line: str | None = None) -> None:
        """Not if a phone has just changed what it would mean."""
        overtaken = self._overtaken
        self._overtaken = None
        if _is_for_the_turn(command) and _is_unnoticed(self._turn_ended_at):
            self._turn_ended_at = None
            self.open(None)
            self.say(_("Not done: that turn has just been ended from the phone."), "warn")
        elif overtaken is not None and _depends_on_the_moment(command, has_turn_moved=overtaken[1]):
            self.open(None)
            self.say(_("Not done, since a phone answered meanwhile. Look at how things stand and try again."), "bad")
        else:
            super().give(command, line)
