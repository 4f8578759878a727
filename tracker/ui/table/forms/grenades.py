"""The forms for grenades: one that a combatant throws, and a blast that the GM sets off."""

from typing import Any

from tracker.fight import commands as c
from tracker.fight.state import Combatant, State
from tracker.rules.offers.likeliest import likeliest_targets
from tracker.rules.offers.listing import offer_of
from tracker.text.language.i18n import _
from tracker.text.language.labels import item_label
from tracker.ui.fields import Option, PickField
from tracker.ui.table.context import FormContext, nothing_to_choose
from tracker.ui.table.forms.base import CommandForm, ModifierField
from tracker.ui.table.forms.list_form import ListForm
from tracker.ui.table.forms.people import ActorField, PeopleField, groups_of
from tracker.ui.table.forms.places import zone_field


class _TargetFields:
    """The fields for where a grenade goes. A cloud goes into a zone, and any other grenade at combatants."""

    def __init__(self, state: State, start: c.Throw | c.Blast, grenade: PickField[str]) -> None:
        def goes_into_zone() -> bool:
            return state.scenario.grenade[grenade.value].kind == "cloud" and bool(self.zone.options())

        self.people = PeopleField(
            state,
            _("at"),
            start.targets,
            many=True,
            is_shown=lambda: not goes_into_zone(),
            selectors=start.groups.get("targets"),
        )
        first_target_zone = next((state[who].sheet.zone for who in start.targets), None)
        self.zone = zone_field(state, start.zone or first_target_zone, goes_into_zone)
        self.mod = ModifierField(start.mod)
        # Nothing is rolled for a cloud.
        self.mod.is_shown = lambda: self.mod.entered or not goes_into_zone()

    @property
    def arguments(self) -> dict[str, Any]:
        """The command's keyword arguments for its target."""
        if self.zone.is_shown():
            return {"targets": (), "zone": self.zone.value}
        return {"targets": self.people.ids, "groups": groups_of(targets=self.people)}


def _grenade_options(state: State, thrower: Combatant) -> list[Option[str]]:
    """List the thrower's grenades with how many are left, the used-up kinds last."""
    items = thrower.items
    keys = sorted(thrower.sheet.grenades or state.scenario.grenade, key=lambda key: not items.get(key))
    return [Option(key, f"{item_label(state.scenario, key)} ({items.get(key, 0)})") for key in keys]


def _likeliest_throw(state: State, thrower: Combatant) -> c.Throw:
    if not thrower.sheet.grenades:
        raise nothing_to_choose(_("{name} carries no grenades.").format(name=thrower.noun))
    first_grenade = _grenade_options(state, thrower)[0].value
    return c.Throw(first_grenade, likeliest_targets(offer_of(state, thrower, "throw", first_grenade)))


class ThrowForm(ListForm):
    """The form for throwing a grenade."""

    def __init__(self, context: FormContext, old: c.Throw | None = None) -> None:
        state = context.state
        actor = ActorField(context, old)
        start = old or _likeliest_throw(state, actor.combatant)
        grenade = PickField(_("grenade"), lambda: _grenade_options(state, actor.combatant), start.grenade, key="g")
        target = _TargetFields(state, start, grenade)
        self._zone = target.zone
        self._is_new = old is None

        def build() -> c.Throw:
            return c.Throw(grenade.value, by=actor.by, mod=target.mod.value, **target.arguments)

        super().__init__(context, "throw", [target.people, target.zone, grenade, target.mod, actor], build)

    def _may_be_a_slip(self) -> bool:
        """A list always has a zone marked, even where every enemy stands among friends."""
        is_zone_a_guess = self._is_new and bool(self._zone.is_shown()) and not self._zone.was_picked
        return is_zone_a_guess or super()._may_be_a_slip()


def blast(context: FormContext, old: c.Blast | None = None) -> CommandForm:
    scenario = context.state.scenario
    if not scenario.grenade:
        raise nothing_to_choose(_("This scenario defines no grenades."))
    start = old or c.Blast("", (context.someone.id,))
    labels = {key: item_label(scenario, key) for key in scenario.grenade}
    grenade = PickField(_("grenade"), labels, start.grenade, key="g")
    target = _TargetFields(context.state, start, grenade)

    def build() -> c.Blast:
        return c.Blast(grenade.value, mod=target.mod.value, **target.arguments)

    return ListForm(context, "blast", [target.people, target.zone, grenade, target.mod], build)
