"""The commands that the rules decide: what the GM can ask for, with every name already resolved to an id."""

from typing import TYPE_CHECKING, Annotated, Literal, Union

from msgspec.structs import replace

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

# The combatants that a command names.
Who = tuple[Id, ...]
# Anything that a combatant can carry.
ThingKey = Annotated[str, Ref("weapon", "grenade", "artifact", "item")]


class Group(Data, frozen=True):
    """A group of combatants: `all`, `side:NAME`, `zone:NAME` or `template:NAME`. The name is in its `plain` form."""

    kind: Literal["all", "side", "zone", "template"]
    name: Annotated[str, Ref(told_by="kind")] = ""


class Defence(Data, frozen=True):
    """How the target of an attack answers it."""

    kind: DefenceKind
    # The skill of a dodge or block, or the weapon of a counter.
    using: Annotated[str, Ref(told_by="uses")] | None = None

    @property
    def uses(self) -> str:
        """The kind of thing that `using` names."""
        return "weapon" if self.kind == "counter" else "skill"


class Decision(Data, frozen=True):
    """What a combatant says in the middle of a command: yes or no to a reaction, or a defence against its attack."""

    who: Id
    reacts: bool = True
    defence: Defence | None = None
    # The defence is made even if the rules object.
    force: bool = False


class Command(Data, frozen=True, kw_only=True, tag_field="do", tag=saved_name):
    """The base of all commands. Saves know a command by its class name, so renaming one needs a new save format."""

    # Who acts. None is the one whose turn it is.
    by: Id | None = None
    # The GM's modifier to the command's roll.
    mod: int = 0
    # Carry it out even if the rules object.
    force: bool = False
    # Each list of combatants that had a group in it, as it was typed, by its field: "who", "targets" or "parties.0". If
    # the command is decided later than it was given, the group means whoever is in it then.
    groups: dict[str, tuple[Id | Group, ...]] = {}
    given: GivenDice = NONE_GIVEN
    decisions: tuple[Decision, ...] = ()


class Start(Command, frozen=True):
    """Start the fight: roll initiative and begin round 1."""


class Next(Command, frozen=True):
    """End the present turn and begin the next."""


class End(Command, frozen=True):
    """End the fight."""

    # The side that the GM says has won.
    winner: str | None = None


class Attack(Command, frozen=True):
    """Attack one or more targets with a weapon."""

    targets: Who
    # None is the attacker's first weapon.
    weapon: WeaponKey | None = None
    strikes: int = 1
    # Whether the strikes share one roll. None follows the house rule.
    rolls: Rolls | None = None
    # The spot aimed at, which makes it an attack of double precision (rule 5.8).
    aim: str | None = None
    # The attack gets past cover.
    flank: bool = False
    # A target that is not listed defends as its sheet says.
    defences: dict[Id, Defence] = {}
    defence_mod: int = 0
    damage_mod: int = 0


class Throw(Command, frozen=True):
    """Throw a grenade."""

    grenade: GrenadeKey
    targets: Who
    # Where a cloud is aimed. Without one it fills its targets' zones.
    zone: ZoneName | None = None


class Blast(Command, frozen=True):
    """Set off a grenade that nobody throws, such as a mine."""

    grenade: GrenadeKey
    targets: Who
    zone: ZoneName | None = None


class Cast(Command, frozen=True):
    """Use an ability."""

    ability: AbilityKey
    # Empty for oneself.
    targets: Who = ()


class Move(Command, frozen=True):
    """Move, within a zone or to another."""

    # None is a long move, which costs an action.
    metres: float | None = None
    zone: ZoneName | None = None
    # Someone who is taken along.
    taking: Id | None = None


class Act(Command, frozen=True):
    """Spend an action on something that the GM describes."""

    text: str


class Reload(Command, frozen=True):
    """Spend an action to refill a weapon's ammunition."""

    weapon: WeaponKey | None = None


class Ready(Command, frozen=True):
    """Pay now for an action that will be taken out of turn."""

    # What it waits for, in the player's words. The rules do not read it.
    note: str = ""


class Say(Command, frozen=True):
    """Put speech in the log. It costs no action."""

    text: str


class Cover(Command, frozen=True):
    """Take cover, or leave it."""

    who: Who
    taken: bool


class StatAndSkill(Data, frozen=True):
    """The stat, and perhaps the skill, that a check is rolled with."""

    stat: Stat
    skill: str | None = None


class Check(Command, frozen=True):
    """Roll a check, against a number or against an opponent's roll."""

    who: Who
    ability: StatAndSkill
    # The total to reach. None is the usual 11.
    needs: int | None = None
    opponent: tuple[Id, StatAndSkill] | None = None


class Stunt(Command, frozen=True):
    """Spend an action on a check for what no rule covers. On success one more command follows."""

    text: str
    ability: StatAndSkill
    # The total to reach. None is the usual 11.
    needs: int | None = None
    # Any command but another stunt. It has no `force` or dice of its own, since the stunt's cover both.
    then: "Play | None" = None

    @property
    def consequence(self) -> Command | None:
        """The command that follows, as it is carried out. Unless it names a doer, the stunt's does it."""
        if self.then is None:
            return None
        by = self.by if self.then.by is None else self.then.by
        return replace(self.then, by=by, force=self.force, given=self.given)


def innermost(command: Command) -> Command:
    """Return a stunt's consequence, or else the command itself."""
    if isinstance(command, Stunt):
        return command.consequence or command
    return command


def with_innermost(command: Command, changed: Command) -> Command:
    """Put a changed copy of `innermost(command)` back in its place."""
    if not isinstance(command, Stunt) or command.then is None:
        return changed
    then = replace(changed, by=command.then.by, force=False, given=NONE_GIVEN)
    return replace(command, then=then, force=changed.force, given=changed.given)


class Fear(Command, frozen=True):
    """Make combatants roll against fear."""

    who: Who
    # Those called by name, not swept in by a group.
    named: Who
    source: Source | None = None


class Hold(Command, frozen=True):
    """Begin to hold back reflexes: blinking, breathing or moving."""

    who: Who
    reflexes: tuple[Reflex, ...]


class Release(Command, frozen=True):
    """Stop holding back reflexes."""

    who: Who
    reflexes: tuple[Reflex, ...]


class Contest(Command, frozen=True):
    """Roll a contest of raw strength between parties."""

    parties: tuple[Who, ...]


class Summon(Command, frozen=True):
    """Bring the actor's familiar or device into the fight."""

    who: Id


class Recall(Command, frozen=True):
    """Take the actor's familiar or device out of the fight."""

    who: Id


class Use(Command, frozen=True):
    """Start a protocol of an artifact."""

    who: Id
    protocol: EffectName
    # For a healing protocol: heal on every Nth turn, in place of its usual speed.
    every: int | None = None


class SetField(Command, frozen=True):
    """Raise an antimagic or electromagnetic field. A strength of 0 ends it."""

    kind: FieldKind
    strength: int
    rounds: int | None = None


class Hurt(Command, frozen=True):
    """Call for damage rolls with no attack, as for a fall or a trap."""

    who: Who
    lethality: int


class SetWound(Command, frozen=True):
    """Give a wound with no roll."""

    who: Id
    severity: Severity
    part: Part | None = None
    spot: str | None = None


class Amend(Command, frozen=True):
    """Change a wound. What is None stays as it is."""

    who: Id
    # Wounds count from 1, the oldest first. None is the worst.
    number: int | None = None
    severity: Severity | None = None
    part: Part | None = None
    spot: str | None = None


class Heal(Command, frozen=True):
    """Remove one wound, or all of them."""

    who: Id
    # Wounds count from 1, the oldest first. None is the worst.
    number: int | None = None
    everything: bool = False


class Treat(Command, frozen=True):
    """Give medical care, which stops bleeding."""

    who: Id


class SetEffect(Command, frozen=True):
    """Give an effect."""

    who: Who
    effect: Effect
    # Picked from the library, whose rules for it then hold in this fight.
    with_rules: bool = False


class Clear(Command, frozen=True):
    """End an effect."""

    who: Who
    name: EffectName


class SetCondition(Command, frozen=True):
    """Make combatants ready, down, dead or surrendered."""

    who: Who
    condition: Stance


class Add(Command, frozen=True):
    """Add copies of a sheet to the fight."""

    sheet: Sheet
    count: int = 1
    owner: Id | None = None
    # Where the count is rolled: the sides of each die, and what is added. Then `count` is 1.
    dice: tuple[int, ...] = ()
    bonus: int = 0

    @property
    def most(self) -> int:
        """The largest number of copies that it can add."""
        if self.dice:
            return max(1, sum(self.dice) + self.bonus)
        return self.count

    @property
    def formula(self) -> str:
        """The rolled count as it is written, such as `2d4+1`."""
        dice = f"{len(self.dice)}d{self.dice[0]}"
        if self.bonus:
            return f"{dice}{self.bonus:+}"
        return dice


class Enter(Command, frozen=True):
    """Bring combatants who are away into the fight."""

    who: Who


class Leave(Command, frozen=True):
    """Send combatants away. They can enter again."""

    who: Who


class Remove(Command, frozen=True):
    """Take combatants out of the fight for good."""

    who: Who


class Edit(Command, frozen=True):
    """Change combatants' sheets or what they have left. It is typed as `set`."""

    who: Who
    changes: Changes
    # What `+=` and `-=` add to the numbers that each has by then.
    added: Changes = {}


class SetInitiative(Command, frozen=True):
    """Set a combatant's initiative by hand."""

    who: Id
    initiative: int


class Delay(Command, frozen=True):
    """Put off the present turn until after another combatant's."""

    after: Id


class Complicate(Command, frozen=True):
    """Put a complication in the log, as the GM may after a critical failure."""

    text: str


class Note(Command, frozen=True):
    """Put the GM's note in the log."""

    text: str


class FreeRoll(Command, frozen=True):
    """Roll a formula such as `2d6+1`, with no effect on the fight."""

    # The sides of each die; a negative one is subtracted.
    dice: tuple[int, ...]
    bonus: int
    formula: str


class Wait(Command, frozen=True):
    """Let time pass."""

    seconds: int


class Give(Command, frozen=True):
    """Hand a weapon, an artifact, grenades or items to another combatant."""

    thing: ThingKey
    giver: Id
    taker: Id
    count: int = 1


class SwapArmour(Command, frozen=True):
    """Make two combatants exchange their armour. It is typed as `give armour`."""

    giver: Id
    taker: Id


class Gain(Command, frozen=True):
    """Give each combatant so many of a thing, from nowhere."""

    who: Who
    thing: ThingKey
    count: int = 1


class Lose(Command, frozen=True):
    """Take so many of a thing from each combatant."""

    who: Who
    thing: ThingKey
    count: int = 1


class Share(Data, frozen=True):
    """One thing among the loot that has takers of its own. With none, it is left where it is."""

    thing: ThingKey
    takers: Who = ()


class Loot(Command, frozen=True):
    """Share out all that the fallen carry."""

    who: Who
    # Empty for the one whose turn it is or, outside a fight, for the players.
    takers: Who = ()
    shares: tuple[Share, ...] = ()


class Recover(Command, frozen=True):
    """Let days pass, in which wounds heal. It is a rest too."""

    who: Who
    days: int


class Rest(Command, frozen=True):
    """Rest: restore ammunition, uses and charges, and end timed effects."""

    who: Who


class Fill(Command, frozen=True):
    """Fill the air of a zone with a condition."""

    zone: ZoneName
    condition: ConditionKey
    rounds: int | None = None


class Vent(Command, frozen=True):
    """Clear the air of a zone, of one condition or of all."""

    zone: ZoneName
    condition: ConditionKey | None = None


class HideZone(Command, frozen=True):
    """Take a zone off the players' map or, with `hidden` false, put it there."""

    zone: ZoneName
    hidden: bool = True


class HideSpot(Command, frozen=True):
    """Keep a weak spot from the players or, with `hidden` false, tell them of it."""

    who: Id
    spot: str
    hidden: bool = True


class Trigger(Command, frozen=True):
    """Fire an event now."""

    event: EventName


class Skip(Command, frozen=True):
    """Cancel an event's next firing."""

    event: EventName


class Stop(Command, frozen=True):
    """Keep an event from firing, until it is triggered."""

    event: EventName


class Define(Command, frozen=True):
    """Define or change a weapon, a grenade, an ability or a condition in mid-fight.

    Only the fields named in `keys` count, so that what an earlier command defined stays that command's.
    """

    key: Annotated[str, Ref(told_by="kind")]
    definition: Definition
    keys: tuple[str, ...] = ()

    @property
    def kind(self) -> str:
        return self.definition.kind


class SetRules(Command, frozen=True):
    """Change the house rules that `keys` names."""

    rules: HouseRules
    keys: tuple[str, ...]


# What a combatant does with its actions.
DEEDS = (Attack, Throw, Cast, Move, Act, Stunt, Reload, Ready, Summon, Recall)

# Any command that the rules decide. Saves need every kind spelled out.
if TYPE_CHECKING:
    Play = Command
else:
    Play = Union[tuple(Command.__subclasses__())]  # noqa: UP007
