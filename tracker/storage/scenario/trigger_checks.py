"""Check an event's or a goal's trigger: that its keys go together, and that it can be met."""

from collections.abc import Iterator, Sequence

from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.scenario import Event
from tracker.fight.spelling import is_cyrillic
from tracker.fight.state import State
from tracker.messages import Message
from tracker.rules.triggers import has_reached, progress_of, watched_by
from tracker.rules.zones import shortest_path
from tracker.storage.scenario.raw_tables import RawTable

# Each is a key of the table, and a message about it.
_Findings = Iterator[tuple[str, str]]

_TRIGGERS = ("round", "fallen", "enters", "wounded", "after")
_WATCHING = ("fallen", "enters", "wounded")
# The keys that mean something only beside one of some others.
COMPANION_KEYS = {
    "who": ("enters",),
    "severity": ("wounded",),
    "rounds": ("after",),
    "count": _WATCHING,
    "repeat": _WATCHING,
}


def key_faults(table: RawTable) -> _Findings:
    """Find two triggers on one event, and a key that lacks its trigger."""
    spelled = table.spelled
    triggers = [key for key in _TRIGGERS if key in spelled]
    if "every" in spelled and "round" not in spelled and "after" not in spelled:
        triggers.insert(0, "every")
    # Scenarios have always been able to give an event both a round and the fallen.
    is_old_pair = not table.is_goal and "repeat" not in spelled and set(triggers) <= {"round", "every", "fallen"}
    if len(triggers) > 1 and not is_old_pair:
        message = Message("It has two triggers, {first} and {second}. Keep one, or write it twice.")
        yield triggers[1], message.filled(first=spelled[triggers[0]], second=spelled[triggers[1]])
    for key, needed in COMPANION_KEYS.items():
        if table.values.get(key) and spelled.keys().isdisjoint(needed):
            message = Message("“{key}” means nothing alone. Add the trigger that it belongs to: {triggers}.")
            yield (
                key,
                message.filled(key=spelled[key], triggers=", ".join(_like(spelled[key], word) for word in needed)),
            )


def _like(written: str, key: str) -> str:
    """Spell a key in the language of another."""
    return schema.EVENT.words.twin(key) if is_cyrillic(written) else key


def circle_faults(event: Event, events: Sequence[Event]) -> _Findings:
    """Find an `after` that leads back to its own event."""
    earlier = {other.name: other.after for other in events}
    name = event.after
    for _link in events:
        if name == event.name:
            yield "after", Message("This event waits for itself, so it never fires. Break the circle.")
            return
        name = earlier.get(name or "")


def trigger_warnings(state: State, event: Event, events: Sequence[Event]) -> _Findings:
    """Find what keeps a trigger from being met. `state` is the opening, with all whom events add."""
    if event.repeat and not event.count and (event.fallen or event.who) and len(watched_by(state, event)) > 1:
        yield "repeat", Message("It first waits for all of them. To fire for each one, add: count = 1.")
    if event.enters:
        yield from _zone_warnings(state, event)
    if event.side and event.round:
        lines = [c.innermost(line.command) for other in events for line in other.do]
        put_off = {command.event for command in lines if isinstance(command, c.Stop | c.Skip)}
        for other in events:
            is_sooner = other.round and (other.round, events.index(other)) < (event.round, events.index(event))
            if other.side and is_sooner and other.name not in put_off:
                yield "round", Message("“{name}” is always met first, so this goal never is.", name=other.name)
                return


def _zone_warnings(state: State, event: Event) -> _Findings:
    watched = watched_by(state, event)
    if not (watched and event.who and event.enters):
        return
    _done, needed = progress_of(state, event)
    cut_off = [one for one in watched if shortest_path(state.scenario, one.sheet.zone, event.enters) is None]
    if cut_off and len(watched) - len(cut_off) < needed:
        message = Message("{name} has no way to “{zone}”, so this is never met. Link the zones.")
        yield "enters", message.filled(name=cut_off[0].name, zone=event.enters)
    elif all(has_reached(event, one) for one in watched):
        yield "enters", Message("They are there from the start, so it waits until one leaves and comes back.")
