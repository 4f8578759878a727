"""The GM's commands that change who is in the fight, and that edit their sheets."""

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
from tracker.fight.schema.linking import overlay
from tracker.fight.spelling import plain
from tracker.fight.state import Combatant, State, new_combatant, starting_items
from tracker.messages import Message
from tracker.rules import order
from tracker.rules.effects import adopt_condition, tick_effects
from tracker.rules.rolls import roll_total
from tracker.rules.step import Step, rule
from tracker.rules.turns import pass_turn
from tracker.rules.upkeep import refill_actions
from tracker.rules.zones import zone_named

# Keys of `set` that change the combatant as it is now, and no part of its sheet.
_LIVE_KEYS = ("owner", "actions_left", "charges", "ammo", "uses")


def new_names(state: State, name: str, count: int) -> list[str]:
    """Name new copies: with the name itself if it is free, or else with the next numbers after all it has ever had."""
    names_in_use = [combatant.name for combatant in state.everyone()]
    if count == 1 and not any(_number_of(used, name) for used in names_in_use):
        return [name]
    stem = name
    if plain(name) in map(plain, names_in_use):
        # A copy of “Guard 2” is “Guard 3”, not “Guard 2 1”.
        stem = re.sub(r" [0-9]+$", "", name)
    copies = [combatant.name for combatant in state.roster if _number_of(combatant.name, stem)]
    first = max((_number_of(copy, stem) for copy in copies), default=0) + 1
    # Spell the stem as the earlier copies do.
    for copy in copies:
        spelling = copy[: len(stem)]
        if plain(spelling) == plain(stem):
            stem = spelling
            break
    return [f"{stem} {number}" for number in range(first, first + count)]


def _number_of(name: str, stem: str) -> int:
    """Return a name's copy number. Of the stem “guard”, “Guard 3” is 3, “Guard” is 1, and any other name is 0."""
    if plain(name) == plain(stem):
        return 1
    start, _space, number = plain(name).rpartition(" ")
    if start == plain(stem) and number.isascii() and number.isdigit():
        return max(1, int(number))
    return 0


@rule
def add(step: Step, command: Add) -> None:
    """Add copies of a sheet. The limits are checked for the most that a rolled count can give, before the roll."""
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
        # A copy joins its squad however it was made (2.7). It is built as a member, to find out if it has one.
        newcomer = new_combatant(
            state.scenario, replace(sheet, name=name, squad=True), len(step.state.roster), command.owner
        )
        in_squad = sheet.squad or bool(state.squad_of(newcomer))
        newcomer = replace(newcomer, sheet=replace(newcomer.sheet, squad=in_squad))
        step.record(Joined(newcomer))
        if not newcomer.away:
            order.join_order(step, newcomer.id)
        elif state.started:
            order.arrange(step, order.leaders(step.state))


def require_presence(combatant: Combatant, away: bool) -> None:
    """Refuse the command unless a combatant is away or present, as `away` says it must be."""
    if combatant.away and not away:
        raise CommandError("away", Message("{name} is not in the fight.", name=combatant.noun))
    if away and not combatant.away:
        raise CommandError("present", Message("{name} is in the fight already.", name=combatant.noun))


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
    """Pass the turn on if its owner has left. It has had its turn, but nothing of its own ticks (2.5)."""
    active = step.state.active
    if active is not None and step[active].away and step[active].last_turn < step.state.round:
        tick_effects(step, active, turns=0)
        refill_actions(step, active, step.state.round)
        pass_turn(step)


@rule
def remove(step: Step, command: Remove) -> None:
    """Take combatants out for good. Their companions lose their owner, and keep their places in the order."""
    for who in command.who:
        for companion in reversed([combatant for combatant in step.state.everyone() if combatant.owner == who]):
            if order.follows_owner(companion) and companion.id in step.state.order:
                order.place_after(step, companion.id, who)
            step.record(Edited(companion.id, companion.sheet))
        step.record(Removed(who))
        order.arrange(step, order.leaders(step.state, without=who))
    pass_turn_if_gone(step)


@rule
def edit(step: Step, command: Edit) -> None:
    """Apply the changes to each combatant named."""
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
    taken = any(plain(other.name) == plain(name) and other.id not in command.who for other in state.everyone())
    if taken or len(command.who) > 1:
        raise CommandError("name-taken", Message("Two cannot share the name “{name}”. Choose another.", name=name))


def _edit_one(step: Step, old: Combatant, changes: dict[str, Any]) -> None:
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
    if "initiative" in changes:
        step.record(InitiativeSet(who, sheet.initiative))
    if step.state.started and ("initiative" in changes or owner != old.owner) and who in step.state.order:
        order.take_place(step, who)
    if "away" in changes and sheet.away != old.away:
        if sheet.away:
            step.record(Left(who))
        else:
            step.record(Entered(who))
            order.join_order(step, who)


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
