"""The wording of the rules' objections. A refusal and the log's record of a forced command share it."""

from tracker.fight.kinds import ObjectionCode
from tracker.fight.scenario import Scenario
from tracker.fight.state import State
from tracker.messages import EffectKey, GearKey, Message, noun

# For each code, the number of its rule in docs/rules.md and its message.
OBJECTIONS: dict[ObjectionCode, tuple[str, Message]] = {
    "not-started": ("2.2", Message("The fight has not started")),
    "ended": ("2.2", Message("The fight is over")),
    "not-your-turn": ("3.4", Message("{name}: it is someone else's turn")),
    "no-actions": ("3.1", Message("{name}: no actions left")),
    "few-actions": ("3.1", Message("{name}: that takes {cost} actions, more than are left")),
    "auxiliary-only": ("12.2", Message("{name}: the auxiliary action is never an attack")),
    "no-room": ("23.7", Message("{name}: the fight has no room for so many more")),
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
    "surrendered": ("2.5", Message("{name} has surrendered")),
    "condition": ("17.2", Message("{name}: an effect forbids it: {effect}")),
    "no-ability": ("16.1", Message("{name} does not have this ability: {ability}")),
    "reaction": ("22.1", Message("{ability}: a reaction is used only when something sets it off")),
    "no-uses": ("16.2", Message("{ability}: no uses left until a rest")),
    "cooldown": ("16.2", Message("{ability}: not ready again yet")),
    "no-item": ("16.2", Message("{name} has none left: {item}")),
    "self-only": ("16.3", Message("{ability}: only on oneself")),
    "single-target": ("16.3", Message("{ability}: it has one target")),
    "suppressed": ("14.1", Message("{ability}: no magic works in an antimagic field")),
    "out-of-reach": ("18.3", Message("{name} is in another zone, out of reach")),
    "not-fallen": ("20.6", Message("{name} is still fighting")),
    "no-way": ("18.2", Message("{name} has no way to {zone}")),
}

# Where the game's own texts say so: a paragraph of the combat addendum, or a section of the core rules.
_IN_ADDENDUM: dict[ObjectionCode, str] = {
    "no-actions": "2.1",
    "few-actions": "2.1",
    "one-target": "2.2",
    "cannot-counter": "2.2",
    "counter-melee-only": "3.2",
    "off-balance": "3.2",
    "auxiliary-only": "4.2",
}
_IN_CORE_RULES: dict[ObjectionCode, Message] = {
    "bullets": Message("Combat"),
    "paralysed": Message("Panic"),
    "hysteria": Message("Panic"),
    "fleeing": Message("Panic"),
}

# The fields of those messages that an objection's `thing` can fill.
_THING_FIELDS = ("weapon", "item", "ability", "effect", "zone", "cost")


def effect_name(scenario: Scenario, key: str) -> str:
    """Return an effect's name for a message: the scenario's title for it, or else its translatable key."""
    return scenario.effect_title(key) or EffectKey(key)


def _thing_named(scenario: Scenario, field: str, key: str) -> str:
    """Return the text for one field of an objection's message."""
    match field:
        case "weapon":
            weapon = scenario.weapon[key]
            if weapon.name:
                return noun(weapon.name, weapon.forms)
            return GearKey(key)
        case "item":
            title = scenario.item_title(key)
            if title:
                return noun(title)
            return GearKey(key)
        case "ability":
            return scenario.ability[key].name or key
        case "zone":
            if key in scenario.zone:
                return noun(key, scenario.zone[key].forms)
            return noun(key)
        case "cost":
            return key
    return effect_name(scenario, key)


def objection_text(state: State, code: ObjectionCode, who: int | None = None, thing: str | None = None) -> Message:
    """Word an objection, with the number of our rule and, if the game has one, the place of that."""
    rule, message = OBJECTIONS[code]
    values = {"name": ""}
    if who is not None:
        values["name"] = state[who].noun
    if thing is not None:
        for field in _THING_FIELDS:
            if "{" + field + "}" in message:
                values[field] = _thing_named(state.scenario, field, thing)
    reason = message.filled(**values)
    if code in _IN_ADDENDUM:
        text = Message("{reason} (tracker rule {rule}; game rule {paragraph})")
        return text.filled(reason=reason, rule=rule, paragraph=_IN_ADDENDUM[code])
    if code in _IN_CORE_RULES:
        text = Message("{reason} (tracker rule {rule}; game section “{section}”)")
        return text.filled(reason=reason, rule=rule, section=_IN_CORE_RULES[code])
    return Message("{reason} (tracker rule {rule})", reason=reason, rule=rule)
