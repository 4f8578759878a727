"""A command in words, so that the GM sees how a line was read before giving it."""

from collections.abc import Iterator

from msgspec.structs import replace

from tracker.fight import commands as c
from tracker.fight.history import History
from tracker.fight.session_commands import Plan
from tracker.fight.state import State
from tracker.text.grammar import VERBS, verb_and_details
from tracker.text.language.i18n import _
from tracker.text.language.labels import (
    ability_label,
    effect_label,
    item_noun,
    label,
    signed,
    turns_label,
    weapon_label,
    zone_noun,
)
from tracker.text.narration.base import several

_MOST_NAMES = 6


def read_back(command: c.Command, state: State, history: History | None = None) -> str:
    if isinstance(command, Plan):
        named = replace(command.command, by=command.who) if command.command.by is None else command.command
        deed = read_back(named, replace(state, active=command.who))
        return _("Planned: {deed}").format(deed=deed)
    parts = list(_in_words(command, state))
    if not parts:
        verb, rest = verb_and_details(replace(command, force=False), state, history)
        return _(VERBS[verb].summary) + (f": {rest}" if rest else "")
    if command.mod:
        parts.append(_("modifier {number}").format(number=signed(command.mod)))
    return " · ".join(parts)


def _names(state: State, who: c.Who) -> str:
    return several((state[each].noun for each in who), most=_MOST_NAMES)


def _in_words(command: c.Command, state: State) -> Iterator[str]:
    """Nothing for a command whose own line says it plainly enough."""
    actor = state.active if command.by is None else command.by
    match command:
        case c.Check(who, ability, needs, None):
            what = " + ".join(map(label, filter(None, (ability.stat, ability.skill))))
            yield _("Check for {names}: {what}").format(names=_names(state, who), what=what)
            if needs is not None:
                yield _("against {number}").format(number=needs)
        case c.SetEffect(who, effect):
            name = effect_label(state.scenario, effect.name)
            yield _("Effect “{effect}” on {names}").format(effect=name, names=_names(state, who))
            yield turns_label(effect.turns) if effect.turns else _("until it is taken off")
            if effect.mod:
                yield signed(effect.mod) + (f" ({label(effect.on)})" if effect.on else "")
            if effect.secret:
                yield _("secret")
        case _ if actor is not None:
            yield from _deed(command, state, actor)


def _deed(command: c.Command, state: State, actor: int) -> Iterator[str]:
    scenario = state.scenario
    name = state[actor].noun
    match command:
        case c.Attack():
            yield _("{name} attacks {targets}").format(name=name, targets=_names(state, command.targets))
            yield from _manner(command, state, actor)
        case c.Throw(grenade, targets, None):
            said = _("{name} throws {grenade} at {targets}")
            yield said.format(name=name, grenade=item_noun(scenario, grenade), targets=_names(state, targets))
        case c.Cast(ability, targets):
            said = _("{name} uses “{ability}” on {targets}") if targets else _("{name} uses “{ability}”")
            yield said.format(name=name, ability=ability_label(scenario, ability), targets=_names(state, targets))
        case c.Move(metres, zone, taking):
            said = _("{name} goes to {zone}") if zone else _("{name} goes")
            yield said.format(name=name, zone=zone_noun(scenario, zone or ""))
            if metres is not None:
                yield _("{metres} m").format(metres=f"{metres:g}")
            if taking is not None:
                yield _("taking {name}").format(name=state[taking].noun)
        case c.Next():
            yield _("{name} ends the turn").format(name=name)
        case c.Say(text):
            yield _("{name} says aloud: {text}").format(name=name, text=text)


def _manner(attack: c.Attack, state: State, actor: int) -> Iterator[str]:
    weapon = weapon_label(state.scenario, attack.weapon or state[actor].sheet.arsenal[0])
    yield weapon if attack.strikes == 1 else f"{weapon} ×{attack.strikes}"
    if attack.aim is not None:
        yield _("aim: {spot}").format(spot=attack.aim)
    if attack.flank:
        yield _("from the flank")
    for who, defence in list(attack.defences.items())[:_MOST_NAMES]:
        using = weapon_label(state.scenario, defence.using) if defence.using and defence.kind == "counter" else None
        using = using or (defence.using and label(defence.using))
        yield f"{state[who].name}: {label(defence.kind)}" + (f" ({using})" if using else "")
    for kind, number in (("defence", attack.defence_mod), ("damage", attack.damage_mod)):
        if number:
            yield f"{label(kind)} {signed(number)}"
