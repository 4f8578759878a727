PHONE = {"width": 390, "height": 720}


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"] and not page.locator("img").count()


def is_in_sight(element):
    """It waits for that, and fails the test if it never is."""
    from playwright.sync_api import expect

    expect(element).to_be_in_viewport(ratio=0.98, timeout=30_000)
    return True


def top_of(page, words):
    """Of the log's line with these words, found and measured in one go: the page may change at any moment."""
    line = "[...document.querySelectorAll('#steps p')].find(line => line.textContent.includes(words))"
    return page.evaluate(f"words => {line}.getBoundingClientRect().top", words)


def tap(page, selector):
    """Tap the first such thing in sight, once the last tap has been sent."""
    page.locator(f"body:not(:has(.sending)) :is({selector}) >> visible=true").first.tap(force=True)


def end_turn(page):
    if page.locator("[data-open=end]").count():
        tap(page, "[data-open=end]")
    tap(page, "[data-answer=end]")
