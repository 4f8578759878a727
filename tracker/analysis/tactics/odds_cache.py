"""Cache the exact odds of an option, sharing one answer among as many pairs of combatants as is safe.

The odds of a plain rifle shot depend only on the totals of the modifiers to its rolls, so all pairs with the same
totals share an answer. The odds of a healing spell depend on every wound of its target. So there are three kinds of
key, and the fields that a weapon, a grenade or an ability sets decide which it gets:

- "totals": the sums of the modifiers to the attack, defence, toughness and damage rolls;
- "modifiers": both sheets, and the wounds and effects that change a roll;
- "everything": all that the keys of the two combatants hold.

A shorter key is used only if every field that is set is known to be safe with it. So a new field gets "everything",
which is slower but right, until it is added to a list here.
"""

from collections.abc import Hashable
from typing import Literal

from msgspec.structs import fields

from tracker.analysis.odds.damage import modifiers_of
from tracker.analysis.odds.exact import own_odds
from tracker.analysis.tactics.keys import TARGET, USER, AttackOption, CombatantKey
from tracker.analysis.tactics.memo import Memo
from tracker.fight import commands as c
from tracker.fight.definitions import Ability, Grenade, Weapon
from tracker.fight.scenario import Scenario
from tracker.fight.state import State
from tracker.rules.attack import weapon_damage
from tracker.rules.damage import DamageSource, damage_terms, toughness_terms
from tracker.rules.defence import attack_terms, automatic_defence, defence_terms
from tracker.rules.wounds import down_after, wounds_towards_limits

_Definition = Weapon | Grenade | Ability
_KeyKind = Literal["totals", "modifiers", "everything"]

# The fields that bear on a pair's odds only through the totals of its rolls, or not at all.
_SAFE_WITH_TOTALS = {
    "weapon": {
        *("name", "forms", "range", "nature", "ammo", "burst", "area", "bullets", "reflects", "ignores_cover"),
        *("skill", "stat", "lethality", "behind_armour", "nicknames"),
        # These do nothing without `effect` or `fear`.
        *("resist", "resist_skill", "needs", "mental"),
    },
    "grenade": {"name", "kind", "lethality", "behind_armour", "effect", "rounds"},
}
# The fields that do not tell apart wounds and effects that change no roll. `heal` and `clear` do.
_SAFE_WITH_MODIFIERS = {
    "weapon": {*_SAFE_WITH_TOTALS["weapon"], "effect", "fear"},
    "grenade": _SAFE_WITH_TOTALS["grenade"],
    "ability": {
        *("name", "notes", "forms", "actions", "uses", "spends", "cooldown", "range", "area", "nature"),
        *("ignores_cover", "stat", "skill", "resist", "resist_skill", "needs", "mental", "when"),
        *("treat", "lethality", "behind_armour", "effect", "fear"),
        *("summon", "count", "lasts", "nicknames"),
    },
}


def _fields_set(definition: _Definition) -> set[str]:
    """Name the fields that differ from their defaults."""
    return {field.name for field in fields(definition) if getattr(definition, field.name) != field.default}


class OddsCache:
    """Holds the odds of options under one set of definitions, house rules and suppression fields."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        # By an option's kind and key.
        self._key_kinds = Memo(self._key_kind)
        self._odds: dict[Hashable, tuple[float, dict[str, float]]] = {}

    def odds(
        self, pair: State, option: AttackOption, user: CombatantKey, target: CombatantKey
    ) -> tuple[float, dict[str, float]]:
        """Return the chance to hit the target, and the chance of each outcome for it."""
        key_kind = self._key_kinds[option.kind, option.key]
        if key_kind == "totals":
            pair_key = _totals_key(pair, option)
        elif key_kind == "modifiers":
            pair_key = _modifiers_key(pair, option, user, target)
        else:
            pair_key = user, target
        if target.combatant.sheet.phase:
            # Which roll begins a phase depends on how near the target is to falling.
            limits = tuple(down_after(pair, pair[TARGET]).items())
            pair_key = pair_key, limits, wounds_towards_limits(pair, pair[TARGET])
        key = option[:4], pair_key
        if key not in self._odds:
            odds = own_odds(pair, _command_for(option))
            chances = {outcome: float(chance) for outcome, chance in odds.outcomes[TARGET].items()}
            self._odds[key] = float(odds.hit.get(TARGET, 1)), chances
        return self._odds[key]

    def _key_kind(self, kind_and_key: tuple[str, str]) -> _KeyKind:
        kind, key = kind_and_key
        fields_set = _fields_set(getattr(self._scenario, kind)[key])
        # With wound penalties, one strike of a burst changes the totals of the next.
        may_use_totals = kind in _SAFE_WITH_TOTALS and not self._scenario.rules.wound_penalty
        if may_use_totals and fields_set <= _SAFE_WITH_TOTALS[kind]:
            return "totals"
        if fields_set <= _SAFE_WITH_MODIFIERS[kind]:
            return "modifiers"
        return "everything"


def _command_for(option: AttackOption) -> c.Command:
    if option.kind == "weapon":
        return c.Attack((TARGET,), option.key, option.strikes, aim=option.spot, force=True)
    if option.kind == "ability":
        return c.Cast(option.key, (TARGET,), force=True)
    return c.Throw(option.key, (TARGET,), force=True)


def _modifiers_key(pair: State, option: AttackOption, user: CombatantKey, target: CombatantKey) -> Hashable:
    defence = None
    if option.kind == "weapon":
        defence = automatic_defence(pair, pair[TARGET], pair.scenario.weapon[option.key])
    user_modifiers = modifiers_of(pair.rules, user.combatant)
    target_modifiers = modifiers_of(pair.rules, target.combatant)
    return user.sheet_key, user_modifiers, target.sheet_key, target_modifiers, defence


def _totals_key(pair: State, option: AttackOption) -> Hashable:
    user, target = pair.roster
    if option.kind == "grenade":
        grenade = pair.scenario.grenade[option.key]
        damage = DamageSource("", grenade.lethality, grenade.kind, grenade.behind_armour)
        # The target may be immune to a flash, by itself or through an artifact.
        return _damage_totals(pair, damage), target.sheet.immune, target.sheet.artifacts
    weapon = pair.scenario.weapon[option.key]
    attack_total = sum(attack_terms(pair, user, weapon).values())
    defence = automatic_defence(pair, target, weapon)
    defence_total = None
    if defence.kind != "undefended":
        defence_total = sum(defence_terms(pair, target, defence).values())
    on_spot = None
    if option.spot:
        on_spot = _damage_totals(pair, weapon_damage(pair, USER, option.key, spot=option.spot))
    return attack_total, defence_total, _damage_totals(pair, weapon_damage(pair, USER, option.key)), on_spot


def _damage_totals(pair: State, damage: DamageSource) -> tuple[int, int | None]:
    """Sum the target's modifiers to its damage roll, and to its toughness roll if it has one."""
    target = pair[TARGET]
    toughness = toughness_terms(pair, target, damage)
    damage_total = sum(damage_terms(pair, target, damage).values())
    if toughness is None:
        return damage_total, None
    return damage_total, sum(toughness.values())
