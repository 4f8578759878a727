"""Sections 6.3, 9.2 and 17.2: what an effect keeps its bearer from doing."""

from tracker.fight.commands import Who
from tracker.fight.definitions import Condition
from tracker.fight.kinds import Ban, Deed
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.rules.step import Objection

ATTACKS: tuple[Deed, ...] = ("attack", "attack-ability")
_BANNED_BY: dict[Deed, frozenset[Ban]] = {
    "attack": frozenset(("action", "attack")),
    "move": frozenset(("action", "move")),
    "direct": frozenset(("action", "other")),
    "ability": frozenset(("action", "ability", "other")),
    "attack-ability": frozenset(("action", "ability", "attack")),
    "other": frozenset(("action", "other")),
}


def _objection(one: Combatant, effect: Effect, rules: Condition) -> Objection:
    return Objection(rules.objection, one.id, effect.name if rules.objection == "condition" else None)


def ban_on(state: State, one: Combatant, ban: Ban) -> Objection | None:
    for effect in one.effects:
        if ban in (rules := state.scenario.rules_for(effect.name)).forbids:
            return _objection(one, effect, rules)
    return None


def deed_objection(state: State, one: Combatant, deed: Deed, targets: Who = ()) -> Objection | None:
    for effect in one.effects:
        rules = state.scenario.rules_for(effect.name)
        if not _BANNED_BY[deed].isdisjoint(rules.forbids) or (
            rules.only_at_source and not _is_at_source(state, effect, deed, targets)
        ):
            return _objection(one, effect, rules)
    return None


def _is_at_source(state: State, effect: Effect, deed: Deed, targets: Who) -> bool:
    source = effect.source
    if deed == "move":
        return True
    if source is None:
        # The GM named no source, so only the GM can tell what an attack on it is.
        return deed in (*ATTACKS, "direct")
    if source.who is None:
        return deed == "direct"
    if state[source.who].standing:
        return deed in ATTACKS and source.who in targets
    return deed in (*ATTACKS, "direct")


def hysteria_target(state: State, one: Combatant) -> Combatant | None:
    """The combatant it must attack, if there is one."""
    for effect in one.effects:
        source = effect.giver
        if source is not None and state.scenario.rules_for(effect.name).only_at_source and state[source].standing:
            return state[source]
    return None


def most_actions(state: State, one: Combatant) -> int | None:
    limits = (state.scenario.rules_for(effect.name).actions for effect in one.effects)
    return min((limit for limit in limits if limit is not None), default=None)
