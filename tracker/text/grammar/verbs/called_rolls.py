"""The verbs for the rolls that the GM calls for: checks, fear, holding back a reflex, and contests."""

from tracker.errors import Malformed
from tracker.fight import commands as c
from tracker.fight.kinds import REFLEXES, Reflex, Stat
from tracker.fight.schema import keywords
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.verbs.arguments import take_skill, take_source, write_source
from tracker.text.grammar.vocabulary.command_keywords import local_keyword
from tracker.text.grammar.vocabulary.fight_names import skill_names
from tracker.text.grammar.vocabulary.name_index import NameIndex
from tracker.text.grammar.vocabulary.small_words import AND, ARTICLES
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _
from tracker.text.language.translation import local_word

_STAT_OF_SKILL: dict[str, Stat] = {"dodge": "dexterity", "block": "strength"}


@verb(
    "check",
    "проверка, проверить",
    N_("check WHO STAT [SKILL] [vs N | vs NAME STAT [SKILL]]"),
    N_("Call for a check"),
    "mod",
)
def _check(line: Line) -> c.Command:
    tokens = line.tokens
    line.stops.add("vs")
    if line.command.subject or line.who.at() or not _at_aptitude(line):
        who = line.who.take_list()
        aptitude = take_aptitude(line, who)
    else:
        who, aptitude = _take_aptitude_before_who(line)
    line.closing.take()
    has_vs = tokens.take_keyword("vs") or tokens.take_phrase("со сложностью")
    if tokens.at_number() and keywords.STAT.get(tokens.bare(1)) is None:
        return c.Check(who, aptitude, needs=tokens.take_number())
    if not has_vs:
        return c.Check(who, aptitude)
    opponent = line.who.take_one()
    if opponent in who:
        raise Malformed(_("Nobody can be on both sides. Name each once."))
    return c.Check(who, aptitude, opponent=(opponent, take_aptitude(line, (opponent,))))


def _take_aptitude_before_who(line: Line) -> tuple[c.Who, c.StatAndSkill]:
    """Take «ловкости Бориса». The names are read first, since their sheets say which skills there are."""
    tokens = line.tokens
    start = tokens.position
    while not tokens.at_end() and not line.who.at():
        tokens.skip()
    end = tokens.position
    who = line.who.take_list()
    skipped = Line(tokens.source_between(start, end), line.state)
    aptitude = take_aptitude(skipped, who)
    if not skipped.tokens.at_end():
        raise skipped.tokens.missing(_("a combatant"))
    return who, aptitude


def _all_skills(line: Line) -> NameIndex[str]:
    return skill_names(line.state, line.known.combatants.shown)


def _at_aptitude(line: Line) -> bool:
    ahead = line.tokens.offset_past(("на",))
    is_aptitude = line.tokens.find_declined_in(keywords.STAT, ahead) or line.names.at(_all_skills(line), ahead)
    return bool(is_aptitude) and not line.names.at_start(line.known.combatants)


def take_aptitude(line: Line, who: c.Who) -> c.StatAndSkill:
    """Take a stat and perhaps a skill, or a skill that implies its stat."""
    tokens = line.tokens
    tokens.take_phrase("на", "for", "on")
    tokens.take_word(ARTICLES)
    skills = _all_skills(line)
    if tokens.find_declined_in(keywords.STAT) is None:
        aptitude = _take_skill_with_implied_stat(line, skills)
        if aptitude is not None:
            return aptitude
    stat = tokens.require_one_of(keywords.STAT)
    if tokens.word() in ("+", "и", "and", "with", "с", "со") and line.names.at(skills, 1):
        tokens.skip()
    if line.command.is_sentence and tokens.take_phrase("check", "roll", "test"):
        return c.StatAndSkill(stat)
    return c.StatAndSkill(stat, take_skill(line, who))


def _take_skill_with_implied_stat(line: Line, skills: NameIndex[str]) -> c.StatAndSkill | None:
    start = line.tokens.position
    match = line.names.take_whole_words(skills)
    if match is None:
        return None
    skill = skills.choose_one(match.found)
    stat = _stat_for(line, skill)
    if stat is None:
        line.tokens.position = start
        return None
    line.tokens.take_phrase("check")
    return c.StatAndSkill(stat, skill)


def _stat_for(line: Line, skill: str) -> Stat | None:
    """Return the stat that the rules or all the weapons pair with a skill, if there is just one."""
    if skill in _STAT_OF_SKILL:
        return _STAT_OF_SKILL[skill]
    stats = {weapon.attack_stat for weapon in line.state.scenario.weapon.values() if weapon.skill == skill}
    return stats.pop() if len(stats) == 1 else None


@writer(c.Check)
def _write_check(out: LineWriter, check: c.Check) -> None:
    out.verb("check").who(check.who)
    out.word(keywords.STAT, check.ability.stat, "на accs").skill(check.ability.skill)
    if check.opponent is not None:
        opponent, aptitude = check.opponent
        out.keyword("vs", "против gent").name(opponent)
        out.word(keywords.STAT, aptitude.stat, "на accs").skill(aptitude.skill)
    else:
        out.number(check.needs, keyword="vs")


@verb("fear", "страх, испугать", N_("fear WHO [of SOURCE]"), N_("Call for a fear roll"), "mod")
def _fear(line: Line) -> c.Command:
    line.stops.add("of")
    who = line.who.take_list()
    named = tuple(line.who.last_named)
    line.closing.take()
    source = None
    if line.tokens.take_keyword("of") or line.tokens.take_phrase("from", "при виде"):
        source = take_source(line)
    return c.Fear(who, named, source)


@writer(c.Fear)
def _write_fear(out: LineWriter, fear: c.Fear) -> None:
    out.verb("fear").who(fear.who)
    write_source(out, fear.source)


@verb("hold", "задержать, сдержать", N_("hold WHO blink|breath|move|all"), N_("Hold back a reflex"))
def _hold(line: Line) -> c.Command:
    who = _take_holders(line)
    return c.Hold(who, _take_reflexes(line.tokens))


@verb("release", "отпустить", N_("release WHO [blink|breath|move|all]"), N_("Stop holding a reflex back"))
def _release(line: Line) -> c.Command:
    who = _take_holders(line)
    line.tokens.expect_one_of(keywords.REFLEX)
    if line.stops.at():
        return c.Release(who, REFLEXES)
    return c.Release(who, _take_reflexes(line.tokens))


def _take_holders(line: Line) -> c.Who:
    """Take who holds. If the reflex comes first, as in “hold my breath”, it is the actor."""
    ahead = line.tokens.offset_past(ARTICLES - {"a"})
    at_reflex = line.tokens.find_declined_in(keywords.REFLEX, ahead) is not None
    if at_reflex and not line.names.at_start(line.known.combatants):
        return line.who.take_list_or_actor(is_omitted=True)
    return line.who.take_list()


def _take_reflexes(tokens: Tokens) -> tuple[Reflex, ...]:
    if tokens.take_keyword("all"):
        return REFLEXES
    tokens.take_word(ARTICLES)
    named = set()
    found: Reflex | None = tokens.require_one_of(keywords.REFLEX)
    while found:
        named.add(found)
        if tokens.take_phrase(",", *AND):
            found = tokens.require_one_of(keywords.REFLEX)
        else:
            found = tokens.take_one_of(keywords.REFLEX)
    return tuple(reflex for reflex in REFLEXES if reflex in named)


@writer(c.Hold, c.Release)
def _write_reflexes(out: LineWriter, command: c.Hold | c.Release) -> None:
    out.verb("hold" if isinstance(command, c.Hold) else "release").who(command.who)
    if command.reflexes == REFLEXES:
        out.keyword("all")
    else:
        out.put(", ".join(local_word(keywords.REFLEX, reflex) for reflex in command.reflexes))


@verb("contest", "состязание, борьба", N_("contest WHO vs WHO [vs …]"), N_("Hold a contest of strength"), "mod")
def _contest(line: Line) -> c.Command:
    line.stops.add("vs")
    parties = [line.who.take_list("parties.0")]
    while _take_versus(line):
        parties.append(line.who.take_list(f"parties.{len(parties)}"))
    if len(parties) < 2:
        raise line.tokens.missing(local_keyword("vs"))
    contestants = [who for party in parties for who in party]
    if len(set(contestants)) < len(contestants):
        raise Malformed(_("Nobody can be on both sides. Name each once."))
    return c.Contest(tuple(parties))


def _take_versus(line: Line) -> bool:
    """Take the word before another party, and return whether one follows. “Anna wrestles Boris” needs no such word."""
    if line.tokens.take_keyword("vs") or line.tokens.take_phrase("with", "с", "со"):
        return True
    return line.command.is_sentence and line.who.at()


@writer(c.Contest)
def _write_contest(out: LineWriter, contest: c.Contest) -> None:
    out.verb("contest")
    for index, party in enumerate(contest.parties):
        if index:
            out.keyword("vs", "против gent")
        out.who(party, f"parties.{index}")
