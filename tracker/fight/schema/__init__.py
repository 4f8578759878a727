"""Every key of a sheet, of gear and of the house rules: its spellings and how its value is read.

An entry is `"key": ("other spellings", reader)`, and the first Russian spelling is the one that is shown. Files,
commands and editors all take their keys from these tables. tests/fight/test_schema_keys.py says what a new key lacks.
"""

from functools import partial
from typing import Any

from tracker.fight.bosses import MAX_TURNS, Aura, Phase, Spot
from tracker.fight.conditions import BUILT_IN, LABEL
from tracker.fight.definitions import EffectToGive, Outcome, Protocol
from tracker.fight.kinds import MAX_COMBATANTS, MAX_ITEMS, STATS, Part, Severity
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Choice, Flag, ListOf, MapOf, Name, Number, Prose, Reader, Table
from tracker.fight.schema.readers.bosses import Initiative, Phases
from tracker.fight.schema.readers.special import Counts, Effects, Forms, SkillValue, Strength
from tracker.fight.sheet import Effect, Wound
from tracker.fight.spelling import Lexicon


def _immunity_key(typed: str) -> str:
    """One can be immune to an effect, or to all that is mental."""
    return keywords.MENTAL.get(typed) or keywords.key_of(typed, keywords.EFFECT)


FLAG = Flag()
NUMBER = Number()
NAME = Name()
PROSE = Prose()
COUNT = Number(low=0)
POSITIVE = Number(low=1)
ITEM_COUNT = Number(0, MAX_ITEMS)
SKILL = Name(keywords.skill_key, built_in=(keywords.SKILL,))
GEAR = Name(partial(keywords.key_of, known=keywords.GEAR))
EFFECT_NAME = Name(partial(keywords.key_of, known=keywords.EFFECT), built_in=(keywords.EFFECT,))
MARK = Name(partial(keywords.key_of, known=keywords.MARK), built_in=(keywords.MARK,))
IMMUNITIES = ListOf(Name(_immunity_key, built_in=(keywords.MENTAL, keywords.EFFECT)))
DOWN_AFTER = MapOf(Choice(keywords.SEVERITY), POSITIVE)
FORMS = ("формы, падежи", Forms(NAME))
NICKNAMES = ("nickname, прозвища, прозвище, клички, кличка", ListOf(NAME))


def _choice(**spellings: str) -> Choice:
    """Make a choice of keywords that only one key has. A `_` in a keyword stands for a `-`."""
    return Choice(Lexicon({word.replace("_", "-"): others for word, others in spellings.items()}))


def _keys_of(table: Table, *keys: str) -> dict[str, tuple[str, Reader]]:
    """Take some entries of another table, so that both spell and read them alike."""
    return {key: table.keys[key] for key in keys}


def _other_spellings(words: Lexicon[Any], word: str) -> str:
    return ", ".join(words.forms(word)[1:])


def _stat_entry(stat: str) -> tuple[str, Reader]:
    reader = Strength() if stat == "strength" else NUMBER
    return _other_spellings(keywords.STAT, stat), reader


def new_effect(name: str, mod: int | None = None, **rest: Any) -> Effect:
    """Make an effect. With no `mod`, a built-in one has its usual modifier."""
    if mod is None:
        mod = BUILT_IN.get(name, LABEL).mod
    return Effect(name, mod=mod, **rest)


def bleeds(severity: Severity, burn: bool = False) -> bool:
    """Whether such a wound bleeds when it is new."""
    return severity in ("medium", "severe") and not burn


def _new_wound(
    severity: Severity,
    spot: str | None = None,
    part: Part | None = None,
    bleeding: bool | None = None,
    burn: bool = False,
) -> Wound:
    if bleeding is None:
        bleeding = bleeds(severity, burn)
    return Wound(severity, spot, part, bleeding, burn)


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

# An effect that someone has.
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

# An effect that an outcome gives.
AFFLICTION = Table(
    {key: entry for key, entry in EFFECT.keys.items() if key != "every"},
    EffectToGive,
    required=("name",),
    shorthand="name",
    # A bare name must be a known condition, while a table may make a new label.
    is_shorthand_stricter=True,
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
_RESIST_KEYS = _keys_of(OUTCOME, "resist", "resist_skill", "needs", "mental")
SHAKE_OFF = Table(_RESIST_KEYS, Outcome, shorthand="resist")

# A weapon's ranges. Only an ability can have the range `self`.
RANGES: Lexicon[str] = Lexicon({word: _other_spellings(keywords.RANGE, word) for word in ("melee", "ranged")})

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
        **_RESIST_KEYS,
        **_keys_of(OUTCOME, "effect", "fear"),
        "nicknames": NICKNAMES,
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
        "when": ("когда", Choice(keywords.WHEN)),
        "strike": ("удар", GEAR),
        "range": (WEAPON.keys["range"][0], Choice(keywords.RANGE)),
        **_keys_of(WEAPON, "area", "nature", "ignores_cover", "stat", "skill"),
        **OUTCOME.keys,
        "summon": ("summons, призывает, призыв", GEAR),
        "count": ("количество, число", Number(1, MAX_COMBATANTS)),
        "lasts": ("длится, держится", POSITIVE),
        "nicknames": NICKNAMES,
        "forms": FORMS,
    }
)

CONDITION = Table(
    {
        **_keys_of(ABILITY, "name", "notes"),
        **_keys_of(EFFECT, "turns", "mod", "on"),
        "forbids": ("запрещает", ListOf(Choice(keywords.BAN))),
        "each_turn": ("каждый_ход", OUTCOME),
        "shake_off": ("стряхнуть, избавление", SHAKE_OFF),
        "unless": ("если_нет, кроме", ListOf(EFFECT_NAME)),
        "actions": ABILITY.keys["actions"],
        "bound": ("привязка, привязано", _choice(source="источник", reach="досягаемость, рядом")),
        "clock": ("отсчёт, часы", _choice(source="источник", bearer="носитель")),
    }
)

ZONE = Table(
    {
        "next_to": ("рядом, рядом_с, соседи", ListOf(NAME)),
        "effect": GRENADE.keys["effect"],
        "forms": FORMS,
        "hidden": ("скрыта, скрыт, скрытая", FLAG),
    }
)

EVENT = Table(
    {
        "name": WEAPON.keys["name"],
        "round": ("раунд", POSITIVE),
        "every": EFFECT.keys["every"],
        "fallen": ("павшие, выбыли, выбывшие", ListOf(PROSE)),
        "enters": ("входит, входят, вход", NAME),
        "who": ("кто", ListOf(PROSE)),
        "wounded": ("ранен, ранена, ранены", ListOf(PROSE)),
        "severity": WOUND.keys["severity"],
        "count": ("количество, число", Number(1, MAX_COMBATANTS)),
        "repeat": ("повторять, повтор", FLAG),
        "after": ("после", NAME),
        "rounds": GRENADE.keys["rounds"],
        "note": ("notes, заметка, заметки", PROSE),
        "do": ("команды, выполнить, сделать", ListOf(PROSE)),
    }
)

# A goal is met only once, so it has no keys for firing again.
GOAL = Table(
    {
        "name": EVENT.keys["name"],
        "side": ("сторона", NAME),
        **{key: entry for key, entry in EVENT.keys.items() if key not in ("every", "repeat")},
        "secret": ("тайная, тайно", FLAG),
    }
)

# What `define` can make.
DEFINABLE = {"weapon": WEAPON, "grenade": GRENADE, "ability": ABILITY, "condition": CONDITION}

# A power of an artifact.
PROTOCOL = Table(
    {
        "name": WEAPON.keys["name"],
        "cost": ("цена", COUNT),
        **_keys_of(EFFECT, "turns", "mod", "on"),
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
        "flee": "бегство, убегает, бежать",
        "hold": "оборона, держит, держать",
    }
)

SPOT = Table({"armour": ("armor, броня", NUMBER), "lethality": OUTCOME.keys["lethality"]}, Spot)

AURA = Table(
    {
        "effect": GRENADE.keys["effect"],
        "whom": (
            "кого, на_кого",
            _choice(
                enemies="врагов, враги",
                friends="своих, свои, друзей, друзья, союзников, союзники",
                all="всех, все",
                nobody="никого, никто",
            ),
        ),
    },
    Aura,
    required=("effect",),
    shorthand="effect",
)

# All of a sheet but its phases, which take their keys from here.
_BASE_SHEET = Table(
    {
        "name": ("имя, название", NAME),
        "template": ("шаблон", GEAR),
        "count": ("количество, число", Number(1, MAX_COMBATANTS)),
        "side": ("сторона", NAME),
        "player": ("игрок", FLAG),
        "hidden": ("скрыт, скрытый", FLAG),
        "alias": ("псевдоним", NAME),
        "nicknames": NICKNAMES,
        "handle": ("ник", NAME),
        "notes": ("note, заметки", PROSE),
        "zone": ("зона", NAME),
        "cover": ("укрытие", FLAG),
        "surprised": ("врасплох", FLAG),
        "away": ("вне_боя, отсутствует", FLAG),
        "initiative": ("инициатива", Initiative()),
        "turns": ("ходов, ходы", Number(1, MAX_TURNS)),
        "defence": ("defense, защита", _choice(auto="авто", ask="спрашивать, спросить", never="никогда")),
        "down_after": ("выбывает_после", DOWN_AFTER),
        **{stat: _stat_entry(stat) for stat in STATS},
        "armour": ("armor, броня", NUMBER),
        "ward": ARTIFACT.keys["ward"],
        "mental_defence": ("mental_defense, ментальная_защита", NUMBER),
        "actions": ("действия, действий", COUNT),
        "skills": ("skill, навыки, навык", MapOf(SKILL, SkillValue())),
        "strength_rank": ("ранг_силы", Choice(keywords.RANK)),
        "toughness_rank": ("ранг_прочности, прочность", Choice(keywords.RANK)),
        "immune": ARTIFACT.keys["immune"],
        "weapons": ("weapon, оружие", ListOf(GEAR)),
        "grenades": ("grenade, гранаты", Counts(GEAR, COUNT)),
        "artifacts": ("артефакты", ListOf(GEAR)),
        "wounds": ("ранения, раны", ListOf(WOUND)),
        "effects": ("эффекты", Effects(EFFECT)),
        "marks": ("следы, отметины", ListOf(MARK)),
        "kind": ("вид, тип", _choice(character="персонаж", familiar="фамильяр", device="устройство")),
        "owner": ("владелец, хозяин", NAME),
        "artifact": ("артефакт", FLAG),
        "ammo": ("патроны", MapOf(GEAR, COUNT)),
        "charges": ("заряды", MapOf(GEAR, COUNT)),
        "tactics": ("тактика", Choice(TACTICS)),
        "frightening": ("пугает, пугающий", FLAG),
        "abilities": ARTIFACT.keys["abilities"],
        "items": ("item, предметы, вещи", Counts(GEAR, ITEM_COUNT)),
        "uses": ("применения, применений", MapOf(GEAR, COUNT)),
        "arrives": ("прибывает, прибытие", POSITIVE),
        "squad": ("отряд, отрядом", FLAG),
        "forms": FORMS,
        "gender": ("род, пол", Choice(keywords.GENDER)),
        "secret_names": ("тайные_имена", ListOf(NAME)),
        "spots": ("weak_spots, уязвимые_места, слабые_места", MapOf(NAME, SPOT)),
        "aura": ("аура", AURA),
    }
)

PHASE = Table({"note": EVENT.keys["note"], **_keys_of(_BASE_SHEET, *Phase.__struct_fields__[1:])}, Phase)

# A combatant or a template.
SHEET = Table({**_BASE_SHEET.keys, "phase": ("phases, фаза, фазы", Phases(PHASE))})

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
        "show_map": ("показывать_карту, карта", FLAG),
        "healing_days": ("дни_заживления", MapOf(Choice(keywords.SEVERITY), POSITIVE)),
    }
)
