"""Section 20: handing things over, and resting."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.commands import Give, Rest
from tracker.fight.facts.body import EffectEnded, EffectTicked
from tracker.fight.facts.encounter import CooldownsSet
from tracker.fight.facts.things import Gave, Outfitted, Rested
from tracker.fight.sheet import combine_runs
from tracker.fight.state import Combatant, State
from tracker.messages import GearKey, Message
from tracker.rules.actions import take_action
from tracker.rules.step import Step, rule
from tracker.rules.wounds import set_condition
from tracker.rules.zones import reach_objection

ThingKind = Literal["weapon", "artifact", "grenade", "item"]


def belongings(combatant: Combatant) -> dict[str, ThingKind]:
    """Map the key of each thing that a combatant could hand over to its kind."""
    sheet = combatant.sheet
    owned: dict[ThingKind, Iterable[str]] = {
        "weapon": sheet.weapons,
        "artifact": sheet.artifacts,
        "grenade": filter(combatant.items.get, sheet.grenades),
        "item": filter(combatant.items.get, sheet.items),
    }
    kinds: dict[str, ThingKind] = {}
    for kind, keys in owned.items():
        for key in keys:
            kinds.setdefault(key, kind)
    return kinds


def _without(counts: dict[str, int], dropped: str) -> dict[str, int]:
    return {key: count for key, count in counts.items() if key != dropped}


def _pass_weapon(state: State, giver: Combatant, taker: Combatant, key: str) -> tuple[Combatant, Combatant]:
    """Return the two after a weapon changes hands with its ammunition. One who has it already takes what fits."""
    rounds = state.ammo(giver, key)
    if rounds is not None:
        if key in taker.sheet.weapons:
            rounds += state.ammo(taker, key) or 0
        capacity = state.scenario.weapon[key].ammo or 0
        taker = replace(taker, shots_fired={**taker.shots_fired, key: max(0, capacity - rounds)})
    weapons = tuple(dict.fromkeys((*taker.sheet.weapons, key)))
    taker = replace(taker, sheet=replace(taker.sheet, weapons=weapons))

    kept = tuple(weapon for weapon in giver.sheet.weapons if weapon != key)
    giver_sheet = replace(giver.sheet, weapons=kept, ammo=_without(giver.sheet.ammo, key))
    giver = replace(giver, sheet=giver_sheet, shots_fired=_without(giver.shots_fired, key))
    return giver, taker


def _pass_artifact(state: State, giver: Combatant, taker: Combatant, key: str) -> tuple[Combatant, Combatant]:
    """Return the two after an artifact changes hands, with its charges and what has been used of its abilities."""
    if key in taker.sheet.artifacts:
        reason = Message("{name} has one already: {item}.", name=taker.noun, item=_title(state, key))
        raise CommandError("has-one", reason)
    granted = state.scenario.artifact[key].abilities
    used = {ability: giver.times_used[ability] for ability in granted if ability in giver.times_used}
    charges = {key: giver.items[key]} if key in giver.items else {}
    taker_sheet = replace(taker.sheet, artifacts=(*taker.sheet.artifacts, key))
    taker = replace(taker, sheet=taker_sheet, items=taker.items | charges, times_used=taker.times_used | used)

    kept = tuple(artifact for artifact in giver.sheet.artifacts if artifact != key)
    giver_sheet = replace(giver.sheet, artifacts=kept, charges=_without(giver.sheet.charges, key))
    giver = replace(giver, sheet=giver_sheet, items=_without(giver.items, key))
    return giver, taker


def _pass_counted(
    giver: Combatant, taker: Combatant, key: str, kind: ThingKind, count: int
) -> tuple[Combatant, Combatant]:
    """Return the two after grenades or items change hands. The taker's sheet must list them, if only with 0."""
    if kind == "grenade":
        taker_sheet = replace(taker.sheet, grenades={key: 0} | taker.sheet.grenades)
    else:
        taker_sheet = replace(taker.sheet, items={key: 0} | taker.sheet.items)
    taker = replace(taker, sheet=taker_sheet, items={**taker.items, key: taker.items.get(key, 0) + count})
    giver = replace(giver, items={**giver.items, key: giver.items[key] - count})
    return giver, taker


def _title(state: State, key: str) -> str:
    """Return a thing's name for a message."""
    weapon = state.scenario.weapon.get(key)
    title = weapon.name if weapon else state.scenario.item_title(key)
    return title or GearKey(key)


def _kind_given(state: State, command: Give) -> ThingKind:
    """Return the kind of thing that is given. Refuse the command if the giver has too few of it."""
    giver = state[command.giver]
    key = command.thing
    if command.giver == command.taker:
        raise CommandError("malformed", Message("Name someone else to give it to."))
    kind = belongings(giver).get(key)
    if kind is None:
        held = 0
    elif kind in ("grenade", "item"):
        held = giver.items[key]
    else:
        held = 1
    if kind is None or held < command.count:
        reason = Message("{name} has {count} of this: {item}.", name=giver.noun, count=held, item=_title(state, key))
        raise CommandError("not-carried", reason)
    return kind


@rule
def give(step: Step, command: Give) -> None:
    """Hand something over. The dead give too. It costs an action if the one whose turn it is takes part (20.1)."""
    state = step.state
    key = command.thing
    kind = _kind_given(step.state, command)
    step.record(Gave(command.giver, command.taker, key, command.count, kind == "weapon"))
    giver = state[command.giver]
    taker = state[command.taker]
    step.require_in_play(taker.id)
    if giver.away:
        step.forbid("away", giver.id)
    for actor, other in ((giver, taker), (taker, giver)):
        if actor.id == state.active:
            step.enforce(reach_objection(state, actor, other))
            take_action(step, actor.id, "other")

    giver = step[giver.id]
    taker = step[taker.id]
    if kind == "weapon":
        giver, taker = _pass_weapon(state, giver, taker, key)
    elif kind == "artifact":
        giver, taker = _pass_artifact(state, giver, taker, key)
    else:
        giver, taker = _pass_counted(giver, taker, key, kind, command.count)
    for holder in (giver, taker):
        step.record(Outfitted(holder.id, holder.sheet, holder.items, holder.shots_fired, holder.times_used))


@rule
def rest(step: Step, command: Rest) -> None:
    """Restore supplies, end cooldowns and timed effects, and stand up those who are down. Wounds stay (20.3)."""
    step.record(Rested(command.who))
    for who in command.who:
        if step[who].condition == "dead":
            step.forbid("dead", who)
        combatant = step[who]
        _restore_supplies(step, combatant)
        if combatant.cooldowns:
            step.record(CooldownsSet(who, {}))
        _end_timed_effects(step, combatant)
        if combatant.condition == "down":
            set_condition(step, who, "ready")


def _restore_supplies(step: Step, combatant: Combatant) -> None:
    """Restore charges, ammunition and uses. Grenades and plain items stay spent."""
    items = dict(combatant.items)
    for key in combatant.sheet.artifacts:
        charges = step.state.scenario.artifact[key].charges
        if charges is not None:
            items[key] = charges
    # The fact's defaults are no shots fired and no abilities used.
    step.record(Outfitted(combatant.id, combatant.sheet, items))


def _end_timed_effects(step: Step, combatant: Combatant) -> None:
    for effect in combatant.effects:
        lasting = [run for run in effect.each_run if run.turns is None]
        if not lasting:
            step.record(EffectEnded(combatant.id, effect.name))
        elif len(lasting) < len(effect.each_run):
            step.record(EffectTicked(combatant.id, combine_runs(lasting)))
