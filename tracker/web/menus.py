"""Lay a combatant's offers out as a phone's menu: which come first, and what each tile says."""

from collections.abc import Mapping
from typing import NamedTuple

from tracker.fight.state import Combatant, State
from tracker.session.players.deed_menus import DeedMenu
from tracker.text.describe.offers import NamedOffer
from tracker.text.describe.standings import Standing
from tracker.text.language.i18n import N_, _
from tracker.text.language.labels import ability_label, signed, weapon_label
from tracker.text.players.public_offers import PublicOffers, TargetList
from tracker.text.players.view import PlayersView
from tracker.web.own_sheet import what_it_does

_RARE_DEEDS = ("ready", "recall", "give", "hold", "release", "delay")
_DEEDS_THAT_GO_FIRST = ("attack", "cast", "throw", "move", "reload", "summon", "recall")

_DESCRIPTIONS = {
    "cover": N_(
        "Cover stops shots and grenades, but not blows or a shot from the flank. "
        "After you attack, shots can hit you until your next turn. Moving leaves cover."
    ),
    "uncover": N_("Shots and grenades will reach you again."),
}


class Tile(NamedTuple):
    """An open offer, with what its player should know before choosing it."""

    offer: NamedOffer
    # The modifier of its roll, and what is left of its means.
    facts: list[str]
    description: str
    targets: TargetList


class TileGroup(NamedTuple):
    """The offers of one screen. The closed ones are listed by reason, as their titles and that reason."""

    tiles: list[Tile]
    closed: list[tuple[str, str]]


class MenuView(NamedTuple):
    """All that the template of a menu needs."""

    menu: DeedMenu
    actor: Standing
    demand: str | None
    common: TileGroup
    rare: TileGroup
    # Whether anything that costs an action is open, so that ending the turn would waste it.
    has_more_to_do: bool
    # Everyone in sight, by name.
    standings: Mapping[str, Standing]

    def spots_for(self, offer: NamedOffer) -> list[str]:
        """List what to aim at: the weak spots that have been found on the offer's targets, and then the usual ones."""
        found = [spot for name in offer.targets if name in self.standings for spot in self.standings[name].spots]
        return list(dict.fromkeys([*found, _("head"), _("arm"), _("leg"), _("eye"), _("heart")]))


def _closed(offers: list[NamedOffer]) -> list[tuple[str, str]]:
    titles_by_reason: dict[str, list[str]] = {}
    for offer in offers:
        if offer.why_not is not None:
            titles_by_reason.setdefault(offer.why_not, []).append(offer.title)
    return [(" · ".join(titles), reason) for reason, titles in titles_by_reason.items()]


def _reaches_no_enemy(offer: NamedOffer, own_names: set[str]) -> bool:
    is_open_attack = offer.deed == "attack" and offer.why_not is None
    return is_open_attack and own_names.issuperset(offer.targets) and not offer.required


def _sorted_offers(offers: list[NamedOffer], own_names: set[str]) -> tuple[list[NamedOffer], list[NamedOffer]]:
    """Part offers into the common ones and those behind “More”.

    An attack that can reach only the players' own is dimmed among the first. Among the second, its tile says so.
    """
    common = []
    rare = []
    for offer in offers:
        if offer.deed in _RARE_DEEDS:
            rare.append(offer)
        elif _reaches_no_enemy(offer, own_names):
            common.append(offer._replace(why_not=_("No enemy is within reach. Move closer.")))
            rare.append(offer)
        else:
            common.append(offer)
    return common, rare


class _TileMaker:
    """Makes the tiles of one combatant."""

    def __init__(self, view: PlayersView, state: State, actor: Combatant, offers: PublicOffers, own: set[str]) -> None:
        self._offers = offers
        self._own_names = own
        self._view = view
        self._state = state
        self._actor = actor
        self._modifiers = {"attack": dict(view.attacks(actor.id)), "cast": dict(view.checks(actor.id))}
        keys = {
            "reload": actor.sheet.arsenal,
            "attack": actor.sheet.arsenal,
            "cast": state.abilities(actor),
            "throw": actor.sheet.grenades,
            "use": state.protocols(actor),
            "give": actor.sheet.artifacts,
        }
        # An offer has its key as the players read it.
        self._real_keys = {(deed, view.words(key)): key for deed in keys for key in keys[deed]}

    def tile(self, offer: NamedOffer) -> Tile:
        key = self._real_keys.get((offer.deed, offer.means))
        targets = self._offers.target_list(offer)
        if offer.deed in _DESCRIPTIONS:
            return Tile(offer, [], _(_DESCRIPTIONS[offer.deed]), targets)
        if key is None:
            return Tile(offer, [], "", targets)
        if offer.deed == "give":
            return Tile(offer, [_("an artifact")], "", targets)
        if offer.deed == "reload":
            return Tile(offer, self._supplies(offer.deed, key), "", targets)
        description = self._view.words(what_it_does(self._state, self._actor, offer.deed, key))
        facts = [*self._roll(offer.deed, key), *self._supplies(offer.deed, key)]
        if _reaches_no_enemy(offer, self._own_names):
            facts.insert(0, _("only at your own side"))
        return Tile(offer, facts, description, targets)

    def _roll(self, deed: str, key: str) -> list[str]:
        if deed not in self._modifiers:
            return []
        label_of = weapon_label if deed == "attack" else ability_label
        modifier = self._modifiers[deed].get(self._view.words(label_of(self._state.scenario, key)))
        return [] if modifier is None else [f"d20\u00a0{signed(modifier)}"]

    def _supplies(self, deed: str, key: str) -> list[str]:
        state = self._state
        actor = self._actor
        if deed in ("attack", "reload") and state.ammo(actor, key) is not None:
            weapon = state.scenario.weapon[key]
            template = _("ammo {left}/{full}") if weapon.nature == "physical" else _("charges {left}/{full}")
            text = template.format(left=state.ammo(actor, key), full=weapon.ammo)
            return [text.replace(" ", "\u00a0")]
        if deed == "cast" and state.uses_left(actor, key) is not None:
            return [f"{state.uses_left(actor, key)}/{state.scenario.ability[key].uses}"]
        if deed == "throw":
            return [f"×{actor.items.get(key, 0)}"]
        return []

    def group(self, offers: list[NamedOffer]) -> TileGroup:
        return TileGroup([self.tile(offer) for offer in offers if offer.why_not is None], _closed(offers))


def menu_view(
    view: PlayersView, state: State, menu: DeedMenu, offers: PublicOffers, standings: Mapping[int, Standing]
) -> MenuView:
    """Lay out a menu. Ending the turn and a deed in one's own words have buttons of their own."""
    listed = [offer for offer in offers.offers if offer.deed not in ("act", "next")]
    if menu.timing == "first":
        listed = [offer for offer in listed if offer.deed in _DEEDS_THAT_GO_FIRST]
    own_names = {standing.name for standing in standings.values() if standing.is_own}
    tiles = _TileMaker(view, state, state[menu.who], offers, own_names)
    common, rare = _sorted_offers(listed, own_names)
    return MenuView(
        menu,
        standings[menu.who],
        offers.demand,
        common=tiles.group(common),
        rare=tiles.group(rare),
        has_more_to_do=any(offer.actions and offer.why_not is None for offer in listed),
        standings={standing.name: standing for standing in standings.values()},
    )
