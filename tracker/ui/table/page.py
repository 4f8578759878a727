"""The table: the page on which a fight is played. It joins its parts together, and lays out the panels."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from tracker.fight.commands import HideZone, Vent
from tracker.fight.history import Played
from tracker.fight.state import State
from tracker.rules.zones import hidden_zones
from tracker.session import DispatchResult, Session
from tracker.session.autoplay import first_approach
from tracker.session.players.asking import AskingPolicy
from tracker.storage.saves.links import links_file, load_links
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span, Tone, joined
from tracker.ui.actions import Action
from tracker.ui.app_state import AppState
from tracker.ui.input.keys import Key
from tracker.ui.panels.heading import fight_heading
from tracker.ui.panels.menu import CombatantMenu
from tracker.ui.panels.page import FightPage
from tracker.ui.panels.pointing import numbered_combatants
from tracker.ui.panels.spotlight import Spotlight
from tracker.ui.panels.zones import ZoneAction
from tracker.ui.router.links import Link, RunAction, ToCombatant, ToItem, ToStep
from tracker.ui.router.mode import Mode
from tracker.ui.router.rows import Row, View, prose
from tracker.ui.table.command_line import CommandLine
from tracker.ui.table.context import CommandTarget, FormContext
from tracker.ui.table.corrections.die_editor import DieEditor
from tracker.ui.table.corrections.starting import pick_command
from tracker.ui.table.forms import deeds, scene
from tracker.ui.table.forms.autoplay import TacticsPreview
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.going_first import offer_going_first
from tracker.ui.table.leading_actions import Situation, footer_offers, leading_actions, situation_of
from tracker.ui.table.menu.contents import menu_of
from tracker.ui.table.prompts.switcher import PromptSwitcher
from tracker.ui.table.read_aloud import ReadAloudPanel
from tracker.ui.table.registry import ACTIONS
from tracker.ui.table.result_messages import result_message
from tracker.ui.table.runner import CommandRunner
from tracker.ui.table.saving import Saver
from tracker.ui.table.sharing.move_receiver import MoveReceiver
from tracker.ui.table.sharing.phones import Phones
from tracker.ui.table.sharing.race_guard import RaceGuard
from tracker.ui.table.turn.panel import TurnPanel
from tracker.ui.table.tutorial.lesson import LESSON_ACTIONS, Lesson, has_lesson

_FEWEST_SHEET_ROWS = 3
_NARROWEST_FULL_HEADER = 60
_SECONDS_BETWEEN_SAVE_CHECKS = 1.0


def _listed_ids(state: State) -> list[int]:
    return [combatant.id for combatant in numbered_combatants(state)]


class TablePage(FightPage):
    """The GM's page for playing a fight. The keys that act on its parts are in `registry.py`."""

    actions = ACTIONS

    def __init__(self, app_state: AppState, session: Session) -> None:
        super().__init__(app_state, session)
        session.pauses_for_readied = True
        links_path = links_file(session.heading, "table")
        links = load_links(links_path)
        asking = AskingPolicy(session, links, lambda: app_state.settings.dice)

        self.saver = Saver(self, app_state, session)
        self.prompts = PromptSwitcher(self, session, asking)
        self.race_guard = RaceGuard(self)
        self.runner = CommandRunner(self, session, asking, self.prompts, self.race_guard.may_give)
        receiver = MoveReceiver(self, self.runner, self.race_guard, links)
        self.phones = Phones(self, session, asking, links, links_path, receiver, self.runner.give)
        self.lesson = Lesson(self, self.runner) if has_lesson(session) else None
        self._foresight = TacticsPreview()
        self._turn_panel = TurnPanel(
            self, self.runner, self.saver.journal, self._foresight, self.phones.inbox_keys.rows
        )
        self._read_aloud: ReadAloudPanel | None = None
        # The command line's history. Each line has the number of entries that the fight had when it was typed.
        self.typed_lines: list[tuple[int, str]] = []
        self._has_just_corrected_die = False
        self.prompts.resume()

    def keys_of(self, action: Action[Any]) -> list[str]:
        """In the tutorial, a key that the lesson shares with another action is the lesson's."""
        keys = super().keys_of(action)
        if self.lesson is None or any(action.id == own.id for own in LESSON_ACTIONS):
            return keys
        taken = [key for own in LESSON_ACTIONS if own.applies(self) for key in self.keys_of(own)]
        return [key for key in keys if key not in taken]

    # The moment that is shown, and what a form is given.

    @property
    def state(self) -> State:
        return self.runner.state

    def spotlight(self) -> Spotlight:
        spotlight = super().spotlight()
        if self.runner.target is not None:
            return spotlight._replace(step=self.runner.target.step)
        is_ahead = isinstance(self.mode, CommandForm) and self.session.agenda.waiting and spotlight.step is None
        if is_ahead and _listed_ids(spotlight.state) == _listed_ids(self.state):
            # The form's state has guessed dice in it, so it is shown only where the numbers in the order need it.
            return spotlight._replace(state=self.state)
        return spotlight

    def follow(self) -> None:
        self.runner.target = None
        self._read_aloud = None
        super().follow()

    def context(self, target: CommandTarget | None = None) -> FormContext:
        """Describe the moment that the next command is for: a given target, the runner's, or the present."""
        target = target or self.runner.target
        state = target.state if target else self.runner.next_state
        selected = self.selected_in(state)
        selected_id = selected.id if selected else None
        played = len(self.steps)
        if target is None:
            return FormContext(self, state, self.steps, played, self.runner.give, self.order.sequence, selected_id)
        if target.step:
            played = target.step - 1
        give = partial(self.runner.give_for, target)
        return FormContext(
            self, state, self.steps, played, give, self.order.sequence, selected_id, target.title, target.step
        )

    # Keys and clicks.

    @property
    def aside_key(self) -> str:
        return self.first_key("answer", "]")

    def type_command(self, text: str = "") -> None:
        self.open(CommandLine(self, self.context(), text))

    def show_menu(self) -> None:
        self.open(CombatantMenu(self, menu_of(self)))

    def paste(self, text: str) -> None:
        self._close_menu()
        if self.mode is None and self.runner.target is None:
            self.read_post(text)
        else:
            super().paste(text)

    def _close_menu(self) -> None:
        if isinstance(self.mode, CombatantMenu):
            self.open(None)

    def read_post(self, text: str) -> None:
        from tracker.ui.table.reading import open_reading

        self.message = None
        open_reading(self, text)

    def read_refused(self, line: str) -> None:
        from tracker.ui.table.reading import open_typed

        open_typed(self, line)

    def offer_going_first(self) -> None:
        offer_going_first(self)

    def press(self, key: Key) -> None:
        # A forum's GM wants the post just when a player is being asked.
        if self.prompts.current is not None and not key.text and self.is_key_for("post", key):
            self._press(Key(self.aside_key))
        self._press(key)

    def _press(self, key: Key) -> None:
        # Every other correction takes a second Enter, so from habit one comes after a die's too.
        is_extra_enter = self._has_just_corrected_die and self.mode is None and key.name == "enter"
        self._has_just_corrected_die = False
        if is_extra_enter:
            return
        prompt = self.prompts.current
        was_editing_die = isinstance(self.mode, DieEditor)
        entry_count = len(self.session.entries)
        super().press(key)
        self._has_just_corrected_die = was_editing_die and len(self.session.entries) > entry_count
        if prompt is not None and prompt.is_put_aside_by(key):
            self.prompts.put_aside(prompt)

    def other_click(self, link: Link) -> None:
        if isinstance(link, ToStep):
            pick_command(self, step=link.number)
        elif isinstance(link, ToItem):
            self.prompts.show_agenda(link.place)
            self.click(link)
        elif isinstance(link, ToCombatant):
            self.select(link.who)
            self.show_menu()
        else:
            super().other_click(link)

    def zone_offers(self) -> list[ZoneAction]:
        def vent(zone: str) -> None:
            context = self.context()
            if len(context.state.air.get(zone, ())) > 1:
                self.open(scene.vent(context, zone=zone))
            else:
                context.give(Vent(zone))

        def hide_or_reveal(zone: str) -> None:
            context = self.context()
            context.give(HideZone(zone, hidden=zone not in hidden_zones(context.state)))

        return [
            ZoneAction("m", _("move there"), lambda zone: self.open(deeds.move(self.context(), zone=zone))),
            ZoneAction("f", _("fill"), lambda zone: self.open(scene.fill(self.context(), zone=zone))),
            ZoneAction("v", _("vent"), vent),
            ZoneAction("z", _("hide/reveal"), hide_or_reveal),
        ]

    # Events that the parts must hear of.

    def open(self, mode: Mode | None) -> None:
        super().open(mode)
        if self.lesson is not None:
            self.lesson.note_mode(mode)

    def say(self, text: str, tone: Tone = "plain") -> None:
        super().say(text, tone)
        if tone in ("bad", "warn"):
            # After a new complaint, `!` must not force what an earlier one was about.
            self.runner.refused = None

    def guarded(self, work: Callable[[], object]) -> None:
        super().guarded(work)
        self.race_guard.forget_closed_mode()

    def work_ahead(self) -> Callable[[], object] | None:
        state = self.session.state
        is_foreseen = self._foresight.is_next_turn_warmed_up(state)
        if is_foreseen and not self.phones.links.is_serving:
            return None

        def work() -> None:
            self.phones.sync()
            if not is_foreseen:
                self._foresight.warm_up_next_turn(state)

        return work

    @property
    def tick_interval(self) -> float:
        return _SECONDS_BETWEEN_SAVE_CHECKS

    def tick(self) -> bool:
        return self.saver.check_file()

    def depart(self, go: Callable[[], object]) -> None:
        self.saver.confirm_leaving(go)

    def close(self) -> None:
        self.phones.close()
        self.session.close()

    # What is shown.

    def show_result(self, result: DispatchResult, previous: Played | None) -> None:
        """Show what the session has just done. `previous` was the last step before that."""
        if result.played:
            # A phone has played, so the menu's rows may be untrue.
            self._close_menu()
        if result.played or not result.stopped:
            self._read_aloud = ReadAloudPanel.after(self.session, result)
        message = result_message(result, self.session.state, previous, self.key_for("undo"))
        if message is not None:
            self.message = message
        self.expire_selection(result.played)
        if result.stopped == "readied":
            self._show_readied_pause()
        self.saver.notice_new_path()

    def _show_readied_pause(self) -> None:
        meeting = first_approach(self.steps)
        if meeting is not None:
            player, enemy = meeting
            self.select(player.id)
            text = _("Paused: {enemy} has come within reach. {key} goes on.")
            self.say(text.format(enemy=enemy.name, key=self.key_for("auto-all")), "warn")

    @property
    def _visible_read_aloud(self) -> ReadAloudPanel | None:
        """The text to read aloud, unless the log itself is needed."""
        if self.has_overlay or self.log.anchor is not None or self.spotlight().step is not None:
            return None
        if isinstance(self.mode, CombatantMenu):
            return None
        return self._read_aloud

    def show_log(self) -> None:
        if self._read_aloud is not None:
            self.log.show_from(self._read_aloud.first_step)
        super().show_log()

    def scroll_panel(self, panel: str, rows: int) -> None:
        read_aloud = self._visible_read_aloud if panel == "log" else None
        if read_aloud is None:
            super().scroll_panel(panel, rows)
        elif rows < 0 and not read_aloud.top:
            # Scrolling up past the text's first line brings the log back.
            self._read_aloud = None
        else:
            read_aloud.top += rows

    def scroll_panel_to(self, panel: str, top: int) -> None:
        read_aloud = self._visible_read_aloud if panel == "log" else None
        if read_aloud is None:
            super().scroll_panel_to(panel, top)
        else:
            read_aloud.top = top

    def header(self, width: int) -> Sequence[Span]:
        if self.saver.journal.save_error:
            text = _("NOT SAVED: {cause}").format(cause=translated(self.saver.journal.save_error))
            return fight_heading(self.state, [Span(text, "bad", RunAction("save-as"))], width)
        chips = [Span(_("saved"), "good", RunAction("save-as"))]
        if width >= _NARROWEST_FULL_HEADER:
            dice = {
                "tracker": _("dice: tracker"),
                "players": _("dice: players"),
                "table": _("dice: table"),
                "chosen": _("dice: shared"),
            }
            chips += self.phones.header_chips()
            chips.append(Span(dice[self.app_state.settings.dice], "dim", RunAction("dice")))
        return fight_heading(self.state, joined(chips), width)

    @property
    def situation(self) -> Situation:
        return situation_of(self.session, self.runner.target)

    @property
    def leading(self) -> Sequence[str]:
        return [action_id for action_id in leading_actions(self.situation) if self.action(action_id).applies(self)]

    def footer_offers(self) -> list[tuple[str, str]]:
        return footer_offers(self.state, self.leading)

    def preface(self, width: int) -> list[Row]:
        rows = super().preface(width)
        for notice in map(translated, self.session.notices):
            # The page opens with the notices as its message. They come here once that has gone.
            if self.message is None or notice not in self.message.text:
                rows += prose(notice, width, "warn")
        return rows

    def views(self, heights: Mapping[str, int], width: int) -> list[tuple[View, int]]:
        """Make room for the lesson below the turn panel, and give the sheet's rows to a long text to read aloud."""
        if isinstance(self.mode, CombatantMenu):
            heights = self.mode.panel_heights(heights, width)
        if list(heights) == ["order", "action"] and self.lesson is not None and self.lesson.is_shown:
            return self.lesson.added_to(super().views, heights, width)
        read_aloud = self._visible_read_aloud if list(heights) == ["sheet", "log"] else None
        if read_aloud is not None:
            lacking = len(read_aloud.rows(width)) - heights["log"]
            taken = max(0, min(lacking, heights["sheet"] - _FEWEST_SHEET_ROWS))
            heights = {"sheet": heights["sheet"] - taken, "log": heights["log"] + taken}
        return super().views(heights, width)

    def _is_for_read_aloud(self, panel: str) -> bool:
        """The text takes the log's panel. In a window with no log it takes the action panel, unless a message does."""
        if "log" in self.shown_panels:
            return panel == "log"
        return panel == "action" and not self.message

    def panel_view(self, panel: str, width: int, height: int) -> View:
        read_aloud = self._visible_read_aloud if self._is_for_read_aloud(panel) else None
        if read_aloud is not None:
            return read_aloud.view(width, height, self.key_for("log"))
        if panel == "action":
            return self._turn_panel.view(width, height)
        return super().panel_view(panel, width, height)
