"""Tell one fight or a whole evening as a short story to read aloud. It holds only what the players may know."""

from collections.abc import Sequence

from tracker.errors import TrackerError
from tracker.fight.history import History
from tracker.text.exports.recap.chapter import Chapter
from tracker.text.exports.recap.page import recap_page
from tracker.text.exports.recap.voice import Voice
from tracker.text.exports.story import join_messages, messages
from tracker.text.language.i18n import _
from tracker.text.render.markup import MARKUPS
from tracker.text.render.spans import Span


def _chapters(histories: Sequence[History]) -> list[Chapter]:
    # One voice tells them all, so that the second fight does not open with the words of the first.
    voice = Voice()
    return [Chapter(history, voice) for history in histories]


def recap_lines(histories: Sequence[History]) -> list[list[Span]]:
    """Tell the fights in order, as lines for a screen. An empty line stands before each heading but the first."""
    lines: list[list[Span]] = []
    for chapter in _chapters(histories):
        story = chapter.story()
        lines += [[], [Span(story.title, "strong")]]
        for heading, blocks in story.sections:
            lines += [[], [Span(heading, "accent")]]
            lines += [paragraph.spans for block in blocks for paragraph in block]
    return lines[1:]


def export_recap(histories: Sequence[History], form: str, *, faces: bool = False, split: int | None = None) -> str:
    """Write the recap in any format but a script. `faces` adds non-players' dice to a web page's rolls."""
    if form == "script":
        raise TrackerError(_("A script is the whole fight with all its secrets. Choose another format for that."))
    chapters = _chapters(histories)
    if form == "html" and not split:
        return recap_page(chapters, faces)
    parts = [part for chapter in chapters for part in messages(chapter.story(), MARKUPS[form], split)]
    if split:
        return join_messages(parts)
    return "\n".join(parts)
