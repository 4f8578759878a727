"""What waits and what is planned: as rows of the turn panel, and as a list to answer or cancel from."""

from collections.abc import Callable

from tracker.fight.agenda import CHOICE, Pending, Planned
from tracker.fight.session_commands import Cancel
from tracker.fight.state import State
from tracker.text.language.i18n import _
from tracker.text.narration.deeds import roll_label
from tracker.text.narration.questions import command_text, known_texts, name_in
from tracker.text.render.spans import Span, joined
from tracker.ui.input.keys import Key
from tracker.ui.panels.spotlight import FightMode
from tracker.ui.router.links import Link, ToItem
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Row, View, fit, scrolled, window, wrap
from tracker.ui.table.context import TableContext


def _pending_lines(state: State, pending: Pending, place: int, is_on_a_phone: bool) -> list[list[Span]]:
    """The command, and under it whose answer it needs and what has been rolled."""
    details = []
    question = pending.question
    if question is not None:
        what = (
            _("choice of defence")
            if question.kind == CHOICE
            else roll_label(question.kind, question.how, state.scenario)
        )
        details.append(Span(f"{question.name}: {what}", "warn"))
        details += [Span(_("on the phone"), "accent")] * is_on_a_phone
    details += [Span(text.replace(" ", "\u00a0"), "strong") for text in known_texts(state, pending)]
    return [
        [Span(f"{place + 1} ", "dim"), Span(command_text(pending))],
        *([[Span("  "), *joined(details)]] if details else []),
    ]


def _plan_line(state: State, plan: Planned) -> list[Span]:
    return [Span(_("{name} plans: ").format(name=name_in(state, plan.who)), "dim"), Span(plan.line)]


def agenda_blocks(table: TableContext, width: int, in_full: bool = True) -> list[list[Row]]:
    """The rows of each that waits and then of each plan. Unless in full, a long command is cut to one row."""
    agenda = table.session.agenda
    blocks = []
    waiting = (
        _pending_lines(table.session.state, each, place, bool(each.question and table.is_on_a_phone(each.question)))
        for place, each in enumerate(agenda.waiting)
    )
    plans = ([_plan_line(table.session.state, plan)] for plan in agenda.plans)
    for place, (command, *details) in enumerate((*waiting, *plans)):
        link = ToItem(place)
        rows = wrap(command, width, hang=2, link=link) if in_full else [Row(fit(command, width), link)]
        blocks.append([*rows, *(row for spans in details for row in wrap(spans, width, hang=2, link=link))])
    return blocks


class AgendaList(FightMode):
    def __init__(self, table: TableContext, ask: Callable[[int], None], place: int = 0) -> None:
        """`ask` opens the prompt of the command at a place."""
        super().__init__(table.host)
        self._table = table
        self._ask = ask
        self._agenda = table.session.agenda
        self._count = len(self._agenda.waiting) + len(self._agenda.plans)
        self._place = min(place, self._count - 1)
        self._top = 0

    @property
    def _has_question(self) -> bool:
        return self._place < len(self._agenda.waiting) and self._agenda.waiting[self._place].question is not None

    def press(self, key: Key) -> None:
        if key.name == "escape":
            self.close()
        elif key.name in ("up", "down"):
            self._place = (self._place + (1 if key.name == "down" else -1)) % self._count
        elif key.name in ("x", "delete"):
            self._cancel()
        elif key.name in ("enter", self._table.aside_key):
            self.click(ToItem(self._place))
        elif key.digit and key.digit <= self._count:
            self._place = key.digit - 1

    def click(self, link: Link) -> None:
        if isinstance(link, ToItem):
            self._place = link.place
            if self._has_question:
                self._ask(self._place)

    def scroll_to(self, top: int) -> None:
        self._place = min(self._count - 1, top // 2)

    def _cancel(self) -> None:
        waiting = self._agenda.waiting
        plans = self._agenda.plans
        if self._place < len(waiting):
            self._table.submit(Cancel(self._place + 1))
        else:
            self._table.submit(Cancel(planned_for=plans[self._place - len(waiting)].who))

    def hints(self) -> Hints:
        return [
            *([("enter", _("answer"))] if self._has_question else []),
            ("down", _("or 1–9: another")),
            ("x", _("cancel it") if self._place < len(self._agenda.waiting) else _("cancel this one's plans")),
            ("escape", _("close")),
        ]

    def view(self, width: int, height: int) -> View:
        blocks = agenda_blocks(self._table, width - 2)
        rows = [
            Row([Span("› " if is_current and not line else "  ", "accent"), *row.spans], row.link, is_current)
            for place, block in enumerate(blocks)
            for is_current in [place == self._place]
            for line, row in enumerate(block)
        ]
        first = sum(map(len, blocks[: self._place]))
        for line in (first + len(blocks[self._place]) - 1, first):
            self._top = window(len(rows), height, self._top, line)
        return scrolled(rows, self._top, height, _("Waiting and planned"))
