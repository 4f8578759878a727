"""The verbs for things and for rests: `give`, `gain`, `lose`, `loot`, `rest` and `recover`."""

from collections.abc import Mapping

from tracker.errors import Malformed
from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.groups import resolve
from tracker.fight.kinds import MAX_ITEMS
from tracker.fight.schema.readers import Number
from tracker.fight.spelling import Lexicon
from tracker.rules.looting import spoils
from tracker.rules.things import belongings
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.schema_values import read_value
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.verbs.simple import who_verb
from tracker.text.grammar.vocabulary.command_keywords import local_keyword
from tracker.text.grammar.vocabulary.fight_names import thing_names
from tracker.text.grammar.vocabulary.item_names import thing_key, uncounted
from tracker.text.grammar.vocabulary.name_index import Fit, NameIndex
from tracker.text.grammar.vocabulary.small_words import ARTICLES, GRENADE
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _, language, ngettext

_AMOUNT = Number(1, MAX_ITEMS)
_ARMOUR: Lexicon[str] = Lexicon({"armour": "броню, броня, доспех, доспехи, armor"})
_NOBODY: Lexicon[str] = Lexicon({"nobody": "никому, никого"})
_DAYS: Lexicon[str] = Lexicon(
    {"days": "дней, дня, день, суток, сутки, day", "weeks": "недель, недели, неделю, неделя, week"}
)


@verb("give", "передать, отдать", N_("give THING|armour [xN] [from NAME] to NAME"), N_("Hand something over"))
def _give(line: Line) -> c.Command:
    tokens = line.tokens
    line.stops.add("from", "to")
    line.stops.includes_times = True
    things = thing_names(line.state)
    doer = line.command.doer
    giver = line.state.active if doer is None else doer
    # The receiver and the count may come first: «передать Анне 2 аптечки».
    receiver = None
    if line.who.at() and not line.names.at_start(things) and not tokens.find_in(_ARMOUR):
        receiver = line.who.take_one()
    count = 1
    if tokens.at_count() and not line.names.at_start(things):
        count = tokens.take_number(_AMOUNT)
    held = {} if giver is None else belongings(line.state[giver])
    # A thing that the fight calls “armour” is given like any other.
    is_armour = line.names.find_exact(things) is None and _take_armour(line, things)
    candidates = [] if is_armour else _take_thing_candidates(line, things, held)
    for _option in line.closing.between_options():
        if doer is None and tokens.take_keyword("from"):
            giver = line.who.take_one()
        elif tokens.take_keyword("to") or (receiver is None and line.names.at(line.known.combatants)):
            receiver = line.who.take_one()
        else:
            count = tokens.take_times(MAX_ITEMS) or count
    if giver is None:
        raise tokens.missing(local_keyword("from"))
    if receiver is None:
        raise tokens.missing(local_keyword("to"))
    if is_armour:
        if count != 1:
            raise Malformed(_("Armour is given whole, with no count."))
        return c.SwapArmour(giver, receiver)
    thing = things.choose_one(candidates, belongings(line.state[giver]))
    return c.Give(thing, giver, receiver, count)


def _take_armour(line: Line, things: NameIndex[str]) -> bool:
    """Take the word “armour”, unless it only begins a longer name, such as “armour patch”."""
    tokens = line.tokens
    ahead = tokens.offset_past(ARTICLES)
    named = line.names.find(things, ahead)
    if not _ARMOUR.get(tokens.bare(ahead)) or (named and named.length > 1):
        return False
    tokens.skip(ahead + 1)
    return True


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


@writer(c.Give, c.SwapArmour)
def _write_give(out: LineWriter, give: c.Give | c.SwapArmour) -> None:
    if isinstance(give, c.Give):
        out.verb("give").thing(give.thing).times(give.count)
    else:
        out.verb("give").word(_ARMOUR, "armour")
    out.keyword("from", "от gent").name(give.giver)
    preposition = "к" if language() == "ru" else "to"
    out.put(preposition).in_sentence("").next_case("datv").name(give.taker)


def _read_amount(line: Line, kind: type[c.Gain | c.Lose]) -> c.Command:
    """Read who gains or loses how many of what. The count may come before the thing: “500 credits”."""
    tokens = line.tokens
    has_subject = bool(line.command.subject)
    line.stops.includes_times = True
    who = line.who.take_list()
    things = thing_names(line.state)
    count = tokens.take_times(MAX_ITEMS)
    if count is None and (tokens.at_count() or tokens.at_number()) and not line.names.at(things):
        count = tokens.take_number(_AMOUNT)
    if tokens.word() in ARTICLES and not line.stops.at(1) and not line.names.find_exact(things):
        tokens.skip()
    thing = _take_any_thing(line, things, follows_number=count is not None)
    for _option in line.closing.between_options():
        if count is None and tokens.at_number():
            count = tokens.take_number(_AMOUNT)
        elif count is None:
            count = tokens.take_times(MAX_ITEMS)
    if has_subject and count is None and thing not in things.shown:
        # “Anna gains the upper hand” gives her no item.
        raise Malformed(_("Nobody here has “{thing}”. If it is a new thing, say how many: x1.").format(thing=thing))
    return kind(who, thing, count or 1)


def _take_any_thing(line: Line, things: NameIndex[str], follows_number: bool) -> str:
    """Take a known thing, or the name of a new item. A part of a name is new: “gold” is not “gold ring”."""
    tokens = line.tokens
    start = tokens.position
    known = line.names.take_whole_words(things)
    if known and known.fit != Fit.PART and (line.stops.at() or tokens.at_number()):
        return things.choose_one(known.found)
    tokens.position = start
    if tokens.at_number() or tokens.bare() == ",":
        raise Malformed(_("Write one number, with no spaces or commas in it."))
    is_quoted = not tokens.bare()
    label = line.text.take_label(_("a thing"), ends_here=tokens.at_number)
    if is_quoted:
        found = things.exactly(label)
        return things.choose_one(found) if found else str(schema.GEAR.read(label))
    return thing_key(things, uncounted(label) if follows_number else label)


@verb("gain", "выдать, начислить", N_("gain WHO THING [xN]"), N_("Give a reward: money, experience or a thing"))
def _gain(line: Line) -> c.Command:
    return _read_amount(line, c.Gain)


@verb("lose", "списать, изъять", N_("lose WHO THING [xN]"), N_("Take away money or a thing"))
def _lose(line: Line) -> c.Command:
    return _read_amount(line, c.Lose)


@writer(c.Gain, c.Lose)
def _write_amount(out: LineWriter, command: c.Gain | c.Lose) -> None:
    out.verb("gain" if isinstance(command, c.Gain) else "lose").who(command.who)
    out.next_case("accs").thing(command.thing).times(command.count)


@verb("loot", "обыскать, добыча", N_("loot WHO [to WHO] [: THING to WHO|nobody …]"), N_("Share out the loot"))
def _loot(line: Line) -> c.Command:
    tokens = line.tokens
    line.stops.add("to", "for")
    parts = line.who.take_parts()
    if any(isinstance(part, c.Group) for part in parts):
        line.command.clauses["groups"] = {"who": tuple(parts)}
    fallen = resolve(line.state, parts, may_be_empty=line.command.may_be_empty, fallen=True)
    takers: c.Who = ()
    if tokens.take_keyword("to") or tokens.take_keyword("for"):
        takers = line.who.take_list("takers")
    elif line.command.doer is not None:
        takers = (line.command.doer,)
    shares = []
    while tokens.take_mark(":"):
        thing = line.names.take_one(thing_names(line.state), _("a thing"), spoils(line.state, fallen))
        if not tokens.take_keyword("to"):
            tokens.take_keyword("for")
        sharers = [] if tokens.take_one_of(_NOBODY) else [line.who.take_one()]
        while sharers and line.who.take_separator():
            sharers.append(line.who.take_one())
        shares.append(c.Share(thing, tuple(dict.fromkeys(sharers))))
    return c.Loot(fallen, takers, tuple(shares))


@writer(c.Loot)
def _write_loot(out: LineWriter, loot: c.Loot) -> None:
    keyword = "for" if language() == "ru" else "to"
    out.verb("loot").who(loot.who)
    if loot.takers:
        out.keyword(keyword, "для gent").who(loot.takers, "takers")
    for share in loot.shares:
        out.colon().thing(share.thing)
        if share.takers:
            out.keyword(keyword, "для gent").who(share.takers, "shares")
        else:
            if language() != "ru":
                out.keyword("to")
            out.word(_NOBODY, "nobody")


@verb("recover", "выздоровление, отлежаться", N_("recover WHO N days"), N_("Let days pass, in which wounds heal"))
def _recover(line: Line) -> c.Command:
    tokens = line.tokens
    line.stops.add("for", _DAYS)
    line.stops.includes_dice = True
    who = line.who.take_list()
    line.stops.includes_dice = False
    tokens.take_phrase("for", "на", "за")
    count = 1
    if not tokens.take_word(ARTICLES) and not tokens.find_in(_DAYS):
        count = tokens.take_number(schema.POSITIVE)
    if tokens.require_one_of(_DAYS) == "weeks":
        count = read_value(schema.POSITIVE, 7 * count)
    return c.Recover(who, count)


@writer(c.Recover)
def _write_recover(out: LineWriter, command: c.Recover) -> None:
    out.verb("recover").who(command.who).number(command.days).put(ngettext("day", "days", command.days))


who_verb(c.Rest, "rest", "отдых, отдохнуть", N_("rest WHO"), N_("Rest"))
