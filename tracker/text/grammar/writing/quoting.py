"""Choosing what to quote. Whether a bare word is misread depends on the whole fight, so the parser is asked."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import NamedTuple

from tracker.fight.commands import Command
from tracker.text.grammar.cursor import local_keyword, quoted

# So many characters are read back in search of quotes to drop. In a longer line some stay that need not.
_PATIENCE = 20_000


class Guard(IntEnum):
    BARE = 0
    QUOTED = 1
    LITERAL = 2


class Piece(NamedTuple):
    text: str
    # The least and the most that may be done to keep it from being misread.
    least: Guard = Guard.BARE
    most: Guard = Guard.BARE
    # No space comes before it.
    is_joined: bool = False
    # As it stands in a Russian sentence, where that differs. A word that the sentence does without is empty.
    declined: str | None = None

    def spelled(self, guard: Guard) -> str:
        text = self.text if guard == Guard.BARE else quoted(self.text)
        return ("" if self.is_joined else " ") + (f"{local_keyword('text')} " if guard == Guard.LITERAL else "") + text


def _line(pieces: list[Piece], guards: Iterable[Guard]) -> str:
    return "".join(map(Piece.spelled, pieces, guards)).lstrip()


def least_quoted(pieces: list[Piece]) -> str:
    return _line(pieces, (piece.least for piece in pieces))


def in_cases(pieces: list[Piece]) -> str | None:
    """The line as a Russian would say it, unless something in it must be quoted."""
    if any(piece.least != Guard.BARE for piece in pieces):
        return None
    line = ""
    is_apart = False
    for piece in pieces:
        text = piece.text if piece.declined is None else piece.declined
        line += (" " if text[:1] not in ("", ",") and (is_apart or not piece.is_joined) else "") + text
        is_apart = not text
    return line.lstrip()


def plainest(pieces: list[Piece], command: Command, read: Callable[[str], Command | None]) -> str:
    """The line with the fewest quotes that still reads as the command."""
    bare = least_quoted(pieces)
    if all(piece.least == piece.most for piece in pieces) or (read_bare := read(bare)) == command:
        return bare
    guards = [piece.most for piece in pieces]
    # This is the command, unless that names someone who is gone or spells a side otherwise than the fight does.
    meant = read(_line(pieces, guards))
    if meant == read_bare:
        return bare
    patience = _PATIENCE
    for guard in (Guard.QUOTED, Guard.BARE):
        batches = [[place for place, piece in enumerate(pieces) if piece.least <= guard < guards[place]]]
        while batches and patience > 0:
            batch = batches.pop()
            if not batch:
                continue
            tried = guards.copy()
            for place in batch:
                tried[place] = guard
            line = _line(pieces, tried)
            patience -= len(line)
            if line != bare and read(line) == meant:
                guards = tried
            elif len(batch) > 1:
                batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
    return _line(pieces, guards)
