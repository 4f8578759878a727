"""Telling what was handed over, who was carried, and who rested."""

from tracker.fight.facts import things as f
from tracker.fight.state import State
from tracker.text.i18n import _
from tracker.text.labels import item_label, weapon_label
from tracker.text.narration.base import Told, about, names, tells
from tracker.text.spans import Span


@tells(f.Gave, "deed")
def _gave(fact: f.Gave, state: State) -> Told:
    thing = (weapon_label if fact.is_weapon else item_label)(state.scenario, fact.thing)
    text = f"{state[fact.who].name} → {state[fact.taker].name}: "
    return [
        Span(text, "strong"),
        Span(_("handed over ({thing})").format(thing=thing + f" ×{fact.count}" * (fact.count > 1))),
    ]


@tells(f.Carried)
def _carried(fact: f.Carried, state: State) -> Told:
    return about(state, fact.who, _("taken along"))


@tells(f.Rested, "deed")
def _rested(fact: f.Rested, state: State) -> Told:
    return [
        Span(_("A rest: {targets}").format(targets=names(state, fact.targets)), "strong"),
        Span(" (" + _("reloaded, uses and charges restored") + ")"),
    ]
