"""Writing the KEY=VALUE parts of `add` and `set`."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import asdict

from tracker.fight import schema
from tracker.fight.schema import keywords
from tracker.fight.sheet import Effect, Sheet, Wound
from tracker.text.grammar.assignments import DETAILS, EXISTING, NEW
from tracker.text.grammar.key_values.syntax import write_notes, write_value
from tracker.text.grammar.writing.line_writer import LineWriter, local_name
from tracker.text.language.translation import local_word

_MERGED = ("skills", "grenades", "items")
# The built-in names among each key's entries; those of any other key are gear.
_BUILT_IN = {"skills": keywords.SKILL, "marks": keywords.MARK, "immune": keywords.EFFECT}


def differences(model: Sheet, sheet: Sheet) -> dict[str, Any]:
    """The values that `schema.overlay` would put on the model to make the sheet."""
    changes: dict[str, Any] = {}
    for (key, old), new in zip(asdict(model).items(), asdict(sheet).values(), strict=True):
        if old == new or key in ("owner", "templates"):
            continue
        if key in _MERGED and new:
            changes[key] = {name: new.get(name) for name in old | new if old.get(name) != new.get(name)}
        else:
            changes[key] = None if new in ((), {}) and key != "down_after" else new
    return changes


def write_assignments(out: LineWriter, changes: Mapping[str, Any]) -> None:
    for key, value in changes.items():
        table = NEW if key in NEW.keys else EXISTING
        word = local_word(table.words, key)
        if isinstance(value, dict) and value and key != "down_after":
            for inner, number in value.items():
                write_value(out.put(word).mark(".").text(_entry(key, inner)).mark("="), number)
            continue
        out.put(word).mark("=")
        if value in ((), [], {}):
            out.put(",")
        elif value is None:
            write_value(out, None)
        elif key == "down_after":
            out.put(",".join(f"{local_word(keywords.SEVERITY, each)}:{count}" for each, count in value.items()))
        elif key in DETAILS:
            _detailed(out, key, value)
        elif isinstance(value, tuple | list):
            _list(out, [_entry(key, each) for each in value])
        elif key == "owner":
            out.name(value)
        elif key == "notes":
            write_notes(out, word, value)
        else:
            write_value(out, value, table.keys[key][1])


def _entry(key: str, name: str) -> str:
    return local_name(
        keywords.MENTAL if (key, name) == ("immune", "mental") else _BUILT_IN.get(key, keywords.GEAR), name
    )


def _list(out: LineWriter, names: list[str]) -> None:
    for place, name in enumerate(names):
        (out.mark(",") if place else out).text(name)


def _detailed(out: LineWriter, key: str, entries: Sequence[Wound | Effect]) -> None:
    """The list by its short forms, and then what each entry has that its short form lacks."""
    table = DETAILS[key]
    short = [
        local_word(keywords.SEVERITY, each.severity)
        if isinstance(each, Wound)
        else local_name(keywords.EFFECT, each.name)
        for each in entries
    ]
    _list(out, short)
    for number, entry in enumerate(entries, start=1):
        usual = asdict(table.read(short[number - 1]))
        if isinstance(entry, Wound):
            usual["bleeding"] = schema.bleeds(entry.severity, entry.burn)
        # A burn stops the bleeding, so it is written before it.
        for inner in sorted(table.keys, key=lambda inner: inner == "bleeding"):
            value = getattr(entry, inner)
            if value != usual[inner]:
                out.put(f"{local_word(NEW.words, key)}.{number}.{local_word(table.words, inner)}").mark("=")
                write_value(out, value, table.keys[inner][1])
