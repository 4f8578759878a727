"""The state that outlives any one screen."""

from collections.abc import Callable
from pathlib import Path

from tracker.errors import BadFile, TrackerError
from tracker.storage.disk.crashes import log_crash
from tracker.storage.disk.files import cause_of
from tracker.storage.settings import Settings, save_settings
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.text.render.glyphs import set_plain_glyphs
from tracker.ui.input.keys import set_latin_hints
from tracker.ui.requests import AppRequest


class AppState:
    """Holds the settings, the saves folder, and the way to ask for another screen."""

    # Set by whatever shows the screens. It raises TrackerError for a request that cannot be met.
    ask: Callable[[AppRequest], None]

    def __init__(self, settings: Settings, saves: Path, seed: int | None = None) -> None:
        self.settings = settings
        self.saves = saves
        self.seed = seed
        set_latin_hints(settings.latin_keys)
        set_plain_glyphs(settings.plain_glyphs)
        # The mistakes in the settings file, which are shown when the first screen opens.
        self.settings_problems: list[str] = []
        # Messages about files that were repaired at this start.
        self.notices: list[str] = []
        self.themes: list[str] = [settings.theme]
        # Puts a text on the clipboard.
        self.copy: Callable[[str], None] = lambda _text: None
        # The message about a crash, which is printed after the screen has closed.
        self.crash: str | None = None
        self.last_save: Path | None = None

    def remember(self) -> None:
        """Save the settings. Raises TrackerError."""
        try:
            save_settings(self.settings)
        except BadFile as error:
            text = _("The settings hold for now, but are not saved until their file is mended. {fault}")
            raise TrackerError(text.format(fault=translated(error))) from None
        except OSError as error:
            text = _("The settings hold for now, but were not saved: {cause}.")
            raise TrackerError(text.format(cause=translated(cause_of(error)))) from None

    def report(self, error: Exception) -> str:
        """Log an unexpected error, and return a message that says where the log is."""
        return translated(log_crash(error, self.last_save))
