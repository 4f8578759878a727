"""Keeping the GM's keys from landing on something that a phone has just changed."""

import time
from typing import NamedTuple

from tracker.fight.commands import Command
from tracker.session.players.phone_moves import (
    PlayerMove,
    is_changed_by_move,
    is_for_active_combatant,
)
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.router.mode import Mode
from tracker.ui.router.page import Page
from tracker.ui.table.prompts.agenda import AgendaList
from tracker.ui.table.prompts.base import Prompt
from tracker.ui.table.sharing.phone_answered import PhoneAnswered

# For this long after a phone's move, the GM is taken not to have seen it.
SECONDS_TO_NOTICE = 1.0


def _is_unnoticed(moment: float | None) -> bool:
    return moment is not None and time.monotonic() - moment < SECONDS_TO_NOTICE


class _Interruption(NamedTuple):
    """A mode that was open when a phone made a move."""

    mode: Mode
    # Whether any move since it was opened has passed the turn to someone else.
    has_turn_moved: bool


class RaceGuard:
    """Remembers the phones' latest moves, and holds back what the GM began without knowing of them."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._answered_at: float | None = None
        self._turn_ended_at: float | None = None
        self._changed_at: float | None = None
        # What the GM was told of the last move.
        self._last_message: Span | None = None
        self._interruption: _Interruption | None = None

    def note_move(self, move: PlayerMove) -> None:
        if move.ends_turn:
            self._turn_ended_at = time.monotonic()
        elif move.kind == "answer":
            self._answered_at = time.monotonic()
        else:
            self.note_change()

    def note_change(self) -> None:
        """Note a deed or a plan from a phone, or that the tracker has played on by itself."""
        self._changed_at = time.monotonic()

    def protect_mode(self, has_turn_moved: bool) -> None:
        """After a move has been shown, replace the open mode if the move has outdated it, or else keep an eye on it."""
        page = self._page
        mode = page.mode
        self._last_message = page.message
        is_outdated = isinstance(mode, AgendaList | PhoneAnswered)
        if isinstance(mode, Prompt):
            is_outdated = not mode.find_question_again()
        if is_outdated:
            page.open(PhoneAnswered(page, page.message))
            page.message = None
        elif mode is not None:
            had_turn_moved = self._interruption == _Interruption(mode, has_turn_moved=True)
            self._interruption = _Interruption(mode, had_turn_moved or has_turn_moved)

    def forget_closed_mode(self) -> None:
        if self._interruption is not None and self._interruption.mode is not self._page.mode:
            self._interruption = None

    def may_show_questions(self) -> bool:
        """Say no just after a phone's answer, and show that instead: the GM's next keys may be meant for it."""
        if not _is_unnoticed(self._answered_at):
            return True
        self._answered_at = None
        self._page.open(PhoneAnswered(self._page, self._last_message))
        return False

    def may_give(self, command: Command) -> bool:
        """Say no, and tell the GM why, if a phone has just changed what the command would mean."""
        page = self._page
        interruption = self._interruption
        self._interruption = None
        if is_for_active_combatant(command) and _is_unnoticed(self._turn_ended_at):
            self._turn_ended_at = None
            page.open(None)
            page.say(_("Not done: that turn has just been ended from the phone."), "warn")
            return False
        if _is_unnoticed(self._changed_at) and is_changed_by_move(command, has_turn_moved=True):
            self._changed_at = None
            page.open(None)
            page.say(_("Not done: the fight has just moved on. Look at how things stand and try again."), "warn")
            return False
        if interruption is not None and is_changed_by_move(command, interruption.has_turn_moved):
            page.open(None)
            page.say(_("Not done, since a phone answered meanwhile. Look at how things stand and try again."), "bad")
            return False
        return True
