"""Section 20: what combatants carry, and handing it over."""

from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.commands import Give, SwapArmour
from tracker.fight.facts.things import ArmourSwapped, Gave, Outfitted, SpareDropped
from tracker.fight.kinds import MAX_ITEMS, MAX_NUMBER
from tracker.fight.state import Combatant, State
from tracker.messages import GearKey, Message
from tracker.rules.actions import take_action
from tracker.rules.step import Step, rule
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


def pass_weapon(state: State, giver: Combatant, taker: Combatant, key: str) -> tuple[Combatant, Combatant]:
    """Return the two after a weapon changes hands with its ammunition. One who has it already takes what fits."""
    rounds = state.ammo(giver, key)
    if rounds is not None:
        if key in taker.sheet.weapons:
            rounds += state.ammo(taker, key) or 0
        capacity = state.scenario.weapon[key].ammo or 0
        taker = replace(taker, shots_fired={**taker.shots_fired, key: max(0, capacity - rounds)})
    weapons = tuple(dict.fromkeys((*taker.sheet.weapons, key)))
    taker = replace(taker, sheet=replace(taker.sheet, weapons=weapons))
    return without_weapon(giver, key), taker


def pass_artifact(state: State, giver: Combatant, taker: Combatant, key: str) -> tuple[Combatant, Combatant]:
    """Return the two after an artifact changes hands, with its charges and what has been used of its abilities."""
    if key in taker.sheet.artifacts:
        raise has_one_already(state, taker, key)
    granted = state.scenario.artifact[key].abilities
    used = {ability: giver.times_used[ability] for ability in granted if ability in giver.times_used}
    charges = {key: giver.items[key]} if key in giver.items else {}
    taker_sheet = replace(taker.sheet, artifacts=(*taker.sheet.artifacts, key))
    taker = replace(taker, sheet=taker_sheet, items=taker.items | charges, times_used=taker.times_used | used)
    return without_artifact(giver, key), taker


def without_weapon(combatant: Combatant, key: str) -> Combatant:
    kept = tuple(weapon for weapon in combatant.sheet.weapons if weapon != key)
    sheet = replace(combatant.sheet, weapons=kept, ammo=_without(combatant.sheet.ammo, key))
    return replace(combatant, sheet=sheet, shots_fired=_without(combatant.shots_fired, key))


def without_artifact(combatant: Combatant, key: str) -> Combatant:
    kept = tuple(artifact for artifact in combatant.sheet.artifacts if artifact != key)
    sheet = replace(combatant.sheet, artifacts=kept, charges=_without(combatant.sheet.charges, key))
    return replace(combatant, sheet=sheet, items=_without(combatant.items, key))


def with_more(state: State, combatant: Combatant, key: str, kind: ThingKind, count: int) -> Combatant:
    """Return a combatant with more grenades or items, or fewer. Its sheet must list them, if only with 0."""
    sheet = combatant.sheet
    if kind == "grenade":
        most = MAX_NUMBER
        sheet = replace(sheet, grenades={key: 0} | sheet.grenades)
    else:
        most = MAX_ITEMS
        sheet = replace(sheet, items={key: 0} | sheet.items)
    total = combatant.items.get(key, 0) + count
    # A party file with more could not be read.
    if count > 0 and total > most:
        reason = Message("{name} can have at most {most} of this: {item}.")
        raise CommandError("too-many", reason.filled(name=combatant.noun, most=most, item=thing_title(state, key)))
    return replace(combatant, sheet=sheet, items={**combatant.items, key: total})


def outfit(step: Step, *holders: Combatant) -> None:
    """Record what these combatants carry now."""
    for holder in holders:
        step.record(Outfitted(holder.id, holder.sheet, holder.items, holder.shots_fired, holder.times_used))


def thing_title(state: State, key: str) -> str:
    """Return a thing's name for a message."""
    weapon = state.scenario.weapon.get(key)
    title = weapon.name if weapon else state.scenario.item_title(key)
    return title or GearKey(key)


def count_held(combatant: Combatant, key: str) -> int:
    kind = belongings(combatant).get(key)
    if kind in ("grenade", "item"):
        return combatant.items[key]
    return int(kind is not None)


def require_held(state: State, combatant: Combatant, key: str, count: int) -> None:
    """Refuse the command if a combatant has too few of a thing."""
    held = count_held(combatant, key)
    if held < count:
        reason = Message("{name} has {count} of this: {item}.")
        raise CommandError("not-carried", reason.filled(name=combatant.noun, count=held, item=thing_title(state, key)))


def has_one_already(state: State, combatant: Combatant, key: str) -> CommandError:
    reason = Message("{name} has one already: {item}.", name=combatant.noun, item=thing_title(state, key))
    return CommandError("has-one", reason)


def _require_two(command: Give | SwapArmour) -> None:
    if command.giver == command.taker:
        raise CommandError("malformed", Message("Name someone else to give it to."))


def _pay_for_handing(step: Step, giver: Combatant, taker: Combatant) -> None:
    """The dead give too. It costs an action if the one whose turn it is takes part (20.1)."""
    state = step.state
    step.require_in_play(taker.id)
    if giver.away:
        step.forbid("away", giver.id)
    for actor, other in ((giver, taker), (taker, giver)):
        if actor.id == state.active:
            step.enforce(reach_objection(state, actor, other))
            take_action(step, actor.id, "other")


@rule
def give(step: Step, command: Give) -> None:
    state = step.state
    key = command.thing
    _require_two(command)
    require_held(state, state[command.giver], key, max(1, command.count))
    kind = belongings(state[command.giver])[key]
    step.record(Gave(command.giver, command.taker, key, command.count, kind == "weapon"))
    _pay_for_handing(step, state[command.giver], state[command.taker])

    giver = step[command.giver]
    taker = step[command.taker]
    if kind == "weapon":
        if key in taker.sheet.weapons:
            spare_rounds = (state.ammo(giver, key) or 0) - taker.shots_fired.get(key, 0)
            step.record(SpareDropped(taker.id, key, max(0, spare_rounds)))
        outfit(step, *pass_weapon(state, giver, taker, key))
    elif kind == "artifact":
        outfit(step, *pass_artifact(state, giver, taker, key))
    else:
        outfit(step, with_more(state, giver, key, kind, -command.count))
        outfit(step, with_more(state, taker, key, kind, command.count))


@rule
def swap_armour(step: Step, command: SwapArmour) -> None:
    """The two exchange their armour, so that none is lost (20.5)."""
    _require_two(command)
    step.record(ArmourSwapped(command.giver, command.taker))
    _pay_for_handing(step, step[command.giver], step[command.taker])
    giver = step[command.giver]
    taker = step[command.taker]
    for wearer, other in ((giver, taker), (taker, giver)):
        outfit(step, replace(wearer, sheet=replace(wearer.sheet, armour=other.sheet.armour)))
