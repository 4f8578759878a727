"""Decide which facts the players are told, and remove what is secret from each."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from tracker.fight.facts import Fact, body, bosses, deeds, encounter, facts_with_states, flow, things
from tracker.fight.history import Played
from tracker.fight.kinds import IMMUNE, TARGET_NUMBER, Terms
from tracker.fight.state import Combatant, State
from tracker.text.language.labels import KIND_ONLY_PREFIX, ability_label
from tracker.text.narration.deeds import SHAKING_OFF, roll_label, verdict_text
from tracker.text.players import public_facts
from tracker.text.players.known_names import CHANGES_WHO_IS_SEEN
from tracker.text.players.public_facts import AbilitySeen, OutOfSight, Veiled, essential_ids
from tracker.text.players.public_goals import public_win
from tracker.text.players.state_filter import StateFilter, has_secret_effect, is_known_in_full, public_part

# A fact, with the state just before it.
Scene = tuple[Fact, State]


def effect_shaken_off(how: str | None) -> str | None:
    """Return the name of the effect that a roll tries to shake off, if it is such a roll."""
    if how and how.startswith(SHAKING_OFF):
        return how.removeprefix(SHAKING_OFF)
    return None


def own_terms(combatant: Combatant, terms: Terms) -> Terms:
    """Keep the terms of a roll that a player could work out from their own sheet."""
    known = {f"effect:{effect.name}" for effect in combatant.effects if is_known_in_full(combatant, effect.name)}
    return {term: value for term, value in terms.items() if term in known or public_facts.OWN_TERMS.fullmatch(term)}


def masked_terms(state_filter: StateFilter, terms: Terms) -> Terms:
    """Mask the names in a roll's terms. Two that come to read the same are added up."""
    masked: Terms = {}
    for term, value in terms.items():
        masked_term = state_filter.mask_term(term)
        masked[masked_term] = masked.get(masked_term, 0) + value
    return masked


def _split_into_deeds(scenes: Iterable[Scene]) -> list[list[Scene]]:
    """Split a step into groups of facts, each a deed with its results."""
    groups: list[list[Scene]] = []
    for fact, state in scenes:
        is_upkeep_roll = isinstance(fact, deeds.Rolled) and (fact.kind == "hold" or effect_shaken_off(fact.how))
        is_new_deed = is_upkeep_roll or isinstance(fact, (*public_facts.DEEDS, *public_facts.BETWEEN_DEEDS))
        # The edit that a phase makes is one more result of the deed, which may go on to other targets.
        if not groups or (is_new_deed and not isinstance(groups[-1][-1][0], bosses.PhaseBegan)):
            groups.append([])
        groups[-1].append((fact, state))
    return groups


def _is_unseen(deed: Fact, state: State, seen: set[int]) -> bool:
    """Say whether a deed is a hidden one's, a secret effect's, or aimed only at the hidden.

    Only the consequences of such a deed are told.
    """
    if not isinstance(deed, public_facts.DEEDS):
        return False
    if not seen.issuperset(essential_ids(deed)):
        return True
    if isinstance(deed, encounter.ConditionWorked):
        return has_secret_effect(state[deed.who], deed.name)
    if isinstance(deed, deeds.Threw) and deed.zones:
        return False
    return hasattr(deed, "targets") and seen.isdisjoint(deed.targets)


def _is_attack(deed: Fact, state: State) -> bool:
    if isinstance(deed, encounter.AbilityUsed):
        return state.scenario.ability[deed.ability].is_attack
    return isinstance(deed, deeds.Attacked | deeds.Threw)


class FactFilter:
    """Turns the facts of a step into those that the players are told, each with its public state."""

    def __init__(self, state_filter: StateFilter, shows_faces: bool = False) -> None:
        """With `shows_faces`, non-players' dice are shown too."""
        self._state_filter = state_filter
        self._shows_faces = shows_faces

    def public_scenes(self, played: Played, last_round: int | None = None) -> Iterator[Scene]:
        """Yield what the players are told of one step.

        Rounds and turns are announced as the players see them, so a hidden one's turn leaves no gap. `last_round` is
        that of a fight that has ended, perhaps while a hidden one held up the next round.
        """
        state_filter = self._state_filter
        facts = played.entry.facts
        old_round, old_active = state_filter.public_turn(played.before)
        new_round, new_active = state_filter.public_turn(played.after)
        groups = _split_into_deeds(facts_with_states(played.before, facts))
        seen_before = state_filter.seen_ids(played.before)
        announced_round = old_round
        for next_index, scenes in enumerate(groups, start=1):
            after = played.after
            if next_index < len(groups):
                _next_fact, after = groups[next_index][0]
            seen_after = seen_before
            if any(isinstance(fact, (flow.RoundStarted, *CHANGES_WHO_IS_SEEN)) for fact, _state in scenes):
                seen_after = state_filter.seen_ids(after)
            first_fact, _state = scenes[0]
            if isinstance(first_fact, flow.RoundStarted) and first_fact.round > announced_round:
                announced_round = first_fact.round
                yield first_fact, state_filter.public_state_with_turn(played.after)
            yield from self._public_deed(scenes, seen_before, seen_after, after)
            seen_before = seen_after

        if played.after.ended or (last_round is not None and new_round > last_round):
            return
        if new_round > announced_round and not any(isinstance(fact, flow.TimePassed) for fact in facts):
            yield flow.RoundStarted(new_round), state_filter.public_state_with_turn(played.after)
        is_same_turn = (new_round, new_active) == (old_round, old_active)
        if new_active is not None and is_same_turn:
            is_same_turn = played.before[new_active].turns_taken == played.after[new_active].turns_taken
        if new_active is not None and not is_same_turn:
            yield flow.TurnStarted(new_active), state_filter.public_state_with_turn(played.after)

    def _public_deed(
        self, scenes: list[Scene], seen_before: set[int], seen_after: set[int], after: State
    ) -> Iterator[Scene]:
        """Yield what the players are told of one deed and its results."""
        seen = seen_before | seen_after
        deed, before = scenes[0]
        if isinstance(deed, things.Gave) and deed.who not in seen:
            # Players know what they have gained, if not from whom.
            deed = things.ThingGained(deed.taker, deed.thing, deed.count, deed.is_weapon)
            scenes = [(deed, before), *scenes[1:]]
        is_unseen = _is_unseen(deed, before, seen)
        has_unseen_targets = isinstance(deed, encounter.AbilityUsed) and not seen.issuperset(deed.targets)
        is_from_out_of_sight = _is_attack(deed, before) and not seen.issuperset(essential_ids(deed))
        needs_heading = is_from_out_of_sight
        for fact, state in scenes:
            if isinstance(fact, flow.Joined | flow.Edited):
                # These hold a whole sheet. Players learn only that someone has come into sight.
                who = fact.combatant.id if isinstance(fact, flow.Joined) else fact.who
                if before.started and who in seen_after and who not in seen_before:
                    yield flow.Entered(who), self._state_filter.public_state(after, seen)
                continue
            if has_unseen_targets and isinstance(fact, deeds.Rolled) and fact.kind == "check" and fact.needs is None:
                # An opposed check succeeds if anyone at all succumbs, so its result could reveal a hidden target.
                fact = replace(fact, success=None, critical=False)
            if not seen.issuperset(essential_ids(fact)):
                continue
            is_own_roll = is_from_out_of_sight and self._is_players_roll(fact, state)
            if is_unseen and type(fact) not in public_facts.CONSEQUENCES and not is_own_roll:
                continue
            if self._betrays_secret_wound(deed, fact, before):
                continue
            public = self.public_fact(fact, state, seen)
            if public is None:
                continue
            public_state = self._state_filter.public_state(state, seen)
            if needs_heading:
                needs_heading = False
                yield OutOfSight(), public_state
            if isinstance(public, deeds.Moved):
                # Once the move is applied its zone is not told as new, which is the GM's concern.
                public_state = public.apply(public_state)
            yield public, public_state

    def _is_players_roll(self, fact: Fact, state: State) -> bool:
        if not isinstance(fact, deeds.Rolled) or fact.who is None:
            return False
        return self._state_filter.is_own(state, state[fact.who])

    def _betrays_secret_wound(self, deed: Fact, fact: Fact, before: State) -> bool:
        if not before.rules.secret_wounds or not public_facts.tells_of_a_wound(deed, fact, before):
            return False
        return any(self._state_filter.has_secret_wounds(before, before[who]) for who in essential_ids(fact))

    def public_fact(self, real: Fact, state: State, seen: set[int]) -> Fact | None:
        """Return the fact as it may be told, or None. The caller has checked that all its essential ids are seen."""
        state_filter = self._state_filter
        if isinstance(real, body.EffectTicked) and not public_part(real.effect):
            # What is left of it is secret, so to the players it is over.
            real = body.EffectEnded(real.who, real.effect.name)
        if self._is_withheld(real, state):
            return None
        if isinstance(real, encounter.Won):
            return public_win(state_filter, state, real.goal)
        if isinstance(real, deeds.Rolled):
            return self._public_roll(real, state)
        if isinstance(real, body.EffectGained):
            return replace(real, effect=state_filter.public_effect(state, state[real.who], real.effect))
        if isinstance(real, encounter.AbilityUsed):
            return self._public_ability_use(real, state, seen)

        fact = self._without_secrets(real, state, seen)
        subject_and_targets = (*essential_ids(fact)[:1], *getattr(fact, "targets", ()))
        is_own = all(state_filter.is_own(state, state[who]) for who in subject_and_targets)
        match fact:
            case body.Frightened(source=source):
                if source and source.who not in seen:
                    return replace(fact, source=replace(source, who=None))
                return fact
            case deeds.Checked():
                return fact if is_own else replace(fact, skill=None)
            case deeds.ContestDecided():
                return replace(fact, scores=(), winners=tuple(who for who in fact.winners if who in seen))
            case deeds.Moved() | things.Carried():
                assert isinstance(real, deeds.Moved | things.Carried)
                if not state_filter.shows_place(state, real.zone, is_own):
                    return replace(fact, zone=None)
            case things.Gave():
                if is_own or state_filter.is_own(state, state[fact.taker]):
                    return fact
                return None
            case encounter.AirFilled():
                fact = replace(fact, rounds=None)
            case bosses.PhaseBegan():
                fact = replace(fact, note=None)
        if type(fact) in public_facts.CONSEQUENCES or type(fact) in public_facts.ABOUT_ANYONE_SEEN:
            return fact
        if is_own and type(fact) in public_facts.ONLY_ABOUT_PLAYERS:
            return fact
        return None

    def _is_withheld(self, fact: Fact, state: State) -> bool:
        """Say whether a fact would reveal a secret effect, a secret wound, or a zone that is out of sight."""
        if isinstance(fact, public_facts.WOUND_FACTS):
            return self._state_filter.has_secret_wounds(state, state[fact.who])
        match fact:
            case body.EffectGained(effect=effect):
                return effect.each_run[-1].secret
            case body.EffectEnded():
                return has_secret_effect(state[fact.who], fact.name)
            case encounter.ConditionWorked():
                combatant = state[fact.who]
                return has_secret_effect(combatant, fact.name) or bool(state.protocol_behind(combatant, fact.name))
            case encounter.ConditionChecked():
                return any(has_secret_effect(state[fact.who], name) for name in (fact.name, fact.by_effect))
            case encounter.AirFilled() | encounter.AirCleared():
                return not self._state_filter.sees_into(state, fact.zone)
            case encounter.ZoneHiddenSet():
                return fact.hidden or not self._state_filter.sees_into(state, fact.zone)
            case bosses.SpotHiddenSet():
                return fact.hidden
            case body.Immune():
                # It would name an effect that may have been meant as a secret.
                return fact.to != "mental"
        return False

    def _public_roll(self, roll: deeds.Rolled, state: State) -> Fact | None:
        """Show a roll in full only if it is the players' own and they could work out every term."""
        if roll.who is None or roll.kind == "free":
            return None
        state_filter = self._state_filter
        roller = state[roll.who]
        is_own = state_filter.is_own(state, roller)
        if roll.how == IMMUNE:
            if not is_own:
                return None
            return deeds.Rolled(roll.kind, 0, 0, roller.id, how=IMMUNE)
        effect_name = effect_shaken_off(roll.how)
        if effect_name and has_secret_effect(roller, effect_name):
            return None
        if roll.kind in public_facts.WOUND_ROLLS and state_filter.has_secret_wounds(state, roller):
            return None

        masked_how = state_filter.mask_term(roll.how) if roll.how else None
        # A post calls the damage roll as an answer to it must.
        how = masked_how if state_filter.is_for_post else public_facts.public_how(roll.kind, masked_how)
        if is_own and own_terms(roller, roll.terms) == roll.terms:
            needs = None
            if roll.kind in public_facts.ROLLS_WITH_OPEN_TARGET and roll.needs == TARGET_NUMBER:
                needs = roll.needs
            return replace(roll, terms=masked_terms(state_filter, roll.terms), needs=needs, how=how)

        label = roll_label(roll.kind, how, state_filter.public_scenario(state.scenario))
        die = roll.die if is_own or self._shows_faces else None
        verdict = None
        if roll.kind in ("attack", "resist"):
            verdict = verdict_text(roll.kind, how, bool(roll.success))
        return Veiled(roller.id, label, die, roll.success, verdict, _verb_key(roll, how))

    def _public_ability_use(self, use: encounter.AbilityUsed, state: State, seen: set[int]) -> AbilitySeen:
        state_filter = self._state_filter
        targets = tuple(who for who in use.targets if who in seen)
        is_reaction = isinstance(use, deeds.Reacted)
        if not state_filter.is_own(state, state[use.who]):
            return AbilitySeen(use.who, targets, is_reaction=is_reaction)
        name = state_filter.mask_text(ability_label(state.scenario, use.ability))
        forms = state_filter.mask_all_texts(state.scenario.ability[use.ability].forms)
        return AbilitySeen(use.who, targets, name, forms, is_reaction)

    def _without_secrets(self, fact: Fact, state: State, seen: set[int]) -> Fact:
        """Remove from a fact everyone who is not seen, every secret name, and all gear but the players' own."""
        state_filter = self._state_filter
        changes: dict[str, Any] = {}
        for field in ("by", "summoned_by", "recalled_by"):
            who = getattr(fact, field, None)
            if who is not None and who not in seen:
                changes[field] = None
        if hasattr(fact, "targets"):
            changes["targets"] = tuple(who for who in fact.targets if who in seen)
        if isinstance(fact, deeds.Threw | deeds.Exploded) and fact.zones:
            zones = [zone for zone in fact.zones if state_filter.sees_into(state, zone)]
            changes["zones"] = tuple(map(state_filter.mask_text, zones))
        actor = getattr(fact, "who", None)
        if actor is None or not state_filter.is_own(state, state[actor]):
            # With the map, players see what strikes at them, since they must describe their dodge.
            shows_weapon = state.rules.show_map and isinstance(fact, deeds.Attacked | deeds.Countered)
            if hasattr(fact, "weapon") and not shows_weapon:
                changes["weapon"] = KIND_ONLY_PREFIX + state.scenario.weapon[fact.weapon].range
            if isinstance(fact, deeds.Threw | deeds.Exploded):
                changes["grenade"] = KIND_ONLY_PREFIX + state.scenario.grenade[fact.grenade].kind
        return replace(state_filter.mask_all_texts(fact), **changes)


def _verb_key(roll: deeds.Rolled, public_how: str | None) -> str:
    """Return the key by which a translation picks a verb for the outcome of a veiled roll."""
    if roll.kind == "defence" and roll.how:
        return roll.how
    if roll.kind == "resist" and public_how:
        return ""
    return roll.kind
