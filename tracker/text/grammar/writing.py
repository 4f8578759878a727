"""Commands as lines of the grammar: those that a form or a simulated combatant builds."""

from tracker.fight import commands as c
from tracker.fight.sheet import Source
from tracker.fight.state import State
from tracker.text.grammar.cursor import quoted


def _names(state: State, who: c.Who) -> str:
    return ", ".join(quoted(state[each].name) for each in who)


def defence_words(defence: c.Defence) -> str:
    return defence.kind + (f" {quoted(defence.using)}" if defence.using else "")


def attack_line(state: State, attack: c.Attack, targets: str | None = None) -> str:
    """All its targets share one defence, if any is named."""
    defence = next(iter(attack.defences.values()), None)
    parts = (
        f"attack {targets or _names(state, attack.targets)}",
        attack.weapon and f"with {quoted(attack.weapon)}",
        attack.strikes > 1 and f"x{attack.strikes}",
        attack.strikes > 1 and attack.rolls,
        attack.aim and f"aim {quoted(attack.aim)}",
        attack.flank and "flank",
        defence and defence_words(defence),
        attack.mod and f"mod {attack.mod:+}",
        attack.defence_mod and f"defence-mod {attack.defence_mod:+}",
        attack.damage_mod and f"damage-mod {attack.damage_mod:+}",
        attack.by is not None and attack.by != state.active and f"by {quoted(state[attack.by].name)}",
    )
    return " ".join(part for part in parts if part)


def line_for(state: State, command: c.Command) -> str:
    match command:
        case c.Start() | c.Next():
            return type(command).__name__.lower()
        case c.Attack():
            return attack_line(state, command)
        case c.Throw():
            return f"throw {quoted(command.grenade)} at {_names(state, command.targets)}"
        case c.Move():
            return "move" + (f" to {quoted(command.zone)}" if command.zone else "")
        case c.Reload(weapon=str(weapon)):
            return f"reload {quoted(weapon)}"
        case c.Cover(taken=True):
            return f"cover {_names(state, command.who)}"
        case c.Summon():
            return f"summon {_names(state, (command.who,))}"
        case c.Use():
            return f"use {_names(state, (command.who,))} {quoted(command.protocol)}"
        case c.Fear(source=Source(who=int(source))):
            return f"fear {_names(state, command.who)} of {_names(state, (source,))}"
        case c.Edit(changes={"down_after": dict(counts)}):
            return f"set {_names(state, command.who)} down_after={','.join(f'{key}:{n}' for key, n in counts.items())}"
    raise ValueError(command)
