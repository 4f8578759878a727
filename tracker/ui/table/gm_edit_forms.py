"""The forms of the GM's hand: wounds, effects and the roster."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from tracker.errors import CommandError
from tracker.fight import keywords
from tracker.fight.kinds import MAX_COMBATANTS, SEVERITIES
from tracker.fight.state import Combatant
from tracker.rules.wounds import worst_wound
from tracker.text.describe import wound_text
from tracker.text.grammar import quoted
from tracker.text.i18n import _
from tracker.text.labels import effect_label, label
from tracker.text.spans import capital
from tracker.ui.kit.fields import Number, Option, Pick, Text, Toggle
from tracker.ui.sheet_fields import SheetFields
from tracker.ui.table.actors import selected
from tracker.ui.table.command_form import CommandForm, Modifier
from tracker.ui.table.people import People
from tracker.ui.table.play_forms import part

if TYPE_CHECKING:
    from tracker.ui.table.page import Table


def _someone_who(table: "Table", fits: Callable[[Combatant], object], lack: str, many: bool = False) -> People:
    """The selected one if it fits, or else the first who does."""
    found = [one for one in (selected(table), *table.state.lineup(), *table.state.everyone()) if fits(one)]
    if not found:
        raise CommandError("nothing-to-choose", lack)
    return People(table.state, _("who"), found[:1], many, among=lambda one: bool(fits(one)))


def _keywords(key: str, title: str, choices: list[str], optional: bool = True, chosen: str | None = None) -> Pick[str]:
    options = [Option(f" {choice}", label(choice)) for choice in choices]
    return Pick(key, title, [Option("", "—"), *options] if optional else options, chosen and f" {chosen}")


def wound(table: "Table") -> CommandForm:
    who, spot = People(table.state, _("who"), [selected(table)]), Text("t", _("spot"))
    severity = _keywords("w", _("severity"), list(SEVERITIES), optional=False, chosen="light")
    body_part = _keywords("p", _("part"), list(keywords.PART))
    return CommandForm(
        table,
        "wound",
        [who, severity, body_part, spot],
        lambda: f"wound {who}{severity.value}{body_part.value}{part('at {}', spot.value)}",
    )


def _which_wound(who: People, *extra: Option[str]) -> Pick[str]:
    def options() -> list[Option[str]]:
        one = who.first
        if one is None or not one.wounds:
            return [Option("", "—")]
        worst = worst_wound(one)
        places = sorted(range(len(one.wounds)), key=lambda place: place != worst)
        return [*(Option(str(place + 1), wound_text(one.wounds[place])) for place in places), *extra]

    return Pick("w", _("wound"), options)


def amend(table: "Table") -> CommandForm:
    who, spot = _someone_who(table, lambda one: one.wounds, _("Nobody is wounded.")), Text("t", _("spot"))
    which, severity = _which_wound(who), _keywords("v", _("severity"), list(SEVERITIES))
    body_part = _keywords("p", _("part"), list(keywords.PART))
    return CommandForm(
        table,
        "amend",
        [who, which, severity, body_part, spot],
        lambda: f"amend {who} {which.value}{severity.value}{body_part.value}{part('at {}', spot.value)}",
    )


def heal(table: "Table") -> CommandForm:
    who = _someone_who(table, lambda one: one.wounds, _("Nobody is wounded."))
    which = _which_wound(who, Option("all", _("all")))
    return CommandForm(table, "heal", [who, which], lambda: f"heal {who} {which.value}")


def effect(table: "Table") -> CommandForm:
    who, mod = People(table.state, _("who"), [selected(table)], many=True), Modifier()
    in_use = [
        each.name for one in table.state.everyone() for each in one.effects if keywords.EFFECT.get(each.name) is None
    ]
    known = {effect_label(table.state.scenario, name): name for name in (*in_use, *keywords.EFFECT)}
    name = Text("e", _("effect"), suggestions=list(known))
    turns, scope = Number("t", _("turns"), low=1), _keywords("o", _("only on"), list(keywords.SCOPE))
    secret = Toggle("h", _("secret"))

    def line() -> str:
        details = f"{part('turns {}', turns.value)}{mod}{scope.value and ' on' + scope.value}"
        details += part("secret", secret.value)
        return f"effect {who} {quoted(known.get(name.value, name.value))}{details}"

    note = _("e goes through the known effects; Tab to the field to type your own.")
    return CommandForm(table, "effect", [who, name, turns, mod, scope, secret], line, note=note)


def clear(table: "Table") -> CommandForm:
    who = _someone_who(table, lambda one: one.effects, _("Nobody has an effect."), many=True)

    def borne() -> list[Option[str]]:
        names = dict.fromkeys(each.name for one in who.ids for each in table.state[one].effects)
        return [Option(name, effect_label(table.state.scenario, name)) for name in names] or [Option("—", "—")]

    name = Pick("e", _("effect"), borne)
    return CommandForm(table, "clear", [who, name], lambda: f"clear {who} {quoted(name.value)}")


def add(table: "Table") -> CommandForm:
    state = table.state
    templates = [*map(capital, state.scenario.template), *(each.name for each in state.scenario.library.values())]
    name, count = (
        Text("", _("name or template"), suggestions=templates),
        Number("x", _("how many"), 1, 1, MAX_COMBATANTS),
    )
    side = Text("s", _("side"), suggestions=[one.sheet.side for one in state.everyone() if one.sheet.side])
    zone = Text("z", _("zone"), suggestions=[one.sheet.zone for one in state.everyone() if one.sheet.zone])
    player, hidden = Toggle("p", _("player")), Toggle("h", _("hidden"))

    def line() -> str:
        values = part("side={}", side.value) + part("zone={}", zone.value)
        values += part("player=yes", player.value) + part("hidden=yes", hidden.value)
        return f"add {quoted(name.value)} x{count.value or 1}{values}"

    note = _("A template, a combatant to copy, or a new name.")
    return CommandForm(table, "add", [name, count, side, zone, player, hidden], line, note=note)


def enter(table: "Table") -> CommandForm:
    who = _someone_who(table, lambda one: one.away, _("Nobody is waiting to enter."), many=True)
    return CommandForm(table, "enter", [who], lambda: f"enter {who}")


def initiative(table: "Table") -> CommandForm:
    one = selected(table)
    number = Number("", _("initiative"), 10 if one.initiative is None else one.initiative)
    title = f"{capital(_('initiative'))}: {one.name}"
    return CommandForm(table, "init", [number], lambda: f"init {quoted(one.name)} {number.value or 0}", title)


def edit(table: "Table") -> CommandForm:
    one = selected(table)
    fields = SheetFields.for_combatant(table.state, one)
    name = quoted(one.name)

    def line() -> str:
        return f"set {name} {fields.assignments() or f'name={name}'}"

    return CommandForm(table, "set", fields.fields, line, _("Edit: {name}").format(name=one.name), is_large=True)
