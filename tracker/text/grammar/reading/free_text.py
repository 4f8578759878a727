"""Read free text, without swallowing words that read as another part of the command."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from tracker.errors import Malformed
from tracker.fight import schema
from tracker.fight.schema import keywords
from tracker.text.grammar.reading.context import CommandSoFar
from tracker.text.grammar.reading.measures import at_measure, duration_length
from tracker.text.grammar.reading.name_resolver import NameResolver
from tracker.text.grammar.reading.schema_values import read_value
from tracker.text.grammar.reading.stops import Stops
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.reading.who import WhoReader
from tracker.text.grammar.vocabulary.fight_names import FightNames
from tracker.text.grammar.vocabulary.name_index import Fit, NameIndex
from tracker.text.grammar.vocabulary.small_words import AND, ARTICLES, LINKS, is_body_part, is_body_side
from tracker.text.grammar.vocabulary.verb_phrases import DEFENCE_VERBS
from tracker.text.language.i18n import _
from tracker.text.language.word_forms import nominative

T = TypeVar("T")
# A verb's own test of whether the text ends at the position.
EndTest = Callable[[], bool]
_EFFECT_LEXICONS = (keywords.EFFECT, keywords.CONDITION)
# A number joined to what it counts: “x3”, “x1d4”, “2d6+1”, “10m”, “DC15”.
_QUANTITY = re.compile(r"(?:[xх×*]|[xх×*][0-9]*[dдк]|[0-9]+[dдк]|dc)[0-9]+(?:[+-][0-9]+)?|[0-9]+[mм]", re.IGNORECASE)


class KnownOrNew(NamedTuple):
    """The key of a thing that is in use, or else None and the text of a new name."""

    key: str | None
    text: str = ""


def _never() -> bool:
    return False


class FreeTextReader:
    """Reads text that no index lists. A label is such a text that names something: an effect, a zone, a skill."""

    def __init__(
        self,
        tokens: Tokens,
        command: CommandSoFar,
        known: FightNames,
        stops: Stops,
        names: NameResolver,
        who: WhoReader,
    ) -> None:
        self._tokens = tokens
        self._command = command
        self._known = known
        self._stops = stops
        self._names = names
        self._who = who
        # The position at which the last label ended, perhaps at a word that was meant as more of it.
        self.last_label_end = -1

    # Text as it was typed

    def take(self, what: str, ends_here: EndTest = _never) -> str:
        """Take quoted text, or the words up to the next stop."""
        tokens = self._tokens
        start = tokens.position
        first = tokens.peek()
        if first is None or first.is_mark or not first.text.strip():
            raise tokens.missing(what)
        tokens.skip()
        if first.is_quoted:
            return first.text
        if first.text.startswith('"'):
            raise Malformed(_("A quote is not closed. Put one at each end of the text."))
        while not self._stops.at() and tokens.bare() and not ends_here():
            tokens.skip()
        return tokens.source_between(start, tokens.position)

    def take_literal(self) -> str | None:
        """Take `text "…"`, which is never read as a name that is in use."""
        following = self._tokens.peek(1)
        if not (self._tokens.at_keyword("text") and following and following.is_quoted):
            return None
        self._tokens.skip()
        return self.take(_("some text"))

    def take_rest(self) -> str:
        tokens = self._tokens
        first = tokens.peek()
        if first is None:
            raise tokens.missing(_("some text"))
        tokens.skip(tokens.remaining())
        return tokens.source[first.start :]

    # Labels

    def take_label(
        self, what: str, may_be_gear: bool = True, ends_here: EndTest = _never, as_typed: bool = False
    ) -> str:
        """Take a label, and put it in the nominative. Unless it is quoted, it ends at the first boundary."""
        tokens = self._tokens
        if not tokens.bare() or tokens.items[tokens.position].is_mark:
            return str(read_value(schema.NAME, self.take(what)))
        if self._command.is_sentence and tokens.word() == "the" and not self.at_boundary(1):
            tokens.skip()
        if not self._may_open_label(may_be_gear):
            reason = _("Expected {what}, but “{word}” reads as something else. If it is meant, put it in quotes.")
            raise Malformed(reason.format(what=what, word=tokens.bare()[:40]))
        typed = self.take(what, lambda: self.at_boundary() or ends_here())
        label: str = read_value(schema.NAME, typed)
        self.last_label_end = tokens.position
        return label if as_typed else nominative(label)

    def take_known(self, index: NameIndex[T]) -> T | None:
        """Take a name that is in use, in any grammatical case, if no more text follows it."""
        tokens = self._tokens
        start = tokens.position
        match = self._names.take_whole_words(index)
        # “yard” may be a new zone beside “north yard”, but «воротам» is «северные ворота».
        may_be_new = match and match.fit == Fit.PART and index.with_word(tokens.bare(-1))
        if match and not may_be_new and (self.at_boundary() or tokens.at_number() or tokens.items[start].is_quoted):
            if index.exactly(tokens.typed_since(start)):
                return match.found[0]
            return index.choose_one(match.found)
        tokens.position = start
        return None

    def take_known_or_new(
        self, index: NameIndex[str], what: str, may_be_gear: bool = True, ends_here: EndTest = _never
    ) -> KnownOrNew:
        """Take a label. It means a name that is in use if it is that name, or the start of that one alone."""
        tokens = self._tokens
        literal = self.take_literal()
        if literal is not None:
            return KnownOrNew(None, read_value(schema.NAME, literal))
        start = tokens.position
        key = self.take_known(index)
        if key is not None and (not tokens.at_number() or self.at_boundary() or ends_here()):
            return KnownOrNew(key)
        tokens.position = start
        is_quoted = not tokens.bare()
        label = self.take_label(what, may_be_gear, ends_here)
        if not is_quoted:
            begun = index.starting_with(tokens.typed_since(start))
            if len(begun) == 1:
                return KnownOrNew(begun[0], label)
        return KnownOrNew(None, label)

    def at_boundary(self, ahead: int = 0) -> bool:
        """Whether a label must end here: at a keyword, at a number that counts something, or at a known thing."""
        tokens = self._tokens
        if not tokens.bare(ahead):
            return tokens.at_end(ahead)
        if self._stops.at(ahead) or self._at_quantity(ahead):
            return True
        if self._who.defender_length(ahead) or self._who.at_next_deed(ahead):
            return True
        if self._command.verb == "attack" and tokens.find_in(DEFENCE_VERBS, ahead):
            return True
        if tokens.at_separator(ahead):
            return self._is_boundary_after_separator(ahead + 1)
        if tokens.word(ahead) in LINKS or tokens.at_any_keyword(ahead):
            return self._at_known_thing(ahead + 1) or tokens.at_signed_number(ahead + 1)
        if self._command.verb == "add":
            # A newcomer may be called “Boris Junior” or “Knife Thrower”.
            return False
        return self._fits(self._known.combatants, ahead) or self._fits(self._known.carried_gear, ahead)

    def _at_quantity(self, ahead: int) -> bool:
        tokens = self._tokens
        if tokens.at_signed_number(ahead) or at_measure(tokens, ahead) or duration_length(tokens, ahead):
            return True
        return _QUANTITY.fullmatch(tokens.bare(ahead)) is not None

    def _is_boundary_after_separator(self, ahead: int) -> bool:
        # A sentence goes on to say something else, and two effects are two commands.
        if self._command.is_sentence:
            return True
        if any(self._tokens.find_declined_in(lexicon, ahead) for lexicon in _EFFECT_LEXICONS):
            return True
        return self._tokens.bare(ahead) in ("", ",", *AND) or self.at_boundary(ahead)

    def _at_known_thing(self, ahead: int) -> bool:
        """Whether something comes next that a preposition would tie to the command, and not to a label."""
        tokens = self._tokens
        ahead = tokens.offset_past(ARTICLES, ahead)
        if not tokens.bare(ahead):
            return False
        known = self._known
        indexes = (known.combatants, known.weapons, known.carried_gear, known.zones)
        return tokens.at_number(ahead) or any(self._fits(index, ahead, Fit.STEM) for index in indexes)

    def _fits(self, index: NameIndex[Any], ahead: int, loosest: Fit = Fit.WHOLE) -> bool:
        match = self._names.find(index, ahead)
        return match is not None and match.fit <= loosest

    def _may_open_label(self, may_be_gear: bool) -> bool:
        """Whether a label may begin with the next word. Some words that would end a label may begin one."""
        tokens = self._tokens
        stops = self._stops
        if not self.at_boundary() or self._command.verb == "add":
            return not (tokens.at_signed_number() or (stops.at() and stops.at(1)) or _QUANTITY.fullmatch(tokens.bare()))
        if self._fits(self._known.carried_gear, 0) and not self._fits(self._known.combatants, 0):
            return may_be_gear
        # “on fire” is an effect, and “on attack” is not.
        if self.at_boundary(1) or self._at_known_thing(1) or tokens.find_declined_in(keywords.SCOPE, 1):
            return False
        return stops.at() and (tokens.word() in LINKS or self._command.verb == "move")

    # Spots, where an attack is aimed or a wound is

    def body_part_length(self, ahead: int = 0) -> int:
        """Return how many words name a part of the body, or 0. Any other spot needs its keyword: «в упор» is none."""
        part = self._tokens.offset_past(ARTICLES, ahead)
        if is_body_side(self._tokens.word(part)):
            part += 1
        if not is_body_part(self._tokens.word(part)):
            return 0
        return part + 1 - ahead

    def take_body_part(self) -> str:
        tokens = self._tokens
        start = tokens.position + tokens.offset_past(ARTICLES)
        tokens.skip(self.body_part_length())
        return nominative(tokens.typed_since(start))

    def take_spot(self, ends_here: EndTest = _never) -> str:
        tokens = self._tokens
        if tokens.word() in ARTICLES and self.body_part_length() > 0:
            tokens.skip()
        return self.take_label(_("a spot"), may_be_gear=False, ends_here=lambda: tokens.at_number() or ends_here())
