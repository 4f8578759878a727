"""The form of each kind of command, and how to open it filled in with an old command."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tracker.dice import StreamDice
from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.rules.decide import decide
from tracker.ui.table.context import FormContext
from tracker.ui.table.forms import deeds, gm_edits, grenades, rolls, scene, stunt, things
from tracker.ui.table.forms.adding import AddForm
from tracker.ui.table.forms.attack import AttackForm
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.forms.cast import CastForm
from tracker.ui.table.forms.effect import EffectForm
from tracker.ui.table.forms.loot import LootForm
from tracker.ui.table.forms.people import PeopleField
from tracker.ui.table.forms.spots import weak_spot

# Each takes a context and, optionally, a command of its kind to be filled in with.
FORMS: dict[type[c.Command], Callable[..., CommandForm]] = {
    c.Attack: AttackForm,
    c.Cast: CastForm,
    c.Throw: grenades.ThrowForm,
    c.Move: deeds.move,
    c.Act: deeds.act,
    c.Stunt: stunt.stunt,
    c.Reload: deeds.reload_form,
    c.Delay: deeds.delay,
    c.Say: deeds.text_form("say", c.Say),
    c.Note: deeds.text_form("note", c.Note),
    c.Complicate: deeds.text_form("complicate", c.Complicate),
    c.Summon: deeds.companion_form("summon", c.Summon),
    c.Recall: deeds.companion_form("recall", c.Recall),
    c.Use: deeds.use,
    c.Give: things.give,
    c.SwapArmour: things.give,
    c.Gain: things.AmountForm,
    c.Lose: partial(things.AmountForm, is_loss=True),
    c.Loot: LootForm,
    c.Rest: things.RestForm,
    c.Recover: partial(things.RestForm, days=7),
    c.Blast: grenades.blast,
    c.Hurt: rolls.hurt,
    c.Check: rolls.check,
    c.Fear: rolls.fear,
    c.Hold: rolls.reflex_form("hold", c.Hold),
    c.Release: rolls.reflex_form("release", c.Release),
    c.Contest: rolls.contest,
    c.SetField: rolls.suppression_field,
    c.Fill: scene.fill,
    c.Vent: scene.vent,
    c.HideZone: scene.hide_zone,
    c.HideSpot: weak_spot,
    c.Trigger: scene.TriggerForm,
    c.Skip: partial(scene.TriggerForm, kind=c.Skip),
    c.Stop: partial(scene.TriggerForm, kind=c.Stop),
    c.End: scene.end,
    c.FreeRoll: rolls.roll,
    c.Wait: rolls.wait,
    c.SetWound: gm_edits.wound,
    c.Amend: gm_edits.amend,
    c.Heal: gm_edits.heal,
    c.SetEffect: EffectForm,
    c.Clear: gm_edits.clear,
    c.Add: AddForm,
    c.Enter: gm_edits.enter,
    c.SetInitiative: gm_edits.initiative,
    **dict.fromkeys((c.Cover, c.SetCondition, c.Leave, c.Remove, c.Treat), gm_edits.change_who),
}


def filled_form(context: FormContext, old: c.Command) -> CommandForm | None:
    """Make the command's form, filled in.

    Return None if it has no form, or if it says more than its form can hold: the form would silently change it.
    """
    if type(old) not in FORMS:
        return None
    try:
        form = FORMS[type(old)](replace(context, force=old.force), old)
        rebuilt = form.command()
        old_facts = decide(context.state, old, StreamDice("")).facts
        rebuilt_facts = decide(context.state, rebuilt, StreamDice("")).facts
    except CommandError:
        return None
    # A stunt's check may have failed both times, and so have hidden a difference.
    if isinstance(old, c.Stunt) and isinstance(rebuilt, c.Stunt) and old.then != rebuilt.then:
        return None
    if old_facts != rebuilt_facts:
        return None
    for field in form.all_fields:
        if isinstance(field, PeopleField):
            field.keep_list()
    return form
