"""The verbs that work on the fight's history and on what is waiting."""

from contextlib import suppress
from itertools import zip_longest

from msgspec.structs import replace

from tracker.dice import Called
from tracker.errors import CommandError, Malformed
from tracker.fight.commands import Command, Defence, Who
from tracker.fight.history import History
from tracker.fight.kinds import RollKind
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Number
from tracker.fight.session_commands import Answer, Auto, Cancel, Correct, Drop, Insert, Plan, Redo, Reroll, Undo
from tracker.fight.spelling import nearest
from tracker.fight.state import State
from tracker.text.grammar.cursor import local_keyword
from tracker.text.grammar.line import Line, take_dice
from tracker.text.grammar.registry import bare_verb, read_command, verb, verb_words, write_command, writer
from tracker.text.grammar.verbs.attacks import read_defence, write_defence
from tracker.text.grammar.vocabulary.small_words import AND, ROLLED
from tracker.text.grammar.vocabulary.verb_phrases import DIE_LABELS
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _
from tracker.text.language.translation import local_word, translated

_MOST_STEPS = 1_000_000_000

bare_verb(Undo, "undo", "отменить, отмена", N_("undo"), N_("Undo the last command"), is_play=False)
bare_verb(Redo, "redo", "вернуть", N_("redo"), N_("Redo what was undone"), is_play=False)
bare_verb(Reroll, "reroll", "перебросить, переброс", N_("reroll"), N_("Roll the last command again"), is_play=False)


def _step(line: Line) -> int:
    step = line.number(Number(1 if line.history is None else -_MOST_STEPS, _MOST_STEPS))
    if line.history is not None and not 1 <= step <= len(line.history.steps):
        if not line.history.steps:
            raise CommandError("no-such-step", _("No command has been given yet, so there is none to change."))
        reason = _("There is no command {number}. Give a number from 1 to {last}.")
        raise CommandError("no-such-step", reason.format(number=step, last=len(line.history.steps)))
    return step


def _state_before(step: int, state: State, history: History | None) -> State:
    if history is not None and 1 <= step <= len(history.steps):
        return history.state_after(step - 1)
    return state


def _added_by(step: int, history: History | None) -> list[str]:
    if history is None or not 1 <= step <= len(history.steps):
        return []
    return [one.name for one in history.state_after(step).roster[len(history.state_after(step - 1).roster) :]]


@verb(
    "correct",
    "исправить, поправить",
    N_("correct N LINE · correct N rolled NAME DICE"),
    N_("Correct an earlier command"),
    is_play=False,
)
def _correct(line: Line) -> Command:
    step = _step(line)
    line.expect(lambda: map(local_keyword, ("rolled", "dice")))
    only_dice = line.at_keyword("rolled") or line.at_keyword("dice")
    inner = line.remainder(_state_before(step, line.state, line.history))
    if not only_dice:
        return Correct(step, read_command(inner, only_play=True))
    line.dice_start = len(line.line) - len(inner.line)
    inner.newcomers = lambda: _added_by(step, line.history)
    inner.more()
    given = inner.clauses["given"]
    line.dice = inner.dice
    if not (given.in_order or given.by_roller):
        raise inner.lacks(_("a face, =total or ? (dice come last)"))
    return Correct(step, given=given)


@verb("insert", "вставить", N_("insert N LINE"), N_("Put a command before an earlier one"), is_play=False)
def _insert(line: Line) -> Command:
    step = _step(line)
    return Insert(step, read_command(line.remainder(_state_before(step, line.state, line.history)), only_play=True))


@writer(Correct, Insert)
def _write_correction(out: LineWriter, correction: Correct | Insert) -> None:
    out.verb("correct" if isinstance(correction, Correct) else "insert").number(correction.step)
    out.state = _state_before(correction.step, out.state, out.history)
    if correction.command is None:
        out.newcomers = _added_by(correction.step, out.history)
        out.given(correction.given)
    else:
        write_command(out, correction.command)
    out.close()


@verb("drop", "вычеркнуть", N_("drop N"), N_("Take out an earlier command"), is_play=False)
def _drop(line: Line) -> Command:
    return Drop(_step(line))


@writer(Drop)
def _write_drop(out: LineWriter, drop: Drop) -> None:
    out.verb("drop").number(drop.step)


@verb("plan", "план, запланировать", N_("plan NAME LINE"), N_("Keep a command for someone's turn"), is_play=False)
def _plan(line: Line) -> Command:
    who = line.someone()
    line.mark(":")
    inner = line.remainder(replace(line.state, active=who))
    inner.may_be_empty = True
    return Plan(who, read_command(inner, only_play=True))


@writer(Plan)
def _write_plan(out: LineWriter, plan: Plan) -> None:
    write_command(out.verb("plan").name(plan.who).colon(), plan.command)
    out.close()


@verb("auto", "авто, автоход", N_("auto [all] [at WHO]"), N_("Let tactics play this turn"), is_play=False)
def _auto(line: Line) -> Command:
    goes_on = False
    targets: Who = ()
    for _option in line.options():
        if not goes_on and line.keyword("all"):
            goes_on = True
        elif not (targets or "groups" in line.clauses) and line.keyword("at"):
            targets = line.who("targets")
    return Auto(targets, goes_on)


@writer(Auto)
def _write_auto(out: LineWriter, auto: Auto) -> None:
    out.verb("auto")
    if auto.goes_on:
        out.keyword("all")
    if auto.targets or auto.groups:
        out.keyword("at", "по datv").who(auto.targets, "targets")


def _asked(line: Line) -> tuple[int, ...]:
    """Whose skills and weapons a defence means: the one named further on, or else the one who is asked first."""
    start = line.place
    for place in range(start, len(line.tokens)):
        if line.at_keyword("for", place - start) or line.word(place - start) == "за":
            ahead = Line(line.line[line.tokens[place].end :], line.state)
            ahead.stops = line.stops
            with suppress(CommandError):
                return (ahead.someone_before_dice(line.everyone),)
            break
    question = line.history and line.history.agenda.question
    # One who joins is asked for initiative before it is on the roster.
    if question and question.who < len(line.state.roster):
        return (question.who,)
    return ()


def _answered_defence(line: Line, who: int | None) -> Defence | None:
    defence = read_defence(line, _asked(line) if who is None else (who,))
    if defence is not None and not (line.at_stop() or line.at_die()) and (match := line.match(line.everyone)):
        name = line.everyone.shown[match.found[0]]
        raise Malformed(_("“{name}” is a combatant, not a skill. Put “for” before it.").format(name=name))
    return defence


@verb(
    "answer",
    "ответ, ответить",
    N_("answer [for NAME] [DEFENCE] [DICE] [rest]"),
    N_("Answer what is waiting"),
    is_play=False,
)
def _answer(line: Line) -> Command:
    line.stop_at("for", "rest", "rolled")
    line.stops_at_dice = True
    who = line.someone() if line.subject else None
    defence = None
    rest = False
    dice: list[Called | None] = []
    kinds: list[RollKind | None] = []
    line.stops |= {",", ":", *ROLLED}
    while True:
        if line.peek(1) is not None and line.phrase(",", ":", "—"):
            continue
        line.place += line.word() in ROLLED and line.at_die(1)
        if who is None and (line.keyword("for") or line.phrase("за")):
            who = line.someone_before_dice(line.everyone)
        elif kind := _die_label(line):
            labelled = take_dice(line)
            kinds += [*[None] * (len(dice) - len(kinds)), *[kind] * len(labelled)]
            dice += labelled
        elif defence is None and not dice and (defence := _answered_defence(line, who)):
            continue
        elif not dice and (line.at_die() or (line.at_keyword("dice") and line.keyword("dice"))):
            dice = take_dice(line)
            if not dice:
                raise line.lacks(_("a face, =total or ? (dice come last)"))
        elif line.keyword("rest"):
            rest = True
        elif line.keyword("force"):
            line.clauses["force"] = True
        elif line.peek() is None:
            break
        elif who is None and not (defence or dice or rest or line.at_stop()):
            who = _answerer(line)
        else:
            raise Malformed(_("“{word}” makes no sense here.").format(word=line.tokens[line.place].text[:40]))
    if not (defence or dice or rest):
        raise line.lacks(_("a defence, a die or ?"))
    return Answer(defence, tuple(dice), who, rest, tuple(kinds))


def _die_label(line: Line) -> RollKind | None:
    """Takes «урон» in «урон 9», «и на урон: 9»."""
    ahead = int(line.word() in AND)
    ahead += line.word(ahead) in ("на", "for")
    kind = DIE_LABELS.get(line.bare(ahead))
    end = ahead + 1 + (line.bare(ahead + 1) in (":", "—"))
    if kind is None or not line.at_die(end) or line.at_name(line.everyone, ahead):
        return None
    line.place += end
    return kind


def _answerer(line: Line) -> int:
    """A name with no `for` before it. A word that is none is more likely a slip for a defence."""
    word = line.bare()
    try:
        return line.someone_before_dice(line.everyone)
    except Malformed:
        if nearest(word, keywords.DEFENCE.forms()):
            raise Malformed(
                _("“{word}” is not {what} here. {hint}").format(
                    word=word, what=_("a defence"), hint=translated(keywords.DEFENCE.suggest(word))
                )
            ) from None
        raise


@writer(Answer)
def _write_answer(out: LineWriter, answer: Answer) -> None:
    out.verb("answer")
    if answer.who is not None:
        out.keyword("for", "за accs").name(answer.who)
    write_defence(out, answer.defence)
    for die, kind in zip_longest(answer.dice, answer.kinds):
        if kind is not None and out.pieces[-1].text.isalpha() and answer.defence:
            # Or the label would be read as the defence's skill.
            out.comma()
        out.word(DIE_LABELS, kind).dice([die])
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
    line.expect(lambda: [local_word(verb_words(), "plan")])
    if verb_words().get(line.bare()) == "plan":
        line.place += 1
        return Cancel(planned_for=line.someone())
    if line.at_number():
        return Cancel(line.number(Number(1, _MOST_STEPS)))
    return Cancel()


@writer(Cancel)
def _write_cancel(out: LineWriter, cancel: Cancel) -> None:
    out.verb("cancel")
    if cancel.planned_for is not None:
        out.word(verb_words(), "plan").then("gent").name(cancel.planned_for)
    elif cancel.place != 1:
        out.number(cancel.place)
