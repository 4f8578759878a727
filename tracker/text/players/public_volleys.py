"""Filter what a volley asks of a player: the attacks that they can see coming, and what they may do about each."""

from collections.abc import Sequence
from typing import NamedTuple

from tracker.fight.agenda import Pending
from tracker.fight.commands import Throw
from tracker.fight.state import State
from tracker.fight.volley import Threat, VolleyAsk
from tracker.text.language.i18n import _
from tracker.text.players.public_questions import (
    DefenceOption,
    attack_lines,
    defence_options,
    pending_attack,
    without_secret_effects,
)
from tracker.text.players.state_filter import StateFilter
from tracker.text.render.spans import Paragraph, Span


class PublicThreat(NamedTuple):
    """One attack of a volley, as its target may know it."""

    # What is coming. It does not name an attacker who is unseen.
    cause: list[Paragraph]
    # The attacker's faces, which are shown only where the GM shows non-players' dice.
    attack_dice: tuple[int, ...]
    strikes: int
    # Empty if there is no defence left to choose.
    options: list[DefenceOption]
    # These are as in `Threat`.
    defence_dice: int
    hit_dice: tuple[str, ...]


class PublicAsk(NamedTuple):
    """What a volley asks of one player, as the players may know it."""

    who: int
    name: str
    # The actions that the player can spend on defences.
    actions: int
    threats: list[PublicThreat]


def _other_cause(state_filter: StateFilter, state: State, pending: Pending, attacker: int, is_attack: bool) -> str:
    is_seen = attacker < len(state.roster) and state_filter.is_seen(state, attacker)
    if is_attack or not is_seen:
        return _("An attack comes from out of sight")
    if isinstance(pending.command, Throw):
        template = _("{name} throws a grenade")
    else:
        template = _("{name} uses an ability")
    return template.format(name=state_filter.public_name(state[attacker]))


def _public_threat(state_filter: StateFilter, state: State, pending: Pending, threat: Threat, who: int) -> PublicThreat:
    attack = pending_attack(state, pending)
    cause = attack_lines(state_filter, state, attack)
    attack_dice = pending.attack_dice if cause else ()
    if not cause:
        text = _other_cause(state_filter, state, pending, threat.attacker, is_attack=attack is not None)
        cause = [Paragraph([Span(text, "strong")])]
    options = []
    if threat.is_open:
        options = list(defence_options(state_filter, state, state[who], attack))
    return PublicThreat(cause, attack_dice, threat.strikes, options, threat.defence_dice, threat.hit_dice)


def public_ask(queue: Sequence[tuple[Pending, StateFilter]], state: State, ask: VolleyAsk) -> PublicAsk | None:
    """Filter one player's ask, or return None if that player is out of sight. Each command has a filter of its own."""
    _first, state_filter = queue[0]
    if not state_filter.is_seen(state, ask.who):
        return None
    threats = []
    for threat in ask.threats:
        pending, later_filter = queue[threat.place]
        threats.append(_public_threat(later_filter, state, pending, threat, ask.who))
    player = without_secret_effects(state[ask.who])
    return PublicAsk(ask.who, state_filter.public_name(state[ask.who]), player.actions + player.auxiliary, threats)
