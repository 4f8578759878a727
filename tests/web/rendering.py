"""What the server would send, with no server."""

from tracker.session.players.seats import seats
from tracker.storage.saves.links import Links
from tracker.text.language.i18n import language
from tracker.web.board import Board
from tracker.web.served_fight import ServedFight


class Played(ServedFight):
    takes_answers = True


def _board(session, tongue=None):
    source = Played(session, Links())
    board = Board(source, tongue or language())
    board.refresh()
    return board


def own_parts(session):
    """Each player's state, sheets and question."""
    board = _board(session)
    return "".join(html for seat in seats(session.history) for html in board.parts(seat).values())


def every_page(session, tongue=None):
    """The table's and each player's, with the log back to its start."""
    board = _board(session, tongue)
    pages = [board.page("page.html", seat) for seat in (None, *seats(session.history))]
    return "".join([*pages, board.page("board.html", None), *board.log.steps])
