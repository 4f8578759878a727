"""Write the KEY=VALUE parts of `add` and `set`."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import asdict

from tracker.fight import schema
from tracker.fight.schema import keywords
from tracker.fight.sheet import Effect, Sheet, Wound
from tracker.text.grammar.key_values.sheet_reader import ENTRY_TABLES, EXISTING_SHEET, NEW_SHEET
from tracker.text.grammar.key_values.syntax import write_notes, write_value
from tracker.text.grammar.writing.line_writer import LineWriter, local_name
from tracker.text.language.translation import local_word

# The maps that a change is merged into, entry by entry.
_MERGED = ("skills", "grenades", "items")
# The built-in names among each key's entries. Those of any other key are gear.
_BUILT_IN = {"skills": keywords.SKILL, "marks": keywords.MARK, "immune": keywords.EFFECT}


def sheet_differences(model: Sheet, sheet: Sheet) -> dict[str, Any]:
    """Return the changes with which `schema.overlay` would turn the model into the sheet."""
    changes: dict[str, Any] = {}
    old_values = asdict(model)
    for key, new in asdict(sheet).items():
        old = old_values[key]
        if old == new or key in ("owner", "templates"):
            continue
        if key in _MERGED and new:
            changes[key] = {name: new.get(name) for name in old | new if old.get(name) != new.get(name)}
        elif new in ((), {}) and key != "down_after":
            changes[key] = None
        else:
            changes[key] = new
    return changes


def write_sheet_changes(out: LineWriter, changes: Mapping[str, Any]) -> None:
    for key, value in changes.items():
        table = NEW_SHEET if key in NEW_SHEET.keys else EXISTING_SHEET
        word = local_word(table.words, key)
        if isinstance(value, dict) and value and key != "down_after":
            for inner, number in value.items():
                out.put(word).mark(".").text(_local_entry_name(key, inner)).mark("=")
                write_value(out, number)
            continue
        out.put(word).mark("=")
        if value in ((), [], {}):
            # A list with no items. No value at all would restore the default.
            out.put(",")
        elif value is None:
            write_value(out, None)
        elif key == "down_after":
            limits = [f"{local_word(keywords.SEVERITY, severity)}:{count}" for severity, count in value.items()]
            out.put(",".join(limits))
        elif key in ENTRY_TABLES:
            _write_entries(out, key, value)
        elif isinstance(value, tuple | list):
            _write_list(out, [_local_entry_name(key, name) for name in value])
        elif key == "owner":
            out.name(value)
        elif key == "notes":
            write_notes(out, word, value)
        else:
            write_value(out, value, table.keys[key][1])


def _local_entry_name(key: str, name: str) -> str:
    if key == "immune" and name == "mental":
        return local_name(keywords.MENTAL, name)
    return local_name(_BUILT_IN.get(key, keywords.GEAR), name)


def _write_list(out: LineWriter, names: list[str]) -> None:
    for index, name in enumerate(names):
        if index:
            out.mark(",")
        out.text(name)


def _short_form(entry: Wound | Effect) -> str:
    if isinstance(entry, Wound):
        return local_word(keywords.SEVERITY, entry.severity)
    return local_name(keywords.EFFECT, entry.name)


def _write_entries(out: LineWriter, key: str, entries: Sequence[Wound | Effect]) -> None:
    """Write wounds or effects by their short forms, and then whatever each has that its short form does not give."""
    table = ENTRY_TABLES[key]
    short_forms = [_short_form(entry) for entry in entries]
    _write_list(out, short_forms)
    # A burn stops the bleeding, so `bleeding` is written last.
    inner_keys = sorted(table.keys, key=lambda inner: inner == "bleeding")
    for number, entry in enumerate(entries, start=1):
        defaults = asdict(table.read(short_forms[number - 1]))
        if isinstance(entry, Wound):
            defaults["bleeding"] = schema.bleeds(entry.severity, entry.burn)
        for inner in inner_keys:
            value = getattr(entry, inner)
            if value != defaults[inner]:
                out.put(f"{local_word(NEW_SHEET.words, key)}.{number}.{local_word(table.words, inner)}").mark("=")
                write_value(out, value, table.keys[inner][1])
