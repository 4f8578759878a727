"""The modifiers that a player can work out from their own sheet."""

from msgspec.structs import replace

from tracker.fight.kinds import Terms
from tracker.fight.state import Combatant, State
from tracker.rules.abilities import cast_terms, resource_objections
from tracker.rules.defence import attack_terms
from tracker.rules.queries import usable_weapons
from tracker.text.language.labels import ability_label, weapon_label
from tracker.text.players.fact_filter import own_terms
from tracker.text.players.state_filter import StateFilter, public_part


def without_secret_effects(combatant: Combatant) -> Combatant:
    """Remove secret effects, which would show by forbidding something or changing a roll."""
    effects = tuple(filter(None, map(public_part, combatant.effects)))
    return replace(combatant, effects=effects, actions=combatant.actions + combatant.unseen_actions[0])


def known_modifier(combatant: Combatant, terms: Terms) -> int:
    return sum(own_terms(combatant, terms).values())


def own_attacks(state_filter: StateFilter, state: State, combatant: Combatant) -> list[tuple[str, int]]:
    """List each weapon that a player's combatant can use, with its modifier."""
    combatant = without_secret_effects(combatant)
    attacks = []
    for key in usable_weapons(state, combatant):
        name = state_filter.mask_text(weapon_label(state.scenario, key))
        terms = attack_terms(state, combatant, state.scenario.weapon[key])
        attacks.append((name, known_modifier(combatant, terms)))
    return attacks


def own_checks(
    state_filter: StateFilter, state: State, combatant: Combatant, with_unrolled: bool
) -> list[tuple[str, int]]:
    """List each ability that a player's combatant can use and must roll for, with its modifier.

    `with_unrolled` adds those that take no roll.
    """
    combatant = without_secret_effects(combatant)
    checks = []
    for key in state.abilities(combatant):
        ability = state.scenario.ability[key]
        is_wanted = (ability.has_check or with_unrolled) and not ability.when
        if is_wanted and not any(resource_objections(state, combatant, key)):
            name = state_filter.mask_text(ability_label(state.scenario, key))
            terms = cast_terms(state, combatant, ability) if ability.has_check else {}
            checks.append((name, known_modifier(combatant, terms)))
    return checks
