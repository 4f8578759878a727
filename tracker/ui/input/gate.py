"""Lets input through one event at a time, so that keys sent in one write land where each would if typed slowly.

Textual sends a key to whatever has the focus as it arrives, though the key before may be about to move the focus or
open a screen.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

UserInput = events.InputEvent | events.Paste


class Gate:
    def __init__(self, app: App[None], deliver: Callable[[UserInput], Awaitable[bool]]) -> None:
        """`deliver` says whether the event has been dealt with in full, as it is at the table."""
        self._app = app
        self._deliver = deliver
        self._waiting: deque[UserInput] = deque()
        self.is_open = True

    async def admit(self, event: UserInput) -> None:
        if not self.is_open:
            self._waiting.append(event)
        elif not await self._deliver(event):
            self.hold()

    def hold(self) -> None:
        """Keep input back until the screen has settled."""
        if self.is_open:
            self.is_open = False
            self._app.run_worker(self._drain, "gate")  # type: ignore[arg-type]

    async def _drain(self) -> None:
        await self._settled()
        while self._waiting:
            if not await self._deliver(self._waiting.popleft()):
                await self._settled()
        self.is_open = True

    async def _settled(self) -> None:
        app = self._app
        seen = None
        while True:
            # Innermost first, which is the way that messages travel.
            nodes = [*reversed(app.screen.walk_children(with_self=True)), app]
            now = [(node, node.is_running) for node in nodes], app.focused
            if seen == now and not any(node.message_queue_size for node in nodes):
                return
            seen = now
            for node in nodes:
                await _caught_up(node)


async def _caught_up(node: MessagePump) -> None:
    """Until it has handled all that it was sent, or has gone."""
    reached = asyncio.get_running_loop().create_future()
    if node.is_running and node.call_later(reached.set_result, None):
        # The app itself has no task, and outlives the gate.
        ends = [reached] if isinstance(node, App) else [reached, node.task]
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
    else:
        await asyncio.sleep(0)
