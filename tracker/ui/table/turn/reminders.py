"""What the GM must remember in a combatant's turn: its bans, its effects, and the rolls that will end the turn."""

from typing import NamedTuple

from tracker.analysis.odds.damage import Odds
from tracker.analysis.odds.exact import hold_chance, odds_of, resist_chance, shake_off_chance
from tracker.analysis.odds.ranking import is_helpful
from tracker.fight.commands import Next
from tracker.fight.definitions import Condition
from tracker.fight.sheet import Effect
from tracker.fight.state import Combatant, State
from tracker.messages import noun
from tracker.rules.decide import refusal_of
from tracker.rules.queries import hysteria_target
from tracker.rules.upkeep import blocking_effect, would_affect
from tracker.text.describe.chances import chance_figures, percent
from tracker.text.describe.combatants import source_noun
from tracker.text.describe.definitions import bans_parts, each_turn_text, outcome_text, shake_off_text
from tracker.text.language.i18n import _
from tracker.text.language.labels import effect_label, label
from tracker.text.render.spans import Span, Tone


class Reminder(NamedTuple):
    """One item of the turn panel, in two lengths."""

    full: list[Span]
    # For a panel that has too few rows.
    short: list[Span]


class _Clause(NamedTuple):
    """One thing that an effect does, in two lengths."""

    full: str
    short: str


def _plain_reminder(text: str, tone: Tone) -> Reminder:
    return Reminder([Span(text, tone)], [Span(text, tone)])


def _bans(state: State, actor: Combatant, effect: Effect, rules: Condition) -> list[str]:
    """List what an effect forbids or compels."""
    if rules.only_at_source:
        target = hysteria_target(state, actor)
        if target is None:
            return [_("may only attack and move")]
        return [_("must attack {source}, and may only move besides").format(source=target.noun)]
    if rules.leaves_cover:
        source = source_noun(state, effect.source) or noun(_("the cause of its fear"))
        return [_("may only run from {source}").format(source=source)]
    return bans_parts(rules)


def _each_turn_clause(state: State, actor: Combatant, effect: Effect, rules: Condition) -> _Clause | None:
    """Say what an effect does to its bearer in every turn, if anything."""
    scenario = state.scenario
    outcome = rules.each_turn
    if not outcome or not would_affect(actor, outcome) or (effect.every or 1) != 1:
        return None
    stopper = blocking_effect(actor, rules)
    if stopper:
        text = _("stopped by {effect}").format(effect=effect_label(scenario, stopper.name))
        return _Clause(text, text)
    if outcome.is_resisted:
        resists = _("resists {chance}").format(chance=percent(resist_chance(state, actor, outcome)))
        return _Clause(f"{each_turn_text(scenario, outcome)}; {resists}", resists)
    return _Clause(each_turn_text(scenario, outcome), outcome_text(scenario, outcome))


def _shake_off_clause(state: State, actor: Combatant, effect: Effect, rules: Condition) -> _Clause | None:
    """Give the chance that an effect ends with this turn, if a roll can end it."""
    if not rules.shake_off:
        return None
    chance = shake_off_chance(state, actor, effect)
    if chance is None:
        return None
    full = f"{shake_off_text(rules.shake_off)}: {percent(chance)}"
    return _Clause(full, _("ends {chance}").format(chance=percent(chance)))


def _effect_tone(state: State, effect: Effect, rules: Condition) -> Tone:
    if rules.family == "panic" or "action" in rules.forbids:
        return "bad"
    if is_helpful(state.scenario, effect):
        return "good"
    return "warn"


def _effect_reminder(state: State, actor: Combatant, effect: Effect) -> Reminder | None:
    rules = state.rules_of(actor, effect)
    clauses = [_Clause(text, text) for text in _bans(state, actor, effect, rules)]
    for clause in (_each_turn_clause(state, actor, effect, rules), _shake_off_clause(state, actor, effect, rules)):
        if clause is not None:
            clauses.append(clause)
    notes = []
    if rules.notes:
        notes.append(" ".join(rules.notes.split()))
    if not (clauses or notes):
        return None
    tone = _effect_tone(state, effect, rules)
    name = effect_label(state.scenario, effect.name).upper()
    full = "; ".join([clause.full for clause in clauses] + notes)
    short = "; ".join([clause.short for clause in clauses] or notes)
    return Reminder([Span(f"{name}: {full}", tone)], [Span(f"{name}: {short}", tone)])


class _EndOfTurnOdds:
    """The odds of the damage rolls that end a turn. They take milliseconds, so those of the last state are kept."""

    def __init__(self) -> None:
        self._state: State | None = None
        self._odds: Odds | None = None

    def spans(self, state: State, actor: Combatant) -> list[Span]:
        if state is not self._state:
            self._odds = None if refusal_of(state, Next()) else odds_of(state, Next())
            self._state = state
        if self._odds is None or actor.id not in self._odds.outcomes:
            return []
        chances = chance_figures(self._odds.outcomes[actor.id], None, state.scenario, self._odds.helpful)
        return [Span("→ ", "dim"), *chances]


_END_OF_TURN_ODDS = _EndOfTurnOdds()


def _takes_damage_each_turn(state: State, actor: Combatant) -> bool:
    outcomes = (state.rules_of(actor, effect).each_turn for effect in actor.effects)
    return any(outcome and outcome.lethality is not None for outcome in outcomes)


def reminders_for(state: State, actor: Combatant) -> list[Reminder]:
    """List the reminders for the combatant whose turn it is. Effects that stop it from acting come first."""
    if not actor.standing:
        text = _("{status}: end the turn when you are ready.").format(status=label(actor.status).upper())
        return [_plain_reminder(text, "bad")]
    reminders = []
    for effect in actor.effects:
        reminder = _effect_reminder(state, actor, effect)
        if reminder is not None:
            reminders.append(reminder)
    reminders.sort(key=lambda reminder: reminder.full[0].tone != "bad")
    for reflex in actor.holds:
        text = _("Holding back {reflex}: rolls as the turn ends, holds {chance}.")
        text = text.format(reflex=noun(label(reflex)), chance=percent(hold_chance(state, actor, reflex)))
        reminders.append(_plain_reminder(text, "warn"))
    if _takes_damage_each_turn(state, actor):
        risk = _END_OF_TURN_ODDS.spans(state, actor)
        if risk:
            reminders.append(Reminder(risk, risk))
    if state.round == 1 and actor.sheet.surprised and not actor.actions:
        reminders.append(_plain_reminder(_("SURPRISED: no actions this turn."), "warn"))
    return reminders
