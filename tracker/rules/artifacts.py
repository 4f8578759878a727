"""Section 13: protocols. What each does is data; `storage/scenario/builtin.toml` defines Replication."""

from collections.abc import Iterator

from tracker.errors import CommandError
from tracker.fight.commands import Use
from tracker.fight.definitions import Protocol
from tracker.fight.facts.body import BleedingStopped
from tracker.fight.facts.deeds import ItemsSet, ProtocolUsed
from tracker.fight.objections import effect_name
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.effects import end_effect, impose_effect
from tracker.rules.step import Objection, Step, in_play_objection, rule


def _side_carries(state: State, bearer: Combatant, artifact: str) -> bool:
    """Tell whether someone present and alive on the bearer's side carries an artifact (13.2)."""
    carriers = (combatant for combatant in state.roster if combatant.in_play and artifact in combatant.sheet.artifacts)
    return any(_side_of(state, combatant) == _side_of(state, bearer) for combatant in carriers)


def _side_of(state: State, combatant: Combatant) -> str | int:
    """Return a value that is equal for two combatants on the same side (13.2).

    Two who have no side are on the same one only if both are players', or if they share their topmost owner.
    """
    if combatant.sheet.side or state.belongs_to_player(combatant):
        return state.team(combatant)
    ownership_chain = [combatant, *state.owners(combatant)]
    return ownership_chain[-1].id


def protocol_objections(state: State, combatant: Combatant, name: str) -> Iterator[Objection]:
    """Yield why a combatant cannot start one of its protocols now (13.2, 13.3)."""
    key, protocol = state.protocols(combatant)[name]
    artifact = state.scenario.artifact[key]
    objection = in_play_objection(combatant)
    if objection:
        yield objection
    if artifact.needs is not None and not _side_carries(state, combatant, artifact.needs):
        yield Objection("no-commander", thing=artifact.needs)
    if artifact.charges is not None and combatant.items.get(key, 0) < protocol.cost:
        yield Objection("no-charges", thing=key)
    if combatant.effect(name):
        yield Objection("already-running", combatant.id)


@rule
def use(step: Step, command: Use) -> None:
    """Start a protocol. It costs charges but no action, and can be done at any time (13.2)."""
    state = step.state
    bearer = step[command.who]
    name = command.protocol
    if name not in state.protocols(bearer):
        reason = Message("{name} has no artifact with this protocol: {protocol}")
        raise CommandError("no-protocol", reason.filled(name=bearer.noun, protocol=effect_name(state.scenario, name)))
    key, protocol = state.protocols(bearer)[name]
    step.record(ProtocolUsed(bearer.id, key, name))
    step.enforce(*protocol_objections(state, bearer, name))
    if state.scenario.artifact[key].charges is not None:
        charges = max(0, bearer.items.get(key, 0) - protocol.cost)
        step.record(ItemsSet(bearer.id, {**bearer.items, key: charges}))
    every = protocol.heals_every
    if every and command.every:
        every = command.every
    _start(step, bearer, name, protocol, every)


def _start(step: Step, bearer: Combatant, name: str, protocol: Protocol, every: int | None) -> None:
    """Do what a protocol does at once, and give the effect by which it runs."""
    if protocol.stops_bleeding and any(wound.bleeding for wound in bearer.wounds):
        step.record(BleedingStopped(bearer.id))
    for purged in protocol.purges:
        end_effect(step, bearer.id, purged)
    impose_effect(step, bearer.id, Effect(name, protocol.turns, protocol.mod, protocol.on, every=every))
    if not (every or protocol.turns or protocol.mod or protocol.stops_bleeding):
        # It has nothing that lasts, so its aftermath comes at once.
        end_effect(step, bearer.id, name)
