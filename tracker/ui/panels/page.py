"""What every page that shows a fight has: the order, the sheet and the log, and a selection."""

from collections.abc import Hashable, Mapping, Sequence
from functools import partial

from tracker.fight.commands import Next, Start
from tracker.fight.definitions import HouseRules
from tracker.fight.history import Played
from tracker.fight.state import Combatant, State
from tracker.session import Session
from tracker.text.describe.combatants import clock_text, field_text
from tracker.text.describe.definitions import house_rules
from tracker.text.language.i18n import N_, _
from tracker.text.language.translation import translated
from tracker.text.players.gm_preview import PlayersEye
from tracker.text.render.spans import Span, clip, joined
from tracker.ui.actions import Action
from tracker.ui.app_state import AppState
from tracker.ui.input.keys import Key
from tracker.ui.panels.events import notes_rows
from tracker.ui.panels.log import LogPanel
from tracker.ui.panels.order import OrderPanel
from tracker.ui.panels.pointing import NumberEntry, TagEntry, listing
from tracker.ui.panels.sheet import sheet_rows, sheet_title
from tracker.ui.panels.spotlight import FightMode, Spotlight
from tracker.ui.panels.zones import ZoneAction, ZoneView
from tracker.ui.router.links import Link, ToBand, ToCombatant
from tracker.ui.router.lists import CLOSING_KEYS, SCROLL_KEYS, Menu, Pager
from tracker.ui.router.mode import Mode
from tracker.ui.router.page import Page
from tracker.ui.router.rows import Extent, Row, View, prose, spread, width_of, window

_FEWEST_ACTION_ROWS = 5


class FightPage(Page):
    layout = (("order", "action"), ("sheet", "log"))
    style = "fight"

    def __init__(self, app_state: AppState, session: Session) -> None:
        super().__init__(app_state)
        self.session = session
        if session.notices:
            self.say("\n".join(map(translated, session.notices)), "warn")
        eye = PlayersEye(session.history)
        self.order = OrderPanel(shows_tags=True, other_label=eye.other_label)
        self.log = LogPanel(eye.narrate)
        # Whom the GM selected. Until then the selection follows the turn.
        self.pinned: int | None = None
        self._has_served = False
        self._numbers = NumberEntry()
        self._tag: TagEntry | None = None
        self._sheet_top = 0
        # The most rows that the open mode has used. Its frame only grows, so that it stays still while it is worked.
        self._mode_rows: tuple[Mode | None, int] = (None, 0)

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
        return len(self.steps)

    @property
    def selected(self) -> Combatant | None:
        return self.selected_in(self.state)

    def selected_in(self, state: State) -> Combatant | None:
        for who in (self.pinned, state.active):
            if who is not None and who < len(state.roster) and not state[who].removed:
                return state[who]
        return next(iter(listing(state)), None)

    def select(self, who: int | None) -> None:
        self.pinned = None if who == self.state.active else who
        self._sheet_top = 0
        self._has_served = False

    def age_selection(self, steps: Sequence[Played]) -> None:
        """One that has served a command, or is of the dead, ends with the turn. Any other is yet to be used."""
        for played in steps if self.pinned is not None else ():
            before = played.before
            after = played.after
            self._has_served |= not isinstance(played.entry.intent, Next | Start)
            is_dead = any(one.id == self.pinned and one.condition == "dead" for one in after.roster)
            if (before.round, before.active) != (after.round, after.active) and (self._has_served or is_dead):
                self.select(None)

    def move_selection(self, step: int) -> None:
        one = self.selected
        if one is not None:
            ids = self.order.sequence(self.state)
            self.select(ids[(ids.index(one.id) + step) % len(ids)])

    def follow(self) -> None:
        self.select(None)
        self.log.follow()

    def fold(self, key: Hashable = None) -> None:
        """One band, or all. The selection holds its band open, so it goes back to the turn."""
        bands = [band for band in self.order.bands(self.spotlight().state) if band.folds and key in (None, band.key)]
        if not bands:
            self.say(_("Nobody is folded: the order shows everyone."))
        is_held_open = any(band.has(self.pinned) for band in bands)
        self.order.toggle([band.key for band in bands], is_held_open)
        if is_held_open:
            self.select(None)

    def begin_tag(self) -> None:
        self._tag = TagEntry()
        self.say(_("Whose letter? Add a copy's number to it, as the order shows."), "accent")

    def _take_tag(self, tag: TagEntry, key: Key) -> bool:
        """Whether the key was the tag's. One that cuts a tag short is dropped with it."""
        state = self.spotlight().state
        was_whole = tag.is_whole
        if not tag.take(key, state):
            self._tag = self.message = None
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
        if self._tag is not None and self._take_tag(self._tag, key):
            return
        if isinstance(self.mode, FightMode) and self.mode.takes_people and key.name in self.keys_of(self.action("tag")):
            self.begin_tag()
            return
        place = self._numbers.take(key if self.mode is None else Key(""), len(self.state.everyone()))
        if place is None:
            super().press(key)
        else:
            self.message = None
            self.select(listing(self.state)[place].id)

    def click(self, link: Link) -> None:
        self._tag = None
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
        elif panel in ("order", "log"):
            (self.order if panel == "order" else self.log).scroll_to(top)

    def scroll_panel(self, panel: str, rows: int) -> None:
        if panel == "sheet":
            self._sheet_top += rows
        elif panel in ("order", "log"):
            (self.order if panel == "order" else self.log).scroll(rows)

    def spotlight(self) -> Spotlight:
        return (isinstance(self.mode, FightMode) and self.mode.spotlight()) or Spotlight(self.state)

    def heading(self, right: Sequence[Span], width: int) -> list[Span]:
        """The title gives way first, then the clock; the round, the fields and the right end never do."""
        state = self.state
        phase = _("Round {round}").format(round=state.round) if state.started else _("Set-up")
        parts = [Span(phase, "accent"), *([Span(_("over"), "accent")] if state.ended else [])]
        fields = [Span(field_text(kind, field), "warn") for kind, field in state.fields.items()]
        clock = Span(_("{time} gone").format(time=clock_text(state.round - (not state.ended))), "dim")
        spare = width - width_of(right) - width_of(joined([*parts, *fields])) - 5
        if state.round > 1 and spare - len(clock.text) - 3 >= min(12, len(state.scenario.title)):
            parts.append(clock)
            spare -= len(clock.text) + 3
        title = [Span(clip(state.scenario.title, spare), "strong")] if spare >= 4 else []
        return spread(joined([*title, *parts, *fields]), right, width)

    def preface(self, width: int) -> list[Row]:
        """What stands above the log's first line."""
        scenario = self.state.scenario
        rows = prose(scenario.title, width, "strong")
        if scenario.notes:
            rows += prose(scenario.notes, width)
        rules = house_rules(scenario.rules, changed_only=True)
        if rules:
            rows += prose(f"{_('House rules')}: {'; '.join(rules)}", width, "dim")
        return rows

    def views(self, heights: Mapping[str, int], width: int) -> list[tuple[View, int]]:
        """The order takes the rows that it needs and the action panel does not use."""
        if list(heights) != ["order", "action"]:
            return super().views(heights, width)
        total = sum(heights.values())
        usual = heights["action"]
        state = self.spotlight().state
        fewest = min(usual, max(_FEWEST_ACTION_ROWS, usual // 2))
        self.order.room = total - fewest
        # A form keeps its rows. What the turn asks is put shortly, if the order cannot otherwise be seen whole.
        height = usual if self.mode or self.message else max(fewest, min(usual, total - self.order.fewest_rows(state)))
        action = self.view("action", width, height)
        if self.order.wanted_rows(state) <= total - usual:
            order = self.view("order", width, total - usual)
            if self.order.is_whole:
                return [(order, total - usual), (action, usual)]
        if self.mode is None:
            action = action._replace(rows=[row for row in action.rows if row.spans])
        used = len(action.rows)
        if self.mode is not None:
            used = max(used, self._mode_rows[1] * (self._mode_rows[0] is self.mode))
            self._mode_rows = self.mode, used
        height = usual if action.extent.marks else max(fewest, min(usual, used))
        return [(self.view("order", width, total - height), total - height), (action, height)]

    def panel_view(self, panel: str, width: int, height: int) -> View:
        state, who, marked, step = self.spotlight()
        if panel == "log":
            return self.log.view(self.steps, self.steps_shown, self.preface, width, height, step)
        one = state[who] if who is not None and who < len(state.roster) else self.selected_in(state)
        if panel == "order":
            return self.order.view(state, one.id if one else None, marked, width, height, _("Nobody is here yet."))
        if one is None:
            return View([], _("Sheet"))
        rows = sheet_rows(state, one, width)
        self._sheet_top = window(len(rows), height, self._sheet_top)
        notes = [_("Esc: follow the turn")] if self.pinned is not None and state.active is not None else []
        notes += [_("⏎ more")] if len(rows) > height and self.mode is None and state.started else []
        extent = Extent(self._sheet_top, height, len(rows))
        return View(rows[self._sheet_top : self._sheet_top + height], sheet_title(one), " · ".join(notes), extent)

    def show_sheet(self) -> None:
        one = self.selected
        if one is not None:
            self.open(WholeSheet(self, one))

    def show_notes(self) -> None:
        self.open(Pager(self, self.state.scenario.title, partial(notes_rows, self.state)))

    def zone_offers(self) -> list[ZoneAction]:
        return []

    def show_zones(self) -> None:
        start = None if self.selected is None else self.selected.sheet.zone
        self.open(ZoneView(self, lambda: self.state, self.order.side_tone, start, self.zone_offers()))

    def show_log(self) -> None:
        self.open(WholeLog(self))

    def go_to_step(self, steps: int) -> None:
        self.log.show_step(steps)

    def search(self) -> None:
        self.open(Menu(self, _("Search the log"), partial(self.log.search, self.steps, self.go_to_step)))


class WholeSheet(Pager):
    """An Enter from habit opens it, so it hands the page every key that it has no use for."""

    def __init__(self, page: FightPage, one: Combatant) -> None:
        super().__init__(page, sheet_title(one), partial(sheet_rows, page.state, one))
        self._fight = page

    def press(self, key: Key) -> None:
        is_long = key.name == "space" and self.is_scrollable
        if is_long or key.name in (*SCROLL_KEYS, "home", "end", *CLOSING_KEYS):
            super().press(key)
        else:
            self.close()
            self._fight.press(key)


class WholeLog(Pager):
    """The log across the whole page."""

    def __init__(self, page: FightPage) -> None:
        super().__init__(page, "", lambda _width: [])
        self._fight = page

    def scroll(self, rows: int) -> None:
        self._fight.log.scroll(rows)

    def scroll_to(self, top: int) -> None:
        self._fight.log.scroll_to(top)

    def click(self, link: Link) -> None:
        self.close()
        self._fight.other_click(link)

    def view(self, width: int, height: int) -> View:
        return self._fight.panel_view("log", width, height)

    def close(self) -> None:
        self._fight.log.follow()
        super().close()


VIEWING: list[Action[FightPage]] = [
    Action("above", "up", N_("Select the one above"), lambda page: page.move_selection(-1), "above, выше"),
    Action("below", "down", N_("Select the one below"), lambda page: page.move_selection(1), "below, ниже"),
    Action("follow", "escape", N_("Follow the turn again"), lambda page: page.follow(), "follow, следить"),
    Action("tag", "# №", N_("Select by the letter in the order"), FightPage.begin_tag, "tag, буква"),
    Action("fold", "ctrl+f", N_("Open or fold the squads"), FightPage.fold, "fold, свернуть, развернуть"),
    Action("sheet", "enter", N_("Show the whole sheet"), FightPage.show_sheet, "sheet, лист"),
    Action("zones", "\\", N_("Show who is where"), FightPage.show_zones, "zones, map, зоны, карта"),
    Action("notes", '"', N_("Show the scenario's notes"), FightPage.show_notes, "notes, заметки"),
    Action("log", "tab", N_("Show the log in full"), lambda page: page.show_log(), "log, журнал"),
    Action("older", "pageup", N_("Scroll the log back"), lambda page: page.scroll_panel("log", -6), "older, раньше"),
    Action("newer", "pagedown", N_("Scroll the log on"), lambda page: page.scroll_panel("log", 6), "newer, позже"),
    Action("search", "/", N_("Search the log"), FightPage.search, "search, find, поиск, найти"),
]
