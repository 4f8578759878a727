"""Write the forum post: who must answer what, the news, and the standings that have changed.

Everything in it comes from the players' view.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from tracker.fight.agenda import Question
from tracker.fight.facts import Fact
from tracker.fight.volley import VolleyAsk
from tracker.text.exports import requests
from tracker.text.exports.news import news
from tracker.text.exports.post_standings import all_standings, changed_standings
from tracker.text.exports.public_deeds import deeds_in
from tracker.text.exports.story import Block, Section, Story, round_heading
from tracker.text.language.i18n import _, speaking
from tracker.text.narration import tell
from tracker.text.players.public_questions import AskedQuestion
from tracker.text.players.view import PlayersView
from tracker.text.render.spans import Paragraph


class WaitingProgress(NamedTuple):
    """The progress of the commands that wait."""

    # What the first one has done up to its question.
    facts: Sequence[Fact] = ()
    # For each one, the further questions that it is sure to ask.
    later: Sequence[Sequence[Question]] = ()
    # What a volley among them asks of each player.
    volley: Sequence[VolleyAsk] = ()
    # Those whose dice for the rest of a volley are held by the first one, as when a reaction has interrupted it.
    rolled_ahead: Sequence[int] = ()


class PostStyle(NamedTuple):
    """The GM's choices of what a post shows."""

    # The news is told roll by roll, as the log tells it. `faces` does that too, and adds non-players' dice.
    rolls: bool = False
    faces: bool = False
    # Everyone's standing, changed or not.
    full: bool = False
    headings: bool = True


_USUAL_STYLE = PostStyle()


def _news_blocks(view: PlayersView, since: int, begun: Sequence[Fact], style: PostStyle) -> list[Block]:
    if style.rolls or style.faces:
        commands = [view.folded(place, style.faces, since) for place in range(since, len(view.steps))]
        commands.append(view.narrate_partial(begun, style.faces))
        return [lines for lines in commands if lines]
    round_number = view.as_of(since).state.round
    steps = [view.scenes(played) for played in view.steps[since:]]
    return [[paragraph] for paragraph in news([*steps, view.partial_scenes(begun)], round_number)]


def _last_news_before(view: PlayersView, since: int) -> str:
    for played in reversed(view.steps[:since]):
        lines = news([view.scenes(played)])
        if lines:
            return lines[-1].text
    return ""


def _correction_notice(view: PlayersView, since: int) -> Block:
    lines = [Paragraph.of(_("The GM has gone back on something posted earlier. It now stands as follows."), "warn")]
    last = _last_news_before(view, since)
    if last:
        lines.append(Paragraph.of(_("The changes begin after this: {line}").format(line=last)))
    return lines


def _cancelled_questions(view: PlayersView, excused: Sequence[int]) -> list[Block]:
    text = _("what you were asked to answer is taken back. Any dice rolled for it do not count.")
    return [[requests.call(view, one.id, one.name, text)] for one in view.state.lineup() if one.id in excused]


def _is_part_of_volley(asked: AskedQuestion, under_way: WaitingProgress) -> bool:
    question = asked.question
    if question.is_follow_up:
        return False
    if asked.place and question.is_die and question.who in under_way.rolled_ahead:
        return True
    own_asks = (ask for ask in under_way.volley if ask.who == question.who)
    return any(threat.place == asked.place for ask in own_asks for threat in ask.threats)


def _with_reason(view: PlayersView, asked: list[AskedQuestion], begun: Sequence[Fact]) -> list[AskedQuestion]:
    """Give a check that waits the deed that it is rolled for."""
    if not asked or asked[0].place or asked[0].cause or asked[0].question.kind != "check":
        return asked
    begun_deeds = deeds_in([view.partial_scenes(begun)])
    if not begun_deeds:
        return asked
    return [asked[0]._replace(cause=tell(begun_deeds[-1][:1])), *asked[1:]]


def _request_blocks(
    view: PlayersView, asked: Sequence[AskedQuestion], under_way: WaitingProgress, faces: bool
) -> list[Block]:
    """Ask what waits for the players, or else call them to their turns."""
    questions = [public for public in asked if public.is_own and not _is_part_of_volley(public, under_way)]
    volley = view.volley(under_way.volley)
    by_command = groupby(questions, key=lambda public: public.place)
    blocks = [requests.question_block(view, list(group), faces) for _place, group in by_command]
    blocks += [requests.volley_block(view, ask, faces) for ask in volley]
    advice = requests.how_to_answer(questions, volley)
    if advice:
        blocks.append([Paragraph.of(advice)])
    if blocks:
        return blocks
    if not view.state.started:
        return [[Paragraph.of(_("The fight has not started"))]]
    return requests.turn_blocks(view, view.standings())


def post_story(
    view: PlayersView,
    since: int,
    under_way: WaitingProgress,
    style: PostStyle = _USUAL_STYLE,
    corrects: bool = False,
    excused: Sequence[int] = (),
) -> Story:
    """Write the post for the commands after the first `since`.

    `corrects` says that something posted earlier no longer holds. `excused` are those whose questions were cancelled.
    """
    with speaking(view.language):
        asked = _with_reason(view, view.asked(under_way.later), under_way.facts)
        outcome = view.outcome()
        if outcome is None:
            calls = _request_blocks(view, asked, under_way, style.faces)
            opening = Section(_("Who answers"), [*_cancelled_questions(view, excused), *calls])
        else:
            opening = Section(_("The fight is over"), [[Paragraph.of(outcome.text, "accent")]])

        begun = under_way.facts
        if asked and view.narrate_partial(begun, style.faces) == asked[0].cause:
            # A deed that has only been declared is told with its question.
            begun = ()
        if style.full:
            standings = all_standings(view)
        else:
            # After a correction, any standing that the players have read may be wrong.
            standings = changed_standings(view, 0 if corrects else since)
        sections = [
            opening,
            Section(_("A correction"), [_correction_notice(view, since)] if corrects else []),
            Section(_("What happened"), _news_blocks(view, since, begun, style)),
            Section(_("How it stands"), [[line] for line in standings]),
        ]
        sections = [section for section in sections if section.blocks]
        if not style.headings:
            return Story("", [Section("", section.blocks) for section in sections])
        title = view.state.scenario.title
        if view.state.started and not view.state.ended:
            title += f" · {round_heading(view.state.round)}"
        return Story(title, sections)
