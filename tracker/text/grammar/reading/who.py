"""Read who is meant: one combatant, or a WHO, which is a list of names and groups."""

from tracker.fight.commands import Group, Who
from tracker.fight.groups import resolve
from tracker.fight.schema import keywords
from tracker.fight.spelling import name_parts
from tracker.text.grammar.reading.context import CommandSoFar, WhoParts
from tracker.text.grammar.reading.groups import GroupReader
from tracker.text.grammar.reading.name_cases import choose_by_case
from tracker.text.grammar.reading.name_resolver import NameResolver, unknown_name
from tracker.text.grammar.reading.stops import Stops
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.vocabulary.fight_names import FightNames
from tracker.text.grammar.vocabulary.name_index import Fit, NameIndex
from tracker.text.grammar.vocabulary.small_words import AND, ARTICLES, BUT, LINKS, SELF, THEY
from tracker.text.grammar.vocabulary.verb_phrases import DEFENCE_VERBS, is_verb
from tracker.text.language.i18n import _


class WhoReader:
    """Reads combatants and lists of them. A subject that stood before the verb is used first, if there is one."""

    def __init__(
        self, tokens: Tokens, command: CommandSoFar, known: FightNames, stops: Stops, names: NameResolver
    ) -> None:
        self._tokens = tokens
        self._command = command
        self._known = known
        self._stops = stops
        self._names = names
        self._groups = GroupReader(tokens, command, known, names)
        # Those in the last WHO who were called by name, and not as part of a group.
        self.last_named: list[int] = []

    # One combatant

    def take_one(self) -> int:
        command = self._command
        if len(command.subject) == 1:
            subject = command.subject[0]
            if isinstance(subject, int):
                command.subject = []
                return subject
        self._skip_preposition()
        if self._at_self() and command.actor:
            self._tokens.skip()
            return command.actor.id
        start = self._tokens.position
        found = self._names.take_candidates(self._known.combatants, _("a combatant"))
        if not self._names.only_nominative:
            found = choose_by_case(self._tokens, command, self._known, start, found)
        if command.is_hostile:
            found = self._prefer_last_standing(found)
        return self._known.combatants.choose_one(found)

    def _prefer_last_standing(self, found: list[int]) -> list[int]:
        """Narrow copies of one combatant to the only one that still stands, if there is just one."""
        stems = {name_parts(self._known.combatants.shown[who])[0] for who in found}
        standing = [who for who in found if self._known.state[who].standing]
        if len(stems) == 1 and len(standing) == 1:
            return standing
        return found

    def take_one_before_dice(self, rollers: NameIndex[int]) -> int:
        """Take a name that dice may follow directly, as in “Guard 2 12”."""
        tokens = self._tokens
        included_dice = self._stops.includes_dice
        self._stops.includes_dice = True
        start = tokens.position
        match = self._names.find(rollers)
        is_whole = (match and match.fit == Fit.WHOLE) or not tokens.bare()
        who = self._names.take_one(rollers, _("a combatant"))
        self._stops.includes_dice = included_dice
        # “Guard 2 12” does not mean the last guard left, if that one has another number.
        if not is_whole and tokens.at_number() and rollers.shown[who].split()[-1].isdigit():
            raise unknown_name(rollers, tokens.source_between(start, tokens.position + 1), _("a combatant"))
        return who

    # Lists

    def take_list(self, field: str = "who", absent: bool = False) -> Who:
        """Take a WHO for this field of the command. With `absent`, a group means those who are away."""
        return self.expand_groups(self.take_parts(), field, absent)

    def take_list_or_actor(self, is_omitted: bool = False) -> Who:
        """Take a WHO, or return the actor if the line names nobody. `is_omitted` says that it does not."""
        combatants = self._known.combatants
        actor = self._command.actor
        is_omitted = is_omitted or self._stops.at()
        if is_omitted and not (self._command.subject or self._names.find_exact(combatants)) and actor is not None:
            self._tokens.expect_names(combatants.offered)
            return (actor.id,)
        return self.take_list()

    def take_parts(self) -> WhoParts:
        """Take names and groups with commas or “and” between them."""
        parts = self._command.subject
        self._command.subject = []
        if not parts:
            parts = self.take_item()
            while self.take_separator():
                parts += self.take_item(previous=parts[-1])
        return list(dict.fromkeys(parts))

    def expand_groups(self, parts: WhoParts, field: str, absent: bool = False) -> Who:
        """Replace groups by their members, and keep the groups in the command so that it can be written again."""
        self.last_named = [part for part in parts if isinstance(part, int)]
        if len(self.last_named) < len(parts):
            self._command.clauses.setdefault("groups", {})[field] = tuple(parts)
        return resolve(self._known.state, parts, absent, self._command.may_be_empty)

    def take_item(self, previous: int | Group | None = None) -> WhoParts:
        """Take one item of a list, which may be several copies."""
        self._skip_preposition()
        found = self._take_next_copy(previous) or self._groups.take_qualified()
        if found:
            return found
        if not self._names.at(self._known.combatants) and self._tokens.word() in ARTICLES and self._at_item(1):
            self._tokens.skip()
        return self._groups.take_copies() or self._groups.take_unqualified() or [self.take_one()]

    def _take_next_copy(self, previous: int | Group | None) -> WhoParts:
        """Take the 3 in “Guard 1 and 3”."""
        number = self._tokens.bare()
        combatants = self._known.combatants
        if not (isinstance(previous, int) and number.isdecimal()) or self._names.find_exact(combatants):
            return []
        stem, _space, previous_number = combatants.shown[previous].rpartition(" ")
        if not previous_number.isdecimal():
            return []
        found = combatants.exactly(f"{stem} {number}")
        if not found:
            return []
        self._tokens.skip()
        return [found[0]]

    def take_separator(self) -> bool:
        """Take a comma or an “and” that has more of the list after it."""
        tokens = self._tokens
        if not tokens.at_separator():
            return False
        opens_other_part = self._other_part_follows()
        if self.defender_length(1) or (opens_other_part and not self.at(1)):
            return False
        if tokens.bare() == "," and tokens.word(1) in AND and self.at(2):
            tokens.skip()
        tokens.skip()
        return True

    def _other_part_follows(self) -> bool:
        """Whether what comes after a separator reads as another part of the command."""
        tokens = self._tokens
        word = tokens.word(1)
        if not tokens.at_end(1) and (self._stops.at(1) or word in LINKS - AND):
            return True
        if tokens.at_rolled_die(1):
            return True
        if self.at_next_deed() or (word in BUT and self.defender_length(2) > 0):
            return True
        return tokens.at_signed_number(1)

    def _skip_preposition(self) -> None:
        tokens = self._tokens
        combatants = self._known.combatants
        if tokens.word() not in self._command.prepositions or self._names.find_exact(combatants):
            return
        start = tokens.position
        tokens.skip()
        # By itself it may be the start of a name, as «в» is of «Ворон».
        if self._at_item(0) or not combatants.starting_with(tokens.bare(-1)):
            return
        if self._stops.at() or tokens.bare() == "," or self._command.verb not in ("attack", "throw", "cast"):
            tokens.position = start

    # Looking ahead

    def at(self, ahead: int = 0) -> bool:
        """Whether someone or a group comes next, in whole words, perhaps after a preposition."""
        if self._at_item(ahead):
            return True
        return self._tokens.word(ahead) in self._command.prepositions and self._at_item(ahead + 1)

    def _at_item(self, ahead: int) -> bool:
        return self._names.at(self._known.combatants, ahead) or self._at_self(ahead) or self._groups.at(ahead)

    def _at_self(self, ahead: int = 0) -> bool:
        return self._tokens.word(ahead) in SELF and not self._known.combatants.starting_with(self._tokens.bare(ahead))

    def at_next_deed(self, ahead: int = 0) -> bool:
        """Whether a separator comes next with a verb after it, and not a name: “… and runs”."""
        if not self._tokens.at_separator(ahead):
            return False
        following = self._tokens.bare(ahead + 1)
        if not following or self._known.combatants.starting_with(following):
            return False
        return is_verb(self._tokens.word(ahead + 1))

    def defender_length(self, ahead: int = 0) -> int:
        """Return how many words name the defender in “…, he dodges”, or 0 if no such phrase comes next."""
        tokens = self._tokens
        combatants = self._known.combatants
        if not any(tokens.find_in(DEFENCE_VERBS, ahead + length) for length in range(1, combatants.most_words + 3)):
            return 0
        article = self._names.article_length(combatants, ahead)
        match = self._names.find(combatants, ahead + article)
        if match:
            length = article + match.length
        elif tokens.word(ahead) in THEY:
            length = 1
        else:
            return 0
        if tokens.find_in(DEFENCE_VERBS, ahead + length) and not tokens.find_in(keywords.DEFENCE, ahead + length):
            return length
        return 0
