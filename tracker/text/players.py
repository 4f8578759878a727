"""The one filter behind everything that players see. It lets through what `public_facts` lists."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from tracker.fight import keywords, schema
from tracker.fight.agenda import Pending, Question
from tracker.fight.commands import Add
from tracker.fight.definitions import Grenade, HouseRules, Weapon
from tracker.fight.facts import Fact, body, deeds, flow, scenes_of
from tracker.fight.history import History, Played
from tracker.fight.kinds import Terms
from tracker.fight.scenario import Scenario
from tracker.fight.session_commands import SessionCommand
from tracker.fight.sheet import Effect, Sheet, Source
from tracker.fight.state import Combatant, State
from tracker.rules.queries import next_turn_among
from tracker.text.copy_numbers import CopyNumbers
from tracker.text.i18n import _, speaking
from tracker.text.i18n import language as present_language
from tracker.text.narration import tell
from tracker.text.narration.deeds import roll_label
from tracker.text.public_facts import (
    AS_THEY_ARE,
    CONSEQUENCES,
    FORETELLING,
    ONLY_FOR_PLAYERS,
    OWN_TERMS,
    Veiled,
    involved,
)
from tracker.text.questions import question_text
from tracker.text.spans import Paragraph, Span
from tracker.text.translation import local_word

_CHANGES_WHO_IS_SEEN = (flow.RoundStarted, flow.Joined, flow.Entered, flow.Edited)


class PlayersView:
    """What is hidden, aliased or secret now is withheld from the past too, since the GM may have marked it late."""

    def __init__(self, history: History, language: str | None = None) -> None:
        # The labels in a view are made at different times, and all must be in one language.
        self.language = language or present_language()
        self._now, self.steps = history.state, history.steps
        with speaking(self.language):
            self._prepare(history)
        self.state = self._with_turn(self._now)
        asked = (self._question(pending, place > 0) for place, pending in enumerate(history.agenda.waiting))
        # Who is being waited for, and for what, in the order in which they are asked.
        self.waiting = [question for question in asked if question is not None]

    def _prepare(self, history: History) -> None:
        now = self._now
        stock = now.scenario
        # Gear is here only for its names. Anyone's but a player's is known by its kind alone.
        weapons = {f"\n{kind}": Weapon(local_word(schema.RANGES, kind)) for kind in schema.RANGES}
        grenades = {
            f"\n{kind}": Grenade(kind, local_word(keywords.GRENADE_KIND, kind)) for kind in keywords.GRENADE_KIND
        }
        rules = HouseRules(initiative=stock.rules.initiative)
        self._scenario = Scenario(
            stock.title, None, rules, stock.weapon | weapons, stock.grenade | grenades, stock.artifact
        )
        self._masks: dict[tuple[int, bool], tuple[Combatant, Combatant]] = {}
        self._copies = CopyNumbers()
        for played in history.steps:
            if any(isinstance(fact, _CHANGES_WHO_IS_SEEN) for fact in played.entry.facts):
                roster = played.after.roster
                seen = (one for one in roster if self._is_seen(played.after, one.id) and not self._alias(one))
                self._copies.meet(seen, roster)
        self._stand_ins = {
            one.name.casefold(): _("someone") if self._is_hidden(one) else one.sheet.alias or ""
            for one in now.roster
            if self._is_hidden(one) or one.sheet.alias
        }

    def _is_hidden(self, one: Combatant) -> bool:
        return one.sheet.hidden or self._now[one.id].sheet.hidden

    def _is_own(self, state: State, one: Combatant) -> bool:
        """Whether its sheet is the players' to know. One in disguise keeps it secret, whoever owns it."""
        return state.belongs_to_player(one) and not self._alias(one)

    def _is_seen(self, state: State, who: int) -> bool:
        """Before the start the GM is still arranging things, so only the players' own are shown."""
        one = state[who]
        return not one.away and not self._is_hidden(one) and (state.started or self._is_own(state, one))

    def _alias(self, one: Combatant) -> str | None:
        return self._now[one.id].sheet.alias or one.sheet.alias

    def _words(self, text: str) -> str:
        """The GM's own text, less any name that the players must not have."""
        if not self._stand_ins:
            return text
        names = "|".join(map(re.escape, sorted(self._stand_ins, key=len, reverse=True)))
        return re.sub(
            rf"(?i)(?<!\w)(?:{names})(?!\w)", lambda found: self._stand_ins.get(found[0].casefold(), "…"), text
        )

    def _is_secret(self, one: Combatant, name: str) -> bool:
        return any(
            effect is not None and effect.secret for effect in (one.effect(name), self._now[one.id].effect(name))
        )

    def _effect(self, state: State, one: Combatant, effect: Effect) -> Effect:
        is_own = self._is_own(state, one)
        return Effect(effect.name, effect.turns, effect.mod * is_own, effect.on if is_own else None)

    def _mask(self, state: State, one: Combatant, is_seen: bool) -> Combatant:
        if not is_seen:
            return Combatant(one.id, Sheet(), away=True, removed=True)
        is_own, sheet = self._is_own(state, one), one.sheet
        follows = one.owner is not None and one.initiative is None and self._is_seen(state, one.owner)
        return replace(
            one,
            sheet=Sheet(
                self._alias(one) or self._copies.name(one), player=is_own, actions=sheet.actions, kind=sheet.kind
            ),
            owner=one.owner if follows else None,
            initiative=one.initiative if is_own else None,
            readied=one.readied * is_own,
            readied_auxiliary=one.readied_auxiliary * is_own,
            effects=tuple(
                self._effect(state, one, each) for each in one.effects if not self._is_secret(one, each.name)
            ),
            marks=one.marks if is_own else (),
            items={},
            shots_fired={},
        )

    def _masked(self, state: State, seen: set[int]) -> State:
        roster = []
        for one in state.roster:
            key = id(one), one.id in seen
            if key not in self._masks:
                # The original is kept beside its mask, so that its id cannot be used again.
                self._masks[key] = one, self._mask(state, one, one.id in seen)
            roster.append(self._masks[key][1])
        order = tuple(who for who in state.order if who in seen)
        return replace(state, scenario=self._scenario, roster=tuple(roster), order=order, acted=False)

    def _seen(self, state: State) -> set[int]:
        return {one.id for one in state.roster if self._is_seen(state, one.id)}

    def _with_turn(self, state: State) -> State:
        """During a hidden one's turn, the marker is already on the next who can be seen."""
        public = self._masked(state, seen := self._seen(state))
        if state.active is None or state.active in seen:
            return public
        turn = next_turn_among(state, seen)
        if turn is None:
            return replace(public, active=None, round=state.round + 1)
        return replace(flow.TurnStarted(turn.who).apply(public), round=turn.round)

    def _knows(self, one: Combatant, terms: Terms) -> bool:
        """Whether a player could work these out from their own sheet."""
        known = {f"effect:{each.name}" for each in one.effects if not self._is_secret(one, each.name)}
        return all(term in known or OWN_TERMS.fullmatch(term) for term in terms)

    def _question(self, pending: Pending, is_queued: bool) -> Question | None:
        """The number needed is never given: it may be an enemy's total, or the GM's secret."""
        question, command, now = pending.question, pending.command, self._now
        if question is None or (is_queued and question.kind in FORETELLING):
            return None
        bare = replace(question, terms={}, needs=None)
        if question.who >= len(now.roster) or now[question.who].name != question.name:
            # It is asked of someone who has yet to join, or to be renamed.
            sheet = command.sheet if isinstance(command, Add) else Sheet()
            return bare if sheet.player and not (sheet.hidden or sheet.alias) else None
        one = now[question.who]
        if self._is_hidden(one):
            return None
        if self._is_own(now, one):
            terms = question.terms if self._knows(one, question.terms) else {}
            return replace(bare, name=self._copies.name(one), terms=terms)
        # The GM answers for the rest, and they are named only in a deed that the players can see.
        doers = {one.id, now.active if command.by is None else command.by}
        is_seen = all(who is None or self._is_seen(now, who) for who in doers)
        if not is_seen or is_queued or isinstance(command, SessionCommand):
            return None
        return replace(bare, name=self.state[one.id].name)

    def waiting_lines(self) -> list[Span]:
        with speaking(self.language):
            text = _("Waiting for an answer. {question}")
            return [Span(text.format(question=question_text(question)), "warn") for question in self.waiting]

    def _roll(self, state: State, roll: deeds.Rolled) -> Fact | None:
        if roll.who is None:
            return None
        one = state[roll.who]
        if not self._is_own(state, one):
            return Veiled(one.id, roll_label(roll.kind, roll.how), None, roll.success)
        if self._knows(one, roll.terms):
            return roll
        return Veiled(one.id, roll_label(roll.kind, roll.how), roll.die, roll.success)

    def _public(self, fact: Fact, state: State, seen: set[int]) -> Fact | None:
        """The fact as it may be told, given that everyone essential to it is seen."""
        changes: dict[str, Any] = {
            name: None
            for name in ("by", "summoned_by", "recalled_by")
            if getattr(fact, name, None) not in (None, *seen)
        }
        if hasattr(fact, "targets"):
            changes["targets"] = tuple(who for who in fact.targets if who in seen)
        if hasattr(fact, "text"):
            changes["text"] = self._words(fact.text)
        is_own = all(self._is_own(state, state[who]) for who in (*involved(fact)[:1], *changes.get("targets", ())))
        doer = getattr(fact, "who", None)
        if doer is None or not self._is_own(state, state[doer]):
            if hasattr(fact, "weapon"):
                changes["weapon"] = f"\n{state.scenario.weapon[fact.weapon].range}"
            if isinstance(fact, deeds.Threw | deeds.Exploded):
                changes["grenade"] = f"\n{state.scenario.grenade[fact.grenade].kind}"
        match fact:
            case deeds.Rolled():
                return self._roll(state, fact)
            case body.EffectGained():
                is_secret = fact.effect.secret or self._is_secret(self._now[fact.who], fact.effect.name)
                return None if is_secret else replace(fact, effect=self._effect(state, state[fact.who], fact.effect))
            case body.EffectEnded() if self._is_secret(state[fact.who], fact.name):
                return None
            case body.Immune() if fact.to != "mental":
                # It would name an effect that may have been meant as a secret.
                return None
            case body.Frightened(source=Source(who=who, text=text)):
                return replace(fact, **changes, source=Source(who if who in seen else None, text and self._words(text)))
            case body.Frightened():
                return replace(fact, **changes)
            case deeds.Checked():
                return replace(fact, **changes, skill=fact.skill if is_own else None)
            case deeds.ContestDecided():
                return replace(fact, scores=())
            case deeds.Moved() if not is_own:
                return replace(fact, zone=None)
        is_listed = type(fact) in (*CONSEQUENCES, *AS_THEY_ARE) or (is_own and type(fact) in ONLY_FOR_PLAYERS)
        return replace(fact, **changes) if is_listed else None

    def _scenes(self, played: Played) -> Iterator[tuple[Fact, State]]:
        before, after, facts = played.before, played.after, played.entry.facts
        was_seen, is_seen = self._seen(before), self._seen(after)
        seen = was_seen | is_seen
        deed = facts[0] if facts and not isinstance(facts[0], deeds.Rolled) else Fact()
        targets = getattr(deed, "targets", None)
        # The deed of a hidden one, or one aimed only at the hidden, is not told at all.
        is_unseen = not isinstance(deed, flow.TurnEnded | flow.TurnMissed | flow.InitiativeSet) and (
            not seen.issuperset(involved(deed)) or (targets is not None and seen.isdisjoint(targets))
        )
        for fact, state in scenes_of(before, facts):
            if isinstance(fact, flow.Joined | flow.Edited):
                who = fact.combatant.id if isinstance(fact, flow.Joined) else fact.who
                if before.started and who in is_seen - was_seen and after[who].away == fact.apply(state)[who].away:
                    yield flow.Entered(who), self._masked(fact.apply(state), seen)
                continue
            may_be_told = seen.issuperset(involved(fact)) and (not is_unseen or type(fact) in CONSEQUENCES)
            if may_be_told and (public := self._public(fact, state, seen)) is not None:
                yield public, self._masked(state, seen)
        old, new = self._with_turn(before), self._with_turn(after)
        if new.round > old.round and not new.ended and not isinstance(deed, flow.TimePassed):
            yield flow.RoundStarted(new.round), new
        if new.active is not None and (new.round, new.active) != (old.round, old.active):
            yield flow.TurnStarted(new.active), new

    def narrate(self, played: Played) -> list[Paragraph]:
        with speaking(self.language):
            return tell(self._scenes(played)) if played.after.started else []
