"""The one grammar behind scripts, the `:` line and the app's forms."""

import re
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from tracker.dice import Called, Given
from tracker.errors import CommandError, Malformed
from tracker.fight.commands import Command
from tracker.fight.spelling import Lexicon, normalise
from tracker.fight.state import State
from tracker.text.grammar import play  # noqa: F401 - importing registers the verbs, in the order that help lists them
from tracker.text.i18n import _
from tracker.text.translation import local_word, translated

# isort: split
from tracker.text.grammar import gm_edits  # noqa: F401
from tracker.text.grammar.cursor import Cursor, quoted, tokens_of
from tracker.text.grammar.line import VERBS, Line, read_dice

__all__ = ["VERBS", "VERB_WORDS", "Parsed", "completions", "forced", "parse", "parse_dice", "quoted", "usage_of"]

VERB_WORDS: Lexicon[str] = Lexicon({name: verb.spellings for name, verb in VERBS.items()})
_LONGEST_LINE = 20_000


class Parsed(NamedTuple):
    command: Command
    # The line less its dice, as a save keeps it.
    text: str
    dice: Given = ()


def parse(text: str, state: State) -> Parsed:
    """Raises CommandError, with the verb's usage where the line is malformed."""
    if len(text) > _LONGEST_LINE:
        raise Malformed(_("A command has at most {most} characters. Shorten it.").format(most=_LONGEST_LINE))
    # A save could not hold a lone surrogate, nor a script a line break.
    text = re.sub("[\ud800-\udfff]", "\ufffd", re.sub("[\r\n]+", " ", text)).strip()
    line = Line(text, state)
    try:
        command = _read(line)
    except Malformed as error:
        if error.code != "malformed" or not (usage := usage_of(text)):
            raise
        raise Malformed(_("{reason} Write: {usage}").format(reason=translated(error), usage=usage)) from None
    return Parsed(command, text[: line.dice_start].rstrip(), line.dice)


def _read(line: Line) -> Command:
    line.expect(lambda: (local_word(VERB_WORDS, word) for word in VERB_WORDS))
    name = VERB_WORDS.get(line.bare())
    if name is None:
        word = line.tokens[0].text[:40] if line.tokens else ""
        raise Malformed(
            _("“{word}” is not a command. {hint}").format(word=word, hint=translated(VERB_WORDS.suggest(word)))
        )
    verb = VERBS[name]
    line.place, line.allowed = 1, verb.clauses
    line.stop_at(*verb.clauses, "force", "dice")
    command = verb.parse(line)
    if line.more():
        raise Malformed(_("“{word}” makes no sense here.").format(word=line.tokens[line.place].text[:40]))
    return replace(command, **line.clauses) if line.clauses else command


def usage_of(text: str) -> str | None:
    name = VERB_WORDS.get(next(iter(text.split(maxsplit=1)), ""))
    return None if name is None else _(VERBS[name].usage)


def parse_dice(text: str) -> list[Called | None]:
    return read_dice(Cursor(text))


def forced(text: str, state: State) -> str:
    """The same line with `force` where it belongs."""
    parsed = parse(text, state)
    dice = text.strip()[len(parsed.text) :]
    verb, _space, rest = parsed.text.partition(" ")
    if VERB_WORDS.get(verb) == "act" and not tokens_of(rest)[0].is_quoted:
        return f"{verb} {quoted(rest.strip())} force"
    return f"{parsed.text} force{dice}"


def completions(text: str, state: State) -> tuple[int, list[str]]:
    """Where the word being typed starts, and what it could become. A name may be several words."""
    starts = [token.start for token in tokens_of(text)][-4:]
    if not text or text[-1] in " ,:=":
        starts.append(len(text))
    for start in starts:
        line = Line(text[:start], state)
        with suppress(CommandError):
            _read(line)
        typed = normalise(text[start:].lstrip('"')) + (" " if text[start:].endswith(" ") else "")
        found = [word for word in dict.fromkeys(line.expected) if normalise(word).startswith(typed)]
        # A finished “zone:” or “armour=” asks for what comes after it.
        if found and not typed.endswith((":", "=")):
            return start, found
    return len(text), []
