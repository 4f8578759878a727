"""Starting and stopping the players' pages from the table. `tracker.web` is imported only when they start."""

from collections.abc import Callable
from contextvars import copy_context
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.fight.commands import Command
from tracker.session import Session
from tracker.session.players.asking import AskingPolicy
from tracker.session.players.phone_moves import PlayerMove
from tracker.storage.saves.links import Links, save_links
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span, Tone
from tracker.ui.router.links import RunAction
from tracker.ui.router.page import Page
from tracker.ui.table.sharing.inbox_keys import InboxKeys
from tracker.ui.table.sharing.links_view import LinksView
from tracker.ui.table.sharing.move_receiver import MoveReceiver

if TYPE_CHECKING:
    from tracker.web.hosting import Hosting


class Phones:
    """Owns the server for the players' pages, and carries its calls over to the GM's page."""

    def __init__(
        self,
        page: Page,
        session: Session,
        asking: AskingPolicy,
        links: Links,
        links_path: Path,
        receiver: MoveReceiver,
        give: Callable[[Command], object],
    ) -> None:
        self._page = page
        self._session = session
        self._asking = asking
        self.links = links
        self._links_path = links_path
        self.receiver = receiver
        self._give = give
        self.inbox_keys = InboxKeys(page, session, receiver.inbox, lambda: save_links(links_path, links))
        # None while the pages are not being served.
        self.hosting: Hosting | None = None
        # A fight that was closed while it was being served is served again after its first paint.
        self._must_resume = links.is_serving
        # It holds the GM's language, since the server handles each request in the language of its page.
        self._gm_context = copy_context()

    def start(self) -> "Hosting":
        """Start serving, if that has not begun. Raises TrackerError."""
        if self.hosting is None:
            self._must_resume = False
            # This stays off if the import fails, or the port cannot be opened.
            self.links.is_serving = False
            from tracker.web.hosting import Hosting, TableHooks

            self._gm_context = copy_context()
            hooks = TableHooks(
                self._take_move, self._take_orders, self._warn, self._repaint, self._page.app_state.report
            )
            hosting = Hosting(self._session, self.links, self._links_path, self.receiver.inbox, hooks)
            hosting.listen()
            self.hosting = hosting
            self._asking.attendance = hosting.attendance
        return self.hosting

    def stop(self) -> None:
        """Stop serving, also for when the fight is opened again."""
        hosting = self.hosting
        if hosting is None:
            return
        self.hosting = None
        self._asking.attendance = None
        self.links.is_serving = False
        hosting.stop()
        hosting.store_links()

    def close(self) -> None:
        """Stop serving only until the fight is opened again."""
        self._must_resume = False
        if self.hosting is not None:
            self.hosting.stop()
        # A paint that is still due must not play on in a fight that is closed.
        self.hosting = None

    def leave_running(self) -> Callable[[], None] | None:
        """Let the pages show the fight after the table has closed. Return the way to stop them, if they run."""
        hosting = self.hosting
        if hosting is None:
            return None
        self.hosting = None
        hosting.only_show()
        return hosting.stop

    def sync(self) -> None:
        """Resume serving if that is due, play on, and tell the pages of any change. Call it after a paint."""
        if self._must_resume:
            self._page.handle(self.start)
        if self.hosting is not None:
            self.receiver.play_on()
            self.hosting.sync()

    def show_links(self) -> None:
        hosting = self.start()
        hosting.add_missing_links()
        self._page.open(LinksView(self._page, hosting, self.receiver.last_moves, self.stop, self._give))

    def header_chips(self) -> list[Span]:
        """Show how many players are connected, while the pages are being served."""
        if self.hosting is None:
            return []
        count = self.hosting.attendance.connected_players
        tone: Tone = "good" if count else "dim"
        if not self.hosting.takes_answers:
            tone = "warn"
        return [Span(_("phones: {count}").format(count=count), tone, RunAction("phones"))]

    def _take_move(self, move: PlayerMove) -> None:
        self._gm_context.copy().run(self.receiver.receive, move)

    def _take_orders(self) -> None:
        self.receiver.has_new_orders = True
        self._do_on_page(self.receiver.play_on)

    def _warn(self, text: str) -> None:
        self._do_on_page(lambda: self._page.say(text, "warn"))

    def _repaint(self) -> None:
        self._do_on_page(lambda: None)

    def _do_on_page(self, work: Callable[[], object]) -> None:
        self._gm_context.copy().run(self._page.handle, work)
