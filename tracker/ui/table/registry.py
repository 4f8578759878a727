"""Every action at the table. Keys, the palette, help, the footer and the `:` line all read this list."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tracker.text.grammar import VERBS, quoted
from tracker.text.i18n import N_, _
from tracker.ui import requests
from tracker.ui.actions import Action
from tracker.ui.common import COMMON, FIGHT_REPORTS, GO_HOME, leave_for
from tracker.ui.fight.page import VIEWING
from tracker.ui.kit.page import Mode
from tracker.ui.table import gm_edit_forms, play_forms
from tracker.ui.table.actors import selected
from tracker.ui.table.attack_form import AttackForm, repeat_attack
from tracker.ui.table.command_line import CommandLine
from tracker.ui.table.gm_prompts import open_calls

if TYPE_CHECKING:
    from tracker.ui.table.page import Table


def _form(verb: str, keys: str, form: Callable[["Table"], Mode], **details: Any) -> Action["Table"]:
    return Action(verb, keys, VERBS[verb].summary, lambda table: table.open(form(table)), **details)


def _at_once(verb: str, keys: str, **details: Any) -> Action["Table"]:
    return Action(verb, keys, VERBS[verb].summary, lambda table: table.submit(verb), **details)


def _on_selected(verb: str, keys: str, **details: Any) -> Action["Table"]:
    def run(table: "Table") -> None:
        table.submit(f"{verb} {quoted(selected(table).name)}")

    return Action(verb, keys, VERBS[verb].summary, run, **details)


def _switch(on: str, off: str, keys: str, is_on: Callable[[Any], bool], short: str = "") -> list[Action["Table"]]:
    """Two opposite commands on one key, of which the selected one's state picks the one that makes sense."""

    def applies(table: "Table") -> bool:
        return table.selected is not None and is_on(table.selected)

    return [
        _on_selected(on, keys, applies=lambda table: not applies(table), short=short),
        _on_selected(off, keys, applies=applies, short=short),
    ]


def _call(action: str, keys: str, title: str, words: str) -> Action["Table"]:
    def run(table: "Table") -> None:
        call = next((call for call in open_calls(table.steps) if call.action == action), None)
        if call is None:
            table.say(_("No severe wound is waiting for that call."))
        else:
            table.submit(call.line)

    return Action(action, keys, title, run, words)


ACTIONS: list[Action[Any]] = [
    _at_once("start", "enter n space", short=N_("start"), applies=lambda table: not table.state.started),
    _form("attack", "a", AttackForm, short=N_("attack")),
    _at_once("next", "n space", short=N_("next"), applies=lambda table: table.state.started),
    _at_once("undo", "u ctrl+z", short=N_("undo")),
    Action(
        "command",
        ":",
        N_("Type a command"),
        lambda table: table.open(CommandLine(table)),
        "command, команда",
        N_("command"),
    ),
    _form("throw", "g", play_forms.throw, short=N_("grenade")),
    _form("move", "m", play_forms.move, short=N_("move")),
    *_switch("cover", "uncover", "c", lambda one: one.in_cover, N_("cover")),
    _form("fear", "f", play_forms.fear, short=N_("fear")),
    Action("repeat", "r", N_("Repeat the last attack"), repeat_attack, "repeat, повторить"),
    _form("act", "t", play_forms.act),
    Action("reload", "l", VERBS["reload"].summary, play_forms.reload),
    _at_once("ready", "O"),
    _form("delay", "d", play_forms.delay),
    _form("say", "y", play_forms.text_form("say")),
    _form("summon", "s", play_forms.companion_form("summon")),
    _form("recall", "S", play_forms.companion_form("recall")),
    _form("use", "p", play_forms.use),
    _form("check", "k", play_forms.check),
    _form("contest", "v", play_forms.contest),
    _form("hold", "h", play_forms.reflex_form("hold")),
    _form("release", "H", play_forms.reflex_form("release")),
    _form("blast", "G", play_forms.blast),
    _form("hurt", "j", play_forms.hurt),
    _form("field", "F", play_forms.field),
    _form("roll", "*", play_forms.roll),
    _form("wait", "Z", play_forms.wait),
    _at_once("redo", "U ctrl+y"),
    _at_once("reroll", "R"),
    Action("force", "!", N_("Force what was refused"), lambda table: table.force(), "force, всё-равно"),
    _call("call-down", "o", N_("After a severe wound: down"), "call-down, свален"),
    _call("call-limb", "b", N_("After a severe wound: limb lost"), "call-limb, без-конечности"),
    _form("complicate", "C", play_forms.text_form("complicate")),
    _form("note", "N", play_forms.text_form("note")),
    _form("wound", "w", gm_edit_forms.wound),
    _form("amend", "A", gm_edit_forms.amend),
    _form("heal", "W", gm_edit_forms.heal),
    _on_selected("treat", "T"),
    _form("effect", "e", gm_edit_forms.effect),
    _form("clear", "E", gm_edit_forms.clear),
    *_switch("down", "up", "x", lambda one: one.condition != "ready"),
    _on_selected("kill", "X"),
    _form("add", "+", gm_edit_forms.add),
    _on_selected("remove", "- delete"),
    _form("enter", "I", gm_edit_forms.enter),
    _on_selected("leave", "L"),
    _form("set", "=", gm_edit_forms.edit),
    _form("init", "i", gm_edit_forms.initiative),
    *_switch("hide", "reveal", "z", lambda one: one.sheet.hidden),
    _at_once("end", "Q"),
    *VIEWING,
    Action(
        "simulate",
        "V",
        N_("Simulate from here"),
        lambda table: table.app_state.ask(requests.Simulate(table.session)),
        "simulate, прогноз",
    ),
    *FIGHT_REPORTS,
    Action(
        "replay",
        "J",
        N_("Replay this fight"),
        lambda table: leave_for(table, requests.ReplayFile(table.journal.path)),
        "replay, повтор",
    ),
    Action("dice", "D", N_("Change who rolls the dice"), lambda table: table.switch_dice(), "dice, кости"),
    Action("save-as", "ctrl+s", N_("Save elsewhere"), lambda table: table.save_elsewhere(), "save, сохранить"),
    GO_HOME,
    *COMMON,
]
