"""Share one player's named dice out among the commands of a volley, and find the next die that they must give.

The volley is played through with that player's own dice, and with the tracker's for everyone else. Each command keeps
the dice that it uses. From the first one that lacks an answer nothing is certain, so that one holds all that are left,
and passes them on when it is done.
"""

from collections.abc import Sequence
from typing import NamedTuple, get_args

from msgspec.structs import replace

from tracker.dice import Asking, DieRequest
from tracker.errors import CommandError
from tracker.fight.agenda import Offered, Pending, Question
from tracker.fight.history import History
from tracker.fight.kinds import RollKind
from tracker.fight.state import State
from tracker.messages import Message
from tracker.rules.queries import defenders_to_ask
from tracker.session.attempt import Attempt, Waiting, is_asked
from tracker.session.questions import attack_in, likely_state, question_from, try_command
from tracker.session.supposing import volley_targets, with_nothing_asked, with_players_unhurt
from tracker.text.grammar.vocabulary.verb_phrases import DIE_LABELS

# The kinds of roll in which only success or failure counts, and not the total.
_PASS_OR_FAIL = ("check", "defence", "fear", "hold", "resist", "toughness")


def cannot_fail(question: Question | None) -> bool:
    """Tell whether only the success of this die counts, and a 1 would succeed. Nobody is kept waiting for it."""
    if question is None or question.needs is None or question.kind not in _PASS_OR_FAIL:
        return False
    return 1 + sum(question.terms.values()) >= question.needs


def cannot_matter(question: Question) -> bool:
    """Tell whether every face of this die comes to the same."""
    if question.kind != "defence":
        return cannot_fail(question)
    if question.needs is None:
        # The attack is too low to land.
        return True
    return cannot_fail(question) or question.sides + sum(question.terms.values()) < question.needs


def label_of(kind: str) -> RollKind | None:
    """Return what an answer calls a die of this kind, if it can name one. A counter's die is a defence's."""
    name = "defence" if kind == "counter" else kind
    return next((label for label in get_args(RollKind) if label == name and DIE_LABELS.get(label)), None)


def has_yet_to_choose(history: History, state: State, pending: Pending, who: int) -> bool:
    """Tell whether the command is an attack against which this combatant has a defence still to choose."""
    found = attack_in(history, state, pending)
    if found is None:
        return False
    return who in defenders_to_ask(*found) and all(reply.who != who for reply in pending.replies)


def _for_command(pending: Pending, dice: Sequence[Offered]) -> tuple[Offered, ...]:
    """Name each defence die as this command will ask for it: as a counter's, if its roller counters."""
    countering = {reply.who for reply in pending.replies if reply.defence and reply.defence.kind == "counter"}
    named = []
    for die in dice:
        if label_of(die.kind) == "defence":
            die = replace(die, kind="counter" if die.who in countering else "defence")
        named.append(die)
    return tuple(named)


def with_dice_passed_on(queue: Sequence[Pending], left: Sequence[Offered]) -> list[Pending]:
    """Give the named dice that a command has left over to the next one in the volley that is aimed at their roller."""
    updated = []
    for pending in queue:
        own = [die for die in left if die.who in volley_targets(pending)]
        if own:
            left = [die for die in left if die not in own]
            pending = replace(pending, offered=(*_for_command(pending, own), *pending.offered))
        updated.append(pending)
    return updated


class SharedDice(NamedTuple):
    """A queue with one player's dice shared out."""

    waiting: list[Pending]
    # The place of the first command that the player's answers do not settle, if there is one.
    unsettled: int | None
    # The die that it lacks, if that is what it lacks and an answer can name it.
    wanted: Question | None
    # The dice that were left to the tracker on the way, in order.
    skipped: list[Offered]


class DiceSharer:
    """Shares out one player's dice: those that the volley holds already, and then the new ones."""

    def __init__(self, history: History, seed: int, who: int, rolls_the_rest: bool = False) -> None:
        self._history = history
        self._seed = seed
        self._who = who
        self._rolls_the_rest = rolls_the_rest
        self._dice: list[Offered] = []
        self._skipped: list[Offered] = []
        self._wanted: Question | None = None

    def share(self, waiting: Sequence[Pending], new_dice: Sequence[Offered] = ()) -> SharedDice:
        """Raises CommandError for a number that its die cannot show."""
        queue = list(waiting)
        places = [place for place, pending in enumerate(queue) if self._who in volley_targets(pending)]
        for place in places:
            self._dice += [die for die in queue[place].offered if die.who == self._who]
            queue[place] = self._holding(queue[place], [])
        self._dice += new_dice

        unsettled = None
        state = self._history.state
        for place, pending in enumerate(queue[: places[-1] + 1]):
            if place not in places:
                state = likely_state(self._history, self._seed, [pending], state)
                continue
            outcome = self._play(state, pending)
            if outcome is None:
                unsettled = place
                self._refuse_totals()
                queue[place] = self._holding(pending, self._dice)
                break
            state, left = outcome
            # The last one holds the spare dice too, so that the log tells of them.
            used = self._dice if place == places[-1] else _without_last(_for_command(pending, self._dice), left)
            queue[place] = self._holding(pending, used)
            self._dice = left
        return SharedDice(queue, unsettled, self._wanted, self._skipped)

    def _holding(self, pending: Pending, dice: Sequence[Offered]) -> Pending:
        others = (die for die in pending.offered if die.who != self._who)
        offered = (*others, *_for_command(pending, dice))
        return pending if offered == pending.offered else replace(pending, offered=offered)

    def _refuse_totals(self) -> None:
        """Refuse a total whose roll is not known yet. It cannot be checked, and a wrong one would cost the attack."""
        earlier = {die.called for pending in self._history.agenda.waiting for die in pending.offered}
        if any(die.called and die.called.is_total and die.called not in earlier for die in self._dice):
            reason = Message("Some dice are still missing, so give these as they fell, and not as totals.")
            raise CommandError("bad-die", reason)

    def _play(self, state: State, pending: Pending) -> tuple[State, list[Offered]] | None:
        """Return the state after a command and the dice that it leaves, or None if it lacks an answer."""
        if pending.ask != "nobody" and has_yet_to_choose(self._history, state, pending, self._who):
            return None

        def is_missing(request: DieRequest) -> bool:
            # What the GM has yet to roll for the attacker decides which dice the player needs.
            return request.who in (self._who, pending.turn_of) and is_asked(pending, state, request)

        while True:
            supposed = with_nothing_asked(state, self._holding(pending, self._dice))
            attempt = Attempt(self._seed, supposed, asking=Asking(is_missing))
            if pending.ask != "nobody":
                attempt.decider = self._who
            try:
                after = try_command(self._history, state, attempt).state
            except Waiting as stop:
                if self._skip(question_from(stop, "")):
                    continue
                return None
            except CommandError as error:
                if error.code == "bad-die":
                    raise
                # It will be dropped.
                return state, list(_for_command(pending, self._dice))
            left = [die for die in attempt.named_left if die.who == self._who]
            return with_players_unhurt(state, after, pending, but_for=self._who), left

    def _skip(self, question: Question) -> bool:
        """Leave a missing die to the tracker if the player need not give it. Otherwise note it, and return False."""
        label = label_of(question.kind)
        if question.who != self._who or label is None or question.is_follow_up:
            return False
        if not (self._rolls_the_rest or cannot_matter(question)):
            self._wanted = question
            return False
        die = Offered(self._who, label)
        self._dice.append(die)
        self._skipped.append(die)
        return True


def _without_last(dice: Sequence[Offered], left: Sequence[Offered]) -> list[Offered]:
    """Return the dice that were used: all but the last of each kind, which are `left`."""
    backwards = list(reversed(dice))
    for die in reversed(left):
        backwards.remove(die)
    return backwards[::-1]
