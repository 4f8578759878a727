"""The list on the prep screen: every table of the scenario and of what it includes, and then its settings."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from tracker.fight.schema.readers import UNREADABLE
from tracker.storage.editing.draft import Draft, DraftEntry
from tracker.storage.editing.uses import override_of
from tracker.text.describe.definitions import house_rules
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.fields.choice_item import ChoiceItem
from tracker.ui.router.rows import Row, prose, wrap
from tracker.ui.screens.prep import actions, file_dialogs
from tracker.ui.screens.prep.details import detail_rows, entry_summary, entry_title
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.screens.prep.sections import SECTIONS, copies_of, entry_name, find_in_section, last_valid_scenario
from tracker.ui.widgets.drawn import Draw


class OutlineRow(NamedTuple):
    title: str
    # Choosing it opens its editor.
    item: ChoiceItem
    details: Draw
    entry: DraftEntry | None = None


def _combatant_spans(draft: Draft, entry: DraftEntry) -> tuple[list[Span], list[str]]:
    """Its count, and ever shorter notes. Where and when it begins are the last to go."""
    copies = copies_of(draft, entry)
    if not copies:
        return [], [""]
    sheet = copies[0]
    when = _("round {round}").format(round=sheet.arrives) if sheet.arrives else sheet.away and _("away")
    parts = (sheet.squad and _("squad"), sheet.player and _("player"), sheet.side, when, sheet.zone)
    about = [each for each in parts if each]
    notes = [" · ".join(about[start:]) for start in range(len(about))]
    return [Span(f" ×{len(copies)}" if len(copies) > 1 else "", "strong")], notes or [""]


def _notes_on(draft: Draft, entry: DraftEntry) -> list[str]:
    """A zone's neighbours are counted where they cannot all be named."""
    scenario = last_valid_scenario(draft)
    name = entry_name(draft, entry)
    whole = "" if draft.files.faults else entry_summary(scenario, entry.section, name)
    if entry.section != "zone" or "↔" not in whole:
        return [whole]
    return [whole, f"{whole.partition('↔')[0]}↔ {len(find_in_section(scenario, 'zone', name).next_to)}"]


def _entry_line(prep: PrepHost, entry: DraftEntry) -> OutlineRow:
    draft = prep.draft
    scenario = last_valid_scenario(prep.draft)
    section = entry.section
    title = entry_title(scenario, section, entry_name(draft, entry))
    heading = _(SECTIONS[section].heading)
    title = title.replace(UNREADABLE, "") or "—"
    if section == "combatant":
        count, about = _combatant_spans(draft, entry)
        heading = heading if draft.is_own(entry) else f"{heading} · {entry.file.name}"
    else:
        count = []
        about = _notes_on(draft, entry)
    is_faulty = draft.files.faults and draft.files.problems_under(entry.path, entry.file)
    aside, *briefs = [[Span(_("has faults"), "bad")]] if is_faulty else [[Span(note, "dim")] for note in about]
    item = ChoiceItem(
        [Span(title), *count], partial(actions.edit, prep, entry), aside, entry.name, heading, briefs=briefs
    )
    shown = title if draft.is_own(entry) else f"{title} · {entry.file.name}"
    return OutlineRow(shown, item, partial(detail_rows, draft, entry), entry)


def _listed(lines: list[str], otherwise: str, width: int) -> list[Row]:
    return [row for line in lines for row in wrap([Span(line)], width, hang=2)] or prose(otherwise, width, "dim")


def _settings(prep: PrepHost) -> Iterator[OutlineRow]:
    scenario = last_valid_scenario(prep.draft)
    notes = (scenario.notes or "").splitlines()
    rules = house_rules(scenario.rules, changed_only=True)
    included = [file.name for file in prep.draft.files.paths[1:]]
    following = [scenario.next] if scenario.next else []
    for title, edit, aside, lines, otherwise in (
        (_("Title and notes"), actions.edit_title, "", notes, _("This scenario has no notes.")),
        (
            _("House rules"),
            actions.edit_rules,
            str(len(rules) or ""),
            rules,
            _("The rules are as the game is written."),
        ),
        (
            _("Included files"),
            file_dialogs.pick_include,
            ", ".join(included),
            included,
            _("Keep the party in a file of its own, and every encounter can include it."),
        ),
        (
            _("The next encounter"),
            file_dialogs.pick_next,
            "".join(following),
            following,
            _("Name one, and it opens with the same party when this fight ends."),
        ),
    ):
        item = ChoiceItem([Span(title)], partial(edit, prep), [Span(aside, "dim")], section=_("Encounter"))
        yield OutlineRow(title, item, partial(_listed, lines, otherwise))


def build_outline(prep: PrepHost) -> list[OutlineRow]:
    draft = prep.draft
    # A table that only changes an included character is shown as part of that character.
    overrides = {override_of(draft, entry) for entry in draft.entries("combatant")}
    entries = [entry for section in SECTIONS for entry in draft.entries(section) if entry not in overrides]
    lines = [_entry_line(prep, entry) for entry in entries]
    if not any(entry.section == "combatant" for entry in entries):
        item = ChoiceItem([Span(_("Add a combatant"), "strong")], partial(actions.add, prep), section=_("Combatants"))
        lines.insert(0, OutlineRow(_("Sheet"), item, partial(_listed, [], _("Nobody is here yet."))))
    return [*lines, *_settings(prep)]
