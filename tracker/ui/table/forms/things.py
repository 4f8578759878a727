"""The forms for handing something over and for a rest."""

from collections.abc import Mapping

from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.state import Combatant
from tracker.rules.offers.likeliest import likeliest_targets
from tracker.rules.offers.listing import offer_of
from tracker.rules.things import belongings
from tracker.text.language.i18n import _
from tracker.text.language.labels import item_label, weapon_label
from tracker.text.render.spans import Span
from tracker.ui.fields import NumberField, Option
from tracker.ui.table.context import FormContext, nothing_to_choose
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.forms.list_form import ListField, ListForm
from tracker.ui.table.forms.people import PeopleField, groups_of


def _has_belongings(combatant: Combatant) -> bool:
    return bool(belongings(combatant))


def _likeliest_gift(context: FormContext) -> c.Give:
    giver = context.first_matching(
        lambda combatant: _has_belongings(combatant) and not combatant.away, _("Nobody has anything to give.")
    )
    takers = likeliest_targets(offer_of(context.state, giver, "give"))
    if not takers:
        raise nothing_to_choose(_("There is nobody to give it to."))
    return c.Give("", giver.id, takers[0])


def give(context: FormContext, old: c.Give | None = None) -> CommandForm:
    state = context.state
    start = old or _likeliest_gift(context)
    giver = PeopleField(state, _("giver"), [start.giver], among=_has_belongings, key="f")
    taker = PeopleField(state, _("taker"), [start.taker], key="o")

    def kinds_by_key() -> Mapping[str, str]:
        return belongings(giver.first) if giver.first else {}

    def things() -> list[Option[str]]:
        options = []
        for key, kind in kinds_by_key().items():
            label_of = weapon_label if kind == "weapon" else item_label
            options.append(Option(key, label_of(state.scenario, key)))
        return options or [Option("", "—")]

    def amount_left(key: str) -> list[Span]:
        """Show a weapon's ammunition, or how many there are of anything else."""
        owner = giver.first
        if owner is None:
            return []
        is_weapon = kinds_by_key().get(key) == "weapon"
        left = state.ammo(owner, key) if is_weapon else owner.items.get(key)
        return [] if left is None else [Span(f"({left})", "dim")]

    def is_countable() -> bool:
        return kinds_by_key().get(thing.value) in ("grenade", "item")

    thing = ListField(_("what"), things, amount_left, start.thing, key="t")
    count = NumberField(_("how many"), start.count, schema.POSITIVE, key="x", is_shown=is_countable)

    def build() -> c.Give:
        if not thing.value:
            raise nothing_to_choose(_("{name} has nothing to give.").format(name=state[giver.ids[0]].noun))
        amount = count.value if is_countable() else None
        return c.Give(thing.value, giver.ids[0], taker.ids[0], amount or 1)

    return ListForm(context, "give", [thing, taker, giver, count], build)


def _likeliest_rest(context: FormContext) -> c.Rest:
    """Let the whole party rest, unless the GM has selected someone outside it."""
    state = context.state
    selected = context.someone.id
    party = tuple(member.id for member in state.lineup() if member.in_play and state.belongs_to_player(member))
    if party and (selected == state.active or selected in party):
        return c.Rest(party)
    return c.Rest((selected,))


def rest(context: FormContext, old: c.Rest | None = None) -> CommandForm:
    start = old or _likeliest_rest(context)
    who = PeopleField(context.state, _("who"), start.who, many=True, selectors=start.groups.get("who"))
    note = _("Reloads, restores uses and charges, ends effects that have a duration. Wounds stay.")
    return CommandForm(context, "rest", [who], lambda: c.Rest(who.ids, groups=groups_of(who=who)), note=note)
