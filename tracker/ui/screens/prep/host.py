"""The interface of the prep screen that its actions and editors use."""

from collections.abc import Callable
from typing import Protocol

from tracker.fight.scenario import Scenario
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.text.render.spans import Tone
from tracker.ui.common import HasAppState
from tracker.ui.screens.dialogs import Dialog


class PrepHost(HasAppState, Protocol):
    """The prep screen, as seen by the modules that it imports."""

    draft: Draft

    @property
    def scenario(self) -> Scenario:
        """The draft's scenario. Raises TrackerError while the file has faults."""

    @property
    def chosen(self) -> DraftEntry | None:
        """The entry under the cursor, or None if that row is not an entry."""

    def choose(self, entry: DraftEntry) -> None:
        """Move the cursor to an entry."""

    def edit_chosen(self) -> None:
        """Open the editor of the row under the cursor."""

    def search(self) -> None:
        """Open a dialog for finding a row."""

    def open_editor(self, editor: Dialog) -> None:
        """Open a dialog that must close if the file is reloaded from disk."""

    def say(self, text: str, tone: Tone = "plain") -> None:
        """Show a message until the next key."""

    def save(self, then: Callable[[], object] = ...) -> None:
        """Save the draft, asking for a file name if one is needed. `then` runs once it is saved."""

    def save_as(self) -> None:
        """Ask for a file name, and save the draft there."""
