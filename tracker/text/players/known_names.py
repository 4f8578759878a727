"""Record, after each command, whom the players have met, what they call each one, and who is kept from them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tracker.fight.commands import Add, Edit, innermost
from tracker.fight.facts import Fact, deeds, encounter, flow, things
from tracker.fight.history import History, Played
from tracker.fight.scenario import EventLine
from tracker.fight.sheet import Sheet
from tracker.fight.spelling import plain
from tracker.fight.state import Combatant, State
from tracker.rules.zones import hidden_zones
from tracker.text.players.copy_numbers import Identity, identity_of, new_labels, stem_and_number
from tracker.text.players.name_mask import NameEntry
from tracker.text.players.name_words import keys_of, split_words

CHANGES_WHO_IS_SEEN = (flow.Joined, flow.Entered, flow.Edited, flow.Left, flow.Removed)
_CHANGES_WHAT_IS_KNOWN = (*CHANGES_WHO_IS_SEEN, encounter.ZoneHiddenSet)
# A name, with the Russian case forms that its sheet gives.
_NameAndForms = tuple[str, tuple[str, ...]]


class KnownNames(NamedTuple):
    """What the players know of everyone's names at one moment."""

    # What the players call each one that they have met.
    labels: dict[Identity, str]
    # By id, every name that the combatant has had, the present one last.
    names: tuple[tuple[_NameAndForms, ...], ...]
    hidden: frozenset[int]
    aliases: dict[int, str]
    # Of those who are not in this fight: a sheet still speaks of them, or an event has yet to add them in secret.
    secret_names: frozenset[str] = frozenset()
    # The zones of the scenario's map, and those of them that are off the players' own.
    zones: tuple[_NameAndForms, ...] = ()
    hidden_zones: frozenset[str] = frozenset()
    # Where zones are mere labels: those in which the players have seen someone, in the order of seeing.
    labels_seen: tuple[str, ...] = ()
    # By id, every nickname that the combatant has had. A copy's has the copy's number.
    nicknames: tuple[tuple[str, ...], ...] = ()

    def label(self, identity: Identity) -> str:
        """Return what the players call this identity. One that they have not met has no number yet."""
        _who, name = identity
        return self.labels.get(identity) or stem_and_number(name)[0]

    def secrets(self) -> dict[int, tuple[tuple[_NameAndForms, ...], str | None]]:
        """Map each hidden or aliased combatant to its real names and its label. A hidden one has no label."""
        labels: dict[int, str | None] = {who: self.label((who, alias)) for who, alias in self.aliases.items()}
        for who in self.hidden:
            labels[who] = None
        return {who: (self._real_names(who), label) for who, label in labels.items()}

    def _real_names(self, who: int) -> tuple[_NameAndForms, ...]:
        """List a combatant's names and nicknames, but not a nickname that is only a part of its alias."""
        alias_words = set(keys_of(split_words(self.aliases.get(who, ""))))
        names = list(self.names[who])
        for nickname in self.nicknames[who]:
            words = keys_of(split_words(stem_and_number(nickname)[0]))
            if not words or not alias_words.issuperset(words):
                names.append((nickname, ()))
        return tuple(names)

    def _copy_nickname_entries(self, who: int, label: str, name_stems: set[str]) -> Iterator[NameEntry]:
        """Yield the nicknames of a copy in sight, which are renumbered as its name is."""
        for nickname in self.nicknames[who]:
            stem, number = stem_and_number(nickname)
            # A nickname must not make someone else's name public.
            if number is not None and plain(stem) not in name_stems:
                yield NameEntry(nickname, (), _numbered_as(label, stem), is_secret=False)

    def name_entries(self, now: "KnownNames") -> Iterator[NameEntry]:
        """Yield every name for the name mask of this moment.

        What is secret `now` is withheld from the past too, since the GM may have marked it late.
        """
        secrets = self.secrets()
        for who, (names, label) in now.secrets().items():
            if label and who in secrets:
                # It is in sight now, so this moment keeps the label that it had, or its lack of one.
                _names, label = secrets[who]
            secrets[who] = (names, label)
        for names, label in secrets.values():
            for name, forms in names:
                yield NameEntry(name, forms, label, is_secret=True)
        for name in sorted(now.secret_names):
            yield NameEntry(name, (), None, is_secret=True)
        name_stems = {plain(stem_and_number(name)[0]) for names in now.names for name, _forms in names}
        for who, names in enumerate(self.names):
            if who not in secrets:
                name, forms = names[-1]
                label = self.labels.get((who, name), name)
                yield NameEntry(name, forms, label, is_secret=False)
                yield from self._copy_nickname_entries(who, label, name_stems)

    def zone_entries(self, now: "KnownNames") -> Iterator[NameEntry]:
        """Yield every name for the mask of the zones that are hidden at this moment or `now`."""
        hidden = self.hidden_zones | now.hidden_zones
        if not hidden:
            return
        for name, forms in self.zones:
            if name in hidden:
                yield NameEntry(name, forms, None, is_secret=True)
            else:
                yield NameEntry(name, forms, name, is_secret=False)
        # A “Crypt Keeper” who is in sight keeps that name, though the crypt is hidden.
        for who, name in self.labels:
            if who not in now.hidden and (who not in now.aliases or name == now.aliases[who]):
                label = self.labels[who, name]
                yield NameEntry(label, (), label, is_secret=False)


NOBODY_MET = KnownNames({}, (), frozenset(), {})


def _numbered_as(name: str, nickname: str) -> str:
    """Give a nickname the copy number of a name, if that has one."""
    _stem, number = stem_and_number(name)
    return nickname if number is None else f"{nickname} {number}"


def _is_in_sight(state: State, combatant: Combatant) -> bool:
    is_shown = state.started or (state.belongs_to_player(combatant) and not combatant.sheet.alias)
    return is_shown and not combatant.away and not combatant.sheet.hidden


def _newcomers_kept_secret(line: EventLine) -> Iterable[str]:
    """List the names of the newcomers that this line of an event hides or gives an alias."""
    match innermost(line.command):
        case Add(sheet=sheet) if sheet.hidden or sheet.alias:
            return [sheet.name]
        case Edit(who=edited, changes=changes) if changes.get("hidden") or changes.get("alias"):
            return [name for who, name in line.newcomers.items() if who in edited]
    return []


def _secrets_to_come(state: State, names: Sequence[tuple[_NameAndForms, ...]]) -> set[str]:
    """Find those whom an event will add hidden or under an alias. Once one has joined, its own sheet decides."""
    to_come: set[str] = set()
    for event in state.scenario.event:
        for line in event.do:
            to_come.update(_newcomers_kept_secret(line))
    if not to_come:
        return to_come
    joined_stems = {stem_and_number(name)[0] for own_names in names for name, _forms in own_names}
    to_come = {name for name in to_come if stem_and_number(name)[0] not in joined_stems}
    stems = {stem_and_number(name)[0] for name in to_come}
    for event in state.scenario.event:
        for line in event.do:
            to_come.update(_newcomers_nicknames(line, stems))
    return to_come


def _newcomers_nicknames(line: EventLine, stems: set[str]) -> Iterable[str]:
    """List the nicknames that this line of an event gives to newcomers with these names."""
    match innermost(line.command):
        case Add(sheet=Sheet(name=name, nicknames=nicknames)) if stem_and_number(name)[0] in stems:
            return nicknames
        case Edit(who=edited, changes=changes):
            if any(who in edited and stem_and_number(name)[0] in stems for who, name in line.newcomers.items()):
                return changes.get("nicknames") or ()
    return ()


def _nicknames_after(known: KnownNames, roster: Sequence[Combatant]) -> tuple[tuple[str, ...], ...]:
    """Add each combatant's present nicknames to those that it has had."""
    nicknames = list(known.nicknames)
    while len(nicknames) < len(roster):
        nicknames.append(())
    for combatant in roster:
        if combatant.sheet.nicknames:
            present = [_numbered_as(combatant.name, nickname) for nickname in combatant.sheet.nicknames]
            nicknames[combatant.id] = tuple(dict.fromkeys([*nicknames[combatant.id], *present]))
    return tuple(nicknames)


def _names_after(known: KnownNames, roster: Sequence[Combatant]) -> tuple[tuple[_NameAndForms, ...], ...]:
    """Add each combatant's present name to those that it has had."""
    names = list(known.names)
    while len(names) < len(roster):
        names.append(())
    for combatant in roster:
        present = (combatant.name, combatant.sheet.forms)
        earlier = names[combatant.id]
        if not earlier or earlier[-1] != present:
            names[combatant.id] = (*earlier, present)
    return tuple(names)


def _labels_seen_after(known: KnownNames, state: State) -> tuple[str, ...]:
    """Add the zones of those in sight. A label stays when its zone is left empty, so that the map keeps its shape."""
    if state.scenario.zone or not state.rules.show_map:
        return known.labels_seen
    in_use = [combatant.sheet.zone for combatant in state.roster if _is_in_sight(state, combatant)]
    # Until the start the GM is only arranging, so a label that was tried and dropped is forgotten.
    kept = known.labels_seen if state.started else ()
    return tuple(dict.fromkeys([*kept, *filter(None, in_use)]))


def _may_show_new_label(known: KnownNames, fact: Fact, state: State) -> bool:
    if state.scenario.zone or not state.rules.show_map:
        return False
    if isinstance(fact, deeds.Moved | things.Carried):
        return fact.zone is not None and fact.zone not in known.labels_seen
    return isinstance(fact, encounter.RulesSet)


def _may_change(known: KnownNames, played: Played) -> bool:
    """Say whether a step may have changed the known names. Few do, and working them out again is slow."""
    after = played.after
    if after.started != played.before.started:
        return True
    if not after.started:
        # Until the start, a zone may be known only while a player is placed in it.
        return True
    facts = played.entry.facts
    return any(isinstance(fact, _CHANGES_WHAT_IS_KNOWN) or _may_show_new_label(known, fact, after) for fact in facts)


def known_names_after(known: KnownNames, state: State) -> KnownNames:
    """Bring the known names up to this state. If nothing changed, return the same object: caches go by identity."""
    roster = state.roster
    labels = known.labels
    newcomers = [
        combatant for combatant in roster if identity_of(combatant) not in labels and _is_in_sight(state, combatant)
    ]
    if newcomers:
        labels = labels | new_labels(labels, newcomers, roster)
    names = _names_after(known, roster)
    hidden = frozenset(combatant.id for combatant in roster if combatant.sheet.hidden)
    aliases = {combatant.id: combatant.sheet.alias for combatant in roster if combatant.sheet.alias}
    carried_over = frozenset(name for combatant in roster for name in combatant.sheet.secret_names)
    secret_names = carried_over | _secrets_to_come(state, names)
    zones = tuple((name, zone.forms) for name, zone in state.scenario.zone.items())
    labels_seen = _labels_seen_after(known, state)
    nicknames = _nicknames_after(known, roster)
    updated = KnownNames(
        labels, names, hidden, aliases, secret_names, zones, hidden_zones(state), labels_seen, nicknames
    )
    return known if updated == known else updated


class KnownNamesHistory:
    """The known names after each step of a history. An update works only on the steps that are new."""

    def __init__(self, history: History) -> None:
        self.history = history
        self.opening = known_names_after(NOBODY_MET, history.opening)
        self._by_step: dict[Played, KnownNames] = {}

    def update(self) -> bool:
        """Catch up with the history. Return whether a step that was recorded has gone, as after an undo."""
        steps = self.history.steps
        kept = min(len(steps), len(self._by_step))
        while kept and steps[kept - 1] not in self._by_step:
            kept -= 1
        has_lost_steps = kept < len(self._by_step)
        while len(self._by_step) > kept:
            self._by_step.popitem()
        self._record(steps[kept:])
        return has_lost_steps

    def _record(self, steps: Sequence[Played]) -> None:
        known = self.now
        for played in steps:
            if _may_change(known, played):
                known = known_names_after(known, played.after)
            self._by_step[played] = known

    @property
    def now(self) -> KnownNames:
        return next(reversed(self._by_step.values()), self.opening)

    def after(self, played: Played) -> KnownNames:
        """Return the names known after a step. A command that is still under way gets those known now."""
        return self._by_step.get(played) or self.now
