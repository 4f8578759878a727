"""The verbs with which the GM gives, changes and removes wounds."""

from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.kinds import Part, Severity
from tracker.fight.schema import keywords
from tracker.fight.spelling import Lexicon
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.verbs.simple import name_verb
from tracker.text.grammar.vocabulary.small_words import ARTICLES
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _

_WOUND = ("a wound", "wound", "рану", "рана", "ранение")
_ADVERBS: Lexicon[Severity] = Lexicon({"light": "lightly, легко", "medium": "средне", "severe": "severely, тяжело"})


def _take_wound_details(line: Line) -> tuple[Severity | None, Part | None, str | None]:
    """Take the severity, the kind of part and the spot, in any order."""
    tokens = line.tokens

    def at_other_detail() -> bool:
        return bool(tokens.find_in(keywords.PART) or tokens.find_in(keywords.SEVERITY))

    severity = None
    part = None
    spot = None
    for _option in line.closing.between_options():
        if tokens.word() in ARTICLES and tokens.find_declined_in(keywords.SEVERITY, 1):
            tokens.skip()
        if severity is None:
            severity = tokens.take_one_of(keywords.SEVERITY) or _take_severity_adverb(tokens)
            if severity:
                continue
        if tokens.take_keyword("at") or tokens.take_phrase("in", "to"):
            spot = line.text.take_spot(ends_here=at_other_detail)
        elif not tokens.take_phrase(*_WOUND):
            part = tokens.take_one_of(keywords.PART) or part
    return severity, part, spot


def _take_severity_adverb(tokens: Tokens) -> Severity | None:
    found = tokens.find_in(_ADVERBS)
    if found is None:
        return None
    length, severity = found
    tokens.skip(length)
    return severity


@verb("wound", "ранение, ранить, рана", N_("wound NAME SEVERITY [limb|organ|bionic] [at SPOT]"), N_("Give a wound"))
def _wound(line: Line) -> c.Command:
    who = line.who.take_one()
    severity, part, spot = _take_wound_details(line)
    if severity is None:
        # The verb may give it: “is lightly wounded”.
        severity = keywords.SEVERITY.get(line.command.hint) or line.tokens.require_one_of(keywords.SEVERITY)
    return c.SetWound(who, severity, part, spot)


@verb("amend", "уточнить", N_("amend NAME [N] [SEVERITY] [limb|organ|bionic] [at SPOT]"), N_("Change a wound"))
def _amend(line: Line) -> c.Command:
    who = line.who.take_one()
    number = None
    if line.tokens.at_number():
        number = line.tokens.take_number(schema.POSITIVE)
    severity, part, spot = _take_wound_details(line)
    if not (severity or part or spot):
        raise line.tokens.missing(_("a severity, a part or a spot"))
    return c.Amend(who, number, severity, part, spot)


@writer(c.SetWound, c.Amend)
def _write_wound(out: LineWriter, wound: c.SetWound | c.Amend) -> None:
    if isinstance(wound, c.Amend):
        out.verb("amend").name(wound.who).number(wound.number)
    else:
        out.verb("wound").name(wound.who)
    out.word(keywords.SEVERITY, wound.severity).word(keywords.PART, wound.part)
    if wound.spot is not None:
        out.spot("at", wound.spot)


@verb("heal", "исцелить, вылечить", N_("heal NAME [N|all]"), N_("Remove a wound"))
def _heal(line: Line) -> c.Command:
    who = line.who.take_one()
    if line.tokens.at_number():
        return c.Heal(who, line.tokens.take_number(schema.POSITIVE))
    return c.Heal(who, None, everything=line.tokens.take_keyword("all"))


@writer(c.Heal)
def _write_heal(out: LineWriter, heal: c.Heal) -> None:
    out.verb("heal").name(heal.who)
    if heal.everything:
        out.keyword("all")
    else:
        out.number(heal.number)


name_verb(c.Treat, "treat", "лечить, перевязать", N_("treat NAME"), N_("Give medical care"))
