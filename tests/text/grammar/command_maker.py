"""Random commands of every kind."""

from types import NoneType, UnionType
from typing import Annotated, Literal, Union, get_args, get_origin, get_type_hints

from msgspec import Struct
from msgspec.structs import asdict, replace

from tests.text.grammar.awkward import NASTY
from tracker.dice import Called, GivenDice
from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight import session_commands as s
from tracker.fight.bosses import Aura, Phase
from tracker.fight.changes import Changes
from tracker.fight.definitions import HouseRules
from tracker.fight.groups import members, resolve
from tracker.fight.kinds import REFLEXES
from tracker.fight.schema.linking import gear_definitions, without_device_bleeding
from tracker.fight.schema.readers import Choice, Flag, ListOf, MapOf, Number, Table
from tracker.fight.schema.references import DEFINITION_STRUCTS, define_command
from tracker.fight.sheet import Effect, Sheet, Source
from tracker.fight.spelling import normalise, plain
from tracker.refs import Id


def subclasses(kind):
    return [each for child in kind.__subclasses__() for each in (child, *subclasses(child))]


KINDS = [kind for kind in subclasses(c.Command) if kind is not s.SessionCommand]
SIGNED = ("strength", "dexterity", "armour", "initiative", "lethality", "needs")
TAKES_BY = (c.Attack, c.Cast, c.Throw, c.Move, c.Act, c.Stunt, c.Reload, c.Ready, c.Summon, c.Recall)
TAKES_MOD = (c.Attack, c.Cast, c.Throw, c.Blast, c.Check, c.Stunt, c.Fear, c.Contest, c.Hurt, c.FreeRoll)
TAKES_NO_DICE = (c.Say, c.Note, c.Complicate, s.Insert, s.Plan, s.Answer)


class Maker:
    """Fills every field from its type, so that a new one is tried unasked, and then keeps what a form would keep."""

    def __init__(self, random, state, history):
        self.random, self.state, self.history = random, state, history
        self.ids = [one.id for one in state.everyone()]

    def some(self, make, least=0, most=3):
        return [make() for _each in range(self.random.randint(least, most))]

    def value(self, kind, field=""):
        random, origin, parts = self.random, get_origin(kind), get_args(kind)
        if field == "forms":
            return tuple(self.some(lambda: self.text(""), 6, 6)) * random.randint(0, 1)
        if field == "initiative" and origin is tuple:
            return tuple(sorted(self.some(lambda: self.value(int, field), 2), reverse=True))
        if kind is Aura:
            return schema.AURA.build(**self.settings(schema.AURA))
        if kind is Phase:
            sheet = self.struct(Sheet, phase=())
            keys = random.sample(Phase.__struct_fields__[1:], random.randint(0, 4))
            note = random.choice([None, schema.PROSE.read(self.text("notes"))])
            return Phase(note, **{key: getattr(sheet, key) for key in keys if key != "zone"})
        if kind == Id:
            return random.choice(self.ids)
        if kind == c.Who:
            return tuple(random.sample(self.ids, random.randint(1, 3)))
        if kind == c.Play:
            return self.command(random.choice([each for each in KINDS if not issubclass(each, s.SessionCommand)]))
        if origin is Annotated:
            return self.value(parts[0], field)
        if kind is Changes:
            return {}
        if origin in (Union, UnionType):
            return self.value(random.choice(parts), field)
        if origin is Literal:
            return random.choice(parts)
        if origin is tuple:
            if parts[-1] is ...:
                return tuple(self.some(lambda: self.value(parts[0], field)))
            return tuple(map(self.value, parts))
        if origin is dict:
            return dict(self.some(lambda: (self.value(parts[0], field), self.value(parts[1]))))
        if kind is str:
            return self.text(field)
        if issubclass(kind, c.Command):
            return self.command(kind)
        if issubclass(kind, Struct):
            return self.struct(kind)
        return {
            NoneType: None,
            bool: random.random() < 0.4,
            int: random.randint(-12, 12) if "mod" in field or field in SIGNED else random.randint(1, 12),
            float: random.choice([0.0, 2.5, 10.0, 999.125]),
            Called: Called(random.randint(1, 20), random.random() < 0.3),
        }[kind]

    def text(self, field):
        scenario = self.state.scenario
        defined = gear_definitions(scenario) | {"weapon": scenario.weapon, "grenade": scenario.grenade}
        defined |= {"thing": [*scenario.weapon, *scenario.grenade, *scenario.artifact]}
        defined |= {"ability": scenario.ability, "event": [event.name for event in scenario.event]}
        defined["winner"] = [self.state.side_of(one) for one in self.state.roster]
        if field in defined:
            return self.random.choice(list(defined[field]))
        text = self.random.choice([*NASTY, "Rolf", "bar", "blind", "fencing", "stump", "mental", "left arm"])
        if field in ("side", "zone"):
            used = (getattr(one.sheet, field) or "" for one in self.state.everyone())
            return next((name for name in used if plain(name) == plain(text)), text)
        if field == "notes":
            return self.random.choice([text, f"{text}\n\n  {text} \nend"])
        readers = {
            "skill": schema.SKILL,
            "skills": schema.SKILL,
            "marks": schema.MARK,
            "items": schema.GEAR,
            "condition": schema.EFFECT_NAME,
            "immune": schema.IMMUNITIES.item,
        }
        return "replication" if field == "protocol" else readers[field].read(text) if field in readers else text

    def struct(self, kind, **fixed):
        hints = get_type_hints(kind, include_extras=True)
        fixed = {"runs": (), "templates": ()} | fixed
        made = kind(**{field: fixed[field] if field in fixed else self.value(hints[field], field) for field in hints})
        return self.sensible(made)

    def command(self, kind):
        fixed = {"groups": {}, "by": None, "mod": 0, "given": GivenDice(), "decisions": ()}
        if kind in (c.Attack, c.Move, c.Stunt, c.Next) and self.random.random() < 0.3:
            del fixed["decisions"]
        for field, kinds in (("by", TAKES_BY), ("mod", TAKES_MOD)):
            if kind in kinds and self.random.random() < 0.5:
                del fixed[field]
        if kind not in TAKES_NO_DICE and self.random.random() < 0.5:
            fixed["given"] = self.given()
        if kind is c.Stunt:
            fixed["then"] = self.consequence()
        if kind is c.Edit:
            fixed["changes"] = self.changes()
            amounts = {"armour": self.value(int, "armour"), "items": {self.text("items"): self.value(int, "mod")}}
            fixed["added"] = dict(self.random.sample(list(amounts.items()), self.random.randint(0, 2)))
        if kind in (c.Gain, c.Lose) and self.value(bool):
            fixed["thing"] = self.random.choice(["credits", "gold coins", "x3", "force", "7 keys", "кредиты"])
        if kind is c.Define:
            fixed |= {
                key: value for key, value in asdict(self.definition()).items() if key in ("key", "definition", "keys")
            }
        if kind is c.SetRules:
            values = self.settings(schema.RULES, least=1)
            fixed |= {"rules": HouseRules(**values), "keys": tuple(values)}
        if kind is s.First:
            return s.First(replace(self.command(self.random.choice(TAKES_BY)), by=self.value(Id)))
        if kind in (s.Correct, s.Insert):
            return self.correction(kind)
        return self.struct(kind, **fixed)

    def consequence(self):
        if self.random.random() < 0.2:
            return None
        kinds = [kind for kind in KINDS if not issubclass(kind, s.SessionCommand | c.Stunt)]
        return replace(self.command(self.random.choice(kinds)), force=False, given=GivenDice(), decisions=())

    def definition(self):
        scenario, kind = self.state.scenario, self.random.choice(list(DEFINITION_STRUCTS))
        key = self.random.choice([self.text(""), *getattr(scenario, kind)])
        values = self.settings(schema.DEFINABLE[kind]) | ({"kind": "frag"} if kind == "grenade" else {})
        if values.get("strike"):
            values["strike"] = self.text("weapon")
        if "summon" in values:
            values["summon"] = self.random.choice(list(scenario.template))
        if values.get("bullets"):
            values["bullets"] = None
        return define_command(scenario, kind, key, values)

    def settings(self, table, least=0):
        keys = self.random.sample(list(table.keys), self.random.randint(least, min(4, len(table.keys))))
        return {key: self.setting(table.keys[key][1]) for key in dict.fromkeys([*table.required, *keys])}

    def setting(self, reader):
        """Whatever that reader could have read, so that a new key is tried unasked."""
        match reader:
            case Table():
                return reader.build(**self.settings(reader))
            case MapOf():
                return dict(self.some(lambda: (self.setting(reader.key), self.setting(reader.value))))
            case schema.Forms():
                return self.value(tuple, "forms")
            case ListOf():
                return tuple(self.some(lambda: self.setting(reader.item), reader.length or 0, reader.length or 3))
            case Choice():
                return self.random.choice(list(reader.words))
            case Number():
                return self.random.randint(max(reader.low, -3), 3)
            case Flag():
                return self.value(bool)
        if reader is schema.EFFECT_NAME:
            return self.random.choice(["blind", "misted", "off-balance"])
        return reader.read(self.text("notes" if reader is schema.PROSE else ""))

    def given(self):
        def dice():
            return tuple(self.some(lambda: self.value(Called | None), 1))

        return self.random.choice([GivenDice(dice()), GivenDice(by_roller={who: dice() for who in self.value(c.Who)})])

    def correction(self, kind):
        step = self.random.randint(1, len(self.history.steps))
        then = Maker(self.random, self.history.state_after(step - 1), None)
        if kind is s.Correct and self.random.random() < 0.4:
            return s.Correct(step, given=then.given(), force=self.value(bool))
        return kind(step, then.value(c.Play), force=self.value(bool))

    def changes(self):
        values = asdict(self.struct(Sheet)) | {"owner": self.value(Id), "actions_left": 2}
        keys = self.random.sample(
            [key for key in values if key not in ("wounds", "effects", "templates")], self.random.randint(1, 4)
        )
        changes = {key: None if key != "name" and self.random.random() < 0.2 else values[key] for key in keys}
        if changes.get("skills"):
            changes["skills"] = changes["skills"] | {self.text("skills"): None}
        return changes

    def grouped(self, command, field):
        one = self.state[self.value(Id)]
        kind = self.random.choice(["all", "side", "zone", "template"])
        names = {"all": "", "template": "thug"}
        group = c.Group(kind, names[kind] if kind in names else plain(getattr(one.sheet, kind) or "nowhere"))
        absent = isinstance(command, c.Enter)
        if self.random.random() < 0.7 or not members(self.state, group, absent):
            return command
        said = tuple(self.random.sample([group, one.id], self.random.randint(1, 2)))
        if group not in said:
            return command
        return replace(command, groups={field: said}, **{field: resolve(self.state, said, absent)})

    def sensible(self, made):
        if isinstance(made, c.Loot):
            # Its groups mean the fallen.
            return made
        for field in ("who", "targets"):
            if isinstance(getattr(made, field, None), tuple):
                made = self.grouped(made, field)
        match made:
            case c.Defence(kind, using):
                using = using and self.text("weapon" if kind == "counter" else "skill")
                return c.Defence(kind, None if kind == "undefended" else using)
            case c.Decision(defence=None):
                return replace(made, force=False)
            case c.Decision():
                return replace(made, reacts=True)
            case Source(who, text):
                return Source(who) if who is not None else Source(text=text or "the dark")
            case Effect():
                return replace(made, name=schema.EFFECT_NAME.read(made.name), fresh=False, waited=0, in_air=False)
            case c.SetEffect(with_rules=True):
                return replace(made, effect=replace(made.effect, name=self.random.choice(["stunned", "misted"])))
            case c.Throw() | c.Blast():
                return self.aimed(made)
            case c.Cast() if self.value(bool):
                return replace(made, targets=(), groups={})
            case Sheet():
                return self.sheet(made)
            case c.Attack(targets):
                shared = dict.fromkeys(targets, self.value(c.Defence))
                own = {who: self.value(c.Defence) for who in targets[:3] if self.value(bool)}
                return replace(made, defences=self.random.choice([shared, own]))
            case c.Check(opponent=(opponent, _ability)):
                return replace(made, opponent=None) if opponent in made.who else replace(made, needs=None)
            case c.Fear():
                said = made.groups.get("who", made.who)
                return replace(made, named=tuple(who for who in said if isinstance(who, int)))
            case c.Hold() | c.Release():
                return replace(made, reflexes=tuple(each for each in REFLEXES if each in made.reflexes) or REFLEXES)
            case c.Contest():
                ids = self.random.sample(self.ids, 4)
                return replace(made, parties=((ids[0],), tuple(ids[1:3]), (ids[3],))[: self.random.randint(2, 3)])
            case c.Add(dice=dice):
                rolled = {"dice": dice[:1] * len(dice), "count": 1} if dice else {"bonus": 0}
                return replace(made, **rolled)
            case c.SetField():
                return replace(made, strength=made.strength % (2 if made.kind == "antimagic" else 5))
            case c.Amend(severity=None, part=None, spot=None):
                return replace(made, severity="light")
            case c.Heal(everything=True):
                return replace(made, number=None)
            case c.Clear():
                return replace(made, name=schema.EFFECT_NAME.read(made.name))
            case c.FreeRoll(mod=mod):
                return replace(made, dice=(6, 6, -4), bonus=1 + mod, formula="2d6-d4+1" + (f"{mod:+}" if mod else ""))
            case c.Wait():
                return replace(made, seconds=self.random.randint(1, 1000) * self.random.choice([1, 4, 60, 3600]))
            case s.Answer() if made.later_dice or made.rest_defence:
                # These are read only while a volley waits, and have tests of their own.
                return self.sensible(replace(made, later_dice=(), rest_defence=None))
            case s.Answer(defence=c.Defence(), reacts=bool()):
                return self.sensible(replace(made, reacts=None))
            case s.Answer(defence=None) if made.later_defences:
                return self.sensible(replace(made, later_defences=()))
            case s.Answer(defence=None, dice=()):
                return replace(made, rest=True, kinds=())
            case s.Answer():
                # A label holds for all the dice after it.
                is_labelled = made.kinds and made.dice
                return replace(made, kinds=(*[None] * (len(made.dice) - 1), "damage") if is_labelled else ())
            case s.Cancel(planned_for=int()):
                return replace(made, place=1)
        return made

    def aimed(self, made):
        """Only a cloud is aimed at a place, and for it a zone is never a group."""
        if self.state.scenario.grenade[made.grenade].kind != "cloud":
            return replace(made, zone=None)
        return replace(made, groups={}, targets=() if made.zone and self.value(bool) else made.targets)

    def sheet(self, made):
        scenario = self.state.scenario
        model = self.random.choice([Sheet(), *scenario.template.values(), self.state[self.value(Id)].sheet])
        values = asdict(made) | {
            "owner": None,
            "spots": dict({normalise(name): (name, spot) for name, spot in made.spots.items()}.values()),
            "weapons": tuple(dict.fromkeys(made.weapons)),
            # Its owner's name is dropped here, and no line gives that template without it.
            "templates": () if model.owner else model.templates,
            "abilities": tuple(dict.fromkeys(made.abilities)),
            "artifacts": tuple(dict.fromkeys(made.artifacts)),
            "effects": tuple({normalise(each.name): replace(each, source=None) for each in made.effects}.values()),
        }
        keys = self.random.sample(list(values), self.random.choice([0, 3, len(values)]))
        kept = {key: values[key] for key in ("name", "owner", "templates", *keys)}
        return without_device_bleeding(replace(model, **kept))
