"""An encounter as it was prepared."""

from functools import cached_property

from tracker.fight.commands import Group, Play
from tracker.fight.conditions import BUILT_IN, LABEL
from tracker.fight.definitions import Ability, Artifact, Condition, EffectToGive, Grenade, HouseRules, Weapon, Zone
from tracker.fight.kinds import Data, Severity, When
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

# The id that stands for `it` in an event's line: whoever set the event off.
IT = -1


class EventLine(Data, frozen=True):
    """One command of an event."""

    # As it was written.
    text: str
    command: Play
    # The names of those whom events add. Their ids are known only once they have joined.
    newcomers: dict[int, str] = {}
    # The ids by which the lines after it know those whom this one adds.
    adds: tuple[int, ...] = ()
    # Whether `IT` is among the command's ids.
    names_it: bool = False


class Event(Data, frozen=True):
    """Commands that run when a trigger is met (section 19). One with a `side` is a goal (section 21).

    The triggers are `round`, `after`, `fallen`, `enters` and `wounded`. An event with none waits for `trigger`.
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
    # It fires when anyone moves in, or else when `count` of `who` are there, or all of them.
    enters: ZoneName | None = None
    who: tuple[Id | Group, ...] = ()
    # It fires when these bear `count` wounds between them, of this severity or worse.
    wounded: tuple[Id | Group, ...] = ()
    severity: Severity | None = None
    # It fires so many rounds after another event first did.
    after: EventName | None = None
    rounds: int | None = None
    # It fires again for each further fall, entry or wound.
    repeat: bool = False
    # The side that wins by it, and whether it is kept from that side's players.
    side: str | None = None
    secret: bool = False

    @property
    def watched(self) -> tuple[int | Group, ...]:
        """The combatants and groups that its trigger names."""
        return self.fallen or self.wounded or self.who


class Scenario(Data, frozen=True, dict=True, gc=True):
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
    # The goals come last.
    event: tuple[Event, ...] = ()
    # The scenario that follows, as this one names it, and the file that this one was read from.
    next: str | None = None
    file: str | None = None
    # The sides that are one team. The team goes by the first.
    allies: tuple[str, ...] = ()

    @cached_property
    def goal(self) -> tuple[Event, ...]:
        return tuple(event for event in self.event if event.side)

    @cached_property
    def has_hidden_zone(self) -> bool:
        return any(zone.hidden for zone in self.zone.values())

    @cached_property
    def reaction_keys(self) -> dict[When, set[str]]:
        """The keys of the abilities that are reactions, by their `when`."""
        keys: dict[When, set[str]] = {}
        for key, ability in self.ability.items():
            if ability.when is not None:
                keys.setdefault(ability.when, set()).add(key)
        return keys

    def team_of(self, side: str) -> str:
        return self.allies[0] if side in self.allies else side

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
