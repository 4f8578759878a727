"""Tell what was done and rolled."""

from tracker.fight.agenda import REACTION
from tracker.fight.facts import deeds
from tracker.fight.kinds import IMMUNE
from tracker.fight.objections import objection_text
from tracker.fight.scenario import Scenario
from tracker.fight.state import State
from tracker.messages import noun
from tracker.rules.zones import LONG_MOVE, zones_in
from tracker.text.describe.combatants import terms_text
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.labels import (
    KIND_ONLY_PREFIX,
    effect_label,
    item_label,
    item_noun,
    label,
    weapon_noun,
    weapon_use,
    with_count,
    zone_noun,
)
from tracker.text.language.quotes import without_outer_quotes
from tracker.text.language.translation import translated
from tracker.text.narration.base import LogLine, deed_line, list_names, list_nouns, record_about, sentence_about, tells
from tracker.text.render.spans import Span, Tone

# A roll's `how` begins with this, and ends with the effect's name, when it tries to shake that effect off.
SHAKING_OFF = "shake-off:"


def roll_label(kind: str, how: str | None, scenario: Scenario | None = None) -> str:
    """Name a roll: “attack”, “dodge”, “shaking off poison”. `how` narrows down its kind."""
    if kind == REACTION:
        return _("reaction “{ability}”").format(ability=how) if how else _("reaction")
    if how and how.startswith(SHAKING_OFF):
        key = how.removeprefix(SHAKING_OFF)
        effect = effect_label(scenario, key) if scenario else label(key)
        return _("shaking off {effect}").format(effect=noun(effect))
    if kind == "hold" and how:
        return _("holding back {reflex}").format(reflex=noun(label(how)))
    if how == "flashbang":
        # It wounds nobody, and only English can call that damage.
        return _("{damage}").format(damage=label(kind))
    if how and how != IMMUNE:
        return label(how)
    return label(kind)


def verdict_text(kind: str, how: str | None, success: bool) -> str:
    """Return the word for a roll's success or failure."""
    if kind == "attack":
        return _("hit") if success else _("miss")
    if kind == "resist" and not how:
        return _("resists") if success else _("succumbs")
    return label("success" if success else "failure")


def _number_text(number: int) -> str:
    """Write a number with a real minus sign."""
    return str(number).replace("-", "−")


@tells(deeds.Rolled)
def _rolled(fact: deeds.Rolled, state: State) -> LogLine:
    if fact.kind == "free":
        return None
    if fact.how == IMMUNE and fact.who is not None:
        return sentence_about(state, fact.who, _("{name}: immune"), "good")
    roller = "" if fact.who is None else f"{state[fact.who].name}: "
    die = "" if fact.sides == 20 else f"d{fact.sides} "
    spans = [
        Span(f"{roller}{roll_label(fact.kind, fact.how, state.scenario)} {die}", "dim"),
        Span(str(fact.die), "strong"),
    ]
    if fact.terms:
        spans += [
            Span(f" {terms_text(state.scenario, fact.terms)} ", "dim"),
            Span(f"=\u00a0{_number_text(fact.total)}", "strong"),
        ]
    if fact.needs is not None:
        spans.append(Span(", " + _("needs\u00a0{number}").format(number=_number_text(fact.needs)), "dim"))
    if fact.critical:
        spans += [Span(": ", "dim"), Span(_("CRITICAL FAILURE"), "bad")]
    elif fact.success is not None:
        verdict = verdict_text(fact.kind, fact.how, fact.success)
        spans += [Span(": ", "dim"), Span(verdict, "good" if fact.success else "warn")]
    return spans


def spot_roll_line(first: deeds.Rolled, second: deeds.Rolled, state: State) -> LogLine:
    """Tell the second roll of an aimed attack, which decides only the spot (5.8)."""
    spans = _rolled(second, state)
    if not spans or second.critical or second.success is None:
        return spans
    verdict = _("hits the spot") if second.success else _("misses the spot")
    spans[-1] = spans[-1]._replace(text=verdict)
    if second.success and first.success is False:
        spans.append(Span(" " + _("(no use, since the first roll missed)"), "dim"))
    return spans


@tells(deeds.Forced)
def _forced(fact: deeds.Forced, state: State) -> LogLine:
    reason = translated(objection_text(state, fact.code, fact.who, fact.thing))
    return [Span(_("Forced by the GM: {reason}").format(reason=reason), "warn")]


@tells(deeds.ActionsSet)
def _actions_set(fact: deeds.ActionsSet, state: State) -> LogLine:
    if not fact.by_hand:
        return None
    return sentence_about(state, fact.who, _("{name}: actions left: {count}"), count=fact.actions)


def _weapon_sentence(state: State, who: int, template: str, key: str, tone: Tone) -> list[Span]:
    weapon = weapon_noun(state.scenario, key)
    return sentence_about(state, who, template, tone, weapon=weapon, way=weapon_use(state.scenario, key))


@tells(deeds.Attacked, "deed")
def _attacked(fact: deeds.Attacked, state: State) -> LogLine:
    weapon = weapon_noun(state.scenario, fact.weapon)
    spot = noun(fact.aim or "")
    manner = [with_count(weapon, fact.strikes)]
    if fact.aim:
        manner.append(_("aimed: {spot}").format(spot=spot))
    if fact.flank:
        manner.append(_("from the flank"))
    return deed_line(
        _("{name} attacks {targets} ({manner})"),
        name=state[fact.who].noun,
        targets=list_names(state, fact.targets),
        manner=", ".join(filter(None, manner)),
        way=weapon_use(state.scenario, fact.weapon),
        weapon=weapon,
        strikes=fact.strikes,
        flank=fact.flank,
        aimed=bool(fact.aim),
        spot=spot,
    )


@tells(deeds.Countered)
def _countered(fact: deeds.Countered, state: State) -> LogLine:
    if fact.success:
        return _weapon_sentence(state, fact.who, _("{name}: the counter lands ({weapon})"), fact.weapon, "good")
    return _weapon_sentence(state, fact.who, _("{name}: the counter fails ({weapon})"), fact.weapon, "warn")


def _blast_line(template: str, fact: deeds.Threw | deeds.Exploded, state: State, name: str = "") -> LogLine:
    scenario = state.scenario
    if fact.grenade == f"{KIND_ONLY_PREFIX}cloud":
        # One cannot throw “a cloud”, which is all that the players know of it.
        thrown = noun(_("grenade"))
    else:
        thrown = item_noun(scenario, fact.grenade)
    return deed_line(
        template,
        name=name,
        targets=list_names(state, fact.targets),
        zones=list_nouns(zone_noun(scenario, zone) for zone in fact.zones),
        grenade=item_label(scenario, fact.grenade),
        what=thrown,
    )


@tells(deeds.Threw, "deed")
def _threw(fact: deeds.Threw, state: State) -> LogLine:
    # A cloud is never thrown at anyone, even if the players cannot tell which zone it fills.
    is_cloud = state.scenario.grenade[fact.grenade].kind == "cloud"
    if fact.zones:
        text = _("{name} throws a grenade into {zones} ({grenade})")
    elif fact.targets and not is_cloud:
        text = _("{name} throws a grenade at {targets} ({grenade})")
    else:
        text = _("{name} throws a grenade ({grenade})")
    return _blast_line(text, fact, state, state[fact.who].noun)


@tells(deeds.Exploded, "deed")
def _exploded(fact: deeds.Exploded, state: State) -> LogLine:
    if fact.zones:
        return _blast_line(_("A cloud bursts in {zones} ({grenade})"), fact, state)
    return _blast_line(_("A blast catches {targets} ({grenade})"), fact, state)


@tells(deeds.Endangered, "deed")
def _endangered(fact: deeds.Endangered, state: State) -> LogLine:
    text = _("Damage to {targets} (lethality {lethality})")
    return deed_line(text, targets=list_names(state, fact.targets), lethality=fact.lethality)


@tells(deeds.Sheltered)
def _sheltered(fact: deeds.Sheltered, state: State) -> LogLine:
    return sentence_about(state, fact.who, _("{name}: safe in cover"), "good")


@tells(deeds.HitPrecisely)
def _hit_precisely(fact: deeds.HitPrecisely, state: State) -> LogLine:
    return sentence_about(state, fact.who, _("{name}: hit on the very spot: {spot}"), "warn", spot=noun(fact.spot))


@tells(deeds.Moved, "deed")
def _moved(fact: deeds.Moved, state: State) -> LogLine:
    name = state[fact.who].noun
    distance = ""
    if fact.metres is not None:
        distance = " " + _("{metres:g} m").format(metres=fact.metres)
    if fact.zone is None:
        spans = deed_line(_("{name} moves{far}"), name=name, far=distance)
    else:
        zone = zone_noun(state.scenario, fact.zone)
        spans = deed_line(_("{name} moves{far} → {zone}"), name=name, far=distance, zone=zone)
        if fact.zone not in zones_in(state):
            spans.append(Span(f" ({_('a new zone')})", "warn"))
    return spans + _short_moves_warning(fact, state)


def _short_moves_warning(fact: deeds.Moved, state: State) -> list[Span]:
    """Warn when a turn's short moves add up to a long one. Each is free, and the GM decides how many to allow."""
    if fact.metres is None or fact.metres >= LONG_MOVE or not state.walked:
        return []
    short_moves = [(metres, is_crossing) for metres, is_crossing in fact.apply(state).walked if metres < LONG_MOVE]
    total_metres = sum(metres for metres, _is_crossing in short_moves)
    zones = sum(is_crossing for _metres, is_crossing in short_moves)
    if fact.who != state.active or (total_metres < LONG_MOVE and zones < 2):
        return []
    text = _("short moves this turn add up to {metres:g} m").format(metres=total_metres)
    if zones > 1:
        text += " " + ngettext("and {count} zone", "and {count} zones", zones).format(count=zones)
    return [Span(f" ({text})", "warn")]


@tells(deeds.CoverSet)
def _cover_set(fact: deeds.CoverSet, state: State) -> LogLine:
    if not fact.in_cover:
        text = _("{name}: out of cover")
    elif state[fact.who].fired:
        text = _("{name}: in cover, but exposed until its turn")
    else:
        text = _("{name}: in cover")
    return sentence_about(state, fact.who, text)


@tells(deeds.Acted, "deed")
def _acted(fact: deeds.Acted, state: State) -> LogLine:
    return [Span(f"{state[fact.who].name}: {fact.text}", "strong")]


@tells(deeds.StuntTried, "deed")
def _stunt_tried(fact: deeds.StuntTried, state: State) -> LogLine:
    return deed_line(_("{name} tries a stunt: {text}"), name=state[fact.who].noun, text=fact.text)


@tells(deeds.Readied, "deed")
def _readied(fact: deeds.Readied, state: State) -> LogLine:
    return deed_line(_("{name} readies an action"), name=state[fact.who].noun)


@tells(deeds.Reloaded, "deed")
def _reloaded(fact: deeds.Reloaded, state: State) -> LogLine:
    weapon = weapon_noun(state.scenario, fact.weapon)
    way = weapon_use(state.scenario, fact.weapon)
    if way.startswith("veiled"):
        return deed_line(_("{name} reloads a weapon"), name=state[fact.who].noun)
    return deed_line(_("{name} reloads ({weapon})"), name=state[fact.who].noun, weapon=weapon, way=way)


@tells(deeds.AmmoSet)
def _ammo_set(fact: deeds.AmmoSet, state: State) -> LogLine:
    is_empty = fact.shots_fired >= (state.scenario.weapon[fact.weapon].ammo or 0)
    if not is_empty:
        return None
    return _weapon_sentence(state, fact.who, _("{name}: out of ammunition ({weapon})"), fact.weapon, "warn")


@tells(deeds.ItemsSet)
def _items_set(fact: deeds.ItemsSet, state: State) -> LogLine:
    if not fact.by_hand:
        return None
    items = ", ".join(f"{item_label(state.scenario, key)} {count}" for key, count in fact.items.items())
    return sentence_about(state, fact.who, _("{name}: {items}"), items=items or "—")


@tells(deeds.Checked, "deed")
def _checked(fact: deeds.Checked, state: State) -> LogLine:
    targets = list_names(state, fact.targets)
    roll = ", ".join(label(word) for word in (fact.stat, fact.skill) if word)
    if fact.opponent is None:
        text = _("Check: {targets} ({roll})")
        opponent = None
    else:
        text = _("Check: {targets} ↔ {opponent} ({roll})")
        opponent = state[fact.opponent].noun
    return deed_line(text, targets=targets, opponent=opponent, roll=roll)


@tells(deeds.Contested, "deed")
def _contested(fact: deeds.Contested, state: State) -> LogLine:
    parties = [list_names(state, party) for party in fact.parties]
    rivals = list_names(state, (who for party in fact.parties[1:] for who in party))
    text = _("Contest of strength: {parties}")
    return deed_line(text, parties=" ↔ ".join(parties), first=parties[0], rivals=rivals)


@tells(deeds.ContestDecided)
def _contest_decided(fact: deeds.ContestDecided, state: State) -> LogLine:
    if fact.winners:
        spans = [Span(_("Won by {names}").format(names=list_names(state, fact.winners)), "good")]
    else:
        spans = [Span(_("A stalemate"), "warn")]
    if fact.scores:
        scores = " : ".join(map(_number_text, fact.scores))
        spans.append(Span(f" ({scores})", "dim"))
    return spans


@tells(deeds.ProtocolUsed, "deed")
def _protocol_used(fact: deeds.ProtocolUsed, state: State) -> LogLine:
    return deed_line(
        _("{name} runs the protocol {protocol} ({artifact})"),
        name=state[fact.who].noun,
        protocol=effect_label(state.scenario, fact.protocol),
        artifact=item_label(state.scenario, fact.artifact),
    )


@tells(deeds.Said, "deed")
def _said(fact: deeds.Said, state: State) -> LogLine:
    speech = _("“{text}”").format(text=without_outer_quotes(fact.text))
    if fact.who is None:
        return [Span(speech)]
    return record_about(state, fact.who, speech)


@tells(deeds.Noted, "deed")
def _noted(fact: deeds.Noted, _state: State) -> LogLine:
    return [Span(_("Note: "), "dim"), Span(fact.text)]


@tells(deeds.Complicated, "deed")
def _complicated(fact: deeds.Complicated, _state: State) -> LogLine:
    return [Span(_("Complication: "), "warn"), Span(fact.text)]


@tells(deeds.RolledFreely, "deed")
def _rolled_freely(fact: deeds.RolledFreely, _state: State) -> LogLine:
    faces = " ".join(map(_number_text, fact.faces))
    return [
        Span(_("Roll {formula}").format(formula=fact.formula)),
        Span(f": {faces} → ", "dim"),
        Span(_number_text(fact.total), "strong"),
    ]


@tells(deeds.DiceUnused)
def _dice_unused(fact: deeds.DiceUnused, _state: State) -> LogLine:
    return [Span(_("Dice left unused: {numbers}").format(numbers=" ".join(map(str, fact.numbers))), "warn")]
