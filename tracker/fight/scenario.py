"""An encounter as it was prepared."""

from tracker.fight.commands import Group, Play
from tracker.fight.conditions import BUILT_IN, LABEL
from tracker.fight.definitions import Ability, Artifact, Condition, EffectToGive, Grenade, HouseRules, Weapon, Zone
from tracker.fight.kinds import Data
from tracker.fight.sheet import Effect, Sheet
from tracker.refs import (
    AbilityKey,
    ArtifactKey,
    ConditionKey,
    EventName,
    GrenadeKey,
    Id,
    TemplateKey,
    WeaponKey,
    ZoneName,
)


class EventLine(Data, frozen=True):
    """One command of an event."""

    # As it was written.
    text: str
    command: Play
    # The names of those whom events add. Their ids are known only once they have joined.
    newcomers: dict[int, str] = {}
    # The ids by which the lines after it know those whom this one adds.
    adds: tuple[int, ...] = ()


class Event(Data, frozen=True):
    """Commands that run at a set round, or when enough combatants have fallen (section 19).

    An event with neither `round` nor `fallen` waits for `trigger`.
    """

    name: EventName
    round: int | None = None
    # It fires again after each so many rounds.
    every: int | None = None
    # The combatants that it watches. It fires when `count` of them have fallen, or all of them with no count.
    fallen: tuple[Id | Group, ...] = ()
    count: int | None = None
    note: str | None = None
    do: tuple[EventLine, ...] = ()


class Scenario(Data, frozen=True):
    """An encounter with its includes, templates and counts resolved."""

    title: str
    notes: str | None = None
    rules: HouseRules = HouseRules()
    weapon: dict[WeaponKey, Weapon] = {}
    grenade: dict[GrenadeKey, Grenade] = {}
    artifact: dict[ArtifactKey, Artifact] = {}
    template: dict[TemplateKey, Sheet] = {}
    # The library's templates, kept so that `add` means the same for as long as the save lasts.
    library: dict[str, Sheet] = {}
    combatant: tuple[Sheet, ...] = ()
    ability: dict[AbilityKey, Ability] = {}
    # The conditions whose rules hold in this fight.
    condition: dict[ConditionKey, Condition] = {}
    # The library's others. An effect of such a name is a label until gear, an ability or the GM brings the rules in.
    library_condition: dict[str, Condition] = {}
    zone: dict[ZoneName, Zone] = {}
    event: tuple[Event, ...] = ()
    # The scenario that follows, as this one names it, and the file that this one was read from.
    next: str | None = None
    file: str | None = None

    def rules_for(self, effect: str) -> Condition:
        """Return the rules of the effect with this name. A mere label has empty rules."""
        return self.condition.get(effect) or BUILT_IN.get(effect, LABEL)

    def effect_from(self, given: EffectToGive) -> Effect:
        """Build an effect with its condition's defaults. The library's count too, since giving it brings them in."""
        rules = self.condition.get(given.name) or self.library_condition.get(given.name) or self.rules_for(given.name)
        mod = rules.mod if given.mod is None else given.mod
        return Effect(given.name, given.turns or rules.turns, mod, given.on or rules.on, given.secret)

    def effect_title(self, key: str) -> str | None:
        """Return the name that a protocol or a condition gives the effect, if any does."""
        protocols = [artifact.protocol.get(key) for artifact in self.artifact.values()]
        for definition in (*protocols, self.condition.get(key)):
            if definition and definition.name:
                return definition.name
        return None

    def item_title(self, key: str) -> str | None:
        """Return the name of a grenade or an artifact. A plain item has only its key."""
        item = self.grenade.get(key) or self.artifact.get(key)
        return None if item is None else item.name

    def event_named(self, name: str) -> Event:
        return next(event for event in self.event if event.name == name)
