"""The verbs `give` and `rest`."""

from collections.abc import Mapping

from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.kinds import MAX_NUMBER
from tracker.rules.things import belongings
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.verbs.simple import who_verb
from tracker.text.grammar.vocabulary.command_keywords import local_keyword
from tracker.text.grammar.vocabulary.fight_names import thing_names
from tracker.text.grammar.vocabulary.name_index import NameIndex
from tracker.text.grammar.vocabulary.small_words import ARTICLES, GRENADE
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _, language


@verb("give", "передать, отдать", N_("give THING [xN] [from NAME] to NAME"), N_("Hand something over"))
def _give(line: Line) -> c.Command:
    tokens = line.tokens
    line.stops.add("from", "to")
    line.stops.includes_times = True
    things = thing_names(line.state)
    doer = line.command.doer
    giver = line.state.active if doer is None else doer
    # The receiver and the count may come first: «передать Анне 2 аптечки».
    receiver = None
    if line.who.at() and not line.names.at_start(things):
        receiver = line.who.take_one()
    count = 1
    if tokens.at_count() and not line.names.at_start(things):
        count = tokens.take_number(schema.POSITIVE)
    held = {} if giver is None else belongings(line.state[giver])
    candidates = _take_thing_candidates(line, things, held)
    for _option in line.closing.between_options():
        if doer is None and tokens.take_keyword("from"):
            giver = line.who.take_one()
        elif tokens.take_keyword("to") or (receiver is None and line.names.at(line.known.combatants)):
            receiver = line.who.take_one()
        else:
            count = tokens.take_times(MAX_NUMBER) or count
    if giver is None:
        raise tokens.missing(local_keyword("from"))
    if receiver is None:
        raise tokens.missing(local_keyword("to"))
    thing = things.choose_one(candidates, belongings(line.state[giver]))
    return c.Give(thing, giver, receiver, count)


def _take_thing_candidates(line: Line, things: NameIndex[str], held: Mapping[str, str]) -> list[str]:
    """Take the name of a thing. The word “grenade” alone means any that the giver holds."""
    tokens = line.tokens
    grenades = [key for key, kind in held.items() if kind == "grenade"]
    if tokens.word() in ARTICLES and tokens.word(1) in GRENADE:
        tokens.skip()
    if grenades and tokens.word() in GRENADE and not (line.names.at(things) or line.names.at(things, 1)):
        candidates = grenades
    else:
        candidates = line.names.take_candidates(things, _("a thing to give"), held)
    tokens.take_word(GRENADE)
    return candidates


@writer(c.Give)
def _write_give(out: LineWriter, give: c.Give) -> None:
    out.verb("give").thing(give.thing).times(give.count)
    out.keyword("from", "от gent").name(give.giver)
    preposition = "к" if language() == "ru" else "to"
    out.put(preposition).in_sentence("").next_case("datv").name(give.taker)


who_verb(c.Rest, "rest", "отдых, отдохнуть", N_("rest WHO"), N_("Rest"))
