"""Make the menu's rows for the table's own actions, and number and group them."""

from collections.abc import Sequence

from tracker.text.language.i18n import _
from tracker.ui.panels.menu import MenuEntry
from tracker.ui.table.registry import TableParts

DIGITS = "1234567890"


def action_entry(table: TableParts, action_id: str, label: str = "") -> MenuEntry:
    """Make the row that runs an action, as its key would."""
    action = table.action(action_id)
    return MenuEntry(label or _(action.title), lambda: action.run(table), action_id)


def numbered(entries: Sequence[MenuEntry], digits: str = DIGITS) -> list[MenuEntry]:
    """Give the first rows a digit each. The arrows reach the rest."""
    with_digits = [entry._replace(digit=digit) for entry, digit in zip(entries, digits, strict=False)]
    return [*with_digits, *entries[len(digits) :]]


def group(label: str, entries: Sequence[MenuEntry]) -> MenuEntry:
    return MenuEntry(label, entries=numbered(entries))
