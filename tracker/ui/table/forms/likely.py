"""What is likely next: an effect for those who failed a check, fear of one who has shown itself, a zone to go to."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from tracker.analysis.tactics.choice import choose
from tracker.fight.commands import Check, Fear, Move, Who
from tracker.fight.facts.body import Frightened
from tracker.fight.facts.deeds import Rolled
from tracker.fight.history import Played
from tracker.fight.sheet import Source
from tracker.fight.state import Combatant, State
from tracker.rules import queries
from tracker.rules.space import way_between


def failed_check(steps: Sequence[Played], played: int) -> Who:
    """Those who failed, if the last of the first `played` commands was a check for several."""
    check = steps[played - 1].entry.intent if played else None
    if not isinstance(check, Check) or len(check.who) < 2:
        return ()
    rolls = (fact for fact in steps[played - 1].entry.facts if isinstance(fact, Rolled))
    failed = {roll.who for roll in rolls if roll.success is False}
    return tuple(who for who in check.who if who in failed)


def _is_seen(state: State, who: int) -> bool:
    return state.started and who < len(state.roster) and state[who].standing and not state[who].sheet.hidden


def fear_due(state: State, steps: Sequence[Played], played: int) -> Fear | None:
    """A frightening one's enemies, until they have rolled for it or the round after it showed itself is over."""
    sources: list[Combatant] = [one for one in state.roster if one.sheet.frightening and _is_seen(state, one.id)]
    if not sources or state.ended or not played:
        return None
    first = bisect_left(steps, state.round - 1, hi=played - 1, key=lambda each: each.after.round)
    sources = [one for one in sources if not _is_seen(steps[first].before, one.id)]
    if not sources:
        return None
    facts = (fact for each in steps[first:played] for fact in each.entry.facts)
    feared = {fact.source.who if fact.source else None for fact in facts if isinstance(fact, Frightened)}
    # A roll that named no source was for whoever was in sight, and one of a kind stands for the rest.
    kinds = {state[who].sheet.templates or who for who in feared if who is not None}
    for source in sources if None not in feared else ():
        if (source.sheet.templates or source.id) not in kinds and (enemies := queries.enemies(state, source)):
            return Fear(tuple(one.id for one in enemies), (), Source(source.id))
    return None


def likeliest_zone(state: State, one: Combatant) -> str | None:
    """One link on: as tactics would go, or else towards the nearest enemy in sight, or away from those at hand."""
    here = one.sheet.zone
    if here is None:
        return None
    ways = {
        zone: way for zone in state.scenario.zone if zone != here and (way := way_between(state.scenario, here, zone))
    }
    choice = choose(state) if one.id == state.active else None
    if isinstance(choice, Move) and choice.zone in ways:
        return ways[choice.zone][0]
    enemies = Counter(other.sheet.zone for other in queries.enemies(state, one) if not other.sheet.hidden)
    if not enemies[here] and (held := [way for zone, way in ways.items() if enemies[zone]]):
        return min(held, key=len)[0]
    return min(
        (way[0] for way in ways.values()), key=lambda zone: (bool(state.air.get(zone)), enemies[zone]), default=here
    )
