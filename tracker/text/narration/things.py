"""Tell what was handed over, gained and lost, who was carried, and who rested."""

from tracker.fight.facts import things
from tracker.fight.state import State
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.labels import item_noun, weapon_noun
from tracker.text.narration.base import LogLine, deed_line, list_names, sentence_about, tells


def _thing_noun(fact: things.Gave | things.ThingGained, state: State) -> str:
    if fact.is_weapon:
        return weapon_noun(state.scenario, fact.thing)
    return item_noun(state.scenario, fact.thing)


@tells(things.Gave, "deed")
def _gave(fact: things.Gave, state: State) -> LogLine:
    thing = _thing_noun(fact, state)
    if fact.count == 1:
        text = _("{name} gives {thing} to {taker}")
    else:
        text = _("{name} gives {thing} ×{count} to {taker}")
    return deed_line(text, name=state[fact.who].noun, taker=state[fact.taker].noun, thing=thing, count=fact.count)


@tells(things.SpareDropped)
def _spare_dropped(fact: things.SpareDropped, state: State) -> LogLine:
    if fact.rounds:
        text = _("{name} has one already, so the spare is thrown away (rounds left in it: {rounds})")
    else:
        text = _("{name} has one already, so the spare is thrown away")
    return sentence_about(state, fact.who, text, "warn", rounds=fact.rounds)


@tells(things.ArmourSwapped, "deed")
def _armour_swapped(fact: things.ArmourSwapped, state: State) -> LogLine:
    text = _("{taker} takes the armour of {name} in exchange")
    return deed_line(text, name=state[fact.who].noun, taker=state[fact.taker].noun)


@tells(things.ThingGained, "deed")
def _thing_gained(fact: things.ThingGained, state: State) -> LogLine:
    count = abs(fact.count)
    if fact.count > 0:
        text = _("{name} gains {thing}") if count == 1 else _("{name} gains {thing} ×{count}")
    else:
        text = _("{name} loses {thing}") if count == 1 else _("{name} loses {thing} ×{count}")
    return sentence_about(state, fact.who, text, thing=_thing_noun(fact, state), count=count)


@tells(things.Looted, "deed")
def _looted(fact: things.Looted, state: State) -> LogLine:
    return deed_line(_("The fallen are searched: {names}"), names=list_names(state, fact.targets))


@tells(things.RoundsTaken, "deed")
def _rounds_taken(fact: things.RoundsTaken, state: State) -> LogLine:
    weapon = weapon_noun(state.scenario, fact.thing)
    text = _("{name} takes rounds ×{count} for {thing}")
    return sentence_about(state, fact.who, text, thing=weapon, count=fact.rounds)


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


@tells(things.Recovered, "deed")
def _recovered(fact: things.Recovered, state: State) -> LogLine:
    text = ngettext("{count} day of rest for {names}", "{count} days of rest for {names}", fact.days)
    return deed_line(text, count=fact.days, names=list_names(state, fact.targets))
