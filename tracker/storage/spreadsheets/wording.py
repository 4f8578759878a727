"""The account of an import in words, for the command line and the preview."""

from tracker.fight import schema
from tracker.fight.spelling import listed, normalise
from tracker.messages import GearKey, Message, keyword, phrase
from tracker.storage.scenario.unused_skills import skill_word
from tracker.storage.spreadsheets.characters import ColumnUse, Imported, Skipped, UnknownGear
from tracker.storage.spreadsheets.labels import GEAR_LISTS, GROUPS, key_meaning
from tracker.storage.spreadsheets.merging import Change, Merged

PLAYERS_SIDE = Message("party")
_MOST_LINES = 30


def use_text(column: ColumnUse) -> str:
    meaning = column.meaning
    if meaning is None:
        return Message("not taken")
    if meaning.key == "skills" and meaning.member and normalise(meaning.member) not in normalise(column.label):
        return Message("skill: {skill}", skill=skill_word(meaning.member))
    if meaning.member:
        kinds = {"skills": Message("a skill"), "notes": Message("a note")}
        return kinds.get(meaning.key, Message("a counted thing"))
    return key_text(meaning.sheet_key)


def key_text(key: str) -> str:
    return keyword(key, schema.SHEET.words.twin(key))


def _taken_text(column: ColumnUse) -> str:
    if column.meaning and (column.meaning.member or column.meaning != key_meaning(column.label)):
        return phrase([column.label, " (", use_text(column), ")"], "")
    return column.label


def nearest_text(gear: UnknownGear) -> str:
    if not gear.nearest:
        return Message("No defined name is near it.")
    if normalise(gear.name) == normalise(gear.nearest[0]):
        return Message("A weapon has this name.")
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
    for gear in imported.near_items:
        message = Message("{place}: “{name}” is taken as a plain item, with no rules.")
        lines.append(phrase([message.filled(place=gear.place, name=gear.name), nearest_text(gear)]))
    return lines


def _value_text(value: object) -> str:
    if isinstance(value, bool):
        return Message("yes") if value else Message("no")
    if isinstance(value, list):
        return phrase(map(_value_text, value), ", ")
    return "—" if value is None else str(value)


def change_text(change: Change) -> str:
    """Word a change: “credits 206 → 120” or “loses sledgehammer”."""
    if change.key in GEAR_LISTS:
        if change.after is None:
            return Message("loses {thing}", thing=GearKey(change.before))
        if isinstance(change.after, str):
            return Message("gains {thing}", thing=GearKey(change.after))
    label: list[str] = [key_text(change.key)]
    if change.member and change.key in GROUPS:
        label = [GearKey(change.member)]
    elif change.member:
        label.append(GearKey(change.member))
    return phrase([*label, _value_text(change.before), "→", _value_text(change.after)])


def merged_text(merged: Merged) -> str:
    messages = (Message("Added: {names}."), Message("Updated: {names}."), Message("Unchanged: {names}."))
    pairs = zip(messages, merged, strict=True)
    return phrase(message.filled(names=listed(names)) for message, names in pairs if names)
