"""The HTTP status and the words with which a player's request is turned down."""

from typing import assert_never

from tracker.session.players.deed_menus import MOST_PLANS
from tracker.session.players.inbox import LONGEST_LINE
from tracker.session.players.phone_moves import MoveRefused
from tracker.text.language.i18n import _


class RequestRefused(Exception):
    """A request that changed nothing. The text is for a player, so it never quotes the rules or the GM."""

    def __init__(self, status: int, text: str) -> None:
        super().__init__(text)
        self.status = status
        self.text = text


def worded_refusal(refused: MoveRefused) -> RequestRefused:
    """Give the session's refusal of a move its status, and its text in the present language."""
    match refused.fault:
        case "not-offered":
            return RequestRefused(409, _("That is no longer asked of you."))
        case "gm-busy":
            return RequestRefused(409, _("The GM is not ready for that. Try again in a moment."))
        case "unknown-answer":
            return RequestRefused(400, _("That is not an answer."))
        case "unknown-defence":
            return RequestRefused(400, _("Choose one of the defences that are offered."))
        case "many-defences":
            return RequestRefused(400, _("You do not have the actions for so many defences."))
        case "bad-face":
            return RequestRefused(400, _("Give the face of the die, from 1 to {sides}.").format(sides=refused.sides))
        case "stale":
            return RequestRefused(409, _("The fight has moved on. Look at how things stand and choose again."))
        case "deeds-off":
            return RequestRefused(403, _("The GM is not taking deeds from phones. Say what you do."))
        case "awaits-yes":
            return RequestRefused(409, _("Your last deed is still waiting for the GM."))
        case "many-plans":
            return RequestRefused(409, _("A plan holds at most {most} deeds. Drop one first.").format(most=MOST_PLANS))
        case "bad-line":
            return RequestRefused(400, _("Write from 1 to {most} characters.").format(most=LONGEST_LINE))
        case "many-lines":
            return RequestRefused(429, _("The GM has yet to read your other lines. Wait for that."))
        case _:
            assert_never(refused.fault)
