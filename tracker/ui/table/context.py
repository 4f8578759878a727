"""All that a form, a prompt or a list knows of the table that it is on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from tracker.errors import CommandError
from tracker.fight.commands import Command
from tracker.fight.history import Played
from tracker.fight.state import Combatant, State
from tracker.rules.actions import actor_of
from tracker.session import DispatchResult, Session
from tracker.session.players.asking import AskingPolicy
from tracker.text.language.i18n import _
from tracker.ui.router.mode import ModeHost


def nothing_to_choose(message: str) -> CommandError:
    """Make the error that stops a form from opening with an empty list."""
    return CommandError("nothing-to-choose", message)


class CommandTarget(NamedTuple):
    """A past or future moment that the next command is for. The command is made with the usual keys."""

    title: str
    state: State
    # Turns the command into a plan, an insertion or a correction.
    wrap: Callable[[Command], Command]
    # The number of the past command that it goes before or replaces.
    step: int | None = None


class TableContext(Protocol):
    """The command runner, as prompts, reviews and the command line use it."""

    target: CommandTarget | None

    @property
    def host(self) -> ModeHost: ...

    @property
    def session(self) -> Session: ...

    @property
    def asking(self) -> AskingPolicy: ...

    def submit(self, command: Command) -> None: ...

    def carry_out(self, work: Callable[[], DispatchResult]) -> None: ...


class GiveCommand(Protocol):
    """Gives a command, with the line that it was typed as, if it was typed."""

    def __call__(self, command: Command, line: str | None = None) -> None: ...


@dataclass(frozen=True)
class FormContext:
    """The moment of the fight that a form makes a command for, and the way to give that command."""

    host: ModeHost
    # The state now, or before a past command, or in a turn to come.
    state: State
    # The commands that stand. The first `played` of them led to that state.
    steps: Sequence[Played]
    played: int
    give: GiveCommand
    # Lists everyone in a state, as the order panel has them from top to bottom.
    sequence: Callable[[State], list[int]]
    selected: int | None = None
    # The target's title, if the command is not for the present. It heads the form.
    purpose: str = ""
    # The number of the past command that it goes before or replaces.
    step: int | None = None
    # Whether the command that is being corrected was forced.
    force: bool = False

    @property
    def someone(self) -> Combatant:
        """The selected combatant. Raises CommandError if there is none."""
        if self.selected is None:
            raise CommandError("nobody", _("Nobody is here yet."))
        return self.state[self.selected]

    @property
    def actor(self) -> Combatant:
        """The combatant whose turn it is, unless the GM has selected one who has an action readied."""
        if self.selected is not None:
            selected = self.state[self.selected]
            if selected.standing and (selected.readied or selected.readied_auxiliary):
                return selected
        return actor_of(self.state, Command())

    def by(self, actor: Combatant) -> int | None:
        """Return a command's `by` field for this actor. It is left empty in the actor's own turn."""
        if actor.id == self.state.active and not self.state.ended:
            return None
        return actor.id

    def first_matching(self, fits: Callable[[Combatant], object], lack: str) -> Combatant:
        """Return the selected combatant if it fits, or else the first who does. With none, `lack` is the error."""
        for candidate in (self.someone, *self.state.lineup(), *self.state.everyone()):
            if fits(candidate):
                return candidate
        raise nothing_to_choose(lack)
