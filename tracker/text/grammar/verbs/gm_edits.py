"""The verbs with which the GM rules who is down, dead or surrendered, and writes in the log."""

from tracker.fight import commands as c
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.verbs.simple import text_verb
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_

_VERB_FOR_CONDITION = {"down": "down", "ready": "up", "dead": "kill", "surrendered": "surrender"}


@verb("down", "выбыл, свалить, упал", N_("down WHO"), N_("Put down"))
def _down(line: Line) -> c.Command:
    return c.SetCondition(line.who.take_list(), "down")


@verb("up", "поднять, встал", N_("up WHO"), N_("Bring back into the fight"))
def _up(line: Line) -> c.Command:
    return c.SetCondition(line.who.take_list(), "ready")


@verb("kill", "убить", N_("kill WHO"), N_("Kill"))
def _kill(line: Line) -> c.Command:
    return c.SetCondition(line.who.take_list(), "dead")


@verb("surrender", "сдаться, сдаётся, сдаются", N_("surrender WHO"), N_("Surrender"))
def _surrender(line: Line) -> c.Command:
    return c.SetCondition(line.who.take_list(), "surrendered")


@writer(c.SetCondition)
def _write_condition(out: LineWriter, command: c.SetCondition) -> None:
    out.verb(_VERB_FOR_CONDITION[command.condition])
    if command.condition == "surrendered" and len(command.who) > 1 and not command.groups:
        out.in_sentence("сдаются")
    out.who(command.who)


text_verb(c.Complicate, "complicate", "осложнение, осложнить", N_("complicate TEXT"), N_("Note a complication"))
text_verb(c.Note, "note", "заметка", N_("note TEXT"), N_("Write a note for the GM"))
