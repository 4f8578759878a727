"""Section 16.5: what an ability, a weapon's wound, a condition or a failed hold does to one target."""

from typing import NamedTuple

from msgspec.structs import replace

from tracker.fight.definitions import Outcome
from tracker.fight.facts.body import Immune
from tracker.fight.kinds import IMMUNE, Part, Terms
from tracker.fight.sheet import Source
from tracker.fight.state import Combatant, State
from tracker.rules.damage import Blow, roll_damage
from tracker.rules.effects import adopt_condition, as_borne, end_effect, gain_effect
from tracker.rules.fear import frighten
from tracker.rules.rolls import ability_terms, roll_terms
from tracker.rules.step import Step
from tracker.rules.wounds import give_care, heal_a_step


class Cause(NamedTuple):
    # What its lethality is called among a damage roll's terms.
    term: str
    by: int | None = None
    # The GM's modifier, which goes to the first kind of roll that the target makes.
    mod: int = 0
    # What a closed wound leaves behind.
    marks: dict[Part, str] | None = None


def resist_terms(state: State, one: Combatant, outcome: Outcome, mod: int = 0) -> Terms:
    own = ability_terms(one, outcome.resist, outcome.resist_skill)
    if outcome.mental:
        own = own | {"mental_defence": one.sheet.mental_defence}
    return roll_terms(state, one, own, None, mod)


def is_untouched(state: State, one: Combatant, outcome: Outcome) -> bool:
    return outcome.mental and state.is_immune(one, "mental")


def _is_immune_to_all(state: State, one: Combatant, outcome: Outcome) -> bool:
    if outcome.lethality is not None or outcome.mends or not (outcome.effect or outcome.fear):
        return False
    is_fearless = not outcome.fear or state.is_immune(one, "mental")
    return is_fearless and (outcome.effect is None or state.is_immune(one, outcome.effect.name))


def outcome_blow(outcome: Outcome, cause: Cause) -> Blow | None:
    if outcome.lethality is None:
        return None
    mod = 0 if outcome.is_resisted else cause.mod
    return Blow(cause.term, outcome.lethality, behind_armour=outcome.behind_armour, mod=mod, by=cause.by)


def apply_outcome(step: Step, who: int, outcome: Outcome, cause: Cause, needs: int | None = None) -> bool:
    """Whether it got through. `needs` takes the place of the outcome's own, where the target rolls against a check."""
    if is_untouched(step.state, step[who], outcome):
        step.record(Immune(who, "mental"))
        return False
    if outcome.is_resisted:
        terms = resist_terms(step.state, step[who], outcome, cause.mod)
        # The die is still rolled, so that a list of dice means the same whoever is immune.
        how = IMMUNE if _is_immune_to_all(step.state, step[who], outcome) else None
        if step.check(who, "resist", terms, outcome.needs if needs is None else needs, how):
            return False
        if how == IMMUNE:
            return True
    apply_healing(step, who, outcome, cause)
    blow = outcome_blow(outcome, cause)
    if blow:
        roll_damage(step, who, blow)
    if step[who].condition != "dead":
        apply_after_damage(step, who, outcome, cause)
    return True


def apply_healing(step: Step, who: int, outcome: Outcome, cause: Cause) -> None:
    """All that comes between the resist roll and the damage roll. It takes no dice."""
    for name in outcome.clear:
        effect = as_borne(step[who], name)
        if effect:
            end_effect(step, who, effect.name)
    if outcome.treat:
        give_care(step, who)
    for _step in range(outcome.heal):
        if not step[who].wounds:
            break
        heal_a_step(step, who, cause.marks or {})


def apply_after_damage(step: Step, who: int, outcome: Outcome, cause: Cause) -> None:
    """All that follows the damage roll, for one still alive."""
    apply_effect(step, who, outcome, cause)
    if outcome.fear:
        has_rolled = outcome.is_resisted or outcome.lethality is not None
        frighten(step, who, None if cause.by is None else Source(cause.by), 0 if has_rolled else cause.mod)


def apply_effect(step: Step, who: int, outcome: Outcome, cause: Cause) -> None:
    if outcome.effect is not None:
        adopt_condition(step, outcome.effect.name)
        effect = step.state.scenario.effect_from(outcome.effect)
        name = (as_borne(step[who], effect.name) or effect).name
        gain_effect(step, who, replace(effect, name=name, source=None if cause.by in (None, who) else Source(cause.by)))
