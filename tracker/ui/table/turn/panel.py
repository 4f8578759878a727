"""The action panel while no form is open: whose turn it is, what to remember in it, and what to press."""

from collections.abc import Callable

from tracker.analysis.sides import is_decided
from tracker.fight.state import Combatant, State
from tracker.rules import queries
from tracker.session.autoplay import readied_players
from tracker.session.gm_prompts import open_prompts
from tracker.storage.saves.journal import Journal
from tracker.text.describe.combatants import source_noun
from tracker.text.describe.goals import goal_lines, victory_text
from tracker.text.describe.names import folded_names
from tracker.text.describe.situation import coming_lines
from tracker.text.describe.statuses import action_pips
from tracker.text.language.i18n import _
from tracker.text.language.labels import combatants_label
from tracker.text.language.translation import translated
from tracker.text.narration import narrate
from tracker.text.render.spans import Span
from tracker.ui.panels.page import FightPage
from tracker.ui.panels.pointing import numbered_combatants
from tracker.ui.router.links import RunAction, ToCombatant
from tracker.ui.router.rows import Row, View, fit, flow, paragraph_rows, prose, truncate_rows, width_of, wrap
from tracker.ui.table.context import CommandTarget
from tracker.ui.table.forms.autoplay import TacticsPreview, choice_text, is_non_player_turn
from tracker.ui.table.forms.guesses import fear_due
from tracker.ui.table.prompts.agenda import agenda_blocks
from tracker.ui.table.runner import CommandRunner
from tracker.ui.table.turn.news import news_lines
from tracker.ui.table.turn.reactions import reaction_reminders
from tracker.ui.table.turn.reminders import Reminder, reminders_for
from tracker.ui.table.turn.suggestions import suggested_actions

_FEWEST_SUGGESTION_ROWS = 1
# The other suggested keys give way to these.
_ALWAYS_SUGGESTED = ("start", "next", "menu", "menu-before-start")
_FEWEST_WAITING_ROWS = 3
_MOST_OUTLOOK_ROWS = 2
# The list of what waits has the rest.
_MOST_AGENDA_ITEMS = 3
# A window whose panel is lower than this has no log.
_LOWEST_PANEL_WITH_LOG = 5


def _fitted(reminders: list[Reminder], width: int, room: int) -> list[Row]:
    """Fit reminders into `room` rows. From the last one back, they are first shortened, and then cut to a row."""
    blocks = [wrap(reminder.full, width, hang=1) for reminder in reminders]
    for must_cut in (False, True):
        for place in reversed(range(len(reminders))):
            excess = sum(map(len, blocks)) - room
            if excess <= 0:
                break
            short = wrap(reminders[place].short, width, hang=1)
            if must_cut:
                short = truncate_rows(short, max(1, len(blocks[place]) - excess), width)
            blocks[place] = short
    return truncate_rows([row for block in blocks for row in block], room, width)


def _actions_left_rows(state: State, actor: Combatant, width: int) -> list[Row]:
    """Show how many actions are left, and who comes next."""
    chips = []
    if actor.standing:
        count_text = _("actions left: {count}").format(count=actor.actions)
        chips.append([*action_pips(actor), Span(f" {count_text}  ", "dim")])
    next_up = []
    following = queries.coming_next(state)
    if following:
        next_up.append(Span(_("next: {name}").format(name=following.name), "dim"))
    return flow([*chips, next_up], width, gap=0)


def _status(state: State, news: list[Reminder], width: int, room: int) -> tuple[str, list[Row]]:
    """Return the panel's title, and the rows that say where the fight stands."""
    if not state.started:
        count_rows = prose(combatants_label(len(state.lineup())), width, "dim")
        return _("Set-up"), [*_fitted(news, width, max(1, room - 1)), *count_rows]
    if state.ended:
        if state.winner:
            result = [Span(victory_text(state.winner, state.won_by), "strong")]
            news = [Reminder(result, result), *news]
        return _("The fight is over"), _fitted(news, width, max(1, room))
    if state.active is None:
        return _("It is nobody's turn."), _fitted(news, width, max(1, room))
    actor = state[state.active]
    last_rows = _actions_left_rows(state, actor, width)
    reminders = [*reminders_for(state, actor), *reaction_reminders(state, actor)]
    # News gives way to reminders, since a note that is cut short is whole in the log.
    news_room = room - len(last_rows) - min(len(reminders), room // 2)
    news_rows = _fitted(news, width, max(1, news_room))
    reminder_room = room - len(last_rows) - len(news_rows)
    reminder_rows = _fitted(reminders, width, max(len(reminders), 1, reminder_room))
    return _("Turn: {name}").format(name=actor.name), [*news_rows, *reminder_rows, *last_rows]


def _outlook(state: State) -> list[Span]:
    """Say how the goals stand, and what the next round brings. The rest is in the list of events."""
    goals = goal_lines(state)
    if len(goals) > _MOST_OUTLOOK_ROWS:
        last = goals[_MOST_OUTLOOK_ROWS - 1]
        goals[_MOST_OUTLOOK_ROWS - 1 :] = [last._replace(text=f"{last.text} (+{len(goals) - _MOST_OUTLOOK_ROWS})")]
    if not state.started:
        return goals
    next_round = [line for line in coming_lines(state)[:1] if line.tone != "dim"]
    return goals + next_round


class TurnPanel:
    """Draws the action panel while no form or prompt is open."""

    def __init__(
        self,
        page: FightPage,
        runner: CommandRunner,
        journal: Journal,
        foresight: TacticsPreview,
        inbox_rows: Callable[[int, int], list[Row]],
    ) -> None:
        """`inbox_rows` draws, for a width and a height, what players have sent for the GM to decide."""
        self._inbox_rows = inbox_rows
        self._page = page
        self._runner = runner
        self._session = runner.session
        self._journal = journal
        self._foresight = foresight

    def view(self, width: int, height: int) -> View:
        if self._runner.target is not None:
            return self._target_view(self._runner.target, width, height)
        page = self._page
        state = page.state
        rows = self._warning_rows(width)
        waiting_room = _FEWEST_WAITING_ROWS if self._session.agenda.waiting else 0
        inbox_rows = self._inbox_rows(width, height - len(rows) - waiting_room)
        if waiting_room:
            # The message is old news beside a player's line and who is waited for.
            kept = waiting_room if inbox_rows else 1
            rows = truncate_rows(rows, max(1, height - len(inbox_rows) - kept), width)
        rows += inbox_rows
        calls = [*self._gm_call_rows(width), *self._readied_rows(width), *self._auto_rows(width)]
        coming = _outlook(state)
        # One row is kept for what is coming, and two for goals.
        goal_room = min(len(coming), _MOST_OUTLOOK_ROWS if state.scenario.goal else 1)
        news = [Reminder(line, line) for line in news_lines(page.steps)]
        status_room = height - len(rows) - len(calls) - goal_room - _FEWEST_SUGGESTION_ROWS
        title, status = _status(state, news, width, status_room)
        status += calls
        if self._session.agenda.waiting:
            rows += self._waiting_rows(width, height - len(rows))
            after_rows = self._turn_after_queue_rows(width) or status
            rows += self._agenda_rows(width, height - len(rows) - 1)
            return View([*rows, *after_rows], title)
        is_quiet = page.message is None and self._session.plan_due is None and not inbox_rows
        if height < _LOWEST_PANEL_WITH_LOG and page.steps and is_quiet:
            # With no log, this is the only place to see what the last command did.
            return View(paragraph_rows(narrate(page.steps[-1]), width)[-height:], title)
        rows += status
        rows += self._agenda_rows(width, height - len(rows) - 3)
        coming_room = max(goal_room, height - len(rows) - 4)
        rows += self._outlook_rows(coming[:coming_room], width, height - len(rows))
        return View(self._with_suggestions(rows, width, height), title)

    def _outlook_rows(self, lines: list[Span], width: int, room: int) -> list[Row]:
        """Give each line a row, and wrap it into the rows that the suggested keys do not need."""
        link = RunAction("trigger" if self._page.state.scenario.event else "notes")
        spare = 0
        if any(width_of([line]) > width for line in lines):
            spare = max(0, room - len(lines) - len(self._key_rows(width, room)))
        rows = []
        for line in lines:
            block = wrap([line], width, hang=2)
            if len(block) - 1 > spare:
                block = [Row(fit([line], width))]
            spare -= len(block) - 1
            rows += [Row(row.spans, link) for row in block]
        return rows

    def _target_view(self, target: CommandTarget, width: int, height: int) -> View:
        if target.step is None:
            text = _("The next command that you give is kept for that turn.")
        else:
            text = _("The next command that you give goes in here. This is the fight as it then stood.")
        rows = [*self._page.message_rows(width), *prose(text, width, "accent")]
        return View(self._with_suggestions(rows, width, height), target.title)

    def _warning_rows(self, width: int) -> list[Row]:
        """Show the page's message, with the keys that force a refused command and that rescue an unsaved fight."""
        page = self._page
        rows = page.message_rows(width)
        if page.message is not None and page.message.tone in ("bad", "warn") and self._runner.refused is not None:
            rows.append(Row(page.hint_for("force", _("do it anyway"))))
        if self._journal.save_error:
            rows += wrap(page.hint_for("save-as", _("The fight is not being saved. Save elsewhere"), "bad"), width)
        return rows

    def _gm_call_rows(self, width: int) -> list[Row]:
        """Show the decisions that the last commands invite from the GM."""
        page = self._page
        rows = []
        for prompt in open_prompts(page.steps):
            rows += wrap(page.hint_for(prompt.action, translated(prompt.question), "warn"), width)
        fear = fear_due(page.state, page.steps, len(page.steps))
        if fear and fear.source:
            text = _("{name}: roll for fear?").format(name=source_noun(page.state, fear.source))
            rows += wrap(page.hint_for("fear", text, "warn"), width)
        return rows

    def _readied_rows(self, width: int) -> list[Row]:
        """In an enemy's turn, show the players who have an action readied, with the keys that use it."""
        page = self._page
        state = page.state
        if not is_non_player_turn(state):
            return []
        rows = []
        for player in readied_players(state):
            text = _("{name} has an action readied").format(name=player.name)
            spans = [Span(page.key_for("attack") + " ", "key"), Span(text, "warn")]
            if player.id == page.pinned:
                rows.append(Row(fit(spans, width), RunAction("attack")))
            else:
                number = Span(f"{numbered_combatants(state).index(player) + 1} ", "key")
                rows.append(Row(fit([number, *spans], width), ToCombatant(player.id)))
        return rows

    def _auto_rows(self, width: int) -> list[Row]:
        """Show what `auto` would do first: the plan that is due, or else the choice of tactics."""
        page = self._page
        state = page.state
        if not is_non_player_turn(state) or self._session.agenda.waiting or is_decided(state):
            return []
        plan = self._session.plan_due
        first = plan.line if plan else choice_text(state, self._foresight.choice(state))
        auto = wrap(page.hint_for("auto", _("auto: {command}").format(command=first)), width, hang=3)
        auto_all = page.hint_for("auto-all", _("all, up to a player"))
        return [*truncate_rows(auto, 2, width), Row(fit(auto_all, width))]

    def _waiting_rows(self, width: int, room: int) -> list[Row]:
        """Name everyone who is waited for, above the keys that take their questions up."""
        page = self._page
        questions = (pending.question for pending in self._session.agenda.waiting)
        names = folded_names(question.name for question in questions if question)
        name_rows = wrap([Span(_("Waiting for: {names}").format(names=names), "warn")], width, hang=2)
        keys = [page.hint_for("answer", _("answer")), page.hint_for("cancel", _("cancel one"))]
        return [*truncate_rows(name_rows, max(1, room - 1), width), *flow(keys, width)]

    def _agenda_rows(self, width: int, room: int) -> list[Row]:
        """Show the first few commands that wait or are planned, as far as there is room, and count the rest."""
        page = self._page
        agenda = self._session.agenda
        plan = self._session.plan_due
        rows = []
        blocks = agenda_blocks(self._session, self._runner.asking, width, in_full=False)
        if plan is not None and not agenda.waiting:
            rows += wrap(page.hint_for("run-plan", _("as planned: {command}").format(command=plan.line), "good"), width)
            del blocks[agenda.plans.index(plan)]
        for place, block in enumerate(blocks):
            blocks_left = len(blocks) - place
            needed = len(block)
            if blocks_left > 1:
                # A row is kept for the count of the rest.
                needed += 1
            if len(rows) + needed > room or (place == _MOST_AGENDA_ITEMS and blocks_left > 1):
                rest = page.hint_for("cancel", _("and {count} more").format(count=blocks_left), "dim")
                rows.append(Row(fit(rest, width)))
                break
            rows += block
        return rows

    def _turn_after_queue_rows(self, width: int) -> list[Row]:
        """Say whose turn it will be after what waits, if that is someone else and it is certain."""
        now = self._page.state
        later = self._runner.next_state
        question = self._session.question
        # Where initiative has yet to be rolled, whose turn follows is only a guess.
        is_guess = later.order != now.order or (question is not None and question.kind == "initiative")
        if is_guess or later.active is None or later.active == now.active:
            return []
        return prose(_("After these it is {name}'s turn.").format(name=later[later.active].noun), width, "dim")

    def _key_rows(self, width: int, room: int) -> list[Row]:
        suggestions = suggested_actions(self._runner.next_state, self._page.steps)
        hints = {action_id: self._page.hint_for(action_id, text) for action_id, text in suggestions}
        spare = [action_id for action_id in hints if action_id not in _ALWAYS_SUGGESTED]
        rows = flow(hints.values(), width)
        while spare and len(rows) > room:
            del hints[spare.pop()]
            rows = flow(hints.values(), width)
        return rows

    def _with_suggestions(self, rows: list[Row], width: int, height: int) -> list[Row]:
        """Fill the rest of the panel with suggested keys, after a blank row if there is room for one."""
        key_rows = self._key_rows(width, height - len(rows))
        if rows and len(rows) + len(key_rows) < height:
            return [*rows, Row(), *key_rows]
        return [*rows, *key_rows[: max(0, height - len(rows))]]
