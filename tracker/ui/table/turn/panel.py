"""The action panel while no form is open: whose turn it is, what it demands, and the GM's calls."""

from collections.abc import Sequence

from tracker.fight.history import Played
from tracker.fight.state import State
from tracker.rules import queries
from tracker.session.autoplay import readied_players
from tracker.session.gm_prompts import open_prompts
from tracker.text.describe.combatants import source_text
from tracker.text.describe.situation import coming_lines
from tracker.text.describe.statuses import action_pips
from tracker.text.language.i18n import _
from tracker.text.language.labels import combatants_label
from tracker.text.language.translation import translated
from tracker.text.narration import narrate
from tracker.text.render.spans import Span
from tracker.ui.panels.events import news_lines
from tracker.ui.panels.pointing import listing
from tracker.ui.router.links import RunAction, ToCombatant
from tracker.ui.router.rows import Row, View, cut, fit, flow, paragraph_rows, prose, wrap
from tracker.ui.table.forms.autoplay import choice_text, is_for_tactics
from tracker.ui.table.forms.likely import fear_due
from tracker.ui.table.forms.repeat import is_worth_offering
from tracker.ui.table.prompts.agenda import agenda_blocks
from tracker.ui.table.runner import CommandTarget, Playing
from tracker.ui.table.turn.reminders import Demand, demands

_FEWEST_OFFER_ROWS = 1
_MOST_COMING = 4


def _suggested(state: State, steps: Sequence[Played]) -> list[tuple[str, str]]:
    if state.ended:
        return [
            ("summary", _("summary")),
            ("party", _("rest and go on")),
            *([("cast", _("ability"))] if any(one.standing and state.abilities(one) for one in state.roster) else []),
            ("rest", _("rest")),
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
            ("phones", _("phones")),
            *_views(state),
        ]
    one = None if state.active is None else state[state.active]
    allowed = [] if one is None else [what for what, objection in queries.options(state, one).items() if not objection]
    labels = {
        "attack": _("attack"),
        "repeat": _("again"),
        "cast": _("ability"),
        "throw": _("grenade"),
        "move": _("move"),
        "act": _("act"),
        "reload": _("reload"),
        "ready": _("ready"),
        "summon": _("summon"),
        "use": _("protocol"),
        "delay": _("delay"),
    }
    repeats = one is not None and is_worth_offering(state, steps, one, "attack" in allowed)
    offers = [(what, text) for what, text in labels.items() if what in allowed or (what == "repeat" and repeats)]
    return [*offers, ("next", _("end the turn")), *_views(state)]


def _views(state: State) -> list[tuple[str, str]]:
    scenario = state.scenario
    views = (
        ("zones", _("zones"), scenario.zone or state.air),
        ("trigger", _("events"), scenario.event),
        ("notes", _("notes"), scenario.notes and state.started),
    )
    return [(action, text) for action, text, is_wanted in views if is_wanted]


def _within(items: list[Demand], width: int, room: int) -> list[Row]:
    """Each in full, as far as there is room: from the last, they are put shortly, and then cut to a row."""
    blocks = [wrap(item.full, width, hang=1) for item in items]
    for is_cut in (False, True):
        for place in reversed(range(len(items))):
            if sum(map(len, blocks)) > room:
                short = wrap(items[place].short, width, hang=1)
                keep = max(1, room - sum(map(len, blocks)) + len(blocks[place]))
                blocks[place] = cut(short, keep, width) if is_cut else short
    return cut([row for block in blocks for row in block], room, width)


def _status(table: Playing, width: int, room: int) -> tuple[str, list[Row]]:
    state = table.state
    news = [Demand(line, line) for line in news_lines(table.steps)]
    if not state.started:
        count = len(state.lineup())
        return _("Set-up"), [*_within(news, width, max(1, room - 1)), *prose(combatants_label(count), width, "dim")]
    if state.ended or state.active is None:
        return _("The fight is over") if state.ended else _("It is nobody's turn."), _within(news, width, max(1, room))
    one = state[state.active]
    left = [*action_pips(one), Span(" " + _("actions left: {count}").format(count=one.actions) + "  ", "dim")]
    following = queries.coming_next(state)
    then = [Span(_("next: {name}").format(name=following.name), "dim")] if following else []
    last = flow([left, then] if one.standing else [then], width, gap=0)
    asked = demands(state, one)
    # A note that is cut short is whole in the log.
    told = _within(news, width, max(1, room - len(last) - min(len(asked), room // 2)))
    rows = _within(asked, width, max(len(asked), 1, room - len(last) - len(told)))
    return _("Turn: {name}").format(name=one.name), [*told, *rows, *last]


def _auto_rows(table: Playing, width: int) -> list[Row]:
    """What tactics would do first, or the plan that comes before them."""
    state = table.state
    plan = table.session.plan_due
    if not is_for_tactics(state) or table.session.agenda.waiting:
        return []
    first = plan.line if plan else choice_text(state, table.foresight.choice(state))
    others = [table.hint_for("auto-all", _("all, up to a player")), table.hint_for("auto-at", _("targets"))]
    return [
        *cut(wrap(table.hint_for("auto", _("auto: {command}").format(command=first)), width, hang=3), 2, width),
        *flow(others, width)[:1],
    ]


def _calls(table: Playing, width: int) -> list[Row]:
    calls = [(prompt.action, translated(prompt.question)) for prompt in open_prompts(table.steps)]
    rows = [row for action, text in calls for row in wrap(table.hint_for(action, text, "warn"), width)]
    fear = fear_due(table.state, table.steps, len(table.steps))
    if fear and fear.source:
        text = _("{name}: roll for fear?").format(name=source_text(table.state, fear.source))
        rows += wrap(table.hint_for("fear", text, "warn"), width)
    return rows + _readied_rows(table, width)


def _readied_rows(table: Playing, width: int) -> list[Row]:
    """In the enemy's turns, with the keys that use it: the holder's number, unless it is selected, and the attack's."""
    state = table.state
    rows = []
    for one in readied_players(state) if is_for_tactics(state) else ():
        place = [] if one.id == table.pinned else [Span(f"{listing(state).index(one) + 1} ", "key")]
        text = _("{name} has an action readied").format(name=one.name)
        keys = [*place, Span(table.key_for("attack") + " ", "key"), Span(text, "warn")]
        rows.append(Row(fit(keys, width), ToCombatant(one.id) if place else RunAction("attack")))
    return rows


def _coming_rows(state: State, lines: list[Span], width: int) -> list[Row]:
    link = RunAction("trigger" if state.scenario.event else "notes")
    return [Row(fit([line], width), link) for line in lines]


def _agenda_rows(table: Playing, width: int, room: int) -> list[Row]:
    """The key that takes it up, then as much of what waits and is planned as there is room for."""
    session = table.session
    rows = []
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
    offers = flow((table.hint_for(action, text) for action, text in _suggested(table.form_state, table.steps)), width)
    return [
        *rows,
        *([Row()] if rows and len(rows) + len(offers) < height else []),
        *offers[: max(0, height - len(rows))],
    ]


def _errand_view(table: Playing, errand: CommandTarget, width: int, height: int) -> View:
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
    if table.message is not None and table.message.tone in ("bad", "warn") and table.refused is not None:
        rows.append(Row(table.hint_for("force", _("do it anyway"))))
    if table.journal.save_error:
        rows += wrap(table.hint_for("save-as", _("The fight is not being saved. Save elsewhere"), "bad"), width)
    calls = [*_calls(table, width), *_auto_rows(table, width)]
    coming = coming_lines(table.state)
    title, status = _status(table, width, height - len(rows) - len(calls) - bool(coming) - _FEWEST_OFFER_ROWS)
    status += calls
    if table.session.agenda.waiting:
        state = table.form_state
        rows += _agenda_rows(table, width, height - len(rows) - 2)
        # Where initiative has yet to be rolled, whose turn follows is only a guess.
        question = table.session.question
        is_known = state.order == table.state.order and (question is None or question.kind != "initiative")
        if is_known and state.active is not None and state.active != table.state.active:
            status = prose(_("After these it is {name}'s turn.").format(name=state[state.active].name), width, "dim")
        rows += status
    else:
        rows += status
        rows += _agenda_rows(table, width, height - len(rows) - 3)
        rows += _coming_rows(table.state, coming[: max(1, min(_MOST_COMING, height - len(rows) - 4))], width)
        if height < 5 and table.steps and table.message is None and table.session.plan_due is None:
            # So small a window has no log.
            return View(paragraph_rows(narrate(table.steps[-1]), width)[-height:], title)
    return View(_with_offers(table, rows, width, height), title)
