"""The keywords that stand between a command's parts, and the units that follow its numbers."""

from tracker.fight.spelling import Lexicon, normalise
from tracker.text.language.i18n import language

# Each keyword with its other spellings, the usual Russian one first.
# This is not a Lexicon, because here one Russian word may serve several keywords.
KEYWORDS = {
    "with": "с, со, из, оружием, using",
    "aim": "прицел, прицельно, целясь, целится, целюсь, aiming",
    "spot": "место",
    "flank": "фланг, обход",
    "for": "для",
    "at": "в, во, по, на",
    "to": "в, во, на, к",
    "of": "от, перед",
    "from": "от, у",
    "vs": "против, сложность, сложностью, versus, against, difficulty, dc",
    "on": "на",
    "every": "каждые, каждый",
    "turns": "ходов, хода, ход, turn",
    "rounds": "раундов, раунда, раунд, round",
    "secret": "тайно, втайне, тайком, секретно, скрытно, скрыто, secretly, covertly",
    "lethality": "убойность, убойностью",
    "after": "после",
    "then": "затем, потом, тогда",
    "all": "все, всё",
    "side": "сторона",
    "zone": "зона",
    "template": "шаблон",
    "with-rules": "с-правилами",
    "by": "за",
    "mod": "мод, модификатор, modifier",
    "defence-mod": "мод-защиты, defense-mod",
    "damage-mod": "мод-урона",
    "force": "всё-равно, принудительно, форс",
    "first": "сперва, первым, первой, первыми",
    "answering": "с-ответом",
    "dice": "кости, кубики, кубы",
    "rolled": "выпало",
    "rest": "остальное",
    "text": "текст",
    "won": "победа, победили, победил, победила, winner",
}
# Every spelling of each keyword, normalised.
KEYWORD_FORMS = {word: {normalise(form) for form in (word, *others.split(", "))} for word, others in KEYWORDS.items()}

YES_OR_NO: Lexicon[str] = Lexicon({"yes": "да", "no": "нет"})
METRES = ("m", "metres", "meters", "metre", "meter", "м", "метров", "метра", "метр")
TIME_UNITS: Lexicon[str] = Lexicon(
    {
        "minutes": "minute, min, минут, минуты, минуту, минута, мин",
        "seconds": "second, sec, секунд, секунды, секунду, сек",
        "rounds": "round, turns, turn, раундов, раунда, раунд, ходов, хода, ход",
        "hours": "hour, часов, часа, час",
    }
)
STRIKES = ("times", "shots", "strikes", "раз", "раза", "выстрела", "выстрелов", "выстрелами", "удара", "ударов")


def local_keyword(word: str) -> str:
    """Return the keyword as the current language writes it."""
    if language() != "ru":
        return word
    return KEYWORDS[word].split(", ")[0]
