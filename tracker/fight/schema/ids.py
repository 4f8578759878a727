"""Find, check and renumber the combatant ids in a command.

An id is a place in the roster, so inserting or dropping an `add` moves the ids of all who joined later.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.commands import Attack, Command, Contest, Define, Stunt
from tracker.fight.schema.linking import is_undefined
from tracker.fight.schema.mentions import Mention, mentions_in, with_mentions
from tracker.fight.spelling import plain
from tracker.fight.state import State
from tracker.messages import Message

S = TypeVar("S", bound=Struct)
Renumber = Callable[[int], int]


def with_ids(data: S, new_id: Renumber) -> S:
    """Return the struct with every `Id` renumbered, however deep it lies."""

    def renumbered(mention: Mention) -> Any:
        if isinstance(mention.name, int):
            return new_id(mention.name)
        return mention.name

    return with_mentions(data, renumbered)


def ids_in(data: Struct) -> set[int]:
    return {mention.name for mention in mentions_in(data) if isinstance(mention.name, int)}


def not_in_fight() -> CommandError:
    return CommandError("unknown-name", Message("It names someone who is no longer part of the fight."))


def require_known(state: State, command: Command) -> None:
    """Raise CommandError if the command names a combatant or gear that the fight lacks.

    That can happen when it is decided at another moment than it was given, since an `add` or a `define` may be gone.
    """
    for mention in mentions_in(command):
        if isinstance(mention.name, int):
            if mention.name >= len(state.roster) or state[mention.name].removed:
                raise not_in_fight()
        elif is_undefined(mention, state.scenario) and not isinstance(mention.holder, Define):
            reason = Message("“{name}” is no longer defined in this fight.", name=mention.name)
            raise CommandError("unknown-name", reason)


def newcomers_in(command: Command, state: State, known: int) -> dict[int, str]:
    """Return by id the names of the command's combatants that come after the first `known` in the roster.

    Their ids are only a guess until they have joined. Those that the command has only through a group are left out,
    since the group is counted again.
    """
    named = ids_in(_without_groups(command))
    return {who: state[who].name for who in sorted(named) if known <= who < len(state.roster)}


def _without_groups(command: Command) -> Command:
    """Empty the fields of a command that were filled from a group."""
    if isinstance(command, Stunt) and command.then is not None:
        return replace(command, then=_without_groups(command.then))
    if "who" in command.groups:
        command = replace(command, who=())
    if "targets" in command.groups:
        command = replace(command, targets=())
        if isinstance(command, Attack):
            command = replace(command, defences={})
    if isinstance(command, Contest):
        parties = list(command.parties)
        for index in range(len(parties)):
            if f"parties.{index}" in command.groups:
                parties[index] = ()
        command = replace(command, parties=tuple(parties))
    return command


def renumber_by_name(state: State, newcomers: Mapping[int, str]) -> Renumber:
    """Make a renumbering that finds each newcomer by name. It raises CommandError for one who has not come."""

    def present_id(who: int) -> int:
        if who not in newcomers:
            return who
        for combatant in state.everyone():
            if plain(combatant.name) == plain(newcomers[who]):
                return combatant.id
        raise not_in_fight()

    return present_id
