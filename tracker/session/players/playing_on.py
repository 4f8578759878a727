"""What the tracker plays by itself: the enemies' turns, the players' plans, and the end of a decided fight."""

from collections.abc import Iterator

from tracker.analysis.sides import is_decided
from tracker.errors import CommandError
from tracker.fight.commands import End
from tracker.fight.facts.flow import TurnStarted
from tracker.fight.history import Entry
from tracker.fight.session_commands import Auto, Volley
from tracker.session.players.asking import AskingPolicy
from tracker.session.players.leftover_plans import drop_leftover_plans
from tracker.session.players.phone_moves import is_gms_call
from tracker.session.result import DispatchResult
from tracker.session.session import Session
from tracker.storage.saves.links import Links


def _begins_turn(entry: Entry) -> bool:
    return any(isinstance(fact, TurnStarted) for fact in entry.facts)


def _goes_back(entry: Entry) -> bool:
    return entry.kind not in ("command", "agenda")


def turn_mark(session: Session) -> int:
    """Return the number of the entry that began this turn, or of a later undo or correction."""
    for number in range(len(session.entries), 0, -1):
        entry = session.entries[number - 1]
        if _goes_back(entry) or _begins_turn(entry):
            return number
    return 0


def _are_enemies_due(session: Session) -> bool:
    """Tell whether a player has just ended a turn or spent a readied action, or the fight has just started."""
    since_turn_began = session.entries[turn_mark(session) :]
    last = session.history.steps[-1]
    actor = last.entry.intent.by if last.entry.intent else None
    is_readied_deed = actor is not None and last.before.belongs_to_player(last.before[actor])
    if is_readied_deed and session.entries[-1] is last.entry:
        return True
    if any(isinstance(entry.intent, Auto | Volley) for entry in since_turn_began):
        return False
    opening = next(played for played in reversed(session.history.steps) if _begins_turn(played.entry))
    return not opening.before.started or opening.before.is_players_turn


class PlayingOn:
    """Gives the commands that the GM's switches leave to the tracker."""

    def __init__(self, session: Session, asking: AskingPolicy, links: Links) -> None:
        self._session = session
        self._asking = asking
        self._links = links
        # The turn in which a command of its own was refused. The rest of that turn is left to people.
        self._halted_in: int | None = None

    def answers(self) -> Iterator[DispatchResult]:
        """Give every answer that needs no asking."""
        while (answer := self._asking.automatic_answer()) is not None:
            try:
                yield self._session.submit(answer, self._asking.ask)
            except CommandError:
                return

    def results(self) -> Iterator[DispatchResult]:
        """Play on until someone must choose or roll."""
        while True:
            drop_leftover_plans(self._session, self._asking.has_phone)
            mark = turn_mark(self._session)
            try:
                result = self._play_next(mark)
            except CommandError:
                self._halted_in = mark
                return
            if result is None:
                return
            if result.dropped:
                self._halted_in = mark
            yield result
            yield from self.answers()

    def _play_next(self, mark: int) -> DispatchResult | None:
        session = self._session
        links = self._links
        state = session.state
        if not (links.enemies_play and links.is_serving) or not state.started or state.ended:
            return None
        if session.agenda.waiting or session.agenda.auto is not None or mark == self._halted_in:
            return None
        # What the GM has taken back must not happen again by itself.
        if not mark or _goes_back(session.entries[mark - 1]):
            return None
        needs_no_gm = links.deeds == "at-once" and links.takes_answers
        ask = self._asking.ask
        if is_decided(state):
            # One that began with no enemies, or that the GM has played on in, is the GM's to end.
            is_just_decided = not is_decided(session.history.steps[-1].before)
            return session.submit(End(), ask) if needs_no_gm and is_just_decided else None
        if state.is_players_turn:
            due = session.plan_due
            if not needs_no_gm or due is None or is_gms_call(state, due.who, due.command):
                return None
            return session.run_plan(ask)
        if _are_enemies_due(session):
            return session.submit(Volley(), ask)
        return None
