"""Turn a simulation's tally into numbers, and any one of its fights into commands."""

from typing import Any

from msgspec.structs import replace

from tracker.analysis.sides import teams_left
from tracker.analysis.simulation.losses import WhyLost, why_lost
from tracker.analysis.simulation.playout import (
    ENDED,
    NO_WINNER,
    NOBODY,
    RISKS,
    STALEMATE,
    Fighter,
    Playout,
    Tally,
    as_simulated,
    assumed_rules,
    fight_dice,
    fighter_of,
    needs_down_after,
)
from tracker.analysis.simulation.running import interval
from tracker.dice import Called, GivenDice
from tracker.fight.commands import Command, End
from tracker.fight.state import State


def fighters(state: State, tally: Tally | None = None) -> list[Fighter]:
    """List those who are there or expected, and then whoever else joined in any of the fights."""
    by_name = {}
    for combatant in state.everyone():
        is_expected = not combatant.away or combatant.owner is not None or combatant.sheet.arrives
        if is_expected and combatant.condition != "dead":
            by_name[combatant.name] = fighter_of(state, combatant, combatant.id)
    if tally:
        for newcomer in sorted(tally.joined, key=_by_name_and_number):
            if all(newcomer.key != known.key for known in by_name.values()):
                by_name.setdefault(newcomer.name, newcomer)
    return list(by_name.values())


def fighter_groups(state: State, tally: Tally) -> list[list[Fighter]]:
    """List the fighters with the copies of one template together."""
    groups: dict[tuple[str, ...], list[Fighter]] = {}
    for fighter in fighters(state, tally):
        groups.setdefault((fighter.team, *fighter.group), []).append(fighter)
    return list(groups.values())


def mean_risk(tally: Tally, copies: list[Fighter], risk: str) -> int:
    """Count the fights in which one of these copies meets a risk, on average. One who never joined is left out."""
    met = sum(tally.risks[fighter.key, risk] for fighter in copies)
    if len(copies) == 1:
        return met
    chances = sum(tally.added[fighter.key] if isinstance(fighter.key, str) else tally.fights for fighter in copies)
    return min(tally.fights, round(met * tally.fights / chances))


def _by_name_and_number(fighter: Fighter) -> tuple[object, ...]:
    """Return a sort key that puts Guard 2 before Guard 10."""
    return fighter.name.rstrip("0123456789"), len(fighter.name), *fighter[1:]


def results_of(state: State, tally: Tally) -> list[str]:
    """List the results to report: each team's win, `NOBODY` and `ENDED` if they happened, and `STALEMATE`."""
    winners = sorted(set(tally.results) - set(NO_WINNER))
    results = list(dict.fromkeys([*teams_left(state), *winners]))
    results += [result for result in (NOBODY, ENDED) if tally.results[result]]
    results.append(STALEMATE)
    return results


def mean_rounds(tally: Tally) -> float:
    return sum(rounds * count for rounds, count in tally.rounds.items()) / tally.fights


def mean_deaths(state: State, tally: Tally, team: str) -> float:
    members = (fighter for fighter in fighters(state, tally) if fighter.team == team)
    return sum(tally.risks[fighter.key, "death"] for fighter in members) / tally.fights


def estimate_json(count: int, fights: int) -> dict[str, Any]:
    """Describe a chance with its 95% interval."""
    low, high = interval(count, fights)
    return {"count": count, "chance": count / fights, "low": round(low, 5), "high": round(high, 5)}


def _loss_json(why: WhyLost) -> dict[str, Any]:
    return {**why._asdict(), "means": why.means and why.means._asdict()}


def forecast_json(state: State, tally: Tally) -> dict[str, Any]:
    def estimate(count: int) -> dict[str, Any]:
        return estimate_json(count, tally.fights)

    teams = [result for result in results_of(state, tally) if result not in NO_WINNER]
    reasons = {team: why_lost(tally.losses, team) for team in teams}
    return {
        "fights": tally.fights,
        "wins": {team: estimate(tally.results[team]) for team in teams},
        "stalemates": estimate(tally.results[STALEMATE]),
        "nobody_standing": estimate(tally.results[NOBODY]),
        "ended": estimate(tally.results[ENDED]),
        "goals": {goal.name: {"side": goal.side, **estimate(tally.goals[goal.name])} for goal in state.scenario.goal},
        "losses": {team: _loss_json(why) for team, why in reasons.items() if why},
        "groups": [
            {
                "name": copies[0].group[0],
                "members": [fighter.name for fighter in copies],
                **{risk: estimate(mean_risk(tally, copies, risk)) for risk in RISKS},
            }
            for copies in fighter_groups(state, tally)
            if len(copies) > 1
        ],
        "rounds": {str(rounds): count for rounds, count in sorted(tally.rounds.items())},
        "combatants": {
            fighter.name: {
                "tactics": fighter.tactics,
                **{risk: estimate(tally.risks[fighter.key, risk]) for risk in RISKS},
            }
            for fighter in fighters(state, tally)
        },
        "usual_down_after": needs_down_after(state),
        "examples": {result.strip(): tally.examples[result] for result in sorted(tally.examples)},
    }


def fight_commands(state: State, seed: int, number: int) -> list[Command]:
    """List the commands, each with its dice, that play one of the simulated fights from this state."""
    commands = []
    set_rules = assumed_rules(state)
    if set_rules is not None:
        commands.append(set_rules)
    dice = fight_dice(seed, number)
    playout = Playout(as_simulated(state), dice)
    for command in playout.commands():
        faces = tuple(map(Called, dice.take_faces()))
        commands.append(replace(command, given=GivenDice(faces)))
    if not playout.state.ended:
        commands.append(End())
    return commands
