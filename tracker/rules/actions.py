"""Sections 3 and 12.2: who may act, what it costs, and the actions that need no roll."""

from collections.abc import Iterator

from tracker.errors import CommandError
from tracker.fight.commands import Act, Command, Complicate, Cover, Move, Note, Ready, Reload, Say, Who
from tracker.fight.facts.deeds import Acted, Complicated, CoverSet, Moved, Noted, Readied, Reloaded, Said, Spent
from tracker.fight.kinds import UNARMED, Deed
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.fear import panic_objection
from tracker.rules.holds import stop_holding_still
from tracker.rules.step import Objection, Step, rule, unless_standing
from tracker.rules.turns import require_running

LONG_MOVE = 5


def actor_of(state: State, command: Command) -> Combatant:
    if command.by is not None:
        return state[command.by]
    require_running(state)
    if state.active is None:
        raise CommandError("no-turn", Message("It is nobody's turn."))
    return state[state.active]


def _has_readied(one: Combatant, deed: Deed) -> bool:
    return one.readied > 0 or (one.readied_auxiliary > 0 and deed != "attack")


def permit_objections(state: State, one: Combatant, deed: Deed, targets: Who = ()) -> Iterator[Objection]:
    """Why this one may not do such a thing now, whatever it costs."""
    if not state.started or state.ended:
        yield Objection("ended" if state.ended else "not-started")
    elif one.id != state.active and not one.away and not _has_readied(one, deed):
        yield Objection("not-your-turn", one.id)
    if objection := unless_standing(one):
        yield objection
    if one.effects and (objection := panic_objection(state, one, deed, targets)):
        yield objection


def _uses_readied(state: State, one: Combatant, deed: Deed) -> bool:
    return one.id != state.active and _has_readied(one, deed)


def action_objections(state: State, one: Combatant, deed: Deed, targets: Who = ()) -> Iterator[Objection]:
    """Why it may not spend an action on such a thing now."""
    yield from permit_objections(state, one, deed, targets)
    if not _uses_readied(state, one, deed) and (objection := cost_objection(one, deed == "attack")):
        yield objection


def cost_objection(one: Combatant, is_attack: bool) -> Objection | None:
    if one.actions or (one.auxiliary and not is_attack):
        return None
    return Objection("auxiliary-only" if one.auxiliary else "no-actions", one.id)


def pay(step: Step, who: int, is_attack: bool) -> None:
    """Spend the auxiliary action where it will do, and otherwise an active one."""
    one = step[who]
    if one.auxiliary and not is_attack:
        _spend(step, who, one.actions, one.auxiliary - 1, one.readied, one.readied_auxiliary)
    else:
        _spend(step, who, max(0, one.actions - 1), one.auxiliary, one.readied, one.readied_auxiliary)


def _spend(step: Step, who: int, actions: int, auxiliary: int, readied: int, readied_auxiliary: int) -> None:
    step.record(Spent(who, actions, auxiliary, readied, readied_auxiliary))
    stop_holding_still(step, who)


def take_action(step: Step, who: int, deed: Deed, targets: Who = ()) -> None:
    step.heed(*action_objections(step.state, step[who], deed, targets))
    spend_action(step, who, deed)


def spend_action(step: Step, who: int, deed: Deed) -> None:
    one = step[who]
    if not _uses_readied(step.state, one, deed):
        pay(step, who, deed == "attack")
    elif one.readied_auxiliary and deed != "attack":
        _spend(step, who, one.actions, one.auxiliary, one.readied, one.readied_auxiliary - 1)
    else:
        _spend(step, who, one.actions, one.auxiliary, one.readied - 1, one.readied_auxiliary)


@rule
def move(step: Step, command: Move) -> None:
    who = actor_of(step.state, command).id
    step.record(Moved(who, command.metres, command.zone))
    if command.metres is not None and command.metres < LONG_MOVE:
        step.heed(*permit_objections(step.state, step[who], "move"))
        return
    take_action(step, who, "move")
    if step[who].in_cover:
        step.record(CoverSet(who, False))


@rule
def act(step: Step, command: Act) -> None:
    who = actor_of(step.state, command).id
    step.record(Acted(who, command.text))
    take_action(step, who, "direct")


def ready_objections(state: State, one: Combatant) -> Iterator[Objection]:
    yield from permit_objections(state, one, "other")
    if objection := cost_objection(one, is_attack=False):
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
