"""Readers turn a value as someone wrote it, in a file or on a command, into the value meant.

A reader also knows its JSON Schema, how its value is typed and written, and which kind of field edits it. To add a
kind of value, subclass `Reader` or the nearest reader, and override what differs. No other file needs to change.

| module | holds |
|---|---|
| `base` | `Reader`, with the defaults for a single piece of text, and the errors |
| `single` | numbers, flags, texts and keywords |
| `lists` | lists |
| `tables` | maps and tables |
| `special` | values that the game lets the GM write in more than one way |
| `bosses` | an initiative for each turn, and phases |
"""

from tracker.fight.schema.readers.base import (
    MOST_FAULTS,
    UNREADABLE,
    FileStyle,
    Invalid,
    JsonSchema,
    KeyPath,
    Problem,
    Reader,
    Unchecked,
    invalid,
    read_inside,
    shown,
)
from tracker.fight.schema.readers.lists import ListOf
from tracker.fight.schema.readers.single import Choice, Flag, Name, Number, Prose
from tracker.fight.schema.readers.tables import Keyed, MapOf, Table

__all__ = [
    "MOST_FAULTS",
    "UNREADABLE",
    "Choice",
    "FileStyle",
    "Flag",
    "Invalid",
    "JsonSchema",
    "KeyPath",
    "Keyed",
    "ListOf",
    "MapOf",
    "Name",
    "Number",
    "Problem",
    "Prose",
    "Reader",
    "Table",
    "Unchecked",
    "invalid",
    "read_inside",
    "shown",
]
