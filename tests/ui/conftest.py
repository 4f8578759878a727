import math

import pytest

from tracker.ui.widgets import estimate


@pytest.fixture(autouse=True)
def estimate_waits(monkeypatch):
    """It would start a process for every test of the prep screen, and no two pictures would be the same."""
    monkeypatch.setattr(estimate, "SECONDS_AFTER_AN_EDIT", math.inf)


@pytest.fixture
def estimating(estimate_waits, monkeypatch):
    monkeypatch.setattr(estimate, "SECONDS_AFTER_AN_EDIT", 0)
