"""Word the error for a line that has no known verb, and suggest one where that is safe."""

from tracker.errors import Malformed
from tracker.fight.spelling import nearest, normalise
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.registry import verb_words
from tracker.text.grammar.sentences.first_person import HARMFUL
from tracker.text.grammar.vocabulary.verb_phrases import COMMON_VERBS, PHRASES, phrases_opened_by
from tracker.text.language.i18n import _
from tracker.text.language.word_forms import infinitives, shared_start

# Two words have one root if they share so many first letters.
_ROOT_LENGTH = 4
_PHRASE_SPELLINGS = [*(" ".join(phrase.words) for phrase in PHRASES), *COMMON_VERBS["ru"].split(", ")]


def unknown_verb_error(line: Line) -> Malformed:
    token = line.tokens.peek()
    word = token.text[:40] if token else ""
    suggested = _suggestion(line, word)
    if suggested is None:
        hint = _("Tab lists the commands; for any other deed there is “act”.")
    else:
        hint = _("Did you mean “{word}”?").format(word=suggested)
    return Malformed(_("“{word}” is not a command. {hint}").format(word=word, hint=hint))


def _suggestion(line: Line, word: str) -> str | None:
    verbs = verb_words()
    spellings = [*verbs.forms(), *_PHRASE_SPELLINGS]
    candidates = list(spellings)
    if line.tokens.position == 0:
        # The first word may be a mistyped name.
        candidates += line.known.combatants.shown.values()
    near = nearest(word, candidates)
    if near is None or (near in spellings and not _may_be_typo_of(normalise(word), normalise(near))):
        return None
    verb = verbs.get(near)
    if verb is None:
        return near
    return verb if word.isascii() else verbs.twin(verb)


def _may_be_typo_of(word: str, near: str) -> bool:
    """A real verb is no typo of one with another root, and a harmful verb is suggested only for a clear typo."""
    if infinitives(word):
        return any(
            shared_start(verb, near) >= max(_ROOT_LENGTH, len(verb) - _ROOT_LENGTH) for verb in infinitives(word)
        )
    shared = shared_start(word, near)
    verb = verb_words().get(near) or next((phrase.verb for phrase in phrases_opened_by(near.split()[0])), None)
    if verb not in HARMFUL or shared >= _ROOT_LENGTH:
        return True
    differs_by_one_letter = abs(len(word) - len(near)) < 2 and len(set(word) ^ set(near)) < 2
    return shared > 0 and len(near) > 3 and differs_by_one_letter
