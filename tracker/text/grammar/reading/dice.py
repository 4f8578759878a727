"""Read the results of dice: faces, `=` totals, and `?` for a die that the tracker is to roll."""

from tracker.dice import Called
from tracker.errors import Malformed
from tracker.fight.schema.readers import Number
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.vocabulary.small_words import AND
from tracker.text.language.i18n import _

_DIE = Number(-100_000, 100_000)


def take_dice(tokens: Tokens) -> list[Called | None]:
    """Take all the dice that come next. None stands for `?`."""
    dice: list[Called | None] = []
    while True:
        if tokens.take_mark("?"):
            dice.append(None)
        elif tokens.take_mark("="):
            dice.append(Called(tokens.take_number(_DIE), is_total=True))
        elif tokens.at_number():
            dice.append(Called(tokens.take_number(_DIE)))
        elif dice and tokens.word() in AND and tokens.at_die(1):
            tokens.skip()
        elif not tokens.take_mark(","):
            return dice


def take_final_dice(tokens: Tokens) -> list[Called | None]:
    """Take the rest of the line as dice."""
    dice = take_dice(tokens)
    require_end_after_dice(tokens, other_clause="rolled")
    return dice


def require_end_after_dice(tokens: Tokens, other_clause: str) -> None:
    """Refuse anything after the dice. `other_clause` is whichever of `dice` and `rolled` did not give them."""
    if tokens.at_keyword(other_clause):
        raise Malformed(_("A command takes “dice” or “rolled”, not both. Keep one of them."))
    if not tokens.at_end():
        raise missing_die(tokens)


def missing_die(tokens: Tokens) -> Malformed:
    return tokens.missing(_("a face, =total or ? (dice come last)"))
