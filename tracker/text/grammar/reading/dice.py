"""Read the results of dice: faces, `=` totals, and `?` for a die that the tracker is to roll."""

import re
from collections.abc import Callable

from tracker.dice import Called
from tracker.errors import Malformed
from tracker.fight.schema.readers import Number
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.vocabulary.small_words import AND
from tracker.text.language.i18n import _

_DIE = Number(-100_000, 100_000)
# A face with its modifiers, and perhaps their total: “15+3”, “15 -2”, “15 + 3 = 18”.
_SUM = re.compile(r"([0-9]{1,6})((?:\s*[-+−–]\s*[0-9]{1,6}){1,9})(?:\s*=\s*(-?[0-9]{1,6}))?")
# A minus that touches only the number after it. Any other may be a dash between two dice.
_SURE_MINUS = re.compile(r"\s[-−][0-9]")


def take_dice(
    tokens: Tokens, ends_here: Callable[[], bool] = lambda: False, takes_sums: bool = False
) -> list[Called | None]:
    """Take all the dice that come next. None stands for `?`. With `takes_sums`, “15+3” is the face 15."""
    dice: list[Called | None] = []
    while not ends_here():
        face = _take_sum(tokens, takes_sums)
        if face is not None:
            dice.append(Called(face))
        elif tokens.take_mark("?"):
            dice.append(None)
        elif tokens.take_mark("="):
            dice.append(Called(tokens.take_number(_DIE), is_total=True))
        elif tokens.bare().startswith("+"):
            raise _modifier_error(tokens.bare())
        elif tokens.at_number():
            dice.append(Called(tokens.take_number(_DIE)))
        elif dice and tokens.word() in AND and tokens.at_die(1):
            tokens.skip()
        elif not tokens.take_mark(","):
            break
    return dice


def _modifier_error(text: str) -> Malformed:
    reason = _("“{text}” has a modifier, and the tracker adds its own. Give the die as it fell, or =total.")
    return Malformed(reason.format(text=text[:40]))


def _take_sum(tokens: Tokens, is_allowed: bool) -> int | None:
    """Take a face that has its modifier written after it, and return the face."""
    token = tokens.peek()
    found = None if token is None else _SUM.match(tokens.source, token.start)
    if found is None:
        return None
    face, modifiers, total = found.groups()
    taken = [other for other in tokens.items[tokens.position :] if other.start < found.end()]
    if not is_allowed or taken[-1].end != found.end():
        raise _modifier_error(found[0])
    terms = re.findall("[-+][0-9]+", re.sub("[−–]", "-", "".join(modifiers.split())))
    if total is None and sum(term[0] == "-" for term in terms) > len(_SURE_MINUS.findall(modifiers)):
        reason = _("“{text}” could be one die or two. Give each die as it fell, with a space between them.")
        raise Malformed(reason.format(text=found[0]))
    if total is not None and int(face) + sum(map(int, terms)) != int(total):
        raise Malformed(_("“{text}” does not add up. Give the die as it fell.").format(text=found[0]))
    tokens.skip(len(taken))
    return int(face)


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
