"""Describe a weapon, a grenade, an ability or a condition by its exact odds against a typical target."""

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

# The ids of the two combatants in the duel.
_USER = 0
_TARGET = 1
# The level of the user's stats and skill.
_TRAINED_LEVEL = 2
# The target has the numbers of the library's guard.
_GUARD = Sheet("B", "b", dexterity=1, endurance=1, armour=2, skills={"dodge": 1}, zone="here")


def _duel(scenario: Scenario, user: Sheet, target: Sheet, active: int = _USER) -> State:
    """Start a fight of two under the scenario's rules, with no map, no events and actions to spare."""
    scenario = replace(scenario, combatant=(user, target), zone={}, event=())
    state = opening_state(scenario)
    roster = tuple(replace(combatant, actions=9, initiative=0) for combatant in state.roster)
    return replace(state, roster=roster, round=1, active=active, order=(_USER, _TARGET))


def _trained_user(skill: str | None) -> Sheet:
    skills = {skill: _TRAINED_LEVEL} if skill else {}
    user = Sheet("A", "a", skills=skills, zone="here")
    return replace(user, **dict.fromkeys(STATS, _TRAINED_LEVEL))


def _caption(text: str) -> Span:
    return Span(f"{text} ", "dim")


def _user_caption(skill: str | None) -> Span:
    if skill:
        return _caption(_("Stat 2 and skill 2, against a guard:"))
    return _caption(_("Stat 2, against a guard:"))


def _odds_spans(state: State, command: c.Command, shows_hit: bool = False) -> list[Span]:
    """Show the chances of what a command does to the target, or to the user if it has no other target."""
    odds = odds_of(state, replace(command, force=True))
    if not odds.outcomes:
        return []
    who = _TARGET if _TARGET in odds.outcomes else _USER
    spans = []
    if shows_hit:
        spans.append(Span(f"{_('hit')}\u00a0{percent(odds.hit[who])}  ", "strong"))
    spans += chance_figures(odds.outcomes[who], None, state.scenario, odds.helpful)
    return spans


def _weapon_spans(scenario: Scenario, key: str) -> list[Span]:
    weapon = scenario.weapon[key]
    user = replace(_trained_user(weapon.skill), weapons=(key,))
    state = _duel(scenario, user, _GUARD)
    attack = c.Attack((_TARGET,), key, weapon.burst)
    return [_user_caption(weapon.skill), *_odds_spans(state, attack, shows_hit=True)]


def _ability_spans(scenario: Scenario, key: str) -> list[Span]:
    ability = scenario.ability[key]
    is_rolled = ability.stat or ability.skill or ability.resist or ability.lethality is not None
    if ability.summon and not is_rolled:
        return []
    items = {ability.spends: 1} if ability.spends else {}
    user = replace(_trained_user(ability.skill), abilities=(key,), items=items)
    state = _duel(scenario, user, _GUARD)
    targets = () if ability.range == "self" else (_TARGET,)
    return [_user_caption(ability.skill), *_odds_spans(state, c.Cast(key, targets))]


def _condition_spans(scenario: Scenario, key: str) -> list[Span]:
    """Show what a condition does to the guard each turn, and the guard's chance to shake it off."""
    scenario = replace(scenario, condition=scenario.library_condition | scenario.condition)
    effect = scenario.effect_from(EffectToGive(key))
    each_turn = scenario.rules_for(key).each_turn
    guard = replace(_GUARD, effects=(effect,))
    if each_turn and each_turn.heal:
        # Healing has no odds without a wound to heal.
        guard = replace(guard, wounds=(Wound("light"),))
    state = _duel(scenario, _trained_user(None), guard, active=_TARGET)
    spans = []
    if each_turn:
        spans += _odds_spans(state, c.Next())
    if spans:
        spans.append(Span("  "))
    chance = shake_off_chance(state, state[_TARGET], effect)
    if chance is not None:
        spans.append(Span(_("shakes it off {chance}").format(chance=percent(chance)), "good"))
    if not spans:
        return []
    return [_caption(_("A guard, each turn:")), *spans]


def _grenade_spans(scenario: Scenario, key: str) -> list[Span]:
    grenade = scenario.grenade[key]
    if grenade.kind == "cloud":
        return _condition_spans(scenario, grenade.effect or key)
    state = _duel(scenario, _trained_user(None), _GUARD)
    return [_caption(_("A guard in the blast:")), *_odds_spans(state, c.Blast(key, (_TARGET,)))]


def _typical_spans(scenario: Scenario, kind: DefinitionKind, key: str) -> list[Span]:
    """Show a definition's odds against the guard. A condition that leaves nothing to chance has none."""
    if kind == "weapon":
        return _weapon_spans(scenario, key)
    if kind == "ability":
        return _ability_spans(scenario, key)
    if kind == "condition":
        return _condition_spans(scenario, key)
    return _grenade_spans(scenario, key)


def definition_rows(scenario: Scenario, kind: DefinitionKind, key: str, width: int, most: int = 2) -> list[Row]:
    """Draw a definition's summary and then its odds, each in at most `most` rows."""
    summary = definition_summary(scenario, kind, key) or "—"
    rows = prose(f"= {summary}", width, "good")[:most]
    try:
        spans = _typical_spans(scenario, kind, key)
    except CommandError:
        # Some things have no exact odds, such as a very long burst.
        return rows
    if spans:
        rows += wrap(spans, width)[:most]
    return rows
