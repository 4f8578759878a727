"""The field that chooses combatants, by their numbers in the order panel or by group."""

from collections.abc import Callable, Sequence

from tracker.fight.spelling import listed
from tracker.fight.state import Combatant, State
from tracker.text.grammar import quoted
from tracker.text.spans import Span
from tracker.ui.fight.order import listing
from tracker.ui.fight.page import NumberEntry
from tracker.ui.kit.fields import Field
from tracker.ui.kit.keys import Key
from tracker.ui.kit.rows import Row, flow

_GROUP_KEYS = {"z": "zone", "s": "side"}


class People(Field):
    def __init__(
        self,
        state: State,
        label: str,
        chosen: Sequence[Combatant | None],
        many: Callable[[], bool] | bool = False,
        among: Callable[[Combatant], bool] = lambda one: one.in_play,
        key: str = "",
        shown: Callable[[], object] = lambda: True,
    ) -> None:
        super().__init__(key, label, shown)
        self._state, self._among = state, among
        self.takes_many = many if callable(many) else lambda: bool(many)
        self._listing = listing(state)
        self._chosen = [one.id for one in chosen if one is not None]
        self.cursor = next(iter(self._chosen), None)
        # "zone" or "side", and which, while a whole group is chosen.
        self.group: tuple[str, str] | None = None
        # The first choice replaces the suggestion, and later ones add to it.
        self._is_suggestion = True
        self._numbers = NumberEntry()

    @property
    def ids(self) -> list[int]:
        if not self.takes_many():
            return [] if self.cursor is None else [self.cursor]
        return self._chosen

    @property
    def first(self) -> Combatant | None:
        return self._state[self.ids[0]] if self.ids else None

    def __str__(self) -> str:
        """As a command names them."""
        if self.group is not None and self.takes_many():
            return f"{self.group[0]}:{quoted(self.group[1])}"
        return ", ".join(quoted(self._state[who].name) for who in self.ids)

    def groups(self, key: str) -> list[str]:
        """The zones or sides, those with the fewest friends of the one whose turn it is first."""
        state = self._state
        own = None if state.active is None else state.team(state[state.active])
        enemies: dict[str, int] = {}
        for one in filter(self._among, self._listing):
            if name := getattr(one.sheet, key):
                enemies[name] = enemies.get(name, 0) + (-1 if state.team(one) == own else one.standing)
        return sorted(enemies, key=lambda name: -enemies[name])

    def choose_group(self, key: str, name: str) -> None:
        self.group, self._is_suggestion = (key, name), False
        self._chosen = [one.id for one in self._listing if self._among(one) and getattr(one.sheet, key) == name]
        self.cursor = self._chosen[0]

    def choose(self, who: int) -> None:
        if self._is_suggestion or not self.takes_many():
            self._chosen = [who]
        else:
            self._chosen = (
                [each for each in self._chosen if each != who] if who in self._chosen else [*self._chosen, who]
            )
        self.cursor, self.group, self._is_suggestion = who, None, not self.takes_many()

    def _move(self, step: int) -> None:
        ids = [one.id for one in self._listing if self._among(one) or one.id == self.cursor]
        if ids:
            self.cursor = ids[(ids.index(self.cursor) + step) % len(ids) if self.cursor in ids else 0]
            if self._is_suggestion:
                self._chosen = [self.cursor]

    def press(self, key: Key) -> bool:
        many = self.takes_many()
        place = self._numbers.take(key, len(self._listing))
        if key.digit is not None and many:
            self._digit_of_many((key.digit or 10) - 1)
        elif place is not None:
            self.choose(self._listing[place].id)
        elif key.name in ("up", "left", "down", "right"):
            self._move(-1 if key.name in ("up", "left") else 1)
        elif key.name == "space" and many and self.cursor is not None:
            self.choose(self.cursor)
        elif key.name == "*" and many:
            self._chosen = [one.id for one in self._listing if self._among(one)]
            self.group, self._is_suggestion = None, False
        elif key.name in _GROUP_KEYS and many and (names := self.groups(kind := _GROUP_KEYS[key.name])):
            after = names.index(self.group[1]) + 1 if self.group and self.group[0] == kind else 0
            self.choose_group(kind, names[after % len(names)])
        else:
            return False
        return True

    def _digit_of_many(self, place: int) -> None:
        if self.group is None:
            if place < len(self._listing):
                self.choose(self._listing[place].id)
        elif place < len(names := self.groups(self.group[0])):
            self.choose_group(self.group[0], names[place])

    def group_rows(self, width: int) -> list[Row]:
        """The groups by number, while one of them is chosen."""
        if self.group is None or not self.takes_many():
            return []
        return flow(
            (
                [
                    Span(str(number), "key", f"key:{number}"),
                    Span(" "),
                    Span(name, "chosen" if name == self.group[1] else "plain", f"key:{number}"),
                ]
                for number, name in enumerate(self.groups(self.group[0])[:9], start=1)
            ),
            width,
        )

    def value_spans(self, has_focus: bool, width: int) -> list[Span]:
        if self.group is not None and self.takes_many():
            return [Span(f"{self.group[1]} ({len(self.ids)})", "strong")]
        return [Span(listed([self._state[who].name for who in self.ids], most=6) or "—", "strong")]
