"""Put a command into words, so that the GM sees how a line was read before giving it."""

from collections.abc import Iterator

from msgspec.structs import replace

from tracker.fight import commands
from tracker.fight.history import History
from tracker.fight.session_commands import Answer, First, Plan
from tracker.fight.state import State
from tracker.text.grammar import VERBS, verb_and_details
from tracker.text.language.i18n import _
from tracker.text.language.labels import (
    ability_label,
    decimal_text,
    effect_label,
    item_noun,
    label,
    signed,
    turns_label,
    weapon_label,
    zone_noun,
)
from tracker.text.narration.base import list_nouns

_MOST_NAMES = 6


def read_back(command: commands.Command, state: State, history: History | None = None) -> str:
    """Describe a command in one line. One with no wording of its own gets its verb's summary and its details."""
    if isinstance(command, First):
        return _("Going first: {deed}").format(deed=read_back(command.command, state))
    if isinstance(command, Answer) and (command.later_defences or command.rest_defence):
        # It is long, so it has no room for its verb's summary.
        details = verb_and_details(replace(command, who=None), state, history)[1]
        return details if command.who is None else f"{state[command.who].name}: {details}"
    if isinstance(command, Plan):
        planned = command.command
        if planned.by is None:
            planned = replace(planned, by=command.who)
        deed = read_back(planned, replace(state, active=command.who))
        return _("Planned: {deed}").format(deed=deed)
    parts = list(_command_parts(command, state))
    if not parts:
        verb, details = verb_and_details(replace(command, force=False), state, history)
        summary = _(VERBS[verb].summary)
        return f"{summary}: {details}" if details else summary
    if command.mod:
        parts.append(_("modifier {number}").format(number=signed(command.mod)))
    if isinstance(command, commands.Stunt) and command.then is not None:
        doer = state.active if command.by is None else command.by
        consequence = read_back(command.then, replace(state, active=doer))
        parts.append(_("on success: {consequence}").format(consequence=consequence))
    return " · ".join(parts)


def _names(state: State, who: commands.Who) -> str:
    return list_nouns((state[member].noun for member in who), most=_MOST_NAMES)


def _aptitude_text(aptitude: commands.StatAndSkill) -> str:
    return " + ".join(label(word) for word in (aptitude.stat, aptitude.skill) if word)


def _command_parts(command: commands.Command, state: State) -> Iterator[str]:
    """Yield the parts of a description, or nothing for a command whose own line says it plainly enough."""
    actor = state.active if command.by is None else command.by
    match command:
        case commands.Check(who, ability, needs, None):
            yield _("Check for {names}: {what}").format(names=_names(state, who), what=_aptitude_text(ability))
            if needs is not None:
                yield _("against {number}").format(number=needs)
        case commands.SetEffect(who, effect):
            name = effect_label(state.scenario, effect.name)
            yield _("Effect “{effect}” on {names}").format(effect=name, names=_names(state, who))
            yield turns_label(effect.turns) if effect.turns else _("until it is taken off")
            if effect.mod and effect.on:
                yield f"{signed(effect.mod)} ({label(effect.on)})"
            elif effect.mod:
                yield signed(effect.mod)
            if effect.secret:
                yield _("secret")
        case _ if actor is not None:
            yield from _deed_parts(command, state, actor)


def _deed_parts(command: commands.Command, state: State, actor: int) -> Iterator[str]:
    scenario = state.scenario
    name = state[actor].noun
    match command:
        case commands.Attack():
            yield _("{name} attacks {targets}").format(name=name, targets=_names(state, command.targets))
            yield from _attack_details(command, state, actor)
        case commands.Throw(grenade, targets, None):
            template = _("{name} throws {grenade} at {targets}")
            yield template.format(name=name, grenade=item_noun(scenario, grenade), targets=_names(state, targets))
        case commands.Cast(ability, targets):
            template = _("{name} uses “{ability}” on {targets}") if targets else _("{name} uses “{ability}”")
            yield template.format(name=name, ability=ability_label(scenario, ability), targets=_names(state, targets))
        case commands.Move(metres, zone, taking):
            template = _("{name} goes to {zone}") if zone else _("{name} goes")
            yield template.format(name=name, zone=zone_noun(scenario, zone or ""))
            if metres is not None:
                yield _("{metres} m").format(metres=decimal_text(metres))
            if taking is not None:
                yield _("taking {name}").format(name=state[taking].noun)
        case commands.Stunt(text, ability, needs):
            yield _("{name} tries a stunt: {text}").format(name=name, text=text)
            yield _aptitude_text(ability)
            if needs is not None:
                yield _("against {number}").format(number=needs)
        case commands.Next():
            yield _("{name} ends the turn").format(name=name)
        case commands.Say(text):
            yield _("{name} says aloud: {text}").format(name=name, text=text)


def _defence_text(state: State, defence: commands.Defence) -> str:
    if not defence.using:
        return label(defence.kind)
    if defence.kind == "counter":
        using = weapon_label(state.scenario, defence.using)
    else:
        using = label(defence.using)
    return f"{label(defence.kind)} ({using})"


def _attack_details(attack: commands.Attack, state: State, actor: int) -> Iterator[str]:
    weapon = weapon_label(state.scenario, attack.weapon or state[actor].sheet.arsenal[0])
    yield weapon if attack.strikes == 1 else f"{weapon} ×{attack.strikes}"
    if attack.aim is not None:
        yield _("aim: {spot}").format(spot=attack.aim)
    if attack.flank:
        yield _("from the flank")
    for who, defence in list(attack.defences.items())[:_MOST_NAMES]:
        yield f"{state[who].name}: {_defence_text(state, defence)}"
    for kind, number in (("defence", attack.defence_mod), ("damage", attack.damage_mod)):
        if number:
            yield f"{label(kind)} {signed(number)}"
