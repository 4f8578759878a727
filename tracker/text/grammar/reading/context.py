"""What is known so far about the command that a line gives."""

from collections.abc import Collection
from typing import Any

from tracker.fight.commands import Group
from tracker.fight.state import Combatant, State
from tracker.text.grammar.vocabulary.small_words import TOWARDS

# Combatants and groups as a line names them, before the groups are replaced by their members.
WhoParts = list[int | Group]


class CommandSoFar:
    """The verb, who acts and the closing clauses. The opening of a line sets them, and the rest is read by them."""

    def __init__(self, state: State) -> None:
        self._state = state
        self.verb = ""
        # The verb was written as a sentence has it (“shoots”), and not as the command's own word (“attack”).
        self.is_sentence = False
        # What a sentence's verb adds to the command: see `VerbPhrase.hint`.
        self.hint = ""
        # The count of “twice” or «трижды» before the verb.
        self.repeats: int | None = None
        # Who was named before the verb, if it does the deed: “Anna attacks”.
        self.doer: int | None = None
        # Who was named before the verb, if the command is about them: “Anna falls”. The first WHO uses it up.
        self.subject: WhoParts = []
        # The fields that every command has, such as `by`, `mod` and `force`, by name.
        self.clauses: dict[str, Any] = {}
        # The prepositions that may stand before a WHO.
        self.prepositions: Collection[str] = TOWARDS
        # The deed is done to an enemy, so a name that several copies share means the one that still stands.
        self.is_hostile = False
        # A group may be empty now, since a plan or an event's line is carried out later.
        self.may_be_empty = False

    @property
    def actor(self) -> Combatant | None:
        """The combatant that `by` names, or else the one whose turn it is."""
        who = self.clauses.get("by", self._state.active)
        return None if who is None else self._state[who]

    @property
    def arsenal(self) -> tuple[str, ...]:
        """The keys of the weapons that the actor can use."""
        return self.actor.sheet.arsenal if self.actor else ()

    @property
    def has_groups(self) -> bool:
        """Whether a group has been named, even an empty one."""
        return "groups" in self.clauses
