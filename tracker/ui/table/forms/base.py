"""The base of the table's forms: the fields make a command, and the preview shows what the rules say to it."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from tracker.errors import CommandError, Forbidden
from tracker.fight.commands import Command
from tracker.rules.decide import refusal_of
from tracker.text.grammar import VERBS
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span
from tracker.ui.fields import Field, NumberField, PickField, TextField
from tracker.ui.input.keys import Key
from tracker.ui.panels.spotlight import FightMode, Spotlight
from tracker.ui.router.form import FormMode
from tracker.ui.router.links import Link, ToCombatant
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Row, prose
from tracker.ui.table.context import FormContext
from tracker.ui.table.forms.people import PeopleField
from tracker.ui.table.preview import preview_rows

_MODIFIER_KEYS = {"+": 1, "=": 1, "-": -1}


class ModifierField(NumberField):
    """The modifier of the roll, which + and − change from anywhere in the form."""

    def __init__(self, value: int = 0) -> None:
        super().__init__(_("mod"), value or None, key="±", is_signed=True)

    @property
    def value(self) -> int:
        return super().value or 0


class CommandForm(FormMode, FightMode):
    """A form that builds one command and gives it to the table."""

    def __init__(
        self,
        context: FormContext,
        verb: str,
        fields: Sequence[Field],
        build: Callable[[], Command],
        title: str = "",
        note: str = "",
    ) -> None:
        """`build` reads the fields, and may raise CommandError. With no `title`, the verb's summary is the title."""
        title = title or _(VERBS[verb].summary)
        if context.purpose:
            title = f"{context.purpose} · {title}"
        super().__init__(context.host, title, fields, note=note)
        self.context = context
        self.state = context.state
        self._build = build
        for field in fields:
            if isinstance(field, PeopleField):
                field.arrow_order = context.sequence(self.state)

    @property
    def people(self) -> PeopleField | None:
        """The field that gets digits, the arrows and clicks in the order panel."""
        if isinstance(self.focus, PeopleField):
            return self.focus
        return next((field for field in self.fields if isinstance(field, PeopleField)), None)

    @property
    def accepts_tags(self) -> bool:
        return self.people is not None and self.entry_for() is None

    def point_at(self, ids: Sequence[int], is_more_exact: bool) -> None:
        people = self.people
        if people is not None:
            people.point_at(ids, is_more_exact)
            self.last_used = people

    def spotlight(self) -> Spotlight:
        people = self.people
        if people is None:
            return Spotlight(self.state, None, (), self.context.step)
        return Spotlight(self.state, people.cursor, people.ids, self.context.step)

    def command(self) -> Command:
        """Build the command from the fields. Raises CommandError."""
        if any(isinstance(field, PeopleField) and not field.ids for field in self.fields):
            raise CommandError("nobody", _("Choose someone by number, or with ↑ and ↓."))
        command = self._build()
        if self.context.force:
            return replace(command, force=True)
        return command

    def refusal(self) -> CommandError | None:
        """Find why the command cannot be given: a mistake in the fields, or a rule."""
        try:
            return refusal_of(self.state, self.command())
        except CommandError as error:
            return error

    def submit(self) -> None:
        """Give the command, or say what is wrong in the fields and stay open.

        A command that the rules forbid closes the form too, so that keys typed ahead are not swallowed.
        """
        refusal = self.refusal()
        if refusal is None or isinstance(refusal, Forbidden):
            self._give(self.command())
        else:
            self.host.say(translated(refusal), "bad")

    def _give(self, command: Command) -> None:
        self.close()
        self.context.give(command)

    def press_in(self, field: Field, key: Key) -> bool:
        if isinstance(field, PeopleField):
            return field.press(key)
        return super().press_in(field, key)

    def press_other(self, key: Key) -> None:
        modifier = next((field for field in self.fields if isinstance(field, ModifierField)), None)
        if key.name == "!" and isinstance(self.refusal(), Forbidden):
            self._give(replace(self.command(), force=True))
        elif key.name in _MODIFIER_KEYS and modifier is not None:
            modifier.step(_MODIFIER_KEYS[key.name])
        elif not self._press_in_people(key):
            super().press_other(key)

    def _press_in_people(self, key: Key) -> bool:
        """Offer the key to the field that chooses combatants, even without the focus. Return True if it was used."""
        people = self.people
        if people is None or key.name in ("left", "right"):
            return False
        return people.press(key)

    def click(self, link: Link) -> None:
        if isinstance(link, ToCombatant) and self.people is not None:
            self.people.choose(link.who)
        else:
            super().click(link)

    def is_barred(self, field: PickField[Any], value: object) -> bool:
        chosen = field.chosen
        field.chosen = value
        try:
            return isinstance(self.refusal(), Forbidden)
        finally:
            field.chosen = chosen

    def hints(self) -> Hints:
        hints = super().hints()
        people = self.people
        if people is None or isinstance(self.focus, TextField):
            return hints
        # They go after Enter and Esc.
        return [*hints[:2], *people.hints(), *hints[2:]]

    def value_spans(self, field: Field, width: int) -> list[Span]:
        if isinstance(field, PeopleField):
            return [Span(field.summary(), "strong")]
        return super().value_spans(field, width)

    def _is_only_unfinished(self) -> bool:
        """Whether a text is still empty and no number is wrong, so that it is too early to show an error."""
        fields = self.fields
        if any(isinstance(field, NumberField) and field.find_fault() for field in fields):
            return False
        return any(isinstance(field, TextField) and not field.entered for field in fields)

    def preview(self, width: int, height: int) -> list[Row]:
        group_rows = self.people.group_rows(width) if self.people else []
        try:
            command = self.command()
        except CommandError as error:
            if self._is_only_unfinished():
                return super().preview(width, height)
            return prose(translated(error), width, "warn")
        force_key = "" if isinstance(self.focus, TextField) else "!"
        rows = preview_rows(self.state, command, width, height - len(group_rows), force_key)
        return group_rows + (rows or super().preview(width, height))
