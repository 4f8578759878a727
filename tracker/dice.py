"""The sources of die faces: numbers that people at the table give, and the tracker's own repeatable dice.

Nothing here remembers a fight. The tracker's face is a hash of the die's place in the fight.
"""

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
    """One die that the rules need: who rolls it, for what, with which modifiers and against what number."""

    who: int | None
    kind: str
    sides: int
    # The named modifiers that are added to the face.
    terms: Mapping[str, int]
    # The lowest total that succeeds, where that is known.
    needs: int | None = None
    # A detail of the kind, such as which defence or reflex the roll is for.
    how: str | None = None


class Called(NamedTuple):
    """A number that someone at the table gave: a face, or a total that already includes the modifiers."""

    number: int
    is_total: bool = False


# Dice that the table gave, in order. None leaves that die to the tracker.
Given = Sequence[Called | None]


class GivenDice(Struct, frozen=True, omit_defaults=True):
    """The dice that come with a command: `dice`, in the rules' order, and `rolled`, by the id of each roller."""

    in_order: tuple[Called | None, ...] = ()
    by_roller: dict[Id, tuple[Called | None, ...]] = {}


# Saves leave out a default only if it is this very object.
NONE_GIVEN = GivenDice()
# Identifies a die within its command: roller, kind of roll, sides, and place among the dice that share those.
DieKey = tuple[int | None, str, int, int]


class Die(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """One rolled die of a command, as a save keeps it."""

    kind: str
    face: int
    who: int | None = None
    sides: int = 20
    # Its number, from 0, among the command's dice with the same roller, kind and sides.
    place: int = 0
    # The command as it stands has no use for it, but a correction may.
    spare: bool = False

    @property
    def key(self) -> DieKey:
        return self.who, self.kind, self.sides, self.place


class DieKeys:
    """Gives each die of a command its key, in the order in which they are rolled."""

    def __init__(self) -> None:
        self._counts: dict[tuple[int | None, str, int], int] = {}

    def next(self, who: int | None, kind: str, sides: int) -> DieKey:
        place = self._counts.get((who, kind, sides), 0)
        self._counts[who, kind, sides] = place + 1
        return who, kind, sides, place


class DieWanted(Pause):
    """The rules stopped at a die that the table has yet to give. Run them again with one more answer."""

    def __init__(self, request: DieRequest) -> None:
        self.request = request


class Dice(Protocol):
    """Anything that can give the rules a face for a die."""

    def face(self, request: DieRequest) -> int: ...


class SeededDice:
    """The tracker's own dice for one command. Undo followed by the same command rolls the same faces.

    A face normally depends on the die's place in the command. When some dice are kept from an earlier run of the
    command, use `by_key`: a kept die may have come from that same place, and its face would be repeated.
    """

    def __init__(self, seed: int, draw: int, reroll: int = 0, by_key: bool = False) -> None:
        self._prefix = b"%d/%d/%d/" % (seed, draw, reroll)
        self._by_key = by_key

    def face(self, place: int, key: DieKey) -> int:
        _who, _kind, sides, _place_in_kind = key
        name = repr(key).encode() if self._by_key else b"%d" % place
        digest = blake2b(self._prefix + name, digest_size=8).digest()
        return int.from_bytes(digest) % sides + 1


class Asking(NamedTuple):
    """Says which dice the table is asked for, and holds its answers so far."""

    is_asked: Callable[[DieRequest], bool]
    answers: Given = ()
    # False leaves to the tracker whatever has not been answered.
    asks_on: bool = True
    # The dice that were given by roller and kind. Each is taken out as it is used.
    named: Mapping[tuple[int | None, str], list[Called | None]] = {}


class TableDice:
    """The dice of one command at the table.

    Each face comes from the first source that has one: the dice given with the command, those kept from an earlier run
    of it, the table's answers, and last the tracker's own dice.
    """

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
        # Both lists move on by one die, and the roller's own number wins.
        given = [dice.pop(0) for dice in (self._by_roller.get(request.who), self._in_order) if dice]
        called = next(filter(None, given), None)
        kept = self._kept.pop(key, None)

        is_answered = False
        if not given and kept is None:
            called, is_answered = self._ask(request)

        if called is not None:
            face = face_of(called, request)
        elif kept is not None:
            face = kept.face
        else:
            face = self._seeded.face(len(self.rolled), key)

        die = Die(request.kind, face, request.who, request.sides, key[-1])
        self.rolled.append(die)
        if is_answered:
            self.answered.append(die)
        return face

    def give(self, who: int, dice: Given) -> None:
        """Take more numbers for one roller's next dice."""
        self._by_roller.setdefault(who, []).extend(dice)

    def _ask(self, request: DieRequest) -> tuple[Called | None, bool]:
        """Return the table's number for a die, if any, and whether that used up one of its answers."""
        named = self._asking.named.get((request.who, request.kind))
        if named:
            return named.pop(0), False
        if self._asking.is_asked(request):
            if self.answers_left:
                return self.answers_left.pop(0), True
            if self._asking.asks_on:
                raise DieWanted(request)
        return None, False

    @property
    def spare(self) -> list[Die]:
        """The kept dice that this run of the command did not need."""
        return [replace(die, spare=True) for die in self._kept.values()]

    @property
    def unused(self) -> list[Called]:
        """The numbers that were given with the command and never needed."""
        unused: list[Called] = []
        for dice in (self._in_order, *self._by_roller.values()):
            unused += [called for called in dice if called is not None]
        return unused


class StreamDice:
    """Quick dice for one simulated fight, which is never undone."""

    def __init__(self, seed: str) -> None:
        self._random = Random(seed).random
        self.faces: list[int] = []

    def face(self, request: DieRequest) -> int:
        return self.draw(request.sides)

    def draw(self, sides: int) -> int:
        face = floor(self._random() * sides) + 1
        self.faces.append(face)
        return face

    def take_faces(self) -> list[int]:
        """Return the faces drawn since the last call, and forget them."""
        faces = self.faces
        self.faces = []
        return faces


class NoDice:
    """Stops the rules at their first die, by which time they have made every objection."""

    def face(self, request: DieRequest) -> int:
        raise DieWanted(request)


def face_of(called: Called, request: DieRequest) -> int:
    """Return the face that a number from the table stands for. Raises Malformed if the die cannot show it."""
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
