"""A line being written, a piece at a time: the counterpart of `Line`. A part that is None is left out."""

import re
from collections.abc import Iterable, Mapping
from typing import Self

from tracker.dice import Called, GivenDice
from tracker.fight.commands import Group, Who
from tracker.fight.history import History
from tracker.fight.schema import keywords
from tracker.fight.spelling import Lexicon, Word, is_cyrillic
from tracker.fight.state import State
from tracker.messages import noun
from tracker.text.grammar.cursor import local_keyword
from tracker.text.grammar.vocabulary.name_index import (
    Names,
    ability_names,
    grenade_names,
    place_names,
    protocol_names,
    thing_names,
    weapon_names,
)
from tracker.text.grammar.writing.quoting import Guard, Piece
from tracker.text.grammar.writing.verb_cases import AFTER_VERB, VERB_SAID, everyone, governed
from tracker.text.language.i18n import language
from tracker.text.language.inflection import is_provisional
from tracker.text.language.labels import rounds_label, turns_label, zone_noun
from tracker.text.language.translation import local_word

# The parser could tell where such a name ends, but a reader could not.
_HAS_MARKS = re.compile(r'[,=:"«»“”„]|^\s|\s$|^$')


def local_name(known: Lexicon[str], key: str) -> str:
    """A built-in name in the present language, and the GM's own as it is."""
    return local_word(known, key) if known.forms(key) else key


class LineWriter:
    def __init__(self, state: State, history: History | None, is_headed: bool = False) -> None:
        """A heading that stands in for the verb asks for no case of the first name."""
        self._is_headed = is_headed
        self.state = state
        self.history = history
        self._declines = language() == "ru" and not is_provisional()
        self.has_russian_name = False
        # The case of the next name, with its preposition.
        self._case = ""
        self.pieces: list[Piece] = []
        self.groups: Mapping[str, tuple[int | Group, ...]] = {}
        # The names of those whom the command adds.
        self.newcomers: list[str] = []
        self.is_closed = False
        self._joins = False

    def put(self, text: str, least: Guard = Guard.BARE, most: Guard = Guard.BARE) -> Self:
        self.pieces.append(Piece(text, least, most, self._joins))
        self._joins = False
        self._case = ""
        return self

    def said(self, words: str | None) -> Self:
        """What a Russian sentence has in place of the last piece."""
        self.pieces[-1] = self.pieces[-1]._replace(declined=words)
        return self

    def then(self, case: str) -> Self:
        self._case = case
        return self

    def _noun(self, name: str, may_be_literal: bool = False) -> Self:
        case = self._case
        self.text(str.__str__(name), may_be_literal)
        self.has_russian_name |= self._declines and is_cyrillic(name)
        if case and self._declines:
            return self.said(governed(name, case))
        return self

    def mark(self, mark: str) -> Self:
        """A sign with no space on either side."""
        self._joins = True
        self.put(mark)._joins = True
        return self

    def comma(self) -> Self:
        self._joins = True
        return self.put(",")

    def colon(self) -> Self:
        """Only a Russian sentence has it."""
        self._joins = True
        return self.put("").said(":")

    def close(self) -> Self:
        """What was written takes the rest of the line, so no clause can follow."""
        self.is_closed = True
        return self

    def verb(self, name: str) -> Self:
        """By its English name: `write_command` looks it up and puts it into the language."""
        case = AFTER_VERB.get(name, "")
        if self._is_headed and not self.pieces and case.rpartition(" ")[0] in ("", "для"):
            case = ""
        return self.put(name).said(VERB_SAID.get(name)).then(case)

    def keyword(self, word: str, case: str = "") -> Self:
        """In a Russian sentence the `case` of the next name does its work."""
        return self.put(local_keyword(word)).said("" if case else None).then(case)

    def word(self, words: Lexicon[Word], word: Word | None, case: str = "") -> Self:
        if word is None:
            return self
        text = local_word(words, word)
        return self.put(text).said(governed(noun(text), case) if case and self._declines else None)

    def duration(self, count: int | None, unit: str) -> Self:
        if count is None:
            return self
        length = turns_label(count) if unit == "turns" else rounds_label(count)
        return self.keyword(unit).said("на").number(count).said(length)

    def spot(self, keyword: str, spot: str) -> Self:
        return self.keyword(keyword).said(", целясь" if keyword == "aim" else "").then("в accs")._noun(noun(spot))

    def newcomer(self, name: str) -> Self:
        return self._noun(noun(name, kind="player"))

    def number(self, number: int | None, after: str = "") -> Self:
        if number is None:
            return self
        return (self.keyword(after) if after else self).put(str(number))

    def modifier(self, keyword: str, number: int) -> Self:
        if not number:
            return self
        return self.keyword(keyword).put(f"{number:+}")

    def times(self, count: int) -> Self:
        return self if count == 1 else self.put(f"x{count}")

    def text(self, text: str, may_be_literal: bool = False) -> Self:
        least = Guard.QUOTED if _HAS_MARKS.search(text) else Guard.BARE
        return self.put(text, least, Guard.LITERAL if may_be_literal else Guard.QUOTED)

    def prose(self, text: str) -> Self:
        """Text that runs to the end of the line unless it is quoted."""
        return self.put(text, most=Guard.QUOTED)

    def name(self, who: int) -> Self:
        known = len(self.state.roster)
        if who < known:
            return self._noun(self.state[who].noun)
        # A waiting command may name someone whom a command ahead of it has yet to add.
        return self.newcomer(self.newcomers[who - known] if who - known < len(self.newcomers) else f"#{who + 1}")

    def who(self, who: Who, field: str = "who") -> Self:
        case = self._case
        for place, part in enumerate(self.groups.get(field, who)):
            if place:
                self.comma().then(case.rpartition(" ")[2])
            if isinstance(part, Group):
                self._group(part)
            else:
                self.name(part)
        return self

    def _group(self, group: Group) -> None:
        case = (self._case or "nomn") if self._declines else ""
        if group.kind == "all":
            self.keyword("all").said(everyone(case) if case else None)
            return
        name = place_names(self.state, group.kind).shown.get(group.name, group.name)
        self.keyword(group.kind)
        if case and group.kind == "zone":
            self.said(everyone(case)).mark(":").said("").then("в/на loct")._noun(zone_noun(self.state.scenario, name))
        elif case and group.kind == "side":
            self.said("").mark(":").said("").then(case)._noun(noun(name, kind="character"))
        else:
            self.said(f"{case.rpartition(' ')[0]} {local_keyword(group.kind)}".lstrip()).mark(":").text(name)

    def skill(self, key: str | None) -> Self:
        if key is None:
            return self
        return self.text(local_name(keywords.SKILL, key), may_be_literal=True)

    def effect(self, key: str) -> Self:
        return self._noun(noun(local_name(keywords.EFFECT, key)), may_be_literal=True)

    def weapon(self, key: str | None) -> Self:
        if key is None:
            return self
        scenario = self.state.scenario
        weapon = scenario.weapon.get(key)
        name, forms = (weapon.name, weapon.forms) if weapon else (None, ())
        return self._defined(weapon_names(scenario), key, name, local_name(keywords.GEAR, key), forms=forms)

    def grenade(self, key: str) -> Self:
        scenario = self.state.scenario
        return self._defined(grenade_names(scenario), key, getattr(scenario.grenade.get(key), "name", None))

    def thing(self, key: str) -> Self:
        scenario = self.state.scenario
        name = scenario.weapon[key].name if key in scenario.weapon else scenario.item_title(key)
        return self._defined(thing_names(self.state), key, name, local_name(keywords.GEAR, key))

    def ability(self, key: str) -> Self:
        scenario = self.state.scenario
        return self._defined(ability_names(scenario), key, getattr(scenario.ability.get(key), "name", None))

    def zone(self, name: str) -> Self:
        return self._noun(zone_noun(self.state.scenario, name), may_be_literal=True)

    def protocol(self, key: str) -> Self:
        scenario = self.state.scenario
        return self._defined(
            protocol_names(scenario), key, scenario.effect_title(key), local_name(keywords.EFFECT, key)
        )

    def _defined(self, names: Names[str], key: str, *spellings: str | None, forms: tuple[str, ...] = ()) -> Self:
        """By the first spelling that nothing else has."""
        name = next((each for each in spellings if each and names.exactly(each) == [key]), key)
        return self._noun(noun(name, forms))

    def dice(self, dice: Iterable[Called | None]) -> Self:
        for die in dice:
            self.put("?" if die is None else f"{'=' if die.is_total else ''}{die.number}")
        return self

    def given(self, given: GivenDice) -> Self:
        if given.in_order:
            self.keyword("dice").dice(given.in_order)
        for who, dice in given.by_roller.items():
            if dice:
                self.keyword("rolled").name(who).dice(dice)
        return self
