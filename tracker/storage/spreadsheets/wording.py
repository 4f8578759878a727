"""The account of an import in words, for the command line and the preview."""

from tracker.fight import schema
from tracker.fight.spelling import listed
from tracker.messages import Message, keyword, phrase
from tracker.storage.spreadsheets.characters import ColumnUse, Imported, Skipped, UnknownGear
from tracker.storage.spreadsheets.merging import Merged

PLAYERS_SIDE = Message("party")
_MOST_LINES = 30


def use_text(column: ColumnUse) -> str:
    meaning = column.meaning
    if meaning is None:
        return Message("not taken")
    if meaning.member:
        kinds = {"skills": Message("a skill"), "notes": Message("a note")}
        return kinds.get(meaning.key, Message("a counted thing"))
    key = meaning.sheet_key
    return keyword(key, schema.SHEET.words.twin(key))


def _taken_text(column: ColumnUse) -> str:
    if column.meaning and column.meaning.member:
        return phrase([column.label, " (", use_text(column), ")"], "")
    return column.label


def nearest_text(gear: UnknownGear) -> str:
    if not gear.nearest:
        return Message("No defined name is near it.")
    return Message("Nearest: {names}.", names=listed(gear.nearest))


def account_lines(imported: Imported, skipped_tabs: list[Skipped]) -> list[str]:
    """Say what was taken, and name all that was not."""
    lines: list[str] = []
    taken = dict.fromkeys(_taken_text(column) for column in imported.columns if column.meaning)
    if taken:
        lines.append(Message("Columns taken: {labels}.", labels=phrase(taken, ", ")))
    for column in imported.columns:
        if column.meaning is None:
            lines.append(Message("{place}: the column “{label}” is left out.", place=column.place, label=column.label))
    skipped = [*skipped_tabs, *imported.skipped]
    for line in skipped[:_MOST_LINES]:
        lines.append(Message("{place}: skipped, as it is no character: {text}", place=line.place, text=line.text))
    if len(skipped) > _MOST_LINES:
        lines.append(Message("Other lines skipped: {count}.", count=len(skipped) - _MOST_LINES))
    for gear in imported.unknown_gear:
        message = Message("{place}: “{name}” is not defined, and is left off the sheet.")
        lines.append(phrase([message.filled(place=gear.place, name=gear.name), nearest_text(gear)]))
    return lines


def merged_text(merged: Merged) -> str:
    messages = (Message("Added: {names}."), Message("Updated: {names}."), Message("Unchanged: {names}."))
    pairs = zip(messages, merged, strict=True)
    return phrase(message.filled(names=listed(names)) for message, names in pairs if names)
