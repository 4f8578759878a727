"""The actions that the turn panel suggests in its last rows, each as an action's id and a label."""

from collections.abc import Sequence

from tracker.fight.commands import Group
from tracker.fight.groups import fallen_members
from tracker.fight.history import Played
from tracker.fight.state import State
from tracker.rules.looting import spoils
from tracker.rules.offers.listing import open_deeds
from tracker.rules.offers.offer import Deed
from tracker.text.language.i18n import _
from tracker.ui.table.forms.repeat import can_offer_repeat

Suggestions = list[tuple[str, str]]
_SUGGESTED: tuple[Deed, ...] = ("attack", "cast", "throw", "move", "act", "reload", "ready", "summon", "use", "delay")


def suggested_actions(state: State, steps: Sequence[Played]) -> Suggestions:
    if state.ended:
        return _after_the_fight(state)
    if not state.started:
        return [*_in_set_up(state), *_scene_views(state)]
    return [*_in_a_turn(state, steps), ("next", _("end the turn")), *_scene_views(state)]


def _after_the_fight(state: State) -> Suggestions:
    suggestions = [("summary", _("summary")), ("party", _("rest and go on"))]
    if spoils(state, fallen_members(state, Group("all"))):
        suggestions.append(("loot", _("loot")))
    suggestions += [("gain", _("reward")), ("rest", _("rest, or let days pass"))]
    if any(combatant.standing and state.abilities(combatant) for combatant in state.roster):
        suggestions.append(("cast", _("ability")))
    return [
        *suggestions,
        ("export", _("export")),
        ("replay", _("replay")),
        ("home", _("home screen")),
        ("undo", _("play on")),
    ]


def _in_set_up(state: State) -> Suggestions:
    suggestions = []
    if state.everyone():
        suggestions.append(("start", _("roll initiative and begin")))
    return [
        *suggestions,
        ("add", _("add")),
        ("set", _("edit")),
        ("init", _("initiative")),
        ("remove", _("remove")),
        ("cover", _("cover")),
        ("hide", _("hide")),
        ("dice", _("who rolls")),
        ("simulate", _("simulate")),
        ("phones", _("phones")),
    ]


def _in_a_turn(state: State, steps: Sequence[Played]) -> Suggestions:
    """List what the rules allow the active combatant."""
    if state.active is None:
        return []
    actor = state[state.active]
    allowed: set[str] = {*open_deeds(state, actor, _SUGGESTED)}
    if can_offer_repeat(state, steps, actor, "attack" in allowed):
        allowed.add("repeat")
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
    return [(action_id, text) for action_id, text in labels.items() if action_id in allowed]


def _scene_views(state: State) -> Suggestions:
    """List the views that this scenario has anything to show in."""
    scenario = state.scenario
    suggestions = []
    if scenario.zone or state.air:
        suggestions.append(("zones", _("zones")))
    if scenario.event:
        suggestions.append(("trigger", _("events")))
    if scenario.notes and state.started:
        suggestions.append(("notes", _("notes")))
    return suggestions
