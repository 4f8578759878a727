"""The verbs with which the GM puts an effect on and takes one off."""

from collections.abc import Iterable
from typing import Any

from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.definitions import EffectToGive
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.sheet import Effect
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.measures import take_duration
from tracker.text.grammar.reading.name_resolver import unknown_name
from tracker.text.grammar.reading.tokens import Tokens
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.verbs.arguments import effect_key, take_source, write_source
from tracker.text.grammar.vocabulary.fight_names import condition_names, effect_names
from tracker.text.grammar.vocabulary.name_index import NameIndex
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _, language

_IN_SECRET = ("in secret", "в тайне", "по секрету")
# Everyday words for what the rules know under another name.
_SYNONYMS = NameIndex([("яд", "poisoned")])


@verb(
    "effect",
    "эффект",
    N_("effect WHO NAME [turns N] [mod ±N] [on KIND] [secret] [with-rules]"),
    N_("Put on an effect"),
    "mod",
)
def _effect(line: Line) -> c.Command:
    tokens = line.tokens
    line.stops.add("turns", "rounds", "on", "secret")
    line.stops.words.update(_IN_SECRET)
    if _effect_comes_before_who(line):
        name = _take_effect_name(line)
        who = line.who.take_list()
    else:
        who = line.who.take_list()
        tokens.take_mark(":")
        name = _take_effect_name(line)
    with_rules = False
    fields: dict[str, Any] = {}
    for _option in line.closing.between_options():
        turns = take_duration(tokens, "turns")
        if turns:
            fields["turns"] = turns
        elif tokens.take_keyword("on") or tokens.take_phrase("to", "к"):
            fields["on"] = tokens.require_one_of(keywords.SCOPE)
        elif tokens.take_keyword("secret") or tokens.take_phrase(*_IN_SECRET):
            fields["secret"] = True
        elif tokens.take_keyword("every"):
            fields["every"] = tokens.take_number(schema.POSITIVE)
        elif tokens.take_keyword("of"):
            fields["source"] = take_source(line)
        elif tokens.take_keyword("with-rules"):
            name = _condition_with_rules(line.state.scenario, name)
            with_rules = True
    # Here `mod` belongs to the effect, and not to the command.
    mod = line.command.clauses.pop("mod", _default_mod(line.state.scenario, name, with_rules))
    return c.SetEffect(who, Effect(name, mod=mod, **fields), with_rules)


def _effect_comes_before_who(line: Line) -> bool:
    """Whether the order is as in «наложить слепоту на Анну»."""
    if line.command.subject or line.who.at() or line.names.at_start(line.known.combatants):
        return False
    return any(line.tokens.word(ahead) in line.command.prepositions and line.who.at(ahead) for ahead in range(1, 8))


def _effects_with_rules(scenario: Scenario) -> NameIndex[str]:
    return effect_names(scenario, [*keywords.EFFECT, *scenario.condition])


def _take_effect_name(line: Line) -> str:
    """Take an effect's name. It is never completed, since the GM's own “poison” is not the built-in “poisoned”."""
    tokens = line.tokens
    scenario = line.state.scenario
    hint = line.command.hint
    literal = line.text.take_literal()
    if literal is not None:
        return effect_key(literal)
    if hint not in ("", "gets"):
        # The verb names it: «ослеплён».
        return effect_key(hint)
    # After a verb as common as “gets”, a new name must be quoted or follow the word “effect”.
    may_be_new = hint != "gets" or not tokens.bare() or tokens.take_phrase("effect", "эффект")
    known = _effects_with_rules(scenario)
    found = line.text.take_known(known)
    if not found and tokens.bare():
        found = line.text.take_known(_SYNONYMS)
    if found:
        return found
    library = condition_names(scenario, scenario.library_condition)
    start = tokens.position
    in_library = line.text.take_known(library)
    if in_library and not library.exactly(tokens.typed_since(start)):
        return in_library
    if not (may_be_new or in_library):
        return line.names.take_one(known, _("a condition"))
    tokens.position = start
    # A name that the library spells so needs no dictionary to put it in the nominative.
    as_typed = in_library is not None
    typed = line.text.take_label(_("the effect's name"), ends_here=lambda: _at_name_end(tokens), as_typed=as_typed)
    return effect_key(typed)


def _at_name_end(tokens: Tokens) -> bool:
    """Whether an effect's name ends here. “phase 2” is a name, but in “stunned 2” the number means something else."""
    follows_built_in = any(tokens.find_in(lexicon, -1) for lexicon in (keywords.EFFECT, keywords.CONDITION))
    return tokens.at_keyword("every") or (follows_built_in and (tokens.at_number() or tokens.bare() == ","))


def _condition_with_rules(scenario: Scenario, name: str) -> str:
    """Return the key of the scenario's or the library's condition of this name."""
    defined = scenario.library_condition | scenario.condition
    if name in defined:
        return name
    conditions = condition_names(scenario, defined)
    found = conditions.exactly(name)
    if not found:
        raise unknown_name(conditions, name, _("a condition"))
    return conditions.choose_one(found)


def _default_mod(scenario: Scenario, name: str, with_rules: bool) -> int:
    if with_rules:
        return scenario.effect_from(EffectToGive(name)).mod
    return scenario.rules_for(name).mod


@writer(c.SetEffect)
def _write_effect(out: LineWriter, command: c.SetEffect) -> None:
    effect = command.effect
    out.verb("effect").who(command.who).sentence_colon().effect(effect.name).duration(effect.turns, "turns")
    if effect.mod != _default_mod(out.state.scenario, effect.name, command.with_rules):
        out.keyword("mod").put(f"{effect.mod:+}")
    if effect.on is not None:
        # The last Russian spelling is the accusative, which «на» takes.
        scope = keywords.SCOPE.forms(effect.on)[-1] if language() == "ru" else effect.on
        out.keyword("on").put(scope)
    if effect.secret:
        out.keyword("secret")
    if command.with_rules:
        out.keyword("with-rules")
    out.number(effect.every, keyword="every")
    write_source(out, effect.source)


@verb("clear", "снять", N_("clear WHO NAME"), N_("Take off an effect"))
def _clear(line: Line) -> c.Command:
    line.command.prepositions = {*line.command.prepositions, "from", "с", "со"}
    if _effect_comes_before_who(line):
        name = _take_effect_to_clear(line, line.known.combatants.shown)
        who = line.who.take_list()
    else:
        who = line.who.take_list()
        name = _take_effect_to_clear(line, who)
    return c.Clear(who, name)


def _take_effect_to_clear(line: Line, bearers: Iterable[int]) -> str:
    """Take an effect's name. Those that these combatants have are preferred, and are completed."""
    scenario = line.state.scenario
    active = effect_names(scenario, [effect.name for who in bearers for effect in line.state[who].effects])
    if line.tokens.bare() and not line.names.at(active):
        found = line.text.take_known(_SYNONYMS)
        if not found and not line.names.at_start(active):
            found = line.text.take_known(_effects_with_rules(scenario))
        if found:
            return found
    effect = line.text.take_known_or_new(active, _("the effect's name"))
    return effect.key or str(schema.EFFECT_NAME.read(effect.text))


@writer(c.Clear)
def _write_clear(out: LineWriter, clear: c.Clear) -> None:
    out.verb("clear").who(clear.who).next_case("accs").effect(clear.name)
