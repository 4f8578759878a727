"""The fields that choose combatants: by their numbers in the order panel, by group, or as the one who acts."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from tracker.fight import schema
from tracker.fight.commands import Command, Group, Who
from tracker.fight.groups import members
from tracker.fight.spelling import listed, plain
from tracker.fight.state import Combatant, State
from tracker.rules.actions import actor_of
from tracker.text.language.i18n import _
from tracker.text.language.translation import local_word
from tracker.text.render.spans import Span, Tone
from tracker.ui.fields import Field, PickField, ShowCondition, always
from tracker.ui.input.keys import Key
from tracker.ui.panels.pointing import NumberEntry, numbered_combatants
from tracker.ui.router.links import PressKey
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Row, flow
from tracker.ui.table.context import FormContext

GroupKind = Literal["zone", "side", "template"]
# How a command named its combatants, if it used a group: each item is a combatant's id or a group.
Selectors = tuple[int | Group, ...]

_GROUP_KEYS: dict[str, GroupKind] = {"z": "zone", "s": "side"}
_ARROW_KEYS = {"up": -1, "left": -1, "down": 1, "right": 1}
_MOST_GROUPS_SHOWN = 9
_MOST_GROUP_ROWS = 2


class _NamedGroup(NamedTuple):
    kind: GroupKind
    name: str

    @property
    def label(self) -> str:
        if self.kind == "template":
            return f"{local_word(schema.SHEET.words, self.kind)}:{self.name}"
        return self.name


class PeopleField(Field):
    """A choice of one combatant or of several. Only the table has it, so it handles its own keys."""

    def __init__(
        self,
        state: State,
        label: str,
        chosen: Sequence[int],
        many: Callable[[], bool] | bool = False,
        among: Callable[[Combatant], bool] = lambda combatant: combatant.in_play,
        key: str = "",
        is_shown: ShowCondition = always,
        selectors: Selectors | None = None,
    ) -> None:
        """`among` tells which combatants the arrows and the groups offer. A number can choose anyone."""
        super().__init__(label, key, is_shown)
        self._state = state
        self._among = among
        self.takes_many = many if callable(many) else lambda: bool(many)
        self._listing = numbered_combatants(state)
        self._chosen = list(chosen)
        self.cursor = next(iter(chosen), None)
        # Set while a whole group is chosen.
        self._group: _NamedGroup | None = None
        self._selectors = selectors or ()
        # The first choice replaces the suggestion, and later ones add to it.
        self._is_suggestion = True
        self._numbers = NumberEntry()
        # Who was chosen before the tag or the number that is being typed.
        self._before_tag: list[int] = []
        # The arrows go down the order panel.
        self.arrow_order = [combatant.id for combatant in self._listing]

    @property
    def ids(self) -> Who:
        if self.takes_many():
            return tuple(self._chosen)
        return () if self.cursor is None else (self.cursor,)

    @property
    def entered(self) -> Who:
        return self.ids

    @property
    def selectors(self) -> Selectors:
        """The choice as a command's `groups` keeps it. It is empty unless a group is chosen."""
        return self._selectors if self.takes_many() else ()

    @property
    def first(self) -> Combatant | None:
        return self._state[self.ids[0]] if self.ids else None

    def _offered(self) -> list[Combatant]:
        return [combatant for combatant in self._listing if self._among(combatant)]

    def _groups_by_enemies(self, kind: GroupKind) -> list[_NamedGroup]:
        """List the zones or the sides: first those with the most enemies and fewest friends of the active one."""
        state = self._state
        own_team = None if state.active is None else state.team(state[state.active])
        scores: dict[str, int] = {}
        for combatant in self._offered():
            name = getattr(combatant.sheet, kind)
            if not name:
                continue
            scores.setdefault(name, 0)
            if state.team(combatant) == own_team:
                scores[name] -= 1
            elif combatant.standing:
                scores[name] += 1
        names = sorted(scores, key=lambda name: -scores[name])
        return [_NamedGroup(kind, name) for name in names]

    def _numbered_groups(self, kind: GroupKind) -> list[_NamedGroup]:
        """List the groups that digits choose: the zones, or the sides and then the templates that several share."""
        if kind == "zone":
            return self._groups_by_enemies("zone")
        counts = Counter(name for combatant in self._offered() for name in combatant.sheet.templates)
        templates = [_NamedGroup("template", name) for name, count in counts.items() if count > 1]
        return self._groups_by_enemies("side") + templates

    def _forget_group(self) -> None:
        self._group = None
        self._selectors = ()

    def suggest(self, ids: Sequence[int]) -> None:
        """Fill in combatants that the user's first choice will replace."""
        self._chosen = list(ids)
        self.cursor = next(iter(ids), None)
        self._forget_group()
        self._is_suggestion = True

    def keep_list(self) -> None:
        """Have the next choice add to or drop from several who are filled in. A single one is still replaced."""
        self._is_suggestion = len(self._chosen) < 2

    def _choose_members(self, group: Group) -> None:
        wants_absent = all(combatant.away for combatant in self._offered())
        found = members(self._state, group, wants_absent)
        if found:
            self._chosen = found
            self._selectors = (group,)
            self._is_suggestion = False
            self.cursor = found[0]

    def _choose_group(self, group: _NamedGroup) -> None:
        self._group = group
        self._choose_members(Group(group.kind, plain(group.name)))

    def _choose_numbered_group(self, kind: GroupKind, number: int) -> None:
        groups = self._numbered_groups(kind)
        if number <= len(groups):
            self._choose_group(groups[number - 1])

    def _choose_next_group(self, kind: GroupKind) -> bool:
        """Choose the next zone or side. Return False if there is none."""
        groups = self._numbered_groups(kind)
        if not groups:
            return False
        # Where nobody has a side, the key goes through the templates.
        cycle = [group for group in groups if group.kind == kind] or groups
        index = 0
        if self._group in cycle:
            index = (cycle.index(self._group) + 1) % len(cycle)
        self._choose_group(cycle[index])
        return True

    def choose(self, who: int) -> None:
        """Choose the combatant. Where several can be chosen, add it, or drop it if it was chosen."""
        if self._is_suggestion or not self.takes_many():
            self._chosen = [who]
        elif who in self._chosen:
            self._chosen = [other for other in self._chosen if other != who]
        else:
            self._chosen = [*self._chosen, who]
        self.cursor = who
        self._forget_group()
        self._is_suggestion = not self.takes_many()

    def point_at(self, ids: Sequence[int], is_more_exact: bool) -> None:
        """Choose those whom a typed number or tag means.

        Where several can be chosen, they are added, or dropped if they were all chosen. `is_more_exact` says that
        the number or tag has grown by a character, so this choice replaces the previous one.
        """
        takes_many = self.takes_many()
        if not is_more_exact:
            adds_to_choice = takes_many and not self._is_suggestion
            self._before_tag = self._chosen if adds_to_choice else []
        self._chosen = [who for who in self._before_tag if who not in ids]
        were_all_chosen = set(ids) <= set(self._before_tag)
        if not were_all_chosen:
            self._chosen.extend(ids)
        if not takes_many:
            del self._chosen[1:]
        self.cursor = next(iter(ids), None)
        self._forget_group()
        self._is_suggestion = not takes_many

    def step(self, step: int) -> None:
        """Move the cursor. The choice follows it until the user has chosen someone."""
        ids = [who for who in self.arrow_order if self._among(self._state[who]) or who == self.cursor]
        if not ids:
            return
        index = 0
        if self.cursor in ids:
            index = (ids.index(self.cursor) + step) % len(ids)
        self.cursor = ids[index]
        if self._is_suggestion:
            self._chosen = [self.cursor]
            self._selectors = ()

    def press(self, key: Key) -> bool:
        """Handle a key. Return True if it was used."""
        many = self.takes_many()
        place = self._numbers.take(key, len(self._listing))
        if key.digit is not None and many and self._group is not None:
            self._choose_numbered_group(self._group.kind, key.digit or 10)
        elif place is not None:
            self.point_at([self._listing[place].id], self._numbers.extended_last_digit)
        elif key.name in _ARROW_KEYS:
            self.step(_ARROW_KEYS[key.name])
        elif key.name == "space" and many and self.cursor is not None:
            self.choose(self.cursor)
        elif key.name == "*" and many:
            self._group = None
            self._choose_members(Group("all"))
        elif key.name in _GROUP_KEYS and many:
            return self._choose_next_group(_GROUP_KEYS[key.name])
        else:
            return False
        return True

    def group_hints(self) -> Hints:
        hints = []
        if self.takes_many():
            if self._numbered_groups("zone"):
                hints.append(("z", _("zone")))
            if self._numbered_groups("side"):
                hints.append(("s", _("side")))
            hints.append(("space", _("add or drop")))
        return hints

    def group_rows(self, width: int) -> list[Row]:
        """Draw the groups with their numbers, while one of them is chosen."""
        if self._group is None or not self.takes_many():
            return []
        groups = self._numbered_groups(self._group.kind)[:_MOST_GROUPS_SHOWN]
        chips = []
        for number, group in enumerate(groups, start=1):
            link = PressKey(str(number))
            tone: Tone = "chosen" if group == self._group else "plain"
            chips.append([Span(str(number), "key", link), Span(" "), Span(group.label, tone, link)])
        return flow(chips, width)[:_MOST_GROUP_ROWS]

    def summary(self) -> str:
        """Name the chosen group with its size, or else the chosen combatants."""
        if self._group is not None and self.takes_many():
            return f"{self._group.label} ({len(self.ids)})"
        names = [self._state[who].name for who in self.ids]
        return listed(names, most=6) or "—"


def groups_of(**fields: PeopleField) -> dict[str, Selectors]:
    """Make a command's `groups` from the fields that chose its combatants."""
    return {name: field.selectors for name, field in fields.items() if field.selectors}


class ActorField(PickField[int]):
    """The choice of who does the action."""

    def __init__(
        self, context: FormContext, old: Command | None, usual: Combatant | None = None, second: int | None = None
    ) -> None:
        """It starts with the actor of the `old` command, or else with `usual`, or else with the context's actor.

        `second` is whom the field's key gives first.
        """
        self._context = context
        if old is not None:
            usual = actor_of(context.state, old)
        elif usual is None:
            usual = context.actor
        others = [other for other in context.state.lineup() if other.in_play and other.id != usual.id]
        # Those with an action readied are the likeliest to act out of turn.
        others.sort(key=lambda other: (other.id != second, not other.readied))
        names = {combatant.id: combatant.name for combatant in (usual, *others)}
        super().__init__(_("by"), names, usual.id, key="b")

    @property
    def combatant(self) -> Combatant:
        return self._context.state[self.value]

    @property
    def by(self) -> int | None:
        """The value of a command's `by`."""
        return self._context.by(self.combatant)
