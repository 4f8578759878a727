"""Export a whole fight, or one round, as text to keep or to share, as a web page or as a script."""

from collections.abc import Sequence

from tracker.errors import TrackerError
from tracker.fight.history import History
from tracker.fight.spelling import printable
from tracker.fight.state import State
from tracker.text.describe.situation import air_lines, when_text
from tracker.text.describe.standings import result_of
from tracker.text.describe.statuses import statuses
from tracker.text.exports.story import Section, Story, group_by_round, join_messages, messages, round_heading
from tracker.text.language.i18n import _, speaking
from tracker.text.narration import narrate
from tracker.text.narration.steps import script_line
from tracker.text.players.view import PlayersView
from tracker.text.render.markup import MARKUPS, html_lines, html_page, html_section, html_text
from tracker.text.render.spans import Paragraph, Span, joined

# Each format, with the ending of its file's name.
FORMATS = {
    "markdown": ".md",
    "bbcode": ".bbcode.txt",
    "html": ".html",
    "text": ".txt",
    "chat": ".chat.txt",
    "script": ".script.txt",
}


def _standing_lines(state: State, view: PlayersView | None) -> list[Paragraph]:
    """Say who has won, how everyone stands and what is in the air. With a view, `state` is its public state."""
    if view:
        with_secret_wounds = {standing.id for standing in view.standings() if standing.wounds is None}
        result = view.outcome()
        air = view.air()
        goals = view.goals()
    else:
        with_secret_wounds = set()
        result = result_of(state, state.lineup())
        air = air_lines(state)
        goals = [f"{goal.name} · {when_text(state, goal)}" for goal in state.scenario.goal]
    lines = []
    if result is not None:
        lines.append(Paragraph.of(result.text, "accent"))
    lines += [Paragraph([Span(f"{_('Goal')}: ", "strong"), Span(line)]) for line in goals]
    for combatant in state.lineup():
        spans = joined(statuses(state, combatant), ", ")
        if not spans:
            text = _("standing") if combatant.id in with_secret_wounds else _("unharmed")
            spans = [Span(text, "dim")]
        lines.append(Paragraph([Span(f"{combatant.name}: ", "strong"), *spans]))
    lines += [Paragraph([Span(f"{_('In the air')}: ", "strong"), Span(line)]) for line in air]
    return lines


def _fight_story(
    history: History, for_players: bool, only_round: int | None, summary: Sequence[Paragraph], faces: bool
) -> Story:
    if for_players:
        view = PlayersView(history)
        state = view.state
        commands = [(played.before.round, view.folded(place, faces)) for place, played in enumerate(history.steps)]
    else:
        view = None
        state = history.state
        commands = [(played.before.round, narrate(played)) for played in history.steps]
    rounds = group_by_round(commands)
    title = state.scenario.title

    if only_round is not None:
        if not 1 <= only_round <= state.round:
            raise TrackerError(_("Give a round from 1 to {last}.").format(last=state.round))
        return Story(title, [Section(round_heading(only_round), rounds.get(only_round, []))])

    notes = (state.scenario.notes or "").split("\n")
    sections = [Section(_("Notes"), [[Paragraph.of(line)] for line in notes if line.strip()])]
    sections += [Section(round_heading(number), blocks) for number, blocks in rounds.items()]
    sections.append(Section(_("How it stands"), [[line] for line in _standing_lines(state, view)]))
    if not for_players:
        sections.append(Section(_("Summary"), [[line] for line in summary]))
    return Story(title, [section for section in sections if section.blocks])


def _as_page(story: Story) -> str:
    parts = [f"<h1>{html_text(story.title)}</h1>"]
    for heading, blocks in story.sections:
        lines = html_lines(line for block in blocks for line in block)
        parts.append(html_section(heading, lines))
    return html_page(story.title, "\n".join(parts))


def _as_script(history: History) -> str:
    """Write the commands with every die, so that the script plays to the same end with any seed."""
    lines = [f"# {printable(history.state.scenario.title)}", "# tracker run SCENARIO THIS-FILE"]
    for played in history.steps:
        line = script_line(played)
        if played.entry.dice:
            line += " dice " + " ".join(map(str, played.entry.dice))
        lines.append(line)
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
    """Write a fight in one of `FORMATS`.

    `summary` ends the GM's copy of a whole fight. `faces` shows the players non-players' dice too. `split` cuts the
    text into messages of at most that many characters.
    """
    with speaking(language):
        if form != "script":
            story = _fight_story(history, for_players, only_round, summary, faces)
            if form == "html" and not split:
                return _as_page(story)
            return join_messages(messages(story, MARKUPS[form], split))
        if for_players or only_round is not None or split:
            raise TrackerError(_("A script is the whole fight with all its secrets. Choose another format for that."))
        return _as_script(history)
