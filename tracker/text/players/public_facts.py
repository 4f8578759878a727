"""List the facts that may pass the players' filter, and define the facts that stand in for secret ones.

A kind of fact that is not listed here, or handled in `fact_filter`, is never told.
"""

import re

from tracker.fight.facts import Fact, body, bosses, deeds, encounter, flow, things
from tracker.fight.state import State
from tracker.text.language.i18n import _
from tracker.text.language.inflection import fill
from tracker.text.language.labels import label
from tracker.text.narration.base import LogLine, record_about, tells
from tracker.text.narration.encounter import ability_use_line
from tracker.text.narration.reactions import reaction_line
from tracker.text.render.spans import Span

# What happens to someone is told even when its cause is not seen.
CONSEQUENCES = (
    body.Wounded,
    body.WoundChanged,
    body.BleedingStopped,
    body.ConditionSet,
    body.EffectGained,
    body.EffectEnded,
    body.HoldEnded,
    bosses.PhaseBegan,
    bosses.SpotHiddenSet,
    deeds.CoverSet,
    encounter.AirFilled,
    encounter.AirCleared,
    encounter.ZoneHiddenSet,
    flow.Entered,
    flow.Left,
    flow.FieldSet,
    flow.FightEnded,
)
# These are told about anyone who is seen, after the usual masking of names and gear.
ABOUT_ANYONE_SEEN = (
    body.Unharmed,
    body.Treated,
    body.Held,
    deeds.Attacked,
    deeds.Countered,
    deeds.Threw,
    deeds.Exploded,
    deeds.Sheltered,
    deeds.HitPrecisely,
    deeds.Readied,
    deeds.Reloaded,
    deeds.Acted,
    deeds.StuntTried,
    deeds.Said,
    deeds.Complicated,
    deeds.Contested,
    deeds.Moved,
    deeds.MoveStopped,
    encounter.ConditionWorked,
    flow.Delayed,
    flow.TimePassed,
    things.ArmourSwapped,
    things.Carried,
    things.Looted,
)
# These are told only about the players' own combatants.
ONLY_ABOUT_PLAYERS = (
    body.Immune,
    body.MarksSet,
    deeds.ProtocolUsed,
    deeds.AmmoSet,
    encounter.ConditionChecked,
    things.Recovered,
    things.Rested,
    things.RoundsTaken,
    things.SpareDropped,
    things.ThingGained,
)
# With events and conditions a step holds several deeds. Each of these begins one, which is seen or not as a whole.
DEEDS = (
    body.Frightened,
    body.Treated,
    deeds.Acted,
    deeds.Attacked,
    deeds.Checked,
    deeds.Complicated,
    deeds.Contested,
    deeds.Endangered,
    deeds.Exploded,
    deeds.Moved,
    deeds.MoveStopped,
    deeds.ProtocolUsed,
    deeds.Readied,
    deeds.Reloaded,
    deeds.Said,
    deeds.StuntTried,
    deeds.Threw,
    encounter.AbilityUsed,
    encounter.ConditionWorked,
    flow.Delayed,
    things.ArmourSwapped,
    things.Gave,
    things.Looted,
    things.Recovered,
    things.Rested,
    things.RoundsTaken,
    things.ThingGained,
)
# And each of these ends the deed before it.
BETWEEN_DEEDS = (
    body.Held,
    encounter.EventFired,
    flow.Edited,
    flow.Entered,
    flow.Joined,
    flow.Left,
    flow.RoundStarted,
    flow.TimePassed,
    flow.TurnEnded,
)
# What is not told of one whose wounds are withheld: these facts, and these kinds of roll.
WOUND_FACTS = (body.Wounded, body.WoundChanged, body.BleedingStopped, body.Unharmed, deeds.HitPrecisely)
WOUND_ROLLS = ("toughness", "damage")
# An attack rolls these whether or not it wounds. Any other roll in it, such as against a weapon's poison, tells of one.
ROLLS_BEFORE_A_WOUND = ("attack", "defence", "counter")
# Only these show the number needed, and only when it is the game's standard one. Any other may be an enemy's total.
ROLLS_WITH_OPEN_TARGET = ("attack", "fear", "hold")
# The terms of a roll that a player can read from their own sheet.
OWN_TERMS = re.compile("strength|dexterity|endurance|spirit|armour|ward|mental_defence|turns|(skill|rank|wound):.*")
# A queued command asks for one of these only if dice that are yet to be rolled fall a certain way.
ROLLS_THAT_REVEAL_DICE = ("toughness", "damage", "sense", "panic", "resist")


def _works_only_on_wounds(deed: Fact, state: State) -> bool:
    """Say whether this is the work of a condition, such as regeneration, that does nothing to the unhurt."""
    if not isinstance(deed, encounter.ConditionWorked):
        return False
    bearer = state[deed.who]
    effect = bearer.effect(deed.name)
    outcome = state.rules_of(bearer, effect).each_turn if effect else None
    return outcome is not None and bool(outcome.heal or outcome.treat) and not outcome.touches_the_unhurt


def tells_of_a_wound(deed: Fact, fact: Fact, state: State) -> bool:
    """Say whether a fact of this deed would not be there if its subject were unhurt, and cannot be seen by itself.

    An effect that a wound brings is fair to tell, since anyone can see the target burn or flee.
    """
    if isinstance(deed, deeds.Attacked):
        return isinstance(fact, deeds.Rolled) and fact.kind not in ROLLS_BEFORE_A_WOUND
    return type(fact) not in CONSEQUENCES and _works_only_on_wounds(deed, state)


def public_how(kind: str, how: str | None) -> str | None:
    """Rename the damage roll for players. “Damage 19” reads as bad news, though it is the best of rolls."""
    if how:
        return how
    return "against-the-wound" if kind == "damage" else None


class Veiled(Fact, frozen=True):
    """A roll with its numbers withheld. It is never saved."""

    who: int
    roll: str
    die: int | None = None
    success: bool | None = None
    # The words for its outcome, where they are not “success” and “failure”.
    verdict: str | None = None
    # The kind of roll or of defence, for a language that has a verb for its outcome.
    deed: str = ""


@tells(Veiled)
def _veiled(fact: Veiled, state: State) -> LogLine:
    face = ""
    rolled = ""
    if fact.die is not None:
        face = f" {fact.die}"
        rolled = " " + _("(rolled {die})").format(die=fact.die)
    record = record_about(state, fact.who, fact.roll + face, "dim")
    if fact.success is None:
        return record if face else None
    outcome = fact.verdict or label("success" if fact.success else "failure")
    record.append(Span(f": {outcome}"))
    # A translation may turn the record into a sentence. If it does not, the record keeps its tones.
    record_text = "".join(span.text for span in record)
    result = "won" if fact.success else "lost"
    name = state[fact.who].noun
    sentence = fill(_("{record}"), record=record_text, name=name, deed=f"{fact.deed}-{result}", face=rolled)
    if sentence == record_text:
        return record
    return [Span(sentence)]


class AbilitySeen(Fact, frozen=True):
    """The use of an ability, without its notes, and named only if it is a player's. It is never saved."""

    who: int
    targets: tuple[int, ...]
    name: str | None = None
    forms: tuple[str, ...] = ()
    is_reaction: bool = False


@tells(AbilitySeen, "deed")
def _ability_seen(fact: AbilitySeen, state: State) -> LogLine:
    if fact.is_reaction:
        return reaction_line(state, fact.who, fact.name, fact.targets)
    return ability_use_line(state, fact.who, fact.name, fact.targets, fact.forms)


class OutOfSight(Fact, frozen=True):
    """The heading of a hidden one's attack, whose results would otherwise seem the next one's doing. Never saved."""


@tells(OutOfSight, "deed")
def _out_of_sight(_fact: OutOfSight, _state: State) -> LogLine:
    return [Span(_("An attack comes from out of sight"), "strong")]


def essential_ids(fact: Fact) -> list[int]:
    """List the combatants without whom the fact cannot be told. The one that it is mainly about comes first."""
    ids = [getattr(fact, field, None) for field in ("who", "attacker", "after", "opponent", "taker")]
    for party in getattr(fact, "parties", ()):
        ids += party
    return [who for who in ids if who is not None]
