"""Fold a run of non-players' moves, with the turns between them, into one line for each destination."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tracker.fight.facts import deeds, flow
from tracker.fight.state import State
from tracker.text.language.labels import zone_noun
from tracker.text.narration.base import TELLERS
from tracker.text.narration.together import moves_line
from tracker.text.players.fact_filter import Scene
from tracker.text.render.spans import Paragraph

# A move, with the public state just after it.
_Move = tuple[deeds.Moved, State]


class ToldStep(NamedTuple):
    """What the players are told of one step."""

    lines: list[Paragraph]
    # Whether it tells nothing but non-players' moves and turns.
    may_fold: bool
    moves: list[_Move]
    # Whether its lines begin with the heading of a turn or a round.
    has_heading: bool = False

    @property
    def turn_lines(self) -> list[Paragraph]:
        """The headings of the turns that begin in a step that may fold."""
        return self.lines[len(self.moves) :]


def told_step(scenes: Sequence[Scene], lines: list[Paragraph]) -> ToldStep:
    moves: list[_Move] = []
    told = [(fact, state) for fact, state in scenes if type(fact) in TELLERS]
    for fact, state in told:
        if not isinstance(fact, deeds.Moved | flow.TurnStarted) or state[fact.who].sheet.player:
            first_fact, _state = told[0]
            has_heading = isinstance(first_fact, flow.TurnStarted | flow.RoundStarted)
            return ToldStep(lines, not lines, [], has_heading)
        if isinstance(fact, deeds.Moved):
            moves.append((fact, state))
    return ToldStep(lines, True, moves)


def run_around(told: Callable[[int], ToldStep], place: int, places: range) -> list[int]:
    """List the steps with a move in the run that this step belongs to. A run does not reach beyond `places`."""
    first = place
    while first - 1 in places and told(first - 1).may_fold:
        first -= 1
    last = place
    while last + 1 in places and told(last + 1).may_fold:
        last += 1
    return [other for other in range(first, last + 1) if told(other).moves]


def folded_lines(told: Callable[[int], ToldStep], place: int, places: range) -> list[Paragraph]:
    """Return a step's lines. The last move of a run tells the whole run, and the steps before it tell nothing."""
    step = told(place)
    if not step.lines or step.has_heading:
        return step.lines
    if not step.may_fold:
        return [*_folded_heading(told, place, places), *step.lines]
    run = run_around(told, place, places)
    moves = [move for other in run for move in told(other).moves]
    if len(moves) < 2 or not run[0] <= place <= run[-1]:
        return step.lines
    if place < run[-1]:
        return []
    # The line of a turn that begins after the last move stays.
    return [*_lines_by_destination(moves), *step.turn_lines]


def _folded_heading(told: Callable[[int], ToldStep], place: int, places: range) -> list[Paragraph]:
    """Return the heading of the turn that a deed is done in, if a run of moves just before the deed has hidden it."""
    earlier = place - 1
    while earlier in places and told(earlier).may_fold:
        headings = told(earlier).turn_lines
        if headings:
            is_hidden = not folded_lines(told, earlier, places)
            return headings[-1:] if is_hidden else []
        earlier -= 1
    return []


def _lines_by_destination(moves: Sequence[_Move]) -> list[Paragraph]:
    """Tell where each mover ended up, with a line for each zone and one for those whose zone is not told."""
    last_moves = {}
    for move, state in moves:
        zone = move.zone
        if zone is None and move.who in last_moves:
            # It moved about within the zone that it had come to.
            zone = state[move.who].sheet.zone
        last_moves[move.who] = (zone, state)
    movers: dict[str | None, list[str]] = {}
    for who, (zone, state) in last_moves.items():
        destination = None if zone is None else zone_noun(state.scenario, zone)
        movers.setdefault(destination, []).append(state[who].noun)
    return [Paragraph(moves_line(names, destination)) for destination, names in movers.items()]
