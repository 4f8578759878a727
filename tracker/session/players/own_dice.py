"""Tell which of a player's latest dice the tracker rolled, so that none of those passes for the player's own."""

from collections.abc import Collection, Iterator
from itertools import islice

from tracker.dice import DieKeys, SeededDice
from tracker.fight.facts import apply_facts
from tracker.fight.facts.deeds import Rolled
from tracker.fight.history import Entry, Played
from tracker.fight.session_commands import SessionCommand
from tracker.session.session import Session
from tracker.text.players.fact_filter import FactFilter
from tracker.text.players.view import PlayersView

# A die that a phone sent: the id of its command, its roller, and its face.
SentDie = tuple[int, int, int]
_MOST_STEPS = 60


def _latest_public_steps(session: Session, view: PlayersView) -> Iterator[Played]:
    """Yield what the waiting command has done so far, and then the steps that the players have read, latest first."""
    waiting = session.agenda.waiting
    if session.question is not None and not isinstance(waiting[0].command, SessionCommand):
        before, facts = session.so_far()
        if view.narrate_partial(facts):
            entry = Entry("command", facts=tuple(facts))
            yield Played(entry, before, apply_facts(before, facts), id=waiting[0].id, draw=waiting[0].draw)
    for played in reversed(view.steps):
        if view.narrate(played):
            yield played


def _rolled_by_tracker(seed: int, played: Played) -> Iterator[Rolled]:
    """Yield the rolls that show the tracker's own face. A save does not say where a face came from."""
    sources = [SeededDice(seed, played.draw, played.rerolls, by_key) for by_key in (False, True)]
    keys = DieKeys()
    rolls = [fact for fact in played.entry.facts if isinstance(fact, Rolled)]
    for place, roll in enumerate(rolls):
        key = keys.next(roll.who, roll.kind, roll.sides)
        if any(source.face(place, key) == roll.die for source in sources):
            yield roll


def _latest_run(steps: Iterator[Played]) -> list[Played]:
    """List the latest step and, if it is in the enemies' turns, all of those turns. A volley plays them at once."""
    run: list[Played] = []
    for played in islice(steps, _MOST_STEPS):
        before = played.before
        if played.after.ended or before.active is None or before.belongs_to_player(before[before.active]):
            return run or [played]
        run.insert(0, played)
    return run


def _unsent_rolls(seed: int, view: PlayersView, played: Played, sent: Collection[SentDie]) -> list[Rolled]:
    state = played.after
    rollers = (fact.who for fact in played.entry.facts if isinstance(fact, Rolled))
    if not any(who is not None and state.belongs_to_player(state[who]) for who in rollers):
        return []
    rolls = _rolled_by_tracker(seed, played)
    unsent = {(roll.who, roll.kind, roll.die) for roll in rolls if (played.id, roll.who, roll.die) not in sent}
    public = (fact for fact, _state in FactFilter(view.filter).public_scenes(played))
    return [fact for fact in public if isinstance(fact, Rolled) and (fact.who, fact.kind, fact.die) in unsent]


def trackers_rolls(session: Session, view: PlayersView, sent: Collection[SentDie]) -> list[Rolled]:
    """List the latest rolls that the tracker made and no phone sent, as the players know them."""
    run = _latest_run(_latest_public_steps(session, view))
    return [roll for played in run for roll in _unsent_rolls(session.heading.seed, view, played, sent)]
