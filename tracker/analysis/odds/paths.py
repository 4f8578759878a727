"""List every path that the dice can take through a short stage of the rules.

The stage is played once for each path. Faces that mean the same are played only once: a roll that needs 15 has two
paths, a failure with a weight of 14 out of 20 and a success with 6 out of 20.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from tracker.dice import DieRequest
from tracker.fight.definitions import HouseRules
from tracker.fight.state import State
from tracker.rules.step import Step
from tracker.rules.tables import read_table, table_total

# The faces of a d20. Tests use dice with a few, whose every path through a long attack can be walked.
Faces = Sequence[int]
D20: Faces = range(1, 21)

# A part of the rules that rolls a few dice, such as one condition at the end of a turn.
Stage = Callable[[Step], object]


class Path(NamedTuple):
    """The faces rolled so far. The chance of these, or of others that mean the same, is `weight` in `out_of`."""

    faces: tuple[int, ...] = ()
    weight: int = 1
    out_of: int = 1


def _group_faces(rules: HouseRules, request: DieRequest, faces: Faces) -> list[list[int]]:
    """Group the faces that mean the same. A stage has no opposed roll and no grenade, so a total tells no more."""
    modifier = sum(request.terms.values())
    groups: dict[Hashable, list[int]] = {}
    for face in faces:
        meaning: Hashable
        if request.kind == "damage":
            meaning = read_table(None, table_total(rules, face, face + modifier))
        elif request.needs is None:
            meaning = face
        else:
            meaning = face + modifier >= request.needs
        groups.setdefault(meaning, []).append(face)
    return list(groups.values())


class _ForkingDice:
    """Dice that follow a path. Past its end they take the first fork, and add the others to `to_walk`."""

    def __init__(self, rules: HouseRules, d20: Faces, path: Path, to_walk: list[Path]) -> None:
        self._rules = rules
        self._d20 = d20
        self.path = path
        self._to_walk = to_walk
        self._faces_left = iter(path.faces)

    def face(self, request: DieRequest) -> int:
        face = next(self._faces_left, None)
        if face is not None:
            return face
        sides = self._d20 if request.sides == len(D20) else range(1, request.sides + 1)
        faces, weight, out_of = self.path
        groups = _group_faces(self._rules, request, sides)
        forks = [Path((*faces, group[0]), weight * len(group), out_of * len(sides)) for group in groups]
        self.path = forks[0]
        self._to_walk.extend(forks[1:])
        return self.path.faces[-1]


def walk(state: State, stage: Stage, faces: Faces) -> Iterator[tuple[Step, Path]]:
    """Play the stage along every path, and yield each finished step with its path."""
    to_walk = [Path()]
    while to_walk:
        dice = _ForkingDice(state.rules, faces, to_walk.pop(), to_walk)
        step = Step(state, dice)
        stage(step)
        yield step, dice.path
