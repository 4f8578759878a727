"""Every way that a short stage of the rules can go, found by playing it once for each kind of face."""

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

Stage = Callable[[Step], object]


class Path(NamedTuple):
    faces: tuple[int, ...] = ()
    # Its chance is `ways` in `out_of`.
    ways: int = 1
    out_of: int = 1


def _kinds_of_face(rules: HouseRules, request: DieRequest, faces: Faces) -> list[list[int]]:
    """The faces that mean the same. A stage has no opposed roll and no grenade, so this is all that a total tells."""
    modifier = sum(request.terms.values())
    needs = request.needs
    kinds: dict[Hashable, list[int]] = {}
    for face in faces:
        if request.kind == "damage":
            meaning: Hashable = read_table(None, table_total(rules, face, face + modifier))
        else:
            meaning = face if needs is None else face + modifier >= needs
        kinds.setdefault(meaning, []).append(face)
    return list(kinds.values())


class _Forking:
    """Dice that follow a path. Past its end they take one fork, and leave the others to be walked."""

    def __init__(self, rules: HouseRules, d20: Faces, path: Path, to_walk: list[Path]) -> None:
        self._rules = rules
        self._d20 = d20
        self.path = path
        self._to_walk = to_walk
        self._ahead = iter(path.faces)

    def face(self, request: DieRequest) -> int:
        face = next(self._ahead, None)
        if face is not None:
            return face
        sides = self._d20 if request.sides == len(D20) else range(1, request.sides + 1)
        faces, ways, out_of = self.path
        kinds = _kinds_of_face(self._rules, request, sides)
        self.path, *others = (Path((*faces, kind[0]), ways * len(kind), out_of * len(sides)) for kind in kinds)
        self._to_walk += others
        return self.path.faces[-1]


def walk(state: State, stage: Stage, faces: Faces) -> Iterator[tuple[Step, Path]]:
    to_walk = [Path()]
    while to_walk:
        dice = _Forking(state.rules, faces, to_walk.pop(), to_walk)
        stage(step := Step(state, dice))
        yield step, dice.path
