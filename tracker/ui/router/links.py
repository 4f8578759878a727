"""Links, which are attached to a span or a row to say what a click on it means."""

from collections.abc import Hashable

from msgspec import Struct


class Link(Struct, frozen=True):
    """The base of all links."""


class PressKey(Link, frozen=True):
    """A click acts as a press of this key."""

    name: str


class RunAction(Link, frozen=True):
    """A click runs the page's action with this id."""

    id: str


class ToCombatant(Link, frozen=True):
    """A combatant by its id."""

    who: int


class ToBand(Link, frozen=True):
    """The heading of a band in the order panel. A click opens or folds the band."""

    key: Hashable


class ToStep(Link, frozen=True):
    """A step of the log by its number, or 0 for the time before the first."""

    number: int


class ToField(Link, frozen=True):
    """A field of the open form by its index, and perhaps one of that field's options."""

    place: int
    option: int | None = None


class ToItem(Link, frozen=True):
    """An item of the open mode's list, by its index."""

    place: int


class TextSlot(Link, frozen=True):
    """The cells over which the screen lays its Input."""
