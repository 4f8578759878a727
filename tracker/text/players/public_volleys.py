"""Filter what a volley asks of a player: the attacks that they can see coming, and what they may do about each."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tracker.fight.agenda import Pending, Question
from tracker.fight.commands import Attack, Throw, innermost
from tracker.fight.state import State
from tracker.fight.volley import Threat, VolleyAsk
from tracker.rules.defence import UNDEFENDED, automatic_defence, costs_action
from tracker.rules.queries import incoming_weapon
from tracker.text.language.i18n import _
from tracker.text.players.fact_filter import masked_terms, own_terms
from tracker.text.players.own_modifiers import without_secret_effects
from tracker.text.players.public_questions import (
    DefenceOption,
    attack_lines,
    defence_options,
    pending_attack,
)
from tracker.text.players.state_filter import StateFilter
from tracker.text.render.spans import Paragraph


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
    # The one of the options to start from. It goes by the player's own sheet, and not by the attack's dice.
    suggested: DefenceOption | None = None


class PublicAsk(NamedTuple):
    """What a volley asks of one player, as the players may know it."""

    who: int
    name: str
    # The actions that the player can spend on defences.
    actions: int
    threats: list[PublicThreat]

    @property
    def open_threats(self) -> list[PublicThreat]:
        return [threat for threat in self.threats if threat.options]


def _other_cause(state_filter: StateFilter, state: State, pending: Pending, attacker: int, is_attack: bool) -> str:
    is_seen = attacker < len(state.roster) and state_filter.is_seen(state, attacker)
    if is_attack or not is_seen:
        return _("An attack comes from out of sight")
    if isinstance(innermost(pending.command), Throw):
        template = _("{name} throws a grenade")
    else:
        template = _("{name} uses an ability")
    return template.format(name=state_filter.public_name(state[attacker]))


def _option_of(options: list[DefenceOption], kind: str) -> DefenceOption | None:
    return next((option for option in options if option.defence.kind == kind), None)


def _usual_option(
    state_filter: StateFilter, state: State, who: int, attack: Attack | None, options: list[DefenceOption]
) -> DefenceOption | None:
    """Find the defence that the player's sheet would make. A sheet that is kept from the players has no say."""
    kind = "dodge"
    if attack is not None and state_filter.is_own(state, state[who]):
        kind = automatic_defence(state, without_secret_effects(state[who]), incoming_weapon(state, attack), 0).kind
    return _option_of(options, kind) or _option_of(options, UNDEFENDED.kind)


def _within_actions(threats: list[PublicThreat], actions: int) -> list[PublicThreat]:
    """Keep the suggested defences that the actions pay for, those against the most strikes first."""
    costly = [place for place, threat in enumerate(threats) if threat.suggested and threat.suggested.costs_action]
    costly.sort(key=lambda place: -threats[place].strikes)
    kept = list(threats)
    for place in costly[actions:]:
        kept[place] = kept[place]._replace(suggested=_option_of(kept[place].options, UNDEFENDED.kind))
    return kept


def _public_threat(state_filter: StateFilter, state: State, pending: Pending, threat: Threat, who: int) -> PublicThreat:
    attack = pending_attack(state, pending)
    cause = attack_lines(state_filter, state, pending)
    attack_dice = pending.attack_dice if cause else ()
    if not cause:
        text = _other_cause(state_filter, state, pending, threat.attacker, is_attack=attack is not None)
        cause = [Paragraph.of(text, "strong")]
    options = []
    if threat.is_open:
        options = list(defence_options(state_filter, state, state[who], attack))
    usual = _usual_option(state_filter, state, who, attack, options)
    return PublicThreat(cause, attack_dice, threat.strikes, options, threat.defence_dice, threat.hit_dice, usual)


def promised_actions(state: State, waiting: Iterable[Pending], who: int) -> int:
    """Count the actions that the defences already chosen have yet to take. Each is paid for when its attack comes."""
    chosen = [reply.defence for pending in waiting for reply in pending.replies if reply.who == who]
    return sum(costs_action(state.rules, defence) for defence in chosen if defence)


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
    promised = promised_actions(state, (pending for pending, _filter in queue), ask.who)
    actions = max(0, player.actions + player.auxiliary - promised)
    # As in rule 5.5, the last active action is kept for the player's own turn.
    to_spare = max(0, actions - min(1, player.actions))
    return PublicAsk(ask.who, state_filter.public_name(state[ask.who]), actions, _within_actions(threats, to_spare))


def public_die(state_filter: StateFilter, state: State, die: Question) -> Question:
    """Filter a die that a volley asks of a player: it keeps their own modifiers, and has no number to beat."""
    roller = state[die.who]
    terms = masked_terms(state_filter, own_terms(roller, die.terms)) if state_filter.is_own(state, roller) else {}
    return replace(die, name=state_filter.public_name(roller), terms=terms, needs=None)
