"""The combatants that a command names. Inserting or dropping an `add` moves the ids of all who joined later."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tracker.errors import CommandError
from tracker.fight.commands import Attack, Command, Contest, Define
from tracker.fight.schema.linking import is_undefined
from tracker.fight.schema.mentions import Mention, mentions_in, with_mentions
from tracker.fight.spelling import plain
from tracker.fight.state import State
from tracker.messages import Message

S = TypeVar("S", bound=Struct)
Renumber = Callable[[int], int]


def with_ids(data: S, new_id: Renumber) -> S:
    """With every `Id` renumbered, however deep it lies."""

    def renumbered(mention: Mention) -> Any:
        if isinstance(mention.name, int):
            return new_id(mention.name)
        return mention.name

    return with_mentions(data, renumbered)


def ids_in(data: Struct) -> set[int]:
    return {each.name for each in mentions_in(data) if isinstance(each.name, int)}


def not_in_fight() -> CommandError:
    return CommandError("unknown-name", Message("It names someone who is no longer part of the fight."))


def require_known(state: State, command: Command) -> None:
    """For a command that is decided at another moment than it was given. An `add` or a `define` may be gone."""
    for mention in mentions_in(command):
        if isinstance(mention.name, int):
            if mention.name >= len(state.roster) or state[mention.name].removed:
                raise not_in_fight()
        elif is_undefined(mention, state.scenario) and not isinstance(mention.holder, Define):
            reason = Message("“{name}” is no longer defined in this fight.", name=mention.name)
            raise CommandError("unknown-name", reason)


def newcomers_in(command: Command, state: State, known: int) -> dict[int, str]:
    """The names of those in it beyond the first `known`, whose ids are only a guess until they have joined.

    Not those that a group only swept in, since the group is counted again.
    """
    if "who" in command.groups:
        command = replace(command, who=())
    if "targets" in command.groups:
        command = replace(command, targets=(), **({"defences": {}} if isinstance(command, Attack) else {}))
    if isinstance(command, Contest):
        parties = (() if f"parties.{place}" in command.groups else each for place, each in enumerate(command.parties))
        command = replace(command, parties=tuple(parties))
    return {who: state[who].name for who in sorted(ids_in(command)) if known <= who < len(state.roster)}


def by_name(state: State, newcomers: Mapping[int, str]) -> Renumber:
    """Gives each newcomer the id that it really has. It raises CommandError for one who has not come."""

    def present_id(who: int) -> int:
        if who not in newcomers:
            return who
        found = next((one for one in state.everyone() if plain(one.name) == plain(newcomers[who])), None)
        if found is None:
            raise not_in_fight()
        return found.id

    return present_id
