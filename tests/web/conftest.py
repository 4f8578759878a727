import os
import shutil

import pytest

from tests.web.pages import PHONE


@pytest.fixture
def new_page():
    """Opens a link on a phone of its own. An error in the page's script fails the test."""
    names = (os.environ.get("TRACKER_BROWSER", "chromium"), "chromium-browser", "google-chrome")
    if (program := next(filter(None, map(shutil.which, names)), None)) is None:
        pytest.skip("no browser: install Chromium, or name one in TRACKER_BROWSER, to check the web pages")
    errors = []
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)

        def open_page(link=None):
            page = browser.new_page(viewport=PHONE, is_mobile=True, has_touch=True)
            page.set_default_timeout(30_000)
            page.on("pageerror", lambda error: errors.append(error))
            # Safari on iOS 15 lacks the first. The second counts what a phone would feel.
            page.add_init_script("delete AbortSignal.timeout; window.buzzes = 0; navigator.vibrate = () => ++buzzes")
            # The guard against double taps goes by this clock, and a test taps faster than any finger.
            page.add_init_script("performance.now = ((now) => () => now() * 1000)(performance.now.bind(performance))")
            if link:
                page.goto(link)
            return page

        yield open_page
        browser.close()
    assert errors == []
