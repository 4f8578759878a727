"""The forms about whole sides: placing one in a zone, and making several one team."""

from functools import partial

from tracker.errors import TrackerError
from tracker.fight import schema
from tracker.storage.scenario.sections import ROOT
from tracker.storage.scenario.sides import sides_in
from tracker.text.language.i18n import _
from tracker.text.language.labels import team_label
from tracker.text.language.translation import local_word
from tracker.ui.fields import PickField
from tracker.ui.screens.prep.draft_form import DraftForm, PickerFactory
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.screens.prep.sections import copies_of
from tracker.ui.screens.prep.sheet_edits import edit_sheet, link_sheet_value
from tracker.ui.screens.sheet_editor import sides_and_zones
from tracker.ui.screens.table_fields import TableFields


def _chosen_side(prep: PrepHost) -> str | None:
    """Return the side of the combatant under the cursor, if there is one."""
    entry = prep.chosen
    if entry is None or entry.section != "combatant":
        return None
    copies = copies_of(prep.draft, entry)
    return copies[0].side if copies else None


class SideForm(DraftForm):
    """A form that asks for a zone and a side. It opens on the chosen combatant's side, or else on the first side."""

    is_live = False

    def __init__(self, prep: PrepHost, picking: PickerFactory) -> None:
        scenario = prep.scenario
        sides = {sheet.side: team_label(sheet.side) for sheet in scenario.combatant if sheet.side}
        if not sides:
            raise TrackerError(_("Nobody has a side yet."))
        self._side_field = PickField(local_word(schema.SHEET.words, "side"), sides, _chosen_side(prep))
        suggestions = sides_and_zones(scenario, scenario.combatant)
        link = partial(link_sheet_value, prep.draft)
        table = TableFields(schema.SHEET, {"zone": None}, suggestions, link, required=())
        (self._zone_field,) = table.fields
        super().__init__(prep, _("Place a whole side"), [self._zone_field, self._side_field], table, picking)

    def write(self) -> None:
        draft = self.draft
        names = dict.fromkeys(entry.name for entry in draft.entries("combatant"))
        for name in names:
            # Each entry is looked up afresh, since clearing a zone may take a table out of the file.
            entry = draft.entry_of("combatant", name)
            if entry is None:
                continue
            copies = copies_of(draft, entry)
            if copies and copies[0].side == self._side_field.value:
                edit_sheet(draft, entry, copies[0], {"zone": self._zone_field.value})


class AlliesForm(DraftForm):
    """A form with one field, for the sides that are one team."""

    def __init__(self, prep: PrepHost, picking: PickerFactory) -> None:
        scenario = prep.scenario
        table = TableFields(ROOT, {"allies": scenario.allies}, {"allies": sides_in(scenario)}, required=())
        super().__init__(prep, _("Allies"), table.fields, table, picking)

    def write(self) -> None:
        for key, sides in self.table.changes().items():
            self.draft.set((key,), list(sides or ()) or None)
