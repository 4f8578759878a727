"""`tracker run`: play a script with no screen."""

import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from tracker.cli.main import REFUSED, common_options, file_argument, json_option, option, program, say, say_json
from tracker.cli.opening import damaged_save_error, find_file, load_fight, warn
from tracker.cli.report import fight_json
from tracker.errors import CommandError, bad_file
from tracker.fight.agenda import Ask
from tracker.fight.facts.deeds import DiceUnused
from tracker.fight.state import State
from tracker.session import DispatchResult, Session
from tracker.storage.disk.files import MIB, decode, read_bytes
from tracker.storage.saves.save_file import DamagedSave, looks_like_save
from tracker.text.language.i18n import N_, _
from tracker.text.language.translation import translated
from tracker.text.narration import tell, title_of
from tracker.text.narration.questions import agenda_lines, kept_as_plan_text
from tracker.text.players.gm_preview import GmPreview
from tracker.text.render.spans import Paragraph, Span
from tracker.text.reports.changes import changes, mended_lines

MAX_SCRIPT = 64 * MIB


def _lines_of(name: str) -> Iterable[str]:
    too_large = _("A script is at most {most} MiB. Split it.").format(most=MAX_SCRIPT // MIB)
    if name == "-":
        return _piped_lines(too_large)
    return decode(read_bytes(Path(name), MAX_SCRIPT, too_large)).split("\n")


def _piped_lines(too_large: str) -> Iterator[str]:
    """Yield each line as it arrives, so that another program can play move by move."""
    stream = sys.stdin.buffer
    while data := stream.readline(MAX_SCRIPT + 1):
        # In UTF-16 a line does not end at the newline byte, so the rest is read at once.
        if 0 in data or data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            data += stream.read(MAX_SCRIPT)
        if len(data) > MAX_SCRIPT:
            raise bad_file("<stdin>", too_large)
        yield from decode(data).removesuffix("\n").split("\n")
        sys.stdout.flush()


def _open_session(source: Path, save: Path | None) -> Session:
    """Load the fight. If `save` is the source itself it is continued; otherwise it is a new file."""
    if save is not None and save.exists() and save.samefile(source) and looks_like_save(source):
        try:
            session = Session.resume(source)
        except DamagedSave as error:
            raise damaged_save_error(error, source) from None
        warn(session.notices, source)
        return session
    session = load_fight(source)
    if save is not None:
        session.save_to(save, exactly=True)
    return session


def _print_log(session: Session, result: DispatchResult, before: State, narrator: GmPreview) -> None:
    if result.undone is not None:
        say(_("Undone: {command}").format(command=title_of(result.undone)))
    if result.redone is not None:
        say(_("Redone: {command}").format(command=title_of(result.redone)))
    lines = [paragraph for played in result.played for paragraph in narrator.narrate(played)]
    if any(entry.kind == "correction" for entry in result.entries):
        differences = changes(before, session.state) or [Paragraph([Span(_("Nothing else changes."))])]
        lines.append(Paragraph([Span(_("After the correction:"))]))
        lines += [Paragraph(difference.spans, 2) for difference in differences]
    if lines:
        say("\n".join(paragraph.text for paragraph in lines))


class _AgendaPrinter:
    """Prints what is new in the queue and the plans after each line, and all of them at the end."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._lines = agenda_lines(session.state, session.agenda)
        self._has_printed_all = False

    def print_new(self) -> None:
        old = self._lines
        self._lines = agenda_lines(self._session.state, self._session.agenda)
        new = list((Counter(self._lines) - Counter(old)).elements())
        self._has_printed_all = new == self._lines
        if new:
            say("\n".join(new))

    def print_all(self) -> None:
        if self._lines and not self._has_printed_all:
            say("\n".join([_("Still to come:"), *self._lines]))


def _warnings(session: Session, result: DispatchResult, as_json: bool) -> Iterator[str]:
    for handover in result.handovers:
        yield _("Command {step} ({command}) was {old_name}'s, and is now {new_name}'s.").format(**handover._asdict())
    yield from (line.text for line in mended_lines(result.mended))
    for dropped in result.dropped:
        yield _("Dropped: {command}. {reason}").format(command=dropped.line, reason=translated(dropped.error))
    yield from (kept_as_plan_text(session.state, plan) for plan in result.planned)
    if as_json:
        # Without JSON, the log has said this.
        facts = (fact for played in result.played for fact in played.entry.facts)
        unused_dice = ((fact, session.state) for fact in facts if isinstance(fact, DiceUnused))
        yield from (paragraph.text for paragraph in tell(unused_dice))


def _require_saved(session: Session, line_number: int) -> None:
    journal = session.journal
    if journal is not None and journal.save_error:
        message = _("Cannot write line {line} to the save: {cause}. The lines before it are saved.")
        raise bad_file(journal.path, message.format(line=line_number, cause=translated(journal.save_error)))


def _play(session: Session, script: str, lines: Iterable[str], ask: Ask, as_json: bool) -> dict[str, object] | None:
    """Play up to the first refused line, and describe that one."""
    agenda = _AgendaPrinter(session)
    refused: dict[str, object] | None = None
    narrator = GmPreview(session.history)
    for number, line in enumerate(lines, start=1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        before = session.state
        try:
            result = session.run_line(line, ask)
        except CommandError as refusal:
            say(f"{script}:{number}: {translated(refusal)}", to_error=True)
            refused = {"line": number, "code": refusal.code, "reason": translated(refusal)}
            break
        _require_saved(session, number)
        if not as_json:
            _print_log(session, result, before, narrator)
            agenda.print_new()
        for warning in _warnings(session, result, as_json):
            say(f"{script}:{number}: {warning}", to_error=True)
    if not as_json:
        agenda.print_all()
    return refused


@program.command(help=N_("Play a script with no screen and print the log. SCRIPT is a file, or - for standard input."))
@file_argument("source", "SCENARIO-OR-SAVE")
@click.argument("script", type=click.Path(allow_dash=True, readable=False))
@option("--save", type=click.Path(path_type=Path), metavar="FILE", help=N_("A new file, or the save being continued."))
@option(
    "--ask",
    type=click.Choice(["nobody", "chosen", "players", "everyone"], case_sensitive=False),
    default="nobody",
    help=N_(
        "Wait for dice in place of rolling them: the players' attacks, checks and defences (chosen), "
        "all the players' dice, or every die."
    ),
)
@json_option
@common_options
def run(source: str, script: str, save: Path | None, ask: Ask, as_json: bool) -> int:
    path = find_file(source)
    lines = _lines_of(script)
    session = _open_session(path, save)
    script_name = "<stdin>" if script == "-" else script
    try:
        refused = _play(session, script_name, lines, ask, as_json)
    finally:
        session.close()
        if session.journal is not None and save is not None and session.journal.path.resolve() != save.resolve():
            say(_("The fight is now saved in {path}.").format(path=session.journal.path), to_error=True)
    if as_json:
        say_json({**fight_json(session.history), "refused": refused})
    return REFUSED if refused else 0
