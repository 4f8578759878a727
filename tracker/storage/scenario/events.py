"""A scenario's events. Their commands are read by the grammar, against the fight as it opens."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from tracker.dice import NONE_GIVEN, NoDice
from tracker.errors import CommandError, Fault, Malformed
from tracker.fight import commands as c
from tracker.fight.groups import is_in
from tracker.fight.scenario import Event, EventLine, Scenario
from tracker.fight.schema.ids import newcomers_in
from tracker.fight.schema.mentions import names_in
from tracker.fight.schema.readers import MOST_FAULTS, KeyPath, Problem
from tracker.fight.schema.references import Linker
from tracker.fight.session_commands import SessionCommand
from tracker.fight.spelling import is_cyrillic, plain, squash
from tracker.fight.state import State, opening_state
from tracker.messages import Message
from tracker.rules.decide import decide
from tracker.rules.space import zone_named
from tracker.storage.scenario.library_subset import only_a_label
from tracker.storage.scenario.raw_tables import Gathered, RawTable
from tracker.text.grammar import parse, parse_who

_NOT_IN_EVENTS = (c.Start, c.Next, c.Wait, c.Delay, SessionCommand)
_ACTIONS = (c.Attack, c.Throw, c.Cast, c.Move, c.Act, c.Reload, c.Ready, c.Summon, c.Recall)


@dataclass
class ReadEvents:
    events: tuple[Event, ...] = ()
    warnings: list[Fault] = field(default_factory=list)
    # What their commands hand out.
    fills: set[str] = field(default_factory=set)
    labels: set[str] = field(default_factory=set)
    items: set[str] = field(default_factory=set)


def _names(found: Gathered) -> list[str]:
    """One with no name is called by its place."""
    taken: set[str] = set()
    for definition in found.events:
        name = definition.values.get("name")
        if name and squash(name) in taken:
            found.refuse(definition, "name", Message("Two cannot share the name “{name}”. Choose another.", name=name))
        taken.add(squash(name or ""))
    names = []
    for place, definition in enumerate(found.events, 1):
        word = "событие" if any(map(is_cyrillic, definition.raw)) else "event"
        free = (f"{word} {number}" for number in range(place, place + len(taken) + 1))
        names.append(definition.values.get("name") or next(name for name in free if squash(name) not in taken))
        taken.add(squash(names[-1]))
    return names


def _lines_of(definition: RawTable) -> Iterator[tuple[KeyPath, str]]:
    for place, text in enumerate(definition.values.get("do", ())):
        for line in map(str.strip, text.splitlines()):
            if line and not line.startswith("#"):
                yield ("do", place), line


def after_reading(state: State, command: c.Command) -> State:
    """What the next line is read against: with those whom this one adds, and what it defines."""
    if isinstance(command, c.Add):
        # Of a rolled number of newcomers, only the first is sure to come.
        command = replace(command, dice=())
    if not isinstance(command, c.Add | c.Define):
        return state
    return decide(state, command, NoDice()).state


class _Reader:
    def __init__(self, found: Gathered, scenario: Scenario, linker: Linker) -> None:
        self._found = found
        self._linker = linker
        self._names = _names(found)
        self._cast = len(scenario.combatant)
        # It gains those whom the lines so far add, and what they define.
        self._state = opening_state(replace(scenario, event=tuple(map(Event, self._names))))
        self._places: set[c.Group] = set()
        self._read = ReadEvents()

    def _warn(self, definition: RawTable, at: KeyPath, message: str) -> None:
        self._read.warnings.append(definition.fault(at, message))

    def _command(self, text: str) -> c.Command:
        """Raises CommandError."""
        parsed = parse(text, self._state, may_be_empty=True)
        command = parsed.command
        if isinstance(command, _NOT_IN_EVENTS):
            raise Malformed(Message("An event cannot pass turns or time, or change the past. Take this command out."))
        if command.given != NONE_GIVEN:
            raise Malformed(Message("An event's dice are rolled when it fires. Take them out."))
        if isinstance(command, _ACTIONS) and command.by is None:
            raise Malformed(Message("An event has no turn of its own. Say who acts, and force it: by NAME force."))
        for zone in names_in(command, "zone"):
            zone_named(self._state, zone)
        self._state = after_reading(self._state, command)
        return command

    def _note(self, command: c.Command) -> None:
        read = self._read
        if isinstance(command, c.Add | c.Edit):
            read.items.update(names_in(command, "item"))
        match command:
            case c.Fill():
                read.fills.add(command.condition)
            case c.SetEffect():
                read.labels.add(command.effect.name)
            case c.Define() if command.definition.condition:
                read.labels.add(command.key)
            case c.Add():
                read.labels.update(effect.name for effect in command.sheet.effects)
            case c.Edit():
                self._places |= {c.Group(key, plain(command.changes.get(key) or "")) for key in ("side", "zone")}
            case c.Move():
                self._places.add(c.Group("zone", plain(command.zone or "")))

    def _line(self, definition: RawTable, at: KeyPath, text: str) -> EventLine | None:
        known = len(self._state.roster)
        try:
            command = self._command(text)
        except CommandError as error:
            self._found.refuse_reference(definition, at, str(error))
            return None
        self._note(command)
        problems: list[Problem] = []
        if isinstance(command, c.Fill | c.Vent | c.Clear):
            for name in names_in(command, "condition"):
                self._linker.effect(name, problems)
        for _path, message in problems:
            self._found.refuse_reference(definition, at, message)
        if isinstance(command, _ACTIONS) and not command.force:
            self._warn(definition, at, Message("Out of turn the rules will refuse this action. Add: force."))
        if isinstance(command, c.SetEffect) and _is_only_label(self._state.scenario, command):
            self._warn(definition, at, only_a_label(command.effect.name))
        adds = tuple(range(known, len(self._state.roster)))
        return EventLine(text, command, newcomers_in(command, self._state, self._cast), adds)

    def _fallen(self, definition: RawTable) -> tuple[int | c.Group, ...]:
        said: list[int | c.Group] = []
        for place, text in enumerate(definition.values.get("fallen", ())):
            try:
                parts = parse_who(text, self._state)
                if any(isinstance(part, int) and part >= self._cast for part in parts):
                    raise Malformed(Message("Those whom events add are watched by group: side:NAME or template:NAME."))
                for zone in (part.name for part in parts if isinstance(part, c.Group) and part.kind == "zone"):
                    zone_named(self._state, zone)
                said += parts
            except CommandError as error:
                self._found.refuse_reference(definition, ("fallen", place), str(error))
        if "count" in definition.values and "fallen" not in definition.spelled:
            self._found.refuse(definition, "count", Message("It counts the fallen, but does not say who. Add: fallen."))
        return tuple(dict.fromkeys(said))

    def _check_groups(self, definition: RawTable, at: KeyPath, groups: Iterator[c.Group]) -> None:
        for group in groups:
            is_mapped = group.kind == "zone" and self._state.scenario.zone
            if not (is_mapped or group in self._places or any(is_in(group, one) for one in self._state.roster)):
                message = Message("Nobody in the scenario is in “{name}”. Check its spelling.", name=group.name)
                self._warn(definition, at, message)

    def _check(self, definition: RawTable, event: Event, lines: list[tuple[KeyPath, EventLine]]) -> None:
        if not (event.do or event.note):
            self._warn(definition, (), Message("This event does nothing. Give it commands or a note."))
        for at, line in lines:
            self._check_groups(definition, at, _groups_in(line.command))
            if isinstance(line.command, c.Fill):
                self._check_groups(definition, at, iter([c.Group("zone", plain(line.command.zone))]))
        groups = [part for part in event.fallen if isinstance(part, c.Group)]
        self._check_groups(definition, ("fallen",), iter(groups))
        watched = sum(one.id in event.fallen or any(is_in(each, one) for each in groups) for one in self._state.roster)
        if watched and (event.count or 0) > watched and all(group.kind != "zone" for group in groups):
            message = Message("It waits for more to fall than the {count} it watches. Lower the count.", count=watched)
            self._warn(definition, ("count",), message)

    def read(self) -> ReadEvents:
        tables = self._found.events
        lines = [
            [
                (at, line)
                for at, text in _lines_of(definition)
                if len(self._found.faults) < MOST_FAULTS and (line := self._line(definition, at, text))
            ]
            for definition in tables
        ]
        events = []
        for name, definition, its_lines in zip(self._names, tables, lines, strict=True):
            values = {"round": definition.values.get("every"), **definition.values, "name": name}
            values |= {"fallen": self._fallen(definition), "do": tuple(line for _at, line in its_lines)}
            events.append(Event(**values))
            self._check(definition, events[-1], its_lines)
        for definition, event in zip(tables, events, strict=True):
            if _sets_itself_off(event, events):
                self._warn(definition, ("do",), Message("This event sets itself off for ever. Break the circle."))
        self._read.events = tuple(events)
        return self._read


def _is_only_label(scenario: Scenario, command: c.SetEffect) -> bool:
    return command.effect.name in scenario.library_condition and not (command.with_rules or command.effect.mod)


def _groups_in(command: c.Command) -> Iterator[c.Group]:
    return (part for said in command.groups.values() for part in said if isinstance(part, c.Group) and part.name)


def _triggers(event: Event) -> set[str]:
    return {line.command.event for line in event.do if isinstance(line.command, c.Trigger)}


def _sets_itself_off(event: Event, events: list[Event]) -> bool:
    reached = set[str]()
    fresh = _triggers(event)
    while fresh:
        reached |= fresh
        fresh = {name for each in events if each.name in fresh for name in _triggers(each)} - reached
    return event.name in reached


def read_events(found: Gathered, scenario: Scenario, linker: Linker) -> ReadEvents:
    return _Reader(found, scenario, linker).read()
