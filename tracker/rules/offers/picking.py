"""Turn an offer and what was picked within it into a command."""

from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.fight.kinds import REFLEXES
from tracker.messages import Message
from tracker.rules.offers.offer import Offer, Picks
from tracker.rules.step import ObjectionRefusal


class NotOffered(CommandError):
    """What was picked is not within the offer."""

    def __init__(self) -> None:
        super().__init__("not-offered", Message("That is not on offer. Choose again."))


def command_for(offer: Offer, picks: Picks) -> c.Command:
    """Build the command, which the rules accept in the offer's state. Raises CommandError for any other picks."""
    if offer.objection:
        raise ObjectionRefusal(offer.state, offer.objection)
    if picks.zone in offer.crowds and not picks.targets:
        picks = picks._replace(targets=offer.crowds[picks.zone], zone=None)
    if not (_fits_targets(offer, picks) and _fits_place(offer, picks) and _fits_manner(offer, picks)):
        raise NotOffered
    command = unchecked_command(offer, picks)
    if offer.actor.id == offer.state.active or offer.deed in ("cover", "uncover", "use", "hold", "release"):
        return command
    return replace(command, by=offer.actor.id)


def _fits_targets(offer: Offer, picks: Picks) -> bool:
    if not offer.needs_target:
        return not picks.targets
    targets = set(picks.targets)
    most = len(targets) if offer.is_area else 1
    return 0 < len(picks.targets) <= most and targets.issubset(offer.targets) and targets.issuperset(offer.required)


def _fits_place(offer: Offer, picks: Picks) -> bool:
    if picks.taking is not None and picks.taking not in offer.passengers:
        return False
    if picks.zone is None:
        is_cloud = offer.deed == "throw" and not offer.needs_target
        return not is_cloud
    return picks.zone in offer.zones


def _fits_manner(offer: Offer, picks: Picks) -> bool:
    if not (1 <= picks.strikes <= offer.most_strikes and 1 <= picks.amount <= offer.most_given):
        return False
    if picks.aim is not None and not (picks.aim and offer.can_aim and picks.strikes == 1):
        return False
    if offer.deed != "attack" and (picks.flank or picks.rolls):
        return False
    return picks.rolls in (None, "each", "once") and bool(picks.text) == (offer.deed == "act")


def unchecked_command(offer: Offer, picks: Picks) -> c.Command:
    """Build the command, whether or not the rules would accept it."""
    who = offer.actor.id
    means = offer.means
    reflexes = tuple(reflex for reflex in REFLEXES if reflex == means)
    match offer.deed:
        case "attack":
            return c.Attack(picks.targets, means, picks.strikes, picks.rolls, picks.aim, picks.flank)
        case "cast":
            # An ability used on oneself names no target.
            return c.Cast(means, () if picks.targets == (who,) else picks.targets)
        case "throw":
            return c.Throw(means, picks.targets, picks.zone)
        case "move":
            return c.Move(None, picks.zone, picks.taking)
        case "cover" | "uncover":
            return c.Cover((who,), offer.deed == "cover")
        case "reload":
            return c.Reload(means)
        case "ready":
            return c.Ready()
        case "summon":
            return c.Summon(picks.targets[0])
        case "recall":
            return c.Recall(picks.targets[0])
        case "use":
            return c.Use(who, means)
        case "give":
            return c.Give(means, who, picks.targets[0], picks.amount)
        case "hold":
            return c.Hold((who,), reflexes)
        case "release":
            return c.Release((who,), reflexes)
        case "act":
            return c.Act(picks.text)
        case "delay":
            return c.Delay(picks.targets[0])
        case "next":
            return c.Next()
