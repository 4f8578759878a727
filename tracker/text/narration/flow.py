"""Tell the passing of time, and changes to the turn order and the roster."""

from typing import Any

from msgspec.structs import asdict

from tracker.fight import schema
from tracker.fight.facts import flow
from tracker.fight.sheet import Sheet
from tracker.fight.state import State
from tracker.text.describe.combatants import clock_text, field_text
from tracker.text.describe.definitions import value_text
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.labels import label, rounds_label, zone_noun
from tracker.text.language.translation import key_title
from tracker.text.narration.base import LogLine, deed_line, record_about, tells
from tracker.text.render.spans import Span, capital

# The line for an edit leaves out changes to these keys of a sheet.
_UNTOLD_KEYS = ("cover", "away", "marks", "grenades", "items", "templates", "phase")


@tells(flow.RoundStarted, "heading")
def _round_started(fact: flow.RoundStarted, _state: State) -> LogLine:
    spans = [Span("━━ " + _("Round {round}").format(round=fact.round), "accent")]
    if fact.round > 1:
        spans.append(Span(f" · {clock_text(fact.round - 1)}", "dim"))
    return spans


@tells(flow.TurnStarted, "heading")
def _turn_started(fact: flow.TurnStarted, state: State) -> LogLine:
    combatant = state[fact.who]
    spans = [Span(f"▶ {combatant.name}", "accent")]
    if combatant.turns_taken:
        spans.append(Span(" · " + _("turn {number}").format(number=combatant.turns_taken + 1), "dim"))
    return spans


@tells(flow.NobodyStanding, "heading")
def _nobody_standing(_fact: flow.NobodyStanding, _state: State) -> LogLine:
    return [Span(_("Nobody is standing, so it is nobody's turn."), "warn")]


@tells(flow.FightEnded, "heading")
def _fight_ended(_fact: flow.FightEnded, state: State) -> LogLine:
    return [Span("━━ " + _("The fight is over"), "accent"), Span(f" · {rounds_label(state.round)}", "dim")]


@tells(flow.TimePassed, "deed")
def _time_passed(fact: flow.TimePassed, _state: State) -> LogLine:
    minutes, seconds = divmod(fact.seconds, 60)
    if seconds:
        time = ngettext("{count} second", "{count} seconds", fact.seconds).format(count=fact.seconds)
    else:
        time = ngettext("{count} minute", "{count} minutes", minutes).format(count=minutes)
    return [Span(_("Time passes: {time}").format(time=time), "strong")]


@tells(flow.InitiativeSet)
def _initiative_set(fact: flow.InitiativeSet, state: State) -> LogLine:
    if not fact.by_hand:
        return None
    return record_about(state, fact.who, f"{label('initiative')} {fact.initiative}")


@tells(flow.Delayed, "deed")
def _delayed(fact: flow.Delayed, state: State) -> LogLine:
    return deed_line(_("{name} delays until after {other}"), name=state[fact.who].noun, other=state[fact.after].noun)


@tells(flow.Joined, "deed")
def _joined(fact: flow.Joined, _state: State) -> LogLine:
    due_round = fact.combatant.sheet.arrives
    if due_round is not None:
        text = _("{name} is due in round {round}")
    elif fact.combatant.away:
        text = _("{name} waits to enter")
    else:
        text = _("{name} joins the fight")
    return deed_line(text, name=fact.combatant.noun, round=due_round)


@tells(flow.Entered, "deed")
def _entered(fact: flow.Entered, state: State) -> LogLine:
    sheet = state[fact.who].sheet
    if fact.summoned_by is not None:
        return _line_with_owner(state, fact.who, fact.summoned_by, _("{owner} summons {name}"))
    if not sheet.arrives:
        return _line_with_owner(state, fact.who, None, _("{name} joins the fight"))
    text = _("{name} arrives → {zone}") if sheet.zone else _("{name} arrives")
    return deed_line(text, name=state[fact.who].noun, zone=zone_noun(state.scenario, sheet.zone or ""))


@tells(flow.Left, "deed")
def _left(fact: flow.Left, state: State) -> LogLine:
    if fact.recalled_by is None:
        text = _("{name} leaves the fight")
    else:
        text = _("{owner} recalls {name}")
    return _line_with_owner(state, fact.who, fact.recalled_by, text)


def _line_with_owner(state: State, who: int, owner: int | None, template: str) -> LogLine:
    owner_noun = None if owner is None else state[owner].noun
    return deed_line(template, name=state[who].noun, owner=owner_noun)


@tells(flow.Removed, "deed")
def _removed(fact: flow.Removed, state: State) -> LogLine:
    return deed_line(_("{name} is removed from the fight"), name=state[fact.who].noun)


@tells(flow.Edited)
def _edited(fact: flow.Edited, state: State) -> LogLine:
    combatant = state[fact.who]
    old = _sheet_values(state, combatant.sheet, combatant.owner)
    new = _sheet_values(state, fact.sheet, fact.owner)
    changes = []
    for key, value in new.items():
        if value == old[key] or key in _UNTOLD_KEYS:
            continue
        if key == "hidden":
            changes.append(_("now out of the players' sight") if value else _("now in the players' sight"))
            continue
        reader = schema.SHEET.keys[key][1]
        change = key_title(schema.SHEET.words, key)
        if old[key] is not None:
            change += f" {value_text(old[key], reader, state.scenario)}"
        changes.append(f"{change} → {value_text(value, reader, state.scenario)}")
    if not changes:
        return None
    return record_about(state, fact.who, "; ".join(changes))


def _sheet_values(state: State, sheet: Sheet, owner: int | None) -> dict[str, Any]:
    """Return a sheet's fields by key, with the present name of the combatant's owner."""
    values = asdict(sheet)
    values["owner"] = None if owner is None else state[owner].name
    return values


@tells(flow.FieldSet)
def _field_set(fact: flow.FieldSet, state: State) -> LogLine:
    old = state.fields.get(fact.kind)
    if fact.field is None:
        return [Span(capital(_("{field}: gone").format(field=label(fact.kind))), "warn")]
    is_countdown = old and old.strength == fact.field.strength and (old.rounds or 0) - 1 == fact.field.rounds
    if is_countdown:
        return None
    return [Span(capital(field_text(fact.kind, fact.field)), "warn")]
