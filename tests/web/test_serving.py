import os
import re
import signal
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.support import PROGRAM, Fight
from tests.web.pages import fits, is_in_sight, top_of
from tracker.text.exports.documents import export
from tracker.text.reports.summary import summary_of

pytest.importorskip("aiohttp")
SAVE = Path("fight.toml")


@pytest.fixture
def fight():
    fight = Fight(f'start; set Nell name="<img src=x onerror=alert(1)>{"W" * 40}"; attack Rolf x3')
    fight.session.save_to(SAVE)
    return fight


@contextmanager
def serving(*options):
    with subprocess.Popen(
        [*PROGRAM, "serve", SAVE, "--port", "0", *options], stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            printed = []
            while not (line := server.stdout.readline()).startswith("http"):
                assert line
                printed.append(line)
            yield line.strip(), "".join(printed), server
        finally:
            server.kill()


def status(link, **details):
    try:
        return build_opener(ProxyHandler({})).open(Request(link, **details)).status
    except HTTPError as error:
        return error.code


def test_by_default_it_listens_on_this_machine_takes_no_command_and_serves_no_file(fight):
    before = SAVE.read_bytes()
    with serving() as (link, _code, server):
        listening = pytest.importorskip("psutil").Process(server.pid).net_connections()
        assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
        assert [status(link + part) for part in ("", "board", "fight.toml")] == [200, 200, 404]
        assert (status(link, data=b"next"), status(link, headers={"Host": "other.example"})) == (405, 404)
    assert SAVE.read_bytes() == before


def test_with_a_host_only_the_secret_link_answers_and_it_comes_with_a_qr_code(fight):
    with serving("--host", "127.0.0.1") as (link, code, _server):
        root, token, _nothing = link.rsplit("/", 2)
        assert (len(token) >= 22, code.count("█") > 100) == (True, True)
        assert [status(each) for each in (link, f"{link}board", f"{root}/", f"{root}/board", f"{root}/x{token}/")] == [
            200,
            200,
            404,
            404,
            404,
        ]


def test_the_secret_link_outlives_a_restart_until_a_new_one_is_asked_for(fight):
    tokens = []
    for options in ((), (), ("--new-link",)):
        with serving("--host", "127.0.0.1", *options) as (link, _code, _server):
            tokens.append(link.split("/")[-2])
    assert tokens[0] == tokens[1] != tokens[2]


@pytest.mark.skipif(os.name == "nt", reason="no SIGINT")
def test_ctrl_c_waits_for_no_client(fight):
    with serving() as (link, _code, server):
        address = urlsplit(link)
        with socket.create_connection((address.hostname, address.port)) as stalled:
            stalled.sendall(b"GET / HTTP/1.1\r\nHost: loc")
            assert status(link) == 200
            server.send_signal(signal.SIGINT)
            assert server.wait(30) == 0


def test_on_a_phone_the_page_keeps_its_place_and_says_what_is_wrong_where_it_is_seen(fight, new_page):
    fight.play(";".join(f"say Line {number}" for number in range(120)))
    with serving() as (link, _code, server):
        phone = new_page(link)
        assert fits(phone) and is_in_sight(phone.get_by_text("Line 119"))
        phone.wait_for_function("() => (log.scrollTop = 0, log.classList.contains('whole'))")
        assert "Round 1" in phone.inner_text("#steps")
        phone.get_by_text("Line 30").evaluate("line => line.scrollIntoView({block: 'center'})")
        place = top_of(phone, "Line 30")
        for line, name in (("next", "Gnat"), ("next", "Rolf"), ("undo", "Gnat"), ("drop 5; next", "Rolf")):
            fight.play(line)
            phone.locator("#turn h2", has_text=name).wait_for()
            assert abs(top_of(phone, "Line 30") - place) <= 1
        phone.get_by_text(re.compile(r"Line 1\b")).wait_for(state="detached")
        assert abs(top_of(phone, "Line 30") - place) <= 1

        SAVE.rename("elsewhere")
        assert is_in_sight(phone.get_by_text("The save is missing"))
        Path("elsewhere").rename(SAVE)
        phone.get_by_text("The save is missing").wait_for(state="detached")
        server.kill()
        assert is_in_sight(phone.locator("#lost"))
    fight.play("next")
    with serving("--port", str(urlsplit(link).port)):
        phone.locator("#lost").wait_for(state="hidden")
        assert "Rolf" not in phone.inner_text("#turn h2") and abs(top_of(phone, "Line 30") - place) <= 1
        phone.tap("#latest")
        fight.play("say Farewell")
        assert is_in_sight(phone.get_by_text("Farewell"))


def test_on_a_phone_the_exported_page_fits_and_needs_nothing_else(fight, new_page):
    phone = new_page()
    requests, history = [], fight.session.history
    Path("fight.html").write_text(export(history, "html", summary=summary_of(history)), "utf-8")
    phone.on("request", lambda request: requests.append(request.url))
    phone.goto(Path("fight.html").resolve().as_uri())
    assert (fits(phone), len(requests), "Ida attacks Rolf" in phone.inner_text("body")) == (True, 1, True)
