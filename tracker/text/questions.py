"""What a waiting command asks, in words."""

from tracker.fight.agenda import CHOICE, Agenda, Question
from tracker.fight.scenario import Scenario
from tracker.text.i18n import _
from tracker.text.labels import signed
from tracker.text.narration.deeds import roll_label


def question_text(question: Question, scenario: Scenario | None = None) -> str:
    """“Boris, dodge: d20 +2, needs 18”. With the scenario, a condition goes by its name and not its key."""
    name = question.name
    if question.kind == CHOICE:
        return _("{name}: which defence?").format(name=name)
    text = f"{name}, {roll_label(question.kind, question.how, scenario)}: d{question.sides}"
    if modifier := sum(question.terms.values()):
        text += f"\u00a0{signed(modifier)}"
    return text if question.needs is None else f"{text}, " + _("needs\u00a0{number}").format(number=question.needs)


def waiting_lines(agenda: Agenda, scenario: Scenario | None = None) -> list[str]:
    """Each command that waits, with its attack dice and what it asks."""
    lines: list[str] = []
    for pending in agenda.waiting:
        parts = [(_("Queued: {command}") if lines else _("Waiting: {command}")).format(command=pending.line)]
        if pending.attack_dice:
            parts.append(_("attack dice {dice}").format(dice=" ".join(map(str, pending.attack_dice))))
        lines.append(" · ".join([*parts, *([question_text(pending.question, scenario)] if pending.question else [])]))
    return lines
