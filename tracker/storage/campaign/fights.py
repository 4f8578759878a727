"""Read what a campaign's page says of a saved fight: its notes, its names, and whether it was carried over."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from tracker.errors import BadFile
from tracker.fight.facts.deeds import Complicated, Noted, Said
from tracker.fight.history import History
from tracker.fight.spelling import plain
from tracker.fight.state import Combatant, State
from tracker.storage.disk.files import stamp_of
from tracker.storage.saves.save_file import DamagedSave, Save, read_save
from tracker.text.render.spans import Paragraph

# What a fight can change, by a character's name and then by a key such as "wounds". What is empty is left out.
Belongings = dict[str, dict[str, object]]
# A rest can put these back as they were before the fight, and leave no trace in the party's file.
_RESTORED_KEYS = ("wounds", "ammo", "uses", "charges")


class FightDetails(NamedTuple):
    """The little that is kept in memory of each fight."""

    notes: tuple[str, ...] = ()
    # Everyone who was in it, with their aliases.
    names: tuple[str, ...] = ()
    # What else search looks in: speech, complications, and the notes of the scenario and its non-players.
    texts: tuple[str, ...] = ()
    # The plain names of the players who began it.
    players: tuple[str, ...] = ()
    before: Belongings = {}
    after: Belongings = {}
    fault: BadFile | None = None


def read_intact(path: Path) -> Save:
    """Read a save, or a damaged one up to the damage. Raises BadFile."""
    try:
        return read_save(path)
    except DamagedSave as damage:
        return damage.intact


def fight_recap(path: Path) -> list[Paragraph]:
    """Tell a fight in the present language, without its title. Raises BadFile."""
    from tracker.text.exports.recap import recap_lines

    _title, *lines = recap_lines([read_intact(path).history])
    return [Paragraph(spans) for spans in dropwhile(lambda spans: not spans, lines)]


def fight_details(path: Path) -> FightDetails:
    return _cached_details(path.absolute(), stamp_of(path))


@lru_cache(maxsize=4096)
def _cached_details(path: Path, _stamp: object) -> FightDetails:
    try:
        return _details_of(read_save(path).history)
    except DamagedSave as damage:
        return _details_of(damage.intact.history)._replace(fault=BadFile(damage.faults))
    except BadFile as error:
        return FightDetails(fault=error)


def _details_of(history: History) -> FightDetails:
    opening = history.opening
    state = history.state
    facts = [fact for step in history.steps for fact in step.entry.facts]
    everyone = [*opening.roster, *state.roster]
    names = [name for combatant in everyone for name in (combatant.name, combatant.sheet.alias)]
    texts: list[str | None] = [fact.text for fact in facts if isinstance(fact, Said | Complicated)]
    texts += (opening.scenario.notes or "").splitlines()
    texts += [combatant.sheet.notes for combatant in state.roster if not combatant.sheet.player]
    return FightDetails(
        notes=tuple(fact.text for fact in facts if isinstance(fact, Noted)),
        names=tuple(dict.fromkeys(filter(None, names))),
        texts=tuple(dict.fromkeys(filter(None, texts))),
        players=tuple(plain(combatant.name) for combatant in opening.roster if combatant.sheet.player),
        before=belongings(opening, opening.roster),
        after={plain(first.name): _belongings_of(state, state[first.id]) for first in opening.roster},
    )


def belongings(state: State, combatants: Iterable[Combatant]) -> Belongings:
    return {plain(combatant.name): _belongings_of(state, combatant) for combatant in combatants}


def _belongings_of(state: State, combatant: Combatant) -> dict[str, object]:
    if combatant.condition == "dead":
        # That is how the party's file has the dead.
        return {"away": True}
    artifacts = state.scenario.artifact
    values: dict[str, object] = {
        "away": combatant.away,
        "wounds": sorted(wound.severity for wound in combatant.wounds),
        "ammo": sum(combatant.shots_fired.values()),
        "uses": sum(combatant.times_used.values()),
        "charges": sum(count for key, count in combatant.items.items() if key in artifacts),
        "weapons": len(combatant.sheet.weapons),
        "armour": combatant.sheet.armour,
    }
    values |= {f"items.{key}": count for key, count in combatant.items.items() if key not in artifacts}
    return {key: value for key, value in values.items() if value}


def was_left_behind(fight: FightDetails, later: Belongings, may_have_rested: bool) -> bool:
    """Say whether the party, as it was `later`, shows nothing of what a fight did to it.

    If it `may_have_rested`, wounds and spent ammunition that are gone prove nothing.
    """
    is_anything_lost = False
    for name in later.keys() & fight.before.keys():
        before = fight.before[name]
        after = fight.after[name]
        for key in before.keys() | after.keys():
            if before.get(key) == after.get(key):
                continue
            value = later[name].get(key)
            can_be_restored = key in _RESTORED_KEYS
            if value == before.get(key):
                is_anything_lost = is_anything_lost or not (can_be_restored and may_have_rested)
            elif value == after.get(key) or can_be_restored:
                return False
    return is_anything_lost
