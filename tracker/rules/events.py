"""Section 19: firing an event, which runs its lines inside the command that set it off."""

from tracker.errors import CommandError, own_errors_as_failures
from tracker.fight.commands import Skip, Trigger
from tracker.fight.facts.encounter import EventFired, EventLineRefused, EventSkipped
from tracker.fight.groups import with_groups_resolved
from tracker.fight.scenario import Event, EventLine
from tracker.fight.schema.ids import renumber_by_name, require_known, with_ids
from tracker.messages import Message, as_english
from tracker.rules.step import RULES, ObjectionRefusal, Step, rule
from tracker.rules.triggers import is_watching, next_round_of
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


def fire_event(step: Step, event: Event, firings: int, chain: tuple[str, ...]) -> None:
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
