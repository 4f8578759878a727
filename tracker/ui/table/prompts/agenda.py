"""What waits and what is planned: as rows of the turn panel, and as a list to answer or cancel from."""

from collections.abc import Callable

from tracker.fight.agenda import CHOICE, Pending, Planned
from tracker.fight.session_commands import Cancel
from tracker.fight.state import State
from tracker.session import Session
from tracker.session.players.asking import AskingPolicy
from tracker.text.language.i18n import _
from tracker.text.narration.deeds import roll_label
from tracker.text.narration.questions import answers_so_far, command_text, name_or_unknown
from tracker.text.render.spans import Span, joined
from tracker.ui.input.keys import Key
from tracker.ui.panels.spotlight import FightMode
from tracker.ui.router.links import Link, ToItem
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Row, View, fit, scrolled, window, wrap
from tracker.ui.table.prompts.base import PromptHost


def _detail_spans(state: State, asking: AskingPolicy, pending: Pending) -> list[Span]:
    """Say whose answer a waiting command needs, and what has been rolled for it."""
    details = []
    question = pending.question
    if question is not None:
        if question.kind == CHOICE:
            what = _("choice of defence")
        else:
            what = roll_label(question.kind, question.how, state.scenario)
        details.append(Span(f"{question.name}: {what}", "warn"))
        if asking.is_on_a_phone(question):
            details.append(Span(_("on the phone"), "accent"))
    details += [Span(text.replace(" ", "\u00a0"), "strong") for text in answers_so_far(state, pending)]
    return details


def _plan_spans(state: State, plan: Planned) -> list[Span]:
    return [Span(_("{name} plans: ").format(name=name_or_unknown(state, plan.who)), "dim"), Span(plan.line)]


def agenda_blocks(session: Session, asking: AskingPolicy, width: int, in_full: bool = True) -> list[list[Row]]:
    """Make a block of rows for each waiting command, and then for each plan. `in_full` lets a long command wrap."""

    def command_rows(spans: list[Span], place: int) -> list[Row]:
        if in_full:
            return wrap(spans, width, hang=2, link=ToItem(place))
        return [Row(fit(spans, width), ToItem(place))]

    blocks = []
    for place, pending in enumerate(session.agenda.waiting):
        rows = command_rows([Span(f"{place + 1} ", "dim"), Span(command_text(pending))], place)
        details = _detail_spans(session.state, asking, pending)
        if details:
            rows += wrap([Span("  "), *joined(details)], width, hang=2, link=ToItem(place))
        blocks.append(rows)
    for place, plan in enumerate(session.agenda.plans, start=len(blocks)):
        blocks.append(command_rows(_plan_spans(session.state, plan), place))
    return blocks


class AgendaList(FightMode):
    """Lists the waiting commands and the plans, for the GM to answer or cancel one."""

    def __init__(self, host: PromptHost, open_prompt: Callable[[int], None], place: int = 0) -> None:
        """`open_prompt` opens the question of the waiting command at a place."""
        super().__init__(host)
        self._page = host
        self._runner = host.runner
        self._open_prompt = open_prompt
        self._agenda = host.runner.session.agenda
        self._count = len(self._agenda.waiting) + len(self._agenda.plans)
        self._place = min(place, self._count - 1)
        self._top = 0

    @property
    def _is_on_a_plan(self) -> bool:
        return self._place >= len(self._agenda.waiting)

    @property
    def _is_on_a_question(self) -> bool:
        return not self._is_on_a_plan and self._agenda.waiting[self._place].question is not None

    def press(self, key: Key) -> None:
        if key.name == "escape":
            self.close()
        elif key.name == "up":
            self._place = (self._place - 1) % self._count
        elif key.name == "down":
            self._place = (self._place + 1) % self._count
        elif key.name in ("x", "delete"):
            self._cancel()
        elif key.name in ("enter", self._page.aside_key):
            self.click(ToItem(self._place))
        elif key.digit and key.digit <= self._count:
            self._place = key.digit - 1

    def click(self, link: Link) -> None:
        if isinstance(link, ToItem):
            self._place = link.place
            if self._is_on_a_question:
                self._open_prompt(self._place)

    def scroll_to(self, top: int) -> None:
        # Most blocks have two rows.
        self._place = min(self._count - 1, top // 2)

    def _cancel(self) -> None:
        if self._is_on_a_plan:
            plan = self._agenda.plans[self._place - len(self._agenda.waiting)]
            self._runner.submit(Cancel(planned_for=plan.who))
        else:
            self._runner.submit(Cancel(self._place + 1))

    def hints(self) -> Hints:
        hints = []
        if self._is_on_a_question:
            hints.append(("enter", _("answer")))
        cancel = _("cancel this one's plans") if self._is_on_a_plan else _("cancel it")
        return [*hints, ("down", _("or 1–9: another")), ("x", cancel), ("escape", _("close"))]

    def view(self, width: int, height: int) -> View:
        blocks = agenda_blocks(self._runner.session, self._runner.asking, width - 2)
        rows = []
        for place, block in enumerate(blocks):
            is_current = place == self._place
            for line, row in enumerate(block):
                pointer = "› " if is_current and line == 0 else "  "
                rows.append(Row([Span(pointer, "accent"), *row.spans], row.link, is_current))
        # Scroll to the whole current block, or at least to its first row.
        first_row = sum(map(len, blocks[: self._place]))
        last_row = first_row + len(blocks[self._place]) - 1
        self._top = window(len(rows), height, self._top, last_row)
        self._top = window(len(rows), height, self._top, first_row)
        return scrolled(rows, self._top, height, _("Waiting and planned"))
