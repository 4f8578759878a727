"""The forum post at the table: one key copies it and shows it."""

from msgspec.structs import replace

from tracker.errors import BadFile
from tracker.session.posting import Posting
from tracker.storage.disk.paths import write_export
from tracker.storage.saves.posted import Posted, PostFormat
from tracker.text.exports.documents import FORMATS
from tracker.text.exports.story import one_text
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.text.render.markup import FORMAT_NAMES
from tracker.text.render.spans import Paragraph, Span
from tracker.ui.input.keys import Key
from tracker.ui.router.lists import Pager
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Row, View, paragraph_rows, prose
from tracker.ui.table.saving import SavingPage

_FORMS: tuple[PostFormat, ...] = ("bbcode", "markdown", "html", "text")
# The usual limits of chats and forums.
_SPLITS = (None, 2000, 4000, 10000)


class PostView(Pager):
    def __init__(self, table: SavingPage) -> None:
        super().__init__(table, _("Forum post"), self._post_rows)
        self._table = table
        self._posting = Posting(table.session, table.journal.path)
        # A second press must not lose a post that has yet to be pasted.
        self._is_again = not self._posting.has_news
        self._previous = self._posting.last
        self._take(self._posting.last if self._is_again else self._posting.next_post())

    def _take(self, post: Posted) -> None:
        self._post, self._messages, self._trouble = post, self._posting.messages(post), ""
        self._story = self._posting.story(post)
        self._copy(0)
        try:
            self._posting.remember(post)
        except BadFile as error:
            self._trouble = f"{_('The next post will not know where this one ended.')} {translated(error)}"

    def _copy(self, part: int) -> None:
        self._part = part % len(self._messages)
        self._table.app_state.copy(self._messages[self._part])
        self.scroll_to(0)

    def press(self, key: Key) -> None:
        post = self._post
        if key.name == "f":
            self._take(replace(post, form=_FORMS[(_FORMS.index(post.form) + 1) % len(_FORMS)]))
        elif key.name == "d":
            self._take(replace(post, faces=not post.faces))
        elif key.name == "s":
            longer = (each for each in _SPLITS if each and each > (post.split or 0))
            self._take(replace(post, split=next(longer, None)))
        elif key.name == "n":
            self._copy(self._part + 1)
        elif key.name in ("left", "right"):
            since = post.since + (1 if key.name == "right" else -1)
            self._take(replace(post, since=max(0, min(len(self._table.steps), since))))
        elif key.name == "p":
            since = min(post.since, self._previous.since)
            corrects = post.corrects or self._previous.corrects
            self._take(replace(post, since=since, corrects=corrects))
        elif key.name == "w":
            self._write()
        else:
            super().press(key)

    def _write(self) -> None:
        saves = self._table.app_state.saves
        title = self._table.state.scenario.title
        path = write_export(saves, title, FORMATS[self._post.form], one_text(self._messages))
        self.close()
        self._table.say(_("Wrote {path}.").format(path=path), "good")

    def hints(self) -> Hints:
        more = [("n", _("next message"))] if len(self._messages) > 1 else []
        return [
            *more,
            ("f", _("format")),
            ("d", _("dice")),
            ("s", _("split")),
            ("p", _("with the last")),
            ("left", _("earlier")),
            ("w", _("to a file")),
            ("escape", _("close")),
        ]

    def _post_rows(self, width: int) -> list[Row]:
        count = len(self._messages)
        status = [_("Nothing is new, so this is the last post again.")] if self._is_again else []
        status.append(_("Sent to the clipboard, if this terminal allows it."))
        if count > 1:
            status.append(_("It holds message {number} of {count}.").format(number=self._part + 1, count=count))
        lines = [Paragraph([Span(self._story.title, "strong")])]
        for heading, blocks in self._story.sections:
            lines += [
                Paragraph([Span(" ")]),
                Paragraph([Span(heading, "accent")]),
                *(line for block in blocks for line in block),
            ]
        trouble = prose(self._trouble, width, "bad") if self._trouble else []
        return [*prose(" ".join(status), width, "good"), *trouble, Row(), *paragraph_rows(lines, width)]

    def view(self, width: int, height: int) -> View:
        post = self._post
        parts = [_("Forum post"), _(FORMAT_NAMES[post.form]), _("after command {number}").format(number=post.since)]
        parts += [_("all dice")] * post.faces
        parts += [_("split at {most}").format(most=post.split)] if post.split else []
        return super().view(width, height)._replace(title=" · ".join(parts))
