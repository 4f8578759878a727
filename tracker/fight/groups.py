"""Who is in a group now."""

from collections.abc import Iterable

from msgspec.structs import replace

from tracker.errors import CommandError, Malformed
from tracker.fight.commands import Attack, Check, Command, Contest, Enter, Group, Who
from tracker.fight.spelling import plain
from tracker.fight.state import Combatant, State
from tracker.messages import Message


def is_in(group: Group, one: Combatant) -> bool:
    if group.kind == "template":
        return group.name in map(plain, one.sheet.templates)
    return group.kind == "all" or plain(getattr(one.sheet, group.kind) or "") == group.name


def members(state: State, group: Group, absent: bool = False) -> list[int]:
    """The living who are present, in the order of play, or else those who are away."""
    among = [one for one in state.everyone() if one.away] if absent else state.lineup()
    return [one.id for one in among if one.condition != "dead" and is_in(group, one)]


def resolve(state: State, said: Iterable[int | Group], absent: bool = False, may_be_empty: bool = False) -> Who:
    found = [who for part in said for who in (members(state, part, absent) if isinstance(part, Group) else [part])]
    if not found and not may_be_empty:
        raise CommandError("empty-group", Message("Nobody in that group can be meant here. Name someone instead."))
    return tuple(dict.fromkeys(found))


def _is_on_both_sides(command: Command) -> bool:
    if isinstance(command, Contest):
        return len({who for party in command.parties for who in party}) < sum(map(len, command.parties))
    return isinstance(command, Check) and command.opponent is not None and command.opponent[0] in command.who


def regrouped(state: State, command: Command) -> Command:
    """The command as it would be understood if it were given now."""
    for field, said in command.groups.items():
        who = resolve(state, said, absent=isinstance(command, Enter))
        if isinstance(command, Contest):
            place = int(field.partition(".")[2])
            command = replace(command, parties=(*command.parties[:place], who, *command.parties[place + 1 :]))
        elif isinstance(command, Attack):
            named = set(map(command.defences.get, command.targets))
            shared = named.pop() if len(named) == 1 else None
            defences = {each: defence for each in who if (defence := command.defences.get(each, shared))}
            command = replace(command, targets=who, defences=defences)
        else:
            command = replace(command, **{field: who})
    if command.groups and _is_on_both_sides(command):
        raise Malformed(Message("Nobody can be on both sides. Name each once."))
    return command
