"""Giving commands at the table. Every key, form, prompt and typed line ends in `CommandRunner.carry_out`."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from msgspec.structs import replace

from tracker.errors import CommandError, Forbidden
from tracker.fight.commands import Command, End
from tracker.fight.history import Played
from tracker.fight.session_commands import (
    Answer,
    Auto,
    Cancel,
    Correct,
    Correction,
    First,
    Insert,
    SessionCommand,
    Volley,
)
from tracker.fight.state import State
from tracker.rules.decide import refusal_of
from tracker.session import DispatchResult, LaterRefused, Session
from tracker.session.players.asking import AskingPolicy
from tracker.session.questions import likely_state
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.text.narration.deeds import roll_label
from tracker.ui.panels.log import LogPanel
from tracker.ui.router.mode import ModeHost
from tracker.ui.table.context import CommandTarget
from tracker.ui.table.corrections.review import AnswerReview, Review
from tracker.ui.table.prompts.switcher import PromptSwitcher, stage_of


class RunnerHost(ModeHost, Protocol):
    """What the runner needs from its page."""

    log: LogPanel

    def key_for(self, action_id: str) -> str: ...

    def show_result(self, result: DispatchResult, previous: Played | None) -> None: ...


def _command_to_force(result: DispatchResult) -> Command | None:
    """Find the command that a result left undone, and that the GM may force."""
    if result.dropped and isinstance(result.dropped[-1].error, Forbidden):
        return result.dropped[-1].command
    if result.stopped == "player" and not result.played:
        return next((entry.intent for entry in result.entries if isinstance(entry.intent, Auto | Volley)), None)
    return None


class CommandRunner:
    """Gives the GM's commands to the session, has the results shown, and has new questions asked."""

    def __init__(
        self,
        host: RunnerHost,
        session: Session,
        asking: AskingPolicy,
        prompts: PromptSwitcher,
        may_give: Callable[[Command], bool],
    ) -> None:
        """`may_give` can hold a command back. It then tells the GM why itself."""
        self.host = host
        self.session = session
        self.asking = asking
        self._prompts = prompts
        self._may_give = may_give
        # What the next command is for, if it is not for the present.
        self.target: CommandTarget | None = None
        # What the rules last refused, until the GM does something else.
        self.refused: Command | None = None
        # The state after the queue, with the number of entries for which it was worked out.
        self._after_queue: tuple[int, State] | None = None

    @property
    def state(self) -> State:
        """The state that the table shows: the target's, or else the present one."""
        if self.target is None:
            return self.session.state
        return self.target.state

    @property
    def next_state(self) -> State:
        """The state that the next command will meet: the target's, or the likely one after what waits."""
        if self.target is not None or not self.session.agenda.waiting:
            return self.state
        entry_count = len(self.session.entries)
        if self._after_queue is None or self._after_queue[0] != entry_count:
            self._after_queue = entry_count, self._state_after_queue()
        return self._after_queue[1]

    def _state_after_queue(self) -> State:
        """Play the waiting commands with guessed answers, stopping short of one that ends the fight."""
        session = self.session
        state = session.state
        for pending in session.agenda.waiting:
            after = likely_state(session.history, session.heading.seed, [pending], state)
            if after.ended:
                break
            state = after
        return state

    @property
    def last_step(self) -> Played | None:
        steps = self.session.history.steps
        return steps[-1] if steps else None

    def give(self, command: Command, line: str | None = None) -> None:
        """Submit a command, but show a correction for review first, and turn a refusal into the page's message."""
        if not self._may_give(command):
            return
        self.host.open(None)
        self.refused = None
        try:
            if isinstance(command, Correction):
                self.host.open(Review(self, command, line))
            elif self.session.agenda.waiting and not isinstance(command, SessionCommand):
                self._queue(command, line)
            else:
                self.submit(command, line)
        except CommandError as refusal:
            self.host.say(translated(refusal), "bad")
            self.refused = command if isinstance(refusal, Forbidden) else None

    def _queue(self, command: Command, line: str | None) -> None:
        """Submit a command that must wait behind others, with a warning if one is due."""
        objection = refusal_of(self.session.expected_state, command)
        self.submit(command, line)
        if objection is not None:
            self.host.say(_("Queued, but it may be refused: {reason}").format(reason=translated(objection)), "warn")
        elif isinstance(command, End):
            self.host.say(_("The fight will end once what waits is answered or cancelled."), "warn")
        elif self.host.message is None and any(pending.is_in_volley for pending in self.session.agenda.waiting):
            text = _("Queued until the volley is answered: {command}")
            self.host.say(text.format(command=self.session.agenda.waiting[-1].line), "warn")

    def give_for(self, target: CommandTarget, command: Command, line: str | None = None) -> None:
        """Give a command as a plan, an insertion or a correction. The typed `line` does not describe that."""
        if isinstance(command, SessionCommand):
            raise CommandError("not-play", _("That cannot be inserted or planned. Esc returns to the fight."))
        self.target = None
        self.give(target.wrap(command))

    def force(self) -> None:
        """Give the command that was just refused again, in spite of the rules."""
        command = self.refused
        if command is None:
            self.host.say(_("Nothing has just been refused."))
        elif isinstance(command, Correct | Insert) and command.command is not None:
            self.give(replace(command, command=replace(command.command, force=True)))
        else:
            self.give(replace(command, force=True))

    def run_plan(self) -> None:
        self.carry_out(lambda: self.session.run_plan(self.asking.ask, whole_turn=True))

    def submit(self, command: Command, line: str | None = None) -> None:
        """Hand a command to the session. Raises CommandError, and then nothing has changed."""
        if isinstance(command, Cancel) and command.planned_for is None:
            self._cancel(command, line)
        elif isinstance(command, Answer):
            self._answer(command, line)
        else:
            self.carry_out(lambda: self.session.submit(command, self.asking.ask, line))
            if isinstance(command, First) and self.session.agenda.waiting and self.host.mode is None:
                # The question that it interrupted is no news, but the GM has yet to answer it.
                self._prompts.open_first()

    def _cancel(self, cancel: Cancel, line: str | None) -> None:
        """Cancel a waiting command. Undo can bring it back, unless it was only a slip."""
        waiting = self.session.agenda.waiting
        if self._prompts.is_cancel_a_slip():
            self.carry_out(lambda: self.session.submit(cancel, self.asking.ask, line))
            self.host.open(None)
            self.host.say(_("Cancelled: {command}. Nothing was rolled.").format(command=waiting[0].line))
            return
        self.carry_out(lambda: self.session.withdraw(cancel))
        # A second Escape must not cancel the next command as well.
        self.host.open(None)
        text = _("Cancelled: {command}. {key} brings it back.")
        text = text.format(command=waiting[cancel.place - 1].line, key=self.host.key_for("undo"))
        message = self.host.message
        if message is not None and message.tone == "bad":
            self.host.say(f"{text}\n{message.text}", "bad")
        else:
            self.host.say(text, "warn")

    def _answer(self, answer: Answer, line: str | None) -> None:
        """Answer the open prompt's question, or with no prompt, whichever question the answer fits."""
        prompt = self._prompts.current
        question_id = prompt.question.id if prompt else None
        try:
            self.carry_out(lambda: self.session.submit(answer, self.asking.ask, line, question=question_id))
        except LaterRefused as refused:
            self.host.open(AnswerReview(self, answer, refused))
            return
        if prompt is not None:
            self._prompts.open_next_after(prompt)

    def carry_out(self, work: Callable[[], DispatchResult]) -> None:
        """Do something to the session, show what came of it, and put any new question to the GM."""
        skipped = []
        while self._carry_out_once(work):
            question = self.session.question
            if question is not None and question.is_die and not self.asking.rolls_for(question.who):
                skipped.append(f"{question.name}, {roll_label(question.kind, question.how, self.state.scenario)}")
            answer = self.asking.automatic_answer() or Answer(dice=(None,))
            work = partial(self.session.submit, answer, self.asking.ask)
        if skipped and self.host.message is None:
            # Or the GM would wait for a prompt, and type the player's die at the table.
            self.host.say(_("{rolls}: no roll needed.").format(rolls="; ".join(dict.fromkeys(skipped))), "warn")

    def _carry_out_once(self, work: Callable[[], DispatchResult]) -> bool:
        """Do the work, and return whether it has stopped at a new question that needs no asking."""
        known = self._prompts.known_stages()
        previous = self.last_step
        result = work()
        self.host.open(None)
        self.target = None
        self.host.log.follow()
        self.take_result(result, previous)
        waiting = self.session.agenda.waiting
        if not waiting or result.undone or result.redone:
            return False
        stage = stage_of(waiting[0])
        if stage in known:
            return False
        # A GM who has gone back a die wants to see it.
        has_gone_back = any(old.command_id == stage.command_id and old.answers > stage.answers for old in known)
        if not has_gone_back and self.asking.automatic_answer() is not None:
            return True
        self._prompts.open_first()
        return False

    def take_result(self, result: DispatchResult, previous: Played | None) -> None:
        """Note what the session has done, and have it shown. `previous` was the last step before that."""
        self.refused = _command_to_force(result)
        self.asking.standing_defences.expire(result)
        self.host.show_result(result, previous)
