"""Show a combatant at a glance, the same on every screen and page. A chip is one short, coloured status."""

from collections import Counter

from tracker.fight.conditions import BLINDNESS, LABEL, PANICS, SIGHT_EFFECTS
from tracker.fight.definitions import Condition
from tracker.fight.kinds import OFF_BALANCE, SEVERITIES
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.rules.queries import coming_next
from tracker.text.describe.bosses import phase_number_text
from tracker.text.language.i18n import N_, _
from tracker.text.language.labels import effect_label, label, signed, with_count
from tracker.text.render.spans import Span, Tone, clip

WOUND_TONES: dict[str, Tone] = {"graze": "plain", "light": "warn", "medium": "warn", "severe": "bad"}
MOST_PIPS = 4
_WOUND_INITIALS = {"graze": N_("G{count}"), "light": N_("L{count}"), "medium": N_("M{count}"), "severe": N_("S{count}")}


def action_pips(combatant: Combatant) -> list[Span]:
    """Draw a dot for each action, hollow if it is spent, and a diamond for a companion's auxiliary action."""
    full = max(combatant.actions, combatant.sheet.full_actions)
    if full > MOST_PIPS:
        spans = [Span(f"●{combatant.actions}", "good")]
    else:
        spans = [Span("●" * combatant.actions, "good"), Span("○" * (full - combatant.actions), "dim")]
    if combatant.sheet.is_companion:
        spans.append(Span(" ◆", "good") if combatant.auxiliary else Span(" ◇", "dim"))
    return spans


def effect_tone(effect: Effect, rules: Condition = LABEL) -> Tone:
    """Choose an effect's colour: bad if it disables, good if it helps, and otherwise a warning."""
    if effect.name in PANICS or effect.name in BLINDNESS or "action" in rules.forbids:
        return "bad"
    outcome = rules.each_turn
    mends = outcome is not None and outcome.mends and not outcome.harms and effect.mod >= 0
    if effect.mod > 0 or effect.every or mends:
        return "good"
    return "warn"


def _is_urgent(state: State, effect: Effect) -> bool:
    """Say whether an effect limits what its bearer can do, or harms it every turn."""
    rules = state.scenario.rules_for(effect.name)
    is_harming = rules.each_turn is not None and rules.each_turn.harms
    return effect.name in (*PANICS, *SIGHT_EFFECTS, OFF_BALANCE) or bool(rules.forbids) or is_harming


def _effect_name(state: State, effect: Effect) -> Span:
    tone = effect_tone(effect, state.scenario.rules_for(effect.name))
    name = clip(effect_label(state.scenario, effect.name), 18)
    return Span(name.upper() if tone == "bad" else name, tone)


def _effect_chip(state: State, effect: Effect) -> Span:
    """Show an effect's name with its modifier and the turns that it has left."""
    name = _effect_name(state, effect)
    text = name.text
    if effect.mod:
        text += f" {signed(effect.mod)}"
    if effect.turns is not None:
        text += f" ({effect.turns})"
    return Span(text, name.tone)


def _intent_chips(combatant: Combatant) -> list[Span]:
    chips = []
    if combatant.holds:
        chips.append(Span(_("holding"), "accent"))
    if combatant.readied or combatant.readied_auxiliary:
        chips.append(Span(_("readied"), "accent"))
    return chips


def _hidden_chips(combatant: Combatant) -> list[Span]:
    if combatant.sheet.hidden:
        return [Span(_("hidden"), "dim")]
    return []


def _boss_chips(combatant: Combatant) -> list[Span]:
    """Show the phase, and how long one who was summoned will stay."""
    chips = []
    if combatant.sheet.phase or combatant.phase > 1:
        chips.append(Span(phase_number_text(combatant), "accent"))
    if combatant.turns_left:
        chips.append(Span(_("leaves in {count}").format(count=combatant.turns_left), "dim"))
    return chips


def _fallen_chips(combatant: Combatant) -> list[Span]:
    if combatant.standing:
        return []
    return [Span(label(combatant.condition).upper(), "bad")]


def _wound_chips(combatant: Combatant) -> list[Span]:
    chips = []
    for severity in reversed(SEVERITIES):
        count = sum(wound.severity == severity for wound in combatant.counted_wounds)
        if count:
            text = label(severity)
            if severity == "severe":
                text = text.upper()
            chips.append(Span(with_count(text, count), WOUND_TONES[severity]))
    return chips


def _is_due_later(combatant: Combatant) -> bool:
    return combatant.away and bool(combatant.sheet.arrives) and combatant.condition != "dead"


def cover_chips(combatant: Combatant) -> list[Span]:
    if not combatant.in_cover:
        return []
    if combatant.fired:
        return [Span(label("exposed"), "warn")]
    return [Span(_("cover"), "good")]


def statuses(state: State, combatant: Combatant) -> list[Span]:
    """List what the GM must see at a glance, the most important first."""
    if _is_due_later(combatant):
        return [Span(_("due in round {round}").format(round=combatant.sheet.arrives), "dim"), *_hidden_chips(combatant)]
    if not combatant.in_play:
        return [Span(label(combatant.status), "dim"), *_hidden_chips(combatant)]
    # A narrow row is cut at its end, and what stops someone acting matters more than a scratch.
    return [
        *_fallen_chips(combatant),
        *(_effect_chip(state, effect) for effect in combatant.effects if _is_urgent(state, effect)),
        *_boss_chips(combatant),
        *_wound_chips(combatant),
        *(_effect_chip(state, effect) for effect in combatant.effects if not _is_urgent(state, effect)),
        *_intent_chips(combatant),
        *cover_chips(combatant),
        *_hidden_chips(combatant),
    ]


def brief_statuses(state: State, combatant: Combatant, worst_wounds_only: bool = False) -> list[Span]:
    """List statuses for a narrow row: effects without their figures, and wounds as “M1 L11”.

    With `worst_wounds_only`, only the worst wounds are shown, with a plus if there are others.
    """
    if _is_due_later(combatant):
        return [Span(_("round {round}").format(round=combatant.sheet.arrives), "dim")]
    if not combatant.in_play:
        return statuses(state, combatant)
    counts = Counter(wound.severity for wound in combatant.counted_wounds)
    wounds = [
        Span(_(_WOUND_INITIALS[severity]).format(count=counts[severity]), WOUND_TONES[severity])
        for severity in reversed(SEVERITIES)
        if severity in counts
    ]
    if worst_wounds_only and len(wounds) > 1:
        wounds = [wounds[0]._replace(text=f"{wounds[0].text}+")]
    return [
        *_fallen_chips(combatant),
        *(_effect_name(state, effect) for effect in combatant.effects if _is_urgent(state, effect)),
        *cover_chips(combatant),
        *wounds,
        *(_effect_name(state, effect) for effect in combatant.effects if not _is_urgent(state, effect)),
        *_intent_chips(combatant),
        *_hidden_chips(combatant),
    ]


def turn_lines(state: State) -> list[Span]:
    """Say which round it is, whose turn, and who is next."""
    if state.ended:
        return [Span(_("The fight is over"), "accent")]
    if not state.started:
        return [Span(_("The fight has not started"), "accent")]
    lines = [Span(_("Round {round}").format(round=state.round), "accent")]
    if state.active is not None:
        lines.append(Span(_("Turn: {name}").format(name=state[state.active].name), "strong"))
    following = coming_next(state)
    if following:
        lines.append(Span(_("next: {name}").format(name=following.name), "dim"))
    return lines
