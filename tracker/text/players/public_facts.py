"""What may pass the players' filter. A kind of fact that is not listed here, or handled there, is never told."""

import re

from tracker.fight.facts import Fact, body, deeds, encounter, flow, things
from tracker.fight.state import State
from tracker.text.language.i18n import _
from tracker.text.language.inflection import fill
from tracker.text.language.labels import label
from tracker.text.narration.base import Told, about, tells
from tracker.text.narration.encounter import use_of
from tracker.text.render.spans import Span

# What befalls someone is seen even when its cause is not.
CONSEQUENCES = (
    body.Wounded,
    body.WoundChanged,
    body.BleedingStopped,
    body.ConditionSet,
    body.EffectGained,
    body.EffectEnded,
    body.HoldEnded,
    deeds.CoverSet,
    encounter.AirFilled,
    encounter.AirCleared,
    flow.Entered,
    flow.Left,
    flow.FieldSet,
    flow.FightEnded,
)
AS_THEY_ARE = (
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
    deeds.Said,
    deeds.Complicated,
    deeds.Contested,
    deeds.Moved,
    encounter.ConditionWorked,
    flow.Delayed,
    flow.TimePassed,
    things.Carried,
)
ONLY_FOR_PLAYERS = (
    body.Immune,
    body.MarksSet,
    deeds.ProtocolUsed,
    deeds.AmmoSet,
    encounter.ConditionChecked,
    things.Rested,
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
    deeds.ProtocolUsed,
    deeds.Readied,
    deeds.Reloaded,
    deeds.Said,
    deeds.Threw,
    encounter.AbilityUsed,
    encounter.ConditionWorked,
    flow.Delayed,
    things.Gave,
    things.Rested,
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
OF_WOUNDS = (body.Wounded, body.WoundChanged, body.BleedingStopped, body.Unharmed, deeds.HitPrecisely)
WOUND_ROLLS = ("toughness", "damage")
# Only these say what they need, and only when it is the game's own number. Any other may be an enemy's total.
OPEN_NEEDS = ("attack", "fear", "hold")
OWN_TERMS = re.compile("strength|dexterity|endurance|spirit|armour|ward|mental_defence|turns|(skill|rank|wound):.*")
# A queued command asks for one of these only if dice that are yet to be rolled fall a certain way.
FORETELLING = ("toughness", "damage", "sense", "panic", "resist")


def public_how(kind: str, how: str | None) -> str | None:
    """“Damage 19” reads as bad news to a player, though it is the best of rolls."""
    return how or ("against-the-wound" if kind == "damage" else None)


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
def _veiled(fact: Veiled, state: State) -> Told:
    face = "" if fact.die is None else f" {fact.die}"
    outcome = (
        [] if fact.success is None else [Span(f": {fact.verdict or label('success' if fact.success else 'failure')}")]
    )
    record = [*about(state, fact.who, fact.roll + face, "dim"), *outcome]
    if not outcome:
        return record if face else None
    plain = "".join(span.text for span in record)
    deed = f"{fact.deed}-{'won' if fact.success else 'lost'}"
    shown = "" if fact.die is None else " " + _("(rolled {die})").format(die=fact.die)
    sentence = fill(_("{record}"), record=plain, name=state[fact.who].noun, deed=deed, face=shown)
    return record if sentence == plain else [Span(sentence)]


class AbilitySeen(Fact, frozen=True):
    """An ability without its notes, and by its name only if it is a player's. It is never saved."""

    who: int
    targets: tuple[int, ...]
    name: str | None = None
    forms: tuple[str, ...] = ()


@tells(AbilitySeen, "deed")
def _ability_seen(fact: AbilitySeen, state: State) -> Told:
    return use_of(state, fact.who, fact.name, fact.targets, fact.forms)


class OutOfSight(Fact, frozen=True):
    """It heads what a hidden one's blow does, which would else read as the deed of whoever is next. Never saved."""


@tells(OutOfSight, "deed")
def _out_of_sight(_fact: OutOfSight, _state: State) -> Told:
    return [Span(_("An attack comes from out of sight"), "strong")]


def involved(fact: Fact) -> list[int]:
    """Those without whom the fact could not be told."""
    ids = [getattr(fact, name, None) for name in ("who", "attacker", "after", "opponent", "taker")]
    return [who for who in (*ids, *(who for party in getattr(fact, "parties", ()) for who in party)) if who is not None]
