"""The ability form: a digit for the ability, a digit for the target, and Enter."""

from functools import cache
from typing import Any

from tracker.analysis.tactics.aiming import best_targets
from tracker.fight.commands import Cast, Who
from tracker.fight.definitions import Ability
from tracker.fight.objections import objection_text
from tracker.fight.state import Combatant
from tracker.rules.abilities import ability_target_objection, only_heals
from tracker.rules.helping import is_for_friends
from tracker.rules.offers.likeliest import likeliest_targets
from tracker.rules.offers.listing import offer_of
from tracker.rules.offers.offer import Offer
from tracker.rules.step import Objection
from tracker.rules.upkeep import would_affect
from tracker.text.describe.definitions import ability_summary
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span
from tracker.ui.fields import Option, PickField
from tracker.ui.input.keys import Key, key_label
from tracker.ui.panels.sheet import ability_status_text
from tracker.ui.router.links import Link
from tracker.ui.router.rows import Row, prose
from tracker.ui.table.context import FormContext, nothing_to_choose
from tracker.ui.table.forms.base import ModifierField
from tracker.ui.table.forms.list_form import ListField, ListForm
from tracker.ui.table.forms.people import ActorField, PeopleField, groups_of


def _healer_after_fight(context: FormContext) -> Combatant | None:
    """Find who should use an ability once the fight has ended, when it is nobody's turn.

    It is the selected combatant if it can heal, or else anyone who can. If the fight is won but not yet ended, and
    the GM seems to want the selected one to heal, this raises an error that says to end the fight.
    """
    state = context.state
    if context.selected is None or not state.started:
        return None
    if not state.ended and len(state.teams_standing()) > 1:
        return None

    def can_heal(combatant: Combatant) -> bool:
        if not combatant.standing:
            return False
        return any(only_heals(state.scenario.ability[key]) for key in state.abilities(combatant))

    selected = context.someone
    if state.ended:
        players_first = sorted(state.lineup(), key=lambda combatant: not state.belongs_to_player(combatant))
        return next(filter(can_heal, (selected, *players_first)), None)
    if can_heal(selected) and not state.abilities(context.actor):
        raise nothing_to_choose(_("End the fight, and then {name} can heal out of turn.").format(name=selected.name))
    return None


def _likeliest_user(context: FormContext) -> Combatant:
    """Take the actor, or the selected combatant if only that one has abilities."""
    healer = _healer_after_fight(context)
    if healer is not None:
        return healer
    state = context.state
    if not state.abilities(context.actor) and state.abilities(context.someone):
        return context.someone
    return context.actor


class CastForm(ListForm):
    """The form for using an ability. Its targets follow the ability until the GM chooses them."""

    def __init__(self, context: FormContext, old: Cast | None = None, ability: str | None = None) -> None:
        self.context = context
        self.state = context.state
        self._actor = ActorField(context, old, None if old else _likeliest_user(context), second=context.selected)
        user = self._actor.combatant
        self._first_user = user.id
        self._first_abilities = [old.ability] if old else list(self.state.abilities(user))
        if not self._first_abilities:
            raise nothing_to_choose(_("{name} has no abilities.").format(name=user.noun))
        # Every row of the list asks for this at every key.
        self._objection = cache(self._find_objection)
        chosen = old.ability if old else ability or self._likeliest_ability()
        self._ability_key = ListField(_("ability"), self._ability_options, self._describe, chosen, key="a")
        self._suggested_targets: Who = ()
        if old is None:
            self._suggested_targets = self._likeliest_targets()
            start = Cast(self._ability_key.value, self._suggested_targets)
            targets = start.targets
        else:
            start = old
            targets = old.targets or (user.id,)
        self._targets = PeopleField(
            self.state, _("at"), targets, many=lambda: self._ability.area, selectors=start.groups.get("targets")
        )
        self._mod = ModifierField(start.mod)
        self._mod.is_shown = lambda: self._mod.entered or self._has_roll
        fields = [self._ability_key, self._targets, self._mod, self._actor]
        self._is_new = old is None
        super().__init__(context, "cast", fields, self._cast, self._title())

    def _title(self) -> str:
        return _("Abilities of {name}").format(name=self._actor.combatant.noun)

    @property
    def _ability(self) -> Ability:
        return self.state.scenario.ability[self._ability_key.value]

    @property
    def _has_roll(self) -> bool:
        ability = self._ability
        return ability.has_check or ability.is_resisted or ability.harms or ability.strike is not None

    def _likeliest_ability(self) -> str | None:
        """Take the first usable ability that suits the selected combatant, or else the first usable one."""
        usable = [key for key in self._first_abilities if self._objection(self._first_user, key) is None]
        suitable = [key for key in usable if self._suits_selected(key)]
        return next(iter(suitable or usable), None)

    def _suits_selected(self, key: str) -> bool:
        selected = self.context.selected
        if selected is None or selected == self._first_user:
            return False
        if selected not in likeliest_targets(self._offer(self._first_user, key), selected):
            return False
        return would_affect(self.state[selected], self.state.scenario.ability[key])

    def _ability_options(self) -> list[Option[str]]:
        """List the user's abilities. For a user who has none, keep those that the form opened with."""
        user = self._actor.combatant
        keys = list(self.state.abilities(user))
        if user.id == self._first_user or not keys:
            keys += self._first_abilities
        return [Option(key, ability_status_text(self.state, user, key)) for key in dict.fromkeys(keys)]

    def _describe(self, key: str) -> list[Span]:
        """Say why the ability cannot be used, or else what it does."""
        objection = self._objection(self._actor.value, key)
        if objection:
            return [Span(translated(objection_text(self.state, *objection)), "dim")]
        return [Span(ability_summary(self.state.scenario, key), "dim")]

    def _offer(self, who: int, key: str) -> Offer:
        return offer_of(self.state, self.state[who], "cast", key)

    def _likeliest_targets(self) -> Who:
        """Choose the targets as the tactics would, or else the usual way.

        The tactics are not asked if the GM has selected a target, if a player has a single target to name, or for a
        heal, since they pass over the fallen.
        """
        state = self.state
        user = self._actor.combatant
        key = self._ability_key.value
        ability = self._ability
        offer = self._offer(user.id, key)
        usual = likeliest_targets(offer, self.context.selected)
        is_selected = self.context.selected in usual and self.context.selected != user.id
        player_chooses = state.belongs_to_player(user) and not ability.area
        if is_selected or player_chooses or ability.mends or offer.required:
            return usual
        best = best_targets(state, user, key, is_for_friends(state.scenario, ability))
        return tuple(target.id for target in best if target.id in offer.targets) or usual

    def _find_objection(self, who: int, key: str) -> Objection | None:
        """Find a rule against the ability itself, or else against its usual target."""
        offer = self._offer(who, key)
        if offer.bar:
            return offer.bar
        targets = likeliest_targets(offer, self.context.selected)
        if not targets:
            return None
        return ability_target_objection(self.state, offer.actor, key, self.state[targets[0]])

    def _suggest_targets_again(self) -> None:
        """Suggest targets for another ability or user, unless the GM has chosen the targets."""
        if self._targets.ids in (self._suggested_targets, self._suggested_targets[:1]):
            self._suggested_targets = self._likeliest_targets()
            self._targets.suggest(self._suggested_targets)

    def _follow_change(self) -> None:
        self._suggest_targets_again()
        self.set_title(self._title())

    def _ability_and_user(self) -> tuple[str, int]:
        return self._ability_key.value, self._actor.value

    def press(self, key: Key) -> None:
        before = self._ability_and_user()
        super().press(key)
        if self._ability_and_user() != before:
            self._follow_change()

    def click(self, link: Link) -> None:
        before = self._ability_and_user()
        super().click(link)
        if self._ability_and_user() != before:
            self._follow_change()

    def is_barred(self, field: PickField[Any], value: object) -> bool:
        if field is self._ability_key:
            return self._objection(self._actor.value, str(value)) is not None
        return super().is_barred(field, value)

    def _cast(self) -> Cast:
        groups = groups_of(targets=self._targets)
        targets = self._targets.ids
        if targets == (self._actor.value,) and not groups:
            # An ability used on oneself names no target.
            targets = ()
        return Cast(self._ability_key.value, targets, by=self._actor.by, mod=self._mod.value, groups=groups)

    def _other_user_rows(self, width: int) -> list[Row]:
        """Say how to reach the selected combatant's own abilities, while the form lists another's."""
        selected = self.context.selected
        if not self._is_new or selected is None or selected == self._actor.value:
            return []
        other = self.state[selected]
        if self._actor.value != self.state.active or not (other.in_play and self.state.abilities(other)):
            return []
        text = _("{actor}'s turn. {key}: {name}'s abilities")
        text = text.format(actor=self._actor.combatant.noun, key=key_label(self._actor.key), name=other.noun)
        return [row._replace(link=self.link_to(self._actor)) for row in prose(text, width, "accent")]

    def preview(self, width: int, height: int) -> list[Row]:
        """Draw the odds or the refusal, and then as much of the description as fits."""
        rows = self._other_user_rows(width)
        rows += super().preview(width, max(1, height - len(rows)))
        description = prose(ability_summary(self.state.scenario, self._ability_key.value), width, "dim")
        if self._ability.notes:
            description = prose(self._ability.notes, width, "accent") + description
        room = max(0, height - len(rows))
        return rows + description[:room]
