"""The fields of a form. They hold what was entered; one list shows them all, and one input edits the current one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Generic, TypeVar

from tracker.errors import TrackerError
from tracker.fight.schema import readers
from tracker.fight.spelling import normalise
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.router.rows import Row, fit, flow

T = TypeVar("T")
_MOST_CHIPS = 6


def read_with(reader: readers.Reader, raw: Any) -> Any:
    """Raises TrackerError."""
    try:
        return reader.read(raw)
    except readers.Invalid as error:
        raise TrackerError(error.problems[0][1]) from None


class Field:
    def __init__(self, label: str, key: str = "") -> None:
        """`key` works the field from anywhere in its form but a text."""
        self.label = label
        self.key = key
        self.is_shown: Callable[[], object] = lambda: True
        self.fault: str | None = None

    @property
    def entered(self) -> object:
        """What stands in it, whether or not that makes sense."""
        raise NotImplementedError

    @property
    def value(self) -> Any:
        """Raises TrackerError."""
        return self.entered

    def step(self, step: int) -> None:
        """← or →."""

    def draw(self, width: int) -> list[Row]:
        raise NotImplementedError


class Flag(Field):
    def __init__(self, label: str, is_on: bool = False, key: str = "") -> None:
        super().__init__(label, key)
        self._is_on = is_on

    @property
    def entered(self) -> bool:
        return self._is_on

    def step(self, step: int) -> None:
        self._is_on = not self._is_on

    def draw(self, width: int) -> list[Row]:
        text = f"[✓] {_('yes')}" if self._is_on else f"[ ] {_('no')}"
        return [Row(fit([Span(text, "good" if self._is_on else "dim", partial(self.step, 1))], width))]


class Pick(Field, Generic[T]):
    def __init__(self, label: str, options: Mapping[T, str], chosen: T | None = None, key: str = "") -> None:
        super().__init__(label, key)
        self._options = options
        self._chosen = next((each for each in options if each == chosen), next(iter(options)))

    @property
    def entered(self) -> T:
        return self._chosen

    def choose(self, value: T) -> None:
        self._chosen = value

    def step(self, step: int) -> None:
        values = list(self._options)
        self._chosen = values[(values.index(self._chosen) + step) % len(values)]

    def draw(self, width: int) -> list[Row]:
        if len(self._options) > _MOST_CHIPS:
            name = Span(f" {self._options[self._chosen]} ", "chosen", partial(self.step, 1))
            back = Span("‹ ", "key", partial(self.step, -1))
            on = Span(" ›", "key", partial(self.step, 1))
            return [Row(fit([back, name, on], width))]
        chips = (
            [Span(f" {name} ", "chosen" if value == self._chosen else "dim", partial(self.choose, value))]
            for value, name in self._options.items()
        )
        return flow(chips, width, gap=0)


class Text(Field):
    """The arrows go through its suggestions. Typing replaces a text that was only suggested."""

    def __init__(
        self,
        label: str,
        text: str = "",
        key: str = "",
        suggestions: Sequence[str] = (),
        read: Callable[[str], Any] = str,
        example: str = "",
    ) -> None:
        super().__init__(label, key)
        self.text = text
        self._read = read
        self.example = example
        self.suggestions = list(dict.fromkeys(["", *suggestions])) if suggestions else []
        self.is_suggested = text in self.suggestions
        # What a half-typed name may be completed to.
        self.names = suggestions

    @property
    def entered(self) -> str:
        return self.text.strip()

    @property
    def value(self) -> Any:
        return self._read(self.entered)

    def suggest(self, text: str) -> "Text":
        self.text = text
        self.is_suggested = True
        return self

    def _begun_by(self, typed: str) -> list[str]:
        """The names that begin so, or else that have a word which does. None, if it is a name itself."""
        wanted = normalise(typed)
        names = {normalise(name): name for name in self.names}
        if not wanted or wanted in names:
            return []
        begun = [name for key, name in names.items() if key.startswith(wanted)]
        return begun or [name for key, name in names.items() if f" {wanted}" in key]

    @property
    def completions(self) -> list[str]:
        """For the last of the names that are typed."""
        if self.is_suggested:
            return []
        return self._begun_by(self.text.rpartition(",")[2])

    def complete(self, name: str) -> None:
        before, comma, _last = self.text.rpartition(",")
        self.text = f"{before}, {name}" if comma else name
        self.fault = None

    def complete_all(self) -> None:
        """Each half-typed name that can be only one."""
        found = [(item.strip(), self._begun_by(item)) for item in self.text.split(",")]
        if any(len(names) == 1 for _item, names in found):
            self.text = ", ".join(names[0] if len(names) == 1 else item for item, names in found)

    @property
    def takes_arrows(self) -> bool:
        return bool(self.suggestions) and (self.is_suggested or not self.entered)

    def takes(self, character: str) -> bool:
        return character.isprintable()

    def step(self, step: int) -> None:
        place = self.suggestions.index(self.entered) if self.entered in self.suggestions else 0
        self.suggest(self.suggestions[(place + step) % len(self.suggestions)])

    def draw(self, width: int) -> list[Row]:
        return [Row(fit([Span(self.entered) if self.entered else Span("—", "dim")], width))]


class Number(Text):
    """Typed, or stepped with the arrows. Letters stay free to work the other fields. Empty is None."""

    def __init__(self, label: str, value: int | None, reader: readers.Number, key: str = "") -> None:
        super().__init__(label, key=key, read=lambda text: read_with(reader, text) if text else None)
        self._reader = reader
        self.suggest("" if value is None else str(value))

    @property
    def takes_arrows(self) -> bool:
        return True

    def takes(self, character: str) -> bool:
        # A comma or a point is let in to be refused: to drop it would make 1.5 into 15.
        return character in "0123456789+-−.,"

    def step(self, step: int) -> None:
        try:
            number = self.value or 0
        except TrackerError:
            number = 0
        self.suggest(str(min(self._reader.high, max(self._reader.low, number + step))))
