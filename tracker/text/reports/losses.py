"""Say in a sentence or two why a side loses its simulated fights."""

from tracker.analysis.simulation.losses import Means, why_lost
from tracker.analysis.simulation.playout import Tally
from tracker.fight.scenario import Scenario
from tracker.fight.state import State
from tracker.text.describe.chances import percent
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label, condition_label, item_label, team_label, weapon_label
from tracker.text.render.spans import capital

# A smaller share of a team in panic is not named as a reason.
_NOTABLE_PANIC = 0.25


def _means_label(scenario: Scenario, means: Means) -> str:
    """Name what felled someone. What an event defines on the way is known only by its key."""
    if means.kind == "weapon" and means.key in scenario.weapon:
        return weapon_label(scenario, means.key)
    if means.kind == "ability" and means.key in scenario.ability:
        return ability_label(scenario, means.key)
    if means.kind == "grenade":
        return item_label(scenario, means.key)
    if means.kind == "condition":
        return condition_label(scenario, means.key)
    return means.key


def loss_text(state: State, tally: Tally, team: str) -> str | None:
    """Return None for a team that never loses."""
    why = why_lost(tally.losses, team)
    if why is None:
        return None
    sentences = []
    if why.goal:
        if why.goal_share == 1:
            text = _("Every loss is to the goal “{goal}”, most often in round {round}.")
        else:
            text = _("{share} of its losses are to the goal “{goal}”, most often in round {round}.")
        sentences.append(text.format(share=percent(why.goal_share), goal=why.goal, round=why.goal_round))
    clauses = []
    if why.panic_share >= _NOTABLE_PANIC:
        clauses.append(_("panic takes {share} of its fighters").format(share=percent(why.panic_share)))
    if why.means:
        if why.felled_by:
            text = _("{name} causes {share} of its losses, most often with {means} and in round {round}")
        else:
            text = _("hazards cause {share} of its losses, most often {means} and in round {round}")
        means = _means_label(state.scenario, why.means)
        clauses.append(text.format(name=why.felled_by, share=percent(why.share), means=means, round=why.round))
    if why.turns_defending >= 0.05:
        clauses.append(_("dodging and blocking cost it {turns:.1f} turns a fight").format(turns=why.turns_defending))
    if clauses:
        sentences.append(capital("; ".join(clauses)) + ".")
    if not sentences:
        return None
    return f"{team_label(team)}: {' '.join(sentences)}"
