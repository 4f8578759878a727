"""The forms for the place and the plot: a zone's air, and events."""

from collections.abc import Callable

from tracker.fight import commands as c
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.state import State
from tracker.rules import events
from tracker.rules.space import zones_in
from tracker.text.describe.definitions import condition_summary
from tracker.text.describe.situation import when_text
from tracker.text.language.i18n import _
from tracker.text.language.labels import condition_label, effect_label
from tracker.text.render.spans import Span, joined
from tracker.ui.library import library_conditions
from tracker.ui.panels.events import event_rows
from tracker.ui.panels.zones import air_spans, people_in
from tracker.ui.router.fields import Number, Option, Pick
from tracker.ui.router.rows import Row
from tracker.ui.table.context import FormContext, nothing_to_choose
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.forms.list_form import ListedPick, ListForm


def zone_field(state: State, chosen: str | None, shown: Callable[[], object] | None = None) -> ListedPick[str]:
    def about(zone: str) -> list[Span]:
        people = ", ".join(one.name for one in people_in(state, zone)) or _("nobody")
        return joined(filter(None, (air_spans(state, zone), [Span(people, "dim")])))

    zones = dict.fromkeys([*zones_in(state), *filter(None, [chosen])])
    return ListedPick("z", _("zone"), [Option(zone, zone) for zone in zones], about, chosen, shown)


def _fillings(scenario: Scenario) -> list[str]:
    """Every condition, those first that the scenario or the library puts in the air."""
    offered = [*scenario.condition, *library_conditions(scenario), *keywords.EFFECT]
    lines = (line.command for event in scenario.event for line in event.do)
    airy = {
        *(each.effect for each in scenario.zone.values()),
        *(each.effect for each in scenario.grenade.values()),
        *(command.condition for command in lines if isinstance(command, c.Fill)),
    }
    return sorted(dict.fromkeys(offered), key=lambda name: name not in airy)


def fill(context: FormContext, old: c.Fill | None = None, zone: str | None = None) -> CommandForm:
    state = context.state
    scenario = context.state.scenario
    if not (old or zones_in(state)):
        raise nothing_to_choose(_("Nobody here is in a zone."))
    usual = zone or (None if context.selected is None else context.someone.sheet.zone)
    where = zone_field(state, old.zone if old else usual)
    names = dict.fromkeys([*_fillings(scenario), *([old.condition] if old else [])])
    what = ListedPick(
        "c",
        _("with what"),
        [Option(name, condition_label(scenario, name)) for name in names],
        lambda name: [Span(condition_summary(scenario, name), "dim")],
        old.condition if old else None,
    )
    rounds = Number("r", _("rounds"), old.rounds if old else None, low=1)
    form = ListForm(context, "fill", [where, what, rounds], lambda: c.Fill(where.value, what.value, rounds.value))
    if zone:
        form.give_focus(what)
    return form


def vent(context: FormContext, old: c.Vent | None = None, zone: str | None = None) -> CommandForm:
    state = context.state
    if not state.air:
        raise nothing_to_choose(_("The air is clear everywhere."))
    where = zone_field(state, old.zone if old else zone or next(iter(state.air)))

    def hanging() -> list[Option[str | None]]:
        names = state.air.get(where.value, ())
        return [Option(None, _("all")), *(Option(name, effect_label(state.scenario, name)) for name in names)]

    what = Pick[str | None]("c", _("what"), hanging, old.condition if old else None)
    return ListForm(context, "vent", [where, what], lambda: c.Vent(where.value, what.value))


class TriggerForm(ListForm):
    """Every event with when it is due, and what the chosen one says and does."""

    def __init__(self, context: FormContext, old: c.Trigger | c.Skip | None = None, skips: bool = False) -> None:
        state = context.state
        scenario = context.state.scenario
        if not scenario.event:
            raise nothing_to_choose(_("This scenario has no events."))
        due = [each.event for each in events.coming(state) if each.event]
        likeliest = next(iter([*due, *(each for each in scenario.event if not state.firings.get(each.name))]), None)
        self._event = ListedPick(
            "e",
            _("event"),
            [Option(event.name, event.name) for event in scenario.event],
            lambda name: [Span(when_text(state, scenario.event_named(name)), "dim")],
            old.event if old else likeliest.name if likeliest else None,
        )
        deeds = [Option(False, _("fire it now")), Option(True, _("skip its next firing"))]
        skip = Pick("x", _("to do"), deeds, skips or isinstance(old, c.Skip))
        super().__init__(
            context,
            "trigger",
            [self._event, skip],
            lambda: (c.Skip if skip.value else c.Trigger)(self._event.value),
            _("Events"),
        )
        self.is_large = True

    def preview(self, width: int, height: int) -> list[Row]:
        event = self.state.scenario.event_named(self._event.value)
        return [*super().preview(width, height), Row(), *event_rows(event, width)][:height]
