"""Sections 3 and 12.2: who may act, what it costs, and the actions that need no roll."""

from collections.abc import Iterator

from tracker.errors import CommandError
from tracker.fight.commands import Act, Command, Complicate, Cover, Move, Note, Ready, Reload, Say, Who
from tracker.fight.facts.deeds import (
    Acted,
    ActionsUnseen,
    Complicated,
    CoverSet,
    Moved,
    Noted,
    Readied,
    Reloaded,
    Said,
    Spent,
)
from tracker.fight.facts.things import Carried
from tracker.fight.kinds import UNARMED, ActionKind
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.bans import ATTACKS, banned_action_objection
from tracker.rules.carrying import taking_objection
from tracker.rules.holds import stop_holding_still
from tracker.rules.running import require_running
from tracker.rules.step import Objection, Step, rule, standing_objection
from tracker.rules.zones import LONG_MOVE, path_of, reveal_path, zone_named


def actor_of(state: State, command: Command) -> Combatant:
    """Return who carries out a command: the one that it names, or else the one whose turn it is."""
    if command.by is not None:
        return state[command.by]
    require_running(state)
    if state.active is None:
        raise CommandError("no-turn", Message("It is nobody's turn."))
    return state.roster[state.active]


def _has_readied(combatant: Combatant, action: ActionKind) -> bool:
    """Tell whether a combatant has a readied action that can pay for this kind of action (3.5)."""
    return combatant.readied > 0 or (combatant.readied_auxiliary > 0 and action not in ATTACKS)


def permission_objections(state: State, combatant: Combatant, action: ActionKind, targets: Who = ()) -> list[Objection]:
    """List why a combatant may not take this kind of action now, whatever it costs (3.4)."""
    objections = []
    if state.ended:
        objections.append(Objection("ended"))
    elif not state.round:
        objections.append(Objection("not-started"))
    elif combatant.id != state.active and not combatant.away and not _has_readied(combatant, action):
        objections.append(Objection("not-your-turn", combatant.id))
    objection = standing_objection(combatant)
    if objection:
        objections.append(objection)
    if combatant.effects:
        objection = banned_action_objection(state, combatant, action, targets)
        if objection:
            objections.append(objection)
    return objections


def action_objections(
    state: State, combatant: Combatant, action: ActionKind, targets: Who = (), count: int = 1
) -> list[Objection]:
    """List why a combatant may not spend `count` actions on this kind of action now (3.1, 3.5)."""
    objections = permission_objections(state, combatant, action, targets)
    if combatant.id == state.active or not _has_readied(combatant, action):
        objection = cost_objection(combatant, action in ATTACKS, count)
        if objection:
            objections.append(objection)
        return objections
    readied = combatant.readied
    if action not in ATTACKS:
        readied += combatant.readied_auxiliary
    # What is free is still only for one's own turn (16.1).
    if not 0 < count <= readied:
        objections.append(Objection("not-your-turn", combatant.id))
    return objections


def cost_objection(combatant: Combatant, is_attack: bool, count: int = 1) -> Objection | None:
    """Object if a combatant has too few actions left. The auxiliary one cannot pay for an attack (12.2)."""
    if combatant.actions >= count or (not is_attack and combatant.actions + combatant.auxiliary >= count):
        return None
    if combatant.actions + combatant.auxiliary >= count:
        return Objection("auxiliary-only", combatant.id)
    if combatant.actions + combatant.auxiliary:
        return Objection("few-actions", combatant.id, str(count))
    return Objection("no-actions", combatant.id)


def pay_action(step: Step, who: int, is_attack: bool) -> None:
    """Spend one action: the auxiliary where it will do, and otherwise an active one (12.2)."""
    payer = step.state.roster[who]
    if payer.auxiliary and not is_attack:
        step.record(Spent(who, payer.actions, payer.auxiliary - 1, payer.readied, payer.readied_auxiliary))
    else:
        # A forced action takes no count below 0 (3.4).
        actions = payer.actions - 1 if payer.actions else 0
        step.record(Spent(who, actions, payer.auxiliary, payer.readied, payer.readied_auxiliary))
    if payer.unseen_actions != (0, 0):
        _pay_as_seen(step, payer, is_auxiliary=not is_attack and payer.auxiliary + payer.unseen_actions[1] > 0)
    if payer.holds:
        stop_holding_still(step, who)


def _pay_as_seen(step: Step, before: Combatant, is_auxiliary: bool) -> None:
    """After a payment, have the players' count fall as it would with no secret limit on the payer's actions."""
    seen_actions = before.actions + before.unseen_actions[0]
    seen_auxiliary = before.auxiliary + before.unseen_actions[1]
    if is_auxiliary:
        seen_auxiliary -= 1
    elif seen_actions:
        seen_actions -= 1
    after = step[before.id]
    unseen = (seen_actions - after.actions, seen_auxiliary - after.auxiliary)
    if unseen != after.unseen_actions:
        step.record(ActionsUnseen(before.id, *unseen))


def _record_spent(step: Step, who: int, actions: int, auxiliary: int, readied: int, readied_auxiliary: int) -> None:
    """Record the counts that are left after an action. Any action ends holding still (10.2)."""
    step.record(Spent(who, actions, auxiliary, readied, readied_auxiliary))
    stop_holding_still(step, who)


def take_action(step: Step, who: int, action: ActionKind, targets: Who = ()) -> None:
    """Make the objections to one action, then pay for it."""
    for objection in action_objections(step.state, step.state.roster[who], action, targets):
        step.forbid(*objection)
    spend_action(step, who, action)


def spend_action(step: Step, who: int, action: ActionKind) -> None:
    """Pay for one action, with no objections. Out of turn, a readied action pays if there is one (3.5)."""
    payer = step.state.roster[who]
    if who == step.state.active or not _has_readied(payer, action):
        pay_action(step, who, action in ATTACKS)
    elif payer.readied_auxiliary and action not in ATTACKS:
        _record_spent(step, who, payer.actions, payer.auxiliary, payer.readied, payer.readied_auxiliary - 1)
    else:
        _record_spent(step, who, payer.actions, payer.auxiliary, payer.readied - 1, payer.readied_auxiliary)


def move_cost(state: State, combatant: Combatant, metres: float | None, zone: str | None) -> int | None:
    """Return the actions that a move costs, or None if there is no way there (18.2).

    It costs an action for each link. A short move is free as far as the next zone.
    """
    links = 1
    if zone is not None:
        path = path_of(state, combatant, zone)
        if path is None:
            return None
        links = len(path)
    if metres is not None and metres < LONG_MOVE and links == 1:
        return 0
    return links


def _take_along(step: Step, mover: Combatant, carried: Combatant, zone: str | None, is_far: bool) -> None:
    """Move someone from the same zone along with the mover, for no further action (20.2)."""
    if carried.id == mover.id:
        raise CommandError("malformed", Message("Name someone else to take along."))
    step.enforce(taking_objection(mover, carried))
    step.record(Carried(carried.id, mover.id, zone))
    if is_far and carried.in_cover:
        step.record(CoverSet(carried.id, False))


def walk(step: Step, command: Move) -> None:
    """Make a move that nobody answers. A short move is free (3.2); a long one costs actions and leaves cover (7.3)."""
    state = step.state
    mover = actor_of(state, command)
    zone = command.zone
    if zone:
        zone = zone_named(state, zone)
    step.record(Moved(mover.id, command.metres, zone))
    if zone:
        reveal_path(step, state, mover, zone)
    cost = move_cost(state, mover, command.metres, zone)
    if command.taking is not None:
        _take_along(step, mover, state[command.taking], zone, is_far=cost != 0)
    if cost == 0:
        step.enforce(*permission_objections(state, mover, "move"))
        return
    # A forced move to where there is no way costs one action.
    actions = cost or 1
    step.enforce(*action_objections(state, mover, "move", (), actions))
    if cost is None:
        step.forbid("no-way", mover.id, zone)
    for _action in range(actions):
        spend_action(step, mover.id, "move")
    if mover.in_cover:
        step.record(CoverSet(mover.id, False))


@rule
def act(step: Step, command: Act) -> None:
    """Spend an action on a direct action, which the GM describes (3.1)."""
    who = actor_of(step.state, command).id
    step.record(Acted(who, command.text))
    take_action(step, who, "direct")


def ready_objections(state: State, combatant: Combatant) -> Iterator[Objection]:
    yield from permission_objections(state, combatant, "other")
    objection = cost_objection(combatant, is_attack=False)
    if objection:
        yield objection


@rule
def ready(step: Step, command: Ready) -> None:
    """Pay now for an action out of turn (3.5).

    A companion readies its active action first, since the auxiliary could not become a shot (12.2).
    """
    actor = actor_of(step.state, command)
    step.record(Readied(actor.id))
    step.enforce(*ready_objections(step.state, actor))
    if actor.auxiliary and not actor.actions:
        _record_spent(step, actor.id, 0, actor.auxiliary - 1, actor.readied, actor.readied_auxiliary + 1)
    else:
        actions = max(0, actor.actions - 1)
        _record_spent(step, actor.id, actions, actor.auxiliary, actor.readied + 1, actor.readied_auxiliary)
    if actor.unseen_actions != (0, 0):
        has_active = actor.actions + actor.unseen_actions[0] > 0
        _pay_as_seen(step, actor, is_auxiliary=not has_active and actor.auxiliary + actor.unseen_actions[1] > 0)


def weapon_to_reload(state: State, combatant: Combatant) -> str:
    """Pick the first weapon that has been fired, or else the first that holds ammunition, or else the first of all."""
    with_ammo = [key for key in combatant.sheet.arsenal if state.scenario.weapon[key].ammo is not None]
    fired = [key for key in with_ammo if combatant.shots_fired.get(key)]
    candidates = fired or with_ammo or combatant.sheet.weapons or [UNARMED]
    return candidates[0]


@rule
def reload(step: Step, command: Reload) -> None:
    """Spend an action to fill a weapon (3.6)."""
    actor = actor_of(step.state, command)
    weapon = command.weapon or weapon_to_reload(step.state, actor)
    step.record(Reloaded(actor.id, weapon, 0))
    take_action(step, actor.id, "other")
    if weapon not in actor.sheet.arsenal:
        step.forbid("not-carried", actor.id, weapon)


@rule
def cover(step: Step, command: Cover) -> None:
    """Take cover or leave it, for free (3.2)."""
    for who in command.who:
        step.record(CoverSet(who, command.taken))


@rule
def say(step: Step, command: Say) -> None:
    speaker = step.state.active if command.by is None else command.by
    step.record(Said(command.text, speaker))


@rule
def note(step: Step, command: Note) -> None:
    step.record(Noted(command.text))


@rule
def complicate(step: Step, command: Complicate) -> None:
    step.record(Complicated(command.text))
