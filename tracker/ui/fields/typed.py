"""The fields whose value is typed: a text, or a whole number."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, Self

from tracker.errors import Malformed
from tracker.fight.schema import readers
from tracker.fight.spelling import normalise
from tracker.text.grammar.reading.schema_values import read_value
from tracker.text.language.i18n import _
from tracker.ui.fields.base import Field, ShowCondition, always

_USUAL_RANGE = readers.Number()
_ANY_RANGE = readers.Number(-sys.maxsize, sys.maxsize)


class TypedField(Field):
    """A field that holds one line of text."""

    # Shown in the empty field, as a hint of what to type.
    example = ""
    # Whether the text is a list, with commas between its entries.
    is_list = False

    def __init__(self, label: str, text: str, key: str, is_shown: ShowCondition) -> None:
        super().__init__(label, key, is_shown)
        self.text = text
        # Typing replaces a suggested text, and adds to any other.
        self.is_suggested = False

    @property
    def entered(self) -> str:
        return self.text.strip()

    def suggest(self, text: str) -> Self:
        """Fill in a text that typing will replace."""
        self.text = text
        self.is_suggested = True
        return self

    def set_text(self, text: str) -> None:
        """Fill in a text as if the user had typed it."""
        self.text = text
        self.is_suggested = False
        self.fault = None


class TextField(TypedField):
    """Free text, with suggestions to step through and names to complete."""

    def __init__(
        self,
        label: str,
        text: str = "",
        key: str = "",
        suggestions: Sequence[str] = (),
        read: Callable[[str], Any] = str,
        example: str = "",
        is_shown: ShowCondition = always,
    ) -> None:
        """`read` turns the text into the field's value, and may raise TrackerError."""
        super().__init__(label, text, key, is_shown)
        self._read = read
        self.example = example
        # The empty text comes first, so that stepping can clear the field.
        self.suggestions = list(dict.fromkeys(["", *suggestions])) if suggestions else []
        self.is_suggested = text in self.suggestions
        # What a half-typed name may be completed to.
        self.names = suggestions
        # Whether the text can only name what exists, and never something new.
        self.takes_only_names = False

    @property
    def value(self) -> Any:
        return self._read(self.entered)

    def require(self) -> str:
        """Return the text. Raises Malformed if there is none."""
        if not self.entered:
            raise Malformed(_("Fill in “{field}”.").format(field=self.label))
        return self.entered

    def read(self, reader: readers.Reader) -> Any:
        """Read the text as a file's value would be read, or return None if there is none. Raises Malformed."""
        return read_value(reader, self.entered) if self.entered else None

    def step(self, step: int) -> None:
        if not self.suggestions:
            return
        index = 0
        if self.entered in self.suggestions:
            index = self.suggestions.index(self.entered)
        self.suggest(self.suggestions[(index + step) % len(self.suggestions)])

    def check(self) -> None:
        """Complete half-typed names first, unless the text is valid and may be a new name."""
        if self.takes_only_names or self.find_fault():
            self._complete_unambiguous()
            self.fault = self.find_fault()

    def _names_starting(self, typed: str) -> list[str]:
        """List the names that start with the text, or else those with a word that does. A whole name gives none."""
        wanted = normalise(typed)
        names = {normalise(name): name for name in self.names}
        if not wanted or wanted in names:
            return []
        starting = [name for key, name in names.items() if key.startswith(wanted)]
        return starting or [name for key, name in names.items() if f" {wanted}" in key]

    @property
    def completions(self) -> list[str]:
        """The names that the text after the last comma may be completed to."""
        if self.is_suggested:
            return []
        return self._names_starting(self.text.rpartition(",")[2])

    def complete(self, name: str) -> None:
        """Put the name in place of the text after the last comma."""
        before, comma, _last = self.text.rpartition(",")
        self.text = f"{before}, {name}" if comma else name
        self.fault = None

    def _complete_unambiguous(self) -> None:
        """Complete each half-typed name that only one name fits."""
        items = []
        has_completed = False
        for item in self.text.split(","):
            names = self._names_starting(item)
            if len(names) == 1:
                items.append(names[0])
                has_completed = True
            else:
                items.append(item.strip())
        if has_completed:
            self.text = ", ".join(items)


class NumberField(TypedField):
    """A whole number, or None while the field is empty.

    A typed number out of range is refused, never changed to fit. Stepping stops at the limits.
    """

    def __init__(
        self,
        label: str,
        value: int | None = None,
        reader: readers.Number = _USUAL_RANGE,
        key: str = "",
        is_signed: bool = False,
        is_shown: ShowCondition = always,
    ) -> None:
        """`reader` sets the range. A number that `is_signed` is a modifier, such as +2."""
        text = "" if value is None else str(value)
        super().__init__(label, text, key, is_shown)
        self.is_suggested = True
        self.is_signed = is_signed
        self.has_lone_minus = False
        self._reader = reader
        self._first_text = text
        self._first_value = value

    @property
    def value(self) -> int | None:
        """Raises Malformed. The number that the form opened with is accepted, even if it is out of range."""
        text = self.entered
        if not text:
            return None
        if text == self._first_text:
            return self._first_value
        number: int = read_value(self._reader, text)
        return number

    @property
    def value_if_valid(self) -> int | None:
        """The number for drawing the form, which must not fail. To act on the number, use `value`."""
        try:
            return self.value
        except Malformed:
            return None

    def suggest(self, text: str) -> Self:
        self.has_lone_minus = False
        return super().suggest(text)

    def set_unfinished(self, text: str) -> None:
        """Fill in what has been typed so far. With a minus and no digit yet, the field counts as empty."""
        self.has_lone_minus = text == "-"
        self.set_text("" if self.has_lone_minus else text)

    def step(self, step: int) -> None:
        try:
            number = read_value(_ANY_RANGE, self.entered)
        except Malformed:
            number = 0
        stepped = min(self._reader.high, max(self._reader.low, number + step))
        self.suggest(str(stepped))
