"""Every key of a sheet, of gear and of the house rules: its spellings and how its value is read."""

from functools import partial
from typing import Any

from tracker.fight.conditions import BUILT_IN, LABEL
from tracker.fight.definitions import EffectToGive, Outcome, Protocol
from tracker.fight.kinds import MAX_COMBATANTS, STATS, Part, Severity
from tracker.fight.schema import keywords
from tracker.fight.schema.linking import find_key as find_key
from tracker.fight.schema.linking import gear_definitions as gear_definitions
from tracker.fight.schema.linking import link_gear as link_gear
from tracker.fight.schema.linking import overlay as overlay
from tracker.fight.schema.linking import without_device_bleeding as without_device_bleeding
from tracker.fight.schema.readers import Choice, Flag, ListOf, MapOf, Name, Number, Prose, Table, invalid
from tracker.fight.sheet import Effect, Wound
from tracker.fight.spelling import Lexicon, is_cyrillic, normalise
from tracker.messages import Message

FLAG = Flag()
NUMBER = Number()
NAME = Name()
PROSE = Prose()
COUNT = Number(low=0)
POSITIVE = Number(low=1)
SKILL = Name(keywords.skill_key)
GEAR = Name(partial(keywords.key_of, known=keywords.GEAR))
EFFECT_NAME = Name(partial(keywords.key_of, known=keywords.EFFECT))
MARK = Name(partial(keywords.key_of, known=keywords.MARK))
IMMUNITIES = ListOf(Name(lambda typed: keywords.MENTAL.get(typed) or keywords.key_of(typed, keywords.EFFECT)))
DOWN_AFTER = MapOf(Choice(keywords.SEVERITY), POSITIVE)


def _choice(**spellings: str) -> Choice:
    return Choice(Lexicon({word.replace("_", "-"): others for word, others in spellings.items()}))


def new_effect(name: str, mod: int | None = None, **rest: Any) -> Effect:
    return Effect(name, mod=BUILT_IN.get(name, LABEL).mod if mod is None else mod, **rest)


def bleeds(severity: Severity, burn: bool = False) -> bool:
    return severity in ("medium", "severe") and not burn


def _new_wound(
    severity: Severity,
    spot: str | None = None,
    part: Part | None = None,
    bleeding: bool | None = None,
    burn: bool = False,
) -> Wound:
    return Wound(severity, spot, part, bleeds(severity, burn) if bleeding is None else bleeding, burn)


WOUND = Table(
    {
        "severity": ("тяжесть", Choice(keywords.SEVERITY)),
        "spot": ("место", NAME),
        "part": ("часть", Choice(keywords.PART)),
        "bleeding": ("кровотечение", FLAG),
        "burn": ("ожог", FLAG),
    },
    _new_wound,
    required=("severity",),
    shorthand="severity",
)

EFFECT = Table(
    {
        "name": ("имя, название", EFFECT_NAME),
        "turns": ("ходов, ходы", POSITIVE),
        "mod": ("modifier, мод, модификатор", NUMBER),
        "on": ("на", Choice(keywords.SCOPE)),
        "secret": ("тайно, тайный", FLAG),
        "every": ("каждые", POSITIVE),
    },
    new_effect,
    required=("name",),
    shorthand="name",
)


class Effects:
    """A list of effects, or a table of names and turns."""

    def read(self, raw: Any) -> tuple[Effect, ...]:
        if isinstance(raw, dict) and not any(EFFECT.words.get(key) == "name" for key in raw):
            return tuple(
                new_effect(name, turns=turns) for name, turns in MapOf(EFFECT_NAME, POSITIVE).read(raw).items()
            )
        effects: tuple[Effect, ...] = ListOf(EFFECT).read(raw)
        if len({normalise(effect.name) for effect in effects}) < len(effects):
            raise invalid(Message("The same effect is listed twice. Keep one."))
        return effects


class Grenades(MapOf):
    """Or any counted things: a table of counts, or a list with one name for each."""

    def read(self, raw: Any) -> dict[str, int]:
        if isinstance(raw, dict):
            return super().read(raw)
        names = ListOf(self.key).read(raw)
        return {name: names.count(name) for name in dict.fromkeys(names)}


class Forms(ListOf):
    """A name in its six Russian cases, as a list or with commas between."""

    def read(self, raw: Any) -> tuple[str, ...]:
        forms = super().read(raw.split(",") if isinstance(raw, str) else raw)
        if len(forms) not in (0, 6):
            raise invalid(Message("Give all six cases, the name itself first: Пёс, Пса, Псу, Пса, Псом, Псе."))
        return forms


FORMS = ("формы, падежи", Forms(NAME))


class RankedStat(Number):
    """A stat with a rank of nearly the same name, which is what a word given for it was meant for."""

    def read(self, raw: Any) -> int:
        if isinstance(raw, str) and keywords.RANK.get(raw):
            reason = Message("Strength is a number. A rank such as “{rank}” goes under {key}.")
            raise invalid(reason.filled(rank=raw, key="ранг_силы" if is_cyrillic(raw) else "strength_rank"))
        return super().read(raw)


class SkillValue:
    """A number, or the name of a level, which `rated` turns into one."""

    def read(self, raw: Any) -> int | str:
        if isinstance(raw, str) and any(map(str.isalpha, raw)):
            return Choice(keywords.SKILL_LEVEL).read(raw)
        return NUMBER.read(raw)


AFFLICTION = Table(
    {key: entry for key, entry in EFFECT.keys.items() if key != "every"},
    EffectToGive,
    required=("name",),
    shorthand="name",
)

OUTCOME = Table(
    {
        "resist": ("сопротивление", Choice(keywords.STAT)),
        "resist_skill": ("навык_сопротивления", SKILL),
        "needs": ("нужно, порог", NUMBER),
        "mental": ("ментальное, ментальный, ментальная", FLAG),
        "clear": ("clears, снимает, снять", ListOf(EFFECT_NAME)),
        "treat": ("treats, перевязывает, перевязать, лечить", FLAG),
        "heal": ("heals, исцеляет, исцелить, исцеление", COUNT),
        "lethality": ("убойность", NUMBER),
        "behind_armour": ("behind_armor, заброневой, заброневой_эффект, заброневое", FLAG),
        "effect": ("эффект", AFFLICTION),
        "fear": ("страх", FLAG),
    },
    Outcome,
)
_RESISTING = {key: OUTCOME.keys[key] for key in ("resist", "resist_skill", "needs", "mental")}
SHAKE_OFF = Table(_RESISTING, Outcome, shorthand="resist")

RANGES: Lexicon[str] = Lexicon({word: ", ".join(keywords.RANGE.forms(word)[1:]) for word in ("melee", "ranged")})

WEAPON = Table(
    {
        "name": ("название, имя", NAME),
        "range": ("дальность, дистанция", Choice(RANGES)),
        "skill": ("навык", SKILL),
        "stat": ("характеристика", Choice(keywords.STAT)),
        "lethality": OUTCOME.keys["lethality"],
        "burst": ("очередь, серия", POSITIVE),
        "bullets": ("пули", FLAG),
        "area": ("по_площади, площадь", FLAG),
        "nature": ("природа", Choice(keywords.NATURE)),
        "behind_armour": OUTCOME.keys["behind_armour"],
        "ignores_cover": ("сквозь_укрытие, игнорирует_укрытие", FLAG),
        "reflects": ("отражает", FLAG),
        "ammo": ("патроны, боезапас", POSITIVE),
        **_RESISTING,
        **{key: OUTCOME.keys[key] for key in ("effect", "fear")},
        "forms": FORMS,
    }
)

GRENADE = Table(
    {
        "name": WEAPON.keys["name"],
        "kind": ("type, вид, тип", Choice(keywords.GRENADE_KIND)),
        "lethality": WEAPON.keys["lethality"],
        "behind_armour": WEAPON.keys["behind_armour"],
        "effect": ("эффект", EFFECT_NAME),
        "rounds": ("раундов, раунды", POSITIVE),
    }
)

ABILITY = Table(
    {
        "name": WEAPON.keys["name"],
        "notes": ("note, заметки", PROSE),
        "actions": ("действия, действий", COUNT),
        "uses": ("применений, применения, использований", POSITIVE),
        "spends": ("тратит, расходует", GEAR),
        "cooldown": ("откат, перезарядка", COUNT),
        "range": (WEAPON.keys["range"][0], Choice(keywords.RANGE)),
        **{key: WEAPON.keys[key] for key in ("area", "nature", "ignores_cover", "stat", "skill")},
        **OUTCOME.keys,
        "forms": FORMS,
    }
)

CONDITION = Table(
    {
        **{key: ABILITY.keys[key] for key in ("name", "notes")},
        **{key: EFFECT.keys[key] for key in ("turns", "mod", "on")},
        "forbids": ("запрещает", ListOf(Choice(keywords.BAN))),
        "each_turn": ("каждый_ход", OUTCOME),
        "shake_off": ("стряхнуть, избавление", SHAKE_OFF),
        "unless": ("если_нет, кроме", ListOf(EFFECT_NAME)),
        "actions": ABILITY.keys["actions"],
    }
)

ZONE = Table({"next_to": ("рядом, рядом_с, соседи", ListOf(NAME)), "effect": GRENADE.keys["effect"], "forms": FORMS})

EVENT = Table(
    {
        "name": WEAPON.keys["name"],
        "round": ("раунд", POSITIVE),
        "every": EFFECT.keys["every"],
        "fallen": ("павшие, выбыли, выбывшие", ListOf(PROSE)),
        "count": ("количество, число", Number(1, MAX_COMBATANTS)),
        "note": ("notes, заметка, заметки", PROSE),
        "do": ("команды, выполнить, сделать", ListOf(PROSE)),
    }
)

# What `define` can make.
DEFINABLE = {"weapon": WEAPON, "grenade": GRENADE, "ability": ABILITY, "condition": CONDITION}

PROTOCOL = Table(
    {
        "name": WEAPON.keys["name"],
        "cost": ("цена", COUNT),
        **{key: EFFECT.keys[key] for key in ("turns", "mod", "on")},
        "heals_every": ("лечит_каждые", POSITIVE),
        "stops_bleeding": ("останавливает_кровь", FLAG),
        "purges": ("выводит", ListOf(EFFECT_NAME)),
        "marks": ("следы", MapOf(Choice(keywords.PART), MARK)),
        "aftermath": ("последствие", EFFECT),
    },
    Protocol,
)

ARTIFACT = Table(
    {
        "name": WEAPON.keys["name"],
        "type": ("тип", NAME),
        "rarity": ("редкость", NAME),
        "charges": ("заряды", COUNT),
        "ward": ("чары, оберег", NUMBER),
        "immune": ("immunities, иммунитет", IMMUNITIES),
        "needs": ("требует", GEAR),
        "protocol": ("protocols, протокол, протоколы", MapOf(EFFECT_NAME, PROTOCOL)),
        "abilities": ("ability, способности, способность", ListOf(GEAR)),
    }
)

TACTICS: Lexicon[str] = Lexicon(
    {
        "all-out": "напролом",
        "careful": "осторожно, осторожная",
        "cover": "keeps-to-cover, из-укрытия",
    }
)

SHEET = Table(
    {
        "name": ("имя, название", NAME),
        "template": ("шаблон", GEAR),
        "count": ("количество, число", Number(1, MAX_COMBATANTS)),
        "side": ("сторона", NAME),
        "player": ("игрок", FLAG),
        "hidden": ("скрыт, скрытый", FLAG),
        "alias": ("псевдоним", NAME),
        "notes": ("note, заметки", PROSE),
        "zone": ("зона", NAME),
        "cover": ("укрытие", FLAG),
        "surprised": ("врасплох", FLAG),
        "away": ("вне_боя, отсутствует", FLAG),
        "initiative": ("инициатива", NUMBER),
        "defence": ("defense, защита", _choice(auto="авто", ask="спрашивать, спросить", never="никогда")),
        "down_after": ("выбывает_после", DOWN_AFTER),
        **{
            stat: (", ".join(keywords.STAT.forms(stat)[1:]), RankedStat() if stat == "strength" else NUMBER)
            for stat in STATS
        },
        "armour": ("armor, броня", NUMBER),
        "ward": ARTIFACT.keys["ward"],
        "mental_defence": ("mental_defense, ментальная_защита", NUMBER),
        "actions": ("действия, действий", COUNT),
        "skills": ("skill, навыки, навык", MapOf(SKILL, SkillValue())),
        "strength_rank": ("ранг_силы", Choice(keywords.RANK)),
        "toughness_rank": ("ранг_прочности, прочность", Choice(keywords.RANK)),
        "immune": ARTIFACT.keys["immune"],
        "weapons": ("weapon, оружие", ListOf(GEAR)),
        "grenades": ("grenade, гранаты", Grenades(GEAR, COUNT)),
        "artifacts": ("артефакты", ListOf(GEAR)),
        "wounds": ("ранения, раны", ListOf(WOUND)),
        "effects": ("эффекты", Effects()),
        "marks": ("следы, отметины", ListOf(MARK)),
        "kind": ("вид, тип", _choice(character="персонаж", familiar="фамильяр", device="устройство")),
        "owner": ("владелец, хозяин", NAME),
        "artifact": ("артефакт", FLAG),
        "ammo": ("патроны", MapOf(GEAR, COUNT)),
        "charges": ("заряды", MapOf(GEAR, COUNT)),
        "tactics": ("тактика", Choice(TACTICS)),
        "frightening": ("пугает, пугающий", FLAG),
        "abilities": ARTIFACT.keys["abilities"],
        "items": ("item, предметы, вещи", Grenades(GEAR, COUNT)),
        "uses": ("применения, применений", MapOf(GEAR, COUNT)),
        "arrives": ("прибывает, прибытие", POSITIVE),
        "squad": ("отряд, отрядом", FLAG),
        "forms": FORMS,
        "gender": ("род, пол", Choice(keywords.GENDER)),
        "secret_names": ("тайные_имена", ListOf(NAME)),
    }
)

RULES = Table(
    {
        "ties": ("ничья, ничьи", _choice(defender="защитник, защищающийся", attacker="атакующий")),
        "attack_needs_target": ("атаке_нужен_порог", FLAG),
        "defence_costs_action": ("defense_costs_action, защита_стоит_действия", FLAG),
        "multiple_rolls": ("броски_серии", Choice(keywords.ROLLS)),
        "penalties_on_damage": ("штрафы_к_урону", FLAG),
        "precise_ignores_armour": ("precise_ignores_armor, точное_минует_броню", FLAG),
        "toughness": ("прочность", _choice(ranked="по-рангу", everyone="у-всех, все")),
        "initiative": ("инициатива", _choice(once="один-раз, однажды", each_round="каждый-раунд")),
        "rank_bonus": ("бонус_ранга", ListOf(NUMBER, length=4)),
        "wound_penalty": ("штраф_за_ранение", MapOf(Choice(keywords.SEVERITY), NUMBER)),
        "down_after": SHEET.keys["down_after"],
        "natural_extremes": ("натуральные_крайние, крайние_значения", FLAG),
        "precise_lethality": ("убойность_точного", NUMBER),
        "hold_failure": ("провал_сдерживания, провал_задержки", MapOf(Choice(keywords.REFLEX), OUTCOME)),
        "skill_levels": ("уровни_навыков", ListOf(NUMBER, length=4)),
        "secret_wounds": ("тайные_ранения, скрывать_ранения", FLAG),
    }
)
