"""The `read` verb: the deeds in a player's text."""

import sys
from pathlib import Path

from tracker.cli.main import common_options, file_argument, json_option, option, program, say, say_json
from tracker.cli.opening import combatant_for, find_file, load_started_fight
from tracker.storage.disk.files import decode, read_bytes
from tracker.text.language.i18n import N_, _


def _text_of(file: str) -> str:
    """Read no more than the longest post can take in any encoding."""
    from tracker.text.reader.reader import LONGEST_POST, too_long

    most_bytes = 4 * (LONGEST_POST + 2)
    if file == "-":
        return decode(sys.stdin.buffer.read(most_bytes))
    return decode(read_bytes(Path(file), most_bytes, str(too_long())))


@program.command(help=N_("Find the deeds in a player's text, and play nothing. FILE may be - for standard input."))
@file_argument("source", "SCENARIO-OR-SAVE")
@file_argument("file", "FILE")
@option("--for", "name", metavar="NAME", help=N_("The author. By default, whoever is asked or has the turn."))
@json_option
@common_options
def read(source: str, file: str, name: str | None, as_json: bool) -> None:
    from tracker.session.players.written import WrittenTurn

    text = _text_of(file)
    session = load_started_fight(find_file(source))
    turn = WrittenTurn(session, text, combatant_for(session.state, name))
    deeds = []
    lines = []
    for deed in turn.deeds:
        readings = [turn.line_of(deed, reading.command) for reading in deed.readings]
        reasons = [list(reading.reason) for reading in deed.readings]
        deeds.append({"text": deed.text, "readings": readings, "reasons": reasons})
        lines.append(deed.text)
        for number, (line, reason) in enumerate(zip(readings, reasons, strict=True), start=1):
            because = f"  ← {', '.join(reason)}" if reason else ""
            lines.append(f"  {number}. {line}{because}")
    if as_json:
        say_json({"who": session.expected_state[turn.author].name, "deeds": deeds})
    else:
        say("\n".join(lines) or _("There is no deed in this text."))
