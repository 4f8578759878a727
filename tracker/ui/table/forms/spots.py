"""The form that tells the players of a weak spot, or hides it from them again."""

from tracker.fight.commands import HideSpot
from tracker.fight.state import Combatant
from tracker.rules.spots import spots_found
from tracker.text.language.i18n import _
from tracker.ui.fields import Option, PickField
from tracker.ui.table.context import FormContext, nothing_to_choose
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.forms.people import PeopleField


def _has_spots(combatant: Combatant) -> bool:
    return bool(combatant.sheet.spots)


def weak_spot(context: FormContext, old: HideSpot | None = None) -> CommandForm:
    state = context.state
    first = old.who if old else context.first_matching(_has_spots, _("Nobody has a weak spot.")).id
    who = PeopleField(state, _("who"), [first], among=_has_spots)

    def known() -> list[str]:
        return spots_found(who.first) if who.first else []

    def spots() -> list[Option[str]]:
        """List the spots, first those that are still a secret."""
        names = sorted(who.first.sheet.spots if who.first else (), key=lambda name: name in known())
        return [Option(name, name) for name in names] or [Option("", "—")]

    def changes() -> list[Option[bool]]:
        """List first what would change something."""
        options = [Option(False, _("tell the players")), Option(True, _("hide from the players"))]
        return options[::-1] if spot.value in known() else options

    spot = PickField(_("spot"), spots, state[first].sheet.spot_named(old.spot) if old else None, key="t")
    hides = PickField(_("to do"), changes, old.hidden if old else None, key="x")

    def build() -> HideSpot:
        if not spot.value:
            raise nothing_to_choose(_("{name} has no weak spots.").format(name=state[who.ids[0]].noun))
        return HideSpot(who.ids[0], spot.value, hides.value)

    return CommandForm(context, "reveal", [who, spot, hides], build, _("Weak spot"))
