"""Read an answer: whose it is, its defences and its dice."""

from contextlib import suppress

from tracker.dice import Called
from tracker.errors import CommandError, Malformed
from tracker.fight.agenda import MOST_WAITING
from tracker.fight.commands import Defence, Who
from tracker.fight.kinds import RollKind
from tracker.fight.schema import keywords
from tracker.fight.session_commands import Answer
from tracker.fight.spelling import nearest, normalise
from tracker.text.grammar.decisions import take_yes_or_no
from tracker.text.grammar.reading import defence_lists
from tracker.text.grammar.reading.dice import missing_die, take_dice
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.tokens import TIMES
from tracker.text.grammar.verbs.defences import take_defence
from tracker.text.grammar.vocabulary.small_words import AND, ROLLED
from tracker.text.grammar.vocabulary.verb_phrases import DIE_LABELS
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated


class AnswerReader:
    """Collects the parts of one answer, which may come in any order."""

    def __init__(self, line: Line) -> None:
        self.line = line
        self.who: int | None = None
        # A volley takes one for each attack.
        self.defences: list[Defence] = []
        self.rest_defence: Defence | None = None
        # The dice with no label. They are the first defence's own.
        self.dice: list[Called | None] = []
        # The dice that stand right after each later defence.
        self.later_dice: list[list[Called | None]] = []
        self.labelled: list[tuple[Called | None, RollKind]] = []
        # The line has the keyword `rest`.
        self.rest = False
        self.reacts: bool | None = None

    def read(self) -> Answer:
        line = self.line
        if line.command.subject:
            self.who = line.who.take_one()
        line.stops.words.update((",", ":", *ROLLED))
        for token in line.tokens.items:
            if defence_lists.LIST_NUMBER.fullmatch(token.text) or TIMES.fullmatch(token.text):
                line.stops.words.add(normalise(token.text))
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
        return self._answer()

    def _answer(self) -> Answer:
        named: list[tuple[Called | None, RollKind]] = [(die, "defence") for own in self.later_dice for die in own]
        named += self.labelled
        dice = (*self.dice, *(die for die, _kind in named))
        kinds: tuple[RollKind | None, ...] = ()
        if named:
            kinds = (*[None] * len(self.dice), *(kind for _die, kind in named))
        later_dice = tuple(map(len, self.later_dice)) if any(self.later_dice) else ()
        first = next(iter(self.defences), None)
        if self.reacts is not None and (first or self.rest_defence):
            raise Malformed(_("Say yes or no to the reaction by itself, and the defences in another answer."))
        later = tuple(self.defences[1:])
        return Answer(first, dice, self.who, self.rest, kinds, later, later_dice, self.rest_defence, self.reacts)

    def _has_content(self) -> bool:
        parts = (self.defences, self.rest_defence, self.dice, self.labelled, self.rest)
        return self.reacts is not None or any(parts)

    def _take_part(self) -> bool:
        line = self.line
        tokens = line.tokens
        if not tokens.at_end(1) and tokens.take_phrase(",", ":", "—"):
            return True
        if self._has_content() and tokens.take_word(AND):
            return True
        if tokens.at_rolled_die():
            tokens.skip()
        if self.who is None and (tokens.take_keyword("for") or tokens.take_phrase("за")):
            self.who = line.who.take_one_before_dice(line.known.combatants)
            return True
        kind = _take_die_label(line)
        if kind is not None:
            self._take_dice_of(kind)
            return True
        if self._take_defences() or self._take_unlabelled_dice():
            return True
        if self.reacts is None:
            self.reacts = take_yes_or_no(line)
            if self.reacts is not None:
                return True
        if tokens.take_keyword("rest"):
            self.rest = True
            return True
        if tokens.take_keyword("force"):
            line.command.clauses["force"] = True
            return True
        return False

    def _take_dice(self) -> list[Called | None]:
        return take_dice(self.line.tokens, lambda: defence_lists.at_listed_defence(self.line), takes_sums=True)

    def _take_dice_of(self, kind: RollKind) -> None:
        self.labelled += [(die, kind) for die in self._take_dice()]

    def _take_unlabelled_dice(self) -> bool:
        tokens = self.line.tokens
        if self.dice or self.labelled or any(self.later_dice):
            return False
        if tokens.at_keyword("dice"):
            tokens.skip()
        elif not tokens.at_die():
            return False
        dice = self._take_dice()
        if not dice:
            raise missing_die(tokens)
        if self.later_dice or self.rest_defence:
            self.labelled += [(die, "defence") for die in dice]
        else:
            self.dice = dice
        return True

    def _take_defences(self) -> bool:
        """Take a defence with its number in the list or its count, and the dice of any but the first."""
        tokens = self.line.tokens
        if self.rest_defence or (not self.defences and (self.dice or self.labelled)):
            return False
        number = defence_lists.list_number(tokens)
        if number is not None and number != len(self.defences) + 1:
            reason = _("“{word}” is out of order. Give a defence for each attack that waits for one, with no numbers.")
            raise Malformed(reason.format(word=tokens.bare()))
        count = defence_lists.defence_count(self.line)
        rest_length = defence_lists.rest_length(self.line)
        tokens.skip(1 if number or count else rest_length)
        defence = self._take_defence()
        if defence is None:
            return False
        count = count or tokens.take_times(MOST_WAITING) or 1
        if rest_length:
            self.rest_defence = defence
        else:
            self.defences += [defence] * count
            self.later_dice += [[] for _defence in self.defences[1 + len(self.later_dice) :]]
        if (self.later_dice or rest_length) and tokens.at_die():
            if defence.kind == "undefended":
                self._take_dice_of("damage")
            elif rest_length or count > 1:
                self._take_dice_of("defence")
            else:
                self.later_dice[-1] = self._take_dice()
        return True

    def _take_defence(self) -> Defence | None:
        line = self.line
        defenders = _find_defender(line) if self.who is None else (self.who,)
        defence = take_defence(line, defenders)
        if defence is not None and not (line.stops.at() or line.tokens.at_die()):
            match = line.names.find(line.known.combatants)
            if match:
                name = line.known.combatants.shown[match.found[0]]
                raise Malformed(_("“{name}” is a combatant, not a skill. Put “for” before it.").format(name=name))
        return defence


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
