"""A whole fight, or one round, as text to keep or to share, a web page or a script."""

from collections.abc import Sequence
from functools import partial

from tracker.errors import TrackerError
from tracker.fight.history import History
from tracker.fight.spelling import printable
from tracker.fight.state import State
from tracker.text.describe.situation import air_lines
from tracker.text.describe.standings import outcome_of
from tracker.text.describe.statuses import statuses
from tracker.text.exports.story import Section, Story, by_round, messages, one_text, round_heading
from tracker.text.language.i18n import _, speaking
from tracker.text.narration import narrate
from tracker.text.narration.steps import script_line
from tracker.text.players.view import PlayersView
from tracker.text.render.markup import MARKUPS, html_lines, html_page, html_text
from tracker.text.render.spans import Paragraph, Span, joined

FORMATS = {"markdown": ".md", "bbcode": ".bbcode.txt", "html": ".html", "text": ".txt", "script": ".script.txt"}


def _standings(state: State, view: PlayersView | None) -> list[Paragraph]:
    withheld = {each.id for each in view.standings() if each.wounds is None} if view else set()
    outcome = view.outcome() if view else outcome_of(state, state.lineup())
    lines = [] if outcome is None else [Paragraph([Span(outcome.text, "accent")])]
    for one in state.lineup():
        otherwise = Span(_("standing") if one.id in withheld else _("unharmed"), "dim")
        lines.append(Paragraph([Span(f"{one.name}: ", "strong"), *(joined(statuses(state, one), ", ") or [otherwise])]))
    air = view.air() if view else air_lines(state)
    return lines + [Paragraph([Span(f"{_('In the air')}: ", "strong"), Span(line)]) for line in air]


def chronicle(
    history: History, for_players: bool, only_round: int | None, summary: Sequence[Paragraph], faces: bool = False
) -> Story:
    view = PlayersView(history) if for_players else None
    state, telling = (view.state, partial(view.narrate, faces=faces)) if view else (history.state, narrate)
    rounds = by_round((played.before.round, telling(played)) for played in history.steps)
    if only_round is not None:
        if not 1 <= only_round <= state.round:
            raise TrackerError(_("Give a round from 1 to {last}.").format(last=state.round))
        rounds = {only_round: rounds.get(only_round, [])}
    sections = [Section(round_heading(number), blocks) for number, blocks in rounds.items()]
    if only_round is None:
        notes = [[Paragraph([Span(line)])] for line in (state.scenario.notes or "").split("\n") if line.strip()]
        sections = [
            Section(_("Notes"), notes),
            *sections,
            Section(_("How it stands"), [[line] for line in _standings(state, view)]),
            Section(_("Summary"), [] if view else [[line] for line in summary]),
        ]
        sections = [section for section in sections if section.blocks]
    return Story(state.scenario.title, sections)


def as_page(story: Story) -> str:
    sections = (
        f"<section>\n<h2>{heading}</h2>\n{html_lines(line for block in blocks for line in block)}\n</section>"
        for heading, blocks in story.sections
    )
    return html_page(story.title, "\n".join([f"<h1>{html_text(story.title)}</h1>", *sections]))


def as_script(history: History) -> str:
    """Every die is written out, so it plays to the same end with any seed."""
    lines = [f"# {printable(history.state.scenario.title)}", "# tracker run SCENARIO THIS-FILE"]
    for played in history.steps:
        dice = " ".join(map(str, played.entry.dice))
        lines.append(script_line(played) + (f" dice {dice}" if dice else ""))
    return "\n".join(lines) + "\n"


def export(
    history: History,
    form: str,
    for_players: bool = False,
    only_round: int | None = None,
    summary: Sequence[Paragraph] = (),
    language: str | None = None,
    *,
    faces: bool = False,
    split: int | None = None,
) -> str:
    with speaking(language):
        if form != "script":
            story = chronicle(history, for_players, only_round, summary, faces)
            if form == "html" and not split:
                return as_page(story)
            return one_text(messages(story, MARKUPS[form], split))
        if for_players or only_round is not None or split:
            raise TrackerError(_("A script is the whole fight with all its secrets. Choose another format for that."))
        return as_script(history)
