"""Resolve groups such as `side:gang` to the combatants who are in them now."""

from collections.abc import Iterable

from msgspec.structs import replace

from tracker.errors import CommandError, Malformed
from tracker.fight.commands import Attack, Check, Command, Contest, Enter, Group, Loot, Stunt, Who
from tracker.fight.spelling import plain
from tracker.fight.state import Combatant, State
from tracker.messages import Message


def is_in_group(group: Group, combatant: Combatant) -> bool:
    if group.kind == "template":
        return group.name in map(plain, combatant.sheet.templates)
    return group.kind == "all" or plain(getattr(combatant.sheet, group.kind) or "") == group.name


def members(state: State, group: Group, absent: bool = False) -> list[int]:
    """List a group's living members who are present, in the order of play; or, with `absent`, those who are away."""
    if absent:
        candidates = [combatant for combatant in state.everyone() if combatant.away]
    else:
        candidates = state.lineup()
    return [combatant.id for combatant in candidates if combatant.condition != "dead" and is_in_group(group, combatant)]


def fallen_members(state: State, group: Group) -> list[int]:
    """List a group's members who are down, dead or surrendered. `all` leaves out the players' own."""
    fallen = [combatant for combatant in state.everyone() if combatant.condition != "ready" and not combatant.away]
    if group.kind == "all":
        fallen = [combatant for combatant in fallen if not state.belongs_to_player(combatant)]
    return [combatant.id for combatant in fallen if is_in_group(group, combatant)]


def resolve(
    state: State, named: Iterable[int | Group], absent: bool = False, may_be_empty: bool = False, fallen: bool = False
) -> Who:
    """Expand a list of ids and groups to ids, with none repeated. With `fallen`, a group means its fallen."""
    found: list[int] = []
    for part in named:
        if isinstance(part, Group):
            found += fallen_members(state, part) if fallen else members(state, part, absent)
        else:
            found.append(part)
    if not found and not may_be_empty:
        raise CommandError("empty-group", Message("Nobody in that group can be meant here. Name someone instead."))
    return tuple(dict.fromkeys(found))


def _is_on_both_sides(command: Command) -> bool:
    """Tell whether a contest or an opposed check sets someone against itself."""
    if isinstance(command, Contest):
        everyone = [who for party in command.parties for who in party]
        return len(set(everyone)) < len(everyone)
    if isinstance(command, Check) and command.opponent is not None:
        return command.opponent[0] in command.who
    return False


def _with_targets(attack: Attack, targets: Who) -> Attack:
    """Change an attack's targets. If all the old ones had the same defence, the new ones get it too."""
    old_defences = set(map(attack.defences.get, attack.targets))
    shared = old_defences.pop() if len(old_defences) == 1 else None
    defences = {}
    for target in targets:
        defence = attack.defences.get(target, shared)
        if defence:
            defences[target] = defence
    return replace(attack, targets=targets, defences=defences)


def with_groups_resolved(state: State, command: Command) -> Command:
    """Return the command with its groups resolved again, as if it were given now."""
    if isinstance(command, Stunt) and command.then is not None:
        return replace(command, then=with_groups_resolved(state, command.then))
    for field, named in command.groups.items():
        is_looted = isinstance(command, Loot) and field == "who"
        who = resolve(state, named, absent=isinstance(command, Enter), fallen=is_looted)
        if isinstance(command, Contest):
            place = int(field.partition(".")[2])
            command = replace(command, parties=(*command.parties[:place], who, *command.parties[place + 1 :]))
        elif isinstance(command, Attack):
            command = _with_targets(command, who)
        else:
            command = replace(command, **{field: who})
    if command.groups and _is_on_both_sides(command):
        raise Malformed(Message("Nobody can be on both sides. Name each once."))
    return command
