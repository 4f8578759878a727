"""Find what the players' own have gained since the fight began. They can read all of it on their own sheets."""

from collections import Counter, defaultdict

from tracker.fight.facts import body, deeds, encounter
from tracker.fight.state import State
from tracker.text.language.labels import item_label, weapon_label, with_count
from tracker.text.players.view import PlayersView

# What is used up by these does not lessen what was gained.
_USES = (deeds.Threw, deeds.ProtocolUsed, body.Treated, encounter.AbilityUsed)


def _things(state: State, who: int) -> Counter[str]:
    """Count what one carries. An artifact is one thing, whatever its charges."""
    scenario = state.scenario
    sheet = state[who].sheet
    counts = state[who].items | dict.fromkeys(sheet.artifacts, 1)
    things = Counter(weapon_label(scenario, key) for key in sheet.weapons)
    for key, count in counts.items():
        things[item_label(scenario, key)] += count
    return things


def gains(view: PlayersView) -> dict[int, tuple[str, ...]]:
    """List the gains of each. What has only changed hands within the party is no gain."""
    own = [combatant.id for combatant in view.state.roster if combatant.sheet.player]
    changes: dict[int, Counter[str]] = defaultdict(Counter)
    for played in view.steps:
        before = played.before
        is_use = any(isinstance(fact, _USES) for fact in played.entry.facts)
        for who in own:
            if not before.started or who >= len(before.roster) or before[who] is played.after[who]:
                continue
            change = _things(played.after, who)
            change.subtract(_things(before, who))
            changes[who].update(+change if is_use else change)
    totals: Counter[str] = Counter()
    for change in changes.values():
        totals.update(change)
    gained = {}
    for who in own:
        new = [(thing, count) for thing, count in changes[who].items() if count > 0 and totals[thing] > 0]
        if new:
            gained[who] = tuple(with_count(view.words(thing), count) for thing, count in new)
    return gained
