"""A line being written, a piece at a time: the counterpart of `Line`. A part that is None is left out."""

import re
from collections.abc import Iterable, Mapping
from typing import Self

from tracker.dice import Called, GivenDice
from tracker.fight import keywords
from tracker.fight.commands import Group, Who
from tracker.fight.history import History
from tracker.fight.spelling import Lexicon, Word
from tracker.fight.state import State
from tracker.text.grammar.cursor import local_keyword
from tracker.text.grammar.names import (
    Names,
    ability_names,
    grenade_names,
    place_names,
    protocol_names,
    thing_names,
    weapon_names,
)
from tracker.text.grammar.quoting import Guard, Piece
from tracker.text.translation import local_word

# The parser could tell where such a name ends, but a reader could not.
_HAS_MARKS = re.compile(r'[,=:"«»“”„]|^\s|\s$|^$')


def local_name(known: Lexicon[str], key: str) -> str:
    """A built-in name in the present language, and the GM's own as it is."""
    return local_word(known, key) if known.forms(key) else key


class Draft:
    def __init__(self, state: State, history: History | None) -> None:
        self.state, self.history = state, history
        self.pieces: list[Piece] = []
        self.groups: Mapping[str, tuple[int | Group, ...]] = {}
        # The names of those whom the command adds.
        self.newcomers: list[str] = []
        self.is_closed = False
        self._joins = False

    def put(self, text: str, least: Guard = Guard.BARE, most: Guard = Guard.BARE) -> Self:
        self.pieces.append(Piece(text, least, most, self._joins))
        self._joins = False
        return self

    def mark(self, mark: str) -> Self:
        """A sign with no space on either side."""
        self._joins = True
        self.put(mark)._joins = True
        return self

    def comma(self) -> Self:
        self._joins = True
        return self.put(",")

    def close(self) -> Self:
        """What was written takes the rest of the line, so no clause can follow."""
        self.is_closed = True
        return self

    def verb(self, name: str) -> Self:
        """By its English name: `write_command` looks it up and puts it into the language."""
        return self.put(name)

    def keyword(self, word: str) -> Self:
        return self.put(local_keyword(word))

    def word(self, words: Lexicon[Word], word: Word | None) -> Self:
        return self if word is None else self.put(local_word(words, word))

    def number(self, number: int | None, after: str = "") -> Self:
        if number is None:
            return self
        return (self.keyword(after) if after else self).put(str(number))

    def modifier(self, keyword: str, number: int) -> Self:
        return self.keyword(keyword).put(f"{number:+}") if number else self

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
            return self.text(self.state[who].name)
        # A waiting command may name someone whom a command ahead of it has yet to add.
        return self.text(self.newcomers[who - known] if who - known < len(self.newcomers) else f"#{who + 1}")

    def who(self, who: Who, field: str = "who") -> Self:
        for place, part in enumerate(self.groups.get(field, who)):
            if place:
                self.comma()
            if not isinstance(part, Group):
                self.name(part)
            elif part.kind == "all":
                self.keyword("all")
            else:
                shown = place_names(self.state, part.kind).shown
                self.keyword(part.kind).mark(":").text(shown.get(part.name, part.name))
        return self

    def skill(self, key: str | None) -> Self:
        return self if key is None else self.text(local_name(keywords.SKILL, key), may_be_literal=True)

    def effect(self, key: str) -> Self:
        return self.text(local_name(keywords.EFFECT, key), may_be_literal=True)

    def weapon(self, key: str | None) -> Self:
        if key is None:
            return self
        scenario = self.state.scenario
        name = getattr(scenario.weapon.get(key), "name", None)
        return self._defined(weapon_names(scenario), key, name, local_name(keywords.GEAR, key))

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
        return self.text(name, may_be_literal=True)

    def protocol(self, key: str) -> Self:
        scenario = self.state.scenario
        return self._defined(
            protocol_names(scenario), key, scenario.effect_title(key), local_name(keywords.EFFECT, key)
        )

    def _defined(self, names: Names[str], key: str, *spellings: str | None) -> Self:
        """By the first spelling that nothing else has."""
        return self.text(next((each for each in spellings if each and names.exactly(each) == [key]), key))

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
