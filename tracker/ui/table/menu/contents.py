"""What the menu holds for the selected combatant: first the deeds, then the GM's own actions by task."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from tracker.fight.session_commands import Cancel
from tracker.fight.state import Combatant, State
from tracker.session.gm_prompts import open_prompts
from tracker.text.language.i18n import N_, _
from tracker.text.language.translation import translated
from tracker.ui.panels.menu import MenuEntry
from tracker.ui.table.forms.autoplay import is_non_player_turn
from tracker.ui.table.menu.deeds import DeedRows
from tracker.ui.table.menu.entry import DIGITS, action_entry, group, numbered
from tracker.ui.table.registry import TableParts

# Each group keeps its digit whoever is selected, and has the actions of these tasks.
_GROUPS = (
    ("7", N_("Checks and other rolls"), ("Checks and other rolls",)),
    ("8", N_("Wounds and effects"), ("Wounds and effects",)),
    ("9", N_("Sheet and things"), ("Who is in the fight", "Things and money")),
)
_FIRST_DIGITS = "12345"
# These only move about the screen, as the menu's own keys do. The GM's calls are listed when they are due.
_LEFT_OUT = ("menu", "menu-before-start", "above", "below", "follow", "tag", "older", "newer", "call-down", "call-limb")
# The actions that are left out unless the selected combatant is like this.
_NEEDS: dict[str, Callable[[Combatant], object]] = {
    "amend": lambda selected: selected.wounds,
    "heal": lambda selected: selected.wounds,
    "treat": lambda selected: selected.wounds or selected.marks,
    "clear": lambda selected: selected.effects,
    "release": lambda selected: selected.holds,
    "kill": lambda selected: selected.condition != "dead",
    "surrender": lambda selected: selected.condition in ("ready", "down"),
    "enter": lambda selected: selected.away,
    "leave": lambda selected: not selected.away,
}
# These are often left out, so they end their group and leave no gap in its digits.
_LAST = ("release", "heal", "clear", "treat", "amend")
# Only one of each pair is ever listed.
_TAKES_DIGIT_OF = {"next": "start", "uncover": "cover", "up": "down", "enter": "leave", "reveal": "hide"}


def menu_of(table: TableParts) -> MenuEntry:
    """Make the menu of the selected combatant. Raises CommandError if there is nobody."""
    context = table.context()
    selected = context.someone
    state = context.state
    title = selected.name
    deeds: list[MenuEntry]
    if state.ended:
        deeds = []
    elif state.active is None:
        deeds = _at_any_time(table, selected)
    elif context.actor.id == selected.id:
        deeds = _own_deeds(table, state, selected)
    else:
        title = f"{context.actor.name} → {selected.name}"
        deeds = [*DeedRows(table, context.actor).aimed_at(selected), *_at_any_time(table, selected)]

    allowed = [*_due(table, state), *(entry for entry in deeds if not entry.why_not)]
    entries = numbered(allowed[: len(_FIRST_DIGITS)], _FIRST_DIGITS)
    if others := allowed[len(_FIRST_DIGITS) :]:
        entries.append(group(_("Other deeds"), others)._replace(digit="6"))
    entries += _task_groups(table, selected)
    if forbidden := [entry for entry in deeds if entry.why_not]:
        entries.append(group(_("Not possible now"), forbidden))
    return MenuEntry(title, entries=entries)


def _own_deeds(table: TableParts, state: State, actor: Combatant) -> list[MenuEntry]:
    deeds = DeedRows(table, actor).own()
    if actor.id != state.active:
        return deeds
    tactics = []
    if is_non_player_turn(state):
        tactics = [action_entry(table, "auto-all", _("Let the enemies play"))]
    return [*tactics, *deeds, action_entry(table, "stunt"), action_entry(table, "say")]


def _at_any_time(table: TableParts, selected: Combatant) -> list[MenuEntry]:
    """List what the GM may have anyone do out of turn. The rows name the selected one, who is not the actor."""
    if not selected.standing:
        return []
    if selected.in_cover:
        cover = action_entry(table, "uncover", _("{name}: leave cover").format(name=selected.name))
    else:
        cover = action_entry(table, "cover", _("{name}: take cover").format(name=selected.name))
    rows = [cover, action_entry(table, "plan", _("Plan for {name}").format(name=selected.noun))]
    if any(plan.who == selected.id for plan in table.session.agenda.plans):
        drop = partial(table.runner.give, Cancel(planned_for=selected.id))
        rows.append(MenuEntry(_("{name}: drop the plan").format(name=selected.name), drop, "cancel"))
    return rows


def _due(table: TableParts, state: State) -> list[MenuEntry]:
    """List what the fight is waiting for from the GM."""
    if table.runner.target is not None:
        return []
    ids = []
    if table.runner.refused is not None:
        ids.append("force")
    if table.session.agenda.waiting:
        ids.append("answer")
    if table.session.plan_due is not None:
        ids.append("run-plan")
    if state.ended:
        ids += ["summary", "party", "loot", "gain"]
    elif not state.started:
        ids += ["start", "set", "add"]
    calls = [
        action_entry(table, prompt.action, translated(prompt.question))
        for prompt in open_prompts(table.session.history.steps)
    ]
    return [*(action_entry(table, action_id) for action_id in ids), *calls]


def _fixed_group(table: TableParts, selected: Combatant, label: str, ids: list[str]) -> MenuEntry:
    """List the actions that apply now and have something to work on. Each keeps its digit when others are left out."""
    first_ids = [action_id for action_id in ids if action_id not in _LAST]
    last_ids = [action_id for action_id in _LAST if action_id in ids]
    ids = first_ids + last_ids
    places = [action_id for action_id in ids if action_id not in _TAKES_DIGIT_OF]
    digits = dict(zip(places, DIGITS, strict=False))
    rows = []
    for action_id in ids:
        has_object = action_id not in _NEEDS or _NEEDS[action_id](selected)
        if has_object and table.action(action_id).applies(table):
            digit = digits.get(_TAKES_DIGIT_OF.get(action_id, action_id), "")
            rows.append(action_entry(table, action_id)._replace(digit=digit))
    return MenuEntry(label, entries=rows)


def _task_groups(table: TableParts, selected: Combatant) -> list[MenuEntry]:
    """Sort all the table's actions into groups, so that a new action is in the menu with no more said."""
    listed = [action for action in table.actions if action.id not in _LEFT_OUT]
    by_task = {task: [action.id for action in actions] for task, actions in groupby(listed, lambda action: action.task)}
    groups = []
    for digit, label, tasks in _GROUPS:
        ids = [action_id for task in tasks for action_id in by_task.pop(task)]
        groups.append(_fixed_group(table, selected, _(label), ids)._replace(digit=digit))
    the_rest = [_fixed_group(table, selected, _(task), ids) for task, ids in by_task.items()]
    return [*groups, group(_("The whole fight"), the_rest)._replace(digit="0")]
