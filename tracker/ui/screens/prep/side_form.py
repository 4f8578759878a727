"""Placing a whole side in a zone at once."""

from functools import partial

from tracker.errors import TrackerError
from tracker.fight import schema
from tracker.text.language.i18n import _
from tracker.text.language.labels import team_label
from tracker.text.language.translation import local_word
from tracker.ui.fields import PickField
from tracker.ui.screens.prep.draft_form import DraftForm, PickerFactory
from tracker.ui.screens.prep.host import PrepHost
from tracker.ui.screens.prep.sections import copies_of
from tracker.ui.screens.prep.sheet_form import edit_sheet, link_sheet_value
from tracker.ui.screens.sheet_editor import places_of
from tracker.ui.screens.table_fields import TableFields


class SideForm(DraftForm):
    is_live = False

    def __init__(self, prep: PrepHost, picking: PickerFactory) -> None:
        """It opens on the chosen one's side, or else the first."""
        draft = prep.draft
        scenario = prep.scenario
        sides = {sheet.side: team_label(sheet.side) for sheet in scenario.combatant if sheet.side}
        if not sides:
            raise TrackerError(_("Nobody has a side yet."))
        chosen = copies_of(draft, prep.chosen) if prep.chosen and prep.chosen.section == "combatant" else []
        self._side = PickField(local_word(schema.SHEET.words, "side"), sides, chosen[0].side if chosen else None)
        places = places_of(scenario, scenario.combatant)
        table = TableFields(schema.SHEET, {"zone": None}, places, partial(link_sheet_value, draft), required=())
        (self._zone,) = table.fields
        super().__init__(prep, _("Place a whole side"), [self._zone, self._side], table, picking)

    def write(self) -> None:
        draft = self.draft
        for name in dict.fromkeys(entry.name for entry in draft.entries("combatant")):
            # Each is looked up afresh, since clearing a zone may take a table out of the file.
            entry = draft.entry_of("combatant", name)
            if entry and (copies := copies_of(draft, entry)) and copies[0].side == self._side.value:
                edit_sheet(draft, entry, copies[0], {"zone": self._zone.value})
