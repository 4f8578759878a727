"""Telling what befell someone."""

from collections import Counter

from msgspec.structs import replace

from tracker.fight.conditions import PANICS
from tracker.fight.facts import Fact
from tracker.fight.facts import body as f
from tracker.fight.facts.deeds import Rolled
from tracker.fight.sheet import Wound
from tracker.fight.state import State
from tracker.messages import noun
from tracker.rules.effects import is_only_in_air
from tracker.rules.tables import read_table, table_total
from tracker.text.describe.combatants import effect_text, source_text, wound_details, wound_name, wound_text
from tracker.text.describe.statuses import effect_tone
from tracker.text.language.i18n import N_, _
from tracker.text.language.labels import effect_noun, label
from tracker.text.narration.base import Told, befell, deed, names, tells
from tracker.text.render.spans import Span, Tone

_FRAGMENTS = {"severe": N_("a limb is lost"), "medium": N_("a fragment is lodged"), "light": N_("a shallow fragment")}
_UNHARMED = {
    None: N_("{name}: missed after all"),
    "frag": N_("{name}: every fragment misses"),
    "shaped": N_("{name}: the blast misses"),
    "flashbang": N_("{name}: the flash has no effect"),
}
_GAVE_WAY = {"blink": N_("{name}: BLINKS"), "breath": N_("{name}: BREATHES IN"), "move": N_("{name}: MOVES")}
_CONDITIONS = {
    "dead": N_("{name}: DEAD"),
    "down": N_("{name}: DOWN"),
    "ready": N_("{name}: back in the fight"),
    "surrendered": N_("{name}: SURRENDERS"),
}


def softened(toughness: Fact, damage: Fact, result: Fact, state: State) -> Told:
    """Why these three facts in a row end otherwise than the damage table says, if they do."""
    match toughness, damage, result:
        case Rolled(kind="toughness", success=True), Rolled(kind="damage") as roll, f.Wounded() | f.Unharmed() as end:
            total = table_total(state.rules, roll.die, roll.total)
            old = read_table(end.grenade, total)
            new = read_table(end.grenade, total, toughened=True)
            text = _("{name}: toughness softens it: {old} → {new}")
            if old == new:
                return None
            return befell(state, end.who, text, "dim", old=noun(label(old)), new=noun(label(new)))
    return None


@tells(f.Wounded)
def _wounded(fact: f.Wounded, state: State) -> Told:
    wound = fact.wound
    details = wound_details(replace(fact.wound, spot=None))
    if fact.grenade == "frag" and wound.severity in _FRAGMENTS:
        details = [_(_FRAGMENTS[wound.severity]), *(each for each in details if each != label("limb"))]
    is_grave = wound.severity in ("medium", "severe")
    name = wound_name(wound).upper() if is_grave else wound_name(wound)
    sort = "burn" if wound.burn else wound.severity
    told = befell(state, fact.who, _("{name}: {wound}"), "bad" if is_grave else "warn", wound=name, sort=sort)
    spot = _(", {spot}").format(spot=noun(wound.spot), sort=sort) if wound.spot else ""
    return [*told, Span(spot + "".join(f", {each}" for each in details))]


@tells(f.Unharmed)
def _unharmed(fact: f.Unharmed, state: State) -> Told:
    return befell(state, fact.who, _(_UNHARMED[fact.grenade]), "good")


def unharmed_by_condition(fact: f.Unharmed, state: State) -> Told:
    """Fire cannot miss."""
    return befell(state, fact.who, _("{name}: unharmed"), "good")


def _wound_noun(wound: Wound) -> str:
    return noun(wound_name(wound))


@tells(f.WoundChanged)
def _wound_changed(fact: f.WoundChanged, state: State) -> Told:
    old = state[fact.who].wounds[fact.place]
    if fact.wound is None:
        text = _("{name}: a wound is closed ({wound})")
        return befell(state, fact.who, text, "good", wound=wound_text(old), old=_wound_noun(old))
    is_milder = fact.wound.rank < old.rank
    return befell(
        state,
        fact.who,
        _("{name}: {old} → {new}"),
        "good" if is_milder else "warn",
        old=_wound_noun(old),
        new=", ".join([wound_name(fact.wound), *wound_details(fact.wound)]),
        way="milder" if is_milder else "same" if fact.wound.rank == old.rank else "worse",
    )


@tells(f.BleedingStopped)
def _bleeding_stopped(fact: f.BleedingStopped, state: State) -> Told:
    return befell(state, fact.who, _("{name}: the bleeding stops"), "good")


@tells(f.Treated, "deed")
def _treated(fact: f.Treated, state: State) -> Told:
    return deed(_("{name} gets medical care"), name=state[fact.who].noun)


@tells(f.MarksSet)
def _marks(fact: f.MarksSet, state: State) -> Told:
    old = Counter(state[fact.who].marks)
    new = Counter(fact.marks)
    changes = [
        *(_("a lasting mark: {mark}").format(mark=label(mark)) for mark in new - old),
        *(_("mended: {mark}").format(mark=label(mark)) for mark in old - new),
    ]
    tone: Tone = "warn" if new - old else "good"
    if not changes:
        return None
    return befell(state, fact.who, _("{name}: {marks}"), tone, marks="; ".join(changes))


@tells(f.ConditionSet)
def _condition(fact: f.ConditionSet, state: State) -> Told:
    if fact.condition == "surrendered" and state[fact.who].condition == "down":
        return befell(state, fact.who, _("{name}: already down, and now a prisoner"), "dim")
    return befell(state, fact.who, _(_CONDITIONS[fact.condition]), "good" if fact.condition == "ready" else "bad")


@tells(f.EffectGained)
def _gained(fact: f.EffectGained, state: State) -> Told:
    scenario = state.scenario
    effect = fact.effect
    name = effect_noun(scenario, effect.name)
    whole = effect_text(scenario, effect)
    terms = whole.removeprefix(name).strip(", ").replace(" (", " ").replace(")", "")
    tone: Tone
    if effect.name in PANICS:
        text = _("{name}: PANIC: {effect}")
        tone = "bad"
    else:
        is_good = effect_tone(effect, scenario.rules_for(effect.name)) == "good"
        text = _("{name}: {effect}")
        tone = "good" if is_good else "warn"
    return befell(state, fact.who, text, tone, effect=whole, key=effect.name, what=name, terms=terms and f" ({terms})")


@tells(f.EffectTicked)
def _ticked(fact: f.EffectTicked, state: State) -> Told:
    old = state[fact.who].effect(fact.effect.name)
    if old is None or is_only_in_air(old) or not is_only_in_air(fact.effect):
        return None
    text = _("{name}: {effect}: only the zone's is left")
    return befell(state, fact.who, text, effect=effect_noun(state.scenario, old.name))


@tells(f.EffectOutlasted)
def _outlasted(fact: f.EffectOutlasted, state: State) -> Told:
    text = _("{name}: {effect}: the one already running lasts longer")
    return befell(state, fact.who, text, effect=effect_noun(state.scenario, fact.name))


@tells(f.EffectEnded)
def _ended(fact: f.EffectEnded, state: State) -> Told:
    effect = state[fact.who].effect(fact.name)
    if effect and is_only_in_air(effect) and not state[fact.who].in_play:
        return None
    was_in_air = effect and is_only_in_air(effect)
    text = _("{name}: clear of the zone's {effect}") if was_in_air else _("{name}: an effect ends: {effect}")
    return befell(state, fact.who, text, effect=effect_noun(state.scenario, fact.name), key=fact.name)


@tells(f.Immune)
def _immune(fact: f.Immune, state: State) -> Told:
    return befell(state, fact.who, _("{name}: immune ({effect})"), "good", effect=effect_noun(state.scenario, fact.to))


@tells(f.Frightened, "deed")
def _frightened(fact: f.Frightened, state: State) -> Told:
    source = source_text(state, fact.source)
    text = _("Fear: {targets} (source: {source})") if source else _("Fear: {targets}")
    return deed(text, targets=names(state, fact.targets), source=source)


@tells(f.Held)
def _held(fact: f.Held, state: State) -> Told:
    """Later turns are told by their rolls."""
    text = _("{name}: holding back {reflex}")
    if fact.turns:
        return None
    return befell(state, fact.who, text, reflex=label(fact.reflex), key=fact.reflex)


@tells(f.HoldEnded)
def _hold_ended(fact: f.HoldEnded, state: State) -> Told:
    if fact.why == "failed":
        return befell(state, fact.who, _(_GAVE_WAY[fact.reflex]), "bad")
    text = _("{name}: no longer holding back {reflex}")
    key = fact.reflex if state[fact.who].in_play else "gone"
    return befell(state, fact.who, text, reflex=label(fact.reflex), key=key)
