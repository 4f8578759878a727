"""Section 19: firing an event, which runs its lines inside the command that set it off."""

from tracker.errors import CommandError, own_errors_as_failures
from tracker.fight.commands import Skip, Stop, Trigger
from tracker.fight.facts.encounter import EventFired, EventLineRefused, EventSkipped, EventStopped, Won
from tracker.fight.groups import with_groups_resolved
from tracker.fight.scenario import IT, Event, EventLine
from tracker.fight.schema.ids import renumber_by_name, require_known, with_ids
from tracker.messages import Message, as_english
from tracker.rules.causes import MAY_SET_OFF, causes_in, is_met_anyway, is_set_off_by
from tracker.rules.step import RULES, ObjectionRefusal, Step, rule
from tracker.rules.ties import settle_surroundings
from tracker.rules.triggers import firings_by_now, is_watching, next_round_of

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


def _find_causes(step: Step) -> None:
    """Search the facts that are new since the last search."""
    searched, before = step.searched
    step.causes += tuple(causes_in(before, step.facts[searched:], step.state))
    step.searched = (len(step.facts), step.state)


def next_set_off(step: Step) -> Event | None:
    """Find the first event that a fall, an entry or a wound has set off, and note on the step who did it."""
    if not step.causes and MAY_SET_OFF.isdisjoint(map(type, step.facts)):
        return None
    _find_causes(step)
    step.it = None
    if step.state.ended:
        return None
    for event in step.state.scenario.event:
        while is_watching(step.state, event) and _takes_cause(step, event):
            if event.name not in step.state.skipping:
                return event
            step.record(EventSkipped(event.name, 1))
    step.it = None
    step.causes = ()
    return None


def _takes_cause(step: Step, event: Event) -> bool:
    """Count an event's causes in turn, up to the one that sets it off. Return whether it is set off."""
    waiting = [who for name, who in step.causes if name == event.name]
    if waiting:
        others = [cause for cause in step.causes if cause[0] != event.name]
        step.causes = tuple(others)
        for place, who in enumerate(waiting, start=1):
            later = waiting[place:]
            if is_set_off_by(step.state, event, who, later):
                step.causes += tuple((event.name, other) for other in later)
                step.it = who
                return True
    step.it = None
    return is_met_anyway(step.state, event)


def fire_event(step: Step, event: Event, firings: int, chain: tuple[str, ...]) -> None:
    """Run an event's lines. One that the rules refuse is reported and passed over (19.3)."""
    if len(chain) > LONGEST_CHAIN or len(step.state.fired) - step.fired_before >= MOST_FIRINGS:
        raise EndlessChain(chain)
    if event.name in step.state.stopped:
        # The times that it missed are not made up for.
        firings = max(firings, firings_by_now(step.state, event))
    step.record(EventFired(event.name, firings))
    if event.side and step.state.winner is None:
        step.record(Won(event.side, event.name))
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
            if refusal.code != "empty-group":
                step.record(_refused(event, place, refusal))


def _carry_out_line(step: Step, line: EventLine, newcomers: dict[int, str], chain: tuple[str, ...]) -> None:
    """Run one line of an event, with its names and groups resolved as they stand now."""
    state = step.state
    command = line.command
    if line.newcomers:
        command = with_ids(command, renumber_by_name(state, newcomers))
    if line.names_it:
        it = step.it
        if it is None:
            raise CommandError("no-it", Message("Nobody set this event off, so “it” means nobody."))
        command = with_ids(command, lambda who: it if who == IT else who)
    command = with_groups_resolved(state, command)
    require_known(state, command)
    _find_causes(step)
    with step.inner_step(command.force, chain) as inner, own_errors_as_failures():
        # A line that passes the turn, as `leave it` may, fires events itself. Each cause must still count once.
        inner.causes = step.causes
        inner.it = step.it
        RULES[type(command)](inner, command)
        settle_surroundings(inner)
        _find_causes(inner)
    step.causes = inner.causes
    step.searched = (len(step.facts), step.state)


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
    firings = step.state.firings.get(event.name, 0)
    if event.repeat:
        step.record(EventSkipped(event.name, firings, waits=True))
    else:
        step.record(EventSkipped(event.name, firings + 1))


@rule
def stop(step: Step, command: Stop) -> None:
    """Keep an event from firing until it is triggered (19.10)."""
    step.record(EventStopped(command.event))
