"""`tracker run`: playing a script with no screen."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from tracker.cli.main import REFUSED, common_options, file_argument, json_option, option, program, say, say_json
from tracker.cli.opening import find, load_fight, warn, with_remedy
from tracker.cli.report import fight_json
from tracker.errors import CommandError, bad_file
from tracker.fight.facts.deeds import DiceUnused
from tracker.fight.history import Entry
from tracker.session import Session
from tracker.storage.files import MIB, decode, read_bytes, wide_encoding
from tracker.storage.save_format import DamagedSave, looks_like_save
from tracker.text.i18n import N_, _
from tracker.text.narration import narrate, tell
from tracker.text.translation import translated

MAX_SCRIPT = 64 * MIB


def _lines_of(name: str) -> Iterable[str]:
    too_large = _("A script is at most {most} MiB. Split it.").format(most=MAX_SCRIPT // MIB)
    if name == "-":
        return _piped_lines(too_large)
    return decode(read_bytes(Path(name), MAX_SCRIPT, too_large)).split("\n")


def _piped_lines(too_large: str) -> Iterator[str]:
    """Each line as it arrives, so that another program can play move by move."""
    stream = sys.stdin.buffer
    while data := stream.readline(MAX_SCRIPT + 1):
        if wide_encoding(data):
            data += stream.read(MAX_SCRIPT)
        if len(data) > MAX_SCRIPT:
            raise bad_file("<stdin>", too_large)
        yield from decode(data).removesuffix("\n").split("\n")
        sys.stdout.flush()


def _open(source: Path, save: Path | None) -> Session:
    if save is not None and save.exists() and save.samefile(source) and looks_like_save(source):
        try:
            session = Session.resume(source)
        except DamagedSave as error:
            raise with_remedy(error, source) from None
        warn(session.notices, source)
        return session
    session = load_fight(source)
    if save is not None:
        session.save_to(save, exactly=True)
    return session


def _print_log(session: Session, entry: Entry) -> None:
    if entry.kind == "undo":
        say(_("Undone: {command}").format(command=session.history.undone[-1].entry.command))
    elif entry.kind == "redo":
        say(_("Redone: {command}").format(command=session.history.steps[-1].entry.command))
    else:
        say("\n".join(paragraph.text for paragraph in narrate(session.history.steps[-1])))


def _play(session: Session, script: str, lines: Iterable[str], as_json: bool) -> dict[str, object] | None:
    """Play up to the first refused line, and describe that one."""
    for number, line in enumerate(lines, start=1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        try:
            entry = session.execute(line)
        except CommandError as refusal:
            say(f"{script}:{number}: {translated(refusal)}", to_error=True)
            return {"line": number, "code": refusal.code, "reason": translated(refusal)}
        if session.journal is not None and session.journal.save_error:
            message = _("Cannot write line {line} to the save: {cause}. The lines before it are saved.")
            raise bad_file(
                session.journal.path, message.format(line=number, cause=translated(session.journal.save_error))
            )
        if not as_json:
            _print_log(session, entry)
            continue
        for unused in tell((fact, session.state) for fact in entry.facts if isinstance(fact, DiceUnused)):
            say(f"{script}:{number}: {unused.text}", to_error=True)
    return None


@program.command(help=N_("Play a script with no screen and print the log. SCRIPT is a file, or - for standard input."))
@file_argument("source", "SCENARIO-OR-SAVE")
@click.argument("script", type=click.Path(allow_dash=True, readable=False))
@option("--save", type=click.Path(path_type=Path), metavar="FILE", help=N_("A new file, or the save being continued."))
@json_option
@common_options
def run(source: str, script: str, save: Path | None, as_json: bool) -> int:
    path = find(source)
    lines = _lines_of(script)
    session = _open(path, save)
    try:
        refused = _play(session, "<stdin>" if script == "-" else script, lines, as_json)
    finally:
        session.close()
    if as_json:
        say_json({**fight_json(session.history), "refused": refused})
    return REFUSED if refused else 0
