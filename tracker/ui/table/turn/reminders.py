"""What a turn asks of the one whose turn it is, in full and in short."""

from typing import NamedTuple

from tracker.analysis.odds.exact import hold_chance, odds_of, resist_chance, shake_off_chance
from tracker.analysis.odds.ranking import is_helpful
from tracker.fight.commands import Next
from tracker.fight.definitions import Condition
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.messages import noun
from tracker.rules.decide import refusal_of
from tracker.rules.queries import hysteria_target
from tracker.rules.upkeep import checked_by, would_touch
from tracker.text.describe.chances import figures, percent
from tracker.text.describe.combatants import source_noun
from tracker.text.describe.definitions import bans_parts, each_turn_text, outcome_text, shake_off_text
from tracker.text.language.i18n import _
from tracker.text.language.labels import effect_label, label
from tracker.text.render.spans import Span, Tone


class Demand(NamedTuple):
    full: list[Span]
    # For a panel that has too few rows.
    short: list[Span]


def _said(text: str, tone: Tone) -> Demand:
    return Demand([Span(text, tone)], [Span(text, tone)])


def _bans(state: State, one: Combatant, effect: Effect, rules: Condition) -> list[str]:
    source = source_noun(state, effect.source) or noun(_("the cause of its fear"))
    if rules.only_at_source:
        target = hysteria_target(state, one)
        if target is None:
            return [_("may only attack and move")]
        return [_("must attack {source}, and may only move besides").format(source=target.name)]
    if rules.leaves_cover:
        return [_("may only run from {source}").format(source=source)]
    return bans_parts(rules)


def _of_effect(state: State, one: Combatant, effect: Effect) -> Demand | None:
    scenario = state.scenario
    rules = state.rules_of(one, effect)
    parts = [(text, text) for text in _bans(state, one, effect, rules)]
    work = rules.each_turn
    if work and would_touch(one, work) and (effect.every or 1) == 1:
        check = checked_by(one, rules)
        if check:
            text = _("stopped by {effect}").format(effect=effect_label(scenario, check.name))
            parts.append((text, text))
        elif work.is_resisted:
            resists = _("resists {chance}").format(chance=percent(resist_chance(state, one, work)))
            parts.append((f"{each_turn_text(scenario, work)}; {resists}", resists))
        else:
            parts.append((each_turn_text(scenario, work), outcome_text(scenario, work)))
    if rules.shake_off and (chance := shake_off_chance(state, one, effect)) is not None:
        short = _("ends {chance}").format(chance=percent(chance))
        parts.append((f"{shake_off_text(rules.shake_off)}: {percent(chance)}", short))
    if not (parts or rules.notes):
        return None
    is_stopped = rules.family == "panic" or "action" in rules.forbids
    tone: Tone = "bad" if is_stopped else "good" if is_helpful(scenario, effect) else "warn"
    name = effect_label(scenario, effect.name).upper()
    notes = [" ".join(rules.notes.split())] if rules.notes else []
    full = "; ".join([*(part[0] for part in parts), *notes])
    short = "; ".join([part[1] for part in parts] or notes)
    return Demand([Span(f"{name}: {full}", tone)], [Span(f"{name}: {short}", tone)])


class _Risk:
    """The odds of the damage rolls that end this turn. They take milliseconds, so those of the last state are kept."""

    _state: State | None = None

    def spans(self, state: State, one: Combatant) -> list[Span]:
        if state is not self._state:
            self._state, self._odds = state, None if refusal_of(state, Next()) else odds_of(state, Next())
        if self._odds is None or one.id not in self._odds.outcomes:
            return []
        chances = figures(self._odds.outcomes[one.id], None, state.scenario, self._odds.helpful)
        return [Span("→ ", "dim"), *chances]


_RISK = _Risk()


def demands(state: State, one: Combatant) -> list[Demand]:
    if not one.standing:
        return [_said(_("{status}: end the turn when you are ready.").format(status=label(one.status).upper()), "bad")]
    found = [demand for effect in one.effects if (demand := _of_effect(state, one, effect))]
    found.sort(key=lambda demand: demand.full[0].tone != "bad")
    for reflex in one.holds:
        text = _("Holding back {reflex}: rolls as the turn ends, holds {chance}.")
        found.append(
            _said(text.format(reflex=noun(label(reflex)), chance=percent(hold_chance(state, one, reflex))), "warn")
        )
    works = (state.rules_of(one, effect).each_turn for effect in one.effects)
    if any(work and work.lethality is not None for work in works) and (risk := _RISK.spans(state, one)):
        found.append(Demand(risk, risk))
    if state.round == 1 and one.sheet.surprised and not one.actions:
        found.append(_said(_("SURPRISED: no actions this turn."), "warn"))
    return found
