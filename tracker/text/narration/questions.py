"""What a waiting command asks, in words."""

from tracker.dice import Called
from tracker.fight.agenda import CHOICE, Agenda, Pending, Planned, Question
from tracker.fight.commands import Attack
from tracker.fight.scenario import Scenario
from tracker.fight.state import State
from tracker.text.language.i18n import _
from tracker.text.language.labels import label, signed
from tracker.text.narration.deeds import roll_label


def question_text(question: Question, scenario: Scenario | None = None) -> str:
    """“Boris, dodge: d20 +2, needs 18”. With the scenario, a condition goes by its name and not its key."""
    name = question.name
    if question.kind == CHOICE:
        return _("{name}: which defence?").format(name=name)
    text = f"{name}, {roll_label(question.kind, question.how, scenario)}: d{question.sides}"
    modifier = sum(question.terms.values())
    if modifier:
        text += f"\u00a0{signed(modifier)}"
    if question.needs is None:
        return text
    return f"{text}, " + _("needs\u00a0{number}").format(number=question.needs)


def attack_rolls(now: State, attack: Attack) -> int:
    is_one_roll = (attack.rolls or now.rules.multiple_rolls) == "once"
    if attack.aim:
        return 2
    return 1 if is_one_roll else attack.strikes


def ordinal_text(state: State, pending: Pending) -> str:
    """“2 of 3”, where an attack asks the same thing several times. Nobody knows yet how many strikes will hit."""
    attack = pending.command
    question = pending.question
    if not isinstance(attack, Attack) or question is None:
        return ""
    alike = sum((each.die.who, each.die.kind) == (question.who, question.kind) for each in pending.answered)
    # The dice that came with the line or the choice are not among the answers, and may be for any roll.
    given = attack.given.in_order or attack.given.by_roller.get(question.who)
    is_counted = not (given or pending.offered) and not any(
        each.dice for each in pending.replies if each.who == question.who
    )
    if is_counted and question.kind == "damage" and alike:
        return _("hit {number}").format(number=alike + 1)
    count = attack_rolls(state, attack)
    if is_counted and question.kind in ("attack", "defence", "counter") and alike < count > 1:
        return _("{number} of {count}").format(number=alike + 1, count=count)
    return ""


def name_in(state: State, who: int | None) -> str:
    """One who joins in the queue is not on the roster yet."""
    if who is not None and who < len(state.roster):
        return state[who].name
    return "?"


def command_text(pending: Pending) -> str:
    """With whose it is, unless its question says so."""
    is_named = not pending.doer or (pending.question is not None and pending.question.name == pending.doer)
    if is_named:
        return pending.line
    return f"{pending.doer}: {pending.line}"


def _called_text(called: Called | None) -> str:
    if called is None:
        return "?"
    return "=" * called.is_total + str(called.number)


def known_texts(state: State, pending: Pending) -> list[str]:
    """What has been rolled and answered: “attack dice 5”, “Boris: dodge 15”."""
    answers: dict[int | None, list[str]] = {}
    for reply in pending.replies:
        dice = map(_called_text, reply.dice)
        choice = _("the sheet's defence") if reply.defence is None else label(reply.defence.kind)
        answers[reply.who] = [" ".join([choice, *dice])]
    chose = set(answers)
    for die in (each.die for each in pending.answered):
        if die.who in chose and die.kind in ("defence", "counter"):
            answers[die.who][0] += f" {die.face}"
        else:
            answers.setdefault(die.who, []).append(f"{roll_label(die.kind, None)} {die.face}")
    for offered in pending.offered:
        answers.setdefault(offered.who, []).append(f"{roll_label(offered.kind, None)} {_called_text(offered.called)}")
    rolled = [_("attack dice {dice}").format(dice=" ".join(map(str, pending.attack_dice)))]
    return [
        *(rolled if pending.attack_dice else []),
        *(f"{name_in(state, who)}: {', '.join(texts)}" for who, texts in answers.items()),
    ]


def agenda_lines(state: State, agenda: Agenda) -> list[str]:
    """Each command that waits, with what is known of it and what it asks; then each plan."""
    lines: list[str] = []
    for pending in agenda.waiting:
        command = (_("Queued: {command}") if lines else _("Waiting: {command}")).format(command=command_text(pending))
        question = [question_text(pending.question, state.scenario)] if pending.question else []
        lines.append(" · ".join([command, *known_texts(state, pending), *question]))
    return lines + [_("{name} plans: ").format(name=name_in(state, plan.who)) + plan.line for plan in agenda.plans]


def kept_text(state: State, plan: Planned) -> str:
    text = _("Out of turn, so kept as {name}'s plan: {command}")
    return text.format(name=state[plan.who].noun, command=plan.line)
