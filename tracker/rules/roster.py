"""The GM's commands that change who is in the fight, and that edit their sheets."""

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.commands import Add, Edit, Enter, Leave, Remove
from tracker.fight.facts.flow import Edited, Entered, Joined, Left, Removed
from tracker.fight.kinds import MAX_COMBATANTS, MAX_NAME
from tracker.fight.spelling import plain
from tracker.fight.state import Combatant, State, new_combatant
from tracker.messages import Message
from tracker.rules import order
from tracker.rules.arithmetic import add_to_sheet
from tracker.rules.effects import tick_effects
from tracker.rules.newcomers import adopt_conditions_of, new_names
from tracker.rules.rolls import roll_total
from tracker.rules.sheet_edits import edit_sheet
from tracker.rules.step import Step, rule
from tracker.rules.ties import dismiss
from tracker.rules.turns import pass_turn
from tracker.rules.upkeep import refill_actions
from tracker.rules.zones import zone_named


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
    adopt_conditions_of(step, sheet)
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
            if companion.is_summoned and companion.condition != "dead":
                dismiss(step, companion.id)
                continue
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
        if changes or not command.added:
            edit_sheet(step, step[who], changes)
        add_to_sheet(step, who, command.added)
    pass_turn_if_gone(step)


def _check_rename(state: State, command: Edit) -> None:
    name = command.changes["name"]
    taken = any(plain(other.name) == plain(name) and other.id not in command.who for other in state.everyone())
    if taken or len(command.who) > 1:
        raise CommandError("name-taken", Message("Two cannot share the name “{name}”. Choose another.", name=name))
