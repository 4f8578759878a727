"""Reading who is meant: names, lists of them, and groups."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from tracker.fight import schema
from tracker.fight.commands import Group, Who
from tracker.fight.groups import resolve
from tracker.fight.schema import keywords
from tracker.fight.spelling import is_cyrillic, name_parts, nearest, normalise, plain
from tracker.fight.state import Combatant, State
from tracker.text.grammar.cursor import Token, local_keyword, read_value
from tracker.text.grammar.reading.name_resolver import Match, NameCursor
from tracker.text.grammar.vocabulary import small_words as small
from tracker.text.grammar.vocabulary.name_index import Fit, Names, combatant_names, place_names
from tracker.text.grammar.vocabulary.verb_phrases import DEFENDS, is_verb
from tracker.text.language.i18n import _
from tracker.text.language.word_forms import Case, in_plural, name_in

Said = list[int | Group]
_OBJECT_CASES: dict[str, tuple[Case, ...]] = {"attack": ("accs", "datv"), "cast": ("accs", "datv"), "give": ("datv",)}


def is_near(places: Names[str], token: Token) -> bool:
    """A near miss is taken for a slip, and not for a new name, unless it is quoted."""
    typed = token.text
    return not token.is_quoted and bool(
        places.starting(typed) or places.with_word(typed) or nearest(typed, places.shown)
    )


class WhoCursor(NameCursor):
    # Its verb was said as a sentence says it, and not by its own word.
    is_sentence = False

    def __init__(self, line: str, state: State) -> None:
        super().__init__(line)
        self.state = state
        self.verb_name = ""
        self.clauses: dict[str, Any] = {}
        # By the time a plan or an event's line is carried out, a group that is empty now may not be.
        self.may_be_empty = False
        # Those in the last WHO who were called by name.
        self.called: list[int] = []
        # Those named before the verb, where they are the command's first WHO.
        self.subject: Said = []
        # Whether it is done to an enemy, who is then the one of its copies that still stands.
        self.is_hostile = False
        self.prepositions: Collection[str] = small.TOWARDS
        self._places: dict[str, Names[str]] = {}

    @cached_property
    def everyone(self) -> Names[int]:
        return combatant_names(self.state)

    def places(self, key: str) -> Names[str]:
        if key not in self._places:
            self._places[key] = place_names(self.state, key)
        return self._places[key]

    @property
    def actor(self) -> Combatant | None:
        who = self.clauses.get("by", self.state.active)
        return None if who is None else self.state[who]

    def someone(self) -> int:
        if len(self.subject) == 1 and isinstance(who := self.subject[0], int):
            self.subject = []
            return who
        self._preposition()
        if self._at_self() and self.actor:
            self.place += 1
            return self.actor.id
        start = self.place
        found = self._in_its_case(self.candidates(self.everyone, _("a combatant")), start)
        if self.is_hostile and len({name_parts(self.everyone.shown[who])[0] for who in found}) == 1:
            standing = [who for who in found if self.state[who].standing]
            found = standing if len(standing) == 1 else found
        return self.everyone.only(found)

    def _cases_at(self, start: int) -> tuple[Case, ...]:
        """Those that the words before a name allow, the likeliest first. After a verb's own word it may be in any."""
        before = normalise(self.tokens[start - 1].text) if start else ""
        if before in ("в", "во", "на"):
            return "accs", "loct"
        if before in small.LINKS and before in small.CASE_AFTER:
            return (small.CASE_AFTER[before], *(("gent",) if before in ("с", "со") else ()))
        is_object = self.is_sentence and (self.verb_name == "give" or is_verb(before))
        if not is_object:
            return ()
        return _OBJECT_CASES.get(self.verb_name, ())

    def _in_its_case(self, found: list[int], start: int) -> list[int]:
        """«в Александра» is at him, though it is spelled as her name is."""
        first = self.tokens[start]
        last = self.tokens[self.place - 1]
        typed = plain(self.line[first.start : last.end])
        if first.is_quoted or self.only_nominative or not is_cyrillic(typed):
            return found
        # The dictionary is slow to load, and only names that differ in their endings need it.
        others = [who for who in self.everyone.starting(typed[: max(2, len(typed) - 2)]) if who not in found]
        if typed[-1].isdigit() or not (others or found[1:]) or not (cases := self._cases_at(start)):
            return found
        alike = self.everyone.declined(normalise(typed).split()).get(Fit.WHOLE, [])
        fitting = ([who for who in alike if plain(name_in(self.state[who].sheet, case)) == typed] for case in cases)
        return next(filter(None, fitting), found)

    def someone_before_dice(self, names: Names[int]) -> int:
        was = self.stops_at_dice
        self.stops_at_dice = True
        start = self.place
        match = self.match(names)
        is_whole = (match and match.fit == Fit.WHOLE) or not self.bare()
        who = self.name(names, _("a combatant"))
        self.stops_at_dice = was
        # The last guard left is not who “Guard 2 12” means, if its number is another.
        if not is_whole and self.at_number() and names.shown[who].split()[-1].isdigit():
            raise self.unknown(
                names, self.line[self.tokens[start].start : self.tokens[self.place].end], _("a combatant")
            )
        return who

    def at_who(self, ahead: int = 0) -> bool:
        """Someone or a group comes next, in whole words, perhaps after a preposition."""
        return self._at_bare_who(ahead) or (self.word(ahead) in self.prepositions and self._at_bare_who(ahead + 1))

    def _at_bare_who(self, ahead: int) -> bool:
        if self.at_name(self.everyone, ahead) or self._at_self(ahead) or self._at_everyone(ahead):
            return True
        if self.bare(ahead + 1) == ":":
            return any(self.at_keyword(key, ahead) for key in ("side", "zone", "template"))
        ahead += self.word(ahead) in small.ARTICLES
        return bool(self._ordinals(ahead) or self._plural(ahead) or self._bare_group(ahead))

    def _at_self(self, ahead: int = 0) -> bool:
        return self.word(ahead) in small.SELF and not self.everyone.starting(self.bare(ahead))

    def _at_everyone(self, ahead: int = 0) -> bool:
        is_other_form = self.word(ahead) in small.EVERYONE and not self.everyone.starting(self.bare(ahead))
        return is_other_form or self.at_keyword("all", ahead)

    def _preposition(self) -> None:
        if self.word() not in self.prepositions or self._exact(self.everyone):
            return
        self.place += 1
        # By itself it may be the start of a name, as «в» is of «Ворон».
        if not self._at_bare_who(0) and self.everyone.starting(self.bare(-1)):
            self.place -= self.at_stop() or self.bare() == "," or self.verb_name not in ("attack", "throw", "cast")

    def who(self, field: str = "who", absent: bool = False) -> Who:
        """Names and groups with commas or “and” between, for this field of the command."""
        return self.meant(self.said(), field, absent)

    def said(self) -> Said:
        said = self.subject
        self.subject = []
        if not said:
            said = self.some()
            while self.goes_on():
                said += self.some(after=said[-1])
        return list(dict.fromkeys(said))

    def goes_on(self) -> bool:
        """Takes a comma or an “and” that has more of the list after it."""
        if self.bare() != "," and self.word() not in small.AND:
            return False
        is_clause = self.peek(1) is not None and (self.at_stop(1) or self.word(1) in small.LINKS - small.AND)
        is_clause = is_clause or (self.word(1) in small.ROLLED and self.at_die(2))
        is_clause = is_clause or self.at_next_deed() or (self.word(1) in small.BUT and self.reaction(2) > 0)
        if self.reaction(1) or ((is_clause or self.at_signed(1)) and not self.at_who(1)):
            return False
        self.place += 1 + (self.bare() == "," and self.word(1) in small.AND and self.at_who(2))
        return True

    def at_next_deed(self, ahead: int = 0) -> bool:
        """“… and runs”."""
        if self.bare(ahead) != "," and self.word(ahead) not in small.AND:
            return False
        following = self.bare(ahead + 1)
        return bool(following) and not self.everyone.starting(following) and is_verb(self.word(ahead + 1))

    def reaction(self, ahead: int = 0) -> int:
        """How many words name the defender in “…, he dodges”. 0 if that is not what comes."""
        if not any(self.phrase_in(DEFENDS, ahead + words) for words in range(1, self.everyone.most_words + 3)):
            return 0
        match = self.match(self.everyone, ahead + (article := self._article(self.everyone, ahead)))
        length = article + match.length if match else int(self.word(ahead) in small.THEY)
        is_verb = length and self.phrase_in(DEFENDS, ahead + length)
        if is_verb and not self.phrase_in(keywords.DEFENCE, ahead + length):
            return length
        return 0

    def some(self, after: int | Group | None = None) -> Said:
        """One item of a list, which may be several copies."""
        self._preposition()
        if after is not None and (copy := self._next_copy(after)):
            return copy
        group = self._group()
        if group:
            return group
        if not self.at_name(self.everyone) and self.word() in small.ARTICLES and self._at_bare_who(1):
            self.place += 1
        copies = self._copies()
        if copies:
            return copies
        found = self._bare_group()
        if found and not self.at_start_of(self.everyone):
            self.place += found[0]
            return [found[1]]
        return [self.someone()]

    def _next_copy(self, after: int | Group) -> Said:
        """The 3 in “Guard 1 and 3”."""
        if not (isinstance(after, int) and self.bare().isdecimal()) or self._exact(self.everyone):
            return []
        stem, _space, number = self.everyone.shown[after].rpartition(" ")
        found = self.everyone.exactly(f"{stem} {self.bare()}") if number.isdecimal() else []
        self.place += bool(found)
        return list(found[:1])

    def _plural(self, ahead: int = 0) -> Match[int] | None:
        """«горожан» is also how «Горожанин» begins, but it is no plural if anyone else's name begins so."""
        if self.at_name(self.everyone, ahead):
            return self._unchanged_plural(ahead)
        begun = self.everyone.starting(self.bare(ahead))
        match = self.match(self.everyone, ahead, plural=True)
        if match and len(begun) != 1 and set(begun) <= set(match.found):
            return match
        return None

    def _unchanged_plural(self, ahead: int) -> Match[int] | None:
        """«в солдат» is several, since one would be «в солдата»."""
        if self.verb_name not in ("throw", "cast") or self.word(ahead - 1) not in ("в", "во", "на"):
            return None
        match = self.match(self.everyone, ahead)
        if match is None or match.fit != Fit.STEM or match.length > 1:
            return None
        stems = {plain(name_parts(self.everyone.shown[who])[0]) for who in match.found}
        word = plain(self.bare(ahead))
        if stems == {word} and plain(in_plural(word, "accs") or "") == word:
            return match
        return None

    def _ordinals(self, ahead: int = 0) -> list[int]:
        """«первого и второго охранников», if there are at least two."""
        numbers: list[int] = []
        while number := small.ordinal(self.word(ahead)):
            numbers.append(number)
            ahead += 2
            if self.bare(ahead - 1) != "," and self.word(ahead - 1) not in small.AND:
                return numbers if len(numbers) > 1 else []
        return []

    def _copies(self) -> Said:
        """“the guards” are those of them who are alive and here, or for `enter`, away."""
        start = self.place
        numbers = self._ordinals()
        self.place += max(0, 2 * len(numbers) - 1)
        match = self._plural() or (self.match(self.everyone) if numbers else None)
        if match is None:
            self.place = start
            return []
        self.place += match.length
        if not numbers and self.bare().isdecimal() and not self.at_measure():
            numbers = [self.number()]
        if not numbers:
            copies = (self.state[who] for who in match.found)
            here: Said = [
                one.id for one in copies if one.condition != "dead" and one.away == (self.verb_name == "enter")
            ]
            return here or list(match.found)
        said: Said = []
        for number in numbers:
            found = [who for who in match.found if self.everyone.shown[who].endswith(f" {number}")]
            if not found:
                typed = self.line[self.tokens[start].start : self.tokens[self.place - 1].end]
                raise self.unknown(self.everyone, typed, _("a combatant"))
            said.append(self.everyone.only(found))
        return said

    def _bare_group(self, ahead: int = 0) -> tuple[int, Group] | None:
        """A side by its name alone, or for what bursts, a zone; and the words it takes."""
        for key in ("zone", "side") if self.verb_name in ("throw", "blast") else ("side",):
            match = self.match(self.places(key), ahead)
            if match and (key == "zone" or match.fit == Fit.WHOLE):
                return match.length, Group("zone" if key == "zone" else "side", self.places(key).only(match.found))
        return None

    def meant(self, said: Said, field: str, absent: bool = False) -> Who:
        self.called = [part for part in said if isinstance(part, int)]
        if len(self.called) < len(said):
            self.clauses.setdefault("groups", {})[field] = tuple(said)
        return resolve(self.state, said, absent, self.may_be_empty)

    def who_or_actor(self, is_unsaid: bool = False) -> Who:
        is_unsaid = (is_unsaid or self.at_stop()) and not (self.subject or self._exact(self.everyone))
        if is_unsaid and self.actor is not None:
            self.expect_names(self.everyone.shown.values)
            return (self.actor.id,)
        return self.who()

    def _group(self) -> Said:
        if self.qualifier("side"):
            return [Group("side", self._place(self.places("side"), _("a side"), self.may_be_empty))]
        if self.qualifier("zone"):
            may_be_new = self.may_be_empty and not self.state.scenario.zone
            return [Group("zone", self._place(self.places("zone"), _("a zone"), may_be_new))]
        if self.peek() is None:
            self.expect_names(self.everyone.shown.values)
        elif (exact := self._exact(self.everyone)) and exact.length > 1:
            return []
        if self.qualifier("template"):
            in_use = {plain(key) for one in self.state.everyone() for key in one.sheet.templates}
            return [Group("template", self.name(self.places("template"), _("a template"), in_use))]
        self.expect(lambda: [*(f"{local_keyword(key)}:" for key in ("side", "zone", "template")), local_keyword("all")])
        if not self._at_everyone():
            return []
        self.place += 1
        return self._all_of() or [Group("all")]

    def _all_of(self) -> Said:
        """What narrows “all”: “all the guards”, «всех во дворе»."""
        start = self.place
        zones = self.places("zone")
        if self.word() in ("in", "on", "в", "во", "на") and self.at_name(zones, 1):
            self.place += 1
            return [Group("zone", self.name(zones, _("a zone")))]
        self.place += self.word() in small.ARTICLES
        copies = self._copies()
        if copies:
            return copies
        self.place = start
        return []

    def qualifier(self, keyword: str) -> bool:
        """Take `side:` or the like."""
        found = self.bare(1) == ":" and self.at_keyword(keyword)
        self.place += 2 * found
        return found

    def _place(self, places: Names[str], what: str, may_be_new: bool) -> str:
        token = self.peek()
        if may_be_new and token and not (token.is_mark or is_near(places, token) or self.at_name(places)):
            self.place += 1
            return plain(read_value(schema.NAME, token.text))
        return self.name(places, what)
