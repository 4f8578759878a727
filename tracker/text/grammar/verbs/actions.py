"""What a combatant does in its turn, attacks aside."""

import re

from tracker.errors import Malformed
from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.kinds import MAX_NAME, MAX_NUMBER
from tracker.fight.spelling import nearest, plain
from tracker.text.grammar.cursor import METRES, read_value
from tracker.text.grammar.line import Line
from tracker.text.grammar.registry import bare_verb, text_verb, verb, writer
from tracker.text.grammar.vocabulary.small_words import (
    ARTICLES,
    BEHIND,
    CHARGES,
    DIRECTIONS,
    MANOEUVRES,
    NUMBERS,
    TOWARDS,
)
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _
from tracker.text.language.word_forms import is_statement, name_in


@verb("move", "идти, перемещение, движение, бежать", N_("move [METRES] [to ZONE] [with NAME]"), N_("Move"), "by")
def _move(line: Line) -> c.Command:
    if line.state.scenario.zone or _takes_someone(line):
        line.stop_at("with")
    metres = zone = taking = None
    for _option in line.options():
        if metres is None and (metres := _metres(line)) is not None:
            continue
        if zone is None and (_leaves_own_zone(line) or _is_direction(line)):
            continue
        if zone is None and (line.keyword("to") or line.phrase("into", "onto", "towards", "toward", "ко")):
            zone = _destination(line)
        elif taking is None and line.keyword("with"):
            line.stop_at("to")
            taking = line.someone()
    return c.Move(metres, zone, taking)


def _leaves_own_zone(line: Line) -> bool:
    """Takes «из подвала», if that is where it is."""
    ahead = line.at_phrase("from", "out of", "из", "с", "со")
    ahead += bool(ahead) and line.word(ahead) in ARTICLES
    match = line.match(line.places("zone"), ahead) if ahead else None
    if match is None or line.actor is None or line.at_name(line.everyone, ahead):
        return False
    if plain(line.actor.sheet.zone or "") not in match.found:
        raise Malformed(_("{name} is not there. Say only where to go.").format(name=line.actor.noun))
    line.place += ahead + match.length
    return True


def _is_direction(line: Line) -> bool:
    """Takes the “up” of “up to the loft”."""
    return line.word(1) in TOWARDS and line.phrase(*DIRECTIONS)


def _metres(line: Line) -> float | None:
    ahead = int(line.word() == "на")
    found = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]{1,9})?)([mм]?)", plain(line.bare(ahead)))
    has_unit = line.word(ahead + 1) in METRES
    # «на 2 этаж» is a zone.
    is_bare = found and (found[2] or not ahead or (line.at_stop(2) and not line.at_name(line.places("zone"), 1)))
    if not (is_bare or (has_unit and (found or line.at_count(ahead)))):
        return None
    metres = float(found[1] if found else NUMBERS.get(line.word(ahead), MAX_NUMBER + 1))
    read_value(schema.COUNT, int(metres))
    line.place += ahead + 1 + has_unit
    return metres


def _takes_someone(line: Line) -> bool:
    """A free label may have the word in it: “room with a view”."""
    names = line.everyone
    return any(
        line.at_name(names, ahead + 1) or nearest(line.bare(ahead + 1), names.shown.values())
        for ahead in range(min(len(line.tokens) - line.place, MAX_NAME))
        if line.at_keyword("with", ahead)
    )


def _destination(line: Line) -> str:
    """With no map any label will do, and the log says when it is a new one. To go to someone is to go to its zone."""
    zones = line.places("zone")
    start = line.place
    if line.bare() and not line.at_start_of(zones) and (who := line.known(line.everyone)) is not None:
        zone = line.state[who].sheet.zone
        if zone:
            return zone
        line.place = start
    if line.state.scenario.zone:
        return line.zone()
    if line.word() in ("cover", "укрытие") and line.at_text_end(1) and not line.at_name(zones):
        raise Malformed(_("Taking cover is a command of its own. Move first, and then take cover."))
    is_idiom = line.word() in CHARGES | MANOEUVRES and (line.is_sentence or not line.word().isascii())
    if is_idiom and not line.at_name(zones):
        reason = _("Expected {what}, but “{word}” reads as something else. If it is meant, put it in quotes.")
        raise Malformed(reason.format(what=_("a zone"), word=line.bare()))
    known = line.known_or_new(zones, _("a zone"))
    return line.last_text if known is None else zones.shown[known]


@writer(c.Move)
def _write_move(out: LineWriter, move: c.Move) -> None:
    out.verb("move")
    if move.metres is not None:
        metres = f"{move.metres:.9f}".rstrip("0").rstrip(".")
        out.put(metres).said(f"{metres} м")
    if move.zone is not None:
        out.keyword("to", "в/на accs").zone(move.zone)
    if move.taking is not None:
        out.keyword("with", "с ablt").name(move.taking)


@verb("act", "действие, действовать", N_("act TEXT"), N_("Spend an action on anything else"), "by")
def _act(line: Line) -> c.Command:
    line.place += line.bare() == ":" and line.is_sentence
    return c.Act(line.rest() if line.bare() else line.text(_("some text")))


@writer(c.Act)
def _write_act(out: LineWriter, act: c.Act) -> None:
    out.verb("act").prose(act.text)


@verb("reload", "перезарядить, перезарядка", N_("reload [WEAPON]"), N_("Reload"), "by")
def _reload(line: Line) -> c.Command:
    line.expect_names(line.weapons.shown.values)
    if line.at_stop() or line.phrase("оружие"):
        return c.Reload()
    weapons = line.candidates(line.weapons, _("a weapon"), line.arsenal)
    line.more()
    return c.Reload(line.weapons.only(weapons, line.arsenal))


@writer(c.Reload)
def _write_reload(out: LineWriter, reload: c.Reload) -> None:
    out.verb("reload").weapon(reload.weapon)


bare_verb(c.Ready, "ready", "наготове, приготовиться", N_("ready"), N_("Ready an action for later"), "by")
text_verb(c.Say, "say", "сказать", N_("say TEXT"), N_("Say something"))


@verb("cover", "укрытие, укрыться", N_("cover WHO"), N_("Take cover"))
def _cover(line: Line) -> c.Command:
    # “move to cover by Boris”.
    if not (line.subject or _at_shelter(line)) and line.at_keyword("by") and line.at_name(line.everyone, 1):
        line.place += 1
    is_sheltered = _at_shelter(line)
    who = line.who_or_actor(is_unsaid=is_sheltered)
    if is_sheltered or _at_shelter(line):
        line.place += 1
        line.place += line.word() in ARTICLES
        if line.named(line.everyone) is None:
            line.label(_("some text"), as_typed=True)
    return c.Cover(who, True)


def _at_shelter(line: Line) -> bool:
    """The rules do not ask what one hides behind. With nobody hiding, «за Бориса» is for him."""
    if line.word() not in BEHIND or not (line.is_sentence or line.subject):
        return False
    match = line.match(line.everyone, 1)
    if match is None or line.word() != "за" or line.subject or is_statement(line.word(-1)):
        return True
    sheet = line.state[match.found[0]].sheet
    return plain(line.bare(1)) in {*plain(name_in(sheet, "ablt")).split()} - {*plain(sheet.name).split()}


verb("uncover", "выйти, раскрыться", N_("uncover WHO"), N_("Leave cover"))(
    lambda line: c.Cover(line.who_or_actor(), False)
)


@writer(c.Cover)
def _write_cover(out: LineWriter, cover: c.Cover) -> None:
    out.verb("cover" if cover.taken else "uncover").who(cover.who)


@verb("delay", "отложить", N_("delay after NAME"), N_("Delay the turn"))
def _delay(line: Line) -> c.Command:
    line.phrase("until", "до")
    line.keyword("after")
    line.phrase("хода")
    return c.Delay(line.someone())


@writer(c.Delay)
def _write_delay(out: LineWriter, delay: c.Delay) -> None:
    out.verb("delay").keyword("after", "после gent").name(delay.after)
