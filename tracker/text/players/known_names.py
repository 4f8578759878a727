"""Whom the players have met and under what label, and who is kept from them, after each command."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tracker.fight.commands import Add, Edit
from tracker.fight.facts import flow
from tracker.fight.history import History, Played
from tracker.fight.scenario import EventLine
from tracker.fight.state import Combatant, State
from tracker.text.players.copy_numbers import Guise, guise_of, new_labels, stem_and_number
from tracker.text.players.name_mask import Naming

CHANGES_WHO_IS_SEEN = (flow.Joined, flow.Entered, flow.Edited, flow.Left, flow.Removed)
# A name with the forms that its sheet gives.
Name = tuple[str, tuple[str, ...]]


class Known(NamedTuple):
    labels: dict[Guise, str]
    # By id, every name that it has had, the present one last.
    names: tuple[tuple[Name, ...], ...]
    hidden: frozenset[int]
    aliases: dict[int, str]
    # Of those who are not in this fight: a sheet still speaks of them, or an event has yet to add them in secret.
    secret_names: frozenset[str] = frozenset()

    def label(self, guise: Guise) -> str:
        """One who has not been met has no number yet."""
        return self.labels.get(guise) or stem_and_number(guise[1])[0]

    def secrets(self) -> dict[int, tuple[tuple[Name, ...], str | None]]:
        """The names of each who is hidden or aliased, with its label if it is in sight."""
        labels: dict[int, str | None] = {who: self.label((who, alias)) for who, alias in self.aliases.items()}
        return {who: (self.names[who], label) for who, label in (labels | dict.fromkeys(self.hidden)).items()}

    def namings(self, now: "Known") -> Iterator[Naming]:
        """What is secret now is withheld from the past too, since the GM may have marked it late."""
        secrets = self.secrets()
        for who, (names, label) in now.secrets().items():
            secrets[who] = names, label and secrets.get(who, (names, label))[1]
        for names, label in secrets.values():
            yield from (Naming(name, forms, label, True) for name, forms in names)
        yield from (Naming(name, (), None, True) for name in sorted(now.secret_names))
        for who, (*_former, (name, forms)) in enumerate(self.names):
            if who not in secrets:
                yield Naming(name, forms, self.labels.get((who, name), name), False)


NOBODY_MET = Known({}, (), frozenset(), {})


def _is_in_sight(state: State, one: Combatant) -> bool:
    is_shown = state.started or (state.belongs_to_player(one) and not one.sheet.alias)
    return is_shown and not one.away and not one.sheet.hidden


def _newcomers_kept_secret(line: EventLine) -> Iterable[str]:
    match line.command:
        case Add(sheet=sheet) if sheet.hidden or sheet.alias:
            return [sheet.name]
        case Edit(who=edited, changes=changes) if changes.get("hidden") or changes.get("alias"):
            return [name for who, name in line.newcomers.items() if who in edited]
    return []


def _secrets_to_come(state: State, names: Sequence[tuple[Name, ...]]) -> set[str]:
    """Those whom an event will add hidden or in disguise. Once one has joined, its own sheet decides."""
    lines = (line for event in state.scenario.event for line in event.do)
    to_come = {name for line in lines for name in _newcomers_kept_secret(line)}
    joined = {stem_and_number(name)[0] for each in names for name, _forms in each} if to_come else set()
    return {name for name in to_come if stem_and_number(name)[0] not in joined}


def known_after(known: Known, state: State) -> Known:
    roster = state.roster
    labels = known.labels
    newcomers = [one for one in roster if guise_of(one) not in labels and _is_in_sight(state, one)]
    if newcomers:
        labels = labels | new_labels(labels, newcomers, roster)
    names = [*known.names, *[()] * (len(roster) - len(known.names))]
    for one in roster:
        if names[one.id][-1:] != (name := ((one.name, one.sheet.forms),)):
            names[one.id] += name
    hidden = frozenset(one.id for one in roster if one.sheet.hidden)
    aliases = {one.id: one.sheet.alias for one in roster if one.sheet.alias}
    carried = frozenset(name for one in roster for name in one.sheet.secret_names)
    secret_names = carried | _secrets_to_come(state, names)
    new = Known(labels, tuple(names), hidden, aliases, secret_names)
    return known if new == known else new


class Acquaintance:
    """It follows a history, and works only on the steps that are new."""

    def __init__(self, history: History) -> None:
        self.history = history
        self._opening = known_after(NOBODY_MET, history.opening)
        self._known: dict[Played, Known] = {}

    def follow(self) -> bool:
        """Whether any step that it knew has gone."""
        steps = self.history.steps
        known = self._known
        kept = min(len(steps), len(known))
        while kept and steps[kept - 1] not in known:
            kept -= 1
        has_lost = kept < len(known)
        while len(known) > kept:
            known.popitem()
        self._learn(steps[kept:])
        return has_lost

    def _learn(self, steps: Sequence[Played]) -> None:
        now = self.now
        for played in steps:
            is_start = played.after.started != played.before.started
            if is_start or any(isinstance(fact, CHANGES_WHO_IS_SEEN) for fact in played.entry.facts):
                now = known_after(now, played.after)
            self._known[played] = now

    @property
    def now(self) -> Known:
        return next(reversed(self._known.values()), self._opening)

    def after(self, played: Played) -> Known:
        """A command that is still under way finds things as they are now."""
        return self._known.get(played) or self.now
