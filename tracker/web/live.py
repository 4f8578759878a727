"""Pushing changes to the open pages. Each has a task of its own, so one that has stalled holds up only itself."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from aiohttp import web

from tracker.fight.spelling import printable
from tracker.storage.saves.links import TABLE_SEAT
from tracker.text.language.word_forms import warm_up
from tracker.web.board import Board, Parts
from tracker.web.served_fight import ServedFight

# Long enough for the key that made the change to be painted first.
_SECONDS_AFTER_A_CHANGE = 0.025
# A heartbeat is sent this often, and a page's script replies. Either end takes a longer silence for a lost connection.
SECONDS_BETWEEN_BEATS = 2
SECONDS_OF_SILENCE = 6
AWAKE = "awake"
# A WebSocket frame that closes it with the code 1001, “going away”.
_GOODBYE = b"\x88\x02\x03\xe9"


class Boards:
    """Keeps a board for each language that a page has asked for."""

    def __init__(self, fight: ServedFight) -> None:
        self._fight = fight
        self._boards: dict[str, Board] = {}
        self._lock = asyncio.Lock()

    def current(self, language: str) -> Board:
        """Return the board of a language, brought up to date."""
        if language not in self._boards:
            self._boards[language] = Board(self._fight, language)
        board = self._boards[language]
        board.refresh()
        return board

    @asynccontextmanager
    async def prepared(self, language: str) -> AsyncIterator[Board]:
        """Yield a board whose log is rendered. That is done a command at a time, so the GM's keys get in between."""
        if language == "ru" and language not in self._boards:
            await asyncio.to_thread(warm_up)
        async with self._lock:
            while self.current(language).log.render_next():
                await asyncio.sleep(0)
            yield self.current(language)
            await asyncio.sleep(0)


class Viewer:
    """An open page, and what it has been sent."""

    def __init__(
        self, request: web.Request, socket: web.WebSocketResponse, token: str, seat: str, language: str
    ) -> None:
        self._request = request
        self.socket = socket
        self.token = token
        self.seat = seat
        self.language = language
        self.has_news = asyncio.Event()
        self._sent_parts: Parts = {}
        self._sent_title: str | None = None
        self._sent_steps: list[str] | None = None

    async def listen(self) -> None:
        """Return once the page closes, sends anything but its reply to a beat, or stops replying.

        A browser answers pings even for a page that sleeps, so only the script's own reply shows that it is awake.
        """
        patience = SECONDS_OF_SILENCE if AWAKE in self._request.query else None
        with suppress(TimeoutError):
            while True:
                async with asyncio.timeout(patience):
                    message = await self.socket.receive()
                if message.data != AWAKE:
                    return

    def say_goodbye(self) -> None:
        """Tell the page that the server is stopping on purpose. There is no time left to await anything."""
        transport = self._request.transport
        if transport is not None and not transport.is_closing():
            transport.write(_GOODBYE)

    def take_news(self, board: Board) -> dict[str, Any]:
        """Return what the page lacks, and count it as sent. It is empty after a command that is kept from players."""
        return self._new_parts(board) | self._new_title(board) | self._new_log(board)

    def _new_parts(self, board: Board) -> dict[str, Any]:
        player = None if self.seat == TABLE_SEAT else self.seat
        parts = board.parts(player)
        changed = {name: html for name, html in parts.items() if html != self._sent_parts.get(name)}
        self._sent_parts = parts
        if not changed:
            return {}
        return {"parts": changed}

    def _new_title(self, board: Board) -> dict[str, Any]:
        # The title may name one who has just been hidden, or the page may have been opened in the party's last fight.
        title = printable(board.view.state.scenario.title)
        if title == self._sent_title:
            return {}
        self._sent_title = title
        return {"title": title}

    def _new_log(self, board: Board) -> dict[str, Any]:
        log = board.log
        sent = self._sent_steps
        self._sent_steps = list(log.steps)
        latest = log.window()
        if sent is None or len(sent) < latest.start or log.steps[: len(sent)] != sent:
            return {"log": log.stretch(latest), "anew": True}
        if len(sent) == latest.stop:
            return {}
        return {"log": log.stretch(range(len(sent), latest.stop))}


class Audience:
    """Keeps all the open pages up to date."""

    def __init__(self, fight: ServedFight) -> None:
        self._fight = fight
        self.boards = Boards(fight)
        self.viewers: set[Viewer] = set()
        self._wake_timer: asyncio.TimerHandle | None = None

    def changed(self) -> None:
        """Have every page updated in a moment."""
        if self.viewers and self._wake_timer is None:
            self._wake_timer = asyncio.get_running_loop().call_later(_SECONDS_AFTER_A_CHANGE, self._wake)

    def _wake(self) -> None:
        self._wake_timer = None
        for viewer in self.viewers:
            viewer.has_news.set()

    async def _push(self, viewer: Viewer) -> None:
        """Send a page its news and heartbeats, until its link is replaced."""
        loop = asyncio.get_running_loop()
        next_beat = loop.time() + SECONDS_BETWEEN_BEATS
        while True:
            viewer.has_news.clear()
            async with self.boards.prepared(viewer.language) as board:
                if self._fight.seat_of(viewer.token) != viewer.seat:
                    return
                news = viewer.take_news(board)
            # A run of secret commands must not put the beat off.
            if news or loop.time() >= next_beat:
                await viewer.socket.send_json(news)
                next_beat = loop.time() + SECONDS_BETWEEN_BEATS
            with suppress(TimeoutError):
                async with asyncio.timeout_at(next_beat):
                    await viewer.has_news.wait()

    async def serve(self, viewer: Viewer) -> None:
        """Keep a page up to date until its link is replaced, or it closes or falls asleep."""
        self.viewers.add(viewer)
        pushing = asyncio.create_task(self._push(viewer))
        listening = asyncio.create_task(viewer.listen())
        try:
            self._fight.page_connected(viewer.seat)
            done, _running = await asyncio.wait((pushing, listening), return_when=asyncio.FIRST_COMPLETED)
            with suppress(ConnectionError):
                for task in done:
                    task.result()
        finally:
            pushing.cancel()
            listening.cancel()
            self.viewers.discard(viewer)
            self._fight.page_disconnected(viewer.seat)
