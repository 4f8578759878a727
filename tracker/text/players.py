"""The one filter behind everything that players see. It lets through what `public_facts` lists."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from tracker.fight.agenda import Pending, Question
from tracker.fight.commands import Add, Next, Wait
from tracker.fight.facts import Fact, body, deeds, encounter, flow, scenes_of, things
from tracker.fight.history import History, Played
from tracker.fight.kinds import Terms
from tracker.fight.session_commands import SessionCommand
from tracker.fight.sheet import Sheet, Source
from tracker.fight.state import Combatant, State
from tracker.text.i18n import _, speaking
from tracker.text.i18n import language as present_language
from tracker.text.labels import ability_label
from tracker.text.masks import CHANGES_WHO_IS_SEEN, Masks, public_part
from tracker.text.narration import tell
from tracker.text.narration.deeds import SHAKING_OFF, roll_label, verdict
from tracker.text.public_facts import (
    AS_THEY_ARE,
    BETWEEN_DEEDS,
    CONSEQUENCES,
    DEEDS,
    FORETELLING,
    ONLY_FOR_PLAYERS,
    OWN_TERMS,
    AbilitySeen,
    Veiled,
    involved,
)
from tracker.text.questions import question_text
from tracker.text.spans import Paragraph, Span

Scene = tuple[Fact, State]
# The fields of a fact that hold the GM's own words.
_TEXTS = ("text", "name", "by_effect", "zone", "aim", "spot")


def _shaken_off(how: str | None) -> str | None:
    return how.removeprefix(SHAKING_OFF) if how and how.startswith(SHAKING_OFF) else None


def _by_deed(scenes: Iterable[Scene]) -> list[list[Scene]]:
    parts: list[list[Scene]] = []
    for fact, state in scenes:
        is_upkeep = isinstance(fact, deeds.Rolled) and (fact.kind == "hold" or _shaken_off(fact.how))
        if is_upkeep or isinstance(fact, (*DEEDS, *BETWEEN_DEEDS)) or not parts:
            parts.append([])
        parts[-1].append((fact, state))
    return parts


class PlayersView:
    def __init__(self, history: History, language: str | None = None) -> None:
        # The labels in a view are made at different times, and all must be in one language.
        self.language = language or present_language()
        self._now, self.steps = history.state, history.steps
        with speaking(self.language):
            self._masks = Masks(history)
        self.state = self._masks.with_turn(self._now)
        asked = (self._question(pending, place > 0) for place, pending in enumerate(history.agenda.waiting))
        # Who is being waited for, and for what, in the order in which they are asked.
        self.waiting = [question for question in asked if question is not None]

    def _knows(self, one: Combatant, terms: Terms) -> bool:
        """Whether a player could work these out from their own sheet."""
        known = {f"effect:{each.name}" for each in one.effects if self._masks.is_known_in_full(one, each.name)}
        return all(term in known or OWN_TERMS.fullmatch(term) for term in terms)

    def _question(self, pending: Pending, is_queued: bool) -> Question | None:
        """The number needed is never given: it may be an enemy's total, or the GM's secret."""
        question, command, now, masks = pending.question, pending.command, self._now, self._masks
        if question is None or (is_queued and question.kind in FORETELLING):
            return None
        shaken_off = _shaken_off(question.how)
        bare = replace(question, terms={}, needs=None, how=None if shaken_off else question.how)
        if question.who >= len(now.roster) or now[question.who].name != question.name:
            # It is asked of someone who has yet to join, or to be renamed.
            sheet = command.sheet if isinstance(command, Add) else Sheet()
            return bare if sheet.player and not (sheet.hidden or sheet.alias) else None
        one = now[question.who]
        if masks.is_hidden(one):
            return None
        if shaken_off and masks.is_known_in_full(one, shaken_off):
            bare = replace(bare, how=question.how)
        if masks.is_own(now, one):
            terms = question.terms if self._knows(one, question.terms) else {}
            return replace(bare, name=masks.name(one), terms=terms)
        # The GM answers for the rest, and they are named only in a deed that the players can see.
        doers = {one.id, now.active if command.by is None else command.by}
        is_seen = all(who is None or masks.is_seen(now, who) for who in doers)
        may_be_secret = isinstance(command, Next | Wait) and any(
            run.secret for each in one.effects for run in each.each_run
        )
        if not is_seen or may_be_secret or is_queued or isinstance(command, SessionCommand):
            return None
        return replace(bare, name=self.state[one.id].name)

    def waiting_lines(self) -> list[Span]:
        with speaking(self.language):
            text = _("Waiting for an answer. {question}")
            asked = (question_text(question, self.state.scenario) for question in self.waiting)
            return [Span(text.format(question=question), "warn") for question in asked]

    def _roll(self, state: State, roll: deeds.Rolled) -> Fact | None:
        if roll.who is None:
            return None
        one, masks = state[roll.who], self._masks
        if name := _shaken_off(roll.how):
            if masks.is_secret(one, name):
                return None
            roll = replace(roll, how=SHAKING_OFF + masks.words(name))
        is_own = masks.is_own(state, one)
        if is_own and self._knows(one, roll.terms):
            # What it takes to resist is the number of whatever is resisted.
            return replace(roll, needs=None) if roll.kind == "resist" else roll
        words = verdict(roll.kind, roll.how, bool(roll.success)) if roll.kind == "resist" else None
        label = roll_label(roll.kind, roll.how, masks.scenario)
        return Veiled(one.id, label, roll.die if is_own else None, roll.success, words)

    def _cleaned(self, fact: Fact, state: State, seen: set[int]) -> Fact:
        """With nobody in it who is not seen, no name that is withheld, and no gear but the players' own."""
        masks, doer = self._masks, getattr(fact, "who", None)
        changes: dict[str, Any] = {
            name: None
            for name in ("by", "summoned_by", "recalled_by")
            if getattr(fact, name, None) not in (None, *seen)
        }
        changes |= {name: masks.words(text) for name in _TEXTS if (text := getattr(fact, name, None))}
        if hasattr(fact, "targets"):
            changes["targets"] = tuple(who for who in fact.targets if who in seen)
        if (wound := getattr(fact, "wound", None)) and wound.spot:
            changes["wound"] = replace(wound, spot=masks.words(wound.spot))
        if isinstance(fact, deeds.Threw | deeds.Exploded) and fact.zones:
            changes["zones"] = tuple(masks.words(zone) for zone in fact.zones if zone in masks.own_zones(state))
        if doer is None or not masks.is_own(state, state[doer]):
            if hasattr(fact, "weapon"):
                changes["weapon"] = f"\n{state.scenario.weapon[fact.weapon].range}"
            if isinstance(fact, deeds.Threw | deeds.Exploded):
                changes["grenade"] = f"\n{state.scenario.grenade[fact.grenade].kind}"
        return replace(fact, **changes)

    def _is_withheld(self, fact: Fact, state: State) -> bool:
        """Whether it would betray a secret effect, or a place where none of the players is."""
        masks = self._masks
        match fact:
            case body.EffectGained(effect=effect):
                return effect.each_run[-1].secret or masks.is_secret(self._now[fact.who], effect.name)
            case body.EffectEnded():
                return masks.is_secret(state[fact.who], fact.name)
            case encounter.ConditionWorked():
                return masks.is_secret(state[fact.who], fact.name) or fact.name in state.protocols(state[fact.who])
            case encounter.ConditionChecked():
                return any(masks.is_secret(state[fact.who], name) for name in (fact.name, fact.by_effect))
            case encounter.AirFilled() | encounter.AirCleared():
                return fact.zone not in masks.own_zones(state)
            case body.Immune():
                # It would name an effect that may have been meant as a secret.
                return fact.to != "mental"
        return False

    def _public(self, fact: Fact, state: State, seen: set[int]) -> Fact | None:
        """The fact as it may be told, given that everyone essential to it is seen."""
        masks = self._masks
        if isinstance(fact, body.EffectTicked) and not public_part(fact.effect):
            # What is left of it is secret, so to the players it is over.
            fact = body.EffectEnded(fact.who, fact.effect.name)
        if self._is_withheld(fact, state):
            return None
        fact = self._cleaned(fact, state, seen)
        is_own = all(masks.is_own(state, state[who]) for who in (*involved(fact)[:1], *getattr(fact, "targets", ())))
        match fact:
            case deeds.Rolled():
                return self._roll(state, fact)
            case encounter.AbilityUsed():
                name = masks.words(ability_label(state.scenario, fact.ability))
                return AbilitySeen(fact.who, fact.targets, name if masks.is_own(state, state[fact.who]) else None)
            case body.EffectGained():
                return replace(fact, effect=masks.effect(state, state[fact.who], fact.effect))
            case body.Frightened(source=Source(who=who, text=text)):
                return replace(fact, source=Source(who if who in seen else None, text and masks.words(text)))
            case body.Frightened():
                return fact
            case deeds.Checked():
                return replace(fact, skill=fact.skill if is_own else None)
            case deeds.ContestDecided():
                return replace(fact, scores=())
            case deeds.Moved() if not is_own:
                return replace(fact, zone=None)
            case things.Gave():
                return fact if is_own or masks.is_own(state, state[fact.taker]) else None
            case things.Carried() if not is_own:
                return replace(fact, zone=None)
            case encounter.AirFilled():
                fact = replace(fact, rounds=None)
        is_listed = type(fact) in (*CONSEQUENCES, *AS_THEY_ARE) or (is_own and type(fact) in ONLY_FOR_PLAYERS)
        return fact if is_listed else None

    def _is_unseen(self, deed: Fact, state: State, seen: set[int]) -> bool:
        """A hidden one's deed, a secret effect's, or one aimed only at the hidden shows only in what it does."""
        if not isinstance(deed, DEEDS):
            return False
        if not seen.issuperset(involved(deed)):
            return True
        if isinstance(deed, encounter.ConditionWorked):
            return self._masks.is_secret(state[deed.who], deed.name)
        if isinstance(deed, deeds.Threw) and deed.zones:
            return False
        return hasattr(deed, "targets") and seen.isdisjoint(deed.targets)

    def _deed(self, scenes: list[Scene], was_seen: set[int], is_seen: set[int], after: State) -> Iterator[Scene]:
        masks, seen, (deed, before) = self._masks, was_seen | is_seen, scenes[0]
        is_unseen = self._is_unseen(deed, before, seen)
        # An opposed check succeeds if anyone at all succumbs.
        has_unseen_targets = isinstance(deed, encounter.AbilityUsed) and not seen.issuperset(deed.targets)
        for fact, state in scenes:
            if isinstance(fact, flow.Joined | flow.Edited):
                who = fact.combatant.id if isinstance(fact, flow.Joined) else fact.who
                if before.started and who in is_seen - was_seen:
                    yield flow.Entered(who), masks.masked(after, seen)
                continue
            if has_unseen_targets and isinstance(fact, deeds.Rolled) and fact.kind == "check" and fact.needs is None:
                fact = replace(fact, success=None, critical=False)
            may_be_told = seen.issuperset(involved(fact)) and (not is_unseen or type(fact) in CONSEQUENCES)
            if may_be_told and (public := self._public(fact, state, seen)) is not None:
                shown = masks.masked(state, seen)
                # A mask is in no zone, so every zone would be told as a new one.
                yield public, public.apply(shown) if isinstance(public, deeds.Moved) else shown

    def _scenes(self, played: Played) -> Iterator[Scene]:
        masks, facts = self._masks, played.entry.facts
        old, new = masks.with_turn(played.before), masks.with_turn(played.after)
        parts = _by_deed(scenes_of(played.before, facts))
        was_seen, last_round = masks.seen(played.before), old.round
        for place, scenes in enumerate(parts, start=1):
            after = parts[place][0][1] if place < len(parts) else played.after
            has_changed = any(isinstance(fact, CHANGES_WHO_IS_SEEN) for fact, _state in scenes)
            is_seen = masks.seen(after) if has_changed else was_seen
            if isinstance(first := scenes[0][0], flow.RoundStarted) and first.round > last_round:
                last_round = first.round
                yield first, new
            yield from self._deed(scenes, was_seen, is_seen, after)
            was_seen = is_seen
        if new.round > last_round and not new.ended and not any(isinstance(fact, flow.TimePassed) for fact in facts):
            yield flow.RoundStarted(new.round), new
        if new.active is not None and (new.round, new.active) != (old.round, old.active):
            yield flow.TurnStarted(new.active), new

    def narrate(self, played: Played) -> list[Paragraph]:
        with speaking(self.language):
            return tell(self._scenes(played)) if played.after.started else []
