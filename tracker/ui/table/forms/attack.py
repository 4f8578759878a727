"""The attack form, with the likeliest target and weapon filled in, and repeating the last attack."""

from functools import cache

from msgspec.structs import replace

from tracker.dice import GivenDice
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
from tracker.text.language.i18n import _
from tracker.text.language.labels import label, signed, weapon_label
from tracker.text.narration.steps import command_of
from tracker.ui.router.fields import Number, Option, Pick, Text, Toggle
from tracker.ui.router.links import Link, ToItem
from tracker.ui.router.rows import Row, hint
from tracker.ui.table.context import FormContext
from tracker.ui.table.forms.base import CommandForm, Modifier
from tracker.ui.table.forms.people import Actor, People, groups_of
from tracker.ui.table.prompts.defences import comparison_rows, defence_name

_STEPS_REMEMBERED = 300


def _last_attack(context: FormContext, by: int | None = None) -> tuple[Played, Attacked] | None:
    for played in reversed(context.steps[max(0, context.played - _STEPS_REMEMBERED) : context.played]):
        first = played.entry.facts[0] if played.entry.facts else None
        if isinstance(first, Attacked) and by in (None, first.who):
            return played, first
    return None


def _likeliest_attack(context: FormContext, one: Combatant) -> Attack:
    state = context.state
    last = _last_attack(context, one.id)
    key = next(iter(queries.usable_weapons(state, one)), one.sheet.arsenal[0])
    target = queries.likeliest_target(
        state, one, state.scenario.weapon[key], context.selected, last[1].targets if last else ()
    )
    return Attack((target.id,) if target else (), key)


class AttackForm(CommandForm):
    def __init__(self, context: FormContext, old: Attack | None = None) -> None:
        self.state = state = context.state
        self._actor = Actor(context, old)
        one = self._actor.one
        start = old or _likeliest_attack(context, one)
        # Every field asks for these many times a key.
        weapons = cache(self._weapons)
        self._defences_against = cache(self._defence_options)
        self._weapon_key = Pick("w", _("weapon"), lambda: weapons(self._actor.value), start.weapon)
        said = start.groups.get("targets")
        self._targets = People(state, _("target"), start.targets, many=lambda: self._weapon.area, said=said)
        self._strikes = Pick("x", _("strikes"), self._strike_counts, start.strikes, lambda: self._weapon.burst > 1)
        rolls = [Option[Rolls](each, label(each)) for each in keywords.ROLLS]
        usual_rolls = start.rolls or state.rules.multiple_rolls
        self._rolls = Pick("o", _("rolls"), rolls, usual_rolls, shown=lambda: self._strikes.value > 1)
        spots = (_("head"), _("arm"), _("leg"), _("eye"), _("heart"))
        self._aim = Text("p", _("aim"), start.aim or "", spots, shown=lambda: not self._weapon.area)
        defence = next(iter(start.defences.values()), None)
        skill = defence.using if defence and defence.kind != "counter" else None
        self._defence = Pick("d", _("defence"), self._defences)
        offered = (each.value for each in self._defences_against(self._targets.ids, self._weapon, 0))
        self._defence.chosen = next((each for each in offered if each and defence and each.kind == defence.kind), None)
        # A defence filled in from the old command was its target's choice, and is no other's.
        self._carried = (start.targets, self._defence.chosen) if defence else None
        self._flank = Toggle("f", _("flank"), start.flank, self._can_flank)
        self._mod = Modifier(start.mod)
        is_unusual = bool(skill or start.defence_mod or start.damage_mod)
        self._more = Toggle("m", _("more"), is_unusual, shown=lambda: not self._more.value)
        self._skill = Pick[str | None]("k", _("defence skill"), self._skills, skill, shown=self._can_name_skill)
        self._defence_mod, self._damage_mod = (
            Number(key, name, value or None, is_signed=True, shown=lambda: self._more.value)
            for key, name, value in (
                ("e", _("defence mod"), start.defence_mod),
                ("g", _("damage mod"), start.damage_mod),
            )
        )
        self._actor.shown = lambda: self._more.value or self._actor.value != state.active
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
        super().__init__(context, "attack", fields, self._attack, _("Attack: {name}").format(name=one.name))

    @property
    def _weapon(self) -> Weapon:
        return self.state.scenario.weapon[self._weapon_key.value]

    def _weapons(self, actor: int) -> list[Option[str]]:
        state = self.state
        one = self.state[actor]
        bonuses = {key: sum(attack_terms(state, one, state.scenario.weapon[key]).values()) for key in one.sheet.arsenal}
        return [Option(key, f"{weapon_label(state.scenario, key)} {signed(bonus)}") for key, bonus in bonuses.items()]

    def _strike_counts(self) -> list[Option[int]]:
        """One, then the full burst, which is what is usually wanted, then the rest."""
        burst = self._weapon.burst
        return [Option(count, f"×{count}") for count in (1, *range(burst, 1, -1))]

    def _defences(self) -> list[Option[Defence | None]]:
        if self._carried and self._carried[0] != self._targets.ids:
            if self._defence.chosen == self._carried[1]:
                self._defence.chosen = self._skill.chosen = None
            self._carried = None
        return self._defences_against(self._targets.ids, self._weapon, self._defence_mod.value or 0)

    def _defence_options(self, targets: Who, weapon: Weapon, mod: int) -> list[Option[Defence | None]]:
        if not targets:
            return [Option(None, "—")]
        state = self.state
        target = self.state[targets[0]]
        choices = queries.defence_choices(state, target, weapon)
        if len(targets) > 1:
            return [Option(None, _("each its own")), *(Option(each, label(each.kind)) for each in choices[::3])]
        automatic = defence_name(state, target, automatic_defence(state, target, weapon, mod), mod)
        usual = _("ask") if target.sheet.defence_policy == "ask" else _("auto ({defence})").format(defence=automatic)
        return [Option(None, usual), *(Option(each, defence_name(state, target, each, mod)) for each in choices)]

    def _can_flank(self) -> bool:
        return self._flank.value or any(self.state[who].in_cover for who in self._targets.ids)

    def _can_name_skill(self) -> bool:
        return self._more.value and self._defence.value is not None and self._defence.value.kind in ("dodge", "block")

    def _skills(self) -> list[Option[str | None]]:
        skills = self._targets.first.sheet.skills if self._targets.first else {}
        return [Option(None, "—"), *(Option(skill, label(skill)) for skill in skills)]

    def _attack(self) -> Attack:
        defence = self._defence.value
        if defence is not None and self._can_name_skill():
            defence = replace(defence, using=self._skill.value)
        return Attack(
            self._targets.ids,
            self._weapon_key.value,
            self._strikes.value,
            None if self._rolls.value == self.state.rules.multiple_rolls else self._rolls.value,
            None if self._weapon.area else self._aim.read(schema.NAME),
            self._flank.value,
            {} if defence is None else dict.fromkeys(self._targets.ids, defence),
            self._defence_mod.value or 0,
            self._damage_mod.value or 0,
            by=self._actor.by,
            mod=self._mod.number,
            groups=groups_of(targets=self._targets),
        )

    def preview(self, width: int, height: int) -> list[Row]:
        rows = super().preview(width, height)
        if self.touched is not self._defence or len(self._targets.ids) != 1:
            return rows
        try:
            attack, target = replace(self._attack(), force=True), self.state[self._targets.ids[0]]
        except CommandError:
            return rows
        if queries.is_sheltered(target, self._weapon, attack.flank) or refusal_of(self.state, attack) is not None:
            return rows
        table = comparison_rows(self.state, attack, target.id, width, height - 1)
        room = max(1, height - len(table))
        rows = super().preview(width, room)[:room]
        if self.refusal() is not None:
            # The reason may be cut short here, but never the way past it.
            rows[-1] = Row(hint("!", _("do it anyway")))
        return [*rows, *table]

    def click(self, link: Link) -> None:
        if isinstance(link, ToItem) and len(self._targets.ids) == 1:
            self._defence.chosen = self._defence.options()[link.place + 1].value
        else:
            super().click(link)


def repeat_attack(context: FormContext) -> None:
    """The actor's own last attack, or else the last attack by its side, with the actor's own weapon."""
    state = context.state
    actor = context.actor
    own = _last_attack(context, actor.id)
    if own and isinstance(command := command_of(own[0]), Attack):
        attack = replace(command, weapon=own[1].weapon, defences={}, groups={}, given=GivenDice())
    elif (last := _last_attack(context)) and state.team(state[last[1].who]) == state.team(actor):
        attack = Attack(last[1].targets[:1])
    else:
        raise CommandError("nothing-to-repeat", _("There is no attack to repeat yet."))
    targets = tuple(who for who in attack.targets if state[who].standing)
    attack = replace(attack, targets=targets, by=context.by(actor), force=False)
    weapon = state.scenario.weapon[attack.weapon or actor.sheet.arsenal[0]]
    if not targets:
        context.host.open(AttackForm(context, _at_another(context, attack)))
    elif all(queries.is_sheltered(state[who], weapon, attack.flank) for who in targets):
        # The form says that the action would be wasted, and offers the flank.
        context.host.open(AttackForm(context, attack))
    else:
        context.give(attack)


def _at_another(context: FormContext, old: Attack) -> Attack | None:
    """The same weapon and as long a burst, while it has the rounds. What was said of the old target is dropped."""
    state = context.state
    one = context.actor
    key = old.weapon
    if key is None or key not in queries.usable_weapons(state, one):
        return None
    target = queries.likeliest_target(state, one, state.scenario.weapon[key], context.selected)
    strikes = min(old.strikes, queries.most_strikes(state, one, key))
    return Attack((target.id,) if target else (), key, strikes, old.rolls, by=old.by)
