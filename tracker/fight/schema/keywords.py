"""The game's keywords in both languages, as scenarios and commands accept them.

Each lexicon maps a keyword to its other spellings, separated by commas.
"""

from tracker.fight.kinds import (
    Ban,
    DefenceKind,
    DefinitionKind,
    FieldKind,
    Gender,
    GrenadeKind,
    Nature,
    Part,
    Rank,
    Reflex,
    Rolls,
    Scope,
    Severity,
    Stat,
)
from tracker.fight.spelling import Lexicon, normalise

STAT: Lexicon[Stat] = Lexicon(
    {
        "strength": "str, сила, сил, силу",
        "dexterity": "dex, ловкость, лов",
        "endurance": "end, выносливость, вын",
        "spirit": "spi, дух",
    }
)
RANK: Lexicon[Rank] = Lexicon(
    {
        "ordinary": "обычный, обычная",
        "medium": "средний, средняя",
        "high": "высокий, высокая",
        "highest": "наивысший, наивысшая",
    }
)
SEVERITY: Lexicon[Severity] = Lexicon(
    {
        "graze": "касательное, касательная, по касательной, царапина",
        "light": "лёгкое, лёгкая, лёгкий",
        "medium": "среднее, средняя, средний",
        "severe": "тяжёлое, тяжёлая, тяжёлый",
    }
)
PART: Lexicon[Part] = Lexicon({"limb": "конечность", "organ": "орган", "bionic": "бионика, протез"})
NATURE: Lexicon[Nature] = Lexicon(
    {
        "physical": "физическая, физическое, физический",
        "magic": "magical, магия, магическая, магическое, магический",
        "psionic": "psionics, псионика, псионическая, псионическое, псионический",
    }
)
GRENADE_KIND: Lexicon[GrenadeKind] = Lexicon(
    {
        "frag": "fragmentation, осколочная, осколочные",
        "shaped": "cumulative, кумулятивная, кумулятивные",
        "flashbang": "светошумовая, светошумовые",
        "cloud": "облако, облачная",
    }
)
REFLEX: Lexicon[Reflex] = Lexicon(
    {
        "blink": "blinking, моргание",
        "breath": "breathing, дыхание",
        "move": "moving, still, движение",
    }
)
DEFENCE: Lexicon[DefenceKind] = Lexicon(
    {
        "dodge": "уворот, уклонение",
        "block": "блок",
        "counter": "counterattack, контратака",
        "undefended": "без-защиты",
    }
)
ROLLS: Lexicon[Rolls] = Lexicon({"each": "каждый, раздельно", "once": "единый, один, разом"})
FIELD: Lexicon[FieldKind] = Lexicon({"antimagic": "антимагия", "em": "electromagnetic, эм, электромагнитное"})
SCOPE: Lexicon[Scope] = Lexicon(
    {
        "attack": "атака, атаку",
        "defence": "defense, защита, защиту",
        "damage": "урон",
        "fear": "страх",
        "strength": "сила, силу",
        "check": "проверка, проверку",
    }
)
BAN: Lexicon[Ban] = Lexicon(
    {
        "action": "actions, действие, действия",
        "attack": "attacks, атака, атаку, атаки",
        "move": "movement, движение, перемещение",
        "ability": "abilities, способность, способности",
        "defence": "defense, защита, защиту",
    }
)
WHEN: Lexicon[str] = Lexicon(
    {
        "hit": "попадание, при-попадании",
        "wounded": "ранение, при-ранении, ранен",
        "falls": "падение, при-падении, падает",
        "friend-falls": "падение-союзника, союзник-падает",
        "enemy-enters": "враг-входит, вход-врага",
        "enemy-leaves": "враг-уходит, уход-врага",
    }
)
RANGE: Lexicon[str] = Lexicon(
    {
        "melee": "ближний, ближняя, ближнее, ближний бой",
        "ranged": "дальний, дальняя, дальнее, дальний бой, стрельба",
        "self": "на-себя, себя",
    }
)
DEFINITION: Lexicon[DefinitionKind] = Lexicon(
    {
        "weapon": "оружие",
        "grenade": "граната, гранату",
        "ability": "способность",
        "condition": "состояние",
    }
)
SKILL_LEVEL: Lexicon[str] = Lexicon(
    {
        "novice": "beginner, начинающий, начинающая, новичок",
        "experienced": "опытный, опытная",
        "master": "мастер, мастерица",
        "grandmaster": "grand master, грандмастер, гранд мастер, грандмастерица",
    }
)
GENDER: Lexicon[Gender] = Lexicon(
    {
        "masculine": "male, мужской, муж, м",
        "feminine": "female, женский, жен, ж",
        "neuter": "средний, ср",
        "plural": "множественное, мн",
    }
)
YES_NO: Lexicon[str] = Lexicon({"true": "yes, on, да, вкл, истина", "false": "no, off, нет, выкл, ложь"})
ON_OFF: Lexicon[str] = Lexicon({"on": "вкл, включить, да", "off": "выкл, выключить, нет"})
NOTHING: Lexicon[str] = Lexicon({"none": "нет, ничего"})

# The names below are free text, of which the rules know a few.
SKILL: Lexicon[str] = Lexicon(
    {
        "dodge": "уворот, уклонение",
        "block": "блок",
        "unarmed": "безоружный бой, безоружный, рукопашный бой",
        "fencing": "фехтование",
    }
)
EFFECT: Lexicon[str] = Lexicon(
    {
        "blind": "blinded, слепота",
        "dazzled": "частичная-слепота, ослепление",
        "blind-for-life": "слепота-навсегда",
        "deaf-for-life": "глухота-навсегда",
        "paralysed": "paralyzed, паралич",
        "hysteria": "истерика",
        "fleeing": "бегство",
        "off-balance": "потеря-равновесия",
        "replication": "репликация",
        "depleted": "истощение, слабость",
        "poisoned": "отравление",
        "infected": "заражение",
        "intoxicated": "опьянение",
    }
)
# The English and the Russian library each have these under their own keys, so a label stays as it was typed.
LIBRARY_CONDITIONS = {
    "stunned": "оглушение",
    "burning": "горение",
    "grabbed": "захват",
    "shielded": "щит",
    "regenerating": "регенерация",
    "slowed": "замедление",
    "inspired": "воодушевление",
    "jammed": "сбой",
    "smoke": "дым",
    "gas": "газ",
    "fire": "огонь",
}
CONDITION: Lexicon[str] = Lexicon(LIBRARY_CONDITIONS)
MENTAL: Lexicon[str] = Lexicon({"mental": "ментальное, ментальный, ментальное воздействие"})
MARK: Lexicon[str] = Lexicon({"stump": "культя", "deformed-organ": "деформированный-орган"})
GEAR: Lexicon[str] = Lexicon(
    {
        "unarmed": "без-оружия, безоружный бой, кулаки",
        "agents-a1": "агенты-а1, агенты-a1",
        "commander": "коммандер",
    }
)


def skill_key(typed: str) -> str:
    """Return the built-in skill that was meant, or else the GM's own name, normalised."""
    return SKILL.get(typed) or normalise(typed)


def key_of(typed: str, known: Lexicon[str]) -> str:
    """Return the built-in name that was meant, or else the GM's own name in lower case."""
    return known.get(typed) or " ".join(typed.lower().split())
