"""A combatant at a glance, the same on every screen and page."""

from collections import Counter

from tracker.fight.conditions import BLINDNESS, LABEL, PANICS, SIGHT_EFFECTS
from tracker.fight.definitions import Condition
from tracker.fight.kinds import OFF_BALANCE, SEVERITIES
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.rules.queries import coming_next
from tracker.text.language.i18n import N_, _
from tracker.text.language.labels import effect_label, label, signed
from tracker.text.render.spans import Span, Tone, clip

WOUND_TONES: dict[str, Tone] = {"graze": "plain", "light": "warn", "medium": "warn", "severe": "bad"}
MOST_PIPS = 4
_INITIALS = {"graze": N_("G{count}"), "light": N_("L{count}"), "medium": N_("M{count}"), "severe": N_("S{count}")}


def action_pips(one: Combatant) -> list[Span]:
    full = max(one.actions, one.sheet.full_actions)
    if full > MOST_PIPS:
        spans = [Span(f"●{one.actions}", "good")]
    else:
        spans = [Span("●" * one.actions, "good"), Span("○" * (full - one.actions), "dim")]
    if one.sheet.is_companion:
        spans.append(Span(" ◆", "good") if one.auxiliary else Span(" ◇", "dim"))
    return spans


def effect_tone(effect: Effect, rules: Condition = LABEL) -> Tone:
    if effect.name in PANICS or effect.name in BLINDNESS or "action" in rules.forbids:
        return "bad"
    outcome = rules.each_turn
    mends = outcome is not None and outcome.mends and not outcome.harms and effect.mod >= 0
    if effect.mod > 0 or effect.every or mends:
        return "good"
    return "warn"


def _is_urgent(state: State, effect: Effect) -> bool:
    rules = state.scenario.rules_for(effect.name)
    is_harming = rules.each_turn is not None and rules.each_turn.harms
    return effect.name in (*PANICS, *SIGHT_EFFECTS, OFF_BALANCE) or bool(rules.forbids) or is_harming


def _effect_name(state: State, effect: Effect) -> Span:
    tone = effect_tone(effect, state.scenario.rules_for(effect.name))
    name = clip(effect_label(state.scenario, effect.name), 18)
    return Span(name.upper() if tone == "bad" else name, tone)


def _effect_chip(state: State, effect: Effect) -> Span:
    text, tone, _link = _effect_name(state, effect)
    if effect.mod:
        text += f" {signed(effect.mod)}"
    return Span(text if effect.turns is None else f"{text} ({effect.turns})", tone)


def _intent_chips(one: Combatant) -> list[Span]:
    holding = [Span(_("holding"), "accent")] if one.holds else []
    return holding + ([Span(_("readied"), "accent")] if one.readied or one.readied_auxiliary else [])


def cover_chips(one: Combatant) -> list[Span]:
    if not one.in_cover:
        return []
    return [Span(label("exposed"), "warn") if one.fired else Span(_("cover"), "good")]


def statuses(state: State, one: Combatant) -> list[Span]:
    """What the GM must see at a glance, the weightiest first."""
    hidden = [Span(_("hidden"), "dim")] if one.sheet.hidden else []
    if one.away and one.sheet.arrives and one.condition != "dead":
        return [Span(_("due in round {round}").format(round=one.sheet.arrives), "dim"), *hidden]
    if not one.in_play:
        return [Span(label(one.status), "dim"), *hidden]
    chips = [] if one.standing else [Span(label(one.condition).upper(), "bad")]
    # A narrow row is cut at its end, and what stops someone acting matters more than a scratch.
    chips += [_effect_chip(state, effect) for effect in one.effects if _is_urgent(state, effect)]
    for severity in reversed(SEVERITIES):
        count = sum(wound.severity == severity for wound in one.wounds)
        if count:
            text = label(severity).upper() if severity == "severe" else label(severity)
            chips.append(Span(text + (f" ×{count}" if count > 1 else ""), WOUND_TONES[severity]))
    chips += [_effect_chip(state, effect) for effect in one.effects if not _is_urgent(state, effect)]
    return chips + _intent_chips(one) + cover_chips(one) + hidden


def brief_statuses(state: State, one: Combatant, is_least: bool = False) -> list[Span]:
    """For a row that is short of room: effects without their figures, and wounds as “M1 L11”, or only the worst."""
    if one.away and one.sheet.arrives and one.condition != "dead":
        return [Span(_("round {round}").format(round=one.sheet.arrives), "dim")]
    if not one.in_play:
        return statuses(state, one)
    counts = Counter(wound.severity for wound in one.wounds)
    wounds = [
        Span(_(_INITIALS[severity]).format(count=counts[severity]), WOUND_TONES[severity])
        for severity in reversed(SEVERITIES)
        if severity in counts
    ]
    if is_least and len(wounds) > 1:
        wounds = [wounds[0]._replace(text=f"{wounds[0].text}+")]
    return [
        *([] if one.standing else [Span(label(one.condition).upper(), "bad")]),
        *(_effect_name(state, effect) for effect in one.effects if _is_urgent(state, effect)),
        *cover_chips(one),
        *wounds,
        *(_effect_name(state, effect) for effect in one.effects if not _is_urgent(state, effect)),
        *_intent_chips(one),
        *([Span(_("hidden"), "dim")] if one.sheet.hidden else []),
    ]


def turn_lines(state: State) -> list[Span]:
    """The round, whose turn it is and who is next."""
    if not state.started or state.ended:
        return [Span(_("The fight is over") if state.ended else _("The fight has not started"), "accent")]
    following = coming_next(state)
    return [
        Span(_("Round {round}").format(round=state.round), "accent"),
        *([] if state.active is None else [Span(_("Turn: {name}").format(name=state[state.active].name), "strong")]),
        *([Span(_("next: {name}").format(name=following.name), "dim")] if following else []),
    ]
