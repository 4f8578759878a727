"""What every page that shows a fight has: the order, the sheet and the log, and a selection."""

from collections.abc import Hashable, Mapping, Sequence
from functools import partial

from tracker.fight.commands import Next, Start
from tracker.fight.definitions import HouseRules
from tracker.fight.history import Played
from tracker.fight.state import Combatant, State
from tracker.session import Session
from tracker.text.language.i18n import N_, _
from tracker.text.language.translation import translated
from tracker.text.players.gm_preview import GmPreview
from tracker.text.render.spans import Span
from tracker.ui.actions import Action
from tracker.ui.app_state import AppState
from tracker.ui.input.keys import Key
from tracker.ui.panels.events import notes_rows
from tracker.ui.panels.heading import preface_rows
from tracker.ui.panels.log import LogPanel
from tracker.ui.panels.order import OrderPanel
from tracker.ui.panels.pointing import NumberEntry, TagEntry, numbered_combatants
from tracker.ui.panels.sheet import sheet_rows, sheet_title
from tracker.ui.panels.spotlight import FightMode, Spotlight
from tracker.ui.panels.zones import ZoneAction, ZoneView
from tracker.ui.router.links import Link, ToBand, ToCombatant
from tracker.ui.router.lists import CLOSING_KEYS, SCROLL_KEYS, Menu, Pager
from tracker.ui.router.mode import Mode
from tracker.ui.router.page import Page
from tracker.ui.router.rows import Extent, Row, View, fit, window

_FEWEST_ACTION_ROWS = 5


class FightPage(Page):
    """The base of the table and the replay. A subclass draws the header and the action panel."""

    layout = (("order", "action"), ("sheet", "log"))
    style = "fight"

    def __init__(self, app_state: AppState, session: Session) -> None:
        super().__init__(app_state)
        self.session = session
        if session.notices:
            self.message = Span("\n".join(map(translated, session.notices)), "warn")
        gm_preview = GmPreview(session.history)
        self.order = OrderPanel(other_label=gm_preview.other_label)
        self.log = LogPanel(gm_preview.narrate)
        # The id of the combatant whom the GM has selected. While it is None, the selection follows the turn.
        self.pinned: int | None = None
        # Whether a command has been given since that selection.
        self._is_selection_used = False
        self._number_entry = NumberEntry()
        self._tag_entry: TagEntry | None = None
        self._sheet_top = 0
        # The most rows that one mode has used. Its frame only grows, so that it stays still while the GM works in it.
        self._measured_mode: Mode | None = None
        self._most_mode_rows = 0

    @property
    def state(self) -> State:
        return self.session.history.state_after(self.steps_shown)

    @property
    def house_rules(self) -> HouseRules:
        return self.state.rules

    @property
    def steps(self) -> Sequence[Played]:
        return self.session.history.steps

    @property
    def steps_shown(self) -> int:
        """How many of the steps have happened, as far as this page shows."""
        return len(self.steps)

    @property
    def selected(self) -> Combatant | None:
        return self.selected_in(self.state)

    def selected_in(self, state: State) -> Combatant | None:
        """Return the GM's selection, or else whoever has the turn, or else the first in the order."""
        for who in (self.pinned, state.active):
            if who is not None and who < len(state.roster) and not state[who].removed:
                return state[who]
        return next(iter(numbered_combatants(state)), None)

    def select(self, who: int | None) -> None:
        self.pinned = None if who == self.state.active else who
        self._sheet_top = 0
        self._is_selection_used = False

    def expire_selection(self, steps: Sequence[Played]) -> None:
        """Drop the selection when these steps end a turn, if it has been used or is of someone dead."""
        if self.pinned is None:
            return
        for played in steps:
            before = played.before
            after = played.after
            if not isinstance(played.entry.intent, Next | Start):
                self._is_selection_used = True
            is_dead = any(combatant.id == self.pinned and combatant.condition == "dead" for combatant in after.roster)
            has_turn_ended = before.round != after.round or before.active != after.active
            if has_turn_ended and (self._is_selection_used or is_dead):
                self.select(None)

    def move_selection(self, step: int) -> None:
        selected = self.selected
        if selected is not None:
            ids = self.order.sequence(self.state)
            self.select(ids[(ids.index(selected.id) + step) % len(ids)])

    def follow(self) -> None:
        """Have the selection follow the turn again, and the log follow the latest command."""
        self.select(None)
        self.log.follow()

    def fold(self, key: Hashable = None) -> None:
        """Fold or open one band of the order, or all. A selection holds its band open, so it is dropped."""
        bands = [band for band in self.order.bands(self.spotlight().state) if band.folds and key in (None, band.key)]
        if not bands:
            self.say(_("Nobody is folded: the order shows everyone."))
        is_held_open = any(band.has(self.pinned) for band in bands)
        self.order.toggle([band.key for band in bands], is_held_open)
        if is_held_open:
            self.select(None)

    def begin_tag(self) -> None:
        """Read the next keys as a tag, and have the order show the tags until it is finished."""
        self._tag_entry = TagEntry()

    @property
    def _is_typing_tag(self) -> bool:
        return self._tag_entry is not None and self._tag_entry.may_go_on(self.spotlight().state)

    def _type_tag(self, tag: TagEntry, key: Key) -> bool:
        """Offer a key to the tag. Return whether it is used up, as is a key that cuts an unfinished tag short."""
        state = self.spotlight().state
        was_whole = tag.is_whole
        if not tag.take(key, state):
            self._tag_entry = None
            self.message = None
            return not was_whole
        if tag.is_whole:
            found = tag.found(state)
            self.message = None
            if isinstance(self.mode, FightMode):
                self.mode.point_at(found, was_whole)
            elif found:
                self.select(found[0])
            if not found:
                self.say(_("Nobody has the tag {tag}.").format(tag=tag), "bad")
        return True

    def press(self, key: Key) -> None:
        """Take the keys that select by tag or by number, and route the rest as any page does."""
        if self._tag_entry is not None and self._type_tag(self._tag_entry, key):
            return
        if isinstance(self.mode, FightMode) and self.mode.accepts_tags and self.is_key_for("tag", key):
            self.begin_tag()
            return
        # A mode keeps its own digits, and any key in it ends a number that was begun.
        number_key = key if self.mode is None else Key("")
        place = self._number_entry.take(number_key, len(self.state.everyone()))
        if place is None:
            super().press(key)
        else:
            self.message = None
            self.select(numbered_combatants(self.state)[place].id)

    def click(self, link: Link) -> None:
        self._tag_entry = None
        if isinstance(link, ToBand):
            self.fold(link.key)
        else:
            super().click(link)

    def other_click(self, link: Link) -> None:
        if isinstance(link, ToCombatant):
            self.select(link.who)

    def scroll_panel_to(self, panel: str, top: int) -> None:
        if panel == "sheet":
            self._sheet_top = top
        elif panel == "order":
            self.order.scroll_to(top)
        elif panel == "log":
            self.log.scroll_to(top)

    def scroll_panel(self, panel: str, rows: int) -> None:
        if panel == "sheet":
            self._sheet_top += rows
        elif panel == "order":
            self.order.scroll(rows)
        elif panel == "log":
            self.log.scroll(rows)

    def spotlight(self) -> Spotlight:
        """Return what the panels should show: what the open mode asks for, or else the page's own state."""
        if isinstance(self.mode, FightMode):
            spotlight = self.mode.spotlight()
            if spotlight is not None:
                return spotlight
        return Spotlight(self.state)

    def preface(self, width: int) -> list[Row]:
        """Draw what stands above the log's first line."""
        return preface_rows(self.state.scenario, width)

    def view(self, panel: str, width: int, height: int) -> View:
        if panel == "footer" and self._is_typing_tag:
            # A message would take its rows from the order, just when the tags are to be read there.
            prompt = Span(_("Type the tag that begins a row."), "accent")
            return View([Row(fit([prompt], width))])
        return super().view(panel, width, height)

    def views(self, heights: Mapping[str, int], width: int) -> list[tuple[View, int]]:
        """Let the order take the rows that it needs and that the action panel does not use."""
        if list(heights) != ["order", "action"]:
            return super().views(heights, width)
        total = sum(heights.values())
        usual = heights["action"]
        state = self.spotlight().state
        fewest = min(usual, max(_FEWEST_ACTION_ROWS, usual // 2))
        self.order.room = total - fewest
        # A form or a message keeps its rows. The turn panel is shortened if the order cannot otherwise be seen whole.
        offered = usual
        if not (self.mode or self.message):
            offered = max(fewest, min(usual, total - self.order.fewest_rows(state)))
        action = self.view("action", width, offered)
        if self.order.wanted_rows(state) <= heights["order"]:
            order = self.view("order", width, heights["order"])
            if self.order.is_whole:
                return [(order, heights["order"]), (action, usual)]
        if self.mode is None:
            action = action._replace(rows=[row for row in action.rows if row.spans])
            used = len(action.rows)
        else:
            used = self._most_rows_of_mode(len(action.rows))
        # A panel that scrolls has no rows to spare.
        height = usual if action.extent.marks else max(fewest, min(usual, used))
        return [(self.view("order", width, total - height), total - height), (action, height)]

    def _most_rows_of_mode(self, rows_now: int) -> int:
        """Return the most rows that the open mode has used, counting those that it uses now."""
        if self._measured_mode is not self.mode:
            self._measured_mode = self.mode
            self._most_mode_rows = 0
        self._most_mode_rows = max(self._most_mode_rows, rows_now)
        return self._most_mode_rows

    def panel_view(self, panel: str, width: int, height: int) -> View:
        state, who, marked, step = self.spotlight()
        if panel == "log":
            return self.log.view(self.steps, self.steps_shown, self.preface, width, height, step)
        shown: Combatant | None
        if who is not None and who < len(state.roster):
            shown = state[who]
        else:
            shown = self.selected_in(state)
        if panel == "order":
            shown_id = shown.id if shown else None
            self.order.shows_tags = self._is_typing_tag
            self.order.shows_initiative = isinstance(self.mode, FightMode) and self.mode.sets_initiative
            return self.order.view(state, shown_id, marked, width, height, _("Nobody is here yet."))
        if shown is None:
            return View([], _("Sheet"))
        return self._sheet_view(state, shown, width, height)

    def _sheet_view(self, state: State, combatant: Combatant, width: int, height: int) -> View:
        rows = sheet_rows(state, combatant, width)
        top = window(len(rows), height, self._sheet_top)
        self._sheet_top = top
        notes = []
        if self.pinned is not None and state.active is not None:
            notes.append(_("Esc: follow the turn"))
        if len(rows) > height and self.mode is None and state.started:
            notes.append(_("⏎ more"))
        return View(rows[top : top + height], sheet_title(combatant), " · ".join(notes), Extent(top, height, len(rows)))

    def show_sheet(self) -> None:
        selected = self.selected
        if selected is not None:
            self.open(WholeSheet(self, selected))

    def show_notes(self) -> None:
        self.open(Pager(self, self.state.scenario.title, partial(notes_rows, self.state)))

    def zone_offers(self) -> list[ZoneAction]:
        """List what the view of the zones can do with the zone under its cursor."""
        return []

    def show_zones(self) -> None:
        start = None if self.selected is None else self.selected.sheet.zone
        self.open(ZoneView(self, lambda: self.state, start, self.zone_offers()))

    def show_log(self) -> None:
        self.open(WholeLog(self))

    def go_to_step(self, steps: int) -> None:
        self.log.show_step(steps)

    def search(self) -> None:
        self.open(Menu(self, _("Search the log"), partial(self.log.search, self.steps, self.go_to_step)))


class WholeSheet(Pager):
    """A sheet across the whole page. A stray Enter opens it, so it passes on every key that it has no use for."""

    def __init__(self, page: FightPage, combatant: Combatant) -> None:
        super().__init__(page, sheet_title(combatant), partial(sheet_rows, page.state, combatant))
        self._page = page

    def press(self, key: Key) -> None:
        is_page_down = key.name == "space" and self.is_scrollable
        if is_page_down or key.name in (*SCROLL_KEYS, "home", "end", *CLOSING_KEYS):
            super().press(key)
        else:
            self.close()
            self._page.press(key)


class WholeLog(Pager):
    """The log across the whole page."""

    def __init__(self, page: FightPage) -> None:
        super().__init__(page, "", lambda _width: [])
        self._page = page

    def scroll(self, rows: int) -> None:
        self._page.log.scroll(rows)

    def scroll_to(self, top: int) -> None:
        self._page.log.scroll_to(top)

    def click(self, link: Link) -> None:
        self.close()
        self._page.other_click(link)

    def view(self, width: int, height: int) -> View:
        return self._page.panel_view("log", width, height)

    def close(self) -> None:
        self._page.log.follow()
        super().close()


# The actions that only change what is shown.
VIEWING: list[Action[FightPage]] = [
    Action("above", "up", N_("Select the one above"), lambda page: page.move_selection(-1), "above, выше"),
    Action("below", "down", N_("Select the one below"), lambda page: page.move_selection(1), "below, ниже"),
    Action("follow", "escape", N_("Follow the turn again"), lambda page: page.follow(), "follow, следить"),
    Action("tag", "# №", N_("Show the tags, and select by one"), FightPage.begin_tag, "tag, буква"),
    Action("fold", "ctrl+f", N_("Open or fold the squads"), FightPage.fold, "fold, свернуть, развернуть"),
    Action("sheet", "enter", N_("Show the whole sheet"), FightPage.show_sheet, "sheet, лист"),
    Action("zones", "\\", N_("Show who is where"), FightPage.show_zones, "zones, map, зоны, карта"),
    Action("notes", '"', N_("Show the scenario's notes"), FightPage.show_notes, "notes, заметки"),
    Action("log", "tab", N_("Show the log in full"), lambda page: page.show_log(), "log, журнал"),
    Action("older", "pageup", N_("Scroll the log back"), lambda page: page.scroll_panel("log", -6), "older, раньше"),
    Action("newer", "pagedown", N_("Scroll the log on"), lambda page: page.scroll_panel("log", 6), "newer, позже"),
    Action("search", "/", N_("Search the log"), FightPage.search, "search, find, поиск, найти"),
]
