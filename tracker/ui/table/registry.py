"""Every action at the table, by task. Keys, the palette, help, the footer and the `:` line all read this list."""

import dataclasses
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from msgspec.structs import replace

from tracker.fight import commands as c
from tracker.fight.session_commands import Auto, Plan, Redo, Reroll, Undo, Volley
from tracker.fight.state import Combatant, State
from tracker.session.gm_prompts import open_prompts
from tracker.storage.settings import DICE_MODES
from tracker.text.grammar import VERBS
from tracker.text.language.i18n import N_, _
from tracker.ui import requests
from tracker.ui.actions import Action
from tracker.ui.common import COMMON_ACTIONS, DICE_LABELS, FIGHT_REPORTS, GO_HOME, FightHost, leave_for
from tracker.ui.panels.page import VIEWING
from tracker.ui.table.context import CommandTarget, FormContext
from tracker.ui.table.corrections.starting import CorrectionHost, pick_command
from tracker.ui.table.forms import deeds, gm_edits
from tracker.ui.table.forms.autoplay import AutoForm
from tracker.ui.table.forms.by_command import FORMS
from tracker.ui.table.forms.editors import definition_request, rules_request
from tracker.ui.table.forms.repeat import repeat_last_action
from tracker.ui.table.prompts.switcher import PromptSwitcher
from tracker.ui.table.runner import CommandRunner
from tracker.ui.table.saving import Saver
from tracker.ui.table.sharing.phones import Phones
from tracker.ui.table.sharing.race_guard import RaceGuard
from tracker.ui.table.sheet_editing import selected_sheet_request
from tracker.ui.table.tutorial.lesson import LESSON_ACTIONS, Lesson


class TableParts(CorrectionHost, FightHost, Protocol):
    """What the actions may use of the table's page."""

    prompts: PromptSwitcher
    saver: Saver
    phones: Phones
    race_guard: RaceGuard
    pinned: int | None
    lesson: Lesson | None

    @property
    def runner(self) -> CommandRunner: ...

    def selected_in(self, state: State) -> Combatant | None: ...

    def action(self, action_id: str) -> Action[Any]: ...

    def type_command(self, text: str = "") -> None: ...

    def show_menu(self) -> None: ...


TableAction = Action[TableParts]


def _verb(verb: str, keys: str, run: Callable[[TableParts], object], **details: Any) -> TableAction:
    """Make an action that takes its id and title from a verb of the grammar."""
    return Action(verb, keys, VERBS[verb].summary, run, **details)


def _form(verb: str, keys: str, kind: type[c.Command], **details: Any) -> TableAction:
    """Make an action that opens the form for a kind of command."""
    return _verb(verb, keys, lambda table: table.open(FORMS[kind](table.context())), **details)


def _at_once(verb: str, keys: str, command: c.Command, **details: Any) -> TableAction:
    """Make an action that gives a fixed command."""
    return _verb(verb, keys, lambda table: table.context().give(command), **details)


def _on_selected(verb: str, keys: str, command_for: Callable[[int], c.Command], **details: Any) -> TableAction:
    """Make an action that gives a command about the selected combatant."""

    def run(table: TableParts) -> None:
        context = table.context()
        context.give(command_for(context.someone.id))

    return _verb(verb, keys, run, **details)


def _toggle(
    keys: str, verbs: str, command_for: Callable[[int, bool], c.Command], is_on: Callable[[Combatant], bool]
) -> list[TableAction]:
    """Make two opposite actions on one key. The selected combatant's state decides which one applies."""

    def is_selected_on(table: TableParts) -> bool:
        selected = table.selected_in(table.runner.next_state)
        return selected is not None and is_on(selected)

    on_verb, off_verb = verbs.split()
    return [
        _on_selected(
            on_verb, keys, lambda who: command_for(who, True), applies=lambda table: not is_selected_on(table)
        ),
        _on_selected(off_verb, keys, lambda who: command_for(who, False), applies=is_selected_on),
    ]


def _gm_call(action_id: str, keys: str, title: str, words: str) -> TableAction:
    """Make an action that says yes to a question that a severe wound has raised."""
    return Action(action_id, keys, title, lambda table: _accept_call(table.context(), action_id), words)


def _accept_call(context: FormContext, action_id: str) -> None:
    steps = context.steps
    if context.step is not None:
        steps = steps[: context.played]
    command = next((prompt.command for prompt in open_prompts(steps) if prompt.action == action_id), None)
    if command:
        context.give(command)
    else:
        context.host.say(_("No severe wound is waiting for that call."))


def _has_started(table: TableParts) -> bool:
    return table.runner.next_state.started


def _set_down(who: int, is_down: bool) -> c.Command:
    return c.SetCondition((who,), "down" if is_down else "ready")


def _set_hidden(who: int, is_hidden: bool) -> c.Command:
    return c.Edit((who,), {"hidden": is_hidden})


def _next_dice_mode(table: TableParts) -> None:
    settings = table.app_state.settings
    settings.dice = DICE_MODES[(DICE_MODES.index(settings.dice) + 1) % len(DICE_MODES)]
    table.say(_("Dice: {mode}").format(mode=_(DICE_LABELS[settings.dice])))
    table.app_state.remember()


def _answer(table: TableParts) -> None:
    if table.race_guard.may_show_questions():
        table.prompts.show_questions()


def _begin_plan(table: TableParts) -> None:
    """Have the next command kept for the selected combatant's turn."""
    table.runner.target = None
    context = table.context()
    planner = context.someone
    table.pinned = None
    title = _("Plan for {name}").format(name=planner.noun)
    its_turn = replace(context.state, active=planner.id, acted=False)
    table.runner.target = CommandTarget(title, its_turn, partial(Plan, planner.id))


def _show_post(table: TableParts) -> None:
    from tracker.ui.table.sharing.post import PostView

    table.open(PostView(table, table.app_state, table.session, table.saver.journal.path))


def _task(name: str, *actions: Action[Any]) -> list[Action[Any]]:
    """Put actions under one heading of help and the palette."""
    return [dataclasses.replace(action, task=name) for action in actions]


ACTIONS: list[Action[Any]] = [
    *_task(
        N_("Turns"),
        _at_once("start", "enter n space", c.Start(), applies=lambda table: not _has_started(table)),
        _at_once("next", "n space", c.Next(), applies=_has_started),
        Action(
            "menu",
            "enter",
            N_("What the selected one can do, or have done to them"),
            lambda table: table.show_menu(),
            "actions, действия",
            applies=_has_started,
        ),
        # Until the start, Enter is the key that starts.
        Action(
            "menu-before-start",
            "right",
            N_("Before the start: what can be done to the selected one"),
            lambda table: table.show_menu(),
            "options, варианты",
            applies=lambda table: not _has_started(table),
        ),
        _at_once("auto", "ctrl+t", Auto()),
        Action(
            "auto-all",
            "ctrl+a end",
            N_("Let tactics play up to a player's turn"),
            lambda table: table.context().give(Auto(goes_on=True)),
            "auto-all, авто-все",
        ),
        Action(
            "auto-at",
            "%",
            N_("Let tactics play against chosen targets"),
            lambda table: table.open(AutoForm(table.context())),
            "auto-at, авто-по",
        ),
        _at_once("volley", "ctrl+d", Volley()),
        _at_once("ready", "O", c.Ready()),
        _form("delay", "d", c.Delay),
        _form("wait", "Z", c.Wait),
        _at_once("end", "Q", c.End()),
        Action(
            "end-won",
            "",
            N_("End the fight, and say who has won"),
            lambda table: table.open(FORMS[c.End](table.context())),
            "end-won, конец-победа",
        ),
    ),
    *_task(
        N_("Attacking and acting"),
        _form("attack", "a", c.Attack),
        Action(
            "repeat",
            "r",
            N_("Repeat the last attack"),
            lambda table: repeat_last_action(table.context()),
            "repeat, повторить",
        ),
        _form("throw", "g", c.Throw),
        _form("cast", "'", c.Cast),
        _form("move", "m", c.Move),
        *_toggle("c", "cover uncover", lambda who, taken: c.Cover((who,), taken), lambda selected: selected.in_cover),
        _verb("reload", "l", lambda table: deeds.reload(table.context())),
        _form("act", "t", c.Act),
        _form("stunt", "ctrl+k", c.Stunt),
        _form("say", "y", c.Say),
        _form("summon", "s", c.Summon),
        _form("recall", "S", c.Recall),
        _form("use", "p", c.Use),
    ),
    *_task(
        N_("Things and money"),
        _form("give", "ctrl+g", c.Give),
        _form("loot", "& ctrl+l", c.Loot),
        _form("gain", "$ f4", c.Gain),
        _form("lose", "", c.Lose),
    ),
    *_task(
        N_("Checks and other rolls"),
        _form("fear", "f", c.Fear),
        _form("check", "k", c.Check),
        _form("contest", "v", c.Contest),
        _form("hold", "h", c.Hold),
        _form("release", "H", c.Release),
        _form("blast", "G", c.Blast),
        _form("hurt", "j", c.Hurt),
        _form("roll", "*", c.FreeRoll),
        Action("dice", "D", N_("Change who rolls the dice"), _next_dice_mode, "dice, кости"),
    ),
    *_task(
        N_("Taking back and correcting"),
        _at_once("undo", "u ctrl+z", Undo()),
        _at_once("redo", "U ctrl+y", Redo()),
        _at_once("reroll", "R", Reroll()),
        _verb("correct", "left [", pick_command, applies=lambda table: bool(table.session.history.steps)),
        _verb("insert", "<", lambda table: pick_command(table, "insert")),
        _verb("drop", "{", lambda table: pick_command(table, "drop")),
        Action("force", "!", N_("Force what was refused"), lambda table: table.runner.force(), "force, всё-равно"),
    ),
    *_task(
        N_("Waiting and planning"),
        _verb("answer", "]", _answer),
        _verb("cancel", "}", lambda table: table.prompts.show_agenda()),
        _verb("plan", ">", _begin_plan),
        Action(
            "run-plan",
            "right",
            N_("Do what was planned for this turn"),
            lambda table: table.runner.run_plan(),
            "run-plan, по-плану",
        ),
        Action(
            "take-up",
            "ctrl+u",
            N_("Take up what a player has sent"),
            lambda table: table.phones.inbox_keys.take_up(table.context()),
            "take-up, принять",
        ),
        Action(
            "readings",
            "ctrl+b",
            N_("Choose how to read what a player has sent"),
            lambda table: table.phones.inbox_keys.review(),
            "readings, прочтения",
        ),
        Action(
            "put-away",
            "ctrl+x",
            N_("Put away what a player has sent"),
            lambda table: table.phones.inbox_keys.put_away(),
            "put-away, отклонить",
        ),
    ),
    *_task(
        N_("Wounds and effects"),
        _gm_call("call-down", "o", N_("Down after a severe wound, up once healed"), "call-down, свален"),
        _gm_call("call-limb", "b", N_("After a severe wound: limb lost"), "call-limb, без-конечности"),
        _form("wound", "w", c.SetWound),
        _form("amend", "A", c.Amend),
        _form("heal", "W", c.Heal),
        _verb("treat", "T", lambda table: gm_edits.treat(table.context())),
        _form("effect", "e", c.SetEffect),
        _form("clear", "E", c.Clear),
        *_toggle("x", "down up", _set_down, lambda selected: selected.condition != "ready"),
        _on_selected("kill", "X", lambda who: c.SetCondition((who,), "dead")),
        _on_selected("surrender", "_", lambda who: c.SetCondition((who,), "surrendered")),
        _form("rest", "ctrl+e", c.Rest),
        _form("recover", "", c.Recover),
    ),
    *_task(
        N_("Who is in the fight"),
        _form("add", "+", c.Add),
        _on_selected("remove", "- delete", lambda who: c.Remove((who,))),
        _form("enter", "I", c.Enter),
        _on_selected("leave", "L", lambda who: c.Leave((who,))),
        _verb("set", "=", lambda table: table.app_state.ask(selected_sheet_request(table.context()))),
        _form("init", "i", c.SetInitiative),
        *_toggle("z", "hide reveal", _set_hidden, lambda selected: selected.sheet.hidden),
    ),
    *_task(
        N_("The scene"),
        _form("trigger", "`", c.Trigger),
        _form("skip", "~", c.Skip),
        _form("stop", "", c.Stop),
        Action(
            "weak-spot",
            "",
            N_("Tell the players of a weak spot, or hide it"),
            lambda table: table.open(FORMS[c.HideSpot](table.context())),
            "weak-spot, уязвимое-место",
        ),
        _form("field", "F", c.SetField),
        _form("fill", "(", c.Fill),
        _form("vent", ")", c.Vent),
        _form("complicate", "C", c.Complicate),
        _form("note", "N", c.Note),
        _verb("define", "ctrl+n", lambda table: table.app_state.ask(definition_request(table.context()))),
        _verb("rule", "ctrl+r", lambda table: table.app_state.ask(rules_request(table.context()))),
    ),
    *_task(
        N_("Looking around"),
        # Here Enter opens the menu, which has the whole sheet beside it.
        *(dataclasses.replace(action, keys="") if action.id == "sheet" else action for action in VIEWING),
        Action(
            "simulate",
            "V",
            N_("Simulate from here"),
            lambda table: table.app_state.ask(requests.Simulate(table.session)),
            "simulate, прогноз",
        ),
    ),
    *_task(
        N_("Sharing, and after the fight"),
        *FIGHT_REPORTS,
        Action(
            "phones",
            "@ ctrl+w",
            N_("Phones: the players' links"),
            lambda table: table.phones.show_links(),
            "phones, links, телефоны, ссылки",
        ),
        Action("post", "ctrl+o", N_("Copy the next forum post"), _show_post, "post, forum, пост, форум"),
        Action(
            "replay",
            "J",
            N_("Replay this fight"),
            lambda table: leave_for(table, requests.ReplayFile(table.saver.journal.path)),
            "replay, повтор",
        ),
    ),
    *_task(
        N_("The program"),
        Action(
            "command",
            ":",
            N_("Type a command"),
            lambda table: table.type_command(),
            "command, команда",
        ),
        Action(
            "save-as", "ctrl+s", N_("Save elsewhere"), lambda table: table.saver.save_elsewhere(), "save, сохранить"
        ),
        *LESSON_ACTIONS,
        GO_HOME,
        *COMMON_ACTIONS,
    ),
]
