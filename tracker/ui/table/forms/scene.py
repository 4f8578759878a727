"""The forms for the scene: filling a zone's air with a condition, clearing it, and the scenario's events."""

from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.state import State
from tracker.rules import triggers
from tracker.rules.zones import zones_in
from tracker.text.describe.definitions import condition_summary
from tracker.text.describe.situation import when_text
from tracker.text.grammar import write
from tracker.text.language.i18n import _
from tracker.text.language.labels import condition_label, effect_label, team_label
from tracker.text.render.spans import Span
from tracker.ui.fields import NumberField, Option, PickField
from tracker.ui.library import library_conditions
from tracker.ui.panels.events import event_rows
from tracker.ui.router.rows import Row
from tracker.ui.table.context import FormContext, nothing_to_choose
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.forms.list_form import ListField, ListForm
from tracker.ui.table.forms.places import zone_field

_EventCommand = c.Trigger | c.Skip | c.Stop


def _conditions_for_air(scenario: Scenario) -> list[str]:
    """List every condition, first those that a zone, a grenade or an event puts in the air."""
    in_air = {zone.effect for zone in scenario.zone.values()}
    in_air.update(grenade.effect for grenade in scenario.grenade.values())
    for event in scenario.event:
        in_air.update(line.command.condition for line in event.do if isinstance(line.command, c.Fill))
    names = dict.fromkeys([*scenario.condition, *library_conditions(scenario), *keywords.EFFECT])
    return sorted(names, key=lambda name: name not in in_air)


def fill(context: FormContext, old: c.Fill | None = None, zone: str | None = None) -> CommandForm:
    """Make the form that fills a zone's air with a condition. If the `zone` is given, it starts at the condition."""
    state = context.state
    scenario = state.scenario
    if not (old or zones_in(state)):
        raise nothing_to_choose(_("Nobody here is in a zone."))
    names = _conditions_for_air(scenario)
    chosen_zone = zone or None
    chosen_condition = None
    old_rounds = None
    if old is not None:
        chosen_zone = old.zone
        chosen_condition = old.condition
        old_rounds = old.rounds
        names.append(old.condition)
    elif not zone and context.selected is not None:
        chosen_zone = context.someone.sheet.zone

    def describe(name: str) -> list[Span]:
        return [Span(condition_summary(scenario, name), "dim")]

    where = zone_field(state, chosen_zone)
    labels = {name: condition_label(scenario, name) for name in names}
    what = ListField(_("with what"), labels, describe, chosen_condition, key="c")
    rounds = NumberField(_("rounds"), old_rounds, schema.POSITIVE, key="r")
    form = ListForm(context, "fill", [where, what, rounds], lambda: c.Fill(where.value, what.value, rounds.value))
    if zone:
        form.give_focus(what)
    return form


def vent(context: FormContext, old: c.Vent | None = None, zone: str | None = None) -> CommandForm:
    """Make the form that clears a zone's air."""
    state = context.state
    if not state.air:
        raise nothing_to_choose(_("The air is clear everywhere."))
    start = old or c.Vent(zone or next(iter(state.air)), None)
    where = zone_field(state, start.zone)

    def conditions() -> list[Option[str | None]]:
        names = state.air.get(where.value, ())
        return [Option(None, _("all")), *(Option(name, effect_label(state.scenario, name)) for name in names)]

    what = PickField[str | None](_("what"), conditions, start.condition, key="c")
    return ListForm(context, "vent", [where, what], lambda: c.Vent(where.value, what.value))


def hide_zone(context: FormContext, old: c.HideZone) -> CommandForm:
    """Make the form that corrects which zone was hidden or revealed."""
    where = zone_field(context.state, old.zone)
    title = write(old, context.state)
    return ListForm(context, "", [where], lambda: c.HideZone(where.value, old.hidden), title)


def _likeliest_event(state: State) -> str | None:
    """Name the next event that is due, or else the first that has not fired."""
    for coming in triggers.due_items(state):
        if coming.event and not coming.event.side:
            return coming.event.name
    for event in state.scenario.event:
        if not state.firings.get(event.name):
            return event.name
    return None


class TriggerForm(ListForm):
    """The form that fires, skips or stops an event. It lists how each stands, and what the chosen one does."""

    def __init__(
        self, context: FormContext, old: _EventCommand | None = None, kind: type[_EventCommand] = c.Trigger
    ) -> None:
        state = context.state
        if not state.scenario.event:
            raise nothing_to_choose(_("This scenario has no events."))
        names = {event.name: event.name for event in state.scenario.event}
        chosen = old.event if old else _likeliest_event(state)
        self._event = ListField(_("event"), names, self._describe, chosen, key="e")
        choices: dict[type[_EventCommand], str] = {
            c.Trigger: _("fire it now"),
            c.Skip: _("skip its next firing"),
            c.Stop: _("stop it for good"),
        }
        self._kind = PickField(_("to do"), choices, type(old) if old else kind, key="x")
        super().__init__(context, "trigger", [self._event, self._kind], self._event_command, _("Events"))
        self.is_large = True

    def _describe(self, name: str) -> list[Span]:
        event = self.state.scenario.event_named(name)
        return [Span(when_text(self.state, event), "dim")]

    def _event_command(self) -> _EventCommand:
        return self._kind.value(self._event.value)

    def preview(self, width: int, height: int) -> list[Row]:
        event = self.state.scenario.event_named(self._event.value)
        return [*super().preview(width, height), Row(), *event_rows(event, width)][:height]


def end(context: FormContext, old: c.End | None = None) -> CommandForm:
    """Make the form that ends the fight with the GM's word on who has won."""
    state = context.state
    sides: dict[str | None, str] = {None: _("as the fight stands")}
    for combatant in state.roster:
        sides[state.side_of(combatant)] = team_label(state.side_of(combatant))
    winner = PickField[str | None](_("winner"), sides, old.winner if old else None, key="w")
    return ListForm(context, "end", [winner], lambda: c.End(winner.value))
