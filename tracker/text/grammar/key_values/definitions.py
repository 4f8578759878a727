"""Read and write the KEY=VALUE parts of `define` and `rule`.

A dotted key, such as `effect.turns`, changes one part of what is there and leaves the rest.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from tracker.errors import Malformed
from tracker.fight.schema.readers import Invalid, Keyed, Reader, Table, invalid
from tracker.text.grammar.key_values.syntax import (
    read_whole,
    restores_default,
    take_key,
    take_value,
    text_of,
    write_value,
)
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.tokenizer import Token
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import _, language
from tracker.text.language.translation import local_word, translated


class _Assignment(NamedTuple):
    """One KEY=VALUE of the line."""

    typed_key: str
    # The keys below the first, in English.
    path: tuple[str, ...]
    # None restores the default.
    value: Any


def _dotted_keys(reader: Reader) -> Iterator[str]:
    """Yield every key under this reader that can take a value, at any depth, in the current language."""
    for key in reader.key_words:
        word = local_word(reader.key_words, key)
        inner = reader.inner(key)
        if inner.can_be_given_whole:
            yield word
        for rest in _dotted_keys(inner):
            yield f"{word}.{rest}"


def _follow_path(reader: Reader, words: list[str]) -> tuple[tuple[str, ...], Reader]:
    """Return the English keys for the words of a dotted key, and the reader that they lead to."""
    path: list[str] = []
    for word in words:
        if not isinstance(reader, Keyed):
            raise invalid(_("“{key}” has no parts. Write it without the dot.").format(key=words[len(path) - 1]))
        key = str(reader.read_key(word, most_shown=40))
        path.append(key)
        reader = reader.inner(key)
    return tuple(path), reader


def _read_value(line: Line, typed_key: str, reader: Reader, value: list[Token]) -> Any:
    if restores_default(line, reader, value):
        return None
    if not reader.can_be_given_whole:
        example = f"{typed_key}.{next(_dotted_keys(reader))}=…"
        raise invalid(_("Give its parts one by one, as in {example}").format(example=example))
    return read_whole(line, reader, value)


def _with_value_at(reader: Reader, old: Any, path: tuple[str, ...], value: Any) -> Any:
    """Return a copy of `old` that has the value at this path."""
    if not path:
        return value
    assert isinstance(reader, Keyed)
    key = path[0]
    new = _with_value_at(reader.inner(key), reader.value_at(old, key), path[1:], value)
    return reader.with_value(old, key, new)


def _take_assignments(line: Line, table: Table, old: Any) -> dict[str, list[_Assignment]]:
    """Take every KEY=VALUE that comes next, and group them by their first keys."""
    assignments: dict[str, list[_Assignment]] = {}
    while True:
        line.tokens.expect(lambda: (f"{key}=" for key in _dotted_keys(table)))
        key_parts = take_key(line.tokens)
        if key_parts is None:
            return assignments
        typed_key = ".".join(filter(None, key_parts))
        value_tokens = take_value(line)
        adds_to_notes = typed_key.endswith("+") and table.words.get(typed_key[:-1]) == "notes"
        dotted_key = typed_key[:-1] if adds_to_notes else typed_key
        try:
            (key, *path), reader = _follow_path(table, dotted_key.split("."))
            if adds_to_notes:
                notes = assignments[key][-1].value if key in assignments else getattr(old, key, None)
                value = text_of(line, value_tokens)
                if notes:
                    value = f"{notes}\n{value}"
            else:
                value = _read_value(line, typed_key, reader, value_tokens)
        except Invalid as error:
            raise _error_in(typed_key, error) from None
        assignments.setdefault(key, []).append(_Assignment(typed_key, tuple(path), value))


def _error_in(typed_key: str, error: Invalid) -> Malformed:
    return Malformed(f"{typed_key[:80]}: {translated(error.first_message)}")


def read_definition_values(line: Line, table: Table, old: Any) -> dict[str, Any]:
    """Return the whole new value of each key that the line gives. `old` is the struct being changed, or None."""
    values = {}
    for key, assignments in _take_assignments(line, table, old).items():
        values[key] = getattr(old, key, None)
        # A whole comes before its parts, in whatever order they were written.
        for typed_key, path, value in sorted(assignments, key=lambda assignment: len(assignment.path)):
            try:
                values[key] = _with_value_at(table.inner(key), values[key], path, value)
            except Invalid as error:
                raise _error_in(typed_key, error) from None
    return values


def write_definition_values(out: LineWriter, table: Table, old: Any, new: Any, keys: Iterable[str]) -> None:
    """Write the assignments that turn `old` into `new`, for these keys."""
    for key in keys:
        _write_change(out, local_word(table.words, key), table.inner(key), getattr(old, key, None), getattr(new, key))


def _write_change(out: LineWriter, key: str, reader: Reader, old: Any, new: Any) -> None:
    """Write one value: whole if it has no parts, or else part by part."""
    if new and isinstance(reader, Keyed) and any(reader.key_words):
        _write_parts(out, key, reader, old, new)
        return
    out.put(key).mark("=")
    if new is None and reader.reads_no:
        out.put("ничего" if language() == "ru" else "none")
    elif new in ((), {}):
        write_value(out, key, reader, None)
    else:
        write_value(out, key, reader, new)


def _write_parts(out: LineWriter, key: str, reader: Keyed, old: Any, new: Any) -> None:
    """Write each part of a value under its dotted key, except those that have their defaults before and after."""
    defaults = reader.defaults_for(new)
    main_key = reader.main_key
    if main_key:
        _write_change(out, key, reader.inner(main_key), None, reader.value_at(new, main_key))
    if main_key or not old:
        # Giving the main key resets all the other parts.
        old = defaults
    needed = []
    for name in reader.key_words:
        stays_default = reader.value_at(defaults, name) == reader.value_at(old, name) == reader.value_at(new, name)
        if not stays_default:
            needed.append(name)
    if not needed and not main_key:
        # The key must appear in the line, even if all its parts have their defaults.
        needed = list(reader.key_words)[:1]
    for name in needed:
        dotted_key = f"{key}.{local_word(reader.key_words, name)}"
        _write_change(out, dotted_key, reader.inner(name), reader.value_at(old, name), reader.value_at(new, name))
