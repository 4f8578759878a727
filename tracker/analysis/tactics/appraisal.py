"""Rate one option against one target: the harm to be expected, and how much that target matters.

The odds are asked of a pair state, a fight that holds only the user and the target, both built from their keys. Nothing
else can bear on the answer, so it can be cached under those keys, and caching never changes it.
"""

from collections import defaultdict
from collections.abc import Hashable
from math import sqrt
from typing import Any

from msgspec import msgpack
from msgspec.structs import replace

from tracker.analysis.odds.damage import modifiers_of
from tracker.analysis.tactics.keys import (
    TARGET,
    USER,
    USUAL_ACTIONS,
    AttackOption,
    CombatantKey,
    KeysByTurnState,
    SheetKey,
    simplified_sheet,
)
from tracker.analysis.tactics.odds_cache import OddsCache
from tracker.analysis.tactics.worth import harm_of_effect, harm_of_outcome, healing_worth
from tracker.fight.definitions import EffectToGive
from tracker.fight.kinds import UNARMED
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Sheet, Wound
from tracker.fight.state import Combatant, State
from tracker.rules.abilities import resource_objections
from tracker.rules.defence import automatic_defence
from tracker.rules.fields import is_suppressed
from tracker.rules.rolls import penalised_wound

# How dangerous a combatant is, is measured by what it would do to this sheet.
_STANDARD_TARGET = Sheet(armour=4, defence="never", down_after={"severe": 1, "medium": 3})
_LEAST_IMPORTANCE = 0.3
# Even a hopeless attack is worth a little, so that it is made, and with the heaviest weapon.
_HOPELESS_ATTACK_WORTH = 1e-6
# The worth of costing an enemy an action.
_LOST_ACTION_WORTH = 0.15
# How much less a combatant matters for each action that it has spent on defence.
_DISCOUNT_PER_SPENT_ACTION = 0.15
_MOST_SHEETS = 5000

_NOBODY = -1
# What `Appraiser._latest` holds for an id that it has not met. It matches no real combatant.
_UNSEEN: Any = Combatant(_NOBODY, Sheet()), None, None, None


class Appraiser:
    """Makes keys and rates options, under one set of definitions, house rules and suppression fields."""

    def __init__(self, scenario: Scenario, state: State) -> None:
        self._empty_state = State(scenario, (), (USER, TARGET), round=1, active=USER, fields=state.fields)
        # Each sheet is kept, so that its `id()` cannot pass to another object.
        self._sheet_keys_by_id: dict[int, tuple[Sheet, SheetKey]] = {}
        self._sheet_keys_by_content: dict[bytes, SheetKey] = {}
        # By combatant id: the combatant as it was last seen, and each step towards its key.
        self._latest: dict[int, tuple[Combatant, SheetKey, KeysByTurnState, CombatantKey]] = defaultdict(
            lambda: _UNSEEN
        )
        self._odds_cache = OddsCache(scenario)
        self._disarmed_keys: dict[Hashable, CombatantKey] = {}
        # The harm of options, and of single outcomes.
        self._harms: dict[Hashable, float] = {}

    def __len__(self) -> int:
        return len(self._harms)

    def sheet_key(self, sheet: Sheet) -> SheetKey:
        known = self._sheet_keys_by_id.get(id(sheet))
        if known is None:
            if len(self._sheet_keys_by_id) > _MOST_SHEETS:
                self._sheet_keys_by_id.clear()
            simplified = simplified_sheet(sheet)
            content = msgpack.encode(simplified)
            if content not in self._sheet_keys_by_content:
                self._sheet_keys_by_content[content] = SheetKey(simplified, self._empty_state)
            known = self._sheet_keys_by_id[id(sheet)] = sheet, self._sheet_keys_by_content[content]
        return known[1]

    def combatant_key(self, combatant: Combatant) -> CombatantKey:
        """Find a combatant's key, working out again only the parts that have changed since it was last seen."""
        last, sheet_key, keys, key = self._latest[combatant.id]
        if last is combatant:
            return key
        if last.sheet is not combatant.sheet:
            sheet_key = self.sheet_key(combatant.sheet)
            keys = self._keys_by_turn_state(sheet_key, combatant)
        elif last.wounds is not combatant.wounds or last.effects is not combatant.effects:
            keys = self._keys_by_turn_state(sheet_key, combatant)
        fired_from_cover = combatant.in_cover and combatant.fired
        is_still = "move" in combatant.holds
        key = keys[combatant.actions, combatant.auxiliary, combatant.in_cover, fired_from_cover, is_still]
        if sheet_key.reactions:
            key = self._without_spent_reactions(combatant, key)
        self._latest[combatant.id] = combatant, sheet_key, keys, key
        return key

    def _without_spent_reactions(self, combatant: Combatant, key: CombatantKey) -> CombatantKey:
        """Swap a key for that of a sheet without the reactions that are used up or cooling down."""
        sheet = key.sheet_key.sheet
        reactions = key.sheet_key.reactions
        spent = [own for own in reactions if any(resource_objections(self._empty_state, combatant, own))]
        if not spent:
            return key
        content = key, *spent
        if content not in self._disarmed_keys:
            abilities = tuple(own for own in sheet.abilities if own not in spent)
            sheet_key = self.sheet_key(replace(sheet, abilities=abilities))
            stand_in = key.combatant
            keys = self._keys_by_turn_state(sheet_key, stand_in)
            turn_state = stand_in.actions, stand_in.auxiliary, stand_in.in_cover, stand_in.fired, bool(stand_in.holds)
            self._disarmed_keys[content] = keys[turn_state]
        return self._disarmed_keys[content]

    def chances(self, user: CombatantKey, option: AttackOption, target: CombatantKey) -> tuple[float, dict[str, float]]:
        """Return the chance that an option hits, and that of each outcome for its target."""
        return self._odds_cache.odds(self.pair_state(user, target), option, user, target)

    def _keys_by_turn_state(self, sheet_key: SheetKey, combatant: Combatant) -> KeysByTurnState:
        indexes = sheet_key.wound_indexes
        wounds = []
        for wound in combatant.wounds:
            if wound.severity in indexes:
                wounds.append(indexes[wound.severity] + wound.bleeding)
        if combatant.old_wounds:
            wounds = sheet_key.indexes_after_phase(combatant)
        wounds.sort()
        effects = tuple([effect.modifiers for effect in combatant.effects]) if combatant.effects else ()
        return sheet_key.combatant_keys[tuple(wounds), effects]

    def attacker_key(self, combatant: Combatant) -> CombatantKey:
        """Find a key that holds only what changes the combatant's own rolls, so that more attackers share it."""
        severity = penalised_wound(self._empty_state.rules, combatant)
        wounds = (Wound(severity),) if severity else ()
        effects = tuple(effect for effect in combatant.effects if effect.mod)
        return self.combatant_key(Combatant(_NOBODY, combatant.sheet, wounds=wounds, effects=effects))

    def pair_state(self, user: CombatantKey, target: CombatantKey) -> State:
        """Build a fight of just these two. The target is out of cover, since tactics go round cover first."""
        roster = replace(user.combatant, id=USER), replace(target.combatant, in_cover=False)
        return replace(self._empty_state, roster=roster)

    def importance(self, key: CombatantKey) -> float:
        """Rate how much a combatant matters to its side: about 1 for a soldier, less for a bystander."""
        sheet_key = key.sheet_key
        if sheet_key.importance is None:
            sheet_key.importance = self._sheet_importance(sheet_key.sheet)
        spent_actions = max(0, min(USUAL_ACTIONS, sheet_key.sheet.full_actions) - key.combatant.actions)
        return sheet_key.importance * (1 - _DISCOUNT_PER_SPENT_ACTION * spent_actions)

    def _sheet_importance(self, sheet: Sheet) -> float:
        """Rate a sheet by the harm that a whole turn with its best weapon would do to the standard target."""
        scenario = self._empty_state.scenario
        user = self.combatant_key(Combatant(USER, sheet))
        target = self.combatant_key(Combatant(USER, _STANDARD_TARGET))
        options = [
            AttackOption("weapon", key, _full_burst(scenario, key))
            for key in sheet.weapons
            if not is_suppressed(self._empty_state, scenario.weapon[key].nature)
        ]
        if not options:
            options = [AttackOption("weapon", UNARMED)]
        danger = (
            sheet.turn_count * sheet.full_actions * max(self.expected_harm(user, option, target) for option in options)
        )
        least = 1 if sheet.abilities or sheet.aura else _LEAST_IMPORTANCE
        return max(least, sqrt(max(0, danger)))

    def expected_harm(self, user: CombatantKey, option: AttackOption, target: CombatantKey) -> float:
        """Return the mean harm of one use of the option. It is negative where the option helps."""
        # `option[:4]` leaves out `needs_reload`.
        key = user.sheet_key, modifiers_of(self._empty_state.rules, user.combatant), option[:4], target
        if key not in self._harms:
            self._harms[key] = self._work_out_harm(user, option, target)
        return self._harms[key]

    def _work_out_harm(self, user: CombatantKey, option: AttackOption, target: CombatantKey) -> float:
        pair = self.pair_state(user, target)
        scenario = pair.scenario
        effect = None
        as_aid = False
        if option.kind == "weapon":
            effect = scenario.weapon[option.key].effect
        elif option.kind == "ability":
            ability = scenario.ability[option.key]
            effect = ability.effect
            as_aid = not ability.is_attack
        elif scenario.grenade[option.key].kind == "cloud":
            # A cloud rolls no dice.
            name = scenario.grenade[option.key].effect or option.key
            return harm_of_effect(pair, pair[TARGET], scenario.effect_from(EffectToGive(name, turns=1)))

        hit, chances = self._odds_cache.odds(pair, option, user, target)
        harm = sum(
            chance * self.outcome_harm(pair, target, outcome, effect, as_aid) for outcome, chance in chances.items()
        )
        if option.kind == "weapon":
            harm += _LOST_ACTION_WORTH * _costs_target_an_action(pair, option.key)
            heaviness = max(1, scenario.weapon[option.key].lethality + option.strikes)
            return max(harm, _HOPELESS_ATTACK_WORTH * (1 + hit) * heaviness)
        if option.kind == "ability":
            return harm - hit * healing_worth(pair, pair[TARGET], scenario.ability[option.key])
        return harm

    def outcome_harm(
        self, pair: State, target: CombatantKey, outcome: str, effect: EffectToGive | None, as_aid: bool
    ) -> float:
        """Rate one outcome for the target of a pair."""
        key = target, outcome, effect, as_aid
        if key not in self._harms:
            self._harms[key] = harm_of_outcome(pair, pair[TARGET], outcome, effect, as_aid)
        return self._harms[key]


def _costs_target_an_action(pair: State, weapon_key: str) -> bool:
    """Tell whether the target would pay for a defence from its next turn, which makes it worth spreading fire."""
    target = pair[TARGET]
    if target.auxiliary or not pair.rules.defence_costs_action:
        return False
    if target.actions and target.sheet.tactics == "careful":
        # A careful target spends even its last action, which an automatic defence would keep.
        target = replace(target, actions=2)
    return automatic_defence(pair, target, pair.scenario.weapon[weapon_key]).kind != "undefended"


def _full_burst(scenario: Scenario, weapon_key: str) -> int:
    """Count the most strikes that the weapon makes in one attack when it is fully loaded."""
    weapon = scenario.weapon[weapon_key]
    if weapon.area:
        return 1
    return min(weapon.burst, weapon.ammo or weapon.burst)
