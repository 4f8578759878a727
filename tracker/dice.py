"""Where faces come from: the table, or a hash of the die's place in the fight. Nothing here remembers a fight."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from hashlib import blake2b
from math import floor
from random import Random, SystemRandom
from typing import NamedTuple, Protocol

from msgspec import Struct
from msgspec.structs import replace

from tracker.errors import Malformed, Pause
from tracker.messages import Message
from tracker.refs import Id


class DieRequest(Struct, frozen=True, gc=False):
    """One die that the rules need: who rolls what, with which terms, against what."""

    who: int | None
    kind: str
    sides: int
    terms: Mapping[str, int]
    needs: int | None = None
    how: str | None = None


class Called(NamedTuple):
    """A number from the table: the face, or a total that already includes the modifiers."""

    number: int
    is_total: bool = False


# None leaves that die to the tracker.
Given = Sequence[Called | None]


class GivenDice(Struct, frozen=True, omit_defaults=True):
    """The dice that come with a command: `dice`, in the rules' order, and `rolled`, by the id of each roller."""

    in_order: tuple[Called | None, ...] = ()
    by_roller: dict[Id, tuple[Called | None, ...]] = {}


# Saves leave out a default only if it is this very object.
NONE_GIVEN = GivenDice()
DieKey = tuple[int | None, str, int, int]


class Die(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """A die of one command. It belongs to its roller, its kind and its place among those."""

    kind: str
    face: int
    who: int | None = None
    sides: int = 20
    place: int = 0
    # The command as it stands has no use for it, but a correction may.
    spare: bool = False

    @property
    def key(self) -> DieKey:
        return self.who, self.kind, self.sides, self.place


class DieKeys:
    """Numbers a command's dice as they come."""

    def __init__(self) -> None:
        self._counts: dict[tuple[int | None, str, int], int] = {}

    def next(self, who: int | None, kind: str, sides: int) -> DieKey:
        place = self._counts[who, kind, sides] = self._counts.get((who, kind, sides), -1) + 1
        return who, kind, sides, place


class DieWanted(Pause):
    """The rules stopped at a die that the table has yet to give. Run them again with one more answer."""

    def __init__(self, request: DieRequest) -> None:
        self.request = request


class Dice(Protocol):
    def face(self, request: DieRequest) -> int: ...


class SeededDice:
    """The tracker's own dice for one command, so that undo followed by the same command rolls the same.

    They go by their place in the command. Beside dice that were kept from another telling of it they go `by_key`,
    since a place may be one that a kept die came from.
    """

    def __init__(self, seed: int, draw: int, reroll: int = 0, by_key: bool = False) -> None:
        self._prefix = b"%d/%d/%d/" % (seed, draw, reroll)
        self._by_key = by_key

    def face(self, place: int, key: DieKey) -> int:
        name = repr(key).encode() if self._by_key else b"%d" % place
        return int.from_bytes(blake2b(self._prefix + name, digest_size=8).digest()) % key[2] + 1


class Asking(NamedTuple):
    """Which dice the table rolls, and its answers so far."""

    is_asked: Callable[[DieRequest], bool]
    answers: Given = ()
    # False leaves to the tracker whatever has not been answered.
    asks_on: bool = True
    # By roller and kind, the dice that were named so. Each is taken out as it is used.
    named: Mapping[tuple[int | None, str], list[Called | None]] = {}


class TableDice:
    """Dice given with the command first, then those it had before, then answers, and the tracker's for the rest."""

    def __init__(self, seeded: SeededDice, given: GivenDice, kept: Iterable[Die], asking: Asking) -> None:
        self._seeded = seeded
        self._asking = asking
        self._keys = DieKeys()
        self._in_order = list(given.in_order)
        self._by_roller: dict[int | None, list[Called | None]] = {
            who: list(dice) for who, dice in given.by_roller.items()
        }
        self._kept = {die.key: die for die in kept}
        self.answers_left = list(asking.answers)
        self.rolled: list[Die] = []
        self.answered: list[Die] = []

    def face(self, request: DieRequest) -> int:
        key = self._keys.next(request.who, request.kind, request.sides)
        given = [dice.pop(0) for dice in (self._by_roller.get(request.who), self._in_order) if dice]
        called = next(filter(None, given), None)
        kept = self._kept.pop(key, None)
        is_open = not given and kept is None
        if is_open and (named := self._asking.named.get((request.who, request.kind))):
            called = named.pop(0)
            is_open = False
        is_asked = is_open and self._asking.is_asked(request)
        is_answered = is_asked and bool(self.answers_left)
        if is_answered:
            called = self.answers_left.pop(0)
        elif is_asked and self._asking.asks_on:
            raise DieWanted(request)
        if called is not None:
            face = face_of(called, request)
        else:
            face = self._seeded.face(len(self.rolled), key) if kept is None else kept.face
        self.rolled.append(die := Die(request.kind, face, request.who, request.sides, key[-1]))
        if is_answered:
            self.answered.append(die)
        return face

    @property
    def spare(self) -> list[Die]:
        return [replace(die, spare=True) for die in self._kept.values()]

    @property
    def unused(self) -> list[Called]:
        """What was given with the command and never needed."""
        return [called for dice in (self._in_order, *self._by_roller.values()) for called in dice if called is not None]


class StreamDice:
    """Quick dice for one simulated fight, which is never undone."""

    def __init__(self, seed: str) -> None:
        self._random = Random(seed).random
        self.faces: list[int] = []

    def face(self, request: DieRequest) -> int:
        return self.draw(request.sides)

    def draw(self, sides: int) -> int:
        self.faces.append(face := floor(self._random() * sides) + 1)
        return face

    def take_faces(self) -> list[int]:
        faces = self.faces
        self.faces = []
        return faces


class NoDice:
    """Stops the rules at their first die, by which time they have made every objection."""

    def face(self, request: DieRequest) -> int:
        raise DieWanted(request)


def face_of(called: Called, request: DieRequest) -> int:
    modifier = sum(request.terms.values())
    face = called.number - modifier if called.is_total else called.number
    if 1 <= face <= request.sides:
        return face
    if called.is_total:
        reason = Message(
            "d{sides} {modifier:+} cannot total {number}: give {low} to {high}, or add a mod to the command."
        )
    else:
        reason = Message("A d{sides} has no {number}: give 1 to {sides}, or =N for a total.")
    low = 1 + modifier
    high = request.sides + modifier
    raise Malformed(
        reason.filled(sides=request.sides, modifier=modifier, number=called.number, low=low, high=high), "bad-die"
    )


def new_seed() -> int:
    return SystemRandom().getrandbits(48)
