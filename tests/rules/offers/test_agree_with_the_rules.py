"""Every choice within an open offer is accepted by the rules, and every deed that they accept is within an offer.

The second half is about a combatant's own deeds. These are the GM's, and are not offered:

- a short move, a modifier, a named defence, a protocol's own speed, and a move to a zone that no map or sheet names;
- cover for one who could not move or act freely, and handing something over out of turn or taking it from another;
- what changes nothing: reloading a full weapon, taking cover in cover, holding what is held.

Some deeds can be given in two ways, and are offered in one: a cloud is aimed at one zone and not at those in it, and a
move within a zone names no zone.
"""

from itertools import product
from random import Random

import pytest

from tests.generators import play_randomly, random_scenario
from tests.support import Fight
from tracker.dice import NoDice
from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.fight.kinds import REFLEXES
from tracker.rules.decide import decide, refusal_of
from tracker.rules.offers.likeliest import likeliest_picks
from tracker.rules.offers.listing import in_turn_of, offers_of
from tracker.rules.offers.offer import Picks
from tracker.rules.offers.picking import command_for
from tracker.rules.zones import zones_in

MORE_LINES = (
    "effect {who} hysteria",
    "effect {who} paralysed turns 1",
    "fear all of {who} dice 1 2 1 2 1 2 1 2 1 2 1 2 1 2",
    "fear all of {who} mod -20",
    "ready",
    "ready",
    "attack {who} x3",
    "set {who} actions_left=0",
)
SEEDS = range(12)


def moments(seed):
    """Yield a state and a combatant: the active one, any who is ready, and another both as it is and in its turn."""
    random = Random(seed)
    fight = Fight("" if seed % 6 == 0 else "start", scenario=random_scenario(random), seed=seed)
    for burst in range(8):
        state = play_randomly(random, fight.session, 5, MORE_LINES * 3).state
        if burst == 7 and state.started:
            state = fight.play("end").state
        other = random.choice(state.everyone())
        for actor in state.everyone():
            if actor.id in (state.active, other.id) or actor.readied:
                yield state, actor
        later = in_turn_of(state, other.id)
        yield later, later[other.id]


def every_pick(offer, random):
    """List every choice within an offer. Of an area's sets of targets it takes a few."""
    targets = [(who,) for who in offer.targets] if offer.needs_target else [()]
    if offer.is_area:
        targets += [offer.targets, random.sample(offer.targets, random.randint(1, len(offer.targets)))]
        targets = [tuple(dict.fromkeys((*some, *offer.required))) for some in targets]
    picks = [Picks(some) for some in targets]
    if offer.deed == "move":
        picks = [Picks(zone=zone, taking=who) for zone in (None, *offer.zones) for who in (None, *offer.passengers)]
    elif offer.zones:
        picks = [Picks(zone=zone) for zone in offer.zones]
    picks += [Picks(zone=zone) for zone in offer.crowds]
    likeliest = likeliest_picks(offer)
    if likeliest.targets or not offer.needs_target:
        picks.append(likeliest)
    manners = [{"strikes": offer.most_strikes, "amount": offer.most_given}]
    if offer.deed == "attack":
        manners.append({"flank": True, "rolls": "once", "aim": "eye" if offer.can_aim else None})
    text = "waves" if offer.deed == "act" else ""
    return [pick._replace(text=text, **manner) for pick in picks for manner in manners]


def actions_left(combatant):
    return combatant.actions + combatant.auxiliary + combatant.readied + combatant.readied_auxiliary


@pytest.mark.parametrize("seed", SEEDS)
def test_every_choice_within_an_open_offer_is_accepted(seed):
    random = Random(seed)
    for state, actor in moments(seed):
        for offer in filter(lambda offer: offer.is_open, offers_of(state, actor)):
            for picks in every_pick(offer, random):
                command = command_for(offer, picks)
                assert refusal_of(state, command) is None, (offer, picks)
                if offer.deed in ("move", "recall", "reload", "give", "cover") and not state.air:
                    paid = actions_left(actor) - actions_left(decide(state, command, NoDice())[actor.id])
                    assert offer.actions <= paid == offer.actions_for(picks), (offer, picks)


def every_deed(state, actor, random):
    """Yield deeds, legal or not, without asking the offers: each as a verb, a means, picks and a command."""
    me = actor.id
    by = None if me == state.active else me
    scenario = state.scenario
    ids = [other.id for other in state.everyone()]
    sets = [(who,) for who in ids] + [tuple(random.sample(ids, 2)) for _pair in range(3)]
    zones = zones_in(state)
    for key, targets in product((*actor.sheet.arsenal, "gun"), sets):
        for strikes, aim in ((1, None), (random.randint(1, 4), random.choice([None, "eye"]))):
            picks = Picks(targets, strikes=strikes, aim=aim)
            yield "attack", key, picks, c.Attack(targets, key, strikes, aim=aim, by=by)
    for key, targets in product(scenario.ability, sets):
        yield "cast", key, Picks(targets), c.Cast(key, () if targets == (me,) else targets, by=by)
    for key in actor.sheet.grenades:
        if scenario.grenade[key].kind == "cloud":
            yield from (("throw", key, Picks(zone=zone), c.Throw(key, (), zone, by=by)) for zone in zones)
        else:
            yield from (("throw", key, Picks(targets), c.Throw(key, targets, by=by)) for targets in sets)
    for zone, who in product((None, *(zone for zone in zones if zone != actor.sheet.zone)), (None, *ids)):
        yield "move", "", Picks(zone=zone, taking=who), c.Move(None, zone, who, by=by)
    yield from (("reload", key, Picks(), c.Reload(key, by=by)) for key, shots in actor.shots_fired.items() if shots)
    yield "ready", "", Picks(), c.Ready(by=by)
    yield "act", "", Picks(text="waves"), c.Act("waves", by=by)
    yield from (("use", key, Picks(), c.Use(me, key)) for key in state.protocols(actor))
    for reflex in REFLEXES:
        yield "release", reflex, Picks(), c.Release((me,), (reflex,))
        if reflex not in actor.holds:
            yield "hold", reflex, Picks(), c.Hold((me,), (reflex,))
    for who in ids:
        yield "summon", "", Picks((who,)), c.Summon(who, by=by)
        yield "recall", "", Picks((who,)), c.Recall(who, by=by)
    if me != state.active:
        return
    yield "next", "", Picks(), c.Next()
    if actor.standing and not actor.effects:
        yield "uncover" if actor.in_cover else "cover", "", Picks(), c.Cover((me,), not actor.in_cover)
    for who in ids:
        yield "delay", "", Picks((who,)), c.Delay(who)
        for key in (*actor.sheet.weapons, *actor.items, *actor.sheet.artifacts):
            amount = random.randint(1, 2)
            yield "give", key, Picks((who,), amount=amount), c.Give(key, me, who, amount)


def offered_command(offer, picks):
    try:
        return offer and command_for(offer, picks)
    except CommandError:
        return None


@pytest.mark.parametrize("seed", SEEDS)
def test_a_deed_is_within_an_open_offer_just_when_the_rules_accept_it(seed):
    random = Random(seed)
    for state, actor in moments(seed):
        offers = {(offer.deed, offer.means): offer for offer in offers_of(state, actor)}
        for deed, means, picks, command in every_deed(state, actor, random):
            expected = command if refusal_of(state, command) is None else None
            assert offered_command(offers.get((deed, means)), picks) == expected, (actor.name, command)
