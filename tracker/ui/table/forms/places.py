"""The fields that name a zone or a side."""

from typing import Literal

from tracker.fight import schema
from tracker.fight.spelling import plain
from tracker.fight.state import State
from tracker.rules.zones import zones_in
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span, joined
from tracker.ui.fields import ShowCondition, TextField, always
from tracker.ui.panels.zones import air_spans, combatants_in_zone
from tracker.ui.table.forms.list_form import ListField

PlaceKind = Literal["zone", "side"]


def place_names(state: State, kind: PlaceKind) -> list[str]:
    """List the zones or the sides that the fight has."""
    if kind == "zone":
        return zones_in(state)
    sides = (combatant.sheet.side for combatant in state.everyone())
    return list(dict.fromkeys(side for side in sides if side))


def read_place(field: TextField, state: State, kind: PlaceKind) -> str | None:
    """Read a typed zone or side. One that the fight already has gets the fight's spelling."""
    typed: str | None = field.read(schema.NAME)
    if typed:
        for name in place_names(state, kind):
            if plain(name) == plain(typed):
                return name
    return typed


def zone_field(state: State, chosen: str | None, is_shown: ShowCondition = always) -> ListField[str]:
    """Make a list of the zones, each with what is in its air and who is there."""

    def describe(zone: str) -> list[Span]:
        names = ", ".join(combatant.name for combatant in combatants_in_zone(state, zone)) or _("nobody")
        parts = [air_spans(state, zone), [Span(names, "dim")]]
        return joined(part for part in parts if part)

    zones = {zone: zone for zone in zones_in(state)}
    if chosen:
        zones[chosen] = chosen
    return ListField(_("zone"), zones, describe, chosen, key="z", is_shown=is_shown)
