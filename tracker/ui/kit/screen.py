"""The Textual screen that paints a page."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import Screen

from tracker.ui.kit.page import Page
from tracker.ui.kit.panel import Panel


class PageScreen(Screen[None]):
    ALLOW_SELECT = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (70, "-medium"), (110, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (18, "-regular"), (32, "-tall")]

    def __init__(self, page: Page) -> None:
        super().__init__(classes=page.style)
        self.page = page
        names = ["header", *(name for column in page.layout for name in column), "overlay", "footer"]
        self.panels = {name: Panel(name) for name in names}
        self._body = Horizontal(
            *(
                Vertical(*(self.panels[name] for name in column), id=f"column{place}")
                for place, column in enumerate(page.layout)
            ),
            id="body",
        )
        self._has_overlay: bool | None = None

    def compose(self) -> ComposeResult:
        yield self.panels["header"]
        yield self._body
        yield self.panels["overlay"]
        yield self.panels["footer"]

    def on_mount(self) -> None:
        self.paint()

    def on_panel_resized(self) -> None:
        self.paint()

    def paint(self) -> None:
        has_overlay = self.page.has_overlay
        if has_overlay != self._has_overlay:
            self._has_overlay = has_overlay
            self._body.display, self.panels["overlay"].display = not has_overlay, has_overlay
            self.call_after_refresh(self.paint)
        for panel in self.panels.values():
            self._paint_panel(panel)

    def _paint_panel(self, panel: Panel) -> bool:
        """Whether it is in use and has room."""
        name, (width, height) = panel.id or "", panel.size
        is_in_use = name in ("header", "footer") or (name == "overlay") == self.page.has_overlay
        if is_in_use and width > 0 and height > 0:
            panel.show(self.page.view(name, width, height))
        return is_in_use and width > 0 and height > 0

    def link_at(self, panel: Panel, screen_x: int, screen_y: int) -> str | None:
        """The layout follows a key a moment later, so a click just after one may land on a panel that is going."""
        return panel.link_at(screen_x, screen_y) if self._paint_panel(panel) else None
