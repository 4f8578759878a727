"""Make the next forum post of a fight, from where the last one stopped."""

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
from tracker.text.exports.posts import PostStyle, WaitingProgress, post_story
from tracker.text.exports.story import Story, messages
from tracker.text.players.view import PlayersView
from tracker.text.render.markup import MARKUPS


def _digest(value: object) -> str:
    return blake2s(msgspec.json.encode(value, order="sorted"), digest_size=6).hexdigest()


def _under_way(session: Session) -> WaitingProgress:
    """Describe the waiting command so far, and whom else each command in the queue is sure to ask."""
    waiting = session.agenda.waiting
    if not waiting or isinstance(waiting[0].command, SessionCommand):
        return WaitingProgress()
    history = session.history
    seed = session.heading.seed
    state = session.state
    later = []
    for pending in waiting:
        later.append(list(Rollers(history, seed, state).others(pending)))
        state = likely_state(history, seed, [pending], state)
    rolled_ahead = [die.who for die in waiting[0].offered if waiting[0].turn_of is not None]
    return WaitingProgress(session.so_far()[1], later, session.volley_asks(), rolled_ahead)


class Posting:
    """Makes posts, and remembers the last one beside the save.

    A command is known by a digest of what it did, and not by its number, which undo and corrections change.
    """

    def __init__(self, session: Session, save: Path) -> None:
        self._save = save
        self._under_way = _under_way(session)
        self._view = PlayersView(session.history, shows_zones=True)
        self._digests = [_digest(played.entry.facts) for played in session.history.steps]
        self._questions_digest = _digest([pending.question for pending in session.agenda.waiting])
        self._waiting_ids = [pending.id for pending in session.agenda.waiting]
        self.last = last_posted(save, _digest([session.heading.date, session.heading.seed]))

    def _is_public(self, place: int) -> bool:
        """Tell whether the players can read anything of this command."""
        return bool(self._view.narrate(self._view.steps[place]))

    @property
    def has_news(self) -> bool:
        posted_digests = [digest for digest, _was_public in self.last.steps]
        return posted_digests != self._digests or self.last.waiting != self._questions_digest

    def next_post(self) -> Posted:
        """Begin a post at the first command that the players have not read as it now stands."""
        since, corrects = self._compare_with_last_post()
        standing_ids = {*self._waiting_ids, *(played.id for played in self._view.steps)}
        # Those who were asked about a command that has since been taken back.
        excused = dict.fromkeys(who for command_id, who in self.last.asked if command_id not in standing_ids)
        return replace(self.last, since=since, corrects=corrects, excused=tuple(excused))

    def _compare_with_last_post(self) -> tuple[int, bool]:
        """Return how many commands stand as they were posted, and whether any that the players read has changed.

        Secret commands, in the last post or in the fight now, are no difference.
        """
        posted = self.last.steps
        since = 0
        place = 0
        while place < len(posted):
            digest, was_public = posted[place]
            has_more = since < len(self._digests)
            if has_more and digest == self._digests[since]:
                since += 1
                place += 1
            elif not was_public:
                place += 1
            elif has_more and not self._is_public(since):
                since += 1
            else:
                return since, True
        return since, False

    def post_since(self, since: int) -> Posted:
        """Begin a post after the command with this number."""
        if not 0 <= since <= len(self._digests):
            raise TrackerError(Message("Give a command's number from 0 to {last}, or last.", last=len(self._digests)))
        return replace(self.last, since=since, corrects=False, excused=())

    def story(self, post: Posted) -> Story:
        style = PostStyle(post.rolls, post.faces, post.full, headings=post.form != "chat")
        return post_story(self._view, post.since, self._under_way, style, post.corrects, post.excused)

    def messages(self, post: Posted) -> list[str]:
        return messages(self.story(post), MARKUPS[post.form], post.split)

    def remember(self, post: Posted) -> None:
        """Note that this post was made. Raises BadFile if the save's folder cannot be written to."""
        was_public = dict(self.last.steps)
        steps = []
        for place, digest in enumerate(self._digests):
            if place < post.since:
                steps.append((digest, was_public.get(digest, True)))
            else:
                steps.append((digest, self._is_public(place)))
        questions = self._view.asked(self._under_way.later)
        asked = [(self._waiting_ids[public.place], public.question.who) for public in questions if public.is_own]
        # One who has answered was asked too, for as long as the command waits.
        asked += [(command_id, who) for command_id, who in self.last.asked if command_id in self._waiting_ids]
        self.last = replace(post, steps=tuple(steps), waiting=self._questions_digest, asked=tuple(dict.fromkeys(asked)))
        remember_post(self._save, self.last)
