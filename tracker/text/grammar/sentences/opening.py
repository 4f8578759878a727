"""How a line opens: with a verb, or as a sentence does, with who acts and what it does."""

from typing import NamedTuple

from tracker.errors import CommandError, Malformed
from tracker.fight.schema import keywords
from tracker.fight.spelling import Lexicon, nearest, normalise
from tracker.text.grammar.line import Line
from tracker.text.grammar.reading.who import Said
from tracker.text.grammar.sentences.ability_verbs import ability_said_by
from tracker.text.grammar.sentences.first_person import (
    HARMFUL,
    as_attempt,
    is_shout,
    require_anyones,
    require_of_oneself,
    shout_refusal,
)
from tracker.text.grammar.sentences.verb_meanings import meant_by
from tracker.text.grammar.vocabulary import small_words as small
from tracker.text.grammar.vocabulary.verb_phrases import DEFENDS, DIE_LABELS, PHRASES, USUAL, VerbPhrase, opened_by
from tracker.text.language.i18n import _, language
from tracker.text.language.translation import local_word
from tracker.text.language.word_forms import infinitives, is_first_person, is_past_singular, shared_start

# After a name, these are about the one named.
_ABOUT_SUBJECT = {
    *("cover", "uncover", "check", "fear", "hold", "release", "contest", "use", "effect", "wound"),
    *("down", "up", "surrender", "enter", "leave", "rest", "init"),
}
# These can only be the deed of the one whose turn it is.
_IN_OWN_TURN = ("next", "delay", "say")
# In the first person these are about the speaker, whoever else is named.
_OF_ONESELF = ("surrender", "contest", "up")
# So many first letters in common make one root.
_ROOT = 4
_MOST_WORDS = 8
_SPELLED = [*(" ".join(phrase.words) for phrase in PHRASES), *USUAL["ru"].split(", ")]


class Opening(NamedTuple):
    subject: Said
    phrase: VerbPhrase
    # «сдаюсь», “I surrender”.
    is_first_person: bool = False
    # The first word of the verb, as it was said.
    word: str = ""


def _length(line: Line, phrase: VerbPhrase) -> int:
    """How many of the next words say it, articles included. 0 if they do not."""
    ahead = 1
    for word in phrase.words[1:]:
        ahead += line.word(ahead) in small.ARTICLES
        if line.word(ahead) != word:
            return 0
        ahead += 1
    return ahead


def _verb(line: Line, verbs: Lexicon[str]) -> VerbPhrase | None:
    """Takes the verb, in one word or several."""
    if _at_labelled_die(line, verbs):
        return VerbPhrase((), "answer", True)
    name = verbs.get(line.bare())
    # A verb's own word means that verb, unless the words after it make a phrase.
    if name is not None and (line.peek(1) is None or line.at_name(line.everyone, 1)):
        phrases = []
    else:
        phrases = [each for each in opened_by(line.word(), name is not None) if name is None or len(each.words) > 1]
    for phrase in phrases:
        length = _length(line, phrase)
        if length:
            line.place += length
            line.is_sentence = True
            return phrase
    if name is None:
        if line.phrase_in(DEFENDS) or line.phrase_in(keywords.DEFENCE):
            return VerbPhrase((), "answer", True)
        return None
    line.place += 1
    return VerbPhrase((), name, name in _ABOUT_SUBJECT)


def _deed(line: Line, verbs: Lexicon[str], doer: Said) -> VerbPhrase | None:
    """As `_verb`, or one of the doer's own abilities. With a doer, “heal” is no longer the GM's verb."""
    start = line.place
    word = line.word()
    if word == "лечу" and line.word(1) in small.TOWARDS:
        # It is “I fly”, since one who heals needs no preposition.
        line.place = start + 1
        line.is_sentence = True
        return VerbPhrase((), "move", False, "rush")
    phrase = _verb(line, verbs)
    if len(doer) == 1 and isinstance(who := doer[0], int) and (phrase is None or phrase.verb == "heal"):
        key = ability_said_by(line.state, line.state[who], word)
        if key is not None:
            line.place = start + 1
            line.is_sentence = True
            return VerbPhrase((), "cast", False, key)
    return phrase


def _unnamed_doer(line: Line, verbs: Lexicon[str], has_speaker: bool) -> Said:
    """«оглушаю» is the deed of the one whose turn it is, but «оглушить» may be the GM's order."""
    word = line.word()
    active = line.state.active
    is_finite = verbs.get(word) is None and (word.endswith("s") or bool(infinitives(word) - {word}))
    if active is not None and (has_speaker or is_finite):
        return [active]
    return []


def _at_labelled_die(line: Line, verbs: Lexicon[str]) -> bool:
    """«урон 9» and «атака 15» answer a question, unless they could be the commands of those names."""
    kind = DIE_LABELS.get(line.bare())
    if kind is None or not line.at_die(1) or line.history is None or line.history.agenda.question is None:
        return False
    verb = verbs.get(line.bare())
    if verb == "hurt":
        return not any(line.at_keyword("lethality", ahead) for ahead in range(len(line.tokens) - line.place))
    # “attack 2” may be Guard 2.
    is_name = line.at_start_of_next(line.everyone) or line.everyone.with_word(line.bare(1))
    is_all_dice = line.peek(2) is None or line.bare(2) == "," or line.at_die(2)
    return verb is None or (verb != "init" and is_all_dice and not is_name)


def _subject(line: Line) -> Said:
    line.only_nominative = True
    line.prepositions = ()
    try:
        return line.said() if line.at_who() else []
    finally:
        line.only_nominative = False
        line.prepositions = small.TOWARDS
        line.clauses.pop("groups", None)


def read_opening(line: Line, verbs: Lexicon[str], actor_first: bool) -> Opening:
    has_speaker = line.word() in small.SPEAKER and line.peek(1) is not None and not line.at_name(line.everyone)
    line.place += has_speaker
    start = line.place
    first = line.word()
    line.expect_names(line.everyone.shown.values)
    # “Fire Elemental attacks” opens with a name, though “fire” is a verb.
    if (actor_first or verbs.get(line.bare()) is None) and (subject := _subject(line)):
        after_subject = line.place
        line.phrase(":", "—", "–", "-")
        says_i = line.word() in small.SPEAKER
        line.place += says_i
        # «Анна: 14», «Анна выбросила 14».
        if (line.bare(-1) == ":" and line.at_die()) or (line.at_phrase(*small.ROLLED) and line.at_die(1)):
            return Opening(subject, VerbPhrase((), "answer", True))
        line.expect(lambda: USUAL[language()].split(", "))
        line.repeats = small.REPEATS.get(line.word())
        line.place += line.repeats is not None
        word = line.word()
        phrase = _deed(line, verbs, subject)
        if phrase:
            speaks = says_i or (line.is_sentence and is_first_person(word))
            return Opening(subject, as_attempt(line, phrase, word, has_doer=True), speaks, word)
        stuck = line.place
        line.place = start
        phrase = _verb(line, verbs)
        if phrase is None or line.place < after_subject:
            line.place = stuck
            raise _no_verb(line, verbs) if line.peek() else line.lacks(_("a command"))
        return Opening([], phrase)
    phrase = _deed(line, verbs, _unnamed_doer(line, verbs, has_speaker))
    if phrase:
        # «перевязал Анну» leaves its «я» out, but in «упал Борис» the name comes after.
        is_past = line.is_sentence and not phrase.is_about_subject and is_past_singular(first)
        is_own = is_past or (line.is_sentence and is_first_person(first))
        is_plain = not (line.is_sentence or has_speaker)
        phrase = phrase if is_plain else as_attempt(line, phrase, first, has_speaker)
        return Opening([], phrase, has_speaker or is_own, first)
    if line.at_phrase(*small.ROLLED) and line.at_die(1):
        return Opening([], VerbPhrase((), "answer", True))
    # «у Бориса выпало 14».
    roller = line.match(line.everyone, 1) if first == "у" else None
    if roller and (line.at_die(1 + roller.length) or line.word(1 + roller.length) in small.ROLLED):
        line.place += 1
        return Opening([], VerbPhrase((), "answer", True))
    if line.at_name(line.everyone):
        raise Malformed(_("Begin with a command, or with who acts, as its name is written on the sheet."))
    raise _no_verb(line, verbs)


def _may_be_meant(word: str, near: str, verbs: Lexicon[str]) -> bool:
    """A real verb is no slip for one of another root, and only a plain slip is offered a verb that does harm."""
    if infinitives(word):
        return any(shared_start(verb, near) >= max(_ROOT, len(verb) - _ROOT) for verb in infinitives(word))
    shared = shared_start(word, near)
    name = verbs.get(near) or next((each.verb for each in opened_by(near.split()[0])), None)
    is_slip = shared > 0 and len(near) > 3 and abs(len(word) - len(near)) < 2 and len(set(word) ^ set(near)) < 2
    return name not in HARMFUL or shared >= _ROOT or is_slip


def _no_verb(line: Line, verbs: Lexicon[str]) -> Malformed:
    token = line.peek()
    word = token.text[:40] if token else ""
    known = [*verbs.forms(), *_SPELLED]
    near = nearest(word, [*known, *line.everyone.shown.values()] if not line.place else known)
    if near is None or (near in known and not _may_be_meant(normalise(word), normalise(near), verbs)):
        hint = _("Tab lists the commands; for any other deed there is “act”.")
    else:
        name = verbs.get(near)
        usual = near if name is None else name if word.isascii() else verbs.twin(name)
        hint = _("Did you mean “{word}”?").format(word=usual)
    return Malformed(_("“{word}” is not a command. {hint}").format(word=word, hint=hint))


def verb_of(line: Line, opening: Opening, verbs: Lexicon[str]) -> str:
    """The command that is meant, with the one named first put in its place."""
    phrase = meant_by(line, opening.phrase, opening.subject)
    line.verb_name = phrase.verb
    line.hint = phrase.hint
    if opening.is_first_person:
        require_anyones(line, phrase.verb, local_word(verbs, phrase.verb), bool(opening.subject))
    elif is_shout(line, phrase, opening.word, bool(opening.subject)):
        raise shout_refusal(local_word(verbs, phrase.verb))
    if phrase.is_about_subject:
        line.subject = opening.subject or _speaker(line, opening, verbs)
    elif opening.subject:
        line.doer = _doer(line, opening.subject)
    return phrase.verb


def _speaker(line: Line, opening: Opening, verbs: Lexicon[str]) -> Said:
    """«проверяю ловкость» is about the one whose turn it is, but «проверяю Бориса» is the GM's."""
    if not opening.is_first_person or line.verb_name == "answer" or line.state.active is None:
        return []
    names_someone = any(line.at_who(ahead) for ahead in range(min(len(line.tokens) - line.place, _MOST_WORDS)))
    is_behind = line.verb_name == "cover" and line.word() in small.BEHIND
    if not names_someone or is_behind or line.verb_name in _OF_ONESELF:
        return [line.state.active]
    if line.word() not in small.SELF:
        require_of_oneself(line, line.verb_name, local_word(verbs, line.verb_name))
    return []


def _doer(line: Line, subject: Said) -> int:
    if len(subject) > 1 or not isinstance(who := subject[0], int):
        raise Malformed(_("Only one can act in a command. Give each its own."))
    if line.verb_name in _IN_OWN_TURN and who != line.state.active:
        reason = _("It is not {name}'s turn, and only the one whose turn it is can do that.")
        raise CommandError("not-your-turn", reason.format(name=line.state[who].name))
    return who


def check_doer(line: Line, takes_by: bool) -> None:
    """Nobody who is named first is passed over in silence."""
    if line.doer is None or line.verb_name in (*_IN_OWN_TURN, "give"):
        return
    if not takes_by:
        reason = _("This command is the GM's own, so “{name}” cannot be the one who does it. Begin with the verb.")
        raise Malformed(reason.format(name=line.state[line.doer].name))
    if line.clauses.setdefault("by", line.doer) != line.doer:
        raise Malformed(_("Only one can act in a command. Give each its own."))
