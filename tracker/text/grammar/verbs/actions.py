"""Turns, and what a combatant does in one."""

import re
from contextlib import suppress
from typing import Any

from tracker.errors import CommandError, Malformed
from tracker.fight import commands as c
from tracker.fight import keywords, schema
from tracker.fight.kinds import MAX_NUMBER
from tracker.fight.spelling import Lexicon, plain
from tracker.fight.state import Combatant
from tracker.text.grammar.cursor import read_value
from tracker.text.grammar.draft import Draft
from tracker.text.grammar.line import Line
from tracker.text.grammar.registry import bare_verb, text_verb, verb, writer
from tracker.text.i18n import N_, _

_METRES: Lexicon[str] = Lexicon({"m": "metres, meters, metre, meter, м, метров, метра, метр"})

bare_verb(c.Start, "start", "начать, старт", N_("start"), N_("Roll initiative and begin"))
bare_verb(c.Next, "next", "дальше, далее, следующий", N_("next"), N_("End the turn"))
bare_verb(c.End, "end", "конец, закончить", N_("end"), N_("End the fight"))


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
    targets = line.who("targets")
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
        elif defence := read_defence(line, targets):
            if not targets:
                raise Malformed(_("Nobody is in that group yet, so leave the defence out."))
            defender = line.someone() if line.keyword("for") else None
            if defender in defences or defender not in (None, *targets):
                raise Malformed(_("Name one defence for each target, and none for anyone else."))
            defences[defender] = defence
    weapon = line.weapons.only(weapons, line.actor.sheet.arsenal if line.actor else ()) if weapons else None
    chosen = {who: each for who in targets if (each := defences.get(who, defences.get(None))) is not None}
    return c.Attack(targets, weapon, defences=chosen, **parts)


@writer(c.Attack)
def _write_attack(out: Draft, attack: c.Attack) -> None:
    out.verb("attack").who(attack.targets, "targets")
    if attack.weapon is not None:
        out.keyword("with").weapon(attack.weapon)
    out.times(attack.strikes).word(keywords.ROLLS, attack.rolls)
    if attack.aim is not None:
        out.keyword("aim").text(attack.aim)
    if attack.flank:
        out.keyword("flank")
    chosen = set(map(attack.defences.get, attack.targets))
    if len(chosen) == 1:
        write_defence(out, chosen.pop())
    else:
        for who, defence in attack.defences.items():
            write_defence(out, defence).keyword("for").name(who)
    out.modifier("defence-mod", attack.defence_mod).modifier("damage-mod", attack.damage_mod)


def read_defence(line: Line, targets: c.Who) -> c.Defence | None:
    kind = line.one_of(keywords.DEFENCE)
    if kind is None:
        return None
    if kind in ("dodge", "block"):
        return c.Defence(kind, line.skill(*targets))
    if kind == "counter" and not line.at_stop():
        arsenal = line.state[targets[0]].sheet.arsenal if targets else ()
        return c.Defence(kind, line.name(line.weapons, _("a weapon"), arsenal))
    if kind == "counter":
        line.expect(line.weapons.shown.values)
    return c.Defence(kind)


def write_defence(out: Draft, defence: c.Defence | None) -> Draft:
    if defence is None:
        return out
    out.word(keywords.DEFENCE, defence.kind)
    return out.weapon(defence.using) if defence.kind == "counter" else out.skill(defence.using)


def _thrower(line: Line) -> Combatant | None:
    """The one named further on, or else the one whose turn it is."""
    for ahead in range(len(line.tokens) - line.place):
        if line.at_keyword("by", ahead):
            with suppress(CommandError):
                return line.state[Line(line.line[line.tokens[line.place + ahead].end :], line.state).someone()]
    return line.actor


def _cloud_among(line: Line, grenades: list[str]) -> str | None:
    """What comes after a cloud is read otherwise. A beginning that fits others too means one only if it is carried."""
    clouds = [key for key in grenades if line.state.scenario.grenade[key].kind == "cloud"]
    thrower = _thrower(line) if clouds else None
    carried = [key for key in grenades if thrower and key in thrower.items]
    if clouds == grenades or any(key in clouds for key in carried):
        return line.grenades.only(grenades, carried)
    return None


def _cloud_aim(line: Line) -> tuple[c.Who, str | None]:
    """A zone is the place itself, and not those who are in it."""
    line.stops.add(",")
    zones: list[str] = []
    said: list[int | c.Group] = []
    while not (zones or said) or line.mark(","):
        if line.qualifier("zone"):
            zones.append(line.zone())
        else:
            said.append(line.name_or_group())
    if len(set(zones)) > 1:
        raise Malformed(_("A cloud is aimed at one zone. Use fill for the others."))
    return line.meant(list(dict.fromkeys(said)), "targets") if said else (), next(iter(zones), None)


def _grenade_at(line: Line) -> tuple[str, c.Who, str | None]:
    line.stop_at("at")
    grenades = line.candidates(line.grenades, _("a grenade"))
    line.keyword("at")
    if cloud := _cloud_among(line, grenades):
        return cloud, *_cloud_aim(line)
    grenades = [key for key in grenades if line.state.scenario.grenade[key].kind != "cloud"]
    targets = line.who("targets")
    line.more()
    return line.grenades.only(grenades, line.actor.items if line.actor else ()), targets, None


@verb("throw", "бросить, метнуть, кинуть", N_("throw GRENADE at WHO"), N_("Throw a grenade"), "by mod")
def _throw(line: Line) -> c.Command:
    return c.Throw(*_grenade_at(line))


@verb("blast", "взрыв, подрыв", N_("blast GRENADE at WHO"), N_("Set off a mine or a trap"), "mod")
def _blast(line: Line) -> c.Command:
    return c.Blast(*_grenade_at(line))


@writer(c.Throw, c.Blast)
def _write_grenade(out: Draft, command: c.Throw | c.Blast) -> None:
    out.verb("throw" if isinstance(command, c.Throw) else "blast")
    out.grenade(command.grenade).keyword("at")
    if command.zone is not None:
        out.keyword("zone").mark(":").zone(command.zone)
        if command.targets or command.groups:
            out.comma()
    out.who(command.targets, "targets")


@verb("move", "идти, перемещение, движение, бежать", N_("move [METRES] [to ZONE] [with NAME]"), N_("Move"), "by")
def _move(line: Line) -> c.Command:
    metres = None
    if found := re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]{1,9})?)[mм]?", plain(line.bare())):
        line.place += 1
        metres = float(found[1])
        read_value(schema.COUNT, int(metres))
        line.one_of(_METRES)
    if line.state.scenario.zone or _takes_someone(line):
        line.stop_at("with")
    zone = taking = None
    for _option in line.options():
        if zone is None and line.keyword("to"):
            zone = _destination(line)
        elif taking is None and line.keyword("with"):
            line.stop_at("to")
            taking = line.someone()
    return c.Move(metres, zone, taking)


def _takes_someone(line: Line) -> bool:
    """A free label may have the word in it: “room with a view”."""
    start, found = line.place, False
    while line.peek() is not None and not found:
        if line.keyword("with"):
            found = line.peek() is not None and bool(line.exact(line.everyone) or line.everyone.with_word(line.bare()))
        else:
            line.place += 1
    line.place = start
    return found


def _destination(line: Line) -> str:
    """With no map any label will do, and the log says when it is a new one."""
    if line.state.scenario.zone:
        return line.zone()
    zones = line.places("zone")
    known = line.known_or_new(zones, _("a zone"))
    return line.last_text if known is None else zones.shown[known]


@writer(c.Move)
def _write_move(out: Draft, move: c.Move) -> None:
    out.verb("move")
    if move.metres is not None:
        out.put(f"{move.metres:.9f}".rstrip("0").rstrip("."))
    if move.zone is not None:
        out.keyword("to").zone(move.zone)
    if move.taking is not None:
        out.keyword("with").name(move.taking)


@verb("act", "действие, действовать", N_("act TEXT"), N_("Spend an action on anything else"), "by")
def _act(line: Line) -> c.Command:
    return c.Act(line.rest() if line.bare() else line.text(_("some text")))


@writer(c.Act)
def _write_act(out: Draft, act: c.Act) -> None:
    out.verb("act").prose(act.text)


@verb("reload", "перезарядить, перезарядка", N_("reload [WEAPON]"), N_("Reload"), "by")
def _reload(line: Line) -> c.Command:
    line.expect(line.weapons.shown.values)
    if line.at_stop():
        return c.Reload()
    weapons = line.candidates(line.weapons, _("a weapon"))
    line.more()
    return c.Reload(line.weapons.only(weapons, line.actor.sheet.arsenal if line.actor else ()))


@writer(c.Reload)
def _write_reload(out: Draft, reload: c.Reload) -> None:
    out.verb("reload").weapon(reload.weapon)


bare_verb(c.Ready, "ready", "наготове, приготовиться", N_("ready"), N_("Ready an action for later"), "by")
text_verb(c.Say, "say", "сказать", N_("say TEXT"), N_("Say something"))
verb("cover", "укрытие, укрыться", N_("cover WHO"), N_("Take cover"))(lambda line: c.Cover(line.who_or_actor(), True))
verb("uncover", "выйти, раскрыться", N_("uncover WHO"), N_("Leave cover"))(
    lambda line: c.Cover(line.who_or_actor(), False)
)


@writer(c.Cover)
def _write_cover(out: Draft, cover: c.Cover) -> None:
    out.verb("cover" if cover.taken else "uncover").who(cover.who)


@verb("delay", "отложить", N_("delay after NAME"), N_("Delay the turn"))
def _delay(line: Line) -> c.Command:
    line.keyword("after")
    return c.Delay(line.someone())


@writer(c.Delay)
def _write_delay(out: Draft, delay: c.Delay) -> None:
    out.verb("delay").keyword("after").name(delay.after)
