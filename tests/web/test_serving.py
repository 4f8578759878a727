import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.support import PROGRAM, Fight
from tracker.text.exports import export
from tracker.text.summary import summary_of

pytest.importorskip("aiohttp")
SAVE = Path("fight.toml")
PHONE = {"width": 375, "height": 667}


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


@pytest.fixture
def phone():
    names = (os.environ.get("TRACKER_BROWSER", "chromium"), "chromium-browser", "google-chrome")
    if (browser := next(filter(None, map(shutil.which, names)), None)) is None:
        pytest.skip("no browser: install Chromium, or name one in TRACKER_BROWSER, to check the web pages")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser).new_page(viewport=PHONE, is_mobile=True)
        page.set_default_timeout(20_000)
        yield page


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"] and not page.locator("img").count()


def test_on_a_phone_the_page_follows_the_fight_and_says_when_it_cannot(fight, phone):
    with serving() as (link, _code, server):
        phone.goto(link)
        assert fits(phone)
        for line, name in (("next", "Gnat"), ("next", "Rolf"), ("undo", "Gnat")):
            fight.play(line)
            phone.locator("li[aria-current]", has_text=name).wait_for()
        server.kill()
        phone.locator("#lost").wait_for()


def test_on_a_phone_the_exported_page_fits_and_needs_nothing_else(fight, phone):
    requests, history = [], fight.session.history
    Path("fight.html").write_text(export(history, "html", summary=summary_of(history)), "utf-8")
    phone.on("request", lambda request: requests.append(request.url))
    phone.goto(Path("fight.html").resolve().as_uri())
    assert (fits(phone), len(requests), "Ida attacks Rolf" in phone.inner_text("body")) == (True, 1, True)
