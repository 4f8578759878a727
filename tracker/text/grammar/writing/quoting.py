"""Join a line's pieces, and choose which of them to quote.

Whether a bare word would be misread depends on the whole fight, so the line is read back to find out.
"""

from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import NamedTuple

from tracker.fight.commands import Command
from tracker.text.grammar.reading.tokenizer import quoted
from tracker.text.grammar.vocabulary.command_keywords import local_keyword

# So many characters are read back in search of quotes to drop. In a longer line some stay that need not.
_READ_BACK_BUDGET = 20_000


class Quoting(IntEnum):
    """How strongly a piece is kept from being misread."""

    BARE = 0
    QUOTED = 1
    # `text "…"`, which is never read as a name that is in use.
    LITERAL = 2


class Piece(NamedTuple):
    """A word, a name or a mark of a line being written."""

    text: str
    # The least quoting that it must have, and the most that it may have.
    least: Quoting = Quoting.BARE
    most: Quoting = Quoting.BARE
    # No space comes before it.
    is_joined: bool = False
    # As it stands in a Russian sentence, where that differs. A word that the sentence does without is empty.
    declined: str | None = None

    def written(self, quoting: Quoting) -> str:
        """Return the text with this quoting, and with the space before it."""
        text = self.text
        if quoting != Quoting.BARE:
            text = quoted(text)
        if quoting == Quoting.LITERAL:
            text = f"{local_keyword('text')} {text}"
        return text if self.is_joined else f" {text}"


def _joined(pieces: list[Piece], quotings: Iterable[Quoting]) -> str:
    return "".join(map(Piece.written, pieces, quotings)).lstrip()


def least_quoted_line(pieces: list[Piece]) -> str:
    return _joined(pieces, (piece.least for piece in pieces))


def declined_line(pieces: list[Piece]) -> str | None:
    """Return the line as a Russian sentence, with its names in their cases, or None if something must be quoted."""
    if any(piece.least != Quoting.BARE for piece in pieces):
        return None
    line = ""
    follows_omitted = False
    for piece in pieces:
        text = piece.text if piece.declined is None else piece.declined
        if text[:1] not in ("", ",") and (follows_omitted or not piece.is_joined):
            line += " "
        line += text
        follows_omitted = not text
    return line.lstrip()


def unambiguous_line(pieces: list[Piece], command: Command, read_back: Callable[[str], Command | None]) -> str:
    """Return the line with the fewest quotes that still reads as the command."""
    bare = least_quoted_line(pieces)
    if all(piece.least == piece.most for piece in pieces):
        return bare
    bare_meaning = read_back(bare)
    if bare_meaning == command:
        return bare
    quotings = [piece.most for piece in pieces]
    # This is the command, unless that names someone who is gone or spells a side otherwise than the fight does.
    meaning = read_back(_joined(pieces, quotings))
    if meaning == bare_meaning:
        return bare
    # Lower the quoting of many pieces at once, and halve any batch that changes the meaning.
    budget = _READ_BACK_BUDGET
    for lower in (Quoting.QUOTED, Quoting.BARE):
        batches = [[index for index, piece in enumerate(pieces) if piece.least <= lower < quotings[index]]]
        while batches and budget > 0:
            batch = batches.pop()
            if not batch:
                continue
            tried = quotings.copy()
            for index in batch:
                tried[index] = lower
            line = _joined(pieces, tried)
            budget -= len(line)
            if line != bare and read_back(line) == meaning:
                quotings = tried
            elif len(batch) > 1:
                middle = len(batch) // 2
                batches += [batch[middle:], batch[:middle]]
    return _joined(pieces, quotings)
