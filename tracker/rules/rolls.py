"""Section 1: what goes into a roll, who wins one, and checks."""

from tracker.fight.commands import Aptitude, Check, FreeRoll
from tracker.fight.conditions import SIGHT_EFFECTS
from tracker.fight.definitions import HouseRules
from tracker.fight.facts.deeds import Checked, RolledFreely
from tracker.fight.kinds import RANKS, TARGET_NUMBER, Rank, Scope, Severity, Stat, Terms
from tracker.fight.state import Combatant, State
from tracker.rules.step import Step, rule


def penalised_wound(rules: HouseRules, one: Combatant) -> Severity | None:
    """The worst wound for which the house rules name a penalty."""
    if not rules.wound_penalty:
        return None
    wounds = [wound for wound in one.wounds if wound.severity in rules.wound_penalty]
    if not wounds:
        return None
    return max(wounds, key=lambda wound: wound.rank).severity


def standing_terms(rules: HouseRules, one: Combatant) -> Terms:
    """The worst sight penalty, every other effect on all rolls, and the worst wound."""
    terms: Terms = {}
    sight: tuple[int, str] | None = None
    for effect in one.effects:
        if not effect.mod or not (mod := effect.general_mod):
            continue
        if effect.name not in SIGHT_EFFECTS:
            terms[f"effect:{effect.name}"] = mod
        elif sight is None or mod < sight[0]:
            sight = mod, effect.name
    if sight is not None:
        terms[f"effect:{sight[1]}"] = sight[0]
    if one.wounds and (severity := penalised_wound(rules, one)):
        terms[f"wound:{severity}"] = rules.wound_penalty[severity]
    return terms


def standing_modifier(rules: HouseRules, one: Combatant) -> int:
    return sum(standing_terms(rules, one).values())


def nonzero(terms: Terms) -> Terms:
    return {name: value for name, value in terms.items() if value}


def with_modifiers(
    state: State, one: Combatant, own: Terms, scope: Scope | None, mod: int, standing: bool = True
) -> Terms:
    """With all that the roller's state and the GM add. Rolls share their terms, so none are changed in place."""
    rules = state.scenario.rules
    if not (one.effects or mod or rules.wound_penalty):
        return own
    terms = own | standing_terms(rules, one) if standing else own.copy()
    for effect in one.effects if scope is not None else ():
        for run in effect.each_run:
            term = f"effect:{effect.name}"
            if run.on == scope and run.mod and abs(run.mod) >= abs(terms.get(term, 0)):
                terms[term] = run.mod
    if mod:
        terms["mod"] = mod
    return terms


def roll_terms(
    state: State, one: Combatant, own: Terms, scope: Scope | None = None, mod: int = 0, standing: bool = True
) -> Terms:
    """A roll's own terms and its modifiers. Zeros are left out."""
    return with_modifiers(state, one, nonzero(own), scope, mod, standing)


def ability_terms(one: Combatant, stat: Stat | None, skill: str | None = None) -> Terms:
    """With no zeros."""
    sheet = one.sheet
    terms = sheet.known_terms.get((stat, skill))
    if terms is None:
        of_stat: Terms = {} if stat is None else {stat: getattr(sheet, stat)}
        of_skill = {} if skill is None else {f"skill:{skill}": sheet.skills.get(skill, 0)}
        terms = sheet.known_terms[stat, skill] = nonzero(of_stat | of_skill)
    return terms


def rank_terms(rules: HouseRules, rank: Rank | None) -> Terms:
    rank = rank or "ordinary"
    return {f"rank:{rank}": rules.rank_bonus[RANKS.index(rank)]}


def to_withstand(rules: HouseRules, attack_total: int) -> int:
    """The lowest total that a defender needs against this one."""
    if rules.ties == "defender":
        return attack_total
    return attack_total + 1


def check_terms(state: State, who: int, ability: Aptitude, mod: int = 0) -> Terms:
    one = state[who]
    return roll_terms(state, one, ability_terms(one, ability.stat, ability.skill), "check", mod)


def check_needs(command: Check) -> int:
    if command.needs is None:
        return TARGET_NUMBER
    return command.needs


@rule
def make_check(step: Step, command: Check) -> None:
    ability = command.ability
    opponent = command.opponent[0] if command.opponent else None
    step.record(Checked(command.who, ability.stat, ability.skill, opponent))
    step.require_in_play(*command.who)
    terms = {who: check_terms(step.state, who, ability, command.mod) for who in command.who}
    if command.opponent is None:
        for who in command.who:
            step.check(who, "check", terms[who], check_needs(command))
        return
    opponent, its_ability = command.opponent
    step.require_in_play(opponent)
    rules = step.state.rules
    rolls = [step.roll(who, "check", terms[who]) for who in command.who]
    needs = to_withstand(rules, max(roll.total for roll in rolls))
    answer = step.roll(opponent, "check", check_terms(step.state, opponent, its_ability), needs)
    step.judge(answer, answer.total >= needs)
    for roll in rolls:
        step.judge(roll, answer.total < to_withstand(rules, roll.total))


@rule
def roll_freely(step: Step, command: FreeRoll) -> None:
    roll_total(step, command.dice, command.bonus, command.formula)


def roll_total(step: Step, dice: tuple[int, ...], bonus: int, formula: str) -> int:
    """Each die's total runs on from those before it, so that the last one's is the result."""
    total = bonus
    faces = []
    for die in dice:
        if die > 0:
            face = step.roll(None, "free", {"mod": total} if total else {}, sides=die).total - total
        else:
            face = -step.roll(None, "free", {}, sides=-die).total
        faces.append(face)
        total += face
    step.record(RolledFreely(formula, tuple(faces), total))
    return total
