"""The table with ten phones connected, half of them in Russian. A phone is a page's socket, with no browser."""

import asyncio
import re
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import aiohttp

from tests.support import PROGRAM, scenario_of
from tools.bench.fights import scenario_text
from tools.bench.screens import BASELINE, key_time, p95, settle, started
from tracker.session import Session
from tracker.storage.saves.links import TABLE_SEAT, Links, links_file, load_links, save_links
from tracker.ui.table.sharing.race_guard import SECONDS_TO_NOTICE

PHONES = 10
LONGEST_WAIT = 0.1


class Phone:
    def __init__(self, client, link, language):
        self._client = client
        self._link = link
        self._language = language
        self.ask = ""
        self.play = ""
        self.heard_at = None

    async def listen(self):
        async with self._client.ws_connect(f"{self._link}live?lang={self._language}") as socket:
            async for message in socket:
                news = message.json()
                if news:
                    parts = news.get("parts", {})
                    self.ask = parts.get("ask", self.ask)
                    self.play = parts.get("play", self.play)
                    self.heard_at = time.perf_counter()

    @property
    def is_asked(self):
        return bool(self.ask)

    @property
    def can_move(self):
        return 'data-offer="move"' in self.play

    async def move(self):
        """Within its zone, which needs no die."""
        tap = {"menu": re.search('data-menu="([^"]+)"', self.play)[1], "offer": "move"}
        async with self._client.post(f"{self._link}deed", json=tap, raise_for_status=True):
            pass

    async def answer(self):
        """No defence and the best of dice, so that nobody is hurt."""
        question = re.search('data-question="([^"]+)"', self.ask)[1]
        tap = {"question": question, "answer": 20 if 'name="face"' in self.ask else "undefended"}
        async with self._client.post(f"{self._link}answer", json=tap, raise_for_status=True):
            pass


@contextmanager
def connected(links):
    """The phones, which listen in a thread, and the way to have it run a coroutine."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()

    def run(work):
        return asyncio.run_coroutine_threadsafe(work, loop)

    async def new_client():
        return aiohttp.ClientSession()

    client = run(new_client()).result()
    tokens = [token for seat, token in links.tokens.items() if seat != TABLE_SEAT]
    phones = [
        Phone(client, f"http://127.0.0.1:{links.port}/{token}/", ("en", "ru")[number % 2])
        for number, token in enumerate(tokens)
    ]
    listening = [run(phone.listen()) for phone in phones]
    try:
        yield phones, run
    finally:
        for each in listening:
            each.cancel()
        run(client.close()).result()
        loop.call_soon_threadsafe(loop.stop)


def shown_after(phones, sent):
    """How long it took for the last page to hear of it."""
    while not all(phone.heard_at and phone.heard_at > sent for phone in phones):
        assert time.perf_counter() - sent < 30, "a page heard nothing"
        time.sleep(0.005)
    return max(phone.heard_at for phone in phones) - sent


def save_with_players(folder):
    session = Session.new(scenario_of(scenario_text(12)), seed=1)
    session.played_on([*(f"set {one.name} player=yes" for one in session.state.roster[:PHONES]), "start"])
    session.save_to(path := Path(folder, "phones.toml"))
    session.close()
    save_links(file := links_file(session.heading, "table"), Links(is_serving=True))
    return path, file


def play(terminal, phones, run, times):
    """A turn. Its second key comes while the pages are being sent the first."""
    sent = time.perf_counter()
    times["next"].append(key_time(terminal, "n"))
    times["page"].append(shown_after(phones, sent))
    times["next"].append(key_time(terminal, "n"))
    key_time(terminal, "a")
    sent = time.perf_counter()
    times["attack"].append(key_time(terminal, "\r"))
    times["page"].append(shown_after(phones, sent))
    while terminal.read(0.1):
        pass
    while phone := next((each for each in phones if each.is_asked), None):
        sent = time.perf_counter()
        answered = run(phone.answer())
        times["answer"].append(settle(terminal) - sent)
        answered.result()
        shown_after([phone], sent)
        time.sleep(0.1)
    if phone := next((each for each in phones if each.can_move), None):
        sent = time.perf_counter()
        moved = run(phone.move())
        times["deed"].append(settle(terminal) - sent)
        moved.result()
        # Or the GM's next key would be held back, as one that crossed with the deed.
        time.sleep(SECONDS_TO_NOTICE)


def with_phones(folder, report):
    save, file = save_with_players(folder)
    times = {"next": [], "attack": [], "page": [], "answer": [], "deed": [], "label": []}
    with (
        started(BASELINE, "Change") as baseline,
        started([*PROGRAM, "play", save], "phones: 0") as terminal,
        connected(load_links(file)) as (phones, run),
    ):
        terminal.wait_for(f"phones: {PHONES}")
        shown_after(phones, time.perf_counter() - 20)
        while terminal.read(0.5):
            pass
        for _turn in range(30):
            play(terminal, phones, run, times)
            times["label"] += [key_time(baseline, "n") for _key in range(3)]
    label = median(times["label"])
    for name in ("next", "attack"):
        report(f"key to paint, {name}, ten phones, median", median(times[name]), label, 3)
        report(f"key to paint, {name}, ten phones, 95th pct.", p95(times[name]), label, 4)
    report("a command to the last of ten pages", median(times["page"]), LONGEST_WAIT, 1)
    report("a phone's answer to the table", median(times["answer"]), LONGEST_WAIT, 1)
    report("a phone's deed to the table", median(times["deed"]), LONGEST_WAIT, 1)
