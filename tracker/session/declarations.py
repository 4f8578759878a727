"""What players declare ahead of their turns, as they do on a forum. It is kept as a plan, and never lost."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.agenda import Pending
from tracker.fight.commands import Command, Leave, Rest, SetCondition
from tracker.fight.history import History
from tracker.fight.schema.ids import ids_in
from tracker.fight.session_commands import Plan, SessionCommand
from tracker.fight.state import State
from tracker.messages import Message
from tracker.rules.decide import refusal_of
from tracker.session.changed_actors import DEEDS
from tracker.session.questions import likely_state
from tracker.text.grammar import VERB_WORDS, Parsed, parse


class Foreseen(NamedTuple):
    """Whose turn a line of a paste would be kept for, or why it would be refused."""

    planned_for: str = ""
    refusal: CommandError | None = None


def _awaits_turn(state: State, who: int) -> bool:
    one = state[who]
    is_on = bool(state.round) and not state.ended
    return is_on and who != state.active and who in state.order and one.standing and state.belongs_to_player(one)


def as_plan(state: State, command: Command) -> Plan | None:
    """If it is a player's deed out of turn, and neither readied nor forced."""
    who = command.by
    if who is None or command.force or not isinstance(command, DEEDS) or not _awaits_turn(state, who):
        return None
    if state[who].readied or state[who].readied_auxiliary:
        refusal = refusal_of(state, command)
        if refusal is None or refusal.code != "not-your-turn":
            return None
    return Plan(who, replace(command, by=None))


def _refuse_own_fate(state: State, parsed: Parsed) -> None:
    """Typed, “Boris flees” is the GM's ruling. In a paste it is as likely what Boris's player wrote."""
    command = parsed.command
    is_fate = isinstance(command, Leave | Rest) or (
        isinstance(command, SetCondition) and command.condition != "surrendered"
    )
    if not is_fate or VERB_WORDS.get(parsed.text.split()[0]):
        return
    if any(state.belongs_to_player(state[who]) for who in ids_in(command)):
        reason = Message("In a post this may be a player's own deed. Write “act” before it, or begin with the command.")
        raise CommandError("first-person", reason)


class PostReader:
    """Reads the lines of one paste in order."""

    def __init__(self, history: History, speaker: int | None = None) -> None:
        self._history = history
        # Whom the last line was planned for. A deed that names nobody goes on from that line.
        self.speaker = speaker

    def read(self, text: str, state: State) -> Parsed:
        """A line that has become a plan has no text, since it must be written anew."""
        plan = self._plan_in(text, state)
        if plan:
            self.speaker = plan.who
            return Parsed(plan, "")
        parsed = parse(text, state, self._history)
        _refuse_own_fate(state, parsed)
        self.speaker = None
        return parsed

    def _in_turn_of(self, who: int, text: str, state: State) -> Command | None:
        with suppress(CommandError):
            return parse(text, replace(state, active=who), self._history).command
        return None

    def _plan_in(self, text: str, state: State) -> Plan | None:
        if self.speaker is not None:
            deed = self._in_turn_of(self.speaker, text, state)
            if isinstance(deed, DEEDS) and deed.by is None and (plan := as_plan(state, replace(deed, by=self.speaker))):
                return plan
        try:
            return as_plan(state, parse(text, state, self._history).command)
        except CommandError as error:
            # «Лида: конец хода» can be read in her turn alone.
            for who in state.order if error.code == "not-your-turn" else ():
                if _awaits_turn(state, who) and (command := self._in_turn_of(who, text, state)):
                    return Plan(who, command)
            raise

    def foresee(self, lines: Iterable[str], state: State, seed: int) -> Iterator[Foreseen]:
        """Each line after those before it, with dice that are not the fight's own."""
        for line in lines:
            try:
                command = self.read(line, state).command if line and not line.startswith("#") else None
            except CommandError as error:
                yield Foreseen(refusal=error)
                continue
            if command is None or isinstance(command, SessionCommand):
                yield Foreseen(state[command.who].noun if isinstance(command, Plan) else "")
            else:
                yield Foreseen(refusal=refusal_of(state, command))
                state = likely_state(self._history, seed + 1, [Pending(0, 0, command, line)], state)
