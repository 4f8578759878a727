"""Kill a writer 200 times at random moments of play, and check its save each time.

Each writer is a fork, since starting Python so often would take a minute. Forking is safe only with no other
threads, so this runs as a program of its own.
"""

import os
import signal
import time
import traceback
import zlib
from contextlib import suppress
from pathlib import Path
from random import Random

import msgspec

from tests.generators import play_randomly, play_with_questions, random_correction
from tests.support import cast
from tracker.errors import CommandError
from tracker.session import Session
from tracker.storage.saves.save_file import read_save


def mark_of(entries):
    return zlib.crc32(msgspec.json.encode(entries[-1:]))


def play_or_correct(random, session):
    if session.history.steps and random.random() < 0.3:
        with suppress(CommandError):
            session.execute(random_correction(random, session.history))
    else:
        play_randomly(random, session, 1)


def acknowledged_before_a_kill(path, random, play):
    listen, speak = os.pipe()
    if (child := os.fork()) == 0:
        try:
            session = Session.resume(path)
            while True:
                play(random, session)
                os.write(speak, b"%d,%d " % (len(session.entries), mark_of(session.entries)))
        finally:
            traceback.print_exc()
            os._exit(1)
    os.close(speak)
    with os.fdopen(listen, "rb") as counts:
        first = counts.read(1)
        time.sleep(random.random() / 200)
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL
        return map(int, (first + counts.read()).split()[-1].split(b","))


if __name__ == "__main__":
    kinds, while_waiting = set(), 0
    for kill in range(200):
        path, is_asked = Path(f"{kill // 10}.toml"), kill // 10 % 2
        if not path.exists():
            session = Session.new(cast(), kill)
            session.save_to(path)
            session.close()
        play = play_with_questions if is_asked else play_or_correct
        last, mark = acknowledged_before_a_kill(path, Random(kill), play)
        save = read_save(path)
        # An answer may let a whole queue run, each command with an entry of its own.
        assert last <= len(save.entries) and (is_asked or len(save.entries) <= last + 1)
        assert mark_of(save.entries[:last]) == mark
        kinds |= {entry.kind for entry in save.entries}
        while_waiting += bool(save.history.agenda.waiting)
    assert {"agenda", "correction"} <= kinds and while_waiting > 5, (kinds, while_waiting)
    print(f"{kill + 1} kills")
