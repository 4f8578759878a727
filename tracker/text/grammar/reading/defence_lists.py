"""Recognise what may stand before a defence in an answer to a volley: “(2)”, a count, or “the rest”."""

import re

from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.vocabulary.small_words import NUMBERS

LIST_NUMBER = re.compile(r"\(?([0-9]{1,2})[.)]")
_COUNT = re.compile(r"([1-9][0-9]?)[xх×]?")
_THE_REST = (
    *("rest", "the rest", "others", "the others", "all the rest", "all"),
    *("остальное", "остальные", "от остальных", "все остальное", "все остальные", "все", "от всех"),
)


def _is_volley_waiting(line: Line) -> bool:
    return line.history is not None and any(pending.is_in_volley for pending in line.history.agenda.waiting)


def list_number(tokens: Tokens) -> int | None:
    """Return the 2 of “(2) dodge”, if that comes next."""
    found = LIST_NUMBER.fullmatch(tokens.bare())
    if found is None or not tokens.at_defence(1):
        return None
    return int(found[1])


def defence_count(line: Line) -> int | None:
    """Return the 2 of “2 undefended”, if that comes next. Straight after a defence or a die, a digit is a die."""
    tokens = line.tokens
    if not (_is_volley_waiting(line) and tokens.at_defence(1)):
        return None
    found = _COUNT.fullmatch(tokens.bare())
    if found is None:
        return NUMBERS.get(tokens.word())
    earlier = range(-tokens.position, 0)
    follows_defence = any(tokens.at_defence(back) for back in earlier)
    if tokens.at_number() and follows_defence and tokens.word(-1) not in (",", "and", "и"):
        return None
    return int(found[1])


def rest_length(line: Line) -> int:
    """Return how many tokens stand before the defence in “the rest undefended”, or 0. Only a volley has a rest."""
    if not _is_volley_waiting(line):
        return 0
    tokens = line.tokens
    for phrase in _THE_REST:
        length = tokens.phrase_length(phrase)
        if length:
            length = tokens.offset_past((":", "—"), length)
            if tokens.at_defence(length):
                return length
    return 0


def at_listed_defence(line: Line) -> bool:
    return bool(list_number(line.tokens) or defence_count(line) or rest_length(line))
