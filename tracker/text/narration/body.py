"""Telling what befell someone."""

from collections import Counter

from tracker.fight.conditions import PANICS
from tracker.fight.facts import Fact
from tracker.fight.facts import body as f
from tracker.fight.facts.deeds import Rolled
from tracker.fight.state import State
from tracker.rules.effects import is_only_in_air
from tracker.rules.tables import read_table, table_total
from tracker.text.describe import effect_text, source_text, wound_details, wound_name, wound_text
from tracker.text.i18n import N_, _
from tracker.text.labels import effect_label, label
from tracker.text.narration.base import Told, about, names, tells
from tracker.text.spans import Span
from tracker.text.statuses import effect_tone

_FRAGMENTS = {"severe": N_("a limb is lost"), "medium": N_("a fragment is lodged"), "light": N_("a shallow fragment")}
_UNHARMED = {
    None: N_("missed after all"),
    "frag": N_("every fragment misses"),
    "shaped": N_("the blast misses"),
    "flashbang": N_("the flash has no effect"),
}
_GAVE_WAY = {"blink": N_("BLINKS"), "breath": N_("BREATHES IN"), "move": N_("MOVES")}
_CONDITIONS = {"dead": N_("DEAD"), "down": N_("DOWN"), "ready": N_("back on its feet"), "surrendered": N_("SURRENDERS")}


def softened(toughness: Fact, damage: Fact, result: Fact, state: State) -> Told:
    """Why these three facts in a row end otherwise than the damage table says, if they do."""
    match toughness, damage, result:
        case Rolled(kind="toughness", success=True), Rolled(kind="damage") as roll, f.Wounded() | f.Unharmed() as end:
            total = table_total(state.rules, roll.die, roll.total)
            old, new = read_table(end.grenade, total), read_table(end.grenade, total, toughened=True)
            text = _("toughness softens it: {old} → {new}").format(old=label(old), new=label(new))
            return about(state, end.who, text, "dim") if old != new else None
    return None


@tells(f.Wounded)
def _wounded(fact: f.Wounded, state: State) -> Told:
    wound, details = fact.wound, wound_details(fact.wound)
    if fact.grenade == "frag" and wound.severity in _FRAGMENTS:
        details = [_(_FRAGMENTS[wound.severity]), *(each for each in details if each != label("limb"))]
    is_grave = wound.severity in ("medium", "severe")
    name = wound_name(wound).upper() if is_grave else wound_name(wound)
    return [
        *about(state, fact.who, name, "bad" if is_grave else "warn"),
        Span("".join(f", {each}" for each in details)),
    ]


@tells(f.Unharmed)
def _unharmed(fact: f.Unharmed, state: State) -> Told:
    return about(state, fact.who, _(_UNHARMED[fact.grenade]), "good")


def unharmed_by_condition(fact: f.Unharmed, state: State) -> Told:
    """Fire cannot miss."""
    return about(state, fact.who, label("unharmed"), "good")


@tells(f.WoundChanged)
def _wound_changed(fact: f.WoundChanged, state: State) -> Told:
    old = state[fact.who].wounds[fact.place]
    if fact.wound is None:
        return about(state, fact.who, _("a wound is closed ({wound})").format(wound=wound_text(old)), "good")
    text = f"{wound_name(old)} → {', '.join([wound_name(fact.wound), *wound_details(fact.wound)])}"
    return about(state, fact.who, text, "good" if fact.wound.rank < old.rank else "warn")


@tells(f.BleedingStopped)
def _bleeding_stopped(fact: f.BleedingStopped, state: State) -> Told:
    return about(state, fact.who, _("the bleeding stops"), "good")


@tells(f.Treated, "deed")
def _treated(fact: f.Treated, state: State) -> Told:
    return [Span(_("{name} gets medical care").format(name=state[fact.who].name), "strong")]


@tells(f.MarksSet)
def _marks(fact: f.MarksSet, state: State) -> Told:
    old, new = Counter(state[fact.who].marks), Counter(fact.marks)
    changes = [
        *(_("a lasting mark: {mark}").format(mark=label(mark)) for mark in new - old),
        *(_("mended: {mark}").format(mark=label(mark)) for mark in old - new),
    ]
    return about(state, fact.who, "; ".join(changes), "warn" if new - old else "good") if changes else None


@tells(f.ConditionSet)
def _condition(fact: f.ConditionSet, state: State) -> Told:
    return about(state, fact.who, _(_CONDITIONS[fact.condition]), "good" if fact.condition == "ready" else "bad")


@tells(f.EffectGained)
def _gained(fact: f.EffectGained, state: State) -> Told:
    text = effect_text(state.scenario, fact.effect)
    if fact.effect.name in PANICS:
        return about(state, fact.who, _("PANIC: {effect}").format(effect=text), "bad")
    tone = effect_tone(fact.effect, state.scenario.rules_for(fact.effect.name))
    return about(state, fact.who, text, "good" if tone == "good" else "warn")


@tells(f.EffectTicked)
def _ticked(fact: f.EffectTicked, state: State) -> Told:
    old = state[fact.who].effect(fact.effect.name)
    if old is None or is_only_in_air(old) or not is_only_in_air(fact.effect):
        return None
    text = _("{effect}: only the zone's is left").format(effect=effect_label(state.scenario, old.name))
    return about(state, fact.who, text)


@tells(f.EffectOutlasted)
def _outlasted(fact: f.EffectOutlasted, state: State) -> Told:
    text = _("{effect}: the one already running lasts longer")
    return about(state, fact.who, text.format(effect=effect_label(state.scenario, fact.name)))


@tells(f.EffectEnded)
def _ended(fact: f.EffectEnded, state: State) -> Told:
    effect = state[fact.who].effect(fact.name)
    if effect and is_only_in_air(effect) and not state[fact.who].in_play:
        return None
    text = _("clear of the zone's {effect}") if effect and is_only_in_air(effect) else _("an effect ends: {effect}")
    return about(state, fact.who, text.format(effect=effect_label(state.scenario, fact.name)))


@tells(f.Immune)
def _immune(fact: f.Immune, state: State) -> Told:
    return about(state, fact.who, _("immune ({effect})").format(effect=effect_label(state.scenario, fact.to)), "good")


@tells(f.Frightened, "deed")
def _frightened(fact: f.Frightened, state: State) -> Told:
    source = source_text(state, fact.source)
    text = _("Fear: {targets}").format(targets=names(state, fact.targets))
    return [Span(text, "strong"), Span(" (" + _("source: {source}").format(source=source) + ")" if source else "")]


@tells(f.Held)
def _held(fact: f.Held, state: State) -> Told:
    """Later turns are told by their rolls."""
    return None if fact.turns else about(state, fact.who, _("holding back {reflex}").format(reflex=label(fact.reflex)))


@tells(f.HoldEnded)
def _hold_ended(fact: f.HoldEnded, state: State) -> Told:
    if fact.why == "failed":
        return about(state, fact.who, _(_GAVE_WAY[fact.reflex]), "bad")
    return about(state, fact.who, _("no longer holding back {reflex}").format(reflex=label(fact.reflex)))
