"""Read the clauses that many verbs share: `by`, `mod`, `force`, `dice` and `rolled`."""

from collections.abc import Callable, Iterator

from tracker.dice import Called, GivenDice
from tracker.errors import Malformed
from tracker.fight.spelling import plain
from tracker.fight.state import Combatant
from tracker.text.grammar.reading.context import CommandSoFar
from tracker.text.grammar.reading.dice import require_end_after_dice, take_dice, take_final_dice
from tracker.text.grammar.reading.free_text import FreeTextReader
from tracker.text.grammar.reading.name_resolver import NameResolver
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.reading.who import WhoReader
from tracker.text.grammar.vocabulary.fight_names import FightNames, combatant_names
from tracker.text.language.i18n import _

# The penalty for blindness. A sentence that ends in anything lower more likely has a dash and then a die.
_LOWEST_BARE_MODIFIER = -10


class ClosingClauses:
    """Reads the shared clauses into `CommandSoFar.clauses`. They may also stand among a verb's optional parts."""

    def __init__(
        self,
        tokens: Tokens,
        command: CommandSoFar,
        known: FightNames,
        names: NameResolver,
        who: WhoReader,
        text: FreeTextReader,
    ) -> None:
        self._tokens = tokens
        self._command = command
        self._known = known
        self._names = names
        self._who = who
        self._text = text
        # Which of `by` and `mod` the verb takes.
        self.allowed: tuple[str, ...] = ()
        # The dice of a `dice` clause.
        self.dice: list[Called | None] = []
        # The index in the line at which its dice begin, or its length if it has none.
        self.dice_start = len(tokens.source)
        # Lists the names of those whom the command adds, since they roll too.
        self.list_newcomers: Callable[[], list[str]] = list

    def take(self) -> None:
        """Take all the clauses that come next."""
        while self._skip_comma() or self._take_by() or self._take_mod() or self._take_force() or self._take_dice():
            pass

    def between_options(self) -> Iterator[None]:
        """Drive a loop over a verb's optional parts, and take the clauses that stand between them.

        The loop ends at the dice, or after a pass that takes nothing.
        """
        while True:
            self.take()
            if self.dice_start < len(self._tokens.source):
                return
            start = self._tokens.position
            yield
            if self._tokens.position == start:
                return

    def _skip_comma(self) -> bool:
        tokens = self._tokens
        if tokens.bare() != "," or tokens.at_end(1):
            return False
        if tokens.at_number(1) and not tokens.at_signed_number(1):
            return False
        tokens.skip()
        return True

    def _take_by(self) -> bool:
        if "by" not in self.allowed or self._at_body_part() or not self._tokens.take_keyword("by"):
            return False
        self._command.clauses["by"] = self._who.take_one()
        return True

    def _at_body_part(self) -> bool:
        """Whether the next word opens a spot. In «кусает за руку», «за» is not `by`."""
        if self._command.verb != "attack" or not self._text.body_part_length(1):
            return False
        return not self._names.starts_after_next(self._known.combatants)

    def _take_mod(self) -> bool:
        if "mod" not in self.allowed:
            return False
        modifier = self._take_modifier()
        if modifier is None:
            return False
        clauses = self._command.clauses
        clauses["mod"] = clauses.get("mod", 0) + modifier
        return True

    def _take_modifier(self) -> int | None:
        tokens = self._tokens
        if tokens.take_phrase("со штрафом", "штраф", "with a penalty of", "penalty"):
            if plain(tokens.bare()) == "-":
                tokens.skip()
            return -abs(tokens.take_number())
        if tokens.take_keyword("mod") or tokens.take_phrase("с бонусом", "бонус", "с модификатором", "bonus"):
            return tokens.take_number()
        if tokens.word() in ("with", "at", "с") and tokens.at_signed_number(1):
            tokens.skip()
        if not tokens.at_signed_number():
            return None
        modifier = tokens.take_number()
        if modifier < _LOWEST_BARE_MODIFIER and self._command.is_sentence:
            reason = _("“{number}” looks like a die after a dash. Write “rolled {die}”, or “mod {number}”.")
            raise Malformed(reason.format(number=modifier, die=-modifier))
        return modifier

    def _take_force(self) -> bool:
        if not self._tokens.take_keyword("force"):
            return False
        self._command.clauses["force"] = True
        return True

    def _take_dice(self) -> bool:
        tokens = self._tokens
        start = tokens.position
        given = self._take_given_dice()
        if given is None:
            return False
        self.dice_start = tokens.items[start].start
        self._command.clauses["given"] = given
        return True

    def _take_given_dice(self) -> GivenDice | None:
        tokens = self._tokens
        if tokens.take_keyword("dice"):
            self.dice = take_final_dice(tokens)
            return GivenDice(tuple(self.dice))
        if self._command.is_sentence and tokens.at_rolled_die():
            roller = self._implied_roller()
            if roller:
                tokens.skip()
                return GivenDice(by_roller={roller.id: tuple(take_final_dice(tokens))})
        if tokens.take_keyword("rolled"):
            return self._take_dice_by_roller()
        return None

    def _implied_roller(self) -> Combatant | None:
        """Return whose die it is in «стреляю в пса, выпало 17». After a defence it could be either side's."""
        if self._command.verb in ("check", "fear"):
            if len(self._who.last_named) == 1 and not self._command.has_groups:
                return self._known.state[self._who.last_named[0]]
            return None
        if "by" in self.allowed and not self._has_defence():
            return self._command.actor
        return None

    def _has_defence(self) -> bool:
        return any(self._tokens.at_defence(-back) for back in range(1, self._tokens.position))

    def _take_dice_by_roller(self) -> GivenDice:
        """Take the rest of `rolled NAME DICE rolled NAME DICE …`."""
        rollers = combatant_names(self._known.state, self.list_newcomers())
        by_roller: dict[int, tuple[Called | None, ...]] = {}
        while True:
            who = self._who.take_one_before_dice(rollers)
            dice = take_dice(self._tokens)
            if not dice:
                reason = _("No dice follow “{name}”. Write them after the name: faces, =totals or ?.")
                raise Malformed(reason.format(name=rollers.shown[who]))
            by_roller[who] = (*by_roller.get(who, ()), *dice)
            if not self._tokens.take_keyword("rolled"):
                break
        require_end_after_dice(self._tokens, other_clause="dice")
        return GivenDice(by_roller=by_roller)
