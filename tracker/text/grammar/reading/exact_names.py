"""Find the names that are typed in full. Nothing here moves the position."""

import re
from collections.abc import Callable, Iterator
from typing import Generic, NamedTuple, TypeVar

from tracker.fight.kinds import MAX_NAME
from tracker.fight.spelling import plain, squash
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.vocabulary.name_index import Fit, NameIndex

T = TypeVar("T")
_NUMBER_APART = re.compile(r"[0-9] [0-9]| [+-] ?[0-9]")
_LONGEST_SPAN = 2 * MAX_NAME


class NameMatch(NamedTuple, Generic[T]):
    """The things that the next `length` tokens may name."""

    length: int
    found: list[T]
    fit: Fit


def has_number_apart(typed: str) -> bool:
    """Whether the spaces matter. Without them, “Guard 1 2” and “Guard 1 -2” would both be Guard 12."""
    return _NUMBER_APART.search(plain(typed)) is not None


def name_spans(
    tokens: Tokens, ahead: int = 0, most_letters: int = _LONGEST_SPAN, is_stop: Callable[[int], bool] | None = None
) -> Iterator[tuple[int, str]]:
    """Yield each run of tokens that could be the next name, longest first, as its length and its text.

    With `is_stop`, a run ends at a mark or at an offset where that is true. Without it, a run may hold anything.
    """
    first = tokens.peek(ahead)
    if first is None:
        return
    if first.is_quoted:
        yield 1, first.text
        return
    ends: list[int] = []
    letters = 0
    while (token := tokens.peek(ahead + len(ends))) and not token.is_quoted:
        if token.end - first.start > _LONGEST_SPAN:
            break
        if is_stop and (token.is_mark or is_stop(ahead + len(ends))):
            break
        letters += sum(map(str.isalnum, squash(token.text)))
        if letters > most_letters and ends:
            break
        ends.append(token.end)
    for length in range(len(ends), 0, -1):
        if not is_stop and tokens.had_full_stop and tokens.at_end(ahead + length):
            # The full stop may belong to the name.
            yield length, tokens.source[first.start :]
        yield length, tokens.source[first.start : ends[length - 1]]


def find_exact_name(tokens: Tokens, index: NameIndex[T], ahead: int, before_dice: bool) -> NameMatch[T] | None:
    """Find the longest name that is typed in full, even if it holds keywords or marks."""
    for length, typed in name_spans(tokens, ahead, index.longest):
        # Spaces do not count in a name, but “Guard 1 2” before dice is not Guard 12.
        found = index.exactly(typed, same_numbers=before_dice)
        if found and has_number_apart(typed):
            found = [thing for thing in found if index.is_spelled(thing, typed)]
        if found:
            return NameMatch(length, found, Fit.WHOLE)
    return None
