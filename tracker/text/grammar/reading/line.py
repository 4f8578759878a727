"""A line being read, as the parts that a verb reads it with."""

from tracker.fight.history import History
from tracker.fight.state import State
from tracker.text.grammar.reading.closing_clauses import ClosingClauses
from tracker.text.grammar.reading.context import CommandSoFar
from tracker.text.grammar.reading.free_text import FreeTextReader
from tracker.text.grammar.reading.name_resolver import NameResolver
from tracker.text.grammar.reading.stops import Stops
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.reading.who import WhoReader
from tracker.text.grammar.vocabulary.fight_names import FightNames


class Line:
    """Holds the parts of the parser. They share one position, in `tokens`, and each uses only those above it."""

    def __init__(self, source: str, state: State, history: History | None = None) -> None:
        self.state = state
        self.history = history
        self.tokens = Tokens(source)
        self.command = CommandSoFar(state)
        self.known = FightNames(state)
        self.stops = Stops(self.tokens, self.command, self.known)
        self.names = NameResolver(self.tokens, self.stops)
        self.who = WhoReader(self.tokens, self.command, self.known, self.stops, self.names)
        self.text = FreeTextReader(self.tokens, self.command, self.known, self.stops, self.names, self.who)
        self.closing = ClosingClauses(self.tokens, self.command, self.known, self.names, self.who, self.text)
        # The line inside this one, where the verb is `correct`, `insert` or `plan`.
        self.inner: Line | None = None

    def take_inner_line(self, state: State) -> "Line":
        """Take all that is left as a line of its own, which is read against another state of the fight."""
        source = "" if self.tokens.at_end() else self.text.take_rest()
        self.inner = Line(source, state, self.history)
        # Completion looks only at the outer line.
        self.inner.tokens.expected = self.tokens.expected
        self.inner.tokens.expected_names = self.tokens.expected_names
        return self.inner

    def copy_after(self, ahead: int) -> "Line":
        """Return what follows a token as a separate line, so that it can be read without moving this one."""
        token = self.tokens.items[self.tokens.position + ahead]
        return Line(self.tokens.source[token.end :], self.state)
