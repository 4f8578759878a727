"""What a player decides in the middle of a command: whether to react, and how to meet an attack that it brings.

The rules stop at a decision as they do at a die, and are run again with the answer.
"""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from tracker.dice import Given, TableDice
from tracker.errors import Pause
from tracker.fight.commands import Attack, Decision, Who
from tracker.fight.state import State


class ReactionWanted(Pause):
    """The rules stopped to ask a player whether to react."""

    def __init__(self, who: int, ability: str, targets: Who) -> None:
        self.who = who
        self.ability = ability
        self.targets = targets


class DefenceWanted(Pause):
    """The rules stopped to ask how to meet the attack of a reaction or an event."""

    def __init__(self, who: int, state: State, attack: Attack) -> None:
        self.who = who
        self.attack = attack
        # Here the attack is an ordinary one, so its odds and objections can be shown as for any other.
        attacker = state[attack.by if attack.by is not None else who]
        able = replace(attacker, condition="ready", actions=max(1, attacker.actions))
        self.state = replace(state.with_combatant(able), active=attacker.id)


def _asks_nobody(_who: int) -> bool:
    return False


class Decisions:
    """The decisions that one run of a command has been given. Each combatant's are used in order."""

    def __init__(
        self,
        given: Iterable[tuple[Decision, Given]],
        is_asked: Callable[[int], bool] = _asks_nobody,
        dice: TableDice | None = None,
        players_decline: bool = False,
    ) -> None:
        """Each decision comes with the dice that were sent along with it, which go to `dice` when it is used."""
        self._left = list(given)
        self.is_asked = is_asked
        self._dice = dice
        self._players_decline = players_decline
        self.used: list[Decision] = []

    def _take(self, fits: Callable[[Decision], bool]) -> Decision | None:
        for place, (decision, dice) in enumerate(self._left):
            if fits(decision):
                del self._left[place]
                self.used.append(decision)
                if self._dice is not None:
                    self._dice.give(decision.who, dice)
                return decision
        return None

    def reacts(self, state: State, who: int, ability: str, targets: Who) -> bool:
        """Tell whether a reaction is taken. Raises ReactionWanted if a player has yet to say."""
        decision = self._take(lambda given: given.who == who and given.defence is None)
        if decision is not None:
            return decision.reacts
        if not state.belongs_to_player(state[who]):
            return True
        if self.is_asked(who):
            raise ReactionWanted(who, ability, targets)
        return not self._players_decline

    def defence_of(self, who: int, is_legal: Callable[[Decision], bool]) -> Decision | None:
        """Take a combatant's next defence. One that a correction has made illegal is passed over."""
        return self._take(lambda given: given.who == who and given.defence is not None and is_legal(given))
