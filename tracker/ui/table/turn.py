"""The action panel while no form is open: whose turn it is, what it demands, and the GM's calls."""

from typing import TYPE_CHECKING

from tracker.analysis.odds import hold_chance
from tracker.fight.kinds import OFF_BALANCE
from tracker.fight.state import Combatant, State
from tracker.text.chances import percent
from tracker.text.describe import source_text
from tracker.text.i18n import _
from tracker.text.labels import combatants_label, label
from tracker.text.narration import narrate
from tracker.text.spans import Span
from tracker.text.statuses import action_pips
from tracker.ui.kit.rows import Row, View, flow, paragraph_rows, prose, wrap
from tracker.ui.table.gm_prompts import open_calls

if TYPE_CHECKING:
    from tracker.ui.table.page import Table


def demands(state: State, one: Combatant) -> list[Span]:
    """What this turn asks of the one whose turn it is."""
    if not one.standing:
        return [Span(_("{status}: end the turn when you are ready.").format(status=label(one.status).upper()), "bad")]
    lines = []
    if (panic := one.panic) is not None:
        text = {
            "paralysed": _("PARALYSED: no action and no active defence this turn."),
            "hysteria": _("HYSTERIA: must attack {source}, and may only move besides."),
            "fleeing": _("FLEEING: may only run from {source}."),
        }[panic.name]
        lines.append(Span(text.format(source=source_text(state, panic.source) or _("the cause of its fear")), "bad"))
    if one.effect(OFF_BALANCE):
        lines.append(Span(_("OFF-BALANCE: one action, no multiple attack, no active defence."), "warn"))
    for reflex in one.holds:
        text = _("Holding back {reflex}: rolls as the turn ends, holds {chance}.")
        lines.append(Span(text.format(reflex=label(reflex), chance=percent(hold_chance(state, one, reflex))), "warn"))
    if state.round == 1 and one.sheet.surprised and not one.actions:
        lines.append(Span(_("SURPRISED: no actions this turn."), "warn"))
    return lines


def _suggested(table: "Table") -> list[tuple[str, str]]:
    state = table.state
    if state.ended:
        return [
            ("summary", _("summary")),
            ("party", _("keep the survivors")),
            ("export", _("export")),
            ("replay", _("replay")),
            ("home", _("home screen")),
            ("undo", _("play on")),
        ]
    if not state.started:
        start = [("start", _("roll initiative and begin"))] if state.everyone() else []
        return [
            *start,
            ("add", _("add")),
            ("set", _("edit")),
            ("init", _("initiative")),
            ("remove", _("remove")),
            ("cover", _("cover")),
            ("hide", _("hide")),
            ("dice", _("who rolls")),
            ("simulate", _("simulate")),
        ]
    one = None if state.active is None else state[state.active]
    if one is None or not one.standing or not (one.actions or one.auxiliary):
        return [("next", _("end the turn"))]
    if one.panic is not None:
        allowed = {"hysteria": [("attack", _("attack")), ("move", _("move"))], "fleeing": [("move", _("move"))]}
        return [*allowed.get(one.panic.name, []), ("next", _("end the turn"))]
    companions = [other for other in state.roster if other.owner == one.id and not other.removed]
    offers = {
        ("attack", _("attack")): one.actions,
        ("repeat", _("again")): one.actions and state.acted,
        ("throw", _("grenade")): one.actions and any(one.items.get(key) for key in one.sheet.grenades),
        ("move", _("move")): True,
        ("act", _("act")): True,
        ("reload", _("reload")): any(one.shots_fired.values()),
        ("ready", _("ready")): True,
        ("summon", _("summon")): any(other.away for other in companions),
        ("use", _("protocol")): state.protocols(one),
        ("delay", _("delay")): not state.acted,
        ("next", _("end the turn")): True,
    }
    return [offer for offer, applies in offers.items() if applies]


def _status(state: State, width: int) -> tuple[str, list[Row]]:
    if not state.started:
        count = len(state.lineup())
        return _("Set-up"), prose(combatants_label(count), width, "dim")
    if state.ended:
        return _("The fight is over"), []
    if state.active is None:
        return _("It is nobody's turn."), []
    one = state[state.active]
    rows = [row for demand in demands(state, one) for row in wrap([demand], width)]
    left = [*action_pips(one), Span(" " + _("actions left: {count}").format(count=one.actions) + "  ", "dim")]
    following = state.coming_next()
    then = [Span(_("next: {name}").format(name=following.name), "dim")] if following else []
    return _("Turn: {name}").format(name=one.name), rows + flow([left, then] if one.standing else [then], width, gap=0)


def turn_view(table: "Table", width: int, height: int) -> View:
    rows: list[Row] = []
    if table.message is not None:
        rows += table.message_rows(width)
        if table.refused is not None and table.message.tone == "bad":
            rows.append(Row(table.hint_for("force", _("do it anyway"))))
    if table.journal.save_error:
        rows += wrap(table.hint_for("save-as", _("The fight is not being saved. Save elsewhere"), "bad"), width)
    title, status = _status(table.state, width)
    rows += status
    rows += [
        row
        for call in open_calls(table.steps)
        for row in wrap(table.hint_for(call.action, call.question, "warn"), width)
    ]
    if height < 5 and table.steps and table.message is None:
        # So small a window has no log.
        return View(paragraph_rows(narrate(table.steps[-1]), width)[-height:], title)
    offers = flow((table.hint_for(action, text) for action, text in _suggested(table)), width)
    return View([*rows, *([Row()] if rows and len(rows) + len(offers) < height else []), *offers], title)
