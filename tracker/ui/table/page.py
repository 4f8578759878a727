"""The table as a page: its header, footer and turn panel, over the actions of the registry."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from tracker.fight.commands import Vent
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span, joined
from tracker.ui.input.keys import Key
from tracker.ui.panels.zones import ZoneAction
from tracker.ui.router.links import Link, RunAction, ToItem, ToStep
from tracker.ui.router.mode import Mode
from tracker.ui.router.rows import Row, View, prose
from tracker.ui.table.corrections.starting import pick
from tracker.ui.table.forms import deeds, scene
from tracker.ui.table.leading_actions import footer_offers, leading_actions
from tracker.ui.table.prompts.base import Prompt
from tracker.ui.table.read_aloud import Aloud
from tracker.ui.table.registry import ACTIONS
from tracker.ui.table.sharing.links_view import phones_chip
from tracker.ui.table.sharing.phones import WithPhones
from tracker.ui.table.turn.panel import turn_view
from tracker.ui.table.tutorial.lesson import Lesson

_FEWEST_SHEET_ROWS = 3


class TablePage(WithPhones):
    actions = ACTIONS

    @cached_property
    def lesson(self) -> Lesson | None:
        return Lesson.at(self)

    def open(self, mode: Mode | None) -> None:
        super().open(mode)
        if self.lesson is not None:
            self.lesson.notice()

    def press(self, key: Key) -> None:
        # A forum's GM wants the post just when a player is being asked.
        if isinstance(self.mode, Prompt) and not key.text and key.name in self.keys_of(self.action("post")):
            super().press(Key(self.aside_key))
        super().press(key)

    def other_click(self, link: Link) -> None:
        if isinstance(link, ToStep):
            pick(self, step=link.number)
        elif isinstance(link, ToItem):
            self.show_agenda(link.place)
            self.click(link)
        else:
            super().other_click(link)

    def zone_offers(self) -> list[ZoneAction]:
        def vent(zone: str) -> None:
            context = self.context()
            if len(context.state.air.get(zone, ())) > 1:
                self.open(scene.vent(context, zone=zone))
            else:
                context.give(Vent(zone))

        return [
            ZoneAction("m", _("move there"), lambda zone: self.open(deeds.move(self.context(), zone=zone))),
            ZoneAction("f", _("fill"), lambda zone: self.open(scene.fill(self.context(), zone=zone))),
            ZoneAction("v", _("vent"), vent),
        ]

    def work_ahead(self) -> Callable[[], object] | None:
        state = self.session.state
        is_foreseen = self.foresight.is_ready_after(state)

        def work() -> None:
            self.keep_phones_up()
            if not is_foreseen:
                self.foresight.meet_next(state)

        if is_foreseen and not self.links.is_serving:
            return None
        return work

    @property
    def _aloud_shown(self) -> Aloud | None:
        is_wanted = self.has_overlay or self.log.anchor is not None or self.spotlight().step is not None
        return None if is_wanted else self.aloud

    def show_log(self) -> None:
        if self.aloud is not None:
            self.log.show_from(self.aloud.first)
        super().show_log()

    def scroll_panel(self, panel: str, rows: int) -> None:
        """Above what is read aloud is the log."""
        aloud = self._aloud_shown if panel == "log" else None
        if aloud is None:
            super().scroll_panel(panel, rows)
        elif rows < 0 and not aloud.top:
            self.aloud = None
        else:
            aloud.top += rows

    def scroll_panel_to(self, panel: str, top: int) -> None:
        if panel == "log" and (aloud := self._aloud_shown) is not None:
            aloud.top = top
        else:
            super().scroll_panel_to(panel, top)

    def header(self, width: int) -> Sequence[Span]:
        if self.journal.save_error:
            save_error = _("NOT SAVED: {cause}").format(cause=translated(self.journal.save_error))
            return self.heading([Span(save_error, "bad", RunAction("save-as"))], width)
        dice = {"tracker": _("dice: tracker"), "players": _("dice: players"), "table": _("dice: table")}
        right = [
            Span(_("saved"), "good", RunAction("save-as")),
            Span(dice[self.app_state.settings.dice], "dim", RunAction("dice")),
        ]
        if self.phones is not None:
            right.insert(1, phones_chip(self.phones))
        return self.heading(joined(right if width >= 60 else right[:1]), width)

    @property
    def leading(self) -> Sequence[str]:
        return leading_actions(self)

    def footer_offers(self) -> list[tuple[str, str]]:
        return footer_offers(self)

    def preface(self, width: int) -> list[Row]:
        notices = [row for notice in self.session.notices for row in prose(translated(notice), width, "warn")]
        return [*super().preface(width), *notices]

    def views(self, heights: Mapping[str, int], width: int) -> list[tuple[View, int]]:
        """What is read aloud takes the sheet's rows if it needs them."""
        if list(heights) == ["order", "action"] and self.lesson is not None and self.lesson.is_shown:
            return self.lesson.below(super().views, heights, width)
        if list(heights) == ["sheet", "log"] and (aloud := self._aloud_shown) is not None:
            taken = max(0, min(len(aloud.rows(width)) - heights["log"], heights["sheet"] - _FEWEST_SHEET_ROWS))
            heights = {"sheet": heights["sheet"] - taken, "log": heights["log"] + taken}
        return super().views(heights, width)

    def panel_view(self, panel: str, width: int, height: int) -> View:
        aloud_in = "log" if "log" in self.shown_panels else None if self.message else "action"
        if panel == aloud_in and (aloud := self._aloud_shown) is not None:
            return aloud.view(width, height, self.key_for("log"))
        if panel == "action":
            return turn_view(self, width, height)
        return super().panel_view(panel, width, height)
