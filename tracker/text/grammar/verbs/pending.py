"""The verbs for what has yet to happen: plans, automatic turns, and the questions and commands that wait."""

from contextlib import suppress
from itertools import zip_longest

from msgspec.structs import replace

from tracker.dice import Called
from tracker.errors import CommandError, Malformed
from tracker.fight.commands import Command, Defence, Who
from tracker.fight.kinds import RollKind
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Number
from tracker.fight.session_commands import Answer, Auto, Cancel, Plan, Volley
from tracker.fight.spelling import nearest
from tracker.text.grammar.dispatch import read_command, write_command
from tracker.text.grammar.reading.dice import missing_die, take_dice
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.registry import verb, verb_words, writer
from tracker.text.grammar.verbs.corrections import MOST_STEPS
from tracker.text.grammar.verbs.defences import take_defence, write_defence
from tracker.text.grammar.vocabulary.small_words import AND, ROLLED
from tracker.text.grammar.vocabulary.verb_phrases import DIE_LABELS
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _
from tracker.text.language.translation import local_word, translated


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
    N_("answer [for NAME] [DEFENCE] [DICE] [rest]"),
    N_("Answer what is waiting"),
    is_play=False,
)
def _answer(line: Line) -> Command:
    line.stops.add("for", "rest", "rolled")
    line.stops.includes_dice = True
    return _AnswerReader(line).read()


class _AnswerReader:
    """Collects the parts of one answer, which may come in any order."""

    def __init__(self, line: Line) -> None:
        self.line = line
        self.who: int | None = None
        self.defence: Defence | None = None
        # A volley takes one for each attack.
        self.later_defences: list[Defence] = []
        self.dice: list[Called | None] = []
        # What each die is for, up to the last one that has a label.
        self.kinds: list[RollKind | None] = []
        # The line has the keyword `rest`.
        self.rest = False

    def read(self) -> Answer:
        line = self.line
        if line.command.subject:
            self.who = line.who.take_one()
        line.stops.words.update((",", ":", *ROLLED))
        while True:
            if self._take_part():
                continue
            if line.tokens.at_end():
                break
            if self.who is not None or self._has_content() or line.stops.at():
                raise Malformed(line.tokens.describe_unexpected())
            self.who = _take_unannounced_answerer(line)
        if not self._has_content():
            raise line.tokens.missing(_("a defence, a die or ?"))
        return Answer(
            self.defence, tuple(self.dice), self.who, self.rest, tuple(self.kinds), tuple(self.later_defences)
        )

    def _has_content(self) -> bool:
        return bool(self.defence or self.dice or self.rest)

    def _take_part(self) -> bool:
        line = self.line
        tokens = line.tokens
        if not tokens.at_end(1) and tokens.take_phrase(",", ":", "—"):
            return True
        if tokens.word() in ROLLED and tokens.at_die(1):
            tokens.skip()
        if self.who is None and (tokens.take_keyword("for") or tokens.take_phrase("за")):
            self.who = line.who.take_one_before_dice(line.known.combatants)
            return True
        if self._take_labelled_dice() or self._take_defence() or self._take_unlabelled_dice():
            return True
        if tokens.take_keyword("rest"):
            self.rest = True
            return True
        if tokens.take_keyword("force"):
            line.command.clauses["force"] = True
            return True
        return False

    def _take_labelled_dice(self) -> bool:
        kind = _take_die_label(self.line)
        if kind is None:
            return False
        self._take_dice_of(kind)
        return True

    def _take_dice_of(self, kind: RollKind) -> None:
        labelled = take_dice(self.line.tokens)
        unlabelled_count = len(self.dice) - len(self.kinds)
        self.kinds += [None] * unlabelled_count
        self.kinds += [kind] * len(labelled)
        self.dice += labelled

    def _take_unlabelled_dice(self) -> bool:
        tokens = self.line.tokens
        if self.dice:
            return False
        if tokens.at_keyword("dice"):
            tokens.skip()
        elif not tokens.at_die():
            return False
        self.dice = take_dice(tokens)
        if not self.dice:
            raise missing_die(tokens)
        return True

    def _take_defence(self) -> bool:
        line = self.line
        if self.defence is None and self.dice:
            return False
        defenders = _find_defender(line) if self.who is None else (self.who,)
        defence = take_defence(line, defenders)
        if defence is None:
            return False
        if self.defence is None:
            self.defence = defence
        else:
            self.later_defences.append(defence)
            if line.tokens.at_die():
                self._take_dice_of("damage" if defence.kind == "undefended" else "defence")
                return True
        if not (line.stops.at() or line.tokens.at_die()):
            match = line.names.find(line.known.combatants)
            if match:
                name = line.known.combatants.shown[match.found[0]]
                raise Malformed(_("“{name}” is a combatant, not a skill. Put “for” before it.").format(name=name))
        return True


def _find_defender(line: Line) -> Who:
    """Return whose skills and weapons a defence means: the one named further on, or else the one who is asked."""
    tokens = line.tokens
    for ahead in range(tokens.remaining()):
        if tokens.at_keyword("for", ahead) or tokens.word(ahead) == "за":
            after_for = line.copy_after(ahead)
            after_for.stops.words = line.stops.words
            with suppress(CommandError):
                return (after_for.who.take_one_before_dice(line.known.combatants),)
            break
    question = line.history.agenda.question if line.history else None
    # One who joins is asked for initiative before it is on the roster.
    if question and question.who < len(line.state.roster):
        return (question.who,)
    return ()


def _take_die_label(line: Line) -> RollKind | None:
    """Take all but the die in «урон 9» or «и на урон: 9»."""
    tokens = line.tokens
    label = tokens.offset_past(AND)
    label = tokens.offset_past(("на", "for"), label)
    kind = DIE_LABELS.get(tokens.bare(label))
    die = label + 1
    if tokens.bare(die) in (":", "—"):
        die += 1
    if kind is None or not tokens.at_die(die) or line.names.at(line.known.combatants, label):
        return None
    tokens.skip(die)
    return kind


def _take_unannounced_answerer(line: Line) -> int:
    """Take a name that has no `for` before it. A word that names nobody is more likely a mistyped defence."""
    word = line.tokens.bare()
    try:
        return line.who.take_one_before_dice(line.known.combatants)
    except Malformed:
        if not nearest(word, keywords.DEFENCE.forms()):
            raise
        hint = translated(keywords.DEFENCE.suggest(word))
        reason = _("“{word}” is not {what} here. {hint}").format(word=word, what=_("a defence"), hint=hint)
        raise Malformed(reason) from None


@writer(Answer)
def _write_answer(out: LineWriter, answer: Answer) -> None:
    out.verb("answer")
    if answer.who is not None:
        out.keyword("for", "за accs").name(answer.who)
    write_defence(out, answer.defence)
    dice = list(zip_longest(answer.dice, answer.kinds))
    # Dice with no label are the first defence's own.
    while dice and dice[0][1] is None:
        out.dice([dice.pop(0)[0]])
    for defence in answer.later_defences:
        out.comma()
        write_defence(out, defence)
    for die, kind in dice:
        if out.pieces[-1].text.isalpha() and answer.defence:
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
