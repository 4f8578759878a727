"""The private parts of Textual that the app leans on, for want of a public way. These fail when one moves."""

import ast
import importlib
import inspect
import pkgutil
import re
from functools import cache
from pathlib import Path

import pytest
import textual
from textual.screen import Screen
from textual.scroll_view import ScrollView
from textual.widgets import OptionList

import tracker.ui
from tracker.ui.app import TrackerApp
from tracker.ui.input.key_parser import KeyParser
from tracker.ui.router.text_entry import LineInput
from tracker.ui.screens.base import BaseScreen

LIBRARY = Path(textual.__file__).parent
# Each has a test below.
PRIVATE_PARTS = {
    "_bindings",
    "_compositor_refresh",
    "_dirty_widgets",
    "_handle_exception",
    "_index_to_line",
    "_on_timer_update",
    "_scroll_update",
    "_update_lines",
    "_watch_selection",
}
NAMED_TUPLE_PARTS = {"_asdict", "_fields", "_make", "_replace"}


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


def test_a_screen_still_lays_itself_out_by_that_call():
    assert list(inspect.signature(Screen._on_timer_update).parameters) == ["self"]
    assert "self._refresh_layout(" in inspect.getsource(Screen._on_timer_update)


def test_a_scroll_view_still_sets_its_bar_by_that_call():
    assert "self._scroll_update(virtual_size)" in inspect.getsource(ScrollView)


def test_an_option_list_still_lays_out_its_lines_by_that_call_and_keeps_their_places_there():
    assert list(inspect.signature(OptionList._update_lines).parameters) == ["self"]
    assert "self._update_lines()" in inspect.getsource(OptionList)
    assert OptionList()._index_to_line == {}


def is_private(name):
    return name.startswith("_") and not name.startswith("__")


def is_self(node):
    return isinstance(node, ast.Name) and node.id in ("self", "cls")


def is_textuals(kind):
    return kind.__module__.startswith("textual.")


def targets_of(line):
    if isinstance(line, ast.AnnAssign):
        return [line.target]
    return line.targets if isinstance(line, ast.Assign) else []


@cache
def tree_of(module):
    return ast.parse(inspect.getsource(importlib.import_module(module)))


@cache
def private_parts_of(kind):
    """Those that the class's own text defines, or reaches through `self`."""
    names = set()
    for node in tree_of(kind.__module__).body:
        if isinstance(node, ast.ClassDef) and node.name == kind.__name__:
            names |= {each.name for each in node.body if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef)}
            names |= {each.attr for each in ast.walk(node) if isinstance(each, ast.Attribute) and is_self(each.value)}
            names |= {each.id for line in node.body for each in targets_of(line) if isinstance(each, ast.Name)}
    return set(filter(is_private, names))


def our_modules():
    return ["tracker.ui", *(each.name for each in pkgutil.walk_packages(tracker.ui.__path__, "tracker.ui."))]


def private_parts_inherited():
    """A name of ours that happens to be one of Textual's is found too, as it would replace theirs."""
    found = set()
    for module in our_modules():
        for _name, kind in inspect.getmembers(importlib.import_module(module), inspect.isclass):
            bases = list(filter(is_textuals, kind.__mro__))
            if kind.__module__ != module or not bases:
                continue
            ours = [each for each in kind.__mro__ if each.__module__.startswith("tracker.")]
            written = {name for each in ours for name in private_parts_of(each)}
            found |= written & {name for base in bases for name in private_parts_of(base)}
    return found


def private_parts_of_other_objects():
    nodes = [node for module in our_modules() for node in ast.walk(tree_of(module))]
    names = {node.attr for node in nodes if isinstance(node, ast.Attribute) and not is_self(node.value)}
    our_methods = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    return set(filter(is_private, names)) - our_methods - NAMED_TUPLE_PARTS


def test_no_other_private_part_is_used():
    assert private_parts_inherited() | private_parts_of_other_objects() == PRIVATE_PARTS


def test_nothing_else_is_imported_from_textuals_private_modules():
    trees = map(tree_of, our_modules())
    imports = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    names = {f"{node.module}.{alias.name}" for node in imports for alias in node.names}
    assert {name for name in names if re.match(r"(textual|rich).*\._", name)} == {"textual._xterm_parser.XTermParser"}
