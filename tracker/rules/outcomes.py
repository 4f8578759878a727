"""Section 16.5: what an ability, a weapon's wound, a condition or a failed hold does to one target."""

from typing import NamedTuple

from msgspec.structs import replace

from tracker.fight.definitions import Outcome
from tracker.fight.facts.body import Immune
from tracker.fight.kinds import IMMUNE, Part, Terms
from tracker.fight.sheet import Source
from tracker.fight.state import Combatant, State
from tracker.rules.damage import DamageSource, roll_damage
from tracker.rules.effects import adopt_condition, end_effect, find_effect, gain_effect
from tracker.rules.fear import frighten
from tracker.rules.rolls import roll_terms, stat_terms
from tracker.rules.step import Step
from tracker.rules.wounds import heal_a_step, treat_wounds


class Cause(NamedTuple):
    """Where an outcome comes from, and what that adds to it."""

    # What its lethality is called among a damage roll's terms.
    term: str
    by: int | None = None
    # The GM's modifier, which goes to the first kind of roll that the target makes.
    mod: int = 0
    # What a closed wound leaves behind.
    marks: dict[Part, str] | None = None


def resist_terms(state: State, combatant: Combatant, outcome: Outcome, mod: int = 0) -> Terms:
    """Return the terms of a target's roll to resist an outcome."""
    own = stat_terms(combatant, outcome.resist, outcome.resist_skill)
    if outcome.mental:
        own = own | {"mental_defence": combatant.sheet.mental_defence}
    return roll_terms(state, combatant, own, None, mod)


def is_mentally_immune(state: State, combatant: Combatant, outcome: Outcome) -> bool:
    """Tell whether an outcome is mental and the combatant is immune to that."""
    return outcome.mental and state.is_immune(combatant, "mental")


def _is_immune_to_all(state: State, combatant: Combatant, outcome: Outcome) -> bool:
    """Tell whether an outcome gives only an effect or fear, and the combatant is immune to all it gives."""
    if outcome.lethality is not None or outcome.mends or not (outcome.effect or outcome.fear):
        return False
    is_fearless = not outcome.fear or state.is_immune(combatant, "mental")
    return is_fearless and (outcome.effect is None or state.is_immune(combatant, outcome.effect.name))


def outcome_damage(outcome: Outcome, cause: Cause) -> DamageSource | None:
    """Describe an outcome's damage, or return None if it does none."""
    if outcome.lethality is None:
        return None
    mod = 0 if outcome.is_resisted else cause.mod
    return DamageSource(cause.term, outcome.lethality, behind_armour=outcome.behind_armour, mod=mod, by=cause.by)


def apply_outcome(step: Step, who: int, outcome: Outcome, cause: Cause, needs: int | None = None) -> bool:
    """Apply an outcome to one target, and return whether it got past the target's resistance (16.5).

    `needs` takes the place of the outcome's own number, where the target rolls against a check.
    """
    if is_mentally_immune(step.state, step[who], outcome):
        step.record(Immune(who, "mental"))
        return False
    if outcome.is_resisted:
        terms = resist_terms(step.state, step[who], outcome, cause.mod)
        # The die is still rolled, so that a list of dice means the same whoever is immune.
        how = IMMUNE if _is_immune_to_all(step.state, step[who], outcome) else None
        if needs is None:
            needs = outcome.needs
        if step.check(who, "resist", terms, needs, how):
            return False
        if how == IMMUNE:
            return True
    apply_healing(step, who, outcome, cause)
    damage = outcome_damage(outcome, cause)
    phase = step.state.roster[who].phase
    if damage:
        roll_damage(step, who, damage)
    target = step.state.roster[who]
    if target.condition != "dead" and target.phase == phase:
        apply_after_damage(step, who, outcome, cause)
    return True


def apply_healing(step: Step, who: int, outcome: Outcome, cause: Cause) -> None:
    """Clear, treat and heal: all that comes between the resist roll and the damage roll. It takes no dice."""
    for name in outcome.clear:
        effect = find_effect(step[who], name)
        if effect:
            end_effect(step, who, effect.name)
    if outcome.treat:
        treat_wounds(step, who)
    for _step in range(outcome.heal):
        if not step[who].wounds:
            break
        heal_a_step(step, who, cause.marks or {})


def apply_after_damage(step: Step, who: int, outcome: Outcome, cause: Cause) -> None:
    """Give the effect and then the fear: all that follows the damage roll, for one still alive."""
    apply_effect(step, who, outcome, cause)
    if outcome.fear:
        has_rolled = outcome.is_resisted or outcome.lethality is not None
        mod = 0 if has_rolled else cause.mod
        source = None if cause.by is None else Source(cause.by)
        frighten(step, who, source, mod)


def apply_effect(step: Step, who: int, outcome: Outcome, cause: Cause) -> None:
    """Give an outcome's effect, if it has one, and bring in the library's rules for it (17.1)."""
    if outcome.effect is None:
        return
    adopt_condition(step, outcome.effect.name)
    effect = step.state.scenario.effect_from(outcome.effect)
    # The same spelling makes it another run of an effect that the target has.
    running = find_effect(step[who], effect.name)
    name = running.name if running else effect.name
    source = None
    if cause.by not in (None, who):
        source = Source(cause.by)
    gain_effect(step, who, replace(effect, name=name, source=source))
