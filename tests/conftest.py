import gc
import os

import pyperclip
import pytest
from hypothesis import HealthCheck, settings

from tracker.errors import Failure
from tracker.text.language.i18n import set_language
from tracker.text.render.glyphs import set_plain_glyphs
from tracker.ui.app_state import AppState

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One worker more than cores, since tests of terminals and browsers spend much of their time waiting."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_finish():
    """The modules and the thousands of collected tests live to the end, so the collector need not keep walking them."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test reads or writes the real settings, saves or working folder."""
    for variable in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    for variable in ("TRACKER_SAVES", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "NO_COLOR"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.chdir(tmp_path)
    set_plain_glyphs(False)
    set_language("en")


@pytest.fixture(autouse=True)
def clipboard(monkeypatch):
    """No test fills the real clipboard. This lists what it would have held."""
    copied = []
    monkeypatch.setattr(pyperclip, "copy", copied.append)
    return copied


@pytest.fixture(autouse=True)
def errors_are_not_swallowed(request, monkeypatch):
    """The app survives its own faults by logging them. In a test they must fail."""

    def raise_it(_catcher, error):
        raise error

    if "logs_errors" not in request.keywords:
        monkeypatch.setattr(AppState, "report", raise_it)
        monkeypatch.setattr(Failure, "__init__", raise_it)
