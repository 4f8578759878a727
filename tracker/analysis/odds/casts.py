"""Work out the odds of an ability: first that it gets through to each target, and then what it does there."""

from fractions import Fraction

from msgspec import msgpack
from msgspec.structs import replace

from tracker.analysis.odds.attacks import attack_odds
from tracker.analysis.odds.damage import (
    Harm,
    HarmWeights,
    Odds,
    Victim,
    advance,
    chance_to_reach,
    chances_from,
    totals,
)
from tracker.analysis.odds.paths import D20, Faces
from tracker.analysis.odds.ranking import helpful_among
from tracker.fight.commands import Attack, Cast
from tracker.fight.definitions import Outcome
from tracker.fight.state import Combatant, State
from tracker.rules.abilities import Casting, declare_cast
from tracker.rules.actions import actor_of
from tracker.rules.outcomes import (
    Cause,
    apply_after_damage,
    apply_healing,
    is_mentally_immune,
    outcome_damage,
    resist_terms,
)
from tracker.rules.rolls import needed_to_defend
from tracker.rules.step import Step


def resist_chance(state: State, target: Combatant, outcome: Outcome, mod: int = 0, faces: Faces = D20) -> Fraction:
    """Return the chance that an outcome does nothing to the target, which rolls against the outcome's `needs`."""
    if is_mentally_immune(state, target, outcome):
        return Fraction(1)
    if outcome.is_resisted:
        return chance_to_reach(faces, resist_terms(state, target, outcome, mod), outcome.needs)
    return Fraction(0)


def _chance_to_get_through(state: State, casting: Casting, target: Combatant, faces: Faces) -> Fraction:
    ability = casting.ability
    if target.id not in casting.reached or is_mentally_immune(state, target, ability):
        return Fraction(0)
    if casting.terms is None:
        # The user does not roll.
        return 1 - resist_chance(state, target, ability, casting.cause.mod, faces)
    if not ability.is_resisted:
        return chance_to_reach(faces, casting.terms, ability.needs)
    resist_totals = totals(faces, resist_terms(state, target, ability, casting.cause.mod))
    wins = 0
    for user_total in totals(faces, casting.terms):
        needs = needed_to_defend(state.rules, user_total)
        wins += len([total for total in resist_totals if total < needs])
    return Fraction(wins, len(faces) ** 2)


def _harms_once_through(victim: Victim, outcome: Outcome, cause: Cause) -> HarmWeights:
    """Apply the parts of an outcome in the rules' order: healing, damage, and what follows damage."""
    healing = victim.stage_transition(lambda step: apply_healing(step, victim.who, outcome, cause))
    harms = healing(Harm())
    damage = outcome_damage(outcome, cause)
    if damage:
        harms = advance(harms, victim.damage_transition(damage))
    after_damage = victim.stage_transition(lambda step: apply_after_damage(step, victim.who, outcome, cause))
    return advance(harms, after_damage)


def _target_odds(state: State, casting: Casting, target: Combatant, faces: Faces) -> Odds:
    """Return one target's odds. An ability that can do no harm has "success" and "failure" in place of "unharmed"."""
    ability = casting.ability
    helpful = helpful_among(state.scenario, target, [ability.effect], as_aid=not ability.is_attack)
    can_harm = ability.harms or (ability.effect is not None and not helpful)
    if can_harm:
        harmless_hit = miss = "unharmed"
    else:
        harmless_hit = "success"
        miss = "failure"
    hit = _chance_to_get_through(state, casting, target, faces)
    harms = {Harm(): 1}
    if hit:
        harms = _harms_once_through(Victim(state, target.id, faces, helpful), ability, casting.cause)
    weights = []
    for harm, weight in harms.items():
        outcome = harmless_hit if harm.worst == "unharmed" else harm.worst
        weights.append((outcome, hit.numerator * weight))
    weights.append((miss, (hit.denominator - hit.numerator) * sum(harms.values())))
    return Odds({target.id: chances_from(weights, helpful)}, {target.id: hit}, helpful=helpful)


def _copy_key(combatant: Combatant) -> bytes:
    """Return a key that is the same for copies to which the same has happened."""
    nameless = replace(combatant.sheet, name="")
    return msgpack.encode(replace(combatant, id=0, initiative=None, sheet=nameless))


def cast_odds(step: Step, command: Cast, faces: Faces) -> Odds:
    """Return an ability's odds. They are worked out once for all targets that are alike."""
    weapon = step.state.scenario.ability[command.ability].strike
    if weapon is not None:
        step.force = True
        user = actor_of(step.state, command).id
        weapon = step[user].sheet.own_weapon(weapon)
        return attack_odds(step, Attack(command.targets or (user,), weapon, by=user, mod=command.mod), faces)
    casting = declare_cast(step, command)
    odds = Odds()
    first_copies: dict[tuple[bool, bytes], int] = {}
    for who in command.targets or (casting.user,):
        first_copy = first_copies.setdefault((who == casting.user, _copy_key(step[who])), who)
        if first_copy == who:
            known = _target_odds(step.state, casting, step[who], faces)
        else:
            known = odds
        odds.outcomes[who] = dict(known.outcomes[first_copy])
        odds.hit[who] = known.hit[first_copy]
        odds.helpful |= known.helpful
    return odds
