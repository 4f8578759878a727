"""Split a line into tokens: words, quoted texts, and the marks `,`, `=` and `:`."""

import re
from typing import NamedTuple

from tracker.text.language.word_forms import is_first_person

_TOKEN = re.compile(
    r'"((?:[^"\\]|\\.)*)"'  # 1: straight quotes, in which a backslash escapes
    r"|«([^»]*)»"  # 2: Russian quotes
    r"|[“„]([^”“]*)[”“]"  # 3: curly quotes
    r"|([,=:])"  # 4: a mark
    r"|([0-9]+,[0-9]+(?:м\b|(?= (?:м|метр[а-я]*)\b))"  # 5: a distance with a decimal comma,
    r'|[^\s,=:]+?\.(?=")|[^\s,=:]+)',  # a word, or the `key.` of `key."inner"`
    re.DOTALL,
)
_FORCE = re.compile(r"вс[её] +равно[.!]?", re.IGNORECASE)
_STRAIGHT_QUOTES_GROUP = 1
_MARK_GROUP = 4


class Token(NamedTuple):
    """A word, a mark or a quoted text. `text` has no quotes, but `start` and `end` include them."""

    text: str
    start: int
    end: int
    is_quoted: bool = False
    is_mark: bool = False


def quoted(text: str) -> str:
    """Quote any text, so that it is read as one token and never as a keyword."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def tokenize(line: str) -> list[Token]:
    tokens = []
    for found in _TOKEN.finditer(line):
        group = found.lastindex or 0
        text = found[group]
        if group == _STRAIGHT_QUOTES_GROUP:
            text = re.sub(r'\\(["\\])', r"\1", text)
        tokens.append(Token(text, found.start(), found.end(), group < _MARK_GROUP, group == _MARK_GROUP))
    return _join_force(tokens, line)


def _join_force(tokens: list[Token], line: str) -> list[Token]:
    """Make one word of «всё равно». In a player's own words, «я всё равно стреляю», it is not the GM's keyword."""
    if not _FORCE.search(line):
        return tokens
    joined: list[Token] = []
    for token in tokens:
        if joined and _FORCE.fullmatch(line, joined[-1].start, token.end):
            start = joined.pop().start
            joined.append(Token(line[start : token.end], start, token.end))
        else:
            joined.append(token)
    opening = next((token.text.lower() for token in joined if not _FORCE.fullmatch(token.text)), "")
    if opening == "я" or is_first_person(opening):
        return tokens
    return joined


def drop_full_stop(tokens: list[Token]) -> bool:
    """Remove the punctuation that ends a sentence, and return whether it was cut from the last word.

    A line with a KEY=VALUE keeps it, unless it follows a value that is a number.
    """
    if not tokens or tokens[-1].is_quoted:
        return False
    last = tokens[-1]
    if len(tokens) > 1 and tokens[-2].is_quoted and last.text in (".", "!"):
        tokens.pop()
        return False
    word = last.text.rstrip(".!…")
    if word in ("", last.text):
        return False
    is_number_value = len(tokens) > 1 and tokens[-2].text == "=" and word.lstrip("+-").isdecimal()
    if not is_number_value and any(token.is_mark and token.text == "=" for token in tokens):
        return False
    tokens[-1] = last._replace(text=word, end=last.start + len(word))
    return True
