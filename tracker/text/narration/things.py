"""Tell what was handed over, who was carried, and who rested."""

from tracker.fight.facts import things
from tracker.fight.state import State
from tracker.text.language.i18n import _
from tracker.text.language.labels import item_noun, weapon_noun
from tracker.text.narration.base import LogLine, deed_line, list_names, sentence_about, tells


@tells(things.Gave, "deed")
def _gave(fact: things.Gave, state: State) -> LogLine:
    if fact.is_weapon:
        thing = weapon_noun(state.scenario, fact.thing)
    else:
        thing = item_noun(state.scenario, fact.thing)
    if fact.count == 1:
        text = _("{name} gives {thing} to {taker}")
    else:
        text = _("{name} gives {thing} ×{count} to {taker}")
    return deed_line(text, name=state[fact.who].noun, taker=state[fact.taker].noun, thing=thing, count=fact.count)


@tells(things.Carried)
def _carried(fact: things.Carried, state: State) -> LogLine:
    if fact.by is None:
        return sentence_about(state, fact.who, _("{name} is taken along"))
    return sentence_about(state, fact.by, _("{name} takes {other} along"), other=state[fact.who].noun)


@tells(things.Rested, "deed")
def _rested(fact: things.Rested, state: State) -> LogLine:
    if len(fact.targets) == 1:
        text = _("{names} rests (weapons are reloaded, and uses and charges come back)")
    else:
        text = _("{names} rest (weapons are reloaded, and uses and charges come back)")
    return deed_line(text, names=list_names(state, fact.targets))
