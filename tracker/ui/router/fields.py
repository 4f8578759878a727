"""Temporary: the old constructors, for the three callers that have yet to move to `tracker.ui.fields`."""

from tracker.fight.schema import readers
from tracker.ui.fields import NumberField, TextField


def Number(key: str, label: str, value: int | None, low: int, high: int) -> NumberField:
    return NumberField(label, value, readers.Number(low, high), key)


def Text(key: str, label: str, text: str) -> TextField:
    return TextField(label, text, key)
