"""Every action at the table, by task. Keys, the palette, help, the footer and the `:` line all read this list."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tracker.fight import commands as c
from tracker.fight.session_commands import Auto, Redo, Reroll, Undo
from tracker.fight.state import Combatant
from tracker.session.gm_prompts import open_prompts
from tracker.storage.settings import DICE_MODES
from tracker.text.grammar import VERBS
from tracker.text.language.i18n import N_, _
from tracker.ui import requests
from tracker.ui.actions import Action
from tracker.ui.common import COMMON, DICE_LABELS, FIGHT_REPORTS, GO_HOME, leave_for
from tracker.ui.panels.page import VIEWING
from tracker.ui.table.corrections import starting as changing
from tracker.ui.table.forms import deeds, gm_edits
from tracker.ui.table.forms.autoplay import AutoForm
from tracker.ui.table.forms.defining import definition_request, rules_request
from tracker.ui.table.forms.opening import FORMS
from tracker.ui.table.forms.repeat import again
from tracker.ui.table.runner import Playing
from tracker.ui.table.sharing.links_view import show_links
from tracker.ui.table.tutorial.lesson import LESSON_ACTIONS

Whom = Callable[[int], c.Command]


def _verb(verb: str, keys: str, run: Callable[[Playing], object], **details: Any) -> Action[Playing]:
    return Action(verb, keys, VERBS[verb].summary, run, **details)


def _form(verb: str, keys: str, kind: type[c.Command], **details: Any) -> Action[Playing]:
    return _verb(verb, keys, lambda table: table.open(FORMS[kind](table.context())), **details)


def _at_once(verb: str, keys: str, command: c.Command, **details: Any) -> Action[Playing]:
    return _verb(verb, keys, lambda table: table.context().give(command), **details)


def _on_selected(verb: str, keys: str, command_for: Whom, **details: Any) -> Action[Playing]:
    def run(table: Playing) -> None:
        context = table.context()
        context.give(command_for(context.someone.id))

    return _verb(verb, keys, run, **details)


def _switch(
    keys: str, verbs: str, command_for: Callable[[int, bool], c.Command], is_on: Callable[[Combatant], bool]
) -> list[Action[Playing]]:
    """Two opposite commands on one key, of which the selected one's state picks the one that makes sense."""

    def applies(table: Playing) -> bool:
        one = table.selected_in(table.form_state)
        return one is not None and is_on(one)

    on, off = verbs.split()
    return [
        _on_selected(on, keys, lambda who: command_for(who, True), applies=lambda table: not applies(table)),
        _on_selected(off, keys, lambda who: command_for(who, False), applies=applies),
    ]


def _call(action: str, keys: str, title: str, words: str) -> Action[Playing]:
    def run(table: Playing) -> None:
        context = table.context()
        prompts = open_prompts(table.steps if context.step is None else table.steps[: context.played])
        command = next((prompt.command for prompt in prompts if prompt.action == action), None)
        if command:
            context.give(command)
        else:
            table.say(_("No severe wound is waiting for that call."))

    return Action(action, keys, title, run, words)


def _switch_dice(table: Playing) -> None:
    settings = table.app_state.settings
    settings.dice = DICE_MODES[(DICE_MODES.index(settings.dice) + 1) % len(DICE_MODES)]
    table.say(_("Dice: {mode}").format(mode=_(DICE_LABELS[settings.dice])))
    table.app_state.remember()


def _post(table: Playing) -> None:
    from tracker.ui.table.sharing.post import PostView

    table.open(PostView(table))


def _task(name: str, *actions: Action[Any]) -> list[Action[Any]]:
    return [replace(action, task=name) for action in actions]


ACTIONS: list[Action[Any]] = [
    *_task(
        N_("Turns"),
        _at_once("start", "enter n space", c.Start(), applies=lambda table: not table.form_state.started),
        _at_once("next", "n space", c.Next(), applies=lambda table: table.form_state.started),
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
        _at_once("ready", "O", c.Ready()),
        _form("delay", "d", c.Delay),
        _form("wait", "Z", c.Wait),
        _at_once("end", "Q", c.End()),
    ),
    *_task(
        N_("Attacking and acting"),
        _form("attack", "a", c.Attack),
        Action(
            "repeat",
            "r",
            N_("Repeat the last attack"),
            lambda table: again(table.context()),
            "repeat, повторить",
        ),
        _form("throw", "g", c.Throw),
        _form("cast", "'", c.Cast),
        _form("move", "m", c.Move),
        *_switch("c", "cover uncover", lambda who, taken: c.Cover((who,), taken), lambda one: one.in_cover),
        _verb("reload", "l", lambda table: deeds.reload(table.context())),
        _form("act", "t", c.Act),
        _form("say", "y", c.Say),
        _form("summon", "s", c.Summon),
        _form("recall", "S", c.Recall),
        _form("use", "p", c.Use),
        _form("give", "ctrl+g", c.Give),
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
        Action("dice", "D", N_("Change who rolls the dice"), _switch_dice, "dice, кости"),
    ),
    *_task(
        N_("Taking back and correcting"),
        _at_once("undo", "u ctrl+z", Undo()),
        _at_once("redo", "U ctrl+y", Redo()),
        _at_once("reroll", "R", Reroll()),
        _verb("correct", "left [", changing.pick, applies=lambda table: bool(table.steps)),
        _verb("insert", "<", lambda table: changing.pick(table, "insert")),
        _verb("drop", "{", lambda table: changing.pick(table, "drop")),
        Action("force", "!", N_("Force what was refused"), lambda table: table.force(), "force, всё-равно"),
    ),
    *_task(
        N_("Waiting and planning"),
        _verb("answer", "]", lambda table: table.answer()),
        _verb("cancel", "}", Playing.show_agenda),
        _verb("plan", ">", changing.plan),
        Action("run-plan", "right", N_("Do what was planned for this turn"), Playing.run_plan, "run-plan, по-плану"),
    ),
    *_task(
        N_("Wounds and effects"),
        _call("call-down", "o", N_("Down after a severe wound, up once healed"), "call-down, свален"),
        _call("call-limb", "b", N_("After a severe wound: limb lost"), "call-limb, без-конечности"),
        _form("wound", "w", c.SetWound),
        _form("amend", "A", c.Amend),
        _form("heal", "W", c.Heal),
        _verb("treat", "T", lambda table: gm_edits.treat(table.context())),
        _form("effect", "e", c.SetEffect),
        _form("clear", "E", c.Clear),
        *_switch(
            "x",
            "down up",
            lambda who, down: c.SetCondition((who,), "down" if down else "ready"),
            lambda one: one.condition != "ready",
        ),
        _on_selected("kill", "X", lambda who: c.SetCondition((who,), "dead")),
        _on_selected("surrender", "_", lambda who: c.SetCondition((who,), "surrendered")),
        _form("rest", "ctrl+e", c.Rest),
    ),
    *_task(
        N_("Who is in the fight"),
        _form("add", "+", c.Add),
        _on_selected("remove", "- delete", lambda who: c.Remove((who,))),
        _form("enter", "I", c.Enter),
        _on_selected("leave", "L", lambda who: c.Leave((who,))),
        _verb("set", "=", changing.edit_sheet),
        _form("init", "i", c.SetInitiative),
        *_switch(
            "z", "hide reveal", lambda who, hidden: c.Edit((who,), {"hidden": hidden}), lambda one: one.sheet.hidden
        ),
    ),
    *_task(
        N_("The scene"),
        _form("trigger", "`", c.Trigger),
        _form("skip", "~", c.Skip),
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
        *VIEWING,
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
        Action("phones", "@ ctrl+w", N_("Phones: the players' links"), show_links, "phones, links, телефоны, ссылки"),
        Action("post", "ctrl+o", N_("Copy the next forum post"), _post, "post, forum, пост, форум"),
        Action(
            "replay",
            "J",
            N_("Replay this fight"),
            lambda table: leave_for(table, requests.ReplayFile(table.journal.path)),
            "replay, повтор",
        ),
    ),
    *_task(
        N_("The program"),
        Action(
            "command",
            ":",
            N_("Type a command"),
            Playing.type_command,
            "command, команда",
        ),
        Action("save-as", "ctrl+s", N_("Save elsewhere"), lambda table: table.save_elsewhere(), "save, сохранить"),
        *LESSON_ACTIONS,
        GO_HOME,
        *COMMON,
    ),
]
