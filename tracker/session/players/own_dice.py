"""Tell which of a player's latest dice the tracker rolled, so that none of those passes for the player's own."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from tracker.dice import DieKeys, SeededDice
from tracker.fight.facts import apply_facts
from tracker.fight.facts.deeds import Rolled
from tracker.fight.history import Entry, Played
from tracker.fight.session_commands import SessionCommand
from tracker.session.session import Session
from tracker.text.narration.deeds import roll_label
from tracker.text.players.fact_filter import FactFilter
from tracker.text.players.public_facts import Veiled, public_how
from tracker.text.players.view import PlayersView

# A die that a phone sent: the id of its command, its roller, and its face.
SentDie = tuple[int, int, int]
_MOST_STEPS = 60


class TrackersRoll(NamedTuple):
    """A die that the tracker rolled, by the name that the players know."""

    who: int
    name: str
    die: int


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


def _public_rolls(view: PlayersView, played: Played) -> Iterator[tuple[str, TrackersRoll]]:
    """Yield each roll whose face the players know, with its kind."""
    state = played.after
    rollers = (fact.who for fact in played.entry.facts if isinstance(fact, Rolled))
    if not any(who is not None and state.belongs_to_player(state[who]) for who in rollers):
        return
    for fact, _state in FactFilter(view.filter).public_scenes(played):
        if isinstance(fact, Rolled) and fact.who is not None:
            name = roll_label(fact.kind, public_how(fact.kind, fact.how), view.state.scenario)
            yield fact.kind, TrackersRoll(fact.who, name, fact.die)
        elif isinstance(fact, Veiled) and fact.die is not None:
            yield fact.deed, TrackersRoll(fact.who, fact.roll, fact.die)


def trackers_rolls(session: Session, view: PlayersView, sent: Collection[SentDie]) -> list[TrackersRoll]:
    """List the latest rolls that the tracker made, as the players know them, since each one's last die by phone."""
    rolls: list[TrackersRoll] = []
    for played in _latest_run(_latest_public_steps(session, view)):
        trackers = {(roll.who, roll.kind, roll.die) for roll in _rolled_by_tracker(session.heading.seed, played)}
        for kind, roll in _public_rolls(view, played):
            if (played.id, roll.who, roll.die) in sent:
                rolls = [earlier for earlier in rolls if earlier.who != roll.who]
            elif (roll.who, kind, roll.die) in trackers:
                rolls.append(roll)
    return rolls
