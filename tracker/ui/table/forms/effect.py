"""The effect form: every condition with what it does, and a name that can be typed straight away."""

from copy import copy

from tracker.fight import schema
from tracker.fight.commands import SetEffect, Who
from tracker.fight.conditions import LABEL
from tracker.fight.kinds import Scope
from tracker.fight.schema import keywords
from tracker.fight.sheet import Effect
from tracker.fight.spelling import plain
from tracker.fight.state import State
from tracker.text.describe.definitions import condition_summary
from tracker.text.language.i18n import _
from tracker.text.language.labels import condition_label, label
from tracker.text.render.spans import Span
from tracker.ui.fields import Field, FlagField, NumberField, PickField, TextField
from tracker.ui.input.keys import Key, key_label
from tracker.ui.library import library_conditions
from tracker.ui.router.rows import Row, fit, prose, wrap
from tracker.ui.table.context import FormContext
from tracker.ui.table.forms.base import CommandForm, ModifierField
from tracker.ui.table.forms.guesses import failed_check
from tracker.ui.table.forms.people import PeopleField, groups_of


class _NameField(TextField):
    """The effect's name. What was typed in it is also a search among its suggestions."""

    search = ""

    @property
    def matches(self) -> list[str]:
        """The suggestions that contain the search, first those that start with it."""
        wanted = plain(self.search)
        found = [text for text in self.suggestions if text and wanted in plain(text)]
        return sorted(found, key=lambda text: not plain(text).startswith(wanted))

    def step(self, step: int) -> None:
        self.search = ""
        super().step(step)

    def step_in_matches(self, step: int) -> None:
        matches = self.matches
        if self.entered in matches:
            index = (matches.index(self.entered) + step) % len(matches)
        else:
            index = 0 if step > 0 else -1
        self.suggest(matches[index])

    def other_matches(self) -> list[str]:
        """List the matches but the current one, in the order in which `↓` would reach them."""
        matches = self.matches
        if self.entered not in matches:
            return matches
        index = matches.index(self.entered)
        return matches[index + 1 :] + matches[:index]


def _likeliest_bearers(context: FormContext) -> Who:
    """Take those who have just failed a check, unless the GM has selected someone."""
    if context.selected == context.state.active:
        failed = failed_check(context.steps, context.played)
        if failed:
            return failed
    return (context.someone.id,)


def _effect_labels(state: State) -> dict[str, str]:
    """Label each effect to offer, by its key: the GM's own in this fight, the scenario's, the game's, the library's."""
    scenario = state.scenario
    in_fight = state.active_effects()
    own = [name for name in in_fight if keywords.EFFECT.get(name) is None]
    names = (*own, *scenario.condition, *keywords.EFFECT, *library_conditions(scenario))
    return {name: condition_label(scenario, name) for name in names}


class EffectForm(CommandForm):
    """The form that puts an effect on combatants."""

    def __init__(self, context: FormContext, old: SetEffect | None = None) -> None:
        self.state = context.state
        start = old or SetEffect(_likeliest_bearers(context), Effect(""), with_rules=True)
        effect = start.effect
        labels = _effect_labels(self.state)
        # Of two effects with the same label, the first wins.
        self._keys_by_label = {plain(text): key for key, text in reversed(labels.items())}
        self._who = PeopleField(self.state, _("who"), start.who, many=True, selectors=start.groups.get("who"))
        name = labels.get(effect.name, effect.name)
        self._name = _NameField(_("effect"), name, key="e", suggestions=list(labels.values()))
        self._with_rules = FlagField(_("library's rules"), start.with_rules, key="r", is_shown=self._is_only_in_library)
        has_usual_mod = effect.mod == self._usual_mod(effect.name)
        self._mod = ModifierField(0 if has_usual_mod else effect.mod)
        self._turns = NumberField(_("turns"), effect.turns, schema.POSITIVE, key="t")
        self._secret = FlagField(_("secret"), effect.secret, key="h")
        scopes: dict[Scope | None, str] = {None: "—"}
        scopes.update((scope, label(scope)) for scope in keywords.SCOPE)
        self._scope = PickField[Scope | None](_("only on"), scopes, effect.on, key="o")
        fields = [self._who, self._name, self._turns, self._mod, self._scope, self._secret, self._with_rules]
        super().__init__(context, "effect", fields, self._set_effect)
        # The letters pressed in a row, and each field's attributes before the first of them.
        self._letters = ""
        self._saved_fields: dict[Field, dict[str, object]] = {}

    @property
    def _listed_key(self) -> str | None:
        """The key of the offered effect whose label is in the name field."""
        return self._keys_by_label.get(plain(self._name.entered))

    @property
    def _key(self) -> str:
        return self._listed_key or keywords.key_of(self._name.entered, keywords.EFFECT)

    def _is_only_in_library(self) -> bool:
        scenario = self.state.scenario
        return self._key in scenario.library_condition and self._key not in scenario.condition

    @property
    def _adopts_library_rules(self) -> bool:
        return self._with_rules.value and self._is_only_in_library()

    def _usual_mod(self, key: str) -> int:
        scenario = self.state.scenario
        if self._adopts_library_rules:
            return scenario.library_condition[self._key].mod
        return scenario.rules_for(key).mod

    def _set_effect(self) -> SetEffect:
        self._name.require()
        key = self._listed_key or self._name.read(schema.EFFECT_NAME)
        mod = self._mod.value or self._usual_mod(key)
        effect = Effect(key, self._turns.value, mod, self._scope.value, self._secret.value)
        return SetEffect(self._who.ids, effect, self._adopts_library_rules, groups=groups_of(who=self._who))

    def typed(self) -> None:
        super().typed()
        self._name.search = self._name.entered

    def press(self, key: Key) -> None:
        """Treat letters as shortcuts until one is not a shortcut. Then they were all the start of a name."""
        if not key.text.isalpha():
            self._letters = ""
            super().press(key)
            return
        if not self._letters:
            self._save_fields()
        self._letters += key.text
        chooses_group = key.name in ("z", "s")
        if chooses_group or self.field_with_shortcut(key):
            super().press(key)
        else:
            self._restore_fields()
            self._start_name()

    def _save_fields(self) -> None:
        for field in self.all_fields:
            self._saved_fields[field] = {name: copy(value) for name, value in vars(field).items()}

    def _restore_fields(self) -> None:
        for field, attributes in self._saved_fields.items():
            vars(field).update(attributes)

    def _start_name(self) -> None:
        self.entries[self._name].set(self._letters)
        self._letters = ""
        self.give_focus(self._name)
        self.typed()

    def press_in(self, field: Field, key: Key) -> bool:
        if field is self._name and key.name in ("up", "down") and self._name.matches:
            self._name.step_in_matches(1 if key.name == "down" else -1)
            return True
        return super().press_in(field, key)

    def suggestion_rows(self, width: int) -> list[Row]:
        """Draw none: the preview lists the suggestions, with what each does."""
        return []

    def _description_rows(self, width: int) -> list[Row]:
        if not self._name.entered:
            next_key = "down" if self.focus is self._name else "e"
            return prose(_("Type a name, or {key} for the next.").format(key=key_label(next_key)), width, "dim")
        scenario = self.state.scenario
        if self._adopts_library_rules or scenario.rules_for(self._key) is not LABEL:
            text = condition_summary(scenario, self._key)
        else:
            text = _("a label, with no rules")
        return wrap([Span(self._name.entered, "chosen"), Span(f" {text}")], width, hang=2)

    def preview(self, width: int, height: int) -> list[Row]:
        rows = [*super().preview(width, height), *self._description_rows(width)]
        room = max(0, height - len(rows))
        for text in self._name.other_matches()[:room]:
            summary = condition_summary(self.state.scenario, self._keys_by_label[plain(text)])
            link = self.link_to(self._name, self._name.suggestions.index(text))
            rows.append(Row(fit([Span(text), Span(f" {summary}", "dim")], width), link))
        return rows[:height]
