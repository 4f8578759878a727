"""Exact odds of a command, combined stage by stage from the same functions that decide its rolls."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from math import prod
from typing import Any

from tracker.analysis.odds.attacks import attack_odds
from tracker.analysis.odds.casts import cast_odds, resist_chance
from tracker.analysis.odds.damage import Chances, Odds, Victim, chances_from, reaches, totals
from tracker.analysis.odds.paths import D20, Faces
from tracker.analysis.odds.ranking import is_helpful, outcome_of_effect
from tracker.analysis.odds.turn_end import hold_chance, shake_off_chance, turn_end_odds
from tracker.dice import NoDice
from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.fight.definitions import Affliction
from tracker.fight.kinds import Reflex
from tracker.fight.state import Combatant, State
from tracker.messages import Message
from tracker.rules import contest, fear, grenades, rolls
from tracker.rules.decide import refusal_of
from tracker.rules.step import Step
from tracker.rules.tables import PANIC_FORMS

__all__ = ["has_odds", "hold_chance", "odds_of", "resist_chance", "shake_off_chance"]


def _success(chance: Fraction) -> Chances:
    return chances_from([("success", chance), ("failure", 1 - chance)])


def _all_hold(state: State, one: Combatant, reflexes: tuple[Reflex, ...], faces: Faces) -> Chances:
    return _success(prod((hold_chance(state, one, reflex, faces) for reflex in reflexes), start=Fraction(1)))


def _hold_odds(step: Step, command: c.Hold, faces: Faces) -> Odds:
    """That all it is to hold back will hold at the end of its turn."""
    return Odds({who: _all_hold(step.state, step[who], command.reflexes, faces) for who in command.who})


def _cloud_odds(state: State, command: c.Throw | c.Blast, zones: tuple[str, ...]) -> Odds:
    """All who are there breathe it, unless they are immune."""
    name = state.scenario.grenade[command.grenade].effect or command.grenade
    odds = Odds({who: {"unharmed": Fraction(1)} for who in command.targets})
    for one in state.lineup():
        if one.in_play and one.sheet.zone in zones:
            odds.outcomes[one.id] = {"unharmed" if state.is_immune(one, name) else outcome_of_effect(name): Fraction(1)}
    if is_helpful(state.scenario, state.scenario.effect_from(Affliction(name))):
        odds.helpful.add(outcome_of_effect(name))
    return odds


def _danger_odds(step: Step, command: c.Throw | c.Blast | c.Hurt, faces: Faces) -> Odds:
    if not isinstance(command, c.Hurt) and (zones := grenades.cloud_zones(step.state, command)):
        return _cloud_odds(step.state, command, zones)
    blow, victims = grenades.declare_danger(step, command)
    return Odds(
        {
            who: Victim(step.state, who, faces).single_blow(blow) if who in victims else {"unharmed": Fraction(1)}
            for who in (command.who if isinstance(command, c.Hurt) else command.targets)
        }
    )


def _fear_odds(step: Step, command: c.Fear, faces: Faces) -> Odds:
    odds = Odds({who: {"unharmed": Fraction(1)} for who in command.who})
    for who in fear.declare_fear(step, command):
        steady = reaches(faces, fear.fear_terms(step.state, step[who], command.mod))
        forms = ["unharmed" if step.state.is_immune(step[who], form) else form for form in PANIC_FORMS]
        odds.outcomes[who] = chances_from(
            [("unharmed", steady), *((form, (1 - steady) / len(forms)) for form in forms)]
        )
    return odds


def _check_odds(step: Step, command: c.Check, faces: Faces) -> Odds:
    state = step.state
    terms = {who: rolls.check_terms(state, who, command.ability, command.mod) for who in command.who}
    if command.opponent is None:
        return Odds({who: _success(reaches(faces, terms[who], rolls.check_needs(command))) for who in terms})
    answers = totals(faces, rolls.check_terms(state, *command.opponent))
    # For each total of the opponent's, the chance that each of the others beats it.
    beats = {
        who: [
            Fraction(sum(answer < rolls.to_withstand(state.rules, total) for total in totals(faces, its)), len(faces))
            for answer in answers
        ]
        for who, its in terms.items()
    }
    odds = Odds({who: _success(sum(chances, Fraction()) / len(faces)) for who, chances in beats.items()})
    withstands_all = [
        prod((1 - chance for chance in column), start=Fraction(1)) for column in zip(*beats.values(), strict=True)
    ]
    odds.outcomes[command.opponent[0]] = _success(sum(withstands_all, Fraction()) / len(faces))
    return odds


def _contest_odds(step: Step, command: c.Contest, faces: Faces) -> Odds:
    terms = contest.declare_contest(step, command)
    scores = [_team_scores([totals(faces, terms[who]) for who in party]) for party in command.parties]
    odds = Odds()
    for party, own in zip(command.parties, scores, strict=True):
        rivals = [rival for rival in scores if rival is not own]
        wins = sum(
            ways * prod(sum(count for other, count in rival.items() if other < score) for rival in rivals)
            for score, ways in own.items()
        )
        odds.outcomes |= dict.fromkeys(party, _success(Fraction(wins, len(faces) ** len(terms))))
    return odds


def _team_scores(members: list[list[int]]) -> Counter[int]:
    """In how many ways a team makes each score."""
    scores: Counter[int] = Counter()
    lower = 0
    for best in sorted({total for member in members for total in member}):
        at_most = prod(sum(total <= best for total in member) for member in members)
        scores[contest.team_score(best, len(members))] = at_most - lower
        lower = at_most
    return scores


_ODDS: dict[type[c.Command], Callable[[Step, Any, Faces], Odds]] = {
    c.Attack: attack_odds,
    c.Cast: cast_odds,
    c.Throw: _danger_odds,
    c.Blast: _danger_odds,
    c.Hurt: _danger_odds,
    c.Fear: _fear_odds,
    c.Check: _check_odds,
    c.Contest: _contest_odds,
    c.Hold: _hold_odds,
    c.Next: turn_end_odds,
}


def has_odds(command: c.Command) -> bool:
    return type(command) in _ODDS


def odds_of(state: State, command: c.Command, faces: Faces = D20) -> Odds:
    """Raises CommandError where the command itself would be refused."""
    if not has_odds(command):
        reason = Message(
            "This command leaves nothing to chance. "
            "Ask about attack, cast, throw, blast, hurt, fear, check, contest, hold or next."
        )
        raise CommandError("no-odds", reason)
    refusal = refusal_of(state, command)
    if refusal:
        raise refusal
    return _ODDS[type(command)](Step(state, NoDice(), command.force), command, faces)
