"""What a volley asks of each player. The table, the forum post and the phones all ask from these values."""

from typing import NamedTuple

from tracker.fight.agenda import Question


class Threat(NamedTuple):
    """An attack, a grenade or an ability that a volley aims at one player."""

    # The index of its command among those that wait, and that command's id.
    place: int
    command_id: int
    attacker: int
    strikes: int
    # Whether the player has yet to choose a defence against it.
    is_open: bool
    # How many defence dice the player has yet to give: for an open one, if they dodge or block.
    defence_dice: int
    # The kinds of die that the player would roll for each strike that lands, such as toughness and damage.
    hit_dice: tuple[str, ...]


class VolleyAsk(NamedTuple):
    """All that a volley still asks of one player. One `Answer` can carry the whole reply."""

    who: int
    # In the order in which they come. Those that the player's answers have settled are left out.
    threats: tuple[Threat, ...]
    # The next die that the player must give, unless a choice of defence comes before it.
    die: Question | None

    @property
    def open_threats(self) -> list[Threat]:
        return [threat for threat in self.threats if threat.is_open]

    @property
    def strikes(self) -> int:
        return sum(threat.strikes for threat in self.threats)
