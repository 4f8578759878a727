"""The verbs that change who is in the fight, and what their sheets say."""

from typing import Any

from tracker.fight import commands as c
from tracker.fight.spelling import Lexicon
from tracker.text.grammar.key_values.sheet_reader import read_sheet_changes
from tracker.text.grammar.key_values.sheet_writer import write_additions, write_sheet_changes
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.verbs.arguments import take_zone
from tracker.text.grammar.verbs.simple import who_verb
from tracker.text.grammar.verbs.weak_spots import take_spot_with
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _

_MAP: Lexicon[str] = Lexicon({"map": "карте"})
_ON_MAP = ("on map", "on the map", "на карте")

who_verb(c.Enter, "enter", "ввести, входит, войти", N_("enter WHO"), N_("Bring into the fight"))
who_verb(c.Leave, "leave", "вывести, уходит, уйти", N_("leave WHO"), N_("Take out of the fight"))
who_verb(c.Remove, "remove", "удалить, убрать", N_("remove WHO"), N_("Remove for good"))


@verb("set", "задать, изменить", N_("set WHO KEY=VALUE …"), N_("Edit a sheet"))
def _set(line: Line) -> c.Command:
    who = line.who.take_list()
    added: dict[str, Any] = {}
    changes = read_sheet_changes(line, who, is_new=False, added=added)
    if not changes and not added:
        raise line.tokens.missing(_("KEY=VALUE"))
    return c.Edit(who, changes, added)


@writer(c.Edit)
def _write_edit(out: LineWriter, edit: c.Edit) -> None:
    if edit.changes == {"hidden": True} and not edit.added:
        out.verb("hide").who(edit.who)
    elif edit.changes == {"hidden": False} and not edit.added:
        out.verb("reveal").who(edit.who)
    else:
        out.verb("set").who(edit.who)
        write_sheet_changes(out, edit.changes)
        write_additions(out, edit.added)


@verb("init", "инициатива, иниц, initiative", N_("init NAME N"), N_("Change initiative"))
def _init(line: Line) -> c.Command:
    tokens = line.tokens
    # The number is set aside first, or “init Guard 2” would be all name where there is a Guard 2.
    number = None
    if tokens.remaining() > 1 and tokens.items[-1].text[-1:].isdigit():
        number = tokens.items.pop()
    who = line.who.take_one()
    if number is not None:
        tokens.items.append(number)
    return c.SetInitiative(who, tokens.take_number())


@writer(c.SetInitiative)
def _write_init(out: LineWriter, command: c.SetInitiative) -> None:
    out.verb("init").name(command.who).number(command.initiative)


def _read_hiding(line: Line, hidden: bool) -> c.Command:
    """Read whom to hide or reveal, which zone if “on map” follows its name, or which of someone's weak spots."""
    tokens = line.tokens
    offsets = range(1, tokens.remaining())
    if not any(tokens.phrase_length(*_ON_MAP, ahead=ahead) for ahead in offsets):
        line.stops.add("spot")
        who = line.who.take_list()
        if len(who) == 1 and not line.command.has_groups and tokens.take_keyword("spot"):
            return c.HideSpot(who[0], take_spot_with(line, line.text.take_spot), hidden)
        return c.Edit(who, {"hidden": hidden})
    line.stops.add("on")
    zone = take_zone(line)
    if not tokens.take_phrase(*_ON_MAP):
        raise tokens.missing(_("“on map”"))
    return c.HideZone(zone, hidden)


@writer(c.HideZone)
def _write_hide_zone(out: LineWriter, command: c.HideZone) -> None:
    out.verb("hide" if command.hidden else "reveal").zone(command.zone).keyword("on").word(_MAP, "map")


@writer(c.HideSpot)
def _write_hide_spot(out: LineWriter, command: c.HideSpot) -> None:
    out.verb("hide" if command.hidden else "reveal").name(command.who).keyword("spot").text(command.spot)


@verb("hide", "скрыть, спрятать", N_("hide WHO | ZONE on map | NAME spot SPOT"), N_("Hide from the players"))
def _hide(line: Line) -> c.Command:
    return _read_hiding(line, hidden=True)


@verb("reveal", "показать, открыть", N_("reveal WHO | ZONE on map | NAME spot SPOT"), N_("Reveal to the players"))
def _reveal(line: Line) -> c.Command:
    return _read_hiding(line, hidden=False)
