"""One row of the menu, and the rows that stand for the table's own actions."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tracker.text.language.i18n import _
from tracker.ui.table.registry import TableParts


class MenuEntry(NamedTuple):
    """A row that either does something, or opens a list of further rows."""

    label: str
    run: Callable[[], object] | None = None
    # The id of the action whose key does the same without the menu.
    action_id: str = ""
    entries: Sequence["MenuEntry"] = ()
    # Why the rules forbid it. It can still be chosen, and then forced.
    why_not: str = ""
    digit: str = ""


def action_entry(table: TableParts, action_id: str, label: str = "") -> MenuEntry:
    """Make the row that runs an action, as its key would."""
    action = table.action(action_id)
    return MenuEntry(label or _(action.title), lambda: action.run(table), action_id)


def numbered(entries: Sequence[MenuEntry], digits: str = "1234567890") -> list[MenuEntry]:
    """Give the first rows a digit each. The arrows reach the rest."""
    with_digits = [entry._replace(digit=digit) for entry, digit in zip(entries, digits, strict=False)]
    return [*with_digits, *entries[len(digits) :]]


def group(label: str, entries: Sequence[MenuEntry]) -> MenuEntry:
    return MenuEntry(label, entries=numbered(entries))
