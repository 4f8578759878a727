"""Read a scenario's events and goals. Their commands are parsed by the grammar, against the fight as it opens."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from tracker.dice import NONE_GIVEN, NoDice
from tracker.errors import CommandError, Fault, Malformed
from tracker.fight import commands as c
from tracker.fight.groups import is_in_group
from tracker.fight.scenario import IT, Event, EventLine, Scenario
from tracker.fight.schema.ids import ids_in, newcomers_in
from tracker.fight.schema.mentions import names_in
from tracker.fight.schema.readers import KeyPath, Problem
from tracker.fight.schema.references import Linker
from tracker.fight.session_commands import SessionCommand
from tracker.fight.spelling import is_cyrillic, plain, squash, suggestion
from tracker.fight.state import State, opening_state
from tracker.messages import Message
from tracker.rules.decide import decide
from tracker.rules.summons import summonable_by
from tracker.rules.zones import zone_named
from tracker.storage.scenario.event_lines import parse_event_line
from tracker.storage.scenario.library_subset import only_a_label
from tracker.storage.scenario.raw_tables import RawTable, RawTables
from tracker.storage.scenario.trigger_checks import circle_faults, key_faults, trigger_warnings
from tracker.text.grammar import parse_who

# The keys that hold names and groups.
WHO_KEYS = ("fallen", "who", "wounded")
_NOT_IN_EVENTS = (c.Start, c.Next, c.Wait, c.Delay, SessionCommand)

# An event's commands, each with the path of its text in the event's table.
_Lines = list[tuple[KeyPath, EventLine]]


@dataclass
class ParsedEvents:
    events: tuple[Event, ...] = ()
    warnings: list[Fault] = field(default_factory=list)
    # What their commands hand out: conditions that fill zones, effects and items.
    zone_conditions: set[str] = field(default_factory=set)
    labels: set[str] = field(default_factory=set)
    items: set[str] = field(default_factory=set)


def read_events(tables: RawTables, scenario: Scenario, linker: Linker) -> ParsedEvents:
    """Faults are added to the raw tables."""
    return _EventReader(tables, scenario, linker).read()


def state_after_line(state: State, command: c.Command) -> State:
    """Return the state to parse the next line against: with those whom this one adds, and what it defines."""
    command = c.innermost(command)
    if isinstance(command, c.Add):
        if command.owner == IT:
            command = replace(command, owner=None)
        # Of a rolled number of newcomers, only the first is sure to come.
        command = replace(command, dice=())
    if isinstance(command, c.Add | c.Define):
        return decide(state, command, NoDice()).state
    return state


def _event_names(tables: RawTables) -> list[str]:
    """Name each event, and report a name that is used twice. One with no name is called by its position."""
    taken: set[str] = set()
    for table in tables.events:
        name = table.values.get("name")
        if name and squash(name) in taken:
            tables.add_fault(table, "name", Message("Two cannot share the name “{name}”. Choose another.", name=name))
        taken.add(squash(name or ""))
    names: list[str] = []
    for table in tables.events:
        position = 1 + sum(other.is_goal == table.is_goal for other in tables.events[: len(names)])
        name = table.values.get("name") or _free_name(table, position, taken)
        names.append(name)
        taken.add(squash(name))
    return names


def _free_name(table: RawTable, number: int, taken: set[str]) -> str:
    english, russian = ("goal", "цель") if table.is_goal else ("event", "событие")
    word = russian if any(map(is_cyrillic, table.raw)) else english
    while squash(f"{word} {number}") in taken:
        number += 1
    return f"{word} {number}"


def _command_texts(table: RawTable) -> Iterator[tuple[KeyPath, str]]:
    for index, text in enumerate(table.values.get("do", ())):
        for line in map(str.strip, text.splitlines()):
            if line and not line.startswith("#"):
                yield ("do", index), line


class _EventReader:
    def __init__(self, tables: RawTables, scenario: Scenario, linker: Linker) -> None:
        self._tables = tables
        self._linker = linker
        self._names = _event_names(tables)
        self._opening_size = len(scenario.combatant)
        # It gains those whom the lines so far add, and what they define.
        self._state = opening_state(replace(scenario, event=tuple(map(Event, self._names))))
        # The sides and zones that commands put someone in.
        self._later_groups: set[c.Group] = set()
        # The groups that the summoned join, in any number.
        self._summoned_groups: set[c.Group] = set()
        self._result = ParsedEvents()

    def read(self) -> ParsedEvents:
        tables = self._tables.events
        # All the commands come first, since an event may watch those whom a later one adds.
        all_lines = [self._read_lines(table) for table in tables]
        self._note_summons_and_phases()
        events = []
        for name, table, lines in zip(self._names, tables, all_lines, strict=True):
            event = self._read_trigger(table, name)
            event = replace(event, do=tuple(line for _at, line in lines))
            self._check_event(table, event, lines)
            events.append(event)
        for table, event in zip(tables, events, strict=True):
            if _triggers_itself(event, events):
                self._warn(table, ("do",), Message("This event sets itself off for ever. Break the circle."))
            for key, message in circle_faults(event, events):
                self._tables.add_fault(table, key, message)
            if not self._tables.faults:
                for key, message in trigger_warnings(self._state, event, events):
                    self._warn(table, (key,), message)
        self._result.events = tuple(events)
        return self._result

    def _note_summons_and_phases(self) -> None:
        """Note the groups that the summoned are in, and those that a phase puts someone in."""
        sheets = [combatant.sheet for combatant in self._state.roster]
        for summoned in summonable_by(self._state.scenario, sheets):
            self._summoned_groups |= {c.Group("template", plain(key)) for key in summoned.templates}
            self._summoned_groups.add(c.Group("side", plain(summoned.side or "")))
        self._later_groups |= self._summoned_groups
        for sheet in sheets:
            for phase in sheet.phase:
                self._later_groups |= {c.Group(key, plain(getattr(phase, key) or "")) for key in ("side", "zone")}

    def _warn(self, table: RawTable, at: KeyPath, message: str) -> None:
        self._result.warnings.append(table.fault(at, message))

    def _read_lines(self, table: RawTable) -> _Lines:
        lines = []
        for at, text in _command_texts(table):
            if self._tables.has_too_many_faults:
                break
            size_before = len(self._state.roster)
            try:
                command = self._parse(text)
                self._state = state_after_line(self._state, command)
            except CommandError as error:
                self._tables.add_reference_fault(table, at, str(error))
                continue
            self._note_names(c.innermost(command))
            self._check_command(table, at, command)
            added_ids = tuple(range(size_before, len(self._state.roster)))
            newcomers = newcomers_in(command, self._state, self._opening_size)
            lines.append((at, EventLine(text, command, newcomers, added_ids, IT in ids_in(command))))
        return lines

    def _parse(self, text: str) -> c.Command:
        """Raises CommandError."""
        command = parse_event_line(text, self._state)
        if isinstance(c.innermost(command), _NOT_IN_EVENTS):
            raise Malformed(Message("An event cannot pass turns or time, or change the past. Take this command out."))
        if command.given != NONE_GIVEN:
            raise Malformed(Message("An event's dice are rolled when it fires. Take them out."))
        if command.decisions or c.innermost(command).decisions:
            raise Malformed(Message("An event's questions are answered when it fires. Take the answers out."))
        if isinstance(command, c.DEEDS) and command.by is None:
            raise Malformed(Message("An event has no turn of its own. Say who acts, and force it: by NAME force."))
        self._require_zones(names_in(command, "zone"))
        return command

    def _require_zones(self, names: Iterable[str]) -> None:
        """Raises CommandError for a zone that the map does not have."""
        for name in names:
            zone_named(self._state, name)

    def _note_names(self, command: c.Command) -> None:
        """Note the items, effects, sides and zones that a command brings into the fight."""
        result = self._result
        if isinstance(command, c.Add | c.Edit):
            result.items.update(names_in(command, "item"))
        match command:
            case c.Fill():
                result.zone_conditions.add(command.condition)
            case c.SetEffect():
                result.labels.add(command.effect.name)
            case c.Define() if command.definition.condition:
                result.labels.add(command.key)
            case c.Add():
                result.labels.update(effect.name for effect in command.sheet.effects)
            case c.Edit():
                self._later_groups |= {c.Group(key, plain(command.changes.get(key) or "")) for key in ("side", "zone")}
            case c.Move():
                self._later_groups.add(c.Group("zone", plain(command.zone or "")))

    def _check_command(self, table: RawTable, at: KeyPath, command: c.Command) -> None:
        if isinstance(command, c.DEEDS) and not command.force:
            self._warn(table, at, Message("Out of turn the rules will refuse this action. Add: force."))
        command = c.innermost(command)
        if isinstance(command, c.Fill | c.Vent | c.Clear):
            problems: list[Problem] = []
            for name in names_in(command, "condition"):
                self._linker.effect(name, problems)
            for _path, message in problems:
                self._tables.add_reference_fault(table, at, message)
        if isinstance(command, c.SetEffect) and _is_only_label(self._state.scenario, command):
            self._warn(table, at, only_a_label(command.effect.name))

    def _read_trigger(self, table: RawTable, name: str) -> Event:
        """Return the event without its commands."""
        for key, message in key_faults(table):
            self._tables.add_fault(table, key, message)
        values = {**table.values, "name": name, "do": ()}
        if "after" in values:
            values["after"] = self._read_after(table)
        else:
            values.setdefault("round", values.get("every"))
        if "enters" in values:
            try:
                values["enters"] = zone_named(self._state, values["enters"])
            except CommandError as error:
                self._tables.add_reference_fault(table, "enters", str(error))
        for key in WHO_KEYS:
            values[key] = self._read_watched(table, key)
        if table.is_goal:
            # `with_sides` settles it, once all the sides are known.
            values.setdefault("side", "players")
        return Event(**values)

    def _read_after(self, table: RawTable) -> str | None:
        written = table.values["after"]
        for name in self._names:
            if squash(name) == squash(written):
                return name
        message = Message("There is no event “{name}”. {hint}", name=written, hint=suggestion(written, self._names))
        self._tables.add_reference_fault(table, "after", message)
        return None

    def _read_watched(self, table: RawTable, key: str) -> tuple[int | c.Group, ...]:
        """Return the combatants and groups that one of the `WHO_KEYS` names."""
        watched: list[int | c.Group] = []
        for index, text in enumerate(table.values.get(key, ())):
            try:
                watched += self._parse_watched(text)
            except CommandError as error:
                self._tables.add_reference_fault(table, (key, index), str(error))
        return tuple(dict.fromkeys(watched))

    def _parse_watched(self, text: str) -> Iterable[int | c.Group]:
        """Raises CommandError."""
        targets = parse_who(text, self._state)
        if any(isinstance(target, int) and target >= self._opening_size for target in targets):
            raise Malformed(Message("Those whom events add are watched by group: side:NAME or template:NAME."))
        self._require_zones(group.name for group in _groups_among(targets) if group.kind == "zone")
        return targets

    def _check_event(self, table: RawTable, event: Event, lines: _Lines) -> None:
        is_awaited = any(squash(other.values.get("after", "")) == squash(event.name) for other in self._tables.events)
        if not (event.do or event.note or event.side or is_awaited):
            self._warn(table, (), Message("This event does nothing. Give it commands or a note."))
        for at, line in lines:
            self._check_groups(table, at, _named_groups(c.innermost(line.command)))
            if line.names_it and (event.round or event.after) and not event.fallen:
                message = Message("A round sets this event off, so “it” means nobody. Name someone.")
                self._tables.add_fault(table, at, message)
        for key in WHO_KEYS:
            self._check_groups(table, (key,), _groups_among(getattr(event, key)))
        groups = _groups_among(event.watched)
        # Anyone may walk into a zone, so there is no telling how many can fall there, or how many will be summoned.
        open_kinds = ("zone", "all") if self._summoned_groups else ("zone",)
        is_open = any(group.kind in open_kinds or group in self._summoned_groups for group in groups)
        if event.count and not event.wounded and not is_open:
            watched = sum(
                combatant.id in event.watched or any(is_in_group(group, combatant) for group in groups)
                for combatant in self._state.roster
            )
            if 0 < watched < event.count:
                message = Message("It waits for more to fall than the {count} it watches. Lower the count.")
                if event.who:
                    message = Message("It waits for more to enter than the {count} it watches. Lower the count.")
                self._warn(table, ("count",), message.filled(count=watched))

    def _check_groups(self, table: RawTable, at: KeyPath, groups: list[c.Group]) -> None:
        """Warn of a group that nobody is ever in."""
        for group in groups:
            is_on_map = group.kind == "zone" and self._state.scenario.zone
            if is_on_map or group in self._later_groups:
                continue
            if not any(is_in_group(group, combatant) for combatant in self._state.roster):
                message = Message("Nobody in the scenario is in “{name}”. Check its spelling.", name=group.name)
                self._warn(table, at, message)


def _is_only_label(scenario: Scenario, command: c.SetEffect) -> bool:
    return command.effect.name in scenario.library_condition and not (command.with_rules or command.effect.mod)


def _groups_among(targets: Iterable[int | c.Group]) -> list[c.Group]:
    return [target for target in targets if isinstance(target, c.Group)]


def _named_groups(command: c.Command) -> list[c.Group]:
    groups = []
    for targets in command.groups.values():
        groups += [group for group in _groups_among(targets) if group.name]
    if isinstance(command, c.Fill):
        groups.append(c.Group("zone", plain(command.zone)))
    return groups


def _triggered_by(event: Event) -> set[str]:
    # A stunt's `trigger` is left out, since a failed check breaks the circle.
    return {line.command.event for line in event.do if isinstance(line.command, c.Trigger)}


def _triggers_itself(event: Event, events: list[Event]) -> bool:
    reached: set[str] = set()
    frontier = _triggered_by(event)
    while frontier:
        reached |= frontier
        triggered = [other for other in events if other.name in frontier]
        frontier = {name for other in triggered for name in _triggered_by(other)} - reached
    return event.name in reached
