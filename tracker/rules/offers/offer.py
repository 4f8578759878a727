"""An offer, which is one deed with one means, and the picks that can be made within it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from tracker.fight.commands import Who
from tracker.fight.kinds import Rolls
from tracker.fight.state import Combatant, State
from tracker.rules.attack import is_sheltered, most_strikes
from tracker.rules.offers import choices
from tracker.rules.step import Objection
from tracker.rules.things import belongings

# Each is the verb of its command.
Deed = Literal[
    "attack",
    "cast",
    "throw",
    "move",
    "cover",
    "uncover",
    "reload",
    "ready",
    "summon",
    "recall",
    "use",
    "give",
    "hold",
    "release",
    "act",
    "delay",
    "next",
]


class Picks(NamedTuple):
    """What is chosen within an offer. Whatever the offer does not ask for is left as it is here."""

    targets: Who = ()
    # Where a move or a cloud goes. For an area it stands for every target there. A move with none stays in its zone.
    zone: str | None = None
    strikes: int = 1
    rolls: Rolls | None = None
    aim: str | None = None
    flank: bool = False
    # Whom a move takes along.
    taking: int | None = None
    # How many are given.
    amount: int = 1
    # What an `act` does.
    text: str = ""


@dataclass
class Offer:
    """One deed with one means. Whatever depends on the other combatants is worked out when it is first asked for."""

    state: State = field(repr=False)
    actor: Combatant = field(repr=False)
    deed: Deed
    # The key of the weapon, ability, grenade, protocol, thing or reflex. It is empty for a deed that has no means.
    means: str
    # The least that it costs.
    actions: int
    # The objection that holds whoever the target is.
    bar: Objection | None

    @cached_property
    def objection(self) -> Objection | None:
        """The rules' objection: to the deed itself, or else to every target that it might have."""
        return self.bar or choices.no_target_objection(self.state, self.actor, self.deed, self.means)

    @property
    def is_open(self) -> bool:
        return self.objection is None

    @property
    def needs_target(self) -> bool:
        return choices.is_aimed_at_someone(self.state, self.deed, self.means)

    @cached_property
    def targets(self) -> Who:
        """The legal targets: enemies, then friends, then the actor, and within each those standing first."""
        return choices.legal_targets(self.state, self.actor, self.deed, self.means)

    @property
    def friends(self) -> Who:
        """The targets who are on the actor's own side."""
        team = self.state.team(self.actor)
        return tuple(who for who in self.targets if self.state.team(self.state[who]) == team)

    @property
    def is_area(self) -> bool:
        """Whether it can have several targets."""
        return choices.is_area(self.state, self.deed, self.means)

    @property
    def required(self) -> Who:
        """Who must be among the targets: the source of the actor's hysteria."""
        return choices.required_targets(self.state, self.actor, self.deed, self.means)

    @cached_property
    def zones(self) -> dict[str, int]:
        """The zones that a move or a cloud can go to, each with the actions that it takes."""
        return choices.legal_zones(self.state, self.actor, self.deed, self.means)

    @cached_property
    def crowds(self) -> dict[str, Who]:
        """For an area, the zones that it can be aimed at, each with all the legal targets there."""
        if not self.is_area:
            return {}
        crowds = choices.by_zone(self.state, self.targets)
        return {zone: crowd for zone, crowd in crowds.items() if all(who in crowd for who in self.required)}

    @cached_property
    def passengers(self) -> Who:
        """Those whom a move can take along. Those who cannot walk come first."""
        if self.deed != "move":
            return ()
        return choices.passengers(self.state, self.actor)

    @property
    def most_strikes(self) -> int:
        if self.deed != "attack":
            return 1
        return most_strikes(self.state, self.actor, self.means)

    @property
    def can_aim(self) -> bool:
        """Whether a single strike can be aimed at a spot (5.8)."""
        return self.deed == "attack" and not self.is_area

    @property
    def sheltered(self) -> Who:
        """The targets whose cover stops this attack, unless it is made from the flank (7.1)."""
        if self.deed != "attack":
            return ()
        weapon = self.state.scenario.weapon[self.means]
        return tuple(who for who in self.targets if is_sheltered(self.state[who], weapon, flank=False))

    @property
    def most_given(self) -> int:
        if self.deed == "give" and belongings(self.actor).get(self.means) in ("grenade", "item"):
            return self.actor.items[self.means]
        return 1

    def actions_for(self, picks: Picks) -> int:
        """Return what the deed costs with these picks."""
        if self.deed in ("summon", "recall") and picks.targets:
            return choices.summons_cost(self.state[picks.targets[0]])
        if picks.zone is None:
            return self.actions
        return self.zones.get(picks.zone, self.actions)
