"""The table's care for its save: noticing a lost file, saving elsewhere, and never leaving unsaved."""

from collections.abc import Callable
from pathlib import Path

from tracker.session import Session
from tracker.storage.disk.paths import new_save_path
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.ui.app_state import AppState
from tracker.ui.panels.page import FightPage
from tracker.ui.router.fields import Text
from tracker.ui.router.form import FormMode
from tracker.ui.router.lists import QuestionMode

_SECONDS_BETWEEN_LOOKS = 1.0


class SavingPage(FightPage):
    def __init__(self, app_state: AppState, session: Session) -> None:
        super().__init__(app_state, session)
        assert session.journal is not None
        self.journal = session.journal
        app_state.last_save = self.journal.path

    def _where_now(self) -> str:
        return _("The fight is now saved in {path}.").format(path=self.journal.path)

    def note_new_path(self) -> bool:
        """Whether the fight has moved to another file."""
        has_moved = self.journal.path != self.app_state.last_save
        if has_moved:
            self.app_state.last_save = self.journal.path
            self.say(f"{_('Something else has replaced the save.')} {self._where_now()}", "warn")
        return has_moved

    def save_elsewhere(self) -> None:
        where = Text("", _("File or folder"), str(self.journal.path.resolve().parent))

        def save() -> None:
            path = Path(where.value).expanduser()
            is_file = path.suffix.lower() == ".toml"
            self.session.save_to(path if is_file else new_save_path(path, self.state.scenario.title))
            self.app_state.last_save = self.journal.path
            self.say(self._where_now(), "warn")

        note = "" if self.journal.save_error else self._where_now()
        self.open(FormMode(self, _("Save elsewhere"), [where], save, note, is_large=True))

    @property
    def tick_interval(self) -> float:
        return _SECONDS_BETWEEN_LOOKS

    def tick(self) -> bool:
        error = self.journal.save_error
        is_gone = not error and not self.journal.path.exists()
        self.journal.flush()
        if is_gone and not self.journal.save_error:
            self.say(_("The save had been deleted, and has been written again."), "warn")
        return self.note_new_path() or is_gone or error != self.journal.save_error

    def depart(self, go: Callable[[], object]) -> None:
        self.journal.flush()
        if self.journal.save_error:
            text = _("The fight is not saved: {cause}.").format(cause=translated(self.journal.save_error))
            answers = [("s", _("save elsewhere"), self.save_elsewhere), ("Y", _("leave and lose it"), go)]
            self.open(QuestionMode(self, _("Not saved"), text, answers))
        elif self.note_new_path() and self.message is not None:
            self.open(QuestionMode(self, _("Saved elsewhere"), self.message.text, [("enter", _("go on"), go)]))
        else:
            go()

    def close(self) -> None:
        self.session.close()
