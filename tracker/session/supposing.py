"""What a volley supposes when it declares its commands, and what becomes of one if things go otherwise."""

from msgspec.structs import replace

from tracker.analysis.sides import is_decided
from tracker.errors import CommandError
from tracker.fight.agenda import Pending, Reply
from tracker.fight.commands import Attack, Cast, Command, Next, Throw, Who, innermost, with_innermost
from tracker.fight.state import State
from tracker.messages import Message
from tracker.rules.defence import UNDEFENDED

AIMED_DEEDS = (Attack, Cast, Throw)


def volley_targets(pending: Pending) -> Who:
    """Return whom a command of a volley is aimed at. Any other command has none."""
    if not pending.is_in_volley:
        return ()
    deed = innermost(pending.command)
    if isinstance(deed, AIMED_DEEDS):
        return deed.targets
    return ()


def with_nothing_asked(state: State, pending: Pending) -> Pending:
    """Leave a command's missing answers to the tracker.

    In a volley, one who has yet to choose is supposed not to defend or react, and so keeps every action.
    """
    replies = list(pending.replies)
    attack = innermost(pending.command)
    if pending.is_in_volley and isinstance(attack, Attack) and pending.ask != "nobody":
        have_chosen = {*attack.defences, *(reply.who for reply in replies)}
        for who in attack.targets:
            if who not in have_chosen and who < len(state.roster) and state[who].sheet.defence_policy == "ask":
                replies.append(Reply(who, UNDEFENDED))
    return replace(
        pending, ask="nobody", replies=tuple(replies), players_decline=pending.is_in_volley and pending.ask != "nobody"
    )


def with_players_unhurt(before: State, after: State, pending: Pending, but_for: int | None = None) -> State:
    """Take back the wounds that guessed dice gave to the players whom a volley's command is aimed at."""
    for who in volley_targets(pending):
        if who == but_for or who >= len(before.roster) or not before.belongs_to_player(before[who]):
            continue
        if not after[who].standing:
            unhurt = replace(before[who], actions=after[who].actions, auxiliary=after[who].auxiliary)
            after = after.with_combatant(unhurt)
        elif after[who].wounds != before[who].wounds:
            after = after.with_combatant(replace(after[who], wounds=before[who].wounds))
    return after


def _out_of_fight(state: State, who: int) -> CommandError:
    return CommandError("fallen", Message("{name} is out of the fight.", name=state[who].noun))


def as_due(state: State, pending: Pending, command: Command) -> Command:
    """Return a volley's command less its fallen targets. Raises CommandError if it is no longer to be done."""
    owner = pending.turn_of
    if owner is None:
        return command
    if owner >= len(state.roster):
        raise CommandError("not-due", Message("The turn that it was declared for has not come."))
    if not state[owner].standing and not isinstance(command, Next):
        raise _out_of_fight(state, owner)
    deed = innermost(command)
    if isinstance(deed, AIMED_DEEDS):
        command = with_innermost(command, _without_fallen_targets(state, owner, deed))
    if state.active != owner or state.winner or (isinstance(command, Next) and is_decided(state)):
        raise CommandError("not-due", Message("The turn that it was declared for has not come."))
    return command


def _without_fallen_targets(state: State, attacker: int, command: Attack | Cast | Throw) -> Command:
    # An ability may well be meant for a fallen friend.
    own_team = state.team(state[attacker])
    targets = tuple(who for who in command.targets if state[who].standing or state.team(state[who]) == own_team)
    if targets == command.targets:
        return command
    if not targets:
        raise _out_of_fight(state, command.targets[0])
    if isinstance(command, Attack):
        defences = {who: defence for who, defence in command.defences.items() if who in targets}
        command = replace(command, defences=defences)
    return replace(command, targets=targets)
