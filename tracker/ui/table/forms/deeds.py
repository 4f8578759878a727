"""The forms for what a combatant does. Each starts from a command: the old one, or else the likeliest."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.spelling import plain
from tracker.fight.state import Combatant, State
from tracker.rules import queries
from tracker.rules.actions import move_cost, weapon_to_reload
from tracker.rules.space import zones_in
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.labels import effect_label, item_label, weapon_label
from tracker.text.render.spans import Span, joined
from tracker.ui.panels.zones import air_spans, people_in
from tracker.ui.router.fields import Number, Option, Pick, Text
from tracker.ui.table.context import FormContext, nothing_to_choose
from tracker.ui.table.forms.base import CommandForm, Modifier
from tracker.ui.table.forms.likely import likeliest_zone
from tracker.ui.table.forms.list_form import ListedPick, ListForm
from tracker.ui.table.forms.people import Actor, People, groups_of
from tracker.ui.table.forms.scene import zone_field


def place_names(state: State, key: str) -> list[str]:
    """The sides or the zones that there are."""
    if key == "zone":
        return zones_in(state)
    return list(dict.fromkeys(name for one in state.everyone() if (name := getattr(one.sheet, key))))


def place_in(field: Text, state: State, key: str) -> str | None:
    """A side or a zone, spelt as it already is in the fight."""
    typed: str | None = field.read(schema.NAME)
    return typed and next((name for name in place_names(state, key) if plain(name) == plain(typed)), typed)


class GrenadeTarget:
    """Where a grenade goes: at people, or, if it is a cloud, into a zone."""

    def __init__(self, state: State, start: c.Throw | c.Blast, grenade: Pick[str]) -> None:
        def is_cloud() -> bool:
            return state.scenario.grenade[grenade.value].kind == "cloud" and bool(self.zone.options())

        said = start.groups.get("targets")
        usual = next((state[who].sheet.zone for who in start.targets), None)
        self.who = People(state, _("at"), start.targets, many=True, shown=lambda: not is_cloud(), said=said)
        self.zone = zone_field(state, start.zone or usual, is_cloud)

    @property
    def values(self) -> dict[str, Any]:
        if self.zone.shown():
            return {"targets": (), "zone": self.zone.value}
        return {"targets": self.who.ids, "groups": groups_of(targets=self.who)}


def throw(context: FormContext, old: c.Throw | None = None) -> CommandForm:
    state = context.state
    actor = Actor(context, old)
    if old is None and not actor.one.sheet.grenades:
        raise nothing_to_choose(_("{name} carries no grenades.").format(name=actor.one.name))
    start = old or c.Throw("", tuple(one.id for one in queries.likeliest_crowd(state, actor.one)))

    def stock() -> list[Option[str]]:
        items = actor.one.items
        keys = sorted(actor.one.sheet.grenades or state.scenario.grenade, key=lambda key: not items.get(key))
        return [Option(key, f"{item_label(state.scenario, key)} ({items.get(key, 0)})") for key in keys]

    grenade = Pick("g", _("grenade"), stock, start.grenade)
    mod = Modifier(start.mod)
    aim = GrenadeTarget(state, start, grenade)
    return ListForm(
        context,
        "throw",
        [aim.who, aim.zone, grenade, mod, actor],
        lambda: c.Throw(grenade.value, by=actor.by, mod=mod.number, **aim.values),
    )


def _taking_field(state: State, actor: Actor, start: c.Move) -> Pick[int | None]:
    """Those who cannot walk are the likeliest to be taken along."""

    @cache
    def at_hand(mover: int) -> list[Option[int | None]]:
        zone = state[mover].sheet.zone
        there = [
            one for one in state.lineup() if one.id != mover and (one.sheet.zone == zone or one.id == start.taking)
        ]
        there.sort(key=lambda one: (one.standing, not one.in_play, state.team(one) != state.team(state[mover])))
        return [Option(None, "—"), *(Option(one.id, one.name) for one in there)]

    return Pick("w", _("taking"), lambda: at_hand(actor.value), start.taking, lambda: len(at_hand(actor.value)) > 1)


class _Goal(ListedPick[str | None]):
    """Until a zone is chosen, it is the one that the other fields make likely."""

    usual: Callable[[], str | None]

    def _place_in(self, options: Sequence[Option[str | None]]) -> int:
        zones = [option.value for option in options]
        wanted = self.chosen or self.usual()
        return zones.index(wanted) if wanted in zones else 0


def _move_on_map(context: FormContext, actor: Actor, start: c.Move, is_new: bool) -> CommandForm:
    """A zone has the same number as in the zone view, so the mover's own is listed too."""
    state = context.state
    metres = Number("m", _("metres"), None if start.metres is None else int(start.metres), low=0)

    def zones() -> list[Option[str | None]]:
        nowhere = [Option(None, "—")] if actor.one.sheet.zone is None else []
        return [*(Option(zone, zone) for zone in state.scenario.zone), *nowhere]

    def about(zone: str | None) -> list[Span]:
        if zone is None:
            return []
        cost = move_cost(state, actor.one, metres.value, zone)
        price = ngettext("{count} action", "{count} actions", cost).format(count=cost) if cost else _("free")
        way = f"{_('here')}, {price}" if zone == actor.one.sheet.zone else _("no way") if cost is None else price
        people = ", ".join(one.name for one in people_in(state, zone) if one is not actor.one)
        return joined(filter(None, ([Span(way)], air_spans(state, zone), [Span(people, "dim")] if people else [])))

    onward = cache(lambda who: likeliest_zone(state, state[who]))
    zone = _Goal("z", _("to zone"), zones, about, start.zone)
    # A distance with no zone is a move within one's own.
    zone.usual = lambda: onward(actor.value) if is_new and metres.value is None else actor.one.sheet.zone
    taking = _taking_field(state, actor, start)

    def build() -> c.Move:
        stays = zone.value == actor.one.sheet.zone != start.zone
        distance = None if metres.value is None else float(metres.value)
        return c.Move(distance, None if stays else zone.value, taking.value, by=actor.by)

    return ListForm(
        context, "move", [zone, metres, taking, actor], build, note=_("Under 5 m is free, as far as the next zone.")
    )


def move(context: FormContext, old: c.Move | None = None, zone: str | None = None) -> CommandForm:
    state = context.state
    actor = Actor(context, old)
    start = old or c.Move(zone=zone or None)
    if state.scenario.zone:
        return _move_on_map(context, actor, start, is_new=old is None)
    zones = [zone for zone in place_names(state, "zone") if zone != actor.one.sheet.zone]
    metres = Number("m", _("metres"), None if start.metres is None else int(start.metres), low=0)
    goal = Text("z", _("to zone"), start.zone or "", zones)
    taking = _taking_field(state, actor, start)
    return CommandForm(
        context,
        "move",
        [metres, goal, taking, actor],
        lambda: c.Move(
            None if metres.value is None else float(metres.value),
            place_in(goal, state, "zone"),
            taking.value,
            by=actor.by,
        ),
        note=_("Under 5 m is free. With no distance it is a long move, for one action."),
    )


def act(context: FormContext, old: c.Act | None = None) -> CommandForm:
    text = Text("", _("does what"), old.text if old else "")
    actor = Actor(context, old)
    return CommandForm(context, "act", [text, actor], lambda: c.Act(text.value or _("acts"), by=actor.by))


def reload_form(context: FormContext, old: c.Reload | None = None) -> CommandForm:
    state = context.state
    actor = Actor(context, old)

    def weapons() -> list[Option[str]]:
        named = [old.weapon] if old and old.weapon else []
        keys = dict.fromkeys([*named, *_fired(actor.one)] or [weapon_to_reload(state, actor.one)])
        return [Option(key, weapon_label(state.scenario, key)) for key in keys]

    weapon = Pick("w", _("weapon"), weapons, old.weapon if old else None)
    return CommandForm(context, "reload", [weapon, actor], lambda: c.Reload(weapon.value, by=actor.by))


def _fired(one: Combatant) -> list[str]:
    return [key for key in one.sheet.arsenal if one.shots_fired.get(key)]


def reload(context: FormContext) -> None:
    """At once, unless there is a choice of weapons to make."""
    one = context.actor
    if len(_fired(one)) < 2:
        context.give(c.Reload(weapon_to_reload(context.state, one), by=context.by(one)))
    else:
        context.host.open(reload_form(context))


def text_form(verb: str, kind: type[c.Say | c.Note | c.Complicate]) -> Callable[..., CommandForm]:
    def form(context: FormContext, old: c.Say | c.Note | c.Complicate | None = None) -> CommandForm:
        text = Text("", _("text"), old.text if old else "")
        return CommandForm(context, verb, [text], lambda: kind(text.require()))

    return form


def delay(context: FormContext, old: c.Delay | None = None) -> CommandForm:
    state = context.state
    after = state[old.after] if old else queries.likeliest_delay(state)
    if after is None:
        raise nothing_to_choose(_("Nobody has a turn to come in this round."))
    to_come = {one.id for one in queries.delay_targets(state)}
    who = People(state, _("after"), [after.id], among=lambda one: one.id in to_come)
    return CommandForm(context, "delay", [who], lambda: c.Delay(who.ids[0]))


def companion_form(verb: str, kind: type[c.Summon | c.Recall]) -> Callable[..., CommandForm]:
    def form(context: FormContext, old: c.Summon | c.Recall | None = None) -> CommandForm:
        state = context.state
        actor = Actor(context, old)
        away = kind is c.Summon
        anyones = [each for one in (actor.one, *state.everyone()) for each in queries.companions(state, one, away)]
        if old is None and not anyones:
            raise nothing_to_choose(_("No companion is waiting.") if away else _("No companion is in the fight."))
        ids = {one.id for one in anyones}
        who = People(state, _("who"), [old.who if old else anyones[0].id], among=lambda one: one.id in ids)
        return CommandForm(context, verb, [who], lambda: kind(who.ids[0], by=actor.by))

    return form


def use(context: FormContext, old: c.Use | None = None) -> CommandForm:
    state = context.state
    bearer = state[old.who] if old else context.first_who(state.protocols, _("Nobody has an artifact with a protocol."))
    start = old or c.Use(bearer.id, "")
    who = People(state, _("who"), [start.who], among=lambda one: bool(state.protocols(one)))

    def protocols() -> list[Option[str]]:
        one = who.first if who.first and state.protocols(who.first) else bearer
        charges = {
            key: f" ({one.items[by]})" if by in one.items else "" for key, (by, _) in state.protocols(one).items()
        }
        offered = charges or {start.protocol: ""}
        return [Option(key, effect_label(state.scenario, key) + left) for key, left in offered.items()]

    protocol = Pick("p", _("protocol"), protocols, start.protocol)
    every = Number("e", _("turns to a step"), start.every, low=1)
    return CommandForm(context, "use", [who, protocol, every], lambda: c.Use(who.ids[0], protocol.value, every.value))
