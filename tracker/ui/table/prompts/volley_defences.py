"""One player's defences against the attacks of a volley, while they are being chosen."""

from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from tracker.analysis.odds.attacks import chance_to_hit
from tracker.analysis.odds.paths import D20
from tracker.dice import NoDice
from tracker.errors import CommandError
from tracker.fight.commands import Attack, Defence
from tracker.fight.state import Combatant, State
from tracker.fight.volley import Threat, VolleyAsk
from tracker.rules.actions import pay_action
from tracker.rules.decide import refusal_of
from tracker.rules.defence import UNDEFENDED, automatic_defence, costs_action
from tracker.rules.queries import defence_choices, incoming_weapon
from tracker.rules.step import Step
from tracker.session import Session
from tracker.session.players.standing_defences import waiting_attack

# A defence is suggested only if it lowers the chance of a hit by this much.
_LEAST_GAIN = Fraction(1, 20)


class OpenAttack(NamedTuple):
    """An attack against which a defence is to be chosen, and the state that it is supposed to meet."""

    threat: Threat
    state: State
    attack: Attack
    rolled: tuple[int, ...]


class VolleyDefences:
    """Holds a defence for each open attack. They start as the sheet's, but none is spent where it would not help."""

    def __init__(self, session: Session, ask: VolleyAsk) -> None:
        self._who = ask.who
        self.attacks: list[OpenAttack] = []
        for threat in ask.open_threats:
            state, attack = waiting_attack(session, threat.place)
            self.attacks.append(OpenAttack(threat, state, attack, session.agenda.waiting[threat.place].attack_dice))
        # What the GM has picked, by the attack's index. The others follow from the actions that these leave.
        self.picked: dict[int, Defence] = {}
        self._hit_chances: dict[tuple[int, Defence], Fraction] = {}
        self.chosen = self._with_defaults()

    def choices(self, index: int) -> list[Defence]:
        _threat, state, attack, _rolled = self.attacks[index]
        return defence_choices(state, state[self._who], incoming_weapon(state, attack))

    def hit_chance(self, index: int, defence: Defence) -> Fraction:
        if (index, defence) not in self._hit_chances:
            _threat, state, _attack, rolled = self.attacks[index]
            step = Step(state, NoDice(), force=True)
            attack = self._defended(index, defence)
            self._hit_chances[index, defence] = chance_to_hit(step, attack, self._who, D20, rolled)
        return self._hit_chances[index, defence]

    def refusal(self, index: int, defence: Defence) -> CommandError | None:
        """Find the rules' objection to a defence, after those that are chosen against the earlier attacks."""
        return refusal_of(self._state_after(index, self.chosen[:index]), self._defended(index, defence))

    def defender_afterwards(self) -> Combatant:
        """Return the player with the chosen defences paid for."""
        return self._state_after(0, self.chosen)[self._who]

    def pick(self, index: int, defence: Defence) -> CommandError | None:
        """Choose a defence, or return the rules' objection. Later picks give way if the actions run out."""
        refusal = self.refusal(index, defence)
        if refusal is None:
            self.picked[index] = defence
            self.chosen = self._with_defaults()
        return refusal

    def _defended(self, index: int, defence: Defence) -> Attack:
        attack = self.attacks[index].attack
        return replace(attack, defences={**attack.defences, self._who: defence})

    def _state_after(self, index: int, paid_for: list[Defence]) -> State:
        """Return the state that an attack meets once these defences have taken their actions."""
        step = Step(self.attacks[index].state, NoDice())
        for defence in paid_for:
            if costs_action(step.state.rules, defence):
                pay_action(step, self._who, defence.kind == "counter")
        return step.state

    def _with_defaults(self) -> list[Defence]:
        chosen: list[Defence] = []
        for index in range(len(self.attacks)):
            defence = self.picked.get(index)
            if defence is None:
                later_picks = [picked for other, picked in self.picked.items() if other > index]
                defence = self._default(index, self._state_after(index, chosen + later_picks))
            elif refusal_of(self._state_after(index, chosen), self._defended(index, defence)):
                defence = UNDEFENDED
            chosen.append(defence)
        return chosen

    def _default(self, index: int, state: State) -> Defence:
        attack = self.attacks[index].attack
        defence = automatic_defence(state, state[self._who], incoming_weapon(state, attack), attack.defence_mod)
        gain = self.hit_chance(index, UNDEFENDED) - self.hit_chance(index, defence)
        # Until an attack is rolled, a burst is nearly sure to hit either way, though fewer of its strikes will.
        is_unrolled = not self.attacks[index].rolled
        if gain >= _LEAST_GAIN or (is_unrolled and gain > 0):
            return defence
        return UNDEFENDED
