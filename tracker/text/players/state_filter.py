"""A moment of the fight as the players know it: who is in sight, by what name, and bearing what."""

from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from tracker.fight import schema
from tracker.fight.definitions import Condition, Grenade, HouseRules, Weapon, Zone
from tracker.fight.facts import flow
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.sheet import Effect, Sheet, combined
from tracker.fight.state import Combatant, State
from tracker.rules.queries import next_turn_among
from tracker.text.language.labels import VEILED, is_game_word
from tracker.text.language.translation import local_word
from tracker.text.players.known_names import Known
from tracker.text.players.name_mask import NameMask
from tracker.text.players.text_fields import with_texts

T = TypeVar("T")
# What stands before the colon where a roll names a thing.
_NAMED_TERMS = ("effect", "condition", "skill", "weapon", "item", "ability", "shake-off")


def public_part(effect: Effect | None) -> Effect | None:
    """Of an effect gained more than once, some gainings may be secret."""
    runs = [run for run in effect.each_run if not run.secret] if effect else []
    return combined(runs) if runs else None


def is_secret(one: Combatant, name: str) -> bool:
    effect = one.effect(name)
    return effect is not None and effect.secret


def is_known_in_full(one: Combatant, name: str) -> bool:
    """Whether it bears this effect, and the players know all that it adds to a roll."""
    effect = one.effect(name)
    return effect is not None and not any(run.secret for run in effect.each_run)


class Masks:
    """For the time that `then` is known of. Whoever is hidden or aliased `now` is so in the past too."""

    def __init__(self, then: Known, now: Known, shows_zones: bool = False, keeps_words: bool = False) -> None:
        self.shows_zones = shows_zones
        self._then = then
        self._now = now
        self._keeps_words = keeps_words
        self._hidden = now.hidden
        self.names = NameMask(then.namings(now))
        self._masks: dict[int, tuple[Combatant, tuple[bool, ...], Combatant]] = {}
        self._scenario: tuple[Scenario, Scenario] | None = None
        self._renames = False

    def words(self, text: str) -> str:
        """The GM's own text as the players read it. Once only, since it also renumbers copies."""
        if self._keeps_words or is_game_word(text):
            return text
        return self.names(text)

    def over(self, value: T) -> T:
        """With every text in it masked. Keys are too, so that a masked fact finds its masked definition."""
        if self.names.is_empty:
            return value
        return with_texts(value, self.words)

    def term(self, term: str) -> str:
        kind, _colon, name = term.partition(":")
        if name and kind in _NAMED_TERMS:
            return f"{kind}:{self.words(name)}"
        return term

    def scenario(self, stock: Scenario) -> Scenario:
        """Definitions are here only for their names. Anyone's gear but a player's is known by its kind alone."""
        if self._scenario is None or self._scenario[0] is not stock:
            rules = stock.rules
            names = Scenario(
                stock.title,
                rules=HouseRules(initiative=rules.initiative, natural_extremes=rules.natural_extremes),
                weapon=stock.weapon,
                grenade=stock.grenade,
                artifact=stock.artifact,
                condition={key: Condition(each.name) for key, each in stock.condition.items() if each.name},
                zone={key: Zone(forms=each.forms) for key, each in stock.zone.items() if each.forms},
            )
            masked = self.over(names)
            weapons = {VEILED + kind: Weapon(local_word(schema.RANGES, kind)) for kind in schema.RANGES}
            kinds = keywords.GRENADE_KIND
            grenades = {VEILED + kind: Grenade(kind, local_word(kinds, kind)) for kind in kinds}
            shown = replace(masked, weapon=masked.weapon | weapons, grenade=masked.grenade | grenades)
            self._scenario, self._renames = (stock, shown), replace(masked, title=stock.title) != names
        return self._scenario[1]

    def renames(self, stock: Scenario) -> bool:
        """Whether any of its gear or conditions goes by another name."""
        self.scenario(stock)
        return self._renames

    def is_hidden(self, one: Combatant) -> bool:
        return one.sheet.hidden or one.id in self._hidden

    def is_aliased(self, one: Combatant) -> bool:
        return bool(one.sheet.alias) or one.id in self._now.aliases

    def is_own(self, state: State, one: Combatant) -> bool:
        """Whether its sheet is the players' to know. One in disguise keeps it secret, whoever owns it."""
        is_theirs = one.sheet.player or (one.owner is not None and state.belongs_to_player(one))
        return is_theirs and not self.is_aliased(one)

    def is_seen(self, state: State, who: int) -> bool:
        """Before the start the GM is still arranging things, so only the players' own are shown."""
        one = state[who]
        return not one.away and not self.is_hidden(one) and (state.started or self.is_own(state, one))

    def seen(self, state: State) -> set[int]:
        return {one.id for one in state.roster if self.is_seen(state, one.id)}

    def own_zones(self, state: State) -> set[str | None]:
        return {one.sheet.zone for one in state.roster if self.is_own(state, one) and self.is_seen(state, one.id)}

    def withholds_wounds(self, state: State) -> Callable[[Combatant], bool]:
        """A friend in disguise counts as an enemy, or its wounds would tell its side."""
        if not state.rules.secret_wounds:
            return lambda _one: False
        friendly = {state.team(one) for one in state.roster if one.sheet.player}
        return lambda one: (
            not state.belongs_to_player(one) and (state.team(one) not in friendly or self.is_aliased(one))
        )

    def name(self, one: Combatant) -> str:
        if one.sheet.alias or one.id not in self._now.aliases:
            return self.names.label(self._then.label((one.id, one.sheet.alias or one.name)))
        return self.names.label(self._now.label((one.id, self._now.aliases[one.id])))

    def effect(self, state: State, one: Combatant, effect: Effect) -> Effect:
        is_own = self.is_own(state, one)
        effect = public_part(effect) or effect
        mod, on = (effect.mod, effect.on) if is_own else (0, None)
        return Effect(self.words(effect.name), effect.turns, mod, on, in_air=effect.in_air)

    def _mask(self, state: State, one: Combatant, is_own: bool, follows: bool, shows_wounds: bool) -> Combatant:
        sheet = one.sheet
        is_aliased = self.is_aliased(one)
        return replace(
            one,
            sheet=Sheet(
                self.name(one),
                player=is_own,
                zone=self.words(sheet.zone) if sheet.zone and (is_own or self.shows_zones) else None,
                actions=sheet.actions,
                kind=sheet.kind,
                forms=() if is_aliased else self.over(sheet.forms),
                gender=None if is_aliased else sheet.gender,
            ),
            owner=one.owner if follows else None,
            actions=one.actions + one.unseen_actions[0],
            auxiliary=one.auxiliary + one.unseen_actions[1],
            unseen_actions=(0, 0),
            initiative=one.initiative if is_own else None,
            readied=one.readied * is_own,
            readied_auxiliary=one.readied_auxiliary * is_own,
            wounds=self.over(one.wounds) if shows_wounds else (),
            effects=tuple(self.effect(state, one, each) for each in one.effects if not each.secret),
            marks=self.over(one.marks) if is_own else (),
            items={},
            shots_fired={},
            times_used={},
            cooldowns={},
        )

    def masked(self, state: State, seen: set[int]) -> State:
        """Built up and not pared down, so that what a state comes to hold is withheld until it is listed here."""
        roster = []
        withholds = self.withholds_wounds(state)
        for one in state.roster:
            if one.id not in seen:
                roster.append(Combatant(one.id, Sheet(), away=True, removed=True))
                continue
            follows = one.owner is not None and one.initiative is None and self.is_seen(state, one.owner)
            how = (self.is_own(state, one), follows, not withholds(one))
            kept = self._masks.get(one.id)
            if kept is None or kept[0] is not one or kept[1] != how:
                kept = self._masks[one.id] = one, how, self._mask(state, one, *how)
            roster.append(kept[2])
        order = tuple(who for who in state.order if who in seen)
        scenario = self.scenario(state.scenario)
        return State(scenario, tuple(roster), order, state.round, state.active, ended=state.ended, fields=state.fields)

    def turn(self, state: State) -> tuple[int, int | None]:
        """The round and whose turn it is. During a hidden one's, the marker is already on the next who can be seen."""
        if state.active is None or self.is_seen(state, state.active):
            return state.round, state.active
        turn = next_turn_among(state, self.seen(state))
        if turn is not None:
            return (turn.round, turn.who)
        return (state.round + 1, None)

    def with_turn(self, state: State) -> State:
        public = self.masked(state, self.seen(state))
        (round_, active) = self.turn(state)
        if active is not None and active != state.active:
            public = flow.TurnStarted(active).apply(public)
        return replace(public, round=round_, active=active)
