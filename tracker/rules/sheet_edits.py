"""Change one combatant's sheet, for `set` or for a new phase, and bring the rest of it into line."""

from typing import Any

from tracker.errors import CommandError
from tracker.fight.facts.body import MarksSet
from tracker.fight.facts.deeds import ActionsSet, AmmoSet, CoverSet, ItemsSet
from tracker.fight.facts.encounter import UsesSet
from tracker.fight.facts.flow import Edited, Entered, Left
from tracker.fight.schema.linking import overlay
from tracker.fight.state import Combatant, starting_items
from tracker.messages import Message
from tracker.rules import order
from tracker.rules.effects import adopt_condition
from tracker.rules.step import Step

# Keys of `set` that change the combatant as it is now, and no part of its sheet.
_LIVE_KEYS = ("owner", "actions_left", "charges", "ammo", "uses")


def edit_sheet(step: Step, old: Combatant, changes: dict[str, Any]) -> None:
    """Change one combatant's sheet and owner, then bring the rest of it into line."""
    who = old.id
    owner = changes.get("owner", old.owner)
    if owner is not None:
        higher_owners = [higher.id for higher in step.state.owners(step[owner])]
        if who == owner or who in higher_owners:
            raise CommandError("owner-loop", Message("{name} cannot be its own owner.", name=old.noun))
    sheet = overlay(old.sheet, {key: value for key, value in changes.items() if key not in _LIVE_KEYS})
    step.record(Edited(who, sheet, owner))
    _edit_items(step, old, changes)
    _edit_ammo(step, who, changes.get("ammo") or {})
    if "uses" in changes:
        _edit_uses(step, old, changes["uses"] or {})
    _edit_actions(step, old, changes)
    if "cover" in changes:
        step.record(CoverSet(who, sheet.cover))
    if "marks" in changes:
        step.record(MarksSet(who, sheet.marks))
    if sheet.aura:
        adopt_condition(step, sheet.aura.effect)
    _edit_place(step, old, "initiative" in changes)
    if "away" in changes and sheet.away != old.away:
        if sheet.away:
            step.record(Left(who))
        else:
            step.record(Entered(who))
            order.join_order(step, who)


def _edit_place(step: Step, old: Combatant, has_new_initiative: bool) -> None:
    """Place it again in the order, if its initiative, its number of turns or its owner has changed."""
    new = step[old.id]
    has_other_turns = new.sheet.turn_gaps != old.sheet.turn_gaps
    if has_new_initiative:
        order.give_initiative(step, new.id, new.sheet.first_initiative)
    elif has_other_turns:
        order.give_initiative(step, new.id, new.initiative)
    is_moved = has_new_initiative or has_other_turns or new.owner != old.owner
    if is_moved and step.state.started and new.id in step.state.order:
        order.take_place(step, new.id)
        if has_other_turns:
            order.recount_turns(step, new.id, old.sheet.turn_count)


def _edit_items(step: Step, old: Combatant, changes: dict[str, Any]) -> None:
    """Set the counts of grenades, charges and items. What is new on the sheet starts full."""
    full = starting_items(step.state.scenario, step[old.id].sheet)
    items = {key: old.items.get(key, count) for key, count in full.items()}
    for table in ("grenades", "charges", "items"):
        counts = changes.get(table) or {}
        for key, count in counts.items():
            if key in items:
                items[key] = count or 0
    if items != old.items:
        step.record(ItemsSet(old.id, items, by_hand=True))


def _edit_ammo(step: Step, who: int, rounds_left: dict[str, int | None]) -> None:
    for key, rounds in rounds_left.items():
        capacity = step.state.scenario.weapon[key].ammo
        if capacity is not None:
            step.record(AmmoSet(who, key, max(0, capacity - (rounds or 0))))


def _edit_uses(step: Step, old: Combatant, uses_left: dict[str, int | None]) -> None:
    """Set the uses left of abilities. None restores one ability's uses, and an empty table restores them all."""
    times_used = {}
    if uses_left:
        times_used = {key: count for key, count in old.times_used.items() if key not in uses_left}
    for key, left in uses_left.items():
        if left is not None:
            full = step.state.scenario.ability[key].uses or 0
            times_used[key] = max(0, full - left)
    step.record(UsesSet(old.id, times_used, by_hand=True))


def _edit_actions(step: Step, old: Combatant, changes: dict[str, Any]) -> None:
    """Set the actions left. A change to the sheet's actions changes them by as much."""
    sheet = step[old.id].sheet
    actions = changes.get("actions_left")
    if actions is None:
        actions = max(0, old.actions + sheet.full_actions - old.sheet.full_actions)
    auxiliary = old.auxiliary
    if sheet.is_companion != old.sheet.is_companion:
        auxiliary = int(sheet.is_companion)
    if "surprised" in changes:
        if sheet.surprised:
            actions = 0
            auxiliary = 0
        else:
            actions = sheet.full_actions
            auxiliary = int(sheet.is_companion)
    if actions != old.actions or auxiliary != old.auxiliary:
        step.record(ActionsSet(old.id, actions, auxiliary, by_hand=True))
