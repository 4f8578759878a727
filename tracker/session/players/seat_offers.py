"""What each seat may do now, and the only way from a tap on a phone to a command.

A `SeatOffer` is answered with one word or face. A deed has more choices, and is picked from a `DeedMenu`.
"""

from functools import cached_property

import msgspec

from tracker.dice import Called, SeededDice
from tracker.fight.agenda import CHOICE, REACTION, Pending, Question
from tracker.fight.commands import DEEDS, Attack, Next, Start, innermost
from tracker.fight.session_commands import Cancel, First, Plan, Volley
from tracker.session.autoplay import first_approach
from tracker.session.changed_actors import ready_to_interrupt
from tracker.session.players.answer_offers import (
    ROLL,
    YES,
    DefenceOffer,
    DieOffer,
    EndTurnOffer,
    ReactionOffer,
    SeatOffer,
)
from tracker.session.players.deed_menus import MOST_PLANS, DeedMenu, DeedTap, OwnPlan
from tracker.session.players.hidden_targets import with_hidden_targets
from tracker.session.players.opaque_ids import opaque_id
from tracker.session.players.own_plans import own_plans
from tracker.session.players.own_turn import players_offers
from tracker.session.players.phone_moves import MoveKind, MoveRefused, PlayerMove, is_gms_call
from tracker.session.players.playing_on import turn_mark
from tracker.session.players.seats import party_of, seats
from tracker.session.players.volley_answers import dice_at_once
from tracker.session.players.volley_offers import VolleyOffer, VolleyTap, stage_of
from tracker.session.rollers import Rollers
from tracker.session.session import Session
from tracker.session.volleys.asks import volley_ask
from tracker.storage.saves.links import Links
from tracker.text.players.public_facts import ROLLS_BEFORE_A_WOUND
from tracker.text.players.public_offers import PublicOffers
from tracker.text.players.public_questions import AskedQuestion
from tracker.text.players.view import PlayersView


class Tap(msgspec.Struct, forbid_unknown_fields=True):
    """An answer as a phone sends it: the id of an offer, with a die's face or one of the words that it accepts."""

    question: str
    answer: int | str


def _asks_for_initiative(pending: Pending) -> bool:
    """Tell whether a waiting command asks everyone for one initiative die."""
    question = pending.question
    return isinstance(pending.command, Start | Next) and question is not None and question.kind == "initiative"


def _early_die(seed: int, pending: Pending, question: Question) -> Called:
    """Roll a die ahead of the others'. Its place in the command is not known yet, so it goes by its roller."""
    dice = (answer.die for answer in pending.answered)
    count = sum(die.who == question.who and die.kind == question.kind for die in dice)
    key = (question.who, question.kind, question.sides, count)
    return Called(SeededDice(seed, pending.draw, by_key=True).face(0, key))


def _questions_ahead(session: Session) -> list[list[Question]]:
    """List, for each waiting command, the later questions that can be answered before its present one."""
    waiting = session.agenda.waiting
    ahead: list[list[Question]] = [[] for _pending in waiting]
    if waiting and _asks_for_initiative(waiting[0]):
        rollers = Rollers(session.history, session.heading.seed, session.state)
        ahead[0] = list(rollers.others(waiting[0]))
    return ahead


class SeatOffers:
    """Lists what each seat may do at one moment of the fight. Make a new one after every change.

    It goes by the players' view and not by the true state, or an offer would betray a secret, such as a hidden
    combatant's turn.
    """

    def __init__(self, session: Session, view: PlayersView, links: Links) -> None:
        self._session = session
        self._view = view
        self._links = links
        self._volleys: dict[str, VolleyOffer | None] = {}

    def _id(self, *parts: object) -> str:
        """Make an id from parts that it does not show. They count commands, the secret ones too."""
        heading = self._session.heading
        return opaque_id(heading.seed, heading.date.timestamp(), parts)

    @cached_property
    def _turn(self) -> int:
        """A value that changes with each turn and after each undo, so that a late tap cannot land in another turn."""
        return turn_mark(self._session)

    @cached_property
    def _moment(self) -> tuple[int, ...]:
        """A value that changes after anything that the players see happen, and after a command has waited."""
        waits = (entry.id for entry in reversed(self._session.entries) if entry.kind == "agenda" and entry.intent)
        return self._turn, self._view.last_told_id(), next(waits, 0)

    @cached_property
    def questions(self) -> list[AskedQuestion]:
        """Every waiting question that the players may know of, whoever it is for."""
        return self._view.asked(_questions_ahead(self._session))

    @cached_property
    def _in_sight(self) -> set[int]:
        return {combatant.id for combatant in self._view.state.lineup()}

    def visible_party(self, seat: str) -> list[int]:
        """List the ids of a seat's player and companions, less those who are out of sight."""
        history = self._session.history
        player = seats(history).get(seat)
        if player is None:
            return []
        return [member.id for member in party_of(history.state, player) if member.id in self._in_sight]

    def offers(self, seat: str) -> list[SeatOffer]:
        """List what a seat may do, in order. Only the first is open; the rest follow it."""
        party = self.visible_party(seat)
        state = self._view.state
        if state.active is not None and state.active in party and not (self.questions or state.ended):
            return [EndTurnOffer(self._id("end", self._turn), state.active)]
        return [self._offer_for(asked) for asked in self.questions if asked.is_own and asked.question.who in party]

    def _offer_for(self, asked: AskedQuestion) -> SeatOffer:
        question = asked.question
        pending = self._session.agenda.waiting[asked.place]
        early_id = self._id("ahead", pending.id, question.who)
        offer_id = self._id("question", question.id) if question.id else early_id
        if question.kind == REACTION:
            return ReactionOffer(offer_id, question.who, asked)
        if question.kind == CHOICE and question.is_follow_up:
            return DefenceOffer(offer_id, question.who, asked)
        if question.kind == CHOICE:
            return DefenceOffer(offer_id, question.who, asked, early_id)
        if _asks_for_initiative(pending):
            early_die = None if question.id else _early_die(self._session.heading.seed, pending, question)
            return DieOffer(offer_id, question.who, asked, early_id, early_die)
        return DieOffer(offer_id, question.who, asked)

    def volley(self, seat: str) -> VolleyOffer | None:
        """Return what a volley asks of a seat. It takes the place of the seat's single questions."""
        if seat not in self._volleys:
            self._volleys[seat] = self._find_volley(seat)
        return self._volleys[seat]

    def _find_volley(self, seat: str) -> VolleyOffer | None:
        session = self._session
        waiting = session.agenda.waiting
        if not any(pending.is_in_volley for pending in waiting):
            return None
        party = self.visible_party(seat)
        # A deed that has gone first has its dice first, and so has a reaction.
        asked = session.question
        if asked is not None and asked.who in party and (asked.is_follow_up or not waiting[0].is_in_volley):
            return None
        for who in party:
            ask = volley_ask(session.history, session.heading.seed, who)
            if ask is None:
                continue
            for public in self._view.volley([ask]):
                dice, places = dice_at_once(session, who) if ask.die else ([], [])
                causes: dict[int | None, str] = {}
                for threat, shown in zip(ask.threats, public.threats, strict=True):
                    causes[threat.place] = shown.cause[-1].text
                return VolleyOffer(
                    self._id("volley", who, stage_of(session, ask)),
                    public,
                    dice,
                    dice_causes=[causes.get(place, "") for place in places],
                    command_ids=[threat.command_id for threat in ask.threats],
                )
        return None

    def _may_go_first(self, who: int) -> bool:
        """Tell whether another's attack waits that has not landed yet, and this combatant is ready for it."""
        first = next((asked for asked in self.questions if asked.place == 0), None)
        if first is None or first.question.is_follow_up or first.question.kind not in (CHOICE, *ROLLS_BEFORE_A_WOUND):
            return False
        attack = innermost(self._session.agenda.waiting[0].command)
        is_ready = any(ready.id == who for ready in ready_to_interrupt(self._view.state))
        return is_ready and isinstance(attack, Attack) and attack.by != who

    def _plans_id(self, who: int, *parts: object) -> str:
        """Make an id that lasts until a combatant's plans change or its turn comes, whatever the others do."""
        lines = [plan.line for plan in own_plans(self._session.history, who)]
        actor = self._view.state[who]
        return self._id(who, actor.last_turn, actor.turns_taken, self._view.state.active == who, lines, *parts)

    def menus(self, seat: str) -> list[DeedMenu]:
        """List the menus of deeds that a seat may open."""
        state = self._view.state
        if self._links.deeds == "off" or not state.started or state.ended:
            return []
        menus = []
        for who in self.visible_party(seat):
            member = state[who]
            if who == state.active:
                if not self.questions:
                    menus.append(DeedMenu(self._id("turn", who, self._moment), who, "turn"))
            elif member.standing:
                if (member.readied or member.readied_auxiliary) and not self.questions:
                    menus.append(DeedMenu(self._id("readied", who, self._moment), who, "readied"))
                elif self._may_go_first(who):
                    menus.append(DeedMenu(self._id("first", who, self._moment), who, "first"))
                menus.append(DeedMenu(self._plans_id(who), who, "plan"))
        return menus

    def menu(self, seat: str, menu_id: str) -> DeedMenu:
        """Find one of a seat's menus. Raises MoveRefused."""
        if self._links.deeds == "off":
            raise MoveRefused("deeds-off")
        for menu in self.menus(seat):
            if menu.id == menu_id:
                return menu
        raise MoveRefused("stale")

    def offers_in(self, menu: DeedMenu) -> PublicOffers:
        return players_offers(self._session, self._view, menu.who, in_own_turn=menu.timing == "plan")

    def plans(self, seat: str) -> list[OwnPlan]:
        """List the deeds that are planned for a seat's combatants."""
        plans = []
        if self._links.deeds != "off" and not self._view.state.ended:
            for who in self.visible_party(seat):
                for place, planned in enumerate(own_plans(self._session.history, who)):
                    plans.append(OwnPlan(self._plans_id(who, place), planned))
        return plans

    def due_plan(self, seat: str) -> str | None:
        """Return the id with which a seat plays the plan that is due, if it may do so without the GM."""
        due = self._session.plan_due
        if self._links.deeds != "at-once" or all(plan.planned is not due for plan in self.plans(seat)):
            return None
        if due is not None and is_gms_call(self._session.state, due.who, due.command):
            return None
        return self._id("run", self._moment, len(self.plans(seat)))

    def pause(self, seat: str) -> str | None:
        """Return the id with which a seat lets the enemies go on, if they have paused for its readied action."""
        session = self._session
        state = session.state
        if not self._links.enemies_play or session.agenda.waiting or state.ended or state.active is None:
            return None
        meeting = first_approach(session.history.steps) if session.history.steps else None
        if meeting is None or state.belongs_to_player(state[state.active]):
            return None
        player, enemy = meeting
        if player.id not in self.visible_party(seat) or enemy.id not in self._in_sight:
            return None
        return self._id("pause", self._moment)

    def speaker(self, seat: str) -> int:
        """Return whose deed a seat's own words are: the one of its party who has the turn, or else its player."""
        party = self.visible_party(seat)
        if not party:
            raise MoveRefused("not-offered")
        active = self._view.state.active
        return active if active is not None and active in party else party[0]

    def _moves_for_yes(self, seat: str) -> dict[str, PlayerMove]:
        """Map an id to each move that needs no choices: dropping or playing a plan, and letting the enemies go on."""
        moves = {}
        for plan_id, planned in self.plans(seat):
            cancel = Cancel(planned_for=planned.who)
            moves[plan_id] = PlayerMove(seat, planned.who, cancel, kind="drop-plan", plan=planned)
        due_id = self.due_plan(seat)
        due = self._session.plan_due
        if due_id and due:
            moves[due_id] = PlayerMove(seat, due.who, due.command, kind="run-plan")
        pause_id = self.pause(seat)
        if pause_id:
            moves[pause_id] = PlayerMove(seat, self.speaker(seat), Volley(), kind="go-on")
        return moves

    def move_for(self, seat: str, tap: Tap) -> PlayerMove:
        """Check a tap against what the seat is offered, and return the move that it makes. Raises MoveRefused."""
        offer = next(iter(self.offers(seat)), None)
        if offer is not None and tap.question in (offer.id, offer.early_id):
            kind: MoveKind = "end" if isinstance(offer, EndTurnOffer) else "answer"
            command = offer.command_for(tap.answer)
            return PlayerMove(seat, offer.who, command, offer.question_id, kind, is_rolled=tap.answer == ROLL)
        move = self._moves_for_yes(seat).get(tap.question)
        if move is None:
            answers = () if tap.answer == ROLL else (tap.answer,)
            return self.volley_move(seat, VolleyTap(tap.question, answers, roll=not answers))
        if tap.answer != YES:
            raise MoveRefused("unknown-answer")
        return move

    def volley_move(self, seat: str, tap: VolleyTap) -> PlayerMove:
        """Return the move that answers a volley. Raises MoveRefused, or CommandError in words for the GM alone."""
        offer = self.volley(seat)
        if offer is None or offer.id != tap.question:
            raise MoveRefused("not-offered")
        return PlayerMove(seat, offer.ask.who, offer.answer_for(self._session, tap))

    def deed_for(self, seat: str, tap: DeedTap) -> PlayerMove:
        """Return the move that a deed makes. Raises MoveRefused, or CommandError in words that the player may read."""
        menu = self.menu(seat, tap.menu)
        command = self.offers_in(menu).command(tap.offer, tap.picks)
        command = with_hidden_targets(self._view.filter, self._session.state, menu.who, command)
        needs_yes = is_gms_call(self._session.state, menu.who, command)
        if menu.timing == "first":
            if not isinstance(command, DEEDS):
                raise MoveRefused("gm-busy")
            return PlayerMove(seat, menu.who, First(command), kind="deed", needs_yes=needs_yes)
        if menu.timing != "plan":
            kind: MoveKind = "end" if isinstance(command, Next) else "deed"
            return PlayerMove(seat, menu.who, command, kind=kind, needs_yes=needs_yes)
        if len(own_plans(self._session.history, menu.who)) >= MOST_PLANS:
            raise MoveRefused("many-plans")
        return PlayerMove(seat, menu.who, Plan(menu.who, command), kind="plan")
