"""Put the commands that wait, and their questions, into words."""

from msgspec.structs import replace

from tracker.dice import Called
from tracker.fight.agenda import CHOICE, REACTION, Agenda, Pending, Planned, Question
from tracker.fight.commands import Attack, Decision, innermost
from tracker.fight.scenario import Scenario
from tracker.fight.state import State
from tracker.text.language.i18n import _, ngettext
from tracker.text.language.labels import label, signed
from tracker.text.narration.deeds import roll_label


def asked_noun(state: State, question: Question) -> str:
    """Name the one who is asked, with its sheet's gender and forms. One who has yet to join has only a name."""
    if question.who < len(state.roster) and state[question.who].name == question.name:
        return state[question.who].noun
    return question.name


def question_text(question: Question, scenario: Scenario | None = None) -> str:
    """Write a question: “Boris, dodge: d20 +2, needs 18”. With the scenario, a condition goes by name, not by key."""
    name = question.name
    if question.kind == CHOICE:
        return _("{name}: which defence?").format(name=name)
    if question.kind == REACTION:
        return _("{name}: {reaction}, yes or no?").format(name=name, reaction=roll_label(REACTION, question.how))
    text = f"{name}, {roll_label(question.kind, question.how, scenario)}: d{question.sides}"
    modifier = sum(question.terms.values())
    if modifier:
        text += f"\u00a0{signed(modifier)}"
    if question.needs is None:
        return text
    return f"{text}, " + _("needs\u00a0{number}").format(number=question.needs)


def volley_text(attacks: int, strikes: int) -> str:
    """Sum up what a volley aims at one player: “3 attacks, 5 strikes”."""
    text = ngettext("{count} attack", "{count} attacks", attacks).format(count=attacks)
    if strikes == attacks:
        return text
    return f"{text}, " + ngettext("{count} strike", "{count} strikes", strikes).format(count=strikes)


def attack_rolls(state: State, attack: Attack) -> int:
    """Count the attack rolls that an attack takes."""
    if attack.aim:
        return 2
    if (attack.rolls or state.rules.multiple_rolls) == "once":
        return 1
    return attack.strikes


def ordinal_text(state: State, pending: Pending) -> str:
    """Say which roll this is, where an attack asks the same thing several times: “2 of 3”, “hit 2”."""
    attack = innermost(pending.command)
    question = pending.question
    if not isinstance(attack, Attack) or question is None or question.is_follow_up:
        return ""
    # The dice that came with the line or the choice are not among the answers, and may be for any roll.
    if attack.given.in_order or attack.given.by_roller.get(question.who) or pending.offered:
        return ""
    if any(reply.dice for reply in pending.replies if reply.who == question.who):
        return ""
    earlier = sum(answer.die.who == question.who and answer.die.kind == question.kind for answer in pending.answered)
    if question.kind == "damage" and earlier:
        # Nobody knows yet how many strikes will hit.
        return _("hit {number}").format(number=earlier + 1)
    count = attack_rolls(state, attack)
    if attack.aim and question.kind == "attack" and earlier < count:
        return _("2 of 2, for the spot") if earlier else _("1 of 2, to hit")
    if question.kind in ("attack", "defence", "counter") and count > 1 and earlier < count:
        return _("{number} of {count}").format(number=earlier + 1, count=count)
    return ""


def name_or_unknown(state: State, who: int | None) -> str:
    """Return a combatant's name, or “?” for one who joins in the queue and is not on the roster yet."""
    if who is not None and who < len(state.roster):
        return state[who].noun
    return "?"


def command_text(pending: Pending) -> str:
    """Return a waiting command's line, after the name of whose it is, unless its question gives that name."""
    is_named = not pending.doer or (pending.question is not None and pending.question.name == pending.doer)
    if is_named:
        return pending.line
    return f"{pending.doer}: {pending.line}"


def called_text(called: Called | None) -> str:
    if called is None:
        return "?"
    if called.is_total:
        return f"={called.number}"
    return str(called.number)


def decision_text(decision: Decision) -> str:
    if decision.defence is not None:
        return label(decision.defence.kind)
    return _("reacts") if decision.reacts else _("does not react")


def answers_so_far(state: State, pending: Pending) -> list[str]:
    """List what has been rolled and answered so far: “attack dice 5”, “Boris: dodge 15”."""
    texts = []
    if pending.attack_dice:
        texts.append(_("attack dice {dice}").format(dice=" ".join(map(str, pending.attack_dice))))
    for who, answers in _answers_by_combatant(pending).items():
        texts.append(f"{name_or_unknown(state, who)}: {', '.join(answers)}")
    return texts


def _answers_by_combatant(pending: Pending) -> dict[int | None, list[str]]:
    answers: dict[int | None, list[str]] = {}
    for reply in pending.replies:
        if reply.defence is None:
            choice = _("the sheet's defence")
        else:
            choice = label(reply.defence.kind)
        answers[reply.who] = [" ".join([choice, *map(called_text, reply.dice)])]
    chose_defence = set(answers)
    for answer in pending.answered:
        die = answer.die
        if die.who in chose_defence and die.kind in ("defence", "counter"):
            answers[die.who][0] += f" {die.face}"
        else:
            answers.setdefault(die.who, []).append(f"{roll_label(die.kind, None)} {die.face}")
    for chosen in pending.chosen:
        words = [decision_text(chosen.decision), *map(called_text, chosen.dice)]
        answers.setdefault(chosen.decision.who, []).append(" ".join(words))
    for offered in pending.offered:
        answers.setdefault(offered.who, []).append(f"{roll_label(offered.kind, None)} {called_text(offered.called)}")
    return answers


def agenda_lines(state: State, agenda: Agenda) -> list[str]:
    """List each command that waits, with what is known of it and what it asks, and then each plan."""
    lines: list[str] = []
    for pending in agenda.waiting:
        template = _("Queued: {command}") if lines else _("Waiting: {command}")
        parts = [template.format(command=command_text(pending)), *answers_so_far(state, pending)]
        if pending.question:
            question = replace(pending.question, name=asked_noun(state, pending.question))
            parts.append(question_text(question, state.scenario))
        lines.append(" · ".join(parts))
    for plan in agenda.plans:
        lines.append(_("{name} plans: ").format(name=name_or_unknown(state, plan.who)) + plan.line)
    return lines


def kept_as_plan_text(state: State, plan: Planned) -> str:
    """Say that a command given out of turn was kept as a plan."""
    text = _("Out of turn, so kept as {name}'s plan: {command}")
    return text.format(name=state[plan.who].noun, command=plan.line)
