"""Tell abilities, conditions at work, the air in zones, events, and what the GM defines."""

from msgspec.structs import asdict

from tracker.fight import schema
from tracker.fight.facts import encounter
from tracker.fight.objections import objection_text
from tracker.fight.schema import keywords
from tracker.fight.state import State
from tracker.messages import EffectKey, Message, noun
from tracker.rules.defining import defined_as
from tracker.text.describe.combatants import air_condition_text
from tracker.text.describe.definitions import definition_summary, rule_title, value_text
from tracker.text.describe.goals import victory_text
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label, condition_label, effect_noun, team_label, zone_noun
from tracker.text.language.translation import local_word, translated
from tracker.text.narration.base import LogLine, deed_line, finds_notes, list_names, sentence_about, tells
from tracker.text.render.spans import Span


def ability_use_line(
    state: State, who: int, name: str | None, targets: tuple[int, ...], forms: tuple[str, ...] = ()
) -> list[Span]:
    """Tell the use of an ability. With no name, as players see an enemy's, it is “a power”."""
    if name:
        ability = _("“{text}”").format(text=name)
    else:
        ability = _("a power")
    if targets == (who,):
        text = _("{name} uses {ability}")
    else:
        text = _("{name} uses {ability} on {targets}")
    declinable = noun(name or ability, forms)
    return deed_line(text, name=state[who].noun, ability=ability, what=declinable, targets=list_names(state, targets))


@tells(encounter.AbilityUsed, "deed")
def _ability_used(fact: encounter.AbilityUsed, state: State) -> LogLine:
    name = ability_label(state.scenario, fact.ability)
    forms = state.scenario.ability[fact.ability].forms
    return ability_use_line(state, fact.who, name, fact.targets, forms)


@finds_notes(encounter.AbilityUsed)
def _ability_notes(fact: encounter.AbilityUsed, state: State) -> str | None:
    return state.scenario.ability[fact.ability].notes


@tells(encounter.UsesSet)
def _uses_set(fact: encounter.UsesSet, state: State) -> LogLine:
    old = state[fact.who]
    new = fact.apply(state)[fact.who]
    changed = {}
    for key in old.times_used | new.times_used:
        left = state.uses_left(new, key)
        if left != state.uses_left(old, key):
            changed[ability_label(state.scenario, key)] = left
    if fact.by_hand and changed:
        uses = ", ".join(f"{name} {left}" for name, left in changed.items())
        return sentence_about(state, fact.who, _("{name}: uses left: {uses}"), uses=uses)
    spent = ", ".join(name for name, left in changed.items() if left == 0)
    if not spent:
        return None
    return sentence_about(state, fact.who, _("{name}: no uses left ({ability})"), "warn", ability=spent)


@tells(encounter.ConditionWorked)
def _condition_worked(fact: encounter.ConditionWorked, state: State) -> LogLine:
    if state.protocol_behind(state[fact.who], fact.name):
        # A protocol's healing has lines of its own.
        return None
    effect = effect_noun(state.scenario, fact.name)
    return sentence_about(state, fact.who, _("{name} feels the effect: {effect}"), effect=effect)


@tells(encounter.ConditionChecked)
def _condition_checked(fact: encounter.ConditionChecked, state: State) -> LogLine:
    effect = effect_noun(state.scenario, fact.name)
    other = effect_noun(state.scenario, fact.by_effect)
    text = _("{name}: {effect} is stopped by {other}")
    return sentence_about(state, fact.who, text, "warn", effect=effect, other=other)


@tells(encounter.AirFilled)
def _air_filled(fact: encounter.AirFilled, state: State) -> LogLine:
    whole = air_condition_text(state.scenario, fact.name, fact.rounds)
    name = condition_label(state.scenario, fact.name)
    text = _("Zone {zone} fills with {effect}")
    zone = zone_noun(state.scenario, fact.zone)
    return deed_line(text, "warn", zone=zone, effect=whole, what=noun(name), terms=whole.removeprefix(name))


@tells(encounter.ZoneHiddenSet)
def _zone_hidden_set(fact: encounter.ZoneHiddenSet, state: State) -> LogLine:
    text = _("Off the players' map: {zone}") if fact.hidden else _("New on the map: {zone}")
    return deed_line(text, "accent", zone=fact.zone)


@tells(encounter.AirCleared)
def _air_cleared(fact: encounter.AirCleared, state: State) -> LogLine:
    zone = zone_noun(state.scenario, fact.zone)
    effect = effect_noun(state.scenario, fact.name)
    return deed_line(_("Zone {zone} clears of {effect}"), "plain", zone=zone, effect=effect)


@tells(encounter.EventFired, "deed")
def _event_fired(fact: encounter.EventFired, state: State) -> LogLine:
    if state.scenario.event_named(fact.name).side:
        return [Span(_("Goal met: {name}").format(name=fact.name), "accent")]
    return [Span(_("Event: {name}").format(name=fact.name), "accent")]


@finds_notes(encounter.EventFired)
def _event_note(fact: encounter.EventFired, state: State) -> str | None:
    return state.scenario.event_named(fact.name).note


@tells(encounter.EventSkipped, "deed")
def _event_skipped(fact: encounter.EventSkipped, _state: State) -> LogLine:
    return [Span(_("Event skipped: {name}").format(name=fact.name), "strong")]


@tells(encounter.EventStopped, "deed")
def _event_stopped(fact: encounter.EventStopped, _state: State) -> LogLine:
    return [Span(_("Event stopped: {name}").format(name=fact.name), "strong")]


@tells(encounter.Won)
def _won(fact: encounter.Won, _state: State) -> LogLine:
    if fact.goal:
        # The line before has named the goal.
        return [Span(_("The winning side: {side}.").format(side=team_label(fact.side)), "strong")]
    return [Span(victory_text(fact.side, None), "strong")]


def _refusal_reason(fact: encounter.EventLineRefused, state: State) -> str:
    if fact.objection is not None:
        return translated(objection_text(state, fact.objection, fact.who, fact.thing))
    values = dict(fact.values)
    if "effect" in values:
        values["effect"] = EffectKey(values["effect"])
    return translated(Message(fact.reason, **values))


@tells(encounter.EventLineRefused)
def _event_line_refused(fact: encounter.EventLineRefused, state: State) -> LogLine:
    line = state.scenario.event_named(fact.name).do[fact.line].text
    return [Span(_("Passed over: “{line}”.").format(line=line), "warn"), Span(f" {_refusal_reason(fact, state)}")]


@tells(encounter.Defined)
def _defined(fact: encounter.Defined, state: State) -> LogLine:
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


@tells(encounter.RulesSet, "deed")
def _rules_set(fact: encounter.RulesSet, state: State) -> LogLine:
    old = asdict(state.rules)
    changes = []
    for key, value in asdict(fact.rules).items():
        if value != old[key]:
            reader = schema.RULES.keys[key][1]
            old_text = value_text(old[key], reader, state.scenario)
            new_text = value_text(value, reader, state.scenario)
            changes.append(f"{rule_title(key)} {old_text} → {new_text}")
    return [Span(_("House rules: "), "strong"), Span("; ".join(changes) or _("no change"))]
