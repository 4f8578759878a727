"""The commands of play: turns, actions and the rolls that the GM calls for."""

import re
from typing import Any

from tracker.errors import Malformed
from tracker.fight import commands as c
from tracker.fight import keywords, schema
from tracker.fight.kinds import MAX_NUMBER, REFLEXES, Reflex
from tracker.fight.sheet import Source
from tracker.fight.spelling import Lexicon, plain
from tracker.text.grammar.cursor import local_keyword, read_value
from tracker.text.grammar.line import Line, gear_names, verb
from tracker.text.i18n import N_, _
from tracker.text.labels import effect_label
from tracker.text.translation import local_word

_MOST_DICE = 100
_SECONDS = {"minutes": 60, "seconds": 1, "rounds": 4, "hours": 3600}
_UNITS: Lexicon[str] = Lexicon(
    {
        "minutes": "minute, min, минут, минуты, минуту, минута, мин",
        "seconds": "second, sec, секунд, секунды, секунду, сек",
        "rounds": "round, turns, turn, раундов, раунда, раунд, ходов, хода, ход",
        "hours": "hour, часов, часа, час",
    }
)
_METRES: Lexicon[str] = Lexicon({"m": "metres, meters, metre, meter, м, метров, метра, метр"})

verb("start", "начать, старт", N_("start"), N_("Roll initiative and begin"))(lambda _line: c.Start())
verb("next", "дальше, далее, следующий", N_("next"), N_("End the turn"))(lambda _line: c.Next())
verb("end", "конец, закончить", N_("end"), N_("End the fight"))(lambda _line: c.End())


@verb(
    "attack",
    "атака, атаковать",
    N_("attack WHO [with WEAPON] [xN] [once|each] [aim SPOT] [flank] [DEFENCE [for NAME]]"),
    N_("Attack"),
    "by mod",
)
def _attack(line: Line) -> c.Command:
    line.stop_at("with", "aim", "flank", "for", "defence-mod", "damage-mod", keywords.ROLLS, keywords.DEFENCE)
    line.stops_at_times = True
    targets = line.who()
    parts: dict[str, Any] = {}
    weapons: list[str] = []
    defences: dict[int | None, c.Defence] = {}
    for _option in line.options():
        if line.keyword("with"):
            weapons = line.candidates(line.weapons, _("a weapon"))
        elif strikes := line.times(MAX_NUMBER):
            parts["strikes"] = strikes
        elif rolls := line.one_of(keywords.ROLLS):
            parts["rolls"] = rolls
        elif line.keyword("aim"):
            parts["aim"] = read_value(schema.NAME, line.text(_("a spot")))
        elif line.keyword("flank"):
            parts["flank"] = True
        elif line.keyword("defence-mod"):
            parts["defence_mod"] = line.number()
        elif line.keyword("damage-mod"):
            parts["damage_mod"] = line.number()
        elif defence := _defence(line, targets):
            defender = line.someone() if line.keyword("for") else None
            if defender in defences or defender not in (None, *targets):
                raise Malformed(_("Name one defence for each target, and none for anyone else."))
            defences[defender] = defence
    weapon = line.weapons.only(weapons, line.actor.sheet.arsenal if line.actor else ()) if weapons else None
    chosen = {who: each for who in targets if (each := defences.get(who, defences.get(None))) is not None}
    return c.Attack(targets, weapon, defences=chosen, **parts)


def _defence(line: Line, targets: c.Who) -> c.Defence | None:
    kind = line.one_of(keywords.DEFENCE)
    if kind is None:
        return None
    if kind in ("dodge", "block"):
        return c.Defence(kind, line.skill(*targets))
    if kind == "counter" and not line.at_stop():
        return c.Defence(kind, line.name(line.weapons, _("a weapon"), line.state[targets[0]].sheet.arsenal))
    return c.Defence(kind)


def _grenade_at(line: Line) -> tuple[str, c.Who]:
    line.stop_at("at")
    grenades = line.candidates(line.grenades, _("a grenade"))
    line.keyword("at")
    targets = line.who()
    line.more()
    return line.grenades.only(grenades, line.actor.items if line.actor else ()), targets


@verb("throw", "бросить, метнуть, кинуть", N_("throw GRENADE at WHO"), N_("Throw a grenade"), "by mod")
def _throw(line: Line) -> c.Command:
    return c.Throw(*_grenade_at(line))


@verb("blast", "взрыв, подрыв", N_("blast GRENADE at WHO"), N_("Set off a mine or a trap"), "mod")
def _blast(line: Line) -> c.Command:
    return c.Blast(*_grenade_at(line))


@verb("move", "идти, перемещение, движение, бежать", N_("move [METRES] [to ZONE]"), N_("Move"), "by")
def _move(line: Line) -> c.Command:
    metres, zone = None, None
    if found := re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]{1,9})?)[mм]?", plain(line.bare())):
        line.place += 1
        metres = float(found[1])
        read_value(schema.COUNT, int(metres))
        line.one_of(_METRES)
    if line.keyword("to"):
        zones = line.places("zone")
        known = line.known_or_new(zones, _("a zone"))
        zone = line.last_text if known is None else zones.shown[known]
    return c.Move(metres, zone)


@verb("act", "действие, действовать", N_("act TEXT"), N_("Spend an action on anything else"), "by")
def _act(line: Line) -> c.Command:
    return c.Act(line.rest() if line.bare() else line.text(_("some text")))


@verb("reload", "перезарядить, перезарядка", N_("reload [WEAPON]"), N_("Reload"), "by")
def _reload(line: Line) -> c.Command:
    line.expect(line.weapons.shown.values)
    if line.at_stop():
        return c.Reload()
    weapons = line.candidates(line.weapons, _("a weapon"))
    line.more()
    return c.Reload(line.weapons.only(weapons, line.actor.sheet.arsenal if line.actor else ()))


verb("ready", "наготове, приготовиться", N_("ready"), N_("Ready an action for later"), "by")(lambda _line: c.Ready())
verb("say", "сказать", N_("say TEXT"), N_("Say something"))(lambda line: c.Say(line.rest()))
verb("cover", "укрытие, укрыться", N_("cover WHO"), N_("Take cover"))(lambda line: c.Cover(line.who_or_actor(), True))
verb("uncover", "выйти, раскрыться", N_("uncover WHO"), N_("Leave cover"))(
    lambda line: c.Cover(line.who_or_actor(), False)
)


@verb("delay", "отложить", N_("delay after NAME"), N_("Delay the turn"))
def _delay(line: Line) -> c.Command:
    line.keyword("after")
    return c.Delay(line.someone())


@verb(
    "check",
    "проверка, проверить",
    N_("check WHO STAT [SKILL] [vs N | vs NAME STAT [SKILL]]"),
    N_("Call for a check"),
    "mod",
)
def _check(line: Line) -> c.Command:
    line.stop_at("vs")
    who = line.who()
    ability = c.Ability(line.require(keywords.STAT), line.skill(*who))
    line.more()
    if not line.keyword("vs"):
        return c.Check(who, ability)
    if line.at_number() and keywords.STAT.get(line.bare(1)) is None:
        return c.Check(who, ability, needs=line.number())
    opponent = line.someone()
    if opponent in who:
        raise Malformed(_("Nobody can be on both sides. Name each once."))
    return c.Check(who, ability, opponent=(opponent, c.Ability(line.require(keywords.STAT), line.skill(opponent))))


@verb("fear", "страх, испугать", N_("fear WHO [of SOURCE]"), N_("Call for a fear roll"), "mod")
def _fear(line: Line) -> c.Command:
    line.stop_at("of")
    who, named = line.who(), tuple(line.named)
    line.more()
    return c.Fear(who, named, _source(line) if line.keyword("of") else None)


def _source(line: Line) -> Source:
    start = line.place
    line.read_through("of")
    if (found := line.exact(line.everyone)) and line.at_stop():
        return Source(line.everyone.only(found))
    line.place = start
    is_quoted = not line.bare()
    text = line.text(_("what is feared"))
    found = [] if is_quoted else line.everyone.starting(text)
    return Source(line.everyone.only(found)) if found else Source(text=text)


def _reflexes(line: Line) -> tuple[Reflex, ...]:
    if line.keyword("all"):
        return REFLEXES
    found = {line.require(keywords.REFLEX)}
    while reflex := (line.require(keywords.REFLEX) if line.mark(",") else line.one_of(keywords.REFLEX)):
        found.add(reflex)
    return tuple(reflex for reflex in REFLEXES if reflex in found)


@verb("hold", "задержать, сдержать", N_("hold WHO blink|breath|move|all"), N_("Hold back a reflex"))
def _hold(line: Line) -> c.Command:
    return c.Hold(line.who(), _reflexes(line))


@verb("release", "отпустить", N_("release WHO [blink|breath|move|all]"), N_("Stop holding a reflex back"))
def _release(line: Line) -> c.Command:
    who = line.who()
    line.expect(lambda: (local_word(keywords.REFLEX, word) for word in keywords.REFLEX))
    return c.Release(who, REFLEXES if line.at_stop() else _reflexes(line))


@verb("contest", "состязание, борьба", N_("contest WHO vs WHO [vs …]"), N_("Hold a contest of strength"), "mod")
def _contest(line: Line) -> c.Command:
    line.stop_at("vs")
    parties = [line.who()]
    while line.keyword("vs"):
        parties.append(line.who())
    if len(parties) < 2:
        raise line.lacks(local_keyword("vs"))
    if len({who for party in parties for who in party}) < sum(map(len, parties)):
        raise Malformed(_("Nobody can be on both sides. Name each once."))
    return c.Contest(tuple(parties))


verb("summon", "призвать, призыв", N_("summon NAME"), N_("Summon a companion"), "by")(
    lambda line: c.Summon(line.someone())
)
verb("recall", "отозвать, отзыв", N_("recall NAME"), N_("Recall a companion"), "by")(
    lambda line: c.Recall(line.someone())
)


@verb("use", "применить, протокол, использовать", N_("use NAME PROTOCOL [every N]"), N_("Run an artifact's protocol"))
def _use(line: Line) -> c.Command:
    line.stop_at("every")
    who, scenario = line.someone(), line.state.scenario
    labels = {key: effect_label(scenario, key) for artifact in scenario.artifact.values() for key in artifact.protocol}
    protocol = line.name(gear_names(labels, keywords.EFFECT), _("a protocol"), line.state.protocols(line.state[who]))
    every = line.number(schema.POSITIVE) if line.keyword("every") else None
    if every is not None:
        line.keyword("turns")
    return c.Use(who, protocol, every)


@verb("field", "поле", N_("field antimagic on|off [rounds N] · field em N [rounds N]"), N_("Raise or drop a field"))
def _field(line: Line) -> c.Command:
    kind = line.require(keywords.FIELD)
    if kind == "em":
        is_off = keywords.ON_OFF.get(line.bare()) == "off" and line.one_of(keywords.ON_OFF)
        strength = 0 if is_off else line.number(schema.COUNT)
    else:
        strength = int(line.require(keywords.ON_OFF) == "on")
    return c.SetField(kind, strength, line.number(schema.POSITIVE) if line.keyword("rounds") else None)


@verb("hurt", "урон", N_("hurt WHO lethality N"), N_("Roll damage with no attack"), "mod")
def _hurt(line: Line) -> c.Command:
    line.stop_at("lethality")
    who = line.who()
    if not line.keyword("lethality"):
        raise line.lacks(local_keyword("lethality"))
    return c.Hurt(who, line.number())


@verb("roll", "бросок", N_("roll 2d6+1"), N_("Roll any dice"), "mod")
def _roll(line: Line) -> c.Command:
    typed = line.text(_("dice such as 2d6+1"))
    formula = plain(typed).replace(" ", "").replace("к", "d").replace("д", "d")
    term = r"(?:[0-9]{0,4}d[0-9]{1,4}|[0-9]{1,4})"
    if "d" not in formula or not re.fullmatch(rf"[+-]?{term}(?:[+-]{term})*", formula):
        raise Malformed(_("Expected {what}, not “{word}”.").format(what=_("dice such as 2d6+1"), word=typed[:40]))
    dice: list[int] = []
    bonus = 0
    for sign, count, sides, number in re.findall(r"([+-]?)(?:([0-9]*)d([0-9]+)|([0-9]+))", formula):
        if number:
            bonus += read_value(schema.NUMBER, sign + number)
        else:
            dice += [int(sign + "1") * read_value(schema.POSITIVE, sides)] * read_value(schema.POSITIVE, count or 1)
        if len(dice) > _MOST_DICE:
            raise Malformed(_("Roll at most {most} dice at once.").format(most=_MOST_DICE))
    line.more()
    mod = line.clauses.get("mod", 0)
    return c.FreeRoll(tuple(dice), bonus + mod, formula + (f"{mod:+}" if mod else ""))


@verb("wait", "ждать, подождать", N_("wait N minutes|seconds|rounds|hours"), N_("Let time pass"))
def _wait(line: Line) -> c.Command:
    return c.Wait(line.number(schema.POSITIVE) * _SECONDS[line.require(_UNITS)])
