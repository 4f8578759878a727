"""Reading a scenario from its files."""

from tracker.storage.scenario.reading import read_scenario

__all__ = ["read_scenario"]
