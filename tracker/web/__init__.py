"""The players' pages. Importing it raises TrackerError without the `serve` extra."""

import os
import shlex
import subprocess
import sys
from importlib.util import find_spec

from tracker.errors import TrackerError
from tracker.messages import Message

_missing = [name for name in ("aiohttp", "ifaddr", "jinja2", "segno") if find_spec(name) is None]
if _missing:
    # pipx and uv leave pip out of the environments that they make.
    _install = [sys.executable, "-m", "pip", "install"]
    _install = _install if find_spec("pip") else ["uv", "pip", "install", "--python", sys.executable]
    _command = (subprocess.list2cmdline if os.name == "nt" else shlex.join)([*_install, *_missing])
    raise TrackerError(Message("This needs the serve extra. To install it, run: {command}", command=_command))
