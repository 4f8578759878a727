"""The phrases that a sentence may use for each verb.

A Russian infinitive stands for all its forms, and an English verb also for its form in -s.
"""

from functools import lru_cache
from typing import Literal, NamedTuple

from tracker.fight.kinds import DefenceKind, RollKind
from tracker.fight.spelling import Lexicon, normalise
from tracker.text.language.word_forms import infinitives


class VerbPhrase(NamedTuple):
    """A verb as a line gives it."""

    verb: str
    # Whether the one named before it is who the command is about. If not, it acts, or nobody can be named there.
    is_about_subject: bool = False
    # What the words say beyond the verb: the kind of weapon, the effect, the ability or the severity.
    hint: str = ""
    # Only the entries of `PHRASES` have their words.
    words: tuple[str, ...] = ()


Role = Literal["about", "other"]
# The verb, whether the command is about the subject, the hint, and the phrases.
_ROWS: tuple[tuple[str, Role, str, str], ...] = (
    ("attack", "other", "", "attack, hit, strike, атаковать, нападать, напасть"),
    ("attack", "other", "ranged", "shoot, fire, open fire, стрелять, выстрелить, стрельнуть, палить, выстрел"),
    ("attack", "other", "ranged", "открывать огонь, открыть огонь, обстреливать, делать выстрел"),
    ("attack", "other", "burst", "давать очередь, дать очередь, выпускать очередь, выпустить очередь, очередь"),
    ("attack", "other", "melee", "stab, slash, cut, swing, bite, claw, бить, ударить, ударять, удар, наносить удар"),
    ("attack", "other", "melee", "рубить, рубануть, колоть, уколоть, резать, пырнуть, кусать, укусить, царапать"),
    ("attack", "other", "melee", "lunge, thrust, smash, bash, take swing, замахиваться, делать выпад, полоснуть"),
    ("attack", "other", "ranged", "take shot, пальнуть"),
    ("attack", "other", "", "go on attack, go on attack against, набрасываться, накидываться"),
    ("move", "other", "rush", "rush, jump, бросаться, кидаться, прыгать, прыгнуть"),
    ("move", "other", "passes", "проходить, пройти"),
    ("roll", "other", "", "roll"),
    ("attack", "other", "unarmed", "punch, kick, пинать, пнуть"),
    ("throw", "other", "", "throw, toss, lob, hurl, бросать, бросить, кидать, кинуть, метать, метнуть"),
    ("throw", "other", "", "швырять, швырнуть"),
    ("blast", "other", "", "detonate, взорвать, подорвать"),
    ("cast", "other", "", "cast, колдовать, сотворить, творить, наколдовать, кастовать, кастует, кастую"),
    ("use", "about", "", "use, activate, применять, применить, использовать, активировать, запускать"),
    ("move", "other", "", "move, go, run, walk, step, climb, dash, crawl, retreat, advance, идти, пойти, бежать"),
    ("move", "other", "", "побежать, перебегать, перебежать, отходить, отойти, подходить, подойти, переходить"),
    ("move", "other", "", "перейти, перемещаться, переместиться, двигаться, отступать, отступить, ползти, лезть"),
    ("move", "other", "", "отбегать, отбежать, подбегать, подбежать, забираться, залезать, спускаться, заходить"),
    ("move", "other", "", "подниматься, подняться, взбираться, выходить, выбегать, вбегать, забегать, врываться"),
    ("move", "other", "", "спрыгивать, запрыгивать, приближаться, направляться, пробираться"),
    ("move", "other", "", "красться, подкрадываться, отползать, возвращаться"),
    ("move", "other", "", "sprint, sneak, head, return, fall back"),
    ("act", "other", "", "act, действовать"),
    ("reload", "other", "", "reload, перезаряжать, перезарядить, перезаряжаться, перезарядиться"),
    ("ready", "other", "", "ready, ready action, готовить действие, готовиться"),
    ("ready", "other", "", "stay ready, stand ready, remain ready, keep ready, hold action, оставаться наготове"),
    ("ready", "other", "", "остаться наготове, стоять наготове, держаться наготове, ждать наготове, быть наготове"),
    ("wait", "other", "", "wait, ждать, подождать, выжидать, ожидать"),
    ("summon", "other", "", "summon, призывать, призвать, вызывать, вызвать"),
    ("recall", "other", "", "recall, dismiss, отзывать, отозвать"),
    ("give", "other", "", "give, hand, передавать, передать, отдавать, отдать, давать, дать"),
    ("say", "other", "", "say, shout, yell, whisper, говорить, сказать, кричать, крикнуть, шептать"),
    ("next", "other", "", "end turn, end of turn, finish turn, next turn, pass turn, skip turn, конец хода"),
    ("next", "other", "", "следующий ход, заканчивать ход, закончить ход, завершать ход, завершить ход"),
    ("next", "other", "", "пропускать ход, пропустить ход, передавать ход, передать ход, ход окончен"),
    ("delay", "other", "", "delay, delay turn, откладывать, откладывать ход, отложить ход, ходить после"),
    ("delay", "other", "", "wait until, wait till, ждать до, ждать хода"),
    ("start", "other", "", "start fight, начать бой, начало боя"),
    ("end", "other", "", "end fight, end of fight, конец боя, закончить бой, завершить бой"),
    ("cover", "about", "", "take cover, get into cover, duck, укрываться, укрыться, прятаться, спрятаться"),
    ("cover", "about", "", "прятаться в укрытие, спрятаться в укрытие, прятаться в укрытии, прятаться за укрытием"),
    ("cover", "about", "", "занимать укрытие, занять укрытие, в укрытие, в укрытии"),
    ("uncover", "about", "", "leave cover, break cover, come out of cover, выходить из укрытия, выйти из укрытия"),
    ("uncover", "about", "", "покидать укрытие, покинуть укрытие, высовываться, высовываться из укрытия"),
    ("uncover", "about", "", "выход из укрытия"),
    ("check", "about", "", "check, make, test, проверять, проверить, проходить проверку, делать проверку"),
    ("fear", "about", "", "fear check, make fear check, roll fear, проверка страха, проверка на страх"),
    ("fear", "about", "", "проверять страх, проверить страх, проходить проверку страха, бросок страха, пугаться"),
    ("fear", "about", "", "roll for fear, бросать на страх, бросить на страх, кидать на страх, бросок на страх"),
    ("hold", "about", "", "hold, задерживать, задержать, сдерживать, сдержать"),
    ("release", "about", "", "release, отпускать"),
    ("contest", "about", "", "wrestle, бороться, состязаться, мериться силой, состязание в силе"),
    ("effect", "other", "", "apply, inflict, накладывать, наложить, повесить"),
    ("effect", "about", "gets", "get, take, suffer, receive, is, are, получать, получить"),
    ("effect", "about", "слепота", "ослеплен, ослеплена, ослеплены, слепнуть, ослепнуть"),
    ("effect", "about", "оглушение", "оглушен, оглушена, оглушены"),
    ("effect", "about", "отравление", "отравлен, отравлена, отравлены"),
    ("effect", "about", "паралич", "парализован, парализована, парализованы"),
    ("effect", "about", "горение", "гореть, загораться"),
    ("clear", "other", "", "снимать, снять эффект"),
    ("clear", "about", "", "is no longer, are no longer, избавляться от, избавиться от"),
    ("wound", "about", "", "is wounded, ранен, ранена"),
    ("wound", "about", "light", "is lightly wounded, легко ранен, легко ранена"),
    ("wound", "about", "severe", "is badly wounded, is severely wounded, тяжело ранен, тяжело ранена"),
    ("treat", "other", "", "treat, bandage, лечить, перевязывать, перевязать"),
    ("kill", "other", "", "kill, убивать, убить"),
    ("kill", "about", "", "die, is dead, is killed, are dead, умирать, умереть, погибать, погибнуть"),
    ("kill", "about", "", "убит, убита, убито, убиты, мертв, мертва, мертвы"),
    ("down", "about", "", "fall, is down, go down, падать, упасть, выбывать, выбыть, терять сознание"),
    ("up", "about", "", "get up, stand up, вставать, встать, приходить в себя"),
    ("surrender", "about", "", "surrender, give up, сдаваться, сдаться"),
    ("enter", "about", "", "enter, enter fight, join fight, arrive, входить, войти, появляться, прибывать"),
    ("enter", "about", "", "вступать в бой, вступить в бой, входить в бой, ввести в бой, возвращаться в бой"),
    ("leave", "about", "", "leave, leave fight, уходить, уйти, покидать бой, покинуть бой, выходить из боя"),
    ("leave", "about", "", "выйти из боя, вывести из боя, flee, flee fight, run away, escape, сбегать, убегать"),
    ("leave", "about", "", "сбегать из боя, убегать из боя, бежать из боя, уходить из боя, бежать с поля боя"),
    ("gain", "about", "", "gain, earn, зарабатывать, заработать"),
    ("lose", "about", "", "lose"),
    ("loot", "other", "", "loot, обыскивать"),
    ("recover", "about", "", "recover, отлеживаться, выздоравливать"),
    ("rest", "about", "", "rest, отдыхать"),
)


def _phrases_longest_first() -> list[VerbPhrase]:
    phrases = []
    for verb, role, hint, spellings in _ROWS:
        for spelling in spellings.split(", "):
            phrases.append(VerbPhrase(verb, role == "about", hint, tuple(normalise(spelling).split())))
    return sorted(phrases, key=lambda phrase: -len(phrase.words))


PHRASES = _phrases_longest_first()
# What completion offers after a name, in each language.
COMMON_VERBS = {
    "en": "attacks, shoots, throws, casts, moves, takes cover, reloads, says, ends turn",
    "ru": "атакует, стреляет, бьёт, бросает, применяет, идёт, укрывается, перезаряжает, говорит, заканчивает ход",
}

# How a sentence says that someone defends.
DEFENCE_VERBS: Lexicon[DefenceKind] = Lexicon(
    {
        "dodge": "dodges, dodging, уворачивается, уворачиваются, уворачиваюсь, увернуться, уклоняется, уклоняются, "
        "уклоняюсь, уклониться, с уворотом",
        "block": "blocks, blocking, parries, блокирует, блокируют, блокирую, блокировать, парирует, ставит блок",
        "counter": "counters, counterattacks, контратакует, контратакую, контратаковать",
        "undefended": "no defence, no defense, does not defend, не защищается, не защищаются, не защищаюсь, "
        "do not defend, don't defend, no dodge, do not dodge, don't dodge, does not dodge, doesn't dodge, "
        "не уворачиваюсь, не уворачивается, не уклоняюсь, не уклоняется, не блокирую, не блокирует, без уворота",
    }
)
# What a player may call a die in an answer.
DIE_LABELS: Lexicon[RollKind] = Lexicon(
    {
        "attack": "атака, атаку, попадание",
        "defence": "defense, защита, защиту",
        "toughness": "прочность, стойкость",
        "damage": "урон",
        "initiative": "инициатива, инициативу",
        "fear": "страх",
        "resist": "resistance, сопротивление",
        "check": "проверка, проверку",
    }
)


def _is_form_of_verb(typed: str, verb: str) -> bool:
    if typed == verb:
        return True
    if not typed:
        return False
    if verb.isascii():
        return typed in (f"{verb}s", f"{verb}es", f"{verb[:-1]}ies")
    return verb.endswith(("ть", "ти", "ться")) and verb in infinitives(typed)


@lru_cache(maxsize=1024)
def phrases_opened_by(typed: str, as_spelled: bool = False) -> list[VerbPhrase]:
    """List the phrases that begin with this word, the longest first. It may be in any form, unless `as_spelled`."""
    if as_spelled:
        return [phrase for phrase in PHRASES if typed == phrase.words[0]]
    return [phrase for phrase in PHRASES if _is_form_of_verb(typed, phrase.words[0])]


def is_verb(typed: str) -> bool:
    """Whether this is any Russian verb, or an English one that the grammar knows."""
    return bool(infinitives(typed) or (typed.isascii() and phrases_opened_by(typed)))
