"""Turn a simulation's tally into numbers, and any one of its fights into commands."""

from typing import Any

from msgspec.structs import replace

from tracker.analysis.sides import teams_left
from tracker.analysis.simulation.playout import (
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


def _by_name_and_number(fighter: Fighter) -> tuple[object, ...]:
    """Return a sort key that puts Guard 2 before Guard 10."""
    return fighter.name.rstrip("0123456789"), len(fighter.name), *fighter[1:]


def results_of(state: State, tally: Tally) -> list[str]:
    """List the results to report: each team's win, `NOBODY` if that happened, and `STALEMATE`."""
    winners = sorted(set(tally.results) - {NOBODY, STALEMATE})
    results = list(dict.fromkeys([*teams_left(state), *winners]))
    if tally.results[NOBODY]:
        results.append(NOBODY)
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


def forecast_json(state: State, tally: Tally) -> dict[str, Any]:
    def estimate(count: int) -> dict[str, Any]:
        return estimate_json(count, tally.fights)

    teams = [result for result in results_of(state, tally) if result not in (STALEMATE, NOBODY)]
    return {
        "fights": tally.fights,
        "wins": {team: estimate(tally.results[team]) for team in teams},
        "stalemates": estimate(tally.results[STALEMATE]),
        "nobody_standing": estimate(tally.results[NOBODY]),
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
