"""The “again” key: repeat the last attack, or the ability if that was the last action of this turn."""

from collections.abc import Sequence

from msgspec.structs import replace

from tracker.dice import GivenDice
from tracker.errors import CommandError
from tracker.fight.commands import Attack, Cast, Throw
from tracker.fight.history import Played
from tracker.fight.state import Combatant, State
from tracker.rules import queries
from tracker.rules.actions import actor_of
from tracker.rules.offers.likeliest import likeliest_targets
from tracker.rules.offers.listing import offer_of
from tracker.text.language.i18n import _
from tracker.text.narration.steps import command_of
from tracker.ui.table.context import FormContext
from tracker.ui.table.forms.attack import AttackForm, last_attack
from tracker.ui.table.forms.cast import CastForm
from tracker.ui.table.forms.friendly_fire import harmed_friends


def _last_action_this_turn(
    state: State, steps: Sequence[Played], played: int, actor: Combatant
) -> Attack | Cast | Throw | None:
    for index in reversed(range(played)):
        before = steps[index].before
        command = steps[index].entry.intent
        if (before.round, before.active) != (state.round, state.active):
            break
        if isinstance(command, Attack | Cast | Throw) and actor_of(before, command).id == actor.id:
            return command
    return None


def can_offer_repeat(state: State, steps: Sequence[Played], actor: Combatant, may_attack: bool) -> bool:
    """Whether to show the key: only if it would repeat what was just done, and that can be done again."""
    action = _last_action_this_turn(state, steps, len(steps), actor)
    if isinstance(action, Cast):
        return offer_of(state, actor, "cast", action.ability).is_open
    return may_attack and isinstance(action, Attack)


def repeat_last_action(context: FormContext) -> None:
    """Repeat the last action. An ability opens its form, since a second heal or stun is seldom for the same target."""
    action = _last_action_this_turn(context.state, context.steps, context.played, context.actor)
    if isinstance(action, Cast):
        CastForm(context, ability=action.ability).open_unexpectedly()
    else:
        _repeat_attack(context)


def _attack_to_repeat(context: FormContext) -> Attack:
    """Take the actor's own last attack, or else the target of the last attack if that was by the actor's side."""
    state = context.state
    actor = context.actor
    own = last_attack(context, actor.id)
    if own:
        command = command_of(own.played)
        if isinstance(command, Attack):
            return replace(command, weapon=own.fact.weapon, defences={}, groups={}, given=GivenDice())
    last = last_attack(context)
    if last and state.team(state[last.fact.who]) == state.team(actor):
        return Attack(last.fact.targets[:1])
    raise CommandError("nothing-to-repeat", _("There is no attack to repeat yet."))


def _repeat_attack(context: FormContext) -> None:
    """Attack at once, or open the form if the targets have fallen, are friends or are out of reach in cover."""
    state = context.state
    actor = context.actor
    attack = _attack_to_repeat(context)
    friends = harmed_friends(state, replace(attack, by=actor.id))
    targets = tuple(who for who in attack.targets if state[who].standing and who not in friends)
    attack = replace(attack, targets=targets, by=context.by(actor), force=False)
    weapon = state.scenario.weapon[attack.weapon or actor.sheet.arsenal[0]]
    if not targets:
        AttackForm(context, _with_new_target(context, attack)).open_unexpectedly()
    elif friends or all(queries.is_sheltered(state[who], weapon, attack.flank) for who in targets):
        # The form shows who is left, or says that the action would be wasted and offers the flank.
        AttackForm(context, attack).open_unexpectedly()
    else:
        context.give(attack)


def _with_new_target(context: FormContext, old: Attack) -> Attack | None:
    """Keep the weapon and the length of the burst, as far as the ammunition allows. Drop what was about the target."""
    state = context.state
    actor = context.actor
    key = old.weapon
    if key is None or key not in queries.usable_weapons(state, actor):
        return None
    offer = offer_of(state, actor, "attack", key)
    targets = likeliest_targets(offer, context.selected)
    return Attack(targets, key, min(old.strikes, offer.most_strikes), old.rolls, by=old.by)
