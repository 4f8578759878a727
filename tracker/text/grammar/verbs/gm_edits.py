"""What the GM sets by hand: wounds, effects, who stands, and the record."""

from collections.abc import Iterable
from typing import Any

from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.definitions import Affliction
from tracker.fight.kinds import Part, Severity
from tracker.fight.scenario import Scenario
from tracker.fight.schema import keywords
from tracker.fight.sheet import Effect
from tracker.fight.spelling import Lexicon
from tracker.text.grammar.cursor import read_value
from tracker.text.grammar.line import Line
from tracker.text.grammar.registry import name_verb, text_verb, verb, writer
from tracker.text.grammar.verbs.called_rolls import read_source, write_source
from tracker.text.grammar.vocabulary.name_index import Names, condition_names, effect_names
from tracker.text.grammar.vocabulary.small_words import ARTICLES
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _, language

_WOUND = ("a wound", "wound", "рану", "рана", "ранение")
_HOW_BADLY: Lexicon[Severity] = Lexicon({"light": "lightly, легко", "medium": "средне", "severe": "severely, тяжело"})
_IN_SECRET = ("in secret", "в тайне", "по секрету")
# Everyday words for what the rules know under another name.
_SYNONYMS = Names([("яд", "poisoned")])


def _wound_parts(line: Line) -> tuple[Severity | None, Part | None, str | None]:
    def at_other_part() -> bool:
        return any(line.phrase_in(words) for words in (keywords.PART, keywords.SEVERITY))

    severity = None
    part = None
    spot = None
    for _option in line.options():
        line.place += line.word() in ARTICLES and line.declined_in(keywords.SEVERITY, 1) is not None
        if severity is None and (severity := line.one_of(keywords.SEVERITY) or _how_badly(line)):
            continue
        if line.keyword("at") or line.phrase("in", "to"):
            spot = line.spot(at_other_part)
        elif not line.phrase(*_WOUND):
            part = line.one_of(keywords.PART) or part
    return severity, part, spot


def _how_badly(line: Line) -> Severity | None:
    length, severity = line.phrase_in(_HOW_BADLY) or (0, None)
    line.place += length
    return severity


@verb("wound", "ранение, ранить, рана", N_("wound NAME SEVERITY [limb|organ|bionic] [at SPOT]"), N_("Give a wound"))
def _wound(line: Line) -> c.Command:
    who = line.someone()
    severity, part, spot = _wound_parts(line)
    return c.SetWound(who, severity or keywords.SEVERITY.get(line.hint) or line.require(keywords.SEVERITY), part, spot)


@verb("amend", "уточнить", N_("amend NAME [N] [SEVERITY] [limb|organ|bionic] [at SPOT]"), N_("Change a wound"))
def _amend(line: Line) -> c.Command:
    who = line.someone()
    number = line.number(schema.POSITIVE) if line.at_number() else None
    severity, part, spot = _wound_parts(line)
    if not (severity or part or spot):
        raise line.lacks(_("a severity, a part or a spot"))
    return c.Amend(who, number, severity, part, spot)


@writer(c.SetWound, c.Amend)
def _write_wound(out: LineWriter, wound: c.SetWound | c.Amend) -> None:
    if isinstance(wound, c.Amend):
        out.verb("amend").name(wound.who).number(wound.number)
    else:
        out.verb("wound").name(wound.who)
    out.word(keywords.SEVERITY, wound.severity).word(keywords.PART, wound.part)
    if wound.spot is not None:
        out.spot("at", wound.spot)


@verb("heal", "исцелить, вылечить", N_("heal NAME [N|all]"), N_("Remove a wound"))
def _heal(line: Line) -> c.Command:
    who = line.someone()
    if line.at_number():
        return c.Heal(who, line.number(schema.POSITIVE))
    return c.Heal(who, None, line.keyword("all"))


@writer(c.Heal)
def _write_heal(out: LineWriter, heal: c.Heal) -> None:
    out.verb("heal").name(heal.who)
    if heal.everything:
        out.keyword("all")
    else:
        out.number(heal.number)


name_verb(c.Treat, "treat", "лечить, перевязать", N_("treat NAME"), N_("Give medical care"))


def _effect_name(line: Line) -> str:
    """No prefix here: the GM's own “poison” is not the built-in “poisoned”."""
    literal = line.literal()
    if literal is not None:
        return str(read_value(schema.EFFECT_NAME, literal))
    if line.hint not in ("", "gets"):
        return str(read_value(schema.EFFECT_NAME, line.hint))
    is_label = line.hint != "gets" or not line.bare() or line.phrase("effect", "эффект")
    scenario = line.state.scenario
    known = effect_names(scenario, [*keywords.EFFECT, *scenario.condition])
    found = line.known(known) or (line.known(_SYNONYMS) if line.bare() else None)
    if found:
        return found
    library = condition_names(scenario, scenario.library_condition)
    start = line.place
    found = line.known(library)
    if found and not library.exactly(line.typed_since(start)):
        return found
    if not (is_label or found):
        return line.name(known, _("a condition"))
    line.place = start
    # A name that the library spells so needs no dictionary to put it in the nominative.
    typed = line.label(_("the effect's name"), is_over=lambda: _at_effect_end(line), as_typed=found is not None)
    return str(read_value(schema.EFFECT_NAME, typed))


def _at_effect_end(line: Line) -> bool:
    """“phase 2” is a name, but in “stunned 2” the number was meant for something."""
    known = (keywords.EFFECT, keywords.CONDITION)
    follows_known = any(line.phrase_in(words, -1) for words in known)
    return line.at_keyword("every") or (follows_known and (line.at_number() or line.bare() == ","))


def _comes_before_who(line: Line) -> bool:
    """«наложить слепоту на Анну»."""
    if line.subject or line.at_who() or line.at_start_of(line.everyone):
        return False
    return any(line.word(ahead) in line.prepositions and line.at_who(ahead) for ahead in range(1, 8))


def _with_rules(line: Line, name: str) -> str:
    scenario = line.state.scenario
    known = scenario.library_condition | scenario.condition
    names = condition_names(scenario, known)
    if name not in known and not names.exactly(name):
        raise line.unknown(names, name, _("a condition"))
    if name in known:
        return name
    return names.only(names.exactly(name))


def _usual_mod(scenario: Scenario, name: str, with_rules: bool) -> int:
    if with_rules:
        return scenario.effect_from(Affliction(name)).mod
    return scenario.rules_for(name).mod


@verb(
    "effect",
    "эффект",
    N_("effect WHO NAME [turns N] [mod ±N] [on KIND] [secret] [with-rules]"),
    N_("Put on an effect"),
    "mod",
)
def _effect(line: Line) -> c.Command:
    line.stop_at("turns", "rounds", "on", "secret")
    line.stops |= set(_IN_SECRET)
    if _comes_before_who(line):
        name = _effect_name(line)
        who = line.who()
    else:
        who = line.who()
        line.mark(":")
        name = _effect_name(line)
    with_rules = False
    parts: dict[str, Any] = {}
    for _option in line.options():
        turns = line.duration("turns")
        if turns:
            parts["turns"] = turns
        elif line.keyword("on") or line.phrase("to", "к"):
            parts["on"] = line.require(keywords.SCOPE)
        elif line.keyword("secret") or line.phrase(*_IN_SECRET):
            parts["secret"] = True
        elif line.keyword("every"):
            parts["every"] = line.number(schema.POSITIVE)
        elif line.keyword("of"):
            parts["source"] = read_source(line)
        elif line.keyword("with-rules"):
            name = _with_rules(line, name)
            with_rules = True
    mod = line.clauses.pop("mod", _usual_mod(line.state.scenario, name, with_rules))
    return c.SetEffect(who, Effect(name, mod=mod, **parts), with_rules)


@writer(c.SetEffect)
def _write_effect(out: LineWriter, command: c.SetEffect) -> None:
    effect = command.effect
    out.verb("effect").who(command.who).colon().effect(effect.name).duration(effect.turns, "turns")
    if effect.mod != _usual_mod(out.state.scenario, effect.name, command.with_rules):
        out.keyword("mod").put(f"{effect.mod:+}")
    if effect.on is not None:
        # The last Russian spelling is the accusative, which «на» takes.
        out.keyword("on").put(keywords.SCOPE.forms(effect.on)[-1] if language() == "ru" else effect.on)
    if effect.secret:
        out.keyword("secret")
    if command.with_rules:
        out.keyword("with-rules")
    write_source(out.number(effect.every, after="every"), effect.source)


@verb("clear", "снять", N_("clear WHO NAME"), N_("Take off an effect"))
def _clear(line: Line) -> c.Command:
    def effect_of(bearers: Iterable[int]) -> str:
        scenario = line.state.scenario
        borne = effect_names(scenario, [effect.name for each in bearers for effect in line.state[each].effects])
        if line.bare() and not line.at_name(borne):
            known = effect_names(scenario, [*keywords.EFFECT, *scenario.condition])
            found = line.known(_SYNONYMS) or (None if line.at_start_of(borne) else line.known(known))
            if found:
                return found
        return line.known_or_new(borne, _("the effect's name")) or str(schema.EFFECT_NAME.read(line.last_text))

    line.prepositions = {*line.prepositions, "from", "с", "со"}
    if _comes_before_who(line):
        name = effect_of(line.everyone.shown)
        return c.Clear(line.who(), name)
    who = line.who()
    return c.Clear(who, effect_of(who))


@writer(c.Clear)
def _write_clear(out: LineWriter, clear: c.Clear) -> None:
    out.verb("clear").who(clear.who).then("accs").effect(clear.name)


verb("down", "выбыл, свалить, упал", N_("down WHO"), N_("Put down"))(lambda line: c.SetCondition(line.who(), "down"))
verb("up", "поднять, встал", N_("up WHO"), N_("Bring back into the fight"))(
    lambda line: c.SetCondition(line.who(), "ready")
)
verb("kill", "убить", N_("kill WHO"), N_("Kill"))(lambda line: c.SetCondition(line.who(), "dead"))
verb("surrender", "сдаться, сдаётся, сдаются", N_("surrender WHO"), N_("Surrender"))(
    lambda line: c.SetCondition(line.who(), "surrendered")
)


@writer(c.SetCondition)
def _write_condition(out: LineWriter, command: c.SetCondition) -> None:
    verbs = {"down": "down", "ready": "up", "dead": "kill", "surrendered": "surrender"}
    out.verb(verbs[command.condition])
    if command.condition == "surrendered" and len(command.who) > 1 and not command.groups:
        out.said("сдаются")
    out.who(command.who)


text_verb(c.Complicate, "complicate", "осложнение, осложнить", N_("complicate TEXT"), N_("Note a complication"))
text_verb(c.Note, "note", "заметка", N_("note TEXT"), N_("Write a note for the GM"))
