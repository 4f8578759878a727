"""The verbs for abilities, for the air of zones, and for events."""

from tracker.fight import commands as c
from tracker.fight.schema import keywords
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.measures import take_duration
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.verbs.arguments import effect_key, take_zone
from tracker.text.grammar.vocabulary.command_keywords import local_keyword
from tracker.text.grammar.vocabulary.fight_names import ability_names, condition_names, event_names
from tracker.text.grammar.vocabulary.small_words import BY_MEANS_OF
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _, language


@verb("cast", "способность, сотворить, колдовать, каст", N_("cast ABILITY [at WHO]"), N_("Use an ability"), "by mod")
def _cast(line: Line) -> c.Command:
    command = line.command
    scenario = line.state.scenario
    # The ability that the verb itself names, as «поджигает» does.
    implied = command.hint
    line.stops.add("at")
    abilities = ability_names(scenario, first=_actors_abilities(line))
    targets: c.Who = ()
    command.is_hostile = bool(implied) and scenario.ability[implied].is_attack
    if line.who.at() and not line.names.at_start(abilities):
        targets = line.who.take_list("targets")
        line.tokens.take_phrase(*BY_MEANS_OF)
    if implied and not line.names.at(abilities):
        candidates = [implied]
    else:
        candidates = line.names.take_candidates(abilities, _("an ability"), _actors_abilities(line))
    command.is_hostile = all(scenario.ability[key].is_attack for key in candidates)
    for _option in line.closing.between_options():
        if not (targets or command.has_groups) and (line.tokens.take_keyword("at") or not line.stops.at()):
            targets = line.who.take_list("targets")
    key = abilities.choose_one(candidates, _actors_abilities(line))
    # «поджигает» with nobody named is not done to oneself.
    if implied and command.is_hostile and not (targets or command.has_groups or scenario.ability[key].area):
        raise line.tokens.missing(_("a combatant"))
    return c.Cast(key, targets)


def _actors_abilities(line: Line) -> tuple[str, ...]:
    actor = line.command.actor
    return line.state.abilities(actor) if actor else ()


@writer(c.Cast)
def _write_cast(out: LineWriter, cast: c.Cast) -> None:
    out.verb("cast").ability(cast.ability)
    if cast.targets or cast.groups:
        keyword = "on" if language() == "ru" else "at"
        out.keyword(keyword, "на accs").who(cast.targets, "targets")


def _take_condition(line: Line, preferred: list[str]) -> str:
    """Take a condition. One that has no rules must be quoted, so that a typo cannot fill a zone with nothing."""
    scenario = line.state.scenario
    keys = [*preferred, *scenario.condition, *scenario.library_condition, *keywords.EFFECT]
    conditions = condition_names(scenario, keys)
    literal = line.text.take_literal()
    if literal is not None:
        return effect_key(literal)
    token = line.tokens.peek()
    if token and token.is_quoted and not conditions.exactly(token.text):
        return effect_key(line.text.take(_("a condition")))
    return line.names.take_one(conditions, _("a condition"), preferred)


@verb("fill", "заполнить, наполнить", N_("fill ZONE with CONDITION [rounds N]"), N_("Fill a zone's air"))
def _fill(line: Line) -> c.Command:
    scenario = line.state.scenario
    line.stops.add("with", "rounds")
    zone = take_zone(line)
    defined = condition_names(scenario, [*scenario.condition, *scenario.library_condition])
    if not (line.tokens.take_keyword("with") or line.names.at(defined)):
        raise line.tokens.missing(local_keyword("with"))
    condition = _take_condition(line, list(scenario.condition))
    return c.Fill(zone, condition, take_duration(line.tokens, "rounds"))


@writer(c.Fill)
def _write_fill(out: LineWriter, fill: c.Fill) -> None:
    out.verb("fill").zone(fill.zone).keyword("with", "ablt").effect(fill.condition).duration(fill.rounds, "rounds")


@verb("vent", "проветрить, продуть", N_("vent ZONE [CONDITION]"), N_("Clear a zone's air"))
def _vent(line: Line) -> c.Command:
    zone = take_zone(line)
    if line.tokens.word() in ("от", "of") and not line.stops.at(1):
        line.tokens.skip()
    in_the_air = list(line.state.air.get(zone, ()))
    line.tokens.expect(condition_names(line.state.scenario, in_the_air).shown.values)
    if line.stops.at():
        return c.Vent(zone, None)
    return c.Vent(zone, _take_condition(line, in_the_air))


@writer(c.Vent)
def _write_vent(out: LineWriter, vent: c.Vent) -> None:
    out.verb("vent").zone(vent.zone)
    if vent.condition is not None:
        out.next_case("от gent").effect(vent.condition)


def _take_event(line: Line) -> str:
    return line.names.take_one(event_names(line.state.scenario), _("an event"))


@verb("trigger", "запустить", N_("trigger EVENT"), N_("Fire an event now"))
def _trigger(line: Line) -> c.Command:
    return c.Trigger(_take_event(line))


@verb("skip", "пропустить", N_("skip EVENT"), N_("Cancel an event's next firing"))
def _skip(line: Line) -> c.Command:
    return c.Skip(_take_event(line))


@verb("stop", "остановить", N_("stop EVENT"), N_("Keep an event from firing, until it is triggered"))
def _stop(line: Line) -> c.Command:
    return c.Stop(_take_event(line))


@writer(c.Trigger, c.Skip, c.Stop)
def _write_event(out: LineWriter, command: c.Trigger | c.Skip | c.Stop) -> None:
    verbs = {c.Trigger: "trigger", c.Skip: "skip", c.Stop: "stop"}
    out.verb(verbs[type(command)]).text(command.event)
