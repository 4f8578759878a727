"""The players' links, one at a time with its QR code, and the GM's switches for them."""

from functools import lru_cache
from typing import TYPE_CHECKING

from tracker.errors import TrackerError
from tracker.session.seats import seats
from tracker.storage.saves.links import TABLE
from tracker.text.language.i18n import _
from tracker.text.render.spans import Span, Tone, clip
from tracker.ui.input.keys import Key
from tracker.ui.router.links import Link, RunAction, ToItem
from tracker.ui.router.lists import QuestionMode
from tracker.ui.router.mode import Hints, Mode
from tracker.ui.router.rows import Row, View, fit, hint, prose, width_of, window, wrap
from tracker.ui.table.sharing.phones import WithPhones

if TYPE_CHECKING:
    from tracker.web.hosting import Hosting

_NARROWEST_LIST = 24


@lru_cache(maxsize=16)
def _code_lines(link: str) -> list[str]:
    """Two modules to a cell, dark on light whatever the theme, in a margin that cameras need."""
    import segno

    rows = [[*row] for row in segno.make(link, error="l", micro=False, boost_error=False).matrix_iter(border=3)]
    pairs = zip(rows[::2], [*rows[1::2], [0] * len(rows)], strict=False)
    return ["".join(" ▄▀█"[2 * top + low] for top, low in zip(*pair, strict=True)) for pair in pairs]


def phones_chip(phones: "Hosting") -> Span:
    players = [seat for seat in phones.links.tokens if seat != TABLE]
    count = sum(phones.connected[seat] > 0 for seat in players)
    tone: Tone = "warn" if not phones.takes_answers else "good" if count else "dim"
    return Span(_("phones: {count}").format(count=count), tone, RunAction("phones"))


def show_links(table: WithPhones) -> None:
    phones = table.start_phones()
    phones.give_links()
    table.open(LinksView(table, phones))


class LinksView(Mode):
    is_large = True

    def __init__(self, table: WithPhones, phones: "Hosting") -> None:
        super().__init__(table)
        self._table = table
        self._phones = phones
        self._links = phones.links
        players = {seat: one.name for seat, one in seats(table.session.history).items()}
        self._seats = [(TABLE, _("The table or a TV")), *players.items()]
        self._place = self._top = 0

    @property
    def _seat(self) -> str:
        return self._seats[self._place][0]

    def press(self, key: Key) -> None:
        phones = self._phones
        links = self._links
        if key.name in ("escape", "enter", "q", *self._table.keys_of(self._table.action("phones"))):
            self.close()
        elif key.name in ("up", "down", "tab", "space"):
            self._place = (self._place + (-1 if key.name == "up" else 1)) % len(self._seats)
        elif key.digit is not None and key.digit < len(self._seats):
            self._place = key.digit
        elif key.name == "c":
            self._table.app_state.copy(phones.link_for(self._seat))
            self.host.say(_("Sent to the clipboard, if this terminal allows it."))
        elif key.name == "w":
            self._switch_network()
        elif key.name in ("left", "right"):
            known = [*phones.addresses]
            links.address = known[(known.index(phones.address) + (1 if key.name == "right" else -1)) % len(known)]
            phones.remember()
        elif key.name == "a":
            links.takes_answers = not links.takes_answers
            phones.remember()
        elif key.name == "r":
            self._offer_new_link()
        elif key.name == "x":
            self._table.stop_phones()
            self.close()
            self.host.say(_("The players' pages are stopped. The same links will work when you start them again."))

    def _switch_network(self) -> None:
        self._links.on_network = not self._links.on_network
        try:
            self._phones.listen()
        except TrackerError:
            self._links.on_network = False
            self._table.stop_phones()
            self.close()
            raise

    def _offer_new_link(self) -> None:
        def renew() -> None:
            self._links.renew(self._seat)
            self._phones.remember()
            self.host.open(self)
            self.host.say(_("The old link no longer works."), "warn")

        text = _("{name}: the present link will stop working at once.").format(name=self._seats[self._place][1])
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

    def _seat_row(self, place: int, width: int) -> Row:
        (seat, name) = self._seats[place]
        is_current = place == self._place
        if self._phones.connected[seat] > 0:
            status = Span(_("connected"), "good")
        else:
            status = Span(_("asleep or away"), "warn") if seat in self._links.opened else Span(_("not opened"), "dim")
        left = [
            Span(f"{'›' if is_current else ' '}{place if place < 10 else ' '} ", "key"),
            Span(clip(name, max(4, width - len(status.text) - 4)), "strong"),
        ]
        gap = Span(" " * max(1, width - width_of([*left, status])))
        return Row(fit([*left, gap, status], width), ToItem(place), is_current)

    def _switch_rows(self, width: int) -> list[Row]:
        phones = self._phones
        links = self._links
        if links.on_network:
            lines = [hint("w", _("open to the network"), "good")]
        else:
            lines = [hint("w", _("let phones in. For now the links work on this machine only"), "warn")]
        if len(phones.addresses) > 1:
            text = _("address {number} of {count}: {adapter}").format(
                number=[*phones.addresses].index(phones.address) + 1,
                count=len(phones.addresses),
                adapter=phones.addresses[phones.address],
            )
            lines.append(hint("right", text))
        elif links.on_network and phones.address.startswith("127."):
            lines.append([Span(_("This machine is on no network."), "bad")])
        lines.append(
            hint("a", _("players may answer")) if links.takes_answers else hint("a", _("answers are off"), "warn")
        )
        return [row for line in lines for row in wrap(line, width, hang=2)]

    def _list_rows(self, width: int, height: int) -> list[Row]:
        last = self._table.last_answers.get(self._seat)
        about = _("It shows the fight and can answer nothing.") if self._seat == TABLE else ""
        about = _("Last answer: {answer}").format(answer=last) if last else about
        below = [
            Row(),
            *self._switch_rows(width),
            Row(),
            *(self.host.message_rows(width) or prose(about, width, "dim")),
        ]
        room = max(min(3, height), height - len(below))
        self._top = window(len(self._seats), room, self._top, self._place)
        return [*(self._seat_row(place, width) for place in range(len(self._seats))[self._top :][:room]), *below]

    def view(self, width: int, height: int) -> View:
        link = self._phones.link_for(self._seat)
        name = self._seats[self._place][1]
        code = _code_lines(link)
        foot = prose(link, width, "accent")
        title = f"{_('Phones')} · {name}"
        room = height - len(foot)
        left = min(48, width - len(code[0]) - 2)
        if len(code) > room or left < _NARROWEST_LIST:
            note = prose(_("Make the window larger to see the QR code."), width, "dim")
            return View([*foot, *self._list_rows(width, room - len(note)), *note], title)
        rows = self._list_rows(left, room)
        lines = []
        for y in range(min(room, max(len(code), len(rows)))):
            row = rows[y] if y < len(rows) else Row()
            spans = [span._replace(link=span.link or row.link) for span in row.spans]
            beside = [Span(" " * (left - width_of(spans) + 2)), Span(code[y], "code")] if y < len(code) else []
            lines.append(Row([*spans, *beside]))
        return View([*lines, *[Row()] * (len(lines) < room), *foot], title)
