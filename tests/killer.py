"""Kill a writer 200 times at random moments of play, and check its save each time.

Each writer is a fork, since starting Python so often would take a minute. Forking is safe only with no other
threads, so this runs as a program of its own.
"""

import os
import signal
import time
from pathlib import Path
from random import Random

from tests.generators import play_randomly
from tests.support import cast
from tracker.session import Session
from tracker.storage.save_format import read_save


def acknowledged_before_a_kill(path, random):
    listen, speak = os.pipe()
    if (child := os.fork()) == 0:
        try:
            session = Session.resume(path)
            while True:
                os.write(speak, b"%d " % len(play_randomly(random, session, 1).entries))
        finally:
            os._exit(1)
    os.close(speak)
    with os.fdopen(listen, "rb") as counts:
        first = counts.read(1)
        time.sleep(random.random() / 200)
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL
        return int((first + counts.read()).split()[-1])


if __name__ == "__main__":
    for kill in range(200):
        path = Path(f"{kill // 10}.toml")
        if not path.exists():
            session = Session.new(cast(), kill)
            session.save_to(path)
            session.close()
        last = acknowledged_before_a_kill(path, Random(kill))
        assert last <= len(read_save(path).entries) <= last + 1
    print(f"{kill + 1} kills")
