"""Section 1: what goes into a roll, who wins one, and checks."""

from tracker.fight.commands import Check, FreeRoll, StatAndSkill, Stunt, Who
from tracker.fight.conditions import SIGHT_EFFECTS
from tracker.fight.definitions import HouseRules
from tracker.fight.facts.deeds import Checked, RolledFreely
from tracker.fight.kinds import RANKS, TARGET_NUMBER, Rank, Scope, Severity, Stat, Terms
from tracker.fight.state import Combatant, State
from tracker.rules.step import Step, rule


def penalised_wound(rules: HouseRules, combatant: Combatant) -> Severity | None:
    """Return the severity of the worst wound for which the house rules name a penalty."""
    if not rules.wound_penalty:
        return None
    wounds = [wound for wound in combatant.wounds if wound.severity in rules.wound_penalty]
    if not wounds:
        return None
    return max(wounds, key=lambda wound: wound.rank).severity


def standing_terms(rules: HouseRules, combatant: Combatant) -> Terms:
    """Return what applies to all of a combatant's rolls: its worst sight penalty, other effects, and a wound (1.4)."""
    terms: Terms = {}
    worst_sight = None
    worst_sight_mod = 0
    for effect in combatant.effects:
        if not effect.mod:
            continue
        mod = effect.general_mod
        if not mod:
            continue
        if effect.name not in SIGHT_EFFECTS:
            terms[f"effect:{effect.name}"] = mod
        elif worst_sight is None or mod < worst_sight_mod:
            worst_sight = effect.name
            worst_sight_mod = mod
    if worst_sight is not None:
        terms[f"effect:{worst_sight}"] = worst_sight_mod
    if combatant.wounds:
        severity = penalised_wound(rules, combatant)
        if severity:
            terms[f"wound:{severity}"] = rules.wound_penalty[severity]
    return terms


def standing_modifier(rules: HouseRules, combatant: Combatant) -> int:
    return sum(standing_terms(rules, combatant).values())


def nonzero(terms: Terms) -> Terms:
    return {name: value for name, value in terms.items() if value}


def with_modifiers(
    state: State, combatant: Combatant, own: Terms, scope: Scope | None, mod: int, standing: bool = True
) -> Terms:
    """Add to a roll's own terms the standing modifier, the effects on this kind of roll, and the GM's `mod`.

    Rolls share their terms, so `own` is never changed in place.
    """
    rules = state.scenario.rules
    if not (combatant.effects or mod or rules.wound_penalty):
        return own
    if standing:
        terms = own | standing_terms(rules, combatant)
    else:
        terms = own.copy()
    if scope is not None:
        for effect in combatant.effects:
            term = f"effect:{effect.name}"
            # Of one effect's runs, only the strongest counts (4.1).
            for run in effect.each_run:
                if run.on == scope and run.mod and abs(run.mod) >= abs(terms.get(term, 0)):
                    terms[term] = run.mod
    if mod:
        terms["mod"] = mod
    return terms


def roll_terms(
    state: State, combatant: Combatant, own: Terms, scope: Scope | None = None, mod: int = 0, standing: bool = True
) -> Terms:
    """Return a roll's own terms with all its modifiers. Zeros are left out."""
    return with_modifiers(state, combatant, nonzero(own), scope, mod, standing)


def stat_terms(combatant: Combatant, stat: Stat | None, skill: str | None = None) -> Terms:
    """Return what a stat and a skill add to a roll, with no zeros (1.1). The sheet caches the result."""
    sheet = combatant.sheet
    terms = sheet.known_terms.get((stat, skill))
    if terms is None:
        terms = {}
        if stat is not None:
            terms[stat] = getattr(sheet, stat)
        if skill is not None:
            terms[f"skill:{skill}"] = sheet.skills.get(skill, 0)
        terms = nonzero(terms)
        sheet.known_terms[stat, skill] = terms
    return terms


def rank_terms(rules: HouseRules, rank: Rank | None) -> Terms:
    """Return the bonus for a rank of strength or toughness. No rank is ordinary (11.2)."""
    rank = rank or "ordinary"
    return {f"rank:{rank}": rules.rank_bonus[RANKS.index(rank)]}


def needed_to_defend(rules: HouseRules, attack_total: int) -> int:
    """Return the lowest total that a defender needs against an attacker's total (1.2)."""
    if rules.ties == "defender":
        return attack_total
    return attack_total + 1


def check_terms(state: State, who: int, aptitude: StatAndSkill, mod: int = 0) -> Terms:
    combatant = state[who]
    return roll_terms(state, combatant, stat_terms(combatant, aptitude.stat, aptitude.skill), "check", mod)


def check_needs(command: Check | Stunt) -> int:
    if command.needs is None:
        return TARGET_NUMBER
    return command.needs


@rule
def make_check(step: Step, command: Check) -> None:
    """Roll a check for each one named, against a number (1.1) or against an opponent (1.2)."""
    aptitude = command.ability
    opponent = command.opponent[0] if command.opponent else None
    step.record(Checked(command.who, aptitude.stat, aptitude.skill, opponent))
    step.require_in_play(*command.who)
    terms = {who: check_terms(step.state, who, aptitude, command.mod) for who in command.who}
    if command.opponent is None:
        for who in command.who:
            step.check(who, "check", terms[who], check_needs(command))
    else:
        _roll_opposed_check(step, command.who, terms, *command.opponent)


def _roll_opposed_check(
    step: Step, rollers: Who, terms: dict[int, Terms], opponent: int, aptitude: StatAndSkill
) -> None:
    """Roll for each of `rollers`, then once for the opponent, who defends against them all (1.2)."""
    step.require_in_play(opponent)
    rules = step.state.rules
    rolls = [step.roll(who, "check", terms[who]) for who in rollers]
    needs = needed_to_defend(rules, max(roll.total for roll in rolls))
    defence = step.roll(opponent, "check", check_terms(step.state, opponent, aptitude), needs)
    step.judge(defence, defence.total >= needs)
    for roll in rolls:
        step.judge(roll, defence.total < needed_to_defend(rules, roll.total))


@rule
def roll_freely(step: Step, command: FreeRoll) -> None:
    roll_total(step, command.dice, command.bonus, command.formula)


def roll_total(step: Step, dice: tuple[int, ...], bonus: int, formula: str) -> int:
    """Roll a formula and return its total. `dice` has the sides of each die, negative for one that is subtracted."""
    total = bonus
    faces = []
    for sides in dice:
        if sides > 0:
            # The sum so far is this die's modifier, so that the last die's total is the result.
            terms = {"mod": total} if total else {}
            face = step.roll(None, "free", terms, sides=sides).die
        else:
            face = -step.roll(None, "free", {}, sides=-sides).die
        faces.append(face)
        total += face
    step.record(RolledFreely(formula, tuple(faces), total))
    return total
