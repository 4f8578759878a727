"""The two sides of KEY=VALUE, whatever table the key belongs to."""

from typing import Any

from tracker.fight import schema
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Choice, ListOf, MapOf, Reader
from tracker.text.grammar.cursor import Token
from tracker.text.grammar.line import Line
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import language


def take_key(line: Line) -> tuple[str, str] | None:
    """`key=`, `key.inner=` or `key."inner"=`."""
    word = line.peek()
    sign = line.peek(1)
    number = line.peek(2)
    # `dice =17` is a total, and no key with its value.
    if word and sign and number and line.at_keyword("dice") and word.end < sign.start < sign.end == number.start:
        return None
    key, dot, inner = line.bare().partition(".")
    if dot and not inner and sign is not None and sign.is_quoted and line.bare(2) == "=":
        line.place += 3
        return key, sign.text
    if not key or line.bare(1) != "=":
        return None
    line.place += 2
    return key, inner


def take_value(line: Line) -> list[Token]:
    start = line.place
    while (token := line.peek()) and not (line.at_stop() and (line.place > start or line.bare(1) == "=")):
        if token.text.endswith(".") and not token.is_quoted and line.bare(2) == "=" and not line.bare(1):
            break
        line.place += 1
    return line.tokens[start : line.place]


def text_of(line: Line, tokens: list[Token]) -> str:
    if len(tokens) <= 1:
        return tokens[0].text if tokens else ""
    return line.line[tokens[0].start : tokens[-1].end]


def is_nothing(line: Line, tokens: list[Token]) -> bool:
    """`none`, or no value at all."""
    text = text_of(line, tokens)
    return not text or (not tokens[0].is_quoted and keywords.NOTHING.get(text) is not None)


def read_whole(line: Line, reader: Reader, tokens: list[Token]) -> Any:
    """Raises Invalid."""
    if isinstance(reader, MapOf):
        return reader.read(dict(_pair(line, item) for item in _items(tokens)))
    if isinstance(reader, ListOf | schema.Effects):
        return reader.read([text_of(line, item) for item in _items(tokens)])
    return reader.read(text_of(line, tokens))


def _items(tokens: list[Token]) -> list[list[Token]]:
    items: list[list[Token]] = [[]]
    for token in tokens:
        if token.is_mark and token.text == ",":
            items.append([])
        else:
            items[-1].append(token)
    return [item for item in items if item]


def _pair(line: Line, item: list[Token]) -> tuple[str, str]:
    """`firearms:3`, `firearms 3` or `firearms:master`; a name alone counts 1."""
    words_only = [token for token in item if not token.is_mark]
    if len(words_only) > 1 and (words_only[-1].text[-1:].isdigit() or item[-2].is_mark):
        return text_of(line, words_only[:-1]), words_only[-1].text
    return text_of(line, words_only), "1"


def write_value(out: LineWriter, value: Any, reader: Reader | None = None) -> None:
    if value is None:
        out.word(keywords.NOTHING, "none")
    elif isinstance(value, bool):
        # «нет» would be read as `none`.
        out.put((("выкл", "да") if language() == "ru" else ("no", "yes"))[value])
    elif isinstance(reader, Choice):
        out.word(reader.words, value)
    elif isinstance(value, int):
        out.number(value)
    else:
        out.text(value)


def write_notes(out: LineWriter, key: str, notes: str) -> None:
    """A command cannot hold a line break, so each further line comes after `notes+=`."""
    first, *others = notes.split("\n")
    out.text(first or " ")
    for other in others:
        out.put(key).mark("+=").text(other)
