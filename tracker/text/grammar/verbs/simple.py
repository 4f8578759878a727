"""Register a verb of a common shape, with both its reader and its writer.

In each function, `details` are the arguments that `verb` takes after the name.
"""

from typing import Any

from tracker.errors import Malformed
from tracker.fight.commands import Command, Enter
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.registry import verb, verb_words, writer
from tracker.text.grammar.vocabulary.small_words import AND, SPEAKER, THEN
from tracker.text.grammar.vocabulary.verb_phrases import is_verb, phrases_opened_by
from tracker.text.language.i18n import _
from tracker.text.language.word_forms import is_first_person, is_statement

_JOINS_DEEDS = AND | THEN


def bare_verb(kind: type[Command], name: str, *details: Any, **options: Any) -> None:
    """Register a verb that is the whole command."""
    verb(name, *details, **options)(lambda _line: kind())
    writer(kind)(lambda out, _command: out.verb(name))


def name_verb(kind: type[Any], name: str, *details: Any) -> None:
    """Register a verb that takes one combatant, which its command holds in a first field called `who`."""
    verb(name, *details)(lambda line: kind(line.who.take_one()))
    writer(kind)(lambda out, command: out.verb(name).name(command.who))


def who_verb(kind: type[Any], name: str, *details: Any) -> None:
    """Register a verb that takes a list of names and groups."""
    verb(name, *details)(lambda line: kind(line.who.take_list(absent=kind is Enter)))
    writer(kind)(lambda out, command: out.verb(name).who(command.who))


def text_verb(kind: type[Any], name: str, *details: Any) -> None:
    """Register a verb that takes the rest of the line as text."""
    verb(name, *details)(lambda line: kind(_take_speech(line)))
    writer(kind)(lambda out, command: out.verb(name).put(command.text).close())


def _take_speech(line: Line) -> str:
    tokens = line.tokens
    opens_with_i = tokens.word(-tokens.position) in SPEAKER
    if not (line.command.is_sentence or line.command.doer is not None or opens_with_i):
        return line.text.take_rest()
    # “Anna says: halt”.
    tokens.take_mark(":", ",")
    if _holds_another_deed(line):
        raise Malformed(_("Give one command at a time.") + " " + _("Put all that is said in quotes."))
    is_all_quoted = not tokens.bare() and tokens.at_end(1)
    if is_all_quoted:
        return line.text.take(_("some text"))
    return line.text.take_rest()


def _holds_another_deed(line: Line) -> bool:
    """Whether the rest of the line is more than speech, as in “shouts ‘Halt!’ and fires”."""
    tokens = line.tokens
    follows_quotes = False
    for ahead in range(tokens.remaining()):
        word = tokens.word(ahead)
        if not tokens.bare(ahead):
            follows_quotes = True
            continue
        if follows_quotes and (word in _JOINS_DEEDS or is_verb(word)):
            return True
        if ahead and _at_speakers_verb(line, ahead):
            return True
    return False


def _at_speakers_verb(line: Line, ahead: int) -> bool:
    """Whether a word tells what the speaker does next. Speech with no quotes may have any other verbs in it."""
    tokens = line.tokens
    word = tokens.word(ahead)
    follows_and = tokens.word(ahead - 1) in _JOINS_DEEDS
    if not (follows_and or tokens.bare(ahead - 1) == ","):
        return False
    if not (phrases_opened_by(word) or (word.isascii() and verb_words().get(word))):
        return False
    if word.isascii():
        is_narrated = word.endswith("s") or line.who.at(ahead + 1)
    else:
        is_narrated = is_statement(word)
    return is_narrated and (follows_and or is_first_person(word))
