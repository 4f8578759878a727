"""The forms of the GM's hand: wounds, effects and the roster."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import replace

from tracker.errors import Malformed
from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.kinds import MAX_COMBATANTS, SEVERITIES
from tracker.fight.schema import keywords
from tracker.fight.state import Combatant
from tracker.rules.wounds import worst_wound
from tracker.text.describe.combatants import wound_text
from tracker.text.grammar import VERBS, quoted, write
from tracker.text.grammar.line import Line
from tracker.text.language.i18n import _
from tracker.text.language.labels import effect_label, label
from tracker.text.render.spans import capital
from tracker.ui.router.fields import Number, Option, Pick, Text, Toggle
from tracker.ui.table.context import FormContext
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.forms.deeds import place_in, place_names
from tracker.ui.table.forms.people import People, groups_of

Word = TypeVar("Word", bound=str)
# In place of a wound's number.
_ALL_WOUNDS = 0


def _optional(key: str, title: str, words: Iterable[Word], chosen: Word | None) -> Pick[Word | None]:
    return Pick(key, title, [Option(None, "—"), *(Option(word, label(word)) for word in words)], chosen)


def wound(context: FormContext, old: c.SetWound | None = None) -> CommandForm:
    start = old or c.SetWound(context.someone.id, "light")
    who = People(context.state, _("who"), [start.who])
    spot = Text("t", _("spot"), start.spot or "")
    severity = Pick("w", _("severity"), [Option(each, label(each)) for each in SEVERITIES], start.severity)
    part = _optional("p", _("part"), keywords.PART, start.part)
    return CommandForm(
        context,
        "wound",
        [who, severity, part, spot],
        lambda: c.SetWound(who.ids[0], severity.value, part.value, spot.read(schema.NAME)),
    )


def _wounded(context: FormContext, old: c.Amend | c.Heal | None) -> People:
    who = old.who if old else context.first_who(lambda one: one.wounds, _("Nobody is wounded.")).id
    return People(context.state, _("who"), [who], among=lambda one: bool(one.wounds))


def _which_wound(who: People, chosen: int | None, *extra: Option[int]) -> Pick[int | None]:
    def options() -> list[Option[int | None]]:
        one = who.first
        if one is None or not one.wounds:
            return [Option(None, "—")]
        worst = worst_wound(one)
        places = sorted(range(len(one.wounds)), key=lambda place: place != worst)
        return [*(Option(place + 1, wound_text(one.wounds[place])) for place in places), *extra]

    return Pick("w", _("wound"), options, chosen)


def amend(context: FormContext, old: c.Amend | None = None) -> CommandForm:
    who = _wounded(context, old)
    start = old or c.Amend(who.ids[0])
    which = _which_wound(who, start.number)
    spot = Text("t", _("spot"), start.spot or "")
    severity = _optional("v", _("severity"), SEVERITIES, start.severity)
    part = _optional("p", _("part"), keywords.PART, start.part)

    def build() -> c.Amend:
        if not (severity.value or part.value or spot.value):
            raise Malformed(_("Choose a severity, a part or a spot."))
        return c.Amend(who.ids[0], which.value, severity.value, part.value, spot.read(schema.NAME))

    return CommandForm(context, "amend", [who, which, severity, part, spot], build)


def heal(context: FormContext, old: c.Heal | None = None) -> CommandForm:
    who = _wounded(context, old)
    chosen = None if old is None else _ALL_WOUNDS if old.everything else old.number
    which = _which_wound(who, chosen, Option(_ALL_WOUNDS, _("all")))
    return CommandForm(
        context, "heal", [who, which], lambda: c.Heal(who.ids[0], which.value or None, which.value == _ALL_WOUNDS)
    )


def treat(context: FormContext) -> None:
    """At once if the selected one has something to treat. Otherwise it offers the first who has."""
    one = context.first_who(_needs_care, _("Nobody is wounded."))
    if one.id == context.selected:
        context.give(c.Treat(one.id))
    else:
        who = People(context.state, _("who"), [one.id], among=_needs_care)
        context.host.open(CommandForm(context, "treat", [who], lambda: c.Treat(who.ids[0])))


def _needs_care(one: Combatant) -> bool:
    return one.condition != "dead" and bool(one.wounds or one.marks)


def clear(context: FormContext, old: c.Clear | None = None) -> CommandForm:
    state = context.state
    start = old or c.Clear((context.first_who(lambda one: one.effects, _("Nobody has an effect.")).id,), "")
    who = People(state, _("who"), start.who, True, lambda one: bool(one.effects), said=start.groups.get("who"))

    def borne() -> list[Option[str]]:
        names = dict.fromkeys(each.name for one in who.ids for each in state[one].effects)
        return [Option(name, effect_label(state.scenario, name)) for name in names] or [Option("—", "—")]

    name = Pick("e", _("effect"), borne, start.name)
    return CommandForm(context, "clear", [who, name], lambda: c.Clear(who.ids, name.value, groups=groups_of(who=who)))


def add(context: FormContext, old: c.Add | None = None) -> CommandForm:
    state = context.state
    sheet = old.sheet if old else None
    templates = [*map(capital, state.scenario.template), *(each.name for each in state.scenario.library.values())]
    name = Text("", _("name or template"), sheet.name if sheet else "", templates)
    count = Number("x", _("how many"), old.count if old else 1, 1, MAX_COMBATANTS)
    side = Text("s", _("side"), (sheet and sheet.side) or "", place_names(state, "side"))
    zone = Text("z", _("zone"), (sheet and sheet.zone) or "", place_names(state, "zone"))
    player = Toggle("p", _("player"), bool(sheet and sheet.player))
    hidden = Toggle("h", _("hidden"), bool(sheet and sheet.hidden))

    def build() -> c.Add:
        values = {"side": place_in(side, state, "side"), "zone": place_in(zone, state, "zone")}
        changes = {**values, "player": player.value, "hidden": hidden.value}
        if old is not None and name.value == old.sheet.name:
            kept = (old.dice, old.bonus) if count.value == old.count else ((), 0)
            return c.Add(schema.overlay(old.sheet, changes), count.value or 1, old.owner, *kept)
        model = VERBS["add"].parse(Line(quoted(name.require()), state))
        assert isinstance(model, c.Add)
        filled = {key: value for key, value in changes.items() if value}
        return replace(model, sheet=schema.overlay(model.sheet, filled), count=count.value or 1)

    note = _("A template, a combatant to copy, or a new name.")
    return CommandForm(context, "add", [name, count, side, zone, player, hidden], build, note=note)


def enter(context: FormContext, old: c.Enter | None = None) -> CommandForm:
    start = old or c.Enter((context.first_who(lambda one: one.away, _("Nobody is waiting to enter.")).id,))
    who = People(context.state, _("who"), start.who, True, lambda one: one.away, said=start.groups.get("who"))
    return CommandForm(context, "enter", [who], lambda: c.Enter(who.ids, groups=groups_of(who=who)))


def initiative(context: FormContext, old: c.SetInitiative | None = None) -> CommandForm:
    one = context.state[old.who] if old else context.someone
    number = Number("", _("initiative"), old.initiative if old else 10 if one.initiative is None else one.initiative)
    title = f"{capital(_('initiative'))}: {one.name}"
    return CommandForm(context, "init", [number], lambda: c.SetInitiative(one.id, number.value or 0), title)


def whom(context: FormContext, old: c.Cover | c.SetCondition | c.Leave | c.Remove | c.Treat) -> CommandForm:
    """For correcting what one key does to the selected one: only whom it was done to can be wrong."""
    ids = old.who if isinstance(old.who, tuple) else (old.who,)
    who = People(context.state, _("who"), ids, not isinstance(old, c.Treat), said=old.groups.get("who"))

    def build() -> c.Command:
        return replace(old, who=who.ids if who.takes_many() else who.ids[0], groups=groups_of(who=who))

    return CommandForm(context, "", [who], build, write(old, context.state))
