"""The form for a stunt. The usual consequences bring the fields of their own forms, and any other is typed."""

import dataclasses
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.fight.kinds import STATS
from tracker.fight.state import State
from tracker.rules.offers.likeliest import likeliest_victim
from tracker.text.grammar import VERB_WORDS, parse, write
from tracker.text.language.i18n import _
from tracker.text.language.translation import local_word
from tracker.ui.fields import Field, NumberField, PickField, ShowCondition, TextField
from tracker.ui.table.context import FormContext
from tracker.ui.table.forms import gm_edits, rolls
from tracker.ui.table.forms.base import CommandForm, ModifierField
from tracker.ui.table.forms.effect import EffectForm
from tracker.ui.table.forms.people import ActorField, PeopleField

_NOTHING = "nothing"
_TYPED = "typed"
_OWN_KEYS = ("t", "k", "n", "c", "b")
# A typed consequence is read and written as the end of this stunt.
_BLANK = c.Stunt("…", c.StatAndSkill(STATS[0]))
_BLANK_LINE = 'stunt "…" strength then '


def _down(context: FormContext, old: c.SetCondition | None = None) -> CommandForm:
    who = old.who if old else (context.someone.id,)
    return gm_edits.change_who(context, c.SetCondition(who, "down", groups=old.groups if old else {}))


# By verb: the kind of command, and its form.
_USUAL: dict[str, tuple[type[c.Command], Callable[..., CommandForm]]] = {
    "hurt": (c.Hurt, rolls.hurt),
    "down": (c.SetCondition, _down),
    "effect": (c.SetEffect, EffectForm),
    "wound": (c.SetWound, gm_edits.wound),
    "fear": (c.Fear, rolls.fear),
}


def _consequence_line(consequence: c.Command, state: State) -> str:
    """Write a consequence as it stands after `then`."""
    line = write(replace(_BLANK, then=consequence), state)
    _verb, _text, _stat, _then, rest = line.split(" ", 4)
    return rest


class _Consequence:
    """The fields that say what follows a success."""

    def __init__(self, context: FormContext, old: c.Command | None, victims: c.Who) -> None:
        labels = {_NOTHING: "—"}
        labels.update((verb, local_word(VERB_WORDS, verb)) for verb in _USUAL)
        labels[_TYPED] = _("a command")
        self._forms: dict[str, CommandForm] = {}
        chosen = _NOTHING if old is None else _TYPED
        for verb, (kind, make_form) in _USUAL.items():
            if isinstance(old, kind):
                self._forms[verb] = make_form(context, old)
                if self._gives(verb, old):
                    chosen = verb
            else:
                self._forms[verb] = make_form(context)
                for field in self._forms[verb].all_fields:
                    if isinstance(field, PeopleField):
                        field.suggest(victims)
        self._kind = PickField(_("then"), labels, chosen, key="c")
        typed = _consequence_line(old, context.state) if old else ""
        self._line = TextField(_("command"), typed, key="l", is_shown=lambda: self._kind.value == _TYPED)
        self.fields: list[Field] = [self._kind, self._line]
        for verb, form in self._forms.items():
            self._borrow_fields(verb, form)

    def _gives(self, verb: str, old: c.Command) -> bool:
        """Tell whether a form gives this very command, with no modifier that would be out of sight."""
        form = self._forms[verb]
        if any(isinstance(field, ModifierField) and field.value for field in form.all_fields):
            return False
        with suppress(CommandError):
            return form.command() == old
        return False

    def _borrow_fields(self, verb: str, form: CommandForm) -> None:
        """Show a form's fields while its verb is chosen. The only modifier on show is the check's."""
        for field in form.all_fields:
            if isinstance(field, ModifierField):
                field.set_text("")
                continue
            field.is_shown = self._while_chosen(verb, field.is_shown)
            if field.key in _OWN_KEYS:
                field.key = ""
            self.fields.append(field)

    def _while_chosen(self, verb: str, is_shown: ShowCondition) -> ShowCondition:
        return lambda: self._kind.value == verb and is_shown()

    def added_to(self, stunt: c.Stunt, its_turn: State) -> c.Stunt:
        """Return the stunt with its consequence. A typed one may bring `force` and dice. Raises CommandError."""
        kind = self._kind.value
        if kind == _NOTHING:
            return stunt
        if kind != _TYPED:
            return replace(stunt, then=self._forms[kind].command())
        typed = parse(_BLANK_LINE + self._line.require(), its_turn).command
        assert isinstance(typed, c.Stunt)
        return replace(stunt, then=typed.then, force=typed.force, given=typed.given)


def stunt(context: FormContext, old: c.Stunt | None = None) -> CommandForm:
    start = old or c.Stunt("", c.StatAndSkill(STATS[0]), 11)
    text = TextField(_("does what"), start.text)
    actor = ActorField(context, old)
    aptitude = rolls.AptitudeFields(lambda: actor.combatant, start.ability, stat_key="t", skill_key="k")
    needs = NumberField(_("needs"), start.needs, key="n")
    mod = ModifierField(start.mod)
    victims = likeliest_victim(context.state, actor.combatant, context.selected)
    about_victim = dataclasses.replace(context, selected=next(iter(victims), actor.value), force=False)
    consequence = _Consequence(about_victim, start.then, victims)

    def build() -> c.Stunt:
        # With no text yet the odds are still worth seeing.
        tried = c.Stunt(text.value or _("something daring"), aptitude.value, needs.value, by=actor.by, mod=mod.value)
        return consequence.added_to(tried, replace(context.state, active=actor.value))

    fields = [text, aptitude.stat, aptitude.skill, needs, mod, actor, *consequence.fields]
    return CommandForm(context, "stunt", fields, build)
