"""Read and write the two sides of KEY=VALUE, whatever table the key belongs to."""

from collections.abc import Sequence
from typing import Any

from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Reader
from tracker.fight.spelling import Lexicon
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.tokenizer import Token
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.writing.line_writer import LineWriter, local_name
from tracker.text.language.i18n import language

# What may stand before an `=`, and what it multiplies the number by.
SIGNS = {"+": 1, "-": -1, "−": -1}


def take_key(tokens: Tokens) -> tuple[str, str] | None:
    """Take `key=`, `key.inner=` or `key."inner"=`. Return the key, and the inner key or "".

    The sign of a `+=` or a `-=` stays at the end of the last of the two.
    """
    if _at_dice_total(tokens):
        return None
    key, dot, inner = tokens.bare().partition(".")
    following = tokens.peek(1)
    length = 1
    if dot and not inner and following is not None and following.is_quoted:
        inner = following.text
        length = 2
    sign = ""
    if tokens.bare(length) in SIGNS:
        sign = tokens.bare(length)
        length += 1
    if not key or tokens.bare(length) != "=":
        return None
    tokens.skip(length + 1)
    if inner:
        return key, inner + sign
    return key + sign, inner


def _at_dice_total(tokens: Tokens) -> bool:
    """Whether `dice =17` comes next, which is a total and not a key with its value."""
    if tokens.at_end(2) or not tokens.at_keyword("dice"):
        return False
    word, sign, number = tokens.items[tokens.position : tokens.position + 3]
    return word.end < sign.start and sign.end == number.start


def take_value(line: Line) -> list[Token]:
    """Take the tokens up to the next key or clause. The first may be a keyword, as in `side=force`."""
    tokens = line.tokens
    start = tokens.position
    while not tokens.at_end():
        if line.stops.at() and (tokens.position > start or tokens.bare(1) == "="):
            break
        is_quoted_inner_key = tokens.bare().endswith(".") and not tokens.bare(1) and tokens.bare(2) in ("=", *SIGNS)
        is_spaced_addition = tokens.bare(1) in SIGNS and tokens.bare(2) == "="
        if is_quoted_inner_key or is_spaced_addition:
            break
        tokens.skip()
    return tokens.items[start : tokens.position]


def text_of(line: Line, value: list[Token]) -> str:
    if not value:
        return ""
    if len(value) == 1:
        return value[0].text
    return line.tokens.source[value[0].start : value[-1].end]


def is_nothing(line: Line, value: list[Token]) -> bool:
    """Whether the value is `none` or is left out."""
    text = text_of(line, value)
    return not text or (not value[0].is_quoted and keywords.NOTHING.get(text) is not None)


def restores_default(line: Line, reader: Reader, value: list[Token]) -> bool:
    """Do as `is_nothing`, except for a flag: «нет» is both “no” and “none”, and its default may be “yes”."""
    is_yes_or_no = reader.reads_no and keywords.YES_NO.get(text_of(line, value))
    return is_nothing(line, value) and not is_yes_or_no


def read_whole(line: Line, reader: Reader, value: list[Token]) -> Any:
    """Read a value that is given with no dot in its key: a map, a list or a single item. Raise Invalid if it is bad."""
    if reader.typed_as == "pairs":
        return reader.read(dict(_name_and_amount(line, item) for item in _split_at_commas(value)))
    if reader.typed_as == "list":
        return reader.read([text_of(line, item) for item in _split_at_commas(value)])
    return reader.read(text_of(line, value))


def _split_at_commas(value: list[Token]) -> list[list[Token]]:
    items: list[list[Token]] = [[]]
    for token in value:
        if token.is_mark and token.text == ",":
            items.append([])
        else:
            items[-1].append(token)
    return [item for item in items if item]


def _name_and_amount(line: Line, item: list[Token]) -> tuple[str, str]:
    """Split `firearms:3`, `firearms 3` or `firearms:master`. A name alone counts 1."""
    words = [token for token in item if not token.is_mark]
    if len(words) > 1 and (words[-1].text[-1:].isdigit() or item[-2].is_mark):
        return text_of(line, words[:-1]), words[-1].text
    return text_of(line, words), "1"


def write_value(out: LineWriter, key: str, reader: Reader, value: Any) -> None:
    """Write what follows `key=`."""
    if value is None:
        out.word(keywords.NOTHING, "none")
    else:
        reader.write(value, _ValueWriter(out, key))


class _ValueWriter:
    """The `CommandWriter` to which a reader hands the pieces of one key's value."""

    def __init__(self, out: LineWriter, key: str) -> None:
        self._out = out
        self._key = key

    def number(self, number: int) -> None:
        self._out.number(number)

    def flag(self, is_on: bool) -> None:
        if language() == "ru":
            # «нет» would be read as `none`.
            self._out.put("да" if is_on else "выкл")
        else:
            self._out.put("yes" if is_on else "no")

    def keyword(self, words: Lexicon[Any], word: str) -> None:
        self._out.word(words, word)

    def name(self, name: str, built_in: Sequence[Lexicon[str]] = ()) -> None:
        self._out.text(local_name(name, *built_in))

    def prose(self, text: str) -> None:
        """Write the first line, and each further one after `notes+=`, since a command cannot hold a line break."""
        first, *others = text.split("\n")
        self._out.text(first or " ")
        for other in others:
            self._out.put(self._key).mark("+=").text(other)

    def comma(self) -> None:
        self._out.mark(",")
