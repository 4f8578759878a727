"""What the GM can ask for, with every name already resolved to an id."""

from typing import TYPE_CHECKING, Annotated, Literal, Union

from tracker.dice import NONE_GIVEN, GivenDice
from tracker.fight.changes import Changes
from tracker.fight.definitions import Definition, HouseRules
from tracker.fight.kinds import (
    Data,
    DefenceKind,
    FieldKind,
    Part,
    Reflex,
    Rolls,
    Severity,
    Stance,
    Stat,
    saved_name,
)
from tracker.fight.sheet import Effect, Sheet, Source
from tracker.refs import (
    AbilityKey,
    ConditionKey,
    EffectName,
    EventName,
    GrenadeKey,
    Id,
    Ref,
    WeaponKey,
    ZoneName,
)

Who = tuple[Id, ...]


class Group(Data, frozen=True):
    """`all`, `side:NAME`, `zone:NAME` or `template:NAME`, the name in its `plain` form."""

    kind: Literal["all", "side", "zone", "template"]
    name: Annotated[str, Ref(told_by="kind")] = ""


class Command(Data, frozen=True, kw_only=True, tag_field="do", tag=saved_name):
    """Saves know a command by its class name, so renaming one needs a new save format."""

    by: Id | None = None
    mod: int = 0
    force: bool = False
    # Each WHO with a group in it, as it was said, by its field: "who", "targets" or "parties.0". When the command is
    # decided at another moment than it was given, the group is whoever is in it then.
    groups: dict[str, tuple[Id | Group, ...]] = {}
    given: GivenDice = NONE_GIVEN


class Start(Command, frozen=True): ...


class Next(Command, frozen=True): ...


class End(Command, frozen=True): ...


class Defence(Data, frozen=True):
    kind: DefenceKind
    # The skill of a dodge or block, or the weapon of a counter.
    using: Annotated[str, Ref(told_by="uses")] | None = None

    @property
    def uses(self) -> str:
        return "weapon" if self.kind == "counter" else "skill"


class Attack(Command, frozen=True):
    targets: Who
    weapon: WeaponKey | None = None
    strikes: int = 1
    rolls: Rolls | None = None
    aim: str | None = None
    flank: bool = False
    defences: dict[Id, Defence] = {}
    defence_mod: int = 0
    damage_mod: int = 0


class Throw(Command, frozen=True):
    grenade: GrenadeKey
    targets: Who
    # Where a cloud is aimed. Without one it fills its targets' zones.
    zone: ZoneName | None = None


class Blast(Command, frozen=True):
    grenade: GrenadeKey
    targets: Who
    zone: ZoneName | None = None


class Cast(Command, frozen=True):
    ability: AbilityKey
    # Empty for oneself.
    targets: Who = ()


class Move(Command, frozen=True):
    metres: float | None = None
    zone: ZoneName | None = None
    taking: Id | None = None


class Act(Command, frozen=True):
    text: str


class Reload(Command, frozen=True):
    weapon: WeaponKey | None = None


class Ready(Command, frozen=True): ...


class Say(Command, frozen=True):
    text: str


class Cover(Command, frozen=True):
    who: Who
    taken: bool


class Aptitude(Data, frozen=True):
    stat: Stat
    skill: str | None = None


class Check(Command, frozen=True):
    who: Who
    ability: Aptitude
    needs: int | None = None
    opponent: tuple[Id, Aptitude] | None = None


class Fear(Command, frozen=True):
    who: Who
    # Those called by name, not swept in by a group.
    named: Who
    source: Source | None = None


class Hold(Command, frozen=True):
    who: Who
    reflexes: tuple[Reflex, ...]


class Release(Command, frozen=True):
    who: Who
    reflexes: tuple[Reflex, ...]


class Contest(Command, frozen=True):
    parties: tuple[Who, ...]


class Summon(Command, frozen=True):
    who: Id


class Recall(Command, frozen=True):
    who: Id


class Use(Command, frozen=True):
    who: Id
    protocol: EffectName
    every: int | None = None


class SetField(Command, frozen=True):
    kind: FieldKind
    strength: int
    rounds: int | None = None


class Hurt(Command, frozen=True):
    who: Who
    lethality: int


class SetWound(Command, frozen=True):
    who: Id
    severity: Severity
    part: Part | None = None
    spot: str | None = None


class Amend(Command, frozen=True):
    who: Id
    number: int | None = None
    severity: Severity | None = None
    part: Part | None = None
    spot: str | None = None


class Heal(Command, frozen=True):
    who: Id
    number: int | None = None
    everything: bool = False


class Treat(Command, frozen=True):
    who: Id


class SetEffect(Command, frozen=True):
    who: Who
    effect: Effect
    # Picked from the library, whose rules for it then hold in this fight.
    with_rules: bool = False


class Clear(Command, frozen=True):
    who: Who
    name: EffectName


class SetCondition(Command, frozen=True):
    who: Who
    condition: Stance


class Add(Command, frozen=True):
    sheet: Sheet
    count: int = 1
    owner: Id | None = None
    # Where the count is rolled: the sides of each die, and what is added. Then `count` is 1.
    dice: tuple[int, ...] = ()
    bonus: int = 0

    @property
    def most(self) -> int:
        if self.dice:
            return max(1, sum(self.dice) + self.bonus)
        return self.count

    @property
    def formula(self) -> str:
        return f"{len(self.dice)}d{self.dice[0]}" + (f"{self.bonus:+}" if self.bonus else "")


class Enter(Command, frozen=True):
    who: Who


class Leave(Command, frozen=True):
    who: Who


class Remove(Command, frozen=True):
    who: Who


class Edit(Command, frozen=True):
    who: Who
    changes: Changes


class SetInitiative(Command, frozen=True):
    who: Id
    initiative: int


class Delay(Command, frozen=True):
    after: Id


class Complicate(Command, frozen=True):
    text: str


class Note(Command, frozen=True):
    text: str


class FreeRoll(Command, frozen=True):
    # The sides of each die; a negative one is subtracted.
    dice: tuple[int, ...]
    bonus: int
    formula: str


class Wait(Command, frozen=True):
    seconds: int


class Give(Command, frozen=True):
    thing: Annotated[str, Ref("weapon", "grenade", "artifact", "item")]
    giver: Id
    taker: Id
    count: int = 1


class Rest(Command, frozen=True):
    who: Who


class Fill(Command, frozen=True):
    zone: ZoneName
    condition: ConditionKey
    rounds: int | None = None


class Vent(Command, frozen=True):
    zone: ZoneName
    condition: ConditionKey | None = None


class Trigger(Command, frozen=True):
    event: EventName


class Skip(Command, frozen=True):
    event: EventName


class Define(Command, frozen=True):
    """Only the `keys` that were given count, so that what an earlier command defined stays that command's."""

    key: Annotated[str, Ref(told_by="kind")]
    definition: Definition
    keys: tuple[str, ...] = ()

    @property
    def kind(self) -> str:
        return self.definition.kind


class SetRules(Command, frozen=True):
    rules: HouseRules
    keys: tuple[str, ...]


# Any command that the rules decide. Saves need every kind spelled out.
if TYPE_CHECKING:
    Play = Command
else:
    Play = Union[tuple(Command.__subclasses__())]  # noqa: UP007
