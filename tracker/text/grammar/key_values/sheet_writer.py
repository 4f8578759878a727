"""Write the KEY=VALUE parts of `add` and `set`."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import asdict

from tracker.fight import schema
from tracker.fight.schema import keywords
from tracker.fight.schema.linking import MERGED_KEYS
from tracker.fight.schema.readers import Reader
from tracker.fight.sheet import Effect, Sheet, Wound
from tracker.text.grammar.key_values.sheet_parts import PARTED_KEYS, write_parts
from tracker.text.grammar.key_values.sheet_reader import ENTRY_TABLES, EXISTING_SHEET, NEW_SHEET
from tracker.text.grammar.key_values.syntax import write_value
from tracker.text.grammar.writing.line_writer import LineWriter, local_name
from tracker.text.language.translation import local_word


def sheet_differences(model: Sheet, sheet: Sheet) -> dict[str, Any]:
    """Return the changes with which `linking.overlay` would turn the model into the sheet."""
    changes: dict[str, Any] = {}
    old_values = asdict(model)
    for key, new in asdict(sheet).items():
        old = old_values[key]
        if old == new or key in ("owner", "templates"):
            continue
        if key in MERGED_KEYS and new:
            changes[key] = {name: new.get(name) for name in old | new if old.get(name) != new.get(name)}
        elif new in ((), {}) and key != "down_after":
            changes[key] = None
        else:
            changes[key] = new
    return changes


def write_sheet_changes(out: LineWriter, changes: Mapping[str, Any]) -> None:
    for key, value in changes.items():
        table = NEW_SHEET if key in NEW_SHEET.keys else EXISTING_SHEET
        _write_change(out, key, local_word(table.words, key), table.inner(key), value)


def write_additions(out: LineWriter, added: Mapping[str, Any]) -> None:
    """Write each number that is added as KEY+=N or KEY-=N."""
    for key, value in added.items():
        amounts = value if isinstance(value, dict) else {"": value}
        for name, amount in amounts.items():
            out.put(local_word(EXISTING_SHEET.words, key))
            if name:
                out.mark(".").text(_local_entry_name(EXISTING_SHEET.inner(key), name))
            out.mark("-=" if amount < 0 else "+=").number(abs(amount))


def _write_change(out: LineWriter, key: str, word: str, reader: Reader, value: Any) -> None:
    """Write one key. `word` is the key in the current language."""
    if key in PARTED_KEYS:
        write_parts(out, word, reader, value)
        return
    if isinstance(value, dict) and value and key != "down_after":
        for name, number in value.items():
            out.put(word).mark(".").text(_local_entry_name(reader, name)).mark("=")
            write_value(out, word, reader.inner(name), number)
        return
    out.put(word).mark("=")
    if value in ((), [], {}):
        # A list with no items. No value at all would restore the default.
        out.put(",")
    elif value is None:
        write_value(out, word, reader, None)
    elif key == "down_after":
        limits = [f"{local_word(keywords.SEVERITY, severity)}:{count}" for severity, count in value.items()]
        out.put(",".join(limits))
    elif key in ENTRY_TABLES:
        _write_entries(out, key, value)
    elif reader.typed_as == "list" and key not in ("initiative", "nicknames"):
        _write_list(out, [_local_entry_name(reader, name) for name in value])
    elif key == "owner":
        out.name(value)
    else:
        write_value(out, word, reader, value)


def _local_entry_name(reader: Reader, name: str) -> str:
    """Spell a name in a sheet's list or map. Where the reader has no built-in names, it is taken for gear."""
    built_in = reader.built_in_names or (keywords.GEAR,)
    return local_name(name, *built_in)


def _write_list(out: LineWriter, names: list[str]) -> None:
    for index, name in enumerate(names):
        if index:
            out.mark(",")
        out.text(name)


def _short_form(entry: Wound | Effect) -> str:
    if isinstance(entry, Wound):
        return local_word(keywords.SEVERITY, entry.severity)
    return local_name(entry.name, keywords.EFFECT)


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
                dotted_key = f"{local_word(NEW_SHEET.words, key)}.{number}.{local_word(table.words, inner)}"
                out.put(dotted_key).mark("=")
                write_value(out, dotted_key, table.inner(inner), value)
