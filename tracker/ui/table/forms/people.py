"""The fields that choose combatants: by their numbers in the order panel, by group, or as the one who acts."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal

from tracker.fight import schema
from tracker.fight.commands import Command, Group, Who
from tracker.fight.groups import members
from tracker.fight.spelling import listed, plain
from tracker.fight.state import Combatant, State
from tracker.rules.actions import actor_of
from tracker.text.language.i18n import _
from tracker.text.language.translation import local_word
from tracker.text.render.spans import Span
from tracker.ui.input.keys import Key
from tracker.ui.panels.pointing import NumberEntry, listing
from tracker.ui.router.fields import Field, Option, Pick
from tracker.ui.router.links import PressKey
from tracker.ui.router.rows import Row, flow
from tracker.ui.table.context import FormContext

Kind = Literal["zone", "side", "template"]
Said = tuple[int | Group, ...]
_GROUP_KEYS: dict[str, Kind] = {"z": "zone", "s": "side"}


def _group_name(kind: Kind, name: str) -> str:
    if kind != "template":
        return name
    return f"{local_word(schema.SHEET.words, kind)}:{name}"


class People(Field):
    def __init__(
        self,
        state: State,
        label: str,
        chosen: Sequence[int],
        many: Callable[[], bool] | bool = False,
        among: Callable[[Combatant], bool] = lambda one: one.in_play,
        key: str = "",
        shown: Callable[[], object] = lambda: True,
        said: Said | None = None,
    ) -> None:
        super().__init__(key, label, shown)
        self._state = state
        self._among = among
        self.takes_many = many if callable(many) else lambda: bool(many)
        self._listing = listing(state)
        self._chosen = list(chosen)
        self.cursor = next(iter(self._chosen), None)
        # Its kind and its name, while a whole group is chosen.
        self.group: tuple[Kind, str] | None = None
        self._said = said or ()
        # The first choice replaces the suggestion, and later ones add to it.
        self._is_suggestion = True
        self._numbers = NumberEntry()
        # Who was chosen before the tag or the number that is being typed.
        self._before_tag: list[int] = []
        # The way that the arrows go, which is down the order panel.
        self.sequence = [one.id for one in self._listing]

    @property
    def ids(self) -> Who:
        if not self.takes_many():
            return () if self.cursor is None else (self.cursor,)
        return tuple(self._chosen)

    @property
    def said(self) -> Said:
        """As a command's `groups` keeps it. Empty unless a group is chosen."""
        return self._said if self.takes_many() else ()

    @property
    def first(self) -> Combatant | None:
        return self._state[self.ids[0]] if self.ids else None

    def groups(self, key: Kind) -> list[str]:
        """The zones or sides, those with the fewest friends of the one whose turn it is first."""
        state = self._state
        own = None if state.active is None else state.team(state[state.active])
        enemies: dict[str, int] = {}
        for one in filter(self._among, self._listing):
            name = getattr(one.sheet, key)
            if name:
                enemies[name] = enemies.get(name, 0) + (-1 if state.team(one) == own else one.standing)
        return sorted(enemies, key=lambda name: -enemies[name])

    def _numbered_groups(self, kind: Kind) -> list[tuple[Kind, str]]:
        """After the sides come the templates that several share."""
        if kind == "zone":
            return [(kind, name) for name in self.groups(kind)]
        shared = Counter(name for one in filter(self._among, self._listing) for name in one.sheet.templates)
        templates: list[tuple[Kind, str]] = [("template", name) for name, count in shared.items() if count > 1]
        return [*(("side", name) for name in self.groups("side")), *templates]

    def has_groups(self, kind: Kind) -> bool:
        return bool(self._numbered_groups(kind))

    def suggest(self, ids: Sequence[int]) -> None:
        self._chosen, self.cursor, self.group, self._said = list(ids), next(iter(ids), None), None, ()
        self._is_suggestion = True

    def _choose_members(self, group: Group) -> None:
        absent = all(one.away for one in filter(self._among, self._listing))
        found = members(self._state, group, absent)
        if found:
            self._chosen = found
            self._said = (group,)
            self._is_suggestion = False
            self.cursor = found[0]

    def choose_group(self, key: Kind, name: str) -> None:
        self.group = key, name
        self._choose_members(Group(key, plain(name)))

    def choose(self, who: int) -> None:
        if self._is_suggestion or not self.takes_many():
            self._chosen = [who]
        else:
            self._chosen = (
                [each for each in self._chosen if each != who] if who in self._chosen else [*self._chosen, who]
            )
        self.cursor, self.group, self._said, self._is_suggestion = who, None, (), not self.takes_many()

    def point_at(self, ids: Sequence[int], is_more_exact: bool) -> None:
        """Where several can be chosen, they are added, or dropped if they were all chosen."""
        if not is_more_exact:
            self._before_tag = [] if self._is_suggestion or not self.takes_many() else self._chosen
        before = self._before_tag
        rest = [who for who in before if who not in ids]
        self._chosen = rest if {*ids} <= {*before} else [*rest, *ids]
        self.cursor = next(iter(ids), None)
        self.group = None
        self._said = ()
        self._is_suggestion = not self.takes_many()
        if not self.takes_many():
            del self._chosen[1:]

    def _move(self, step: int) -> None:
        ids = [who for who in self.sequence if self._among(self._state[who]) or who == self.cursor]
        if ids:
            self.cursor = ids[(ids.index(self.cursor) + step) % len(ids) if self.cursor in ids else 0]
            if self._is_suggestion:
                self._chosen = [self.cursor]
                self._said = ()

    def press(self, key: Key) -> bool:
        many = self.takes_many()
        place = self._numbers.take(key, len(self._listing))
        if key.digit is not None and many and self.group is not None:
            self._choose_numbered_group(self.group[0], (key.digit or 10) - 1)
        elif place is not None:
            self.point_at([self._listing[place].id], self._numbers.is_longer)
        elif key.name in ("up", "left", "down", "right"):
            self._move(-1 if key.name in ("up", "left") else 1)
        elif key.name == "space" and many and self.cursor is not None:
            self.choose(self.cursor)
        elif key.name == "*" and many:
            self.group = None
            self._choose_members(Group("all"))
        elif key.name in _GROUP_KEYS and many and (groups := self._numbered_groups(kind := _GROUP_KEYS[key.name])):
            cycle = [group for group in groups if group[0] == kind] or groups
            self.choose_group(*cycle[(cycle.index(self.group) + 1) % len(cycle) if self.group in cycle else 0])
        else:
            return False
        return True

    def _choose_numbered_group(self, kind: Kind, place: int) -> None:
        if place < len(groups := self._numbered_groups(kind)):
            self.choose_group(*groups[place])

    def group_rows(self, width: int) -> list[Row]:
        """The groups by number, while one of them is chosen."""
        if self.group is None or not self.takes_many():
            return []
        return flow(
            (
                [
                    Span(str(number), "key", PressKey(str(number))),
                    Span(" "),
                    Span(_group_name(*group), "chosen" if group == self.group else "plain", PressKey(str(number))),
                ]
                for number, group in enumerate(self._numbered_groups(self.group[0])[:9], start=1)
            ),
            width,
        )

    def value_spans(self, has_focus: bool, width: int) -> list[Span]:
        if self.group is not None and self.takes_many():
            return [Span(f"{_group_name(*self.group)} ({len(self.ids)})", "strong")]
        return [Span(listed([self._state[who].name for who in self.ids], most=6) or "—", "strong")]


def groups_of(**fields: People) -> dict[str, Said]:
    """A command's `groups`, from the fields that chose its people."""
    return {name: field.said for name, field in fields.items() if field.said}


class Actor(Pick[int]):
    def __init__(self, context: FormContext, old: Command | None, usual: Combatant | None = None) -> None:
        self._context = context
        usual = (usual or context.actor) if old is None else actor_of(context.state, old)
        others = [one for one in context.state.lineup() if one.in_play and one.id != usual.id]
        # Those with an action readied are the likeliest to act out of turn.
        others.sort(key=lambda one: not one.readied)
        super().__init__("b", _("by"), [Option(one.id, one.name) for one in (usual, *others)], usual.id)

    @property
    def one(self) -> Combatant:
        return self._context.state[self.value]

    @property
    def by(self) -> int | None:
        return self._context.by(self.one)
