"""All that a form, a prompt or a list knows of the table it is on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from tracker.errors import CommandError
from tracker.fight.agenda import Ask, Question
from tracker.fight.commands import Command
from tracker.fight.history import Played
from tracker.fight.state import Combatant, State
from tracker.rules.actions import actor_of
from tracker.session import DispatchResult, Session
from tracker.session.standing_defences import StandingDefences
from tracker.text.language.i18n import _
from tracker.ui.input.keys import Key
from tracker.ui.router.mode import ModeHost


def nothing_to_choose(message: str) -> CommandError:
    return CommandError("nothing-to-choose", message)


class TableContext(Protocol):
    @property
    def host(self) -> ModeHost: ...

    @property
    def session(self) -> Session: ...

    @property
    def ask(self) -> Ask: ...

    @property
    def standing_defences(self) -> StandingDefences: ...

    @property
    def aside_key(self) -> str:
        """The key that puts a prompt aside, and brings it back."""

    def is_on_a_phone(self, question: Question) -> bool: ...

    def submit(self, command: Command) -> None: ...

    def carry_out(self, work: Callable[[], DispatchResult]) -> None: ...

    def press(self, key: Key) -> None: ...

    def type_command(self, text: str = "") -> None: ...


class GiveCommand(Protocol):
    def __call__(self, command: Command, line: str | None = None) -> None: ...


@dataclass(frozen=True)
class FormContext:
    host: ModeHost
    # Now, or before a command of the past, or a turn to come.
    state: State
    # The commands that stand, of which the first `played` led to that state.
    steps: Sequence[Played]
    played: int
    give: GiveCommand
    # Everyone in a state, as the order panel has them from top to bottom.
    sequence: Callable[[State], list[int]]
    selected: int | None = None
    # What the command is for, if not for now. It heads the form.
    purpose: str = ""
    # The command of the past that it goes before or replaces.
    step: int | None = None
    # The command that is being corrected was forced.
    force: bool = False

    @property
    def someone(self) -> Combatant:
        """The selected one."""
        if self.selected is None:
            raise CommandError("nobody", _("Nobody is here yet."))
        return self.state[self.selected]

    @property
    def actor(self) -> Combatant:
        """The one whose turn it is, unless the GM has selected one who has an action readied."""
        one = None if self.selected is None else self.someone
        if one is not None and one.standing and (one.readied or one.readied_auxiliary):
            return one
        return actor_of(self.state, Command())

    def by(self, one: Combatant) -> int | None:
        """What a command says of who does it."""
        if one.id == self.state.active and not self.state.ended:
            return None
        return one.id

    def first_who(self, fits: Callable[[Combatant], object], lack: str) -> Combatant:
        """The selected one if it fits, or else the first who does."""
        found = next(filter(fits, (self.someone, *self.state.lineup(), *self.state.everyone())), None)
        if found is None:
            raise nothing_to_choose(lack)
        return found
