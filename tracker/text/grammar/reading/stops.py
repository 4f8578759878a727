"""Decide where a name or a free text must end."""

from typing import Any

from tracker.fight.spelling import Lexicon, nearest, normalise
from tracker.text.grammar.reading.context import CommandSoFar
from tracker.text.grammar.reading.exact_names import find_exact_name
from tracker.text.grammar.reading.tokens import TIMES, Tokens
from tracker.text.grammar.vocabulary.command_keywords import KEYWORD_FORMS
from tracker.text.grammar.vocabulary.fight_names import FightNames
from tracker.text.grammar.vocabulary.name_index import NameIndex

_MOST_WORDS_IN_A_NAME = 40


class Stops:
    """The tokens that begin another part of the command. Each verb adds its own keywords."""

    def __init__(self, tokens: Tokens, command: CommandSoFar, known: FightNames) -> None:
        self._tokens = tokens
        self._command = command
        self._known = known
        self.words: set[str] = set()
        # A count such as “x3” is a stop.
        self.includes_times = False
        # Dice may follow with no keyword before them, so a number ends a name unless it is part of it.
        self.includes_dice = False
        # What a combatant whom this line adds might be called, since `rolled` may name it.
        self.possible_newcomers: list[str] = []

    def add(self, *keywords: "str | Lexicon[Any]") -> None:
        """Stop at every spelling of these keywords, and of these lexicons' entries."""
        for keyword in keywords:
            if isinstance(keyword, str):
                self.words |= KEYWORD_FORMS[keyword]
            else:
                self.words.update(map(normalise, keyword.forms()))

    def remove(self, keyword: str) -> None:
        self.words -= KEYWORD_FORMS[keyword]

    def at(self, ahead: int = 0) -> bool:
        """Whether the line ends here, or another part of the command begins."""
        tokens = self._tokens
        token = tokens.peek(ahead)
        if token is None:
            return True
        if token.is_quoted:
            return False
        # Only with its hyphen, since an effect may be called “plays with rules”.
        if self._command.verb == "effect" and tokens.at_keyword("with-rules", ahead):
            return True
        following = tokens.bare(ahead + 1)
        if normalise(token.text) in self.words or normalise(f"{token.text} {following}") in self.words:
            return True
        if self.includes_dice:
            if tokens.at_die(ahead):
                return True
        elif "=" in (token.text, following) or (self.includes_times and TIMES.fullmatch(token.text)):
            return True
        return tokens.at_keyword("rolled", ahead) and self._opens_rolled_clause(ahead)

    def _opens_rolled_clause(self, ahead: int) -> bool:
        """Whether a roller follows the word `rolled`. If none does, it is text, as in the effect “steam rolled”."""
        tokens = self._tokens
        start = ahead + 1
        end = start
        while end - start < _MOST_WORDS_IN_A_NAME and (token := tokens.peek(end)) is not None:
            if tokens.at_die(end) or tokens.at_keyword("rolled", end) or tokens.word(end) in self.words:
                break
            end += 1
        roller = tokens.items[tokens.position + start : tokens.position + end]
        # An `=` that touches the word before it makes that word a key.
        is_key = roller and token and token.start == roller[-1].end
        has_dice = tokens.at_die(end) and not is_key
        # Where dice matter, a typo in the clause must be an error, and not pass for more text.
        is_strict = self._command.verb in ("attack", "check", "fear")
        is_exact_name = find_exact_name(tokens, self._known.combatants, start, self.includes_dice) is not None
        if is_exact_name and (has_dice or (is_strict and (token is None or not roller))):
            return True
        if not has_dice:
            return False
        if not roller:
            return is_strict
        if self._command.verb == "add":
            return self._may_name_newcomer(roller[0].text, ahead)
        return self._may_name_combatant(" ".join(word.text for word in roller), allows_typo=is_strict)

    def _may_name_newcomer(self, word: str, ahead: int) -> bool:
        earlier_words = [token.text for token in self._tokens.items[1 : self._tokens.position + ahead]]
        names = NameIndex((name, name) for name in (*self.possible_newcomers, *earlier_words))
        return bool(names.starting_with(word))

    def _may_name_combatant(self, typed: str, allows_typo: bool) -> bool:
        combatants = self._known.combatants
        if combatants.starting_with(typed) or combatants.with_word(typed):
            return True
        return allows_typo and bool(nearest(typed, combatants.offered()))
