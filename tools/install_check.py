"""Play a bundled scenario with an installed program, far from the checkout, and read the save back."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.terminal import Terminal


def play_and_read_back(program):
    with tempfile.TemporaryDirectory() as folder:
        homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), folder)
        with Terminal([program, "play", "checkpoint", "--lang", "ru"], cwd=folder, env=homes) as terminal:
            terminal.wait_for("Подготовка")
            terminal.send("nnq")
            assert terminal.finish() == 0
        (save,) = Path(folder).rglob("saves/*.toml")
        shown = json.loads(subprocess.check_output([program, "show", save, "--json"]))
        assert shown["steps"] == 2
    print(f"installed, played and saved: {program}")


if __name__ == "__main__":
    play_and_read_back(sys.argv[1])
