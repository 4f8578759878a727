"""What the prompts for a die and for a defence share: cancelling, going back, and being put aside."""

from msgspec.structs import replace

from tracker.fight.session_commands import Answer, Cancel
from tracker.text.language.i18n import _
from tracker.ui.input.keys import Key, key_label
from tracker.ui.panels.spotlight import FightMode
from tracker.ui.router.mode import Hints
from tracker.ui.table.context import TableContext


class Prompt(FightMode):
    def __init__(self, table: TableContext, place: int) -> None:
        """For the command at this place among those that wait."""
        super().__init__(table.host)
        self.table = table
        self.place = place
        self.pending = table.session.agenda.waiting[place]
        assert self.pending.question is not None
        self.question = self.pending.question

    def find_again(self) -> bool:
        """After someone else's answer: whether its question is still asked, perhaps further up the queue."""
        for place, pending in enumerate(self.table.session.agenda.waiting):
            if pending.question is not None and pending.question.id == self.question.id:
                self.place = place
                self.pending = pending
                return True
        return False

    @property
    def can_go_back(self) -> bool:
        return not self.place and bool(self.pending.answers)

    def is_way_out(self, key: Key) -> bool:
        return key.name in (self.table.aside_key, ":") or self._begins_a_name(key)

    def _begins_a_name(self, key: Key) -> bool:
        """As a line from a forum does: “Boris: 14”."""
        state = self.table.session.state
        asked = (one for one in state.roster if one.id == self.question.who or state.belongs_to_player(one))
        return key.text.isupper() and any(one.name.startswith(key.text) for one in asked)

    def paste(self, text: str) -> bool:
        """A line that names its speaker is for the command line, and so is any where the prompt has no entry."""
        if ":" not in text and self.entry_for() is not None:
            return False
        self.table.type_command()
        return self.host.mode is not None and self.host.mode.paste(text)

    def answer(self, answer: Answer) -> None:
        self.table.submit(replace(answer, who=self.question.who) if self.place else answer)

    def press(self, key: Key) -> None:
        if key.name == "escape":
            self.table.submit(Cancel(self.place + 1))
        elif key.name == "backspace" and self.can_go_back:
            self.table.carry_out(self.table.session.take_back_answer)
        elif self.is_way_out(key):
            self.close()
            if self._begins_a_name(key):
                self.table.type_command(key.text)
            elif key.name == ":":
                self.table.type_command()

    def hints(self) -> Hints:
        return [("escape", _("cancel"))]

    @property
    def subtitle(self) -> str:
        others = len(self.table.session.agenda.waiting) - 1
        queued = [_("queued: {count}").format(count=others)] if others else []
        return " · ".join([*queued, f"{key_label(self.table.aside_key)} {_('answer later')}"])
