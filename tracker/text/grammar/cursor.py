"""Reading a command line a word at a time, and noting what could have come next for completion."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from tracker.errors import Malformed
from tracker.fight.kinds import MAX_NAME
from tracker.fight.readers import Invalid, Number, Reader
from tracker.fight.spelling import Lexicon, normalise, plain, squash, suggestion
from tracker.text.grammar.names import Names
from tracker.text.i18n import _, language
from tracker.text.translation import local_word, translated

T = TypeVar("T")
Word = TypeVar("Word", bound=str)

# The small words between a command's parts. Unlike a Lexicon's, one Russian word may serve several.
KEYWORDS = {
    "with": "с, из, оружием",
    "aim": "прицел, прицельно",
    "flank": "фланг, обход",
    "for": "для",
    "at": "в, во, по, на",
    "to": "в, во, на, к",
    "of": "от, перед",
    "from": "от, у",
    "vs": "против, versus",
    "on": "на",
    "every": "каждые, каждый",
    "turns": "ходов, хода, ход, turn",
    "rounds": "раундов, раунда, раунд, round",
    "secret": "тайно",
    "lethality": "убойность",
    "after": "после",
    "all": "все, всё",
    "side": "сторона",
    "zone": "зона",
    "template": "шаблон",
    "with-rules": "с-правилами",
    "by": "за",
    "mod": "мод",
    "defence-mod": "мод-защиты, defense-mod",
    "damage-mod": "мод-урона",
    "force": "всё-равно, принудительно, форс",
    "dice": "кости, кубики, кубы",
    "rolled": "выпало",
    "rest": "остальное",
    "text": "текст",
}
_FORMS = {word: {normalise(form) for form in (word, *others.split(", "))} for word, others in KEYWORDS.items()}
_TOKEN = re.compile(r'"((?:[^"\\]|\\.)*)"|«([^»]*)»|[“„]([^”“]*)[”“]|([,=:])|([^\s,=:]+?\.(?=")|[^\s,=:]+)', re.DOTALL)
_TIMES = re.compile(r"[xх×*]([0-9]+)", re.IGNORECASE)


def quoted(text: str) -> str:
    """Any text as one word of a command, never to be taken for a keyword."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def local_keyword(word: str) -> str:
    return KEYWORDS[word].split(", ")[0] if language() == "ru" else word


class Token(NamedTuple):
    text: str
    start: int
    end: int
    is_quoted: bool = False
    is_mark: bool = False


def tokens_of(line: str) -> list[Token]:
    tokens = []
    for found in _TOKEN.finditer(line):
        group = found.lastindex or 0
        text = re.sub(r'\\(["\\])', r"\1", found[1]) if group == 1 else found[group]
        tokens.append(Token(text, found.start(), found.end(), is_quoted=group <= 3, is_mark=group == 4))
    return tokens


class Cursor:
    def __init__(self, line: str) -> None:
        self.line = line
        self.tokens = tokens_of(line)
        self.place = 0
        # The keywords that end free text in this command.
        self.stops: set[str] = set()
        self.stops_at_times = False
        # Dice may follow with no keyword before them, so a number ends a name unless it is part of it.
        self.stops_at_dice = False
        self.expected: list[str] = []

    def peek(self, ahead: int = 0) -> Token | None:
        return self.tokens[self.place + ahead] if self.place + ahead < len(self.tokens) else None

    def bare(self, ahead: int = 0) -> str:
        """The next word, unless it is quoted."""
        token = self.peek(ahead)
        return "" if token is None or token.is_quoted else token.text

    def expect(self, words: Callable[[], Iterable[str]]) -> None:
        if self.peek() is None:
            self.expected += words()

    def stop_at(self, *keywords: "str | Lexicon[Any]") -> None:
        for keyword in keywords:
            self.stops |= _FORMS[keyword] if isinstance(keyword, str) else set(map(normalise, keyword.forms()))

    def read_through(self, keyword: str) -> None:
        self.stops -= _FORMS[keyword]

    def at_stop(self, ahead: int = 0) -> bool:
        token = self.peek(ahead)
        if token is None or token.is_quoted:
            return token is None
        is_times = self.stops_at_times and _TIMES.fullmatch(token.text) is not None
        following = self.bare(ahead + 1)
        is_keyword = normalise(token.text) in self.stops or normalise(f"{token.text} {following}") in self.stops
        if self.stops_at_dice:
            return is_keyword or self.at_die(ahead)
        return is_keyword or is_times or "=" in (token.text, following)

    def at_keyword(self, word: str, ahead: int = 0) -> bool:
        return normalise(self.bare(ahead)) in _FORMS[word]

    def keyword(self, word: str) -> bool:
        self.expect(lambda: [local_keyword(word)])
        self.place += (found := self.at_keyword(word))
        return found

    def mark(self, mark: str) -> bool:
        self.place += (found := self.bare() == mark)
        return found

    def one_of(self, words: Lexicon[Word]) -> Word | None:
        self.expect(lambda: (local_word(words, word) for word in words))
        two = f"{self.bare()} {self.bare(1)}" if self.bare() and self.bare(1).isalpha() else ""
        for length, typed in ((2, two), (1, self.bare())):
            if typed and (word := words.get(typed)):
                self.place += length
                return word
        return None

    def require(self, words: Lexicon[Word]) -> Word:
        word = self.one_of(words)
        if word is None:
            raise self.lacks(" | ".join(local_word(words, word) for word in words))
        return word

    def lacks(self, what: str) -> Malformed:
        token = self.peek()
        if token is None:
            return Malformed(_("Something is missing at the end: {what}.").format(what=what))
        return Malformed(_("Expected {what}, not “{word}”.").format(what=what, word=token.text[:40]))

    def at_number(self, ahead: int = 0) -> bool:
        return re.fullmatch(r"[+-]?[0-9][0-9.]*", plain(self.bare(ahead))) is not None

    def at_die(self, ahead: int = 0) -> bool:
        return self.bare(ahead) in ("?", "=") or self.at_number(ahead)

    def number(self, reader: Number = Number()) -> int:  # noqa: B008 - it is frozen
        sign = self.bare() if plain(self.bare()) in ("+", "-") else ""
        self.place += bool(sign)
        if not self.at_number():
            raise self.lacks(_("a number"))
        self.place += 1
        number: int = read_value(reader, sign + self.tokens[self.place - 1].text)
        return number

    def times(self, most: int) -> int | None:
        found = _TIMES.fullmatch(self.bare())
        if found is None:
            return None
        self.place += 1
        return int(read_value(Number(1, most), found[1]))

    def text(self, what: str) -> str:
        """Quoted text, or the words up to this command's next keyword."""
        first = self.peek()
        if first is None or first.is_mark or not first.text.strip():
            raise self.lacks(what)
        self.place += 1
        if first.is_quoted:
            return first.text
        if first.text.startswith('"'):
            raise Malformed(_("A quote is not closed. Put one at each end of the text."))
        while not self.at_stop() and self.bare():
            self.place += 1
        return self.line[first.start : self.tokens[self.place - 1].end]

    def literal(self) -> str | None:
        """`text "…"`, which is never taken for a name that is in use."""
        following = self.peek(1)
        if not (self.at_keyword("text") and following and following.is_quoted):
            return None
        self.place += 1
        return self.text(_("some text"))

    def rest(self) -> str:
        """All that is left of the line, as it is."""
        if (first := self.peek()) is None:
            raise self.lacks(_("some text"))
        self.place = len(self.tokens)
        return self.line[first.start :]

    def _spans(self, through_keywords: bool, letters: int = 2 * MAX_NAME) -> Iterator[tuple[int, str]]:
        """What the next name could be, longest first."""
        first = self.peek()
        if first is not None and first.is_quoted:
            yield 1, first.text
        if first is None or first.is_quoted:
            return
        ends: list[int] = []
        while (token := self.peek(len(ends))) and not token.is_quoted and token.end - first.start <= 2 * MAX_NAME:
            if not through_keywords and (token.is_mark or self.at_stop(len(ends))):
                break
            if (letters := letters - sum(map(str.isalnum, squash(token.text)))) < 0 and ends:
                break
            ends.append(token.end)
        for length in range(len(ends), 0, -1):
            yield length, self.line[first.start : ends[length - 1]]

    def exact(self, names: Names[T], longer_than: int = 0) -> list[T]:
        self.expect(names.shown.values)
        for length, typed in self._spans(through_keywords=True, letters=names.longest):
            # Spaces do not count in a name, but “Guard 1 2” before dice is not Guard 12.
            if length > longer_than and (found := names.exactly(typed, same_numbers=self.stops_at_dice)):
                self.place += length
                return found
        return []

    def candidates(self, names: Names[T], what: str) -> list[T]:
        """The longest exact name, or else all that the longest prefix fits."""
        if found := self.exact(names):
            return found
        spans = list(self._spans(through_keywords=False))
        for search in (names.starting, names.with_word):
            for length, typed in spans:
                if found := search(typed):
                    self.place += length
                    if len(found) > 1 and self.at_number() and self._is_numbered(names, found):
                        raise self.unknown(names, f"{typed} {self.bare()}", what)
                    return found
        if not spans:
            raise self.lacks(what)
        raise self.unknown(names, spans[-1][1], what)

    @staticmethod
    def _is_numbered(names: Names[T], found: list[T]) -> bool:
        return all(names.shown[thing][-1].isdigit() for thing in found)

    @staticmethod
    def unknown(names: Names[T], typed: str, what: str) -> Malformed:
        hint = translated(suggestion(typed, names.shown.values()))
        return Malformed(
            _("“{word}” is not {what} here. {hint}").format(word=typed[:80], what=what, hint=hint), "unknown-name"
        )

    def name(self, names: Names[T], what: str, preferred: Iterable[T] = ()) -> T:
        return names.only(self.candidates(names, what), preferred)


def read_value(reader: Reader, raw: Any) -> Any:
    try:
        return reader.read(raw)
    except Invalid as error:
        raise Malformed(translated(error.problems[0][1])) from None
