"""Recognise numbers that have a unit, and read durations."""

from tracker.fight.schema.readers import Number
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.vocabulary.command_keywords import KEYWORD_FORMS, METRES, STRIKES
from tracker.text.grammar.vocabulary.small_words import ARTICLES


def at_measure(tokens: Tokens, ahead: int = 0) -> bool:
    """Whether a number with its unit comes next: «2 хода», “3 shots”."""
    if not tokens.at_count(ahead):
        return False
    return tokens.word(ahead + 1) in (*METRES, *STRIKES) or duration_length(tokens, ahead) > 0


def duration_length(tokens: Tokens, ahead: int = 0) -> int:
    """Return how many of the next words say how long, or 0: “for 2 turns”, «на раунд», «3 хода»."""
    unit = tokens.offset_past(("for", "на"), ahead)
    if tokens.at_count(unit) or (unit > ahead and tokens.word(unit) in ARTICLES):
        unit += 1
    is_unit = (tokens.at_keyword("turns", unit) or tokens.at_keyword("rounds", unit)) and not tokens.at_count(unit + 1)
    is_counted = tokens.at_count(unit - 1) or tokens.word(unit) in ("turn", "round", "ход", "раунд")
    if unit > ahead and is_unit and is_counted:
        return unit + 1 - ahead
    return 0


def take_duration(tokens: Tokens, keyword: str) -> int | None:
    """Take a duration in turns or in rounds, which are equally long. Completion offers only the `keyword`."""
    positive = Number(low=1)
    if tokens.take_keyword(keyword) or tokens.take_phrase(*KEYWORD_FORMS["turns"], *KEYWORD_FORMS["rounds"]):
        return tokens.take_number(positive)
    length = duration_length(tokens)
    if not length:
        return None
    end = tokens.position + length
    # The count, if there is one, stands just before the unit.
    tokens.position = end - 2
    count = tokens.take_number(positive) if tokens.at_count() else 1
    tokens.position = end
    return count
