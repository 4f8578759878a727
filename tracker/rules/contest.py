"""Section 11: contests of raw strength."""

from tracker.fight.commands import Contest
from tracker.fight.facts.deeds import ContestDecided, Contested
from tracker.fight.kinds import Terms
from tracker.rules.actions import take_action
from tracker.rules.rolls import rank_terms, roll_terms
from tracker.rules.step import Step, rule

HELPER_BONUS = 2


def team_score(best_total: int, members: int) -> int:
    return best_total + HELPER_BONUS * (members - 1)


def declare_contest(step: Step, command: Contest) -> dict[int, Terms]:
    """Each participant's terms. The GM's modifier goes to the party named first."""
    step.record(Contested(command.parties))
    everyone = [who for party in command.parties for who in party]
    step.require_in_play(*everyone)
    if step.state.active is not None and step.state.active in everyone:
        take_action(step, step.state.active, "direct")
    state = step.state
    return {
        who: roll_terms(
            state,
            state[who],
            rank_terms(state.rules, state[who].sheet.strength_rank),
            "strength",
            command.mod if who in command.parties[0] else 0,
        )
        for who in everyone
    }


@rule
def contest(step: Step, command: Contest) -> None:
    terms = declare_contest(step, command)
    rolls = {who: step.roll(who, "strength", its_terms) for who, its_terms in terms.items()}
    scores = tuple(team_score(max(rolls[who].total for who in party), len(party)) for party in command.parties)
    winners = command.parties[scores.index(max(scores))] if scores.count(max(scores)) == 1 else ()
    for who, roll in rolls.items():
        step.judge(roll, who in winners)
    step.record(ContestDecided(scores, winners))
