"""How a line opens: with a verb, or as a sentence does, with who acts and what it does."""

from typing import NamedTuple

from tracker.errors import CommandError, Malformed
from tracker.fight import keywords
from tracker.fight.spelling import Lexicon, nearest
from tracker.text.grammar import small_words as small
from tracker.text.grammar.line import Line
from tracker.text.grammar.objects import meant_by
from tracker.text.grammar.phrases import DEFENDS, PHRASES, USUAL, Phrase, opened_by
from tracker.text.grammar.who_cursor import Said
from tracker.text.i18n import _, language
from tracker.text.translation import translated
from tracker.text.word_forms import is_first_person

# After a name, these are about the one named.
_ABOUT_SUBJECT = {
    *("cover", "uncover", "check", "fear", "hold", "release", "contest", "use", "effect", "wound"),
    *("down", "up", "surrender", "enter", "leave", "rest", "init"),
}
# These can only be the deed of the one whose turn it is.
_IN_OWN_TURN = ("next", "delay", "say")
# In the first person these are about the speaker, whoever else is named.
_OF_ONESELF = ("surrender", "contest", "down", "up", "leave")
_MOST_WORDS = 8
_SPELLED = [*(" ".join(phrase.words) for phrase in PHRASES), *USUAL["ru"].split(", ")]


class Opening(NamedTuple):
    subject: Said
    phrase: Phrase
    # «сдаюсь», “I surrender”.
    is_first_person: bool = False


def _length(line: Line, phrase: Phrase) -> int:
    """How many of the next words say it, articles included. 0 if they do not."""
    ahead = 1
    for word in phrase.words[1:]:
        ahead += line.word(ahead) in small.ARTICLES
        if line.word(ahead) != word:
            return 0
        ahead += 1
    return ahead


def _verb(line: Line, verbs: Lexicon[str]) -> Phrase | None:
    """Takes the verb, in one word or several."""
    name = verbs.get(line.bare())
    # A verb's own word means that verb, unless the words after it make a phrase.
    if name is not None and (line.peek(1) is None or line.at_name(line.everyone, 1)):
        phrases = []
    else:
        phrases = [each for each in opened_by(line.word(), name is not None) if name is None or len(each.words) > 1]
    for phrase in phrases:
        if length := _length(line, phrase):
            line.place += length
            line.is_sentence = True
            return phrase
    if name is None:
        return Phrase((), "answer", True) if line.phrase_in(DEFENDS) or line.phrase_in(keywords.DEFENCE) else None
    line.place += 1
    return Phrase((), name, name in _ABOUT_SUBJECT)


def _subject(line: Line) -> Said:
    line.only_nominative, line.prepositions = True, ()
    try:
        return line.said() if line.at_who() else []
    finally:
        line.only_nominative, line.prepositions = False, small.TOWARDS
        line.clauses.pop("groups", None)


def read_opening(line: Line, verbs: Lexicon[str], actor_first: bool) -> Opening:
    has_speaker = line.word() in small.SPEAKER and line.peek(1) is not None and not line.at_name(line.everyone)
    line.place += has_speaker
    start, first = line.place, line.word()
    line.expect_names(line.everyone.shown.values)
    # “Fire Elemental attacks” opens with a name, though “fire” is a verb.
    if (actor_first or verbs.get(line.bare()) is None) and (subject := _subject(line)):
        after_subject = line.place
        line.phrase(":", "—", "–", "-")
        line.place += line.word() in small.SPEAKER
        # «Анна: 14», «Анна выбросила 14».
        if (line.bare(-1) == ":" and line.at_die()) or (line.at_phrase(*small.ROLLED) and line.at_die(1)):
            return Opening(subject, Phrase((), "answer", True))
        line.expect(lambda: USUAL[language()].split(", "))
        line.repeats = small.REPEATS.get(line.word())
        line.place += line.repeats is not None
        if phrase := _verb(line, verbs):
            return Opening(subject, phrase)
        stuck, line.place = line.place, start
        if (phrase := _verb(line, verbs)) is None or line.place < after_subject:
            line.place = stuck
            raise _no_verb(line, verbs) if line.peek() else line.lacks(_("a command"))
        return Opening([], phrase)
    if phrase := _verb(line, verbs):
        return Opening([], phrase, has_speaker or (line.is_sentence and is_first_person(first)))
    if line.at_phrase(*small.ROLLED) and line.at_die(1):
        return Opening([], Phrase((), "answer", True))
    # «у Бориса выпало 14».
    roller = line.match(line.everyone, 1) if first == "у" else None
    if roller and (line.at_die(1 + roller.length) or line.word(1 + roller.length) in small.ROLLED):
        line.place += 1
        return Opening([], Phrase((), "answer", True))
    if line.at_name(line.everyone):
        raise Malformed(_("Begin with a command, or with who acts, as its name is written on the sheet."))
    raise _no_verb(line, verbs)


def _no_verb(line: Line, verbs: Lexicon[str]) -> Malformed:
    token = line.peek()
    word = token.text[:40] if token else ""
    known = [*verbs.forms(), *_SPELLED]
    near = nearest(word, [*known, *line.everyone.shown.values()] if not line.place else known)
    if near is None:
        hint = _("Tab lists the commands; for any other deed there is “act”.")
    else:
        hint = translated(verbs.suggest(word)) if verbs.get(near) else _("Did you mean “{word}”?").format(word=near)
    return Malformed(_("“{word}” is not a command. {hint}").format(word=word, hint=hint))


def verb_of(line: Line, opening: Opening) -> str:
    """The command that is meant, with the one named first put in its place."""
    phrase = meant_by(line, opening.phrase, opening.subject)
    line.verb_name, line.hint = phrase.verb, phrase.hint
    if phrase.is_about_subject:
        line.subject = opening.subject or _speaker(line, opening)
    elif opening.subject:
        line.doer = _doer(line, opening.subject)
    return phrase.verb


def _speaker(line: Line, opening: Opening) -> Said:
    """«проверяю ловкость» is about the one whose turn it is, but «проверяю Бориса» is the GM's."""
    if not opening.is_first_person or line.verb_name == "answer" or line.state.active is None:
        return []
    names_someone = any(line.at_who(ahead) for ahead in range(min(len(line.tokens) - line.place, _MOST_WORDS)))
    return [] if names_someone and line.verb_name not in _OF_ONESELF else [line.state.active]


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
