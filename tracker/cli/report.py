"""Describe a fight as JSON and as plain text. The JSON's keys are a public contract."""

from collections import Counter
from typing import Any

from tracker.fight.agenda import Agenda, Question
from tracker.fight.facts.deeds import Rolled
from tracker.fight.history import History
from tracker.fight.state import Combatant, State
from tracker.messages import noun
from tracker.rules.rolls import standing_modifier
from tracker.rules.triggers import winning_side
from tracker.rules.zones import zones_in
from tracker.text.describe.combatants import alike_wounds, counted_wound, effect_text, field_text
from tracker.text.describe.goals import goal_lines, victory_text
from tracker.text.language.i18n import _
from tracker.text.language.labels import label, signed
from tracker.text.narration.questions import agenda_lines


def _name_or_none(state: State, who: int | None) -> str | None:
    return None if who is None else state[who].name


def _combatant_json(state: State, combatant: Combatant) -> dict[str, Any]:
    return {
        "status": combatant.status,
        "actions": combatant.actions,
        "auxiliary": combatant.auxiliary,
        "modifier": standing_modifier(state.rules, combatant),
        "cover": combatant.cover,
        "wounds": [
            {"severity": wound.severity, "spot": wound.spot, "part": wound.part, "bleeding": wound.bleeding}
            for wound in combatant.wounds
        ],
        "effects": {effect.name: effect.turns for effect in combatant.effects},
        "holds": combatant.holds,
        "marks": combatant.marks,
        "items": combatant.items,
        "ammo": state.sheet_now(combatant).ammo,
        "abilities": {
            key: {"uses": state.uses_left(combatant, key), "cooldown": state.cooldown(combatant, key)}
            for key in state.abilities(combatant)
        },
        "readied": combatant.readied + combatant.readied_auxiliary,
        "initiative": combatant.initiative,
        "phase": combatant.phase,
        "side": combatant.sheet.side,
        "zone": combatant.sheet.zone,
        "hidden": combatant.sheet.hidden,
        "owner": _name_or_none(state, combatant.owner),
    }


def _roll_json(state: State, roll: Rolled) -> dict[str, Any]:
    return {
        "by": _name_or_none(state, roll.who),
        "kind": roll.kind,
        "die": roll.die,
        "total": roll.total,
        "success": roll.success,
        "critical": roll.critical,
        "terms": roll.terms,
    }


def _question_json(question: Question | None) -> dict[str, Any] | None:
    if question is None:
        return None
    described = {"id": question.id, "who": question.name, "kind": question.kind, "needs": question.needs}
    if question.ability is not None:
        described["ability"] = question.ability
    if question.is_die:
        described["sides"] = question.sides
        described["modifier"] = sum(question.terms.values())
    return described


def _agenda_json(state: State, agenda: Agenda) -> dict[str, Any]:
    waiting = _question_json(agenda.question)
    if waiting is not None:
        waiting["attack_dice"] = agenda.waiting[0].attack_dice
    queue = [{"attack_dice": pending.attack_dice, "asks": _question_json(pending.question)} for pending in agenda.queue]
    return {
        "waiting": waiting,
        "queued": len(queue),
        "queue": queue,
        "planned": Counter(state[plan.who].name for plan in agenda.plans if plan.who < len(state.roster)),
    }


def fight_json(history: History, steps: int | None = None) -> dict[str, Any]:
    """Describe the fight now, or after so many commands. An earlier moment has no agenda."""
    agenda = Agenda()
    if steps is None:
        agenda = history.agenda
        steps = len(history.steps)
    state = history.state_after(steps)
    facts = history.steps[steps - 1].entry.facts if steps else ()
    return {
        "title": state.scenario.title,
        "round": state.round,
        "active": _name_or_none(state, state.active),
        "order": [combatant.name for combatant in state.lineup()],
        "steps": steps,
        "ended": state.ended,
        "winner": winning_side(state),
        "goal": state.won_by,
        "fields": {kind: {"strength": field.strength, "rounds": field.rounds} for kind, field in state.fields.items()},
        "zones": {
            zone: {"effects": state.air.get(zone, {}), "next_to": getattr(state.scenario.zone.get(zone), "next_to", ())}
            for zone in zones_in(state)
        },
        "events": list(state.fired),
        "combatants": {combatant.name: _combatant_json(state, combatant) for combatant in state.everyone()},
        "rolls": [_roll_json(state, fact) for fact in facts if isinstance(fact, Rolled)],
        **_agenda_json(state, agenda),
        "refused": None,
    }


def _combatant_line(state: State, combatant: Combatant) -> str:
    if combatant.standing:
        details = [_("actions left: {count}").format(count=combatant.actions)]
    else:
        details = [label(combatant.status)]
    details += [counted_wound(*alike) for alike in alike_wounds(combatant.wounds)]
    details += [effect_text(state.scenario, effect) for effect in combatant.effects]
    details += [_("holding back {reflex}").format(reflex=noun(label(reflex))) for reflex in combatant.holds]
    details += map(label, combatant.marks)
    if combatant.in_cover:
        details.append(label(combatant.cover))
    modifier = standing_modifier(state.rules, combatant)
    if modifier:
        details.append(_("all rolls {modifier}").format(modifier=signed(modifier)))
    marker = "▶" if combatant.id == state.active else " "
    initiative = "" if combatant.initiative is None else combatant.initiative
    return f"{marker} {initiative:>3} {combatant.name}: {'; '.join(details)}"


def fight_text(state: State, agenda: Agenda | None = None) -> str:
    """Describe the fight in a heading, a line for each combatant, and what waits."""
    heading = [state.scenario.title]
    if state.started:
        heading.append(_("Round {round}").format(round=state.round))
    else:
        heading.append(_("not started"))
    if state.ended:
        heading.append(_("over"))
    heading += [field_text(kind, field) for kind, field in state.fields.items()]
    away = [combatant for combatant in state.everyone() if combatant.away]
    lines = [" · ".join(heading)]
    lines += [_combatant_line(state, combatant) for combatant in (*state.lineup(), *away)]
    if state.winner:
        lines.append(victory_text(state.winner, state.won_by))
    lines += [line.text for line in goal_lines(state)]
    lines += agenda_lines(state, agenda or Agenda())
    return "\n".join(lines)
