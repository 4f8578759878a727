"""The menu's rows that come from the offers: what a combatant can do, and what the actor can do to it."""

from collections.abc import Callable
from functools import partial

from tracker.fight import commands as c
from tracker.fight.state import Combatant
from tracker.rules.helping import is_for_friends
from tracker.rules.offers.choices import objection_to
from tracker.rules.offers.likeliest import likeliest_targets
from tracker.rules.offers.listing import offers_of
from tracker.rules.offers.offer import Deed, Offer
from tracker.text.describe.offers import OfferNames
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label, item_label, weapon_label
from tracker.ui.panels.menu import MenuEntry
from tracker.ui.router.mode import Mode
from tracker.ui.table.forms.attack import last_attack
from tracker.ui.table.forms.by_command import FORMS
from tracker.ui.table.forms.guesses import next_zone
from tracker.ui.table.menu.entry import action_entry
from tracker.ui.table.registry import TableParts

# The most wanted first. Giving, and holding a reflex back, are among the GM's own actions.
_OWN_DEEDS: tuple[Deed, ...] = (
    "attack",
    "cast",
    "throw",
    "move",
    "reload",
    "cover",
    "uncover",
    "next",
    "act",
    "ready",
    "delay",
    "summon",
    "recall",
    "use",
)


class DeedRows:
    """Makes rows of one actor's offers. Each opens the deed's usual form, filled in."""

    def __init__(self, table: TableParts, actor: Combatant) -> None:
        self._table = table
        self._context = table.context()
        self._state = self._context.state
        self._actor = actor
        self._by = self._context.by(actor)

    def own(self) -> list[MenuEntry]:
        """List the actor's deeds, those that the rules forbid included."""
        rows = []
        last_resorts = []
        for deed in _OWN_DEEDS:
            offers = self._offers(deed)
            if deed == "attack":
                # Bare hands come after everything else, unless there is no weapon.
                weapons = [offer for offer in offers if offer.means in self._actor.sheet.weapons] or offers
                rows += [self._attack(offer) for offer in weapons]
                last_resorts = [self._attack(offer) for offer in offers if offer not in weapons]
            elif deed == "throw":
                rows += [self._throw(offer) for offer in offers]
            elif deed == "cast":
                rows += self._abilities(offers)
            elif offers:
                best = min(offers, key=lambda offer: not offer.is_open)
                rows.append(action_entry(self._table, deed)._replace(why_not=self._why_not(best)))
        return [*rows, *last_resorts]

    def aimed_at(self, target: Combatant) -> list[MenuEntry]:
        """List what the actor can do to another. Nothing that harms is listed for a friend."""
        is_friend = self._is_friend(target)
        abilities = self._abilities([offer for offer in self._offers("cast") if self._suits(offer, is_friend)], target)
        if is_friend:
            return [*abilities, *self._moves(target), *self._gifts(target)]
        if not target.in_play:
            return self._moves(target)
        attacks = [self._attack(offer, target) for offer in self._offers("attack")]
        throws = [self._throw(offer, target) for offer in self._offers("throw")]
        return [*attacks, *abilities, *throws, *self._moves(target)]

    def _offers(self, deed: Deed) -> list[Offer]:
        return offers_of(self._state, self._actor, (deed,))

    def _is_friend(self, other: Combatant) -> bool:
        return self._state.team(other) == self._state.team(self._actor)

    def _suits(self, offer: Offer, is_friend: bool) -> bool:
        """Whether an ability is one for a friend, or one for an enemy."""
        ability = self._state.scenario.ability[offer.means]
        if ability.range == "self" or ability.only_summons:
            return False
        return is_for_friends(self._state.scenario, ability) == is_friend

    def _why_not(self, offer: Offer, target: Combatant | None = None) -> str:
        if target is None:
            objection = offer.objection
        else:
            objection = offer.bar or objection_to(self._state, self._actor, offer.deed, offer.means, target)
        return "" if objection is None else OfferNames(self._state).reason(objection)

    def _form_row(self, label: str, form: Callable[[], Mode], action_id: str = "", why_not: str = "") -> MenuEntry:
        return MenuEntry(label, lambda: self._table.open(form()), action_id, why_not=why_not)

    def _filled(self, command: c.Command) -> Callable[[], Mode]:
        return partial(FORMS[type(command)], self._context, command)

    def _attack(self, offer: Offer, target: Combatant | None = None) -> MenuEntry:
        if target is None:
            last = last_attack(self._context, self._actor.id)
            targets = likeliest_targets(offer, last=last.fact.targets if last else ())
        else:
            targets = (target.id,)
        label = _("Attack: {means}").format(means=weapon_label(self._state.scenario, offer.means))
        form = self._filled(c.Attack(targets, offer.means, by=self._by))
        return self._form_row(label, form, "attack", self._why_not(offer, target))

    def _throw(self, offer: Offer, target: Combatant | None = None) -> MenuEntry:
        targets = likeliest_targets(offer) if target is None else self._enemies_beside(target)
        label = _("Throw: {means}").format(means=item_label(self._state.scenario, offer.means))
        form = self._filled(c.Throw(offer.means, targets, by=self._by))
        return self._form_row(label, form, "throw", self._why_not(offer, target))

    def _enemies_beside(self, target: Combatant) -> c.Who:
        """List the target, and the actor's other enemies in its zone."""
        zone = target.sheet.zone
        if zone is None:
            return (target.id,)
        near = [other for other in self._state.lineup() if other.in_play and other.sheet.zone == zone]
        return tuple(other.id for other in near if not self._is_friend(other))

    def _abilities(self, offers: list[Offer], target: Combatant | None = None) -> list[MenuEntry]:
        """Make one row for all the abilities, since their form is a numbered list of them."""
        if not offers:
            return []
        shown = [offer for offer in offers if not self._why_not(offer, target)] or offers
        names = ", ".join(ability_label(self._state.scenario, offer.means) for offer in shown)
        form = partial(FORMS[c.Cast], self._context, ability=shown[0].means)
        return [self._form_row(_("Ability: {name}").format(name=names), form, "cast", self._why_not(shown[0], target))]

    def _moves(self, target: Combatant) -> list[MenuEntry]:
        """List going to the target's zone, or carrying the target off."""
        (move,) = self._offers("move")
        zone = target.sheet.zone
        if not move.is_open:
            return []
        if zone in move.zones:
            label = _("Go there: {zone}").format(zone=zone)
            return [self._form_row(label, self._filled(c.Move(zone=zone, by=self._by)))]
        if target.id in move.passengers and not target.standing:
            carry = c.Move(zone=next_zone(self._state, self._actor), taking=target.id, by=self._by)
            return [self._form_row(_("Take along"), self._filled(carry))]
        return []

    def _gifts(self, friend: Combatant) -> list[MenuEntry]:
        if not any(offer.is_open and friend.id in offer.targets for offer in self._offers("give")):
            return []
        label = _("Hand something to {name}").format(name=friend.noun)
        return [self._form_row(label, self._filled(c.Give("", self._actor.id, friend.id)))]
