"""What a simulation's tally says, as numbers, and any one of its fights as commands."""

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
    fighter,
    needs_dropping_out,
)
from tracker.analysis.simulation.running import interval
from tracker.dice import Called, GivenDice
from tracker.fight.commands import Command, End
from tracker.fight.state import State


def fighters(state: State, tally: Tally | None = None) -> list[Fighter]:
    """Those who are there or expected, and then whoever else joined in any of the fights."""
    expected = (one for one in state.everyone() if not one.away or one.owner is not None or one.sheet.arrives)
    found = {one.name: fighter(state, one, one.id) for one in expected if one.condition != "dead"}
    for each in sorted(tally.joined if tally else (), key=_by_name_and_number):
        if all(each.key != known.key for known in found.values()):
            found.setdefault(each.name, each)
    return list(found.values())


def _by_name_and_number(one: Fighter) -> tuple[object, ...]:
    return one.name.rstrip("0123456789"), len(one.name), *one[1:]


def results_of(state: State, tally: Tally) -> list[str]:
    teams = dict.fromkeys([*teams_left(state), *sorted(set(tally.results) - {NOBODY, STALEMATE})])
    return [*teams, *([NOBODY] if tally.results[NOBODY] else []), STALEMATE]


def mean_rounds(tally: Tally) -> float:
    return sum(rounds * count for rounds, count in tally.rounds.items()) / tally.fights


def mean_deaths(state: State, tally: Tally, team: str) -> float:
    return sum(tally.risks[one.key, "death"] for one in fighters(state, tally) if one.team == team) / tally.fights


def estimate_json(count: int, fights: int) -> dict[str, Any]:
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
            one.name: {"tactics": one.tactics, **{risk: estimate(tally.risks[one.key, risk]) for risk in RISKS}}
            for one in fighters(state, tally)
        },
        "usual_down_after": needs_dropping_out(state),
        "examples": {result.strip(): tally.examples[result] for result in sorted(tally.examples)},
    }


def fight_commands(state: State, seed: int, number: int) -> list[Command]:
    """The commands, each with its dice, that play one of the simulated fights from this state."""
    dice = fight_dice(seed, number)
    playout = Playout(as_simulated(state), dice)
    commands = [
        replace(command, given=GivenDice(tuple(map(Called, dice.take_faces())))) for command in playout.commands()
    ]
    return [*filter(None, [assumed_rules(state)]), *commands, *([] if playout.state.ended else [End()])]
