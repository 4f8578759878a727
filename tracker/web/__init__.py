"""The players' pages and their server. Importing this package raises TrackerError without the `serve` extra."""

import os
import shlex
import subprocess
import sys
from importlib.util import find_spec

from tracker.errors import TrackerError
from tracker.messages import Message


def _install_command(packages: list[str]) -> str:
    """Write the shell command that installs packages into the running environment."""
    if find_spec("pip"):
        words = [sys.executable, "-m", "pip", "install", *packages]
    else:
        # pipx and uv leave pip out of the environments that they make.
        words = ["uv", "pip", "install", "--python", sys.executable, *packages]
    if os.name == "nt":
        return subprocess.list2cmdline(words)
    return shlex.join(words)


_missing = [name for name in ("aiohttp", "ifaddr", "jinja2", "segno") if find_spec(name) is None]
if _missing:
    _command = _install_command(_missing)
    raise TrackerError(Message("This needs the serve extra. To install it, run: {command}", command=_command))
