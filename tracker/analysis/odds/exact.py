"""`odds_of`, and the odds of the simpler commands: grenades, fear, checks, stunts, contests and holds."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from math import prod
from typing import Any

from tracker.analysis.odds.attacks import attack_odds
from tracker.analysis.odds.casts import cast_odds, resist_chance
from tracker.analysis.odds.damage import Chances, Odds, Victim, chance_to_reach, chances_from, totals
from tracker.analysis.odds.paths import D20, Faces
from tracker.analysis.odds.ranking import is_helpful, outcome_of_effect
from tracker.analysis.odds.reactions import add_reactions
from tracker.analysis.odds.turn_end import hold_chance, shake_off_chance, turn_end_odds
from tracker.dice import NoDice
from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.fight.definitions import EffectToGive
from tracker.fight.kinds import Terms
from tracker.fight.state import State
from tracker.messages import Message
from tracker.rules import contest, fear, grenades, moving, rolls, stunts
from tracker.rules.decide import refusal_of
from tracker.rules.step import Step
from tracker.rules.tables import PANIC_FORMS

__all__ = ["has_odds", "hold_chance", "odds_of", "own_odds", "resist_chance", "shake_off_chance"]


def _success_or_failure(chance: Fraction) -> Chances:
    return chances_from([("success", chance), ("failure", 1 - chance)])


def _hold_odds(step: Step, command: c.Hold, faces: Faces) -> Odds:
    """Return the odds that each combatant holds back all the reflexes at the end of its turn."""
    odds = Odds()
    for who in command.who:
        chances = (hold_chance(step.state, step[who], reflex, faces) for reflex in command.reflexes)
        odds.outcomes[who] = _success_or_failure(prod(chances, start=Fraction(1)))
    return odds


def _cloud_odds(state: State, command: c.Throw | c.Blast, zones: tuple[str, ...]) -> Odds:
    """Return a cloud's odds, which are certain: all in its zones breathe it, unless they are immune."""
    name = state.scenario.grenade[command.grenade].effect or command.grenade
    odds = Odds({who: {"unharmed": Fraction(1)} for who in command.targets})
    for combatant in state.lineup():
        if combatant.in_play and combatant.sheet.zone in zones:
            outcome = "unharmed" if state.is_immune(combatant, name) else outcome_of_effect(name)
            odds.outcomes[combatant.id] = {outcome: Fraction(1)}
    if is_helpful(state.scenario, state.scenario.effect_from(EffectToGive(name))):
        odds.helpful.add(outcome_of_effect(name))
    return odds


def _damage_odds(step: Step, command: c.Throw | c.Blast | c.Hurt, faces: Faces) -> Odds:
    """Return the odds of damage that needs no attack roll: a grenade, a mine or a fall."""
    if isinstance(command, c.Hurt):
        targets = command.who
    else:
        targets = command.targets
        zones = grenades.cloud_zones(step.state, command)
        if zones:
            return _cloud_odds(step.state, command, zones)
    damage, exposed = grenades.declare_danger(step, command)
    odds = Odds()
    for who in targets:
        if who in exposed:
            odds.outcomes[who] = Victim(step.state, who, faces).chances_of_damage(damage)
        else:
            odds.outcomes[who] = {"unharmed": Fraction(1)}
    return odds


def _fear_odds(step: Step, command: c.Fear, faces: Faces) -> Odds:
    odds = Odds({who: {"unharmed": Fraction(1)} for who in command.who})
    for who in fear.declare_fear(step, command):
        stays_calm = chance_to_reach(faces, fear.fear_terms(step.state, step[who], command.mod))
        weights = [("unharmed", stays_calm)]
        for form in PANIC_FORMS:
            outcome = "unharmed" if step.state.is_immune(step[who], form) else form
            weights.append((outcome, (1 - stays_calm) / len(PANIC_FORMS)))
        odds.outcomes[who] = chances_from(weights)
    return odds


def _check_odds(step: Step, command: c.Check, faces: Faces) -> Odds:
    terms = {who: rolls.check_terms(step.state, who, command.ability, command.mod) for who in command.who}
    if command.opponent is not None:
        opponent_terms = rolls.check_terms(step.state, *command.opponent)
        return _opposed_check_odds(step.state, terms, command.opponent[0], opponent_terms, faces)
    needs = rolls.check_needs(command)
    return Odds({who: _success_or_failure(chance_to_reach(faces, terms[who], needs)) for who in terms})


def _stunt_odds(step: Step, command: c.Stunt, faces: Faces) -> Odds:
    who, terms = stunts.declare_stunt(step, command)
    odds = Odds({who: _success_or_failure(chance_to_reach(faces, terms, rolls.check_needs(command)))})
    consequence = command.consequence
    if consequence is not None and has_odds(consequence):
        odds.then = own_odds(step.state, consequence, faces)
    return odds


def _opposed_check_odds(
    state: State, terms: dict[int, Terms], opponent: int, opponent_terms: Terms, faces: Faces
) -> Odds:
    """Return the odds of checks against one roll of an opponent, who succeeds only by withstanding them all."""
    opponent_totals = totals(faces, opponent_terms)
    odds = Odds()
    # For each total of the opponent's, the chance that it withstands everyone so far.
    withstands_all = [Fraction(1)] * len(faces)
    for who, own_terms in terms.items():
        needed = [rolls.needed_to_defend(state.rules, total) for total in totals(faces, own_terms)]
        wins = Fraction()
        for index, opponent_total in enumerate(opponent_totals):
            chance = Fraction(sum(opponent_total < needs for needs in needed), len(faces))
            wins += chance
            withstands_all[index] *= 1 - chance
        odds.outcomes[who] = _success_or_failure(wins / len(faces))
    odds.outcomes[opponent] = _success_or_failure(sum(withstands_all, Fraction()) / len(faces))
    return odds


def _contest_odds(step: Step, command: c.Contest, faces: Faces) -> Odds:
    """Return the odds that each party scores more than every other."""
    terms = contest.declare_contest(step, command)
    scores = [_team_scores([totals(faces, terms[who]) for who in party]) for party in command.parties]
    odds = Odds()
    for party, own_scores in zip(command.parties, scores, strict=True):
        rivals = [rival for rival in scores if rival is not own_scores]
        wins = 0
        for score, count in own_scores.items():
            wins += count * prod(_count_below(rival, score) for rival in rivals)
        chances = _success_or_failure(Fraction(wins, len(faces) ** len(terms)))
        odds.outcomes |= dict.fromkeys(party, chances)
    return odds


def _count_below(scores: Counter[int], limit: int) -> int:
    return sum(count for score, count in scores.items() if score < limit)


def _team_scores(members: list[list[int]]) -> Counter[int]:
    """Count the throws that give a team each score, from each member's totals. The best total sets the score."""
    scores: Counter[int] = Counter()
    throws_below = 0
    for best in sorted({total for member in members for total in member}):
        throws_up_to = prod(sum(total <= best for total in member) for member in members)
        scores[contest.team_score(best, len(members))] = throws_up_to - throws_below
        throws_below = throws_up_to
    return scores


_ODDS_BY_COMMAND: dict[type[c.Command], Callable[[Step, Any, Faces], Odds]] = {
    c.Attack: attack_odds,
    c.Cast: cast_odds,
    c.Throw: _damage_odds,
    c.Blast: _damage_odds,
    c.Hurt: _damage_odds,
    c.Fear: _fear_odds,
    c.Check: _check_odds,
    c.Stunt: _stunt_odds,
    c.Contest: _contest_odds,
    c.Hold: _hold_odds,
    c.Next: turn_end_odds,
}


def has_odds(command: c.Command) -> bool:
    return type(command) in _ODDS_BY_COMMAND


def is_watched_move(state: State, command: c.Command) -> bool:
    """Tell whether a command is a move that a reaction may answer. Only such a move has odds."""
    return isinstance(command, c.Move) and bool(moving.watched_stops(state, command))


def odds_of(state: State, command: c.Command, faces: Faces = D20) -> Odds:
    """Return a command's exact odds, with what reactions do to its doer. Raises CommandError as `own_odds` does."""
    if is_watched_move(state, command):
        refusal = refusal_of(state, command)
        if refusal:
            raise refusal
        odds = Odds()
    else:
        odds = own_odds(state, command, faces)
    if isinstance(command, c.Stunt) and command.consequence is not None and odds.then is not None:
        paid = Step(state, NoDice(), command.force)
        stunts.declare_stunt(paid, command)
        add_reactions(paid.state, command.consequence, odds.then, faces)
    else:
        add_reactions(state, command, odds, faces)
    return odds


def own_odds(state: State, command: c.Command, faces: Faces = D20) -> Odds:
    """Return the exact odds of a command alone. Raises CommandError if it has none, or if it would be refused."""
    if not has_odds(command):
        reason = Message(
            "This command leaves nothing to chance. "
            "Ask about attack, cast, throw, blast, hurt, fear, check, stunt, contest, hold or next."
        )
        raise CommandError("no-odds", reason)
    refusal = refusal_of(state, command)
    if refusal:
        raise refusal
    work_out_odds = _ODDS_BY_COMMAND[type(command)]
    return work_out_odds(Step(state, NoDice(), command.force), command, faces)
