"""The Textual screen that paints a page, and hands it every key and movement of the mouse."""

from collections.abc import Callable
from pathlib import Path

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.geometry import Offset, Region, Size
from textual.screen import Screen
from textual.timer import Timer

from tracker.text.language.i18n import language
from tracker.text.language.inflection import hurried, is_provisional
from tracker.text.language.word_forms import warm_up
from tracker.ui.input.keys import key_for
from tracker.ui.router.links import Link, TextSlot
from tracker.ui.router.page import Page
from tracker.ui.router.panel import TONE_CLASSES, Panel

_WHEEL_ROWS = 2
# A thread that loads the dictionary sooner would hold up the one that writes the first paint to the terminal.
_SECONDS_TO_SHOW = 0.2
# The Input waits here between texts, and so never has to be given the focus again.
_OUT_OF_SIGHT = Region(0, -2, 1, 1)


class PageScreen(Screen[None]):
    DEFAULT_CSS = Path(__file__).with_suffix(".tcss").read_text("utf-8")
    SCOPED_CSS = False
    COMPONENT_CLASSES = TONE_CLASSES
    ALLOW_SELECT = False
    AUTO_FOCUS = "LineInput"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (70, "-medium"), (110, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (18, "-regular"), (32, "-tall")]

    def __init__(self, page: Page) -> None:
        super().__init__(classes=page.style)
        self.page = page
        names = ["header", *(name for column in page.layout for name in column), "overlay", "footer"]
        self.panels = {name: Panel(name) for name in names}
        for column in page.layout:
            for name in column:
                self.panels[name].column = [self.panels[each] for each in column]
        self._body = Horizontal(
            *(
                Vertical(*(self.panels[name] for name in column), id=f"column{place}")
                for place, column in enumerate(page.layout)
            ),
            id="body",
        )
        self._has_overlay: bool | None = None
        self._is_warming = False
        self._sizes: list[Size] = []
        self._input_at = _OUT_OF_SIGHT
        self._timer: Timer | None = None
        self._interval: float | None = None
        # What moving the mouse does while its button is down.
        self._drag: Callable[[Offset], None] | None = None

    def compose(self) -> ComposeResult:
        yield self.panels["header"]
        yield self._body
        yield self.panels["overlay"]
        yield self.panels["footer"]
        yield self.page.input

    def on_mount(self) -> None:
        self.page.handle = self.handle
        self.handle(lambda: None)

    def on_screen_resume(self) -> None:
        """A screen that stood over this one may have changed the fight or the language."""
        self.handle(lambda: None)

    def on_panel_resized(self) -> None:
        """Each panel reports the same change of layout."""
        if self._sizes != (sizes := [panel.size for panel in self.panels.values()]):
            self._sizes = sizes
            self.paint()

    async def take_input(self, event: events.InputEvent | events.Paste) -> bool:
        """The app calls this at once, ahead of focus and bindings. False would leave the event to Textual."""
        if isinstance(event, events.Key):
            self._hover(None)
            self.handle(lambda: self.page.take_key(key_for(event.key, event.character)))
        elif isinstance(event, events.Paste):
            self.handle(lambda: self.page.paste(event.text))
        elif isinstance(event, events.MouseEvent):
            self._use_mouse(event)
        return True

    def _use_mouse(self, event: events.MouseEvent) -> None:
        at = event.screen_offset
        panel = next(
            (each for each in self.panels.values() if self._is_shown(each) and each.box.contains_point(at)), None
        )
        if isinstance(event, events.MouseUp):
            self._drag = None
        elif isinstance(event, events.MouseMove):
            drag = self._drag
            if drag is not None:
                self.handle(lambda: drag(at))
            else:
                self._hover(at)
        elif panel is not None and isinstance(event, events.MouseScrollUp | events.MouseScrollDown):
            rows = _WHEEL_ROWS if isinstance(event, events.MouseScrollDown) else -_WHEEL_ROWS
            self.handle(lambda: self.page.scroll(panel.id or "", rows))
            self._hover(at)
        elif panel is not None and isinstance(event, events.MouseDown):
            self.handle(lambda: self._press_at(panel, at))
            self._hover(at)

    def _hover(self, at: Offset | None) -> None:
        for panel in self.panels.values():
            panel.hover(at if self._is_shown(panel) else None)

    def _press_at(self, panel: Panel, at: Offset) -> None:
        link = self.link_at(panel, at)
        mode = self.page.mode
        self._drag = None
        if panel.is_scrollbar(at):
            self._grab_thumb(panel, at)
        elif isinstance(link, TextSlot) and mode is not None and (entry := mode.entry_for()) is not None:
            self.page.input.point(entry, at.x, extends=False)
            self._drag = lambda to: self.page.input.point(entry, to.x, extends=True)
        elif link is not None:
            self.page.click(link)

    def _grab_thumb(self, panel: Panel, at: Offset) -> None:
        """A press beside the thumb brings its middle there."""
        extent = panel.view.extent
        thumb = panel.thumb
        inside = panel.inside
        row = at.y - inside.y
        grip = row - thumb.start if row in thumb else len(thumb) // 2

        def drag(to: Offset) -> None:
            self.page.scroll_to(panel.id or "", extent.top_for(to.y - inside.y - grip, inside.height))

        self._drag = drag
        if row not in thumb:
            drag(at)

    def link_at(self, panel: Panel, at: Offset) -> Link | None:
        """The layout follows a key a moment later, so a click just after one may land on a panel that is going."""
        if not self._is_shown(panel):
            return None
        self._show(panel.column)
        return panel.link_at(at)

    def _show(self, column: list[Panel]) -> None:
        if not all(map(self._is_shown, column)):
            for panel in filter(self._is_shown, column):
                self._show([panel])
            return
        heights = {panel.id or "": panel.size.height for panel in column}
        top = 0
        for panel, (view, height) in zip(column, self.page.views(heights, column[0].size.width), strict=True):
            bottom = top + height - heights[panel.id or ""]
            panel.show(view, (top, bottom))
            top = bottom

    def handle(self, work: Callable[[], object]) -> None:
        """Do something to the page, and show what comes of it."""
        self.page.guarded(work)
        self._set_timer()
        self.paint()
        work_ahead = self.page.work_ahead()
        if work_ahead is not None:
            self.call_after_refresh(self.page.guarded, work_ahead)

    def _set_timer(self) -> None:
        interval = self.page.tick_interval
        if interval != self._interval:
            self.stop_ticking()
            self._interval = interval
            self._timer = None if interval is None else self.set_interval(interval, self._tick)

    def stop_ticking(self) -> None:
        if self._timer is not None:
            self._timer.stop()

    def _tick(self) -> None:
        is_quiet = False

        def tick() -> None:
            nonlocal is_quiet
            is_quiet = not self.page.tick()

        self.page.guarded(tick)
        if not is_quiet:
            self.handle(lambda: None)

    def _is_shown(self, panel: Panel) -> bool:
        is_in_use = panel.id in ("header", "footer") or (panel.id == "overlay") == self.page.has_overlay
        return is_in_use and panel.size.area > 0

    def paint(self) -> None:
        mode = self.page.mode
        has_overlay = self.page.has_overlay
        if has_overlay != self._has_overlay:
            self._has_overlay = has_overlay
            self._body.display = not has_overlay
            self.panels["overlay"].display = has_overlay
            self.call_after_refresh(self.paint)
        shown = list(filter(self._is_shown, self.panels.values()))
        self.page.shown_panels = {panel.id or "" for panel in shown}
        with hurried():
            needs_words = bool(shown) and is_provisional() and language() == "ru"
            for panel in shown:
                if panel is next(each for each in panel.column if each in shown):
                    self._show(panel.column)
        if needs_words and not self._is_warming:
            self._is_warming = True
            self.set_timer(_SECONDS_TO_SHOW, lambda: self.run_worker(self._warm_up, thread=True))
        if self.page.mode is not mode:
            # It failed while it was drawn, and has been closed.
            self.paint()
        else:
            self._place_input(shown)

    def _warm_up(self) -> None:
        """Russian names are first painted as they are written, and again once their cases can be looked up."""
        warm_up()
        self.call_later(self.paint)

    def _place_input(self, shown: list[Panel]) -> None:
        field = self.page.input
        entry = self.page.mode and self.page.mode.entry_for()
        slot = next(filter(None, map(Panel.text_slot, shown)), _OUT_OF_SIGHT) if entry else _OUT_OF_SIGHT
        if slot != self._input_at:
            self._input_at = slot
            field.styles.offset = slot.offset
            field.styles.width = slot.width
        if entry:
            field.show(entry)
