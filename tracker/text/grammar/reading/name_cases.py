"""Tell apart Russian names that differ only in their endings, by the case that the sentence asks for."""

from tracker.fight.sheet import Sheet
from tracker.fight.spelling import is_cyrillic, normalise, plain
from tracker.text.grammar.reading.context import CommandSoFar
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.vocabulary.fight_names import FightNames
from tracker.text.grammar.vocabulary.name_index import Fit
from tracker.text.grammar.vocabulary.small_words import CASE_AFTER, LINKS
from tracker.text.grammar.vocabulary.verb_phrases import is_verb
from tracker.text.language.word_forms import Case, decline, name_in

_OBJECT_CASES: dict[str, tuple[Case, ...]] = {"attack": ("accs", "datv"), "cast": ("accs", "datv"), "give": ("datv",)}


def _cases_after(word: str, command: CommandSoFar) -> tuple[Case, ...]:
    """List the cases that a name may have after this word, the likeliest first. None is listed if any will do."""
    if word in ("в", "во", "на"):
        return "accs", "loct"
    if word in ("с", "со"):
        return CASE_AFTER[word], "gent"
    if word in LINKS and word in CASE_AFTER:
        return (CASE_AFTER[word],)
    if command.is_sentence and (command.verb == "give" or is_verb(word)):
        return _OBJECT_CASES.get(command.verb, ())
    return ()


def _names_in(sheet: Sheet, case: Case) -> list[str]:
    nicknames = [decline(nickname, case, animate=True) for nickname in sheet.nicknames]
    return [plain(name) for name in (name_in(sheet, case), *nicknames)]


def choose_by_case(tokens: Tokens, command: CommandSoFar, known: FightNames, start: int, found: list[int]) -> list[int]:
    """Return whom the name taken since `start` means in its case, or `found` if the case settles nothing.

    «в Александра» is at Александр, though it is spelled as Александра's name is.
    """
    typed = plain(tokens.source_between(start, tokens.position))
    if tokens.items[start].is_quoted or not is_cyrillic(typed) or typed[-1].isdigit():
        return found
    # The dictionary is slow to load, and only names that differ in their endings need it.
    stem = typed[: max(2, len(typed) - 2)]
    has_rival = len(found) > 1 or any(who not in found for who in known.combatants.starting_with(stem))
    if not has_rival:
        return found
    word_before = normalise(tokens.items[start - 1].text) if start else ""
    cases = _cases_after(word_before, command)
    if not cases:
        return found
    alike = known.combatants.fitting(normalise(typed).split()).get(Fit.WHOLE, [])
    for case in cases:
        fitting = [who for who in alike if typed in _names_in(known.state[who].sheet, case)]
        if fitting:
            return fitting
    return found
