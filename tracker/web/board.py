"""The players' view as HTML."""

from tracker.fight.state import Combatant, State
from tracker.text.describe import field_text
from tracker.text.i18n import _, speaking
from tracker.text.markup import html_lines, html_page, html_spans, html_text
from tracker.text.players import PlayersView
from tracker.text.spans import Paragraph, Span, joined
from tracker.text.statuses import action_pips, statuses, turn_lines

_LINES_SHOWN = 60
# Asking every second, unlike holding a connection, needs nothing done after a phone has slept.
SCRIPT = """
let shown = null;
async function follow() {
  try {
    const reply = await fetch("board", {cache: "no-store", signal: AbortSignal.timeout(5000)});
    if (!reply.ok) throw new Error(reply.status);
    const board = await reply.text();
    if (board !== shown) document.getElementById("board").innerHTML = shown = board;
    document.getElementById("lost").hidden = true;
  } catch {
    document.getElementById("lost").hidden = false;
  }
  setTimeout(follow, 1000);
}
follow();
"""


def _row(state: State, one: Combatant) -> str:
    is_active = one.id == state.active
    cells = [
        [Span("▶" if is_active else "\u00a0", "accent")],
        [Span(one.name, "strong" if one.standing else "dim")],
        action_pips(one) if one.standing else [],
        *([status] for status in statuses(state, one)),
    ]
    return f"<li{' aria-current=true' * is_active}>{''.join(f'<span>{html_spans(cell)}</span>' for cell in cells)}</li>"


def _latest_first(view: PlayersView) -> list[Paragraph]:
    lines: list[Paragraph] = []
    for played in reversed(view.steps):
        lines += view.narrate(played)
        if len(lines) >= _LINES_SHOWN:
            break
    return lines


def board_html(view: PlayersView) -> str:
    with speaking(view.language):
        return _board(view)


def _board(view: PlayersView) -> str:
    state = view.state
    fields = [Span(field_text(kind, field), "warn") for kind, field in state.fields.items()]
    return "\n".join(
        [
            f"<h1>{html_text(state.scenario.title)}</h1>",
            html_lines([Paragraph(joined([*turn_lines(state), *fields]))]),
            html_lines(Paragraph([line]) for line in view.waiting_lines()),
            f"<ol>{''.join(_row(state, one) for one in state.lineup())}</ol>",
            f"<h2>{_('Log, the latest first')}</h2>",
            html_lines(_latest_first(view)),
        ]
    )


def page_html(view: PlayersView) -> str:
    with speaking(view.language):
        lost = f'<p id="lost" class="bad" hidden>{_("No connection to the GM. Trying again…")}</p>'
        body = f'{lost}\n<main id="board">{board_html(view)}</main>\n<script>{SCRIPT}</script>'
        return html_page(view.state.scenario.title, body)
