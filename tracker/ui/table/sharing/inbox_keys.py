"""The GM's side of the inbox: its rows in the turn panel, and the keys that take up or put away its first item."""

import dataclasses
from collections.abc import Callable

from tracker.errors import CommandError
from tracker.fight.commands import Act, Command
from tracker.session import Session
from tracker.session.players.inbox import Inbox, Proposal
from tracker.session.players.playing_on import turn_mark
from tracker.session.players.seats import party_of, seats
from tracker.storage.saves.links import PlayerLine
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.router.page import Page
from tracker.ui.router.rows import Row, flow, truncate_rows, wrap
from tracker.ui.table.context import FormContext
from tracker.ui.table.forms import deeds
from tracker.ui.table.sharing.move_receiver import move_text

_MOST_TEXT_ROWS = 4


class InboxKeys:
    """Shows what has waited longest for the GM, and decides it."""

    def __init__(self, page: Page, session: Session, inbox: Inbox, store: Callable[[], None]) -> None:
        """`store` saves the lines that are left."""
        self._page = page
        self._session = session
        self._inbox = inbox
        self._store = store

    def _first(self) -> PlayerLine | Proposal:
        self._inbox.drop_lapsed(turn_mark(self._session))
        if not self._inbox.items:
            raise CommandError("nothing-sent", _("No player has sent anything."))
        return self._inbox.items[0]

    def _author(self, line: PlayerLine) -> int | None:
        """Find whose deed a line is. A correction may have renumbered the seat's combatants since it was sent."""
        player = seats(self._session.history).get(line.seat)
        if player is None:
            return None
        party = [member.id for member in party_of(self._session.state, player)]
        return line.who if line.who in party else player.id

    def rows(self, width: int, room: int) -> list[Row]:
        """Show the first item and its keys. Its text is cut to fit `room`, but keeps a row."""
        if self._inbox.items:
            self._inbox.drop_lapsed(turn_mark(self._session))
        if not self._inbox.items:
            return []
        first, *others = self._inbox.items
        if isinstance(first, Proposal):
            spans = [Span(move_text(self._session, first.move), "accent")]
            yes, no = _("allow"), _("decline")
        else:
            author = self._author(first)
            name = "?" if author is None else self._session.state[author].name
            spans = [Span(f"{name}: ", "strong"), Span(first.text, "accent")]
            yes, no = _("take it up"), _("put it away")
        keys = [self._page.hint_for("take-up", yes, "warn"), self._page.hint_for("put-away", no)]
        if others:
            keys.append([Span(_("and {count} more").format(count=len(others)), "dim")])
        key_rows = flow(keys, width)
        text_room = max(1, min(_MOST_TEXT_ROWS, room - len(key_rows)))
        return [*truncate_rows(wrap(spans, width, hang=1), text_room, width), *key_rows]

    def take_up(self, context: FormContext) -> None:
        """Play the deed, or open the form of an `act` with the player's words. Those stay until it is given."""
        item = self._first()

        def give(command: Command, line: str | None = None) -> None:
            entry_count = len(self._session.entries)
            context.give(command, line)
            # A refused deed goes too: the GM can force it, and its player can choose another.
            if len(self._session.entries) > entry_count or isinstance(item, Proposal):
                self._inbox.remove(item)
                self._store()

        if isinstance(item, PlayerLine):
            act = Act(item.text, by=self._author(item))
            self._page.open(deeds.act(dataclasses.replace(context, give=give), act))
        elif context.purpose:
            raise CommandError("not-play", _("That cannot be inserted or planned. Esc returns to the fight."))
        else:
            give(item.move.command)

    def put_away(self) -> None:
        self._inbox.decline(self._first())
        self._store()
