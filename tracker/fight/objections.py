"""Why the rules say no. A refusal and the log's record of a forced command share these words."""

from tracker.fight.kinds import ObjectionCode
from tracker.fight.sheet import Scenario
from tracker.fight.state import State
from tracker.messages import EffectKey, GearKey, Message

# Each code, with the rule behind it.
OBJECTIONS: dict[ObjectionCode, tuple[str, Message]] = {
    "not-started": ("2.2", Message("The fight has not started")),
    "ended": ("2.2", Message("The fight is over")),
    "not-your-turn": ("3.4", Message("{name}: it is someone else's turn")),
    "no-actions": ("3.1", Message("{name}: no actions left")),
    "auxiliary-only": ("12.2", Message("{name}: the auxiliary action is never an attack")),
    "down": ("2.5", Message("{name} is down")),
    "dead": ("2.5", Message("{name} is dead")),
    "away": ("2.5", Message("{name} is not in the fight")),
    "paralysed": ("9.2", Message("{name} is paralysed")),
    "hysteria": ("9.2", Message("{name} is in hysteria and can only move or attack its source")),
    "fleeing": ("9.2", Message("{name} is fleeing and can only move")),
    "off-balance": ("6.3", Message("{name} is off-balance: no active defence, no multiple attack")),
    "already-acted": ("2.6", Message("{name} has spent an action and cannot delay")),
    "self-attack": ("5.1", Message("{name} is both attacker and target")),
    "not-carried": ("5.1", Message("{name} does not carry this weapon: {weapon}")),
    "one-target": ("5.7", Message("{weapon}: only an area weapon reaches several targets")),
    "burst": ("5.6", Message("{weapon}: more strikes than its burst")),
    "area-is-simple": ("5.7", Message("An area attack cannot be aimed or multiple")),
    "aim-is-single": ("5.8", Message("An aimed attack cannot be multiple")),
    "no-ammo": ("3.6", Message("{weapon}: not enough ammunition, so reload")),
    "bullets": ("5.2", Message("Bullets cannot be blocked")),
    "area-defence": ("5.7", Message("An area attack cannot be blocked or countered")),
    "cannot-counter": ("6.1", Message("{name}: a counter needs unarmed or fencing skill, or magic that reflects")),
    "counter-melee-only": ("6.1", Message("Only magic that reflects can counter a ranged attack")),
    "antimagic": ("14.1", Message("{weapon}: no magic works in an antimagic field")),
    "no-grenade": ("8.2", Message("{name} has none left: {item}")),
    "not-owner": ("12.3", Message("{name}: only its owner summons or recalls it")),
    "no-charges": ("13.3", Message("{item}: not enough charges")),
    "no-commander": ("13.2", Message("Nobody on this side carries what runs the protocol: {item}")),
    "already-running": ("13.3", Message("{name}: the protocol is already running")),
    "immune": ("13.2", Message("{name} is immune")),
}


def effect_name(scenario: Scenario, key: str) -> str:
    return scenario.protocol_name(key) or EffectKey(key)


def objection_text(state: State, code: ObjectionCode, who: int | None = None, thing: str | None = None) -> Message:
    rule, message = OBJECTIONS[code]
    words, scenario = {"name": "" if who is None else state[who].name}, state.scenario
    if thing is not None and "{weapon}" in message:
        words["weapon"] = scenario.weapon[thing].name or GearKey(thing)
    elif thing is not None:
        words["item"] = (scenario.grenade.get(thing) or scenario.artifact[thing]).name or GearKey(thing)
    return Message("{reason} (rule {rule})", reason=message.filled(**words), rule=rule)
