"""The verbs for companions, for artifacts' protocols, and for antimagic and electromagnetic fields."""

from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.schema import keywords
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.measures import take_duration
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.verbs.simple import name_verb
from tracker.text.grammar.vocabulary.fight_names import protocol_names
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _

name_verb(c.Summon, "summon", "призвать, призыв", N_("summon NAME"), N_("Summon a companion"), "by")
name_verb(c.Recall, "recall", "отозвать, отзыв", N_("recall NAME"), N_("Recall a companion"), "by")


@verb("use", "применить, протокол, использовать", N_("use NAME PROTOCOL [every N]"), N_("Run an artifact's protocol"))
def _use(line: Line) -> c.Command:
    tokens = line.tokens
    line.stops.add("every")
    protocols = protocol_names(line.state.scenario)
    if not line.command.subject and line.names.at(protocols) and not line.names.at_start(line.known.combatants):
        candidates = line.names.take_candidates(protocols, _("a protocol"))
        if line.stops.at() and line.command.actor:
            who = line.command.actor.id
        else:
            who = line.who.take_one()
    else:
        who = line.who.take_one()
        if tokens.word() in ("protocol", "протокол") and line.names.at(protocols, 1):
            tokens.skip()
        candidates = line.names.take_candidates(protocols, _("a protocol"))
    protocol = protocols.choose_one(candidates, line.state.protocols(line.state[who]))
    every = None
    if tokens.take_keyword("every"):
        every = tokens.take_number(schema.POSITIVE)
        tokens.take_keyword("turns")
    return c.Use(who, protocol, every)


@writer(c.Use)
def _write_use(out: LineWriter, use: c.Use) -> None:
    out.verb("use").name(use.who).next_case("accs").protocol(use.protocol).number(use.every, keyword="every")


@verb("field", "поле", N_("field antimagic on|off [rounds N] · field em N [rounds N]"), N_("Raise or drop a field"))
def _field(line: Line) -> c.Command:
    tokens = line.tokens
    kind = tokens.require_one_of(keywords.FIELD)
    if kind != "em":
        strength = int(tokens.require_one_of(keywords.ON_OFF) == "on")
    elif keywords.ON_OFF.get(tokens.bare()) == "off" and tokens.take_one_of(keywords.ON_OFF):
        strength = 0
    else:
        strength = tokens.take_number(schema.COUNT)
    return c.SetField(kind, strength, take_duration(tokens, "rounds"))


@writer(c.SetField)
def _write_field(out: LineWriter, field: c.SetField) -> None:
    out.verb("field").word(keywords.FIELD, field.kind)
    if field.kind == "em" and field.strength:
        out.number(field.strength)
    else:
        out.word(keywords.ON_OFF, "on" if field.strength else "off")
    out.duration(field.rounds, "rounds")
