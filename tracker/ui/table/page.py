"""The table page: every key, form and typed line ends in `submit`."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from tracker.dice import Asking, Given, Request
from tracker.errors import CommandError, Forbidden
from tracker.fight.state import Combatant
from tracker.session import Session, Waiting
from tracker.storage.paths import new_save_path
from tracker.storage.settings import DICE_MODES
from tracker.text.grammar import forced, parse
from tracker.text.i18n import _
from tracker.text.spans import Span, joined
from tracker.text.translation import translated
from tracker.ui.app_state import AppState
from tracker.ui.common import DICE_LABELS
from tracker.ui.fight.page import FightPage
from tracker.ui.kit.fields import Text
from tracker.ui.kit.form import Form
from tracker.ui.kit.lists import Question
from tracker.ui.kit.rows import Row, View, flow, prose
from tracker.ui.table.command_form import CommandForm
from tracker.ui.table.defences import DefencePrompt, who_must_choose
from tracker.ui.table.dice_prompt import DicePrompt
from tracker.ui.table.registry import ACTIONS
from tracker.ui.table.turn import turn_view

_RETRY_SECONDS = 2.0


class Table(FightPage):
    actions = ACTIONS

    def __init__(self, app_state: AppState, session: Session) -> None:
        super().__init__(app_state, session)
        assert session.journal is not None
        self.journal = session.journal
        app_state.last_save = self.journal.path
        # The line that the rules last refused, until the GM does something else.
        self.refused: str | None = None
        self.typed_lines: list[str] = []

    def submit(self, line: str) -> None:
        """Carry out a line, asking on the way for players' defences and for dice."""
        self.open(None)
        self.refused = None
        try:
            parsed = parse(line, self.state)
            if (defender := who_must_choose(self.state, parsed.command)) is not None:
                self.open(DefencePrompt(self, line, parsed, defender))
            elif (waiting := self.try_line(line)) is not None:
                self.open(DicePrompt(self, line, waiting))
        except CommandError as refusal:
            self.refused = line if isinstance(refusal, Forbidden) else None
            self.say(translated(refusal), "bad")

    def try_line(self, line: str, answers: Given = (), asks_on: bool = True) -> Waiting | None:
        """Carry it out, or say which die it waits for. Raises CommandError."""
        path = self.journal.path
        try:
            entry = self.session.execute(line, Asking(self._is_asked, answers, asks_on))
        except Waiting as waiting:
            return waiting
        self.log.follow()
        if entry.kind == "undo":
            self.say(_("Undone: {command}").format(command=self.session.history.undone[-1].entry.command))
        elif entry.kind == "redo":
            self.say(_("Redone: {command}").format(command=self.steps[-1].entry.command))
        self._note_new_path(path)
        return None

    def _note_new_path(self, old: Path) -> None:
        if self.journal.path != old:
            self.app_state.last_save = self.journal.path
            self.say(_("The fight is now saved in {path}.").format(path=self.journal.path), "warn")

    def _is_asked(self, request: Request) -> bool:
        mode, state = self.app_state.settings.dice, self.state
        if mode == "tracker" or request.who is None:
            return False
        return mode == "table" or (request.who < len(state.roster) and state.belongs_to_player(state[request.who]))

    def force(self) -> None:
        if self.refused is None:
            self.say(_("Nothing has just been refused."))
        else:
            self.submit(forced(self.refused, self.state))

    def switch_dice(self) -> None:
        settings = self.app_state.settings
        settings.dice = DICE_MODES[(DICE_MODES.index(settings.dice) + 1) % len(DICE_MODES)]
        self.say(_("Dice: {mode}").format(mode=_(DICE_LABELS[settings.dice])))
        self.app_state.remember()

    def save_elsewhere(self) -> None:
        where = Text("", _("File or folder"), str(self.journal.path.resolve().parent))

        def save() -> None:
            old, path = self.journal.path, Path(where.value).expanduser()
            is_file = path.suffix.lower() == ".toml"
            self.session.save_to(path if is_file else new_save_path(path, self.state.scenario.title))
            self._note_new_path(old)

        note = _("The fight is now saved in {path}.").format(path=self.journal.path)
        self.open(
            Form(self, _("Save elsewhere"), [where], save, "" if self.journal.save_error else note, is_large=True)
        )

    def pointed_at(self) -> tuple[Combatant | None, Collection[int]]:
        if isinstance(self.mode, CommandForm) and (people := self.mode.people) is not None:
            return self.selected if people.cursor is None else self.state[people.cursor], people.ids
        if isinstance(self.mode, DefencePrompt):
            return self.state[self.mode.defender], ()
        return self.selected, ()

    def header(self, width: int) -> Sequence[Span]:
        if self.journal.save_error:
            save_error = _("NOT SAVED: {cause}").format(cause=translated(self.journal.save_error))
            return self.heading([Span(save_error, "bad", "do:save-as")], width)
        dice = {"tracker": _("dice: tracker"), "players": _("dice: players"), "table": _("dice: table")}
        right = [Span(_("saved"), "good", "do:save-as"), Span(dice[self.app_state.settings.dice], "dim", "do:dice")]
        return self.heading(joined(right if width >= 60 else right[:1]), width)

    def footer(self, width: int) -> Sequence[Span]:
        if not self.state.ended:
            return super().footer(width)
        offers = (("undo", _("undo")), ("command", _("command")), ("quit", _("quit")), ("help", _("help")))
        return flow((self.hint_for(*offer) for offer in offers), width)[0].spans

    def preface(self, width: int) -> list[Row]:
        notices = [row for notice in self.session.notices for row in prose(translated(notice), width, "warn")]
        return [*super().preface(width), *notices]

    def panel_view(self, panel: str, width: int, height: int) -> View:
        return turn_view(self, width, height) if panel == "action" else super().panel_view(panel, width, height)

    @property
    def tick_interval(self) -> float | None:
        return _RETRY_SECONDS if self.journal.save_error else None

    def tick(self) -> None:
        path = self.journal.path
        self.journal.flush()
        self._note_new_path(path)

    def depart(self, go: Callable[[], object]) -> None:
        self.journal.flush()
        if not self.journal.save_error:
            go()
            return
        text = _("The fight is not saved: {cause}.").format(cause=translated(self.journal.save_error))
        answers = [("s", _("save elsewhere"), self.save_elsewhere), ("Y", _("leave and lose it"), go)]
        self.open(Question(self, _("Not saved"), text, answers))

    def leave(self) -> None:
        self.session.close()
