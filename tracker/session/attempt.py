"""One try at a command with the answers that it has so far. It changes nothing."""

from collections.abc import Iterable
from itertools import chain

from msgspec.structs import replace

from tracker.dice import (
    NONE_GIVEN,
    Asking,
    Called,
    Die,
    DieRequest,
    DieWanted,
    Given,
    NoDice,
    SeededDice,
    TableDice,
    face_of,
)
from tracker.errors import CommandError, Pause
from tracker.fight.agenda import CHOICE, Answered, Ask, Pending
from tracker.fight.commands import Attack, Command
from tracker.fight.facts import Fact
from tracker.fight.facts.deeds import DiceUnused
from tracker.fight.history import Entry
from tracker.fight.kinds import IMMUNE
from tracker.fight.state import State
from tracker.rules.actions import actor_of
from tracker.rules.attack import declare, volleys
from tracker.rules.decide import carry_out, refusal_of
from tracker.rules.queries import choosers
from tracker.rules.step import Step


class Waiting(Pause):
    """A command stopped at a die that the table must give, or at a choice of defence. Nothing has changed."""

    def __init__(self, request: DieRequest, before: State, facts: list[Fact]) -> None:
        self.request = request
        self.before = before
        self.facts = facts
        # In a correction, the number of the later command that it stopped at or before.
        self.step: int | None = None


def _is_asked(ask: Ask, state: State, request: DieRequest) -> bool:
    if request.who is None or request.how == IMMUNE or ask in ("nobody", "defences"):
        return False
    return ask == "everyone" or state.belongs_to_player(state[request.who])


class Attempt:
    def __init__(self, seed: int, pending: Pending, answers: Given = (), asking: Asking | None = None) -> None:
        """`answers` go to the next dice that are asked for. `asking` stands in for the command's own `ask`."""
        self.seed = seed
        self.pending = pending
        self._asking = asking
        self.answers_left: list[Called | None] = list(asking.answers if asking else answers)
        self.answered = list(pending.answered)
        self.may_wait = asking is None
        self._named: dict[tuple[int | None, str], list[Called | None]] = {}
        for each in pending.offered:
            self._named.setdefault((each.who, each.kind), []).append(each.called)

    def play(self, state: State, command: Command) -> tuple[Entry, State]:
        """A new command of play. Raises CommandError or Waiting."""
        pending = self.pending
        kept = []
        if isinstance(command, Attack) and pending.attack_dice:
            attacker = actor_of(state, command).id
            kept = [Die("attack", face, attacker, place=place) for place, face in enumerate(pending.attack_dice)]
        seeded = SeededDice(self.seed, pending.draw, by_key=len(kept) > 1)
        entry = Entry("command", pending.line, id=pending.id, draw=pending.draw)
        return self.decide(entry, state, self.defended(state, command), seeded, kept)

    def defended(self, state: State, command: Command) -> Command:
        """With the defences that were chosen. Raises Waiting for one that has yet to be."""
        if not isinstance(command, Attack):
            return command
        settled = set()
        for reply in (each for each in self.pending.replies if each.who in command.targets):
            chosen = replace(
                command,
                defences={**command.defences, **({reply.who: reply.defence} if reply.defence else {})},
                force=command.force or reply.force,
                given=replace(
                    command.given,
                    by_roller={**command.given.by_roller, **({reply.who: reply.dice} if reply.dice else {})},
                ),
            )
            # One that was chosen ahead may be impossible by now. It lapses, with its dice.
            if refusal_of(state, chosen) is None:
                command = chosen
                settled.add(reply.who)
        # A face that no d20 has would stop every later answer.
        for called in filter(None, chain(command.given.in_order, *command.given.by_roller.values())):
            if not called.is_total:
                face_of(called, DieRequest(None, "attack", 20, {}))
        for who in choosers(state, command) if self.pending.ask != "nobody" else ():
            if who not in settled:
                raise Waiting(DieRequest(who, CHOICE, 20, {}), state, [])
        return command

    def decide(
        self,
        entry: Entry,
        state: State,
        command: Command,
        seeded: SeededDice,
        kept: Iterable[Die] = (),
        is_last: bool = True,
    ) -> tuple[Entry, State]:
        """The entry filled in with what the command does, and the state after it."""

        def is_asked(request: DieRequest) -> bool:
            return _is_asked(self.pending.ask, step.latest_state, request)

        answered = (each.die for each in self.pending.answered if each.command == entry.id)
        asking = (self._asking or Asking(is_asked))._replace(answers=self.answers_left, named=self._named)
        dice = TableDice(seeded, command.given, (*kept, *answered), asking)
        step = Step(state, dice, command.force)
        try:
            carry_out(step, command)
        except DieWanted as wanted:
            raise Waiting(wanted.request, state, step.facts) from None
        finally:
            self.answers_left = dice.answers_left
            self.answered += [Answered(entry.id, die) for die in dice.answered]
        left = chain(self.answers_left, *self._named.values()) if is_last else ()
        unused = [*dice.unused, *filter(None, left)]
        if unused:
            step.record(DiceUnused(tuple(called.number for called in unused)))
        intent = replace(command, given=NONE_GIVEN)
        return replace(entry, rolled=(*dice.rolled, *dice.spare), facts=tuple(step.facts), intent=intent), step.state

    def attack_dice(self, state: State, attack: Attack) -> tuple[int, ...]:
        """Its attack dice ahead of any defence, or none if they are the attacker's to roll."""
        try:
            plan = declare(Step(state, NoDice(), force=True), attack)
            at_once = 2 if attack.aim else 1
            # Further into a list of dice, which is which depends on the defence.
            count = at_once * (1 if len(attack.given.in_order) > at_once else volleys(plan)[0])
            seeded = SeededDice(self.seed, self.pending.draw, by_key=count > 1)
            asking = Asking(lambda request: _is_asked(self.pending.ask, state, request))
            dice = TableDice(seeded, attack.given, (), asking)
            return tuple(dice.face(DieRequest(plan.attacker, "attack", 20, plan.terms)) for _die in range(count))
        except (CommandError, DieWanted):
            return ()
