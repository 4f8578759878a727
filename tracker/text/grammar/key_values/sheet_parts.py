"""Read and write the keys of a sheet that are given part by part: `spots.core.armour`, `aura.whom`, `phase.2.turns`."""

from typing import Any

from tracker.fight import schema
from tracker.fight.schema.readers import Keyed, ListOf, MapOf, Number, Reader, Table, invalid
from tracker.fight.spelling import normalise
from tracker.text.grammar.key_values.syntax import SIGNS, read_whole, restores_default, text_of, write_value
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.tokenizer import Token
from tracker.text.grammar.writing.line_writer import LineWriter, local_name
from tracker.text.language.i18n import _
from tracker.text.language.translation import local_word

PARTED_KEYS = ("spots", "aura", "phase")


def with_part(line: Line, reader: Reader, old: Any, path: str, value: list[Token]) -> Any:
    """Return `old` with the part at a dotted path changed. Raises Invalid."""
    if not path:
        return _read_leaf(line, reader, value)
    if isinstance(reader, MapOf):
        return _with_entry(line, reader, old, path, value)
    word, _dot, rest = path.partition(".")
    if isinstance(reader, Table):
        sign = SIGNS.get(word[-1:])
        key = reader.read_key(word[:-1] if sign else word, most_shown=40)
        inner = reader.value_at(old, key)
        if sign and isinstance(inner, int) and isinstance(reader.inner(key), Number):
            total = inner + sign * schema.COUNT.read(text_of(line, value))
            return reader.with_value(old, key, reader.inner(key).read(total))
        if sign:
            if sign < 0 or reader.inner(key) is not schema.PROSE:
                raise invalid(_("A value is set, not added to. Write the new total after a plain =."))
            return reader.with_value(old, key, f"{inner or ''}\n{text_of(line, value)}".lstrip("\n"))
        return reader.with_value(old, key, with_part(line, reader.inner(key), inner, rest, value))
    if reader.editor_kind != "numbered tables":
        raise invalid(_("“{word}” makes no sense here.").format(word=path[:40]))
    items = list(old or ())
    index = int(reader.read_key(word) or 0)
    if index > len(items):
        raise invalid(_("Give the phases in order. The next is number {number}.").format(number=len(items) + 2))
    new = with_part(line, reader.inner(index), next(iter(items[index:]), None), rest, value)
    items[index : index + 1] = [] if new is None else [new]
    return tuple(items)


def _with_entry(line: Line, reader: MapOf, old: Any, path: str, value: list[Token]) -> Any:
    """Change one entry of a map. Its name may have dots of its own, so a table's key is the last word."""
    name = path
    rest = ""
    if isinstance(reader.value, Table) and "." in path:
        name, _dot, rest = path.rpartition(".")
    key = reader.read_key(name)
    key = next((known for known in old or () if normalise(known) == normalise(key)), key)
    return reader.with_value(old, key, with_part(line, reader.value, reader.value_at(old, key), rest, value))


def _read_leaf(line: Line, reader: Reader, value: list[Token]) -> Any:
    """Read what follows the `=`. A lone comma stands for a list or a table with nothing in it."""
    if restores_default(line, reader, value):
        return None
    if reader.can_be_given_whole:
        return read_whole(line, reader, value)
    if text_of(line, value) != ",":
        example = _("spots.core.armour=0 phase.2.armour=2")
        raise invalid(_("Give its parts one by one, as in {example}").format(example=example))
    return reader.read({} if isinstance(reader, Keyed) else [])


def write_parts(out: LineWriter, word: str, reader: Reader, value: Any) -> None:
    """Write a whole value. It is cleared first, since parts that are given change only themselves."""
    if value and not reader.can_be_given_whole:
        _write_part(out, word, (), reader, None)
    _write_part(out, word, (), reader, value)


def _write_part(out: LineWriter, word: str, path: tuple[str, ...], reader: Reader, value: Any) -> None:
    parts = _parts_of(reader, value)
    for name, inner, inner_value in parts:
        _write_part(out, word, (*path, name) if name else path, inner, inner_value)
    if parts:
        return
    out.put(word)
    if path:
        out.mark(".").text(".".join(path))
    out.mark("=")
    if value is not None and (value == () or isinstance(reader, Keyed)):
        out.put(",")
    else:
        write_value(out, ".".join((word, *path)), reader, value)


def _parts_of(reader: Reader, value: Any) -> list[tuple[str, Reader, Any]]:
    """List the parts of a value that must be written, each with its word and its reader. A main key has no word."""
    if value is None:
        return []
    if isinstance(reader, Table):
        defaults = reader.defaults_for(value)
        parts = []
        for key, inner in reader.inner_items(value):
            if key == reader.main_key:
                parts.append(("", reader.inner(key), inner))
            # A spot always names a key, or a dot in its own name would be taken for one.
            elif inner != reader.value_at(defaults, key) or (reader is schema.SPOT and key == "lethality"):
                parts.append((local_word(reader.words, key), reader.inner(key), inner))
        return parts
    if isinstance(reader, MapOf):
        built_in = (*reader.built_in_names, reader.key_words)
        return [(local_name(name, *built_in), reader.value, inner) for name, inner in value.items()]
    if isinstance(reader, ListOf) and not reader.can_be_given_whole:
        return [(str(number), reader.item, item) for number, item in enumerate(value, 2)]
    return []
