"""The base of the table's forms: the fields make a command, and the preview shows what the rules say to it."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from tracker.errors import CommandError, Forbidden
from tracker.fight.commands import Command, Next, Who
from tracker.fight.spelling import listed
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
from tracker.ui.table.forms.friendly_fire import harmed_friends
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
        super().__init__(context.host, "", fields, note=note)
        self.context = context
        self.set_title(title or _(VERBS[verb].summary))
        self.state = context.state
        self._build = build
        # Whether the GM may think that the form is not there, and so be pressing keys that are meant for the table.
        self._is_unexpected = False
        self.sets_initiative = verb in ("init", "delay")
        for field in fields:
            if isinstance(field, PeopleField):
                field.arrow_order = context.sequence(self.state)

    def set_title(self, title: str) -> None:
        purpose = self.context.purpose
        self.title = f"{purpose} · {title}" if purpose else title

    def open_unexpectedly(self) -> None:
        """Open for a key that usually acts at once. Then `n` still ends the turn, and Enter harms no friend."""
        self._is_unexpected = True
        self.host.open(self)

    @property
    def people(self) -> PeopleField | None:
        """The field that gets digits, the arrows and clicks in the order panel."""
        if isinstance(self.focus, PeopleField):
            return self.focus
        return next((field for field in self.fields if isinstance(field, PeopleField)), None)

    @property
    def is_walking(self) -> bool:
        return (self.is_from_menu and isinstance(self.focus, PeopleField)) or super().is_walking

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
        if refusal is not None and not isinstance(refusal, Forbidden):
            self._is_unexpected |= refusal.code == "nobody"
            self.host.say(translated(refusal), "bad")
        elif self._holds_fire:
            self._is_unexpected = True
            names = listed([self.state[who].name for who in self._harmed_friends()], most=4)
            self.host.say(_("This would harm a friend: {names}. Press ! to do it anyway.").format(names=names), "bad")
        else:
            self._give(self.command())

    def _harmed_friends(self) -> Who:
        try:
            return harmed_friends(self.state, self.command())
        except CommandError:
            return ()

    @property
    def _holds_fire(self) -> bool:
        """Whether a friend would be harmed whom the GM may not have meant."""
        return self._may_be_a_slip() and bool(self._harmed_friends())

    def _may_be_a_slip(self) -> bool:
        """In a form that was not expected, a digit may have been meant for something else, such as a die."""
        return self._is_unexpected

    def _give(self, command: Command) -> None:
        self.close()
        self.context.give(command)

    def _ends_turn(self, key: Key) -> bool:
        return self._is_unexpected and key.name in ("n", "space") and self.context.step is None

    def press_in(self, field: Field, key: Key) -> bool:
        if isinstance(field, PeopleField):
            return field.press(key)
        if field is self.fields[0] and self._ends_turn(key):
            # Or else Space would only step this field.
            return False
        return super().press_in(field, key)

    def press_other(self, key: Key) -> None:
        modifier = next((field for field in self.fields if isinstance(field, ModifierField)), None)
        if key.name == "!" and isinstance(self.refusal(), Forbidden):
            self._give(replace(self.command(), force=True))
        elif key.name == "!" and self._holds_fire and self.refusal() is None:
            self._give(self.command())
        elif self._ends_turn(key):
            self._give(Next())
        elif key.name in _MODIFIER_KEYS and modifier is not None:
            modifier.step(_MODIFIER_KEYS[key.name])
        elif not self._press_in_people(key):
            super().press_other(key)

    def _press_in_people(self, key: Key) -> bool:
        """Offer the key to the field that chooses combatants, even without the focus. Return True if it was used."""
        people = self.people
        if people is None or key.name in ("left", "right"):
            return False
        if key.name in ("up", "down") and self.came_by in ("up", "down"):
            # These keys led here before the field was shown. From it, ←→ lead on.
            self.give_focus(people)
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
        people = self.people
        if people is None or isinstance(self.focus, TextField):
            return super().hints()
        if people is self.focus:
            return [*super().hints(), *people.group_hints()]
        hints = super().hints()
        # A list that has the focus takes the arrow and the digits for itself.
        if self.is_walking or any(key == "down" for key, _text in hints):
            return hints
        return [*hints, ("down", _("or 1–9: who")), *people.group_hints()]

    def change_hints(self) -> Hints:
        if isinstance(self.focus, PeopleField):
            return [("down", _("or 1–9: who"))]
        return super().change_hints()

    @property
    def next_field_key(self) -> str:
        return "down" if self.people is None else "tab"

    def value_spans(self, field: Field, width: int) -> list[Span]:
        if isinstance(field, PeopleField):
            if set(field.ids) & set(self._harmed_friends()):
                return [Span(_("{names} (friendly fire!)").format(names=field.summary()), "bad")]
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
