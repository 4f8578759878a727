"""Who has a page of their own."""

from tests.support import Fight
from tests.web.rendering import every_page


def test_a_companion_marked_as_a_player_is_played_from_its_owners_page():
    pages = every_page(Fight("set Gnat player=yes; start").session)
    assert pages.count('<body class="player"') == 1
    assert "<h3>Gnat" in pages
