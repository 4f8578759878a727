"""The turn panel's line of the reactions that the one whose turn it is may set off."""

from tracker.fight.state import Combatant, State
from tracker.rules.reactions import armed_reactions, reaction_targets
from tracker.rules.step import Provocation
from tracker.text.describe.definitions import when_text
from tracker.text.describe.names import folded_names
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label
from tracker.text.render.spans import Span
from tracker.ui.table.turn.reminders import Reminder

# With more than this, only their names are given. The sheets and the odds say the rest.
_MOST_IN_FULL = 2


def _may_answer(state: State, bearer: Combatant, key: str, actor: Combatant) -> bool:
    """Say whether a reaction would have a target if the actor set it off from where it stands, or by moving."""
    when = state.scenario.ability[key].when
    if when is None or when in ("enemy-enters", "enemy-leaves"):
        return True
    return bool(reaction_targets(state, Provocation(bearer.id, when, actor.id, chain=()), key))


def reaction_reminders(state: State, actor: Combatant) -> list[Reminder]:
    """List the enemies' reactions that are armed, as one reminder or none. Those who share one are named together."""
    bearers: dict[str, list[str]] = {}
    for other in state.lineup():
        if state.team(other) != state.team(actor):
            for key in armed_reactions(state, other):
                if _may_answer(state, other, key, actor):
                    bearers.setdefault(key, []).append(other.name)
    if not bearers or not actor.standing:
        return []
    full = []
    short = []
    for key, names in bearers.items():
        name = ability_label(state.scenario, key)
        full.append(f"{name} {when_text(state.scenario.ability[key])} ({folded_names(names, most=2)})")
        short.append(name)
    heading = Span(_("Reactions:") + " ", "warn")
    if len(bearers) > _MOST_IN_FULL:
        full = [", ".join(short)]
    return [Reminder([heading, Span("; ".join(full))], [heading, Span(", ".join(short))])]
