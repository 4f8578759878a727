"""An encounter as it was prepared."""

from tracker.fight.commands import Group, Play
from tracker.fight.conditions import BUILT_IN, LABEL
from tracker.fight.definitions import Ability, Affliction, Artifact, Condition, Grenade, HouseRules, Weapon, Zone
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
    # As it was written.
    text: str
    command: Play
    # The names of those whom events add. Their ids are known only once they have joined.
    newcomers: dict[int, str] = {}
    # The ids by which the lines after it know those whom this one adds.
    adds: tuple[int, ...] = ()


class Event(Data, frozen=True):
    """With neither a round nor anyone to fall, it waits for `trigger`."""

    name: EventName
    round: int | None = None
    every: int | None = None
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
    # Those whose rules hold in this fight.
    condition: dict[ConditionKey, Condition] = {}
    # The library's others. An effect of such a name is a label until gear, an ability or the GM brings the rules in.
    library_condition: dict[str, Condition] = {}
    zone: dict[ZoneName, Zone] = {}
    event: tuple[Event, ...] = ()
    # The scenario that follows, as this one names it, and the file that this one was read from.
    next: str | None = None
    file: str | None = None

    def rules_for(self, effect: str) -> Condition:
        return self.condition.get(effect) or BUILT_IN.get(effect, LABEL)

    def effect_from(self, given: Affliction) -> Effect:
        """With its condition's defaults, the library's too, since giving it brings those rules in."""
        usual = self.condition.get(given.name) or self.library_condition.get(given.name) or self.rules_for(given.name)
        mod = usual.mod if given.mod is None else given.mod
        return Effect(given.name, given.turns or usual.turns, mod, given.on or usual.on, given.secret)

    def effect_title(self, key: str) -> str | None:
        """The name that a protocol or a condition gives the effect."""
        protocols = (artifact.protocol.get(key) for artifact in self.artifact.values())
        return next((each.name for each in (*protocols, self.condition.get(key)) if each and each.name), None)

    def item_title(self, key: str) -> str | None:
        """The name of a grenade or an artifact. A plain item has only its key."""
        item = self.grenade.get(key) or self.artifact.get(key)
        return None if item is None else item.name

    def event_named(self, name: str) -> Event:
        return next(event for event in self.event if event.name == name)
