"""What a simulation's tally says, as numbers, and any one of its fights as commands."""

from typing import Any

from msgspec.structs import replace

from tracker.analysis.playout import NOBODY, RISKS, STALEMATE, Playout, Tally, fight_dice, needs_dropping_out
from tracker.analysis.simulation import interval
from tracker.dice import Called, GivenDice
from tracker.fight.commands import Command, End
from tracker.fight.state import Combatant, State


def fighters(state: State) -> list[Combatant]:
    return [one for one in state.everyone() if one.condition != "dead" and (not one.away or one.owner is not None)]


def results_of(state: State, tally: Tally) -> list[str]:
    return [*state.teams_standing(), *([NOBODY] if tally.results[NOBODY] else []), STALEMATE]


def mean_rounds(tally: Tally) -> float:
    return sum(rounds * count for rounds, count in tally.rounds.items()) / tally.fights


def mean_deaths(state: State, tally: Tally, team: str) -> float:
    return sum(tally.risks[one.id, "death"] for one in state.roster if state.team(one) == team) / tally.fights


def forecast_json(state: State, tally: Tally) -> dict[str, Any]:
    def estimate(count: int) -> dict[str, Any]:
        low, high = interval(count, tally.fights)
        return {"count": count, "chance": count / tally.fights, "low": round(low, 5), "high": round(high, 5)}

    teams = [result for result in results_of(state, tally) if result not in (STALEMATE, NOBODY)]
    return {
        "fights": tally.fights,
        "wins": {team: estimate(tally.results[team]) for team in teams},
        "stalemates": estimate(tally.results[STALEMATE]),
        "nobody_standing": estimate(tally.results[NOBODY]),
        "rounds": {str(rounds): count for rounds, count in sorted(tally.rounds.items())},
        "combatants": {
            one.name: {"tactics": one.sheet.tactics, **{risk: estimate(tally.risks[one.id, risk]) for risk in RISKS}}
            for one in fighters(state)
        },
        "usual_down_after": bool(needs_dropping_out(state)),
        "examples": {result.strip(): tally.examples[result] for result in sorted(tally.examples)},
    }


def fight_commands(state: State, seed: int, number: int) -> list[Command]:
    """The commands, each with its dice, that play one of the simulated fights from this state."""
    dice = fight_dice(seed, number, keeps_faces=True)
    commands = [
        replace(command, given=GivenDice(tuple(map(Called, dice.take_faces()))))
        for command, _step in Playout(state, dice).steps()
    ]
    return [*commands, End()]
