"""The GM's preferences, kept between runs. A mistake in the file is reported, and costs only its own setting."""

import re
from typing import Any, Literal

import msgspec

from tracker.errors import BadFile, Fault, bad_file
from tracker.fight.spelling import suggestion
from tracker.messages import Message
from tracker.storage.disk.files import MIB, decode, read_bytes, stamp_of, write_atomically
from tracker.storage.disk.paths import settings_file
from tracker.storage.toml.lenient import Document, read_document

DiceMode = Literal["tracker", "players", "table", "chosen"]
DICE_MODES: tuple[DiceMode, ...] = ("tracker", "players", "table", "chosen")
_KEY_NAME = re.compile(r"\S|([a-z]+\+)*(\S|[a-z0-9_]+)")
_MODIFIER = re.compile(r"(left|right)_(shift|control|alt|super)|shift|ctrl|alt")
_MAX_FAULTS = 30


class Settings(msgspec.Struct, omit_defaults=True):
    """The contents of settings.toml."""

    language: Literal["en", "ru"] | None = None
    theme: str = "textual-dark"
    dice: DiceMode = "tracker"
    # On a Russian screen, hints name the Latin letter on a key.
    latin_keys: bool = False
    # Only signs that any console's font has. None leaves it to the kind of terminal.
    plain_glyphs: bool | None = None
    # An action's id, and the key that replaces its own.
    keys: dict[str, str] = {}


_CHOICES = {
    "language": ("en", "ru"),
    "dice": DICE_MODES,
    "latin_keys": ("true", "false"),
    "plain_glyphs": ("true", "false"),
}


def _read_text() -> str:
    path = settings_file()
    too_large = Message("This is too large for a file of settings. Delete it.")
    if not stamp_of(path):
        return ""
    return decode(read_bytes(path, MIB, too_large))


def _parse(text: str) -> Document:
    """Parse the text, dropping each line that is not TOML and reporting it as a fault."""
    lines = text.split("\n")
    faults: list[Fault] = []
    while True:
        document = read_document("\n".join(lines), str(settings_file()), lambda _key: None)
        if not document.faults:
            break
        fault = document.faults[0]
        faults.append(fault)
        if not fault.line or not lines[fault.line - 1] or len(faults) > _MAX_FAULTS:
            break
        bad_line = lines[fault.line - 1]
        is_broken_header = bad_line.lstrip().startswith("[") and bad_line != "[keys]"
        # `keys` is the only table, so the lines under a broken header stay in it.
        lines[fault.line - 1] = "[keys]" if is_broken_header else ""
    return Document(document.file, document.data, document.lines, faults)


def _problem_with(name: str, value: Any) -> str | None:
    if name not in Settings.__struct_fields__:
        hint = suggestion(name, Settings.__struct_fields__)
        return Message("There is no setting “{name}”. {hint}", name=name, hint=hint)
    try:
        msgspec.convert({name: value}, Settings)
    except msgspec.ValidationError:
        if name in _CHOICES:
            hint = suggestion("", _CHOICES[name])
        else:
            hint = Message("Take the line out.")
        return Message("“{name}” cannot be “{value}”. {hint}", name=name, value=str(value)[:40], hint=hint)
    return None


def _valid_keys(document: Document, written: dict[str, Any]) -> dict[str, str]:
    """Return the valid key bindings, and add a fault to the document for each of the others."""
    keys = {}
    for action, key in written.items():
        if isinstance(key, str) and len(key) > 1:
            # Case matters only for a single letter.
            key = key.lower()
        if isinstance(key, str) and _KEY_NAME.fullmatch(key) and not _MODIFIER.fullmatch(key):
            keys[action] = key
        else:
            message = Message('“{name}” keeps its usual key. Name one like "j", "f2" or "ctrl+k".', name=action)
            document.faults.append(document.fault(("keys", action), message))
    return keys


def _settings_in(document: Document) -> Settings:
    """Return the valid settings, and add a fault to the document for each of the others."""
    valid = {}
    for name, value in document.data.items():
        if name == "keys" and isinstance(value, dict):
            value = _valid_keys(document, value)
        problem = _problem_with(name, value)
        if problem:
            document.faults.append(document.fault((name,), problem))
        else:
            valid[name] = value
    return msgspec.convert(valid, Settings)


def read_settings() -> tuple[Settings, list[Fault]]:
    """Return whatever is valid in the file, and the faults of the rest."""
    try:
        document = _parse(_read_text())
    except BadFile as error:
        return Settings(), list(error.faults)
    return _settings_in(document), document.faults


def save_settings(settings: Settings) -> None:
    """Change only the lines that differ. Raises BadFile, and leaves the file alone, if it is not all valid TOML."""
    # Slow to import, and seldom needed.
    from tracker.storage.toml.edits import Editor

    text = _read_text()
    document = _parse(text)
    if document.faults:
        raise BadFile(document.faults[:1])
    old = msgspec.to_builtins(_settings_in(document))
    written = _with_changes(document.data, old, msgspec.to_builtins(settings))
    editor = Editor(text, lambda _key: None)
    editor.change((), document.data, written)
    if _parse(editor.text).faults:
        raise bad_file(settings_file(), Message("This file's layout cannot be changed that way here. Use an editor."))
    write_atomically(settings_file(), editor.text.encode())


def _with_changes(written: dict[str, Any], old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """Apply the change from the old settings to the new to what the file has, and keep its mistakes as they are."""
    result = dict(written)
    for name in {**old, **new}:
        if name == "keys" and isinstance(written.get(name), dict):
            result[name] = _with_changes(written[name], old.get(name, {}), new.get(name, {}))
        elif name not in new:
            del result[name]
        elif old.get(name) != new[name]:
            result[name] = new[name]
    return result
