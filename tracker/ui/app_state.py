"""What outlives any one page: the settings, the saves folder, and which page is open."""

from collections.abc import Callable
from pathlib import Path

from tracker.errors import TrackerError
from tracker.fight.sheet import Scenario
from tracker.fight.spelling import printable
from tracker.session import Session
from tracker.storage.crashes import log_crash
from tracker.storage.files import cause_of
from tracker.storage.paths import new_save_path
from tracker.storage.save_format import DamagedSave, looks_like_save, read_save
from tracker.storage.scenario import read_scenario
from tracker.storage.settings import Settings, save_settings
from tracker.text.i18n import _
from tracker.text.translation import translated
from tracker.ui.kit.keys import Key
from tracker.ui.kit.lists import Question
from tracker.ui.kit.page import Page


class AppState:
    page: Page

    def __init__(self, settings: Settings, saves: Path, seed: int | None = None) -> None:
        self.settings, self.saves, self.seed = settings, saves, seed
        self.themes: list[str] = [settings.theme]
        self.copy: Callable[[str], None] = lambda _text: None
        self.is_closed = False
        # What to tell the GM after the screen has gone.
        self.crash: str | None = None
        self.last_save: Path | None = None
        self._has_page = False

    def turn_to(self, page: Page) -> None:
        if self._has_page:
            self.page.open(None)
            self.page.leave()
        self.page, self._has_page = page, True

    def go_home(self) -> None:
        from tracker.ui.home import Home

        self.turn_to(Home(self))

    def play(self, session: Session) -> None:
        """Go to the table. A fight with no save yet gets a new one."""
        from tracker.ui.table.page import Table

        if session.journal is None:
            session.save_to(new_save_path(self.saves, session.heading.scenario.title))
        self.turn_to(Table(self, session))

    def play_scenario(self, scenario: Scenario, notices: list[str] | None = None) -> None:
        session = Session.new(scenario, self.seed)
        session.notices = notices or []
        self.play(session)

    def play_file(self, path: Path) -> None:
        """Raises TrackerError for a file that cannot be played at all."""
        if not looks_like_save(path):
            reading = read_scenario(path)
            self.play_scenario(reading.scenario, [translated(warning) for warning in reading.warnings])
            return
        try:
            self.play(Session.resume(path))
        except DamagedSave as damage:
            self._offer_copy(damage)

    def replay(self, path: Path) -> None:
        from tracker.ui.replay import Replay

        try:
            self.turn_to(Replay(self, Session.from_save(read_save(path))))
        except DamagedSave as damage:
            damage.intact.notices.append(translated(damage))
            self.turn_to(Replay(self, Session.from_save(damage.intact)))

    def prepare(self, path: Path | None = None) -> None:
        """Edit a scenario, or begin a new one."""
        from tracker.ui.prep.page import Prep

        self.turn_to(Prep(self, path))

    def _offer_copy(self, damage: DamagedSave) -> None:
        if not self._has_page:
            self.go_home()
        text = f"{translated(damage)}\n\n{_('The file is left as it is.')}"
        answer = (
            "enter",
            _("play on from before the damage, in a copy"),
            lambda: self.play(Session.from_save(damage.intact)),
        )
        self.page.open(Question(self.page, _("A damaged save"), text, [answer]))

    def remember(self) -> None:
        try:
            save_settings(self.settings)
        except OSError as error:
            self.page.say(
                _("The settings hold for now, but were not saved: {cause}.").format(cause=translated(cause_of(error))),
                "warn",
            )

    def press(self, key: Key) -> None:
        if key.name in ("ctrl+q", "ctrl+c"):
            self.page.open(None)
            self.page.depart(self.close)
        else:
            self.page.press(key)

    def paste(self, text: str) -> None:
        """Pasted text goes into a text as one piece, and is never read as shortcuts."""
        if self.page.mode is not None:
            self.page.press(Key("paste", printable(text.strip("\r\n"))))

    @property
    def tick_interval(self) -> float | None:
        """Seconds until `tick` is wanted. None while idle, so that an idle screen uses no CPU."""
        wanted = (self.page.tick_interval, self.page.mode and self.page.mode.tick_interval)
        return min((seconds for seconds in wanted if seconds), default=None)

    def tick(self) -> None:
        self.page.tick()
        if self.page.mode is not None:
            self.page.mode.tick()

    def guarded(self, work: Callable[[], None]) -> None:
        """No fault in handling one key may end the evening."""
        try:
            work()
        except TrackerError as error:
            self.page.say(translated(error), "bad")
        except Exception as error:
            self.page.open(None)
            self.page.say(self.report(error), "bad")

    def report(self, error: Exception) -> str:
        return translated(log_crash(error, self.last_save))

    def close(self) -> None:
        if not self.is_closed:
            self.is_closed = True
            self.page.open(None)
            self.page.leave()
