"""Take every picture of the manual from the running app, in both languages. It needs Chromium."""

import base64
import contextlib
import io
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from playwright.async_api import async_playwright

from tests.ui.driving import Piloted
from tests.web.pages import PHONE
from tools.reference import DOCS
from tracker.analysis.sides import is_decided
from tracker.session.players.seats import seats
from tracker.storage.saves.links import TABLE_SEAT
from tracker.text.language.i18n import language, set_language
from tracker.ui import requests
from tracker.ui.widgets.estimate import Estimate

PICTURES = DOCS / "pictures"
SEED = 3
# A picture with a palette is about a quarter of the size.
COLOURS = 128
TERMINAL = (100, 30)
TV = {"width": 1280, "height": PHONE["height"]}


class Example(NamedTuple):
    """The names that the guide uses in one language."""

    fight: str
    folder: str
    spreadsheet: str
    party_file: str
    boss: str
    minion: str
    goal_kind: str
    goal: str
    title: str
    next_title: str
    next_enemy: str
    reward: str


EXAMPLES = {
    "en": Example(
        fight="evening-1",
        folder="Barrows",
        spreadsheet="party.csv",
        party_file="party file",
        boss="Bone caller",
        minion="thug",
        goal_kind="goal",
        goal="break the ritual",
        title="The crypt",
        next_title="The road home",
        next_enemy="guard",
        reward="xp",
    ),
    "ru": Example(
        fight="вечер-1",
        folder="Курганы",
        spreadsheet="отряд.csv",
        party_file="файл отряда",
        boss="Жрец костей",
        minion="громила",
        goal_kind="цель",
        goal="сорвать обряд",
        title="Склеп",
        next_title="Дорога домой",
        next_enemy="охранник",
        reward="опыт",
    ),
}


def _in_language(path):
    """Return the name of this file in the present language: `guide.md` or `guide.ru.md`."""
    if language() == "en":
        return path
    return path.with_suffix(f".{language()}{path.suffix}")


def _browser_program():
    names = (os.environ.get("TRACKER_BROWSER", "chromium"), "chromium-browser", "google-chrome")
    for name in names:
        if program := shutil.which(name):
            return program
    sys.exit("No browser: install Chromium, or name one in TRACKER_BROWSER.")


@contextlib.asynccontextmanager
async def _browser():
    async with async_playwright() as playwright:
        # Text with grey edges makes smaller files than text with coloured ones.
        yield await playwright.chromium.launch(executable_path=_browser_program(), args=["--disable-lcd-text"])


async def _save(browser, name, html):
    page = await browser.new_page(viewport={"width": 1600, "height": 900})
    await page.set_content(f'<main style="display: inline-flex; gap: 16px">{html}</main>')
    picture = Image.open(io.BytesIO(await page.locator("main").screenshot(omit_background=True)))
    picture.quantize(COLOURS).save(_in_language(PICTURES / f"{name}.png"), optimize=True)


async def _save_screen(browser, name, hands):
    svg = hands.top.app.export_screenshot(title="tracker")
    # The SVG would fetch its font from the internet.
    svg = re.sub(r"@font-face\s*{.*?}", "", svg, flags=re.DOTALL).replace("Fira Code", "DejaVu Sans Mono")
    await _save(browser, name, f'<div style="width: 1000px">{svg}</div>')


async def _web_page(browser, link, size):
    """Return a picture of the page at this link, as an HTML image."""
    page = await browser.new_page(viewport=size, locale=language(), color_scheme="dark", reduced_motion="reduce")
    await page.goto(link, wait_until="networkidle")
    picture = base64.b64encode(await page.screenshot()).decode()
    return f'<img src="data:image/png;base64,{picture}">'


async def _type(hands, *bursts):
    """Type each burst of keys once the screen has answered the one before."""
    for keys in bursts:
        await hands.type(keys)


async def _wait_for_estimate(hands):
    estimate = hands.top.query_one(Estimate)
    await hands.until(lambda: estimate.run and not estimate.run.is_running and "%" in hands.screen, patience=90)
    await hands.pilot.pause(1)


async def _table(hands):
    async with _browser() as browser:
        await hands.type("⏎")
        await _save_screen(browser, "menu", hands)
        await hands.type("⎋a")
        await _save_screen(browser, "table", hands)

        # Any free port, on this machine only.
        hands.page.phones.links.port = 0
        await hands.type("⎋@⎋")
        hosting = hands.page.phones.hosting
        session = hands.page.session
        seat = next(seat for seat, player in seats(session.history).items() if player.id == session.state.active)
        phone = await _web_page(browser, hosting.link_for(seat), PHONE)
        tv = await _web_page(browser, hosting.link_for(TABLE_SEAT), TV)
        await _save(browser, "phones", phone + tv)


async def _campaign(hands):
    """Follow the guide from the spreadsheet to the second session."""
    example = EXAMPLES[language()]
    async with _browser() as browser:
        await _save_screen(browser, "import", hands)
        await _type(hands, "s⏎", "n", f"{example.party_file}⏎", "⏎")
        await _type(hands, "a", f"{example.boss}⏎", "⏎")
        await _type(hands, "a", f"{example.minion}⏎", "↓3⏎")
        await _type(hands, "n", f"{example.goal_kind}⏎", f"{example.goal}↓↓↓{example.boss}⏎")
        await _type(hands, "t", f"{example.title}⏎", "↑↑")
        await _wait_for_estimate(hands)
        await _save_screen(browser, "prep", hands)

        await _type(hands, "↓-", "N", "⏎", "⏎")
        (encounter,) = set(Path().glob("*.toml")) - {Path(example.spreadsheet).with_suffix(".toml")}
        await _type(hands, f"{example.next_title}⏎", "a", f"{example.next_enemy}⏎", "↓4⏎", "s")

        hands.open(encounter.resolve())
        await hands.settle()
        session = hands.page.session
        session.execute("start")
        while not is_decided(session.state):
            session.execute("auto force")
        assert session.state.winner, "The party has lost, and the guide says that it wins. Choose another SEED."
        await _type(hands, "Q", "#a", f"${example.reward}⇥100⏎", "K", "d7⏎", "M", "⏎")
        await _wait_for_estimate(hands)
        await _save_screen(browser, "campaign", hands)


def _take_pictures():
    example = EXAMPLES[language()]
    hands = Piloted(example.fight, SEED, language=language())
    # Tactics play the three turns before Vera's, so that the log has something to show.
    hands.page.session.played_on(["start", *["auto force"] * 3])
    hands.run(_table, TERMINAL)

    Path(example.folder).mkdir()
    with contextlib.chdir(example.folder):
        guide = _in_language(DOCS / "guide.md").read_text("utf-8")
        (rows,) = re.findall(r"```csv\n(.*?)```", guide, re.DOTALL)
        spreadsheet = Path(example.spreadsheet).resolve()
        spreadsheet.write_text(rows, "utf-8")
        Piloted(requests.Prepare(spreadsheet), SEED, language=language()).run(_campaign, TERMINAL)


def main():
    for code in EXAMPLES:
        set_language(code)
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            # The user's own settings and saves stay out of the pictures.
            for variable in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
                os.environ[variable] = folder
            _take_pictures()


if __name__ == "__main__":
    main()
