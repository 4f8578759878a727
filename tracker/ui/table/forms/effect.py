"""The effect form: every condition with what it does, and a name that can be typed straight away."""

from copy import copy

from tracker.fight import schema
from tracker.fight.commands import SetEffect
from tracker.fight.conditions import LABEL
from tracker.fight.kinds import Scope
from tracker.fight.schema import keywords
from tracker.fight.sheet import Effect
from tracker.fight.spelling import plain
from tracker.text.describe.definitions import condition_summary
from tracker.text.language.i18n import _
from tracker.text.language.labels import condition_label, label
from tracker.text.render.spans import Span
from tracker.ui.input.keys import Key, key_label
from tracker.ui.library import library_conditions
from tracker.ui.router.fields import Number, Option, Pick, Text, Toggle
from tracker.ui.router.rows import Row, fit, prose, wrap
from tracker.ui.table.context import FormContext
from tracker.ui.table.forms.base import CommandForm, Modifier
from tracker.ui.table.forms.likely import failed_check
from tracker.ui.table.forms.people import People, groups_of


class _Name(Text):
    """`↑↓` go through the suggestions that have what was typed in them."""

    typed = ""

    @property
    def matches(self) -> list[str]:
        wanted = plain(self.typed)
        found = [text for text in self.suggestions if text and wanted in plain(text)]
        return sorted(found, key=lambda text: not plain(text).startswith(wanted))

    def hot(self, step: int) -> bool:
        self.typed = ""
        return super().hot(step)

    def press(self, key: Key) -> bool:
        if key.name not in ("up", "down") or not (found := self.matches):
            return super().press(key)
        step = 1 if key.name == "down" else -1
        self.suggest(found[(found.index(self.value) + step) % len(found) if self.value in found else min(0, step)])
        return True


class EffectForm(CommandForm):
    def __init__(self, context: FormContext, old: SetEffect | None = None) -> None:
        self.state = state = context.state
        failed = failed_check(context.steps, context.played) if context.selected == state.active else ()
        scenario = state.scenario
        start = old or SetEffect(failed or (context.someone.id,), Effect(""), with_rules=True)
        given = start.effect
        borne = [each.name for one in state.everyone() for each in one.effects]
        own = [name for name in borne if keywords.EFFECT.get(name) is None]
        names = (*own, *scenario.condition, *keywords.EFFECT, *library_conditions(scenario))
        labels = {name: condition_label(scenario, name) for name in names}
        self._keys = {plain(shown): name for name, shown in reversed(labels.items())}
        self._who = People(state, _("who"), start.who, many=True, said=start.groups.get("who"))
        self._name = _Name("e", _("effect"), labels.get(given.name, given.name), list(labels.values()))
        self._with_rules = Toggle("r", _("library's rules"), start.with_rules, self._is_librarys)
        self._mod = Modifier(0 if given.mod == self._usual_mod(given.name) else given.mod)
        self._turns = Number("t", _("turns"), given.turns, low=1)
        self._secret = Toggle("h", _("secret"), given.secret)
        scopes = [Option(None, "—"), *(Option(scope, label(scope)) for scope in keywords.SCOPE)]
        self._scope = Pick[Scope | None]("o", _("only on"), scopes, given.on)
        fields = [self._who, self._name, self._turns, self._mod, self._scope, self._secret, self._with_rules]
        super().__init__(context, "effect", fields, self._effect)
        # The letters pressed in a row, and what each field held before them.
        self._letters = ""
        self._before: list[dict[str, object]] = []

    @property
    def _key(self) -> str:
        typed = self._name.value
        return self._keys.get(plain(typed)) or keywords.key_of(typed, keywords.EFFECT)

    def _is_librarys(self) -> bool:
        scenario = self.state.scenario
        return self._key in scenario.library_condition and self._key not in scenario.condition

    @property
    def _adopts(self) -> bool:
        return self._with_rules.value and self._is_librarys()

    def _usual_mod(self, key: str) -> int:
        scenario = self.state.scenario
        return (scenario.library_condition[self._key] if self._adopts else scenario.rules_for(key)).mod

    def _effect(self) -> SetEffect:
        self._name.require()
        key = self._keys.get(plain(self._name.value)) or self._name.read(schema.EFFECT_NAME)
        mod = self._mod.number or self._usual_mod(key)
        effect = Effect(key, self._turns.value, mod, self._scope.value, self._secret.value)
        return SetEffect(self._who.ids, effect, self._adopts, groups=groups_of(who=self._who))

    def typed(self) -> None:
        super().typed()
        self._name.typed = self._name.value

    def press(self, key: Key) -> None:
        """Letters work the fields until one comes that no field has. Then they were all the start of a name."""
        if not key.text.isalpha():
            self._letters = ""
            super().press(key)
            return
        if not self._letters:
            self._before = [{name: copy(value) for name, value in vars(field).items()} for field in self._fields]
        self._letters += key.text
        if key.name in ("z", "s") or any(field.key == key.name.lower() for field in self.fields):
            super().press(key)
            return
        for field, held in zip(self._fields, self._before, strict=True):
            vars(field).update(held)
        self._name.entry.set(self._letters)
        self._letters = ""
        self.give_focus(self._name)
        self.typed()

    def _suggestions(self, width: int) -> list[Row]:
        return []

    def _about(self, width: int) -> list[Row]:
        if not self._name.value:
            return prose(_("Type a name, or {key} for the next.").format(key=key_label("e")), width, "dim")
        has_rules = self._adopts or self.state.scenario.rules_for(self._key) is not LABEL
        text = condition_summary(self.state.scenario, self._key) if has_rules else _("a label, with no rules")
        return wrap([Span(self._name.value, "chosen"), Span(f" {text}")], width, hang=2)

    def preview(self, width: int, height: int) -> list[Row]:
        rows = [*super().preview(width, height), *self._about(width)]
        found = self._name.matches
        name = self._name
        after = found.index(name.value) + 1 if name.value in found else 0
        for text in [each for each in (*found[after:], *found[:after]) if each != name.value][: height - len(rows)]:
            about = condition_summary(self.state.scenario, self._keys[plain(text)])
            link = self._link(name, name.suggestions.index(text))
            rows.append(Row(fit([Span(text), Span(f" {about}", "dim")], width), link))
        return rows[:height]
