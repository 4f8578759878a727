"""A combatant at a glance, the same on every screen and page."""

from tracker.fight.conditions import BLINDNESS, LABEL, PANICS, SIGHT_EFFECTS
from tracker.fight.definitions import Condition
from tracker.fight.kinds import OFF_BALANCE, SEVERITIES
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.rules.queries import coming_next
from tracker.text.i18n import _
from tracker.text.labels import effect_label, label, signed
from tracker.text.spans import Span, Tone, clip

WOUND_TONES: dict[str, Tone] = {"graze": "plain", "light": "warn", "medium": "warn", "severe": "bad"}
MOST_PIPS = 4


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
    return "good" if effect.mod > 0 or effect.every or mends else "warn"


def _is_urgent(state: State, effect: Effect) -> bool:
    rules = state.scenario.rules_for(effect.name)
    is_harming = rules.each_turn is not None and rules.each_turn.harms
    return effect.name in (*PANICS, *SIGHT_EFFECTS, OFF_BALANCE) or bool(rules.forbids) or is_harming


def _effect_chip(state: State, effect: Effect) -> Span:
    tone = effect_tone(effect, state.scenario.rules_for(effect.name))
    name = clip(effect_label(state.scenario, effect.name), 18)
    text = name.upper() if tone == "bad" else name
    if effect.mod:
        text += f" {signed(effect.mod)}"
    return Span(text if effect.turns is None else f"{text} ({effect.turns})", tone)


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
        if count := sum(wound.severity == severity for wound in one.wounds):
            text = label(severity).upper() if severity == "severe" else label(severity)
            chips.append(Span(text + (f" ×{count}" if count > 1 else ""), WOUND_TONES[severity]))
    chips += [_effect_chip(state, effect) for effect in one.effects if not _is_urgent(state, effect)]
    if one.holds:
        chips.append(Span(_("holding"), "accent"))
    if one.readied or one.readied_auxiliary:
        chips.append(Span(_("readied"), "accent"))
    if one.in_cover:
        chips.append(Span(label("exposed"), "warn") if one.fired else Span(_("cover"), "good"))
    return chips + hidden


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
