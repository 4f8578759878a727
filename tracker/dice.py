"""Where faces come from: the table, or a hash of the die's place in the fight. Nothing here remembers a fight."""

from collections.abc import Callable, Mapping, Sequence
from hashlib import blake2b
from random import Random, SystemRandom
from typing import NamedTuple, Protocol

from msgspec import Struct

from tracker.errors import Malformed
from tracker.messages import Message


class Request(NamedTuple):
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
    by_roller: dict[int, tuple[Called | None, ...]] = {}


class DieWanted(Exception):
    """The rules stopped at a die that the table has yet to give. Run them again with one more answer."""

    def __init__(self, request: Request) -> None:
        self.request = request


class Dice(Protocol):
    def face(self, request: Request) -> int: ...


class SeededDice:
    """The tracker's own dice for one command, so that undo followed by the same command rolls the same."""

    def __init__(self, seed: int, step: int, reroll: int = 0) -> None:
        self._key = b"%d/%d/%d/" % (seed, step, reroll)
        self.place = 0

    def face(self, request: Request) -> int:
        digest = blake2b(self._key + b"%d" % self.place, digest_size=8).digest()
        self.place += 1
        return int.from_bytes(digest) % request.sides + 1


class Asking(NamedTuple):
    """Which dice the table rolls, and its answers so far."""

    is_asked: Callable[[Request], bool]
    answers: Given = ()
    # False leaves to the tracker whatever has not been answered.
    asks_on: bool = True


class TableDice:
    """Dice written on the command first, then answers to prompts, and the tracker's for the rest."""

    def __init__(self, seeded: SeededDice, written: Given = (), asking: Asking | None = None) -> None:
        self._seeded, self._asking = seeded, asking
        self._written = list(written)
        self._answers = list(asking.answers) if asking else []
        self.faces: list[int] = []

    def face(self, request: Request) -> int:
        face = self._seeded.face(request)
        called = self._next_called(request)
        if called is not None:
            face = face_of(called, request)
        self.faces.append(face)
        return face

    def _next_called(self, request: Request) -> Called | None:
        if self._written:
            return self._written.pop(0)
        if self._asking is None or not self._asking.is_asked(request):
            return None
        if self._answers:
            return self._answers.pop(0)
        if self._asking.asks_on:
            raise DieWanted(request)
        return None

    @property
    def unused(self) -> list[Called]:
        return [called for called in (*self._written, *self._answers) if called is not None]


class StreamDice:
    """Quick dice for one simulated fight, which is never undone."""

    def __init__(self, seed: str, keeps_faces: bool = False) -> None:
        self._random = Random(seed).random
        self._faces: list[int] | None = [] if keeps_faces else None
        self.rolled = 0

    def face(self, request: Request) -> int:
        face = int(self._random() * request.sides) + 1
        self.rolled += 1
        if self._faces is not None:
            self._faces.append(face)
        return face

    def pick(self, count: int) -> int:
        """A choice among so many, which is no die of the rules."""
        return int(self._random() * count)

    def take_faces(self) -> list[int]:
        faces, self._faces = self._faces or [], []
        return faces


class NoDice:
    """Stops the rules at their first die, by which time they have made every objection."""

    def face(self, request: Request) -> int:
        raise DieWanted(request)


def face_of(called: Called, request: Request) -> int:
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
    low, high = 1 + modifier, request.sides + modifier
    raise Malformed(
        reason.filled(sides=request.sides, modifier=modifier, number=called.number, low=low, high=high), "bad-die"
    )


def new_seed() -> int:
    return SystemRandom().getrandbits(48)
