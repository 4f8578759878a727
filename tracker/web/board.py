"""The players' view as pieces of HTML, in one language. Each is made when first wanted, and kept until it changes."""

from functools import cached_property, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tracker.fight.agenda import CHOICE, Question
from tracker.fight.scenario import Scenario
from tracker.fight.spelling import printable
from tracker.rules.queries import coming_next
from tracker.session.players.seat_offers import SeatOffers
from tracker.session.players.seats import seats
from tracker.text.describe.combatants import field_text, terms_text
from tracker.text.describe.offers import cost_text
from tracker.text.describe.standings import Standing, actions_text
from tracker.text.language.crowds import group_copies
from tracker.text.language.i18n import _, ngettext, speaking
from tracker.text.language.labels import label, signed
from tracker.text.narration.deeds import roll_label
from tracker.text.players.public_facts import public_how
from tracker.text.players.view import PlayersView
from tracker.text.render.spans import capital
from tracker.web.called_off import CalledOff
from tracker.web.map import legend, pictures
from tracker.web.public_log import PublicLog, fold_alike
from tracker.web.seat_parts import SeatParts
from tracker.web.served_fight import ServedFight

# Pieces of HTML, by the id of the element that each fills.
Parts = dict[str, str]


def _roll_name(question: Question, scenario: Scenario) -> str:
    return roll_label(question.kind, public_how(question.kind, question.how), scenario)


def _printable_value(value: object) -> object:
    """Clean plain text of control characters. HTML made by a macro is a subclass of str, and stays as it is."""
    return printable(value) if type(value) is str else value


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=_printable_value,
)
_templates.globals |= {
    "_": _,
    "ngettext": ngettext,
    "roll_name": _roll_name,
    "terms_text": terms_text,
    "cost_text": cost_text,
}
_templates.filters |= {
    "signed": signed,
    "label": label,
    "capital": capital,
    "actions_text": actions_text,
    "group_copies": group_copies,
    "fold_alike": fold_alike,
}


def compile_templates() -> None:
    for name in _templates.list_templates():
        _templates.get_template(name)


class Board:
    """Renders one fight in one language, for the table's page and for each seat's."""

    def __init__(self, fight: ServedFight, language: str) -> None:
        self._fight = fight
        self.language = language
        self.view = PlayersView(fight.session.history, language)
        self.offers = SeatOffers(fight.session, self.view, fight.links)
        # The version of the fight that the kept parts show.
        self._version: object = None
        self._parts_by_seat: dict[str, Parts] = {}
        # What the players had seen at the last refresh, and whether an undo brought it about.
        self._seen: object = None
        self._is_undone = False
        self._called_off = CalledOff()
        self.log = PublicLog(self.view, partial(self._render, "fight.html", "lines"))

    def refresh(self) -> None:
        """Catch up with the fight, and forget whatever is out of date."""
        fight = self._fight
        version = fight.version
        if version != self._version:
            self._version = version
            self._parts_by_seat = {}
            self.view.refresh(fight.session.history)
            self.offers = SeatOffers(fight.session, self.view, fight.links)
            for cached in ("_standings", "_shared_parts", "seat_parts"):
                vars(self).pop(cached, None)
            self.log.refresh()
            self._notice_undo()
            self._called_off.refresh(fight.session.history, self.view.last_told_id())

    def _notice_undo(self) -> None:
        """Note an undo of anything that the players saw, until they see something else happen."""
        session = self._fight.session
        questions = [asked.question.id for asked in self.offers.questions]
        plans = [plan.id for seat in seats(session.history) for plan in self.offers.plans(seat)]
        seen = self.view.last_told_id(), questions, plans
        if self._seen is not None and seen != self._seen:
            self._is_undone = bool(session.entries) and session.entries[-1].kind == "undo"
        self._seen = seen

    def _render(self, template: str, macro: str, *values: Any) -> str:
        with speaking(self.language):
            macros = _templates.get_template(template).module
            return str(getattr(macros, macro)(*values)).strip()

    @cached_property
    def _standings(self) -> dict[int, Standing]:
        return {standing.id: standing for standing in self.view.standings()}

    @cached_property
    def seat_parts(self) -> SeatParts:
        return SeatParts(self._fight, self.view, self.offers, self._standings, self._render)

    def _turn_html(self) -> str:
        state = self.view.state
        with speaking(self.language):
            surroundings = [field_text(kind, field) for kind, field in state.fields.items()]
            if not self._fight.session.state.rules.show_map:
                surroundings += self.view.air()
        following = None
        if state.started and not state.ended:
            following = coming_next(state)
        return self._render(
            "fight.html", "turn", state, following, self.view.outcome(), surroundings, self.view.goals()
        )

    def _waiting_html(self) -> str:
        """Render what the waiting command has done so far, and who is being waited for."""
        story = self.view.narrate_partial(self._fight.facts_so_far())
        # A volley has a question for every attack, and one line is enough for each player.
        firsts: dict[int, Question] = {}
        attackers: dict[int, list[str]] = {}
        for asked in self.offers.questions:
            firsts.setdefault(asked.question.who, asked.question)
            names = attackers.setdefault(asked.question.who, [])
            if asked.attacker and asked.attacker not in names:
                names.append(asked.attacker)
        awaited = [(question, question.kind == CHOICE, attackers[who]) for who, question in firsts.items()]
        return self._render("fight.html", "begun", story, awaited, self.view.state.scenario, self._is_undone)

    def _map_parts(self) -> Parts:
        zone_map = self.view.zone_map()
        with speaking(self.language):
            drawn = pictures(zone_map)
            signs = legend(zone_map)
        return {"map": self._render("map.html", "map", drawn, signs), "map-tab": self._render("map.html", "tab", drawn)}

    @cached_property
    def _shared_parts(self) -> Parts:
        parts = {
            "turn": self._turn_html(),
            "order": self._render("fight.html", "order", self._standings.values(), self.view.state.ended),
            "begun": self._waiting_html(),
            "missing": "",
            **self._map_parts(),
        }
        if self._fight.is_missing:
            parts["missing"] = self._render("fight.html", "missing")
        return parts

    def parts(self, seat: str | None) -> Parts:
        """Return the parts of a seat's page, or for None, those that every page has."""
        if seat is None:
            return self._shared_parts
        if seat not in self._parts_by_seat:
            volley = self.offers.volley(seat) if self._fight.takes_answers else None
            if volley is not None:
                self._called_off.add_shown(seat, volley.command_ids)
            own_parts = self.seat_parts.parts(seat, self._called_off.count(seat))
            self._parts_by_seat[seat] = self._shared_parts | own_parts
        return self._parts_by_seat[seat]

    def page(self, template: str, seat: str | None) -> str:
        """Render a whole page."""
        with speaking(self.language):
            return _templates.get_template(template).render(
                language=self.language,
                title=self.view.state.scenario.title,
                is_player=seat is not None,
                parts=self.parts(seat),
                log=self.log.stretch(self.log.window()),
            )
