"""The forms for handing something over and for a rest."""

from tracker.fight import commands as c
from tracker.fight.state import Combatant, State
from tracker.rules.things import belongings
from tracker.text.language.i18n import _
from tracker.text.language.labels import item_label, weapon_label
from tracker.text.render.spans import Span
from tracker.ui.router.fields import Number, Option
from tracker.ui.table.context import FormContext, nothing_to_choose
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.forms.list_form import ListedPick, ListForm
from tracker.ui.table.forms.people import People, groups_of


def _likeliest_taker(state: State, giver: Combatant) -> Combatant | None:
    """The one whose turn it is, or else a friend at hand."""
    return min(
        (one for one in state.lineup() if one.in_play and one.id != giver.id),
        key=lambda one: (
            one.id != state.active,
            state.team(one) != state.team(giver),
            not one.standing,
            one.sheet.is_companion,
            one.sheet.zone != giver.sheet.zone,
        ),
        default=None,
    )


def _likeliest_gift(context: FormContext) -> c.Give:
    giver = context.first_who(lambda one: belongings(one) and not one.away, _("Nobody has anything to give."))
    taker = _likeliest_taker(context.state, giver)
    if taker is None:
        raise nothing_to_choose(_("There is nobody to give it to."))
    return c.Give("", giver.id, taker.id)


def give(context: FormContext, old: c.Give | None = None) -> CommandForm:
    state = context.state
    start = old or _likeliest_gift(context)
    giver = People(state, _("giver"), [start.giver], among=lambda one: bool(belongings(one)), key="f")
    taker = People(state, _("taker"), [start.taker], key="o")

    def kind_of(key: str) -> str | None:
        if not giver.first:
            return None
        return belongings(giver.first).get(key)

    def things() -> list[Option[str]]:
        keys = belongings(giver.first) if giver.first else {}
        labels = {
            key: (weapon_label if kind == "weapon" else item_label)(state.scenario, key) for key, kind in keys.items()
        }
        return [Option(*each) for each in labels.items()] or [Option("", "—")]

    def stock(key: str) -> list[Span]:
        one = giver.first
        left = one and (state.ammo(one, key) if kind_of(key) == "weapon" else one.items.get(key))
        return [] if left is None else [Span(f"({left})", "dim")]

    thing = ListedPick("t", _("what"), things, stock, start.thing)
    count = Number("x", _("how many"), start.count, 1, shown=lambda: kind_of(thing.value) in ("grenade", "item"))

    def build() -> c.Give:
        if not thing.value:
            raise nothing_to_choose(_("{name} has nothing to give.").format(name=state[giver.ids[0]].name))
        return c.Give(thing.value, giver.ids[0], taker.ids[0], (count.value or 1) if count.shown() else 1)

    return ListForm(context, "give", [thing, taker, giver, count], build)


def rest(context: FormContext, old: c.Rest | None = None) -> CommandForm:
    """It is for the party, unless the GM has selected someone else."""
    state = context.state
    one = context.someone
    party = tuple(each.id for each in state.lineup() if each.in_play and state.belongs_to_player(each))
    start = old or c.Rest(party if party and (one.id == state.active or one.id in party) else (one.id,))
    who = People(state, _("who"), start.who, many=True, said=start.groups.get("who"))
    note = _("Reloads, restores uses and charges, ends effects that have a duration. Wounds stay.")
    return CommandForm(context, "rest", [who], lambda: c.Rest(who.ids, groups=groups_of(who=who)), note=note)
