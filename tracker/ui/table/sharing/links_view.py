"""The players' links, one at a time with its QR code, and the GM's switches for them."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tracker.errors import TrackerError
from tracker.fight.commands import Command, SetRules
from tracker.fight.definitions import HouseRules
from tracker.session.players.seats import seats
from tracker.storage.saves.links import TABLE_SEAT, DeedMode, Orders
from tracker.text.language.i18n import N_, _
from tracker.text.render.spans import Span, clip
from tracker.ui.input.keys import Key
from tracker.ui.router.links import Link, ToItem
from tracker.ui.router.lists import QuestionMode
from tracker.ui.router.mode import Hints, Mode
from tracker.ui.router.page import Page
from tracker.ui.router.rows import Row, View, fit, hint, prose, width_of, window, wrap

if TYPE_CHECKING:
    from tracker.web.hosting import Hosting

_NARROWEST_LIST = 24
_WIDEST_LIST = 48
_DEED_MODES: dict[DeedMode, str] = {
    "at-once": N_("deeds happen at once"),
    "after-yes": N_("each deed waits for your yes"),
    "off": N_("no deeds, only dice and defences"),
}


@lru_cache(maxsize=16)
def _qr_lines(link: str) -> list[str]:
    """Draw a link's QR code with two modules to a cell, inside the margin that cameras need."""
    import segno

    code = segno.make(link, error="l", micro=False, boost_error=False)
    modules = [list(row) for row in code.matrix_iter(border=3)]
    if len(modules) % 2:
        modules.append([0] * len(modules))
    lines = []
    for upper_row, lower_row in zip(modules[::2], modules[1::2], strict=True):
        lines.append("".join(" ▄▀█"[2 * upper + lower] for upper, lower in zip(upper_row, lower_row, strict=True)))
    return lines


def _side_by_side(rows: list[Row], code: list[str], list_width: int) -> list[Row]:
    """Put the QR code to the right of the list. Its tone is dark on light whatever the theme."""
    joined_rows = []
    for place in range(max(len(code), len(rows))):
        row = rows[place] if place < len(rows) else Row()
        # The row's link must not reach across the code.
        spans = [span._replace(link=span.link or row.link) for span in row.spans]
        if place < len(code):
            spans += [Span(" " * (list_width - width_of(spans) + 2)), Span(code[place], "code")]
        joined_rows.append(Row(spans))
    return joined_rows


class LinksView(Mode):
    """Lists the seats, shows the current one's link and QR code, and takes the keys that control the server."""

    is_large = True

    def __init__(
        self,
        page: Page,
        hosting: "Hosting",
        last_moves: Mapping[str, str],
        stop_serving: Callable[[], None],
        give: Callable[[Command], object],
    ) -> None:
        """`last_moves` has the text of each seat's latest move."""
        super().__init__(page)
        self._page = page
        self._hosting = hosting
        self._links = hosting.links
        self._last_moves = last_moves
        self._stop_serving = stop_serving
        self._give = give
        self._names = {TABLE_SEAT: _("The table or a TV")}
        self._names |= {seat: player.name for seat, player in seats(hosting.session.history).items()}
        self._seats = list(self._names)
        self._place = 0
        self._top = 0

    @property
    def _seat(self) -> str:
        return self._seats[self._place]

    @property
    def _orders(self) -> Orders:
        return self._links.orders.get(self._seat, Orders())

    def press(self, key: Key) -> None:
        if key.name in ("escape", "enter", "q") or self._page.is_key_for("phones", key):
            self.close()
        elif key.name == "up":
            self._place = (self._place - 1) % len(self._seats)
        elif key.name in ("down", "tab", "space"):
            self._place = (self._place + 1) % len(self._seats)
        elif key.digit is not None and key.digit < len(self._seats):
            self._place = key.digit
        elif key.name == "c":
            self._page.app_state.copy(self._hosting.link_for(self._seat))
            self.host.say(_("Sent to the clipboard, if this terminal allows it."))
        elif key.name == "w":
            self._toggle_network()
        elif key.name == "left":
            self._change_address(-1)
        elif key.name == "right":
            self._change_address(1)
        elif key.name == "a":
            self._links.takes_answers = not self._links.takes_answers
            self._hosting.store_links()
        elif key.name == "m":
            self._toggle_map()
        elif key.name == "d":
            modes = list(_DEED_MODES)
            self._links.deeds = modes[(modes.index(self._links.deeds) + 1) % len(modes)]
            self._hosting.store_links()
        elif key.name == "e":
            self._links.enemies_play = not self._links.enemies_play
            self._hosting.store_links()
        elif key.name == "o" and self._seat != TABLE_SEAT:
            self._hosting.set_orders(self._seat, replace(self._orders, dodges=not self._orders.dodges))
        elif key.name == "t" and self._seat != TABLE_SEAT:
            self._hosting.set_orders(self._seat, replace(self._orders, tracker_rolls=not self._orders.tracker_rolls))
        elif key.name == "r":
            self._offer_new_link()
        elif key.name == "x":
            self._stop_serving()
            self.close()
            self.host.say(_("The players' pages are stopped. The same links will work when you start them again."))

    def _toggle_map(self) -> None:
        """Switch the house rule `show_map`. It is a command, so it is saved and can be undone."""
        is_shown = self._hosting.session.state.rules.show_map
        self._give(SetRules(HouseRules(show_map=not is_shown), ("show_map",)))
        self.host.open(self)

    def _change_address(self, step: int) -> None:
        addresses = list(self._hosting.addresses)
        place = addresses.index(self._hosting.address) + step
        self._links.address = addresses[place % len(addresses)]
        self._hosting.store_links()

    def _toggle_network(self) -> None:
        """Switch between listening on this machine only and on every interface."""
        self._links.on_network = not self._links.on_network
        try:
            self._hosting.listen()
        except TrackerError:
            self._links.on_network = False
            self._stop_serving()
            self.close()
            raise

    def _offer_new_link(self) -> None:
        def renew() -> None:
            self._links.renew(self._seat)
            self._hosting.store_links()
            self.host.open(self)
            self.host.say(_("The old link no longer works."), "warn")

        text = _("{name}: the present link will stop working at once.").format(name=self._names[self._seat])
        self.host.open(QuestionMode(self.host, _("Replace the link?"), text, [("enter", _("replace it"), renew)]))

    def click(self, link: Link) -> None:
        if isinstance(link, ToItem):
            self._place = link.place

    def hints(self) -> Hints:
        return [
            ("down", _("whose")),
            ("c", _("copy")),
            ("r", _("new link")),
            ("x", _("stop serving")),
            ("escape", _("close")),
        ]

    def _seat_status(self, seat: str) -> Span:
        if self._hosting.attendance.is_connected(seat):
            return Span(_("connected"), "good")
        if seat in self._links.opened:
            return Span(_("asleep or away"), "warn")
        return Span(_("not opened"), "dim")

    def _seat_row(self, place: int, width: int) -> Row:
        seat = self._seats[place]
        is_current = place == self._place
        status = self._seat_status(seat)
        pointer = "›" if is_current else " "
        digit = str(place) if place < 10 else " "
        name = clip(self._names[seat], max(4, width - len(status.text) - 4))
        left = [Span(f"{pointer}{digit} ", "key"), Span(name, "strong")]
        gap = Span(" " * max(1, width - width_of([*left, status])))
        return Row(fit([*left, gap, status], width), ToItem(place), is_current)

    def _switch_rows(self, width: int) -> list[Row]:
        hosting = self._hosting
        links = self._links
        if links.on_network:
            lines = [hint("w", _("open to the network"), "good")]
        else:
            lines = [hint("w", _("let phones in. For now the links work on this machine only"), "warn")]
        if len(hosting.addresses) > 1:
            text = _("address {number} of {count}: {adapter}").format(
                number=list(hosting.addresses).index(hosting.address) + 1,
                count=len(hosting.addresses),
                adapter=hosting.addresses[hosting.address],
            )
            lines.append(hint("right", text))
        elif links.on_network and hosting.address.startswith("127."):
            lines.append([Span(_("This machine is on no network."), "bad")])
        if links.takes_answers:
            lines.append(hint("a", _("players may answer")))
        else:
            lines.append(hint("a", _("answers are off"), "warn"))
        if hosting.session.state.rules.show_map:
            lines.append(hint("m", _("players see the map")))
        else:
            lines.append(hint("m", _("the map is off"), "warn"))
        lines.append(hint("d", _(_DEED_MODES[links.deeds])))
        lines.append(hint("e", _("enemies play themselves") if links.enemies_play else _("you play the enemies")))
        if self._seat != TABLE_SEAT:
            orders = self._orders
            lines.append(hint("o", _("dodges with two actions left") if orders.dodges else _("chooses each defence")))
            lines.append(
                hint("t", _("the tracker rolls for them") if orders.tracker_rolls else _("rolls their own dice"))
            )
        return [row for line in lines for row in wrap(line, width, hang=2)]

    def _seat_note(self) -> str:
        if self._seat in self._last_moves:
            return _("Last answer: {answer}").format(answer=self._last_moves[self._seat])
        if self._seat == TABLE_SEAT:
            return _("It shows the fight and can answer nothing.")
        return ""

    def _list_rows(self, width: int, height: int) -> list[Row]:
        """Show the seats, and below them the switches and a note on the current seat."""
        note = self.host.message_rows(width) or prose(self._seat_note(), width, "dim")
        below = [Row(), *self._switch_rows(width), Row(), *note]
        room = max(min(3, height), height - len(below))
        self._top = window(len(self._seats), room, self._top, self._place)
        shown = range(self._top, len(self._seats))[:room]
        return [self._seat_row(place, width) for place in shown] + below

    def view(self, width: int, height: int) -> View:
        link = self._hosting.link_for(self._seat)
        code = _qr_lines(link)
        link_rows = prose(link, width, "accent")
        title = f"{_('Phones')} · {self._names[self._seat]}"
        room = height - len(link_rows)
        list_width = min(_WIDEST_LIST, width - len(code[0]) - 2)
        if len(code) > room or list_width < _NARROWEST_LIST:
            note = prose(_("Make the window larger to see the QR code."), width, "dim")
            return View([*link_rows, *self._list_rows(width, room - len(note)), *note], title)
        rows = _side_by_side(self._list_rows(list_width, room), code, list_width)[:room]
        if len(rows) < room:
            rows.append(Row())
        return View(rows + link_rows, title)
