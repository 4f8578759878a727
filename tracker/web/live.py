"""Pushing changes to the open pages. Each has a task of its own, so one that has stalled holds up only itself."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from aiohttp import web

from tracker.fight.spelling import printable
from tracker.storage.saves.links import TABLE
from tracker.text.language.word_forms import warm_up
from tracker.web.board import Board, Parts
from tracker.web.served_fight import ServedFight

# Long enough for the key that made the change to be painted first.
_SECONDS_AFTER_A_CHANGE = 0.025
# A page that hears nothing for much longer connects again.
SECONDS_BETWEEN_BEATS = 10


class Boards:
    """One for each language that a page has asked for."""

    def __init__(self, source: ServedFight) -> None:
        self._source = source
        self._boards: dict[str, Board] = {}
        self._one_at_a_time = asyncio.Lock()

    def now(self, language: str) -> Board:
        if language not in self._boards:
            self._boards[language] = Board(self._source, language)
        self._boards[language].refresh()
        return self._boards[language]

    @asynccontextmanager
    async def unhurried(self, language: str, log_end: int | None = None) -> AsyncIterator[Board]:
        """With a stretch of its log made ready a command at a time, so that the GM's keys get in between."""
        if language == "ru" and language not in self._boards:
            await asyncio.to_thread(warm_up)
        async with self._one_at_a_time:
            for place in self.now(language).stretch(log_end):
                if self.now(language).prepare(place):
                    await asyncio.sleep(0)
            yield self.now(language)
            await asyncio.sleep(0)


class Viewer:
    """An open page, and what it has been sent."""

    def __init__(self, socket: web.WebSocketResponse, token: str, seat: str, language: str) -> None:
        self.socket = socket
        self.token = token
        self.seat = seat
        self.language = language
        self.has_news = asyncio.Event()
        self._parts: Parts = {}
        self._edition: int | None = None
        self._title: str | None = None
        self._logged = 0

    def news(self, board: Board) -> dict[str, Any]:
        """Empty after a command that the players know nothing of."""
        parts = board.parts(None if self.seat == TABLE else self.seat)
        stretch = board.stretch()
        news: dict[str, Any] = {}
        changed = {name: html for name, html in parts.items() if html != self._parts.get(name)}
        if changed:
            news["parts"] = changed
        # It may name one who has just been hidden, or the page may have been opened in the party's last fight.
        title = printable(board.view.state.scenario.title)
        if title != self._title:
            news["title"] = self._title = title
        if board.view.edition != self._edition or self._logged < stretch.start:
            news |= {"log": board.log(stretch), "anew": True}
        elif (added := board.log(range(self._logged, stretch.stop)))["steps"]:
            news["log"] = added
        self._parts = parts
        self._edition = board.view.edition
        self._logged = stretch.stop
        return news


class Audience:
    def __init__(self, source: ServedFight) -> None:
        self._source = source
        self.boards = Boards(source)
        self.viewers: set[Viewer] = set()
        self._waking: asyncio.TimerHandle | None = None

    def changed(self) -> None:
        if self.viewers and self._waking is None:
            self._waking = asyncio.get_running_loop().call_later(_SECONDS_AFTER_A_CHANGE, self._wake)

    def _wake(self) -> None:
        self._waking = None
        for viewer in self.viewers:
            viewer.has_news.set()

    async def _push(self, viewer: Viewer) -> None:
        is_beat = False
        while True:
            viewer.has_news.clear()
            async with self.boards.unhurried(viewer.language) as board:
                if self._source.seat_of(viewer.token) != viewer.seat:
                    return
                news = viewer.news(board)
            if news or is_beat:
                await viewer.socket.send_json(news)
            with suppress(TimeoutError):
                async with asyncio.timeout(SECONDS_BETWEEN_BEATS):
                    await viewer.has_news.wait()
            is_beat = not viewer.has_news.is_set()

    async def follow(self, viewer: Viewer) -> None:
        """Until its link is replaced, it goes, or it says anything, which no page does."""
        self.viewers.add(viewer)
        pushing = asyncio.create_task(self._push(viewer))
        listening = asyncio.create_task(viewer.socket.receive())
        try:
            self._source.attend(viewer.seat, 1)
            done, _going = await asyncio.wait((pushing, listening), return_when=asyncio.FIRST_COMPLETED)
            with suppress(ConnectionError):
                for task in done:
                    task.result()
        finally:
            pushing.cancel()
            listening.cancel()
            self.viewers.discard(viewer)
            self._source.attend(viewer.seat, -1)
