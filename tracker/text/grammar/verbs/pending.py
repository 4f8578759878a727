"""The verbs for what has yet to happen: plans, automatic turns, and the questions and commands that wait."""

from itertools import groupby, zip_longest

from msgspec.structs import replace

from tracker.fight.commands import Command, Who
from tracker.fight.schema.readers import Number
from tracker.fight.session_commands import Answer, Auto, Cancel, Plan, Volley
from tracker.text.grammar.decisions import write_yes_or_no
from tracker.text.grammar.dispatch import read_command, write_command
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.registry import verb, verb_words, writer
from tracker.text.grammar.verbs.answer_reader import AnswerReader
from tracker.text.grammar.verbs.corrections import MOST_STEPS
from tracker.text.grammar.verbs.defences import write_defence
from tracker.text.grammar.vocabulary.command_keywords import YES_OR_NO
from tracker.text.grammar.vocabulary.verb_phrases import DIE_LABELS
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_
from tracker.text.language.translation import local_word


@verb("plan", "план, запланировать", N_("plan NAME LINE"), N_("Keep a command for someone's turn"), is_play=False)
def _plan(line: Line) -> Command:
    who = line.who.take_one()
    line.tokens.take_mark(":")
    inner = line.take_inner_line(replace(line.state, active=who))
    inner.command.may_be_empty = True
    return Plan(who, read_command(inner, only_play=True))


@writer(Plan)
def _write_plan(out: LineWriter, plan: Plan) -> None:
    out.verb("plan").name(plan.who).sentence_colon()
    write_command(out, plan.command)
    out.close()


@verb("auto", "авто, автоход", N_("auto [all] [at WHO]"), N_("Let tactics play this turn"), is_play=False)
def _auto(line: Line) -> Command:
    goes_on = False
    targets: Who = ()
    for _option in line.closing.between_options():
        if not goes_on and line.tokens.take_keyword("all"):
            goes_on = True
        elif not (targets or line.command.has_groups) and line.tokens.take_keyword("at"):
            targets = line.who.take_list("targets")
    return Auto(targets, goes_on)


@writer(Auto)
def _write_auto(out: LineWriter, auto: Auto) -> None:
    out.verb("auto")
    if auto.goes_on:
        out.keyword("all")
    if auto.targets or auto.groups:
        out.keyword("at", "по datv").who(auto.targets, "targets")


@verb("volley", "залп", N_("volley [at WHO]"), N_("Play up to a player's turn, asking each player once"), is_play=False)
def _volley(line: Line) -> Command:
    targets: Who = ()
    for _option in line.closing.between_options():
        if not (targets or line.command.has_groups) and line.tokens.take_keyword("at"):
            targets = line.who.take_list("targets")
    return Volley(targets)


@writer(Volley)
def _write_volley(out: LineWriter, volley: Volley) -> None:
    out.verb("volley")
    if volley.targets or volley.groups:
        out.keyword("at", "по datv").who(volley.targets, "targets")


@verb(
    "answer",
    "ответ, ответить",
    N_("answer [for NAME] [DEFENCE|yes|no] [DICE] [rest]"),
    N_("Answer what is waiting"),
    is_play=False,
)
def _answer(line: Line) -> Command:
    line.stops.add("for", "rest", "rolled", YES_OR_NO)
    line.stops.includes_dice = True
    return AnswerReader(line).read()


@writer(Answer)
def _write_answer(out: LineWriter, answer: Answer) -> None:
    out.verb("answer")
    if answer.who is not None:
        out.keyword("for", "за accs").name(answer.who)
    if answer.reacts is not None:
        write_yes_or_no(out, answer.reacts)
    write_defence(out, answer.defence)
    dice = list(zip_longest(answer.dice, answer.kinds))
    # Dice with no label are the first defence's own.
    while dice and dice[0][1] is None:
        out.dice([dice.pop(0)[0]])
    for defence, count in zip_longest(answer.later_defences, answer.later_dice, fillvalue=None):
        out.comma()
        write_defence(out, defence)
        out.dice([dice.pop(0)[0] for _die in range(count or 0)])
    if answer.rest_defence:
        if answer.defence:
            out.comma()
        out.keyword("rest")
        write_defence(out, answer.rest_defence)
    for kind, of_kind in groupby(dice, key=lambda named: named[1]):
        if answer.defence or answer.rest_defence:
            # Or the label could be read as the defence's skill.
            out.comma()
        out.word(DIE_LABELS, kind).dice(die for die, _kind in of_kind)
    if answer.rest:
        out.keyword("rest")


@verb(
    "cancel",
    "отбой, сбросить",
    N_("cancel [N] · cancel plan NAME"),
    N_("Drop a command that waits, or a plan"),
    is_play=False,
)
def _cancel(line: Line) -> Command:
    tokens = line.tokens
    tokens.expect(lambda: [local_word(verb_words(), "plan")])
    if verb_words().get(tokens.bare()) == "plan":
        tokens.skip()
        return Cancel(planned_for=line.who.take_one())
    if tokens.at_number():
        return Cancel(tokens.take_number(Number(1, MOST_STEPS)))
    return Cancel()


@writer(Cancel)
def _write_cancel(out: LineWriter, cancel: Cancel) -> None:
    out.verb("cancel")
    if cancel.planned_for is not None:
        out.word(verb_words(), "plan").next_case("gent").name(cancel.planned_for)
    elif cancel.place != 1:
        out.number(cancel.place)
