"""Try a command once, with the answers that it has so far. An attempt changes nothing in the fight."""

from collections.abc import Collection, Iterable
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
from tracker.fight.agenda import CHOICE, REACTION, Answered, Offered, Pending, Reply
from tracker.fight.commands import Attack, Command, Decision, Next, Start, Stunt, Wait, innermost, with_innermost
from tracker.fight.facts import Fact
from tracker.fight.facts.deeds import DiceUnused
from tracker.fight.history import Entry
from tracker.fight.kinds import IMMUNE
from tracker.fight.state import State
from tracker.rules.actions import actor_of
from tracker.rules.attack import declare_attack, rolls_and_strikes
from tracker.rules.decide import carry_out, refusal_of
from tracker.rules.decisions import Decisions, DefenceWanted, ReactionWanted
from tracker.rules.queries import defenders_to_ask
from tracker.rules.step import Step

# The kinds of roll that come of a player's own choice, and not of what is done to them.
_CHOSEN_ROLLS = ("attack", "check", "defence", "counter")


class Waiting(Pause):
    """A command stopped at a die that the table must give, or at a choice. Nothing has changed."""

    def __init__(self, request: DieRequest, before: State, facts: list[Fact]) -> None:
        self.request = request
        self.before = before
        self.facts = facts
        # In a correction, the number of the later command that it stopped at or before.
        self.step: int | None = None
        # For a decision in the middle of a command: that command's id, and what is to be decided.
        self.command_id = 0
        self.wanted: ReactionWanted | DefenceWanted | None = None


def is_asked(pending: Pending, state: State, request: DieRequest) -> bool:
    """Tell whether a person rolls this die of a command, and not the tracker."""
    ask = pending.ask
    if request.who is None or request.how == IMMUNE or ask in ("nobody", "defences"):
        return False
    if ask == "chosen":
        is_upkeep = request.kind == "check" and isinstance(pending.command, Start | Next | Wait)
        if is_upkeep or request.kind not in _CHOSEN_ROLLS:
            return False
    return ask == "everyone" or state.belongs_to_player(state[request.who])


def _with_reply(attack: Attack, reply: Reply) -> Attack:
    """Add one defender's choice and dice to an attack."""
    defences = dict(attack.defences)
    if reply.defence:
        defences[reply.who] = reply.defence
    by_roller = dict(attack.given.by_roller)
    if reply.dice:
        by_roller[reply.who] = reply.dice
    given = replace(attack.given, by_roller=by_roller)
    return replace(attack, defences=defences, force=attack.force or reply.force, given=given)


def _require_d20_faces(attack: Attack) -> None:
    """Refuse a face that no d20 has. Left in a waiting attack, it would stop every later answer."""
    for called in chain(attack.given.in_order, *attack.given.by_roller.values()):
        if called and not called.is_total:
            face_of(called, DieRequest(None, "attack", 20, {}))


class Attempt:
    """One run of a pending command through the rules.

    Afterwards `answered` holds every die that people have given it, and `answers_left` the unused answers.
    """

    def __init__(self, seed: int, pending: Pending, answers: Given = (), asking: Asking | None = None) -> None:
        """`answers` go to the next dice that are asked for. `asking` replaces the command's own `ask`."""
        self.seed = seed
        self.pending = pending
        self._asking = asking
        self.answers_left: list[Called | None] = list(asking.answers if asking else answers)
        self.answered = list(pending.answered)
        # With `asking`, the caller handles `Waiting` itself, and the command is not queued.
        self.may_wait = asking is None
        # Those whose spare named dice go on to a later command, and so do not count as unused.
        self.passes_on: Collection[int] = ()
        # One who is asked for decisions even if the command asks nobody.
        self.decider: int | None = None
        self._named_dice: dict[tuple[int | None, str], list[Called | None]] = {}
        for offered in pending.offered:
            self._named_dice.setdefault((offered.who, offered.kind), []).append(offered.called)

    @property
    def named_left(self) -> list[Offered]:
        """The dice that were named by kind and have not been used."""
        left = []
        for (who, kind), dice in self._named_dice.items():
            left += [Offered(who, kind, called) for called in dice if who is not None]
        return left

    def play(self, state: State, command: Command) -> tuple[Entry, State]:
        """Decide a new command of play. Raises CommandError or Waiting."""
        pending = self.pending
        kept = []
        if isinstance(command, Attack) and pending.attack_dice:
            attacker = actor_of(state, command).id
            kept = [Die("attack", face, attacker, place=place) for place, face in enumerate(pending.attack_dice)]
        seeded = SeededDice(self.seed, pending.draw, by_key=len(kept) > 1)
        entry = Entry("command", pending.line, id=pending.id, draw=pending.draw)
        return self.decide(entry, state, self.with_defences(state, command), seeded, kept)

    def with_defences(self, state: State, command: Command) -> Command:
        """Add the defences that were chosen to an attack. Raises Waiting for one that has yet to be chosen."""
        if isinstance(command, Stunt) and command.then is not None and refusal_of(state, command) is None:
            # The choice comes before the check, so that it is known if a reroll or a correction brings the attack.
            return with_innermost(command, self.with_defences(state, innermost(command)))
        if not isinstance(command, Attack):
            return command
        have_chosen = set()
        for reply in self.pending.replies:
            if reply.who not in command.targets:
                continue
            defended = _with_reply(command, reply)
            # One that was chosen ahead may be impossible by now. It lapses, with its dice.
            if refusal_of(state, defended) is None:
                command = defended
                have_chosen.add(reply.who)
        _require_d20_faces(command)
        if self.pending.ask != "nobody":
            for who in defenders_to_ask(state, command):
                if who not in have_chosen:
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
        """Run the rules. Return the entry filled in with what the command does, and the state after it.

        `kept` are dice that were rolled before and still hold. A correction decides several commands in one attempt,
        so answers that are left over count as unused only if this command `is_last`.
        """

        def is_asked_now(request: DieRequest) -> bool:
            return is_asked(self.pending, step.latest_state, request)

        answered = (answer.die for answer in self.pending.answered if answer.command == entry.id)
        asking = self._asking or Asking(is_asked_now)
        asking = asking._replace(answers=self.answers_left, named=self._named_dice)
        dice = TableDice(seeded, command.given, (*kept, *answered), asking)
        step = Step(state, dice, command.force)
        step.decisions = self._decisions(entry, command, dice)
        try:
            carry_out(step, command)
        except (ReactionWanted, DefenceWanted) as undecided:
            kind = REACTION if isinstance(undecided, ReactionWanted) else CHOICE
            stop = Waiting(DieRequest(undecided.who, kind, 20, {}), state, step.facts)
            stop.command_id = entry.id
            stop.wanted = undecided
            raise stop from None
        except DieWanted as wanted:
            raise Waiting(wanted.request, state, step.facts) from None
        finally:
            self.answers_left = dice.answers_left
            self.answered += [Answered(entry.id, die) for die in dice.answered]
        unused = list(dice.unused)
        if is_last:
            named = (die.called for die in self.named_left if die.who not in self.passes_on)
            left_over = chain(self.answers_left, named)
            unused += [called for called in left_over if called]
        if unused:
            step.record(DiceUnused(tuple(called.number for called in unused)))
        intent = replace(command, given=NONE_GIVEN, decisions=tuple(step.decisions.used))
        entry = replace(entry, rolled=(*dice.rolled, *dice.spare), facts=tuple(step.facts), intent=intent)
        return entry, step.state

    def _decisions(self, entry: Entry, command: Command, dice: TableDice) -> Decisions:
        pending = self.pending
        given: list[tuple[Decision, Given]] = [(decision, ()) for decision in command.decisions]
        given += [(chosen.decision, chosen.dice) for chosen in pending.chosen if chosen.command == entry.id]
        return Decisions(
            given, lambda who: pending.ask != "nobody" or who == self.decider, dice, pending.players_decline
        )

    def attack_dice(self, state: State, attack: Attack) -> tuple[int, ...]:
        """Roll an attack's dice ahead of any defence. Return none if they are the attacker's to roll."""
        try:
            plan = declare_attack(Step(state, NoDice(), force=True), attack)
            dice_per_roll = 2 if attack.aim else 1
            roll_count, _strikes = rolls_and_strikes(plan)
            if len(attack.given.in_order) > dice_per_roll:
                # Further into a list of given dice, which die is which depends on the defence.
                roll_count = 1
            count = dice_per_roll * roll_count
            seeded = SeededDice(self.seed, self.pending.draw, by_key=count > 1)
            asking = Asking(lambda request: is_asked(self.pending, state, request))
            dice = TableDice(seeded, attack.given, (), asking)
            return tuple(dice.face(DieRequest(plan.attacker, "attack", 20, plan.terms)) for _die in range(count))
        except (CommandError, DieWanted):
            return ()
