"""The GM's side of the inbox: its rows in the turn panel, and the keys that take up or put away its first item."""

import dataclasses
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, cast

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

if TYPE_CHECKING:
    from tracker.session.players.written import WrittenTurn

_MOST_TEXT_ROWS = 4


class InboxKeys:
    """Shows what has waited longest for the GM, and decides it."""

    def __init__(self, page: Page, session: Session, inbox: Inbox, store: Callable[[], None]) -> None:
        """`store` saves the lines that are left."""
        self._page = page
        self._session = session
        self._inbox = inbox
        self._store = store
        self._turn: WrittenTurn | None = None
        self._read_at: tuple[PlayerLine, int] | None = None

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

    def _reading(self, line: PlayerLine) -> "WrittenTurn | None":
        """Read a line, once for each moment of the fight."""
        from tracker.session.players.written import WrittenTurn

        author = self._author(line)
        moment = (line, len(self._session.entries))
        if author is not None and self._read_at != moment:
            self._turn = WrittenTurn(self._session, line.text, author)
            self._read_at = moment
        return None if author is None else self._turn

    def review(self) -> None:
        """Open the readings of the first line, to choose among them."""
        from tracker.ui.table.reading import ReadingList

        item = self._first()
        turn = self._reading(item) if isinstance(item, PlayerLine) else None
        if turn is None or not turn.deeds:
            raise CommandError("no-deed", _("There is no deed in this text."))
        # The choices must not outlast the list.
        self._read_at = None
        self._page.open(ReadingList(cast(Any, self._page), turn, partial(self._remove, item)))

    def _remove(self, item: PlayerLine | Proposal) -> None:
        self._inbox.remove(item)
        self._store()

    def rows(self, width: int, room: int) -> list[Row]:
        """Show the first item and its keys. Its text is cut to fit `room`, but keeps a row."""
        if self._inbox.items:
            self._inbox.drop_lapsed(turn_mark(self._session))
        if not self._inbox.items:
            return []
        first, *others = self._inbox.items
        lines: list[str] = []
        if isinstance(first, Proposal):
            spans = [Span(move_text(self._session, first.move), "accent")]
            yes, no = _("allow"), _("decline")
        else:
            author = self._author(first)
            name = "?" if author is None else self._session.state[author].name
            spans = [Span(f"{name}: ", "strong"), Span(first.text, "accent")]
            yes, no = _("take it up"), _("put it away")
            turn = self._reading(first)
            if turn is not None:
                lines = [turn.line_of(deed, deed.readings[0].command) for deed in turn.deeds]
        keys = [self._page.hint_for("take-up", yes, "warn"), self._page.hint_for("put-away", no)]
        if lines:
            keys.append(self._page.hint_for("readings", _("other readings")))
        if others:
            keys.append([Span(_("and {count} more").format(count=len(others)), "dim")])
        key_rows = [row for line in lines for row in wrap([Span(f"→ {line}")], width, hang=2)] + flow(keys, width)
        text_room = max(1, min(_MOST_TEXT_ROWS, room - len(key_rows)))
        return [*truncate_rows(wrap(spans, width, hang=1), text_room, width), *key_rows]

    def take_up(self, context: FormContext) -> None:
        """Play the deed, or a line's first readings. A line with none opens as an `act`, and stays until given."""
        item = self._first()

        def give(command: Command, line: str | None = None) -> None:
            entry_count = len(self._session.entries)
            context.give(command, line)
            # A refused deed goes too: the GM can force it, and its player can choose another.
            if len(self._session.entries) > entry_count or isinstance(item, Proposal):
                self._remove(item)

        if isinstance(item, PlayerLine):
            turn = None if context.purpose else self._reading(item)
            if turn is not None and turn.deeds:
                from tracker.ui.table.reading import play

                play(cast(Any, self._page), turn.commands, partial(self._remove, item))
                return
            act = Act(item.text, by=self._author(item))
            self._page.open(deeds.act(dataclasses.replace(context, give=give), act))
        elif context.purpose:
            raise CommandError("not-play", _("That cannot be inserted or planned. Esc returns to the fight."))
        else:
            give(item.move.command)

    def put_away(self) -> None:
        self._inbox.decline(self._first())
        self._store()
