"""A form whose fields spell a line of the grammar, so that keys and typed commands cannot drift apart."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from tracker.errors import CommandError, Forbidden
from tracker.fight.commands import Command
from tracker.rules.decide import refusal_of
from tracker.text.grammar import VERBS, forced, parse
from tracker.text.i18n import _
from tracker.text.translation import translated
from tracker.ui.kit.fields import Field, Number, Pick, Text
from tracker.ui.kit.form import Form
from tracker.ui.kit.keys import Key
from tracker.ui.kit.page import Hints
from tracker.ui.kit.rows import Row, prose
from tracker.ui.table.people import People
from tracker.ui.table.preview import preview_rows

if TYPE_CHECKING:
    from tracker.ui.table.page import Table


class Modifier(Number):
    """The roller's modifier, which + and − change from anywhere in the form."""

    def __init__(self) -> None:
        super().__init__("±", _("mod"), is_signed=True)

    def __str__(self) -> str:
        return f" mod {self.value:+}" if self.value else ""


class CommandForm(Form):
    def __init__(
        self, table: "Table", verb: str, fields: Sequence[Field], line: Callable[[], str], title: str = "", **rest: Any
    ) -> None:
        super().__init__(table, title or _(VERBS[verb].summary), fields, **rest)
        self.table, self.line = table, line

    @property
    def people(self) -> People | None:
        """The field that digits, the arrows and clicks in the order go to."""
        if isinstance(self.focus, People):
            return self.focus
        return next((field for field in self.fields if isinstance(field, People)), None)

    def command(self) -> Command:
        if any(isinstance(field, People) and not field.ids for field in self.fields):
            raise CommandError("nobody", _("Choose someone by number, or with ↑ and ↓."))
        return parse(self.line(), self.table.state).command

    def refusal(self) -> CommandError | None:
        try:
            return refusal_of(self.table.state, self.command())
        except CommandError as error:
            return error

    def submit(self) -> None:
        """A slip keeps the form open. A refusal by the rules closes it, so that keys typed ahead are not swallowed."""
        refusal = self.refusal()
        if refusal is None or isinstance(refusal, Forbidden):
            self.table.submit(self.line())
        else:
            self.page.say(translated(refusal), "bad")

    def other_key(self, key: Key) -> None:
        modifier = next((field for field in self.fields if isinstance(field, Modifier)), None)
        if key.name == "!" and isinstance(self.refusal(), Forbidden):
            self.table.submit(forced(self.line(), self.table.state))
        elif key.name in ("+", "=", "-") and modifier is not None:
            modifier.nudge(-1 if key.name == "-" else 1)
        elif self.people is None or key.name in ("left", "right") or not self.people.press(key):
            super().other_key(key)

    def click(self, kind: str, value: str) -> None:
        if kind == "who" and self.people is not None:
            self.people.choose(int(value))
        else:
            super().click(kind, value)

    def is_barred(self, field: Pick[Any], value: object) -> bool:
        chosen, field.chosen = field.chosen, value
        try:
            return isinstance(self.refusal(), Forbidden)
        finally:
            field.chosen = chosen

    def hints(self) -> Hints:
        hints = super().hints()
        if (people := self.people) is not None and not isinstance(self.focus, Text):
            groups = [("z", _("zone"), "zone"), ("s", _("side"), "side")] if people.takes_many() else []
            extra = [(key, text) for key, text, kind in groups if people.groups(kind)]
            hints[2:2] = [("down", _("or 1–9: who")), *extra, *([("space", _("add or drop"))] if groups else [])]
        return hints

    def preview(self, width: int, height: int) -> list[Row]:
        groups = self.people.group_rows(width)[:2] if self.people else []
        try:
            command = self.command()
        except CommandError as error:
            is_unfinished = any(isinstance(field, Text) and not field.value for field in self.fields)
            return super().preview(width, height) if is_unfinished else prose(translated(error), width, "warn")
        force_key = "" if isinstance(self.focus, Text) else "!"
        rows = preview_rows(self.table.state, command, width, height - len(groups), force_key)
        return groups + (rows or super().preview(width, height))
