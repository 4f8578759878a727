"""Read and write the KEY=VALUE parts of `define` and `rule`.

A dotted key, such as `effect.turns`, changes one part of what is there and leaves the rest.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from tracker.errors import Malformed
from tracker.fight import schema
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Choice, Flag, Invalid, ListOf, MapOf, Reader, Table, invalid
from tracker.text.grammar.key_values.syntax import (
    is_nothing,
    read_whole,
    take_key,
    take_value,
    text_of,
    write_notes,
    write_value,
)
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.tokenizer import Token
from tracker.text.grammar.writing.line_writer import LineWriter, local_name
from tracker.text.language.i18n import _, language
from tracker.text.language.translation import local_word, translated


class _Assignment(NamedTuple):
    """One KEY=VALUE of the line."""

    typed_key: str
    # The keys below the first, in English.
    path: tuple[str, ...]
    # None restores the default.
    value: Any


def _inner_keys(reader: Reader) -> Iterator[tuple[str, str, Reader]]:
    """Yield each key that may follow a dot, with its word in the current language and its reader."""
    if isinstance(reader, Table):
        for key, (_spellings, inner) in reader.keys.items():
            yield key, local_word(reader.words, key), inner
    elif isinstance(reader, MapOf) and isinstance(reader.key, Choice):
        for key in reader.key.words:
            yield key, local_word(reader.key.words, key), reader.value


def _can_be_given_whole(reader: Reader) -> bool:
    """Whether its value can be given with no dot in the key."""
    if isinstance(reader, MapOf):
        return _can_be_given_whole(reader.value)
    return not isinstance(reader, Table) or reader.shorthand is not None


def _dotted_keys(reader: Reader) -> Iterator[str]:
    """Yield every key under this reader that can take a value, at any depth."""
    for _key, word, inner in _inner_keys(reader):
        if _can_be_given_whole(inner):
            yield word
        for rest in _dotted_keys(inner):
            yield f"{word}.{rest}"


def _follow_path(reader: Reader, words: list[str]) -> tuple[tuple[str, ...], Reader]:
    """Return the English keys for the words of a dotted key, and the reader that they lead to."""
    path: list[str] = []
    for word in words:
        if isinstance(reader, MapOf):
            key = reader.key.read(word)
            reader = reader.value
        elif isinstance(reader, Table):
            key = reader.words.get(word)
            if not key:
                hint = translated(reader.words.suggest(word))
                raise invalid(_("Unknown key {key}. {hint}").format(key=f"“{word[:40]}”", hint=hint))
            reader = reader.keys[key][1]
        else:
            raise invalid(_("“{key}” has no parts. Write it without the dot.").format(key=words[len(path) - 1]))
        path.append(key)
    return tuple(path), reader


def _read_value(line: Line, typed_key: str, reader: Reader, value: list[Token]) -> Any:
    # «нет» is both “no” and “none”, and a flag's default may be “yes”.
    is_yes_or_no = isinstance(reader, Flag) and keywords.YES_NO.get(text_of(line, value))
    if is_nothing(line, value) and not is_yes_or_no:
        return None
    if not _can_be_given_whole(reader):
        example = f"{typed_key}.{next(_dotted_keys(reader))}=…"
        raise invalid(_("Give its parts one by one, as in {example}").format(example=example))
    return read_whole(line, reader, value)


def _with_value_at(reader: Reader, old: Any, path: tuple[str, ...], value: Any) -> Any:
    """Return a copy of `old` that has the value at this path."""
    if not path:
        return value
    key = path[0]
    rest = path[1:]
    if isinstance(reader, MapOf):
        entries = dict(old or {})
        entries[key] = _with_value_at(reader.value, entries.get(key), rest, value)
        return {name: entry for name, entry in entries.items() if entry is not None}
    assert isinstance(reader, Table)
    new = _with_value_at(reader.keys[key][1], getattr(old, key, None), rest, value)
    required = {name: getattr(old, name, None) for name in reader.required}
    if key in required:
        required[key] = new
    if None in required.values():
        raise invalid(_("Name the effect too, as in effect=stunned effect.turns=2."))
    defaults = reader.build(**required)
    if new is None:
        new = getattr(defaults, key)
    return replace(old or defaults, **{key: new})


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
    return Malformed(f"{typed_key[:80]}: {translated(error.problems[0][1])}")


def read_definition_values(line: Line, table: Table, old: Any) -> dict[str, Any]:
    """Return the whole new value of each key that the line gives. `old` is the struct being changed, or None."""
    values = {}
    for key, assignments in _take_assignments(line, table, old).items():
        values[key] = getattr(old, key, None)
        # A whole comes before its parts, in whatever order they were written.
        for typed_key, path, value in sorted(assignments, key=lambda assignment: len(assignment.path)):
            try:
                values[key] = _with_value_at(table.keys[key][1], values[key], path, value)
            except Invalid as error:
                raise _error_in(typed_key, error) from None
    return values


def write_definition_values(out: LineWriter, table: Table, old: Any, new: Any, keys: Iterable[str]) -> None:
    """Write the assignments that turn `old` into `new`, for these keys."""
    for key in keys:
        _write_change(out, local_word(table.words, key), table.keys[key][1], getattr(old, key, None), getattr(new, key))


def _write_change(out: LineWriter, key: str, reader: Reader, old: Any, new: Any) -> None:
    """Write one value: whole if it has no parts, or else part by part."""
    if not (new and any(_inner_keys(reader))):
        out.put(key).mark("=")
        _write_whole(out, key, reader, new)
        return
    if isinstance(reader, Table):
        shorthand = reader.shorthand if reader.required else None
        defaults = reader.build(**{name: getattr(new, name) for name in reader.required})
        if shorthand:
            # The shorthand resets all the other parts.
            _write_change(out, key, reader.keys[shorthand][1], None, getattr(new, shorthand))
            old = defaults
        default_parts = asdict(defaults)
        old_parts = asdict(old or defaults)
        new_parts = asdict(new)
    else:
        shorthand = None
        default_parts = {}
        old_parts = old or {}
        new_parts = new
    parts = list(_inner_keys(reader))
    needed = []
    for name, word, inner in parts:
        stays_default = default_parts.get(name) == old_parts.get(name) == new_parts.get(name)
        if not stays_default:
            needed.append((name, word, inner))
    if not needed and not shorthand:
        # The key must appear in the line, even if all its parts have their defaults.
        needed = parts[:1]
    for name, word, inner in needed:
        _write_change(out, f"{key}.{word}", inner, old_parts.get(name), new_parts.get(name))


def _write_whole(out: LineWriter, key: str, reader: Reader, value: Any) -> None:
    if value is None and isinstance(reader, Flag):
        # For a flag, «нет» would be read as “no”.
        out.put("ничего" if language() == "ru" else "none")
    elif value in (None, (), {}):
        write_value(out, None)
    elif isinstance(reader, ListOf):
        for index, item in enumerate(value):
            if index:
                out.mark(",")
            _write_whole(out, key, reader.item, item)
    elif reader is schema.PROSE:
        write_notes(out, key, value)
    elif reader is schema.SKILL:
        out.text(local_name(keywords.SKILL, value))
    elif reader is schema.EFFECT_NAME:
        out.text(local_name(keywords.EFFECT, value))
    else:
        write_value(out, value, reader)
