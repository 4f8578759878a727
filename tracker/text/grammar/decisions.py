"""Read and write a yes or no, and the decisions that may open a line: “answering Mira: no, attack Mira”."""

from tracker.fight.commands import Decision, Defence
from tracker.fight.schema import keywords
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.vocabulary.command_keywords import YES_OR_NO
from tracker.text.grammar.vocabulary.fight_names import skill_names
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import _


def take_yes_or_no(line: Line) -> bool | None:
    word = YES_OR_NO.get(line.tokens.bare())
    if word is None:
        return None
    line.tokens.skip()
    return word == "yes"


def write_yes_or_no(out: LineWriter, is_yes: bool) -> None:
    out.word(YES_OR_NO, "yes" if is_yes else "no")


def _take_decision(line: Line) -> Decision:
    who = line.who.take_one()
    line.tokens.take_mark(":")
    reacts = take_yes_or_no(line)
    if reacts is not None:
        return Decision(who, reacts)
    kind = line.tokens.take_one_of(keywords.DEFENCE)
    if kind is None:
        raise line.tokens.missing(_("yes, no or a defence"))
    using = None
    if kind == "counter" and not line.stops.at():
        using = line.names.take_one(line.known.weapons, _("a weapon"), line.state[who].sheet.arsenal)
    elif kind != "undefended" and not line.stops.at():
        skills = skill_names(line.state, (who,))
        skill = line.text.take_known_or_new(skills, _("a skill"), may_be_gear=False)
        using = skill.key or keywords.skill_key(skill.text)
    return Decision(who, defence=Defence(kind, using), force=line.tokens.take_keyword("force"))


def take_decisions(line: Line) -> None:
    """Take the decisions that stand before a command, into its clauses."""
    tokens = line.tokens
    if not tokens.at_keyword("answering") or line.names.at(line.known.combatants):
        return
    usual_stops = set(line.stops.words)
    line.stops.add("force")
    line.stops.words.update((",", ":"))
    decisions = []
    while tokens.at_keyword("answering"):
        tokens.skip()
        decisions.append(_take_decision(line))
        if not tokens.take_mark(","):
            raise tokens.missing(_("a comma, and then the command"))
    line.stops.words = usual_stops
    line.command.clauses["decisions"] = tuple(decisions)


def write_decisions(out: LineWriter, decisions: tuple[Decision, ...]) -> None:
    for decision in decisions:
        out.keyword("answering").name(decision.who).colon()
        defence = decision.defence
        if defence is None:
            write_yes_or_no(out, decision.reacts)
        elif defence.kind == "counter":
            out.word(keywords.DEFENCE, defence.kind).weapon(defence.using)
        else:
            out.word(keywords.DEFENCE, defence.kind).skill(defence.using)
        if decision.force:
            out.keyword("force")
        out.comma()
