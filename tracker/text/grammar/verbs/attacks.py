"""Attacks, defences and grenades."""

from contextlib import suppress
from typing import Any

from tracker.errors import CommandError, Malformed
from tracker.fight import commands as c
from tracker.fight.kinds import MAX_NUMBER, UNARMED
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Number
from tracker.fight.spelling import is_cyrillic, normalise
from tracker.fight.state import Combatant
from tracker.rules.attack import most_strikes
from tracker.text.grammar.cursor import STRIKES, local_keyword
from tracker.text.grammar.line import Line
from tracker.text.grammar.registry import verb, verb_words, writer
from tracker.text.grammar.vocabulary import small_words as small
from tracker.text.grammar.vocabulary.name_index import Names
from tracker.text.grammar.vocabulary.verb_phrases import DEFENDS
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _
from tracker.text.language.labels import way_with
from tracker.text.language.translation import local_word
from tracker.text.language.word_forms import infinitives, is_first_person, name_in

_BARE_HANDS = ("кулаком", "кулаками", "ногой", "голыми руками", "врукопашную", "with bare hands")
_BURST = ("очередью", "длинной очередью", "a burst", "in a burst", "with a burst", "a full burst", "burst")
_GRENADE = ("a grenade", "grenade", "гранату", "граната", "гранаты", "гранатой")


@verb(
    "attack",
    "атака, атаковать",
    N_("attack WHO [with WEAPON] [xN] [once|each] [aim SPOT] [flank] [DEFENCE [for NAME]]"),
    N_("Attack"),
    "by mod",
)
def _attack(line: Line) -> c.Command:
    line.stop_at("with", "aim", "flank", "for", "defence-mod", "damage-mod", keywords.ROLLS, keywords.DEFENCE)
    line.stops_at_times = line.is_hostile = True
    _refuse_actor_after_verb(line)
    targets: c.Who | None = None
    parts: dict[str, Any] = {"strikes": line.repeats} if line.repeats else {}
    weapons: list[str] = []
    defences: dict[int | None, c.Defence] = {}
    if line.at_who() or not (_at_other_part(line) or line.at_keyword("force")):
        targets = line.who("targets")
    for _option in line.options():
        strikes = _strikes(line)
        if strikes:
            parts["strikes"] = strikes
        elif length := _at_burst(line):
            line.place = line.place + length
            line.hint = "burst"
        elif line.phrase("с фланга", "во фланг", "from the flank", "flanking") or line.keyword("flank"):
            parts["flank"] = True
        elif (reaction := line.reaction()) or line.phrase_in(DEFENDS) or line.phrase_in(keywords.DEFENCE):
            _take_defence(line, targets, defences, parts, reaction)
        elif not weapons and (length := _at_bare_hands(line)):
            line.place += length
            weapons = [UNARMED]
        elif not weapons and line.at_phrase("с помощью", "при помощи"):
            line.place += 2
            weapons = line.candidates(line.weapons, _("a weapon"), line.arsenal)
        elif line.keyword("with"):
            weapons = line.candidates(line.weapons, _("a weapon"), line.arsenal)
        elif line.phrase_in(keywords.ROLLS) or line.peek() is None:
            parts |= {"rolls": rolls} if (rolls := line.one_of(keywords.ROLLS)) else {}
            _expect_parts(line)
        elif line.keyword("aim"):
            line.place += line.word() in small.INSIDE and not line.at_stop(1)
            if targets is None and line.at_who():
                continue
            parts["aim"] = line.spot()
        elif line.keyword("defence-mod"):
            parts["defence_mod"] = line.number()
        elif line.keyword("damage-mod"):
            parts["damage_mod"] = line.number()
        elif targets is None and line.at_who():
            targets = line.who("targets")
        elif "aim" not in parts and _at_body_spot(line):
            line.place += 1
            parts["aim"] = line.body_spot()
        elif not weapons and line.at_name(line.weapons):
            weapons = line.candidates(line.weapons, _("a weapon"), line.arsenal)
        elif line.word() in small.AND | small.BUT and line.reaction(1):
            line.place += 1
        elif targets is None:
            targets = line.who("targets")
    if targets is None:
        targets = line.who("targets")
    weapon = line.weapons.only(weapons, line.arsenal) if weapons else _implied_weapon(line)
    if line.hint == "burst" and "strikes" not in parts:
        weapon, parts["strikes"] = _longest_burst(line, weapon if weapons else None)
    chosen = {who: each for who in targets if (each := defences.get(who, defences.get(None))) is not None}
    return c.Attack(targets, weapon, defences=chosen, **parts)


def _expect_parts(line: Line) -> None:
    line.expect(lambda: map(local_keyword, ("aim", "defence-mod", "damage-mod")))
    line.expect(lambda: (local_word(keywords.DEFENCE, word) for word in keywords.DEFENCE))


def _refuse_actor_after_verb(line: Line) -> None:
    """In «стреляет Борис» it is Boris who shoots, since one who is shot at would be «Бориса»."""
    verb_word = line.word(-1)
    if line.doer is not None or not line.is_sentence or verb_word in infinitives(verb_word) or verb_word.isascii():
        return
    match = line.match(line.everyone)
    if match and len(match.found) == 1 and not is_first_person(verb_word):
        sheet = line.state[match.found[0]].sheet
        typed = normalise(" ".join(line.bare(ahead) for ahead in range(match.length)))
        if typed == normalise(sheet.name) != normalise(name_in(sheet, "accs")):
            raise Malformed(_("Begin with a command, or with who acts, as its name is written on the sheet."))


def _at_body_spot(line: Line) -> bool:
    return line.word() in (*small.INSIDE, "за") and line.at_spot(1) > 0


def _at_bare_hands(line: Line) -> int:
    """How many words say so, unless a weapon is called that."""
    length = line.at_phrase(*_BARE_HANDS)
    if any(line.at_name(line.weapons, ahead) for ahead in range(length)):
        return 0
    return length


def _at_other_part(line: Line) -> bool:
    """A sentence may name the weapon, the spot or the count before the target."""
    if _at_burst(line) or _at_body_spot(line) or line.at_measure() or line.word() in small.REPEATS or line.at_stop():
        return line.peek() is not None
    return (line.at_name(line.weapons) or _at_bare_hands(line) > 0) and not line.at_start_of(line.everyone)


def _at_burst(line: Line) -> int:
    """How many words say so, unless someone or a weapon is called that."""
    length = line.at_phrase(*_BURST)
    names: tuple[Names[Any], ...] = (line.weapons, line.everyone)
    if any(line.at_name(each, ahead) for ahead in range(length) for each in names):
        return 0
    return length


def _longest_burst(line: Line, named: str | None) -> tuple[str | None, int]:
    """From the weapon that is named, or else the first gun that can fire one."""
    if line.actor is None:
        raise line.lacks(_("how many shots, as in x3"))
    guns = [key for key in line.arsenal if line.state.scenario.weapon[key].range == "ranged"]
    for key in [named] if named else guns:
        strikes = most_strikes(line.state, line.actor, key)
        if strikes > 1:
            return named or (None if key == line.arsenal[0] else key), strikes
    reason = _("{name} cannot fire a burst with that now. Leave the burst out, or give a count, as in x3.")
    raise CommandError("burst", reason.format(name=line.actor.name))


def _strikes(line: Line) -> int | None:
    strikes = small.REPEATS.get(line.word())
    if strikes:
        line.place += 1
        return strikes
    lead = line.at_phrase("очередью из", "очередью в", "очередью", "burst of", "a burst of", "из", "в", "with")
    is_burst = line.word() in ("очередью", "burst", "a") or line.hint == "burst"
    has_unit = line.word(lead + 1) in STRIKES
    if line.at_count(lead) and (has_unit or (is_burst and lead)):
        line.place += lead
        strikes = line.number(Number(1, MAX_NUMBER))
        line.place += has_unit
        return strikes
    return line.times(MAX_NUMBER)


def _implied_weapon(line: Line) -> str | None:
    """“Shoots” means the first gun that it carries, and “stabs” the first blade."""
    if not line.hint or line.actor is None:
        return None
    reach = "melee" if line.hint == "melee" else "ranged"
    fitting = (key for key in line.arsenal if line.state.scenario.weapon[key].range == reach)
    weapon = UNARMED if line.hint == "unarmed" else next(fitting, None)
    if weapon is None:
        raise Malformed(_("{name} has nothing to shoot with. Name a weapon.").format(name=line.actor.name))
    return None if weapon == line.arsenal[0] else weapon


def _take_defence(
    line: Line, targets: c.Who | None, defences: dict[int | None, c.Defence], parts: dict[str, Any], reaction: int
) -> None:
    if targets is None:
        raise line.lacks(_("a combatant"))
    if not targets:
        raise Malformed(_("Nobody is in that group yet, so leave the defence out."))
    defender = None
    if reaction and not line.phrase(*small.THEY):
        defender = line.name(line.everyone, _("a combatant"), targets)
    defence = read_defence(line, targets)
    assert defence is not None
    if line.at_signed() and defence.kind != "undefended":
        parts["defence_mod"] = line.number()
    if defender is None and line.keyword("for"):
        defender = line.someone()
    if defender in defences or defender not in (None, *targets):
        raise Malformed(_("Name one defence for each target, and none for anyone else."))
    defences[defender] = defence


def _wielded(out: LineWriter, key: str) -> str:
    """«из винтовки», but «ножом»."""
    scenario = out.state.scenario
    if key in scenario.weapon and way_with(scenario, key) == "shot":
        return "из gent"
    return "ablt"


@writer(c.Attack)
def _write_attack(out: LineWriter, attack: c.Attack) -> None:
    out.verb("attack").who(attack.targets, "targets")
    if attack.weapon is not None:
        out.keyword("with", _wielded(out, attack.weapon)).weapon(attack.weapon)
    out.times(attack.strikes).word(keywords.ROLLS, attack.rolls)
    if attack.aim is not None:
        out.spot("aim", attack.aim)
    if attack.flank:
        out.keyword("flank").said("с фланга")
    chosen = set(map(attack.defences.get, attack.targets))
    if len(chosen) == 1:
        write_defence(out, chosen.pop())
    else:
        for who, defence in attack.defences.items():
            write_defence(out, defence).keyword("for", "для gent").name(who)
    out.modifier("defence-mod", attack.defence_mod).modifier("damage-mod", attack.damage_mod)


def read_defence(line: Line, targets: c.Who) -> c.Defence | None:
    line.expect(lambda: (local_word(keywords.DEFENCE, word) for word in keywords.DEFENCE))
    length, kind = line.phrase_in(keywords.DEFENCE) or line.phrase_in(DEFENDS) or (0, None)
    if kind is None:
        return None
    line.place += length
    if kind in ("dodge", "block"):
        return c.Defence(kind, _defence_skill(line, targets, is_told=not line.phrase_in(keywords.DEFENCE, -length)))
    if kind == "counter":
        line.expect_names(line.weapons.shown.values)
        # “counters with his foil”; in “counter with rifle” the rifle is the attacker's.
        line.place += line.at_keyword("with") and not line.phrase_in(keywords.DEFENCE, -1)
    if kind == "counter" and not (line.at_stop() or line.at_signed() or line.bare() == ","):
        arsenal = line.state[targets[0]].sheet.arsenal if targets else ()
        return c.Defence(kind, line.name(line.weapons, _("a weapon"), arsenal))
    return c.Defence(kind)


def _defence_skill(line: Line, targets: c.Who, is_told: bool) -> str | None:
    """In a player's “I dodge left”, the last word is no skill, and taken for one it would cost the real one."""
    word = line.bare()
    skill = line.skill(*targets)
    is_bare_answer = line.verb_name == "answer" and verb_words().get(line.tokens[0].text) != "answer"
    is_players = is_told or is_bare_answer or word[:1].isdigit()
    if skill and word and is_players and not line.at_keyword("text", -2):
        is_known = keywords.SKILL.get(skill) or any(skill in one.sheet.skills for one in line.state.roster)
        if not is_known:
            reason = _("Nobody here has the skill “{word}”. Leave the word out, or quote it if it is a skill.")
            raise Malformed(reason.format(word=word[:40]))
    return skill


def write_defence(out: LineWriter, defence: c.Defence | None) -> LineWriter:
    if defence is None:
        return out
    out.word(keywords.DEFENCE, defence.kind)
    if defence.kind != "counter":
        return out.skill(defence.using)
    return out.then("ablt" if is_cyrillic(defence.using or "") else "").weapon(defence.using)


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
    while not (zones or said) or line.goes_on():
        is_bare_zone = line.at_name(line.places("zone")) and not line.at_start_of(line.everyone)
        if line.qualifier("zone") or is_bare_zone:
            zones.append(line.zone())
        else:
            said += line.some(after=said[-1] if said else None)
    if len(set(zones)) > 1:
        raise Malformed(_("A cloud is aimed at one zone. Use fill for the others."))
    return line.meant(list(dict.fromkeys(said)), "targets") if said else (), next(iter(zones), None)


def _grenades(line: Line) -> list[str]:
    """The word “grenade” may stand on either side of its kind, or alone for any that is carried."""
    carried = [key for key, count in line.actor.items.items() if count] if line.actor else []
    carried = [key for key in carried if key in line.state.scenario.grenade]
    is_exact = line.at_name(line.grenades) and not (line.at_phrase(*_GRENADE) and line.at_name(line.grenades, 1))
    if not is_exact and line.phrase(*_GRENADE) and carried and not line.at_name(line.grenades):
        return carried
    grenades = line.candidates(line.grenades, _("a grenade"), carried)
    line.phrase(*_GRENADE)
    return grenades


def _grenade_at(line: Line) -> tuple[str, c.Who, str | None]:
    line.stop_at("at")
    line.is_hostile = True
    grenades = _grenades(line)
    is_aimed = line.phrase("под ноги", "at the feet of") or line.keyword("at")
    if not is_aimed and line.word() in small.INSIDE and line.at_who(1):
        line.place += 1
    cloud = _cloud_among(line, grenades)
    if cloud:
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
def _write_grenade(out: LineWriter, command: c.Throw | c.Blast) -> None:
    out.verb("throw" if isinstance(command, c.Throw) else "blast")
    out.grenade(command.grenade).keyword("at", "в accs" if isinstance(command, c.Throw) else "по datv")
    if command.zone is not None:
        out.keyword("zone").said("").mark(":").said("").then("в/на accs").zone(command.zone)
        if command.targets or command.groups:
            out.comma().then("accs")
    out.who(command.targets, "targets")
