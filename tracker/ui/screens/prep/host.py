"""What the prep screen's actions and editors need of it."""

from collections.abc import Callable
from typing import Protocol

from tracker.fight.scenario import Scenario
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.text.render.spans import Tone
from tracker.ui.common import HasAppState
from tracker.ui.screens.dialogs import Dialog


class PrepHost(HasAppState, Protocol):
    draft: Draft

    @property
    def scenario(self) -> Scenario:
        """Raises TrackerError while the file has faults."""

    @property
    def chosen(self) -> DraftEntry | None: ...

    def choose(self, entry: DraftEntry) -> None: ...

    def edit_chosen(self) -> None: ...

    def search(self) -> None: ...

    def open_editor(self, editor: Dialog) -> None: ...

    def say(self, text: str, tone: Tone = "plain") -> None: ...

    def save(self, then: Callable[[], object] = ...) -> None: ...

    def save_as(self) -> None: ...
