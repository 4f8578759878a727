"""Making the next forum post of a fight, from where the last one stopped."""

from hashlib import blake2s
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tracker.errors import TrackerError
from tracker.fight.session_commands import SessionCommand
from tracker.messages import Message
from tracker.session.questions import likely_state
from tracker.session.rollers import Rollers
from tracker.session.session import Session
from tracker.storage.saves.posted import Posted, last_posted, remember_post
from tracker.text.exports.posts import UnderWay, post_story
from tracker.text.exports.story import Story, messages
from tracker.text.players.view import PlayersView
from tracker.text.render.markup import MARKUPS


def _digest(value: object) -> str:
    return blake2s(msgspec.json.encode(value, order="sorted"), digest_size=6).hexdigest()


def _under_way(session: Session) -> UnderWay:
    waiting = session.agenda.waiting
    if not waiting or isinstance(waiting[0].command, SessionCommand):
        return UnderWay()
    history = session.history
    seed = session.heading.seed
    state = session.state
    later = []
    for pending in waiting:
        later.append(list(Rollers(history, seed, state).others(pending)))
        state = likely_state(history, seed, [pending], state)
    return UnderWay(session.so_far()[1], later)


class Posting:
    """Commands are known by what they did, not by their numbers, which undo and corrections change."""

    def __init__(self, session: Session, save: Path) -> None:
        self._save = save
        self._under_way = _under_way(session)
        self._view = PlayersView(session.history, shows_zones=True)
        self._digests = [_digest(played.entry.facts) for played in session.history.steps]
        self._waiting = _digest([each.question for each in session.agenda.waiting])
        self._waiting_ids = [each.id for each in session.agenda.waiting]
        self.last = last_posted(save, _digest([session.heading.date, session.heading.seed]))

    def _is_told(self, place: int) -> bool:
        return bool(self._view.narrate(self._view.steps[place]))

    @property
    def has_news(self) -> bool:
        return ([digest for digest, _told in self.last.steps], self.last.waiting) != (self._digests, self._waiting)

    def next_post(self) -> Posted:
        """From the first command that the players have not read as it now stands."""
        old = self.last.steps
        since = 0
        place = 0
        while place < len(old):
            if since < len(self._digests) and old[place][0] == self._digests[since]:
                since = since + 1
                place = place + 1
            elif not old[place][1]:
                place += 1
            elif since < len(self._digests) and not self._is_told(since):
                since += 1
            else:
                break
        standing = {*self._waiting_ids, *(played.id for played in self._view.steps)}
        excused = dict.fromkeys(who for command, who in self.last.asked if command not in standing)
        return replace(self.last, since=since, corrects=place < len(old), excused=tuple(excused))

    def post_since(self, since: int) -> Posted:
        if not 0 <= since <= len(self._digests):
            raise TrackerError(Message("Give a command's number from 0 to {last}, or last.", last=len(self._digests)))
        return replace(self.last, since=since, corrects=False, excused=())

    def story(self, post: Posted) -> Story:
        return post_story(self._view, post.since, self._under_way, post.faces, post.corrects, post.excused)

    def messages(self, post: Posted) -> list[str]:
        return messages(self.story(post), MARKUPS[post.form], post.split)

    def remember(self, post: Posted) -> None:
        """Raises BadFile if the save's folder cannot be written to."""
        before = dict(self.last.steps)
        steps = tuple(
            (digest, before.get(digest, True) if place < post.since else self._is_told(place))
            for place, digest in enumerate(self._digests)
        )
        own = (each for each in self._view.asked(self._under_way.later) if each.is_own)
        asked = [(self._waiting_ids[each.place], each.question.who) for each in own]
        # One who has answered was asked too, for as long as the command waits.
        asked += [each for each in self.last.asked if each[0] in self._waiting_ids]
        self.last = replace(post, steps=steps, waiting=self._waiting, asked=tuple(dict.fromkeys(asked)))
        remember_post(self._save, self.last)
