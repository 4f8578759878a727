"""Simplified copies of sheets and combatants, under which tactics cache their results.

A key keeps only what the odds depend on. Five unhurt guards from one template share one `CombatantKey`, so an attack
on them is rated once. Equal keys are the same object, so they are hashed and compared by identity, which is fast.
"""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from tracker.analysis.tactics.memo import Memo
from tracker.fight.kinds import SEVERITIES
from tracker.fight.sheet import Effect, Modifiers, Sheet, Wound, combine_runs
from tracker.fight.state import Combatant, State
from tracker.rules.provoking import reactions_of
from tracker.rules.wounds import down_after

# The two ids in a pair state: a fight that holds only the user of an option and its target.
USER = 0
TARGET = 1
# A combatant with more actions than this has the same key as one with this many.
USUAL_ACTIONS = 3
_WOUNDS = [Wound(severity, bleeding=bleeding) for severity in SEVERITIES for bleeding in (False, True)]


class AttackOption(NamedTuple):
    """One use of a weapon, a grenade or an ability."""

    kind: Literal["weapon", "grenade", "ability"]
    key: str
    strikes: int = 1
    # The weak spot that it is aimed at.
    spot: str | None = None
    needs_reload: bool = False


class CombatantKey:
    """A sheet with its present wounds, effects, actions and cover. `combatant` stands for all who have this key."""

    def __init__(self, sheet_key: "SheetKey", combatant: Combatant) -> None:
        self.sheet_key = sheet_key
        self.combatant = combatant


# What changes from turn to turn: actions, auxiliary actions, is in cover, has fired from cover, is holding still.
_TurnState = tuple[int, int, bool, bool, bool]
# The keys of combatants that have the same sheet, wounds and effects.
KeysByTurnState = Memo[_TurnState, CombatantKey]


class SheetKey:
    """A sheet without the fields that tactics ignore. It owns the keys of all combatants that have such a sheet."""

    def __init__(self, sheet: Sheet, empty_state: State) -> None:
        self.sheet = sheet
        # `Appraiser.importance` fills this in on first use.
        self.importance: float | None = None
        self.reactions = reactions_of(empty_state, Combatant(TARGET, sheet))
        limits = down_after(empty_state, Combatant(TARGET, sheet))
        counted = (*limits, *empty_state.rules.wound_penalty, "medium")
        least_rank = min(map(SEVERITIES.index, counted))
        # The severities that matter, each with its index in `_WOUNDS`. The bleeding wound has the next index.
        self.wound_indexes = {severity: 2 * rank for rank, severity in enumerate(SEVERITIES) if rank >= least_rank}
        # By sorted wound indexes, and the modifiers of each effect.
        self.combatant_keys = Memo(self._keys_with)

    def indexes_after_phase(self, combatant: Combatant) -> list[int]:
        """List the indexes of a combatant's wounds.

        Those of earlier phases bring it no nearer to falling, so the worst stands for all. Its index counts from the
        end, and so is negative.
        """
        old = []
        new = []
        for place, wound in enumerate(combatant.wounds):
            if wound.severity in self.wound_indexes:
                index = self.wound_indexes[wound.severity] + wound.bleeding
                if place < combatant.old_wounds:
                    old.append(index - len(_WOUNDS))
                else:
                    new.append(index)
        return sorted(old)[-1:] + new

    def _keys_with(self, health: tuple[tuple[int, ...], tuple[Modifiers, ...]]) -> KeysByTurnState:
        wound_indexes, modifiers = health
        wounds = tuple(_WOUNDS[index] for index in wound_indexes)
        effects = tuple(combine_runs([Effect(name, 1, mod, on) for mod, on in runs]) for name, runs in modifiers)

        def make_key(turn_state: _TurnState) -> CombatantKey:
            actions, auxiliary, in_cover, fired, is_still = turn_state
            if actions > USUAL_ACTIONS:
                return keys[USUAL_ACTIONS, auxiliary, in_cover, fired, is_still]
            combatant = Combatant(
                TARGET,
                self.sheet,
                actions=actions,
                auxiliary=auxiliary,
                in_cover=in_cover,
                fired=fired,
                wounds=wounds,
                old_wounds=sum(index < 0 for index in wound_indexes),
                effects=effects,
                holds={"move": 0} if is_still else {},
            )
            return CombatantKey(self, combatant)

        keys = Memo(make_key)
        return keys


def simplified_sheet(sheet: Sheet) -> Sheet:
    """Clear the fields that tactics are known to ignore. Any other field, a new one too, tells sheets apart."""
    return replace(
        sheet,
        name="",
        alias=None,
        nicknames=(),
        handle=None,
        notes=None,
        side=None,
        owner=None,
        zone=None,
        initiative=None,
        turns=sheet.turn_count if sheet.turn_gaps else None,
        arrives=None,
        wounds=(),
        effects=(),
        templates=(),
        weapons=tuple(sorted(sheet.weapons)),
    )
