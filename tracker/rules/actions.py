"""Sections 3 and 12.2: who may act, what it costs, and the actions that need no roll."""

from collections.abc import Iterator

from tracker.errors import CommandError
from tracker.fight.commands import Act, Command, Complicate, Cover, Move, Note, Ready, Reload, Say, Who
from tracker.fight.facts.deeds import Acted, Complicated, CoverSet, Moved, Noted, Readied, Reloaded, Said, Spent
from tracker.fight.facts.things import Carried
from tracker.fight.kinds import UNARMED, Deed
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.bans import ATTACKS, deed_objection
from tracker.rules.holds import stop_holding_still
from tracker.rules.space import LONG_MOVE, way_between, zone_named
from tracker.rules.step import Objection, Step, rule, unless_standing
from tracker.rules.turns import require_running


def actor_of(state: State, command: Command) -> Combatant:
    if command.by is not None:
        return state[command.by]
    require_running(state)
    if state.active is None:
        raise CommandError("no-turn", Message("It is nobody's turn."))
    return state.roster[state.active]


def _has_readied(one: Combatant, deed: Deed) -> bool:
    return one.readied > 0 or (one.readied_auxiliary > 0 and deed not in ATTACKS)


def permit_objections(state: State, one: Combatant, deed: Deed, targets: Who = ()) -> list[Objection]:
    """Why this one may not do such a thing now, whatever it costs."""
    found = []
    if not state.round or state.ended:
        found.append(Objection("ended" if state.ended else "not-started"))
    elif one.id != state.active and not one.away and not _has_readied(one, deed):
        found.append(Objection("not-your-turn", one.id))
    objection = unless_standing(one)
    if objection:
        found.append(objection)
    if one.effects and (objection := deed_objection(state, one, deed, targets)):
        found.append(objection)
    return found


def action_objections(state: State, one: Combatant, deed: Deed, targets: Who = (), count: int = 1) -> list[Objection]:
    """Why it may not spend so many actions on such a thing now. What is free is still only for one's own turn."""
    found = permit_objections(state, one, deed, targets)
    if one.id == state.active or not _has_readied(one, deed):
        objection = cost_objection(one, deed in ATTACKS, count)
        if objection:
            found.append(objection)
    elif not 0 < count <= one.readied + one.readied_auxiliary * (deed not in ATTACKS):
        found.append(Objection("not-your-turn", one.id))
    return found


def cost_objection(one: Combatant, is_attack: bool, count: int = 1) -> Objection | None:
    if one.actions >= count or (not is_attack and one.actions + one.auxiliary >= count):
        return None
    if one.actions + one.auxiliary >= count:
        return Objection("auxiliary-only", one.id)
    if one.actions + one.auxiliary:
        return Objection("few-actions", one.id, str(count))
    return Objection("no-actions", one.id)


def pay(step: Step, who: int, is_attack: bool) -> None:
    """Spend the auxiliary action where it will do, and otherwise an active one."""
    one = step.state.roster[who]
    if one.auxiliary and not is_attack:
        step.record(Spent(who, one.actions, one.auxiliary - 1, one.readied, one.readied_auxiliary))
    else:
        step.record(Spent(who, one.actions and one.actions - 1, one.auxiliary, one.readied, one.readied_auxiliary))
    if one.holds:
        stop_holding_still(step, who)


def _spend(step: Step, who: int, actions: int, auxiliary: int, readied: int, readied_auxiliary: int) -> None:
    step.record(Spent(who, actions, auxiliary, readied, readied_auxiliary))
    stop_holding_still(step, who)


def take_action(step: Step, who: int, deed: Deed, targets: Who = ()) -> None:
    for objection in action_objections(step.state, step.state.roster[who], deed, targets):
        step.forbid(*objection)
    spend_action(step, who, deed)


def spend_action(step: Step, who: int, deed: Deed) -> None:
    one = step.state.roster[who]
    if who == step.state.active or not _has_readied(one, deed):
        pay(step, who, deed in ATTACKS)
    elif one.readied_auxiliary and deed not in ATTACKS:
        _spend(step, who, one.actions, one.auxiliary, one.readied, one.readied_auxiliary - 1)
    else:
        _spend(step, who, one.actions, one.auxiliary, one.readied - 1, one.readied_auxiliary)


def move_cost(state: State, one: Combatant, metres: float | None, zone: str | None) -> int | None:
    """An action for each link, or None where there is no way. A short move is free as far as the next zone."""
    way = [zone] if zone is None else way_between(state.scenario, one.sheet.zone, zone)
    if way is None:
        return None
    if metres is not None and metres < LONG_MOVE and len(way) == 1:
        return 0
    return len(way)


def _take_along(step: Step, one: Combatant, other: Combatant, zone: str | None, is_far: bool) -> None:
    if other.id == one.id:
        raise CommandError("malformed", Message("Name someone else to take along."))
    is_apart = None not in (one.sheet.zone, other.sheet.zone) and one.sheet.zone != other.sheet.zone
    if other.away or is_apart:
        step.forbid("away" if other.away else "out-of-reach", other.id)
    step.record(Carried(other.id, one.id, zone))
    if is_far and other.in_cover:
        step.record(CoverSet(other.id, False))


@rule
def move(step: Step, command: Move) -> None:
    state = step.state
    one = actor_of(step.state, command)
    zone = command.zone and zone_named(state, command.zone)
    step.record(Moved(one.id, command.metres, zone))
    cost = move_cost(state, one, command.metres, zone)
    if command.taking is not None:
        _take_along(step, one, state[command.taking], zone, is_far=cost != 0)
    if cost == 0:
        step.heed(*permit_objections(state, one, "move"))
        return
    step.heed(
        *action_objections(state, one, "move", (), cost or 1), None if cost else Objection("no-way", one.id, zone)
    )
    for _link in range(cost or 1):
        spend_action(step, one.id, "move")
    if one.in_cover:
        step.record(CoverSet(one.id, False))


@rule
def act(step: Step, command: Act) -> None:
    who = actor_of(step.state, command).id
    step.record(Acted(who, command.text))
    take_action(step, who, "direct")


def ready_objections(state: State, one: Combatant) -> Iterator[Objection]:
    yield from permit_objections(state, one, "other")
    objection = cost_objection(one, is_attack=False)
    if objection:
        yield objection


@rule
def ready(step: Step, command: Ready) -> None:
    """A companion readies its active action first, since the auxiliary could not become a shot."""
    one = actor_of(step.state, command)
    step.record(Readied(one.id))
    step.heed(*ready_objections(step.state, one))
    if one.auxiliary and not one.actions:
        _spend(step, one.id, 0, one.auxiliary - 1, one.readied, one.readied_auxiliary + 1)
    else:
        _spend(step, one.id, max(0, one.actions - 1), one.auxiliary, one.readied + 1, one.readied_auxiliary)


def weapon_to_reload(state: State, one: Combatant) -> str:
    """The first that has been fired, or else the first that holds ammunition."""
    loaded = [key for key in one.sheet.arsenal if state.scenario.weapon[key].ammo is not None]
    fired = [key for key in loaded if one.shots_fired.get(key)]
    return (fired or loaded or one.sheet.weapons or [UNARMED])[0]


@rule
def reload(step: Step, command: Reload) -> None:
    one = actor_of(step.state, command)
    weapon = command.weapon or weapon_to_reload(step.state, one)
    step.record(Reloaded(one.id, weapon, 0))
    take_action(step, one.id, "other")
    if weapon not in one.sheet.arsenal:
        step.forbid("not-carried", one.id, weapon)


@rule
def cover(step: Step, command: Cover) -> None:
    for who in command.who:
        step.record(CoverSet(who, command.taken))


@rule
def say(step: Step, command: Say) -> None:
    step.record(Said(command.text, step.state.active))


@rule
def note(step: Step, command: Note) -> None:
    step.record(Noted(command.text))


@rule
def complicate(step: Step, command: Complicate) -> None:
    step.record(Complicated(command.text))
