"""The verb `stunt`, whose line holds another.

`by` and `mod` belong to the part that they stand in: before `then` to the stunt, after it to the consequence. `force`
and the dice cover both parts, so they are kept on the stunt wherever they were written.
"""

from msgspec.structs import replace

from tracker.dice import NONE_GIVEN
from tracker.errors import Malformed
from tracker.fight import commands as c
from tracker.fight.schema import keywords
from tracker.text.grammar.dispatch import read_command, write_command
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.registry import VERBS, verb, verb_words, writer
from tracker.text.grammar.verbs.called_rolls import take_aptitude
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.grammar.writing.quoting import Quoting
from tracker.text.language.i18n import N_, _

_Prose = c.Act | c.Say | c.Note | c.Complicate
# By themselves these take the rest of the line. In a stunt they must leave its dice alone.
_PROSE_VERBS: dict[str, type[_Prose]] = {"act": c.Act, "say": c.Say, "note": c.Note, "complicate": c.Complicate}


@verb(
    "stunt",
    "трюк",
    N_('stunt "TEXT" STAT [SKILL] [vs N] [then LINE]'),
    N_("Try a stunt"),
    "by mod",
)
def _stunt(line: Line) -> c.Command:
    tokens = line.tokens
    line.stops.add("vs", "then")
    if tokens.bare():
        raise Malformed(_("Put what is tried in quotes."))
    text = line.text.take(_("some text"))
    tokens.take_mark(",")
    actor = line.command.actor
    aptitude = take_aptitude(line, (actor.id,) if actor else ())
    line.closing.take()
    needs = None
    if tokens.take_keyword("vs") or tokens.take_phrase("со сложностью") or tokens.at_number():
        needs = tokens.take_number()
    line.closing.take()
    if not tokens.take_keyword("then"):
        return c.Stunt(text, aptitude, needs)
    return c.Stunt(text, aptitude, needs, _take_consequence(line))


def _take_consequence(line: Line) -> c.Command:
    """Read the rest of the line as if in the turn of the one who tries the stunt."""
    actor = line.command.actor
    line.tokens.take_mark(":")
    inner = line.take_inner_line(replace(line.state, active=actor.id if actor else None))
    inner.command.may_be_empty = line.command.may_be_empty
    _refuse_second_stunt(inner)
    consequence = _read_prose(inner) or read_command(inner, only_play=True)
    if consequence.force:
        line.command.clauses["force"] = True
    if consequence.decisions:
        line.command.clauses["decisions"] = (*line.command.clauses.get("decisions", ()), *consequence.decisions)
    if consequence.given != NONE_GIVEN:
        line.command.clauses["given"] = consequence.given
        line.closing.dice = inner.closing.dice
        line.closing.dice_start = len(line.tokens.source) - len(inner.tokens.source) + inner.closing.dice_start
    return replace(consequence, force=False, given=NONE_GIVEN, decisions=())


def _refuse_second_stunt(inner: Line) -> None:
    """Look ahead for one, since reading a long chain of them would run out of stack."""
    tokens = inner.tokens
    for ahead in range(tokens.remaining() - 1):
        if verb_words().get(tokens.bare(ahead)) == "stunt" and not tokens.bare(ahead + 1):
            raise Malformed(_("One stunt cannot hold another. Give each its own command."))


def _read_prose(inner: Line) -> c.Command | None:
    """Read a command that is only a text, which ends at a closing clause. Return None for any other."""
    tokens = inner.tokens
    start = 1 if tokens.at_keyword("force") else 0
    name = verb_words().get(tokens.bare(start))
    if name not in _PROSE_VERBS:
        return None
    inner.closing.take()
    tokens.skip()
    inner.command.verb = name
    inner.closing.allowed = VERBS[name].clauses
    inner.stops.add(*inner.closing.allowed, "force", "dice")
    text = inner.text.take(_("some text"))
    inner.closing.take()
    if not tokens.at_end():
        advice = _("If it is part of the text before it, put all that text in quotes.")
        raise Malformed(f"{tokens.describe_unexpected()} {advice}")
    return _PROSE_VERBS[name](text, **inner.command.clauses)


@writer(c.Stunt)
def _write_stunt(out: LineWriter, stunt: c.Stunt) -> None:
    out.verb("stunt").put(stunt.text, Quoting.QUOTED, Quoting.QUOTED)
    out.word(keywords.STAT, stunt.ability.stat).skill(stunt.ability.skill)
    out.number(stunt.needs, keyword="vs")
    if stunt.then is None:
        return
    out.modifier("mod", stunt.mod).by(stunt.by).keyword("then")
    if isinstance(stunt.then, _Prose):
        name = next(name for name, kind in _PROSE_VERBS.items() if isinstance(stunt.then, kind))
        out.word(verb_words(), name).put(stunt.then.text, Quoting.QUOTED, Quoting.QUOTED)
        out.by(stunt.then.by)
    else:
        write_command(out, stunt.then)
    out.given(stunt.given).close()
