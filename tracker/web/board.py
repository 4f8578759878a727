"""The players' view as pieces of HTML, in one language. Each is made when first wanted, and kept until it changes."""

from functools import cached_property
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tracker.fight.agenda import CHOICE, Question
from tracker.fight.scenario import Scenario
from tracker.fight.session_commands import SessionCommand
from tracker.fight.spelling import printable
from tracker.rules.queries import coming_next
from tracker.session.seats import party_of, seats
from tracker.text.describe.combatants import field_text, terms_text
from tracker.text.describe.standings import Standing, actions_text
from tracker.text.language.i18n import _, ngettext, speaking
from tracker.text.language.labels import label, signed
from tracker.text.narration.deeds import roll_label
from tracker.text.players.public_facts import public_how
from tracker.text.players.public_questions import Asked
from tracker.text.players.view import PlayersView
from tracker.text.render.spans import capital
from tracker.web.asks import Ask, asked_ahead, questions_for, turn_id
from tracker.web.own_sheet import own_sheet
from tracker.web.served_fight import ServedFight

STEPS_AT_ONCE = 40
# By the id of the element that each fills.
Parts = dict[str, str]


def _roll_name(question: Question, scenario: Scenario) -> str:
    return roll_label(question.kind, public_how(question.kind, question.how), scenario)


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: printable(value) if type(value) is str else value,
)
_templates.globals |= {"_": _, "ngettext": ngettext, "roll_name": _roll_name, "terms_text": terms_text}
_templates.filters |= {"signed": signed, "label": label, "capital": capital, "actions_text": actions_text}


def compile_templates() -> None:
    for name in _templates.list_templates():
        _templates.get_template(name)


class Board:
    def __init__(self, source: ServedFight, language: str) -> None:
        self._source = source
        self.language = language
        self.view = PlayersView(source.session.history, language)
        self._made_for: object = None
        self._parts: dict[str, Parts] = {}
        self._steps: dict[int, str] = {}

    def refresh(self) -> None:
        source = self._source
        edition = self.view.edition
        now = source.session, len(source.session.entries), source.takes_answers, source.is_missing
        if now != self._made_for:
            self._made_for = now
            self._parts = {}
            self.view.refresh(source.session.history)
            for name in ("_standings", "_asked", "_shared"):
                vars(self).pop(name, None)
        if edition != self.view.edition:
            self._steps.clear()

    def _render(self, template: str, macro: str, *values: Any) -> str:
        with speaking(self.language):
            return str(getattr(_templates.get_template(template).module, macro)(*values)).strip()

    @cached_property
    def _standings(self) -> dict[int, Standing]:
        return {each.id: each for each in self.view.standings()}

    @cached_property
    def _asked(self) -> list[Asked]:
        return self.view.asked(asked_ahead(self._source.session))

    @cached_property
    def _shared(self) -> Parts:
        view = self.view
        session = self._source.session
        state = self.view.state
        is_begun = session.question is not None and not isinstance(session.agenda.waiting[0].command, SessionCommand)
        begun = view.narrate_begun(session.so_far()[1]) if is_begun else []
        with speaking(self.language):
            around = [*(field_text(kind, field) for kind, field in state.fields.items()), *view.air()]
        following = coming_next(state) if state.started and not state.ended else None
        awaited = [(each.question, each.question.kind == CHOICE) for each in self._asked]
        return {
            "turn": self._render("fight.html", "turn", state, following, view.outcome(), around),
            "order": self._render("fight.html", "order", self._standings.values(), state.ended),
            "begun": self._render("fight.html", "begun", begun, awaited, state.scenario),
            "missing": self._render("fight.html", "missing") if self._source.is_missing else "",
        }

    def _own(self, seat: str) -> list[int]:
        """Those of this seat who are in sight."""
        history = self._source.session.history
        player = seats(history).get(seat)
        party = [] if player is None else party_of(history.state, player)
        return [one.id for one in party if one.id in self._standings]

    def _asks(self, own: list[int]) -> list[Ask]:
        """Whether the turn can be ended goes by what the players see, or the button would betray a hidden one's."""
        session = self._source.session
        state = self.view.state
        if state.active is not None and state.active in own and not (self._asked or state.ended):
            return [Ask(turn_id(session), state.active)]
        return questions_for(session, self._asked, own)

    def ask(self, seat: str) -> Ask | None:
        """One thing at a time."""
        return next(iter(self._asks(self._own(seat))), None)

    def _seat_parts(self, seat: str) -> Parts:
        view = self.view
        state = self._source.session.state
        own = self._own(seat)
        standings = [self._standings[who] for who in own]
        with speaking(self.language):
            sheets = [own_sheet(view, state, state[each.id], each) for each in standings if each.is_own]
        asks = self._asks(own) if self._source.takes_answers else []
        standing = self._standings[asks[0].who] if asks else None
        return {
            "own": self._render("player.html", "own", standings, view.state.ended, self._source.takes_answers),
            "sheet": self._render("player.html", "sheets", sheets, view.state.ended),
            "ask": self._render("player.html", "ask", asks[0], len(asks) - 1, standing, view.state) if asks else "",
        }

    def parts(self, seat: str | None) -> Parts:
        """With None, those that every page has."""
        if seat is None:
            return self._shared
        if seat not in self._parts:
            self._parts[seat] = self._shared | self._seat_parts(seat)
        return self._parts[seat]

    def step(self, place: int) -> str:
        """The lines of a command, counted from 0. Many have none that the players may read."""
        if place not in self._steps:
            self._steps[place] = self._render("fight.html", "lines", self.view.narrate(self.view.steps[place]))
        return self._steps[place]

    def prepare(self, place: int) -> bool:
        """Whether it took any work."""
        is_wanted = place not in self._steps and place < len(self.view.steps)
        if is_wanted:
            self.step(place)
        return is_wanted

    def stretch(self, end: int | None = None) -> range:
        """As much of the log as is sent at once, up to a command or to the present."""
        end = len(self.view.steps) if end is None else min(end, len(self.view.steps))
        return range(max(0, end - STEPS_AT_ONCE), end)

    def log(self, places: range) -> dict[str, Any]:
        steps = [(place, html, self.view.steps[place].id) for place in places if (html := self.step(place))]
        return {"start": places.start, "end": places.stop, "steps": steps}

    def page(self, template: str, seat: str | None) -> str:
        with speaking(self.language):
            return _templates.get_template(template).render(
                language=self.language,
                title=self.view.state.scenario.title,
                is_player=seat is not None,
                parts=self.parts(seat),
                log=self.log(self.stretch()),
            )
