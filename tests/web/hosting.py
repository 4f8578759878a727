"""The table with its server running, and players who speak to it as a page does."""

import asyncio
import functools
import inspect
import re
from contextlib import AsyncExitStack

import aiohttp

from tests.ui.driving import Hands
from tracker.session.players.seats import seats
from tracker.storage.saves.links import TABLE_SEAT


class Phone:
    def __init__(self, evening, link):
        self._evening, self._client, self.link = evening, evening.client, link

    async def connect(self):
        self.socket = await self._evening.stack.enter_async_context(self._client.ws_connect(self.link + "live"))
        self.first_news = await self.news()
        return self

    async def news(self):
        """The next message that is more than a heartbeat."""
        async with asyncio.timeout(30):
            while not (news := await self.socket.receive_json()):
                pass
        return news

    async def is_cut_off(self):
        async with asyncio.timeout(30):
            async for _message in self.socket:
                pass
        return True

    async def get(self, path=""):
        async with self._client.get(self.link + path) as reply:
            return reply.status, await reply.text()

    async def page(self, path=""):
        status, text = await self.get(path)
        assert status == 200
        return text

    async def question(self):
        found = re.search('data-question="([^"]+)"', await self.page())
        return found and found[1]

    async def post(self, route="answer", **body):
        async with self._client.post(self.link + route, **body) as reply:
            self.told = await reply.text()
            return reply.status

    async def find(self, attribute):
        """The values of an attribute in the page."""
        return re.findall(f'data-{attribute}="([^"]+)"', await self.page())

    async def deed(self, offer, menu=None, **picks):
        menu = menu or (await self.find("menu"))[0]
        return await self.post("deed", json={"menu": menu, "offer": offer, **picks})

    async def tap(self, answer, question=None):
        return await self.post(json={"question": question or await self.question(), "answer": answer})


class Evening(Hands):
    """Ida and Nell are the players."""

    async def begin(self, stack):
        self.stack, self.client = stack, await stack.enter_async_context(aiohttp.ClientSession())
        stack.callback(lambda: self.page.close())
        # Any free one: tests run side by side, and some need their port back.
        self.page.phones.links.port = 0
        return self.press(":set Nell player=true⏎@⎋")

    def press(self, keys):
        super().press(keys)
        self.page.phones.sync()
        return self

    def do(self, *lines):
        return self.press("".join(f":{line}⏎" for line in lines))

    def seat(self, name):
        return next(seat for seat, one in seats(self.page.session.history).items() if one.name == name)

    def link(self, name=None):
        return Phone(self, self.page.phones.hosting.link_for(TABLE_SEAT if name is None else self.seat(name)))

    async def phone(self, name=None):
        return await self.link(name).connect()

    @property
    def entries(self):
        return len(self.page.session.entries)

    @property
    def awaited(self):
        question = self.page.session.question
        return question and (question.name, question.kind)


def hosted(test):
    """Runs a test that takes an Evening first."""

    async def main(**fixtures):
        async with AsyncExitStack() as stack:
            await test(await Evening().begin(stack), **fixtures)

    @functools.wraps(test)
    def run(**fixtures):
        asyncio.run(main(**fixtures))

    signature = inspect.signature(test)
    run.__signature__ = signature.replace(parameters=[*signature.parameters.values()][1:])
    return run
