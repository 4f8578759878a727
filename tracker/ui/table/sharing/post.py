"""The forum post at the table: one key copies it and shows it."""

from pathlib import Path

from msgspec.structs import replace

from tracker.errors import BadFile
from tracker.session import Session
from tracker.session.players.posting import Posting
from tracker.storage.disk.clipboard import copy_to_system
from tracker.storage.disk.paths import write_export
from tracker.storage.saves.posted import Posted, PostFormat
from tracker.text.exports.documents import FORMATS
from tracker.text.exports.story import join_messages
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.text.render.markup import FORMAT_NAMES
from tracker.text.render.spans import Paragraph, Span
from tracker.ui.app_state import AppState
from tracker.ui.input.keys import Key, key_label
from tracker.ui.router.lists import Pager
from tracker.ui.router.mode import Hints, ModeHost
from tracker.ui.router.rows import Row, View, paragraph_rows, prose

_POST_FORMATS: tuple[PostFormat, ...] = ("bbcode", "markdown", "chat", "html", "text")
# The usual limits on a message's length in chats and forums.
_MESSAGE_LIMITS = (2000, 4000, 10000)


def _next_format(post_format: PostFormat) -> PostFormat:
    return _POST_FORMATS[(_POST_FORMATS.index(post_format) + 1) % len(_POST_FORMATS)]


def _next_limit(limit: int | None) -> int | None:
    """Return the next larger limit. After the largest comes none."""
    return next((larger for larger in _MESSAGE_LIMITS if larger > (limit or 0)), None)


def _with_more_dice(post: Posted) -> Posted:
    """Go from no dice to the players' own, then to everyone's, and then back."""
    if post.faces:
        return replace(post, rolls=False, faces=False)
    return replace(post, rolls=True, faces=post.rolls)


class PostView(Pager):
    """Shows the next forum post, and copies it again whenever a key changes it."""

    def __init__(self, host: ModeHost, app_state: AppState, session: Session, save_path: Path) -> None:
        super().__init__(host, _("Forum post"), self._post_rows)
        self._app_state = app_state
        self._session = session
        self._posting = Posting(session, save_path)
        self._previous = self._posting.last
        # A second press must not lose a post that has yet to be pasted.
        self._is_repeat = not self._posting.has_news
        if self._is_repeat:
            self._set_post(self._previous)
        else:
            self._set_post(self._posting.next_post())

    def _set_post(self, post: Posted) -> None:
        """Show a post, and copy its first message. It counts as posted only if that surely worked."""
        self._messages = self._posting.messages(post)
        self._post = post
        self._error_text = ""
        self._story = self._posting.story(post)
        self._copy(0)
        if not self._needs_confirming:
            self._mark_posted()

    @property
    def _needs_confirming(self) -> bool:
        return not (self._is_surely_copied or self._is_repeat)

    def _mark_posted(self) -> None:
        try:
            self._posting.remember(self._post)
        except BadFile as error:
            self._error_text = f"{_('The next post will not know where this one ended.')} {translated(error)}"

    def _copy(self, place: int) -> None:
        self._copied_place = place % len(self._messages)
        message = self._messages[self._copied_place]
        self._app_state.copy(message)
        self._is_surely_copied = copy_to_system(message)
        self.scroll_to(0)

    def _move_start(self, step: int) -> None:
        since = max(0, min(len(self._session.history.steps), self._post.since + step))
        self._set_post(replace(self._post, since=since))

    def _include_previous(self) -> None:
        since = min(self._post.since, self._previous.since)
        corrects = self._post.corrects or self._previous.corrects
        self._set_post(replace(self._post, since=since, corrects=corrects))

    def _write_to_file(self) -> None:
        title = self._session.state.scenario.title
        path = write_export(self._app_state.saves, title, FORMATS[self._post.form], join_messages(self._messages))
        self._close_as_posted(_("Wrote {path}.").format(path=path))

    def _close_as_posted(self, text: str) -> None:
        self._mark_posted()
        self.close()
        if self._error_text:
            self.host.say(f"{text} {self._error_text}", "bad")
        else:
            self.host.say(text, "good")

    def press(self, key: Key) -> None:
        post = self._post
        if key.name == "f":
            self._set_post(replace(post, form=_next_format(post.form)))
        elif key.name == "d":
            self._set_post(_with_more_dice(post))
        elif key.name == "t":
            self._set_post(replace(post, full=not post.full))
        elif key.name == "s":
            self._set_post(replace(post, split=_next_limit(post.split)))
        elif key.name == "n":
            self._copy(self._copied_place + 1)
        elif key.name == "left":
            self._move_start(-1)
        elif key.name == "right":
            self._move_start(1)
        elif key.name == "p":
            self._include_previous()
        elif key.name == "w":
            self._write_to_file()
        elif key.name == "enter" and self._needs_confirming:
            self._close_as_posted(_("Counted as posted. The next post will tell only what is new."))
        else:
            super().press(key)

    def hints(self) -> Hints:
        hints = [
            ("f", _("format")),
            ("t", _("table")),
            ("d", _("dice")),
            ("s", _("split")),
            ("p", _("with the last")),
            ("w", _("to a file")),
            ("escape", _("close")),
            ("left", _("earlier")),
        ]
        if len(self._messages) > 1:
            hints.insert(0, ("n", _("next message")))
        if self._needs_confirming:
            hints.insert(0, ("enter", _("it is posted")))
        return hints

    def _status_rows(self, width: int) -> list[Row]:
        count = len(self._messages)
        sentences = []
        if self._is_repeat:
            sentences.append(_("Nothing is new, so this is the last post again."))
        if self._is_surely_copied:
            sentences.append(_("Copied."))
        else:
            sentences.append(_("Sent to the clipboard, if this terminal allows it."))
        if count > 1:
            text = _("It holds message {number} of {count}.")
            sentences.append(text.format(number=self._copied_place + 1, count=count))
        rows = prose(" ".join(sentences), width, "good")
        if self._needs_confirming:
            text = _("Not counted as posted yet. Press ⏎ once you have pasted it, or {key} to save it as a file.")
            rows += prose(text.format(key=key_label("w")), width, "warn")
        if self._error_text:
            rows += prose(self._error_text, width, "bad")
        return rows

    def _post_rows(self, width: int) -> list[Row]:
        lines = []
        if self._story.title:
            lines.append(Paragraph([Span(self._story.title, "strong")]))
        for heading, blocks in self._story.sections:
            if lines:
                lines.append(Paragraph([Span(" ")]))
            if heading:
                lines.append(Paragraph([Span(heading, "accent")]))
            for block in blocks:
                lines += block
        return [*self._status_rows(width), Row(), *paragraph_rows(lines, width)]

    def view(self, width: int, height: int) -> View:
        post = self._post
        if post.since:
            start = _("after command {number}").format(number=post.since)
        else:
            start = _("from the start of the fight")
        parts = [_("Forum post"), _(FORMAT_NAMES[post.form]), start]
        if post.faces:
            parts.append(_("all dice"))
        elif post.rolls:
            parts.append(_("players' dice"))
        if post.full:
            parts.append(_("full table"))
        if post.split:
            parts.append(_("split at {most}").format(most=post.split))
        return super().view(width, height)._replace(title=" · ".join(parts))
