"""The GM's hand on who is in the fight and on their sheets."""

import re
from typing import Any

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.commands import Add, Edit, Enter, Leave, Remove
from tracker.fight.facts.body import MarksSet
from tracker.fight.facts.deeds import ActionsSet, AmmoSet, CoverSet, ItemsSet
from tracker.fight.facts.encounter import UsesSet
from tracker.fight.facts.flow import Edited, Entered, InitiativeSet, Joined, Left, Removed
from tracker.fight.kinds import MAX_COMBATANTS, MAX_NAME
from tracker.fight.schema import overlay
from tracker.fight.spelling import plain
from tracker.fight.state import Combatant, State, recruit, starting_items
from tracker.messages import Message
from tracker.rules import order
from tracker.rules.effects import adopt_condition, tick_effects
from tracker.rules.rolls import roll_total
from tracker.rules.space import zone_named
from tracker.rules.step import Step, rule
from tracker.rules.turns import pass_turn
from tracker.rules.upkeep import refill

# Keys of `set` that change the combatant as it is now, and no part of its sheet.
_LIVE_KEYS = ("owner", "actions_left", "charges", "ammo", "uses")


def new_names(state: State, name: str, count: int) -> list[str]:
    """The name itself if it is free, or the next numbers after every one it has ever had."""
    if count == 1 and not any(_number_of(one.name, name) for one in state.everyone()):
        return [name]
    stem = re.sub(r" [0-9]+$", "", name) if any(plain(one.name) == plain(name) for one in state.everyone()) else name
    numbers = {one.name: number for one in state.roster if (number := _number_of(one.name, stem))}
    stem = next((each[: len(stem)] for each in numbers if plain(each[: len(stem)]) == plain(stem)), stem)
    first = max(numbers.values(), default=0) + 1
    return [f"{stem} {number}" for number in range(first, first + count)]


def _number_of(name: str, stem: str) -> int:
    """3 for “Guard 3” and 1 for “Guard”, of the stem “guard”; 0 for any other name."""
    if plain(name) == plain(stem):
        return 1
    start, _space, number = plain(name).rpartition(" ")
    if start == plain(stem) and number.isascii() and number.isdigit():
        return max(1, int(number))
    return 0


@rule
def add(step: Step, command: Add) -> None:
    state = step.state
    sheet = command.sheet
    if len(state.everyone()) + command.most > MAX_COMBATANTS:
        raise CommandError("too-many", Message("A fight holds at most {most} combatants.", most=MAX_COMBATANTS))
    names = new_names(state, sheet.name, command.most)
    if len(names[-1]) > MAX_NAME:
        raise CommandError("malformed", Message("A name has at most {most} characters. Shorten it.", most=MAX_NAME))
    if command.owner is not None and sheet.side is None:
        sheet = replace(sheet, side=state[command.owner].sheet.side)
    if sheet.zone is not None:
        sheet = replace(sheet, zone=zone_named(state, sheet.zone))
    for template in filter(None, map(state.scenario.library.get, sheet.templates)):
        for effect in template.effects:
            adopt_condition(step, effect.name)
    if command.dice:
        count = roll_total(step, command.dice, command.bonus, command.formula)
        names = new_names(state, sheet.name, max(1, count))
    for name in names:
        one = recruit(state.scenario, replace(sheet, name=name, squad=True), len(step.state.roster), command.owner)
        # A copy joins its squad however it was made.
        one = replace(one, sheet=replace(one.sheet, squad=sheet.squad or bool(state.squad_of(one))))
        step.record(Joined(one))
        if not one.away:
            order.join_order(step, one.id)
        elif state.started:
            order.arrange(step, order.leaders(step.state))


def require_presence(one: Combatant, away: bool) -> None:
    if one.away and not away:
        raise CommandError("away", Message("{name} is not in the fight.", name=one.noun))
    if away and not one.away:
        raise CommandError("present", Message("{name} is in the fight already.", name=one.noun))


@rule
def enter(step: Step, command: Enter) -> None:
    # Owners come first, so that a companion named before its owner still follows it.
    for who in sorted(command.who, key=lambda who: len(list(step.state.owners(step[who])))):
        require_presence(step[who], away=True)
        step.record(Entered(who))
        order.join_order(step, who)


@rule
def leave(step: Step, command: Leave) -> None:
    for who in command.who:
        require_presence(step[who], away=False)
        step.record(Left(who))
    pass_turn_if_gone(step)


def pass_turn_if_gone(step: Step) -> None:
    """One who goes in its own turn has had it, but nothing of an absent one ticks."""
    active = step.state.active
    if active is not None and step[active].away and step[active].last_turn < step.state.round:
        tick_effects(step, active, turns=0)
        refill(step, active, step.state.round)
        pass_turn(step)


@rule
def remove(step: Step, command: Remove) -> None:
    for who in command.who:
        for companion in reversed([one for one in step.state.everyone() if one.owner == who]):
            if order.follows_owner(companion) and companion.id in step.state.order:
                order.place_after(step, companion.id, who)
            step.record(Edited(companion.id, companion.sheet))
        step.record(Removed(who))
        order.arrange(step, order.leaders(step.state, without=who))
    pass_turn_if_gone(step)


@rule
def edit(step: Step, command: Edit) -> None:
    if "name" in command.changes:
        _check_rename(step.state, command)
    changes = command.changes
    if changes.get("zone") is not None:
        changes = {**changes, "zone": zone_named(step.state, changes["zone"])}
    for who in command.who:
        _edit_one(step, step[who], changes)
    pass_turn_if_gone(step)


def _check_rename(state: State, command: Edit) -> None:
    name = command.changes["name"]
    taken = any(plain(one.name) == plain(name) and one.id not in command.who for one in state.everyone())
    if taken or len(command.who) > 1:
        raise CommandError("name-taken", Message("Two cannot share the name “{name}”. Choose another.", name=name))


def _edit_one(step: Step, old: Combatant, changes: dict[str, Any]) -> None:
    who = old.id
    owner = changes.get("owner", old.owner)
    if owner is not None and who in (owner, *(each.id for each in step.state.owners(step[owner]))):
        raise CommandError("owner-loop", Message("{name} cannot be its own owner.", name=old.noun))
    sheet = overlay(old.sheet, {key: value for key, value in changes.items() if key not in _LIVE_KEYS})
    step.record(Edited(who, sheet, owner))
    _edit_stock(step, old, changes)
    actions = changes.get("actions_left")
    if actions is None:
        actions = max(0, old.actions + sheet.full_actions - old.sheet.full_actions)
    auxiliary = old.auxiliary if sheet.is_companion == old.sheet.is_companion else int(sheet.is_companion)
    if "surprised" in changes:
        actions, auxiliary = (0, 0) if sheet.surprised else (sheet.full_actions, int(sheet.is_companion))
    if (actions, auxiliary) != (old.actions, old.auxiliary):
        step.record(ActionsSet(who, actions, auxiliary, by_hand=True))
    if "cover" in changes:
        step.record(CoverSet(who, sheet.cover))
    if "marks" in changes:
        step.record(MarksSet(who, sheet.marks))
    if "initiative" in changes:
        step.record(InitiativeSet(who, sheet.initiative))
    if step.state.started and ("initiative" in changes or owner != old.owner) and who in step.state.order:
        order.take_place(step, who)
    if "away" in changes and sheet.away != old.away:
        step.record(Left(who) if sheet.away else Entered(who))
        if not sheet.away:
            order.join_order(step, who)


def _edit_stock(step: Step, old: Combatant, changes: dict[str, Any]) -> None:
    scenario = step.state.scenario
    full = starting_items(scenario, step[old.id].sheet)
    items = {key: old.items.get(key, count) for key, count in full.items()}
    for counts in (changes.get("grenades"), changes.get("charges"), changes.get("items")):
        items |= {key: count or 0 for key, count in (counts or {}).items() if key in items}
    if items != old.items:
        step.record(ItemsSet(old.id, items, by_hand=True))
    for key, rounds in (changes.get("ammo") or {}).items():
        capacity = scenario.weapon[key].ammo
        if capacity is not None:
            step.record(AmmoSet(old.id, key, max(0, capacity - (rounds or 0))))
    if "uses" in changes:
        left = changes["uses"] or {}
        used = {
            key: max(0, (scenario.ability[key].uses or 0) - count) for key, count in left.items() if count is not None
        }
        kept = {key: count for key, count in old.times_used.items() if left and key not in left}
        step.record(UsesSet(old.id, kept | used, by_hand=True))
