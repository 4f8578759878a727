"""What is on the map: the zones, their links, who stands in each and what hangs in its air."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple

from tracker.fight.kinds import Status
from tracker.fight.spelling import name_parts
from tracker.fight.state import Combatant, State
from tracker.rules.zones import hidden_zones, zones_in
from tracker.text.language.labels import effect_label, rounds_label
from tracker.text.maps.layout import GridLayout, ZoneLink, columns_for, lay_out

# The sides on the players' map. On the GM's, every team has a number of its own.
OWN_SIDE = 0
OTHER_SIDE = 1
ALLIED_SIDE = 2


class Placed(NamedTuple):
    """A combatant as the map's reader knows it."""

    combatant: Combatant
    # The zone's real name. None is no zone, or none that the reader knows.
    zone: str | None
    side: int


class Figure(NamedTuple):
    """One combatant on the map, or several copies that stand alike."""

    members: tuple[Combatant, ...]
    side: int
    is_active: bool

    @property
    def first(self) -> Combatant:
        return self.members[0]

    @property
    def status(self) -> Status:
        return self.first.status

    @property
    def stem(self) -> str:
        """The name that the copies share, or the whole name of one who is alone."""
        if len(self.members) == 1:
            return self.first.name
        return name_parts(self.first.name)[0]

    @property
    def numbered_name(self) -> str:
        """The name with every copy's number: “Guard 1–3, 5”."""
        if len(self.members) == 1:
            return self.first.name
        return f"{self.stem} {number_ranges(int(name_parts(member.name)[1]) for member in self.members)}"


class MapZone(NamedTuple):
    name: str
    standing: list[Figure]
    # The dead, the down and those who have surrendered.
    fallen: list[Figure]
    air: list[str]
    # These two are only on the GM's map.
    expected: list[Figure]
    is_hidden: bool = False

    @property
    def is_active(self) -> bool:
        return any(figure.is_active for figure in self.standing + self.fallen)


class ZoneMap(NamedTuple):
    zones: list[MapZone]
    links: tuple[ZoneLink, ...]
    # Those who are in no zone. It has no name.
    elsewhere: MapZone

    def layout(self, most_columns: int) -> GridLayout:
        """Place the zones, of which there must be at least one."""
        count = len(self.zones)
        return lay_out(count, self.links, columns_for(count, most_columns))


def number_ranges(numbers: Iterable[int]) -> str:
    """Write numbers in order, with three or more in a row as a range: “1–3, 5, 6”."""
    runs: list[list[int]] = []
    for number in sorted(numbers):
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    parts: list[str] = []
    for run in runs:
        if len(run) > 2:
            parts.append(f"{run[0]}–{run[-1]}")
        else:
            parts += map(str, run)
    return ", ".join(parts)


def _figures(people: Iterable[Placed], active: int | None) -> list[Figure]:
    """Fold the copies that stand alike, and sort by side. A player, and whoever has the turn, is never folded."""
    groups: dict[Hashable, list[Placed]] = {}
    for placed in people:
        combatant = placed.combatant
        stem, number = name_parts(combatant.name)
        key: Hashable = combatant.id
        if number and not combatant.sheet.player and combatant.id != active:
            due_round = combatant.sheet.arrives if combatant.away else None
            key = (stem, placed.side, combatant.status, combatant.standing and combatant.in_cover, due_round)
        groups.setdefault(key, []).append(placed)
    figures = []
    for group in groups.values():
        members = tuple(placed.combatant for placed in group)
        figures.append(Figure(members, group[0].side, members[0].id == active))
    return sorted(figures, key=lambda figure: figure.side)


def _map_zone(name: str, people: Iterable[Placed], active: int | None, air: list[str]) -> MapZone:
    zone = MapZone(name, [], [], air, [])
    for figure in _figures(people, active):
        if figure.first.away:
            zone.expected.append(figure)
        elif figure.first.standing:
            zone.standing.append(figure)
        else:
            zone.fallen.append(figure)
    return zone


def _links_among(state: State, zones: Sequence[str]) -> tuple[ZoneLink, ...]:
    places = {zone: place for place, zone in enumerate(zones)}
    links = set()
    for zone, declared in state.scenario.zone.items():
        for neighbour in declared.next_to:
            if zone in places and neighbour in places and zone != neighbour:
                first, second = sorted((places[zone], places[neighbour]))
                links.add((first, second))
    return tuple(sorted(links))


def build_map(
    state: State,
    names: dict[str, str],
    people: Sequence[Placed],
    active: int | None,
    air_of: Callable[[str], list[str]],
) -> ZoneMap:
    """Make a map of the zones in `names`, which gives each one's name as the reader knows it."""
    by_zone: dict[str | None, list[Placed]] = {zone: [] for zone in (*names, None)}
    for placed in people:
        by_zone.get(placed.zone, by_zone[None]).append(placed)
    zones = [_map_zone(name, by_zone[zone], active, air_of(zone)) for zone, name in names.items()]
    return ZoneMap(zones, _links_among(state, list(names)), _map_zone("", by_zone[None], active, []))


def air_text(state: State, condition: str, rounds_left: int | None) -> str:
    text = effect_label(state.scenario, condition)
    if rounds_left:
        text += f" ({rounds_label(rounds_left)})"
    return text


def zones_in_steady_order(state: State) -> list[str]:
    """List the zones. Mere labels keep the order in which the scenario has them, whoever has moved since."""
    zones = zones_in(state)
    if state.scenario.zone:
        return zones
    at_start = [sheet.zone for sheet in state.scenario.combatant if sheet.zone]
    return list(dict.fromkeys([*at_start, *sorted(zones)]))


def gm_map(state: State) -> ZoneMap:
    """Make the map with everything on it, those who are due to arrive too."""

    def air_of(zone: str) -> list[str]:
        return [air_text(state, condition, left) for condition, left in state.air.get(zone, {}).items()]

    teams = list(dict.fromkeys(map(state.team, state.roster)))
    people = [
        Placed(combatant, combatant.sheet.zone, teams.index(state.team(combatant)))
        for combatant in state.everyone()
        if combatant.sheet.arrives or not combatant.away
    ]
    names = {zone: zone for zone in zones_in_steady_order(state)}
    whole = build_map(state, names, people, state.active, air_of)
    hidden = hidden_zones(state)
    return whole._replace(zones=[zone._replace(is_hidden=zone.name in hidden) for zone in whole.zones])
