"""Definitions and house rules, made or changed in mid-fight."""

from collections.abc import Iterator
from contextlib import contextmanager

from tracker.errors import Malformed
from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.definitions import HouseRules
from tracker.fight.kinds import DefinitionKind
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Invalid, Table
from tracker.fight.schema.references import define_command, linked_values
from tracker.fight.spelling import normalise
from tracker.fight.state import State
from tracker.rules.defining import defined_as
from tracker.text.grammar.cursor import read_value
from tracker.text.grammar.key_values.definitions import read_settings, write_settings
from tracker.text.grammar.line import Line
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.vocabulary.name_index import (
    Names,
    ability_names,
    condition_names,
    grenade_names,
    weapon_names,
)
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _
from tracker.text.language.translation import local_word, translated


def _defined_names(scenario: Scenario, kind: DefinitionKind) -> Names[str]:
    if kind == "condition":
        return condition_names(scenario, [*scenario.condition, *scenario.library_condition, *keywords.EFFECT])
    if kind == "ability":
        return ability_names(scenario)
    if kind == "weapon":
        return weapon_names(scenario)
    return grenade_names(scenario)


def _key(line: Line, kind: DefinitionKind) -> str:
    """No prefix here, or a new “sword” would change the “swordstick”."""
    names = _defined_names(line.state.scenario, kind)
    start = line.place
    line.expect(names.shown.values)
    if line.bare(1) == "=":
        raise line.lacks(_("its key, before any KEY=VALUE"))
    literal = line.literal()
    typed: str = read_value(
        schema.EFFECT_NAME if kind == "condition" else schema.GEAR, literal or line.text(_("its key"))
    )
    if literal is None and line.place > start + 1 and line.bare(1) != "=":
        # More likely an = was left out, as in “crowbar lethality 3”.
        raise line.lacks(_("KEY=VALUE"))
    by_key = [key for key in names.shown if normalise(key) == normalise(typed)]
    found = by_key or ([] if literal else names.exactly(typed))
    if typed in found or not found:
        return typed
    return names.only(found)


def _labels(state: State) -> set[str]:
    return {effect.name for one in state.everyone() for effect in one.effects}


@contextmanager
def _faults_in(table: Table) -> Iterator[None]:
    try:
        yield
    except Invalid as error:
        path, message = error.problems[0]
        key = table.words.get(str(path[0])) if path else None
        raise Malformed((f"{local_word(table.words, key)}: " if key else "") + translated(message)) from None


@verb(
    "define",
    "определить, создать",
    N_("define weapon|grenade|ability|condition KEY KEY=VALUE …"),
    N_("Make or change a definition"),
)
def _define(line: Line) -> c.Command:
    scenario = line.state.scenario
    kind = line.require(keywords.DEFINITION)
    key = _key(line, kind)
    table = schema.DEFINABLE[kind]
    values = read_settings(line, table, defined_as(scenario, kind, key))
    with _faults_in(table):
        return define_command(scenario, kind, key, values, _labels(line.state))


@writer(c.Define)
def _write_define(out: LineWriter, define: c.Define) -> None:
    kind = define.definition.kind
    key = define.key
    out.verb("define").word(keywords.DEFINITION, kind).text(key, may_be_literal=True)
    old = defined_as(out.state.scenario, kind, key)
    write_settings(out, schema.DEFINABLE[kind], old, define.definition.thing, define.keys)


@verb("rule", "правило", N_("rule KEY=VALUE …"), N_("Change a house rule"))
def _rule(line: Line) -> c.Command:
    values = read_settings(line, schema.RULES, line.state.rules)
    if not values:
        raise line.lacks(_("KEY=VALUE"))
    with _faults_in(schema.RULES):
        linked = linked_values(line.state.scenario, values, _labels(line.state))
    return c.SetRules(HouseRules(**{key: value for key, value in linked.items() if value is not None}), tuple(values))


@writer(c.SetRules)
def _write_rule(out: LineWriter, command: c.SetRules) -> None:
    write_settings(out.verb("rule"), schema.RULES, out.state.rules, command.rules, command.keys)
