"""A player's offers: what they are shown, the command that their picks stand for, and what a refusal may tell them."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from tracker.errors import CommandError, Malformed
from tracker.fight.commands import Command
from tracker.fight.definitions import Ability
from tracker.fight.spelling import printable
from tracker.fight.state import State
from tracker.rules.abilities import is_sheltered_from
from tracker.rules.decide import refusal_of
from tracker.rules.helping import is_for_friends
from tracker.rules.offers.choices import objection_to
from tracker.rules.offers.listing import DEEDS, in_turn_of, offers_of
from tracker.rules.offers.offer import Deed, Offer, Picks
from tracker.rules.offers.picking import NotOffered, command_for
from tracker.rules.step import ObjectionRefusal
from tracker.rules.upkeep import would_affect
from tracker.text.describe.offers import NamedOffer, NamedPicks, OfferNames
from tracker.text.language.i18n import _, speaking
from tracker.text.players.believed_state import believed_state, public_zone_name
from tracker.text.players.state_filter import StateFilter

T = TypeVar("T")
# The most characters in the text of an `act`, and in the name of a spot.
LONGEST_TEXT = 300
LONGEST_AIM = 40
# The deeds that tell nothing of a sheet.
_PLAIN_DEEDS: tuple[Deed, ...] = ("act", "next")


class TargetList(NamedTuple):
    """An offer's targets as a page lists them."""

    names: list[str]
    # Those that the list starts on.
    picked: tuple[str, ...]
    # Those whose cover would waste the deed.
    sheltered: list[str]
    # The friends whom a helping ability cannot reach, each with the reason.
    missing: list[tuple[str, str]]
    # Whether a friend among the targets is worth a warning.
    harms: bool


class PublicOffers:
    """The offers of one combatant at one moment, as its player may read them. Anyone else's combatant has none.

    With `in_own_turn` they are as they would be in its present or next turn, which is what a plan is made from.
    """

    def __init__(self, state_filter: StateFilter, state: State, who: int, language: str, in_own_turn: bool) -> None:
        self._filter = state_filter
        self._real = state
        self._who = who
        self._language = language
        self._in_own_turn = in_own_turn
        with speaking(language):
            self._believed = believed_state(state_filter, state, who)
            if in_own_turn:
                self._believed = in_turn_of(self._believed, who)
            self._names = self._offer_names()
        self._offers = offers_of(self._believed, self._believed[who], self._deeds())

    def _deeds(self) -> tuple[Deed, ...]:
        actor = self._real[self._who]
        if self._believed[self._who].removed or not self._real.belongs_to_player(actor):
            return ()
        return DEEDS if self._filter.is_own(self._real, actor) else _PLAIN_DEEDS

    def _offer_names(self) -> OfferNames:
        scenario = self._real.scenario
        abilities = {key: Ability(name=ability.name) for key, ability in scenario.ability.items()}
        masked = replace(self._filter.public_scenario(scenario), ability=self._filter.mask_all_texts(abilities))
        return OfferNames(
            replace(self._believed, scenario=masked), self._filter.mask_text, self._zone_name, cites_rules=False
        )

    def _zone_name(self, zone: str) -> str:
        # A zone that is off the map gets this far only if one of the players' own stands in it.
        return public_zone_name(self._filter, self._real, zone) or self._filter.mask_text(zone)

    @cached_property
    def offers(self) -> list[NamedOffer]:
        with speaking(self._language):
            return [self._named(offer) for offer in self._offers]

    def _named(self, offer: Offer) -> NamedOffer:
        named = self._names.named(offer)._replace(passengers=tuple(self._passengers(offer)))
        likeliest = named.likeliest
        if likeliest is not None and not _stand_together(likeliest.targets, named.crowds):
            likeliest = likeliest._replace(targets=likeliest.targets[:1])
        return named._replace(likeliest=likeliest, is_area=bool(named.crowds))

    def target_list(self, named: NamedOffer) -> TargetList:
        """List an open offer's targets: the likeliest first, and for help, friends before enemies."""
        state = self._believed
        offer = self._offers[self.offers.index(named)]
        targets = [state[who] for who in offer.targets]
        picked = named.likeliest.targets if named.likeliest else ()
        sheltered = list(named.sheltered)
        missing = []
        harms = offer.deed in ("attack", "throw")
        if offer.deed == "throw":
            sheltered = [target.name for target in targets if target.in_cover]
        if offer.deed == "cast":
            ability = state.scenario.ability[offer.means]
            harms = ability.is_attack and not is_for_friends(state.scenario, ability)
            others = (target for target in targets if target.id != self._who)
            sheltered = [target.name for target in others if is_sheltered_from(target, ability)]
            if is_for_friends(state.scenario, ability) and ability.range != "self" and not ability.only_summons:
                friends = offer.friends
                targets.sort(key=lambda target: (target.id not in friends, not would_affect(target, ability)))
                missing = self._friends_out_of_reach(offer)
                is_needed = any(would_affect(target, ability) for target in targets if target.name in picked)
                if not is_needed and len(targets) > 1:
                    picked = ()
        if harms and picked:
            # A blast fills its zone, unless the player says otherwise.
            picked = next((crowd for crowd in named.crowds.values() if picked[0] in crowd), picked)
        names = sorted((target.name for target in targets), key=lambda name: name not in picked)
        return TargetList(names, picked, sheltered, missing, harms)

    def _friends_out_of_reach(self, offer: Offer) -> list[tuple[str, str]]:
        state = self._believed
        missing = []
        for other in state.lineup():
            objection = objection_to(state, offer.actor, offer.deed, offer.means, other)
            if objection and other.in_play and state.team(other) == state.team(offer.actor):
                with speaking(self._language):
                    missing.append((other.name, self._names.reason(objection)))
        return missing

    def _passengers(self, offer: Offer) -> dict[str, int]:
        """Map the names of those whom a player may take along. Dragging off an enemy who stands is the GM's call."""
        state = self._believed
        team = state.team(offer.actor)
        others = (state[who] for who in offer.passengers)
        return {other.name: other.id for other in others if not other.standing or state.team(other) == team}

    @property
    def demand(self) -> str | None:
        """What the combatant's panic demands of it."""
        if not self._offers:
            return None
        with speaking(self._language):
            return self._names.demand(self._believed[self._who])

    def command(self, key: str, picks: NamedPicks) -> Command:
        """Build the command for the offer with this key. Raises CommandError, in words that the player may read.

        Unless it is for a plan, the real rules have accepted it as things stand.
        """
        with speaking(self._language):
            offer = _chosen({named.key: offer for named, offer in zip(self.offers, self._offers, strict=True)}, key)
            if offer.objection:
                raise CommandError(offer.objection.code, self._names.reason(offer.objection))
            real_picks = self._picks(offer, picks)
            command = command_for(offer, real_picks)
            if not _stand_together(real_picks.targets, offer.crowds):
                raise CommandError("scattered", _("Choose targets who stand in one zone, or a single target."))
        if self._in_own_turn:
            return command
        # In a hidden one's turn the players believe that the next has begun.
        is_early = self._believed.active == self._who != self._real.active
        if is_early or refusal_of(self._real, command):
            raise self._plain_refusal()
        return command

    def refusal(self, command: Command) -> CommandError:
        """Return what the player may read of the refusal of their command, such as a plan whose time has come.

        It is the objection that they could have foreseen. With none, the cause is secret and is not told.
        """
        actor = command.by if command.by is not None else self._believed.active
        refusal = refusal_of(self._believed, command) if self._offers and actor == self._who else None
        if not isinstance(refusal, ObjectionRefusal):
            return self._plain_refusal()
        objection = refusal.objection
        if objection.code == "no-way" or (objection.who is not None and self._believed[objection.who].removed):
            return self._plain_refusal()
        with speaking(self._language):
            return CommandError(objection.code, self._names.reason(objection))

    def _plain_refusal(self) -> CommandError:
        with speaking(self._language):
            return CommandError("not-now", _("That cannot be done just now. Try something else, or ask the GM."))

    def _spot(self, aim: str | None) -> str | None:
        """Return the spot that a player means. They read a weak spot's name through the mask."""
        if aim is None:
            return None
        for combatant in self._real.roster:
            for spot in combatant.known_spots:
                if self._filter.mask_text(spot) == aim:
                    return spot
        return _one_line(aim, LONGEST_AIM)

    def _picks(self, offer: Offer, picks: NamedPicks) -> Picks:
        targets = {self._believed[who].name: who for who in offer.targets}
        zones = {self._zone_name(zone): zone for zone in (*offer.zones, *offer.crowds)}
        return Picks(
            tuple(_chosen(targets, name) for name in picks.targets),
            None if picks.zone is None else _chosen(zones, picks.zone),
            picks.strikes,
            picks.rolls,
            self._spot(picks.aim),
            picks.flank,
            None if picks.taking is None else _chosen(self._passengers(offer), picks.taking),
            picks.amount,
            _one_line(picks.text, LONGEST_TEXT),
        )


def _stand_together(targets: tuple[T, ...], crowds: Mapping[str, tuple[T, ...]]) -> bool:
    """Tell whether one blast can cover these targets. How far it reaches beyond a zone is the GM's call."""
    return len(targets) <= 1 or any(set(crowd).issuperset(targets) for crowd in crowds.values())


def _chosen(by_name: Mapping[str, T], name: str) -> T:
    if name not in by_name:
        raise NotOffered
    return by_name[name]


def _one_line(text: str, longest: int) -> str:
    line = printable(" ".join(text.split()))
    if len(line) > longest:
        raise Malformed(_("That is too long. Keep it to {most} characters.").format(most=longest), "too-long")
    return line
