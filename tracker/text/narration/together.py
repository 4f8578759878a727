"""Tell in one line what several do alike: arrive, or move."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.fight.facts import Fact, flow
from tracker.fight.state import State
from tracker.text.language.i18n import _
from tracker.text.language.labels import zone_noun
from tracker.text.narration.base import deed_line
from tracker.text.narration.speech import subject_of
from tracker.text.render.spans import Span, capital


class Arrival(NamedTuple):
    """One who comes into the fight."""

    who: int
    name: str
    # Whether the scenario had it due in this round. Only then is its zone told.
    was_due: bool = False
    zone: str | None = None

    def is_like(self, other: "Arrival") -> bool:
        return (self.was_due, self.zone) == (other.was_due, other.zone)


def arrival_in(fact: Fact, state: State) -> Arrival | None:
    """Return the arrival that a fact tells, if it tells one. A summons is a deed of its own."""
    if isinstance(fact, flow.Joined) and not fact.combatant.away:
        return Arrival(fact.combatant.id, fact.combatant.noun)
    if not isinstance(fact, flow.Entered) or fact.summoned_by is not None:
        return None
    combatant = state[fact.who]
    sheet = combatant.sheet
    if not sheet.arrives:
        return Arrival(combatant.id, combatant.noun)
    zone = zone_noun(state.scenario, sheet.zone) if sheet.zone else None
    return Arrival(combatant.id, combatant.noun, True, zone)


def is_about(fact: Fact, arrivals: Sequence[Arrival]) -> bool:
    """Say whether a fact is about one who has arrived, as its initiative is."""
    return any(getattr(fact, "who", None) == arrival.who for arrival in arrivals)


def _line_about(names: Sequence[str], template: str, zone: str | None) -> list[Span]:
    return deed_line(template, names=capital(subject_of(names).names), zone=zone)


def arrivals_line(arrivals: Sequence[Arrival]) -> list[Span]:
    """Tell two or more arrivals that are alike."""
    first = arrivals[0]
    if not first.was_due:
        template = _("{names} join the fight")
    elif first.zone:
        template = _("{names} arrive → {zone}")
    else:
        template = _("{names} arrive")
    return _line_about([arrival.name for arrival in arrivals], template, first.zone)


def moves_line(names: Sequence[str], zone: str | None) -> list[Span]:
    """Tell that one or more moved, and where to if there is a zone to tell."""
    if len(names) == 1:
        template = _("{name} moves{far} → {zone}") if zone else _("{name} moves{far}")
        return deed_line(template, name=names[0], far="", zone=zone)
    template = _("{names} move → {zone}") if zone else _("{names} move")
    return _line_about(names, template, zone)
