"""The form that adds combatants to the fight."""

from functools import cache

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.commands import Add
from tracker.fight.kinds import MAX_COMBATANTS
from tracker.fight.schema import readers
from tracker.fight.schema.linking import overlay
from tracker.fight.sheet import Sheet
from tracker.text.grammar import VERBS, quoted
from tracker.text.grammar.reading.line import Line
from tracker.text.language.i18n import _
from tracker.text.render.spans import capital
from tracker.ui.fields import FlagField, NumberField, Option, PickField, TextField
from tracker.ui.table.context import FormContext
from tracker.ui.table.forms.base import CommandForm
from tracker.ui.table.forms.places import place_names, read_place

# Stands in place of an owner's id. A field's None means that nothing is chosen yet.
_NO_OWNER = -1


class AddForm(CommandForm):
    """The form for newcomers. A familiar or a device is also given an owner, whose side it then takes."""

    def __init__(self, context: FormContext, old: Add | None = None) -> None:
        state = context.state
        self._old = old
        start = old or Add(Sheet(""), 1)
        sheet = start.sheet
        templates = [capital(key) for key in state.scenario.template]
        templates += [template.name for template in state.scenario.library.values()]
        # The owner's field asks for this several times at every key.
        self._command_for = cache(self._read_name)
        self._name = TextField(_("name or template"), sheet.name, suggestions=templates)
        self._count = NumberField(_("how many"), start.count, readers.Number(1, MAX_COMBATANTS), key="x")
        self._side = TextField(_("side"), sheet.side or "", key="s", suggestions=place_names(state, "side"))
        self._zone = TextField(_("zone"), sheet.zone or "", key="z", suggestions=place_names(state, "zone"))
        self._player = FlagField(_("player"), bool(sheet.player), key="p")
        self._hidden = FlagField(_("hidden"), bool(sheet.hidden), key="h")
        self._owner = PickField(_("owner"), self._owner_options, key="o", is_shown=self._may_have_owner)
        fields = [self._name, self._count, self._side, self._zone, self._player, self._hidden, self._owner]
        super().__init__(context, "add", fields, self._add, note=_("A template, a combatant to copy, or a new name."))

    def _read_name(self, name: str) -> Add:
        """Read the name as the `add` command would."""
        if self._old is not None and name == self._old.sheet.name:
            return self._old
        command = VERBS["add"].parse(Line(quoted(name), self.state))
        assert isinstance(command, Add)
        return command

    def _may_have_owner(self) -> bool:
        try:
            named = self._command_for(self._name.require())
        except CommandError:
            return False
        return named.sheet.is_companion or named.owner is not None

    def _likeliest_owner(self) -> int:
        """Keep the owner that the name brings. A companion with no owner and no side goes to the selected one."""
        named = self._command_for(self._name.entered)
        if named.owner is not None:
            return named.owner
        if named is self._old or named.sheet.side or self._side.entered or self.context.selected is None:
            return _NO_OWNER
        selected = self.context.someone
        return selected.id if selected.owner is None else selected.owner

    def _owner_options(self) -> list[Option[int]]:
        labels = {other.id: other.name for other in self.state.lineup() if other.in_play and other.owner is None}
        labels[_NO_OWNER] = _("nobody")
        likeliest = self._likeliest_owner()
        if likeliest not in labels:
            labels[likeliest] = self.state[likeliest].name
        return [Option(who, labels[who]) for who in sorted(labels, key=lambda who: who != likeliest)]

    def _add(self) -> Add:
        named = self._command_for(self._name.require())
        changes = {
            "side": read_place(self._side, self.state, "side"),
            "zone": read_place(self._zone, self.state, "zone"),
            "player": self._player.value,
            "hidden": self._hidden.value,
        }
        if named is not self._old:
            # What is left empty in the form stays as in the template.
            changes = {key: value for key, value in changes.items() if value}
        owner = None
        if self._may_have_owner() and self._owner.value != _NO_OWNER:
            owner = self._owner.value
        command = Add(overlay(named.sheet, changes), self._count.value or 1, owner)
        if self._count.value == named.count:
            # A count that was rolled stays, until a number in the field replaces it.
            return replace(command, dice=named.dice, bonus=named.bonus)
        return command
