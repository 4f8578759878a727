"""Read what names several combatants at once: `side:`, `zone:`, `template:`, “all”, and plurals."""

from tracker.fight import schema
from tracker.fight.commands import Group
from tracker.fight.spelling import name_parts, plain
from tracker.text.grammar.reading.context import CommandSoFar, WhoParts
from tracker.text.grammar.reading.exact_names import NameMatch
from tracker.text.grammar.reading.measures import at_measure
from tracker.text.grammar.reading.name_resolver import NameResolver, resembles_place, unknown_name
from tracker.text.grammar.reading.schema_values import read_value
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.vocabulary.command_keywords import local_keyword
from tracker.text.grammar.vocabulary.fight_names import FightNames
from tracker.text.grammar.vocabulary.name_index import Fit, NameIndex
from tracker.text.grammar.vocabulary.small_words import ARTICLES, EVERYONE, ordinal
from tracker.text.language.i18n import _
from tracker.text.language.word_forms import in_plural

_QUALIFIERS = ("side", "zone", "template")


class GroupReader:
    """Reads groups for `WhoReader`. A method named `take…` returns an empty list if what it reads is not next."""

    def __init__(self, tokens: Tokens, command: CommandSoFar, known: FightNames, names: NameResolver) -> None:
        self._tokens = tokens
        self._command = command
        self._known = known
        self._names = names

    def at(self, ahead: int) -> bool:
        """Whether a group or several copies come next."""
        tokens = self._tokens
        if self._at_all(ahead):
            return True
        if tokens.bare(ahead + 1) == ":":
            return any(tokens.at_keyword(keyword, ahead) for keyword in _QUALIFIERS)
        ahead = tokens.offset_past(ARTICLES, ahead)
        return bool(self._find_ordinals(ahead) or self._find_plural(ahead) or self._find_unqualified(ahead))

    def take_qualified(self) -> WhoParts:
        """Take a group that a keyword opens: `side:`, `zone:`, `template:` or “all”."""
        tokens = self._tokens
        known = self._known
        if tokens.take_qualifier("side"):
            return [Group("side", self._take_place(known.sides, _("a side"), self._command.may_be_empty))]
        if tokens.take_qualifier("zone"):
            may_be_new = self._command.may_be_empty and not known.state.scenario.zone
            return [Group("zone", self._take_place(known.zones, _("a zone"), may_be_new))]
        tokens.expect_names(known.combatants.offered)
        exact = self._names.find_exact(known.combatants)
        if exact and exact.length > 1:
            # A name may begin with a keyword, as “All Father” does.
            return []
        if tokens.take_qualifier("template"):
            in_use = {plain(key) for combatant in known.state.everyone() for key in combatant.sheet.templates}
            return [Group("template", self._names.take_one(known.templates, _("a template"), in_use))]
        tokens.expect(lambda: [*(f"{local_keyword(keyword)}:" for keyword in _QUALIFIERS), local_keyword("all")])
        if not self._at_all():
            return []
        tokens.skip()
        return self._take_limit_of_all() or [Group("all")]

    def _at_all(self, ahead: int = 0) -> bool:
        tokens = self._tokens
        if tokens.word(ahead) in EVERYONE and not self._known.combatants.starting_with(tokens.bare(ahead)):
            return True
        return tokens.at_keyword("all", ahead)

    def _take_limit_of_all(self) -> WhoParts:
        """Take what narrows “all”: “all the guards”, «всех во дворе»."""
        tokens = self._tokens
        if tokens.word() in ("in", "on", "в", "во", "на") and self._names.at(self._known.zones, 1):
            tokens.skip()
            return [Group("zone", self._names.take_one(self._known.zones, _("a zone")))]
        start = tokens.position
        tokens.take_word(ARTICLES)
        copies = self.take_copies()
        if not copies:
            tokens.position = start
        return copies

    def _take_place(self, places: NameIndex[str], what: str, may_be_new: bool) -> str:
        token = self._tokens.peek()
        if may_be_new and token and not (token.is_mark or resembles_place(places, token) or self._names.at(places)):
            self._tokens.skip()
            return plain(read_value(schema.NAME, token.text))
        return self._names.take_one(places, what)

    def take_unqualified(self) -> WhoParts:
        """Take a side or a zone by its name alone, unless that could be a combatant."""
        found = self._find_unqualified()
        if found is None or self._names.at_start(self._known.combatants):
            return []
        length, group = found
        self._tokens.skip(length)
        return [group]

    def _find_unqualified(self, ahead: int = 0) -> tuple[int, Group] | None:
        """Find a side, or for a grenade also a zone. Return its length in tokens, and the group."""
        known = self._known
        zone_word = self._names.zone_word_length(known.zones, ahead)
        if zone_word or self._command.verb in ("throw", "blast"):
            zone = self._names.find(known.zones, ahead + zone_word)
            if zone:
                return zone_word + zone.length, Group("zone", known.zones.choose_one(zone.found))
        side = self._names.find(known.sides, ahead)
        if side and side.fit == Fit.WHOLE:
            return side.length, Group("side", known.sides.choose_one(side.found))
        return None

    def take_copies(self) -> WhoParts:
        """Take numbered copies of one combatant: “the guards”, “guards 2”, «первого и второго охранников»."""
        tokens = self._tokens
        combatants = self._known.combatants
        start = tokens.position
        numbers = self._find_ordinals()
        if numbers:
            # A comma or an “and” stands between each two of them.
            tokens.skip(2 * len(numbers) - 1)
        match = self._find_plural()
        if match is None and numbers:
            match = self._names.find(combatants)
        if match is None:
            tokens.position = start
            return []
        tokens.skip(match.length)
        if not numbers and tokens.bare().isdecimal() and not at_measure(tokens):
            numbers = [tokens.take_number()]
        if not numbers:
            return self._available(match.found) or list(match.found)
        chosen: WhoParts = []
        for number in numbers:
            found = [who for who in match.found if combatants.shown[who].endswith(f" {number}")]
            if not found:
                raise unknown_name(combatants, tokens.source_between(start, tokens.position), _("a combatant"))
            chosen.append(combatants.choose_one(found))
        return chosen

    def _available(self, copies: list[int]) -> WhoParts:
        """Keep those who are alive and in the fight, or for `enter`, alive and away."""
        state = self._known.state
        must_be_away = self._command.verb == "enter"
        return [who for who in copies if state[who].condition != "dead" and state[who].away == must_be_away]

    def _find_ordinals(self, ahead: int = 0) -> list[int]:
        """Return the numbers in «первого и второго», if there are at least two."""
        tokens = self._tokens
        numbers: list[int] = []
        while number := ordinal(tokens.word(ahead)):
            numbers.append(number)
            if not tokens.at_separator(ahead + 1):
                return numbers if len(numbers) > 1 else []
            ahead += 2
        return []

    def _find_plural(self, ahead: int = 0) -> NameMatch[int] | None:
        combatants = self._known.combatants
        if self._names.at(combatants, ahead):
            return self._find_plural_spelled_as_singular(ahead)
        # «горожан» is also how «Горожанин» begins, but it is no plural if anyone else's name begins so.
        begun = combatants.starting_with(self._tokens.bare(ahead))
        match = self._names.find(combatants, ahead, plural=True)
        if match and len(begun) != 1 and set(begun) <= set(match.found):
            return match
        return None

    def _find_plural_spelled_as_singular(self, ahead: int) -> NameMatch[int] | None:
        """Find a plural such as «в солдат», which must be several, since one would be «в солдата»."""
        if self._command.verb not in ("throw", "cast") or self._tokens.word(ahead - 1) not in ("в", "во", "на"):
            return None
        combatants = self._known.combatants
        match = self._names.find(combatants, ahead)
        if match is None or match.fit != Fit.STEM or match.length > 1:
            return None
        stems = {plain(name_parts(combatants.shown[who])[0]) for who in match.found}
        word = plain(self._tokens.bare(ahead))
        if stems == {word} and plain(in_plural(word, "accs") or "") == word:
            return match
        return None
