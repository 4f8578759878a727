"""Telling what was done and rolled."""

from tracker.fight.facts import deeds as f
from tracker.fight.objections import objection_text
from tracker.fight.scenario import Scenario
from tracker.fight.state import State
from tracker.rules.space import zones_in
from tracker.text.describe import terms_text
from tracker.text.i18n import _
from tracker.text.labels import effect_label, item_label, label, weapon_label
from tracker.text.narration.base import Told, about, names, tells
from tracker.text.spans import Span
from tracker.text.translation import translated

SHAKING_OFF = "shake-off:"


def roll_label(kind: str, how: str | None, scenario: Scenario | None = None) -> str:
    if how and how.startswith(SHAKING_OFF):
        name = how.removeprefix(SHAKING_OFF)
        return _("shaking off {effect}").format(effect=effect_label(scenario, name) if scenario else label(name))
    if kind == "hold" and how:
        return _("holding back {reflex}").format(reflex=label(how))
    return label(how or kind)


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
    return about(state, fact.who, _("actions left: {count}").format(count=fact.actions)) if fact.by_hand else None


@tells(f.Attacked, "deed")
def _attacked(fact: f.Attacked, state: State) -> Told:
    weapon = weapon_label(state.scenario, fact.weapon) + (f" ×{fact.strikes}" if fact.strikes > 1 else "")
    manner = [weapon, fact.aim and _("aimed: {spot}").format(spot=fact.aim), fact.flank and _("from the flank")]
    text = _("{name} attacks {targets}").format(name=state[fact.who].name, targets=names(state, fact.targets))
    return [Span(text, "strong"), Span(f" ({', '.join(each for each in manner if each)})")]


@tells(f.Countered)
def _countered(fact: f.Countered, state: State) -> Told:
    text = _("the counter lands ({weapon})") if fact.success else _("the counter fails ({weapon})")
    text = text.format(weapon=weapon_label(state.scenario, fact.weapon))
    return about(state, fact.who, text, "good" if fact.success else "warn")


@tells(f.Threw, "deed")
def _threw(fact: f.Threw, state: State) -> Told:
    text = _("{name} throws a grenade at {targets}") if fact.targets else _("{name} throws a grenade")
    if fact.zones:
        text = _("{name} throws a grenade into {zones}")
    text = text.format(name=state[fact.who].name, targets=names(state, fact.targets), zones=", ".join(fact.zones))
    return [Span(text, "strong"), Span(f" ({item_label(state.scenario, fact.grenade)})")]


@tells(f.Exploded, "deed")
def _exploded(fact: f.Exploded, state: State) -> Told:
    text = _("A cloud bursts in {zones}") if fact.zones else _("A blast catches {targets}")
    text = text.format(targets=names(state, fact.targets), zones=", ".join(fact.zones))
    return [Span(text, "strong"), Span(f" ({item_label(state.scenario, fact.grenade)})")]


@tells(f.Endangered, "deed")
def _endangered(fact: f.Endangered, state: State) -> Told:
    text = _("Damage to {targets}").format(targets=names(state, fact.targets))
    return [Span(text, "strong"), Span(f" ({_('lethality')} {fact.lethality})")]


@tells(f.Sheltered)
def _sheltered(fact: f.Sheltered, state: State) -> Told:
    return about(state, fact.who, _("safe in cover"), "good")


@tells(f.HitPrecisely)
def _precise(fact: f.HitPrecisely, state: State) -> Told:
    return about(state, fact.who, _("hit on the very spot: {spot}").format(spot=fact.spot), "warn")


@tells(f.Moved, "deed")
def _moved(fact: f.Moved, state: State) -> Told:
    text = _("{name} moves").format(name=state[fact.who].name)
    if fact.metres is not None:
        text += " " + _("{metres:g} m").format(metres=fact.metres)
    if fact.zone is None:
        return [Span(text, "strong")]
    is_new = fact.zone not in zones_in(state)
    return [Span(f"{text} → {fact.zone}", "strong"), *([Span(f" ({_('a new zone')})", "warn")] if is_new else [])]


@tells(f.CoverSet)
def _cover(fact: f.CoverSet, state: State) -> Told:
    if fact.in_cover and state[fact.who].fired:
        return about(state, fact.who, _("in cover, but exposed until its next turn"))
    return about(state, fact.who, label("covered") if fact.in_cover else _("out of cover"))


@tells(f.Acted, "deed")
def _acted(fact: f.Acted, state: State) -> Told:
    return [Span(f"{state[fact.who].name}: {fact.text}", "strong")]


@tells(f.Readied, "deed")
def _readied(fact: f.Readied, state: State) -> Told:
    return [Span(_("{name} readies an action").format(name=state[fact.who].name), "strong")]


@tells(f.Reloaded, "deed")
def _reloaded(fact: f.Reloaded, state: State) -> Told:
    text = _("{name} reloads").format(name=state[fact.who].name)
    return [Span(text, "strong"), Span(f" ({weapon_label(state.scenario, fact.weapon)})")]


@tells(f.AmmoSet)
def _ammo(fact: f.AmmoSet, state: State) -> Told:
    capacity = state.scenario.weapon[fact.weapon].ammo or 0
    if fact.shots_fired < capacity:
        return None
    return about(
        state,
        fact.who,
        _("out of ammunition ({weapon})").format(weapon=weapon_label(state.scenario, fact.weapon)),
        "warn",
    )


@tells(f.ItemsSet)
def _items(fact: f.ItemsSet, state: State) -> Told:
    items = ", ".join(f"{item_label(state.scenario, key)} {count}" for key, count in fact.items.items())
    return about(state, fact.who, items or "—") if fact.by_hand else None


@tells(f.Checked, "deed")
def _checked(fact: f.Checked, state: State) -> Told:
    text = _("Check: {targets}").format(targets=names(state, fact.targets))
    if fact.opponent is not None:
        text += f" ↔ {state[fact.opponent].name}"
    return [Span(text, "strong"), Span(f" ({', '.join(map(label, filter(None, (fact.stat, fact.skill))))})")]


@tells(f.Contested, "deed")
def _contested(fact: f.Contested, state: State) -> Told:
    parties = " ↔ ".join(names(state, party) for party in fact.parties)
    return [Span(_("Contest of strength: {parties}").format(parties=parties), "strong")]


@tells(f.ContestDecided)
def _decided(fact: f.ContestDecided, state: State) -> Told:
    text = _("Won by {names}").format(names=names(state, fact.winners)) if fact.winners else _("A stalemate")
    scores = [Span(f" ({' : '.join(map(_minus, fact.scores))})", "dim")] if fact.scores else []
    return [Span(text, "good" if fact.winners else "warn"), *scores]


@tells(f.ProtocolUsed, "deed")
def _used(fact: f.ProtocolUsed, state: State) -> Told:
    text = _("{name} runs the protocol {protocol}")
    text = text.format(name=state[fact.who].name, protocol=effect_label(state.scenario, fact.protocol))
    return [Span(text, "strong"), Span(f" ({item_label(state.scenario, fact.artifact)})")]


@tells(f.Said, "deed")
def _said(fact: f.Said, state: State) -> Told:
    speech = _("“{text}”").format(text=fact.text)
    return [Span(speech)] if fact.who is None else about(state, fact.who, speech)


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
