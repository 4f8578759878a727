"""A field for each key of a `Table`, made from the same readers that read it from a file."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from tracker.errors import TrackerError
from tracker.fight import schema
from tracker.fight.schema import keywords, readers
from tracker.text.grammar.reading.schema_values import read_value
from tracker.text.language.i18n import _, language
from tracker.text.language.translation import local_word
from tracker.ui.fields import Field, FlagField, NumberField, PickField, TextField

Suggestions = Mapping[str, Sequence[str]]
# A field is one line.
LINE_BREAK = "¶"
# Choices that can be taken back once they are made.
_OPTIONAL = ("stat", "resist", "on", "bullets", "defence", "strength_rank", "toughness_rank")
_GAME_WORDS = (
    keywords.SKILL,
    keywords.GEAR,
    keywords.EFFECT,
    keywords.MARK,
    keywords.MENTAL,
    keywords.SEVERITY,
    keywords.BAN,
)


def items_in(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _pair_in(item: str, values: readers.Reader | None) -> tuple[str, str]:
    words = item.split()
    if isinstance(values, schema.SkillValue):
        # A level's name may be two words.
        for start in range(1, len(words)):
            if keywords.SKILL_LEVEL.get(level := " ".join(words[start:])):
                return " ".join(words[:start]), level
    if len(words) > 1 and (item[-1].isdigit() or isinstance(values, readers.Name)):
        return " ".join(words[:-1]), words[-1]
    return item, "1"


def pairs_in(text: str, values: readers.Reader | None) -> dict[str, str]:
    """“firearms 3, frag” as names and numbers. A name alone counts 1."""
    pairs: dict[str, str] = {}
    for item in items_in(text.replace(":", " ").replace("=", " ")):
        name, number = _pair_in(item, values)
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


class _Part:
    """A table within a table, such as an outcome. Its fields show while it is named, or else switched on."""

    def __init__(
        self, label: str, table: readers.Table, value: Any, suggestions: Suggestions, head: Field | None = None
    ) -> None:
        self._table = table
        is_named = "name" in table.required
        shown = value or (table.build("") if is_named else table.build())
        self._values = {key: getattr(shown, key) for key in table.keys}
        own = {"name": suggestions.get("effect", ()) if is_named else ()}
        self._inner = TableFields(table, self._values, {**suggestions, **own}, required=())
        self._head = head or (self._inner.fields[0] if is_named else FlagField(label, value is not None))
        self._head.label = label
        details = [field for field in self._inner.fields if field is not self._head]
        for field in details:
            field.label, field.is_shown = f"  {field.label}", partial(self._shows, field.is_shown)
        self.fields = [self._head, *details]

    def field_at(self, path: readers.KeyPath) -> Field:
        return self._inner.field_at(path) or self._head

    def key_of(self, field: Field) -> str | None:
        return self._inner.key_of(field)

    def _shows(self, is_shown: Callable[[], object]) -> bool:
        return bool(self._head.entered and is_shown())

    @property
    def entered(self) -> object:
        return self._head.entered and [field.entered for field in self.fields]

    @property
    def value(self) -> Any:
        if not self._head.entered:
            return None
        values = self._values | self._inner.changes()
        return self._table.build(**{key: value for key, value in values.items() if value is not None})


class _Parts:
    """Such tables by key: an outcome for each reflex of `hold_failure`, or an artifact's protocols.

    Under a key that is typed, a part's first field holds the key.
    """

    def __init__(self, parts: dict[str, _Part], has_typed_keys: bool = False) -> None:
        self._parts = parts
        self._has_typed_keys = has_typed_keys
        self.fields = [field for part in parts.values() for field in part.fields]

    def field_at(self, path: readers.KeyPath) -> Field:
        part = self._parts.get(str(path[0])) if path else None
        return part.field_at(path[1:]) if part else self.fields[0]

    def key_of(self, field: Field) -> str | None:
        return next((key for part in self._parts.values() if (key := part.key_of(field))), None)

    @property
    def entered(self) -> object:
        return [part.entered for part in self._parts.values()]

    @property
    def value(self) -> Any:
        return {
            part.fields[0].entered if self._has_typed_keys else word: value
            for word, part in self._parts.items()
            if (value := part.value) is not None
        }


class TableFields:
    def __init__(
        self,
        table: readers.Table,
        values: Mapping[str, Any],
        suggestions: Suggestions | None = None,
        link: Callable[[str, Any], Any] = lambda _key, value: value,
        required: tuple[str, ...] = ("name",),
    ) -> None:
        """`link` checks what a value refers to, and may raise Invalid or TrackerError."""
        self._table = table
        self._values = values
        self._link = link
        self._required = required
        self.by_key = {key: self._entry(key, suggestions or {}) for key in values}
        for key in ("forms", "gender"):
            # Only Russian declines names.
            field = self.field_at((key,))
            if field and not field.entered and language() != "ru":
                field.is_shown = lambda: False
        # Carrying a party over writes these, and only then is there anything to edit.
        field = self.field_at(("secret_names",))
        if field and not field.entered:
            field.is_shown = lambda: False
        self._at_first = {key: field.entered for key, field in self.by_key.items()}

    @property
    def fields(self) -> list[Field]:
        return [
            field for each in self.by_key.values() for field in ([each] if isinstance(each, Field) else each.fields)
        ]

    def field_at(self, path: readers.KeyPath) -> Field | None:
        """The one that holds the value at this path of English keys."""
        entry = self.by_key.get(str(path[0])) if path else None
        if entry is None or isinstance(entry, Field):
            return entry
        return entry.field_at(path[1:])

    def key_of(self, field: Field) -> str | None:
        """The innermost key that it holds. An effect's name goes by the effect's key."""
        for key, entry in self.by_key.items():
            if entry is field:
                return key
            if not isinstance(entry, Field) and field in entry.fields:
                inner = entry.key_of(field)
                return key if inner in (None, "name") else inner
        return None

    def _entry(self, key: str, suggestions: Suggestions) -> Field | _Part | _Parts:
        label = local_word(self._table.words, key).replace("_", " ")
        reader = self._table.keys[key][1]
        value = self._values[key]
        match reader:
            case readers.Table():
                return _Part(label, reader, value, suggestions)
            case readers.MapOf(readers.Choice(words), readers.Table() as table):
                labels = {word: f"{label}: {local_word(words, word)}" for word in words}
                return _Parts({word: _Part(labels[word], table, value.get(word), suggestions) for word in words})
            case readers.MapOf(value=readers.Table() as table):
                # A blank one at the end, for a new key.
                parts = {
                    word: _Part(label, table, value.get(word), suggestions, TextField(label, word))
                    for word in (*value, "")
                }
                return _Parts(parts, has_typed_keys=True)
        return self._field(key, label, suggestions.get(key, ()))

    def _is_map(self, key: str) -> bool:
        return isinstance(self._values[key], Mapping) or isinstance(self._table.keys[key][1], readers.MapOf)

    def _field(self, key: str, label: str, suggestions: Sequence[str]) -> Field:
        reader = self._table.keys[key][1]
        value = self._values[key]
        if isinstance(reader, readers.Flag) and (value is None or key in _OPTIONAL):
            return PickField(label, {None: "—", True: _("yes"), False: _("no")}, value)
        if isinstance(reader, readers.Flag):
            return FlagField(label, value)
        if isinstance(reader, readers.Number):
            return NumberField(label, value, reader)
        if isinstance(reader, readers.Choice):
            options = {word: local_word(reader.words, word) for word in reader.words}
            return PickField(label, {None: "—", **options} if value is None or key in _OPTIONAL else options, value)
        is_list = isinstance(reader, readers.ListOf)
        example = _("name 2, other 1") if self._is_map(key) else _("one, another") if is_list else ""
        if isinstance(reader, readers.MapOf) and isinstance(reader.key, readers.Choice):
            like = 1 if isinstance(reader.value, readers.Number) else "…"
            example = ", ".join(f"{local_word(reader.key.words, word)} {like}" for word in list(reader.key.words)[-2:])
        field = TextField(label, _as_text(reader, value), "", suggestions, partial(self._read, key), example)
        # A name is mostly replaced whole, and a list or a note added to.
        return field.suggest(field.text) if key == "name" else field

    def _read(self, key: str, text: str) -> Any:
        reader = self._table.keys[key][1]
        typed: Any = text.replace(LINE_BREAK, "\n")
        if self._is_map(key):
            typed = pairs_in(text, getattr(reader, "value", None))
        elif isinstance(reader, readers.ListOf):
            typed = items_in(text)
        elif not text and key not in self._required:
            return None
        try:
            return self._link(key, read_value(reader, typed))
        except readers.Invalid as error:
            raise TrackerError(error.problems[0][1]) from None

    def changes(self) -> dict[str, Any]:
        """As a file's reader would give them. None takes a key out. Raises TrackerError."""
        return {key: field.value for key, field in self.by_key.items() if field.entered != self._at_first[key]}
