"""The table's care for its save: noticing a lost file, saving elsewhere, and never leaving unsaved."""

from collections.abc import Callable
from pathlib import Path

from tracker.session import Session
from tracker.storage.disk.paths import new_save_path
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.ui.app_state import AppState
from tracker.ui.fields import TextField
from tracker.ui.router.form import FormMode
from tracker.ui.router.lists import QuestionMode
from tracker.ui.router.mode import ModeHost


class Saver:
    """Watches the file that the session writes, and tells the GM when something has happened to it."""

    def __init__(self, host: ModeHost, app_state: AppState, session: Session) -> None:
        assert session.journal is not None
        self._host = host
        self._app_state = app_state
        self._session = session
        self.journal = session.journal
        app_state.last_save = self.journal.path

    def _path_text(self) -> str:
        return _("The fight is now saved in {path}.").format(path=self.journal.path)

    def notice_new_path(self) -> bool:
        """Tell the GM if the fight has moved to another file. Return whether it has."""
        if self.journal.path == self._app_state.last_save:
            return False
        self._app_state.last_save = self.journal.path
        self._host.say(f"{_('Something else has replaced the save.')} {self._path_text()}", "warn")
        return True

    def save_elsewhere(self) -> None:
        """Open the form that moves the save."""
        where = TextField(_("File or folder"), str(self.journal.path.resolve().parent))

        def save() -> None:
            path = Path(where.value).expanduser()
            if path.suffix.lower() != ".toml":
                path = new_save_path(path, self._session.state.scenario.title)
            self._session.save_to(path)
            self._app_state.last_save = self.journal.path
            self._host.say(self._path_text(), "warn")

        note = "" if self.journal.save_error else self._path_text()
        self._host.open(FormMode(self._host, _("Save elsewhere"), [where], save, note, is_large=True))

    def check_file(self) -> bool:
        """Write the save again if it was lost or could not be written. Return whether there is news to show."""
        old_error = self.journal.save_error
        was_deleted = not old_error and not self.journal.path.exists()
        self.journal.flush()
        if was_deleted and not self.journal.save_error:
            self._host.say(_("The save had been deleted, and has been written again."), "warn")
        has_moved = self.notice_new_path()
        return has_moved or was_deleted or old_error != self.journal.save_error

    def confirm_leaving(self, go: Callable[[], object]) -> None:
        """Call `go`, but ask the GM first if the fight is not saved, or has just moved to another file."""
        host = self._host
        self.journal.flush()
        if self.journal.save_error:
            text = _("The fight is not saved: {cause}.").format(cause=translated(self.journal.save_error))
            answers = [("s", _("save elsewhere"), self.save_elsewhere), ("Y", _("leave and lose it"), go)]
            host.open(QuestionMode(host, _("Not saved"), text, answers))
        elif self.notice_new_path() and host.message is not None:
            host.open(QuestionMode(host, _("Saved elsewhere"), host.message.text, [("enter", _("go on"), go)]))
        else:
            go()
