"""Section 20: handing things over, and resting."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.commands import Give, Rest
from tracker.fight.facts.body import EffectEnded, EffectTicked
from tracker.fight.facts.encounter import CooldownsSet
from tracker.fight.facts.things import Gave, Outfitted, Rested
from tracker.fight.sheet import combined
from tracker.fight.state import Combatant, State
from tracker.messages import GearKey, Message
from tracker.rules.actions import take_action
from tracker.rules.space import reach_objection
from tracker.rules.step import Objection, Step, rule
from tracker.rules.wounds import set_condition

ThingKind = Literal["weapon", "artifact", "grenade", "item"]


def belongings(one: Combatant) -> dict[str, ThingKind]:
    """All that it could hand over."""
    sheet = one.sheet
    owned: dict[ThingKind, Iterable[str]] = {
        "weapon": sheet.weapons,
        "artifact": sheet.artifacts,
        "grenade": filter(one.items.get, sheet.grenades),
        "item": filter(one.items.get, sheet.items),
    }
    kinds: dict[str, ThingKind] = {}
    for kind, keys in owned.items():
        for key in keys:
            kinds.setdefault(key, kind)
    return kinds


def _without(counts: dict[str, int], *keys: str) -> dict[str, int]:
    return {key: count for key, count in counts.items() if key not in keys}


def _pass_weapon(state: State, giver: Combatant, taker: Combatant, key: str) -> tuple[Combatant, Combatant]:
    """One who has the same weapon already takes the rounds that fit."""
    left = state.ammo(giver, key)
    capacity = state.scenario.weapon[key].ammo or 0
    rounds = (left or 0) + ((state.ammo(taker, key) or 0) if key in taker.sheet.weapons else 0)
    fired = taker.shots_fired if left is None else {**taker.shots_fired, key: max(0, capacity - rounds)}
    kept = tuple(each for each in giver.sheet.weapons if each != key)
    return (
        replace(
            giver,
            sheet=replace(giver.sheet, weapons=kept, ammo=_without(giver.sheet.ammo, key)),
            shots_fired=_without(giver.shots_fired, key),
        ),
        replace(
            taker,
            sheet=replace(taker.sheet, weapons=tuple(dict.fromkeys((*taker.sheet.weapons, key)))),
            shots_fired=fired,
        ),
    )


def _pass_artifact(state: State, giver: Combatant, taker: Combatant, key: str) -> tuple[Combatant, Combatant]:
    """Its charges go with it, and so does what has been used of its abilities."""
    if key in taker.sheet.artifacts:
        raise CommandError(
            "has-one", Message("{name} has one already: {item}.", name=taker.noun, item=_named(state, key))
        )
    granted = state.scenario.artifact[key].abilities
    used = {each: giver.times_used[each] for each in granted if each in giver.times_used}
    charges = {key: giver.items[key]} if key in giver.items else {}
    kept = tuple(each for each in giver.sheet.artifacts if each != key)
    return (
        replace(
            giver,
            sheet=replace(giver.sheet, artifacts=kept, charges=_without(giver.sheet.charges, key)),
            items=_without(giver.items, key),
        ),
        replace(
            taker,
            sheet=replace(taker.sheet, artifacts=(*taker.sheet.artifacts, key)),
            items=taker.items | charges,
            times_used=taker.times_used | used,
        ),
    )


def _pass_counted(
    giver: Combatant, taker: Combatant, key: str, listed_in: str, count: int
) -> tuple[Combatant, Combatant]:
    sheet = replace(taker.sheet, **{listed_in: {key: 0} | getattr(taker.sheet, listed_in)})
    return (
        replace(giver, items={**giver.items, key: giver.items[key] - count}),
        replace(taker, sheet=sheet, items={**taker.items, key: taker.items.get(key, 0) + count}),
    )


def _named(state: State, key: str) -> str:
    weapon = state.scenario.weapon.get(key)
    return (weapon.name if weapon else state.scenario.item_title(key)) or GearKey(key)


def _kind_given(state: State, command: Give) -> ThingKind:
    giver = state[command.giver]
    key = command.thing
    if command.giver == command.taker:
        raise CommandError("malformed", Message("Name someone else to give it to."))
    kind = belongings(giver).get(key)
    held = 0 if kind is None else giver.items[key] if kind in ("grenade", "item") else 1
    if kind is None or held < command.count:
        reason = Message("{name} has {count} of this: {item}.", name=giver.noun, count=held, item=_named(state, key))
        raise CommandError("not-carried", reason)
    return kind


@rule
def give(step: Step, command: Give) -> None:
    """The dead give too. It costs an action if the one whose turn it is takes part."""
    state = step.state
    key = command.thing
    kind = _kind_given(step.state, command)
    step.record(Gave(command.giver, command.taker, key, command.count, kind == "weapon"))
    giver = state[command.giver]
    taker = state[command.taker]
    step.require_in_play(taker.id)
    step.heed(Objection("away", giver.id) if giver.away else None)
    if state.active in (giver.id, taker.id):
        actor, other = (giver, taker) if state.active == giver.id else (taker, giver)
        step.heed(reach_objection(state, actor, other))
        take_action(step, actor.id, "other")
    giver = step[giver.id]
    taker = step[taker.id]
    if kind in ("grenade", "item"):
        both = _pass_counted(giver, taker, key, f"{kind}s", command.count)
    else:
        both = (_pass_weapon if kind == "weapon" else _pass_artifact)(state, giver, taker, key)
    for one in both:
        step.record(Outfitted(one.id, one.sheet, one.items, one.shots_fired, one.times_used))


@rule
def rest(step: Step, command: Rest) -> None:
    step.record(Rested(command.who))
    for who in command.who:
        step.heed(Objection("dead", who) if step[who].condition == "dead" else None)
        one = step[who]
        artifacts = step.state.scenario.artifact
        charges = {key: full for key in one.sheet.artifacts if (full := artifacts[key].charges) is not None}
        step.record(Outfitted(who, one.sheet, one.items | charges))
        if one.cooldowns:
            step.record(CooldownsSet(who, {}))
        for effect in one.effects:
            lasting = [run for run in effect.each_run if run.turns is None]
            if len(lasting) < len(effect.each_run):
                step.record(EffectTicked(who, combined(lasting)) if lasting else EffectEnded(who, effect.name))
        if one.condition == "down":
            set_condition(step, who, "ready")
