"""Pair the library's English and Russian keys. It has each thing under both, and a screen shows its own language's."""

from typing import Literal

from tracker.fight.schema.keywords import LIBRARY_CONDITIONS
from tracker.text.language.i18n import language

_Kind = Literal["weapon", "item", "ability", "condition"]

IN_RUSSIAN: dict[_Kind, dict[str, str]] = {
    "weapon": {
        "knife": "нож",
        "sword": "меч",
        "club": "дубинка",
        "axe": "топор",
        "sledgehammer": "кувалда",
        "claws": "когти",
        "jaws": "пасть",
        "pistol": "пистолет",
        "smg": "пистолет-пулемёт",
        "shotgun": "дробовик",
        "rifle": "автомат",
        "sniper-rifle": "снайперская винтовка",
        "machine-gun": "пулемёт",
        "flamethrower": "огнемёт",
        "bow": "лук",
        "crossbow": "арбалет",
        "firebolt": "огненная стрела",
        "fireball": "огненный шар",
        "mirror-spell": "зеркальные чары",
        "mind-spike": "пси-удар",
        "torch": "факел",
    },
    "ability": {
        "shield": "щит",
        "heal": "исцеление",
        "stun": "оглушение",
        "ignite": "поджог",
        "slow": "замедление",
        "dispel": "развеивание",
        "terror": "ужас",
        "telekinesis": "телекинез",
        "calm": "успокоение",
        "grab": "захват",
        "roar": "рёв",
        "stomp": "топот",
        "first-aid": "первая помощь",
        "douse": "тушение",
        "rally": "боевой клич",
        "em-pulse": "эм-импульс",
        "barbed-hide": "шипастая шкура",
        "sword-riposte": "ответный выпад",
        "parting-slash": "когти вдогонку",
        "death-burst": "предсмертный взрыв",
        "hatch-brood": "новый выводок",
        "raise-bones": "подъём костей",
    },
    "condition": LIBRARY_CONDITIONS,
    "item": {
        "frag": "осколочная",
        "shaped": "кумулятивная",
        "flashbang": "светошумовая",
        "smoke": "дымовая",
        "gas": "газовая",
        "incendiary": "зажигательная",
        "medkit": "аптечка",
    },
}
_IN_ENGLISH = {kind: {russian: key for key, russian in keys.items()} for kind, keys in IN_RUSSIAN.items()}


def local_key(kind: _Kind, key: str) -> str:
    """Return a library key in the present language. Any other key comes back as it is."""
    keys = IN_RUSSIAN if language() == "ru" else _IN_ENGLISH
    return keys[kind].get(key, key)
