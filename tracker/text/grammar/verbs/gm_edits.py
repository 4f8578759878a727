"""What the GM sets by hand: wounds, effects, who stands, and the record."""

from typing import Any

from tracker.fight import commands as c
from tracker.fight import keywords, schema
from tracker.fight.definitions import Affliction
from tracker.fight.kinds import Part
from tracker.fight.scenario import Scenario
from tracker.fight.sheet import Effect
from tracker.text.grammar.cursor import read_value
from tracker.text.grammar.draft import Draft
from tracker.text.grammar.line import Line
from tracker.text.grammar.names import condition_names, effect_names
from tracker.text.grammar.registry import name_verb, text_verb, verb, writer
from tracker.text.grammar.verbs.called_rolls import read_source, write_source
from tracker.text.i18n import N_, _, language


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


@writer(c.SetWound, c.Amend)
def _write_wound(out: Draft, wound: c.SetWound | c.Amend) -> None:
    if isinstance(wound, c.Amend):
        out.verb("amend").name(wound.who).number(wound.number)
    else:
        out.verb("wound").name(wound.who)
    out.word(keywords.SEVERITY, wound.severity).word(keywords.PART, wound.part)
    if wound.spot is not None:
        out.keyword("at").text(wound.spot)


@verb("heal", "исцелить, вылечить", N_("heal NAME [N|all]"), N_("Remove a wound"))
def _heal(line: Line) -> c.Command:
    who = line.someone()
    return c.Heal(who, line.number(schema.POSITIVE)) if line.at_number() else c.Heal(who, None, line.keyword("all"))


@writer(c.Heal)
def _write_heal(out: Draft, heal: c.Heal) -> None:
    out.verb("heal").name(heal.who)
    if heal.everything:
        out.keyword("all")
    else:
        out.number(heal.number)


name_verb(c.Treat, "treat", "лечить, перевязать", N_("treat NAME"), N_("Give medical care"))


def _effect_name(line: Line) -> str:
    """No prefix here: the GM's own “poison” is not the built-in “poisoned”."""
    if (literal := line.literal()) is not None:
        return str(read_value(schema.EFFECT_NAME, literal))
    scenario, start = line.state.scenario, line.place
    known = effect_names(scenario, [*keywords.EFFECT, *scenario.condition])
    if (found := line.exact(known)) and (line.at_stop() or line.tokens[start].is_quoted):
        return found[0]
    line.place = start
    return str(read_value(schema.EFFECT_NAME, line.text(_("the effect's name"))))


def _with_rules(line: Line, name: str) -> str:
    scenario = line.state.scenario
    known = scenario.library_condition | scenario.condition
    names = condition_names(scenario, known)
    if name not in known and not names.exactly(name):
        raise line.unknown(names, name, _("a condition"))
    return name if name in known else names.only(names.exactly(name))


def _usual_mod(scenario: Scenario, name: str, with_rules: bool) -> int:
    return scenario.effect_from(Affliction(name)).mod if with_rules else scenario.rules_for(name).mod


@verb(
    "effect",
    "эффект",
    N_("effect WHO NAME [turns N] [mod ±N] [on KIND] [secret] [with-rules]"),
    N_("Put on an effect"),
    "mod",
)
def _effect(line: Line) -> c.Command:
    line.stop_at("turns", "on", "secret")
    who = line.who()
    name, with_rules = _effect_name(line), False
    parts: dict[str, Any] = {}
    for _option in line.options():
        if line.keyword("turns"):
            parts["turns"] = line.number(schema.POSITIVE)
        elif line.keyword("on"):
            parts["on"] = line.require(keywords.SCOPE)
        elif line.keyword("secret"):
            parts["secret"] = True
        elif line.keyword("every"):
            parts["every"] = line.number(schema.POSITIVE)
        elif line.keyword("of"):
            parts["source"] = read_source(line)
        elif line.keyword("with-rules"):
            name, with_rules = _with_rules(line, name), True
    mod = line.clauses.pop("mod", _usual_mod(line.state.scenario, name, with_rules))
    return c.SetEffect(who, Effect(name, mod=mod, **parts), with_rules)


@writer(c.SetEffect)
def _write_effect(out: Draft, command: c.SetEffect) -> None:
    effect = command.effect
    out.verb("effect").who(command.who).effect(effect.name).number(effect.turns, after="turns")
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
    who = line.who()
    borne = effect_names(line.state.scenario, [effect.name for each in who for effect in line.state[each].effects])
    return c.Clear(who, line.known_or_new(borne, _("the effect's name")) or schema.EFFECT_NAME.read(line.last_text))


@writer(c.Clear)
def _write_clear(out: Draft, clear: c.Clear) -> None:
    out.verb("clear").who(clear.who).effect(clear.name)


verb("down", "выбыл, свалить, упал", N_("down WHO"), N_("Put down"))(lambda line: c.SetCondition(line.who(), "down"))
verb("up", "поднять, встал", N_("up WHO"), N_("Bring back to its feet"))(
    lambda line: c.SetCondition(line.who(), "ready")
)
verb("kill", "убить", N_("kill WHO"), N_("Kill"))(lambda line: c.SetCondition(line.who(), "dead"))
verb("surrender", "сдаться, сдаётся, сдаются", N_("surrender WHO"), N_("Surrender"))(
    lambda line: c.SetCondition(line.who(), "surrendered")
)


@writer(c.SetCondition)
def _write_condition(out: Draft, command: c.SetCondition) -> None:
    verbs = {"down": "down", "ready": "up", "dead": "kill", "surrendered": "surrender"}
    out.verb(verbs[command.condition]).who(command.who)


text_verb(c.Complicate, "complicate", "осложнение, осложнить", N_("complicate TEXT"), N_("Note a complication"))
text_verb(c.Note, "note", "заметка", N_("note TEXT"), N_("Write a note for the GM"))
