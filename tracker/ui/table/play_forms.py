"""The forms for actions and for the rolls that the GM calls."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from tracker.errors import CommandError
from tracker.fight.kinds import REFLEXES, STATS
from tracker.fight.state import Combatant
from tracker.rules.actions import weapon_to_reload
from tracker.text.grammar import quoted
from tracker.text.i18n import _
from tracker.text.labels import effect_label, item_label, label, weapon_label
from tracker.ui.kit.fields import Number, Option, Pick, Text, Toggle
from tracker.ui.table.actors import Actor, by_clause, selected, usual_actor
from tracker.ui.table.command_form import CommandForm, Modifier
from tracker.ui.table.people import People

if TYPE_CHECKING:
    from tracker.ui.table.page import Table


def part(template: str, value: object) -> str:
    """A part of a command that is left out while its field is empty."""
    if value is None or value == "" or value is False:
        return ""
    return " " + template.format(quoted(value) if isinstance(value, str) else value)


def _enemy_of(table: "Table", one: Combatant) -> Combatant | None:
    state = table.state
    others = [other for other in state.lineup() if other.in_play and other.id != one.id]
    return min(
        others,
        key=lambda other: (state.team(other) == state.team(one), not other.standing, other.in_cover),
        default=None,
    )


def _likeliest_crowd(table: "Table", thrower: Combatant) -> list[Combatant | None]:
    """The fullest zone with no friend in it, or else one enemy."""
    state, zones = table.state, dict[str, list[Combatant]]()
    for one in state.lineup():
        if one.in_play and one.sheet.zone:
            zones.setdefault(one.sheet.zone, []).append(one)
    hostile = [crowd for crowd in zones.values() if state.team(thrower) not in map(state.team, crowd)]
    fullest = max(hostile, key=lambda crowd: sum(one.standing and not one.in_cover for one in crowd), default=[])
    return [*fullest] or [_enemy_of(table, thrower)]


def _none(message: str) -> CommandError:
    return CommandError("nothing-to-choose", message)


def throw(table: "Table") -> CommandForm:
    state, actor = table.state, Actor(table)
    if not actor.one.sheet.grenades:
        raise _none(_("{name} carries no grenades.").format(name=actor.one.name))

    def stock() -> list[Option[str]]:
        items = actor.one.items
        keys = sorted(actor.one.sheet.grenades or state.scenario.grenade, key=lambda key: not items.get(key))
        return [Option(key, f"{item_label(state.scenario, key)} ({items.get(key, 0)})") for key in keys]

    who = People(state, _("at"), _likeliest_crowd(table, actor.one), many=True)
    grenade, mod = Pick("g", _("grenade"), stock), Modifier()
    return CommandForm(
        table, "throw", [who, grenade, mod, actor], lambda: f"throw {quoted(grenade.value)} at {who}{mod}{actor}"
    )


def blast(table: "Table") -> CommandForm:
    scenario = table.state.scenario
    if not scenario.grenade:
        raise _none(_("This scenario defines no grenades."))
    who, mod = People(table.state, _("at"), [selected(table)], many=True), Modifier()
    grenade = Pick("g", _("grenade"), [Option(key, item_label(scenario, key)) for key in scenario.grenade])
    return CommandForm(table, "blast", [who, grenade, mod], lambda: f"blast {quoted(grenade.value)} at {who}{mod}")


def hurt(table: "Table") -> CommandForm:
    who, mod = People(table.state, _("who"), [selected(table)], many=True), Modifier()
    lethality = Number("l", _("lethality"), 3)
    return CommandForm(
        table, "hurt", [who, lethality, mod], lambda: f"hurt {who} lethality {lethality.value or 0}{mod}"
    )


def move(table: "Table") -> CommandForm:
    actor = Actor(table)
    zones = [one.sheet.zone for one in table.state.everyone() if one.sheet.zone not in (None, actor.one.sheet.zone)]
    metres, zone = (
        Number("m", _("metres"), low=0),
        Text("z", _("to zone"), suggestions=[each for each in zones if each]),
    )
    return CommandForm(
        table,
        "move",
        [metres, zone, actor],
        lambda: f"move{part('{}', metres.value)}{part('to {}', zone.value)}{actor}",
        note=_("Under 5 m is free. With no distance it is a long move, for one action."),
    )


def act(table: "Table") -> CommandForm:
    text, actor = Text("", _("does what")), Actor(table)
    return CommandForm(table, "act", [text, actor], lambda: f"act {quoted(text.value or _('acts'))}{actor}")


def reload(table: "Table") -> None:
    """At once, unless there is a choice of weapons to make."""
    state, one = table.state, usual_actor(table)
    fired = [key for key in one.sheet.arsenal if one.shots_fired.get(key)]
    if len(fired) < 2:
        table.submit(f"reload {quoted(weapon_to_reload(state, one))}{by_clause(table, one)}")
        return
    weapon = Pick("w", _("weapon"), [Option(key, weapon_label(state.scenario, key)) for key in fired])
    table.open(CommandForm(table, "reload", [weapon], lambda: f"reload {quoted(weapon.value)}{by_clause(table, one)}"))


def text_form(verb: str) -> Callable[["Table"], CommandForm]:
    def form(table: "Table") -> CommandForm:
        text = Text("", _("text"))
        return CommandForm(table, verb, [text], lambda: f"{verb} {text.value}")

    return form


def delay(table: "Table") -> CommandForm:
    state = table.state

    def is_waiting(one: Combatant) -> bool:
        return one.in_play and one.last_turn < state.round and one.id != state.active

    waiting = [one for one in state.lineup() if is_waiting(one)]
    if not waiting:
        raise _none(_("Nobody has a turn to come in this round."))
    who = People(
        state, _("after"), [next((one for one in waiting if one.owner != state.active), waiting[0])], among=is_waiting
    )
    return CommandForm(table, "delay", [who], lambda: f"delay after {who}")


def _ability(
    key: str, skill_key: str, who: People, shown: Callable[[], object] = lambda: True
) -> tuple[Pick[str], Pick[str]]:
    def skills() -> list[Option[str]]:
        return [
            Option("", "—"),
            *(Option(skill, label(skill)) for skill in (who.first.sheet.skills if who.first else ())),
        ]

    stats = [Option(str(stat), label(stat)) for stat in STATS]
    return Pick(key, _("stat"), stats, shown=shown), Pick(skill_key, _("skill"), skills, shown=shown)


def check(table: "Table") -> CommandForm:
    one, mod = selected(table), Modifier()
    who, opposed = People(table.state, _("who"), [one], many=True), Toggle("o", _("opposed"))
    needs = Number("n", _("needs"), 11, shown=lambda: not opposed.value)
    other = People(table.state, _("against"), [_enemy_of(table, one)], key="v", shown=lambda: opposed.value)
    stat, skill = _ability("t", "k", who)
    its_stat, its_skill = _ability("y", "l", other, lambda: opposed.value)

    def line() -> str:
        against = (
            f" vs {other} {its_stat.value}{part('{}', its_skill.value)}"
            if opposed.value
            else part("vs {}", needs.value)
        )
        return f"check {who} {stat.value}{part('{}', skill.value)}{against}{mod}"

    return CommandForm(table, "check", [who, stat, skill, needs, mod, opposed, other, its_stat, its_skill], line)


def fear(table: "Table") -> CommandForm:
    state, mod = table.state, Modifier()
    who = People(state, _("who"), [selected(table)], many=True)
    names = [
        one.name
        for one in sorted(state.lineup(), key=lambda one: (state.belongs_to_player(one), one.id != state.active))
        if one.in_play
    ]
    source = Text("o", _("of"), suggestions=names)
    return CommandForm(table, "fear", [who, source, mod], lambda: f"fear {who}{part('of {}', source.value)}{mod}")


def reflex_form(verb: str) -> Callable[["Table"], CommandForm]:
    def form(table: "Table") -> CommandForm:
        holding = [one for one in (selected(table), *table.state.lineup()) if one.holds or verb == "hold"]
        if not holding:
            raise _none(_("Nobody is holding anything back."))
        who = People(table.state, _("who"), holding[:1], many=True)
        options = [*(Option(str(reflex), label(reflex)) for reflex in REFLEXES), Option("all", _("all"))]
        reflex = Pick("h", _("what"), options, "all" if verb == "release" else None)
        return CommandForm(table, verb, [who, reflex], lambda: f"{verb} {who} {reflex.value}")

    return form


def contest(table: "Table") -> CommandForm:
    state, one, mod = table.state, selected(table), Modifier()
    count = Pick("p", _("parties"), [Option(number, str(number)) for number in range(2, 7)])

    def further_party(place: int) -> People:
        return People(state, _("against"), [], many=True, shown=lambda: count.value > place)

    parties = [
        People(state, _("who"), [one], many=True),
        People(state, _("against"), [_enemy_of(table, one)], many=True, key="v"),
        *map(further_party, range(2, 6)),
    ]
    return CommandForm(
        table,
        "contest",
        [*parties, count, mod],
        lambda: f"contest {' vs '.join(map(str, parties[: count.value]))}{mod}",
    )


def companion_form(verb: str) -> Callable[["Table"], CommandForm]:
    def form(table: "Table") -> CommandForm:
        state, actor = table.state, usual_actor(table)

        def fits(one: Combatant) -> bool:
            return one.owner is not None and one.away == (verb == "summon")

        companions = sorted(filter(fits, state.everyone()), key=lambda one: one.owner != actor.id)
        if not companions:
            raise _none(_("No companion is waiting.") if verb == "summon" else _("No companion is in the fight."))
        who = People(state, _("who"), companions[:1], among=fits)
        return CommandForm(table, verb, [who], lambda: f"{verb} {who}{by_clause(table, actor)}")

    return form


def use(table: "Table") -> CommandForm:
    state = table.state
    bearers = [one for one in (selected(table), *state.lineup()) if state.protocols(one)]
    if not bearers:
        raise _none(_("Nobody has an artifact with a protocol."))
    who = People(state, _("who"), bearers[:1], among=lambda one: bool(state.protocols(one)))

    def protocols() -> list[Option[str]]:
        one = who.first if who.first and state.protocols(who.first) else bearers[0]
        charges = {
            key: f" ({one.items[by]})" if by in one.items else "" for key, (by, _) in state.protocols(one).items()
        }
        return [Option(key, effect_label(state.scenario, key) + left) for key, left in charges.items()]

    protocol, every = Pick("p", _("protocol"), protocols), Number("e", _("turns to a step"), low=1)
    return CommandForm(
        table,
        "use",
        [who, protocol, every],
        lambda: f"use {who} {quoted(protocol.value)}{part('every {}', every.value)}",
    )


def field(table: "Table") -> CommandForm:
    fields = table.state.fields
    kind = Pick("f", _("field"), [Option(each, label(each)) for each in ("antimagic", "em")])
    is_on = Toggle("o", _("switched on"), "antimagic" not in fields, shown=lambda: kind.value == "antimagic")
    strength = Number("s", _("strength"), 0 if "em" in fields else 4, low=0, shown=lambda: kind.value == "em")
    rounds = Number("r", _("rounds"), low=1)

    def line() -> str:
        setting = (strength.value or 0) if kind.value == "em" else "on" if is_on.value else "off"
        return f"field {kind.value} {setting}{part('rounds {}', rounds.value)}"

    return CommandForm(table, "field", [kind, is_on, strength, rounds], line)


def roll(table: "Table") -> CommandForm:
    dice = Text("", _("dice"), "d20", suggestions=("d20", "d6", "2d6", "d100", "d3"))
    return CommandForm(table, "roll", [dice], lambda: f"roll {dice.value}")


def wait(table: "Table") -> CommandForm:
    count = Number("n", _("how long"), 3, low=1)
    units = {"minutes": _("minutes"), "rounds": _("rounds"), "hours": _("hours")}
    unit = Pick("u", _("in"), [Option(*each) for each in units.items()])
    return CommandForm(table, "wait", [count, unit], lambda: f"wait {count.value or 1} {unit.value}")
