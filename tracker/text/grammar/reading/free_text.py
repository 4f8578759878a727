"""Reading free text, which never swallows what reads as something else."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from tracker.errors import Malformed
from tracker.fight import schema
from tracker.fight.schema import keywords
from tracker.text.grammar.cursor import read_value
from tracker.text.grammar.reading.who import WhoCursor
from tracker.text.grammar.vocabulary.name_index import Fit, Names, gear_names, grenade_names, weapon_names
from tracker.text.grammar.vocabulary.small_words import AND, ARTICLES, LINKS, is_body_part, is_body_side
from tracker.text.grammar.vocabulary.verb_phrases import DEFENDS
from tracker.text.language.i18n import _
from tracker.text.language.labels import item_label, weapon_label
from tracker.text.language.word_forms import nominative

T = TypeVar("T")
_EFFECTS = (keywords.EFFECT, keywords.CONDITION)
# A number with what it counts: “x3”, “x1d4”, “2d6+1”, “10m”, “DC15”.
_FIGURE = re.compile(r"(?:[xх×*]|[xх×*][0-9]*[dдк]|[0-9]+[dдк]|dc)[0-9]+(?:[+-][0-9]+)?|[0-9]+[mм]", re.IGNORECASE)


class TextCursor(WhoCursor):
    last_text = ""
    # Where free text last ended, perhaps at something that was meant as more of it.
    text_cut_at = -1

    @property
    def arsenal(self) -> tuple[str, ...]:
        return self.actor.sheet.arsenal if self.actor else ()

    @cached_property
    def weapons(self) -> Names[str]:
        return weapon_names(self.state.scenario)

    @cached_property
    def grenades(self) -> Names[str]:
        return grenade_names(self.state.scenario)

    @cached_property
    def _carried(self) -> Names[str]:
        scenario = self.state.scenario
        sheets = [one.sheet for one in self.state.everyone()]
        weapons = {key: weapon_label(scenario, key) for key in {key for sheet in sheets for key in sheet.weapons}}
        grenades = {key: item_label(scenario, key) for key in {key for sheet in sheets for key in sheet.grenades}}
        return gear_names(grenades | weapons)

    def _at_whole(self, names: Names[Any], ahead: int, fit: Fit = Fit.WHOLE) -> bool:
        match = self.match(names, ahead)
        return match is not None and match.fit <= fit

    def _at_known(self, ahead: int) -> bool:
        """What a preposition before it would tie to the command, and not to a label."""
        ahead += self.word(ahead) in ARTICLES
        if not self.bare(ahead):
            return False
        things = (self.everyone, self.weapons, self._carried, self.places("zone"))
        return self.at_number(ahead) or any(self._at_whole(names, ahead, Fit.STEM) for names in things)

    def at_text_end(self, ahead: int = 0) -> bool:
        """What comes next reads as a keyword, a number that counts something, or a known thing."""
        if not self.bare(ahead):
            return self.peek(ahead) is None
        if self.at_stop(ahead) or self.at_signed(ahead) or self.at_measure(ahead) or self.at_duration(ahead):
            return True
        if _FIGURE.fullmatch(self.bare(ahead)) or self.reaction(ahead) or self.at_next_deed(ahead):
            return True
        if self.verb_name == "attack" and self.phrase_in(DEFENDS, ahead):
            return True
        if self.bare(ahead) == "," or self.word(ahead) in AND:
            # In a sentence more is being said, and two effects are two commands.
            if self.is_sentence or any(self.declined_in(words, ahead + 1) for words in _EFFECTS):
                return True
            if self.bare(ahead + 1) in ("", ",", *AND):
                return True
            return self.at_text_end(ahead + 1)
        if self.word(ahead) in LINKS or self.at_any_keyword(ahead):
            return self._at_known(ahead + 1) or self.at_signed(ahead + 1)
        # A newcomer may be called “Boris Junior” or “Knife Thrower”.
        things = () if self.verb_name == "add" else (self.everyone, self._carried)
        return any(self._at_whole(names, ahead) for names in things)

    def _opens_label(self, may_be_gear: bool) -> bool:
        if not self.at_text_end() or self.verb_name == "add":
            return not (self.at_signed() or (self.at_stop() and self.at_stop(1)) or _FIGURE.fullmatch(self.bare()))
        if self._at_whole(self._carried, 0) and not self._at_whole(self.everyone, 0):
            return may_be_gear
        # “on fire” is an effect, and “on attack” is not.
        is_plain = not (self.at_text_end(1) or self._at_known(1) or self.declined_in(keywords.SCOPE, 1))
        return is_plain and self.at_stop() and (self.word() in LINKS or self.verb_name == "move")

    def label(
        self, what: str, may_be_gear: bool = True, is_over: Callable[[], bool] = bool, as_typed: bool = False
    ) -> str:
        """Free text, in the nominative. Unless it is quoted, it holds nothing that reads as something else."""
        if not self.bare() or self.tokens[self.place].is_mark:
            return str(read_value(schema.NAME, self.text(what)))
        self.place += self.is_sentence and self.word() == "the" and not self.at_text_end(1)
        if not self._opens_label(may_be_gear):
            reason = _("Expected {what}, but “{word}” reads as something else. If it is meant, put it in quotes.")
            raise Malformed(reason.format(what=what, word=self.bare()[:40]))
        typed: str = read_value(schema.NAME, self.text(what, lambda: self.at_text_end() or is_over()))
        self.text_cut_at = self.place
        return typed if as_typed else nominative(typed)

    def known(self, names: Names[T]) -> T | None:
        """Takes a name in use, in any case, if no more text follows it."""
        start = self.place
        match = self.named(names)
        # “yard” may be a new zone beside “north yard”, but «воротам» is «северные ворота».
        is_part = match and match.fit == Fit.PART and names.with_word(self.bare(-1))
        if match and not is_part and (self.at_text_end() or self.at_number() or self.tokens[start].is_quoted):
            if names.exactly(self.typed_since(start)):
                return match.found[0]
            return names.only(match.found)
        self.place = start
        return None

    def typed_since(self, start: int) -> str:
        first = self.tokens[start]
        if first.is_quoted:
            return first.text
        return self.line[first.start : self.tokens[self.place - 1].end]

    def known_or_new(
        self, names: Names[str], what: str, may_be_gear: bool = True, is_over: Callable[[], bool] = bool
    ) -> str | None:
        """Free text, which a name already in use completes. None and `last_text` where it is new."""
        literal = self.literal()
        if literal is not None:
            self.last_text = read_value(schema.NAME, literal)
            return None
        start = self.place
        found = self.known(names)
        if found is not None and (not self.at_number() or self.at_text_end() or is_over()):
            return found
        self.place = start
        is_quoted = not self.bare()
        self.last_text = self.label(what, may_be_gear, is_over)
        begun = [] if is_quoted else names.starting(self.typed_since(start))
        return begun[0] if len(begun) == 1 else None

    def at_spot(self, ahead: int = 0) -> int:
        """How many words name a part of the body. Any other spot needs its keyword: «в упор» is none."""
        start = ahead
        ahead += self.word(ahead) in ARTICLES
        ahead += is_body_side(self.word(ahead))
        if not is_body_part(self.word(ahead)):
            return 0
        return ahead + 1 - start

    def body_spot(self) -> str:
        length = self.at_spot()
        article = self.word() in ARTICLES
        self.place += length
        return nominative(self.typed_since(self.place - length + article))

    def spot(self, is_over: Callable[[], bool] = bool) -> str:
        self.place += self.word() in ARTICLES and self.at_spot() > 0
        return self.label(_("a spot"), False, lambda: self.at_number() or is_over())
