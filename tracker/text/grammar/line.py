"""The parts that many commands share: zones, skills, and the clauses at the end."""

from collections.abc import Callable, Iterator
from typing import Any

from tracker.dice import Called, GivenDice
from tracker.errors import Malformed
from tracker.fight import schema
from tracker.fight.history import History
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Number
from tracker.fight.spelling import nearest, normalise, plain
from tracker.fight.state import Combatant, State
from tracker.text.grammar.cursor import Cursor, read_value
from tracker.text.grammar.reading.free_text import TextCursor
from tracker.text.grammar.reading.who import is_near
from tracker.text.grammar.vocabulary.name_index import Names, combatant_names, gear_names
from tracker.text.grammar.vocabulary.small_words import AND, LINKS, ROLLED
from tracker.text.grammar.vocabulary.verb_phrases import DEFENDS
from tracker.text.language.i18n import _
from tracker.text.language.labels import label

_DIE = Number(-100_000, 100_000)
_MOST_WORDS = 40
# Blindness. A sentence that ends in anything lower more likely has a dash and a die.
_LOWEST_BARE = -10
_DEFENCES = (keywords.DEFENCE, DEFENDS)


def take_dice(cursor: Cursor) -> list[Called | None]:
    """The faces, `=` totals and `?` for the tracker to roll that come next."""
    dice: list[Called | None] = []
    while True:
        if cursor.mark("?"):
            dice.append(None)
        elif cursor.mark("="):
            dice.append(Called(cursor.number(_DIE), is_total=True))
        elif cursor.at_number():
            dice.append(Called(cursor.number(_DIE)))
        elif dice and cursor.word() in AND and cursor.at_die(1):
            cursor.place += 1
        elif not cursor.mark(","):
            return dice


def _require_end(cursor: Cursor) -> None:
    if cursor.peek() is not None:
        raise cursor.lacks(_("a face, =total or ? (dice come last)"))


def _require_no(cursor: Cursor, other_clause: str) -> None:
    if cursor.at_keyword(other_clause):
        raise Malformed(_("A command takes “dice” or “rolled”, not both. Keep one of them."))


def read_dice(cursor: Cursor) -> list[Called | None]:
    """The rest of the line as dice."""
    dice = take_dice(cursor)
    _require_no(cursor, "rolled")
    _require_end(cursor)
    return dice


class Line(TextCursor):
    def __init__(self, line: str, state: State, history: History | None = None) -> None:
        super().__init__(line, state)
        self.history = history
        # The line of the command that this one corrects to, inserts or plans.
        self.inner: Line | None = None
        # What a sentence said before and in its verb: who does it, with what kind of weapon, how many times.
        self.doer: int | None = None
        self.hint = ""
        self.repeats: int | None = None
        self.allowed: tuple[str, ...] = ()
        self.dice: list[Called | None] = []
        self.dice_start = len(line)
        # Those whom the command adds roll too: what they might be called, and once it is read, what they are.
        self.may_join: list[str] = []
        self.newcomers: Callable[[], list[str]] = list

    def remainder(self, state: State) -> "Line":
        """All that is left, as a line of its own about another moment."""
        self.inner = Line(self.rest() if self.peek() else "", state, self.history)
        self.inner.expected, self.inner.expected_names = self.expected, self.expected_names
        return self.inner

    def zone(self) -> str:
        """As the fight spells it. With no map it may be a new one, which must be quoted if it could be a slip."""
        zones = self.places("zone")
        token = self.peek()
        literal = self.literal()
        is_known = self.state.scenario.zone or token is None or is_near(zones, token) or self.at_name(zones)
        if literal is None and is_known:
            return zones.shown[self.name(zones, _("a zone"))]
        typed: str = read_value(schema.NAME, literal) if literal else self.label(_("a zone"))
        if self.state.scenario.zone and plain(typed) not in zones.shown:
            raise self.unknown(zones, typed, _("a zone"))
        return zones.shown.get(plain(typed), typed)

    def skills(self, *who: int) -> Names[str]:
        on_sheets = {skill for each in who for skill in self.state[each].sheet.skills}
        return gear_names({skill: label(skill) for skill in sorted(on_sheets)}, keywords.SKILL)

    def skill(self, *who: int) -> str | None:
        """A skill if one comes next. It need not be on any sheet."""
        names = self.skills(*who)
        self.expect_names(names.shown.values)
        if self.at_stop() or (self.at_keyword("rolled") and not names.starting(self.bare())):
            return None
        is_other = self.at_number() or self.word() in LINKS or self.at_text_end()
        if is_other and not self._exact(names) and not self.at_keyword("text"):
            return None

        def is_over() -> bool:
            return self.at_number() or self.word() in LINKS - {"of"}

        return self.known_or_new(names, _("a skill"), False, is_over) or keywords.skill_key(self.last_text)

    def at_stop(self, ahead: int = 0) -> bool:
        # Only with its hyphen, since an effect may be called “plays with rules”.
        if self.verb_name == "effect" and self.at_keyword("with-rules", ahead):
            return True
        return super().at_stop(ahead) or (self.at_keyword("rolled", ahead) and self._opens_clause(ahead))

    def _opens_clause(self, ahead: int) -> bool:
        """“Steam rolled” is a fine name for an effect, so `rolled` ends free text only where a roller follows."""
        start = end = ahead + 1
        while end - start < _MOST_WORDS and (token := self.peek(end)) is not None:
            if self.at_die(end) or self.at_keyword("rolled", end) or normalise(self.bare(end)) in self.stops:
                break
            end += 1
        words = self.tokens[self.place + start : self.place + end]
        # An `=` that touches the word before it makes that a key.
        has_dice = self.at_die(end) and not (words and token and token.start == words[-1].end)
        # Where dice matter, a slip in the clause must be an error, and not pass for more text.
        is_strict = self.verb_name in ("attack", "check", "fear")
        if self._is_name_at(start) and (has_dice or (is_strict and (token is None or not words))):
            return True
        if not (has_dice and words):
            return has_dice and is_strict
        typed = " ".join(word.text for word in words)
        if self.verb_name == "add":
            earlier = (token.text for token in self.tokens[1 : self.place + ahead])
            return bool(Names((name, name) for name in (*self.may_join, *earlier)).starting(words[0].text))
        names = self.everyone
        return bool(
            names.starting(typed) or names.with_word(typed) or (is_strict and nearest(typed, names.shown.values()))
        )

    def _is_name_at(self, ahead: int) -> bool:
        return self._exact(self.everyone, ahead) is not None

    def _rolled(self) -> None:
        rollers = combatant_names(self.state, self.newcomers())
        by_roller: dict[int, tuple[Called | None, ...]] = {}
        while True:
            who = self.someone_before_dice(rollers)
            dice = take_dice(self)
            if not dice:
                reason = _("No dice follow “{name}”. Write them after the name: faces, =totals or ?.")
                raise Malformed(reason.format(name=rollers.shown[who]))
            by_roller[who] = (*by_roller.get(who, ()), *dice)
            if not self.keyword("rolled"):
                break
        _require_no(self, "dice")
        _require_end(self)
        self.clauses["given"] = GivenDice(by_roller=by_roller)

    def _only_roller(self) -> Combatant | None:
        """Whose die it is in «стреляю в пса, выпало 17». After a defence it could be either's."""
        if self.verb_name in ("check", "fear"):
            if len(self.called) == 1 and "groups" not in self.clauses:
                return self.state[self.called[0]]
            return None
        has_defence = any(self.phrase_in(words, -back) for words in _DEFENCES for back in range(1, self.place))
        if "by" in self.allowed and not has_defence:
            return self.actor
        return None

    def _is_held_by(self) -> bool:
        """«кусает за руку»."""
        return self.verb_name == "attack" and self.at_spot(1) > 0 and not self.at_start_of_next(self.everyone)

    def at_start_of_next(self, names: Names[Any]) -> bool:
        return self.at_name(names, 1) or bool(names.starting(self.bare(1)))

    def _modifier(self) -> int | None:
        if self.phrase("со штрафом", "штраф", "with a penalty of", "penalty"):
            self.place += plain(self.bare()) == "-"
            return -abs(self.number())
        is_named = self.keyword("mod") or self.phrase("с бонусом", "бонус", "с модификатором", "bonus")
        self.place += not is_named and self.word() in ("with", "at", "с") and self.at_signed(1)
        mod = self.number() if is_named or self.at_signed() else None
        if mod is not None and mod < _LOWEST_BARE and self.is_sentence and not is_named:
            reason = _("“{number}” looks like a die after a dash. Write “rolled {die}”, or “mod {number}”.")
            raise Malformed(reason.format(number=mod, die=-mod))
        return mod

    def more(self) -> bool:
        """Take any closing clauses, and say whether something else is left."""
        while True:
            if self.bare() == "," and self.peek(1) is not None and (self.at_signed(1) or not self.at_number(1)):
                self.place += 1
            elif "by" in self.allowed and not self._is_held_by() and self.keyword("by"):
                self.clauses["by"] = self.someone()
            elif "mod" in self.allowed and (mod := self._modifier()) is not None:
                self.clauses["mod"] = self.clauses.get("mod", 0) + mod
            elif self.keyword("force"):
                self.clauses["force"] = True
            elif self.keyword("dice"):
                self.dice_start = self.tokens[self.place - 1].start
                self.dice = read_dice(self)
                self.clauses["given"] = GivenDice(tuple(self.dice))
            elif self.is_sentence and self.word() in ROLLED and self.at_die(1) and (roller := self._only_roller()):
                self.dice_start = self.tokens[self.place].start
                self.place += 1
                self.clauses["given"] = GivenDice(by_roller={roller.id: tuple(read_dice(self))})
            elif self.keyword("rolled"):
                self.dice_start = self.tokens[self.place - 1].start
                self._rolled()
            else:
                return self.peek() is not None

    def options(self) -> Iterator[None]:
        """Loop over a command's optional parts, in any order, until a turn of the loop takes nothing."""
        while True:
            self.more()
            start = self.place
            if self.dice_start < len(self.line):
                return
            yield
            if self.place == start:
                return
