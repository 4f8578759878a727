"""Where the fight stands, and the dozen actions that matter there. The footer, help and the palette lead with them."""

from collections.abc import Sequence
from typing import Literal

from tracker.fight.state import State
from tracker.rules.grenades import grenade_objection
from tracker.session import Session
from tracker.session.gm_prompts import open_prompts
from tracker.text.language.i18n import N_, _
from tracker.ui.table.context import CommandTarget
from tracker.ui.table.forms.autoplay import is_non_player_turn

# In "decided" only one side is left. In "targeted" the next command is for a past or a future moment.
Situation = Literal["set-up", "player", "non-player", "waiting", "decided", "ended", "targeted"]

# The most wanted first, since the footer shows only a few.
_LEADING: dict[Situation, str] = {
    "set-up": "start menu-before-start add set undo remove command init dice cover uncover hide reveal simulate rule",
    "player": "attack menu next undo command correct cast throw move cover uncover check dice fear",
    "non-player": "auto-all menu attack next undo correct command volley auto cast throw move cover uncover",
    "waiting": "answer menu cancel undo command attack next correct plan cast move dice post",
    "decided": "end menu undo correct command next add treat give attack check note summary",
    "ended": "summary party menu undo home quit loot gain rest export replay correct command",
    "targeted": "follow menu command attack cast throw move cover uncover act check fear effect wound",
}
# Not counting help.
_MOST_IN_FOOTER = 5
_FOOTER_LABELS = {
    "add": N_("add"),
    "answer": N_("answer"),
    "attack": N_("attack"),
    "auto-all": N_("auto"),
    "cancel": N_("cancel one"),
    "cast": N_("ability"),
    "command": N_("command"),
    "correct": N_("correct"),
    "end": N_("end the fight"),
    "follow": N_("give up"),
    "home": N_("home screen"),
    "menu": N_("menu"),
    "menu-before-start": N_("menu"),
    "move": N_("move"),
    "next": N_("next"),
    "party": N_("rest and go on"),
    "quit": N_("quit"),
    "remove": N_("remove"),
    "set": N_("edit"),
    "start": N_("start"),
    "summary": N_("summary"),
    "throw": N_("grenade"),
    "undo": N_("undo"),
}


def situation_of(session: Session, target: CommandTarget | None) -> Situation:
    state = session.state
    if target is not None:
        return "targeted"
    if session.agenda.waiting:
        return "waiting"
    if state.ended:
        return "ended"
    if not state.started:
        return "set-up"
    if any(prompt.action == "end" for prompt in open_prompts(session.history.steps)):
        return "decided"
    if is_non_player_turn(state):
        return "non-player"
    return "player"


def leading_actions(situation: Situation) -> list[str]:
    """List the ids of the actions that matter most in a situation."""
    return _LEADING[situation].split()


def _actions_without_means(state: State) -> set[str]:
    """Return "cast" if the active combatant has no ability, and "throw" if it has no grenade to throw."""
    if state.active is None:
        return {"cast", "throw"}
    actor = state[state.active]
    lacking = set()
    if all(state.scenario.ability[key].when for key in state.abilities(actor)):
        lacking.add("cast")
    if not any(grenade_objection(actor, key) is None for key in actor.sheet.grenades):
        lacking.add("throw")
    return lacking


def footer_offers(state: State, leading: Sequence[str]) -> list[tuple[str, str]]:
    """Pick the footer's actions from the leading ones, and label them."""
    lacking = _actions_without_means(state)
    offers = []
    for action_id in leading:
        if action_id in _FOOTER_LABELS and action_id not in lacking:
            offers.append((action_id, _(_FOOTER_LABELS[action_id])))
    return [*offers[:_MOST_IN_FOOTER], ("help", _("help"))]
