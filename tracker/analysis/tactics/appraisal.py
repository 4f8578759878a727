"""What one way of fighting is worth against one target, by the exact odds.

The odds are asked of a duel between two figures: stand-ins that keep only what the odds depend on. So every answer
can be remembered, and remembering never changes one.
"""

from collections import defaultdict
from collections.abc import Hashable
from math import sqrt
from typing import Any, Literal, NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from tracker.analysis.odds.damage import modifiers_of
from tracker.analysis.odds.exact import odds_of
from tracker.analysis.tactics.memo import Memo
from tracker.analysis.tactics.worth import gaining, harm_of, relief_of
from tracker.fight import commands as c
from tracker.fight.definitions import Affliction
from tracker.fight.kinds import SEVERITIES, UNARMED
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Effect, Modifiers, Sheet, Wound, combined
from tracker.fight.state import Combatant, State
from tracker.rules.attack import weapon_blow
from tracker.rules.damage import Blow, damage_terms, toughness_terms
from tracker.rules.defence import attack_terms, automatic_defence, defence_terms
from tracker.rules.fields import is_suppressed
from tracker.rules.rolls import penalised_wound
from tracker.rules.wounds import down_after

# In a duel.
USER = 0
TARGET = 1
# Against which a combatant's own danger is measured.
_YARDSTICK = Sheet(armour=4, defence="never", down_after={"severe": 1, "medium": 3})
_LEAST_WEIGHT = 0.3
# Even a hopeless attack is made, and with the heaviest weapon.
_DEFIANCE = 1e-6
# The worth of costing an enemy an action.
_DRAIN = 0.15
# How much less a combatant matters for each action that it has spent on defence.
_READINESS = 0.15
_USUAL_ACTIONS = 3
_WOUNDS = [Wound(severity, bleeding=bleeding) for severity in SEVERITIES for bleeding in (False, True)]


class AttackOption(NamedTuple):
    kind: Literal["weapon", "grenade", "ability"]
    key: str
    strikes: int = 1
    # It must be reloaded first.
    is_empty: bool = False


class CombatantKey:
    """A build as it now stands. Equal ones are the same object."""

    def __init__(self, build: "Build", one: Combatant) -> None:
        self.build = build
        self.one = one


# The figures of one build with the same wounds and effects, by actions, auxiliary, cover, exposure and holding still.
_Body = Memo[tuple[int, int, bool, bool, bool], CombatantKey]


class Build:
    """A sheet, less its name, its place and the order of its weapons. Copies share one."""

    def __init__(self, sheet: Sheet, arena: State) -> None:
        self.sheet = sheet
        self.weight: float | None = None
        counted = (*down_after(arena, Combatant(TARGET, sheet)), *arena.rules.wound_penalty, "medium")
        least = min(map(SEVERITIES.index, counted))
        # The severities that matter, each with its place among `_WOUNDS`.
        self.counted_wounds = {severity: 2 * rank for rank, severity in enumerate(SEVERITIES) if rank >= least}
        self.bodies = Memo(self._body)

    def _body(self, key: tuple[tuple[int, ...], tuple[Modifiers, ...]]) -> _Body:
        wounds = tuple(_WOUNDS[place] for place in key[0])
        effects = tuple(combined([Effect(name, 1, mod, on) for mod, on in runs]) for name, runs in key[1])

        def figure(stance: tuple[int, int, bool, bool, bool]) -> CombatantKey:
            actions, auxiliary, in_cover, fired, is_still = stance
            if actions > _USUAL_ACTIONS:
                return body[_USUAL_ACTIONS, auxiliary, in_cover, fired, is_still]
            one = Combatant(TARGET, self.sheet, actions=actions, auxiliary=auxiliary, in_cover=in_cover, fired=fired)
            return CombatantKey(
                self, replace(one, wounds=wounds, effects=effects, holds={"move": 0} if is_still else {})
            )

        body = Memo(figure)
        return body


_NOBODY = -1
_UNSEEN: Any = Combatant(_NOBODY, Sheet()), None, None, None


def _bare(sheet: Sheet) -> Sheet:
    nobody = replace(sheet, name="", alias=None, notes=None, side=None, owner=None, zone=None, initiative=None)
    return replace(nobody, weapons=tuple(sorted(sheet.weapons)), arrives=None, wounds=(), effects=(), templates=())


class Appraiser:
    """For one set of definitions, house rules and fields."""

    def __init__(self, scenario: Scenario, state: State) -> None:
        self._arena = State(scenario, (), (USER, TARGET), round=1, active=USER, fields=state.fields)
        # By identity. Each sheet is kept, so that its id cannot pass to another.
        self._sheets: dict[int, tuple[Sheet, Build]] = {}
        self._builds: dict[bytes, Build] = {}
        self._latest: dict[int, tuple[Combatant, Build, _Body, CombatantKey]] = defaultdict(lambda: _UNSEEN)
        self._chances: dict[Hashable, tuple[float, dict[str, float]]] = {}
        self._harms: dict[Hashable, float] = {}

    def __len__(self) -> int:
        return len(self._harms)

    def build(self, sheet: Sheet) -> Build:
        known = self._sheets.get(id(sheet))
        if known is None:
            if len(self._sheets) > 5000:
                self._sheets.clear()
            bare = _bare(sheet)
            known = self._sheets[id(sheet)] = (
                sheet,
                self._builds.setdefault(msgpack.encode(bare), Build(bare, self._arena)),
            )
        return known[1]

    def figure(self, one: Combatant) -> CombatantKey:
        """From what it was at the last look, since little has changed."""
        was, build, body, figure = self._latest[one.id]
        if was is one:
            return figure
        if was.sheet is not one.sheet or was.wounds is not one.wounds or was.effects is not one.effects:
            build = build if was.sheet is one.sheet else self.build(one.sheet)
            body = self._body(build, one)
        figure = body[one.actions, one.auxiliary, one.in_cover, one.in_cover and one.fired, "move" in one.holds]
        self._latest[one.id] = one, build, body, figure
        return figure

    def _body(self, build: Build, one: Combatant) -> _Body:
        counted = build.counted_wounds
        wounds = []
        for wound in one.wounds:
            if wound.severity in counted:
                wounds.append(counted[wound.severity] + wound.bleeding)
        wounds.sort()
        effects = tuple([each.modifiers for each in one.effects]) if one.effects else ()
        return build.bodies[tuple(wounds), effects]

    def striker(self, one: Combatant) -> CombatantKey:
        """With no more than what tells on its own rolls."""
        severity = penalised_wound(self._arena.rules, one)
        wounds = (Wound(severity),) if severity else ()
        effects = tuple(each for each in one.effects if each.mod)
        return self.figure(Combatant(_NOBODY, one.sheet, wounds=wounds, effects=effects))

    def duel(self, user: CombatantKey, target: CombatantKey) -> State:
        """Cover is left out of it, since tactics go round it."""
        return replace(self._arena, roster=(replace(user.one, id=USER), replace(target.one, in_cover=False)))

    def weight(self, figure: CombatantKey) -> float:
        """How much it matters to its side: about 1 for a soldier, less for a bystander."""
        build = figure.build
        scenario = self._arena.scenario
        if build.weight is None:
            fresh, mark = (self.figure(Combatant(USER, sheet)) for sheet in (build.sheet, _YARDSTICK))
            armed = (key for key in build.sheet.weapons if not is_suppressed(self._arena, scenario.weapon[key].nature))
            ways = [AttackOption("weapon", key, _full_burst(scenario, key)) for key in armed] or [
                AttackOption("weapon", UNARMED)
            ]
            danger = build.sheet.full_actions * max(self.harm(fresh, way, mark) for way in ways)
            build.weight = max(1 if build.sheet.abilities else _LEAST_WEIGHT, sqrt(max(0, danger)))
        return build.weight * (
            1 - _READINESS * max(0, min(_USUAL_ACTIONS, build.sheet.full_actions) - figure.one.actions)
        )

    def harm(self, user: CombatantKey, way: AttackOption, target: CombatantKey) -> float:
        """To be expected of one use. Negative where it helps."""
        key = user.build, modifiers_of(self._arena.rules, user.one), way[:3], target
        if key not in self._harms:
            self._harms[key] = self._harm(self.duel(user, target), way, user, target)
        return self._harms[key]

    def _harm(self, duel: State, way: AttackOption, user: CombatantKey, target: CombatantKey) -> float:
        scenario = duel.scenario
        one = duel[TARGET]
        given = None
        kindly = False
        command: c.Command
        if way.kind == "weapon":
            command = c.Attack((TARGET,), way.key, way.strikes, force=True)
            given = scenario.weapon[way.key].effect
        elif way.kind == "ability":
            ability = scenario.ability[way.key]
            command = c.Cast(way.key, (TARGET,), force=True)
            given = ability.effect
            kindly = not ability.is_attack
        elif (grenade := scenario.grenade[way.key]).kind == "cloud":
            return gaining(duel, one, scenario.effect_from(Affliction(grenade.effect or way.key, turns=1)))
        else:
            command = c.Throw(way.key, (TARGET,), force=True)
        key = way[:3], _numbers_behind(duel, way) or _all_behind(duel, way, user, target)
        if key not in self._chances:
            odds = odds_of(duel, command)
            chances = {outcome: float(chance) for outcome, chance in odds.outcomes[TARGET].items()}
            self._chances[key] = float(odds.hit.get(TARGET, 1)), chances
        hit, chances = self._chances[key]
        harm = sum(chance * self._harm_of(duel, target, outcome, given, kindly) for outcome, chance in chances.items())
        if way.kind == "weapon":
            harm += _DRAIN * _draws_an_action(duel, way.key)
            return max(harm, _DEFIANCE * (1 + hit) * max(1, scenario.weapon[way.key].lethality + way.strikes))
        if way.kind != "ability":
            return harm
        return harm - hit * relief_of(duel, one, scenario.ability[way.key])

    def _harm_of(
        self, duel: State, target: CombatantKey, outcome: str, given: Affliction | None, kindly: bool
    ) -> float:
        key = target, outcome, given, kindly
        if key not in self._harms:
            self._harms[key] = harm_of(duel, duel[TARGET], outcome, given, kindly)
        return self._harms[key]


def _draws_an_action(duel: State, key: str) -> bool:
    """A defence is paid for from the target's next turn, which makes it worth spreading fire."""
    target = duel[TARGET]
    if target.auxiliary or not duel.rules.defence_costs_action:
        return False
    eager = replace(target, actions=2) if target.actions and target.sheet.tactics == "careful" else target
    return automatic_defence(duel, eager, duel.scenario.weapon[key]).kind != "undefended"


def _full_burst(scenario: Scenario, key: str) -> int:
    weapon = scenario.weapon[key]
    if weapon.area:
        return 1
    return min(weapon.burst, weapon.ammo or weapon.burst)


def _all_behind(duel: State, way: AttackOption, user: CombatantKey, target: CombatantKey) -> Hashable:
    """What the odds of anything depend on. Only healing and clearing tell every wound and effect apart."""
    attacking = user.build, modifiers_of(duel.rules, user.one)
    if way.kind == "ability" and ((ability := duel.scenario.ability[way.key]).heal or ability.clear):
        return attacking, target
    defence = automatic_defence(duel, duel[TARGET], duel.scenario.weapon[way.key]) if way.kind == "weapon" else None
    return attacking, target.build, modifiers_of(duel.rules, target.one), defence


def _numbers_behind(duel: State, way: AttackOption) -> Hashable | None:
    """The few numbers behind a plain blow, which many pairs share. None where there is more to it."""
    user, target = duel.roster
    if way.kind == "ability" or duel.rules.wound_penalty:
        return None
    if way.kind == "grenade":
        grenade = duel.scenario.grenade[way.key]
        blow = Blow("", grenade.lethality, grenade.kind, grenade.behind_armour)
        return _resistance(duel, blow), target.sheet.immune, target.sheet.artifacts
    if (weapon := duel.scenario.weapon[way.key]).on_wound is not None:
        return None
    defence = automatic_defence(duel, target, weapon)
    answer = None if defence.kind == "undefended" else sum(defence_terms(duel, target, defence).values())
    return sum(attack_terms(duel, user, weapon).values()), answer, _resistance(duel, weapon_blow(duel, USER, way.key))


def _resistance(duel: State, blow: Blow) -> tuple[int, int | None]:
    toughness = toughness_terms(duel, duel[TARGET], blow)
    return sum(damage_terms(duel, duel[TARGET], blow).values()), None if toughness is None else sum(toughness.values())
