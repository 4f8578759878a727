"""The fields of a form."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from tracker.errors import Malformed
from tracker.fight.kinds import MAX_NUMBER
from tracker.fight.schema.readers import Reader
from tracker.text.grammar.cursor import read_value
from tracker.text.language.i18n import _
from tracker.text.language.labels import signed
from tracker.text.render.spans import Span
from tracker.ui.input.keys import Key
from tracker.ui.router.text_entry import TextEntry

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class Field:
    def __init__(self, key: str, label: str, shown: Callable[[], object] = lambda: True) -> None:
        self.key = key
        self.label = label
        self.shown = shown

    def hot(self, step: int) -> bool:
        """Its own key was pressed, with Shift for -1. True if it wants the focus."""
        return True

    def press(self, key: Key) -> bool:
        """A key while it has the focus. True if it was the field's."""
        if key.name in ("left", "right", "space"):
            self.hot(-1 if key.name == "left" else 1)
        return key.name in ("left", "right", "space")

    def value_spans(self, has_focus: bool, width: int) -> list[Span]:
        raise NotImplementedError

    @property
    def is_default(self) -> bool:
        """Whether its label alone says all there is to say."""
        return False


class Option(NamedTuple, Generic[T_co]):
    value: T_co
    label: str


class Pick(Field, Generic[T]):
    """One of a few options. They may depend on other fields; a choice that is no longer on offer lapses."""

    def __init__(
        self,
        key: str,
        label: str,
        options: Callable[[], Sequence[Option[T]]] | Sequence[Option[T]],
        chosen: T | None = None,
        shown: Callable[[], object] | None = None,
    ) -> None:
        self.options = options if callable(options) else lambda: options
        self.chosen = chosen
        super().__init__(key, label, shown or (lambda: True))

    @property
    def place(self) -> int:
        return self._place_in(self.options())

    def _place_in(self, options: Sequence[Option[T]]) -> int:
        for place, option in enumerate(options):
            if option.value == self.chosen:
                return place
        return 0

    @property
    def value(self) -> T:
        options = self.options()
        return options[self._place_in(options)].value

    def hot(self, step: int) -> bool:
        options = self.options()
        self.chosen = options[(self.place + step) % len(options)].value
        return False

    def value_spans(self, has_focus: bool, width: int) -> list[Span]:
        return [Span(self.options()[self.place].label, "strong")]


class Toggle(Field):
    def __init__(self, key: str, label: str, value: bool = False, shown: Callable[[], object] = lambda: True) -> None:
        super().__init__(key, label, shown)
        self.value = value

    def hot(self, step: int) -> bool:
        self.value = not self.value
        return False

    def value_spans(self, has_focus: bool, width: int) -> list[Span]:
        return [Span("✓", "strong") if self.value else Span("—", "dim")]

    @property
    def is_default(self) -> bool:
        return not self.value


class Number(Field):
    """Typed, or stepped with the arrows. None is no number."""

    def __init__(
        self,
        key: str,
        label: str,
        value: int | None = None,
        low: int = -MAX_NUMBER,
        high: int = MAX_NUMBER,
        is_signed: bool = False,
        shown: Callable[[], object] = lambda: True,
    ) -> None:
        super().__init__(key, label, shown)
        self.value = value
        self._low = low
        self._high = high
        self._is_signed = is_signed
        self._typed = ""

    def nudge(self, step: int) -> None:
        self._typed = ""
        self.value = min(self._high, max(self._low, (self.value or 0) + step))

    def hot(self, step: int) -> bool:
        self._typed = ""
        return True

    def press(self, key: Key) -> bool:
        if key.name in ("left", "right"):
            self.nudge(1 if key.name == "right" else -1)
            return True
        if key.name in ("backspace", "delete"):
            self._typed = (self._typed or str(self.value or ""))[:-1]
        elif key.name in ("-", "+"):
            self._typed = "-" if key.name == "-" and self._low < 0 else ""
        elif key.digit is not None:
            self._typed = self._typed[:6] + key.name
        else:
            return False
        self.value = min(self._high, max(self._low, int(self._typed))) if self._typed.strip("-") else None
        return True

    def value_spans(self, has_focus: bool, width: int) -> list[Span]:
        if self.value is None:
            text = Span("−", "strong") if self._typed == "-" else Span("" if has_focus else "—", "dim")
        else:
            text = Span(signed(self.value) if self._is_signed else str(self.value), "strong")
        return [text, Span(" ", "cursor")] if has_focus else [text]

    @property
    def is_default(self) -> bool:
        return self.value is None


class Text(Field):
    """Free text. Its key and the arrows go through the suggestions, and typing replaces one."""

    def __init__(
        self,
        key: str,
        label: str,
        text: str = "",
        suggestions: Sequence[str] = (),
        shown: Callable[[], object] = lambda: True,
    ) -> None:
        super().__init__(key, label, shown)
        self.entry = TextEntry()
        self.suggestions = list(dict.fromkeys(["", *suggestions])) if suggestions else []
        self.entry.set(text, selected=text in self.suggestions)

    @property
    def value(self) -> str:
        return self.entry.text.strip()

    def require(self) -> str:
        if not self.value:
            raise Malformed(_("Fill in “{field}”.").format(field=self.label))
        return self.value

    def read(self, reader: Reader) -> Any:
        """What is typed, as a file's key would be read, or None. Raises Malformed."""
        return read_value(reader, self.value) if self.value else None

    def suggest(self, text: str) -> None:
        self.entry.set(text, selected=True)

    def hot(self, step: int) -> bool:
        if not self.suggestions:
            return True
        place = self.suggestions.index(self.value) if self.value in self.suggestions else 0
        self.suggest(self.suggestions[(place + step) % len(self.suggestions)])
        return False

    def cycles_on(self, key: Key) -> bool:
        is_suggested = self.entry.selection == (0, len(self.entry.text))
        return bool(self.suggestions) and is_suggested and key.name in ("left", "right")

    def value_spans(self, has_focus: bool, width: int) -> list[Span]:
        if has_focus:
            return [self.entry.slot(width)]
        return [Span(self.value, "strong") if self.value else Span("—", "dim")]

    @property
    def is_default(self) -> bool:
        return not self.value
