"""The odds of an ability: that it gets through to each target, and then what it does there."""

from fractions import Fraction

from msgspec import msgpack
from msgspec.structs import replace

from tracker.analysis.odds.damage import Harm, Harms, Odds, Victim, advanced, chances_from, reaches, totals
from tracker.analysis.odds.paths import D20, Faces
from tracker.analysis.odds.ranking import helpful_among
from tracker.fight.commands import Cast
from tracker.fight.definitions import Outcome
from tracker.fight.state import Combatant, State
from tracker.rules.abilities import Casting, declare_cast
from tracker.rules.outcomes import Cause, apply_after_damage, apply_healing, is_untouched, outcome_blow, resist_terms
from tracker.rules.rolls import to_withstand
from tracker.rules.step import Step


def resist_chance(state: State, one: Combatant, outcome: Outcome, mod: int = 0, faces: Faces = D20) -> Fraction:
    """That it does nothing to this one, by the outcome's own `needs`."""
    if is_untouched(state, one, outcome):
        return Fraction(1)
    if outcome.is_resisted:
        return reaches(faces, resist_terms(state, one, outcome, mod), outcome.needs)
    return Fraction(0)


def _gets_through(state: State, casting: Casting, one: Combatant, faces: Faces) -> Fraction:
    ability = casting.ability
    if one.id not in casting.reached or is_untouched(state, one, ability):
        return Fraction(0)
    if casting.terms is None:
        return 1 - resist_chance(state, one, ability, casting.cause.mod, faces)
    if not ability.is_resisted:
        return reaches(faces, casting.terms, ability.needs)
    answers = totals(faces, resist_terms(state, one, ability, casting.cause.mod))
    needs = [to_withstand(state.rules, total) for total in totals(faces, casting.terms)]
    return Fraction(len([None for each in needs for answer in answers if answer < each]), len(faces) ** 2)


def _once_through(victim: Victim, outcome: Outcome, cause: Cause) -> Harms:
    harms = victim.through(lambda step: apply_healing(step, victim.who, outcome, cause))(Harm())
    blow = outcome_blow(outcome, cause)
    if blow:
        harms = advanced(harms, victim.struck(blow))
    return advanced(harms, victim.through(lambda step: apply_after_damage(step, victim.who, outcome, cause)))


def _target_odds(state: State, casting: Casting, one: Combatant, faces: Faces) -> Odds:
    """An ability that can do no harm has success and failure in place of unharmed."""
    ability = casting.ability
    helpful = helpful_among(state.scenario, one, [ability.effect], kindly=not ability.is_attack)
    can_harm = ability.harms or (ability.effect is not None and not helpful)
    done, undone = ("unharmed", "unharmed") if can_harm else ("success", "failure")
    hit = _gets_through(state, casting, one, faces)
    harms = _once_through(Victim(state, one.id, faces, helpful), ability, casting.cause) if hit else {Harm(): 1}
    weights = [(done if harm.worst == "unharmed" else harm.worst, hit.numerator * ways) for harm, ways in harms.items()]
    missed = (hit.denominator - hit.numerator) * sum(harms.values())
    return Odds({one.id: chances_from([*weights, (undone, missed)], helpful)}, {one.id: hit}, helpful=helpful)


def _nameless(one: Combatant) -> bytes:
    """The same for copies to which the same has happened."""
    return msgpack.encode(replace(one, id=0, initiative=None, sheet=replace(one.sheet, name="")))


def cast_odds(step: Step, command: Cast, faces: Faces) -> Odds:
    casting = declare_cast(step, command)
    odds = Odds()
    first_of_its_kind: dict[tuple[bool, bytes], int] = {}
    for who in command.targets or (casting.user,):
        like = first_of_its_kind.setdefault((who == casting.user, _nameless(step[who])), who)
        known = _target_odds(step.state, casting, step[who], faces) if like == who else odds
        odds.outcomes[who], odds.hit[who] = dict(known.outcomes[like]), known.hit[like]
        odds.helpful |= known.helpful
    return odds
