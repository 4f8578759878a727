"""Every save that a released version wrote still opens whole. The files in tests/saves are never regenerated."""

import json
import shutil
from pathlib import Path

import pytest

from tracker.cli.report import fight_json
from tracker.fight.facts import FACT_TYPES
from tracker.session import Session
from tracker.storage.save_format import read_save
from tracker.text.narration import narrate

SAVES = sorted((Path(__file__).parents[1] / "saves").glob("*.toml"))


def holds(found, wanted):
    """Later versions may add keys, and change none."""
    if isinstance(wanted, dict):
        return all(key in found and holds(found[key], value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(holds, found, wanted))
    return found == wanted


@pytest.mark.parametrize("save", SAVES, ids=lambda path: path.stem)
def test_it_opens_as_it_was_left_and_plays_on(save):
    session = Session.resume(Path(shutil.copy(save, "copy.toml")))
    assert session.notices == []
    assert holds(fight_json(session.history), json.loads(save.with_suffix(".json").read_text("utf-8")))
    assert all(map(narrate, session.history.steps))
    session.execute("undo")
    session.close()
    assert Session.resume(Path("copy.toml")).state == session.state


def test_together_they_hold_every_kind_of_fact():
    """So no fact can be renamed unnoticed. A new kind of fact needs a new save here."""
    held = {type(fact) for save in SAVES for entry in read_save(save).entries for fact in entry.facts}
    assert set(FACT_TYPES) - held == set()


def test_the_sample_is_a_finished_fight():
    sample = read_save(Path(__file__).parents[2] / "saves/sample.toml")
    assert (sample.history.state.ended, sample.notices) == (True, [])
