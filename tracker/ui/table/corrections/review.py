"""What a correction would change, shown before it is made."""

from typing import NamedTuple

from msgspec.structs import replace

from tracker.fight.agenda import Override, TurnChoice
from tracker.fight.facts import facts_with_states
from tracker.fight.session_commands import Answer, Correction, Drop, Insert
from tracker.fight.state import State
from tracker.session import ActorWouldChange, LaterRefused, Preview, Session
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


class _TurnOption(NamedTuple):
    """How one choice is shown, when a correction would give a later turn to someone else."""

    key: str
    hint: str
    # What is noted once it is chosen.
    record: str


_TURN_OPTIONS: dict[TurnChoice, _TurnOption] = {
    "pass": _TurnOption("n", N_("{new_name} passes"), N_("{new_name} passes before command {step}.")),
    "pass-all": _TurnOption("N", N_("every such turn"), N_("{new_name} passes every turn that nobody played.")),
    "drop": _TurnOption("x", N_("drop that turn"), N_("{old_name}: the turn at command {step} is dropped.")),
    "drop-all": _TurnOption(
        "X", N_("and its later ones"), N_("{old_name}: the turns from command {step} on are dropped.")
    ),
    "keep": _TurnOption("!", N_("keep it by force"), N_("{old_name}: the turn at command {step} is kept by force.")),
    "fall": _TurnOption("g", N_("give it to {new_name}"), N_("{new_name} takes the turn at command {step}.")),
    "fall-all": _TurnOption(
        "G", N_("shift all the rest"), N_("From command {step} on, commands go to whoever has the turn.")
    ),
}


def _conflict_rows(refused: LaterRefused, width: int) -> list[Row]:
    """Explain which later command stands in a correction's way, and why."""
    if not isinstance(refused, ActorWouldChange):
        text = _("Command {step} ({command}) would then be refused:").format(step=refused.step, command=refused.command)
        reason = f"{translated(refused.error)} {translated(refused.note)}"
        return [*prose(text, width, "warn"), *prose(reason, width)]
    if "pass" in refused.choices:
        reason = _("{new_name} would first have a turn that nobody played.")
    elif refused.status == "ready":
        reason = _("It would be {new_name}'s turn.")
    else:
        reason = _("{old_name} would be {status}.")
    values = refused.handover._asdict() | {"status": label(refused.status)}
    whose = _("Command {step} ({command}) was {old_name}'s.").format(**values)
    return prose(f"{whose} {reason.format(**values)}", width, "warn")


def change_rows(preview: Preview, width: int) -> list[Row]:
    """Show how the fight would differ after a correction, and then the corrected command as the log would tell it."""
    if preview.refused is not None:
        return _conflict_rows(preview.refused, width)
    differences = paragraph_rows(changes(preview.before, preview.after), width)
    if preview.question is not None and preview.so_far is not None:
        text = _("{name} will be asked, and the rest depends on the answer.").format(name=preview.question.name)
        rows = prose(text, width, "warn")
        rows += prose(question_text(preview.question, preview.after.scenario), width, "accent")
        if differences:
            rows += prose(_("Certain up to then:"), width, "dim")
            rows += differences
        return rows + paragraph_rows(tell(facts_with_states(*preview.so_far)), width)
    rows = differences or prose(_("Everyone would stand as they do now."), width, "dim")
    rows += paragraph_rows(mended_lines(preview.mended), width)
    if preview.played:
        rows.append(Row())
        rows += paragraph_rows(narrate(replace(preview.played, marks=())), width)
    return rows


def previewed_state(session: Session, preview: Preview) -> State:
    """Return the state after a correction, or the present one if that depends on an answer."""
    if preview.question:
        return session.state
    return preview.after


class _ConflictReview(FightMode):
    """Takes the GM's decision on each later command that stands in a correction's way."""

    def __init__(self, runner: TableContext, correction: Correction, preview: Preview) -> None:
        super().__init__(runner.host)
        self._runner = runner
        self._session = runner.session
        self._correction = correction
        self._preview = preview
        # The decisions so far, by step, and then in words.
        self._overrides: dict[int, Override] = {}
        self._turns: dict[int, TurnChoice] = {}
        self._decision_texts: list[str] = []
        self._top = 0

    def try_again(self) -> None:
        """Try the correction with the decisions so far."""
        raise NotImplementedError

    def spotlight(self) -> Spotlight:
        step = self._correction.step
        if self._preview.refused is not None:
            step = self._preview.refused.step
        return Spotlight(previewed_state(self._session, self._preview), step=step)

    def _decide(self, refused: LaterRefused, key: str) -> None:
        if isinstance(refused, ActorWouldChange):
            choice = next(choice for choice in refused.choices if _TURN_OPTIONS[choice].key == key)
            self._turns[refused.step] = choice
            text = _(_TURN_OPTIONS[choice].record).format(**refused.handover._asdict())
        elif key == "x":
            self._overrides[refused.step] = "drop"
            text = _("Dropped too: {step} {command}").format(step=refused.step, command=refused.command)
        else:
            self._overrides[refused.step] = "force"
            text = _("Forced: {step} {command}").format(step=refused.step, command=refused.command)
        self._decision_texts.append(text)
        self._top = 0
        self.try_again()

    def press(self, key: Key) -> None:
        refused = self._preview.refused
        name = "x" if key.name == "delete" else key.name
        if name == "escape":
            self.close()
        elif refused is not None and name in dict(self.hints()):
            self._decide(refused, name)
        else:
            self._top += SCROLL_KEYS.get(name, 0)

    def scroll_to(self, top: int) -> None:
        self._top = top

    def hints(self) -> Hints:
        refused = self._preview.refused
        if refused is None:
            hints = [("enter", _("confirm")), ("down", _("scroll"))]
        elif isinstance(refused, ActorWouldChange):
            options = [_TURN_OPTIONS[choice] for choice in refused.choices]
            hints = [(option.key, _(option.hint).format(**refused.handover._asdict())) for option in options]
        else:
            hints = [("x", _("drop it"))]
            if refused.can_force:
                hints.append(("!", _("force it")))
        return [*hints, ("escape", _("give up"))]

    def _title(self) -> str:
        if isinstance(self._correction, Insert):
            text = _("Insert before command {number}?")
        elif isinstance(self._correction, Drop):
            text = _("Drop command {number}?")
        else:
            text = _("Correct command {number}?")
        return text.format(number=self._correction.step)

    def view(self, width: int, height: int) -> View:
        decisions = [row for text in self._decision_texts for row in prose(text, width, "dim")]
        rows = self.host.message_rows(width)
        if self._preview.refused is None:
            rows += decisions
            rows += change_rows(self._preview, width)
        else:
            rows += change_rows(self._preview, width)
            rows += flow((hint(key, text) for key, text in self.hints()), width)
            rows += decisions
        self._top = window(len(rows), height, self._top)
        return scrolled(rows, self._top, height, self._title())


class Review(_ConflictReview):
    """Shows what a correction would change, and makes it on Enter."""

    def __init__(self, runner: TableContext, correction: Correction, line: str | None = None) -> None:
        """Raises CommandError if the corrected command is itself refused."""
        super().__init__(runner, correction, runner.session.preview(correction, runner.asking.ask, turns={}))
        self._line = line

    def try_again(self) -> None:
        self._preview = self._session.preview(self._correction, self._runner.asking.ask, self._overrides, self._turns)

    def press(self, key: Key) -> None:
        if self._preview.refused is None and key.name == "enter":
            ask = self._runner.asking.ask
            self._runner.carry_out(
                lambda: self._session.submit(self._correction, ask, self._line, self._overrides, self._turns)
            )
        else:
            super().press(key)


class AnswerReview(_ConflictReview):
    """Opens when the answer that a correction waited for puts a later command in its way."""

    def __init__(self, runner: TableContext, answer: Answer, refused: LaterRefused) -> None:
        correction = runner.session.agenda.waiting[0].command
        assert isinstance(correction, Correction)
        state = runner.session.state
        super().__init__(runner, correction, Preview(state, state, refused=refused))
        self._answer = answer

    def try_again(self) -> None:
        session = self._session
        ask = self._runner.asking.ask
        try:
            self._runner.carry_out(lambda: session.submit(self._answer, ask, None, self._overrides, self._turns))
        except LaterRefused as refused:
            self._preview = Preview(session.state, session.state, refused=refused)
