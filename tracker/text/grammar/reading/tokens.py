"""Move through a line's tokens, and note for completion what could have come at its end."""

import re
from collections.abc import Callable, Container, Iterable
from typing import TypeVar

from tracker.errors import Malformed
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Number
from tracker.fight.spelling import Lexicon, normalise, plain
from tracker.text.grammar.reading.schema_values import read_value
from tracker.text.grammar.reading.tokenizer import Token, drop_full_stop, tokenize
from tracker.text.grammar.vocabulary.command_keywords import KEYWORD_FORMS, local_keyword
from tracker.text.grammar.vocabulary.small_words import AND, NUMBERS, ROLLED
from tracker.text.grammar.vocabulary.verb_phrases import DEFENCE_VERBS
from tracker.text.language.i18n import _
from tracker.text.language.translation import local_word
from tracker.text.language.word_forms import is_form_of, is_russian

Word = TypeVar("Word", bound=str)

# A count such as “x3”.
TIMES = re.compile(r"[xх×*]([0-9]+)", re.IGNORECASE)
# `first` is taken off a line before it is read, so inside one it is an ordinary word.
_ANY_KEYWORD = frozenset().union(*KEYWORD_FORMS.values()) - KEYWORD_FORMS["first"]
_DASHES = ("-", "–", "—", "‐", "―")
# After these keywords a hyphen can only be a minus.
_BEFORE_A_SIGN = frozenset().union(*(KEYWORD_FORMS[word] for word in ("mod", "defence-mod", "damage-mod", "lethality")))
_SUM = re.compile(r"[0-9]+[+-][0-9+-]*")
_ANY_NUMBER = Number()


class Tokens:
    """The tokens of a line, and how many of them have been read.

    Only `skip` and the methods named `take…` or `require…` move the position. Throughout the grammar, `ahead` is an
    offset from the position: 0 is the next token, and -1 is the one that was just taken.
    """

    def __init__(self, source: str) -> None:
        self.source = source
        self.items = tokenize(source)
        self.had_full_stop = drop_full_stop(self.items)
        self.position = 0
        # The words that could have come after the last token.
        self.expected: list[str] = []
        # Those among them that are names, which completion may decline.
        self.expected_names: set[str] = set()

    # Looking ahead

    def peek(self, ahead: int = 0) -> Token | None:
        if self.position + ahead < len(self.items):
            return self.items[self.position + ahead]
        return None

    def at_end(self, ahead: int = 0) -> bool:
        return self.position + ahead >= len(self.items)

    def remaining(self) -> int:
        return len(self.items) - self.position

    def bare(self, ahead: int = 0) -> str:
        """Return a token as it was typed, or "" if it is quoted or the line has ended."""
        # Not through `peek`: every key at the table reads a line back, and calls this a hundred times.
        index = self.position + ahead
        if index >= len(self.items):
            return ""
        token = self.items[index]
        return "" if token.is_quoted else token.text

    def word(self, ahead: int = 0) -> str:
        """Return what `bare` does, normalised for comparison."""
        return normalise(self.bare(ahead))

    def offset_past(self, words: Container[str], ahead: int = 0) -> int:
        """Return the offset after an optional word: `ahead + 1` if one of the words is there, or else `ahead`."""
        return ahead + 1 if self.word(ahead) in words else ahead

    def phrase_length(self, *phrases: str, ahead: int = 0) -> int:
        """Return the number of words in the first of these phrases that comes next, or 0 if none does."""
        first = self.word(ahead)
        for phrase in phrases:
            words = phrase.split()
            if words[0] == first and all(self.word(ahead + index) == word for index, word in enumerate(words)):
                return len(words)
        return 0

    def find_in(self, lexicon: Lexicon[Word], ahead: int = 0) -> tuple[int, Word] | None:
        """Find the lexicon's entry that the next one to three tokens spell. Return their count and the entry."""
        following = [self.bare(ahead), self.bare(ahead + 1), self.bare(ahead + 2)]
        if not following[0]:
            return None
        for length in (3, 2, 1):
            typed = following[:length]
            if all(typed) and all(map(str.isalpha, typed[1:])):
                word = lexicon.get(" ".join(typed))
                if word:
                    return length, word
        return None

    def find_declined_in(self, lexicon: Lexicon[Word], ahead: int = 0) -> tuple[int, Word] | None:
        """Do as `find_in`, but accept a Russian word in any grammatical case."""
        found = self.find_in(lexicon, ahead)
        typed = self.bare(ahead)
        if found or not is_russian(typed):
            return found
        fitting = []
        for word in lexicon:
            if any(is_form_of(typed, form) for form in lexicon.forms(word) if len(form) > 2):
                fitting.append(word)
        if len(fitting) != 1:
            return None
        return 1, fitting[0]

    def at_keyword(self, keyword: str, ahead: int = 0) -> bool:
        return self.word(ahead) in KEYWORD_FORMS[keyword]

    def at_any_keyword(self, ahead: int = 0) -> bool:
        return self.word(ahead) in _ANY_KEYWORD

    def at_number(self, ahead: int = 0) -> bool:
        return re.fullmatch(r"[+-]?[0-9][0-9.]*", plain(self.bare(ahead))) is not None

    def at_signed_number(self, ahead: int = 0) -> bool:
        word = plain(self.bare(ahead))
        if word in ("+", "-") and self.at_number(ahead + 1):
            return True
        return word[:1] in "+-" and self.at_number(ahead)

    def at_count(self, ahead: int = 0) -> bool:
        """Whether a number with no sign comes next, in digits or as a word."""
        return self.bare(ahead).isdecimal() or self.word(ahead) in NUMBERS

    def at_die(self, ahead: int = 0) -> bool:
        """Whether a die's result comes next: a face, an `=total`, a sum such as `15+3`, or a `?`."""
        return self.bare(ahead) in ("?", "=") or self.at_number(ahead) or bool(_SUM.fullmatch(plain(self.bare(ahead))))

    def at_rolled_die(self, ahead: int = 0) -> bool:
        """Whether a die comes next after a word such as “rolled” or «выпало»."""
        return self.word(ahead) in ROLLED and self.at_die(ahead + 1)

    def at_defence(self, ahead: int = 0) -> bool:
        """Whether a defence comes next, as a keyword or as a sentence's verb."""
        return bool(self.find_in(keywords.DEFENCE, ahead) or self.find_in(DEFENCE_VERBS, ahead))

    def at_separator(self, ahead: int = 0) -> bool:
        return self.bare(ahead) == "," or self.word(ahead) in AND

    def source_between(self, start: int, end: int) -> str:
        """Return the line's own text, from the token at position `start` to the one before `end`."""
        return self.source[self.items[start].start : self.items[end - 1].end]

    def typed_since(self, start: int) -> str:
        """Return the text that was taken since position `start`, without its quotes if it has any."""
        if self.items[start].is_quoted:
            return self.items[start].text
        return self.source_between(start, self.position)

    # Taking

    def skip(self, count: int = 1) -> None:
        self.position += count

    def take_word(self, words: Container[str]) -> bool:
        if self.word() not in words:
            return False
        self.position += 1
        return True

    def take_phrase(self, *phrases: str) -> bool:
        length = self.phrase_length(*phrases)
        self.position += length
        return length > 0

    def take_keyword(self, keyword: str) -> bool:
        """Take the keyword in any of its spellings. Unlike a plain word or a phrase, completion offers it."""
        self.expect(lambda: [local_keyword(keyword)])
        return self.take_word(KEYWORD_FORMS[keyword])

    def take_mark(self, *marks: str) -> bool:
        if self.bare() not in marks:
            return False
        self.position += 1
        return True

    def take_qualifier(self, keyword: str) -> bool:
        """Take a keyword with a colon after it, such as `side:`."""
        if self.bare(1) != ":" or not self.at_keyword(keyword):
            return False
        self.position += 2
        return True

    def take_one_of(self, lexicon: Lexicon[Word]) -> Word | None:
        self.expect_one_of(lexicon)
        found = self.find_declined_in(lexicon)
        if found is None:
            return None
        length, word = found
        self.position += length
        return word

    def require_one_of(self, lexicon: Lexicon[Word]) -> Word:
        found = self.take_one_of(lexicon)
        if found is None:
            raise self.missing(" | ".join(local_word(lexicon, word) for word in lexicon))
        return found

    def take_number(self, reader: Number = _ANY_NUMBER) -> int:
        """Take a whole number within the reader's limits. It may be a word, and its sign may stand apart."""
        spelled = NUMBERS.get(self.word())
        if spelled:
            self.position += 1
            return int(read_value(reader, spelled))
        sign = self.bare() if plain(self.bare()) in ("+", "-") else ""
        is_surely_minus = self.word(-1) in _BEFORE_A_SIGN and sign in ("", "-")
        if (sign in _DASHES or self.bare().startswith("—")) and not is_surely_minus:
            digits = self.bare()[1:] or self.bare(1)
            reason = _("A dash before “{number}” could be a minus or a pause. Write -{number}, or “rolled {number}”.")
            raise Malformed(reason.format(number=digits[:40]))
        if sign:
            self.position += 1
        if not self.at_number():
            raise self.missing(_("a number"))
        digits = self.bare()
        self.position += 1
        return int(read_value(reader, sign + digits))

    def take_times(self, most: int) -> int | None:
        """Take a count such as “x3”, if one comes next."""
        found = TIMES.fullmatch(self.bare())
        if found is None:
            return None
        self.position += 1
        return int(read_value(Number(1, most), found[1]))

    # Completion and errors

    def expect(self, words: Callable[[], Iterable[str]]) -> None:
        """Offer these words for completion, if the line ends here. They are listed only then."""
        if self.at_end():
            self.expected += words()

    def expect_one_of(self, lexicon: Lexicon[Word]) -> None:
        self.expect(lambda: (local_word(lexicon, word) for word in lexicon))

    def expect_names(self, names: Callable[[], Iterable[str]]) -> None:
        if self.at_end():
            self.expected += names()
            self.expected_names.update(names())

    def missing(self, what: str) -> Malformed:
        """Return the error that says what should have come next."""
        token = self.peek()
        if token is None:
            return Malformed(_("Something is missing at the end: {what}.").format(what=what))
        return Malformed(_("Expected {what}, not “{word}”.").format(what=what, word=token.text[:40]))

    def describe_unexpected(self) -> str:
        """Return the sentence that says that the next token does not belong here."""
        return _("“{word}” makes no sense here.").format(word=self.items[self.position].text[:40])
