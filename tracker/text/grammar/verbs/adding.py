"""The verb `add`. A new sheet is a model, such as a template or another combatant, with changes on top."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from tracker.errors import Ambiguous
from tracker.fight import commands as c
from tracker.fight.kinds import MAX_COMBATANTS
from tracker.fight.schema.linking import overlay, without_device_bleeding
from tracker.fight.schema.readers import Number
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import name_parts, normalise, plain, squash
from tracker.fight.state import State
from tracker.rules.newcomers import new_names
from tracker.text.grammar.key_values.sheet_reader import read_sheet_changes
from tracker.text.grammar.key_values.sheet_writer import sheet_differences, write_sheet_changes
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.schema_values import read_value
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.vocabulary.fight_names import combatant_names, labelled_names
from tracker.text.grammar.vocabulary.name_index import NameIndex
from tracker.text.grammar.vocabulary.small_words import INSIDE
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _
from tracker.text.language.singulars import singular
from tracker.text.language.word_forms import is_form_of, living_nominative


@verb("add", "добавить", N_("add TEMPLATE-OR-NAME [xN] [KEY=VALUE …]"), N_("Add a combatant"))
def _add(line: Line) -> c.Command:
    tokens = line.tokens
    templates = line.state.scenario.template | line.state.scenario.library
    template_names = [template.name or key for key, template in templates.items()]
    line.stops.includes_times = True
    line.stops.possible_newcomers = template_names
    tokens.expect(lambda: [*template_names, *line.known.combatants.shown.values()])
    count = _take_leading_count(line)
    name = _take_name(line, template_names, count)
    dice: tuple[int, ...] = ()
    bonus = 0
    if not count:
        dice, bonus = _take_rolled_count(tokens)
        count = 1 if dice else tokens.take_times(MAX_COMBATANTS)
    changes = _take_changes(line)
    assigned_count = changes.pop("count", None)
    count = count or tokens.take_times(MAX_COMBATANTS) or assigned_count or 1
    template_key = changes.pop("template", None)
    if template_key:
        model = overlay(templates[template_key], {"name": name})
        copied_owner = None
    else:
        model, copied_owner = _model_for(line.state, name)
    owner = changes.pop("owner", _owner_of(line.state, model, copied_owner))
    sheet = without_device_bleeding(overlay(model, changes))
    add = c.Add(sheet, count, owner, dice, bonus)
    line.closing.list_newcomers = lambda: new_names(line.state, sheet.name, add.most)
    return add


def _take_leading_count(line: Line) -> int | None:
    """Take what stands before the name: “another”, “two more”, «2»."""
    tokens = line.tokens
    combatants = line.known.combatants
    if not line.stops.at(1) and not line.names.at(combatants):
        tokens.take_phrase("еще", "another", "one more")
    if not tokens.at_count() or line.text.at_boundary(1) or line.names.at(combatants):
        return None
    count = tokens.take_number(Number(1, MAX_COMBATANTS))
    if tokens.word() in ("more", "new", "еще", "новых") and not line.text.at_boundary(1):
        tokens.skip()
    return count


def _take_name(line: Line, template_names: list[str], count: int | None) -> str:
    """Take the name, and return it in the nominative singular: «2 охранника» are copies of «Охранник»."""
    scenario = line.state.scenario
    stems = dict.fromkeys(name_parts(name)[0] for name in line.known.combatants.shown.values())
    known_names = [*scenario.template, *stems, *template_names, *(scenario.template | scenario.library)]
    is_quoted = not line.tokens.bare()
    name = line.text.take_label(_("a template or a name"), as_typed=True)
    if is_quoted or any(squash(known) == squash(name) for known in known_names):
        return name
    known_name = _find_declined(name, known_names, may_be_plural=bool(count))
    if known_name is not None:
        return known_name
    if count and count > 1:
        return singular(name)
    # With a capital, «Сома» may be her name and not a catfish.
    if count or name.islower() or name.endswith(("у", "ю")):
        return living_nominative(name)
    return name


def _find_declined(typed: str, known_names: list[str], may_be_plural: bool) -> str | None:
    """Return the known name that was typed in another grammatical case, or in the plural."""
    words = normalise(typed).split()
    if words[0] in ("a", "an"):
        words = words[1:]
    index = NameIndex((name, normalise(name)) for name in known_names)
    found = [key for key in index.shown if _are_forms_of(words, key.split(), plural=False)]
    if not found and may_be_plural:
        found = [key for key in index.shown if _are_forms_of(words, key.split(), plural=True)]
    if not found:
        return None
    return index.shown[index.choose_one(found)]


def _are_forms_of(typed: list[str], words: list[str], plural: bool) -> bool:
    if len(typed) != len(words):
        return False
    return all(
        is_form_of(typed_word, word) or (plural and is_form_of(typed_word, word, plural=True))
        for typed_word, word in zip(typed, words, strict=True)
    )


def _take_rolled_count(tokens: Tokens) -> tuple[tuple[int, ...], int]:
    """Take a count such as `x1d4+1`, if one comes next. Return each die's sides, and the bonus."""
    found = re.fullmatch("[xх×*]?([0-9]*)[dдк]([0-9]+)([+-][0-9]+)?", plain(tokens.bare()))
    if found is None:
        return (), 0
    tokens.skip()
    count = read_value(Number(1, 10), found[1] or 1)
    sides = read_value(Number(1, 100), found[2])
    bonus = read_value(Number(-100, 100), found[3] or 0)
    return (sides,) * count, bonus


def _take_changes(line: Line) -> dict[str, Any]:
    """Take “in ZONE” and the KEY=VALUE parts."""
    zones = line.known.zones
    changes: dict[str, Any] = {}
    if line.tokens.word() in INSIDE and line.names.at(zones, 1):
        line.tokens.skip()
        changes["zone"] = zones.shown[line.names.take_one(zones, _("a zone"))]
    return changes | read_sheet_changes(line, (), is_new=True)


def _template_called(templates: Mapping[str, Sheet], name: str) -> Sheet | None:
    labels = {key: template.name or key for key, template in templates.items()}
    found = labelled_names(labels).exactly(name)
    return templates[found[0]] if found else None


def _model_for(state: State, name: str) -> tuple[Sheet, int | None]:
    """Return the sheet that a name stands for, and the owner if it is a copy of a combatant.

    It is the scenario's template, or else a combatant, or else the library's template, or else a blank sheet.
    """
    scenario = state.scenario
    template = _template_called(scenario.template, name)
    if template is not None:
        # A name that it only inherited from the library is not what the GM called it.
        if template.name and all(other.name != template.name for other in scenario.library.values()):
            name = template.name
        return overlay(template, {"name": name}), None
    combatants = combatant_names(state)
    copy_name = re.compile(rf"{re.escape(plain(name))} \d+")
    copies = [combatant.id for combatant in state.everyone() if copy_name.fullmatch(plain(combatant.name))]
    found = combatants.exactly(name) or copies[-1:]
    if found:
        original = state[combatants.choose_one(found)]
        return overlay(original.sheet, {"name": name, "away": None, "owner": None}), original.owner
    template = _template_called(scenario.library, name)
    if template is not None:
        return template, None
    return Sheet(name), None


def _owner_of(state: State, model: Sheet, otherwise: int | None) -> int | None:
    if model.owner is None:
        return otherwise
    return next(iter(combatant_names(state).exactly(model.owner)), None)


class _Wording(NamedTuple):
    """A name that the line could start with, and the changes that it would then need."""

    name: str
    changes: dict[str, Any]
    # No key sets a sheet's templates, so only a model that has the same ones gives them.
    keeps_templates: bool

    def cost(self) -> tuple[bool, int]:
        return not self.keeps_templates, len(self.changes)


def _possible_wordings(state: State, add: c.Add) -> Iterator[_Wording]:
    """Yield the ways to write the command, the likeliest first."""
    sheet = add.sheet

    def changes_from(model: Sheet, copied_owner: int | None) -> dict[str, Any]:
        changes = sheet_differences(model, sheet)
        if _owner_of(state, model, copied_owner) != add.owner:
            changes["owner"] = add.owner
        return changes

    def starting_with(name: str) -> Iterator[_Wording]:
        with suppress(Ambiguous):
            model, copied_owner = _model_for(state, name)
            # No key sets the owner's name on the sheet, so only a model that has it will do.
            if model.owner == sheet.owner:
                yield _Wording(name, changes_from(model, copied_owner), model.templates == sheet.templates)

    yield from starting_with(sheet.name)
    for key, template in (state.scenario.template | state.scenario.library).items():
        if template.owner == sheet.owner:
            changes = {"template": key} | changes_from(replace(template, name=sheet.name), None)
            yield _Wording(sheet.name, changes, template.templates == sheet.templates)
    # “?” names no model, and so stands for a blank sheet.
    for name in (*_names_of_similar(state, sheet), *state.scenario.template, "?"):
        yield from starting_with(name)


def _names_of_similar(state: State, sheet: Sheet) -> list[str]:
    """Name the first combatant that has the same sheet, and the first that has the same templates."""
    unnamed = replace(sheet, name="")
    same_sheet = (
        other for other in state.everyone() if replace(other.sheet, name="", away=sheet.away, owner=None) == unnamed
    )
    same_templates = (other for other in state.everyone() if other.sheet.templates == sheet.templates)
    return [other.name for other in (*islice(same_sheet, 1), *islice(same_templates, 1))]


@writer(c.Add)
def _write_add(out: LineWriter, add: c.Add) -> None:
    best = None
    for wording in _possible_wordings(out.state, add):
        if best is None or wording.cost() < best.cost():
            best = wording
        if best.keeps_templates and len(best.changes) <= 1:
            break
    if best is None:
        # No model has this owner's name on its sheet.
        _write_add(out, replace(add, sheet=replace(add.sheet, owner=None)))
        return
    out.verb("add").newcomer(best.name)
    if add.dice:
        out.put(f"x{add.formula}")
    else:
        out.times(add.count)
    write_sheet_changes(out, best.changes)
    if add.given.by_roller:
        out.newcomers = new_names(out.state, add.sheet.name, add.most)
