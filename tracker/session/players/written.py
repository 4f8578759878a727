"""A player's written words as commands for this fight. The caller plays them, once the GM confirms."""

import re
from itertools import chain

from msgspec.structs import replace

from tracker.dice import NONE_GIVEN
from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.fight.agenda import CHOICE, Question
from tracker.fight.definitions import Definition
from tracker.fight.kinds import UNARMED
from tracker.fight.schema import keywords
from tracker.fight.session_commands import Answer, Plan
from tracker.rules.decide import refusal_of
from tracker.session.players.seats import player_of
from tracker.session.players.signatures import with_names_for_handles
from tracker.session.session import Session
from tracker.session.volleys.answering import volley_answerer, with_volley_answer
from tracker.text.grammar import verb_and_details, write
from tracker.text.language.i18n import _
from tracker.text.language.labels import gear_label
from tracker.text.language.translation import local_word
from tracker.text.players.view import PlayersView
from tracker.text.reader.posts import with_plain_heading
from tracker.text.reader.reader import TextReader, require_short, signed_by
from tracker.text.reader.readings import DeedKey, ReadDeed

_INITIATIVE = re.compile(r"\b(init|иниц|инит)", re.IGNORECASE)


class WrittenTurn:
    """One text, its author, and the deeds that are read in it, with the GM's choices among their readings."""

    def __init__(self, session: Session, text: str, author: int | None = None, fallback: int | None = None) -> None:
        """With no `author` it is whoever signs the text, or is asked, or else `fallback`, or whoever has the turn."""
        require_short(text)
        self._session = session
        self._state = session.expected_state
        self._players = PlayersView(session.history).filter
        self.text = text
        self._named_text = with_names_for_handles(with_plain_heading(text), self._state)
        self._chosen: dict[DeedKey, c.Command | None] = {}
        self.deeds: list[ReadDeed] = []
        asked = session.question.who if session.question else None
        if author is None:
            author = signed_by(self._named_text, self._state, self._players)
        is_assumed = author is None
        candidates = (author, asked, fallback, self._state.active)
        author = next((who for who in candidates if who is not None and who < len(self._state.roster)), None)
        if author is None:
            raise CommandError("no-author", _("It is nobody's turn. Begin the text with its author's name."))
        self.set_author(author, is_assumed)

    def set_author(self, author: int, is_assumed: bool = False) -> None:
        self.author = author
        # Neither the text nor the GM has said who it is.
        self.is_author_assumed = is_assumed
        self._chosen = {}
        self._reader = TextReader(self._named_text, author, self._session.history, self._state, self._players)
        self._read()

    def choose(self, deed: ReadDeed, command: c.Command | None) -> None:
        """Put another command in a deed's place, or with None leave it out. The later deeds are read again."""
        self._chosen[deed.key] = command
        self._read()

    def _read(self) -> None:
        questions = self._questions()
        if questions and questions[0].kind == "initiative" and not _INITIATIVE.search(self.text):
            # A post may come before initiative is in. Its dice then belong to its deeds.
            self.deeds = self._reader.read(self._chosen)
            if any(not isinstance(deed.readings[0].command, c.Act) for deed in self.deeds):
                return
        attacks = sum(question.kind == CHOICE for question in questions if question.who == questions[0].who)
        self.deeds = self._reader.read(self._chosen, next(iter(questions), None), attacks)

    @property
    def leaves_unanswered(self) -> bool:
        """Whether the author is asked something, and the text has no answer."""
        return bool(self._questions()) and not any(isinstance(deed.command, Answer) for deed in self.deeds)

    def attacks_left_open(self) -> int:
        """Count the attacks that will still wait for a defence after the text's answer."""
        answer = next((command for command in self.commands if isinstance(command, Answer)), None)
        if answer is None or answer.defence is None:
            return 0
        session = self._session
        asked = [
            place
            for place, pending in enumerate(session.agenda.waiting)
            if pending.question and (pending.question.who, pending.question.kind) == (answer.who, CHOICE)
        ]
        try:
            who = volley_answerer(session.history, answer, session.question)
            if who is None:
                return len(asked[1:])
            waiting = with_volley_answer(session.history, session.heading.seed, answer, who).waiting
        except CommandError:
            # The refusal will say what is wrong.
            return 0
        return sum(all(reply.who != who for reply in waiting[place].replies) for place in asked)

    def _questions(self) -> list[Question]:
        """List what is asked of the author and of the author's companions."""
        state = self._session.state
        questions = []
        for pending in self._session.agenda.waiting:
            if pending.question is not None:
                player = player_of(state, pending.question.who)
                if self.author in (pending.question.who, player and player.id):
                    questions.append(pending.question)
        return questions

    def to_give(self, deed: ReadDeed, command: c.Command) -> c.Command:
        """Return a reading as the fight takes it now. Out of its actor's turn it is a plan, unless it was readied."""
        state = self._state
        if isinstance(command, Answer) or deed.actor == state.active:
            return command
        if isinstance(command, c.DEEDS) and self.deeds and deed is self.deeds[0]:
            at_once = replace(command, by=deed.actor)
            if refusal_of(state, at_once) is None:
                return at_once
        return Plan(deed.actor, command)

    def line_of(self, deed: ReadDeed, command: c.Command) -> str:
        """Write a reading as a line that a script takes."""
        given = self.to_give(deed, command)
        state = deed.state if given is command else self._state
        return write(given, state, history=self._session.history)

    def shown(self, deed: ReadDeed, command: c.Command) -> str:
        """Write a reading for the GM's eye: the deed, and then its dice. Only a companion's says whose it is."""
        if isinstance(command, Answer):
            return self.line_of(deed, command)
        line = write(replace(command, given=NONE_GIVEN), deed.state, history=self._session.history)
        # A command spells «без оружия» as one word.
        line = line.replace(local_word(keywords.GEAR, UNARMED), gear_label(UNARMED))
        if deed.actor != self.author:
            line = f"{deed.state[deed.actor].name}: {line}"
        dice = (*command.given.in_order, *chain.from_iterable(command.given.by_roller.values()))
        if not dice:
            return line
        _verb, faces = verb_and_details(Answer(dice=dice), deed.state, self._session.history)
        return f"{line} · d20: {faces}"

    @property
    def commands(self) -> list[c.Command]:
        return [self.to_give(deed, deed.command) for deed in self.deeds if deed.command is not None]

    @property
    def passed_over(self) -> list[ReadDeed]:
        """Words that may be a deed too. To choose one of their readings makes them one."""
        return self._reader.passed_over


def nickname_for(deed: ReadDeed) -> tuple[str, c.Command] | None:
    """If the GM's choice shows what an unknown word names, return that name and the command that remembers it."""
    word = deed.unknown_word
    first = deed.readings[0].command
    chosen = deed.command
    if word is None or not isinstance(chosen, c.Attack | c.Cast):
        return None
    if len(chosen.targets) == 1 and chosen.targets != getattr(first, "targets", ()):
        target = deed.state[chosen.targets[0]]
        return target.name, c.Edit(chosen.targets, {"nicknames": (*target.sheet.nicknames, word)})
    scenario = deed.state.scenario
    if isinstance(chosen, c.Cast) and chosen.ability != getattr(first, "ability", None):
        key = chosen.ability
        ability = scenario.ability[key]
        definition = Definition(ability=replace(ability, nicknames=(*ability.nicknames, word)))
    elif isinstance(chosen, c.Attack) and chosen.weapon and chosen.weapon != getattr(first, "weapon", None):
        key = chosen.weapon
        weapon = scenario.weapon[key]
        definition = Definition(weapon=replace(weapon, nicknames=(*weapon.nicknames, word)))
    else:
        return None
    return definition.thing.name or key, c.Define(key, definition, ("nicknames",))
