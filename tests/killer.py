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


def last_entry_checksum(entries):
    return zlib.crc32(msgspec.json.encode(entries[-1:]))


def play_or_correct(random, session):
    if session.history.steps and random.random() < 0.3:
        with suppress(CommandError):
            session.execute(random_correction(random, session.history))
    else:
        play_randomly(random, session, 1)


def acknowledged_before_a_kill(path, random, play):
    """Play in a child until it is killed. Return the last count of entries that it reported, and their checksum."""
    read_end, write_end = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            session = Session.resume(path)
            while True:
                play(random, session)
                os.write(write_end, b"%d,%d " % (len(session.entries), last_entry_checksum(session.entries)))
        finally:
            traceback.print_exc()
            os._exit(1)
    os.close(write_end)
    with os.fdopen(read_end, "rb") as reports:
        # Wait until the child has begun to play.
        first_byte = reports.read(1)
        time.sleep(random.random() / 200)
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL
        last_report = (first_byte + reports.read()).split()[-1]
        return map(int, last_report.split(b","))


if __name__ == "__main__":
    kinds = set()
    while_waiting = 0
    for kill in range(200):
        fight = kill // 10
        path = Path(f"{fight}.toml")
        has_questions = fight % 2
        if not path.exists():
            session = Session.new(cast(), kill)
            session.save_to(path)
            session.close()
        play = play_with_questions if has_questions else play_or_correct
        last, checksum = acknowledged_before_a_kill(path, Random(kill), play)
        save = read_save(path)
        # An answer may let a whole queue run, each command with an entry of its own.
        assert last <= len(save.entries) and (has_questions or len(save.entries) <= last + 1)
        assert last_entry_checksum(save.entries[:last]) == checksum
        kinds |= {entry.kind for entry in save.entries}
        while_waiting += bool(save.history.agenda.waiting)
    assert {"agenda", "correction"} <= kinds and while_waiting > 5, (kinds, while_waiting)
    print(f"{kill + 1} kills")
