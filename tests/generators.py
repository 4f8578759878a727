"""Random but plausible lines of every verb, for property tests."""

from contextlib import suppress

from msgspec.structs import replace

from tests.support import cast, powers
from tracker.errors import CommandError
from tracker.text.grammar import quoted

LINES = (
    """
attack {who}|attack {who} with {weapon} {defence}|attack {who} with {weapon} x2 {defence}|attack {who} x3 once
attack {who} aim eye {defence}|attack {many} with torch|attack {who} flank by {who} force
attack {who} with foil counter force|throw {grenade} at {many}|throw {grenade} at {many} force|blast {grenade} at {many}
move|move 3 to bar|act "pulls a lever"|reload|ready|say hello|cover {many}|uncover {many}|check {many} spirit
check {who} dexterity dodge vs {who} strength|fear {many}|fear {many} of {who}|hold {who} all|hold {who} blink
release {holder}|contest {who} vs {many}|summon {who}|recall {companion} force
summon {who} force|use {who} replication
use {who} replication every 2 force|field antimagic on rounds 2|field em 3|field antimagic off|hurt {many} lethality 2
wound {who} severe limb|wound {who} medium at knee|amend {who} light organ|heal {who}|treat {who}
effect {many} {effect} turns {small}|effect {who} blessed mod +2 on attack secret|clear {borne}|down {who}
up {who}|up {who}|kill {who}|add thug x2|add Stray owner={who} kind=familiar|add {who}|enter {who}|leave {who}
remove {who}|set {who} armour={small} hidden=yes|set {who} name=Name{number}|set {who} owner={who}|set {who} owner=none
set {who} initiative={number}|set {who} initiative=none|set {who} away=no|init {who} {number}|delay after {who}
set {who} marks=scar|hide {who}|reveal {who}|complicate the roof falls|note remember|roll 2d6+1
set {who} alias=none skills.dodge=none|set {who} immune=blind,mental|add Late side=gang|add Late x1d2 hidden=yes
effect {who} blessed turns {small}|attack {who} dodge by {who} force|set {who} down_after=light:2 grenades.frag=1
gain {many} credits x{small}00|lose {who} credits x{small}0|gain {who} {weapon}|give armour from {who} to {who}
loot {many} force|loot all to {many}|recover {many} {small} days|set {who} armour-=1 items.credits+={number}
wait {small} rounds|stunt "leaps" dexterity dodge vs {number}
stunt "topples it" strength vs 5 then hurt {many} lethality 2
stunt "swings" dexterity vs 5 by {who} force then attack {who} {defence}|stunt "whistles" spirit then add thug x2
stunt "shouts" spirit vs 5 then say "roll the dice 5"|stunt "spits" spirit vs 5 then effect {many} {effect} secret
""".strip()
    .replace("\n", "|")
    .split("|")
)
POWER_LINES = (
    """
cast {ability}|cast {ability} at {who}|cast {ability} at {who} force|cast {ability} at {many} mod -2 force
cast {ability} at {who} by {who} force|move to {zone}|move 3 to {zone}|move to {zone} force|throw fog at zone:{zone}
blast fog at zone:{zone}|blast fog at {who}|fill {zone} with {condition}|fill {zone} with {condition} rounds {small}
define ability thorns when={when} lethality={small}|define ability riposte when={when} strike=gun
define ability nova when={when} area=yes fear=yes|define ability brace when={when} range=self effect=fog
set {who} abilities=thorns,riposte|set {many} abilities=nova,brace,riposte|answering {who}: no, attack {who}
hide {zone} on map|reveal {zone} on map
vent {zone}|vent {zone} {condition}|effect {many} {condition}|clear {who} {condition}|trigger {event}|skip {event}
stop {event}|trigger hold-out|set {who} tactics=flee|set {who} tactics=hold
give gun from {who} to {who}|give fog x2 from Vesta to {who}|give charm from Vesta to {who} force|rest {many}
move to {zone} with {who} force|add imp x2 squad=yes|add imp
surrender {many}|kill template:rat|add rat x2|set {who} zone={zone}|set {who} items.salve=2 abilities=salve,storm
set {who} uses.aegis=1|set {who} arrives={small}|rule natural_extremes=true|rule hold_failure.breath.lethality={small}
define weapon pike lethality={small} effect={condition}|set {who} weapons=pike|define ability daze cooldown={small}
define condition fog mod=-{small}|define grenade fog rounds={small}|effect {who} stunned with-rules
set {who} turns={small}|set {who} initiative=2{small},{small}|add imp turns=2 aura=fog aura.whom=all
set {who} spots.eye.armour=0 spots.eye.lethality={small}|reveal {who} spot eye|hide {who} spot eye
set {who} aura={condition}|set {who} phase.2.armour={small} phase.2.turns={small} phase.3.aura={condition}
define ability bellow summon=rat count={small} lasts={small}|define ability focus summon=rat
cast hatch force|cast hatch by {who} force|cast snare at {many} force|cast snare at {many} by {who} force
define condition held bound=reach|define condition dazed bound=source clock=source
define ability thorns when={when} summon=rat|set {who} phase.2.abilities=thorns,nova,hatch phase.2.zone={zone}
attack {who} with needle x2 force|attack {who} with scythe force|attack {who} with brand force|wait {small} rounds
""".strip()
    .replace("\n", "|")
    .split("|")
)
EVENTS = """
[ability.thorns]
when = "hit"
lethality = 0

[ability.riposte]
when = "enemy-leaves"
strike = "gun"

[ability.nova]
when = "falls"
area = true
lethality = 1

[ability.brace]
when = "wounded"
range = "self"
effect = "fog"

[[event]]
name = "vents"
round = 2
every = 2
do = ["fill court with fumes rounds 1", "add rat"]

[[event]]
name = "rout"
fallen = "template:rat"
count = 1
do = ["fear side:pests of Bram", "trigger cave-in"]

[[event]]
name = "cave-in"
do = ["hurt zone:court lethality 0", "leave Ogre"]

[[event]]
name = "tripwire"
enters = "court"
repeat = true
do = ["hurt it lethality 0"]

[[event]]
name = "first-blood"
wounded = "all"
severity = "medium"
count = 2
do = ["effect it blessed", "stop tripwire"]

[[event]]
name = "echo"
after = "cave-in"
rounds = 1
note = "The dust settles."

[[goal]]
name = "hold-out"
round = 5

[[goal]]
name = "overrun"
side = "pests"
enters = "court"
who = "template:rat"
count = 4
secret = true

[ability.hatch]
summon = "rat"
lasts = 1

[ability.snare]
effect = "snared"

[condition.snared]
turns = 3
bound = "reach"
clock = "source"
"""
HOUSE_RULES = (
    'ties = "attacker"',
    "attack_needs_target = true",
    "defence_costs_action = false",
    'multiple_rolls = "once"',
    "penalties_on_damage = false",
    "precise_ignores_armour = true",
    'toughness = "everyone"',
    'initiative = "each-round"',
    "rank_bonus = [1, 2, 5, 8]",
    "wound_penalty = { graze = -1, medium = -4 }",
    "down_after = { severe = 1, light = 2 }",
    "natural_extremes = true",
    "precise_lethality = 3",
    "hold_failure = { blink = { fear = true }, breath = { lethality = 1 } }",
)


def random_rules(random):
    """Pick some house rules, as lines of TOML."""
    return "\n".join(rule for rule in HOUSE_RULES if random.random() < 0.4)


def random_scenario(random):
    """Make a scenario with random house rules. Half of them have abilities, conditions, a map and events."""
    rules = f"[rules]\n{random_rules(random)}"
    if random.random() < 0.5:
        scenario = powers(f"{EVENTS}\n{rules}")
        if random.random() < 0.3:
            return replace(scenario, allies=("watch", "pests"))
        return scenario
    return cast(rules)


def fill(random, state, template):
    """Fill each field of a line's template with a random value that suits the fight."""
    names = [quoted(combatant.name) for combatant in state.everyone()] or ["Nobody"]
    if state.active is None:
        weapons = state.scenario.weapon
        abilities = state.scenario.ability
    else:
        weapons = state[state.active].sheet.arsenal
        abilities = state.abilities(state[state.active])
    effects = [
        f"{quoted(combatant.name)} {quoted(effect.name)}"
        for combatant in state.everyone()
        for effect in combatant.effects
    ]
    choices = {
        "who": names,
        "many": [*names, "all", "side:gang", "zone:bar", ", ".join(random.choices(names, k=2))],
        "weapon": list(map(quoted, weapons)),
        "grenade": ["lemon", "cone", "star"],
        "defence": ["", "dodge", "block", "counter", "undefended"],
        "effect": ["blind", "dazzled", "fleeing", "off-balance", "poisoned", "replication", "slowed"],
        "ability": list(abilities) or ["storm"],
        "zone": list(state.scenario.zone),
        "condition": list(state.scenario.condition),
        "event": ["vents", "rout", "cave-in", "tripwire", "echo"],
        "borne": effects or ["all slowed"],
        "companion": [quoted(combatant.name) for combatant in state.everyone() if combatant.owner is not None] or names,
        "holder": [quoted(combatant.name) for combatant in state.everyone() if combatant.holds] or names,
        "when": ["hit", "wounded", "falls", "friend-falls", "enemy-enters", "enemy-leaves"],
        "side": [combatant.sheet.side for combatant in state.everyone() if combatant.sheet.side] or ["players"],
        "small": "123",
        "number": range(25),
    }

    class Random(dict):
        def __missing__(self, key):
            return random.choice(choices[key])

    return template.format_map(Random())


def random_line(random, state, more=()):
    if random.random() < 0.25:
        return "next" if state.started else "start"
    templates = [*LINES, *more]
    if state.scenario.zone:
        templates += POWER_LINES * 2
    return fill(random, state, random.choice(templates))


def play_randomly(random, session, count, more=()):
    """Run so many random lines, passing over those that are refused. `more` adds templates of lines."""
    for _line in range(count):
        with suppress(CommandError):
            session.execute(random_line(random, session.state, more))
    return session


def random_correction(random, history):
    """Make a line that corrects, inserts or drops a random step."""
    step = random.randint(1, len(history.steps))
    played = history.steps[step - 1]
    line = random_line(random, played.before)
    rollers = [die.who for die in played.entry.rolled if die.who is not None and die.who < len(played.before.roster)]
    if rollers and random.random() < 0.6:
        return f"correct {step} rolled {quoted(played.before[random.choice(rollers)].name)} {random.randint(1, 20)}"
    return random.choice([f"correct {step} {line}", f"insert {step} {line}", f"insert {step} {line}", f"drop {step}"])


ASKING_LINES = ["attack Ida", "attack Ida x2 by Rolf force"] * 8 + [
    'stunt "swings" dexterity by Rolf force then attack Ida'
] * 3
ANSWERS = ["answer ?", "answer 7", "answer dodge", "answer undefended 9", "answer ? rest", "answer for Ida dodge 12"]
ANSWERS += ["answer yes", "answer no"]


def play_with_questions(random, session):
    """Run one random line at a table that is asked for its dice: a command, answer, plan or correction."""
    line = random_line(random, session.expected_state, ASKING_LINES)
    if session.question is not None and random.random() < 0.6:
        line = random.choice([*ANSWERS, "cancel", "undo"])
    elif random.random() < 0.2 and session.history.steps:
        line = random.choice([f"plan Rolf {line}", "redo", random_correction(random, session.history)])
    with suppress(CommandError):
        session.run_line(line, random.choice(["players", "everyone"]))
