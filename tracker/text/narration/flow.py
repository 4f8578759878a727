"""Telling time, the order and the roster."""

from msgspec.structs import asdict

from tracker.fight import schema
from tracker.fight.facts import flow as f
from tracker.fight.state import State
from tracker.text.describe.combatants import clock_text, field_text
from tracker.text.describe.definitions import value_text
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.labels import label, rounds_label, zone_noun
from tracker.text.language.translation import key_title
from tracker.text.narration.base import Told, about, deed, tells
from tracker.text.render.spans import Span, capital


@tells(f.RoundStarted, "heading")
def _round(fact: f.RoundStarted, _state: State) -> Told:
    clock = [Span(f" · {clock_text(fact.round - 1)}", "dim")] if fact.round > 1 else []
    return [Span("━━ " + _("Round {round}").format(round=fact.round), "accent"), *clock]


@tells(f.TurnStarted, "heading")
def _turn(fact: f.TurnStarted, state: State) -> Told:
    return [Span(f"▶ {state[fact.who].name}", "accent")]


@tells(f.NobodyStanding, "heading")
def _nobody(_fact: f.NobodyStanding, _state: State) -> Told:
    return [Span(_("Nobody is standing, so it is nobody's turn."), "warn")]


@tells(f.FightEnded, "heading")
def _ended(_fact: f.FightEnded, state: State) -> Told:
    return [Span("━━ " + _("The fight is over"), "accent"), Span(f" · {rounds_label(state.round)}", "dim")]


@tells(f.TimePassed, "deed")
def _time(fact: f.TimePassed, _state: State) -> Told:
    minutes, seconds = divmod(fact.seconds, 60)
    if seconds:
        time = ngettext("{count} second", "{count} seconds", fact.seconds).format(count=fact.seconds)
    else:
        time = ngettext("{count} minute", "{count} minutes", minutes).format(count=minutes)
    return [Span(_("Time passes: {time}").format(time=time), "strong")]


@tells(f.InitiativeSet)
def _initiative(fact: f.InitiativeSet, state: State) -> Told:
    if not fact.by_hand:
        return None
    return about(state, fact.who, f"{label('initiative')} {fact.initiative}")


@tells(f.Delayed, "deed")
def _delayed(fact: f.Delayed, state: State) -> Told:
    return deed(_("{name} delays until after {other}"), name=state[fact.who].noun, other=state[fact.after].noun)


@tells(f.Joined, "deed")
def _joined(fact: f.Joined, _state: State) -> Told:
    text = _("{name} waits to enter") if fact.combatant.away else _("{name} joins the fight")
    due = fact.combatant.sheet.arrives
    if due is not None:
        text = _("{name} is due in round {round}")
    return deed(text, name=fact.combatant.noun, round=due)


def _came_or_went(state: State, who: int, owner: int | None, alone: str, called: str) -> Told:
    text = alone if owner is None else called
    return deed(text, name=state[who].noun, owner=owner is not None and state[owner].noun)


@tells(f.Entered, "deed")
def _entered(fact: f.Entered, state: State) -> Told:
    sheet = state[fact.who].sheet
    if sheet.arrives and fact.summoned_by is None:
        text = _("{name} arrives → {zone}") if sheet.zone else _("{name} arrives")
        return deed(text, name=state[fact.who].noun, zone=zone_noun(state.scenario, sheet.zone or ""))
    return _came_or_went(state, fact.who, fact.summoned_by, _("{name} joins the fight"), _("{owner} summons {name}"))


@tells(f.Left, "deed")
def _left(fact: f.Left, state: State) -> Told:
    return _came_or_went(state, fact.who, fact.recalled_by, _("{name} leaves the fight"), _("{owner} recalls {name}"))


@tells(f.Removed, "deed")
def _removed(fact: f.Removed, state: State) -> Told:
    return deed(_("{name} is removed from the fight"), name=state[fact.who].noun)


@tells(f.Edited)
def _edited(fact: f.Edited, state: State) -> Told:
    one = state[fact.who]
    old = asdict(one.sheet) | {"owner": None if one.owner is None else state[one.owner].name}
    new = asdict(fact.sheet) | {"owner": None if fact.owner is None else state[fact.owner].name}
    changes = [
        f"{key_title(schema.SHEET.words, key)} {was}→ {value_text(value, reader)}"
        for key, value in new.items()
        if value != old[key] and key not in ("cover", "away", "marks", "grenades", "items", "templates")
        for reader in [schema.SHEET.keys[key][1]]
        for was in ["" if old[key] is None else f"{value_text(old[key], reader)} "]
    ]
    if not changes:
        return None
    return about(state, fact.who, "; ".join(changes))


@tells(f.FieldSet)
def _field(fact: f.FieldSet, state: State) -> Told:
    old = state.fields.get(fact.kind)
    if fact.field is None:
        return [Span(capital(_("{field}: gone").format(field=label(fact.kind))), "warn")]
    is_tick = old and old.strength == fact.field.strength and (old.rounds or 0) - 1 == fact.field.rounds
    if is_tick:
        return None
    return [Span(capital(field_text(fact.kind, fact.field)), "warn")]
