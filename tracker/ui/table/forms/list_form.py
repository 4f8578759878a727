"""A form with a numbered list in it: abilities, zones, conditions or events."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from rich.cells import cell_len

from tracker.text.language.i18n import _
from tracker.text.render.spans import Span, Tone, column
from tracker.ui.input.keys import Key
from tracker.ui.router.fields import Option, Pick
from tracker.ui.router.links import Link, ToField
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Extent, Row, View, fit, flow, window
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.forms.people import People

T = TypeVar("T")
_NUMBERED = 9
_FEWEST_ROWS = 5


class ListedPick(Pick[T]):
    """While it has the focus its options are a list, and digits and `↑↓` choose among them."""

    def __init__(
        self,
        key: str,
        label: str,
        options: Callable[[], Sequence[Option[T]]] | Sequence[Option[T]],
        about: Callable[[T], Sequence[Span]],
        chosen: T | None = None,
        shown: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(key, label, options, chosen, shown)
        self.about = about

    def press(self, key: Key) -> bool:
        if key.name in ("up", "down"):
            self.hot(1 if key.name == "down" else -1)
            return True
        return super().press(key)


class ListForm(CommandForm):
    _list_top = 0

    def press(self, key: Key) -> None:
        field = self.focus
        if not isinstance(field, ListedPick) or key.digit is None:
            super().press(key)
        elif 0 < key.digit <= len(field.options()):
            self._choose(field, key.digit - 1)
        else:
            self.host.say(_("The list has no number {number}.").format(number=key.digit), "bad")

    def click(self, link: Link) -> None:
        field = self.focus
        if isinstance(field, ListedPick) and isinstance(link, ToField) and self._fields[link.place] is field:
            if link.option is not None and link.option < len(field.options()):
                self._choose(field, link.option)
        else:
            super().click(link)

    def _choose(self, field: ListedPick[Any], place: int) -> None:
        """The next digit is for the next field, if that is a list or people."""
        field.chosen = field.options()[place].value
        following = self.fields[self.fields.index(field) + 1 :]
        if following and isinstance(following[0], ListedPick | People):
            self.give_focus(following[0])

    def hints(self) -> Hints:
        if not isinstance(self.focus, ListedPick):
            return super().hints()
        choose = _("or 1–9: {what}").format(what=self.focus.label)
        return [("enter", _("do it")), ("escape", _("cancel")), ("down", choose), ("tab", _("next field"))]

    def _option(self, field: ListedPick[Any], place: int, option: Option[Any], width: int | None = None) -> list[Span]:
        link = self._link(field, place)
        is_chosen = place == field.place
        tone: Tone = "barred" if self.is_barred(field, option.value) else "strong" if is_chosen else "plain"
        gap = "" if width is None else " " * max(1, width + 1 - cell_len(option.label))
        return [
            Span("›" if is_chosen else " ", "accent", link),
            Span(f"{place + 1} " if place < _NUMBERED else "  ", "key", link),
            Span(option.label if width is None else column(option.label, width).rstrip(), tone, link),
            Span(gap, "plain", link),
        ]

    def _list(self, field: ListedPick[Any], width: int, room: int) -> tuple[list[Row], Extent]:
        """A row to an option. Where that is too many, the names alone, if so every number is in sight."""
        options = field.options()
        if room < len(options) <= _NUMBERED:
            rows = flow((self._option(field, *each) for each in enumerate(options)), width, gap=1)
            if len(rows) <= room + 1:
                return rows, Extent(0, 0, 0)
        self._list_top = top = window(len(options), room, self._list_top, field.place)
        name_width = min(width // 2, max(cell_len(option.label) for option in options))
        rows = [
            Row(
                fit([*self._option(field, place, option, name_width), *field.about(option.value)], width),
                self._link(field, place),
                place == field.place,
            )
            for place, option in enumerate(options[top : top + room], top)
        ]
        return rows, Extent(top, room, len(options))

    def view(self, width: int, height: int) -> View:
        field = self.focus
        if not isinstance(field, ListedPick):
            return super().view(width, height)
        others = [each for each in self.fields if each is not field]
        chips = flow((self._chip(each, width) for each in others), width)
        if self.is_large:
            chips = [
                Row([*self._label(each), Span("  "), *row.spans], self._link(each))
                for each in others
                for row in self._choices(each, width - cell_len(each.label) - 4)
            ]
        fewest = max(1, min(len(field.options()), _FEWEST_ROWS, height - len(chips) - 1))
        below = self.host.message_rows(width) or self.preview(width, max(1, height - len(chips) - fewest))
        rows, extent = self._list(field, width, max(fewest, height - len(chips) - len(below)))
        if len(rows) < fewest and self.host.message is None:
            below = self.preview(width, height - len(chips) - len(rows))
        gap = [Row()] if len(rows) + len(chips) + len(below) < height else []
        return View([*rows, *gap, *chips, *below], self.title, extent.marks)
