"""The private parts of Textual that the app leans on, for want of a public way. These fail when one moves."""

import ast
import inspect
import re
from pathlib import Path

import pytest
import textual
from textual.screen import Screen
from textual.scroll_view import ScrollView

import tracker.ui
from tracker.ui.app import TrackerApp
from tracker.ui.input.key_parser import KeyParser
from tracker.ui.router.text_entry import LineInput
from tracker.ui.screens.base import BaseScreen

LIBRARY = Path(textual.__file__).parent


@pytest.mark.parametrize(
    ("ours", "name", "use"),
    [
        (TrackerApp, "_handle_exception", ("message_pump.py", "app._handle_exception(error)")),
        (BaseScreen, "_compositor_refresh", ("screen.py", "self._compositor_refresh()")),
        (LineInput, "_watch_selection", ("reactive.py", 'f"_watch_{name}"')),
        (KeyParser, "feed", ("drivers/win32.py", "parser.feed(")),
        (KeyParser, "tick", ("drivers/win32.py", "parser.tick()")),
    ],
)
def test_what_is_overridden_is_still_there_and_called(ours, name, use):
    own, theirs = (list(inspect.signature(getattr(each, name)).parameters) for each in (ours, ours.__base__))
    assert (own, use[1] in (LIBRARY / use[0]).read_text("utf-8")) == (theirs, True)


@pytest.mark.parametrize("driver", ["linux_driver", "win32"])
def test_the_drivers_still_make_their_parser_by_that_name(driver):
    source = (LIBRARY / f"drivers/{driver}.py").read_text("utf-8")
    assert re.search(r"(?ms)^from textual._xterm_parser import XTermParser$.* parser = XTermParser\(", source)


def test_a_screen_still_keeps_its_bindings_and_dirty_widgets_there():
    assert {"_bindings", "_dirty_widgets"} <= set(vars(Screen()))


def test_a_scroll_view_still_sets_its_bar_by_that_call():
    assert "self._scroll_update(virtual_size)" in inspect.getsource(ScrollView)


def test_nothing_else_is_imported_from_textuals_private_modules():
    trees = (ast.parse(path.read_text("utf-8")) for path in Path(tracker.ui.__file__).parent.rglob("*.py"))
    imports = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    names = {f"{node.module}.{alias.name}" for node in imports for alias in node.names}
    assert {name for name in names if re.match(r"(textual|rich).*\._", name)} == {"textual._xterm_parser.XTermParser"}
