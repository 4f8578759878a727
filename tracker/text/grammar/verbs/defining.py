"""The verbs that make or change definitions and house rules during a fight."""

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
from tracker.rules.defining import defined_as
from tracker.text.grammar.key_values.definitions import read_definition_values, write_definition_values
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.schema_values import read_value
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.vocabulary.fight_names import ability_names, condition_names, grenade_names, weapon_names
from tracker.text.grammar.vocabulary.name_index import NameIndex
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _
from tracker.text.language.translation import local_word, translated


def _defined_names(scenario: Scenario, kind: DefinitionKind) -> NameIndex[str]:
    if kind == "condition":
        return condition_names(scenario, [*scenario.condition, *scenario.library_condition, *keywords.EFFECT])
    if kind == "ability":
        return ability_names(scenario)
    if kind == "weapon":
        return weapon_names(scenario)
    return grenade_names(scenario)


def _take_definition_key(line: Line, kind: DefinitionKind) -> str:
    """Take the key of a definition, old or new. It is never completed, or a new “sword” would change “swordstick”."""
    tokens = line.tokens
    defined = _defined_names(line.state.scenario, kind)
    start = tokens.position
    tokens.expect(defined.shown.values)
    if tokens.bare(1) == "=":
        raise tokens.missing(_("its key, before any KEY=VALUE"))
    literal = line.text.take_literal()
    reader = schema.EFFECT_NAME if kind == "condition" else schema.GEAR
    typed: str = read_value(reader, literal or line.text.take(_("its key")))
    if literal is None and tokens.position > start + 1 and tokens.bare(1) != "=":
        # More likely an = was left out, as in “crowbar lethality 3”.
        raise tokens.missing(_("KEY=VALUE"))
    found = [key for key in defined.shown if normalise(key) == normalise(typed)]
    if not found and not literal:
        found = defined.exactly(typed)
    if typed in found or not found:
        return typed
    return defined.choose_one(found)


@contextmanager
def _reporting_keys_of(table: Table) -> Iterator[None]:
    """Turn Invalid into Malformed, and name the key that is at fault."""
    try:
        yield
    except Invalid as error:
        path, message = error.problems[0]
        reason = translated(message)
        key = table.words.get(str(path[0])) if path else None
        if key:
            reason = f"{local_word(table.words, key)}: {reason}"
        raise Malformed(reason) from None


@verb(
    "define",
    "определить, создать",
    N_("define weapon|grenade|ability|condition KEY KEY=VALUE …"),
    N_("Make or change a definition"),
)
def _define(line: Line) -> c.Command:
    scenario = line.state.scenario
    kind = line.tokens.require_one_of(keywords.DEFINITION)
    key = _take_definition_key(line, kind)
    table = schema.DEFINABLE[kind]
    values = read_definition_values(line, table, defined_as(scenario, kind, key))
    with _reporting_keys_of(table):
        return define_command(scenario, kind, key, values, line.state.active_effects())


@writer(c.Define)
def _write_define(out: LineWriter, define: c.Define) -> None:
    kind = define.definition.kind
    key = define.key
    out.verb("define").word(keywords.DEFINITION, kind).text(key, may_be_literal=True)
    old = defined_as(out.state.scenario, kind, key)
    write_definition_values(out, schema.DEFINABLE[kind], old, define.definition.thing, define.keys)


@verb("rule", "правило", N_("rule KEY=VALUE …"), N_("Change a house rule"))
def _rule(line: Line) -> c.Command:
    values = read_definition_values(line, schema.RULES, line.state.rules)
    if not values:
        raise line.tokens.missing(_("KEY=VALUE"))
    with _reporting_keys_of(schema.RULES):
        linked = linked_values(line.state.scenario, values, line.state.active_effects())
    rules = HouseRules(**{key: value for key, value in linked.items() if value is not None})
    return c.SetRules(rules, tuple(values))


@writer(c.SetRules)
def _write_rule(out: LineWriter, command: c.SetRules) -> None:
    out.verb("rule")
    write_definition_values(out, schema.RULES, out.state.rules, command.rules, command.keys)
