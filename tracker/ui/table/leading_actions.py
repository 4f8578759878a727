"""Where the fight stands, and the dozen actions that matter there. The footer, help and the palette lead with them."""

from typing import Literal

from tracker.rules.grenades import grenade_objection
from tracker.session.gm_prompts import open_prompts
from tracker.text.language.i18n import N_, _
from tracker.ui.table.forms.autoplay import is_for_tactics
from tracker.ui.table.runner import Playing

Situation = Literal["set-up", "player", "non-player", "waiting", "decided", "ended", "errand"]

# The most wanted first, since the footer shows only as many as fit.
_LEADING: dict[Situation, str] = {
    "set-up": "start add set remove undo command init dice cover uncover hide reveal simulate rule",
    "player": "attack next undo correct command cast throw move cover uncover check dice fear",
    "non-player": "auto-all attack next undo correct command auto cast throw move cover uncover fear",
    "waiting": "answer cancel undo command attack next correct plan cast move dice post",
    "decided": "end undo correct command next add treat give attack check note summary",
    "ended": "summary party undo home quit export replay correct command rest give post",
    "errand": "follow command attack cast throw move cover uncover act check fear effect wound",
}
_LABELS = {
    "add": N_("add"),
    "answer": N_("answer"),
    "attack": N_("attack"),
    "auto-all": N_("auto"),
    "cancel": N_("cancel one"),
    "cast": N_("ability"),
    "check": N_("check"),
    "command": N_("command"),
    "correct": N_("correct"),
    "cover": N_("cover"),
    "dice": N_("who rolls"),
    "end": N_("end the fight"),
    "export": N_("export"),
    "fear": N_("fear"),
    "follow": N_("give up"),
    "home": N_("home screen"),
    "init": N_("initiative"),
    "move": N_("move"),
    "next": N_("next"),
    "party": N_("rest and go on"),
    "quit": N_("quit"),
    "remove": N_("remove"),
    "replay": N_("replay"),
    "set": N_("edit"),
    "start": N_("start"),
    "summary": N_("summary"),
    "throw": N_("grenade"),
    "uncover": N_("cover"),
    "undo": N_("undo"),
}


def situation_of(table: Playing) -> Situation:
    state = table.state
    if table.errand is not None:
        return "errand"
    if table.session.agenda.waiting:
        return "waiting"
    if state.ended:
        return "ended"
    if not state.started:
        return "set-up"
    if any(prompt.action == "end" for prompt in open_prompts(table.steps)):
        return "decided"
    return "non-player" if is_for_tactics(state) else "player"


def leading_actions(table: Playing) -> list[str]:
    return [each for each in _LEADING[situation_of(table)].split() if table.action(each).applies(table)]


def footer_offers(table: Playing) -> list[tuple[str, str]]:
    """Abilities and grenades are offered only to one who has some."""
    state = table.state
    one = None if state.active is None else state[state.active]
    can_throw = one and any(grenade_objection(one, key) is None for key in one.sheet.grenades)
    has = {"cast": one and state.abilities(one), "throw": can_throw}
    offered = [each for each in leading_actions(table) if each in _LABELS and has.get(each, True)]
    return [*((each, _(_LABELS[each])) for each in offered), ("help", _("help"))]
