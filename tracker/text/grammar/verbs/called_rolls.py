"""The rolls that the GM calls for, companions, protocols, fields and time."""

import re

from tracker.errors import Malformed
from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.kinds import MAX_NUMBER, REFLEXES, Reflex, Stat
from tracker.fight.schema import keywords
from tracker.fight.sheet import Source
from tracker.fight.spelling import plain
from tracker.text.grammar.cursor import TIME_UNITS, local_keyword, read_value
from tracker.text.grammar.line import Line
from tracker.text.grammar.registry import name_verb, verb, writer
from tracker.text.grammar.vocabulary.name_index import protocol_names
from tracker.text.grammar.vocabulary.small_words import AND, ARTICLES
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _, language
from tracker.text.language.translation import local_word

_MOST_DICE = 100
_STAT_OF: dict[str, Stat] = {"dodge": "dexterity", "block": "strength"}
_SECONDS = {"minutes": 60, "seconds": 1, "rounds": 4, "hours": 3600}
# For 1, for 2 and for 5.
_RUSSIAN_UNITS = {
    "minutes": ("минуту", "минуты", "минут"),
    "seconds": ("секунду", "секунды", "секунд"),
    "rounds": ("раунд", "раунда", "раундов"),
    "hours": ("час", "часа", "часов"),
}


@verb(
    "check",
    "проверка, проверить",
    N_("check WHO STAT [SKILL] [vs N | vs NAME STAT [SKILL]]"),
    N_("Call for a check"),
    "mod",
)
def _check(line: Line) -> c.Command:
    line.stop_at("vs")
    # The stat may come first, as in «проверка ловкости Бориса».
    if line.subject or line.at_who() or not _at_aptitude(line):
        who = line.who()
        ability = _aptitude(line, who)
    else:
        start = line.place
        while line.peek() is not None and not line.at_who():
            line.place += 1
        end = line.place
        who = line.who()
        before = Line(line.line[line.tokens[start].start : line.tokens[end - 1].end], line.state)
        ability = _aptitude(before, who)
        if before.peek() is not None:
            raise before.lacks(_("a combatant"))
    line.more()
    is_against = line.keyword("vs") or line.phrase("со сложностью")
    if line.at_number() and keywords.STAT.get(line.bare(1)) is None:
        return c.Check(who, ability, needs=line.number())
    if not is_against:
        return c.Check(who, ability)
    opponent = line.someone()
    if opponent in who:
        raise Malformed(_("Nobody can be on both sides. Name each once."))
    return c.Check(who, ability, opponent=(opponent, _aptitude(line, (opponent,))))


def _at_aptitude(line: Line) -> bool:
    ahead = int(line.word() == "на")
    is_aptitude = line.declined_in(keywords.STAT, ahead) or line.at_name(line.skills(*line.everyone.shown), ahead)
    return bool(is_aptitude) and not line.at_start_of(line.everyone)


def _aptitude(line: Line, who: c.Who) -> c.Aptitude:
    line.phrase("на", "for", "on")
    line.place += line.word() in ARTICLES
    skills = line.skills(*line.everyone.shown)
    start = line.place
    if line.declined_in(keywords.STAT) is None and (match := line.named(skills)):
        skill = skills.only(match.found)
        stat = _stat_for(line, skill)
        if stat:
            line.phrase("check")
            return c.Aptitude(stat, skill)
        line.place = start
    stat = line.require(keywords.STAT)
    line.place += line.word() in ("+", "и", "and", "with", "с", "со") and line.at_name(skills, 1)
    if line.is_sentence and line.phrase("check", "roll", "test"):
        return c.Aptitude(stat)
    return c.Aptitude(stat, line.skill(*who))


def _stat_for(line: Line, skill: str) -> Stat | None:
    """The stat that the rules or all the weapons pair with a skill, if there is just one."""
    stats = {weapon.attack_stat for weapon in line.state.scenario.weapon.values() if weapon.skill == skill}
    return _STAT_OF.get(skill) or (stats.pop() if len(stats) == 1 else None)


@writer(c.Check)
def _write_check(out: LineWriter, check: c.Check) -> None:
    out.verb("check").who(check.who).word(keywords.STAT, check.ability.stat, "на accs").skill(check.ability.skill)
    if check.opponent is not None:
        opponent, ability = check.opponent
        out.keyword("vs", "против gent").name(opponent)
        out.word(keywords.STAT, ability.stat, "на accs").skill(ability.skill)
    else:
        out.number(check.needs, after="vs")


@verb("fear", "страх, испугать", N_("fear WHO [of SOURCE]"), N_("Call for a fear roll"), "mod")
def _fear(line: Line) -> c.Command:
    line.stop_at("of")
    who = line.who()
    named = tuple(line.called)
    line.more()
    has_source = line.keyword("of") or line.phrase("from", "при виде")
    return c.Fear(who, named, read_source(line) if has_source else None)


@writer(c.Fear)
def _write_fear(out: LineWriter, fear: c.Fear) -> None:
    write_source(out.verb("fear").who(fear.who), fear.source)


def read_source(line: Line) -> Source:
    literal = line.literal()
    if literal is not None:
        return Source(text=literal)
    start = line.place
    line.read_through("of")
    match = line.named(line.everyone)
    if match and line.at_text_end():
        return Source(line.everyone.only(match.found))
    line.place = start
    is_quoted = not line.bare()
    text = line.text(_("what is feared")) if is_quoted else line.label(_("what is feared"), as_typed=True)
    found = [] if is_quoted else line.everyone.starting(text)
    if found:
        return Source(line.everyone.only(found))
    return Source(text=text)


def write_source(out: LineWriter, source: Source | None) -> None:
    if source is not None and source.who is not None:
        out.keyword("of", "от gent").name(source.who)
    elif source is not None and source.text:
        out.keyword("of").text(source.text, may_be_literal=True)


def _reflexes(line: Line) -> tuple[Reflex, ...]:
    if line.keyword("all"):
        return REFLEXES
    line.place += line.word() in ARTICLES
    found = {line.require(keywords.REFLEX)}
    while reflex := (line.require(keywords.REFLEX) if line.phrase(",", *AND) else line.one_of(keywords.REFLEX)):
        found.add(reflex)
    return tuple(reflex for reflex in REFLEXES if reflex in found)


@verb("hold", "задержать, сдержать", N_("hold WHO blink|breath|move|all"), N_("Hold back a reflex"))
def _hold(line: Line) -> c.Command:
    return c.Hold(_holder(line), _reflexes(line))


def _holder(line: Line) -> c.Who:
    at_reflex = line.declined_in(keywords.REFLEX, line.word() in ARTICLES - {"a"}) is not None
    if at_reflex and not line.at_start_of(line.everyone):
        return line.who_or_actor(is_unsaid=True)
    return line.who()


@verb("release", "отпустить", N_("release WHO [blink|breath|move|all]"), N_("Stop holding a reflex back"))
def _release(line: Line) -> c.Command:
    who = _holder(line)
    line.expect(lambda: (local_word(keywords.REFLEX, word) for word in keywords.REFLEX))
    return c.Release(who, REFLEXES if line.at_stop() else _reflexes(line))


@writer(c.Hold, c.Release)
def _write_reflexes(out: LineWriter, command: c.Hold | c.Release) -> None:
    out.verb("hold" if isinstance(command, c.Hold) else "release").who(command.who)
    if command.reflexes == REFLEXES:
        out.keyword("all")
    else:
        out.put(", ".join(local_word(keywords.REFLEX, reflex) for reflex in command.reflexes))


@verb("contest", "состязание, борьба", N_("contest WHO vs WHO [vs …]"), N_("Hold a contest of strength"), "mod")
def _contest(line: Line) -> c.Command:
    line.stop_at("vs")
    parties = [line.who("parties.0")]
    while line.keyword("vs") or line.phrase("with", "с", "со") or (line.is_sentence and line.at_who()):
        parties.append(line.who(f"parties.{len(parties)}"))
    if len(parties) < 2:
        raise line.lacks(local_keyword("vs"))
    if len({who for party in parties for who in party}) < sum(map(len, parties)):
        raise Malformed(_("Nobody can be on both sides. Name each once."))
    return c.Contest(tuple(parties))


@writer(c.Contest)
def _write_contest(out: LineWriter, contest: c.Contest) -> None:
    out.verb("contest")
    for place, party in enumerate(contest.parties):
        (out.keyword("vs", "против gent") if place else out).who(party, f"parties.{place}")


name_verb(c.Summon, "summon", "призвать, призыв", N_("summon NAME"), N_("Summon a companion"), "by")
name_verb(c.Recall, "recall", "отозвать, отзыв", N_("recall NAME"), N_("Recall a companion"), "by")


@verb("use", "применить, протокол, использовать", N_("use NAME PROTOCOL [every N]"), N_("Run an artifact's protocol"))
def _use(line: Line) -> c.Command:
    line.stop_at("every")
    names = protocol_names(line.state.scenario)
    if not line.subject and line.at_name(names) and not line.at_start_of(line.everyone):
        protocols = line.candidates(names, _("a protocol"))
        who = line.actor.id if line.at_stop() and line.actor else line.someone()
    else:
        who = line.someone()
        line.place += line.word() in ("protocol", "протокол") and line.at_name(names, 1)
        protocols = line.candidates(names, _("a protocol"))
    protocol = names.only(protocols, line.state.protocols(line.state[who]))
    every = line.number(schema.POSITIVE) if line.keyword("every") else None
    if every is not None:
        line.keyword("turns")
    return c.Use(who, protocol, every)


@writer(c.Use)
def _write_use(out: LineWriter, use: c.Use) -> None:
    out.verb("use").name(use.who).then("accs").protocol(use.protocol).number(use.every, after="every")


@verb("field", "поле", N_("field antimagic on|off [rounds N] · field em N [rounds N]"), N_("Raise or drop a field"))
def _field(line: Line) -> c.Command:
    kind = line.require(keywords.FIELD)
    if kind == "em":
        is_off = keywords.ON_OFF.get(line.bare()) == "off" and line.one_of(keywords.ON_OFF)
        strength = 0 if is_off else line.number(schema.COUNT)
    else:
        strength = int(line.require(keywords.ON_OFF) == "on")
    return c.SetField(kind, strength, line.duration("rounds"))


@writer(c.SetField)
def _write_field(out: LineWriter, field: c.SetField) -> None:
    out.verb("field").word(keywords.FIELD, field.kind)
    if field.kind == "em" and field.strength:
        out.number(field.strength)
    else:
        out.word(keywords.ON_OFF, "on" if field.strength else "off")
    out.duration(field.rounds, "rounds")


@verb("hurt", "урон", N_("hurt WHO lethality N"), N_("Roll damage with no attack"), "mod")
def _hurt(line: Line) -> c.Command:
    line.stop_at("lethality")
    who = line.who()
    line.more()
    line.phrase("with", "at", "с")
    if not line.keyword("lethality"):
        raise line.lacks(local_keyword("lethality"))
    return c.Hurt(who, line.number())


@writer(c.Hurt)
def _write_hurt(out: LineWriter, hurt: c.Hurt) -> None:
    out.verb("hurt").who(hurt.who).number(hurt.lethality, after="lethality")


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


@writer(c.FreeRoll)
def _write_roll(out: LineWriter, roll: c.FreeRoll) -> None:
    out.verb("roll").put(roll.formula.removesuffix(f"{roll.mod:+}") if roll.mod else roll.formula)


@verb("wait", "ждать, подождать", N_("wait N minutes|seconds|rounds|hours"), N_("Let time pass"))
def _wait(line: Line) -> c.Command:
    line.phrase("for")
    return c.Wait(line.number(schema.POSITIVE) * _SECONDS[line.require(TIME_UNITS)])


@writer(c.Wait)
def _write_wait(out: LineWriter, wait: c.Wait) -> None:
    is_round_figure = wait.seconds % 10 == 0 and wait.seconds <= MAX_NUMBER
    units = ("hours", "minutes", "seconds" if is_round_figure else "rounds", "seconds")
    unit = next(unit for unit in units if wait.seconds % _SECONDS[unit] == 0)
    count = wait.seconds // _SECONDS[unit]
    if language() == "ru":
        last = 0 if count % 100 // 10 == 1 else count % 10
        unit = _RUSSIAN_UNITS[unit][0 if last == 1 else 1 if 2 <= last <= 4 else 2]
    elif count == 1:
        unit = unit.removesuffix("s")
    out.verb("wait").number(count).put(unit)
