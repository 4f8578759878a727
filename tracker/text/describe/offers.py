"""Put offers into words and names, with no odds, and read back what was picked by name."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from tracker.fight.kinds import Rolls
from tracker.fight.objections import objection_text
from tracker.fight.state import Combatant, State
from tracker.rules.bans import hysteria_target
from tracker.rules.offers.likeliest import likeliest_picks
from tracker.rules.offers.offer import Deed, Offer, Picks
from tracker.rules.step import Objection
from tracker.text.language.i18n import N_, _, ngettext
from tracker.text.language.labels import ability_label, effect_label, item_label, weapon_label
from tracker.text.language.translation import translated
from tracker.text.render.spans import capital

_TITLES: dict[Deed, str] = {
    "attack": N_("Attack: {means}"),
    "throw": N_("Throw: {means}"),
    "move": N_("Move somewhere"),
    "cover": N_("Take cover"),
    "uncover": N_("Leave cover"),
    "reload": N_("Reload: {means}"),
    "ready": N_("Ready an action"),
    "summon": N_("Summon a companion"),
    "recall": N_("Recall a companion"),
    "use": N_("Start a protocol: {means}"),
    "give": N_("Hand over: {means}"),
    "act": N_("Do something else"),
    "delay": N_("Delay the turn"),
    "next": N_("End the turn"),
}
_REFLEX_TITLES = {
    ("hold", "blink"): N_("Try not to blink"),
    ("hold", "breath"): N_("Hold your breath"),
    ("hold", "move"): N_("Keep still"),
    ("release", "blink"): N_("Blink again"),
    ("release", "breath"): N_("Breathe again"),
    ("release", "move"): N_("Stop keeping still"),
}


class NamedPicks(NamedTuple):
    """`Picks`, with a name for each combatant and zone."""

    targets: tuple[str, ...] = ()
    zone: str | None = None
    strikes: int = 1
    rolls: Rolls | None = None
    aim: str | None = None
    flank: bool = False
    taking: str | None = None
    amount: int = 1
    text: str = ""


class NamedOffer(NamedTuple):
    """An `Offer` as it is read. It has no ids, since they would count the hidden."""

    deed: Deed
    means: str
    title: str
    actions: int
    cost: str
    # The objection's code and its words, if the offer is closed.
    code: str | None
    why_not: str | None
    targets: tuple[str, ...]
    friends: tuple[str, ...]
    is_area: bool
    required: tuple[str, ...]
    zones: dict[str, int]
    crowds: dict[str, tuple[str, ...]]
    passengers: tuple[str, ...]
    most_strikes: int
    can_aim: bool
    sheltered: tuple[str, ...]
    most_given: int
    # None if the offer is closed.
    likeliest: NamedPicks | None

    @property
    def key(self) -> str:
        """What tells it from the same combatant's other offers."""
        return f"{self.deed}:{self.means}" if self.means else self.deed


def cost_text(actions: int) -> str:
    if not actions:
        return _("free")
    return ngettext("{count} action", "{count} actions", actions).format(count=actions)


def reflex_title(deed: str, reflex: str) -> str:
    return _(_REFLEX_TITLES[deed, reflex])


class OfferNames(NamedTuple):
    """The names in which offers are read: those of `state`, with keys and zones changed as the players need."""

    state: State
    key_of: Callable[[str], str] = str
    zone_of: Callable[[str], str] = str
    # Players have no rulebook in which to look a number up.
    cites_rules: bool = True

    def named(self, offer: Offer) -> NamedOffer:
        objection = offer.objection
        return NamedOffer(
            deed=offer.deed,
            means=offer.means and self.key_of(offer.means),
            title=self._title(offer),
            actions=offer.actions,
            cost=cost_text(offer.actions),
            code=objection.code if objection else None,
            why_not=self._why_not(offer),
            targets=self._names(offer.targets),
            friends=self._names(offer.friends),
            is_area=offer.is_area,
            required=self._names(offer.required),
            zones={self.zone_of(zone): cost for zone, cost in offer.zones.items()},
            crowds={self.zone_of(zone): self._names(crowd) for zone, crowd in offer.crowds.items()},
            passengers=self._names(offer.passengers),
            most_strikes=offer.most_strikes,
            can_aim=offer.can_aim,
            sheltered=self._names(offer.sheltered),
            most_given=offer.most_given,
            likeliest=None if objection else self._named_picks(likeliest_picks(offer)),
        )

    def _why_not(self, offer: Offer) -> str | None:
        objection = offer.objection
        if objection is None:
            return None
        readied = offer.actor.readied + offer.actor.readied_auxiliary
        if objection.code == "not-your-turn" and 0 < readied < offer.actions:
            return _("It takes {cost}, more than you have readied").format(cost=cost_text(offer.actions))
        if objection.code == "not-your-turn" and readied:
            return _("Only in your own turn")
        return self.reason(objection)

    def reason(self, objection: Objection) -> str:
        if objection.code == "self-attack":
            return _("There is nobody to aim it at")
        thing = objection.thing
        if thing is not None:
            thing = self.zone_of(thing) if objection.code == "no-way" else self.key_of(thing)
        text = objection_text(self.state, objection.code, objection.who, thing)
        return translated(text if self.cites_rules else str(text.values["reason"]))

    def demand(self, actor: Combatant) -> str | None:
        """Say what the actor's panic demands of it, if it is in one."""
        if actor.has("paralysed"):
            return _("Paralysed by fear: you can neither act nor defend yourself.")
        if actor.has("fleeing"):
            return _("Fleeing: you can only run away.")
        if not actor.has("hysteria"):
            return None
        source = hysteria_target(self.state, actor)
        if source is None:
            return _("Hysteria: you can only move, or attack what frightened you.")
        return _("Hysteria: you can only move, or attack {source}.").format(source=source.noun)

    def _title(self, offer: Offer) -> str:
        scenario = self.state.scenario
        key = offer.means and self.key_of(offer.means)
        if offer.deed == "cast":
            return capital(ability_label(scenario, key))
        if offer.deed in ("hold", "release"):
            return reflex_title(offer.deed, offer.means)
        if offer.deed == "use":
            means = effect_label(scenario, key)
        elif offer.deed != "throw" and offer.means in offer.actor.sheet.arsenal:
            means = weapon_label(scenario, key)
        else:
            means = key and item_label(scenario, key)
        return _(_TITLES[offer.deed]).format(means=means)

    def _names(self, ids: Iterable[int]) -> tuple[str, ...]:
        roster = self.state.roster
        return tuple([roster[who].sheet.name for who in ids])

    def _named_picks(self, picks: Picks) -> NamedPicks:
        zone = None if picks.zone is None else self.zone_of(picks.zone)
        return NamedPicks(self._names(picks.targets), zone)
