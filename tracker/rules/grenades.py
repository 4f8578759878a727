"""Sections 8.2 and 18.5: grenades, mines, clouds and falls."""

from tracker.errors import CommandError, Malformed
from tracker.fight.commands import Blast, Hurt, Throw
from tracker.fight.facts.deeds import Endangered, Exploded, ItemsSet, Sheltered, Threw
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.actions import actor_of, take_action
from tracker.rules.damage import Blow, roll_damage
from tracker.rules.space import fill_zone, zone_named
from tracker.rules.step import Objection, Step, rule


def grenade_objection(one: Combatant, key: str) -> Objection | None:
    if one.items.get(key):
        return None
    return Objection("no-grenade", one.id, key)


def cloud_zones(state: State, command: Throw | Blast | Hurt) -> tuple[str, ...]:
    """The zones that it fills. None, unless it is a cloud."""
    if isinstance(command, Hurt) or state.scenario.grenade[command.grenade].kind != "cloud":
        return ()
    named = [] if command.zone is None else [zone_named(state, command.zone)]
    zones = tuple(dict.fromkeys([*named, *filter(None, (state[who].sheet.zone for who in command.targets))]))
    if not zones:
        raise CommandError("no-zone", Message("A cloud fills a zone. Aim it at zone:NAME."))
    return zones


def _let_off(step: Step, command: Throw | Blast, zones: tuple[str, ...]) -> int | None:
    """The thrower, if there is one."""
    key = command.grenade
    caught = tuple(one.id for one in step.state.lineup() if one.in_play and one.sheet.zone in zones) if zones else ()
    targets = caught or command.targets
    if not (targets or zones):
        raise Malformed(Message("Only a cloud is aimed at a zone with nobody in it. Name those it catches."))
    if isinstance(command, Blast):
        step.record(Exploded(key, targets, zones))
        return None
    thrower = actor_of(step.state, command)
    step.record(Threw(thrower.id, key, targets, zones))
    take_action(step, thrower.id, "attack", targets)
    step.heed(grenade_objection(thrower, key))
    if thrower.items.get(key):
        step.record(ItemsSet(thrower.id, {**thrower.items, key: thrower.items[key] - 1}))
    return thrower.id


def declare_danger(step: Step, command: Throw | Blast | Hurt) -> tuple[Blow, list[int]]:
    """All of a grenade, a mine or a fall that needs no dice: the blow, and those who must roll against it."""
    if isinstance(command, Hurt):
        step.record(Endangered(command.who, command.lethality))
        step.require_in_play(*command.who)
        return Blow("lethality", command.lethality, mod=command.mod), list(command.who)
    key = command.grenade
    grenade = step.state.scenario.grenade[command.grenade]
    thrower = _let_off(step, command, zones := cloud_zones(step.state, command))
    blow = Blow(f"item:{key}", grenade.lethality, grenade.kind, grenade.behind_armour, mod=command.mod, by=thrower)
    if zones:
        for zone in zones:
            fill_zone(step, zone, grenade.effect or key, grenade.rounds)
        return blow, []
    step.require_in_play(*command.targets)
    exposed = []
    for who in command.targets:
        if step[who].in_cover:
            step.record(Sheltered(who))
        else:
            exposed.append(who)
    return blow, exposed


@rule
def endanger(step: Step, command: Throw | Blast | Hurt) -> None:
    blow, victims = declare_danger(step, command)
    for who in victims:
        roll_damage(step, who, blow)
