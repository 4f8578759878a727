"""A form whose fields make a typed command, and which shows what the rules would say to it."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from tracker.errors import CommandError, Forbidden
from tracker.fight.commands import Command
from tracker.rules.decide import refusal_of
from tracker.text.grammar import VERBS
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.ui.input.keys import Key
from tracker.ui.panels.spotlight import FightMode, Spotlight
from tracker.ui.router.fields import Field, Number, Pick, Text
from tracker.ui.router.form import FormMode
from tracker.ui.router.links import Link, ToCombatant
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Row, prose
from tracker.ui.table.context import FormContext
from tracker.ui.table.forms.people import People
from tracker.ui.table.preview import preview_rows


class Modifier(Number):
    """The roller's modifier, which + and − change from anywhere in the form."""

    def __init__(self, value: int = 0) -> None:
        super().__init__("±", _("mod"), value or None, is_signed=True)

    @property
    def number(self) -> int:
        return self.value or 0


class CommandForm(FormMode, FightMode):
    def __init__(
        self,
        context: FormContext,
        verb: str,
        fields: Sequence[Field],
        build: Callable[[], Command],
        title: str = "",
        note: str = "",
    ) -> None:
        title = " · ".join(filter(None, (context.purpose, title or _(VERBS[verb].summary))))
        super().__init__(context.host, title, fields, note=note)
        self.context = context
        self.state = context.state
        self._build = build
        for field in fields:
            if isinstance(field, People):
                field.sequence = context.sequence(self.state)

    @property
    def people(self) -> People | None:
        """The field that digits, the arrows and clicks in the order go to."""
        if isinstance(self.focus, People):
            return self.focus
        return next((field for field in self.fields if isinstance(field, People)), None)

    @property
    def takes_people(self) -> bool:
        return self.people is not None and self.entry_for() is None

    def point_at(self, ids: Sequence[int], is_more_exact: bool) -> None:
        people = self.people
        if people is not None:
            people.point_at(ids, is_more_exact)
            self.touched = people

    def spotlight(self) -> Spotlight:
        people = self.people
        return Spotlight(self.state, people.cursor if people else None, people.ids if people else (), self.context.step)

    def command(self) -> Command:
        if any(isinstance(field, People) and not field.ids for field in self.fields):
            raise CommandError("nobody", _("Choose someone by number, or with ↑ and ↓."))
        command = self._build()
        if not self.context.force:
            return command
        return replace(command, force=True)

    def refusal(self) -> CommandError | None:
        try:
            return refusal_of(self.state, self.command())
        except CommandError as error:
            return error

    def submit(self) -> None:
        """A slip keeps the form open. A refusal by the rules closes it, so that keys typed ahead are not swallowed."""
        refusal = self.refusal()
        if refusal is None or isinstance(refusal, Forbidden):
            self._give(self.command())
        else:
            self.host.say(translated(refusal), "bad")

    def _give(self, command: Command) -> None:
        self.close()
        self.context.give(command)

    def other_key(self, key: Key) -> None:
        modifier = next((field for field in self.fields if isinstance(field, Modifier)), None)
        if key.name == "!" and isinstance(self.refusal(), Forbidden):
            self._give(replace(self.command(), force=True))
        elif key.name in ("+", "=", "-") and modifier is not None:
            modifier.nudge(-1 if key.name == "-" else 1)
        elif self.people is None or key.name in ("left", "right") or not self.people.press(key):
            super().other_key(key)

    def click(self, link: Link) -> None:
        if isinstance(link, ToCombatant) and self.people is not None:
            self.people.choose(link.who)
        else:
            super().click(link)

    def is_barred(self, field: Pick[Any], value: object) -> bool:
        chosen = field.chosen
        field.chosen = value
        try:
            return isinstance(self.refusal(), Forbidden)
        finally:
            field.chosen = chosen

    def hints(self) -> Hints:
        hints = super().hints()
        people = self.people
        if people is not None and not isinstance(self.focus, Text):
            if people.takes_many():
                hints[2:2] = [
                    *([("z", _("zone"))] if people.has_groups("zone") else []),
                    *([("s", _("side"))] if people.has_groups("side") else []),
                    ("space", _("add or drop")),
                ]
            hints.insert(2, ("down", _("or 1–9: who")))
        return hints

    def preview(self, width: int, height: int) -> list[Row]:
        groups = self.people.group_rows(width)[:2] if self.people else []
        try:
            command = self.command()
        except CommandError as error:
            is_unfinished = any(isinstance(field, Text) and not field.value for field in self.fields)
            if is_unfinished:
                return super().preview(width, height)
            return prose(translated(error), width, "warn")
        force_key = "" if isinstance(self.focus, Text) else "!"
        rows = preview_rows(self.state, command, width, height - len(groups), force_key)
        return groups + (rows or super().preview(width, height))
