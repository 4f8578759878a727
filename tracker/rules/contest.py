"""Section 11: contests of raw strength."""

from tracker.fight.commands import Contest, Who
from tracker.fight.facts.deeds import ContestDecided, Contested
from tracker.fight.kinds import Terms
from tracker.rules.actions import take_action
from tracker.rules.rolls import rank_terms, roll_terms
from tracker.rules.step import Step, rule

HELPER_BONUS = 2


def team_score(best_total: int, members: int) -> int:
    """Return a team's score: its best total, and a bonus for each other member (11.3)."""
    return best_total + HELPER_BONUS * (members - 1)


def declare_contest(step: Step, command: Contest) -> dict[int, Terms]:
    """Do all of a contest that needs no dice, and return each participant's terms.

    The one whose turn it is pays an action if it takes part (11.3). The GM's modifier goes to the party named first
    (11.1).
    """
    step.record(Contested(command.parties))
    everyone = [who for party in command.parties for who in party]
    step.require_in_play(*everyone)
    if step.state.active is not None and step.state.active in everyone:
        take_action(step, step.state.active, "direct")
    state = step.state
    terms = {}
    for who in everyone:
        rank_bonus = rank_terms(state.rules, state[who].sheet.strength_rank)
        mod = command.mod if who in command.parties[0] else 0
        terms[who] = roll_terms(state, state[who], rank_bonus, "strength", mod)
    return terms


@rule
def contest(step: Step, command: Contest) -> None:
    """Roll everyone's strength. The party with the highest score wins, and a tie is a stalemate (11.3)."""
    terms = declare_contest(step, command)
    rolls = {who: step.roll(who, "strength", terms[who]) for who in terms}
    scores = []
    for party in command.parties:
        best_total = max(rolls[who].total for who in party)
        scores.append(team_score(best_total, len(party)))
    best_score = max(scores)
    winners: Who = ()
    if scores.count(best_score) == 1:
        winners = command.parties[scores.index(best_score)]
    for who, roll in rolls.items():
        step.judge(roll, who in winners)
    step.record(ContestDecided(tuple(scores), winners))
