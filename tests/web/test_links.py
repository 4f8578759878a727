"""Links, ports and addresses, and the screen that shows them."""

import importlib
import importlib.util
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import segno

from tests.ui.driving import Piloted
from tests.web.hosting import Phone, hosted
from tracker import web
from tracker.errors import TrackerError
from tracker.storage.saves.links import Links, links_file, load_links
from tracker.text.language.i18n import set_language
from tracker.ui import requests
from tracker.web import addresses, hosting


def reopen(gm):
    path = gm.page.session.journal.path
    gm.page.close()
    return gm.open(requests.PlayFile(path)).press("")


@hosted
async def test_links_are_kept_outside_the_save_and_work_again_when_the_fight_is_reopened(gm):
    ida = await gm.do("start").phone("Ida")
    gm.do("check Ida strength")
    assert (reopen(gm).page.mode, gm.link("Ida").link, await ida.tap(7)) == (None, ida.link, 200)
    token = ida.link.split("/")[-2]
    assert len(token) >= 22 and all(
        token not in each.read_text() for each in gm.page.session.journal.path.parent.iterdir()
    )


@hosted
async def test_once_stopped_it_stays_stopped_and_the_tracker_rolls_again(gm):
    ida = await gm.do("start").phone("Ida")
    gm.press("@x")
    assert await ida.is_cut_off()
    assert (reopen(gm).page.phones.hosting, gm.do("check Ida strength").awaited) == (None, None)
    assert gm.press("@").link("Ida").link.split("/")[-2] in ida.link


@hosted
async def test_one_link_is_replaced_and_its_open_page_is_cut_off(gm):
    ida, nell = await gm.phone("Ida"), await gm.phone("Nell")
    gm.press("@1r⏎⎋")
    assert await ida.is_cut_off()
    assert [(await each.get())[0] for each in (ida, nell, gm.link("Ida"))] == [404, 200, 200]


@hosted
async def test_a_link_stays_with_its_player_when_a_correction_renumbers_them(gm):
    link = gm.do("add Zoe player=true").press("@⎋").link("Zoe")
    gm.do("insert 2 add Yan player=true").press("⏎@⎋")
    assert gm.link("Zoe").link == link.link != gm.link("Yan").link
    assert "<h3>Zoe" in await link.page()


@hosted
async def test_a_link_works_without_its_last_slash(gm):
    assert '<html lang="ru">' in await Phone(gm, gm.link().link[:-1]).page("?lang=ru")


@hosted
async def test_a_taken_port_gives_way_to_another_and_the_gm_is_told(gm):
    await gm.phone("Ida")
    port, path = gm.page.phones.links.port, gm.page.session.journal.path
    gm.page.close()
    with socket.create_server(("127.0.0.1", port)):
        gm.open(requests.PlayFile(path)).press("")
        assert gm.page.phones.links.port != port and f"Port {port} is taken" in gm.shows(width=90)
        assert (await gm.link("Ida").get())[0] == 200


@hosted
async def test_a_stalled_page_holds_up_neither_the_others_nor_the_end(gm, monkeypatch):
    await gm.do("start").phone("Ida")
    (stalled,) = gm.page.phones.hosting._server.audience.viewers
    monkeypatch.setattr(stalled.socket, "send_json", lambda _news: hosting.asyncio.Event().wait())
    table = await gm.phone()
    for words in ("one", "two"):
        gm.do(f"say {words}")
        assert words in str(await table.news())


def adapters(**by_name):
    return [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in by_name.items()]


@hosted
async def test_the_network_is_the_gms_choice_and_real_adapters_come_first(gm, monkeypatch):
    known = adapters(lo="127.0.0.1", vboxnet0="192.168.56.1", docker0="172.17.0.1", en1="169.254.0.9", wlan0="10.0.0.7")
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: [*known, *adapters(six=("fe80::1", 0, 0))])
    bound = []
    monkeypatch.setattr(
        hosting, "listen_near", lambda host, port: bound.append(host) or addresses.listen("127.0.0.1", 0)
    )
    assert gm.page.phones.hosting._listening.getsockname()[0] == "127.0.0.1"
    gm.press("@w")
    offered = [gm.press("→" * bool(place)).page.phones.hosting.address for place in range(4)]
    assert (bound, offered) == (["0.0.0.0"], ["10.0.0.7", "192.168.56.1", "172.17.0.1", "169.254.0.9"])
    assert "http://169.254.0.9:" in gm.shows("overlay", 76, 20)
    assert (gm.press("w").page.phones.hosting.address, bound[-1]) == ("127.0.0.1", "127.0.0.1")


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_longest_link_and_its_whole_code_fit_a_small_terminal(language, monkeypatch):
    monkeypatch.setattr(hosting, "addresses_for", lambda _host: {"192.168.100.100": "wlan0", "10.0.0.1": "tun0"})
    set_language(language)

    async def scene(hands):
        await hands.type("@↓")
        link, lines = hands.page.phones.hosting.link_for("0"), hands.screen.split("\n")
        cells = [[" ▄▀█".index(cell) for cell in line[43:78]] for line in lines[2:20]]
        read = [[cell >> shift & 1 for cell in row] for row in cells for shift in (1, 0)]
        code = segno.make(link, error="l", micro=False, boost_error=False)
        assert read[:35] == [[*row] for row in code.matrix_iter(border=3)] and link in hands.screen

    Piloted().run(scene)


@hosted
async def test_a_spoilt_file_of_links_is_started_afresh(gm):
    path = links_file(gm.page.session.heading, "table")
    for data in (b"", b"\xff", b'{"tokens": 3}', b'{"port": 99999}'):
        path.write_bytes(data)
        assert load_links(path) == Links()


def test_without_the_extra_the_hint_installs_into_the_running_environment(monkeypatch):
    real = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None if name == "jinja2" else real("sys"))
    with pytest.raises(TrackerError, match=r"-m pip install jinja2$") as error:
        importlib.reload(web)
    assert sys.executable in str(error.value)


def test_the_table_loads_nothing_of_the_server_until_it_is_wanted():
    script = "import sys, tracker.ui.table.page, tracker.ui.table.registry; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "tracker.ui.table.sharing.phones" in loaded and not {"tracker.web", "aiohttp", "jinja2", "segno"} & {*loaded}


def go_on(gm, *players):
    """As the rest form does once it has written the party. Each fight has a seed of its own."""
    sheets = ", ".join(f'{{ name = "{name}", player = true }}' for name in players)
    Path("next.toml").write_text(f'title = "The crypt"\ncombatant = [{sheets}]\n')
    gm.app_state.seed += 1
    gm.press("K").asked[-1].go(Path("next.toml"))
    return gm.press("")


@hosted
async def test_links_follow_their_players_by_name_into_the_next_fight_and_outlive_a_restart(gm):
    table, ida, nell = await gm.phone(), await gm.phone("Ida"), await gm.phone("Nell")
    go_on(gm, "Zoe", "Yan", "Max", "Ida")
    assert ((await nell.get())[0], (await table.connect()).first_news["title"]) == (404, "The crypt")
    reopen(gm).do("start")
    assert "<h3>Ida" in await ida.page() and (gm.awaited, await ida.tap(7)) == (("Ida", "initiative"), 200)


@hosted
async def test_the_old_fight_gives_up_its_links_and_going_on_from_it_again_fetches_them(gm):
    ida, old = await gm.phone("Ida"), gm.page.session.journal.path
    abandoned = go_on(gm, "Ida").page.session.journal.path
    assert (gm.open(requests.PlayFile(old)).press("").page.phones.hosting, gm.page.phones.links.tokens) == (None, {})
    go_on(gm, "Zoe", "Ida")
    assert "<h3>Ida" in await ida.page()
    assert gm.open(requests.PlayFile(abandoned)).press("").page.phones.links.tokens == {}
