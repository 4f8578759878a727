"""Make a form's fields for the keys of a `Table`. They check what is typed with the readers that read a file."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from tracker.errors import TrackerError
from tracker.fight.schema import keywords, readers
from tracker.fight.spelling import Lexicon
from tracker.text.grammar.reading.schema_values import read_value
from tracker.text.language.i18n import _, language
from tracker.text.language.translation import local_word
from tracker.ui.fields import Field, FlagField, NumberField, PickField, TextField, TypedField

# The texts to offer in a field, by the field's key.
Suggestions = Mapping[str, Sequence[str]]
# Stands for a line break, since a field has only one line.
LINE_BREAK = "¶"
# The flags and choices that can be unset again.
_OPTIONAL = ("stat", "resist", "on", "bullets", "defence", "strength_rank", "toughness_rank", "bound", "clock", "when")
# How many phases can be added before the form is opened again.
_BLANK_TABLES = 3
_UNSET = "—"
# The keywords that a list or a map shows in the GM's language.
_GAME_WORDS: tuple[Lexicon[Any], ...] = (
    keywords.SKILL,
    keywords.GEAR,
    keywords.EFFECT,
    keywords.MARK,
    keywords.MENTAL,
    keywords.SEVERITY,
    keywords.BAN,
)


def items_in(text: str) -> list[str]:
    """Split a typed list at its commas."""
    return [item.strip() for item in text.split(",") if item.strip()]


def _pairs_in(text: str, reader: readers.Reader) -> dict[str, str]:
    """Split “firearms 3, frag” into the names and values of a map. A name alone counts 1."""
    pairs: dict[str, str] = {}
    for item in items_in(text.replace(":", " ").replace("=", " ")):
        words = item.split()
        value_start = reader.inner(item).start_in_pair(words)
        if value_start is None:
            name = item
            value = "1"
        else:
            name = " ".join(words[:value_start])
            value = " ".join(words[value_start:])
        if name in pairs:
            raise TrackerError(_("“{name}” is here twice. Keep one.").format(name=name))
        if not any(map(str.isalpha, name)):
            raise TrackerError(_("Write a name and a whole number, with commas between the pairs."))
        pairs[name] = value
    return pairs


def _local_spelling(word: Any, reader: readers.Reader) -> str:
    """Return one of the game's own words in the GM's language, if it would be read back as the same word."""
    for lexicon in _GAME_WORDS:
        if word not in lexicon:
            continue
        spelling: str = local_word(lexicon, word)
        with suppress(readers.Invalid):
            if reader.read(spelling) == word:
                return spelling
    return str(word)


def as_example(text: str) -> str:
    """Mark a text as an example, so that in an empty field it is not taken for the value that applies."""
    return _("e.g. {example}").format(example=text)


def _example_for(reader: readers.Reader) -> str:
    """Return the hint that an empty text field shows."""
    if reader.typed_as == "whole" or reader.number_reader:
        return ""
    if reader.typed_as == "list":
        return as_example(_("one, another"))
    pairs = []
    for key in list(reader.key_words)[-2:]:
        value = "1" if reader.inner(key).editor_kind == "number" else "…"
        pairs.append(f"{local_word(reader.key_words, key)} {value}")
    return as_example(", ".join(pairs) or _("name 2, other 1"))


def _never() -> bool:
    return False


class _InnerTable:
    """The fields of a table inside a table, such as an outcome.

    The first field is its head: the table's name if it has one, or else a switch. The others show while that is set.
    """

    def __init__(
        self, label: str, table: readers.Reader, value: Any, suggestions: Suggestions, head: Field | None = None
    ) -> None:
        assert isinstance(table, readers.Table)
        self._table = table
        # The only inner tables that have a main key are effects and auras, and it names a condition.
        if table.main_key:
            self._values = dict(table.inner_items(value or table.build("")))
            names = suggestions.get("effect", ())
        else:
            self._values = dict(table.inner_items(value or table.build()))
            names = ()
        self._inner = TableFields(table, self._values, {**suggestions, "name": names}, required=())
        if head:
            self._head = head
        elif table.main_key:
            self._head = self._inner.fields[0]
        else:
            self._head = FlagField(label, value is not None)
        self._head.label = label
        details = [field for field in self._inner.fields if field is not self._head]
        for field in details:
            field.label = f"  {field.label}"
            field.is_shown = partial(self._is_detail_shown, field.is_shown)
        self.fields = [self._head, *details]

    def field_at(self, path: readers.KeyPath) -> Field:
        return self._inner.field_at(path) or self._head

    def key_of(self, field: Field) -> str | None:
        return self._inner.key_of(field)

    def _is_detail_shown(self, own_condition: Callable[[], object]) -> bool:
        return bool(self._head.entered and own_condition())

    @property
    def entered(self) -> object:
        """What its fields hold. The details do not count while they are hidden."""
        if not self._head.entered:
            return self._head.entered
        return [field.entered for field in self.fields]

    @property
    def value(self) -> Any:
        if not self._head.entered:
            return None
        values = dict(self._values)
        for key, value in self._inner.changes().items():
            # A list that has been emptied is left out.
            values[key] = None if value in ((), {}) else value
        return self._table.build(**{key: value for key, value in values.items() if value is not None})


class _InnerTables:
    """The fields of a map of tables: an outcome for each reflex of `hold_failure`, or an artifact's protocols."""

    def __init__(self, label: str, reader: readers.Reader, value: Any, suggestions: Suggestions) -> None:
        value = value or {}
        self._tables: dict[str, _InnerTable] = {}
        # If the GM chooses the keys, each table's head is a text field that holds its key.
        self._has_typed_keys = not any(reader.key_words)
        if self._has_typed_keys:
            # The blank one at the end is for a new key.
            for key in (*value, ""):
                head = TextField(label, key, example=_("a name; its numbers then appear below"))
                self._tables[key] = _InnerTable(label, reader.inner(key), value.get(key), suggestions, head)
        else:
            for key in reader.key_words:
                key_label = f"{label}: {local_word(reader.key_words, key)}"
                self._tables[key] = _InnerTable(key_label, reader.inner(key), value.get(key), suggestions)
        self.fields = [field for table in self._tables.values() for field in table.fields]

    def field_at(self, path: readers.KeyPath) -> Field:
        if path and str(path[0]) in self._tables:
            return self._tables[str(path[0])].field_at(path[1:])
        return self.fields[0]

    def key_of(self, field: Field) -> str | None:
        for table in self._tables.values():
            key = table.key_of(field)
            if key:
                return key
        return None

    @property
    def entered(self) -> object:
        return [table.entered for table in self._tables.values()]

    @property
    def value(self) -> Any:
        values = {}
        for first_key, table in self._tables.items():
            value = table.value
            if value is not None:
                key = table.fields[0].entered if self._has_typed_keys else first_key
                values[key] = value
        return values


class _NumberedTables(_InnerTables):
    """The fields of a list of tables, such as phases. Each switch that is turned on shows the next."""

    def __init__(self, label: str, reader: readers.Reader, value: Any, suggestions: Suggestions) -> None:
        self._tables = {}
        self._has_typed_keys = False
        previous: Field | None = None
        for index, item in enumerate([*value, *[None] * _BLANK_TABLES]):
            # What a sheet begins with is its first phase.
            table = _InnerTable(f"{label}: {index + 2}", reader.inner(index), item, suggestions)
            head = table.fields[0]
            if previous is not None and item is None:
                head.is_shown = partial(_is_either_set, previous, head)
            previous = head
            _say_empty_is_inherited(table)
            self._tables[str(index)] = table
        self.fields = [field for table in self._tables.values() for field in table.fields]

    @property
    def value(self) -> Any:
        return tuple(super().value.values())


def _say_empty_is_inherited(phase: _InnerTable) -> None:
    """Say in a phase's empty fields that the value of the phase before goes on."""
    for field in phase.fields:
        key = phase.key_of(field)
        is_own_key = key is not None and phase.field_at((key,)) is field
        if isinstance(field, TypedField) and is_own_key and key != "note":
            field.example = "; ".join(filter(None, [_("as before"), field.example]))


def _is_either_set(first: Field, second: Field) -> bool:
    return bool(first.entered or second.entered)


class TableFields:
    """The fields for some keys of a table, and the changes that the GM has made in them."""

    def __init__(
        self,
        table: readers.Table,
        values: Mapping[str, Any],
        suggestions: Suggestions | None = None,
        link: Callable[[str, Any], Any] = lambda _key, value: value,
        required: tuple[str, ...] = ("name",),
    ) -> None:
        """Make a field for each key of `values`, in that order.

        `link` checks what a value refers to, and may raise Invalid or TrackerError. The `required` keys cannot be
        left empty.
        """
        self._table = table
        self._link = link
        self._required = required
        self.by_key = {key: self._make_entry(key, value, suggestions or {}) for key, value in values.items()}
        if language() != "ru":
            # Only Russian declines names.
            self._hide_if_empty("forms")
            self._hide_if_empty("gender")
        # Carrying a party over writes these, and only then is there anything to edit.
        self._hide_if_empty("secret_names")
        self._first_entered = {key: entry.entered for key, entry in self.by_key.items()}

    def _hide_if_empty(self, key: str) -> None:
        field = self.field_at((key,))
        if field and not field.entered:
            field.is_shown = _never

    @property
    def fields(self) -> list[Field]:
        """All the fields from top to bottom, with those of the inner tables."""
        fields = []
        for entry in self.by_key.values():
            if isinstance(entry, Field):
                fields.append(entry)
            else:
                fields += entry.fields
        return fields

    def field_at(self, path: readers.KeyPath) -> Field | None:
        """Find the field that holds the value at this path of English keys."""
        entry = self.by_key.get(str(path[0])) if path else None
        if entry is None or isinstance(entry, Field):
            return entry
        return entry.field_at(path[1:])

    def key_of(self, field: Field) -> str | None:
        """Find the innermost key that a field holds. An effect's name goes by the effect's key."""
        for key, entry in self.by_key.items():
            if entry is field:
                return key
            if not isinstance(entry, Field) and field in entry.fields:
                inner_key = entry.key_of(field)
                return key if inner_key in (None, "name") else inner_key
        return None

    def _make_entry(self, key: str, value: Any, suggestions: Suggestions) -> Field | _InnerTable | _InnerTables:
        """Make what edits one key: a field, or a group of them."""
        label = local_word(self._table.words, key).replace("_", " ")
        if key == "when":
            # A GM looks for the word “reaction”, which no key has.
            label = _("when: reaction")
        reader = self._table.inner(key)
        may_be_unset = value is None or key in _OPTIONAL
        match reader.editor_kind:
            case "table":
                return _InnerTable(label, reader, value, suggestions)
            case "tables":
                return _InnerTables(label, reader, value, suggestions)
            case "numbered tables":
                return _NumberedTables(label, reader, value, suggestions)
            case "flag":
                if may_be_unset:
                    return PickField(label, {None: _UNSET, True: _("yes"), False: _("no")}, value)
                return FlagField(label, value)
            case "number":
                assert isinstance(reader.number_reader, readers.Number)
                return NumberField(label, value, reader.number_reader)
            case "choice":
                options = {word: local_word(reader.choices, word) for word in reader.choices}
                if may_be_unset:
                    options = {None: _UNSET, **options}
                return PickField(label, options, value)
            case "text":
                return self._make_text_field(key, label, value, suggestions.get(key, ()))

    def _make_text_field(self, key: str, label: str, value: Any, suggestions: Sequence[str]) -> TextField:
        reader = self._table.inner(key)
        text = reader.field_text(value, _local_spelling)
        if reader.typed_as == "whole":
            text = text.replace("\n", LINE_BREAK)
        read = partial(self._read, key)
        field = TextField(label, text, suggestions=suggestions, read=read, example=_example_for(reader))
        field.is_list = reader.typed_as != "whole"
        if key == "name":
            # A name is mostly replaced whole, while a list or a note is added to.
            field.suggest(field.text)
        return field

    def _read(self, key: str, text: str) -> Any:
        """Read what is typed in a text field. Raises TrackerError."""
        reader = self._table.inner(key)
        raw: Any
        if reader.number_reader and not text:
            return None
        if reader.typed_as == "pairs":
            raw = _pairs_in(text, reader)
        elif reader.typed_as == "list":
            raw = items_in(text)
        elif text or key in self._required:
            raw = text.replace(LINE_BREAK, "\n")
        else:
            return None
        try:
            return self._link(key, read_value(reader, raw))
        except readers.Invalid as error:
            raise TrackerError(error.first_message) from None

    def show_as_unchanged(self, key: str, value: Any) -> bool:
        """Put another starting value in a key's field, unless the GM has changed it. Say whether that was done."""
        field = self.by_key.get(key)
        if not isinstance(field, Field) or field.entered != self._first_entered[key]:
            return False
        if isinstance(field, TypedField):
            fresh = self._make_entry(key, value, {})
            field.text = str(fresh.entered)
        elif isinstance(field, PickField):
            field.chosen = value
        elif field.entered != bool(value):
            field.step(1)
        self._first_entered[key] = field.entered
        return True

    def changes(self) -> dict[str, Any]:
        """Return the changed values, as a file's reader would give them. None takes a key out. Raises TrackerError."""
        return {key: entry.value for key, entry in self.by_key.items() if entry.entered != self._first_entered[key]}
