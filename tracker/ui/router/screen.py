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
from tracker.text.language.inflection import is_provisional, without_waiting_for_dictionary
from tracker.text.language.word_forms import warm_up
from tracker.ui.input.keys import key_for
from tracker.ui.router.links import Link, TextSlot
from tracker.ui.router.page import Page
from tracker.ui.router.panel import TONE_CLASSES, Panel
from tracker.ui.router.text_entry import TextEntry

_WHEEL_ROWS = 2
# A thread that loads the dictionary sooner would hold up the one that writes the first paint to the terminal.
_SECONDS_TO_SHOW = 0.2
# The Input widget is parked here while nothing is typed, so that it never loses the focus.
_OUT_OF_SIGHT = Region(0, -2, 1, 1)


def _size_classes(size: Size) -> dict[str, bool]:
    """Say which of the stylesheet's classes a window of this size has."""
    return {
        "-narrow": size.width < 70,
        "-wide": size.width >= 110,
        "-short": size.height < 18,
        "-tall": size.height >= 32,
    }


class PageScreen(Screen[None]):
    """Shows one `Page` in a header, columns of panels and a footer. A large mode's overlay replaces the columns."""

    DEFAULT_CSS = Path(__file__).with_suffix(".tcss").read_text("utf-8")
    SCOPED_CSS = False
    COMPONENT_CLASSES = TONE_CLASSES
    ALLOW_SELECT = False
    AUTO_FOCUS = "LineInput"

    def __init__(self, page: Page) -> None:
        super().__init__(classes=page.style)
        # Textual's own breakpoints are set after the first layout, which would then be styled and made twice.
        self.update_classes(_size_classes(self.app.size), update=False)
        self.page = page
        names = ["header", *(name for column in page.layout for name in column), "overlay", "footer"]
        self.panels = {name: Panel(name) for name in names}
        columns = []
        for place, column_names in enumerate(page.layout):
            column = [self.panels[name] for name in column_names]
            for panel in column:
                panel.column = column
            columns.append(Vertical(*column, id=f"column{place}"))
        self._body = Horizontal(*columns, id="body")
        self._has_overlay: bool | None = None
        self._is_loading_dictionary = False
        self._panel_sizes: list[Size] = []
        self._input_region = _OUT_OF_SIGHT
        self._timer: Timer | None = None
        self._tick_interval: float | None = None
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

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        """Paint again, since a screen that stood over this one may have changed the fight or the language."""
        if not self._panel_sizes:
            # It is new, and has just been styled.
            event.refresh_styles = False
        self.handle(lambda: None)

    def on_resize(self, event: events.Resize) -> None:
        self.update_classes(_size_classes(event.size), animate=False)

    def _compositor_refresh(self) -> None:
        """Paint nothing until the panels know their sizes, since they would be empty."""
        if self._panel_sizes:
            super()._compositor_refresh()
        else:
            self._dirty_widgets.clear()

    def on_panel_resized(self) -> None:
        """Paint once for each change of layout, though every panel reports it."""
        sizes = [panel.size for panel in self.panels.values()]
        if sizes != self._panel_sizes:
            self._panel_sizes = sizes
            self.paint()

    async def take_input(self, event: events.InputEvent | events.Paste) -> bool:
        """Handle an event at once, ahead of focus and bindings. Returning False would leave it to Textual."""
        if isinstance(event, events.Key):
            self._hover(None)
            self.handle(lambda: self.page.take_key(key_for(event.key, event.character)))
        elif isinstance(event, events.Paste):
            self.handle(lambda: self.page.paste(event.text))
        elif isinstance(event, events.MouseEvent):
            self._use_mouse(event)
        return True

    def _panel_at(self, at: Offset) -> Panel | None:
        for panel in self.panels.values():
            if self._is_shown(panel) and panel.box.contains_point(at):
                return panel
        return None

    def _use_mouse(self, event: events.MouseEvent) -> None:
        at = event.screen_offset
        panel = self._panel_at(at)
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

    def _entry(self) -> TextEntry | None:
        """Return the text that is being typed, if any."""
        if self.page.mode is None:
            return None
        return self.page.mode.entry_for()

    def _press_at(self, panel: Panel, at: Offset) -> None:
        link = self.link_at(panel, at)
        entry = self._entry() if isinstance(link, TextSlot) else None
        self._drag = None
        if panel.is_scrollbar(at):
            self._grab_thumb(panel, at)
        elif entry is not None:
            self.page.input.point(entry, at.x, extends=False)
            self._drag = lambda to: self.page.input.point(entry, to.x, extends=True)
        elif link is not None:
            self.page.click(link)

    def _grab_thumb(self, panel: Panel, at: Offset) -> None:
        """Begin to drag a scroll bar. A press beside the thumb first brings the thumb's middle there."""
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
        """Find the link under the mouse, as the page stands now."""
        # The layout follows a key a moment later, so a click just after one may land on a panel that is going.
        if not self._is_shown(panel):
            return None
        self._paint_column(panel.column)
        return panel.link_at(at)

    def _paint_column(self, column: list[Panel]) -> None:
        """Paint the panels of a column, which may lend each other rows if all of them are shown."""
        if not all(map(self._is_shown, column)):
            for panel in filter(self._is_shown, column):
                self._paint_column([panel])
            return
        heights = {panel.id or "": panel.size.height for panel in column}
        views = self.page.views(heights, column[0].size.width)
        # How far each panel's edges are from where the layout has them.
        top_shift = 0
        for panel, (view, height) in zip(column, views, strict=True):
            bottom_shift = top_shift + height - heights[panel.id or ""]
            panel.show(view, (top_shift, bottom_shift))
            top_shift = bottom_shift

    def handle(self, work: Callable[[], object]) -> None:
        """Do something to the page, and show what comes of it."""
        self.page.guarded(work)
        self._set_timer()
        # If the work has opened another screen, this one is painted when it comes back.
        if self.is_active:
            self.paint()
        work_ahead = self.page.work_ahead()
        if work_ahead is not None:
            self.call_after_refresh(self.page.guarded, work_ahead)

    def _set_timer(self) -> None:
        interval = self.page.tick_interval
        if interval == self._tick_interval:
            return
        self.stop_ticking()
        self._tick_interval = interval
        self._timer = None
        if interval is not None:
            self._timer = self.set_interval(interval, self._tick)

    def stop_ticking(self) -> None:
        if self._timer is not None:
            self._timer.stop()

    def _tick(self) -> None:
        # If the tick fails, there is its error to paint.
        needs_paint = True

        def tick() -> None:
            nonlocal needs_paint
            needs_paint = self.page.tick()

        self.page.guarded(tick)
        if needs_paint:
            self.handle(lambda: None)

    def _is_shown(self, panel: Panel) -> bool:
        if panel.id in ("header", "footer"):
            is_in_use = True
        elif panel.id == "overlay":
            is_in_use = self.page.has_overlay
        else:
            is_in_use = not self.page.has_overlay
        return is_in_use and panel.size.area > 0

    def _switch_overlay(self) -> None:
        """Show either the columns or the overlay. After a switch the panels have new sizes, and are painted again."""
        has_overlay = self.page.has_overlay
        if has_overlay != self._has_overlay:
            self._has_overlay = has_overlay
            self._body.display = not has_overlay
            self.panels["overlay"].display = has_overlay
            self.call_after_refresh(self.paint)

    def paint(self) -> None:
        mode = self.page.mode
        self._switch_overlay()
        shown = list(filter(self._is_shown, self.panels.values()))
        self.page.shown_panels = {panel.id or "" for panel in shown}
        with without_waiting_for_dictionary():
            needs_dictionary = bool(shown) and is_provisional() and language() == "ru"
            for panel in shown:
                first_of_column = next(other for other in panel.column if other in shown)
                if panel is first_of_column:
                    self._paint_column(panel.column)
        if needs_dictionary and not self._is_loading_dictionary:
            self._is_loading_dictionary = True
            self.set_timer(_SECONDS_TO_SHOW, lambda: self.run_worker(self._load_dictionary, thread=True))
        if self.page.mode is not mode:
            # The mode failed while it was drawn, and has been closed.
            self.paint()
        else:
            self._place_input(shown)

    def _load_dictionary(self) -> None:
        """Load the Russian dictionary, and paint again. Until then names are painted uninflected."""
        warm_up()
        self.call_later(self.paint)

    def _place_input(self, shown: list[Panel]) -> None:
        """Move the one Input widget over the slot where text is being typed."""
        widget = self.page.input
        entry = self._entry()
        region = _OUT_OF_SIGHT
        if entry:
            slots = (panel.text_slot() for panel in shown)
            region = next(filter(None, slots), _OUT_OF_SIGHT)
        if region != self._input_region:
            self._input_region = region
            widget.styles.offset = region.offset
            widget.styles.width = region.width
        if entry:
            widget.show(entry)
