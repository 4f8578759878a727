"""List what a combatant can do. What has no object is left out, such as a summons with no companion away."""

from collections.abc import Iterable, Iterator
from typing import get_args

from msgspec.structs import replace

from tracker.dice import StreamDice
from tracker.fight.facts.flow import TurnStarted
from tracker.fight.kinds import REFLEXES
from tracker.fight.state import Combatant, State
from tracker.rules.abilities import ability_objections, is_healing_after_fight
from tracker.rules.actions import action_objections, permission_objections, ready_objections
from tracker.rules.artifacts import protocol_objections
from tracker.rules.companions import summon_objections
from tracker.rules.defence import weapon_objection
from tracker.rules.grenades import grenade_objection
from tracker.rules.offers import choices
from tracker.rules.offers.offer import Deed, Offer
from tracker.rules.order import roll_first_initiative
from tracker.rules.queries import companions
from tracker.rules.step import Objection, Step, standing_objection
from tracker.rules.things import belongings
from tracker.rules.turns import delay_objection, still_to_come

DEEDS: tuple[Deed, ...] = get_args(Deed)
_NO_MEANS = ("",)


def offers_of(state: State, actor: Combatant, deeds: Iterable[Deed] = DEEDS) -> list[Offer]:
    """List a combatant's offers as things stand. Out of turn, a readied action opens those that it can pay for."""
    return [offer_of(state, actor, deed, means) for deed in deeds for means in _means_of(state, actor, deed)]


def open_deeds(state: State, actor: Combatant, deeds: Iterable[Deed] = DEEDS) -> set[Deed]:
    """Collect those of the deeds that a combatant has some way of doing."""
    return {offer.deed for offer in offers_of(state, actor, deeds) if offer.is_open}


def offer_of(state: State, actor: Combatant, deed: Deed, means: str = "") -> Offer:
    """Make the offer of one deed with one means, whether or not the combatant has that means."""
    return Offer(state, actor, deed, means, _least_cost(state, actor, deed, means), bar_to(state, actor, deed, means))


def bar_to(state: State, actor: Combatant, deed: Deed, means: str = "") -> Objection | None:
    """Return the first objection to a deed that holds whoever the target is."""
    return next(filter(None, _objections(state, actor, deed, means)), None)


def in_turn_of(state: State, who: int) -> State:
    """Return the state as it would be in a combatant's present or next turn, if nothing happened until then."""
    if state.active == who or state.ended:
        return state
    if not state.started:
        # A turn needs an order of play, and any will do.
        step = Step(state, StreamDice("ahead"))
        roll_first_initiative(step)
        state = step.state
    order = state.order
    round_number = max(state.round, state[who].last_turn + 1)
    roster = list(state.roster)
    if who in order:
        for earlier in order[: order.index(who)]:
            roster[earlier] = replace(roster[earlier], last_turn=round_number)
    return TurnStarted(who).apply(replace(state, roster=tuple(roster), round=round_number))


def _means_of(state: State, actor: Combatant, deed: Deed) -> Iterable[str]:
    """List the means of a deed, one for each offer of it."""
    match deed:
        case "attack":
            return dict.fromkeys(actor.sheet.arsenal)
        case "cast":
            return [key for key in state.abilities(actor) if state.scenario.ability[key].when is None]
        case "throw":
            return [key for key in actor.sheet.grenades if _has_somewhere_to_go(state, actor, key)]
        case "reload":
            return [key for key in dict.fromkeys(actor.sheet.arsenal) if actor.shots_fired.get(key)]
        case "use":
            return state.protocols(actor)
        case "give":
            return belongings(actor)
        case "hold":
            return [reflex for reflex in REFLEXES if reflex not in actor.holds]
        case "release":
            return actor.holds
    return _NO_MEANS if _has_object(state, actor, deed) else ()


def _has_somewhere_to_go(state: State, actor: Combatant, grenade: str) -> bool:
    return not choices.is_cloud(state, "throw", grenade) or bool(choices.legal_zones(state, actor, "throw", grenade))


def _has_object(state: State, actor: Combatant, deed: Deed) -> bool:
    match deed:
        case "cover":
            return not actor.in_cover
        case "uncover":
            return actor.in_cover
        case "summon" | "recall":
            return bool(companions(state, actor, away=deed == "summon"))
        case "delay":
            return actor.id == state.active and any(still_to_come(state))
    return True


def _least_cost(state: State, actor: Combatant, deed: Deed, means: str) -> int:
    match deed:
        case "cast":
            ability = state.scenario.ability[means]
            return 0 if is_healing_after_fight(state, ability) else ability.actions
        case "summon" | "recall":
            return min(map(choices.summons_cost, companions(state, actor, away=deed == "summon")), default=1)
        case "cover" | "uncover" | "use" | "hold" | "release" | "delay" | "next":
            return 0
    return 1


def _objections(state: State, actor: Combatant, deed: Deed, means: str) -> Iterator[Objection | None]:
    """Yield the objections that hold whoever the target is, in the order in which the rule makes them.

    The GM may give cover or hand things over at any time. As a combatant's own deeds, those wait for its turn.
    """
    required = choices.required_targets(state, actor, deed, means)
    match deed:
        case "attack":
            yield from action_objections(state, actor, "attack", required)
            yield weapon_objection(state, actor, means)
        case "cast":
            to_targets = [choices.objection_to(state, actor, deed, means, state[who]) for who in required]
            objections = ability_objections(state, actor, means, required)
            yield from (objection for objection in objections if objection not in to_targets)
        case "throw":
            yield from action_objections(state, actor, "attack", required)
            yield grenade_objection(actor, means)
        case "move":
            yield from action_objections(state, actor, "move")
        case "cover":
            yield from permission_objections(state, actor, "move")
            yield from permission_objections(state, actor, "other")
        case "uncover":
            yield from permission_objections(state, actor, "move")
        case "reload":
            yield from action_objections(state, actor, "other")
        case "ready":
            yield from ready_objections(state, actor)
        case "summon" | "recall":
            for companion in sorted(companions(state, actor, away=deed == "summon"), key=choices.summons_cost)[:1]:
                yield from summon_objections(state, actor, companion)
        case "use":
            yield from protocol_objections(state, actor, means)
        case "give":
            yield _turn_objection(state, actor)
            yield from action_objections(state, actor, "other")
        case "hold":
            yield standing_objection(actor)
        case "act":
            yield from action_objections(state, actor, "direct")
        case "delay":
            yield _turn_objection(state, actor)
            yield delay_objection(state)
        case "next":
            yield _turn_objection(state, actor)


def _turn_objection(state: State, actor: Combatant) -> Objection | None:
    """Object unless it is this combatant's own turn."""
    if state.ended:
        return Objection("ended")
    if not state.started:
        return Objection("not-started")
    if actor.id != state.active:
        return Objection("not-your-turn", actor.id)
    return None
