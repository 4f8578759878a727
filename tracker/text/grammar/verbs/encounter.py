"""Abilities, the air of zones, and events."""

from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.schema import keywords
from tracker.text.grammar.cursor import local_keyword, read_value
from tracker.text.grammar.line import Line
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.vocabulary.name_index import ability_names, condition_names, event_names
from tracker.text.grammar.vocabulary.small_words import BY_MEANS_OF
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _, language


@verb("cast", "способность, сотворить, колдовать, каст", N_("cast ABILITY [at WHO]"), N_("Use an ability"), "by mod")
def _cast(line: Line) -> c.Command:
    def own() -> tuple[str, ...]:
        return line.state.abilities(line.actor) if line.actor else ()

    line.stop_at("at")
    names = ability_names(line.state.scenario, first=own())
    targets: c.Who = ()
    line.is_hostile = bool(line.hint) and line.state.scenario.ability[line.hint].is_attack
    if line.at_who() and not line.at_start_of(names):
        targets = line.who("targets")
        line.phrase(*BY_MEANS_OF)
    abilities = [line.hint] if line.hint and not line.at_name(names) else line.candidates(names, _("an ability"), own())
    line.is_hostile = all(line.state.scenario.ability[key].is_attack for key in abilities)
    for _option in line.options():
        if not (targets or "groups" in line.clauses) and (line.keyword("at") or not line.at_stop()):
            targets = line.who("targets")
    key = names.only(abilities, own())
    ability = line.state.scenario.ability[key]
    # «поджигает» with nobody named is not on oneself.
    if line.hint and line.is_hostile and not (targets or "groups" in line.clauses or ability.area):
        raise line.lacks(_("a combatant"))
    return c.Cast(key, targets)


@writer(c.Cast)
def _write_cast(out: LineWriter, cast: c.Cast) -> None:
    out.verb("cast").ability(cast.ability)
    if cast.targets or cast.groups:
        out.keyword("on" if language() == "ru" else "at", "на accs").who(cast.targets, "targets")


def _effect_name(typed: str) -> str:
    return str(read_value(schema.EFFECT_NAME, typed))


def _condition(line: Line, preferred: list[str]) -> str:
    """One that has no rules must be quoted, so that a slip cannot fill a zone with nothing."""
    scenario = line.state.scenario
    names = condition_names(scenario, [*preferred, *scenario.condition, *scenario.library_condition, *keywords.EFFECT])
    literal = line.literal()
    if literal is not None:
        return _effect_name(literal)
    token = line.peek()
    if token and token.is_quoted and not names.exactly(token.text):
        return _effect_name(line.text(_("a condition")))
    return line.name(names, _("a condition"), preferred)


@verb("fill", "заполнить, наполнить", N_("fill ZONE with CONDITION [rounds N]"), N_("Fill a zone's air"))
def _fill(line: Line) -> c.Command:
    line.stop_at("with", "rounds")
    zone = line.zone()
    scenario = line.state.scenario
    known = condition_names(scenario, [*scenario.condition, *scenario.library_condition])
    if not (line.keyword("with") or line.at_name(known)):
        raise line.lacks(local_keyword("with"))
    condition = _condition(line, list(line.state.scenario.condition))
    return c.Fill(zone, condition, line.duration("rounds"))


@writer(c.Fill)
def _write_fill(out: LineWriter, fill: c.Fill) -> None:
    out.verb("fill").zone(fill.zone).keyword("with", "ablt").effect(fill.condition).duration(fill.rounds, "rounds")


@verb("vent", "проветрить, продуть", N_("vent ZONE [CONDITION]"), N_("Clear a zone's air"))
def _vent(line: Line) -> c.Command:
    zone = line.zone()
    line.place += line.word() in ("от", "of") and not line.at_stop(1)
    hanging = list(line.state.air.get(zone, ()))
    line.expect(condition_names(line.state.scenario, hanging).shown.values)
    return c.Vent(zone, None if line.at_stop() else _condition(line, hanging))


@writer(c.Vent)
def _write_vent(out: LineWriter, vent: c.Vent) -> None:
    out.verb("vent").zone(vent.zone)
    if vent.condition is not None:
        out.then("от gent").effect(vent.condition)


def _event(line: Line) -> str:
    return line.name(event_names(line.state.scenario), _("an event"))


verb("trigger", "запустить", N_("trigger EVENT"), N_("Fire an event now"))(lambda line: c.Trigger(_event(line)))
verb("skip", "пропустить", N_("skip EVENT"), N_("Cancel an event's next firing"))(lambda line: c.Skip(_event(line)))


@writer(c.Trigger, c.Skip)
def _write_event(out: LineWriter, command: c.Trigger | c.Skip) -> None:
    out.verb("trigger" if isinstance(command, c.Trigger) else "skip").text(command.event)
