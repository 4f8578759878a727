"""A sheet cannot be dead, so a party's file keeps its dead away and marked."""

from collections.abc import Iterable

DEAD_MARKS = {"en": "dead", "ru": "смерть"}


def has_dead_mark(marks: Iterable[str]) -> bool:
    return any(mark in DEAD_MARKS.values() for mark in marks)
