"""Sections 8.2 and 18.5: grenades, mines, clouds and falls."""

from tracker.errors import CommandError, Malformed
from tracker.fight.commands import Blast, Hurt, Throw
from tracker.fight.facts.deeds import Endangered, Exploded, ItemsSet, Sheltered, Threw
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.actions import actor_of, take_action
from tracker.rules.damage import DamageSource, roll_damage
from tracker.rules.step import Objection, Step, rule
from tracker.rules.zones import fill_zone, zone_named


def grenade_objection(combatant: Combatant, key: str) -> Objection | None:
    if combatant.items.get(key):
        return None
    return Objection("no-grenade", combatant.id, key)


def cloud_zones(state: State, command: Throw | Blast | Hurt) -> tuple[str, ...]:
    """List the zones that a cloud fills: the one aimed at, and its targets' (18.5). Anything else fills none."""
    if isinstance(command, Hurt) or state.scenario.grenade[command.grenade].kind != "cloud":
        return ()
    zones = []
    if command.zone is not None:
        zones.append(zone_named(state, command.zone))
    for who in command.targets:
        zone = state[who].sheet.zone
        if zone:
            zones.append(zone)
    if not zones:
        raise CommandError("no-zone", Message("A cloud fills a zone. Aim it at zone:NAME."))
    return tuple(dict.fromkeys(zones))


def _declare_grenade(step: Step, command: Throw | Blast, zones: tuple[str, ...]) -> int | None:
    """Record a throw or a blast, and pay for a throw. Return the thrower, if there is one."""
    key = command.grenade
    targets = command.targets
    if zones:
        caught = tuple(target.id for target in step.state.lineup() if target.in_play and target.sheet.zone in zones)
        targets = caught or targets
    if not (targets or zones):
        raise Malformed(Message("Only a cloud is aimed at a zone with nobody in it. Name those it catches."))
    if isinstance(command, Blast):
        step.record(Exploded(key, targets, zones))
        return None
    thrower = actor_of(step.state, command)
    step.record(Threw(thrower.id, key, targets, zones))
    take_action(step, thrower.id, "attack", targets)
    step.enforce(grenade_objection(thrower, key))
    if thrower.items.get(key):
        step.record(ItemsSet(thrower.id, {**thrower.items, key: thrower.items[key] - 1}))
    return thrower.id


def declare_danger(step: Step, command: Throw | Blast | Hurt) -> tuple[DamageSource, list[int]]:
    """Do all of a grenade, a mine or a fall that needs no dice. Return the damage, and who must roll it."""
    if isinstance(command, Hurt):
        step.record(Endangered(command.who, command.lethality))
        step.require_in_play(*command.who)
        return DamageSource("lethality", command.lethality, mod=command.mod), list(command.who)
    key = command.grenade
    grenade = step.state.scenario.grenade[key]
    zones = cloud_zones(step.state, command)
    thrower = _declare_grenade(step, command, zones)
    damage = DamageSource(
        f"item:{key}", grenade.lethality, grenade.kind, grenade.behind_armour, mod=command.mod, by=thrower
    )
    if zones:
        for zone in zones:
            fill_zone(step, zone, grenade.effect or key, grenade.rounds)
        return damage, []
    step.require_in_play(*command.targets)
    exposed = []
    for who in command.targets:
        if step[who].in_cover:
            step.record(Sheltered(who))
        else:
            exposed.append(who)
    return damage, exposed


@rule
def endanger(step: Step, command: Throw | Blast | Hurt) -> None:
    """Roll damage for each one caught. There is no attack roll and no defence (8.2)."""
    damage, victims = declare_danger(step, command)
    for who in victims:
        roll_damage(step, who, damage)
