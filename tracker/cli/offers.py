"""The `offers` verb: what a combatant can do."""

from typing import TYPE_CHECKING, Any, NamedTuple

from tracker.cli.main import common_options, file_argument, json_option, option, program, say, say_json
from tracker.cli.opening import combatant_for, find_file, load_started_fight
from tracker.fight.state import State
from tracker.session import Session
from tracker.text.language.i18n import N_, _

if TYPE_CHECKING:
    from tracker.text.describe.offers import NamedOffer


class _Listing(NamedTuple):
    """One combatant's offers. It has no name if it is nobody's turn, or if the players do not see the combatant."""

    name: str | None
    offers: "list[NamedOffer]"
    demand: str | None = None
    # The players may not know them.
    is_withheld: bool = False


def _for_gm(state: State, who: int | None) -> _Listing:
    from tracker.rules.offers.listing import in_turn_of, offers_of
    from tracker.text.describe.offers import OfferNames

    if who is None:
        who = state.active
    if who is None:
        return _Listing(None, [])
    state = in_turn_of(state, who)
    actor = state[who]
    names = OfferNames(state)
    return _Listing(actor.name, [names.named(offer) for offer in offers_of(state, actor)], names.demand(actor))


def _for_players(session: Session, who: int | None) -> _Listing:
    from tracker.session.players.own_turn import players_offers
    from tracker.text.players.view import PlayersView

    view = PlayersView(session.history)
    if who is None:
        who = view.state.active
    name = None if who is None else view.label(session.state[who])
    if who is None or not view.state[who].sheet.player:
        return _Listing(name, [], is_withheld=True)
    public = players_offers(session, view, who, in_own_turn=True)
    return _Listing(name, public.offers, public.demand)


def _offer_json(offer: "NamedOffer") -> dict[str, Any]:
    likeliest = offer.likeliest
    return {
        "deed": offer.deed,
        "with": offer.means or None,
        "actions": offer.actions,
        "targets": offer.targets or list(offer.zones),
        "why_not": offer.why_not,
        "code": offer.code,
        "title": offer.title,
        "friends": offer.friends,
        "zones": offer.zones,
        "area": offer.is_area,
        "crowds": offer.crowds,
        "required": offer.required,
        "strikes": offer.most_strikes,
        "aim": offer.can_aim,
        "sheltered": offer.sheltered,
        "taking": offer.passengers,
        "amount": offer.most_given,
        "likeliest": None if likeliest is None else {"targets": likeliest.targets, "zone": likeliest.zone},
    }


def _offer_line(offer: "NamedOffer") -> str:
    parts = [offer.title, offer.cost]
    if offer.why_not:
        parts.append(_("closed: {reason}").format(reason=offer.why_not))
    elif offer.deed == "move":
        parts.append(", ".join(f"{zone} ({cost})" for zone, cost in offer.zones.items()))
    else:
        parts.append(", ".join(offer.targets or offer.zones))
        if offer.is_area:
            parts.append(_("one or several"))
        if offer.most_strikes > 1:
            parts.append(_("up to ×{count}").format(count=offer.most_strikes))
    return "  " + " · ".join(filter(None, parts))


def _listing_text(listing: _Listing) -> str:
    if listing.is_withheld:
        return _("Players see only their own offers. Name a player with --for, or leave out --players.")
    if not listing.offers:
        return _("Nothing is on offer. Name whose offers to show with --for.")
    lines = [listing.name, listing.demand, *map(_offer_line, listing.offers)]
    return "\n".join(filter(None, lines))


@program.command(help=N_("List what a combatant can do. A scenario is started first."))
@file_argument("source", "SCENARIO-OR-SAVE")
@option("--for", "name", metavar="NAME", help=N_("As in this combatant's turn, not the present one."))
@option("--players", is_flag=True, help=N_("Only what the players may know."))
@json_option
@common_options
def offers(source: str, name: str | None, players: bool, as_json: bool) -> None:
    session = load_started_fight(find_file(source))
    who = combatant_for(session.state, name)
    listing = _for_players(session, who) if players else _for_gm(session.state, who)
    if as_json:
        say_json({"who": listing.name, "demand": listing.demand, "offers": list(map(_offer_json, listing.offers))})
    else:
        say(_listing_text(listing))
