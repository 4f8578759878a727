"""Who is in the fight, and what their sheets say."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from tracker.errors import Ambiguous
from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.kinds import MAX_COMBATANTS
from tracker.fight.schema.readers import Number
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import normalise, plain, squash
from tracker.fight.state import State
from tracker.rules.roster import new_names as new_names
from tracker.text.grammar.assignments import read_assignments
from tracker.text.grammar.cursor import read_value
from tracker.text.grammar.key_values.sheet_writer import differences, write_assignments
from tracker.text.grammar.line import Line
from tracker.text.grammar.registry import verb, who_verb, writer
from tracker.text.grammar.vocabulary.name_index import Names, combatant_names, gear_names
from tracker.text.grammar.vocabulary.small_words import INSIDE
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _
from tracker.text.language.singulars import singular
from tracker.text.language.word_forms import is_form_of, living_nominative


def _model_for(state: State, name: str) -> tuple[Sheet, int | None]:
    """The scenario's template, else a combatant to copy with its owner, else the library's, else a blank sheet."""
    own, library = (
        [templates[key] for key in gear_names({key: each.name or key for key, each in templates.items()}).exactly(name)]
        for templates in (state.scenario.template, state.scenario.library)
    )
    if own:
        # A name that it only inherited from the library is not what the GM called it.
        is_named = own[0].name and all(each.name != own[0].name for each in state.scenario.library.values())
        return schema.overlay(own[0], {"name": own[0].name if is_named else name}), None
    everyone = combatant_names(state)
    copy = re.compile(rf"{re.escape(plain(name))} \d+")
    numbered = [one.id for one in state.everyone() if copy.fullmatch(plain(one.name))]
    copied = everyone.exactly(name) or numbered[-1:]
    if copied:
        original = state[everyone.only(copied)]
        return schema.overlay(original.sheet, {"name": name, "away": None, "owner": None}), original.owner
    return library[0] if library else Sheet(name), None


def _owner_of(state: State, model: Sheet, otherwise: int | None) -> int | None:
    if model.owner is None:
        return otherwise
    return next(iter(combatant_names(state).exactly(model.owner)), None)


def _count_and_name(line: Line) -> tuple[int | None, str]:
    """«2 охранника» and “two guards” are copies of what the fight knows as «Охранник» or “Guard”."""
    scenario = line.state.scenario
    templates = scenario.template | scenario.library
    stems = dict.fromkeys(re.sub(" [0-9]+$", "", name) for name in line.everyone.shown.values())
    known = [*scenario.template, *stems, *(each.name or key for key, each in templates.items()), *templates]
    count = None
    if not line.at_stop(1) and not line.at_name(line.everyone):
        line.phrase("еще", "another", "one more")
    if line.at_count() and not line.at_text_end(1) and not line.at_name(line.everyone):
        count = line.number(Number(1, MAX_COMBATANTS))
        line.place += line.word() in ("more", "new", "еще", "новых") and not line.at_text_end(1)
    is_quoted = not line.bare()
    name = line.label(_("a template or a name"), as_typed=True)
    words = normalise(name).split()
    if is_quoted or any(squash(each) == squash(name) for each in known):
        return count, name
    words = words[1:] if words[0] in ("a", "an") else words
    names = Names((each, normalise(each)) for each in known)
    for plural in (False, True) if count else (False,):
        fits = [key for key in names.shown if _is_declined(words, key.split(), plural)]
        if fits:
            return count, names.shown[names.only(fits)]
    if count and count > 1:
        return count, singular(name)
    # With a capital, «Сома» may be her name and not a catfish.
    return count, living_nominative(name) if count or name.islower() or name.endswith(("у", "ю")) else name


def _is_declined(typed: list[str], words: list[str], plural: bool) -> bool:
    return len(typed) == len(words) and all(
        is_form_of(one, word) or (plural and is_form_of(one, word, plural=True))
        for one, word in zip(typed, words, strict=True)
    )


@verb("add", "добавить", N_("add TEMPLATE-OR-NAME [xN] [KEY=VALUE …]"), N_("Add a combatant"))
def _add(line: Line) -> c.Command:
    line.stops_at_times = True
    scenario = line.state.scenario
    templates = scenario.template | scenario.library
    line.expect(lambda: [*(each.name or key for key, each in templates.items()), *line.everyone.shown.values()])
    line.may_join = [each.name or key for key, each in templates.items()]
    count, name = _count_and_name(line)
    dice, bonus = ((), 0) if count else _rolled_count(line)
    count = 1 if dice else count or line.times(MAX_COMBATANTS)
    zones = line.places("zone")
    zone: dict[str, Any] = {}
    if line.word() in INSIDE and line.at_name(zones, 1):
        line.place += 1
        zone = {"zone": zones.shown[line.name(zones, _("a zone"))]}
    changes = zone | read_assignments(line, (), is_new=True)
    count = count or line.times(MAX_COMBATANTS) or changes.get("count")
    template = changes.pop("template", None)
    if template:
        sheet = schema.overlay(templates[template], {"name": name})
        owner = None
    else:
        sheet, owner = _model_for(line.state, name)
    owner = changes.pop("owner", _owner_of(line.state, sheet, owner))
    changes.pop("count", None)
    sheet = schema.without_blood(schema.overlay(sheet, changes))
    add = c.Add(sheet, count or 1, owner, dice, bonus)
    line.newcomers = lambda: new_names(line.state, sheet.name, add.most)
    return add


def _rolled_count(line: Line) -> tuple[tuple[int, ...], int]:
    """`x1d4+1`."""
    found = re.fullmatch("[xх×*]?([0-9]*)[dдк]([0-9]+)([+-][0-9]+)?", plain(line.bare()))
    if found is None:
        return (), 0
    line.place += 1
    count = read_value(Number(1, 10), found[1] or 1)
    sides = read_value(Number(1, 100), found[2])
    return (sides,) * count, read_value(Number(-100, 100), found[3] or 0)


class _Way(NamedTuple):
    """A name that the line could start with, and the assignments that it would then need."""

    name: str
    changes: dict[str, Any]
    # No key sets a sheet's templates, so only a model that has the same gives them.
    has_lineage: bool


def _ways_to_add(state: State, add: c.Add) -> Iterator[_Way]:
    def changes(model: Sheet, owner: int | None) -> dict[str, Any]:
        same_owner = _owner_of(state, model, owner) == add.owner
        return differences(model, add.sheet) | ({} if same_owner else {"owner": add.owner})

    def starting_with(name: str) -> Iterator[_Way]:
        with suppress(Ambiguous):
            model, owner = _model_for(state, name)
            # No key sets the owner's name on the sheet, so only a model that has it will do.
            if model.owner == add.sheet.owner:
                yield _Way(name, changes(model, owner), model.templates == add.sheet.templates)

    name = add.sheet.name
    yield from starting_with(name)
    templates = state.scenario.template | state.scenario.library
    for key, template in templates.items():
        if template.owner == add.sheet.owner:
            needed = {"template": key} | changes(replace(template, name=name), None)
            yield _Way(name, needed, template.templates == add.sheet.templates)
    unnamed = replace(add.sheet, name="")
    twins = (one for one in state.everyone() if replace(one.sheet, name="", away=add.sheet.away, owner=None) == unnamed)
    kin = (one for one in state.everyone() if one.sheet.templates == add.sheet.templates)
    for other in (*(one.name for one in (*islice(twins, 1), *islice(kin, 1))), *state.scenario.template, "?"):
        yield from starting_with(other)


@writer(c.Add)
def _write_add(out: LineWriter, add: c.Add) -> None:
    best = None
    for way in _ways_to_add(out.state, add):
        best = min(best or way, way, key=lambda way: (not way.has_lineage, len(way.changes)))
        if best.has_lineage and len(best.changes) <= 1:
            break
    if best is None:
        _write_add(out, replace(add, sheet=replace(add.sheet, owner=None)))
        return
    out.verb("add").newcomer(best.name)
    write_assignments(out.put(f"x{add.formula}") if add.dice else out.times(add.count), best.changes)
    if add.given.by_roller:
        out.newcomers = new_names(out.state, add.sheet.name, add.most)


who_verb(c.Enter, "enter", "ввести, входит, войти", N_("enter WHO"), N_("Bring into the fight"))
who_verb(c.Leave, "leave", "вывести, уходит, уйти", N_("leave WHO"), N_("Take out of the fight"))
who_verb(c.Remove, "remove", "удалить, убрать", N_("remove WHO"), N_("Remove for good"))


@verb("set", "задать, изменить", N_("set WHO KEY=VALUE …"), N_("Edit a sheet"))
def _set(line: Line) -> c.Command:
    who = line.who()
    changes = read_assignments(line, who, is_new=False)
    if not changes:
        raise line.lacks(_("KEY=VALUE"))
    return c.Edit(who, changes)


@writer(c.Edit)
def _write_edit(out: LineWriter, edit: c.Edit) -> None:
    if edit.changes in ({"hidden": True}, {"hidden": False}):
        out.verb("hide" if edit.changes["hidden"] else "reveal").who(edit.who)
    else:
        write_assignments(out.verb("set").who(edit.who), edit.changes)


@verb("init", "инициатива, иниц, initiative", N_("init NAME N"), N_("Change initiative"))
def _init(line: Line) -> c.Command:
    # The number is set aside first, or “init Guard 2” would be all name where there is a Guard 2.
    last = line.tokens.pop() if len(line.tokens) > line.place + 1 and line.tokens[-1].text[-1:].isdigit() else None
    who = line.someone()
    if last is not None:
        line.tokens.append(last)
    return c.SetInitiative(who, line.number())


@writer(c.SetInitiative)
def _write_init(out: LineWriter, command: c.SetInitiative) -> None:
    out.verb("init").name(command.who).number(command.initiative)


verb("hide", "скрыть, спрятать", N_("hide WHO"), N_("Hide from the players"))(
    lambda line: c.Edit(line.who(), {"hidden": True})
)
verb("reveal", "показать, открыть", N_("reveal WHO"), N_("Reveal to the players"))(
    lambda line: c.Edit(line.who(), {"hidden": False})
)
