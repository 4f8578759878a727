"""Section 19: events and arrivals. A triggered event waits in a bounded queue until the present rule is done."""

from typing import NamedTuple

from tracker.errors import CommandError, own_errors_as_failures
from tracker.fight.commands import Group, Skip, Trigger
from tracker.fight.facts.encounter import EventFired, EventLineRefused, EventSkipped
from tracker.fight.facts.flow import Entered
from tracker.fight.groups import is_in_group, with_groups_resolved
from tracker.fight.scenario import Event, EventLine
from tracker.fight.schema.ids import renumber_by_name, require_known, with_ids
from tracker.fight.state import Combatant, State
from tracker.messages import Message, as_english
from tracker.rules.order import join_order
from tracker.rules.step import RULES, ObjectionRefusal, Step, rule
from tracker.rules.zones import apply_zone_air

# The most events that may set one another off in a row (19.5).
LONGEST_CHAIN = 20
# The most events that one command may set off in all.
MOST_FIRINGS = 500


class EndlessChain(CommandError):
    """The refusal of a command that sets off too many events (19.5)."""

    def __init__(self, chain: tuple[str, ...]) -> None:
        reason = Message(
            "These events keep setting one another off: {chain}. A chain has at most {most} links. Break it.",
            chain=" → ".join(chain[:8]) + " → …",
            most=LONGEST_CHAIN,
        )
        super().__init__("endless-chain", reason)


class DueItem(NamedTuple):
    """Something that is due in a later round: an event, or else the arrival of `who`."""

    round: int
    event: Event | None = None
    who: int | None = None


def next_round_of(state: State, event: Event) -> int | None:
    """Return the round in which an event is next due, or None if no round will bring it."""
    firings = state.firings.get(event.name, 0)
    if event.round is None or (firings and not event.every):
        return None
    return event.round + firings * (event.every or 0)


def due_items(state: State) -> list[DueItem]:
    """List the arrivals and events of the rounds to come, the soonest first."""
    due = []
    for combatant in _yet_to_arrive(state):
        if combatant.sheet.arrives:
            due.append(DueItem(combatant.sheet.arrives, who=combatant.id))
    for event in state.scenario.event:
        next_round = next_round_of(state, event)
        if next_round:
            due.append(DueItem(next_round, event))
    return sorted(due, key=lambda item: item.round)


def _yet_to_arrive(state: State) -> list[Combatant]:
    return [
        combatant
        for combatant in state.roster
        if combatant.away and combatant.sheet.arrives and combatant.condition != "dead" and not combatant.removed
    ]


def fallen_count(state: State, event: Event) -> tuple[int, int]:
    """Return how many of those whom an event watches have fallen, and how many must for it to fire (19.2)."""
    watched = [combatant for combatant in state.roster if not combatant.removed and _is_watched(combatant, event)]
    fallen = sum(combatant.condition != "ready" for combatant in watched)
    needed = event.count or max(1, len(watched))
    return fallen, needed


def _is_watched(combatant: Combatant, event: Event) -> bool:
    """Tell whether an event names a combatant. A group counts only those who are present."""
    for part in event.fallen:
        if isinstance(part, Group):
            if not combatant.away and is_in_group(part, combatant):
                return True
        elif part == combatant.id:
            return True
    return False


def is_watching(state: State, event: Event) -> bool:
    """Tell whether an event still waits for combatants to fall."""
    return bool(event.fallen) and not state.firings.get(event.name)


def _let_in(step: Step, due: list[Combatant]) -> None:
    """Bring in those who are due, owners before their companions."""
    for combatant in sorted(due, key=lambda combatant: len(list(step.state.owners(combatant)))):
        step.record(Entered(combatant.id))
        join_order(step, combatant.id)
    if due and step.state.air:
        apply_zone_air(step)


def begin_round(step: Step) -> None:
    """Let in those who are due, and then fire the round's events in the order they were written (19.1)."""
    expected = _yet_to_arrive(step.state)
    if expected:
        _let_in(step, [combatant for combatant in expected if (combatant.sheet.arrives or 0) <= step.state.round])
    for event in step.state.scenario.event:
        due_round = next_round_of(step.state, event)
        if due_round is None or due_round > step.state.round:
            continue
        firings = step.state.firings.get(event.name, 0) + 1
        if event.every:
            # An overdue event fires once, and the firings that it missed count as done.
            firings += (step.state.round - due_round) // event.every
        _fire(step, event, firings, (*step.chain, event.name))
        drain_triggers(step)
    drain_triggers(step)


def drain_triggers(step: Step) -> None:
    """Fire the events that were triggered, and those that the fallen set off, until nothing more follows."""
    while step.state.scenario.event:
        state = step.state
        if step.triggered:
            chain = step.triggered.pop(0)
            event = state.scenario.event_named(chain[-1])
        else:
            set_off = _set_off_by_fallen(state)
            if set_off is None:
                return
            event = set_off
            chain = (*step.chain, event.name)
        # One that happens once has happened, however it was set off. One that repeats keeps its times (19.4).
        firings = state.firings.get(event.name, 0)
        if not event.every or is_watching(state, event):
            firings = max(1, firings)
        _fire(step, event, firings, chain)


def _set_off_by_fallen(state: State) -> Event | None:
    """Return the first event for which enough combatants have fallen (19.2)."""
    if state.ended:
        return None
    for event in state.scenario.event:
        if is_watching(state, event):
            fallen, needed = fallen_count(state, event)
            if fallen >= needed:
                return event
    return None


def _fire(step: Step, event: Event, firings: int, chain: tuple[str, ...]) -> None:
    """Run an event's lines. One that the rules refuse is reported and passed over (19.3)."""
    if len(chain) > LONGEST_CHAIN or len(step.state.fired) - step.fired_before >= MOST_FIRINGS:
        raise EndlessChain(chain)
    step.record(EventFired(event.name, firings))
    # At a second firing the Wolf that it adds is Wolf 2, and the lines that follow mean that one.
    just_added: dict[int, str] = {}
    for place, line in enumerate(event.do):
        roster_size = len(step.state.roster)
        try:
            _carry_out_line(step, line, line.newcomers | just_added, chain)
            new_names = [combatant.name for combatant in step.state.roster[roster_size:]]
            just_added.update(zip(line.adds, new_names, strict=False))
        except EndlessChain:
            raise
        except CommandError as refusal:
            # A wrong number from the table is a fault of the command, not of the event.
            if refusal.code == "bad-die":
                raise
            step.record(_refused(event, place, refusal))


def _carry_out_line(step: Step, line: EventLine, newcomers: dict[int, str], chain: tuple[str, ...]) -> None:
    """Run one line of an event, with its names and groups resolved as they stand now."""
    state = step.state
    command = line.command
    if line.newcomers:
        command = with_ids(command, renumber_by_name(state, newcomers))
    command = with_groups_resolved(state, command)
    require_known(state, command)
    with step.inner_step(command.force, chain) as inner, own_errors_as_failures():
        RULES[type(command)](inner, command)
        if inner.state.air:
            apply_zone_air(inner)


def _refused(event: Event, place: int, refusal: CommandError) -> EventLineRefused:
    """Turn a refusal into a fact that a save can hold and that can still be translated."""
    if isinstance(refusal, ObjectionRefusal):
        return EventLineRefused(event.name, place, *refusal.objection)
    reason = str(refusal)
    if not isinstance(reason, Message):
        return EventLineRefused(event.name, place, reason=as_english(reason))
    values = {name: as_english(value) for name, value in reason.values.items()}
    return EventLineRefused(event.name, place, reason=reason.template, values=values)


@rule
def trigger(step: Step, command: Trigger) -> None:
    """Queue an event, to fire when this command is done (19.4)."""
    step.triggered.append((*step.chain, command.event))


@rule
def skip(step: Step, command: Skip) -> None:
    """Cancel an event's next firing (19.4)."""
    event = step.state.scenario.event_named(command.event)
    if next_round_of(step.state, event) is None and not is_watching(step.state, event):
        raise CommandError("nothing-to-skip", Message("“{name}” has no firing to come.", name=event.name))
    step.record(EventSkipped(event.name, step.state.firings.get(event.name, 0) + 1))
