"""Sections 3 and 12.2: who may act, what it costs, and the actions that need no roll."""

from typing import Literal

from tracker.errors import CommandError
from tracker.fight.commands import Act, Command, Complicate, Cover, Move, Note, Ready, Reload, Say, Who
from tracker.fight.facts.deeds import Acted, Complicated, CoverSet, Moved, Noted, Readied, Reloaded, Said, Spent
from tracker.fight.kinds import UNARMED
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules.holds import stop_holding_still
from tracker.rules.step import Objection, Step, rule
from tracker.rules.turns import require_running

Deed = Literal["attack", "move", "direct", "other"]
LONG_MOVE = 5


def actor_of(state: State, command: Command) -> Combatant:
    if command.by is not None:
        return state[command.by]
    require_running(state)
    if state.active is None:
        raise CommandError("no-turn", Message("It is nobody's turn."))
    return state[state.active]


def _panic_objection(state: State, one: Combatant, deed: Deed, targets: Who) -> Objection | None:
    panic = one.panic
    if panic is None or (deed == "move" and panic.name != "paralysed"):
        return None
    if panic.name == "hysteria":
        source = panic.source
        if source is None:
            # The GM named no source, so only the GM can tell what an attack on it is.
            allowed = deed in ("attack", "direct")
        elif source.who is not None and state[source.who].in_play:
            allowed = deed == "attack" and source.who in targets
        else:
            allowed = deed == "direct"
        if allowed:
            return None
    return Objection(panic.name, one.id)


def _has_readied(one: Combatant, deed: Deed) -> bool:
    return one.readied > 0 or (one.readied_auxiliary > 0 and deed != "attack")


def permit(step: Step, who: int, deed: Deed, targets: Who = ()) -> None:
    """Object unless this one may do such a thing now, whatever it costs."""
    state, one = step.state, step[who]
    if not state.started or state.ended:
        step.forbid("ended" if state.ended else "not-started")
    elif who != state.active and not one.away and not _has_readied(one, deed):
        step.forbid("not-your-turn", who)
    if not one.standing:
        step.forbid(one.status, who)
    step.heed(_panic_objection(state, one, deed, targets))


def cost_objection(one: Combatant, is_attack: bool) -> Objection | None:
    if one.actions or (one.auxiliary and not is_attack):
        return None
    return Objection("auxiliary-only" if one.auxiliary else "no-actions", one.id)


def pay(step: Step, who: int, is_attack: bool) -> None:
    """Spend the auxiliary action where it will do, and otherwise an active one."""
    one = step[who]
    step.heed(cost_objection(one, is_attack))
    if one.auxiliary and not is_attack:
        _spend(step, who, one.actions, one.auxiliary - 1, one.readied, one.readied_auxiliary)
    else:
        _spend(step, who, max(0, one.actions - 1), one.auxiliary, one.readied, one.readied_auxiliary)


def _spend(step: Step, who: int, actions: int, auxiliary: int, readied: int, readied_auxiliary: int) -> None:
    step.record(Spent(who, actions, auxiliary, readied, readied_auxiliary))
    stop_holding_still(step, who)


def take_action(step: Step, who: int, deed: Deed, targets: Who = ()) -> None:
    permit(step, who, deed, targets)
    one = step[who]
    if who == step.state.active or not _has_readied(one, deed):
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
        permit(step, who, "move")
        return
    take_action(step, who, "move")
    if step[who].in_cover:
        step.record(CoverSet(who, False))


@rule
def act(step: Step, command: Act) -> None:
    who = actor_of(step.state, command).id
    step.record(Acted(who, command.text))
    take_action(step, who, "direct")


@rule
def ready(step: Step, command: Ready) -> None:
    """A companion readies its active action first, since the auxiliary could not become a shot."""
    one = actor_of(step.state, command)
    step.record(Readied(one.id))
    permit(step, one.id, "other")
    step.heed(cost_objection(one, is_attack=False))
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
