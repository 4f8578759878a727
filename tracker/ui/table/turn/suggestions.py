"""The few keys that the turn panel suggests, each as an action's id and a label. The menu has the rest."""

from collections.abc import Sequence

from tracker.fight.history import Played
from tracker.fight.state import State
from tracker.rules.offers.listing import open_deeds
from tracker.rules.offers.offer import Deed
from tracker.text.language.i18n import _
from tracker.ui.table.forms.autoplay import is_non_player_turn
from tracker.ui.table.forms.loot import has_unsearched_loot
from tracker.ui.table.forms.repeat import can_offer_repeat

Suggestions = list[tuple[str, str]]
_SUGGESTED: tuple[Deed, ...] = ("attack", "cast", "throw", "move", "reload")
_MOST_DEEDS = 3


def suggested_actions(state: State, steps: Sequence[Played]) -> Suggestions:
    if state.ended:
        return _after_the_fight(state, steps)
    if not state.started:
        return _in_set_up(state)
    return [*_likely_deeds(state, steps), ("next", _("end the turn")), ("menu", _("menu"))]


def _after_the_fight(state: State, steps: Sequence[Played]) -> Suggestions:
    suggestions = [("summary", _("summary")), ("party", _("rest and go on"))]
    if has_unsearched_loot(state, steps):
        suggestions.append(("loot", _("loot")))
    return [*suggestions, ("gain", _("reward")), ("undo", _("play on")), ("menu", _("menu"))]


def _in_set_up(state: State) -> Suggestions:
    if not state.everyone():
        return [("add", _("add"))]
    start = ("start", _("roll initiative and begin"))
    players = [("dice", _("who rolls the dice")), ("phones", _("phones"))]
    return [start, ("add", _("add")), ("set", _("edit")), *players, ("menu-before-start", _("menu"))]


def _likely_deeds(state: State, steps: Sequence[Played]) -> Suggestions:
    """List the first few of the common deeds that the rules allow the active combatant."""
    if state.active is None:
        return []
    actor = state[state.active]
    allowed: set[str] = {*open_deeds(state, actor, _SUGGESTED)}
    if can_offer_repeat(state, steps, actor, "attack" in allowed):
        allowed.add("repeat")
    if all(state.ammo(actor, weapon) != 0 for weapon in actor.sheet.weapons):
        allowed.discard("reload")
    labels = {
        "attack": _("attack"),
        "repeat": _("again"),
        "reload": _("reload"),
        "cast": _("ability"),
        "throw": _("grenade"),
        "move": _("move"),
    }
    deeds = [(action_id, text) for action_id, text in labels.items() if action_id in allowed]
    # Tactics have rows of their own above these.
    most = 1 if is_non_player_turn(state) else _MOST_DEEDS
    return deeds[:most]
