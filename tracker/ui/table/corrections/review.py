"""What a correction would change, shown before it is made."""

from msgspec.structs import replace

from tracker.fight.agenda import Override, TurnChoice
from tracker.fight.facts import scenes_of
from tracker.fight.session_commands import Answer, Correction, Drop, Insert
from tracker.fight.state import State
from tracker.session import ChangesHands, LaterRefused, Preview
from tracker.text.language.i18n import N_, _
from tracker.text.language.labels import label
from tracker.text.language.translation import translated
from tracker.text.narration import narrate, tell
from tracker.text.narration.questions import question_text
from tracker.text.reports.changes import changes, mended_lines
from tracker.ui.input.keys import Key
from tracker.ui.panels.spotlight import FightMode, Spotlight
from tracker.ui.router.lists import SCROLL_KEYS
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Row, View, flow, hint, paragraph_rows, prose, scrolled, window
from tracker.ui.table.context import TableContext

# Each choice's key, what it offers, and how it is told once it is made.
_TURN_CHOICES: dict[TurnChoice, tuple[str, str, str]] = {
    "pass": ("n", N_("{new_name} passes"), N_("{new_name} passes before command {step}.")),
    "pass-all": ("N", N_("every such turn"), N_("{new_name} passes every turn that nobody played.")),
    "drop": ("x", N_("drop that turn"), N_("{old_name}: the turn at command {step} is dropped.")),
    "drop-all": ("X", N_("and its later ones"), N_("{old_name}: the turns from command {step} on are dropped.")),
    "keep": ("!", N_("keep it by force"), N_("{old_name}: the turn at command {step} is kept by force.")),
    "fall": ("g", N_("give it to {new_name}"), N_("{new_name} takes the turn at command {step}.")),
    "fall-all": ("G", N_("shift all the rest"), N_("From command {step} on, commands go to whoever has the turn.")),
}


def _refusal_rows(refused: LaterRefused, width: int) -> list[Row]:
    if not isinstance(refused, ChangesHands):
        text = _("Command {step} ({command}) would then be refused:").format(step=refused.step, command=refused.command)
        return [*prose(text, width, "warn"), *prose(f"{translated(refused.error)} {translated(refused.note)}", width)]
    if "pass" in refused.choices:
        why = _("{new_name} would first have a turn that nobody played.")
    elif refused.status == "ready":
        why = _("It would be {new_name}'s turn.")
    else:
        why = _("{old_name} would be {status}.")
    sentences = _("Command {step} ({command}) was {old_name}'s."), why
    values = refused.handover._asdict() | {"status": label(refused.status)}
    return prose(" ".join(each.format(**values) for each in sentences), width, "warn")


def change_rows(preview: Preview, width: int) -> list[Row]:
    """How the fight would stand otherwise, and then the command as it would be told."""
    if preview.refused is not None:
        return _refusal_rows(preview.refused, width)
    rows = paragraph_rows(changes(preview.before, preview.after), width)
    if preview.question is not None and preview.so_far is not None:
        text = _("{name} will be asked, and the rest depends on the answer.").format(name=preview.question.name)
        return [
            *prose(text, width, "warn"),
            *prose(question_text(preview.question, preview.after.scenario), width, "accent"),
            *([*prose(_("Certain up to then:"), width, "dim"), *rows] if rows else []),
            *paragraph_rows(tell(scenes_of(*preview.so_far)), width),
        ]
    rows = rows or prose(_("Everyone would stand as they do now."), width, "dim")
    rows += paragraph_rows(mended_lines(preview.mended), width)
    if not preview.played:
        return rows
    return [*rows, Row(), *paragraph_rows(narrate(replace(preview.played, marks=())), width)]


def state_shown(table: TableContext, preview: Preview) -> State:
    """How the fight would end up is not known while something has yet to be answered."""
    if preview.question:
        return table.session.state
    return preview.after


class _Settling(FightMode):
    """Takes the GM's word on each later command that stands in a correction's way."""

    def __init__(self, table: TableContext, correction: Correction, preview: Preview) -> None:
        super().__init__(table.host)
        self._table = table
        self._correction = correction
        self._preview = preview
        self._overrides: dict[int, Override] = {}
        self._turns: dict[int, TurnChoice] = {}
        self._decided: list[str] = []
        self._top = 0

    def try_again(self) -> None:
        raise NotImplementedError

    def spotlight(self) -> Spotlight:
        step = (self._preview.refused or self._correction).step
        return Spotlight(state_shown(self._table, self._preview), step=step)

    def _settle(self, refused: LaterRefused, key: str) -> None:
        if isinstance(refused, ChangesHands):
            choice = self._turns[refused.step] = next(each for each in refused.choices if _TURN_CHOICES[each][0] == key)
            told = _(_TURN_CHOICES[choice][2]).format(**refused.handover._asdict())
        else:
            self._overrides[refused.step] = "drop" if key == "x" else "force"
            text = _("Dropped too: {step} {command}") if key == "x" else _("Forced: {step} {command}")
            told = text.format(step=refused.step, command=refused.command)
        self._decided.append(told)
        self._top = 0
        self.try_again()

    def press(self, key: Key) -> None:
        refused = self._preview.refused
        name = "x" if key.name == "delete" else key.name
        if name == "escape":
            self.close()
        elif refused is not None and name in dict(self.hints()):
            self._settle(refused, name)
        else:
            self._top += SCROLL_KEYS.get(name, 0)

    def scroll_to(self, top: int) -> None:
        self._top = top

    def hints(self) -> Hints:
        refused = self._preview.refused
        if refused is None:
            offers = [("enter", _("confirm")), ("down", _("scroll"))]
        elif isinstance(refused, ChangesHands):
            choices = (_TURN_CHOICES[each] for each in refused.choices)
            offers = [(key, _(offer).format(**refused.handover._asdict())) for key, offer, _told in choices]
        else:
            offers = [("x", _("drop it")), *([("!", _("force it"))] if refused.can_force else [])]
        return [*offers, ("escape", _("give up"))]

    def view(self, width: int, height: int) -> View:
        rows = change_rows(self._preview, width)
        decided = [row for text in self._decided for row in prose(text, width, "dim")]
        if self._preview.refused is None:
            rows = [*decided, *rows]
        else:
            rows += [*flow((hint(*each) for each in self.hints()), width), *decided]
        rows[:0] = self.host.message_rows(width)
        titles = {Insert: _("Insert before command {number}?"), Drop: _("Drop command {number}?")}
        title = titles.get(type(self._correction), _("Correct command {number}?"))
        self._top = window(len(rows), height, self._top)
        return scrolled(rows, self._top, height, title.format(number=self._correction.step))


class Review(_Settling):
    def __init__(self, table: TableContext, correction: Correction, line: str | None = None) -> None:
        """Raises CommandError if the corrected command is itself refused."""
        super().__init__(table, correction, table.session.preview(correction, table.ask, turns={}))
        self._line = line

    def try_again(self) -> None:
        self._preview = self._table.session.preview(self._correction, self._table.ask, self._overrides, self._turns)

    def press(self, key: Key) -> None:
        table = self._table
        if self._preview.refused is None and key.name == "enter":
            table.carry_out(
                lambda: table.session.submit(self._correction, table.ask, self._line, self._overrides, self._turns)
            )
        else:
            super().press(key)


class AnswerReview(_Settling):
    """The answer that a correction waited for has put a later command in its way."""

    def __init__(self, table: TableContext, answer: Answer, refused: LaterRefused) -> None:
        correction = table.session.agenda.waiting[0].command
        state = table.session.state
        assert isinstance(correction, Correction)
        super().__init__(table, correction, Preview(state, state, refused=refused))
        self._answer = answer

    def try_again(self) -> None:
        table = self._table
        try:
            table.carry_out(lambda: table.session.submit(self._answer, table.ask, None, self._overrides, self._turns))
        except LaterRefused as refused:
            self._preview = Preview(table.session.state, table.session.state, refused=refused)
