"""Handing things over, and resting."""

from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.kinds import MAX_NUMBER
from tracker.rules.things import belongings
from tracker.text.grammar.cursor import local_keyword
from tracker.text.grammar.line import Line
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.vocabulary.name_index import thing_names
from tracker.text.grammar.vocabulary.small_words import ARTICLES, GRENADE
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _, language


@verb("give", "передать, отдать", N_("give THING [xN] [from NAME] to NAME"), N_("Hand something over"))
def _give(line: Line) -> c.Command:
    line.stop_at("from", "to")
    line.stops_at_times = True
    names = thing_names(line.state)
    giver = line.state.active if line.doer is None else line.doer
    # «передать Анне 2 аптечки».
    taker = line.someone() if line.at_who() and not line.at_start_of(names) else None
    count = line.number(schema.POSITIVE) if line.at_count() and not line.at_start_of(names) else 1
    held = {} if giver is None else belongings(line.state[giver])
    grenades = [key for key, kind in held.items() if kind == "grenade"]
    line.place += line.word() in ARTICLES and line.word(1) in GRENADE
    is_any_grenade = grenades and line.word() in GRENADE and not (line.at_name(names) or line.at_name(names, 1))
    things = grenades if is_any_grenade else line.candidates(names, _("a thing to give"), held)
    line.phrase(*GRENADE)
    for _option in line.options():
        if line.doer is None and line.keyword("from"):
            giver = line.someone()
        elif line.keyword("to") or (taker is None and line.at_name(line.everyone)):
            taker = line.someone()
        else:
            count = line.times(MAX_NUMBER) or count
    if giver is None or taker is None:
        raise line.lacks(local_keyword("from" if giver is None else "to"))
    return c.Give(names.only(things, belongings(line.state[giver])), giver, taker, count)


@writer(c.Give)
def _write_give(out: LineWriter, give: c.Give) -> None:
    out.verb("give").thing(give.thing).times(give.count).keyword("from", "от gent").name(give.giver)
    out.put("к" if language() == "ru" else "to").said("").then("datv").name(give.taker)


verb("rest", "отдых, отдохнуть", N_("rest WHO"), N_("Rest"))(lambda line: c.Rest(line.who()))


@writer(c.Rest)
def _write_rest(out: LineWriter, rest: c.Rest) -> None:
    out.verb("rest").who(rest.who)
