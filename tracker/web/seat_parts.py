"""The parts of a page that are one player's alone."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from tracker.fight.commands import Command
from tracker.fight.facts import Fact, apply_facts
from tracker.fight.facts.flow import TurnStarted
from tracker.fight.session_commands import First
from tracker.fight.state import State
from tracker.session.players.answer_offers import SeatOffer
from tracker.session.players.deed_menus import DeedMenu
from tracker.session.players.inbox import StoppedPlan
from tracker.session.players.own_dice import TrackersRoll, trackers_rolls
from tracker.session.players.own_turn import players_offers
from tracker.session.players.phone_moves import is_gms_call
from tracker.session.players.seat_offers import SeatOffers
from tracker.session.players.volley_offers import VolleyOffer
from tracker.session.supposing import volley_targets
from tracker.storage.saves.links import Orders
from tracker.text.describe.standings import Standing
from tracker.text.language.i18n import _, speaking
from tracker.text.language.translation import translated
from tracker.text.narration.questions import volley_text
from tracker.text.players.planned_deeds import planned_deed_text
from tracker.text.players.public_facts import DEEDS, AbilitySeen, OutOfSight
from tracker.text.players.public_volleys import promised_actions, public_die
from tracker.text.players.view import PlayersView
from tracker.text.render.spans import Paragraph
from tracker.web.menus import MenuView, menu_view
from tracker.web.own_sheet import own_sheet
from tracker.web.served_fight import ServedFight


class _PlanRow(NamedTuple):
    """A planned deed as a page lists it."""

    id: str
    name: str
    text: str
    needs_yes: bool


class SeatParts:
    """Renders the seats' own parts at one moment of the fight. Make a new one after every change."""

    def __init__(
        self,
        fight: ServedFight,
        view: PlayersView,
        offers: SeatOffers,
        standings: Mapping[int, Standing],
        render: Callable[..., str],
    ) -> None:
        """`render` takes the names of a template and of its macro, and then the macro's values."""
        self._fight = fight
        self._state = fight.session.state
        self._view = view
        self._offers = offers
        self._standings = standings
        self._render = render

    @cached_property
    def _trackers_rolls(self) -> list[TrackersRoll]:
        return trackers_rolls(self._fight.session, self._view, self._fight.sent_dice)

    def parts(self, seat: str, called_off: int) -> dict[str, str]:
        """`called_off` counts the attacks that the seat was shown, and that did not come."""
        view = self._view
        state = self._state
        takes_answers = self._fight.takes_answers
        party_ids = self._offers.visible_party(seat)
        party = [self._standing_now(who) for who in party_ids]
        offers = self._offers.offers(seat) if takes_answers else []
        questions = [offer for offer in offers if offer.asked is not None]
        volley = self._offers.volley(seat) if takes_answers else None
        with speaking(view.language):
            sheets = [own_sheet(view, state, state[member.id], member) for member in party if member.is_own]
            rolls = [roll for roll in self._trackers_rolls if roll.who in party_ids]
            ask = self._question_html(questions) if volley is None else self._volley_html(volley)
            play = ""
            if ask:
                play = self._first_html(seat)
            elif takes_answers and party:
                play = self._play_html(seat, offers)
        orders = self._fight.links.orders.get(seat, Orders())
        return {
            "own": self._render("player.html", "own", party, view.state, takes_answers),
            "rolled": self._render("player.html", "rolled", rolls, called_off),
            "sheet": self._render("player.html", "sheets", sheets, view.state.ended),
            "orders": self._render("player.html", "orders", orders) if takes_answers else "",
            "ask": ask,
            "play": play,
        }

    def _question_html(self, questions: list[SeatOffer]) -> str:
        """Render the first question, with a count of those that follow it."""
        if not questions:
            return ""
        first = questions[0]
        standing = self._standing_now(first.who)
        cause = self._cause(first)
        more = len(questions) - 1
        promised = self._promised(first.who)
        return self._render("player.html", "ask", first, cause, more, standing, promised, self._view.state)

    def _is_midway(self, who: int) -> bool:
        """Tell whether a volley's attack is under way, or a reaction asks this combatant something."""
        session = self._fight.session
        question = session.question
        if question is None:
            return False
        return bool(volley_targets(session.agenda.waiting[0])) or (question.who == who and question.is_follow_up)

    @cached_property
    def _state_so_far(self) -> State:
        return apply_facts(self._state, self._fight.facts_so_far())

    def _promised(self, who: int) -> int:
        if not self._is_midway(who):
            return 0
        return promised_actions(self._state, self._fight.session.agenda.waiting[1:], who)

    def _standing_now(self, who: int) -> Standing:
        """In the middle of a command, leave out the actions that it has spent, and those promised to defences."""
        standing = self._standings[who]
        if not self._is_midway(who):
            return standing
        combatant = self._state_so_far[who]
        unseen_actions, unseen_auxiliary = combatant.unseen_actions
        actions = combatant.actions + unseen_actions
        auxiliary = combatant.auxiliary + unseen_auxiliary
        promised = self._promised(who)
        from_auxiliary = min(auxiliary, promised)
        actions = max(0, actions - (promised - from_auxiliary))
        return standing._replace(actions=actions, auxiliary=auxiliary - from_auxiliary)

    def _cause(self, offer: SeatOffer) -> list[Paragraph]:
        """Say what a question is about: the attack, or else the deed that is under way."""
        assert offer.asked is not None
        if offer.asked.cause or offer.asked.place:
            return offer.asked.cause
        facts = self._fight.facts_so_far()
        cause = [line for line in self._view.narrate_partial(facts) if not line.indent][-1:]
        if offer.asked.question.kind == "damage":
            cause += self._wounding_ability(facts, offer.who)
        return cause

    def _wounding_ability(self, facts: Sequence[Fact], who: int) -> list[Paragraph]:
        """Say whose reaction or power a wound roll is against. The log's line does not say that it harms."""
        scenes = self._view.partial_scenes(facts)
        deeds = [(fact, state) for fact, state in scenes if isinstance(fact, (AbilitySeen, OutOfSight, *DEEDS))]
        if not deeds:
            return []
        deed, state = deeds[-1]
        if not isinstance(deed, AbilitySeen) or who not in deed.targets:
            return []
        if deed.is_reaction:
            template = _("{name}'s reaction has struck you. This roll decides the wound.")
        else:
            template = _("{name}'s power has struck you. This roll decides the wound.")
        return [Paragraph.of(template.format(name=state[deed.who].noun), "warn")]

    def _volley_html(self, offer: VolleyOffer) -> str:
        if offer.dice:
            dice = [public_die(self._view.filter, self._state, die) for die in offer.dice if die is not None]
            return self._render("volley.html", "dice", offer, dice, offer.dice_causes, self._view.state.scenario)
        threats = offer.ask.threats
        summary = volley_text(len(threats), sum(threat.strikes for threat in threats))
        return self._render("volley.html", "defences", offer, summary)

    def _first_html(self, seat: str) -> str:
        """Render the one thing that a player who is asked can do instead: go first with a readied action."""
        menus = [menu for menu in self._offers.menus(seat) if menu.timing == "first"]
        if not menus or self._fight.inbox.proposal_of(seat) is not None:
            return ""
        return self._render("play.html", "instead", menus, self._standings)

    def _deed_text(self, who: int, command: Command) -> str:
        if isinstance(command, First):
            command = command.command
        return planned_deed_text(self._view, self._state, who, command)

    def _stopped_plan(self, seat: str) -> tuple[str, str] | None:
        """Return the deed at which a seat's plan has stopped in this turn, and why."""
        stopped = self._fight.inbox.notices.get(seat)
        if not isinstance(stopped, StoppedPlan) or stopped.who != self._view.state.active:
            return None
        refusal = players_offers(self._fight.session, self._view, stopped.who).refusal(stopped.command)
        return self._deed_text(stopped.who, stopped.command), translated(refusal)

    def _began_empty(self, who: int) -> bool:
        """Tell whether a combatant has had no actions since its turn began, as far as the players know."""
        if self._standings[who].actions or self._standings[who].status != "ready":
            return False
        for played in reversed(self._view.steps):
            if any(isinstance(fact, TurnStarted) and fact.who == who for fact in played.entry.facts):
                unseen, _auxiliary = played.after[who].unseen_actions
                return not played.after[who].actions + unseen
        return False

    def _play_html(self, seat: str, offers: list[SeatOffer]) -> str:
        """Render what a player can do while nothing is asked of them."""
        inbox = self._fight.inbox
        proposal = inbox.proposal_of(seat)
        menus = self._offers.menus(seat) if proposal is None else []
        own_turn = next((menu for menu in menus if menu.timing == "turn"), None)
        plans = []
        for plan in self._offers.plans(seat):
            who = plan.planned.who
            command = plan.planned.command
            needs_yes = is_gms_call(self._state, who, command)
            plans.append(_PlanRow(plan.id, self._view.state[who].noun, self._deed_text(who, command), needs_yes))
        ending = next(iter(offers), None) if proposal is None else None
        values = {
            "state": self._view.state,
            "standings": self._standings,
            "ending": ending,
            "began_empty": ending is not None and self._began_empty(ending.who),
            "own_turn": own_turn and self._menu_view(own_turn),
            "menus": [menu for menu in menus if menu is not own_turn],
            "plans": plans,
            "due_plan": self._offers.due_plan(seat),
            "pause": self._offers.pause(seat),
            "proposal": proposal and self._deed_text(proposal.move.who, proposal.move.command),
            "lines": [line.text for line in inbox.lines_of(seat)],
            "notice": inbox.notices.get(seat),
            "stopped": self._stopped_plan(seat),
            "takes_deeds": self._fight.links.deeds != "off",
        }
        return self._render("play.html", "play", values)

    def _menu_view(self, menu: DeedMenu) -> MenuView:
        return menu_view(self._view, self._state, menu, self._offers.offers_in(menu), self._standings)

    def menu_html(self, menu: DeedMenu) -> str:
        """Render a menu for out of turn. A page asks for one only when its player opens it."""
        with speaking(self._view.language):
            return self._render("play.html", "out_of_turn", self._menu_view(menu))
