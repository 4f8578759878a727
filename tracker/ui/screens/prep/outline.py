"""The list on the prep screen: every entry of the scenario and of what it includes, and then its settings."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tracker.fight.schema.readers import UNREADABLE
from tracker.fight.sheet import Sheet
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.storage.editing.uses import override_of
from tracker.text.describe.definitions import house_rules
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.router.rows import Row, prose
from tracker.ui.screens.prep import actions, combatant_actions, file_dialogs
from tracker.ui.screens.prep.details import detail_rows, entry_summary, entry_title, wrapped_lines
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.screens.prep.sections import SECTIONS, copies_of, entry_name, find_in_section, last_valid_scenario
from tracker.ui.widgets.drawn import Draw


class OutlineRow(NamedTuple):
    """One row of the list, and what the details panel shows while the cursor is on it."""

    # The title of the details panel.
    title: str
    # Choosing it opens the row's editor.
    item: ChoiceItem
    details: Draw
    entry: DraftEntry | None = None


def _combatant_notes(sheet: Sheet) -> list[str]:
    """List ever shorter notes on a combatant. Where and when it begins are the last to go."""
    parts = []
    if sheet.squad:
        parts.append(_("squad"))
    if sheet.player:
        parts.append(_("player"))
    if sheet.side:
        parts.append(sheet.side)
    if sheet.arrives:
        parts.append(_("round {round}").format(round=sheet.arrives))
    elif sheet.away:
        parts.append(_("away"))
    if sheet.zone:
        parts.append(sheet.zone)
    notes = [" · ".join(parts[start:]) for start in range(len(parts))]
    return notes or [""]


def _summary_notes(draft: Draft, entry: DraftEntry) -> list[str]:
    """List ever shorter notes on any other entry. A zone's neighbours are counted where they cannot all be named."""
    if draft.files.faults:
        return [""]
    scenario = last_valid_scenario(draft)
    name = entry_name(draft, entry)
    summary = entry_summary(scenario, entry.section, name)
    if entry.section != "zone" or "↔" not in summary:
        return [summary]
    effect_text = summary.partition("↔")[0]
    zone = find_in_section(scenario, "zone", name)
    return [summary, f"{effect_text}↔ {len(zone.next_to)}"]


def _entry_row(prep: PrepHost, entry: DraftEntry) -> OutlineRow:
    draft = prep.draft
    title = entry_title(last_valid_scenario(draft), entry.section, entry_name(draft, entry))
    title = title.replace(UNREADABLE, "") or "—"
    file_suffix = "" if draft.is_own(entry) else f" · {entry.file.name}"
    heading = _(SECTIONS[entry.section].heading)
    spans = [Span(title)]
    if entry.section == "combatant":
        heading += file_suffix
        notes = [""]
        copies = copies_of(draft, entry)
        if copies:
            count = f" ×{len(copies)}" if len(copies) > 1 else ""
            spans.append(Span(count, "strong"))
            notes = _combatant_notes(copies[0])
    else:
        notes = _summary_notes(draft, entry)
    if draft.files.faults and draft.files.problems_under(entry.path, entry.file):
        asides = [[Span(_("has faults"), "bad")]]
    else:
        asides = [[Span(note, "dim")] for note in notes]
    edit = partial(actions.edit_entry, prep, entry)
    item = ChoiceItem(spans, edit, aside=asides[0], words=entry.name, section=heading, briefs=asides[1:])
    return OutlineRow(title + file_suffix, item, partial(detail_rows, draft, entry), entry)


def _lines_or_placeholder(lines: list[str], placeholder: str, width: int) -> list[Row]:
    return wrapped_lines(lines, width) or prose(placeholder, width, "dim")


def _setting_row(title: str, edit: Callable[[], object], aside: str, lines: list[str], placeholder: str) -> OutlineRow:
    """Build the row of a setting. Its details are `lines`, or the placeholder if there are none."""
    item = ChoiceItem([Span(title)], edit, [Span(aside, "dim")], section=_("Encounter"))
    return OutlineRow(title, item, partial(_lines_or_placeholder, lines, placeholder))


def _setting_rows(prep: PrepHost) -> list[OutlineRow]:
    scenario = last_valid_scenario(prep.draft)
    changed_rules = house_rules(scenario.rules, changed_only=True)
    included = [file.name for file in prep.draft.files.paths[1:]]
    next_files = [scenario.next] if scenario.next else []
    return [
        _setting_row(
            _("Title and notes"),
            partial(actions.edit_title, prep),
            aside="",
            lines=(scenario.notes or "").splitlines(),
            placeholder=_("This scenario has no notes."),
        ),
        _setting_row(
            _("House rules"),
            partial(actions.edit_rules, prep),
            aside=str(len(changed_rules) or ""),
            lines=changed_rules,
            placeholder=_("The rules are as the game is written."),
        ),
        _setting_row(
            _("Allies"),
            partial(actions.edit_allies, prep),
            aside=", ".join(scenario.allies),
            lines=list(scenario.allies),
            placeholder=_("Name two sides or more, and they fight as one team."),
        ),
        _setting_row(
            _("Included files"),
            partial(file_dialogs.pick_include, prep),
            aside=", ".join(included),
            lines=included,
            placeholder=_("Keep the party in a file of its own, and every encounter can include it."),
        ),
        _setting_row(
            _("The next encounter"),
            partial(file_dialogs.pick_next, prep),
            aside=scenario.next or "",
            lines=next_files,
            placeholder=_("Name one, and it opens with the same party when this fight ends."),
        ),
    ]


def _add_combatant_row(prep: PrepHost) -> OutlineRow:
    """Build the row that stands in place of the combatants while there are none."""
    add = partial(combatant_actions.add_combatant, prep)
    item = ChoiceItem([Span(_("Add a combatant"), "strong")], add, section=_("Combatants"))
    return OutlineRow(_("Sheet"), item, partial(_lines_or_placeholder, [], _("Nobody is here yet.")))


def build_outline(prep: PrepHost) -> list[OutlineRow]:
    """Build all the rows of the list, in order."""
    draft = prep.draft
    # A table that only changes an included character is shown as part of that character.
    overrides = {override_of(draft, entry) for entry in draft.entries("combatant")}
    entries = []
    for section in SECTIONS:
        entries += [entry for entry in draft.entries(section) if entry not in overrides]
    rows = [_entry_row(prep, entry) for entry in entries]
    if not any(entry.section == "combatant" for entry in entries):
        rows.insert(0, _add_combatant_row(prep))
    return rows + _setting_rows(prep)
