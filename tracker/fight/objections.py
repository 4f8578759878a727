"""Why the rules say no. A refusal and the log's record of a forced command share these words."""

from tracker.fight.labels import item_label, weapon_label
from tracker.fight.state import State
from tracker.i18n import N_, _

# Each code, with the rule behind it.
OBJECTIONS = {
    "not-started": ("2.2", N_("The fight has not started")),
    "ended": ("2.2", N_("The fight is over")),
    "not-your-turn": ("3.4", N_("{name}: it is someone else's turn")),
    "no-actions": ("3.1", N_("{name}: no actions left")),
    "auxiliary-only": ("12.2", N_("{name}: the auxiliary action is never an attack")),
    "down": ("2.5", N_("{name} is down")),
    "dead": ("2.5", N_("{name} is dead")),
    "away": ("2.5", N_("{name} is not in the fight")),
    "paralysed": ("9.2", N_("{name} is paralysed")),
    "hysteria": ("9.2", N_("{name} is in hysteria and can only move or attack its source")),
    "fleeing": ("9.2", N_("{name} is fleeing and can only move")),
    "off-balance": ("6.3", N_("{name} is off-balance: no active defence, no multiple attack")),
    "already-acted": ("2.6", N_("{name} has spent an action and cannot delay")),
    "self-attack": ("5.1", N_("{name} is both attacker and target")),
    "not-carried": ("5.1", N_("{name} does not carry this weapon: {weapon}")),
    "one-target": ("5.7", N_("{weapon}: only an area weapon reaches several targets")),
    "burst": ("5.6", N_("{weapon}: more strikes than its burst")),
    "area-is-simple": ("5.7", N_("An area attack cannot be aimed or multiple")),
    "aim-is-single": ("5.8", N_("An aimed attack cannot be multiple")),
    "no-ammo": ("3.6", N_("{weapon}: not enough ammunition, so reload")),
    "bullets": ("5.2", N_("Bullets cannot be blocked")),
    "area-defence": ("5.7", N_("An area attack cannot be blocked or countered")),
    "cannot-counter": ("6.1", N_("{name}: a counter needs unarmed or fencing skill, or magic that reflects")),
    "counter-melee-only": ("6.1", N_("Only magic that reflects can counter a ranged attack")),
    "antimagic": ("14.1", N_("{weapon}: no magic works in an antimagic field")),
    "no-grenade": ("8.2", N_("{name} has none left: {item}")),
    "not-owner": ("12.3", N_("{name}: only its owner summons or recalls it")),
    "no-charges": ("13.3", N_("{item}: not enough charges")),
    "no-commander": ("13.2", N_("Nobody on this side carries what runs the protocol: {item}")),
    "already-running": ("13.3", N_("{name}: the protocol is already running")),
    "immune": ("13.2", N_("{name} is immune")),
}


def objection_text(state: State, code: str, who: int | None = None, thing: str | None = None) -> str:
    rule, message = OBJECTIONS[code]
    words = {"name": "" if who is None else state[who].name}
    if thing is not None and "{weapon}" in message:
        words["weapon"] = weapon_label(state.scenario, thing)
    elif thing is not None:
        words["item"] = item_label(state.scenario, thing)
    return _("{reason} (rule {rule})").format(reason=_(message).format(**words), rule=rule)
