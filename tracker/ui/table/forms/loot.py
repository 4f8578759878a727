"""The form that shares out what the fallen carry."""

from collections.abc import Sequence

from msgspec.structs import replace

from tracker.dice import DieWanted, NoDice
from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.fight.facts.things import Looted, RoundsTaken, ThingGained
from tracker.fight.groups import fallen_members
from tracker.fight.history import Played
from tracker.fight.kinds import UNARMED
from tracker.fight.state import Combatant, State
from tracker.rules.decide import decide
from tracker.rules.looting import spoils, usual_takers
from tracker.rules.rolls import stat_terms
from tracker.rules.things import ThingKind, count_held
from tracker.text.language.i18n import _
from tracker.text.language.labels import item_label, weapon_label, with_count
from tracker.text.render.spans import Span
from tracker.ui.fields import Field, Option, PickField
from tracker.ui.input.keys import Key
from tracker.ui.router.mode import Hints
from tracker.ui.router.rows import Row, prose, spread
from tracker.ui.table.context import FormContext, nothing_to_choose
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.forms.people import PeopleField, groups_of


def _is_natural_weapon(state: State, key: str) -> bool:
    return key in state.scenario.weapon and state.scenario.weapon[key].skill == UNARMED


def _has_loot(state: State, combatant: Combatant) -> bool:
    if combatant.condition == "ready" or combatant.away:
        return False
    return any(not _is_natural_weapon(state, key) for key in spoils(state, [combatant.id]))


def _is_part_of_body(state: State, fallen: c.Who, key: str) -> bool:
    """Guess whether a weapon is teeth, claws or a drone's own gun, which nobody would take."""
    holders = [state[who] for who in fallen if key in state[who].sheet.weapons]
    if not holders:
        return False
    return _is_natural_weapon(state, key) or all(holder.sheet.is_companion for holder in holders)


def _standing(state: State) -> c.Who:
    return tuple(combatant.id for combatant in state.lineup() if combatant.standing)


def _likeliest_takers(state: State) -> c.Who:
    if len(state.teams_standing()) == 1:
        # The fight is decided, so whose turn it is no longer matters.
        return usual_takers(replace(state, active=None)) or _standing(state)
    return usual_takers(state) or _standing(state)


def _has_use_for(state: State, taker: Combatant, key: str) -> bool:
    """Tell whether one has the skill for a weapon, and carries no plainly better one of that skill."""
    weapon = state.scenario.weapon[key]
    if weapon.skill and taker.sheet.skills.get(weapon.skill, 0) <= 0:
        return False
    carried = [state.scenario.weapon[own_key] for own_key in taker.sheet.weapons]
    alike = [own for own in carried if own.skill == weapon.skill]
    return not any(own.lethality > weapon.lethality and own.burst >= weapon.burst for own in alike)


def _weapon_takers(state: State, fallen: c.Who, takers: c.Who, key: str) -> c.Who:
    """Choose who gets the copies of a weapon: those who use it best, and those who can refill their own from it."""
    if _is_part_of_body(state, fallen, key):
        return ()
    if len(takers) == 1:
        return takers
    weapon = state.scenario.weapon[key]
    users = [who for who in takers if not count_held(state[who], key) and _has_use_for(state, state[who], key)]
    users.sort(key=lambda who: -sum(stat_terms(state[who], weapon.attack_stat, weapon.skill).values()))
    copies = sum(count_held(state[who], key) for who in fallen)
    return tuple(who for who in takers if who in users[:copies] or state[who].shots_fired.get(key))


def has_unsearched_loot(state: State, steps: Sequence[Played]) -> bool:
    """Tell whether a fallen enemy has something to take. What was left in a search is not wanted."""
    facts = (fact for played in steps for fact in played.entry.facts)
    searched = {who for fact in facts if isinstance(fact, Looted) for who in fact.targets}
    fallen = tuple(who for who in fallen_members(state, c.Group("all")) if who not in searched)
    return any(not _is_part_of_body(state, fallen, key) for key in spoils(state, fallen))


def _likeliest_loot(state: State) -> c.Loot:
    """Search all the fallen enemies, or else anyone who has fallen."""
    fallen = [combatant for combatant in state.everyone() if _has_loot(state, combatant)]
    if not fallen:
        raise nothing_to_choose(_("None of the fallen has anything to take."))
    takers = _likeliest_takers(state)
    teams = {state.team(state[who]) for who in takers}
    enemies = [combatant for combatant in fallen if state.team(combatant) not in teams]
    ids = tuple(combatant.id for combatant in enemies or fallen)
    takers = tuple(who for who in takers if who not in ids) or _standing(state)[:1]
    weapons = [key for key, kind in spoils(state, ids).items() if kind == "weapon"]
    shares = [c.Share(key, _weapon_takers(state, ids, takers, key)) for key in weapons]
    return c.Loot(ids, takers, tuple(share for share in shares if share.takers != takers))


def _label(state: State, key: str, is_weapon: bool) -> str:
    label_of = weapon_label if is_weapon else item_label
    return label_of(state.scenario, key)


class LootForm(CommandForm):
    """A row for each thing, which is shared, given to one taker or left. Under them is who gets what."""

    def __init__(self, context: FormContext, old: c.Loot | None = None) -> None:
        state = context.state
        start = old or _likeliest_loot(state)
        self._fallen = PeopleField(
            state,
            _("the fallen"),
            start.who,
            many=True,
            among=lambda combatant: _has_loot(state, combatant),
            key="f",
            selectors=start.groups.get("who"),
        )
        takers = start.takers or usual_takers(state)
        self._takers = PeopleField(state, _("among"), takers, many=True, key="o", selectors=start.groups.get("takers"))
        # A number can choose anyone, so there is a row for all that anyone carries.
        kinds = spoils(state, [*start.who, *(combatant.id for combatant in state.everyone())])
        chosen = {share.thing: share.takers for share in start.shares}
        # Jaws and claws stay with their owner and have no row, unless an old command took them.
        natural = [key for key in kinds if _is_natural_weapon(state, key)]
        self._unlisted = [key for key in natural if old is None or chosen.get(key) == ()]
        chosen |= dict.fromkeys(self._unlisted, ())
        self._rows = {key: self._row(state, key, kind, chosen.get(key)) for key, kind in kinds.items()}
        fields: list[Field] = [row for key, row in self._rows.items() if key not in self._unlisted]
        fields += [self._takers, self._fallen]
        super().__init__(context, "loot", fields, self._loot)

    def _row(self, state: State, key: str, kind: ThingKind, chosen: c.Who | None) -> PickField[c.Who | None]:
        def options() -> Sequence[Option[c.Who | None]]:
            names: list[Option[c.Who | None]] = [Option((who,), state[who].name) for who in self._takers.ids]
            if chosen and len(chosen) > 1 and set(chosen) <= set(self._takers.ids):
                names.insert(0, Option(chosen, ", ".join(state[who].name for who in chosen)))
            return [Option(None, _("share")), *names, Option((), _("leave it"))]

        def is_shown() -> bool:
            count = sum(count_held(state[who], key) for who in self._fallen.ids)
            # The count follows the choice of the fallen. It has no “×”, which after a weapon means its burst.
            field.label = f"{_label(state, key, kind == 'weapon')} ({count})"
            return count > 0

        field: PickField[c.Who | None] = PickField("", options, chosen, is_shown=is_shown)
        return field

    def chip(self, field: Field, width: int) -> list[Span]:
        """Fill the row, so that each thing has one to itself."""
        return spread(super().chip(field, width), [], width)

    def press_in(self, field: Field, key: Key) -> bool:
        if key.name in ("up", "down") and not self.is_walking:
            # The arrows go from row to row, and do not choose combatants.
            self._move_focus(1 if key.name == "down" else -1)
            return True
        return super().press_in(field, key)

    def hints(self) -> Hints:
        if self.is_walking:
            return super().hints()
        return [("enter", _("do it")), ("escape", _("cancel")), ("right", _("who gets it")), ("down", _("next thing"))]

    def _loot(self) -> c.Loot:
        shown = [(key, row.value) for key, row in self._rows.items() if row.is_shown()]
        shares = tuple(c.Share(key, takers) for key, takers in shown if takers is not None)
        groups = groups_of(who=self._fallen, takers=self._takers)
        return c.Loot(self._fallen.ids, self._takers.ids, shares, groups=groups)

    def preview(self, width: int, height: int) -> list[Row]:
        try:
            step = decide(self.state, self.command(), NoDice())
        except (CommandError, DieWanted):
            return super().preview(width, height)
        gains: dict[int, list[str]] = {}
        for fact in step.facts:
            if isinstance(fact, ThingGained):
                text = with_count(_label(self.state, fact.thing, fact.is_weapon), fact.count)
                gains.setdefault(fact.who, []).append(text)
            elif isinstance(fact, RoundsTaken):
                gains.setdefault(fact.who, []).append(with_count(_("ammunition"), fact.rounds))
        parts = [f"{self.state[who].name}: {', '.join(texts)}." for who, texts in sorted(gains.items())]
        rows = prose(" ".join(parts), width, "good")
        left = {key: kind for key, kind in spoils(step.state, self._fallen.ids).items() if key not in self._unlisted}
        if left:
            names = ", ".join(_label(self.state, key, kind == "weapon") for key, kind in left.items())
            rows += prose(_("Left with the fallen: {things}.").format(things=names), width, "dim")
        return rows[:height]
