"""The real program in a pseudo-terminal."""

import os
import select
import struct
import subprocess
import time

import pyte
import pytest

pty, fcntl, termios = map(pytest.importorskip, ("pty", "fcntl", "termios"))


class Terminal:
    def __init__(self, command, size=(80, 24), env=(), **options):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self.output = b""
        self._fed = 0
        self.started = time.perf_counter()
        inherited = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=slave,
            stdout=slave,
            stderr=slave,
            start_new_session=True,
            env={**inherited, "TERM": "xterm-256color", "COLORTERM": "truecolor", **dict(env)},
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
            **options,
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
            self.master = None

    def send(self, keys):
        os.write(self.master, keys.encode())

    def read(self, timeout):
        """Whatever arrives within the time; nothing once the program has gone."""
        try:
            data = os.read(self.master, 1 << 16) if select.select([self.master], [], [], timeout)[0] else b""
        except OSError:
            data = b""
        self.output += data
        return data

    @property
    def text(self):
        self._stream.feed(self.output[self._fed :])
        self._fed = len(self.output)
        return "\n".join(self._screen.display)

    def wait_for(self, text, patience=60):
        deadline = time.monotonic() + patience
        while text not in self.text:
            has_gone = self.process.poll() is not None
            assert (self.read(0.05) or not has_gone) and time.monotonic() < deadline, f"no {text!r} in\n{self.text}"

    def finish(self, patience=60):
        deadline = time.monotonic() + patience
        while self.read(0.05) or self.process.poll() is None:
            assert time.monotonic() < deadline, f"still running:\n{self.text}"
        return self.process.returncode
