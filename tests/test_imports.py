"""The contracts in pyproject.toml catch what they are there to catch."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ONLY_FOR_TYPES = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    "


@pytest.mark.parametrize(
    ("module", "line", "contract"),
    [
        ("rules/rolls.py", ONLY_FOR_TYPES + "import tracker.rules.fear", "No circle among modules"),
        ("fight/facts/base.py", "from tracker.fight.facts import FACT_TYPES", "No circle among modules"),
        ("storage/disk/paths.py", "from tracker.text.language.i18n import _", "No catalogue below text"),
        ("analysis/odds/exact.py", "import gettext", "No catalogue below text"),
        ("text/render/glyphs.py", "import tracker.text.grammar.vocabulary.small_words", "Inside text"),
        ("ui/widgets/drawn.py", "import tracker.ui.panels.folding", "Inside ui"),
    ],
)
def test_a_planted_import_breaks_its_contract(module, line, contract):
    for folder in ("tracker", "tools"):
        shutil.copytree(ROOT / folder, folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", ".")
    with Path("tracker", module).open("a", encoding="utf-8") as file:
        file.write(line + "\n")
    call = [sys.executable, "-c", "from importlinter.cli import lint_imports_command as lint; lint()", "--no-cache"]
    report = subprocess.run(call, capture_output=True, encoding="utf-8", env=os.environ | {"COLUMNS": "200"}).stdout
    assert f"{contract} BROKEN" in report
