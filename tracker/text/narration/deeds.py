"""Telling what was done and rolled."""

from tracker.fight.facts import deeds as f
from tracker.fight.kinds import IMMUNE
from tracker.fight.objections import objection_text
from tracker.fight.scenario import Scenario
from tracker.fight.state import State
from tracker.messages import noun
from tracker.rules.space import LONG_MOVE, zones_in
from tracker.text.describe.combatants import terms_text
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.labels import (
    VEILED,
    effect_label,
    item_label,
    item_noun,
    label,
    way_with,
    weapon_noun,
    zone_noun,
)
from tracker.text.language.translation import translated
from tracker.text.narration.base import Told, about, befell, deed, names, several, tells
from tracker.text.render.spans import Span, Tone

SHAKING_OFF = "shake-off:"


def roll_label(kind: str, how: str | None, scenario: Scenario | None = None) -> str:
    if how and how.startswith(SHAKING_OFF):
        name = how.removeprefix(SHAKING_OFF)
        return _("shaking off {effect}").format(effect=noun(effect_label(scenario, name) if scenario else label(name)))
    if kind == "hold" and how:
        return _("holding back {reflex}").format(reflex=noun(label(how)))
    if how == "flashbang":
        # It wounds nobody, and only English can call that damage.
        return _("{damage}").format(damage=label(kind))
    return label(kind if how in (None, IMMUNE) else how or kind)


def verdict(kind: str, how: str | None, success: bool) -> str:
    if kind == "attack":
        return _("hit") if success else _("miss")
    if kind == "resist" and not how:
        return _("resists") if success else _("succumbs")
    return label("success" if success else "failure")


def _minus(number: int) -> str:
    return str(number).replace("-", "−")


@tells(f.Rolled)
def _rolled(fact: f.Rolled, state: State) -> Told:
    if fact.kind == "free":
        return None
    if fact.how == IMMUNE and fact.who is not None:
        return befell(state, fact.who, _("{name}: immune"), "good")
    roller = "" if fact.who is None else f"{state[fact.who].name}: "
    die = "" if fact.sides == 20 else f"d{fact.sides} "
    spans = [
        Span(f"{roller}{roll_label(fact.kind, fact.how, state.scenario)} {die}", "dim"),
        Span(str(fact.die), "strong"),
    ]
    if fact.terms:
        spans += [
            Span(f" {terms_text(state.scenario, fact.terms)} ", "dim"),
            Span(f"=\u00a0{_minus(fact.total)}", "strong"),
        ]
    if fact.needs is not None:
        spans.append(Span(", " + _("needs\u00a0{number}").format(number=_minus(fact.needs)), "dim"))
    if fact.critical:
        spans += [Span(": ", "dim"), Span(_("CRITICAL FAILURE"), "bad")]
    elif fact.success is not None:
        spans += [
            Span(": ", "dim"),
            Span(verdict(fact.kind, fact.how, fact.success), "good" if fact.success else "warn"),
        ]
    return spans


@tells(f.Forced)
def _forced(fact: f.Forced, state: State) -> Told:
    reason = translated(objection_text(state, fact.code, fact.who, fact.thing))
    return [Span(_("Forced by the GM: {reason}").format(reason=reason), "warn")]


@tells(f.ActionsSet)
def _actions(fact: f.ActionsSet, state: State) -> Told:
    if not fact.by_hand:
        return None
    return befell(state, fact.who, _("{name}: actions left: {count}"), count=fact.actions)


def _armed(state: State, who: int, template: str, key: str, tone: Tone) -> list[Span]:
    return befell(
        state, who, template, tone, weapon=weapon_noun(state.scenario, key), way=way_with(state.scenario, key)
    )


@tells(f.Attacked, "deed")
def _attacked(fact: f.Attacked, state: State) -> Told:
    weapon = weapon_noun(state.scenario, fact.weapon)
    spot = noun(fact.aim or "")
    manner = [
        weapon + (f" ×{fact.strikes}" if fact.strikes > 1 else ""),
        fact.aim and _("aimed: {spot}").format(spot=spot),
        fact.flank and _("from the flank"),
    ]
    return deed(
        _("{name} attacks {targets} ({manner})"),
        name=state[fact.who].noun,
        targets=names(state, fact.targets),
        manner=", ".join(each for each in manner if each),
        way=way_with(state.scenario, fact.weapon),
        weapon=weapon,
        strikes=fact.strikes,
        flank=fact.flank,
        aimed=bool(fact.aim),
        spot=spot,
    )


@tells(f.Countered)
def _countered(fact: f.Countered, state: State) -> Told:
    text = _("{name}: the counter lands ({weapon})") if fact.success else _("{name}: the counter fails ({weapon})")
    return _armed(state, fact.who, text, fact.weapon, "good" if fact.success else "warn")


def _blast(template: str, fact: f.Threw | f.Exploded, state: State, name: str = "") -> Told:
    scenario = state.scenario
    is_nameless = fact.grenade == f"{VEILED}cloud"
    return deed(
        template,
        name=name,
        targets=names(state, fact.targets),
        zones=several(zone_noun(scenario, zone) for zone in fact.zones),
        grenade=item_label(scenario, fact.grenade),
        what=noun(_("grenade")) if is_nameless else item_noun(scenario, fact.grenade),
    )


@tells(f.Threw, "deed")
def _threw(fact: f.Threw, state: State) -> Told:
    if fact.zones:
        text = _("{name} throws a grenade into {zones} ({grenade})")
    elif fact.targets:
        text = _("{name} throws a grenade at {targets} ({grenade})")
    else:
        text = _("{name} throws a grenade ({grenade})")
    return _blast(text, fact, state, state[fact.who].noun)


@tells(f.Exploded, "deed")
def _exploded(fact: f.Exploded, state: State) -> Told:
    text = _("A cloud bursts in {zones} ({grenade})") if fact.zones else _("A blast catches {targets} ({grenade})")
    return _blast(text, fact, state)


@tells(f.Endangered, "deed")
def _endangered(fact: f.Endangered, state: State) -> Told:
    text = _("Damage to {targets} (lethality {lethality})")
    return deed(text, targets=names(state, fact.targets), lethality=fact.lethality)


@tells(f.Sheltered)
def _sheltered(fact: f.Sheltered, state: State) -> Told:
    return befell(state, fact.who, _("{name}: safe in cover"), "good")


@tells(f.HitPrecisely)
def _precise(fact: f.HitPrecisely, state: State) -> Told:
    return befell(state, fact.who, _("{name}: hit on the very spot: {spot}"), "warn", spot=noun(fact.spot))


@tells(f.Moved, "deed")
def _moved(fact: f.Moved, state: State) -> Told:
    far = "" if fact.metres is None else " " + _("{metres:g} m").format(metres=fact.metres)
    if fact.zone is None:
        return [*deed(_("{name} moves{far}"), name=state[fact.who].noun, far=far), *_short_moves(fact, state)]
    told = deed(
        _("{name} moves{far} → {zone}"), name=state[fact.who].noun, far=far, zone=zone_noun(state.scenario, fact.zone)
    )
    new = [] if fact.zone in zones_in(state) else [Span(f" ({_('a new zone')})", "warn")]
    return [*told, *new, *_short_moves(fact, state)]


def _short_moves(fact: f.Moved, state: State) -> list[Span]:
    """Each is free, and how many a turn may hold is the GM's call."""
    if fact.metres is None or fact.metres >= LONG_MOVE or not state.walked:
        return []
    short = [(metres, is_crossing) for metres, is_crossing in fact.apply(state).walked if metres < LONG_MOVE]
    metres = sum(each[0] for each in short)
    zones = sum(each[1] for each in short)
    if fact.who != state.active or (metres < LONG_MOVE and zones < 2):
        return []
    text = _("short moves this turn add up to {metres:g} m").format(metres=metres)
    if zones > 1:
        text += " " + ngettext("and {count} zone", "and {count} zones", zones).format(count=zones)
    return [Span(f" ({text})", "warn")]


@tells(f.CoverSet)
def _cover(fact: f.CoverSet, state: State) -> Told:
    if fact.in_cover and state[fact.who].fired:
        return befell(state, fact.who, _("{name}: in cover, but exposed until its next turn"))
    return befell(state, fact.who, _("{name}: in cover") if fact.in_cover else _("{name}: out of cover"))


@tells(f.Acted, "deed")
def _acted(fact: f.Acted, state: State) -> Told:
    return [Span(f"{state[fact.who].name}: {fact.text}", "strong")]


@tells(f.Readied, "deed")
def _readied(fact: f.Readied, state: State) -> Told:
    return deed(_("{name} readies an action"), name=state[fact.who].noun)


@tells(f.Reloaded, "deed")
def _reloaded(fact: f.Reloaded, state: State) -> Told:
    weapon = weapon_noun(state.scenario, fact.weapon)
    way = way_with(state.scenario, fact.weapon)
    return deed(_("{name} reloads ({weapon})"), name=state[fact.who].noun, weapon=weapon, way=way)


@tells(f.AmmoSet)
def _ammo(fact: f.AmmoSet, state: State) -> Told:
    is_empty = fact.shots_fired >= (state.scenario.weapon[fact.weapon].ammo or 0)
    if not is_empty:
        return None
    return _armed(state, fact.who, _("{name}: out of ammunition ({weapon})"), fact.weapon, "warn")


@tells(f.ItemsSet)
def _items(fact: f.ItemsSet, state: State) -> Told:
    items = ", ".join(f"{item_label(state.scenario, key)} {count}" for key, count in fact.items.items())
    if not fact.by_hand:
        return None
    return befell(state, fact.who, _("{name}: {items}"), items=items or "—")


@tells(f.Checked, "deed")
def _checked(fact: f.Checked, state: State) -> Told:
    text = _("Check: {targets} ({roll})") if fact.opponent is None else _("Check: {targets} ↔ {opponent} ({roll})")
    return deed(
        text,
        targets=names(state, fact.targets),
        opponent=fact.opponent is not None and state[fact.opponent].noun,
        roll=", ".join(map(label, filter(None, (fact.stat, fact.skill)))),
    )


@tells(f.Contested, "deed")
def _contested(fact: f.Contested, state: State) -> Told:
    first, *others = (names(state, party) for party in fact.parties)
    rivals = names(state, (who for party in fact.parties[1:] for who in party))
    return deed(_("Contest of strength: {parties}"), parties=" ↔ ".join([first, *others]), first=first, rivals=rivals)


@tells(f.ContestDecided)
def _decided(fact: f.ContestDecided, state: State) -> Told:
    text = _("Won by {names}").format(names=names(state, fact.winners)) if fact.winners else _("A stalemate")
    scores = [Span(f" ({' : '.join(map(_minus, fact.scores))})", "dim")] if fact.scores else []
    return [Span(text, "good" if fact.winners else "warn"), *scores]


@tells(f.ProtocolUsed, "deed")
def _used(fact: f.ProtocolUsed, state: State) -> Told:
    return deed(
        _("{name} runs the protocol {protocol} ({artifact})"),
        name=state[fact.who].noun,
        protocol=effect_label(state.scenario, fact.protocol),
        artifact=item_label(state.scenario, fact.artifact),
    )


@tells(f.Said, "deed")
def _said(fact: f.Said, state: State) -> Told:
    speech = _("“{text}”").format(text=fact.text)
    if fact.who is None:
        return [Span(speech)]
    return about(state, fact.who, speech)


@tells(f.Noted, "deed")
def _noted(fact: f.Noted, _state: State) -> Told:
    return [Span(_("Note: "), "dim"), Span(fact.text)]


@tells(f.Complicated, "deed")
def _complicated(fact: f.Complicated, _state: State) -> Told:
    return [Span(_("Complication: "), "warn"), Span(fact.text)]


@tells(f.RolledFreely, "deed")
def _rolled_freely(fact: f.RolledFreely, _state: State) -> Told:
    faces = " ".join(map(_minus, fact.faces))
    return [
        Span(_("Roll {formula}").format(formula=fact.formula)),
        Span(f": {faces} → ", "dim"),
        Span(_minus(fact.total), "strong"),
    ]


@tells(f.DiceUnused)
def _unused(fact: f.DiceUnused, _state: State) -> Told:
    return [Span(_("Dice left unused: {numbers}").format(numbers=" ".join(map(str, fact.numbers))), "warn")]
