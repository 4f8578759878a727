"""Which form makes which command, and opening one filled in."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tracker.dice import StreamDice
from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.rules.decide import decide
from tracker.ui.table import gm_edit_forms, play_forms, roll_forms, scene_forms, thing_forms
from tracker.ui.table.attack_form import AttackForm
from tracker.ui.table.cast_form import CastForm
from tracker.ui.table.command_form import CommandForm
from tracker.ui.table.context import FormContext
from tracker.ui.table.effect_form import EffectForm

# Each takes a context and, to be filled in, a command of its kind.
FORMS: dict[type[c.Command], Callable[..., CommandForm]] = {
    c.Attack: AttackForm,
    c.Cast: CastForm,
    c.Throw: play_forms.throw,
    c.Move: play_forms.move,
    c.Act: play_forms.act,
    c.Reload: play_forms.reload_form,
    c.Delay: play_forms.delay,
    c.Say: play_forms.text_form("say", c.Say),
    c.Note: play_forms.text_form("note", c.Note),
    c.Complicate: play_forms.text_form("complicate", c.Complicate),
    c.Summon: play_forms.companion_form("summon", c.Summon),
    c.Recall: play_forms.companion_form("recall", c.Recall),
    c.Use: play_forms.use,
    c.Give: thing_forms.give,
    c.Rest: thing_forms.rest,
    c.Blast: roll_forms.blast,
    c.Hurt: roll_forms.hurt,
    c.Check: roll_forms.check,
    c.Fear: roll_forms.fear,
    c.Hold: roll_forms.reflex_form("hold", c.Hold),
    c.Release: roll_forms.reflex_form("release", c.Release),
    c.Contest: roll_forms.contest,
    c.SetField: roll_forms.field,
    c.Fill: scene_forms.fill,
    c.Vent: scene_forms.vent,
    c.Trigger: scene_forms.EventForm,
    c.Skip: partial(scene_forms.EventForm, skips=True),
    c.FreeRoll: roll_forms.roll,
    c.Wait: roll_forms.wait,
    c.SetWound: gm_edit_forms.wound,
    c.Amend: gm_edit_forms.amend,
    c.Heal: gm_edit_forms.heal,
    c.SetEffect: EffectForm,
    c.Clear: gm_edit_forms.clear,
    c.Add: gm_edit_forms.add,
    c.Enter: gm_edit_forms.enter,
    c.SetInitiative: gm_edit_forms.initiative,
    **dict.fromkeys((c.Cover, c.SetCondition, c.Leave, c.Remove, c.Treat), gm_edit_forms.whom),
}


def filled_form(context: FormContext, old: c.Command) -> CommandForm | None:
    """None where the command has no form, or says more than its form can: opening it would quietly change it."""
    if type(old) not in FORMS:
        return None
    try:
        form = FORMS[type(old)](replace(context, force=old.force), old)
        meant, shown = (decide(context.state, each, StreamDice("")).facts for each in (old, form.command()))
    except CommandError:
        return None
    return form if meant == shown else None
