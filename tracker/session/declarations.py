"""Keep what players declare ahead of their turns, as they do on a forum.

If the GM pastes "Ida attacks Guard" during Guard's turn, the line is not refused. It becomes a plan for Ida's turn.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.agenda import Pending
from tracker.fight.commands import DEEDS, Command
from tracker.fight.history import History
from tracker.fight.session_commands import Answer, Plan, SessionCommand
from tracker.fight.state import State
from tracker.rules.decide import refusal_of
from tracker.session.questions import likely_state
from tracker.text.grammar import VERB_WORDS, Parsed, parse


class LinePreview(NamedTuple):
    """What would become of a pasted line: whose turn it would be kept for, or why it would be refused."""

    planned_for: str = ""
    refusal: CommandError | None = None


def _awaits_turn(state: State, who: int) -> bool:
    """Tell whether this is a standing player in a running fight, whose turn it is not."""
    combatant = state[who]
    if not state.round or state.ended or who == state.active:
        return False
    return who in state.order and combatant.standing and state.belongs_to_player(combatant)


def as_plan(state: State, command: Command) -> Plan | None:
    """Turn a command into a plan, if it is a player's deed out of turn that is neither readied nor forced."""
    who = command.by
    if who is None or command.force or not isinstance(command, DEEDS) or not _awaits_turn(state, who):
        return None
    if state[who].readied or state[who].readied_auxiliary:
        refusal = refusal_of(state, command)
        if refusal is None or refusal.code != "not-your-turn":
            return None
    return Plan(who, replace(command, by=None))


def is_script(lines: Sequence[str], state: State, history: History) -> bool:
    """Tell a GM's pasted commands from a player's words, such as "Heal Boris" or "Boris flees".

    In a script half the lines begin with a command's own word in small letters, or else each is a deed or an answer.
    """
    exact = 0
    is_all_deeds = True
    for line in lines:
        first_word = line.split()[0]
        if first_word.startswith("#") or (first_word.islower() and VERB_WORDS.get(first_word)):
            exact += 1
            continue
        try:
            command = PostReader(history).read(line, state).command
        except CommandError:
            is_all_deeds = False
        else:
            is_all_deeds = is_all_deeds and isinstance(command, (*DEEDS, Answer, Plan))
    return is_all_deeds or 2 * exact >= len(lines)


class PostReader:
    """Reads the lines of one paste in order."""

    def __init__(self, history: History, speaker: int | None = None) -> None:
        self._history = history
        # Whom the last line was planned for. A deed that names nobody goes on from that line.
        self.speaker = speaker

    def read(self, text: str, state: State) -> Parsed:
        """Parse a line. One that becomes a plan comes back with no text, since it must be written anew."""
        plan = self._plan_in(text, state)
        if plan:
            self.speaker = plan.who
            return Parsed(plan, "")
        parsed = parse(text, state, self._history)
        self.speaker = None
        return parsed

    def _parse_in_turn_of(self, who: int, text: str, state: State) -> Command | None:
        with suppress(CommandError):
            return parse(text, replace(state, active=who), self._history).command
        return None

    def _plan_in(self, text: str, state: State) -> Plan | None:
        if self.speaker is not None:
            deed = self._parse_in_turn_of(self.speaker, text, state)
            if isinstance(deed, DEEDS) and deed.by is None:
                plan = as_plan(state, replace(deed, by=self.speaker))
                if plan:
                    return plan
        try:
            return as_plan(state, parse(text, state, self._history).command)
        except CommandError as error:
            if error.code == "not-your-turn":
                plan = self._plan_for_any_player(text, state)
                if plan:
                    return plan
            raise

    def _plan_for_any_player(self, text: str, state: State) -> Plan | None:
        """Find the player in whose turn the line can be read. "Ida: end of turn" can be read in Ida's alone."""
        for who in state.order:
            if _awaits_turn(state, who):
                command = self._parse_in_turn_of(who, text, state)
                if command:
                    return Plan(who, command)
        return None

    def preview_lines(self, lines: Iterable[str], state: State, seed: int) -> Iterator[LinePreview]:
        """Say what would become of each line after those before it, with dice that are not the fight's own."""
        for line in lines:
            if not line or line.startswith("#"):
                yield LinePreview()
                continue
            try:
                command = self.read(line, state).command
            except CommandError as error:
                yield LinePreview(refusal=error)
                continue
            if isinstance(command, Plan):
                yield LinePreview(planned_for=state[command.who].noun)
            elif isinstance(command, SessionCommand):
                yield LinePreview()
            else:
                yield LinePreview(refusal=refusal_of(state, command))
                state = likely_state(self._history, seed + 1, [Pending(0, 0, command, line)], state)
