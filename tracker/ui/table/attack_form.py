"""The attack form, with the likeliest target and weapon filled in, and repeating the last attack."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight import keywords
from tracker.fight.commands import Attack, Defence, Who
from tracker.fight.facts.deeds import Attacked
from tracker.fight.history import Played
from tracker.fight.kinds import Rolls
from tracker.fight.sheet import Weapon
from tracker.fight.state import Combatant
from tracker.rules.attack import is_sheltered
from tracker.rules.decide import refusal_of
from tracker.rules.defence import attack_terms, automatic_defence, weapon_objection
from tracker.text.grammar import parse
from tracker.text.grammar.writing import attack_line
from tracker.text.i18n import _
from tracker.text.labels import label, signed, weapon_label
from tracker.ui.kit.fields import Number, Option, Pick, Text, Toggle
from tracker.ui.kit.rows import Row, hint
from tracker.ui.table.actors import Actor, usual_actor
from tracker.ui.table.command_form import CommandForm, Modifier
from tracker.ui.table.defences import comparison_rows, defence_choices, defence_name
from tracker.ui.table.people import People

if TYPE_CHECKING:
    from tracker.ui.table.page import Table

_STEPS_REMEMBERED = 300


def _last_attack(steps: Sequence[Played], by: int | None = None) -> tuple[Played, Attacked] | None:
    for played in reversed(steps[-_STEPS_REMEMBERED:]):
        first = played.entry.facts[0] if played.entry.facts else None
        if isinstance(first, Attacked) and by in (None, first.who):
            return played, first
    return None


def likeliest_target(table: "Table", attacker: Combatant, weapon: Weapon) -> Combatant | None:
    """The source of its hysteria, whom the GM selected, its last target, or the nearest enemy it can hit."""
    state, last = table.state, _last_attack(table.steps, attacker.id)
    source = attacker.panic.source.who if attacker.panic and attacker.panic.source else None
    return min(
        (one for one in state.lineup() if one.in_play and one.id != attacker.id),
        key=lambda one: (
            one.id != source,
            state.team(one) == state.team(attacker),
            one.id != table.pinned,
            not one.standing,
            is_sheltered(one, weapon, flank=False),
            last is None or one.id not in last[1].targets,
            one.sheet.zone != attacker.sheet.zone,
        ),
        default=None,
    )


class AttackForm(CommandForm):
    def __init__(self, table: "Table") -> None:
        self._state = state = table.state
        self._actor = Actor(table)
        one = self._actor.one
        usable = (key for key in one.sheet.weapons if weapon_objection(state, one, key) is None)
        # Every field asks for these many times a key.
        weapons, self._defences_against = cache(self._weapons), cache(self._defence_options)
        self._weapon_key = Pick("w", _("weapon"), lambda: weapons(self._actor.value), next(usable, None))
        target = likeliest_target(table, one, self._weapon)
        self._targets = People(state, _("target"), [target], many=lambda: self._weapon.area)
        self._strikes = Pick("x", _("strikes"), self._strike_counts, shown=lambda: self._weapon.burst > 1)
        rolls = [Option[Rolls](each, label(each)) for each in keywords.ROLLS]
        self._rolls = Pick("o", _("rolls"), rolls, state.rules.multiple_rolls, shown=lambda: self._strikes.value > 1)
        spots = (_("head"), _("arm"), _("leg"), _("eye"), _("heart"))
        self._aim = Text("p", _("aim"), suggestions=spots, shown=lambda: not self._weapon.area)
        self._defence = Pick("d", _("defence"), self._defences)
        self._flank = Toggle("f", _("flank"), shown=lambda: any(state[who].in_cover for who in self._targets.ids))
        self._mod = Modifier()
        self._more = Toggle("m", _("more"), shown=lambda: not self._more.value)
        self._skill = Pick("k", _("defence skill"), self._skills, shown=self._can_name_skill)
        self._defence_mod = Number("e", _("defence mod"), is_signed=True, shown=lambda: self._more.value)
        self._damage_mod = Number("g", _("damage mod"), is_signed=True, shown=lambda: self._more.value)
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
        super().__init__(table, "attack", fields, self._line, _("Attack: {name}").format(name=one.name))

    @property
    def _weapon(self) -> Weapon:
        return self._state.scenario.weapon[self._weapon_key.value]

    def _weapons(self, actor: int) -> list[Option[str]]:
        state, one = self._state, self._state[actor]
        bonuses = {key: sum(attack_terms(state, one, state.scenario.weapon[key]).values()) for key in one.sheet.arsenal}
        return [Option(key, f"{weapon_label(state.scenario, key)} {signed(bonus)}") for key, bonus in bonuses.items()]

    def _strike_counts(self) -> list[Option[int]]:
        """One, then the full burst, which is what is usually wanted, then the rest."""
        burst = self._weapon.burst
        return [Option(count, f"×{count}") for count in (1, *range(burst, 1, -1))]

    def _defences(self) -> list[Option[Defence | None]]:
        return self._defences_against(tuple(self._targets.ids), self._weapon, self._defence_mod.value or 0)

    def _defence_options(self, targets: Who, weapon: Weapon, mod: int) -> list[Option[Defence | None]]:
        if not targets:
            return [Option(None, "—")]
        state, target = self._state, self._state[targets[0]]
        choices = defence_choices(state, target, weapon)
        if len(targets) > 1:
            return [Option(None, _("each its own")), *(Option(each, label(each.kind)) for each in choices[::3])]
        automatic = defence_name(state, target, automatic_defence(state, target, weapon, mod), mod)
        usual = _("ask") if target.sheet.defence_policy == "ask" else _("auto ({defence})").format(defence=automatic)
        return [Option(None, usual), *(Option(each, defence_name(state, target, each, mod)) for each in choices)]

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
            tuple(self._targets.ids),
            self._weapon_key.value,
            self._strikes.value,
            None if self._rolls.value == self._state.rules.multiple_rolls else self._rolls.value,
            None if self._weapon.area else self._aim.value or None,
            self._flank.value,
            {} if defence is None else dict.fromkeys(self._targets.ids, defence),
            self._defence_mod.value or 0,
            self._damage_mod.value or 0,
            by=self._actor.value,
            mod=self._mod.value or 0,
        )

    def _line(self) -> str:
        return attack_line(self._state, self._attack(), str(self._targets))

    def preview(self, width: int, height: int) -> list[Row]:
        rows = super().preview(width, height)
        if self.touched is not self._defence or len(self._targets.ids) != 1:
            return rows
        attack, target = replace(self._attack(), force=True), self._state[self._targets.ids[0]]
        if is_sheltered(target, self._weapon, attack.flank) or refusal_of(self._state, attack) is not None:
            return rows
        table = comparison_rows(self._state, attack, target.id, width)
        room = max(1, height - len(table))
        rows = super().preview(width, room)[:room]
        if self.refusal() is not None:
            # The reason may be cut short here, but never the way past it.
            rows[-1] = Row(hint("!", _("do it anyway")))
        return [*rows, *table]

    def click(self, kind: str, value: str) -> None:
        if kind == "defence" and len(self._targets.ids) == 1:
            self._defence.chosen = self._defence.options()[int(value) + 1].value
        else:
            super().click(kind, value)


def repeat_attack(table: "Table") -> None:
    """The actor's own last attack, or else the last attack by its side, with the actor's own weapon."""
    state, actor = table.state, usual_actor(table)
    if own := _last_attack(table.steps, actor.id):
        played, fact = own
        command = parse(played.entry.command, played.before).command
        assert isinstance(command, Attack)
        attack = replace(command, weapon=fact.weapon, defences={})
    elif (last := _last_attack(table.steps)) and state.team(state[last[1].who]) == state.team(actor):
        attack = Attack(last[1].targets[:1])
    else:
        raise CommandError("nothing-to-repeat", _("There is no attack to repeat yet."))
    targets = tuple(who for who in attack.targets if state[who].in_play)
    if targets:
        table.submit(attack_line(state, replace(attack, targets=targets, by=actor.id)))
    else:
        table.open(AttackForm(table))
