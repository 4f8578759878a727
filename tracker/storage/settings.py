"""The GM's preferences, remembered between runs. A slip in the file costs only its own setting, and is told."""

import re
from collections.abc import Iterator
from typing import Any, Literal

import msgspec

from tracker.errors import BadFile, Fault, bad_file
from tracker.fight.spelling import suggestion
from tracker.messages import Message
from tracker.storage.disk.files import MIB, decode, read_bytes, stamp_of, write_whole
from tracker.storage.disk.paths import settings_file
from tracker.storage.toml.lenient import Document, read_document

DiceMode = Literal["tracker", "players", "table"]
DICE_MODES: tuple[DiceMode, ...] = ("tracker", "players", "table")
_KEY = re.compile(r"\S|([a-z]+\+)*(\S|[a-z0-9_]+)")
_MODIFIER = re.compile(r"(left|right)_(shift|control|alt|super)|shift|ctrl|alt")
_MOST_SLIPS = 30


class Settings(msgspec.Struct, omit_defaults=True):
    language: Literal["en", "ru"] | None = None
    theme: str = "textual-dark"
    dice: DiceMode = "tracker"
    # On a Russian screen, hints name the Latin letter on a key.
    latin_keys: bool = False
    # Only signs that any console's font has. None leaves it to the kind of terminal.
    plain_glyphs: bool | None = None
    # An action's id, and the key that replaces its own.
    keys: dict[str, str] = {}


_CHOICES = {"language": ("en", "ru"), "dice": DICE_MODES} | dict.fromkeys(
    ("latin_keys", "plain_glyphs"), ("true", "false")
)


def _text() -> str:
    path = settings_file()
    too_large = Message("This is too large for a file of settings. Delete it.")
    if not stamp_of(path):
        return ""
    return decode(read_bytes(path, MIB, too_large))


def _readable_part(text: str) -> Document:
    """Without the lines that are not TOML, which are its faults."""
    lines = text.split("\n")
    faults = list[Fault]()
    while True:
        document = read_document("\n".join(lines), str(settings_file()), lambda _key: None)
        faults += document.faults[:1]
        place = (faults[-1].line or 0) - 1 if document.faults else -1
        if place < 0 or not lines[place] or len(faults) > _MOST_SLIPS:
            return Document(document.file, document.data, document.lines, faults)
        # `keys` is the only table, so its lines stay under it.
        lines[place] = "[keys]" if lines[place].lstrip().startswith("[") and lines[place] != "[keys]" else ""


def _objection(name: str, value: Any) -> str | None:
    if name not in Settings.__struct_fields__:
        hint = suggestion(name, Settings.__struct_fields__)
        return Message("There is no setting “{name}”. {hint}", name=name, hint=hint)
    try:
        msgspec.convert({name: value}, Settings)
    except msgspec.ValidationError:
        hint = suggestion("", _CHOICES[name]) if name in _CHOICES else Message("Take the line out.")
        return Message("“{name}” cannot be “{value}”. {hint}", name=name, value=str(value)[:40], hint=hint)
    return None


def _keys(document: Document, written: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for action, value in written.items():
        key = value.lower() if isinstance(value, str) and len(value) > 1 else value
        if isinstance(key, str) and _KEY.fullmatch(key) and not _MODIFIER.fullmatch(key):
            yield action, key
        else:
            text = Message('“{name}” keeps its usual key. Name one like "j", "f2" or "ctrl+k".', name=action)
            document.faults.append(document.fault(("keys", action), text))


def _settings_in(document: Document) -> Settings:
    valid = {}
    for name, value in document.data.items():
        if name == "keys" and isinstance(value, dict):
            value = dict(_keys(document, value))
        objection = _objection(name, value)
        if objection:
            document.faults.append(document.fault((name,), objection))
        else:
            valid[name] = value
    return msgspec.convert(valid, Settings)


def read_settings() -> tuple[Settings, list[Fault]]:
    """Whatever is valid in the file, and what is not."""
    try:
        document = _readable_part(_text())
    except BadFile as error:
        return Settings(), list(error.faults)
    return _settings_in(document), document.faults


def save_settings(settings: Settings) -> None:
    """Only the lines that differ are changed. Raises BadFile, and leaves it alone, if the file is not all TOML."""
    # Slow to import, and seldom needed.
    from tracker.storage.toml.edits import Editor

    text = _text()
    document = _readable_part(text)
    if document.faults:
        raise BadFile(document.faults[:1])
    written = _changed(document.data, msgspec.to_builtins(_settings_in(document)), msgspec.to_builtins(settings))
    editor = Editor(text, lambda _key: None)
    editor.change((), document.data, written)
    if _readable_part(editor.text).faults:
        raise bad_file(settings_file(), Message("This file's layout cannot be changed that way here. Use an editor."))
    write_whole(settings_file(), editor.text.encode())


def _changed(written: dict[str, Any], old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """What is written, slips and all, with the change from the old settings to the new."""
    result = dict(written)
    for name in {**old, **new}:
        if name == "keys" and isinstance(written.get(name), dict):
            result[name] = _changed(written[name], old.get(name, {}), new.get(name, {}))
        elif name not in new:
            del result[name]
        elif old.get(name) != new[name]:
            result[name] = new[name]
    return result
