"""Any command can be written as a line that reads back as the same command."""

from contextlib import suppress
from random import Random
from types import NoneType, UnionType
from typing import Literal, Union, get_args, get_origin, get_type_hints

import pytest
from msgspec import Struct
from msgspec.structs import asdict, replace

from tests.generators import fill, random_line
from tests.support import BUNDLED, Fight
from tracker.dice import Called, GivenDice
from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight import session_commands as s
from tracker.fight.definitions import Condition, HouseRules
from tracker.fight.groups import members, resolve
from tracker.fight.kinds import REFLEXES, Id
from tracker.fight.readers import Choice, Flag, ListOf, MapOf, Number, Table
from tracker.fight.references import STRUCTS, define_command
from tracker.fight.scenario import Event
from tracker.fight.sheet import Effect, Sheet, Source, Wound
from tracker.fight.spelling import normalise, plain
from tracker.storage.scenario import read_scenario
from tracker.text.grammar import parse, quoted, write
from tracker.text.i18n import LANGUAGES, speaking

NASTY = (
    r"""
with|all|All Father|force|dice|rolled|steam rolled|rolled Ida 5|for|rest|text|dodge|none|нет|x2|5|1 2|?|-|side:gang|a=b
Smith, "J"|"|back\slash|«Ёж»|Guard|Guar|Old|Old Tom|OldTom|Old Tom strength|Ida light|Ida 1|Ida all|Алёна|всё|равно|без
за|в|выпало|mod 2|vs|of|Rolf move|plan|a.b|end.|#1|R2-D2|offbalance
""".strip()
    .replace("\n", "|")
    .split("|")
)
GEAR = """
[weapon.kalashnikov]
name = "AK 47"
[weapon.with]
name = "Dodge"
[weapon.twin]
name = "Blade"
[weapon.other]
name = "Blade"
[weapon."нож"]
[grenade."at dice"]
kind = "frag"
[template.pet]
kind = "familiar"
owner = "Ida"
[template.boss]
name = "The Boss"
notes = "one\\n\\n  two"
wounds = [{ severity = "severe", spot = "eye" }]
"""


DEFINITIONS = """
define condition misted name="In the mist" mod=-2 each_turn.lethality=1 each_turn.effect=blind each_turn.effect.turns=2;
define grenade fog kind=cloud effect=misted; define ability at name="Force" uses=2; define ability "heal all"
"""


def stocked():
    return Fight(DEFINITIONS, "wound_penalty = { light = -1 }", GEAR).state.scenario


def nasty_fight(random):
    events = tuple(Event(name) for name in ("alarm", "alarm 2", "force", "dice 5", "Smith, J"))
    scenario = replace(stocked(), event=events, library_condition={"stunned": Condition("Dazed", mod=-1)})
    fight = Fight("start; add Guard x12; remove Guard 3; set Seer name=Сивилла", scenario=scenario)
    for name in random.sample(NASTY, 25):
        place = quoted(random.choice(["bar", "all", "with", "back room", "a, b", "двор"]))
        with suppress(CommandError):
            fight.session.execute(f"add thug name={quoted(name)} zone={place} skills.{quoted(random.choice(NASTY))}=1")
    return fight


def subclasses(kind):
    return [each for child in kind.__subclasses__() for each in (child, *subclasses(child))]


KINDS = [kind for kind in subclasses(c.Command) if kind is not s.SessionCommand]
SIGNED = ("strength", "dexterity", "armour", "initiative", "lethality", "needs")
TAKES_BY = (c.Attack, c.Cast, c.Throw, c.Move, c.Act, c.Reload, c.Ready, c.Summon, c.Recall)
TAKES_MOD = (c.Attack, c.Cast, c.Throw, c.Blast, c.Check, c.Fear, c.Contest, c.Hurt, c.FreeRoll)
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
        if kind == Id:
            return random.choice(self.ids)
        if kind == c.Who:
            return tuple(random.sample(self.ids, random.randint(1, 3)))
        if kind == c.Play:
            return self.command(random.choice([each for each in KINDS if not issubclass(each, s.SessionCommand)]))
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
        defined = schema.gear_for(scenario) | {"weapon": scenario.weapon, "grenade": scenario.grenade}
        defined |= {"thing": [*scenario.weapon, *scenario.grenade, *scenario.artifact]}
        defined |= {"ability": scenario.ability, "event": [event.name for event in scenario.event]}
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
        fixed = {"groups": {}, "by": None, "mod": 0, "given": GivenDice()}
        for field, kinds in (("by", TAKES_BY), ("mod", TAKES_MOD)):
            if kind in kinds and self.random.random() < 0.5:
                del fixed[field]
        if kind not in TAKES_NO_DICE and self.random.random() < 0.5:
            fixed["given"] = self.given()
        if kind is c.Edit:
            fixed["changes"] = self.changes()
        if kind is c.Define:
            fixed |= {
                key: value for key, value in asdict(self.definition()).items() if key in ("key", "definition", "keys")
            }
        if kind is c.SetRules:
            values = self.settings(schema.RULES, least=1)
            fixed |= {"rules": HouseRules(**values), "keys": tuple(values)}
        if kind in (s.Correct, s.Insert):
            return self.correction(kind)
        return self.struct(kind, **fixed)

    def definition(self):
        scenario, kind = self.state.scenario, self.random.choice(list(STRUCTS))
        key = self.random.choice([self.text(""), *getattr(scenario, kind)])
        values = self.settings(schema.DEFINABLE[kind]) | ({"kind": "frag"} if kind == "grenade" else {})
        if values.get("bullets"):
            values["bullets"] = None
        return define_command(scenario, kind, key, values)

    def settings(self, table, least=0):
        keys = self.random.sample(list(table.keys), self.random.randint(least, 4))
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
            changes["skills"] |= {self.text("skills"): None}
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
        for field in ("who", "targets"):
            if isinstance(getattr(made, field, None), tuple):
                made = self.grouped(made, field)
        match made:
            case c.Defence(kind, using):
                using = using and self.text("weapon" if kind == "counter" else "skill")
                return c.Defence(kind, None if kind == "undefended" else using)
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
            case s.Answer(defence=None, dice=()):
                return replace(made, rest=True)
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
            "weapons": tuple(dict.fromkeys(made.weapons)),
            # Its owner's name is dropped here, and no line gives that template without it.
            "templates": () if model.owner else model.templates,
            "abilities": tuple(dict.fromkeys(made.abilities)),
            "artifacts": tuple(dict.fromkeys(made.artifacts)),
            "effects": tuple({normalise(each.name): replace(each, source=None) for each in made.effects}.values()),
        }
        keys = self.random.sample(list(values), self.random.choice([0, 3, len(values)]))
        kept = {key: values[key] for key in ("name", "owner", "templates", *keys)}
        return schema.without_blood(replace(model, **kept))


def check_round_trip(command, state, history):
    for language in LANGUAGES:
        line = write(command, state, language, history)
        assert line.isprintable()
        for reader in LANGUAGES:
            with speaking(reader):
                assert parse(line, state, history).command == command, line


@pytest.fixture(scope="module", params=range(3))
def nasty(request):
    return request.param, nasty_fight(Random(request.param))


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_a_command_of_any_kind_reads_back(kind, nasty):
    seed, fight = nasty
    maker = Maker(Random(seed), fight.state, fight.session.history)
    for _command in range(15):
        command = maker.command(kind)
        assert type(command) is kind
        check_round_trip(command, fight.state, fight.session.history)


@pytest.mark.parametrize("seed", range(4))
def test_a_command_that_was_typed_reads_back(seed):
    random = Random(seed)
    session, checked = nasty_fight(random).session, 0
    for _line in range(150):
        line = random_line(random, session.state)
        outer = random.choice(["", "", "correct {small} ", "insert {small} ", "plan {who} "])
        with suppress(CommandError):
            command = parse(fill(random, session.state, outer) + line, session.state, session.history).command
            try:
                check_round_trip(command, session.state, session.history)
            except CommandError as error:
                pytest.fail(f"{line}: {error}")
            checked += 1
            session.execute(line)
    assert checked > 90


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_any_sheet_of_a_scenario_can_be_added(path):
    scenario = read_scenario(path).scenario
    state = Fight("", scenario=scenario).state
    for sheet in (*scenario.combatant, *scenario.template.values(), *scenario.library.values()):
        check_round_trip(c.Add(replace(sheet, name=sheet.name or "Stranger", owner=None)), state, None)


FIGHT = Fight('start; add Guard x12; add "all"; add Ida light; add "Smith, J"', scenario=stocked())


@pytest.mark.parametrize(
    ("english", "russian"),
    [
        (
            "attack Guard 2 with gun x3 once aim ear flank dodge mod -2 by Nell force dice 14 ? =17",
            "атака Guard 2 с gun x3 единый прицел ear фланг уворот мод -2 за Nell всё-равно кости 14 ? =17",
        ),
        ("attack Rolf, Nell block fencing for Nell", "атака Rolf, Nell блок фехтование для Nell"),
        ("attack Rolf with AK 47 counter twin", "атака Rolf с AK 47 контратака twin"),
        ("throw lemon at zone:bar, Ida", "бросить lemon в зона:bar, Ida"),
        ('kill Rolf, "all", "Smith, J"', 'убить Rolf, "all", "Smith, J"'),
        ('wound "Ida" light at knee', "ранение Ida лёгкое в knee"),
        ("heal Guard 1 2", "исцелить Guard 1 2"),
        ("roll d20 rolled Guard 1 2", "бросок d20 выпало Guard 1 2"),
        ("act jumps, by force", "действие jumps, by force"),
        ('act "jumps" force', 'действие "jumps" всё-равно'),
        ("force say halt", "всё-равно сказать halt"),
        ('fear Nell of text "Rolf"', 'страх Nell от текст "Rolf"'),
        ("effect Ida blind turns 2 mod +0 on attack", "эффект Ida слепота ходов 2 мод +0 на атаку"),
        ("add Thug x2 side=law", "добавить Thug x2 сторона=law"),
        ("add Bob template=thug armour=3", "добавить Bob шаблон=thug броня=3"),
        ("add Seer name=Sybil", "добавить Seer имя=Sybil"),
        ("add Bob wounds=light wounds.1.spot=knee", "добавить Bob ранения=лёгкое ранения.1.место=knee"),
        ("add Bob x2 rolled Bob 2 15", "добавить Bob x2 выпало Bob 2 15"),
        ("hide Rolf", "скрыть Rolf"),
        ("set Ida side=none skills.dodge=2", "задать Ida сторона=нет навыки.уворот=2"),
        ("wait 1 minute", "ждать 1 минуту"),
        ("wait 3 rounds", "ждать 3 раунда"),
        ("wait 12 hours", "ждать 12 часов"),
        ("correct 2 rolled Guard 2 12", "исправить 2 выпало Guard 2 12"),
        ("plan Rolf blast lemon at zone:yard", "план Rolf взрыв lemon в зона:yard"),
        ("answer for Ida dodge 14 rest", "ответ для Ida уворот 14 остальное"),
        ("cancel plan Rolf", "отбой план Rolf"),
        ("cast heal all at Rolf mod +2 by Nell", "способность heal all на Rolf мод +2 за Nell"),
        ("throw fog at zone:attic, Rolf", "бросить fog в зона:attic, Rolf"),
        ("fill bar with misted rounds 2", "заполнить bar с misted раундов 2"),
        ("vent bar", "проветрить bar"),
        ("surrender Rolf", "сдаться Rolf"),
        ("effect Rolf misted with-rules", "эффект Rolf misted с-правилами"),
        (
            "define weapon iron bar lethality=3 effect=blind effect.turns=2",
            "определить оружие iron bar убойность=3 эффект=слепота эффект.ходов=2",
        ),
        (
            "define condition held forbids=move,attack shake_off.resist=strength",
            "определить состояние held запрещает=движение,атака стряхнуть.сопротивление=сила",
        ),
        ("rule hold_failure.breath.lethality=4", "правило провал_сдерживания.дыхание.убойность=4"),
    ],
)
def test_a_line_is_written_as_a_gm_would_type_it(english, russian):
    state, history = FIGHT.state, FIGHT.session.history
    command = parse(english, state, history).command
    assert [write(command, state, language, history) for language in ("en", "ru")] == [english, russian]
    with speaking("ru"):
        assert write(command, state, history=history) == russian


def test_a_command_about_someone_who_is_gone_can_still_be_shown():
    fight = Fight()
    command = parse("attack Rolf dodge", fight.state).command
    assert write(command, fight.play("remove Rolf").state) == "attack Rolf dodge"


def test_everyone_in_the_largest_fight_can_be_named():
    state = Fight(f"add {'Long name ' * 7} x990; add all").state
    check_round_trip(c.SetCondition(tuple(range(len(state.roster)))[::-1], "down"), state, None)


def test_a_sheet_keeps_the_details_of_its_wounds_and_effects():
    wounds = (Wound("severe", "left arm", "limb", burn=True), Wound("medium", bleeding=True, burn=True))
    sheet = Sheet("Bob", wounds=wounds, effects=(Effect("blind", 2), Effect("a, b", mod=3, secret=True)))
    check_round_trip(c.Add(sheet), FIGHT.state, None)
