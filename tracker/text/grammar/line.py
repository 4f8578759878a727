"""The parts that many commands share: names in this fight, groups, and the clauses at the end."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from tracker.dice import Called, GivenDice
from tracker.errors import Malformed
from tracker.fight import keywords, schema
from tracker.fight.commands import Group, Who
from tracker.fight.groups import resolve
from tracker.fight.history import History
from tracker.fight.readers import Number
from tracker.fight.spelling import nearest, normalise, plain
from tracker.fight.state import Combatant, State
from tracker.text.grammar.cursor import Cursor, Token, local_keyword, read_value
from tracker.text.grammar.names import Names, combatant_names, gear_names, grenade_names, place_names, weapon_names
from tracker.text.i18n import _
from tracker.text.labels import label

_DIE = Number(-100_000, 100_000)
_MOST_WORDS = 40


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


def _is_near(places: Names[str], token: Token) -> bool:
    """A near miss is taken for a slip, and not for a new name, unless it is quoted."""
    typed = token.text
    return not token.is_quoted and bool(
        places.starting(typed) or places.with_word(typed) or nearest(typed, places.shown)
    )


class Line(Cursor):
    def __init__(self, line: str, state: State, history: History | None = None) -> None:
        super().__init__(line)
        self.state, self.history = state, history
        self.verb_name = ""
        # The line of the command that this one corrects to, inserts or plans.
        self.inner: Line | None = None
        # By the time a plan or an event's line is carried out, a group that is empty now may not be.
        self.may_be_empty = False
        # Those in the last WHO who were called by name.
        self.named: list[int] = []
        self.last_text = ""
        self.clauses: dict[str, Any] = {}
        self.allowed: tuple[str, ...] = ()
        self.dice: list[Called | None] = []
        self.dice_start = len(line)
        # Those whom the command adds roll too: what they might be called, and once it is read, what they are.
        self.may_join: list[str] = []
        self.newcomers: Callable[[], list[str]] = list

    def remainder(self, state: State) -> "Line":
        """All that is left, as a line of its own about another moment."""
        self.inner = Line(self.rest() if self.peek() else "", state, self.history)
        self.inner.expected = self.expected
        return self.inner

    @cached_property
    def everyone(self) -> Names[int]:
        return combatant_names(self.state)

    @property
    def actor(self) -> Combatant | None:
        who = self.clauses.get("by", self.state.active)
        return None if who is None else self.state[who]

    def someone(self) -> int:
        return self.name(self.everyone, _("a combatant"))

    def someone_before_dice(self, names: Names[int]) -> int:
        was, self.stops_at_dice = self.stops_at_dice, True
        start = self.place
        is_whole = bool(self.exact(names)) or not self.bare()
        self.place = start
        who = self.name(names, _("a combatant"))
        self.stops_at_dice = was
        # The last guard left is not who “Guard 2 12” means, if its number is another.
        if not is_whole and self.at_number() and names.shown[who].split()[-1].isdigit():
            raise self.unknown(
                names, self.line[self.tokens[start].start : self.tokens[self.place].end], _("a combatant")
            )
        return who

    def who(self, field: str = "who", absent: bool = False) -> Who:
        """Names and groups with commas between, for this field of the command."""
        return self.meant(self.said(), field, absent)

    def said(self) -> list[int | Group]:
        said = [self.name_or_group()]
        while self.mark(","):
            said.append(self.name_or_group())
        return list(dict.fromkeys(said))

    def name_or_group(self) -> int | Group:
        return self._group() or self.someone()

    def meant(self, said: list[int | Group], field: str, absent: bool = False) -> Who:
        self.named = [part for part in said if isinstance(part, int)]
        if len(self.named) < len(said):
            self.clauses.setdefault("groups", {})[field] = tuple(said)
        return resolve(self.state, said, absent, self.may_be_empty)

    def who_or_actor(self) -> Who:
        if self.at_stop() and self.actor is not None and not self.everyone.exactly(self.bare()):
            self.expect(self.everyone.shown.values)
            return (self.actor.id,)
        return self.who()

    def _group(self) -> Group | None:
        if self.qualifier("side"):
            return Group("side", self._place(self.places("side"), _("a side"), self.may_be_empty))
        if self.qualifier("zone"):
            may_be_new = self.may_be_empty and not self.state.scenario.zone
            return Group("zone", self._place(self.places("zone"), _("a zone"), may_be_new))
        start = self.place
        may_be_name = self.at_keyword("all") or self.at_keyword("template") or self.peek() is None
        if may_be_name and self.exact(self.everyone, longer_than=1):
            self.place = start
            return None
        if self.qualifier("template"):
            in_use = {plain(key) for one in self.state.everyone() for key in one.sheet.templates}
            return Group("template", self.name(self.places("template"), _("a template"), in_use))
        self.expect(lambda: (f"{local_keyword(key)}:" for key in ("side", "zone", "template")))
        return Group("all") if self.keyword("all") else None

    def qualifier(self, keyword: str) -> bool:
        """Take `side:` or the like."""
        found = self.bare(1) == ":" and self.at_keyword(keyword)
        self.place += 2 * found
        return found

    def zone(self) -> str:
        """As the fight spells it. With no map it may be a new one, which must be quoted if it could be a slip."""
        zones, token = self.places("zone"), self.peek()
        literal = self.literal()
        if literal is None and (self.state.scenario.zone or token is None or _is_near(zones, token)):
            return zones.shown[self.name(zones, _("a zone"))]
        typed: str = read_value(schema.NAME, literal or self.text(_("a zone")))
        if self.state.scenario.zone and plain(typed) not in zones.shown:
            raise self.unknown(zones, typed, _("a zone"))
        return zones.shown.get(plain(typed), typed)

    def _place(self, places: Names[str], what: str, may_be_new: bool) -> str:
        token = self.peek()
        if may_be_new and token is not None and not token.is_mark and not _is_near(places, token):
            self.place += 1
            return plain(read_value(schema.NAME, token.text))
        return self.name(places, what)

    def places(self, key: str) -> Names[str]:
        return place_names(self.state, key)

    def known_or_new(self, names: Names[str], what: str) -> str | None:
        """Free text, which a name already in use completes. None and `last_text` where it is new."""
        if (literal := self.literal()) is not None:
            self.last_text = read_value(schema.NAME, literal)
            return None
        start = self.place
        if (found := self.exact(names)) and self.at_stop():
            return found[0]
        self.place = start
        is_quoted = not self.bare()
        self.last_text = read_value(schema.NAME, self.text(what))
        found = [] if is_quoted else names.starting(self.last_text)
        return found[0] if len(found) == 1 else None

    def skill(self, *who: int) -> str | None:
        """A skill if one comes next. It need not be on any sheet."""
        on_sheets = {skill for each in who for skill in self.state[each].sheet.skills}
        names = gear_names({skill: label(skill) for skill in sorted(on_sheets)}, keywords.SKILL)
        self.expect(names.shown.values)
        if self.at_stop() or (self.at_keyword("rolled") and not names.starting(self.bare())):
            return None
        return self.known_or_new(names, _("a skill")) or keywords.skill_key(self.last_text)

    @cached_property
    def weapons(self) -> Names[str]:
        return weapon_names(self.state.scenario)

    @cached_property
    def grenades(self) -> Names[str]:
        return grenade_names(self.state.scenario)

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
        start = self.place
        self.place += ahead
        found = self.peek() is not None and self.exact(self.everyone)
        self.place = start
        return bool(found)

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

    def more(self) -> bool:
        """Take any closing clauses, and say whether something else is left."""
        while True:
            if "by" in self.allowed and self.keyword("by"):
                self.clauses["by"] = self.someone()
            elif "mod" in self.allowed and self.keyword("mod"):
                self.clauses["mod"] = self.clauses.get("mod", 0) + self.number()
            elif self.keyword("force"):
                self.clauses["force"] = True
            elif self.keyword("dice"):
                self.dice_start = self.tokens[self.place - 1].start
                self.dice = read_dice(self)
                self.clauses["given"] = GivenDice(tuple(self.dice))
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
