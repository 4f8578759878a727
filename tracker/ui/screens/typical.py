"""What a weapon, a grenade, an ability or a condition does to a typical target, by the exact odds."""

from msgspec.structs import replace

from tracker.analysis.odds.exact import odds_of, shake_off_chance
from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.fight.definitions import EffectToGive
from tracker.fight.kinds import STATS, DefinitionKind
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Sheet, Wound
from tracker.fight.state import State, opening_state
from tracker.text.describe.chances import chance_figures, percent
from tracker.text.describe.definitions import definition_summary
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span
from tracker.ui.router.rows import Row, prose, wrap

_USER = 0
_TARGET = 1
_TRAINED = 2
# As the library's guard is.
_GUARD = Sheet("B", "b", dexterity=1, endurance=1, armour=2, skills={"dodge": 1}, zone="here")


def _duel(scenario: Scenario, user: Sheet, target: Sheet, active: int = _USER) -> State:
    state = opening_state(replace(scenario, combatant=(user, target), zone={}, event=()))
    roster = tuple(replace(one, actions=9, initiative=0) for one in state.roster)
    return replace(state, roster=roster, round=1, active=active, order=(_USER, _TARGET))


def _user(skill: str | None) -> Sheet:
    user = Sheet("A", "a", skills={skill: _TRAINED} if skill else {}, zone="here")
    return replace(user, **dict.fromkeys(STATS, _TRAINED))


def _lead(skill: str | None) -> Span:
    return Span((_("Stat 2 and skill 2, against a guard:") if skill else _("Stat 2, against a guard:")) + " ", "dim")


def _figures(state: State, command: c.Command, shows_hit: bool = False) -> list[Span]:
    odds = odds_of(state, replace(command, force=True))
    if not odds.outcomes:
        return []
    who = _TARGET if _TARGET in odds.outcomes else _USER
    hit = [Span(f"{_('hit')}\u00a0{percent(odds.hit[who])}  ", "strong")] if shows_hit else []
    return [*hit, *chance_figures(odds.outcomes[who], None, state.scenario, odds.helpful)]


def _condition_spans(scenario: Scenario, key: str) -> list[Span]:
    scenario = replace(scenario, condition=scenario.library_condition | scenario.condition)
    effect = scenario.effect_from(EffectToGive(key))
    rules = scenario.rules_for(key)
    wounds = (Wound("light"),) if rules.each_turn and rules.each_turn.heal else ()
    state = _duel(scenario, _user(None), replace(_GUARD, effects=(effect,), wounds=wounds), _TARGET)
    spans = _figures(state, c.Next()) if rules.each_turn else []
    spans += [Span("  ")] if spans else []
    chance = shake_off_chance(state, state[_TARGET], effect)
    if chance is not None:
        spans.append(Span(_("shakes it off {chance}").format(chance=percent(chance)), "good"))
    if not spans:
        return []
    return [Span(_("A guard, each turn:") + " ", "dim"), *spans]


def typical_spans(scenario: Scenario, kind: DefinitionKind, key: str) -> list[Span]:
    """Empty where nothing is left to chance."""
    if kind == "weapon":
        weapon = scenario.weapon[key]
        state = _duel(scenario, replace(_user(weapon.skill), weapons=(key,)), _GUARD)
        return [_lead(weapon.skill), *_figures(state, c.Attack((_TARGET,), key, weapon.burst), shows_hit=True)]
    if kind == "ability":
        ability = scenario.ability[key]
        user = replace(_user(ability.skill), abilities=(key,), items={ability.spends: 1} if ability.spends else {})
        targets = () if ability.range == "self" else (_TARGET,)
        return [_lead(ability.skill), *_figures(_duel(scenario, user, _GUARD), c.Cast(key, targets))]
    if kind == "condition":
        return _condition_spans(scenario, key)
    if (grenade := scenario.grenade[key]).kind == "cloud":
        return _condition_spans(scenario, grenade.effect or key)
    blast = _figures(_duel(scenario, _user(None), _GUARD), c.Blast(key, (_TARGET,)))
    return [Span(_("A guard in the blast:") + " ", "dim"), *blast]


def definition_rows(scenario: Scenario, kind: DefinitionKind, key: str, width: int, most: int = 2) -> list[Row]:
    """What it is, and then its odds, each in at most so many rows."""
    rows = prose(f"= {definition_summary(scenario, kind, key) or '—'}", width, "good")[:most]
    try:
        spans = typical_spans(scenario, kind, key)
    except CommandError:
        # Such as a burst too long for exact odds. What it is still stands.
        return rows
    return [*rows, *(wrap(spans, width)[:most] if spans else [])]
