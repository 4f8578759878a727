"""How a simulated combatant chooses. Simple on purpose: the report states all of it."""

from collections.abc import Callable

from tracker.fight import commands as c
from tracker.fight.definitions import Weapon
from tracker.fight.state import Combatant, State
from tracker.rules.decide import refusal_of
from tracker.rules.defence import (
    BLOCK,
    DODGE,
    attack_terms,
    counter_with,
    defence_objection,
    defence_terms,
    weapon_objection,
)
from tracker.rules.fields import is_suppressed
from tracker.rules.queries import (
    hostile_zones,
    hysteria_target,
    is_sheltered,
    most_strikes,
    options,
    rivals,
    standing_among,
    usable_weapons,
)

NEXT, _MOVE = c.Next(), c.Move()
# With no zones to go by, a blast catches this many.
_CROWD = 3


class Tactician:
    """Plays every side of one fight."""

    def __init__(self, state: State, pick: Callable[[int], int]) -> None:
        self._pick = pick
        self.teams = [state.team(one) for one in state.roster]
        # No simulated command changes a side, so this is asked once and not before every blow.
        self._rivals = {team: rivals(state, team) for team in set(self.teams)}
        self._companions: dict[int, list[int]] = {}
        for one in state.everyone():
            if one.owner is not None:
                self._companions.setdefault(one.owner, []).append(one.id)
        weapons = state.scenario.weapon
        self._can_counter = [
            any(
                weapons[key].reflects or (weapons[key].range == "melee" and weapons[key].skill in one.sheet.skills)
                for key in one.sheet.arsenal
            )
            for one in state.roster
        ]
        # Who has spent an action going round the enemy's cover in this turn.
        self._flanking: int | None = None

    def enemies(self, state: State, who: int) -> list[Combatant]:
        return standing_among(state, self._rivals[self.teams[who]])

    def choose(self, state: State) -> c.Command:
        command = NEXT if state.active is None else self._in_turn(state, state.roster[state.active])
        if command is NEXT:
            self._flanking = None
        return command

    def _in_turn(self, state: State, one: Combatant) -> c.Command:
        if one.condition != "ready":
            return NEXT
        if one.effects and one.panic:
            return self._in_panic(state, one)
        if one.sheet.artifacts and (mending := self._mending(state, one)):
            return mending
        if one.actions:
            for who in self._companions.get(one.id, ()):
                if state[who].away and state[who].condition == "ready":
                    return c.Summon(who)
            if command := self._offence(state, one):
                return command
        if not one.in_cover and one.sheet.tactics != "all-out":
            return c.Cover((one.id,), True)
        return NEXT

    def _in_panic(self, state: State, one: Combatant) -> c.Command:
        if not one.actions:
            return NEXT
        if one.has("fleeing"):
            return _MOVE if options(state, one)["move"] is None else NEXT
        source = hysteria_target(state, one)
        if source is None or source is one or options(state, one)["attack"] is not None:
            return NEXT
        return self._attack(state, one, usable_weapons(state, one)[0], source)

    def _mending(self, state: State, one: Combatant) -> c.Command | None:
        if any(wound.severity in ("medium", "severe") for wound in one.wounds):
            for key, (_artifact, protocol) in state.protocols(one).items():
                if protocol.heals_every and refusal_of(state, command := c.Use(one.id, key)) is None:
                    return command
        return None

    def _offence(self, state: State, one: Combatant) -> c.Command | None:
        enemies, stays_put = self.enemies(state, one.id), one.sheet.tactics == "cover"
        if stays_put and any(wound.rank >= 2 for wound in one.wounds):
            return None
        weapons, arsenal = state.scenario.weapon, one.sheet.arsenal
        if not state.acted and (command := self._at_a_crowd(state, one, enemies)):
            return command
        key = next((key for key in arsenal if not (state.fields and is_suppressed(state, weapons[key].nature))), None)
        if key is None:
            return None
        weapon = weapons[key]
        if weapon.ammo is not None and state.ammo(one, key) == 0:
            return c.Reload(key)
        is_flanking = self._flanking == one.id
        if weapon.range == "melee":
            reachable = [other for other in enemies if other.sheet.zone in (one.sheet.zone, None)]
        else:
            reachable = [
                other for other in enemies if not (other.in_cover and is_sheltered(other, weapon, is_flanking))
            ]
        if reachable:
            return self._attack(state, one, key, reachable[self._pick(len(reachable))], is_flanking)
        if stays_put:
            return None
        if weapon.range == "melee":
            return c.Move(zone=enemies[self._pick(len(enemies))].sheet.zone)
        self._flanking = one.id
        return _MOVE

    def _at_a_crowd(self, state: State, one: Combatant, enemies: list[Combatant]) -> c.Command | None:
        """A grenade or an area weapon, at the zone with most enemies out of cover and no friend."""
        grenade = next((key for key in one.sheet.grenades if one.items.get(key)), None) if one.items else None
        weapons = state.scenario.weapon
        area = next(
            (key for key in one.sheet.weapons if weapons[key].area and not weapon_objection(state, one, key)), None
        )
        if grenade is None and area is None:
            return None
        hostile, zones = hostile_zones(state, one), dict[str | None, list[int]]()
        for other in enemies:
            if not other.in_cover and (other.sheet.zone is None or other.sheet.zone in hostile):
                zones.setdefault(other.sheet.zone, []).append(other.id)
        zones[None] = zones.get(None, [])[:_CROWD]
        crowd = max(map(tuple, zones.values()), key=len)
        if len(crowd) < min(2, len(enemies)):
            return None
        return c.Attack(crowd, area) if grenade is None else c.Throw(grenade, crowd)

    def _attack(self, state: State, one: Combatant, key: str, target: Combatant, flank: bool = False) -> c.Command:
        weapon = state.scenario.weapon[key]
        strikes, defence = most_strikes(state, one, key), self._defence(state, target, one, weapon)
        return c.Attack((target.id,), key, strikes, None, None, flank, {} if defence is None else {target.id: defence})

    def _defence(self, state: State, one: Combatant, attacker: Combatant, weapon: Weapon) -> c.Defence | None:
        """None leaves it to the sheet's own `defence`."""
        if one.sheet.defence == "never" or not one.actions:
            return None
        is_careful = one.sheet.tactics == "careful"

        def modifier(defence: c.Defence) -> int:
            if defence_objection(state, one, defence, weapon) is not None:
                return -1000
            return sum(defence_terms(state, one, defence).values())

        if self._can_counter[one.id] and one.actions > 1:
            counter = counter_with(state, one, weapon)
            edge = modifier(counter) - sum(attack_terms(state, attacker, weapon).values())
            if edge >= (2 if is_careful else 0):
                return counter
        if is_careful and one.actions == 1 and not one.auxiliary:
            best = max((DODGE, BLOCK), key=modifier)
            return best if modifier(best) >= 0 else None
        return None
