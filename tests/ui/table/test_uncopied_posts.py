"""A forum post counts as posted only once it has surely left the tracker."""

import pytest

from tests.ui.driving import Hands
from tracker.ui.input.keys import Key


@pytest.mark.parametrize(("closing", "is_posted"), [("⎋", False), ("⏎", True), ("w", True)])
def test_with_no_system_clipboard_the_gm_says_when_it_is_posted(monkeypatch, closing, is_posted):
    monkeypatch.setattr("tracker.ui.table.sharing.post.copy_to_system", lambda text: False)
    hands = Hands().press("nyone⏎")
    hands.page.take_key(Key("ctrl+o"))
    assert "Not counted as posted yet" in hands.shows("overlay", 76, 20)
    hands.press(f"{closing}ytwo⏎").page.take_key(Key("ctrl+o"))
    shown = hands.shows("overlay", 76, 40)
    assert ("“one”" in shown, "“two”" in shown) == (not is_posted, True)
