"""Read how a line opens: with a verb, or as a sentence does, with who acts and then what it does."""

from typing import NamedTuple

from tracker.errors import Malformed
from tracker.fight.agenda import REACTION
from tracker.text.grammar.reading.context import WhoParts
from tracker.text.grammar.reading.defence_lists import at_listed_defence, rest_length
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.registry import verb_words
from tracker.text.grammar.sentences.ability_verbs import ability_named_by_verb
from tracker.text.grammar.sentences.first_person import kill_as_attack
from tracker.text.grammar.sentences.unknown_verb import unknown_verb_error
from tracker.text.grammar.vocabulary.command_keywords import YES_OR_NO
from tracker.text.grammar.vocabulary.small_words import ARTICLES, REPEATS, ROLLED, SPEAKER, TOWARDS
from tracker.text.grammar.vocabulary.verb_phrases import (
    COMMON_VERBS,
    DIE_LABELS,
    VerbPhrase,
    phrases_opened_by,
)
from tracker.text.language.i18n import _, language
from tracker.text.language.word_forms import infinitives, is_first_person, is_past_singular

# After a name, these verbs are about the one named.
_ABOUT_SUBJECT = {
    *("cover", "uncover", "check", "fear", "hold", "release", "contest", "use", "effect", "wound"),
    *("down", "up", "surrender", "enter", "leave", "rest", "init"),
}
# A line that gives only a defence or dice answers the question that is waiting.
_ANSWER = VerbPhrase("answer", is_about_subject=True)


class Opening(NamedTuple):
    """Who is named before the verb, and the verb."""

    subject: WhoParts
    phrase: VerbPhrase
    # «сдаюсь», “I surrender”.
    is_first_person: bool = False
    # The first word of the verb, as it was typed.
    word: str = ""


def read_opening(line: Line, actor_first: bool) -> Opening:
    """Take the line up to and including its verb. With `actor_first`, a name wins over a verb that it begins with."""
    tokens = line.tokens
    says_i = tokens.word() in SPEAKER and not tokens.at_end(1) and not line.names.at(line.known.combatants)
    if says_i:
        tokens.skip()
    start = tokens.position
    first_word = tokens.word()
    tokens.expect_names(line.known.combatants.shown.values)
    # “Fire Elemental attacks” opens with a name, though “fire” is a verb.
    if actor_first or (verb_words().get(tokens.bare()) is None and not rest_length(line)):
        subject = _take_subject(line)
        if subject:
            return _read_after_subject(line, subject, start)
    return _read_without_subject(line, first_word, says_i)


def _take_subject(line: Line) -> WhoParts:
    line.names.only_nominative = True
    line.command.prepositions = ()
    try:
        if not line.who.at():
            return []
        return line.who.take_parts()
    finally:
        line.names.only_nominative = False
        line.command.prepositions = TOWARDS
        line.command.clauses.pop("groups", None)


def _read_after_subject(line: Line, subject: WhoParts, subject_start: int) -> Opening:
    tokens = line.tokens
    subject_end = tokens.position
    tokens.take_phrase(":", "—", "–", "-")
    says_i = tokens.take_word(SPEAKER)
    # «Анна: 14», «Анна выбросила 14».
    if (tokens.bare(-1) == ":" and tokens.at_die()) or tokens.at_rolled_die():
        return Opening(subject, _ANSWER)
    tokens.expect(lambda: COMMON_VERBS[language()].split(", "))
    line.command.repeats = REPEATS.get(tokens.word())
    tokens.take_word(REPEATS)
    word = tokens.word()
    phrase = _take_deed(line, subject)
    if phrase:
        is_own_deed = says_i or (line.command.is_sentence and is_first_person(word))
        return Opening(subject, kill_as_attack(line, phrase, word, has_doer=True), is_own_deed, word)
    # No verb follows, so what read as a name may be the verb itself.
    failed_at = tokens.position
    tokens.position = subject_start
    phrase = _take_verb(line)
    if phrase is not None and tokens.position >= subject_end:
        return Opening([], phrase)
    tokens.position = failed_at
    if tokens.at_end():
        raise tokens.missing(_("a command"))
    raise unknown_verb_error(line)


def _read_without_subject(line: Line, word: str, says_i: bool) -> Opening:
    tokens = line.tokens
    phrase = _take_deed(line, _implied_doer(line, says_i))
    if phrase:
        is_own_deed = False
        if line.command.is_sentence:
            # «перевязал Анну» leaves its «я» out, but in «упал Борис» the name comes after.
            is_own_deed = (not phrase.is_about_subject and is_past_singular(word)) or is_first_person(word)
        if line.command.is_sentence or says_i:
            phrase = kill_as_attack(line, phrase, word, has_doer=says_i)
        return Opening([], phrase, says_i or is_own_deed, word)
    if tokens.at_rolled_die():
        return Opening([], _ANSWER)
    if word == "у" and _at_roller_with_die(line, 1):
        # «у Бориса выпало 14».
        tokens.skip()
        return Opening([], _ANSWER)
    if line.names.at(line.known.combatants):
        raise Malformed(_("Begin with a command, or with who acts, as its name is written on the sheet."))
    raise unknown_verb_error(line)


def _at_roller_with_die(line: Line, ahead: int) -> bool:
    roller = line.names.find(line.known.combatants, ahead)
    if roller is None:
        return False
    return line.tokens.at_die(ahead + roller.length) or line.tokens.word(ahead + roller.length) in ROLLED


def _implied_doer(line: Line, says_i: bool) -> WhoParts:
    """Return the one whose turn it is, if the verb is its deed. «оглушаю» is, but «оглушить» may be the GM's order."""
    word = line.tokens.word()
    is_conjugated = verb_words().get(word) is None and (word.endswith("s") or bool(infinitives(word) - {word}))
    if line.state.active is not None and (says_i or is_conjugated):
        return [line.state.active]
    return []


def _take_deed(line: Line, doers: WhoParts) -> VerbPhrase | None:
    """Take a verb, or a word for one of the doer's own abilities. With a doer, “heal” is no longer the GM's verb."""
    tokens = line.tokens
    start = tokens.position
    word = tokens.word()
    if word == "лечу" and tokens.word(1) in TOWARDS:
        # It is “I fly”, since “I heal” needs no preposition.
        tokens.skip()
        line.command.is_sentence = True
        return VerbPhrase("move", hint="rush")
    phrase = _take_verb(line)
    if len(doers) != 1 or not isinstance(doers[0], int) or (phrase is not None and phrase.verb != "heal"):
        return phrase
    ability = ability_named_by_verb(line.state, line.state[doers[0]], word)
    if ability is None:
        return phrase
    tokens.position = start + 1
    line.command.is_sentence = True
    return VerbPhrase("cast", hint=ability)


def _take_verb(line: Line) -> VerbPhrase | None:
    """Take the verb, in one word or several. An answer needs no verb, and then nothing is taken."""
    tokens = line.tokens
    if _at_labelled_die(line) or at_listed_defence(line) or _at_yes_or_no(line):
        return _ANSWER
    verb = verb_words().get(tokens.bare())
    for phrase in _possible_phrases(line, is_verbs_own_word=verb is not None):
        length = _phrase_length(tokens, phrase)
        if length:
            tokens.skip(length)
            line.command.is_sentence = True
            return phrase
    if verb is not None:
        tokens.skip()
        return VerbPhrase(verb, is_about_subject=verb in _ABOUT_SUBJECT)
    if tokens.at_defence():
        return _ANSWER
    return None


def _possible_phrases(line: Line, is_verbs_own_word: bool) -> list[VerbPhrase]:
    word = line.tokens.word()
    if not is_verbs_own_word:
        return phrases_opened_by(word)
    # A verb's own word means that verb, unless the words after it make a phrase.
    if line.tokens.at_end(1) or line.names.at(line.known.combatants, 1):
        return []
    return [phrase for phrase in phrases_opened_by(word, as_spelled=True) if len(phrase.words) > 1]


def _phrase_length(tokens: Tokens, phrase: VerbPhrase) -> int:
    """Return how many tokens the phrase takes with its articles, or 0. Its first word is already known to be next."""
    ahead = 1
    for word in phrase.words[1:]:
        ahead = tokens.offset_past(ARTICLES, ahead)
        if tokens.word(ahead) != word:
            return 0
        ahead += 1
    return ahead


def _at_yes_or_no(line: Line) -> bool:
    """Whether the line answers a reaction that waits. “No, I run” is no such answer."""
    tokens = line.tokens
    if line.history is None or YES_OR_NO.get(tokens.bare()) is None:
        return False
    is_asked = any(pending.question and pending.question.kind == REACTION for pending in line.history.agenda.waiting)
    return is_asked and (tokens.at_end(1) or tokens.at_die(1) or tokens.at_die(2))


def _at_labelled_die(line: Line) -> bool:
    """Whether the line answers a question as «урон 9» or «атака 15» does, and is not the command of that name."""
    tokens = line.tokens
    if DIE_LABELS.get(tokens.bare()) is None or not tokens.at_die(1):
        return False
    if line.history is None or line.history.agenda.question is None:
        return False
    verb = verb_words().get(tokens.bare())
    if verb is None:
        return True
    if verb == "hurt":
        return not any(tokens.at_keyword("lethality", ahead) for ahead in range(tokens.remaining()))
    # “attack 2” may be Guard 2.
    combatants = line.known.combatants
    is_name = line.names.starts_after_next(combatants) or combatants.with_word(tokens.bare(1))
    is_all_dice = tokens.at_end(2) or tokens.bare(2) == "," or tokens.at_die(2)
    return verb != "init" and is_all_dice and not is_name
