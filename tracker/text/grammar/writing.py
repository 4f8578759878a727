"""The parts of an attack's line, for the forms that still spell one."""

from tracker.fight import commands as c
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
