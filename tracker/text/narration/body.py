"""Tell what happened to someone: wounds, effects, fear and held reflexes."""

from collections import Counter

from msgspec.structs import replace

from tracker.fight.conditions import PANICS
from tracker.fight.facts import Fact, body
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
from tracker.text.narration.base import LogLine, deed_line, list_names, sentence_about, tells
from tracker.text.render.spans import Span, Tone

_FRAGMENTS = {"severe": N_("a limb is lost"), "medium": N_("a fragment is lodged"), "light": N_("a shallow fragment")}
_UNHARMED = {
    None: N_("{name}: no wound"),
    "frag": N_("{name}: every fragment misses"),
    "shaped": N_("{name}: the blast misses"),
    "flashbang": N_("{name}: the flash has no effect"),
}
_FAILED_HOLDS = {"blink": N_("{name}: BLINKS"), "breath": N_("{name}: BREATHES IN"), "move": N_("{name}: MOVES")}
# The effects and the reflex whose own verbs suit only one who stands.
_NEEDS_FEET = ("off-balance", "fleeing", "move")
_CONDITIONS = {
    "dead": N_("{name}: DEAD"),
    "down": N_("{name}: DOWN"),
    "ready": N_("{name}: back in the fight"),
    "surrendered": N_("{name}: SURRENDERS"),
}


def toughness_line(toughness: Fact, damage: Fact, result: Fact, state: State) -> LogLine:
    """Explain why these three facts in a row end more mildly than the damage table says, if they do."""
    if not (isinstance(toughness, Rolled) and toughness.kind == "toughness" and toughness.success):
        return None
    if not (isinstance(damage, Rolled) and damage.kind == "damage"):
        return None
    if not isinstance(result, body.Wounded | body.Unharmed):
        return None
    total = table_total(state.rules, damage.die, damage.total)
    old = read_table(result.grenade, total)
    new = read_table(result.grenade, total, toughened=True)
    if old == new:
        return None
    text = _("{name}: toughness softens it: {old} → {new}")
    return sentence_about(state, result.who, text, "dim", old=noun(label(old)), new=noun(label(new)))


@tells(body.Wounded)
def _wounded(fact: body.Wounded, state: State) -> LogLine:
    wound = fact.wound
    name = wound_name(wound)
    tone: Tone = "warn"
    if wound.severity in ("medium", "severe"):
        name = name.upper()
        tone = "bad"
    sort = "burn" if wound.burn else wound.severity
    sentence = sentence_about(state, fact.who, _("{name}: {wound}"), tone, wound=name, sort=sort)

    details = wound_details(replace(wound, spot=None))
    if fact.grenade == "frag" and wound.severity in _FRAGMENTS:
        details = [_(_FRAGMENTS[wound.severity]), *(detail for detail in details if detail != label("limb"))]
    ending = "".join(f", {detail}" for detail in details)
    if wound.spot:
        ending = _(", {spot}").format(spot=noun(wound.spot), sort=sort) + ending
    return [*sentence, Span(ending)]


@tells(body.Unharmed)
def _unharmed(fact: body.Unharmed, state: State) -> LogLine:
    return sentence_about(state, fact.who, _(_UNHARMED[fact.grenade]), "good")


def unharmed_by_condition(fact: body.Unharmed, state: State) -> LogLine:
    """Tell that a condition did no harm. The usual line says “missed”, but fire cannot miss."""
    return sentence_about(state, fact.who, _("{name}: unharmed"), "good")


def _wound_noun(wound: Wound) -> str:
    return noun(wound_name(wound))


@tells(body.WoundChanged)
def _wound_changed(fact: body.WoundChanged, state: State) -> LogLine:
    old = state[fact.who].wounds[fact.place]
    if fact.wound is None:
        text = _("{name}: a wound is closed ({wound})")
        return sentence_about(state, fact.who, text, "good", wound=wound_text(old), old=_wound_noun(old))
    tone: Tone = "warn"
    if fact.wound.rank < old.rank:
        direction = "milder"
        tone = "good"
    elif fact.wound.rank == old.rank:
        direction = "same"
    else:
        direction = "worse"
    new = ", ".join([wound_name(fact.wound), *wound_details(fact.wound)])
    text = _("{name}: {old} → {new}")
    return sentence_about(state, fact.who, text, tone, old=_wound_noun(old), new=new, way=direction)


@tells(body.BleedingStopped)
def _bleeding_stopped(fact: body.BleedingStopped, state: State) -> LogLine:
    return sentence_about(state, fact.who, _("{name}: the bleeding stops"), "good")


@tells(body.Treated, "deed")
def _treated(fact: body.Treated, state: State) -> LogLine:
    return deed_line(_("{name} gets medical care"), name=state[fact.who].noun)


@tells(body.MarksSet)
def _marks_set(fact: body.MarksSet, state: State) -> LogLine:
    old = Counter(state[fact.who].marks)
    new = Counter(fact.marks)
    gained = [_("a lasting mark: {mark}").format(mark=label(mark)) for mark in new - old]
    lost = [_("mended: {mark}").format(mark=label(mark)) for mark in old - new]
    if not gained and not lost:
        return None
    tone: Tone = "warn" if gained else "good"
    return sentence_about(state, fact.who, _("{name}: {marks}"), tone, marks="; ".join(gained + lost))


@tells(body.ConditionSet)
def _condition_set(fact: body.ConditionSet, state: State) -> LogLine:
    if fact.condition == "surrendered" and state[fact.who].condition == "down":
        return sentence_about(state, fact.who, _("{name}: already down, and now a prisoner"), "dim")
    tone: Tone = "good" if fact.condition == "ready" else "bad"
    return sentence_about(state, fact.who, _(_CONDITIONS[fact.condition]), tone)


def _wording_key(state: State, who: int, key: str) -> str:
    """Return the key by which a translation picks its verb. One who is down does not regain balance or stop running."""
    if key in _NEEDS_FEET and not state[who].standing:
        return "gone"
    return key


@tells(body.EffectGained)
def _effect_gained(fact: body.EffectGained, state: State) -> LogLine:
    scenario = state.scenario
    effect = fact.effect
    text = _("{name}: {effect}")
    tone: Tone = "warn"
    if effect.name in PANICS:
        text = _("{name}: PANIC: {effect}")
        tone = "bad"
    elif effect_tone(effect, scenario.rules_for(effect.name)) == "good":
        tone = "good"
    # A translation may decline the effect's name, so it gets the name and the rest apart too.
    name = effect_noun(scenario, effect.name)
    whole = effect_text(scenario, effect)
    terms = whole.removeprefix(name).strip(", ").replace(" (", " ").replace(")", "")
    if terms:
        terms = f" ({terms})"
    key = _wording_key(state, fact.who, effect.name)
    return sentence_about(state, fact.who, text, tone, effect=whole, key=key, what=name, terms=terms)


@tells(body.EffectTicked)
def _effect_ticked(fact: body.EffectTicked, state: State) -> LogLine:
    old = state[fact.who].effect(fact.effect.name)
    if old is None or is_only_in_air(old) or not is_only_in_air(fact.effect):
        return None
    text = _("{name}: {effect}: only the zone's is left")
    return sentence_about(state, fact.who, text, effect=effect_noun(state.scenario, old.name))


@tells(body.EffectOutlasted)
def _effect_outlasted(fact: body.EffectOutlasted, state: State) -> LogLine:
    text = _("{name}: {effect}: the one already running lasts longer")
    return sentence_about(state, fact.who, text, effect=effect_noun(state.scenario, fact.name))


@tells(body.EffectEnded)
def _effect_ended(fact: body.EffectEnded, state: State) -> LogLine:
    combatant = state[fact.who]
    effect = combatant.effect(fact.name)
    if effect and is_only_in_air(effect):
        if not combatant.in_play:
            return None
        if effect.giver is None:
            text = _("{name}: clear of the zone's {effect}")
        else:
            text = _("{name}: clear of an aura: {effect}")
    else:
        text = _("{name}: an effect ends: {effect}")
    key = _wording_key(state, fact.who, fact.name)
    return sentence_about(state, fact.who, text, effect=effect_noun(state.scenario, fact.name), key=key)


@tells(body.Immune)
def _immune(fact: body.Immune, state: State) -> LogLine:
    effect = effect_noun(state.scenario, fact.to)
    return sentence_about(state, fact.who, _("{name}: immune ({effect})"), "good", effect=effect)


@tells(body.Frightened, "deed")
def _frightened(fact: body.Frightened, state: State) -> LogLine:
    source = source_text(state, fact.source)
    text = _("Fear: {targets} (source: {source})") if source else _("Fear: {targets}")
    return deed_line(text, targets=list_names(state, fact.targets), source=source)


@tells(body.Held)
def _held(fact: body.Held, state: State) -> LogLine:
    if fact.turns:
        # Later turns are told by their rolls.
        return None
    text = _("{name}: holding back {reflex}")
    return sentence_about(state, fact.who, text, reflex=label(fact.reflex), key=fact.reflex)


@tells(body.HoldEnded)
def _hold_ended(fact: body.HoldEnded, state: State) -> LogLine:
    if fact.why == "failed":
        return sentence_about(state, fact.who, _(_FAILED_HOLDS[fact.reflex]), "bad")
    text = _("{name}: no longer holding back {reflex}")
    key = _wording_key(state, fact.who, fact.reflex) if state[fact.who].in_play else "gone"
    return sentence_about(state, fact.who, text, reflex=label(fact.reflex), key=key)
