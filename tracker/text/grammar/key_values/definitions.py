"""The KEY=VALUE parts of `define` and `rule`. A dotted key changes one part of what is there, and leaves the rest."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from tracker.errors import Malformed
from tracker.fight import schema
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Choice, Flag, Invalid, ListOf, MapOf, Reader, Table, invalid
from tracker.text.grammar.cursor import Token
from tracker.text.grammar.key_values.syntax import (
    is_nothing,
    read_whole,
    take_key,
    take_value,
    text_of,
    write_notes,
    write_value,
)
from tracker.text.grammar.line import Line
from tracker.text.grammar.writing.line_writer import LineWriter, local_name
from tracker.text.language.i18n import _, language
from tracker.text.language.translation import local_word, translated


class _Setting(NamedTuple):
    written: str
    # The keys below the first, in English.
    path: tuple[str, ...]
    # None restores the default.
    value: Any


def _parts(reader: Reader) -> Iterator[tuple[str, str, Reader]]:
    """Each key that may follow a dot, with the word for it now."""
    if isinstance(reader, Table):
        yield from ((key, local_word(reader.words, key), inner) for key, (_forms, inner) in reader.keys.items())
    elif isinstance(reader, MapOf) and isinstance(reader.key, Choice):
        yield from ((key, local_word(reader.key.words, key), reader.value) for key in reader.key.words)


def _is_whole(reader: Reader) -> bool:
    """Whether it can be given without a dot."""
    if isinstance(reader, MapOf):
        return _is_whole(reader.value)
    return not isinstance(reader, Table) or reader.shorthand is not None


def _dotted(reader: Reader) -> Iterator[str]:
    for _key, word, inner in _parts(reader):
        yield from [word] * _is_whole(inner)
        yield from (f"{word}.{rest}" for rest in _dotted(inner))


def _follow(reader: Reader, words: list[str]) -> tuple[tuple[str, ...], Reader]:
    path: list[str] = []
    for word in words:
        if isinstance(reader, MapOf):
            key = reader.key.read(word)
            reader = reader.value
        elif not isinstance(reader, Table):
            raise invalid(_("“{key}” has no parts. Write it without the dot.").format(key=words[len(path) - 1]))
        elif key := reader.words.get(word):
            reader = reader.keys[key][1]
        else:
            hint = translated(reader.words.suggest(word))
            raise invalid(_("Unknown key {key}. {hint}").format(key=f"“{word[:40]}”", hint=hint))
        path.append(key)
    return tuple(path), reader


def _read(line: Line, written: str, reader: Reader, tokens: list[Token]) -> Any:
    # «нет» is both “no” and “none”, and a flag's default may be “yes”.
    if is_nothing(line, tokens) and not (isinstance(reader, Flag) and keywords.YES_NO.get(text_of(line, tokens))):
        return None
    if not _is_whole(reader):
        raise invalid(
            _("Give its parts one by one, as in {example}").format(example=f"{written}.{next(_dotted(reader))}=…")
        )
    return read_whole(line, reader, tokens)


def _merged(reader: Reader, old: Any, path: tuple[str, ...], value: Any) -> Any:
    if not path:
        return value
    key = path[0]
    rest = path[1:]
    if isinstance(reader, MapOf):
        entries = {**(old or {}), key: _merged(reader.value, (old or {}).get(key), rest, value)}
        return {name: each for name, each in entries.items() if each is not None}
    assert isinstance(reader, Table)
    new = _merged(reader.keys[key][1], getattr(old, key, None), rest, value)
    required = {name: new if name == key else getattr(old, name, None) for name in reader.required}
    if None in required.values():
        raise invalid(_("Name the effect too, as in effect=stunned effect.turns=2."))
    blank = reader.build(**required)
    return replace(old or blank, **{key: getattr(blank, key) if new is None else new})


def _take_settings(line: Line, table: Table, old: Any) -> dict[str, list[_Setting]]:
    settings: dict[str, list[_Setting]] = {}
    while True:
        line.expect(lambda: (f"{key}=" for key in _dotted(table)))
        found = take_key(line)
        if found is None:
            return settings
        written = ".".join(filter(None, found))
        tokens = take_value(line)
        adds_a_line = written.endswith("+") and table.words.get(written[:-1]) == "notes"
        try:
            (key, *path), reader = _follow(table, written[: -1 if adds_a_line else None].split("."))
            if adds_a_line:
                notes = settings[key][-1].value if key in settings else getattr(old, key, None)
                value = "\n".join([*filter(None, [notes]), text_of(line, tokens)])
            else:
                value = _read(line, written, reader, tokens)
        except Invalid as error:
            raise _fault(written, error) from None
        settings.setdefault(key, []).append(_Setting(written, tuple(path), value))


def _fault(written: str, error: Invalid) -> Malformed:
    return Malformed(f"{written[:80]}: {translated(error.problems[0][1])}")


def read_settings(line: Line, table: Table, old: Any) -> dict[str, Any]:
    """The whole new value of each key that was given. `old` is the struct that is being changed, if there is one."""
    values = {}
    for key, settings in _take_settings(line, table, old).items():
        values[key] = getattr(old, key, None)
        # A whole comes before its parts, in whatever order they were written.
        for written, path, value in sorted(settings, key=lambda setting: len(setting.path)):
            try:
                values[key] = _merged(table.keys[key][1], values[key], path, value)
            except Invalid as error:
                raise _fault(written, error) from None
    return values


def write_settings(out: LineWriter, table: Table, old: Any, new: Any, keys: Iterable[str]) -> None:
    for key in keys:
        _write(out, local_word(table.words, key), table.keys[key][1], getattr(old, key, None), getattr(new, key))


def _write(out: LineWriter, key: str, reader: Reader, old: Any, new: Any) -> None:
    if not (new and any(_parts(reader))):
        _write_whole(out.put(key).mark("="), key, reader, new)
        return
    if isinstance(reader, Table):
        shorthand = reader.shorthand if reader.required else None
        blank = reader.build(**{name: getattr(new, name) for name in reader.required})
        if shorthand:
            _write(out, key, reader.keys[shorthand][1], None, getattr(new, shorthand))
        usual = asdict(blank)
        was = asdict(blank if shorthand else old or blank)
        now = asdict(new)
    else:
        shorthand = None
        usual = {}
        was = old or {}
        now = new
    parts = list(_parts(reader))
    given = [part for part in parts if not usual.get(part[0]) == was.get(part[0]) == now.get(part[0])]
    for name, word, inner in given or ([] if shorthand else parts[:1]):
        _write(out, f"{key}.{word}", inner, was.get(name), now.get(name))


def _write_whole(out: LineWriter, key: str, reader: Reader, value: Any) -> None:
    if value is None and isinstance(reader, Flag):
        out.put("ничего" if language() == "ru" else "none")
    elif value in (None, (), {}):
        write_value(out, None)
    elif isinstance(reader, ListOf):
        for place, each in enumerate(value):
            _write_whole(out.mark(",") if place else out, key, reader.item, each)
    elif reader is schema.PROSE:
        write_notes(out, key, value)
    elif reader is schema.EFFECT_NAME or reader is schema.SKILL:
        out.text(local_name(keywords.SKILL if reader is schema.SKILL else keywords.EFFECT, value))
    else:
        write_value(out, value, reader)
