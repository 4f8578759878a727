"""Section 19: events and arrivals. What they set off waits in a bounded queue until the step in hand is over."""

from typing import NamedTuple

from tracker.errors import CommandError, own_errors_as_failures
from tracker.fight.commands import Group, Skip, Trigger
from tracker.fight.facts.encounter import EventFired, EventLineRefused, EventSkipped
from tracker.fight.facts.flow import Entered
from tracker.fight.groups import is_in, regrouped
from tracker.fight.scenario import Event, EventLine
from tracker.fight.schema.ids import by_name, require_known, with_ids
from tracker.fight.state import Combatant, State
from tracker.messages import Message, as_english
from tracker.rules.order import join_order
from tracker.rules.space import breathe
from tracker.rules.step import RULES, Objected, Step, rule

# Events that set one another off, and all that one command may set off.
LONGEST_CHAIN = 20
MOST_FIRINGS = 500


class EndlessChain(CommandError):
    def __init__(self, chain: tuple[str, ...]) -> None:
        reason = Message(
            "These events keep setting one another off: {chain}. A chain has at most {most} links. Break it.",
            chain=" → ".join(chain[:8]) + " → …",
            most=LONGEST_CHAIN,
        )
        super().__init__("endless-chain", reason)


class Coming(NamedTuple):
    """An event, or else an arrival."""

    round: int
    event: Event | None = None
    who: int | None = None


def next_round_of(state: State, event: Event) -> int | None:
    firings = state.firings.get(event.name, 0)
    if event.round is None or (firings and not event.every):
        return None
    return event.round + firings * (event.every or 0)


def coming(state: State) -> list[Coming]:
    """What the rounds to come will bring, the soonest first."""
    arrivals = [Coming(one.sheet.arrives, who=one.id) for one in _expected(state) if one.sheet.arrives]
    events = [Coming(due, event) for event in state.scenario.event if (due := next_round_of(state, event))]
    return sorted([*arrivals, *events], key=lambda each: each.round)


def _expected(state: State) -> list[Combatant]:
    return [
        one for one in state.roster if one.away and one.sheet.arrives and one.condition != "dead" and not one.removed
    ]


def fallen_count(state: State, event: Event) -> tuple[int, int]:
    """How many of those it watches have fallen, and how many must."""
    watched = [
        one
        for one in state.roster
        if not one.removed
        and any(
            not one.away and is_in(part, one) if isinstance(part, Group) else part == one.id for part in event.fallen
        )
    ]
    return sum(one.condition != "ready" for one in watched), event.count or max(1, len(watched))


def is_watching(state: State, event: Event) -> bool:
    return bool(event.fallen) and not state.firings.get(event.name)


def _let_in(step: Step, due: list[Combatant]) -> None:
    for one in sorted(due, key=lambda one: len(list(step.state.owners(one)))):
        step.record(Entered(one.id))
        join_order(step, one.id)
    if due and step.state.air:
        breathe(step)


def begin_round(step: Step) -> None:
    """Those who are due arrive, owners first, and then the round's events fire in the order they were written."""
    expected = _expected(step.state)
    if expected:
        _let_in(step, [one for one in expected if (one.sheet.arrives or 0) <= step.state.round])
    for event in step.state.scenario.event:
        first = next_round_of(step.state, event)
        if first is not None and first <= step.state.round:
            missed = (step.state.round - first) // event.every if event.every else 0
            _fire(step, event, step.state.firings.get(event.name, 0) + 1 + missed, (*step.chain, event.name))
            drain_triggers(step)
    drain_triggers(step)


def drain_triggers(step: Step) -> None:
    """Fire what was triggered, and what the fallen set off, until nothing more follows."""
    chain = step.chain
    while step.state.scenario.event:
        state = step.state
        if step.triggered:
            chain = step.triggered.pop(0)
            event = state.scenario.event_named(chain[-1])
        elif fallen := next((each for each in state.scenario.event if _has_fallen(state, each)), None):
            event = fallen
            chain = (*step.chain, fallen.name)
        else:
            return
        # One that happens once has happened, however it was set off. One that repeats keeps its times.
        firings = state.firings.get(event.name, 0)
        _fire(step, event, firings if event.every and not is_watching(state, event) else max(1, firings), chain)


def _has_fallen(state: State, event: Event) -> bool:
    if state.ended or not is_watching(state, event):
        return False
    fallen, needed = fallen_count(state, event)
    return fallen >= needed


def _fire(step: Step, event: Event, firings: int, chain: tuple[str, ...]) -> None:
    if len(chain) > LONGEST_CHAIN or len(step.state.fired) - step.fired_before >= MOST_FIRINGS:
        raise EndlessChain(chain)
    step.record(EventFired(event.name, firings))
    # At a second firing the Wolf that it adds is Wolf 2, and the lines that follow mean that one.
    just_added: dict[int, str] = {}
    for place, line in enumerate(event.do):
        known = len(step.state.roster)
        try:
            _carry_out_line(step, line, line.newcomers | just_added, chain)
            just_added |= zip(line.adds, (one.name for one in step.state.roster[known:]), strict=False)
        except EndlessChain:
            raise
        except CommandError as refusal:
            if refusal.code == "bad-die":
                raise
            step.record(_refused(event, place, refusal))


def _carry_out_line(step: Step, line: EventLine, newcomers: dict[int, str], chain: tuple[str, ...]) -> None:
    state = step.state
    command = with_ids(line.command, by_name(state, newcomers)) if line.newcomers else line.command
    command = regrouped(state, command)
    require_known(state, command)
    with step.within(command.force, chain) as inner, own_errors_as_failures():
        RULES[type(command)](inner, command)
        if inner.state.air:
            breathe(inner)


def _refused(event: Event, place: int, refusal: CommandError) -> EventLineRefused:
    if isinstance(refusal, Objected):
        return EventLineRefused(event.name, place, *refusal.objection)
    reason = str(refusal)
    if not isinstance(reason, Message):
        return EventLineRefused(event.name, place, reason=as_english(reason))
    values = {name: as_english(value) for name, value in reason.values.items()}
    return EventLineRefused(event.name, place, reason=reason.template, values=values)


@rule
def trigger(step: Step, command: Trigger) -> None:
    step.triggered.append((*step.chain, command.event))


@rule
def skip(step: Step, command: Skip) -> None:
    event = step.state.scenario.event_named(command.event)
    if next_round_of(step.state, event) is None and not is_watching(step.state, event):
        raise CommandError("nothing-to-skip", Message("“{name}” has no firing to come.", name=event.name))
    step.record(EventSkipped(event.name, step.state.firings.get(event.name, 0) + 1))
