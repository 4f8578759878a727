"""The attack form, which opens with the likeliest target and weapon filled in."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight import schema
from tracker.fight.commands import Attack, Defence, Who
from tracker.fight.definitions import Weapon
from tracker.fight.facts.deeds import Attacked
from tracker.fight.history import Played
from tracker.fight.kinds import Rolls
from tracker.fight.schema import keywords
from tracker.fight.state import Combatant
from tracker.rules import queries
from tracker.rules.decide import refusal_of
from tracker.rules.defence import attack_terms, automatic_defence
from tracker.rules.offers.likeliest import likeliest_targets
from tracker.rules.offers.listing import offers_of
from tracker.text.language.i18n import _
from tracker.text.language.labels import label, signed, weapon_label
from tracker.ui.fields import FlagField, NumberField, Option, PickField, TextField
from tracker.ui.input.keys import Key
from tracker.ui.router.links import Link, ToItem
from tracker.ui.router.rows import Row, hint
from tracker.ui.table.context import FormContext
from tracker.ui.table.forms.base import CommandForm, ModifierField
from tracker.ui.table.forms.people import ActorField, PeopleField, groups_of
from tracker.ui.table.prompts.defences import comparison_rows, defence_name

_STEPS_REMEMBERED = 300


class PastAttack(NamedTuple):
    played: Played
    fact: Attacked


def last_attack(context: FormContext, by: int | None = None) -> PastAttack | None:
    """Find the latest attack among the recent commands, by one combatant or by anyone."""
    oldest = max(0, context.played - _STEPS_REMEMBERED)
    for played in reversed(context.steps[oldest : context.played]):
        first = next(iter(played.entry.facts), None)
        if isinstance(first, Attacked) and by in (None, first.who):
            return PastAttack(played, first)
    return None


def _likeliest_attack(context: FormContext, attacker: Combatant) -> Attack:
    state = context.state
    last = last_attack(context, attacker.id)
    last_targets = last.fact.targets if last else ()
    offers = offers_of(state, attacker, ("attack",))
    usable = queries.usable_weapons(state, attacker)
    offer = min(offers, key=lambda offer: (not offer.is_open, offer.means not in usable))
    return Attack(likeliest_targets(offer, context.selected, last_targets), offer.means)


class AttackForm(CommandForm):
    """The form of an attack. While the defence is being chosen, its preview compares the defences."""

    def __init__(self, context: FormContext, old: Attack | None = None) -> None:
        self.state = context.state
        self._actor = ActorField(context, old)
        attacker = self._actor.combatant
        start = old or _likeliest_attack(context, attacker)
        # The fields ask for these many times at every key.
        self._weapons_of = cache(self._list_weapons)
        self._defences_against = cache(self._list_defences)
        self._make_strike_fields(start)
        self._make_defence_fields(start)

        self._mod = ModifierField(start.mod)
        self._damage_mod = self._extra_modifier(_("damage mod"), start.damage_mod, "g")
        has_extras = bool(self._skill.chosen or start.defence_mod or start.damage_mod)
        self._more: FlagField = FlagField(_("more"), has_extras, key="m", is_shown=lambda: not self._more.value)
        self._actor.is_shown = lambda: self._more.value or self._actor.value != self.state.active
        fields = [
            self._targets,
            self._weapon_key,
            self._strikes,
            self._rolls,
            self._defence,
            self._aim,
            self._flank,
            self._mod,
            self._more,
            self._skill,
            self._defence_mod,
            self._damage_mod,
            self._actor,
        ]
        super().__init__(context, "attack", fields, self._attack, _("Attack: {name}").format(name=attacker.name))

    def _make_strike_fields(self, start: Attack) -> None:
        """Make the fields that say who is attacked, with what and how."""
        state = self.state
        self._weapon_key = PickField(_("weapon"), lambda: self._weapons_of(self._actor.value), start.weapon, key="w")
        self._targets = PeopleField(
            state, _("target"), start.targets, many=lambda: self._weapon.area, selectors=start.groups.get("targets")
        )
        self._strikes = PickField(
            _("strikes"), self._strike_options, start.strikes, key="x", is_shown=lambda: self._weapon.burst > 1
        )
        rolls: dict[Rolls, str] = {word: label(word) for word in keywords.ROLLS}
        usual_rolls = start.rolls or state.rules.multiple_rolls
        self._rolls = PickField(_("rolls"), rolls, usual_rolls, key="o", is_shown=lambda: self._strikes.value > 1)
        # The weak spots of those in the fight come first, with the first target's at their head.
        sheets = [state[who].sheet for who in start.targets] + [
            other.sheet for other in state.lineup() if other.in_play
        ]
        weak_spots = [spot for sheet in sheets for spot in sheet.spots]
        spots = (*weak_spots, _("head"), _("arm"), _("leg"), _("eye"), _("heart"))
        self._aim = TextField(
            _("aim"), start.aim or "", key="p", suggestions=spots, is_shown=lambda: not self._weapon.area
        )
        self._flank = FlagField(_("flank"), start.flank, key="f", is_shown=self._can_flank)

    def _make_defence_fields(self, start: Attack) -> None:
        self._defence = PickField(_("defence"), self._defence_options, key="d")
        self._skill = PickField(_("defence skill"), self._skill_options, key="k", is_shown=self._can_name_skill)
        self._defence_mod = self._extra_modifier(_("defence mod"), start.defence_mod, "e")
        # The targets and the defence that were filled in from the old command.
        self._old_defence: tuple[Who, Defence | None] | None = None
        defence = next(iter(start.defences.values()), None)
        if defence is None:
            return
        if defence.kind != "counter":
            self._skill.chosen = defence.using
        for option in self._defences_against(self._targets.ids, self._weapon, 0):
            if option.value and option.value.kind == defence.kind:
                self._defence.chosen = option.value
                break
        self._old_defence = (start.targets, self._defence.chosen)

    def _extra_modifier(self, name: str, value: int, key: str) -> NumberField:
        """Make a modifier that is shown only after “more”."""
        return NumberField(name, value or None, key=key, is_signed=True, is_shown=lambda: self._more.value)

    @property
    def _weapon(self) -> Weapon:
        return self.state.scenario.weapon[self._weapon_key.value]

    def _list_weapons(self, who: int) -> list[Option[str]]:
        """List the combatant's weapons, each with its attack bonus."""
        state = self.state
        attacker = state[who]
        options = []
        for offer in offers_of(state, attacker, ("attack",)):
            key = offer.means
            bonus = sum(attack_terms(state, attacker, state.scenario.weapon[key]).values())
            options.append(Option(key, f"{weapon_label(state.scenario, key)} {signed(bonus)}"))
        return options

    def _strike_options(self) -> list[Option[int]]:
        """List one strike, then the full burst, which is what is usually wanted, then the rest."""
        burst = self._weapon.burst
        return [Option(count, f"×{count}") for count in (1, *range(burst, 1, -1))]

    def _drop_old_defence_for_new_targets(self) -> None:
        """A defence from the old command was its target's choice, so another target does not inherit it."""
        if self._old_defence is None:
            return
        targets, defence = self._old_defence
        if targets == self._targets.ids:
            return
        if self._defence.chosen == defence:
            self._defence.chosen = None
            self._skill.chosen = None
        self._old_defence = None

    def _defence_options(self) -> list[Option[Defence | None]]:
        self._drop_old_defence_for_new_targets()
        mod = self._defence_mod.value_if_valid or 0
        return self._defences_against(self._targets.ids, self._weapon, mod)

    def _list_defences(self, targets: Who, weapon: Weapon, mod: int) -> list[Option[Defence | None]]:
        """List the defences. The first option, None, leaves the choice to the target."""
        if not targets:
            return [Option(None, "—")]
        state = self.state
        target = state[targets[0]]
        defences = queries.defence_choices(state, target, weapon)
        if len(targets) > 1:
            # Of the four defences, several targets can share only the first and the last: a dodge, or none.
            shared = [Option(defence, label(defence.kind)) for defence in defences[::3]]
            return [Option(None, _("each its own")), *shared]
        if target.sheet.defence_policy == "ask":
            usual = _("ask")
        else:
            automatic = automatic_defence(state, target, weapon, mod)
            usual = _("auto ({defence})").format(defence=defence_name(state, target, automatic, mod))
        named = [Option(defence, defence_name(state, target, defence, mod)) for defence in defences]
        return [Option(None, usual), *named]

    def _can_flank(self) -> bool:
        return self._flank.value or any(self.state[who].in_cover for who in self._targets.ids)

    def _can_name_skill(self) -> bool:
        if not self._more.value or len(self._skill_options()) < 2:
            return False
        defence = self._defence.value
        return defence is not None and defence.kind in ("dodge", "block")

    def _skill_options(self) -> list[Option[str | None]]:
        target = self._targets.first
        skills = target.sheet.skills if target else {}
        return [Option(None, "—"), *(Option(skill, label(skill)) for skill in skills)]

    def _defences(self) -> dict[int, Defence]:
        defence = self._defence.value
        if defence is None:
            return {}
        if self._can_name_skill():
            defence = replace(defence, using=self._skill.value)
        return dict.fromkeys(self._targets.ids, defence)

    def _attack(self) -> Attack:
        defences = self._defences()
        rolls = None if self._rolls.value == self.state.rules.multiple_rolls else self._rolls.value
        aim = None if self._weapon.area else self._aim.read(schema.NAME)
        return Attack(
            self._targets.ids,
            self._weapon_key.value,
            self._strikes.value,
            rolls,
            aim,
            self._flank.value,
            defences,
            self._defence_mod.value or 0,
            self._damage_mod.value or 0,
            by=self._actor.by,
            mod=self._mod.value,
            groups=groups_of(targets=self._targets),
        )

    def _attack_to_compare(self) -> Attack | None:
        """Return the attack, forced, if the user is choosing the defence of a single target that can be hit."""
        if self.last_used is not self._defence or len(self._targets.ids) != 1:
            return None
        try:
            attack = replace(self._attack(), force=True)
        except CommandError:
            return None
        target = self.state[attack.targets[0]]
        if queries.is_sheltered(target, self._weapon, attack.flank) or refusal_of(self.state, attack) is not None:
            return None
        return attack

    def preview(self, width: int, height: int) -> list[Row]:
        attack = self._attack_to_compare()
        if attack is None:
            return super().preview(width, height)
        comparison = comparison_rows(self.state, attack, attack.targets[0], width, height - 1)
        room = max(1, height - len(comparison))
        rows = super().preview(width, room)[:room]
        if self.refusal() is not None:
            # The reason may be cut short here, but the key that forces the attack must show.
            rows[-1] = Row(hint("!", _("do it anyway")))
        return [*rows, *comparison]

    def _keep_aim_or_burst(self) -> None:
        """An aimed attack is one strike (5.8), so whichever of the two was chosen last takes the other's place."""
        if not self._aim.entered or self._strikes.value == 1:
            return
        if self.last_used is self._strikes:
            self._aim.suggest("")
        else:
            self._strikes.chosen = 1

    def _settle_after(self, change: Callable[[], None]) -> None:
        """Make a change. An old command that was forced with both an aim and a burst keeps them until one changes."""
        before = self._aim.entered, self._strikes.value
        change()
        if (self._aim.entered, self._strikes.value) != before:
            self._keep_aim_or_burst()

    def press(self, key: Key) -> None:
        self._settle_after(partial(super().press, key))

    def typed(self) -> None:
        super().typed()
        self._keep_aim_or_burst()

    def click(self, link: Link) -> None:
        if isinstance(link, ToItem) and len(self._targets.ids) == 1:
            # The comparison has no row for the first option, which leaves the choice to the target.
            self._defence.choose_at(link.place + 1)
        else:
            self._settle_after(partial(super().click, link))
