"""Reading a command line a word at a time, and noting what could have come next for completion."""

import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

from tracker.errors import Malformed
from tracker.fight.schema.readers import Invalid, Number, Reader
from tracker.fight.spelling import Lexicon, normalise, plain
from tracker.text.grammar.vocabulary.small_words import ARTICLES, NUMBERS
from tracker.text.language.i18n import _, language
from tracker.text.language.translation import local_word, translated
from tracker.text.language.word_forms import is_form_of, is_russian

Word = TypeVar("Word", bound=str)

# The small words between a command's parts. Unlike a Lexicon's, one Russian word may serve several.
KEYWORDS = {
    "with": "с, со, из, оружием, using",
    "aim": "прицел, прицельно, целясь, целится, целюсь, aiming",
    "flank": "фланг, обход",
    "for": "для",
    "at": "в, во, по, на",
    "to": "в, во, на, к",
    "of": "от, перед",
    "from": "от, у",
    "vs": "против, сложность, сложностью, versus, against, difficulty, dc",
    "on": "на",
    "every": "каждые, каждый",
    "turns": "ходов, хода, ход, turn",
    "rounds": "раундов, раунда, раунд, round",
    "secret": "тайно, втайне, тайком, секретно, скрытно, скрыто, secretly, covertly",
    "lethality": "убойность, убойностью",
    "after": "после",
    "all": "все, всё",
    "side": "сторона",
    "zone": "зона",
    "template": "шаблон",
    "with-rules": "с-правилами",
    "by": "за",
    "mod": "мод, модификатор, modifier",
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
_ANY_KEYWORD = frozenset().union(*_FORMS.values())
_DASHES = ("-", "–", "—", "‐", "―")
# After these a hyphen can only be a minus.
_BEFORE_A_SIGN = frozenset().union(*(_FORMS[word] for word in ("mod", "defence-mod", "damage-mod", "lethality")))
METRES = ("m", "metres", "meters", "metre", "meter", "м", "метров", "метра", "метр")
TIME_UNITS: Lexicon[str] = Lexicon(
    {
        "minutes": "minute, min, минут, минуты, минуту, минута, мин",
        "seconds": "second, sec, секунд, секунды, секунду, сек",
        "rounds": "round, turns, turn, раундов, раунда, раунд, ходов, хода, ход",
        "hours": "hour, часов, часа, час",
    }
)
STRIKES = ("times", "shots", "strikes", "раз", "раза", "выстрела", "выстрелов", "выстрелами", "удара", "ударов")


def quoted(text: str) -> str:
    """Any text as one word of a command, never to be taken for a keyword."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def local_keyword(word: str) -> str:
    if language() != "ru":
        return word
    return KEYWORDS[word].split(", ")[0]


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


def _drop_full_stop(tokens: list[Token]) -> bool:
    """The mark that ends a sentence is no part of its last word. In a KEY=VALUE it is, unless that is a number."""
    if len(tokens) > 1 and tokens[-2].is_quoted and not tokens[-1].is_quoted and tokens[-1].text in (".", "!"):
        tokens.pop()
        return False
    if not tokens or (last := tokens[-1]).is_quoted or (word := last.text.rstrip(".!…")) in ("", last.text):
        return False
    is_number = len(tokens) > 1 and tokens[-2].text == "=" and word.lstrip("+-").isdecimal()
    if not is_number and any(token.is_mark and token.text == "=" for token in tokens):
        return False
    tokens[-1] = last._replace(text=word, end=last.start + len(word))
    return True


class Cursor:
    def __init__(self, line: str) -> None:
        self.line = line
        self.tokens = tokens_of(line)
        self.full_stop = _drop_full_stop(self.tokens)
        self.place = 0
        # The keywords that end free text in this command.
        self.stops: set[str] = set()
        self.stops_at_times = False
        # Dice may follow with no keyword before them, so a number ends a name unless it is part of it.
        self.stops_at_dice = False
        self.expected: list[str] = []
        # Those among them that are names, which completion may decline.
        self.expected_names: set[str] = set()

    def peek(self, ahead: int = 0) -> Token | None:
        if self.place + ahead < len(self.tokens):
            return self.tokens[self.place + ahead]
        return None

    def bare(self, ahead: int = 0) -> str:
        """The next word, unless it is quoted."""
        # Not through `peek`: every key at the table reads a line back, and asks this a hundred times.
        place = self.place + ahead
        if place >= len(self.tokens) or (token := self.tokens[place]).is_quoted:
            return ""
        return token.text

    def expect(self, words: Callable[[], Iterable[str]]) -> None:
        if self.peek() is None:
            self.expected += words()

    def expect_names(self, names: Callable[[], Iterable[str]]) -> None:
        if self.peek() is None:
            self.expected += names()
            self.expected_names.update(names())

    def word(self, ahead: int = 0) -> str:
        """As `bare`, in the spelling in which words are compared."""
        return normalise(self.bare(ahead))

    def at_phrase(self, *phrases: str, ahead: int = 0) -> int:
        """The number of words in the first of these that comes next, or 0."""
        first = self.word(ahead)
        for phrase in phrases:
            words = phrase.split()
            if words[0] == first and all(self.word(ahead + place) == word for place, word in enumerate(words)):
                return len(words)
        return 0

    def phrase(self, *phrases: str) -> bool:
        self.place += (length := self.at_phrase(*phrases))
        return length > 0

    def phrase_in(self, words: Lexicon[Word], ahead: int = 0) -> tuple[int, Word] | None:
        """The word that the next few spell, and how many they are."""
        following = [self.bare(ahead), self.bare(ahead + 1), self.bare(ahead + 2)]
        for length in (3, 2, 1) if following[0] else ():
            typed = following[:length]
            if all(typed) and all(map(str.isalpha, typed[1:])) and (word := words.get(" ".join(typed))):
                return length, word
        return None

    def declined_in(self, words: Lexicon[Word], ahead: int = 0) -> tuple[int, Word] | None:
        """As `phrase_in`, in any case."""
        found = self.phrase_in(words, ahead)
        if found or not is_russian(typed := self.bare(ahead)):
            return found
        fits = [word for word in words if any(is_form_of(typed, form) for form in words.forms(word) if len(form) > 2)]
        return (1, fits[0]) if len(fits) == 1 else None

    def at_any_keyword(self, ahead: int = 0) -> bool:
        return self.word(ahead) in _ANY_KEYWORD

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
        return self.word(ahead) in _FORMS[word]

    def keyword(self, word: str) -> bool:
        self.expect(lambda: [local_keyword(word)])
        self.place += (found := self.at_keyword(word))
        return found

    def mark(self, mark: str) -> bool:
        self.place += (found := self.bare() == mark)
        return found

    def one_of(self, words: Lexicon[Word]) -> Word | None:
        self.expect(lambda: (local_word(words, word) for word in words))
        length, word = self.declined_in(words) or (0, None)
        self.place += length
        return word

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

    def at_signed(self, ahead: int = 0) -> bool:
        word = plain(self.bare(ahead))
        return (word in ("+", "-") and self.at_number(ahead + 1)) or (word[:1] in "+-" and self.at_number(ahead))

    def at_count(self, ahead: int = 0) -> bool:
        return self.bare(ahead).isdecimal() or self.word(ahead) in NUMBERS

    def at_measure(self, ahead: int = 0) -> bool:
        """A number with its unit: «2 хода», “3 shots”."""
        return self.at_count(ahead) and (self.word(ahead + 1) in (*METRES, *STRIKES) or self.at_duration(ahead) > 0)

    def at_duration(self, ahead: int = 0) -> int:
        """How many words say how long: “for 2 turns”, «на раунд», «3 хода»."""
        start = ahead
        ahead += self.word(ahead) in ("for", "на")
        ahead += self.at_count(ahead) or (ahead > start and self.word(ahead) in ARTICLES)
        is_unit = (self.at_keyword("turns", ahead) or self.at_keyword("rounds", ahead)) and not self.at_count(ahead + 1)
        is_counted = self.at_count(ahead - 1) or self.word(ahead) in ("turn", "round", "ход", "раунд")
        if ahead > start and is_unit and is_counted:
            return ahead + 1 - start
        return 0

    def duration(self, keyword: str) -> int | None:
        """In turns or in rounds, which are as long as each other. Completion offers this one."""
        reader = Number(low=1)
        if self.keyword(keyword) or self.phrase(*_FORMS["turns"], *_FORMS["rounds"]):
            return self.number(reader)
        length = self.at_duration()
        if not length:
            return None
        end = self.place + length
        self.place += length - 2
        count = self.number(reader) if self.at_count() else 1
        self.place = end
        return count

    def at_die(self, ahead: int = 0) -> bool:
        return self.bare(ahead) in ("?", "=") or self.at_number(ahead)

    def number(self, reader: Number = Number()) -> int:  # noqa: B008 - it is frozen
        spelled = NUMBERS.get(self.word())
        if spelled:
            self.place += 1
            return int(read_value(reader, spelled))
        sign = self.bare() if plain(self.bare()) in ("+", "-") else ""
        is_plainly_minus = self.word(-1) in _BEFORE_A_SIGN and sign in ("", "-")
        if (sign in _DASHES or self.bare().startswith("—")) and not is_plainly_minus:
            reason = _("A dash before “{number}” could be a minus or a pause. Write -{number}, or “rolled {number}”.")
            raise Malformed(reason.format(number=(self.bare()[1:] or self.bare(1))[:40]))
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

    def text(self, what: str, is_over: Callable[[], bool] = bool) -> str:
        """Quoted text, or the words up to this command's next keyword, or until it `is_over`."""
        first = self.peek()
        if first is None or first.is_mark or not first.text.strip():
            raise self.lacks(what)
        self.place += 1
        if first.is_quoted:
            return first.text
        if first.text.startswith('"'):
            raise Malformed(_("A quote is not closed. Put one at each end of the text."))
        while not self.at_stop() and self.bare() and not is_over():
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
        first = self.peek()
        if first is None:
            raise self.lacks(_("some text"))
        self.place = len(self.tokens)
        return self.line[first.start :]


def read_value(reader: Reader, raw: Any) -> Any:
    try:
        return reader.read(raw)
    except Invalid as error:
        raise Malformed(translated(error.problems[0][1])) from None
