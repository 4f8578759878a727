"""The forms with which the GM changes the fight directly: wounds, effects and the roster."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import replace

from tracker.errors import Malformed
from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.kinds import SEVERITIES
from tracker.fight.schema import keywords
from tracker.fight.state import Combatant
from tracker.rules.wounds import worst_wound_index
from tracker.text.describe.combatants import wound_text
from tracker.text.grammar import write
from tracker.text.language.i18n import _
from tracker.text.language.labels import effect_label, label
from tracker.text.render.spans import capital
from tracker.ui.fields import NumberField, Option, PickField, TextField
from tracker.ui.table.context import FormContext
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.forms.people import PeopleField, groups_of

Word = TypeVar("Word", bound=str)
# Stands in place of a wound's number, which starts from 1.
_ALL_WOUNDS = 0
_USUAL_INITIATIVE = 10


def _optional_pick(title: str, words: Iterable[Word], chosen: Word | None, key: str) -> PickField[Word | None]:
    """Make a choice among the game's words that may be left empty."""
    labels: dict[Word | None, str] = {None: "—"}
    labels.update((word, label(word)) for word in words)
    return PickField(title, labels, chosen, key)


def wound(context: FormContext, old: c.SetWound | None = None) -> CommandForm:
    start = old or c.SetWound(context.someone.id, "light")
    who = PeopleField(context.state, _("who"), [start.who])
    severity = PickField(_("severity"), {word: label(word) for word in SEVERITIES}, start.severity, key="w")
    part = _optional_pick(_("part"), keywords.PART, start.part, key="p")
    spot = TextField(_("spot"), start.spot or "", key="t")

    def build() -> c.SetWound:
        return c.SetWound(who.ids[0], severity.value, part.value, spot.read(schema.NAME))

    return CommandForm(context, "wound", [who, severity, part, spot], build)


def _is_wounded(combatant: Combatant) -> bool:
    return bool(combatant.wounds)


def _wounded_field(context: FormContext, old: c.Amend | c.Heal | None) -> PeopleField:
    who = old.who if old else context.first_matching(_is_wounded, _("Nobody is wounded.")).id
    return PeopleField(context.state, _("who"), [who], among=_is_wounded)


def _wound_number_field(who: PeopleField, chosen: int | None, *extra: Option[int]) -> PickField[int | None]:
    """Make a choice among the wounds of the chosen combatant, with the worst first."""

    def options() -> list[Option[int | None]]:
        combatant = who.first
        if combatant is None or not combatant.wounds:
            return [Option(None, "—")]
        worst = worst_wound_index(combatant)
        indexes = sorted(range(len(combatant.wounds)), key=lambda index: index != worst)
        wounds = [Option(index + 1, wound_text(combatant.wounds[index])) for index in indexes]
        return [*wounds, *extra]

    return PickField(_("wound"), options, chosen, key="w")


def amend(context: FormContext, old: c.Amend | None = None) -> CommandForm:
    """Make the form that changes a wound."""
    who = _wounded_field(context, old)
    start = old or c.Amend(who.ids[0])
    number = _wound_number_field(who, start.number)
    severity = _optional_pick(_("severity"), SEVERITIES, start.severity, key="v")
    part = _optional_pick(_("part"), keywords.PART, start.part, key="p")
    spot = TextField(_("spot"), start.spot or "", key="t")

    def build() -> c.Amend:
        if not (severity.value or part.value or spot.value):
            raise Malformed(_("Choose a severity, a part or a spot."))
        return c.Amend(who.ids[0], number.value, severity.value, part.value, spot.read(schema.NAME))

    return CommandForm(context, "amend", [who, number, severity, part, spot], build)


def heal(context: FormContext, old: c.Heal | None = None) -> CommandForm:
    who = _wounded_field(context, old)
    chosen = None
    if old is not None:
        chosen = _ALL_WOUNDS if old.everything else old.number
    number = _wound_number_field(who, chosen, Option(_ALL_WOUNDS, _("all")))

    def build() -> c.Heal:
        if number.value == _ALL_WOUNDS:
            return c.Heal(who.ids[0], None, everything=True)
        return c.Heal(who.ids[0], number.value)

    return CommandForm(context, "heal", [who, number], build)


def _needs_treatment(combatant: Combatant) -> bool:
    return combatant.condition != "dead" and bool(combatant.wounds or combatant.marks)


def treat(context: FormContext) -> None:
    """Treat the selected combatant at once. If it has nothing to treat, open a form with the first who has."""
    patient = context.first_matching(_needs_treatment, _("Nobody is wounded."))
    if patient.id == context.selected:
        context.give(c.Treat(patient.id))
    else:
        who = PeopleField(context.state, _("who"), [patient.id], among=_needs_treatment)
        CommandForm(context, "treat", [who], lambda: c.Treat(who.ids[0])).open_unexpectedly()


def _has_effects(combatant: Combatant) -> bool:
    return bool(combatant.effects)


def clear(context: FormContext, old: c.Clear | None = None) -> CommandForm:
    """Make the form that removes an effect."""
    state = context.state
    start = old
    if start is None:
        first = context.first_matching(_has_effects, _("Nobody has an effect."))
        start = c.Clear((first.id,), "")
    who = PeopleField(state, _("who"), start.who, many=True, among=_has_effects, selectors=start.groups.get("who"))

    def effects() -> list[Option[str]]:
        names = dict.fromkeys(effect.name for bearer in who.ids for effect in state[bearer].effects)
        return [Option(name, effect_label(state.scenario, name)) for name in names] or [Option("—", "—")]

    name = PickField(_("effect"), effects, start.name, key="e")
    return CommandForm(context, "clear", [who, name], lambda: c.Clear(who.ids, name.value, groups=groups_of(who=who)))


def _is_away(combatant: Combatant) -> bool:
    return combatant.away


def enter(context: FormContext, old: c.Enter | None = None) -> CommandForm:
    """Make the form that brings waiting combatants into the fight."""
    start = old
    if start is None:
        first = context.first_matching(_is_away, _("Nobody is waiting to enter."))
        start = c.Enter((first.id,))
    who = PeopleField(context.state, _("who"), start.who, many=True, among=_is_away, selectors=start.groups.get("who"))
    return CommandForm(context, "enter", [who], lambda: c.Enter(who.ids, groups=groups_of(who=who)))


def initiative(context: FormContext, old: c.SetInitiative | None = None) -> CommandForm:
    if old is None:
        combatant = context.someone
        value = _USUAL_INITIATIVE if combatant.initiative is None else combatant.initiative
    else:
        combatant = context.state[old.who]
        value = old.initiative
    number = NumberField(_("initiative"), value)
    title = f"{capital(_('initiative'))}: {combatant.name}"
    return CommandForm(context, "init", [number], lambda: c.SetInitiative(combatant.id, number.value or 0), title)


def change_who(context: FormContext, old: c.Cover | c.SetCondition | c.Leave | c.Remove | c.Treat) -> CommandForm:
    """Make the form that corrects a one-key command, in which only the choice of combatant can be wrong."""
    ids = old.who if isinstance(old.who, tuple) else (old.who,)
    takes_many = not isinstance(old, c.Treat)
    who = PeopleField(context.state, _("who"), ids, many=takes_many, selectors=old.groups.get("who"))

    def build() -> c.Command:
        chosen = who.ids if takes_many else who.ids[0]
        return replace(old, who=chosen, groups=groups_of(who=who))

    return CommandForm(context, "", [who], build, write(old, context.state))
