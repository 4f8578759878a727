"""Sections 6.3, 9.2 and 17.2: what an effect keeps its bearer from doing."""

from tracker.fight.commands import Who
from tracker.fight.definitions import Condition
from tracker.fight.kinds import ActionKind, Ban
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.rules.step import Objection

ATTACKS: tuple[ActionKind, ...] = ("attack", "attack-ability")
# For each kind of action, the bans that forbid it.
_BANNED_BY: dict[ActionKind, frozenset[Ban]] = {
    "attack": frozenset(("action", "attack")),
    "move": frozenset(("action", "move")),
    "direct": frozenset(("action", "other")),
    "ability": frozenset(("action", "ability", "other")),
    "attack-ability": frozenset(("action", "ability", "attack")),
    "other": frozenset(("action", "other")),
}


def _objection(combatant: Combatant, effect: Effect, rules: Condition) -> Objection:
    # The game's own effects have messages of their own. The general one needs the effect's name.
    if rules.objection == "condition":
        return Objection("condition", combatant.id, effect.name)
    return Objection(rules.objection, combatant.id)


def ban_objection(state: State, combatant: Combatant, ban: Ban) -> Objection | None:
    """Object if one of a combatant's effects has this ban."""
    for effect in combatant.effects:
        rules = state.scenario.rules_for(effect.name)
        if ban in rules.forbids:
            return _objection(combatant, effect, rules)
    return None


def banned_action_objection(
    state: State, combatant: Combatant, action: ActionKind, targets: Who = ()
) -> Objection | None:
    """Object if one of a combatant's effects forbids this kind of action at these targets."""
    for effect in combatant.effects:
        rules = state.scenario.rules_for(effect.name)
        if not _BANNED_BY[action].isdisjoint(rules.forbids):
            return _objection(combatant, effect, rules)
        if rules.only_at_source and not _hysteria_allows(state, effect, action, targets):
            return _objection(combatant, effect, rules)
    return None


def _hysteria_allows(state: State, effect: Effect, action: ActionKind, targets: Who) -> bool:
    """Tell whether an action is a move, or is aimed at the source of the hysteria (9.2)."""
    source = effect.source
    if action == "move":
        return True
    if source is None:
        # The GM named no source, so only the GM can tell what an attack on it is.
        return action in (*ATTACKS, "direct")
    if source.who is None:
        return action == "direct"
    if state[source.who].standing:
        return action in ATTACKS and source.who in targets
    return action in (*ATTACKS, "direct")


def hysteria_target(state: State, combatant: Combatant) -> Combatant | None:
    """Return the combatant that one in hysteria must attack, if there is one."""
    for effect in combatant.effects:
        source = effect.giver
        if source is not None and state.scenario.rules_for(effect.name).only_at_source and state[source].standing:
            return state[source]
    return None


def action_limit(state: State, combatant: Combatant) -> int | None:
    """Return the lowest limit that a combatant's effects put on its actions, or None if they put none."""
    limits = (state.scenario.rules_for(effect.name).actions for effect in combatant.effects)
    return min((limit for limit in limits if limit is not None), default=None)
