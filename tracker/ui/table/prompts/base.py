"""What the prompts for a die and for a defence share: cancelling, going back, and being put aside."""

from typing import Protocol

from msgspec.structs import replace

from tracker.fight.session_commands import Answer, Cancel, SessionCommand
from tracker.session.changed_actors import ready_to_interrupt
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.input.keys import Key, key_label
from tracker.ui.panels.spotlight import FightMode
from tracker.ui.router.mode import Hints, ModeHost
from tracker.ui.router.rows import Row, wrap
from tracker.ui.table.context import FormContext, TableContext

# In a prompt, it lets someone who holds a readied action go before what waits.
FIRST_KEY = "f"


class PromptHost(ModeHost, Protocol):
    """What a prompt needs from its page."""

    @property
    def runner(self) -> TableContext: ...

    @property
    def aside_key(self) -> str:
        """The key that puts a prompt aside, and brings it back."""

    def press(self, key: Key) -> None: ...

    def context(self) -> FormContext: ...

    def offer_going_first(self) -> None:
        """Let someone who holds a readied action attack before what waits."""

    def type_command(self, text: str = "") -> None:
        """Open the command line with this text in it."""


class Prompt(FightMode):
    """Puts the question of one waiting command to the GM."""

    def __init__(self, host: PromptHost, place: int) -> None:
        """`place` is that of the command among those that wait, from 0."""
        super().__init__(host)
        self.page = host
        self.runner = host.runner
        self.session = host.runner.session
        self.place = place
        self.pending = self.session.agenda.waiting[place]
        assert self.pending.question is not None
        self.question = self.pending.question

    def find_question_again(self) -> bool:
        """Follow the question up the queue after someone else's answer. Return False if it is no longer asked."""
        for place, pending in enumerate(self.session.agenda.waiting):
            if pending.question is not None and pending.question.id == self.question.id:
                self.place = place
                self.pending = pending
                return True
        return False

    @property
    def can_go_back(self) -> bool:
        """Whether the last answer can be taken back. That is so only for the first command of the queue."""
        return self.place == 0 and self.pending.answers > 0

    def is_put_aside_by(self, key: Key) -> bool:
        return key.name in (self.page.aside_key, ":") or self._begins_a_name(key)

    def _begins_a_name(self, key: Key) -> bool:
        """Tell whether a key could begin a line from a forum, such as “Boris: 14”."""
        if not key.text.isupper():
            return False
        state = self.session.state
        for combatant in state.roster:
            may_answer = combatant.id == self.question.who or state.belongs_to_player(combatant)
            if may_answer and combatant.name.startswith(key.text):
                return True
        return False

    def paste(self, text: str) -> bool:
        """Pass the text to the command line if it has words, or if this prompt has no entry."""
        if not any(map(str.isalpha, text)) and self.entry_for() is not None:
            return False
        self.page.type_command()
        return self.host.mode is not None and self.host.mode.paste(text)

    def answer(self, answer: Answer) -> None:
        if self.place > 0:
            # An answer for a later command must say whose it is.
            answer = replace(answer, who=self.question.who)
        self.runner.submit(answer)

    def press(self, key: Key) -> None:
        if key.name == "escape":
            self.runner.submit(Cancel(self.place + 1))
        elif key.name == "backspace" and self.can_go_back:
            self.runner.carry_out(self.session.take_back_answer)
        elif self.is_put_aside_by(key):
            self.close()
            if self._begins_a_name(key):
                self.page.type_command(key.text)
            elif key.name == ":":
                self.page.type_command()
        elif key.name == "space" or key.text.isalpha():
            self.remind()

    def remind(self) -> None:
        """Reply to a key that was meant for the table, such as the one that ends a turn."""
        text = _("Answer this first, or press {key} to answer later.")
        self.host.say(text.format(key=key_label(self.page.aside_key)), "warn")

    def first_offer_rows(self, width: int) -> list[Row]:
        """Say who could go first, if anyone could."""
        ready = ready_to_interrupt(self.session.state)
        if (
            not ready
            or self.question.is_follow_up
            or isinstance(self.session.agenda.waiting[0].command, SessionCommand)
        ):
            return []
        text = _("go first: {names}").format(names=", ".join(combatant.name for combatant in ready))
        return wrap([Span(f"{key_label(FIRST_KEY)} ", "key"), Span(text, "warn")], width)

    def hints(self) -> Hints:
        return [("escape", _("cancel"))]

    @property
    def subtitle(self) -> str:
        later = f"{key_label(self.page.aside_key)} {_('answer later')}"
        others = len(self.session.agenda.waiting) - 1
        if not others:
            return later
        queued = _("queued: {count}").format(count=others)
        return f"{queued} · {later}"
