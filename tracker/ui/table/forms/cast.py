"""The ability form: a digit for the ability, a digit for the target, and Enter."""

from functools import cache
from typing import Any

from tracker.analysis.odds.ranking import is_helpful
from tracker.analysis.tactics.aiming import best_subjects
from tracker.fight.commands import Cast, Who
from tracker.fight.definitions import Ability
from tracker.fight.objections import objection_text
from tracker.fight.scenario import Scenario
from tracker.fight.state import Combatant
from tracker.rules import queries
from tracker.rules.abilities import ability_target_objection, only_mends
from tracker.rules.step import Objection
from tracker.text.describe.definitions import ability_summary
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span
from tracker.ui.input.keys import Key
from tracker.ui.panels.sheet import ability_stock
from tracker.ui.router.fields import Option, Pick
from tracker.ui.router.links import Link
from tracker.ui.router.rows import Row, prose
from tracker.ui.table.context import FormContext, nothing_to_choose
from tracker.ui.table.forms.base import Modifier
from tracker.ui.table.forms.list_form import ListedPick, ListForm
from tracker.ui.table.forms.people import Actor, People, groups_of


def _is_for_friends(scenario: Scenario, ability: Ability) -> bool:
    if ability.is_attack or ability.fear:
        return False
    return ability.effect is None or is_helpful(scenario, scenario.effect_from(ability.effect), kindly=True)


def _healer(context: FormContext) -> Combatant | None:
    """Once the fight has ended it is nobody's turn: the selected one if it can tend others, or else one who can."""
    state = context.state
    if context.selected is None or not state.started or (not state.ended and len(state.teams_standing()) > 1):
        return None

    def can_tend(one: Combatant) -> bool:
        return one.standing and any(only_mends(state.scenario.ability[key]) for key in state.abilities(one))

    selected = context.someone
    if state.ended:
        players_first = sorted(state.lineup(), key=lambda one: not state.belongs_to_player(one))
        return next(filter(can_tend, (selected, *players_first)), None)
    if can_tend(selected) and not state.abilities(context.actor):
        raise nothing_to_choose(_("End the fight, and then {name} can heal out of turn.").format(name=selected.name))
    return None


class CastForm(ListForm):
    def __init__(self, context: FormContext, old: Cast | None = None, ability: str | None = None) -> None:
        self.context = context
        self.state = context.state
        self._actor = Actor(context, old, _healer(context))
        state = self.state
        one = self._actor.one
        self._first = [old.ability] if old else list(state.abilities(one))
        if not self._first:
            raise nothing_to_choose(_("{name} has no abilities.").format(name=one.name))
        self._first_user = one.id
        # Every row of the list asks for it at every key.
        self._objection = cache(self._find_objection)
        usable = ability or next((key for key in self._first if self._objection(one.id, key) is None), None)
        self._key = ListedPick("a", _("ability"), self._abilities, self._about, old.ability if old else usable)
        self._suggested = () if old else self._likeliest()
        self._targets = People(
            state,
            _("at"),
            (old.targets or (one.id,)) if old else self._suggested,
            many=lambda: self._ability.area,
            said=old.groups.get("targets") if old else None,
        )
        self._mod = Modifier(old.mod if old else 0)
        fields = [self._key, self._targets, self._mod, self._actor]
        super().__init__(context, "cast", fields, self._cast, _("Ability: {name}").format(name=one.name))

    @property
    def _ability(self) -> Ability:
        return self.state.scenario.ability[self._key.value]

    def _abilities(self) -> list[Option[str]]:
        one = self._actor.one
        own = self.state.abilities(one)
        keys = dict.fromkeys([*own, *(self._first if one.id == self._first_user or not own else ())])
        return [Option(key, ability_stock(self.state, one, key)) for key in keys]

    def _about(self, key: str) -> list[Span]:
        objection = self._objection(self._actor.value, key)
        if objection:
            return [Span(translated(objection_text(self.state, *objection)), "dim")]
        return [Span(ability_summary(self.state.scenario, key), "dim")]

    def _subjects(self, user: Combatant, key: str) -> list[Combatant]:
        for_friends = _is_for_friends(self.state.scenario, self.state.scenario.ability[key])
        return queries.likeliest_subjects(self.state, user, key, for_friends, self.context.selected)

    def _likeliest(self) -> Who:
        """As tactics would choose, unless the GM has selected someone or a player has one target to name.

        Nor for a heal: tactics pass over the fallen.
        """
        state = self.state
        user = self._actor.one
        key = self._key.value
        subjects = self._subjects(user, key)
        is_selected = any(one.id == self.context.selected and one is not user for one in subjects)
        if not (is_selected or self._ability.mends) and (self._ability.area or not state.belongs_to_player(user)):
            best = best_subjects(state, user, key, _is_for_friends(state.scenario, self._ability))
            legal = {one.id for one in queries.ability_targets(state, user, key)}
            subjects = [one for one in best if one.id in legal] or subjects
        return tuple(one.id for one in subjects)

    def _find_objection(self, who: int, key: str) -> Objection | None:
        """Against the ability itself, or else against its likeliest target."""
        state = self.state
        user = self.state[who]
        return queries.ability_objection(state, user, key) or ability_target_objection(
            state, user, key, self._subjects(user, key)[0]
        )

    def _follow_ability(self) -> None:
        """A target that the GM has chosen stays."""
        if self._targets.ids == self._suggested or self._targets.ids == self._suggested[:1]:
            self._suggested = self._likeliest()
            self._targets.suggest(self._suggested)

    def _choice(self) -> tuple[str, int]:
        return self._key.value, self._actor.value

    def press(self, key: Key) -> None:
        before = self._choice()
        super().press(key)
        if self._choice() != before:
            self._follow_ability()

    def click(self, link: Link) -> None:
        before = self._choice()
        super().click(link)
        if self._choice() != before:
            self._follow_ability()

    def is_barred(self, field: Pick[Any], value: object) -> bool:
        if field is self._key:
            return self._objection(self._actor.value, str(value)) is not None
        return super().is_barred(field, value)

    def _cast(self) -> Cast:
        groups = groups_of(targets=self._targets)
        targets = () if self._targets.ids == (self._actor.value,) and not groups else self._targets.ids
        return Cast(self._key.value, targets, by=self._actor.by, mod=self._mod.number, groups=groups)

    def preview(self, width: int, height: int) -> list[Row]:
        """The odds or the refusal come first, and the description takes what room is left."""
        rows = super().preview(width, height)
        about = prose(ability_summary(self.state.scenario, self._key.value), width, "dim")
        notes = prose(self._ability.notes, width, "accent") if self._ability.notes else []
        return [*rows, *[*notes, *about][: max(0, height - len(rows))]]
