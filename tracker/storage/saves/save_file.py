"""Read a save: a heading, and then a table for each entry, closed by a table that holds its checksum."""

import gc
import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
import tomli
import tomli_w
from msgspec.structs import replace

from tracker.errors import BadFile, Fault, bad_file
from tracker.fight.history import Entry, History
from tracker.fight.kinds import UNARMED, Data
from tracker.fight.scenario import Scenario
from tracker.fight.schema.linking import is_undefined
from tracker.fight.schema.mentions import mentions_in
from tracker.messages import Message
from tracker.storage.disk.files import MIB, decode_torn, read_bytes
from tracker.storage.saves.entries import checksum, entry_from, from_table, to_table
from tracker.storage.saves.origins import with_folder, without_folder

FORMAT = 2
MAX_SAVE = 256 * MIB

_PREAMBLE = "# A saved fight. Open it with: tracker play FILE\n"
CLOSING_TABLE = re.compile(r'^\[step\.(\d+)\.end\]\n(?:(?!sum)\w+ = .+\n)*sum = "[0-9a-f]{8}"[ \t]*\n?', re.MULTILINE)
_FORMAT_LINE = re.compile(r"^format *= *(\d{1,9})\s*$", re.MULTILINE)


class Heading(Data, frozen=True):
    """The start of a save: all that is needed to open the fight, before any command."""

    format: int
    date: datetime
    seed: int
    scenario: Scenario
    # It was kept from a simulation, so it is no part of a campaign.
    simulated: bool = False


@dataclass
class Save:
    """All that could be read of a save."""

    heading: Heading
    history: History
    entries: list[Entry]
    # The text up to the end of the last complete entry.
    text: str
    notices: list[str] = field(default_factory=list)
    # Whether the file holds just those bytes, perhaps with a torn entry after them.
    is_verbatim: bool = True


class DamagedSave(BadFile):
    """Damage before the last entry. `intact` is the fight up to there."""

    def __init__(self, fault: Fault, intact: Save) -> None:
        super().__init__([fault])
        self.intact = intact


def heading_text(heading: Heading) -> str:
    table = to_table(replace(heading, scenario=without_folder(heading.scenario)))
    closing = {"step": {"0": {"end": {"sum": checksum(table["scenario"])}}}}
    return f"{_PREAMBLE}{tomli_w.dumps(table)}\n{tomli_w.dumps(closing)}"


def upgrade_format(text: str) -> str:
    """Mark an older save as one of this format. Nothing else changes, since format 2 only adds to an entry."""
    return _FORMAT_LINE.sub(lambda match: match[0].replace(match[1], str(FORMAT)), text, count=1)


def looks_like_save(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = decode_torn(file.read(2048))
    except (OSError, ValueError):
        return False
    if start.startswith(_PREAMBLE[:16]):
        return True
    return bool(_FORMAT_LINE.search(start) and re.search(r"(?m)^seed *=", start))


def read_save(path: Path) -> Save:
    """Read a save. Raises DamagedSave if only part of the fight can be rescued, and BadFile if none can."""
    data = read_bytes(path, MAX_SAVE, _too_large())
    # Reading makes no cycles, and the collector's passes over a long fight would grow faster than the fight.
    gc.disable()
    try:
        save = parse_save(decode_torn(data), str(path))
    finally:
        gc.enable()
    save.is_verbatim = data.startswith(save.text.encode())
    return save


def parse_save(text: str, file: str) -> Save:
    """Parse a save's text. A last entry that a crash cut off is dropped, with a notice."""
    _require_known_format(text, file)
    complete = _complete_part(text)
    if not complete:
        raise bad_file(file, Message("This is not a save, or its beginning is cut off. Name a saved fight."))
    save, fault = _parse_until_fault(complete, file)
    rest = text[len(save.text) :]
    if not rest.strip():
        return save
    if _is_one_torn_entry(rest, len(save.entries) + 1, is_closed=fault is not None):
        if any(line.strip() and not line.startswith("#") for line in rest.split("\n")):
            save.notices.append(Message("The last entry was cut off in mid-write, and is dropped."))
        return save
    line, detail = fault or (_next_text_line(text, len(save.text)), Message("an entry is not closed"))
    message = Message("The save is damaged here: {detail}. Entries before it that are whole: {count}.")
    raise DamagedSave(Fault(file, line, message.filled(detail=detail, count=len(save.entries))), save)


def _require_known_format(text: str, file: str) -> None:
    match = _FORMAT_LINE.search(text[:2048])
    if match and int(match[1]) > FORMAT:
        message = Message(
            "A newer tracker wrote this save (format {found}; this one reads up to {known}). Update the tracker."
        )
        raise bad_file(file, message.filled(found=match[1], known=FORMAT), _line_at(text, match.start()))


def refresh_save(save: Save, path: Path) -> Save:
    """Return the save as it is now. If the file has only grown, just the new part is parsed, into `save` itself."""
    text = decode_torn(read_bytes(path, MAX_SAVE, _too_large()))
    if text.startswith(save.text) and _add_new_entries(save, text[len(save.text) :]):
        return save
    return parse_save(text, str(path))


def _add_new_entries(save: Save, appended: str) -> bool:
    """Add the complete entries in an appended text. Return False if one of them is at fault."""
    # A table is looked for only after a line break.
    new_text = _complete_part("\n" + appended)[1:]
    try:
        steps = tomli.loads(new_text).get("step", {})
        for _step in steps:
            if _add_entry(save, steps[str(len(save.entries) + 1)]):
                return False
    except (tomli.TOMLDecodeError, KeyError, AttributeError):
        return False
    save.text += new_text
    return True


def _too_large() -> str:
    return Message("A save is at most {most} MiB. This is not one the tracker wrote.", most=MAX_SAVE // MIB)


def _is_one_torn_entry(rest: str, number: int, is_closed: bool) -> bool:
    """Say whether the rest of a save is just the entry with this number, partly written.

    An entry that reached its closing table is torn only if a power cut left a hole of zeros in it.
    """
    numbers = set(re.findall(r"(?m)^\[+step\.(\d+)[.\]]", rest))
    return numbers <= {str(number)} and (not is_closed or "\x00" in rest)


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _next_text_line(text: str, offset: int) -> int:
    """Return the number of the line on which the text goes on after this offset."""
    return _line_at(text, len(text) - len(text[offset:].lstrip()))


def _complete_part(text: str) -> str:
    """Return the text up to the end of the last closing table."""
    end = len(text)
    while (end := text.rfind("\n[step.", 0, end)) >= 0:
        closing = CLOSING_TABLE.match(text, end + 1)
        if closing:
            return text[: closing.end()]
    return ""


def _parse_until_fault(text: str, file: str) -> tuple[Save, tuple[int, str] | None]:
    """Return the fight up to the first fault, and that fault's line and message if there is one."""
    try:
        document = tomli.loads(text)
    except (tomli.TOMLDecodeError, RecursionError, ValueError) as error:
        line = getattr(error, "lineno", 1)
        offset = getattr(error, "pos", 0)
        before = _complete_part(text[: min(offset, len(text) - 2)])
        if not before:
            raise _heading_damaged(file, Message("it is not valid TOML"), line) from None
        save, earlier = _parse_until_fault(before, file)
        return save, earlier or (line, Message("it is not valid TOML"))
    steps = document.pop("step", None)
    if not isinstance(steps, dict):
        steps = {}
    save = _read_heading(document, steps, text, file)
    for number in range(1, len(steps)):
        detail = _add_entry(save, steps.get(str(number)))
        if detail:
            closing = next(match for match in CLOSING_TABLE.finditer(text) if int(match.group(1)) >= number - 1)
            save.text = text[: closing.end()]
            return save, (_next_text_line(text, closing.end()), detail)
    return save, None


def _heading_damaged(file: str, detail: str, line: int | None = None) -> BadFile:
    message = Message("The save's scenario is damaged: {detail}. Mend it in an editor, or restore a copy.")
    return bad_file(file, message.filled(detail=detail), line)


def _read_heading(document: dict[str, Any], steps: dict[str, Any], text: str, file: str) -> Save:
    """Return the save with no entries yet. Raises BadFile."""
    try:
        heading = from_table(document, Heading)
        heading = replace(heading, scenario=with_folder(heading.scenario, Path(file)))
        _check_references(heading.scenario)
        save = Save(heading, History(heading.scenario), [], text)
        if steps["0"]["end"]["sum"] != checksum(document["scenario"]):
            save.notices.append(Message("The scenario inside this save has been edited since it was written."))
    except msgspec.ValidationError as error:
        raise _heading_damaged(file, str(error), _line_of_field(text, str(error))) from None
    except (LookupError, TypeError) as error:
        raise _heading_damaged(file, Message("it refers to {name}, which it lacks", name=error)) from None
    return save


def _line_of_field(text: str, complaint: str) -> int | None:
    """Find the first line that sets the field which msgspec's error names."""
    named = re.search(r"unknown field `([^`]+)`|\.(\w+)`$", complaint)
    if named is None:
        return None
    field_name = named[1] or named[2]
    match = re.search(rf"(?m)^\W*{re.escape(field_name)}\b", text)
    return _line_at(text, match.end()) if match else None


def _check_references(scenario: Scenario) -> None:
    """Raises KeyError where a hand edit has left a sheet with gear or an owner that is not there."""
    owners = {sheet.name: sheet.owner for sheet in scenario.combatant}
    for sheet in (*scenario.combatant, *scenario.template.values(), *scenario.library.values()):
        for mention in mentions_in(sheet):
            if is_undefined(mention, scenario):
                raise KeyError(mention.name)
    if UNARMED not in scenario.weapon:
        raise KeyError(UNARMED)
    # Walk up each chain of owners. A missing owner, or one met twice, is not there to pop.
    for owner in filter(None, owners.values()):
        unvisited = dict(owners)
        link: str | None = owner
        while link is not None:
            link = unvisited.pop(link)


def _add_entry(save: Save, table: Any) -> str | None:
    """Add an entry to the fight, or say what is wrong with it."""
    end = table.pop("end", None) if isinstance(table, dict) else None
    if not isinstance(end, dict):
        return Message("an entry is missing or not closed")
    if end.get("sum") != checksum(table):
        return Message("an entry does not match its checksum")
    try:
        entry = entry_from(table, len(save.entries) + 1, save.history.agenda)
        save.history.add(entry)
    except (ValueError, LookupError):
        return Message("an entry does not fit the fight before it")
    save.entries.append(entry)
    return None
