"""The forms for a combatant's simpler actions: moving, reloading, speaking, delaying and the like."""

from collections.abc import Callable, Sequence
from functools import cache

from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.state import Combatant, State
from tracker.rules import queries
from tracker.rules.actions import move_cost, weapon_to_reload
from tracker.rules.offers.likeliest import likeliest_targets
from tracker.rules.offers.listing import offer_of, offers_of
from tracker.text.describe.offers import cost_text
from tracker.text.language.i18n import _
from tracker.text.language.labels import effect_label, weapon_label
from tracker.text.render.spans import Span, joined
from tracker.ui.fields import NumberField, Option, PickField, TextField
from tracker.ui.panels.zones import air_spans, combatants_in_zone
from tracker.ui.table.context import FormContext, nothing_to_choose
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.forms.guesses import next_zone
from tracker.ui.table.forms.list_form import ListField, ListForm
from tracker.ui.table.forms.people import ActorField, PeopleField
from tracker.ui.table.forms.places import place_names, read_place


def _taking_field(state: State, actor: ActorField, start: c.Move) -> PickField[int | None]:
    """Make the field for whom the mover takes along. Those who cannot walk are listed first."""

    @cache
    def options_for(who: int) -> list[Option[int | None]]:
        nearby = list(offer_of(state, state[who], "move").passengers)
        if start.taking is not None and start.taking not in (who, *nearby):
            nearby.append(start.taking)
        return [Option(None, "—"), *(Option(other, state[other].name) for other in nearby)]

    def options() -> list[Option[int | None]]:
        return options_for(actor.value)

    return PickField(_("taking"), options, start.taking, key="w", is_shown=lambda: len(options()) > 1)


def _metres_field(start: c.Move) -> NumberField:
    metres = None if start.metres is None else int(start.metres)
    return NumberField(_("metres"), metres, schema.COUNT, key="m")


def _distance(metres: NumberField) -> float | None:
    return None if metres.value is None else float(metres.value)


class _DestinationField(ListField[str | None]):
    """The zone to move to. Until one is chosen, it is the zone that the other fields make likely."""

    likely_zone: Callable[[], str | None]

    def index_in(self, options: Sequence[Option[str | None]]) -> int:
        zones = [option.value for option in options]
        wanted = self.chosen or self.likely_zone()
        return zones.index(wanted) if wanted in zones else 0


def _describe_destination(state: State, mover: Combatant, metres: int | None, zone: str | None) -> list[Span]:
    """Say what the move costs, what is in the zone's air, and who is there."""
    if zone is None:
        return []
    cost = move_cost(state, mover, metres, zone)
    price = cost_text(cost or 0)
    if zone == mover.sheet.zone:
        price = f"{_('here')}, {price}"
    elif cost is None:
        price = _("no way")
    parts = [[Span(price)], air_spans(state, zone)]
    names = ", ".join(other.name for other in combatants_in_zone(state, zone) if other is not mover)
    if names:
        parts.append([Span(names, "dim")])
    return joined(part for part in parts if part)


def _move_on_map(context: FormContext, actor: ActorField, start: c.Move, is_new: bool) -> CommandForm:
    """Make the move form for a scenario that defines its zones."""
    state = context.state
    metres = _metres_field(start)
    next_zone_of = cache(lambda who: next_zone(state, state[who]))

    def zones() -> list[Option[str | None]]:
        # The mover's own zone is listed too, so that each zone has the same number as in the zone view.
        options = [Option[str | None](zone, zone) for zone in state.scenario.zone]
        if actor.combatant.sheet.zone is None:
            options.append(Option(None, "—"))
        return options

    def describe(zone: str | None) -> list[Span]:
        return _describe_destination(state, actor.combatant, metres.value_if_valid, zone)

    def likely_zone() -> str | None:
        if is_new and not metres.entered:
            return next_zone_of(actor.value)
        # A distance with no zone is a move within one's own zone.
        return actor.combatant.sheet.zone

    destination = _DestinationField(_("to zone"), zones, describe, start.zone, key="z")
    destination.likely_zone = likely_zone
    taking = _taking_field(state, actor, start)

    def build() -> c.Move:
        zone = destination.value
        if zone == actor.combatant.sheet.zone and zone != start.zone:
            zone = None
        return c.Move(_distance(metres), zone, taking.value, by=actor.by)

    note = _("Under 5 m is free, as far as the next zone.")
    return ListForm(context, "move", [destination, metres, taking, actor], build, note=note)


def _move_without_map(context: FormContext, actor: ActorField, start: c.Move) -> CommandForm:
    """Make the move form for a scenario where a zone is only a name, and so is typed."""
    state = context.state
    other_zones = [zone for zone in place_names(state, "zone") if zone != actor.combatant.sheet.zone]
    metres = _metres_field(start)
    destination = TextField(_("to zone"), start.zone or "", key="z", suggestions=other_zones)
    taking = _taking_field(state, actor, start)

    def build() -> c.Move:
        return c.Move(_distance(metres), read_place(destination, state, "zone"), taking.value, by=actor.by)

    note = _("Under 5 m is free. With no distance it is a long move, for one action.")
    return CommandForm(context, "move", [metres, destination, taking, actor], build, note=note)


def move(context: FormContext, old: c.Move | None = None, zone: str | None = None) -> CommandForm:
    actor = ActorField(context, old)
    start = old or c.Move(zone=zone or None)
    if context.state.scenario.zone:
        return _move_on_map(context, actor, start, is_new=old is None)
    return _move_without_map(context, actor, start)


def act(context: FormContext, old: c.Act | None = None) -> CommandForm:
    """Make the form for an action that the GM describes in words."""
    text = TextField(_("does what"), old.text if old else "")
    actor = ActorField(context, old)
    return CommandForm(context, "act", [text, actor], lambda: c.Act(text.value or _("acts"), by=actor.by))


def _fired_weapons(state: State, combatant: Combatant) -> list[str]:
    return [offer.means for offer in offers_of(state, combatant, ("reload",))]


def reload_form(context: FormContext, old: c.Reload | None = None) -> CommandForm:
    state = context.state
    actor = ActorField(context, old)
    old_weapon = old.weapon if old else None

    def weapons() -> list[Option[str]]:
        keys = _fired_weapons(state, actor.combatant)
        if old_weapon:
            keys.insert(0, old_weapon)
        if not keys:
            keys = [weapon_to_reload(state, actor.combatant)]
        return [Option(key, weapon_label(state.scenario, key)) for key in dict.fromkeys(keys)]

    weapon = PickField(_("weapon"), weapons, old_weapon, key="w")
    return CommandForm(context, "reload", [weapon, actor], lambda: c.Reload(weapon.value, by=actor.by))


def reload(context: FormContext) -> None:
    """Reload at once, or open the form if several weapons have been fired."""
    actor = context.actor
    if len(_fired_weapons(context.state, actor)) < 2:
        context.give(c.Reload(weapon_to_reload(context.state, actor), by=context.by(actor)))
    else:
        reload_form(context).open_unexpectedly()


def text_form(verb: str, kind: type[c.Say | c.Note | c.Complicate]) -> Callable[..., CommandForm]:
    """Return the function that makes the form of a command that has only a text."""

    def form(context: FormContext, old: c.Say | c.Note | c.Complicate | None = None) -> CommandForm:
        text = TextField(_("text"), old.text if old else "")
        return CommandForm(context, verb, [text], lambda: kind(text.require()))

    return form


def delay(context: FormContext, old: c.Delay | None = None) -> CommandForm:
    state = context.state
    offer = None if state.active is None else offer_of(state, state[state.active], "delay")
    if offer is None or not (old or offer.targets):
        raise nothing_to_choose(_("Nobody has a turn to come in this round."))
    after = (old.after,) if old else likeliest_targets(offer)
    who = PeopleField(state, _("after"), after, among=lambda combatant: combatant.id in offer.targets)
    return CommandForm(context, "delay", [who], lambda: c.Delay(who.ids[0]))


def companion_form(verb: str, kind: type[c.Summon | c.Recall]) -> Callable[..., CommandForm]:
    """Return the function that makes the form for summoning a companion, or for recalling one."""
    wants_away = kind is c.Summon

    def form(context: FormContext, old: c.Summon | c.Recall | None = None) -> CommandForm:
        state = context.state
        actor = ActorField(context, old)
        # The actor's own companions come first.
        ids: list[int] = []
        for owner in (actor.combatant, *state.everyone()):
            ids += [companion.id for companion in queries.companions(state, owner, wants_away)]
        if old is None and not ids:
            reason = _("No companion is waiting.") if wants_away else _("No companion is in the fight.")
            raise nothing_to_choose(reason)
        first = old.who if old else ids[0]
        offered = set(ids)
        who = PeopleField(state, _("who"), [first], among=lambda combatant: combatant.id in offered)
        return CommandForm(context, verb, [who], lambda: kind(who.ids[0], by=actor.by))

    return form


def _protocol_options(state: State, bearer: Combatant) -> list[Option[str]]:
    """List the protocols of the bearer's artifacts, each with its charges if it has any."""
    options = []
    for key, (artifact, _protocol) in state.protocols(bearer).items():
        text = effect_label(state.scenario, key)
        if artifact in bearer.items:
            text += f" ({bearer.items[artifact]})"
        options.append(Option(key, text))
    return options


def use(context: FormContext, old: c.Use | None = None) -> CommandForm:
    """Make the form for starting a protocol, which is a power of an artifact."""
    state = context.state
    start = old
    if start is None:
        first = context.first_matching(state.protocols, _("Nobody has an artifact with a protocol."))
        start = c.Use(first.id, "")
    who = PeopleField(state, _("who"), [start.who], among=lambda combatant: bool(state.protocols(combatant)))

    def protocols() -> list[Option[str]]:
        bearer = who.first
        if bearer is None or not state.protocols(bearer):
            bearer = state[start.who]
        options = _protocol_options(state, bearer)
        return options or [Option(start.protocol, effect_label(state.scenario, start.protocol))]

    protocol = PickField(_("protocol"), protocols, start.protocol, key="p")
    every = NumberField(_("turns to a step"), start.every, schema.POSITIVE, key="e")
    return CommandForm(context, "use", [who, protocol, every], lambda: c.Use(who.ids[0], protocol.value, every.value))
