"""What a click on a span or a row means."""

from collections.abc import Hashable

from msgspec import Struct


class Link(Struct, frozen=True): ...


class PressKey(Link, frozen=True):
    name: str


class RunAction(Link, frozen=True):
    id: str


class ToCombatant(Link, frozen=True):
    who: int


class ToBand(Link, frozen=True):
    """A folded row of the order."""

    key: Hashable


class ToStep(Link, frozen=True):
    """A command by its number, or 0 for the time before the first."""

    number: int


class ToField(Link, frozen=True):
    place: int
    option: int | None = None


class ToItem(Link, frozen=True):
    """One of the things that the open mode lists."""

    place: int


class TextSlot(Link, frozen=True):
    """The cells over which the screen lays its Input."""
