"""The arguments that verbs of several modules share: a zone, a skill, an effect's name and a source of fear."""

from tracker.fight import schema
from tracker.fight.schema import keywords
from tracker.fight.sheet import Source
from tracker.fight.spelling import plain
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.name_resolver import resembles_place, unknown_name
from tracker.text.grammar.reading.schema_values import read_value
from tracker.text.grammar.vocabulary.fight_names import skill_names
from tracker.text.grammar.vocabulary.small_words import LINKS
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import _


def take_zone(line: Line) -> str:
    """Take a zone, as the fight spells it. With no map it may be a new one, to be quoted if it could be a typo."""
    zones = line.known.zones
    has_map = bool(line.state.scenario.zone)
    line.tokens.skip(line.names.zone_word_length(zones))
    token = line.tokens.peek()
    literal = line.text.take_literal()
    if literal is None and (has_map or token is None or resembles_place(zones, token) or line.names.at(zones)):
        return zones.shown[line.names.take_one(zones, _("a zone"))]
    typed: str
    if literal:
        typed = read_value(schema.NAME, literal)
    else:
        typed = line.text.take_label(_("a zone"))
    if has_map and plain(typed) not in zones.shown:
        raise unknown_name(zones, typed, _("a zone"))
    return zones.shown.get(plain(typed), typed)


def take_skill(line: Line, who: tuple[int, ...]) -> str | None:
    """Take a skill if one comes next. Those on these combatants' sheets are completed, but any other will do."""
    tokens = line.tokens
    skills = skill_names(line.state, who)
    tokens.expect_names(skills.shown.values)
    if line.stops.at() or (tokens.at_keyword("rolled") and not skills.starting_with(tokens.bare())):
        return None
    is_other_part = tokens.at_number() or tokens.word() in LINKS or line.text.at_boundary()
    if is_other_part and not line.names.find_exact(skills) and not tokens.at_keyword("text"):
        return None

    def ends_here() -> bool:
        return tokens.at_number() or tokens.word() in LINKS - {"of"}

    skill = line.text.take_known_or_new(skills, _("a skill"), may_be_gear=False, ends_here=ends_here)
    return skill.key or keywords.skill_key(skill.text)


def effect_key(typed: str) -> str:
    return str(read_value(schema.EFFECT_NAME, typed))


def take_source(line: Line) -> Source:
    """Take what a fear or an effect comes from: a combatant, or else any text."""
    tokens = line.tokens
    combatants = line.known.combatants
    literal = line.text.take_literal()
    if literal is not None:
        return Source(text=literal)
    start = tokens.position
    # The text may have the keyword in it: “wall of fire”.
    line.stops.remove("of")
    match = line.names.take_whole_words(combatants)
    if match and line.text.at_boundary():
        return Source(combatants.choose_one(match.found))
    tokens.position = start
    is_quoted = not tokens.bare()
    if is_quoted:
        return Source(text=line.text.take(_("what is feared")))
    text = line.text.take_label(_("what is feared"), as_typed=True)
    found = combatants.starting_with(text)
    if found:
        return Source(combatants.choose_one(found))
    return Source(text=text)


def write_source(out: LineWriter, source: Source | None) -> None:
    if source is None:
        return
    if source.who is not None:
        out.keyword("of", "от gent").name(source.who)
    elif source.text:
        out.keyword("of").text(source.text, may_be_literal=True)
