"""The verbs `throw` and `blast`."""

from contextlib import suppress

from tracker.errors import CommandError, Malformed
from tracker.fight import commands as c
from tracker.fight.state import Combatant
from tracker.text.grammar.reading.context import WhoParts
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.verbs.arguments import take_zone
from tracker.text.grammar.vocabulary.small_words import INSIDE
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _

_GRENADE = ("a grenade", "grenade", "гранату", "граната", "гранаты", "гранатой")


@verb("throw", "бросить, метнуть, кинуть", N_("throw GRENADE at WHO"), N_("Throw a grenade"), "by mod")
def _throw(line: Line) -> c.Command:
    return c.Throw(*_take_grenade_and_aim(line))


@verb("blast", "взрыв, подрыв", N_("blast GRENADE at WHO"), N_("Set off a mine or a trap"), "mod")
def _blast(line: Line) -> c.Command:
    return c.Blast(*_take_grenade_and_aim(line))


def _take_grenade_and_aim(line: Line) -> tuple[str, c.Who, str | None]:
    """Return the grenade, its targets, and the zone if it is a cloud that is aimed at one."""
    tokens = line.tokens
    line.stops.add("at")
    line.command.is_hostile = True
    grenades = _take_grenade_candidates(line)
    has_at = tokens.take_phrase("под ноги", "at the feet of") or tokens.take_keyword("at")
    if not has_at and tokens.word() in INSIDE and line.who.at(1):
        tokens.skip()
    cloud = _cloud_among(line, grenades)
    if cloud:
        return cloud, *_take_cloud_aim(line)
    grenades = [key for key in grenades if line.state.scenario.grenade[key].kind != "cloud"]
    targets = line.who.take_list("targets")
    # A `by` clause may change whose grenades are preferred.
    line.closing.take()
    actor = line.command.actor
    carried = actor.items if actor else ()
    return line.known.grenades.choose_one(grenades, carried), targets, None


def _take_grenade_candidates(line: Line) -> list[str]:
    """Take a grenade's name. The word “grenade” may stand on either side of it, or alone for any that is carried."""
    tokens = line.tokens
    index = line.known.grenades
    actor = line.command.actor
    carried = []
    if actor:
        carried = [key for key, count in actor.items.items() if count and key in line.state.scenario.grenade]
    is_name = line.names.at(index) and not (tokens.phrase_length(*_GRENADE) and line.names.at(index, 1))
    if not is_name:
        has_word = tokens.take_phrase(*_GRENADE)
        if has_word and carried and not line.names.at(index):
            return carried
    grenades = line.names.take_candidates(index, _("a grenade"), carried)
    tokens.take_phrase(*_GRENADE)
    return grenades


def _cloud_among(line: Line, grenades: list[str]) -> str | None:
    """Return the grenade if a cloud is meant. This is settled early, since a cloud's aim is read differently.

    A name that fits other kinds too means a cloud only if the thrower carries one.
    """
    clouds = [key for key in grenades if line.state.scenario.grenade[key].kind == "cloud"]
    thrower = _find_thrower(line) if clouds else None
    carried = [key for key in grenades if thrower and key in thrower.items]
    if clouds == grenades or any(key in clouds for key in carried):
        return line.known.grenades.choose_one(grenades, carried)
    return None


def _find_thrower(line: Line) -> Combatant | None:
    """Return the one whom a `by` further on names, or else the actor."""
    for ahead in range(line.tokens.remaining()):
        if line.tokens.at_keyword("by", ahead):
            with suppress(CommandError):
                return line.state[line.copy_after(ahead).who.take_one()]
    return line.command.actor


def _take_cloud_aim(line: Line) -> tuple[c.Who, str | None]:
    """Take a cloud's targets and its zone. Here a zone is the place itself, and not those who are in it."""
    line.stops.words.add(",")
    zones: list[str] = []
    parts: WhoParts = []
    while not (zones or parts) or line.who.take_separator():
        has_zone_word = line.names.zone_word_length(line.known.zones)
        is_bare_zone = line.names.at(line.known.zones) and not line.names.at_start(line.known.combatants)
        if line.tokens.take_qualifier("zone") or has_zone_word or is_bare_zone:
            zones.append(take_zone(line))
        else:
            previous = parts[-1] if parts else None
            parts += line.who.take_item(previous)
    if len(set(zones)) > 1:
        raise Malformed(_("A cloud is aimed at one zone. Use fill for the others."))
    targets: c.Who = ()
    if parts:
        targets = line.who.expand_groups(list(dict.fromkeys(parts)), "targets")
    return targets, next(iter(zones), None)


@writer(c.Throw, c.Blast)
def _write_grenade(out: LineWriter, command: c.Throw | c.Blast) -> None:
    if isinstance(command, c.Throw):
        out.verb("throw").grenade(command.grenade).keyword("at", "в accs")
    else:
        out.verb("blast").grenade(command.grenade).keyword("at", "по datv")
    if command.zone is not None:
        out.keyword("zone").in_sentence("").mark(":").in_sentence("")
        out.next_case("в/на accs").zone(command.zone)
        if command.targets or command.groups:
            out.comma().next_case("accs")
    out.who(command.targets, "targets")
