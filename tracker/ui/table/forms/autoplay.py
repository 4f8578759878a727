"""Let the tactics play a turn: what the `auto` command would do first, and the form that names its targets."""

from msgspec.structs import replace

from tracker.analysis.tactics.choice import choose
from tracker.errors import CommandError
from tracker.fight.commands import Attack, Command, Next
from tracker.fight.session_commands import Auto, Volley
from tracker.fight.state import State
from tracker.rules import queries
from tracker.rules.actions import actor_of
from tracker.rules.offers.likeliest import likeliest_victim
from tracker.text.grammar import write_for_display
from tracker.text.language.i18n import _
from tracker.ui.fields import FlagField
from tracker.ui.router.rows import Row, prose
from tracker.ui.table.context import FormContext
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.forms.people import PeopleField, groups_of
from tracker.ui.table.preview import preview_rows


def is_non_player_turn(state: State) -> bool:
    """Whether it is a non-player's turn."""
    return state.active is not None and not state.ended and not state.belongs_to_player(state[state.active])


def choice_text(state: State, command: Command) -> str:
    """Put the tactics' choice in words. An attack is shown without the defence that its target would pick."""
    if isinstance(command, Next):
        return _("end the turn")
    if isinstance(command, Attack):
        command = replace(command, defences={})
    return write_for_display(command, state)


class TacticsPreview:
    """The tactics' choice for the current turn, and a warm-up for the next one.

    The tactics take milliseconds the first time they meet a kind of combatant, so they are run for it a turn early.
    """

    def __init__(self) -> None:
        self._choice: tuple[State, Command] | None = None
        # The round and the active combatant at the last warm-up.
        self._warmed_up_in: tuple[int, int | None] | None = None

    def choice(self, state: State) -> Command:
        if self._choice is None or self._choice[0] is not state:
            self._choice = state, choose(state)
        return self._choice[1]

    def is_next_turn_warmed_up(self, state: State) -> bool:
        """Whether the turn after this one needs no more warming up."""
        return state.active is None or state.ended or self._warmed_up_in == (state.round, state.active)

    def warm_up_next_turn(self, state: State) -> None:
        """Run the tactics for whoever acts next, only to fill their caches."""
        self._warmed_up_in = state.round, state.active
        coming = queries.coming_next(state)
        if coming is None or state.belongs_to_player(coming):
            return
        coming = replace(coming, actions=coming.sheet.full_actions)
        choose(replace(state.with_combatant(coming), active=coming.id))


class AutoForm(CommandForm):
    """The form that lets the tactics play against chosen targets."""

    def __init__(self, context: FormContext) -> None:
        state = context.state
        # The tactics play for the one whose turn it is, even if the selected one has an action readied.
        targets = likeliest_victim(state, actor_of(state, Command()), context.selected)
        self._targets = PeopleField(state, _("at"), targets, many=True)
        self._goes_on = FlagField(_("all, up to a player"), key="a")
        self._is_volley = FlagField(_("as a volley"), key="v")
        super().__init__(context, "auto", [self._targets, self._goes_on, self._is_volley], self._auto)

    def _auto(self) -> Auto | Volley:
        if self._is_volley.value:
            return Volley(self._targets.ids, groups=groups_of(targets=self._targets))
        return Auto(self._targets.ids, self._goes_on.value, groups=groups_of(targets=self._targets))

    def refusal(self) -> CommandError | None:
        """Check only the fields, since it is the session and not the rules that carries out `auto`."""
        try:
            self.command()
        except CommandError as error:
            return error
        return None

    def preview(self, width: int, height: int) -> list[Row]:
        if self.refusal() is not None:
            return super().preview(width, height)
        first = choose(self.state, self._targets.ids)
        rows = self._targets.group_rows(width)
        rows += prose(_("First: {command}").format(command=choice_text(self.state, first)), width)
        if not isinstance(first, Next):
            rows += preview_rows(self.state, first, width, height - len(rows), "")
        return rows
