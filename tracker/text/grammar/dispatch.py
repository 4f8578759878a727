"""Read or write a whole command: find its verb, call that verb's function, and deal with the closing clauses."""

from contextlib import suppress

from msgspec.structs import replace

from tracker.errors import Malformed
from tracker.fight.commands import Command
from tracker.text.grammar.decisions import take_decisions, write_decisions
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.registry import VERBS, WRITERS, verb_words
from tracker.text.grammar.sentences.opening import read_opening
from tracker.text.grammar.sentences.subject import apply_opening, record_doer
from tracker.text.grammar.vocabulary.small_words import ABOUT, TOWARDS
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import _
from tracker.text.language.translation import local_word


def read_command(line: Line, only_play: bool = False) -> Command:
    """Read the whole line. `only_play` is for a line inside another command, where `undo` and the like may not be."""
    tokens = line.tokens
    verbs = verb_words()
    take_decisions(line)
    # `force` may come first, since a command that takes the rest of the line has no other place for it.
    if tokens.at_keyword("force"):
        tokens.skip()
        line.command.clauses["force"] = True
    tokens.expect(lambda: (local_word(verbs, name) for name in verbs if VERBS[name].is_play or not only_play))
    if tokens.at_end() and (only_play or tokens.position):
        raise tokens.missing(_("a command"))
    start = tokens.position
    leading_clauses = dict(line.command.clauses)
    try:
        return _read_from_opening(line, only_play, actor_first=False)
    except Malformed:
        # A name may begin with a verb's word, as “Fear Lord” does. Then the line is tried again, as a sentence.
        tokens.position = start
        if verbs.get(tokens.bare()) is None or not line.names.at(line.known.combatants):
            raise
        retry = Line(tokens.source, line.state, line.history)
        retry.tokens.position = start
        retry.command.clauses = leading_clauses
        retry.command.may_be_empty = line.command.may_be_empty
        with suppress(Malformed):
            command = _read_from_opening(retry, only_play, actor_first=True)
            line.closing.dice = retry.closing.dice
            line.closing.dice_start = retry.closing.dice_start
            return command
        raise


def _read_from_opening(line: Line, only_play: bool, actor_first: bool) -> Command:
    first_word = line.tokens.bare()
    apply_opening(line, read_opening(line, actor_first))
    verb = VERBS[line.command.verb]
    if only_play and not verb.is_play:
        # The error then shows the outer verb's usage.
        line.command.verb = ""
        raise Malformed(_("“{word}” cannot stand inside another command. Give it by itself.").format(word=first_word))
    takes_by = "by" in verb.clauses
    line.closing.allowed = verb.clauses
    line.command.prepositions = TOWARDS if takes_by else TOWARDS | ABOUT
    line.stops.add(*verb.clauses, "force", "dice")
    record_doer(line, takes_by)
    command = verb.parse(line)
    line.closing.take()
    if not line.tokens.at_end():
        raise _leftover_error(line)
    if line.command.subject or (line.command.repeats and verb.name != "attack"):
        raise Malformed(_("Only one can act in a command. Give each its own."))
    # Again, since a `by` clause may have named someone else.
    record_doer(line, takes_by)
    if not line.command.clauses:
        return command
    return replace(command, **line.command.clauses)


def _leftover_error(line: Line) -> Malformed:
    reason = line.tokens.describe_unexpected()
    if line.who.at_next_deed() or line.who.at_next_deed(-1):
        reason += " " + _("Give one command at a time.")
    elif line.tokens.position == line.text.last_label_end:
        reason += " " + _("If it is part of the text before it, put all that text in quotes.")
    return Malformed(reason)


def write_command(out: LineWriter, command: Command) -> None:
    write_decisions(out, command.decisions)
    start = len(out.pieces)
    out.groups = command.groups
    WRITERS[type(command)](out, command)
    # The writer gave the verb by its English name.
    name = out.pieces[start].text
    out.pieces[start] = out.pieces[start]._replace(text=local_word(verb_words(), name))
    if out.is_closed:
        if command.force:
            # Nothing can follow, so it goes before the verb.
            out.keyword("force")
            out.pieces.insert(start, out.pieces.pop())
        return
    if "mod" in VERBS[name].clauses:
        out.modifier("mod", command.mod)
    if "by" in VERBS[name].clauses:
        out.by(command.by)
    if command.force:
        out.keyword("force")
    out.given(command.given)
