"""The filter on what happened. It lets through what `public_facts` lists, each fact with its masked state."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from tracker.fight.facts import Fact, body, deeds, encounter, flow, scenes_of, things
from tracker.fight.history import Played
from tracker.fight.kinds import IMMUNE, TARGET_NUMBER, Terms
from tracker.fight.state import Combatant, State
from tracker.text.language.labels import VEILED, ability_label
from tracker.text.narration.deeds import SHAKING_OFF, roll_label, verdict
from tracker.text.players import public_facts as listed
from tracker.text.players.known_names import CHANGES_WHO_IS_SEEN
from tracker.text.players.public_facts import AbilitySeen, OutOfSight, Veiled, involved
from tracker.text.players.state_filter import Masks, is_known_in_full, is_secret, public_part

Scene = tuple[Fact, State]


def shaken_off(how: str | None) -> str | None:
    if how and how.startswith(SHAKING_OFF):
        return how.removeprefix(SHAKING_OFF)
    return None


def own_terms(one: Combatant, terms: Terms) -> Terms:
    """Those that a player could work out from their own sheet."""
    known = {f"effect:{each.name}" for each in one.effects if is_known_in_full(one, each.name)}
    return {term: value for term, value in terms.items() if term in known or listed.OWN_TERMS.fullmatch(term)}


def masked_terms(masks: Masks, terms: Terms) -> Terms:
    """Two names may come to read the same."""
    masked: Terms = {}
    for term, value in terms.items():
        masked[masks.term(term)] = masked.get(masks.term(term), 0) + value
    return masked


def _by_deed(scenes: Iterable[Scene]) -> list[list[Scene]]:
    parts: list[list[Scene]] = []
    for fact, state in scenes:
        is_upkeep = isinstance(fact, deeds.Rolled) and (fact.kind == "hold" or shaken_off(fact.how))
        if is_upkeep or isinstance(fact, (*listed.DEEDS, *listed.BETWEEN_DEEDS)) or not parts:
            parts.append([])
        parts[-1].append((fact, state))
    return parts


def _is_unseen(deed: Fact, state: State, seen: set[int]) -> bool:
    """A hidden one's deed, a secret effect's, or one aimed only at the hidden shows only in what it does."""
    if not isinstance(deed, listed.DEEDS):
        return False
    if not seen.issuperset(involved(deed)):
        return True
    if isinstance(deed, encounter.ConditionWorked):
        return is_secret(state[deed.who], deed.name)
    if isinstance(deed, deeds.Threw) and deed.zones:
        return False
    return hasattr(deed, "targets") and seen.isdisjoint(deed.targets)


def _is_attack(deed: Fact, state: State) -> bool:
    if isinstance(deed, encounter.AbilityUsed):
        return state.scenario.ability[deed.ability].is_attack
    return isinstance(deed, deeds.Attacked | deeds.Threw)


class PublicScenes:
    def __init__(self, masks: Masks, faces: bool = False) -> None:
        """With `faces`, non-players' dice are shown too."""
        self._masks = masks
        self._faces = faces

    def _roll(self, state: State, roll: deeds.Rolled) -> Fact | None:
        if roll.who is None or roll.kind == "free":
            return None
        one = state[roll.who]
        masks = self._masks
        if roll.how == IMMUNE:
            if not masks.is_own(state, one):
                return None
            return deeds.Rolled(roll.kind, 0, 0, one.id, how=IMMUNE)
        name = shaken_off(roll.how)
        if name and is_secret(one, name):
            return None
        if roll.kind in listed.WOUND_ROLLS and masks.withholds_wounds(state)(one):
            return None
        is_own = masks.is_own(state, one)
        how = listed.public_how(roll.kind, roll.how and masks.term(roll.how))
        if is_own and own_terms(one, roll.terms) == roll.terms:
            needs = roll.needs if roll.kind in listed.OPEN_NEEDS and roll.needs == TARGET_NUMBER else None
            return replace(roll, terms=masked_terms(masks, roll.terms), needs=needs, how=how)
        words = verdict(roll.kind, how, bool(roll.success)) if roll.kind in ("attack", "resist") else None
        label = roll_label(roll.kind, how, masks.scenario(state.scenario))
        deed = roll.how if roll.kind == "defence" and roll.how else "" if how and roll.kind == "resist" else roll.kind
        return Veiled(one.id, label, roll.die if is_own or self._faces else None, roll.success, words, deed)

    def _cleaned(self, fact: Fact, state: State, seen: set[int]) -> Fact:
        """With nobody in it who is not seen, no name that is withheld, and no gear but the players' own."""
        masks = self._masks
        doer = getattr(fact, "who", None)
        changes: dict[str, Any] = {
            name: None
            for name in ("by", "summoned_by", "recalled_by")
            if getattr(fact, name, None) not in (None, *seen)
        }
        if hasattr(fact, "targets"):
            changes["targets"] = tuple(who for who in fact.targets if who in seen)
        if isinstance(fact, deeds.Threw | deeds.Exploded) and fact.zones:
            changes["zones"] = tuple(masks.words(zone) for zone in fact.zones if zone in masks.own_zones(state))
        if doer is None or not masks.is_own(state, state[doer]):
            if hasattr(fact, "weapon"):
                changes["weapon"] = VEILED + state.scenario.weapon[fact.weapon].range
            if isinstance(fact, deeds.Threw | deeds.Exploded):
                changes["grenade"] = VEILED + state.scenario.grenade[fact.grenade].kind
        return replace(masks.over(fact), **changes)

    def _is_withheld(self, fact: Fact, state: State) -> bool:
        """Whether it would betray a secret effect, a withheld wound, or a place where none of the players is."""
        if isinstance(fact, listed.OF_WOUNDS):
            return self._masks.withholds_wounds(state)(state[fact.who])
        match fact:
            case body.EffectGained(effect=effect):
                return effect.each_run[-1].secret
            case body.EffectEnded():
                return is_secret(state[fact.who], fact.name)
            case encounter.ConditionWorked():
                return is_secret(state[fact.who], fact.name) or bool(state.protocol_behind(state[fact.who], fact.name))
            case encounter.ConditionChecked():
                return any(is_secret(state[fact.who], name) for name in (fact.name, fact.by_effect))
            case encounter.AirFilled() | encounter.AirCleared():
                return fact.zone not in self._masks.own_zones(state)
            case body.Immune():
                # It would name an effect that may have been meant as a secret.
                return fact.to != "mental"
        return False

    def public(self, real: Fact, state: State, seen: set[int]) -> Fact | None:
        """The fact as it may be told, given that everyone essential to it is seen."""
        masks = self._masks
        if isinstance(real, body.EffectTicked) and not public_part(real.effect):
            # What is left of it is secret, so to the players it is over.
            real = body.EffectEnded(real.who, real.effect.name)
        if self._is_withheld(real, state):
            return None
        if isinstance(real, deeds.Rolled):
            return self._roll(state, real)
        if isinstance(real, body.EffectGained):
            return replace(real, effect=masks.effect(state, state[real.who], real.effect))
        fact = self._cleaned(real, state, seen)
        is_own = all(masks.is_own(state, state[who]) for who in (*involved(fact)[:1], *getattr(fact, "targets", ())))
        match fact:
            case encounter.AbilityUsed() if isinstance(real, encounter.AbilityUsed):
                if not masks.is_own(state, state[fact.who]):
                    return AbilitySeen(fact.who, fact.targets)
                name = ability_label(state.scenario, real.ability)
                forms = state.scenario.ability[real.ability].forms
                return AbilitySeen(fact.who, fact.targets, masks.words(name), masks.over(forms))
            case body.Frightened(source=source):
                return replace(fact, source=replace(source, who=None) if source and source.who not in seen else source)
            case deeds.Checked():
                return replace(fact, skill=fact.skill if is_own else None)
            case deeds.ContestDecided():
                return replace(fact, scores=(), winners=tuple(who for who in fact.winners if who in seen))
            case deeds.Moved() | things.Carried() if not (is_own or masks.shows_zones):
                return replace(fact, zone=None)
            case things.Gave():
                if is_own or masks.is_own(state, state[fact.taker]):
                    return fact
                return None
            case encounter.AirFilled():
                fact = replace(fact, rounds=None)
        kinds = (*listed.CONSEQUENCES, *listed.AS_THEY_ARE, *(listed.ONLY_FOR_PLAYERS if is_own else ()))
        return fact if type(fact) in kinds else None

    def _deed(self, scenes: list[Scene], was_seen: set[int], is_seen: set[int], after: State) -> Iterator[Scene]:
        masks = self._masks
        seen = was_seen | is_seen
        (deed, before) = scenes[0]
        is_unseen = _is_unseen(deed, before, seen)
        # An opposed check succeeds if anyone at all succumbs.
        has_unseen_targets = isinstance(deed, encounter.AbilityUsed) and not seen.issuperset(deed.targets)
        needs_heading = _is_attack(deed, before) and not seen.issuperset(involved(deed))
        for fact, state in scenes:
            if isinstance(fact, flow.Joined | flow.Edited):
                who = fact.combatant.id if isinstance(fact, flow.Joined) else fact.who
                if before.started and who in is_seen and who not in was_seen:
                    yield flow.Entered(who), masks.masked(after, seen)
                continue
            if has_unseen_targets and isinstance(fact, deeds.Rolled) and fact.kind == "check" and fact.needs is None:
                fact = replace(fact, success=None, critical=False)
            may_be_told = seen.issuperset(involved(fact)) and (not is_unseen or type(fact) in listed.CONSEQUENCES)
            if may_be_told and (public := self.public(fact, state, seen)) is not None:
                shown = masks.masked(state, seen)
                if needs_heading:
                    needs_heading = False
                    yield OutOfSight(), shown
                # Whether a zone is new is the GM's concern.
                yield public, public.apply(shown) if isinstance(public, deeds.Moved) else shown

    def of(self, played: Played, last_round: int | None = None) -> Iterator[Scene]:
        """`last_round` is that of a fight that has ended, perhaps while a hidden one held up the next."""
        masks = self._masks
        facts = played.entry.facts
        old = masks.turn(played.before)
        (new_round, active) = masks.turn(played.after)
        parts = _by_deed(scenes_of(played.before, facts))
        was_seen = masks.seen(played.before)
        told_round = old[0]
        for place, scenes in enumerate(parts, start=1):
            after = parts[place][0][1] if place < len(parts) else played.after
            has_changed = any(isinstance(fact, (flow.RoundStarted, *CHANGES_WHO_IS_SEEN)) for fact, _state in scenes)
            is_seen = masks.seen(after) if has_changed else was_seen
            if isinstance(first := scenes[0][0], flow.RoundStarted) and first.round > told_round:
                told_round = first.round
                yield first, masks.with_turn(played.after)
            yield from self._deed(scenes, was_seen, is_seen, after)
            was_seen = is_seen
        if played.after.ended or (last_round is not None and new_round > last_round):
            return
        if new_round > told_round and not any(isinstance(fact, flow.TimePassed) for fact in facts):
            yield flow.RoundStarted(new_round), masks.with_turn(played.after)
        if active is not None and (new_round, active) != old:
            yield flow.TurnStarted(active), masks.with_turn(played.after)
