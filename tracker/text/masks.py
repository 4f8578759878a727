"""A moment of the fight as the players know it: who is in sight, by what name, and bearing what."""

import re
from collections.abc import Mapping
from typing import TypeVar

from msgspec.structs import replace

from tracker.fight import keywords, schema
from tracker.fight.definitions import Artifact, Condition, Grenade, HouseRules, Weapon
from tracker.fight.facts import flow
from tracker.fight.history import History
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Effect, Sheet, combined
from tracker.fight.state import Combatant, State
from tracker.rules.queries import next_turn_among
from tracker.text.copy_numbers import CopyNumbers
from tracker.text.i18n import _
from tracker.text.translation import local_word

Gear = TypeVar("Gear", Weapon, Grenade, Artifact)
CHANGES_WHO_IS_SEEN = (flow.RoundStarted, flow.Joined, flow.Entered, flow.Edited, flow.Left, flow.Removed)


def public_part(effect: Effect | None) -> Effect | None:
    """Of an effect gained more than once, some gainings may be secret."""
    runs = [run for run in effect.each_run if not run.secret] if effect else []
    return combined(runs) if runs else None


class Masks:
    """What is hidden, aliased or secret now is withheld from the past too, since the GM may have marked it late."""

    def __init__(self, history: History) -> None:
        self._now = now = history.state
        self._masks: dict[tuple[int, bool], tuple[Combatant, Combatant]] = {}
        self._copies = CopyNumbers()
        for played in history.steps:
            if any(isinstance(fact, CHANGES_WHO_IS_SEEN) for fact in played.entry.facts):
                roster = played.after.roster
                seen = (one for one in roster if self.is_seen(played.after, one.id) and not self._alias(one))
                self._copies.meet(seen, roster)
        self._stand_ins = {
            one.name.casefold(): _("someone") if self.is_hidden(one) else one.sheet.alias or ""
            for one in now.roster
            if self.is_hidden(one) or one.sheet.alias
        }
        names = "|".join(map(re.escape, sorted(self._stand_ins, key=len, reverse=True)))
        self._withheld = re.compile(rf"(?i)(?<!\w)(?:{names})(?!\w)") if names else None
        self.scenario = self._names_in(now.scenario)

    def _names_in(self, stock: Scenario) -> Scenario:
        """Definitions are here only for their names. Anyone's gear but a player's is known by its kind alone."""
        weapons = {f"\n{kind}": Weapon(local_word(schema.RANGES, kind)) for kind in schema.RANGES}
        grenades = {
            f"\n{kind}": Grenade(kind, local_word(keywords.GRENADE_KIND, kind)) for kind in keywords.GRENADE_KIND
        }
        return Scenario(
            stock.title,
            rules=HouseRules(initiative=stock.rules.initiative, natural_extremes=stock.rules.natural_extremes),
            weapon=self._renamed(stock.weapon) | weapons,
            grenade=self._renamed(stock.grenade) | grenades,
            artifact=self._renamed(stock.artifact),
            condition={
                self.words(key): Condition(self.words(each.name)) for key, each in stock.condition.items() if each.name
            },
        )

    def _renamed(self, gear: Mapping[str, Gear]) -> dict[str, Gear]:
        return {
            key: each if (name := self.words(each.name or key)) == (each.name or key) else replace(each, name=name)
            for key, each in gear.items()
        }

    def is_hidden(self, one: Combatant) -> bool:
        return one.sheet.hidden or self._now[one.id].sheet.hidden

    def is_own(self, state: State, one: Combatant) -> bool:
        """Whether its sheet is the players' to know. One in disguise keeps it secret, whoever owns it."""
        return state.belongs_to_player(one) and not self._alias(one)

    def is_seen(self, state: State, who: int) -> bool:
        """Before the start the GM is still arranging things, so only the players' own are shown."""
        one = state[who]
        return not one.away and not self.is_hidden(one) and (state.started or self.is_own(state, one))

    def seen(self, state: State) -> set[int]:
        return {one.id for one in state.roster if self.is_seen(state, one.id)}

    def own_zones(self, state: State) -> set[str | None]:
        return {one.sheet.zone for one in state.roster if self.is_own(state, one) and self.is_seen(state, one.id)}

    def _alias(self, one: Combatant) -> str | None:
        return self._now[one.id].sheet.alias or one.sheet.alias

    def name(self, one: Combatant) -> str:
        return self._alias(one) or self._copies.name(one)

    def words(self, text: str) -> str:
        """The GM's own text, less any name that the players must not have."""
        if self._withheld is None:
            return text
        return self._withheld.sub(lambda found: self._stand_ins.get(found[0].casefold(), "…"), text)

    def is_secret(self, one: Combatant, name: str) -> bool:
        return any(
            effect is not None and effect.secret for effect in (one.effect(name), self._now[one.id].effect(name))
        )

    def is_known_in_full(self, one: Combatant, name: str) -> bool:
        """Whether it bears this effect, and the players know all that it adds to a roll."""
        effect = one.effect(name)
        is_open = effect is not None and not any(run.secret for run in effect.each_run)
        return is_open and not self.is_secret(one, name) and self.words(name) == name

    def effect(self, state: State, one: Combatant, effect: Effect) -> Effect:
        is_own, effect = self.is_own(state, one), public_part(effect) or effect
        mod, on = (effect.mod, effect.on) if is_own else (0, None)
        return Effect(self.words(effect.name), effect.turns, mod, on, in_air=effect.in_air)

    def _mask(self, state: State, one: Combatant, is_seen: bool) -> Combatant:
        if not is_seen:
            return Combatant(one.id, Sheet(), away=True, removed=True)
        is_own, sheet = self.is_own(state, one), one.sheet
        forms, gender = ((), None) if self._alias(one) else (sheet.forms, sheet.gender)
        follows = one.owner is not None and one.initiative is None and self.is_seen(state, one.owner)
        return replace(
            one,
            sheet=Sheet(
                self.name(one), player=is_own, actions=sheet.actions, kind=sheet.kind, forms=forms, gender=gender
            ),
            owner=one.owner if follows else None,
            initiative=one.initiative if is_own else None,
            readied=one.readied * is_own,
            readied_auxiliary=one.readied_auxiliary * is_own,
            wounds=tuple(replace(wound, spot=wound.spot and self.words(wound.spot)) for wound in one.wounds),
            effects=tuple(self.effect(state, one, each) for each in one.effects if not self.is_secret(one, each.name)),
            marks=one.marks if is_own else (),
            items={},
            shots_fired={},
            times_used={},
            cooldowns={},
        )

    def masked(self, state: State, seen: set[int]) -> State:
        """Built up and not pared down, so that what a state comes to hold is withheld until it is listed here."""
        roster = []
        for one in state.roster:
            key = id(one), one.id in seen
            if key not in self._masks:
                # The original is kept beside its mask, so that its id cannot be used again.
                self._masks[key] = one, self._mask(state, one, one.id in seen)
            roster.append(self._masks[key][1])
        order = tuple(who for who in state.order if who in seen)
        return State(
            self.scenario, tuple(roster), order, state.round, state.active, ended=state.ended, fields=state.fields
        )

    def with_turn(self, state: State) -> State:
        """During a hidden one's turn, the marker is already on the next who can be seen."""
        public = self.masked(state, seen := self.seen(state))
        if state.active is None or state.active in seen:
            return public
        turn = next_turn_among(state, seen)
        if turn is None:
            return replace(public, active=None, round=state.round + 1)
        return replace(flow.TurnStarted(turn.who).apply(public), round=turn.round)
