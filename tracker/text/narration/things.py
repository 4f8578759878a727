"""Telling what was handed over, who was carried, and who rested."""

from tracker.fight.facts import things as f
from tracker.fight.state import State
from tracker.text.language.i18n import _
from tracker.text.language.labels import item_noun, weapon_noun
from tracker.text.narration.base import Told, befell, deed, names, tells


@tells(f.Gave, "deed")
def _gave(fact: f.Gave, state: State) -> Told:
    thing = (weapon_noun if fact.is_weapon else item_noun)(state.scenario, fact.thing)
    text = _("{name} gives {thing} to {taker}") if fact.count == 1 else _("{name} gives {thing} ×{count} to {taker}")
    return deed(text, name=state[fact.who].noun, taker=state[fact.taker].noun, thing=thing, count=fact.count)


@tells(f.Carried)
def _carried(fact: f.Carried, state: State) -> Told:
    if fact.by is None:
        return befell(state, fact.who, _("{name} is taken along"))
    return befell(state, fact.by, _("{name} takes {other} along"), other=state[fact.who].noun)


@tells(f.Rested, "deed")
def _rested(fact: f.Rested, state: State) -> Told:
    if len(fact.targets) == 1:
        text = _("{names} rests (weapons are reloaded, and uses and charges come back)")
    else:
        text = _("{names} rest (weapons are reloaded, and uses and charges come back)")
    return deed(text, names=names(state, fact.targets))
