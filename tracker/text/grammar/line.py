"""The parts that many commands share: names in this fight, groups, and the clauses at the end."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from tracker.dice import Called
from tracker.errors import CommandError
from tracker.fight import keywords, schema
from tracker.fight.commands import Command, Who
from tracker.fight.readers import Number
from tracker.fight.spelling import Lexicon, plain
from tracker.fight.state import Combatant, State
from tracker.text.grammar.cursor import Cursor, Names, read_value
from tracker.text.i18n import _
from tracker.text.labels import item_label, label, weapon_label

_DIE = Number(-100_000, 100_000)


def read_dice(cursor: Cursor) -> list[Called | None]:
    """The rest of the line as faces, `=` totals, and `?` for the tracker to roll."""
    dice: list[Called | None] = []
    while cursor.peek() is not None:
        if cursor.mark("?"):
            dice.append(None)
        elif cursor.mark("="):
            dice.append(Called(cursor.number(_DIE), is_total=True))
        elif cursor.at_number():
            dice.append(Called(cursor.number(_DIE)))
        elif not cursor.mark(","):
            raise cursor.lacks(_("a face, =total or ? (dice come last)"))
    return dice


@lru_cache(maxsize=4)
def _index_of(names: tuple[str | None, ...]) -> Names[int]:
    """Names seldom change, and indexing a large roster would cost more than the rest of a command."""
    return Names((name, who) for who, name in enumerate(names) if name is not None)


class Line(Cursor):
    def __init__(self, line: str, state: State) -> None:
        super().__init__(line)
        self.state = state
        # Those in the last WHO who were called by name.
        self.named: list[int] = []
        self.clauses: dict[str, Any] = {}
        self.allowed: tuple[str, ...] = ()
        self.dice: list[Called | None] = []
        self.dice_start = len(line)

    @cached_property
    def everyone(self) -> Names[int]:
        return _index_of(tuple([None if one.removed else one.sheet.name for one in self.state.roster]))

    @property
    def actor(self) -> Combatant | None:
        who = self.clauses.get("by", self.state.active)
        return None if who is None else self.state[who]

    def someone(self) -> int:
        return self.name(self.everyone, _("a combatant"))

    def who(self, among: Callable[[Combatant], bool] = lambda one: one.in_play) -> Who:
        """Names and groups with commas between. A group takes in only those `among` accepts."""
        self.named, found = [], []
        while True:
            group = self._group()
            if group is None:
                self.named.append(self.someone())
                found.append(self.named[-1])
            else:
                found += [one.id for one in self._in_order() if group(one) and among(one)]
            if not self.mark(","):
                break
        if not found:
            raise CommandError("empty-group", _("Nobody in that group can be meant here. Name someone instead."))
        return tuple(dict.fromkeys(found))

    def who_or_actor(self) -> Who:
        if self.at_stop() and self.actor is not None and not self.everyone.exactly(self.bare()):
            self.expect(self.everyone.shown.values)
            return (self.actor.id,)
        return self.who()

    def _in_order(self) -> Iterator[Combatant]:
        yield from self.state.lineup()
        yield from (one for one in self.state.everyone() if one.away)

    def _group(self) -> Callable[[Combatant], bool] | None:
        for key, what in (("side", _("a side")), ("zone", _("a zone"))):
            if self.bare(1) == ":" and self.keyword(key):
                self.place += 1
                wanted = self.name(self.places(key), what)
                return lambda one, key=key, wanted=wanted: plain(getattr(one.sheet, key) or "") == wanted  # type: ignore[misc]
        start = self.place
        if self.exact(self.everyone, longer_than=1):
            self.place = start
            return None
        self.expect(lambda: [f"{_('side')}:", f"{_('zone')}:"])
        return (lambda _one: True) if self.keyword("all") else None

    def places(self, key: str) -> Names[str]:
        """The sides or the zones that there are."""
        return Names((name, plain(name)) for one in self.state.everyone() if (name := getattr(one.sheet, key)))

    def known_or_new(self, names: Names[str], what: str) -> str | None:
        """Free text, which a name already in use completes. None and `last_text` where it is new."""
        start = self.place
        if (found := self.exact(names)) and self.at_stop():
            return found[0]
        self.place = start
        is_quoted = not self.bare()
        self.last_text: str = read_value(schema.NAME, self.text(what))
        found = [] if is_quoted else names.starting(self.last_text)
        return found[0] if len(found) == 1 else None

    def skill(self, *who: int) -> str | None:
        """A skill if one comes next. It need not be on any sheet."""
        on_sheets = {skill for each in who for skill in self.state[each].sheet.skills}
        spellings = [(label(skill), skill) for skill in sorted(on_sheets)]
        names = Names([*spellings, *((form, skill) for skill in on_sheets for form in _forms(keywords.SKILL, skill))])
        self.expect(names.shown.values)
        if self.at_stop():
            return None
        return self.known_or_new(names, _("a skill")) or keywords.skill_key(self.last_text)

    @cached_property
    def weapons(self) -> Names[str]:
        scenario = self.state.scenario
        return gear_names({key: weapon_label(scenario, key) for key in scenario.weapon})

    @cached_property
    def grenades(self) -> Names[str]:
        scenario = self.state.scenario
        return gear_names({key: item_label(scenario, key) for key in scenario.grenade})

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


def _forms(known: Lexicon[str], key: str) -> list[str]:
    return known.forms(key) or [key]


def gear_names(labels: Mapping[str, str], known: Lexicon[str] = keywords.GEAR) -> Names[str]:
    return Names((form, key) for key, name in labels.items() for form in (name, *_forms(known, key)))


@dataclass(frozen=True)
class Verb:
    name: str
    spellings: str
    usage: str
    summary: str
    # Which of `by` and `mod` it takes.
    clauses: tuple[str, ...]
    parse: Callable[[Line], Command]


VERBS: dict[str, Verb] = {}


def verb(
    name: str, spellings: str, usage: str, summary: str, clauses: str = ""
) -> Callable[[Callable[[Line], Command]], Callable[[Line], Command]]:
    def register(parse: Callable[[Line], Command]) -> Callable[[Line], Command]:
        VERBS[name] = Verb(name, spellings, usage, summary, tuple(clauses.split()), parse)
        return parse

    return register
