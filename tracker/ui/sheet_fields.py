"""A field for each key of a sheet, made from the same readers that read it from a file."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import asdict

from tracker.fight.readers import Choice, Flag, ListOf, MapOf, Reader, Table
from tracker.fight.readers import Number as NumberReader
from tracker.fight.state import Combatant, State
from tracker.text.grammar import quoted
from tracker.text.grammar.assignments import EXISTING
from tracker.text.grammar.cursor import read_value
from tracker.text.translation import local_word
from tracker.ui.kit.fields import Field, Number, Option, Pick, Text, Toggle


def _listed(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {number}" for key, number in value.items())
    return ", ".join(map(str, value or ()))


def _field(label: str, reader: Reader, value: Any, suggestions: Sequence[str]) -> Field:
    if isinstance(reader, Flag):
        return Toggle("", label, bool(value))
    if isinstance(reader, NumberReader):
        return Number("", label, value, reader.low, reader.high)
    if isinstance(reader, Choice):
        options: list[Option[str | None]] = [Option(word, local_word(reader.words, word)) for word in reader.words]
        return Pick("", label, options if value is not None else [Option(None, "—"), *options], value)
    is_list = isinstance(value, Mapping | tuple | list) or isinstance(reader, ListOf | MapOf)
    return Text("", label, _listed(value) if is_list else value or "", () if is_list else suggestions)


class SheetFields:
    def __init__(self, table: Table, values: Mapping[str, Any], suggestions: Mapping[str, Sequence[str]]) -> None:
        self._table, self._values = table, values
        self._fields: dict[str, Any] = {
            key: _field(
                local_word(table.words, key).replace("_", " "), table.keys[key][1], value, suggestions.get(key, ())
            )
            for key, value in values.items()
        }
        self._initial = {key: field.value for key, field in self._fields.items()}
        self.fields: list[Field] = list(self._fields.values())

    @classmethod
    def for_combatant(cls, state: State, one: Combatant) -> "SheetFields":
        """With what it has now, where that is not what its sheet started with."""
        values = {key: value for key, value in asdict(state.sheet_now(one)).items() if key in EXISTING.keys} | {
            "owner": None if one.owner is None else state[one.owner].name,
            "cover": one.in_cover,
            "away": one.away,
            "actions_left": one.actions,
        }
        everyone = state.everyone()
        suggestions = {
            key: [name for each in everyone if (name := getattr(each.sheet, key))] for key in ("side", "zone")
        }
        return cls(EXISTING, values, {**suggestions, "owner": [each.name for each in everyone if each is not one]})

    def changed(self) -> dict[str, Any]:
        return {key: field.value for key, field in self._fields.items() if field.value != self._initial[key]}

    def values(self) -> dict[str, Any]:
        """The changes as a file's reader would give them. None takes a key out. Raises Malformed."""
        values: dict[str, Any] = {}
        for key, typed in self.changed().items():
            reader, old = self._table.keys[key][1], self._values[key]
            if isinstance(old, Mapping) or isinstance(reader, MapOf):
                typed = dict(pairs_in(typed))
            elif isinstance(reader, ListOf):
                typed = items_in(typed)
            values[key] = None if typed in (None, "") else read_value(reader, typed)
        return values

    def assignments(self) -> str:
        """The changes as the KEY=VALUE parts of a command."""
        parts = []
        for key, value in self.changed().items():
            reader = self._table.keys[key][1]
            if isinstance(reader, MapOf) and key != "down_after":
                # A table is merged into the old one, so what was deleted has to be said.
                kept = [name for name, _number in pairs_in(value)]
                parts += [f"{key}.{quoted(name)}=none" for name in self._values[key] or {} if name not in kept]
                parts += [f"{key}.{quoted(name)}={quoted(number)}" for name, number in pairs_in(value)]
            elif value in (None, ""):
                parts.append(f'{key}=""')
            elif isinstance(reader, MapOf):
                parts.append(
                    f"{key}=" + ", ".join(f"{quoted(name)}:{quoted(number)}" for name, number in pairs_in(value))
                )
            elif isinstance(reader, ListOf):
                parts.append(f"{key}=" + ", ".join(map(quoted, items_in(value))))
            else:
                parts.append(f"{key}={quoted(str(value))}")
        return " ".join(parts)


def items_in(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def pairs_in(text: str) -> list[tuple[str, str]]:
    """“firearms 3, frag” as names and numbers. A name alone counts 1."""
    pairs = []
    for item in items_in(text.replace(":", " ").replace("=", " ")):
        name, _space, number = item.rpartition(" ")
        pairs.append((name.strip(), number) if name and number[-1].isdigit() else (item, "1"))
    return pairs
