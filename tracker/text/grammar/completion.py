"""Complete a half-typed line, by reading it up to the last word and seeing what the parser expected there."""

from collections.abc import Iterable
from contextlib import suppress

from tracker.errors import CommandError
from tracker.fight.history import History
from tracker.fight.spelling import is_cyrillic, normalise
from tracker.fight.state import State
from tracker.text.grammar.dispatch import read_command
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.tokenizer import tokenize
from tracker.text.grammar.vocabulary.small_words import CASE_AFTER
from tracker.text.language.word_forms import CASES, Case, decline, name_in

# A name may be several words, so this many of the last tokens are each tried as its start.
_MOST_WORDS = 4
_MOST_DECLINED = 100


def completions(text: str, state: State, history: History | None = None) -> tuple[int, list[str]]:
    """Return the index at which the word being typed starts, and what that word could become."""
    starts = [token.start for token in tokenize(text)][-_MOST_WORDS:]
    if not text or text[-1] in " ,:=":
        starts.append(len(text))
    for start in starts:
        line = Line(text[:start], state, history)
        with suppress(CommandError):
            read_command(line)
        typed = normalise(text[start:].lstrip('"'))
        if text[start:].endswith(" "):
            typed += " "
        offers = _offers(line, typed)
        # A finished “zone:” or “armour=” asks for what comes after it.
        if offers and not typed.endswith((":", "=")):
            return start, offers
    return len(text), []


def _offers(line: Line, typed: str) -> list[str]:
    """List the expected words that begin as `typed` does.

    A Russian name is offered in the case that the word before it asks for, or else in any case that fits.
    """
    tokens = line.tokens
    words = list(dict.fromkeys(tokens.expected))
    names = [word for word in words if word in tokens.expected_names and is_cyrillic(word[:1])]
    # Declining every name takes longer than a key press may, so a long list waits for its first letter.
    if typed or len(names) > _MOST_DECLINED:
        names = [name for name in names if normalise(name)[:1] == typed[:1]]
    sheets = {}
    if names:
        sheets = {combatant.name: combatant.sheet for combatant in line.state.everyone()}

    def declined(name: str, case: Case) -> str:
        if name in sheets:
            return name_in(sheets[name], case)
        return decline(name, case)

    def fitting(offers: Iterable[str]) -> list[str]:
        return [word for word in dict.fromkeys(offers) if normalise(word).startswith(typed)]

    word_before = normalise(tokens.items[-1].text) if tokens.items else ""
    asked_case = CASE_AFTER.get(word_before)
    if asked_case:
        in_asked_case = {name: declined(name, asked_case) for name in names}
        words = [in_asked_case.get(word, word) for word in words]
    return fitting(words) or fitting(declined(name, case) for name in names for case in CASES)
