"""Turns that play themselves: what `auto` would do first, and the form that names its targets."""

from msgspec.structs import replace

from tracker.analysis.tactics.choice import choose
from tracker.errors import CommandError
from tracker.fight.commands import Attack, Command, Next, Who
from tracker.fight.session_commands import Auto
from tracker.fight.state import State
from tracker.rules import queries
from tracker.text.grammar import worded
from tracker.text.language.i18n import _
from tracker.ui.router.fields import Toggle
from tracker.ui.router.rows import Row, prose
from tracker.ui.table.context import FormContext
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.forms.people import People, groups_of
from tracker.ui.table.preview import preview_rows


def is_for_tactics(state: State) -> bool:
    """Whether it is a non-player's turn."""
    return state.active is not None and not state.ended and not state.belongs_to_player(state[state.active])


def choice_text(state: State, command: Command) -> str:
    """An attack goes without the defence that its target would pick."""
    if isinstance(command, Next):
        return _("end the turn")
    return worded(replace(command, defences={}) if isinstance(command, Attack) else command, state)


class Foresight:
    """Tactics take milliseconds over the first of each kind of combatant, so they meet it a turn early."""

    def __init__(self) -> None:
        self._choice: tuple[State, Command] | None = None
        self._met: tuple[int, int | None] | None = None

    def choice(self, state: State) -> Command:
        if self._choice is None or self._choice[0] is not state:
            self._choice = state, choose(state)
        return self._choice[1]

    def is_ready_after(self, state: State) -> bool:
        return state.active is None or state.ended or self._met == (state.round, state.active)

    def meet_next(self, state: State) -> None:
        self._met = state.round, state.active
        one = queries.coming_next(state)
        if one is not None and not state.belongs_to_player(one):
            choose(replace(state.with_combatant(replace(one, actions=one.sheet.full_actions)), active=one.id))


class AutoForm(CommandForm):
    def __init__(self, context: FormContext) -> None:
        state = context.state
        actor = context.actor
        chosen = context.someone if context.selected != actor.id else queries.likeliest_enemy(state, actor)
        targets: Who = () if chosen is None else (chosen.id,)
        self._who = People(state, _("at"), targets, many=True)
        goes_on = Toggle("a", _("all, up to a player"))
        super().__init__(
            context,
            "auto",
            [self._who, goes_on],
            lambda: Auto(self._who.ids, goes_on.value, groups=groups_of(targets=self._who)),
        )

    def refusal(self) -> CommandError | None:
        """Only the session can say more."""
        try:
            self.command()
        except CommandError as error:
            return error
        return None

    def preview(self, width: int, height: int) -> list[Row]:
        if self.refusal() is not None:
            return super().preview(width, height)
        first = choose(self.state, self._who.ids)
        rows = [
            *self._who.group_rows(width)[:2],
            *prose(_("First: {command}").format(command=choice_text(self.state, first)), width),
        ]
        return rows + (
            [] if isinstance(first, Next) else preview_rows(self.state, first, width, height - len(rows), "")
        )
