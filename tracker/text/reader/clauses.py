"""A clause: the words of one deed, with its likeliest reading."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tracker.text.grammar.vocabulary.small_words import is_body_part
from tracker.text.language.word_forms import parses_of
from tracker.text.reader.evidence import AIMED, is_unknown
from tracker.text.reader.ranking import RankedOption
from tracker.text.reader.words import Word


@dataclass(eq=False)
class Clause:
    """The words of one deed."""

    actor: int
    words: list[Word]
    sentence: int
    # The likeliest reading at the start of the turn.
    option: RankedOption
    # The words around it that are no deed, which may name its target or its means.
    hints: list[Word] = field(default_factory=list)
    # The numbers that are written after it, or with its name.
    dice: list[Word] = field(default_factory=list)
    # It has no verb, and does the last deed again: “and one for the sniper”.
    repeats: bool = False
    # It may be only colour, so it is the first to go if the actions do not suffice.
    is_doubtful: bool = False
    # The reader passed it over, and the GM has made it a deed.
    is_taken: bool = False

    def best_of_its_kind(self, options: Sequence[RankedOption]) -> RankedOption:
        """Pick the first option that keeps the kind of deed. An attack, an ability and a throw are one kind."""
        kinds = AIMED if self.option.deed in AIMED else (self.option.deed,)
        return next((option for option in options if option.deed in kinds), self.option)


def unknown_noun(clause: Clause) -> str | None:
    """Return the word that most likely names something that the reader does not know, in its dictionary form."""
    for word in clause.words:
        if not is_unknown(word) or word.verb or is_body_part(word.text):
            continue
        if word.text.isascii() and word is not clause.words[0]:
            return word.text
        if word.lexeme.tags & {"NOUN", "ADJF"}:
            parse = parses_of(word.text)[0]
            nominative = parse.inflect({"nomn"}) or parse
            return str(nominative.word)
    return None
