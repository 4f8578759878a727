"""Telling abilities, conditions at work, the air, events, and what the GM defines."""

from msgspec.structs import asdict

from tracker.fight import schema
from tracker.fight.facts import encounter as f
from tracker.fight.objections import objection_text
from tracker.fight.schema import keywords
from tracker.fight.state import State
from tracker.messages import EffectKey, Message, noun
from tracker.rules.defining import defined_as
from tracker.text.describe.combatants import hanging_text
from tracker.text.describe.definitions import definition_summary, rule_title, value_text
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label, condition_label, effect_noun, zone_noun
from tracker.text.language.translation import local_word, translated
from tracker.text.narration.base import Told, annotates, befell, deed, names, tells
from tracker.text.render.spans import Span


def use_of(
    state: State, who: int, name: str | None, targets: tuple[int, ...], forms: tuple[str, ...] = ()
) -> list[Span]:
    ability = _("“{text}”").format(text=name) if name else _("a power")
    text = _("{name} uses {ability}") if targets == (who,) else _("{name} uses {ability} on {targets}")
    return deed(
        text, name=state[who].noun, ability=ability, what=noun(name or ability, forms), targets=names(state, targets)
    )


@tells(f.AbilityUsed, "deed")
def _used(fact: f.AbilityUsed, state: State) -> Told:
    name = ability_label(state.scenario, fact.ability)
    forms = state.scenario.ability[fact.ability].forms
    return use_of(state, fact.who, name, fact.targets, forms)


@annotates(f.AbilityUsed)
def _ability_notes(fact: f.AbilityUsed, state: State) -> str | None:
    return state.scenario.ability[fact.ability].notes


@tells(f.UsesSet)
def _uses(fact: f.UsesSet, state: State) -> Told:
    old = state[fact.who]
    new = fact.apply(state)[fact.who]
    changed = {
        ability_label(state.scenario, key): left
        for key in old.times_used | new.times_used
        if (left := state.uses_left(new, key)) != state.uses_left(old, key)
    }
    if fact.by_hand and changed:
        uses = ", ".join(f"{name} {left}" for name, left in changed.items())
        return befell(state, fact.who, _("{name}: uses left: {uses}"), uses=uses)
    spent = ", ".join(name for name, left in changed.items() if left == 0)
    if not spent:
        return None
    return befell(state, fact.who, _("{name}: no uses left ({ability})"), "warn", ability=spent)


@tells(f.ConditionWorked)
def _worked(fact: f.ConditionWorked, state: State) -> Told:
    """A protocol's healing speaks for itself."""
    if state.protocol_behind(state[fact.who], fact.name):
        return None
    effect = effect_noun(state.scenario, fact.name)
    return befell(state, fact.who, _("{name} feels the effect: {effect}"), effect=effect)


@tells(f.ConditionChecked)
def _checked(fact: f.ConditionChecked, state: State) -> Told:
    effect, other = (effect_noun(state.scenario, name) for name in (fact.name, fact.by_effect))
    return befell(state, fact.who, _("{name}: {effect} is stopped by {other}"), "warn", effect=effect, other=other)


@tells(f.AirFilled)
def _filled(fact: f.AirFilled, state: State) -> Told:
    whole = hanging_text(state.scenario, fact.name, fact.rounds)
    name = condition_label(state.scenario, fact.name)
    text = _("Zone {zone} fills with {effect}")
    zone = zone_noun(state.scenario, fact.zone)
    return deed(text, "warn", zone=zone, effect=whole, what=noun(name), terms=whole.removeprefix(name))


@tells(f.AirCleared)
def _cleared(fact: f.AirCleared, state: State) -> Told:
    zone = zone_noun(state.scenario, fact.zone)
    effect = effect_noun(state.scenario, fact.name)
    return deed(_("Zone {zone} clears of {effect}"), "plain", zone=zone, effect=effect)


@tells(f.EventFired, "deed")
def _fired(fact: f.EventFired, _state: State) -> Told:
    return [Span(_("Event: {name}").format(name=fact.name), "accent")]


@annotates(f.EventFired)
def _event_note(fact: f.EventFired, state: State) -> str | None:
    return state.scenario.event_named(fact.name).note


@tells(f.EventSkipped, "deed")
def _skipped(fact: f.EventSkipped, _state: State) -> Told:
    return [Span(_("Event skipped: {name}").format(name=fact.name), "strong")]


def _reason(fact: f.EventLineRefused, state: State) -> str:
    if fact.objection is not None:
        return translated(objection_text(state, fact.objection, fact.who, fact.thing))
    values = {name: EffectKey(value) if name == "effect" else value for name, value in fact.values.items()}
    return translated(Message(fact.reason, **values))


@tells(f.EventLineRefused)
def _refused(fact: f.EventLineRefused, state: State) -> Told:
    line = state.scenario.event_named(fact.name).do[fact.line].text
    return [Span(_("Passed over: “{line}”.").format(line=line), "warn"), Span(f" {_reason(fact, state)}")]


@tells(f.Defined)
def _defined(fact: f.Defined, state: State) -> Told:
    kind = fact.definition.kind
    name = fact.definition.thing.name or fact.key
    if fact.from_library:
        return [Span(_("Library rules: {name}").format(name=name), "dim")]
    is_new = defined_as(state.scenario, kind, fact.key) is None
    text = _("New {kind}: {name}") if is_new else _("Changed {kind}: {name}")
    summary = definition_summary(fact.apply(state).scenario, kind, fact.key)
    return [
        Span(text.format(kind=noun(local_word(keywords.DEFINITION, kind)), name=name), "strong"),
        Span(f" ({summary})"),
    ]


@tells(f.RulesSet, "deed")
def _rules(fact: f.RulesSet, state: State) -> Told:
    old = asdict(state.rules)
    changes = [
        f"{rule_title(key)} "
        + " → ".join(value_text(each, schema.RULES.keys[key][1], state.scenario) for each in (old[key], value))
        for key, value in asdict(fact.rules).items()
        if value != old[key]
    ]
    return [Span(_("House rules: "), "strong"), Span("; ".join(changes) or _("no change"))]
