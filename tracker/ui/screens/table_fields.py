"""A field for each key of a `Table`, made from the same readers that read it from a file."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from tracker.errors import TrackerError
from tracker.fight import keywords, readers
from tracker.text.i18n import _
from tracker.text.translation import local_word
from tracker.ui.widgets.fields import Field, Flag, Number, Pick, Text, read_with

# A field is one line.
LINE_BREAK = "¶"
_GAME_WORDS = (keywords.SKILL, keywords.GEAR, keywords.EFFECT, keywords.MARK, keywords.MENTAL, keywords.SEVERITY)


def _items_in(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _pairs_in(text: str) -> dict[str, str]:
    """“firearms 3, frag” as names and numbers. A name alone counts 1."""
    pairs: dict[str, str] = {}
    for item in _items_in(text.replace(":", " ").replace("=", " ")):
        name, _space, number = item.rpartition(" ")
        name, number = (name.strip(), number) if name and number[-1].isdigit() else (item, "1")
        if name in pairs:
            raise TrackerError(_("“{name}” is here twice. Keep one.").format(name=name))
        if not any(map(str.isalpha, name)):
            raise TrackerError(_("Write a name and a whole number, with commas between the pairs."))
        pairs[name] = number
    return pairs


def _spelled(word: object, reader: readers.Reader | None) -> str:
    """One of the game's own words in the reader's language, if it would be read back as the same."""
    for lexicon in _GAME_WORDS:
        if reader is not None and word in list(lexicon):
            with suppress(readers.Invalid):
                if reader.read(twin := local_word(lexicon, word)) == word:  # type: ignore[misc]
                    return twin
    return str(word)


def _as_text(reader: readers.Reader, value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{_spelled(key, getattr(reader, 'key', None))} {number}" for key, number in value.items())
    if isinstance(value, tuple | list):
        return ", ".join(_spelled(each, getattr(reader, "item", None)) for each in value)
    return str(value or "").replace("\n", LINE_BREAK)


class TableFields:
    def __init__(
        self,
        table: readers.Table,
        values: Mapping[str, Any],
        suggestions: Mapping[str, Sequence[str]] | None = None,
        link: Callable[[str, Any], Any] = lambda _key, value: value,
    ) -> None:
        """`link` checks what a value refers to, and may raise Invalid or TrackerError."""
        self._table, self._values, self._link = table, values, link
        self.by_key = {key: self._field(key, (suggestions or {}).get(key, ())) for key in values}
        self._at_first = {key: field.entered for key, field in self.by_key.items()}

    @property
    def fields(self) -> list[Field]:
        return list(self.by_key.values())

    def _is_map(self, key: str) -> bool:
        return isinstance(self._values[key], Mapping) or isinstance(self._table.keys[key][1], readers.MapOf)

    def _field(self, key: str, suggestions: Sequence[str]) -> Field:
        label = local_word(self._table.words, key).replace("_", " ")
        reader, value = self._table.keys[key][1], self._values[key]
        if isinstance(reader, readers.Flag) and value is None:
            return Pick(label, {None: "—", True: _("yes"), False: _("no")})
        if isinstance(reader, readers.Flag):
            return Flag(label, value)
        if isinstance(reader, readers.Number):
            return Number(label, value, reader)
        if isinstance(reader, readers.Choice):
            options = {word: local_word(reader.words, word) for word in reader.words}
            return Pick(label, options if value is not None else {None: "—", **options}, value)
        is_list = isinstance(reader, readers.ListOf)
        example = _("name 2, other 1") if self._is_map(key) else _("one, another") if is_list else ""
        if isinstance(reader, readers.MapOf) and isinstance(reader.key, readers.Choice):
            example = ", ".join(f"{local_word(reader.key.words, word)} 1" for word in list(reader.key.words)[-2:])
        return Text(label, _as_text(reader, value), "", suggestions, partial(self._read, key), example)

    def _read(self, key: str, text: str) -> Any:
        reader = self._table.keys[key][1]
        typed: Any = text.replace(LINE_BREAK, "\n")
        if self._is_map(key):
            typed = _pairs_in(text)
        elif isinstance(reader, readers.ListOf):
            typed = _items_in(text)
        elif not text and key != "name":
            return None
        try:
            return self._link(key, read_with(reader, typed))
        except readers.Invalid as error:
            raise TrackerError(error.problems[0][1]) from None

    def changes(self) -> dict[str, Any]:
        """As a file's reader would give them. None takes a key out. Raises TrackerError."""
        return {key: field.value for key, field in self.by_key.items() if field.entered != self._at_first[key]}
