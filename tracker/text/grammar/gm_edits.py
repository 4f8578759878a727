"""The commands of the GM's hand: wounds, effects, the roster and the record."""

import re
from typing import Any

from tracker.fight import commands as c
from tracker.fight import keywords, schema
from tracker.fight.kinds import MAX_COMBATANTS, Part
from tracker.fight.session_commands import Redo, Reroll, Undo
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import plain
from tracker.text.grammar.assignments import read_assignments
from tracker.text.grammar.cursor import Names, read_value
from tracker.text.grammar.line import Line, gear_names, verb
from tracker.text.i18n import N_, _
from tracker.text.labels import effect_label


def _part_and_spot(line: Line) -> tuple[Part | None, str | None]:
    part, spot = None, None
    for _option in line.options():
        if line.keyword("at"):
            spot = read_value(schema.NAME, line.text(_("a spot")))
        else:
            part = line.one_of(keywords.PART) or part
    return part, spot


@verb("wound", "ранение, ранить, рана", N_("wound NAME SEVERITY [limb|organ|bionic] [at SPOT]"), N_("Give a wound"))
def _wound(line: Line) -> c.Command:
    return c.SetWound(line.someone(), line.require(keywords.SEVERITY), *_part_and_spot(line))


@verb("amend", "уточнить", N_("amend NAME [N] [SEVERITY] [limb|organ|bionic] [at SPOT]"), N_("Change a wound"))
def _amend(line: Line) -> c.Command:
    who = line.someone()
    number = line.number(schema.POSITIVE) if line.at_number() else None
    severity = line.one_of(keywords.SEVERITY)
    part, spot = _part_and_spot(line)
    if not (severity or part or spot):
        raise line.lacks(_("a severity, a part or a spot"))
    return c.Amend(who, number, severity, part, spot)


@verb("heal", "исцелить, вылечить", N_("heal NAME [N|all]"), N_("Remove a wound"))
def _heal(line: Line) -> c.Command:
    who = line.someone()
    return c.Heal(who, line.number(schema.POSITIVE)) if line.at_number() else c.Heal(who, None, line.keyword("all"))


verb("treat", "лечить, перевязать", N_("treat NAME"), N_("Give medical care"))(lambda line: c.Treat(line.someone()))


def _effect_names(line: Line, names: list[str]) -> Names[str]:
    return gear_names({name: effect_label(line.state.scenario, name) for name in names}, keywords.EFFECT)


@verb("effect", "эффект", N_("effect WHO NAME [turns N] [mod ±N] [on KIND] [secret]"), N_("Put on an effect"), "mod")
def _effect(line: Line) -> c.Command:
    line.stop_at("turns", "on", "secret")
    who = line.who()
    known, start = _effect_names(line, list(keywords.EFFECT)), line.place
    # No prefix here: the GM's own “poison” is not the built-in “poisoned”.
    found = line.exact(known)
    if not (found and line.at_stop()):
        line.place = start
        found = [read_value(schema.EFFECT_NAME, line.text(_("the effect's name")))]
    parts: dict[str, Any] = {}
    for _option in line.options():
        if line.keyword("turns"):
            parts["turns"] = line.number(schema.POSITIVE)
        elif line.keyword("on"):
            parts["on"] = line.require(keywords.SCOPE)
        elif line.keyword("secret"):
            parts["secret"] = True
    return c.SetEffect(who, schema.new_effect(found[0], line.clauses.pop("mod", None), **parts))


@verb("clear", "снять", N_("clear WHO NAME"), N_("Take off an effect"))
def _clear(line: Line) -> c.Command:
    who = line.who()
    borne = _effect_names(line, [effect.name for each in who for effect in line.state[each].effects])
    return c.Clear(who, line.known_or_new(borne, _("the effect's name")) or schema.EFFECT_NAME.read(line.last_text))


verb("down", "выбыл, свалить, упал", N_("down WHO"), N_("Put down"))(lambda line: c.SetCondition(line.who(), "down"))
verb("up", "поднять, встал", N_("up WHO"), N_("Bring back to its feet"))(
    lambda line: c.SetCondition(line.who(), "ready")
)
verb("kill", "убить", N_("kill WHO"), N_("Kill"))(lambda line: c.SetCondition(line.who(), "dead"))


def _model_for(line: Line, name: str) -> tuple[Sheet, int | None]:
    """The scenario's template, else a combatant to copy with its owner, else the library's, else a blank sheet."""
    own, library = (
        [templates[key] for key in gear_names({key: each.name or key for key, each in templates.items()}).exactly(name)]
        for templates in (line.state.scenario.template, line.state.scenario.library)
    )
    if own:
        # A name that it only inherited from the library is not what the GM called it.
        is_named = own[0].name and all(each.name != own[0].name for each in line.state.scenario.library.values())
        return schema.overlay(own[0], {"name": own[0].name if is_named else name}), None
    numbered = [
        one.id for one in line.state.everyone() if re.fullmatch(rf"{re.escape(plain(name))} \d+", plain(one.name))
    ]
    if copied := line.everyone.exactly(name) or numbered[-1:]:
        original = line.state[line.everyone.only(copied)]
        return schema.overlay(original.sheet, {"name": name, "away": None, "owner": None}), original.owner
    return library[0] if library else Sheet(name), None


@verb("add", "добавить", N_("add TEMPLATE-OR-NAME [xN] [KEY=VALUE …]"), N_("Add a combatant"))
def _add(line: Line) -> c.Command:
    line.stops_at_times = True
    scenario = line.state.scenario
    templates = scenario.template | scenario.library
    line.expect(lambda: [*(each.name or key for key, each in templates.items()), *line.everyone.shown.values()])
    name = read_value(schema.NAME, line.text(_("a template or a name")))
    count = line.times(MAX_COMBATANTS)
    changes = read_assignments(line, (), is_new=True)
    count = count or line.times(MAX_COMBATANTS) or changes.get("count")
    if template := changes.pop("template", None):
        sheet, owner = schema.overlay(templates[template], {"name": name}), None
    else:
        sheet, owner = _model_for(line, name)
    if sheet.owner is not None:
        owner = next(iter(line.everyone.exactly(sheet.owner)), None)
    owner = changes.pop("owner", owner)
    changes.pop("count", None)
    return c.Add(schema.without_blood(schema.overlay(sheet, changes)), count or 1, owner)


@verb("enter", "ввести, входит, войти", N_("enter WHO"), N_("Bring into the fight"))
def _enter(line: Line) -> c.Command:
    return c.Enter(line.who(among=lambda one: one.away and one.condition != "dead"))


verb("leave", "вывести, уходит, уйти", N_("leave WHO"), N_("Take out of the fight"))(lambda line: c.Leave(line.who()))
verb("remove", "удалить, убрать", N_("remove WHO"), N_("Remove for good"))(lambda line: c.Remove(line.who()))


@verb("set", "задать, изменить", N_("set WHO KEY=VALUE …"), N_("Edit a sheet"))
def _set(line: Line) -> c.Command:
    who = line.who()
    changes = read_assignments(line, who, is_new=False)
    if not changes:
        raise line.lacks(_("KEY=VALUE"))
    return c.Edit(who, changes)


@verb("init", "инициатива, иниц, initiative", N_("init NAME N"), N_("Change initiative"))
def _init(line: Line) -> c.Command:
    # The number is set aside first, or “init Guard 2” would be all name where there is a Guard 2.
    last = line.tokens.pop() if len(line.tokens) > line.place + 1 and line.tokens[-1].text[-1:].isdigit() else None
    who = line.someone()
    if last is not None:
        line.tokens.append(last)
    return c.SetInitiative(who, line.number())


verb("hide", "скрыть, спрятать", N_("hide WHO"), N_("Hide from the players"))(
    lambda line: c.Edit(line.who(), {"hidden": True})
)
verb("reveal", "показать, открыть", N_("reveal WHO"), N_("Reveal to the players"))(
    lambda line: c.Edit(line.who(), {"hidden": False})
)
verb("complicate", "осложнение, осложнить", N_("complicate TEXT"), N_("Note a complication"))(
    lambda line: c.Complicate(line.rest())
)
verb("note", "заметка", N_("note TEXT"), N_("Write a note for the GM"))(lambda line: c.Note(line.rest()))
verb("undo", "отменить, отмена", N_("undo"), N_("Undo the last command"))(lambda _line: Undo())
verb("redo", "вернуть", N_("redo"), N_("Redo what was undone"))(lambda _line: Redo())
verb("reroll", "перебросить, переброс", N_("reroll"), N_("Roll the last command again"))(lambda _line: Reroll())
