"""A fight as JSON and as plain text. The JSON's keys are a public contract."""

from collections import Counter
from typing import Any

from tracker.fight.agenda import CHOICE, Agenda, Pending, Question
from tracker.fight.facts.deeds import Rolled
from tracker.fight.history import History
from tracker.fight.state import Combatant, State
from tracker.messages import noun
from tracker.rules.rolls import standing_modifier
from tracker.rules.space import zones_in
from tracker.text.describe.combatants import alike_wounds, counted_wound, effect_text, field_text
from tracker.text.language.i18n import _
from tracker.text.language.labels import label, signed
from tracker.text.narration.questions import agenda_lines


def _combatant_json(state: State, one: Combatant) -> dict[str, Any]:
    return {
        "status": one.status,
        "actions": one.actions,
        "auxiliary": one.auxiliary,
        "modifier": standing_modifier(state.rules, one),
        "cover": one.cover,
        "wounds": [
            {"severity": wound.severity, "spot": wound.spot, "part": wound.part, "bleeding": wound.bleeding}
            for wound in one.wounds
        ],
        "effects": {effect.name: effect.turns for effect in one.effects},
        "holds": one.holds,
        "marks": one.marks,
        "items": one.items,
        "ammo": state.sheet_now(one).ammo,
        "abilities": {
            key: {"uses": state.uses_left(one, key), "cooldown": state.cooldown(one, key)}
            for key in state.abilities(one)
        },
        "readied": one.readied + one.readied_auxiliary,
        "initiative": one.initiative,
        "side": one.sheet.side,
        "zone": one.sheet.zone,
        "hidden": one.sheet.hidden,
        "owner": None if one.owner is None else state[one.owner].name,
    }


def _roll_json(state: State, roll: Rolled) -> dict[str, Any]:
    return {
        "by": None if roll.who is None else state[roll.who].name,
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
    die = {} if question.kind == CHOICE else {"sides": question.sides, "modifier": sum(question.terms.values())}
    return {"id": question.id, "who": question.name, "kind": question.kind, "needs": question.needs, **die}


def _agenda_json(state: State, agenda: Agenda) -> dict[str, Any]:
    def described(pending: Pending) -> dict[str, Any]:
        return {"attack_dice": pending.attack_dice, "asks": _question_json(pending.question)}

    first = _question_json(agenda.question)
    return {
        "waiting": first and {**first, "attack_dice": agenda.waiting[0].attack_dice},
        "queued": len(agenda.queue),
        "queue": list(map(described, agenda.queue)),
        "planned": Counter(state[plan.who].name for plan in agenda.plans if plan.who < len(state.roster)),
    }


def fight_json(history: History, steps: int | None = None) -> dict[str, Any]:
    agenda = history.agenda if steps is None else Agenda()
    steps = len(history.steps) if steps is None else steps
    state = history.state_after(steps)
    facts = history.steps[steps - 1].entry.facts if steps else ()
    return {
        "title": state.scenario.title,
        "round": state.round,
        "active": None if state.active is None else state[state.active].name,
        "order": [one.name for one in state.lineup()],
        "steps": steps,
        "ended": state.ended,
        "fields": {kind: {"strength": field.strength, "rounds": field.rounds} for kind, field in state.fields.items()},
        "zones": {
            zone: {"effects": state.air.get(zone, {}), "next_to": getattr(state.scenario.zone.get(zone), "next_to", ())}
            for zone in zones_in(state)
        },
        "events": list(state.fired),
        "combatants": {one.name: _combatant_json(state, one) for one in state.everyone()},
        "rolls": [_roll_json(state, fact) for fact in facts if isinstance(fact, Rolled)],
        **_agenda_json(state, agenda),
        "refused": None,
    }


def _combatant_line(state: State, one: Combatant) -> str:
    modifier = standing_modifier(state.rules, one)
    details = [
        _("actions left: {count}").format(count=one.actions) if one.standing else label(one.status),
        *(counted_wound(*each) for each in alike_wounds(one.wounds)),
        *(effect_text(state.scenario, effect) for effect in one.effects),
        *(_("holding back {reflex}").format(reflex=noun(label(reflex))) for reflex in one.holds),
        *map(label, one.marks),
        *([label(one.cover)] if one.in_cover else []),
        *([_("all rolls {modifier}").format(modifier=signed(modifier))] if modifier else []),
    ]
    initiative = "" if one.initiative is None else one.initiative
    return f"{'▶' if one.id == state.active else ' '} {initiative:>3} {one.name}: {'; '.join(details)}"


def fight_text(state: State, agenda: Agenda | None = None) -> str:
    phase = _("Round {round}").format(round=state.round) if state.started else _("not started")
    heading = [state.scenario.title, phase, *([_("over")] if state.ended else [])]
    heading += [field_text(kind, field) for kind, field in state.fields.items()]
    everyone = [*state.lineup(), *(one for one in state.everyone() if one.away)]
    lines = [" · ".join(heading), *(_combatant_line(state, one) for one in everyone)]
    return "\n".join([*lines, *agenda_lines(state, agenda or Agenda())])
