"""The forms for handing something over, for gaining and losing things, and for a rest."""

from collections import Counter
from collections.abc import Mapping

from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.kinds import MAX_ITEMS
from tracker.fight.schema.readers import Number
from tracker.fight.state import Combatant, State
from tracker.rules.offers.likeliest import likeliest_targets
from tracker.rules.offers.listing import offer_of
from tracker.rules.resting import wound_after
from tracker.rules.things import belongings, count_held
from tracker.text.grammar.vocabulary.fight_names import thing_names
from tracker.text.grammar.vocabulary.item_names import thing_key
from tracker.text.language.i18n import _
from tracker.text.language.labels import item_label, label, weapon_label
from tracker.text.render.spans import Span
from tracker.ui.fields import Field, NumberField, Option, PickField, TextField
from tracker.ui.input.keys import Key
from tracker.ui.router.rows import Row, prose
from tracker.ui.table.context import FormContext, nothing_to_choose
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.forms.list_form import ListField, ListForm
from tracker.ui.table.forms.people import PeopleField, groups_of

# Stands for armour in the list of things to give. No key has a line break.
_ARMOUR = "\narmour"
_AMOUNT = Number(1, MAX_ITEMS)


def _has_belongings(combatant: Combatant) -> bool:
    return bool(belongings(combatant) or combatant.sheet.armour)


def _likeliest_gift(context: FormContext) -> c.Give:
    giver = context.first_matching(
        lambda combatant: _has_belongings(combatant) and not combatant.away, _("Nobody has anything to give.")
    )
    takers = likeliest_targets(offer_of(context.state, giver, "give"))
    if not takers:
        raise nothing_to_choose(_("There is nobody to give it to."))
    return c.Give("", giver.id, takers[0])


def give(context: FormContext, old: c.Give | c.SwapArmour | None = None) -> CommandForm:
    state = context.state
    if isinstance(old, c.SwapArmour):
        old = c.Give(_ARMOUR, old.giver, old.taker)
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
        if giver.first and giver.first.sheet.armour:
            options.append(Option(_ARMOUR, _("armour")))
        return options or [Option("", "—")]

    def amount_left(key: str) -> list[Span]:
        """Show a weapon's ammunition, or how many there are of anything else."""
        owner = giver.first
        if owner is None:
            return []
        if key == _ARMOUR:
            return [Span(_("({armour}, in exchange for the taker's)").format(armour=owner.sheet.armour), "dim")]
        is_weapon = kinds_by_key().get(key) == "weapon"
        left = state.ammo(owner, key) if is_weapon else owner.items.get(key)
        return [] if left is None else [Span(f"({left})", "dim")]

    def is_countable() -> bool:
        return kinds_by_key().get(thing.value) in ("grenade", "item")

    thing = ListField(_("what"), things, amount_left, start.thing, key="t")
    count = NumberField(_("how many"), start.count, _AMOUNT, key="x", is_shown=is_countable)

    def build() -> c.Command:
        if not thing.value:
            raise nothing_to_choose(_("{name} has nothing to give.").format(name=state[giver.ids[0]].noun))
        if thing.value == _ARMOUR:
            return c.SwapArmour(giver.ids[0], taker.ids[0])
        amount = count.value if is_countable() else None
        return c.Give(thing.value, giver.ids[0], taker.ids[0], amount or 1)

    return ListForm(context, "give", [thing, taker, giver, count], build)


def _party_or_selected(context: FormContext) -> c.Who:
    """Return the whole party, unless the GM has selected someone outside it."""
    state = context.state
    selected = context.someone.id
    party = tuple(member.id for member in state.lineup() if member.in_play and state.belongs_to_player(member))
    # After the fight, an enemy or one of the fallen is only still selected from it.
    is_enemy = all(state.team(state[who]) != state.team(state[selected]) for who in party)
    is_left_selected = state.ended and (is_enemy or not state[selected].standing)
    if party and (selected == state.active or selected in party or is_left_selected):
        return party
    return (selected,)


class AmountForm(CommandForm):
    """The form for gaining and losing. It shows what each will then have."""

    def __init__(self, context: FormContext, old: c.Gain | c.Lose | None = None, is_loss: bool = False) -> None:
        state = context.state
        self._things = thing_names(state)
        totals: Counter[str] = Counter()
        for combatant in state.everyone():
            totals.update({key: combatant.items.get(key, 0) for key in combatant.sheet.items})
        # Money comes first, since there is most of it.
        names = [self._things.shown[key] for key, _total in totals.most_common()]
        self._thing = TextField(_("what"), key="t", suggestions=names, example=_("credits"))
        self._count = NumberField(_("how many each"), old.count if old else 1, _AMOUNT, key="x")
        if old:
            self._thing.suggest(self._things.shown.get(old.thing, old.thing))
            self._who = PeopleField(state, _("who"), old.who, many=True, key="o", selectors=old.groups.get("who"))
        else:
            party = _party_or_selected(context)
            # A reward is for the characters, and not for their drones.
            owners = [who for who in party if state[who].owner is None]
            self._who = PeopleField(state, _("who"), owners or party, many=True, key="o")
        is_loss = is_loss or isinstance(old, c.Lose)
        self._is_loss = PickField(_("change"), {False: _("gains"), True: _("loses")}, is_loss, "l")
        fields = [self._thing, self._count, self._who, self._is_loss]
        super().__init__(context, "lose" if is_loss else "gain", fields, self._amount)

    def press_in(self, field: Field, key: Key) -> bool:
        if field is self._thing and key.name == "down" and not self.is_walking:
            # Here ←→ choose the thing, so this is the arrow that leads on.
            self.give_focus(self._count, came_by="right")
            return True
        return super().press_in(field, key)

    @property
    def next_field_key(self) -> str:
        return "down" if self.focus is self._thing else super().next_field_key

    def _amount(self) -> c.Gain | c.Lose:
        self._thing.require()
        key = thing_key(self._things, self._thing.read(schema.NAME))
        kind = c.Lose if self._is_loss.value else c.Gain
        return kind(self._who.ids, key, self._count.value or 1, groups=groups_of(who=self._who))

    def preview(self, width: int, height: int) -> list[Row]:
        if self.refusal():
            return super().preview(width, height)
        command = self._amount()
        change = -command.count if self._is_loss.value else command.count
        parts = []
        for who in command.who:
            held = count_held(self.state[who], command.thing)
            parts.append(f"{self.state[who].name}\u00a0{held}\u00a0→\u00a0{held + change}")
        return self._who.group_rows(width) + prose(" · ".join(parts), width, "good")


def _healing_text(state: State, combatant: Combatant, days: int) -> str:
    """Say which wounds will be left after so many days."""
    left = filter(None, (wound_after(state, wound, days) for wound in combatant.wounds))
    text = ", ".join(label(wound.severity) for wound in left)
    return f"{combatant.name}: {text or _('unhurt')}"


class RestForm(CommandForm):
    """The form for a rest. With a number of days, wounds heal too."""

    def __init__(self, context: FormContext, old: c.Rest | c.Recover | None = None, days: int | None = None) -> None:
        start = old or c.Rest(_party_or_selected(context))
        if isinstance(old, c.Recover):
            days = old.days
        self._who = PeopleField(
            context.state, _("who"), start.who, many=True, key="o", selectors=start.groups.get("who")
        )
        self._days = NumberField(_("days pass"), days, schema.COUNT, key="d")
        note = _("Reloads, restores uses and charges, ends effects that have a duration. Wounds heal only with days.")
        if days:
            super().__init__(context, "recover", [self._days, self._who], self._rest, note=note)
        else:
            super().__init__(context, "rest", [self._who, self._days], self._rest, note=note)

    def _rest(self) -> c.Command:
        groups = groups_of(who=self._who)
        if self._days.value:
            return c.Recover(self._who.ids, self._days.value, groups=groups)
        return c.Rest(self._who.ids, groups=groups)

    def preview(self, width: int, height: int) -> list[Row]:
        days = self._days.value_if_valid
        hurt = [self.state[who] for who in self._who.ids if self.state[who].wounds]
        if not days or not hurt or self.refusal():
            return super().preview(width, height)
        text = " · ".join(_healing_text(self.state, combatant, days) for combatant in hurt)
        return self._who.group_rows(width) + prose(text, width, "good")
