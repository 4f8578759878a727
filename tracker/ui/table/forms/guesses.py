"""Guess what the GM will want next, so that a form can open with it filled in."""

from bisect import bisect_left
from collections.abc import Sequence

from tracker.analysis.tactics.choice import choose
from tracker.fight.commands import Check, Fear, Move, Who
from tracker.fight.facts.body import Frightened
from tracker.fight.facts.deeds import Rolled
from tracker.fight.history import Played
from tracker.fight.sheet import Source
from tracker.fight.state import Combatant, State
from tracker.rules import queries
from tracker.rules.offers.likeliest import likeliest_zone
from tracker.rules.offers.listing import offer_of
from tracker.rules.zones import path_of


def failed_check(steps: Sequence[Played], played: int) -> Who:
    """List those who failed, if the last of the first `played` commands was a check for several combatants."""
    if not played:
        return ()
    entry = steps[played - 1].entry
    check = entry.intent
    if not isinstance(check, Check) or len(check.who) < 2:
        return ()
    failed = {fact.who for fact in entry.facts if isinstance(fact, Rolled) and fact.success is False}
    return tuple(who for who in check.who if who in failed)


def _is_seen(state: State, who: int) -> bool:
    return state.started and who < len(state.roster) and state[who].standing and not state[who].sheet.hidden


def _feared_in(steps: Sequence[Played]) -> set[int | None]:
    """Collect the sources of the fear rolls in these commands. None stands for a roll that named no combatant."""
    feared: set[int | None] = set()
    for step in steps:
        for fact in step.entry.facts:
            if isinstance(fact, Frightened):
                feared.add(fact.source.who if fact.source else None)
    return feared


def _kind_of(combatant: Combatant) -> object:
    """Return a value that is equal for combatants made from the same templates."""
    return combatant.sheet.templates or combatant.id


def fear_due(state: State, steps: Sequence[Played], played: int) -> Fear | None:
    """Find the fear roll that a frightening combatant's enemies owe.

    It is due from when that combatant shows itself until they have rolled, or until the next round is over.
    """
    sources = [source for source in state.roster if source.sheet.frightening and _is_seen(state, source.id)]
    if not sources or state.ended or not played:
        return None
    start_of_last_round = bisect_left(steps, state.round - 1, hi=played - 1, key=lambda step: step.after.round)
    earlier = steps[start_of_last_round].before
    newly_seen = [source for source in sources if not _is_seen(earlier, source.id)]
    if not newly_seen:
        return None
    feared = _feared_in(steps[start_of_last_round:played])
    if None in feared:
        # A roll that named no source was for whoever was in sight.
        return None
    # A roll for one of a kind stands for the rest.
    feared_kinds = {_kind_of(state[who]) for who in feared if who is not None}
    for source in newly_seen:
        if _kind_of(source) in feared_kinds:
            continue
        enemies = queries.enemies(state, source)
        if enemies:
            return Fear(tuple(enemy.id for enemy in enemies), (), Source(source.id))
    return None


def next_zone(state: State, mover: Combatant) -> str | None:
    """Guess the next zone: the first on the way that the tactics would go, or else the likeliest of the offer."""
    here = mover.sheet.zone
    choice = choose(state) if mover.id == state.active and here is not None else None
    if isinstance(choice, Move) and choice.zone and choice.zone != here:
        path = path_of(state, mover, choice.zone)
        if path:
            return path[0]
    return likeliest_zone(offer_of(state, mover, "move"))
