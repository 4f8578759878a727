"""The verb `move`."""

import re

from tracker.errors import Malformed
from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.kinds import MAX_NAME, MAX_NUMBER
from tracker.fight.spelling import nearest, plain
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.schema_values import read_value
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.verbs.arguments import take_zone
from tracker.text.grammar.vocabulary.command_keywords import METRES
from tracker.text.grammar.vocabulary.small_words import ARTICLES, CHARGES, DIRECTIONS, MANOEUVRES, NUMBERS, TOWARDS
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _


@verb("move", "идти, перемещение, движение, бежать", N_("move [METRES] [to ZONE] [with NAME]"), N_("Move"), "by")
def _move(line: Line) -> c.Command:
    tokens = line.tokens
    if line.state.scenario.zone or _takes_someone_along(line):
        line.stops.add("with")
    metres = None
    zone = None
    taken_along = None
    for _option in line.closing.between_options():
        if metres is None:
            metres = _take_metres(line)
            if metres is not None:
                continue
        if zone is None and (_take_origin(line) or _take_direction(tokens)):
            continue
        if zone is None and (
            tokens.take_keyword("to") or tokens.take_phrase("into", "onto", "towards", "toward", "ко")
        ):
            zone = _take_destination(line)
        elif taken_along is None and tokens.take_keyword("with"):
            line.stops.add("to")
            taken_along = line.who.take_one()
    return c.Move(metres, zone, taken_along)


def _takes_someone_along(line: Line) -> bool:
    """Whether a name follows a “with” further on. If none does, the word is part of a zone: “room with a view”."""
    tokens = line.tokens
    combatants = line.known.combatants
    for ahead in range(min(tokens.remaining(), MAX_NAME)):
        if not tokens.at_keyword("with", ahead):
            continue
        if line.names.at(combatants, ahead + 1) or nearest(tokens.bare(ahead + 1), combatants.shown.values()):
            return True
    return False


def _take_origin(line: Line) -> bool:
    """Take “from the cellar”, and refuse it unless that is where the actor is."""
    tokens = line.tokens
    ahead = tokens.phrase_length("from", "out of", "из", "с", "со")
    if not ahead:
        return False
    ahead = tokens.offset_past(ARTICLES, ahead)
    match = line.names.find(line.known.zones, ahead)
    actor = line.command.actor
    if match is None or actor is None or line.names.at(line.known.combatants, ahead):
        return False
    if plain(actor.sheet.zone or "") not in match.found:
        raise Malformed(_("{name} is not there. Say only where to go.").format(name=actor.noun))
    tokens.skip(ahead + match.length)
    return True


def _take_direction(tokens: Tokens) -> bool:
    """Take the “up” of “up to the loft”."""
    return tokens.word(1) in TOWARDS and tokens.take_word(DIRECTIONS)


def _take_metres(line: Line) -> float | None:
    """Take a distance: “5”, “5m”, “five metres”, «на 5 метров»."""
    tokens = line.tokens
    ahead = tokens.offset_past(("на",))
    digits = re.fullmatch(r"([0-9]{1,9}(?:[.,][0-9]{1,9})?)([mм]?)", plain(tokens.bare(ahead)))
    has_unit_word = tokens.word(ahead + 1) in METRES
    if digits:
        # «на 2 этаж» is a zone.
        is_distance = digits[2] or not ahead or (line.stops.at(2) and not line.names.at(line.known.zones, 1))
        if not (is_distance or has_unit_word):
            return None
        metres = float(digits[1].replace(",", "."))
    elif has_unit_word and tokens.at_count(ahead):
        # A count that is not a word has too many digits, and is refused below.
        metres = float(NUMBERS.get(tokens.word(ahead), MAX_NUMBER + 1))
    else:
        return None
    read_value(schema.COUNT, int(metres))
    tokens.skip(ahead + 1)
    if has_unit_word:
        tokens.skip()
    return metres


def _take_destination(line: Line) -> str:
    """Take a zone, or someone whose zone is meant. With no map any label will do, and the log says if it is new."""
    tokens = line.tokens
    zones = line.known.zones
    tokens.skip(line.names.zone_word_length(zones))
    combatants_zone = _take_zone_of_combatant(line)
    if combatants_zone:
        return combatants_zone
    if line.state.scenario.zone:
        return take_zone(line)
    word = tokens.word()
    if word in ("cover", "укрытие") and line.text.at_boundary(1) and not line.names.at(zones):
        raise Malformed(_("Taking cover is a command of its own. Move first, and then take cover."))
    is_idiom = word in CHARGES | MANOEUVRES and (line.command.is_sentence or not word.isascii())
    if is_idiom and not line.names.at(zones):
        reason = _("Expected {what}, but “{word}” reads as something else. If it is meant, put it in quotes.")
        raise Malformed(reason.format(what=_("a zone"), word=tokens.bare()))
    zone = line.text.take_known_or_new(zones, _("a zone"))
    if zone.key is None:
        return zone.text
    return zones.shown[zone.key]


def _take_zone_of_combatant(line: Line) -> str | None:
    """Take the name of a combatant who is in some zone, and return that zone."""
    if not line.tokens.bare() or line.names.at_start(line.known.zones):
        return None
    start = line.tokens.position
    who = line.text.take_known(line.known.combatants)
    if who is not None and line.state[who].sheet.zone:
        return line.state[who].sheet.zone
    line.tokens.position = start
    return None


@writer(c.Move)
def _write_move(out: LineWriter, move: c.Move) -> None:
    out.verb("move")
    if move.metres is not None:
        metres = f"{move.metres:.9f}".rstrip("0").rstrip(".")
        out.put(metres).in_sentence(metres.replace(".", ",") + " м")
    if move.zone is not None:
        out.keyword("to", "в/на accs").zone(move.zone)
    if move.taking is not None:
        out.keyword("with", "с ablt").name(move.taking)
