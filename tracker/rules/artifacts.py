"""Section 13: protocols. What each does is data; `storage/builtin.toml` defines Replication."""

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
from tracker.rules.step import Objection, Step, rule, unless_in_play


def _side_carries(state: State, bearer: Combatant, artifact: str) -> bool:
    carriers = (one for one in state.roster if one.in_play and artifact in one.sheet.artifacts)
    return any(_side_of(state, one) == _side_of(state, bearer) for one in carriers)


def _side_of(state: State, one: Combatant) -> str | int:
    """Having no side puts two on the same one only if both are players', or one owns the other."""
    if one.sheet.side or state.belongs_to_player(one):
        return state.team(one)
    return [one, *state.owners(one)][-1].id


def protocol_objections(state: State, one: Combatant, name: str) -> Iterator[Objection]:
    key, protocol = state.protocols(one)[name]
    artifact = state.scenario.artifact[key]
    objection = unless_in_play(one)
    if objection:
        yield objection
    if artifact.needs is not None and not _side_carries(state, one, artifact.needs):
        yield Objection("no-commander", thing=artifact.needs)
    if artifact.charges is not None and one.items.get(key, 0) < protocol.cost:
        yield Objection("no-charges", thing=key)
    if one.effect(name):
        yield Objection("already-running", one.id)


@rule
def use(step: Step, command: Use) -> None:
    state = step.state
    one = step[command.who]
    name = command.protocol
    if name not in state.protocols(one):
        reason = Message("{name} has no artifact with this protocol: {protocol}")
        raise CommandError("no-protocol", reason.filled(name=one.noun, protocol=effect_name(state.scenario, name)))
    key, protocol = state.protocols(one)[name]
    step.record(ProtocolUsed(one.id, key, name))
    step.heed(*protocol_objections(state, one, name))
    if state.scenario.artifact[key].charges is not None:
        step.record(ItemsSet(one.id, {**one.items, key: max(0, one.items.get(key, 0) - protocol.cost)}))
    _start(step, one, name, protocol, protocol.heals_every and (command.every or protocol.heals_every))


def _start(step: Step, one: Combatant, name: str, protocol: Protocol, every: int | None) -> None:
    if protocol.stops_bleeding and any(wound.bleeding for wound in one.wounds):
        step.record(BleedingStopped(one.id))
    for purged in protocol.purges:
        end_effect(step, one.id, purged)
    impose_effect(step, one.id, Effect(name, protocol.turns, protocol.mod, protocol.on, every=every))
    if not (every or protocol.turns or protocol.mod or protocol.stops_bleeding):
        # It has nothing that lasts, so its aftermath comes at once.
        end_effect(step, one.id, name)
