"""Rank an actor's offers by a clause. Each gets points for its verb, its means and its target."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from tracker.fight.commands import Who
from tracker.fight.state import State
from tracker.rules.helping import condition_named
from tracker.rules.offers.likeliest import likeliest_targets, likeliest_zone
from tracker.rules.offers.listing import in_turn_of, offer_of, offers_of
from tracker.rules.offers.offer import Deed, Offer, Picks
from tracker.text.reader.features import NAMED, Features
from tracker.text.reader.fits import fits_of, is_helpful
from tracker.text.reader.scene import Scene
from tracker.text.reader.words import Word

# The points for a thing's own name.
THING = 4.5
# What is named in the words around a clause counts for this share.
_HINT = 0.3
# An item's name counts for this share towards the ability that spends it.
_SPENT = 0.7
# What a reading loses for a target on the wrong side or out of reach, and for an offer that the rules forbid.
_WRONG_SIDE = 2.0
_OUT_OF_REACH = 2.0
_FORBIDDEN = 0.6
# What a target loses when the words name another.
_UNNAMED = 1.0
# What a reading loses by differing from the words in its strikes or its aim.
_VARIANT = 1.2
_MOST_TARGETS = 3
# The deeds that a target, a zone or “again” can stand for, with no verb and no thing.
_VERBLESS = frozenset(("attack", "cast", "throw", "use", "give", "move"))
_FILLERS = frozenset(("and", "then", "me"))
# Two readings this close in points are both possible.
_CLOSE = 0.9


class RankedOption(NamedTuple):
    """One way to read a clause."""

    score: float
    offer: Offer
    picks: Picks
    # The points that the clause's own words gave for each part.
    verb_points: float = 0
    thing_points: float = 0
    target_points: float = 0

    @property
    def deed(self) -> Deed:
        return self.offer.deed

    @property
    def key(self) -> tuple[str, str]:
        return self.offer.deed, self.offer.means

    @property
    def evidence(self) -> float:
        """All the points that the clause's own words gave."""
        return self.verb_points + self.thing_points + max(0, self.target_points)

    @property
    def is_named(self) -> bool:
        """Whether the words say whom or where."""
        return self.target_points >= NAMED


def close_to(best: RankedOption, options: Sequence[RankedOption]) -> list[RankedOption]:
    """List the options that score about as well as this one, or better."""
    return [option for option in options if option.score > best.score - _CLOSE]


class _Aim(NamedTuple):
    """A target or a zone for an offer, with its points in all and those that the words gave."""

    score: float
    picks: Picks
    named: float = 0


class Ranker:
    """Ranks the offers that one actor has in one state."""

    def __init__(self, scene: Scene, state: State, actor: int) -> None:
        self.scene = scene
        self.state = state
        self.actor = state[actor]
        offers = offers_of(state, self.actor)
        # What is needless now is still what the words say. The GM is shown the rules' objection.
        listed = {(offer.deed, offer.means) for offer in offers}
        loaded = [key for key in self.actor.sheet.weapons if state.scenario.weapon[key].ammo]
        offers += [offer_of(state, self.actor, "reload", key) for key in loaded if ("reload", key) not in listed]
        if self.actor.in_cover:
            offers.append(offer_of(state, self.actor, "cover"))
        self._offers = [(offer, fits_of(offer)) for offer in offers]
        self._likeliest: dict[int, Who] = {}

    def features(self, words: Sequence[Word]) -> Features:
        return Features(words, self.scene, self.state, self.actor.id)

    def offer(self, deed: str) -> Offer:
        return next(offer for offer, _fits in self._offers if offer.deed == deed)

    def rank(
        self, said: Features, hints: Features, last: RankedOption | None = None, repeats: bool = False
    ) -> list[RankedOption]:
        """List the readings, best first. `last` is the latest aimed deed, which a clause that `repeats` does again."""
        options: list[RankedOption] = []
        if not any(word.cues or word.is_name or word.copy_number or word.describes for word in said.words):
            return options
        for place, (offer, fits) in enumerate(self._offers):
            verb = self._verb_points(offer, fits, said)
            thing = THING * self._sureness(offer, said)
            if not (verb or thing or offer.deed in _VERBLESS):
                continue
            hinted = THING * self._sureness(offer, hints)
            if offer.deed == "give" and not thing and "give" in said.cues and said.people and said.has_pronoun:
                # “I take out a medkit and hand it to Boris”.
                thing = _SPENT * hinted
            score = verb + thing + _HINT * hinted - place / 100
            if last and last.offer.means == offer.means and offer.means:
                is_same = last.offer.deed == offer.deed
                score += 4 if repeats and is_same else 0.3
            if not self._is_candidate(offer, said, verb, thing):
                continue
            if offer.bar and offer.bar.code != "no-actions":
                score -= _FORBIDDEN
            for aim in self._aims(offer, said, hints, last):
                option = RankedOption(score + aim.score, offer, aim.picks, verb, thing, aim.named)
                options += self._with_manner(option, said)
        return sorted(options, key=lambda option: -option.score)

    def _is_candidate(self, offer: Offer, said: Features, verb: float, thing: float) -> bool:
        match offer.deed:
            case "attack" | "cast":
                return bool(verb or thing or said.people or "again" in said.cues)
            case "throw" | "use":
                return bool(thing or verb >= 2 or "again" in said.cues)
            case "give":
                is_aimed = any(word.text in ("в", "на", "под", "к", "at", "on") for word in said.words)
                if thing and said.is_handed_over:
                    return True
                return bool(thing and verb and ("give" in said.cues or not is_aimed))
            case "move":
                return bool(verb or said.has_direction)
        return verb > 0

    def _sureness(self, offer: Offer, said: Features) -> float:
        if not said.things:
            return 0
        sureness = said.things.get(offer.means, 0)
        spent = self.state.scenario.ability[offer.means].spends if offer.deed == "cast" else None
        if spent and said.cues.isdisjoint(("give", "take-this", "throw")):
            # To use an item is to use the ability that spends it.
            return max(sureness, _SPENT * said.things.get(spent, 0))
        return sureness

    def _verb_points(self, offer: Offer, fits: dict[str, float], said: Features) -> float:
        """Score the best cue, and a little for each other one."""
        cues = said.cues
        points = [fits[cue] for cue in cues if cue in fits]
        best = max(points) + 0.1 * (len(points) - 1) if points else 0
        if offer.deed == "cover" and said.goes_behind and (cues & {"duck", "go"} or said.is_only_place):
            return max(best, 4.5)
        if offer.deed == "next" and "finished" in cues and sum(not word.cues & _FILLERS for word in said.words) == 1:
            return 6
        if offer.deed == "reload" and {"ammo", "refill"} <= cues and not said.people:
            return 5
        if offer.deed == "reload" and len(said.words) <= 4 and sum("refill" in word.cues for word in said.words) > 1:
            # «Вставляю новый».
            return 4
        if offer.deed == "reload" and said.is_put_into(offer.means):
            return 5
        if offer.deed == "act" and said.has_prop:
            is_handled = any(word.verb for word in said.words) or cues & {"shoot", "unarmed", "bash", "throw", "cut"}
            return best + 3 if best or is_handled else 0
        if offer.deed == "attack" and said.is_handiwork:
            return best - 5
        if offer.deed == "attack" and not best and cues & {"cut", "stab"} and offer.means not in said.things:
            # Nobody slashes with a gun, even at someone who is out of reach.
            return -1.5
        return best

    def _aims(self, offer: Offer, said: Features, hints: Features, last: RankedOption | None) -> list[_Aim]:
        if offer.deed == "move":
            aims = list(self._destinations(offer, said, hints))
        elif offer.deed == "throw" and not offer.needs_target:
            aims = list(self._cloud_zones(offer, said, hints))
        elif offer.needs_target:
            aims = list(self._targets(offer, said, hints, last))
        else:
            return [_Aim(0, Picks())]
        aims = sorted(aims, key=lambda aim: -aim.score)
        if offer.is_area:
            aims = self._widened_to_zones(offer, aims)
        return aims[:_MOST_TARGETS]

    def _zone_points(self, said: Features) -> dict[str, float]:
        """Score the zones that are named, and those of the combatants who are."""
        points = dict(said.zones)
        if not any(word.zones for word in said.words):
            for who, score in said.people.items():
                zone = self.state[who].sheet.zone
                if zone in self.scene.zones and who != self.actor.id:
                    points[zone] = max(points.get(zone, 0), 0.8 * score)
        return points

    def _destinations(self, offer: Offer, said: Features, hints: Features) -> Iterator[_Aim]:
        named = self._zone_points(said)
        hinted = self._zone_points(hints)
        if not said.zones and named.get(self.actor.sheet.zone or "", 0) >= max(named.values(), default=0):
            # To go at someone who is already here is no move.
            named = {}
        likeliest = likeliest_zone(offer)
        for zone in self.scene.zones:
            # The way back is ranked before the way there is supposed done.
            is_elsewhere = zone != self.actor.sheet.zone or "returns" in said.cues
            if is_elsewhere and (zone in offer.zones or zone in named):
                guess = _HINT * hinted.get(zone, 0) + 0.2 * (zone == likeliest)
                yield _Aim(named.get(zone, 0) + guess, Picks(zone=zone), named.get(zone, 0))
        if not self.scene.zones:
            yield _Aim(0, Picks())

    def _cloud_zones(self, offer: Offer, said: Features, hints: Features) -> Iterator[_Aim]:
        named = self._zone_points(said)
        hinted = self._zone_points(hints)
        here = self.actor.sheet.zone
        if here and said.cues & {"here", "self"}:
            named.setdefault(here, 2.5)
        # Smoke is likeliest where the author stands, and gas where most enemies do.
        likeliest = here
        scenario = self.state.scenario
        if condition_named(scenario, scenario.grenade[offer.means].effect or "").each_turn:
            crowds = Counter(self.state[who].sheet.zone for who in sorted(self.scene.seen - self.scene.friends))
            likeliest = max(self.scene.zones, key=lambda zone: (zone != here, crowds[zone]), default=here)
        for zone in self.scene.zones:
            # In “through the barn window” the zone is no goal by its grammar.
            is_mentioned = zone != here and any(zone in word.zones for word in said.words)
            guess = _HINT * hinted.get(zone, 0) + 0.1 * (zone == likeliest) + is_mentioned
            yield _Aim(named.get(zone, 0) + guess, Picks(zone=zone), named.get(zone, 0))

    def _targets(self, offer: Offer, said: Features, hints: Features, last: RankedOption | None) -> Iterator[_Aim]:
        if id(offer) not in self._likeliest:
            self._likeliest[id(offer)] = likeliest_targets(offer)
        for_friends = is_helpful(offer)
        legal = set(offer.targets)
        pool = {*legal, *said.people}
        if offer.deed in ("summon", "recall"):
            pool = legal
        same_side = (points for who, points in said.people.items() if (who in self.scene.friends) == for_friends)
        is_anyone_named = max(same_side, default=0) > NAMED
        speaks_of_another = said.has_pronoun or hints.has_pronoun or "friend" in said.cues
        is_own_ward = for_friends and not speaks_of_another and "protect" in fits_of(offer)
        likeliest = self._likeliest[id(offer)]
        for who in sorted(pool & self.scene.seen):
            named = said.people.get(who, 0)
            if (who in self.scene.friends) != for_friends and offer.deed != "delay":
                named -= _WRONG_SIDE
                if named <= 0 or who == self.actor.id:
                    continue
                if offer.deed == "attack" and (is_anyone_named or not said.is_struck(who)):
                    continue
            if who == self.actor.id and offer.deed == "give":
                continue
            score = named + _HINT * hints.people.get(who, 0) + 0.2 * (who in likeliest)
            score += (0.8 if said.has_pronoun else 0.4) * (who in hints.latest_enemies)
            if who == self.actor.id and is_own_ward:
                # A ward with nobody named is for oneself.
                score += 0.6
            if is_anyone_named and named <= 0:
                score -= _UNNAMED
            if last and who in last.picks.targets:
                score += -2 if "other" in said.cues else 0.5
            if said.has_pronoun and who != self.actor.id:
                score += 0.3 * (("her" if who in self.scene.women else "him") in said.cues)
            if who not in legal:
                score -= _OUT_OF_REACH
            if not self.state[who].standing and not for_friends:
                score -= 1
            yield _Aim(score, Picks((who,)), named)

    def _widened_to_zones(self, offer: Offer, aims: Sequence[_Aim]) -> list[_Aim]:
        """Widen each target to its zone. A grenade catches everyone there, and anything else one side."""
        widened = []
        for aim in aims[: _MOST_TARGETS * 2]:
            target = aim.picks.targets[0]
            crowd = [who for who in offer.crowds.get(self.state[target].sheet.zone or "", ()) if who in self.scene.seen]
            if offer.deed != "throw":
                crowd = [who for who in crowd if (who in self.scene.friends) == (target in self.scene.friends)]
            in_order = tuple(other.id for other in self.state.lineup() if other.id in crowd)
            widened.append(aim._replace(picks=Picks(in_order or (target,))))
            widened.append(aim._replace(score=aim.score - _VARIANT))
        best = {aim.picks: aim for aim in sorted(widened, key=lambda aim: aim.score)}
        return sorted(best.values(), key=lambda aim: -aim.score)

    def _with_manner(self, option: RankedOption, said: Features) -> list[RankedOption]:
        """Add the strikes, the aim or the amount that the words give, and the variants that they may have meant."""
        offer = option.offer
        picks = option.picks
        if offer.deed == "give":
            return [option._replace(picks=picks._replace(amount=min(said.count or 1, offer.most_given)))]
        if offer.deed != "attack":
            return [option]
        picks = picks._replace(flank="flank" in said.cues)
        spot = said.spot_on(self.state[picks.targets[0]]) if offer.can_aim else None
        if not (spot or said.count or "burst" in said.cues):
            return [option._replace(picks=picks)]
        most = offer.most_strikes
        shots = most if said.counts_bursts else said.count or most
        several = picks._replace(strikes=max(1, min(shots, most)))
        single = picks._replace(aim=spot)
        is_ranged = self.state.scenario.weapon[offer.means].range == "ranged"
        if "burst" in said.cues:
            manners = [several, picks._replace(strikes=max(1, most - 1)), single]
        elif said.count and is_ranged and not said.counts_times and not spot:
            manners = [several, single]
        elif said.count:
            manners = [single, several]
        else:
            manners = [single, picks]
        return [
            option._replace(score=option.score - _VARIANT * place, picks=manner)
            for place, manner in enumerate(dict.fromkeys(manners))
        ]


class Rankings:
    """Ranks words for the author or a companion, as at the start of that one's turn. Each ranking is made once."""

    def __init__(self, scene: Scene, state: State) -> None:
        self.scene = scene
        self._ranker_of = cache(lambda actor: Ranker(scene, in_turn_of(state, actor), actor))
        self._ranked: dict[object, tuple[Features, list[RankedOption]]] = {}

    def rank(
        self, actor: int, words: Sequence[Word], hints: Sequence[Word] = ()
    ) -> tuple[Features, list[RankedOption]]:
        key = (actor, tuple(words), tuple(hints))
        if key not in self._ranked:
            ranker = self._ranker_of(actor)
            said = ranker.features(tuple(words))
            self._ranked[key] = (said, ranker.rank(said, ranker.features(hints)))
        return self._ranked[key]

    def offer(self, actor: int, deed: Deed) -> Offer:
        return self._ranker_of(actor).offer(deed)

    def plain_option(self, actor: int, deed: Deed, score: float = 2) -> RankedOption:
        """Make an option with no target, for a deed that the sentence's shape implies."""
        return RankedOption(score, self.offer(actor, deed), Picks())
