"""A line being written, a piece at a time: the counterpart of `Line`."""

import re
from collections.abc import Iterable, Mapping
from typing import Self

from tracker.dice import Called, GivenDice
from tracker.fight.commands import Group, Who
from tracker.fight.history import History
from tracker.fight.kinds import UNARMED
from tracker.fight.schema import keywords
from tracker.fight.spelling import Lexicon, Word, is_cyrillic
from tracker.fight.state import State
from tracker.messages import noun
from tracker.text.grammar.vocabulary.command_keywords import local_keyword
from tracker.text.grammar.vocabulary.fight_names import (
    ability_names,
    grenade_names,
    group_names,
    protocol_names,
    thing_names,
    weapon_names,
)
from tracker.text.grammar.vocabulary.name_index import NameIndex
from tracker.text.grammar.writing.quoting import Piece, Quoting
from tracker.text.grammar.writing.verb_cases import (
    CASE_AFTER_VERB,
    VERB_IN_SENTENCE,
    everyone_in_case,
    in_case,
    preposition_of,
    without_preposition,
)
from tracker.text.language.i18n import language
from tracker.text.language.inflection import is_provisional
from tracker.text.language.labels import rounds_label, turns_label, zone_noun
from tracker.text.language.translation import local_word

# A name like this is always quoted. The parser could tell where it ends, but a person could not.
_NEEDS_QUOTES = re.compile(r'[,=:"«»“”„]|^\s|\s$|^$')


def local_name(key: str, *built_in: Lexicon[str]) -> str:
    """Return a built-in name in the current language, and the GM's own name as it is."""
    for lexicon in built_in:
        if lexicon.forms(key):
            return local_word(lexicon, key)
    return key


class LineWriter:
    """Collects the pieces of a line. Calls can be chained, and a part that is None is left out.

    Each piece has a plain form, and may have another for a Russian sentence with its names in their cases.
    """

    def __init__(self, state: State, history: History | None, has_heading: bool = False) -> None:
        self.state = state
        self.history = history
        self.pieces: list[Piece] = []
        # The groups of the command that is being written, by field.
        self.groups: Mapping[str, tuple[int | Group, ...]] = {}
        # The names of those whom the command adds.
        self.newcomers: list[str] = []
        self.has_russian_name = False
        self.is_closed = False
        # A heading will be shown in place of the verb.
        self._has_heading = has_heading
        self._declines = language() == "ru" and not is_provisional()
        # The case of the next name, with its preposition.
        self._next_case = ""
        self._joins_next = False

    # Pieces

    def put(self, text: str, least: Quoting = Quoting.BARE, most: Quoting = Quoting.BARE) -> Self:
        self.pieces.append(Piece(text, least, most, self._joins_next))
        self._joins_next = False
        self._next_case = ""
        return self

    def in_sentence(self, words: str | None) -> Self:
        """Set what a Russian sentence has in place of the last piece."""
        self.pieces[-1] = self.pieces[-1]._replace(declined=words)
        return self

    def next_case(self, case: str) -> Self:
        """Set the case that the next name has in a Russian sentence."""
        self._next_case = case
        return self

    def mark(self, mark: str) -> Self:
        """Write a sign with no space on either side."""
        self._joins_next = True
        self.put(mark)
        self._joins_next = True
        return self

    def comma(self) -> Self:
        self._joins_next = True
        return self.put(",")

    def colon(self) -> Self:
        self._joins_next = True
        return self.put(":")

    def sentence_colon(self) -> Self:
        """Write a colon that only a Russian sentence has."""
        self._joins_next = True
        return self.put("").in_sentence(":")

    def close(self) -> Self:
        """Note that what was written takes the rest of the line, so that no clause can follow."""
        self.is_closed = True
        return self

    def text(self, text: str, may_be_literal: bool = False) -> Self:
        """Write a name or a label, which is quoted if it needs to be."""
        least = Quoting.QUOTED if _NEEDS_QUOTES.search(text) else Quoting.BARE
        most = Quoting.LITERAL if may_be_literal else Quoting.QUOTED
        return self.put(text, least, most)

    def prose(self, text: str) -> Self:
        """Write text that runs to the end of the line unless it is quoted."""
        return self.put(text, most=Quoting.QUOTED)

    def _noun(self, name: str, may_be_literal: bool = False) -> Self:
        """Write a name that a Russian sentence declines."""
        case = self._next_case
        # The piece holds a plain `str`, even if the name is of a subclass that carries its forms.
        self.text(str.__str__(name), may_be_literal)
        if self._declines and is_cyrillic(name):
            self.has_russian_name = True
        if self._declines and case:
            self.in_sentence(in_case(name, case))
        return self

    # Words and numbers

    def verb(self, name: str) -> Self:
        """Write the verb by its English name. `write_command` looks it up and puts it into the current language."""
        case = CASE_AFTER_VERB.get(name, "")
        # After a heading, the first name needs no case.
        if self._has_heading and not self.pieces and preposition_of(case) in ("", "для"):
            case = ""
        return self.put(name).in_sentence(VERB_IN_SENTENCE.get(name)).next_case(case)

    def keyword(self, word: str, case: str = "") -> Self:
        """Write a keyword. With a `case`, a Russian sentence leaves it out and puts the next name in that case."""
        self.put(local_keyword(word))
        if case:
            self.in_sentence("").next_case(case)
        return self

    def word(self, lexicon: Lexicon[Word], word: Word | None, case: str = "") -> Self:
        """Write an entry of a lexicon, which a Russian sentence puts in this `case`."""
        if word is None:
            return self
        text = local_word(lexicon, word)
        self.put(text)
        if case and self._declines:
            self.in_sentence(in_case(noun(text), case))
        return self

    def number(self, number: int | None, keyword: str = "") -> Self:
        """Write a number, after its keyword if it has one."""
        if number is None:
            return self
        if keyword:
            self.keyword(keyword)
        return self.put(str(number))

    def modifier(self, keyword: str, number: int) -> Self:
        if not number:
            return self
        return self.keyword(keyword).put(f"{number:+}")

    def times(self, count: int) -> Self:
        if count == 1:
            return self
        return self.put(f"x{count}")

    def duration(self, count: int | None, unit: str) -> Self:
        if count is None:
            return self
        with_unit = turns_label(count) if unit == "turns" else rounds_label(count)
        return self.keyword(unit).in_sentence("на").number(count).in_sentence(with_unit)

    def dice(self, dice: Iterable[Called | None]) -> Self:
        for die in dice:
            if die is None:
                self.put("?")
            elif die.is_total:
                self.put(f"={die.number}")
            else:
                self.put(str(die.number))
        return self

    def given(self, given: GivenDice) -> Self:
        """Write the `dice` clause and the `rolled` clauses."""
        if given.in_order:
            self.keyword("dice").dice(given.in_order)
        for who, dice in given.by_roller.items():
            if dice:
                self.keyword("rolled").name(who).dice(dice)
        return self

    # Combatants

    def name(self, who: int) -> Self:
        newcomer_index = who - len(self.state.roster)
        if newcomer_index < 0:
            return self._noun(self.state[who].noun)
        if newcomer_index < len(self.newcomers):
            return self.newcomer(self.newcomers[newcomer_index])
        # A waiting command may name someone whom a command ahead of it has yet to add.
        return self.newcomer(f"#{who + 1}")

    def by(self, who: int | None) -> Self:
        if who is None:
            return self
        return self.keyword("by", "за accs").name(who)

    def newcomer(self, name: str) -> Self:
        return self._noun(noun(name, kind="player"))

    def who(self, who: Who, field: str = "who") -> Self:
        """Write a list of combatants, or the groups that this field of the command was given as."""
        case = self._next_case
        for index, part in enumerate(self.groups.get(field, who)):
            if index:
                self.comma().next_case(without_preposition(case))
            if isinstance(part, Group):
                self._group(part)
            else:
                self.name(part)
        return self

    def _group(self, group: Group) -> None:
        case = ""
        if self._declines:
            case = self._next_case or "nomn"
        self.keyword(group.kind)
        if group.kind == "all":
            if case:
                self.in_sentence(everyone_in_case(case))
            return
        name = group_names(self.state, group.kind).shown.get(group.name, group.name)
        if case and group.kind == "zone":
            # «всех во дворе».
            self.in_sentence(everyone_in_case(case)).mark(":").in_sentence("")
            self.next_case("в/на loct")._noun(zone_noun(self.state.scenario, name))
        elif case and group.kind == "side":
            # A sentence has the side's name alone.
            self.in_sentence("").mark(":").in_sentence("")
            self.next_case(case)._noun(noun(name, kind="character"))
        else:
            self.in_sentence(f"{preposition_of(case)} {local_keyword(group.kind)}".lstrip()).mark(":").text(name)

    # Other things that have names

    def zone(self, name: str) -> Self:
        return self._noun(zone_noun(self.state.scenario, name), may_be_literal=True)

    def spot(self, keyword: str, spot: str) -> Self:
        words = ", целясь" if keyword == "aim" else ""
        return self.keyword(keyword).in_sentence(words).next_case("в accs")._noun(noun(spot))

    def skill(self, key: str | None) -> Self:
        if key is None:
            return self
        return self.text(local_name(key, keywords.SKILL), may_be_literal=True)

    def effect(self, key: str) -> Self:
        return self._noun(noun(local_name(key, keywords.EFFECT)), may_be_literal=True)

    def weapon(self, key: str | None) -> Self:
        if key is None:
            return self
        index = weapon_names(self.state.scenario)
        built_in_name = local_name(key, keywords.GEAR)
        weapon = self.state.scenario.weapon.get(key)
        if weapon is None:
            return self._defined_thing(index, key, built_in_name)
        forms = weapon.forms
        if key == UNARMED and built_in_name and not (forms or weapon.name):
            # «без-оружия» is the same in every case.
            forms = (built_in_name,) * 6
        return self._defined_thing(index, key, weapon.name, built_in_name, forms=forms)

    def grenade(self, key: str) -> Self:
        scenario = self.state.scenario
        return self._defined_thing(grenade_names(scenario), key, getattr(scenario.grenade.get(key), "name", None))

    def thing(self, key: str) -> Self:
        scenario = self.state.scenario
        name = scenario.weapon[key].name if key in scenario.weapon else scenario.item_title(key)
        return self._defined_thing(thing_names(self.state), key, name, local_name(key, keywords.GEAR))

    def ability(self, key: str) -> Self:
        scenario = self.state.scenario
        return self._defined_thing(ability_names(scenario), key, getattr(scenario.ability.get(key), "name", None))

    def protocol(self, key: str) -> Self:
        scenario = self.state.scenario
        built_in_name = local_name(key, keywords.EFFECT)
        return self._defined_thing(protocol_names(scenario), key, scenario.effect_title(key), built_in_name)

    def _defined_thing(
        self, index: NameIndex[str], key: str, *spellings: str | None, forms: tuple[str, ...] = ()
    ) -> Self:
        """Write the first of the spellings that nothing else in the index has, or else the key."""
        for spelling in spellings:
            if spelling and index.exactly(spelling) == [key]:
                return self._noun(noun(spelling, forms))
        return self._noun(noun(key, forms))
