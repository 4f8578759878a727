"""The pages stay true through sleep, a replay, the next fight and a new network, and leave no gap for a secret."""

import asyncio
import re

import aiohttp
import pytest

from tests.support import Fight
from tests.ui.driving import Piloted
from tests.web.hosting import hosted
from tests.web.rendering import every_page
from tests.web.test_links import go_on
from tracker.cli import share
from tracker.storage.saves.index import SaveFollower
from tracker.web import addresses, live
from tracker.web.watching import WatchedFight


async def until(holds):
    async with asyncio.timeout(30):
        while not holds():
            await asyncio.sleep(0.01)


def test_secret_commands_leave_no_gap_in_the_logs_numbers_and_do_not_shorten_it():
    def log_of(between):
        script = ";".join(f"say Line {number}{between}" for number in range(45))
        return re.findall(r'data-(?:start|place|id)="\w+"', every_page(Fight(f"start;{script}").session))

    assert log_of("") == log_of(";note psst") != []


@hosted
async def test_taking_back_a_secret_command_sends_nothing(gm):
    table = await gm.do("start", "note psst").phone()
    gm.press("u")
    await table.page()
    gm.do("say Hello")
    assert list(await table.news()) == ["log"]


@hosted
async def test_a_page_whose_script_stops_replying_leaves_its_questions_to_the_gm(gm, monkeypatch):
    monkeypatch.setattr(live, "SECONDS_OF_SILENCE", 0.05)
    ida = gm.do("start").link("Ida")
    ida.socket = await gm.stack.enter_async_context(gm.client.ws_connect(ida.link + "live?awake"))
    assert await ida.is_cut_off() and gm.do("check Ida strength").page.mode is not None


@hosted
async def test_a_table_that_closes_says_goodbye(gm):
    ida = await gm.phone("Ida")
    gm.page.close()
    assert await ida.is_cut_off() and ida.socket.close_code == aiohttp.WSCloseCode.GOING_AWAY


@hosted
async def test_the_link_follows_the_machine_onto_another_network(gm, monkeypatch):
    monkeypatch.setattr(addresses, "SECONDS_BETWEEN_READINGS", 0.01)
    monkeypatch.setattr(addresses, "addresses_for", lambda _host: {"192.168.1.5": "wlan0"})
    await until(lambda: "192.168.1.5" in gm.shows(width=70))
    assert "http://192.168.1.5:" in gm.press("@").shows("overlay", 76, 20)


@hosted
async def test_serve_follows_the_party_into_its_next_fight_unless_it_is_started_later(gm):
    old = gm.page.session.journal.path
    watched = WatchedFight(SaveFollower(old), None)
    go_on(gm, "Ida")
    assert watched.reload() and watched.session.state.scenario.title == "The crypt"
    assert not WatchedFight(SaveFollower(old), None).reload()


def test_the_pages_stay_up_through_a_replay_and_take_answers_again_at_the_table():
    async def scene(gm):
        gm.page.phones.links.port = 0
        await gm.type("n@⎋")
        link, save = gm.page.phones.hosting.link_for("0"), gm.page.session.journal.path
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(force_close=True)) as client:
            await gm.type("J")
            assert "not taking answers" in await (await client.get(link)).text()
            await gm.open(save).until(lambda: getattr(gm.page, "phones", None) and gm.page.phones.hosting)
            assert "End my turn" in await (await client.get(link)).text()

    Piloted().run(scene)


def test_the_printed_code_has_colours_of_its_own(monkeypatch):
    printed = []
    monkeypatch.setattr(share.click, "echo", printed.append)
    share._print_qr_code("http://127.0.0.1/")
    assert printed and all(line.startswith("\x1b[38;5;231m\x1b[48;5;16m") for line in printed)


@pytest.mark.parametrize(("answer", "is_told"), [("roll", True), *((face, False) for face in (3, 14))])
@hosted
async def test_a_die_that_the_tracker_rolled_is_called_so(gm, answer, is_told):
    ida, nell = await gm.do("start").phone("Ida"), gm.link("Nell")
    gm.do("check Ida strength")
    await ida.tap(answer)
    face = gm.page.steps[-1].entry.dice[0]
    assert bool(re.search(rf"tracker rolled for you:\s+check <b>{face}<", await ida.page())) == is_told
    assert "rolled for you:" not in await nell.page()


@hosted
async def test_the_header_has_panic_first_and_counts_many_wounds(gm):
    gm.do(
        "start",
        "wound Ida light",
        "wound Ida medium",
        "wound Ida graze",
        "wound Ida light",
        "effect Ida luck +1",
        "effect Ida fleeing",
    )
    chips = re.findall('"chip [a-z]+">([^<]+)', (await gm.phone("Ida")).first_news["parts"]["own"])
    assert "fleeing" in chips[0].lower() and "3 wounds, worst: medium" in chips
