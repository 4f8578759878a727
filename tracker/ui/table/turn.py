"""The action panel while no form is open: whose turn it is, what it demands, and the GM's calls."""

from tracker.analysis.odds import hold_chance
from tracker.fight.kinds import OFF_BALANCE
from tracker.fight.state import Combatant, State
from tracker.rules import queries
from tracker.session.gm_prompts import open_prompts
from tracker.text.chances import percent
from tracker.text.describe import source_text
from tracker.text.i18n import _
from tracker.text.labels import combatants_label, label
from tracker.text.narration import narrate
from tracker.text.spans import Span
from tracker.text.statuses import action_pips
from tracker.text.translation import translated
from tracker.ui.router.rows import Row, View, flow, paragraph_rows, prose, wrap
from tracker.ui.table.agenda import agenda_blocks
from tracker.ui.table.playing import Errand, Playing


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


def _suggested(state: State) -> list[tuple[str, str]]:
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
    allowed = [] if one is None else [what for what, objection in queries.options(state, one).items() if not objection]
    labels = {
        "attack": _("attack"),
        "repeat": _("again"),
        "throw": _("grenade"),
        "move": _("move"),
        "act": _("act"),
        "reload": _("reload"),
        "ready": _("ready"),
        "summon": _("summon"),
        "use": _("protocol"),
        "delay": _("delay"),
    }
    repeats = "attack" in allowed and state.acted
    offers = [(what, text) for what, text in labels.items() if what in allowed or (what == "repeat" and repeats)]
    return [*offers, ("next", _("end the turn"))]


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
    following = queries.coming_next(state)
    then = [Span(_("next: {name}").format(name=following.name), "dim")] if following else []
    return _("Turn: {name}").format(name=one.name), rows + flow([left, then] if one.standing else [then], width, gap=0)


def _agenda_rows(table: Playing, width: int, room: int) -> list[Row]:
    """The key that takes it up, then as much of what waits and is planned as there is room for."""
    session, rows = table.session, []
    blocks = agenda_blocks(table, width, in_full=False)
    if session.agenda.waiting:
        keys = [table.hint_for("answer", _("answer"), "warn"), table.hint_for("cancel", _("cancel one"))]
        rows += flow([[Span(_("Waiting:"), "warn")], *keys], width)
    elif (plan := session.plan_due) is not None:
        rows += wrap(table.hint_for("run-plan", _("as planned: {command}").format(command=plan.line), "good"), width)
        del blocks[session.agenda.plans.index(plan)]
    for place, block in enumerate(blocks):
        if len(rows) + len(block) + (place + 1 < len(blocks)) > room:
            return [
                *rows,
                Row(table.hint_for("cancel", _("and {count} more").format(count=len(blocks) - place), "dim")),
            ]
        rows += block
    return rows


def _with_offers(table: Playing, rows: list[Row], width: int, height: int) -> list[Row]:
    offers = flow((table.hint_for(action, text) for action, text in _suggested(table.form_state)), width)
    return [*rows, *([Row()] if rows and len(rows) + len(offers) < height else []), *offers]


def _errand_view(table: Playing, errand: Errand, width: int, height: int) -> View:
    if errand.step is None:
        text = _("The next command that you give is kept for that turn.")
    else:
        text = _("The next command that you give goes in here. This is the fight as it then stood.")
    rows = [*table.message_rows(width), *prose(text, width, "accent")]
    return View(_with_offers(table, rows, width, height), errand.title)


def turn_view(table: Playing, width: int, height: int) -> View:
    if table.errand is not None:
        return _errand_view(table, table.errand, width, height)
    rows = table.message_rows(width)
    if table.message is not None and table.message.tone == "bad" and table.refused is not None:
        rows.append(Row(table.hint_for("force", _("do it anyway"))))
    if table.journal.save_error:
        rows += wrap(table.hint_for("save-as", _("The fight is not being saved. Save elsewhere"), "bad"), width)
    title, status = _status(table.state, width)
    status += [
        row
        for prompt in open_prompts(table.steps)
        for row in wrap(table.hint_for(prompt.action, translated(prompt.question), "warn"), width)
    ]
    if table.session.agenda.waiting:
        state = table.form_state
        rows += _agenda_rows(table, width, height - len(rows) - 2)
        if state.active is not None and state.active != table.state.active:
            status = prose(_("After these it is {name}'s turn.").format(name=state[state.active].name), width, "dim")
        rows += status
    else:
        rows += status
        rows += _agenda_rows(table, width, height - len(rows) - 3)
        if height < 5 and table.steps and table.message is None and table.session.plan_due is None:
            # So small a window has no log.
            return View(paragraph_rows(narrate(table.steps[-1]), width)[-height:], title)
    return View(_with_offers(table, rows, width, height), title)
