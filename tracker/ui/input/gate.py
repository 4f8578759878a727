"""Let input through one event at a time, so that keys sent in one write land where each would if typed slowly.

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
    """Queues the user's input while the screen is still reacting to earlier input."""

    def __init__(self, app: App[None], deliver: Callable[[UserInput], Awaitable[bool]]) -> None:
        """`deliver` passes an event on. It returns True if the event is then fully handled, as it is at the table."""
        self._app = app
        self._deliver = deliver
        self._waiting: deque[UserInput] = deque()
        self.is_open = True

    async def admit(self, event: UserInput) -> None:
        """Deliver an event now, or queue it if the gate is closed."""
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
        """Deliver the queued events, and then open the gate."""
        await self._wait_until_settled()
        while self._waiting:
            if not await self._deliver(self._waiting.popleft()):
                await self._wait_until_settled()
        self.is_open = True

    async def _wait_until_settled(self) -> None:
        """Wait until no widget has messages left, and the widgets and the focus have stopped changing."""
        app = self._app
        previous = None
        while True:
            # Innermost first, which is the way that messages travel.
            nodes = [*reversed(app.screen.walk_children(with_self=True)), app]
            running = [(node, node.is_running) for node in nodes]
            current = (running, app.focused)
            if current == previous and not any(node.message_queue_size for node in nodes):
                return
            previous = current
            for node in nodes:
                await _wait_until_caught_up(node)


async def _wait_until_caught_up(node: MessagePump) -> None:
    """Wait until a node has handled all the messages sent to it, or has stopped."""
    reached = asyncio.get_running_loop().create_future()
    # Textual reads a callback's signature, which is slow for a method that is written in C.
    if node.is_running and node.call_later(lambda: reached.set_result(None)):
        futures = [reached]
        # The app itself has no task, and outlives the gate.
        if not isinstance(node, App):
            futures.append(node.task)
        await asyncio.wait(futures, return_when=asyncio.FIRST_COMPLETED)
    else:
        await asyncio.sleep(0)
