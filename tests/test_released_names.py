"""Programs import these names, so they stay where they are and keep their parameters."""

import inspect
from importlib import import_module

import pytest

RELEASED = {
    "tracker.cli.main": "",
    "tracker.session.Session": "heading history entries",
    "tracker.session.Waiting": "request before facts",
    "tracker.storage.scenario.read_scenario": "path text variation texts",
    "tracker.storage.save_format.read_save": "path",
    "tracker.text.grammar.parse": "text state history may_be_empty",
    "tracker.text.narration.narrate": "played language",
    "tracker.text.exports.export": "history form for_players only_round summary language faces split",
    "tracker.analysis.odds.odds_of": "state command faces",
    "tracker.analysis.simulation.Simulation": "state seed fights workers pool",
}


@pytest.mark.parametrize("path", RELEASED)
def test_it_imports_from_where_it_did_and_takes_what_it_took(path):
    module, name = path.rsplit(".", 1)
    released = RELEASED[path].split()
    parameters = list(inspect.signature(getattr(import_module(module), name)).parameters.values())
    assert [parameter.name for parameter in parameters[: len(released)]] == released
    assert all(parameter.default is not parameter.empty for parameter in parameters[len(released) :])
