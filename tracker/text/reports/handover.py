"""A party as it leaves a fight, a line for each."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tracker.fight.commands import Cast
from tracker.fight.state import Combatant, State
from tracker.rules.interlude import lasting_effects, passing_effects
from tracker.rules.wounds import is_badly_hurt, is_spent
from tracker.text.describe.combatants import effect_text, weapon_text, wound_text
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label, item_label, label


def _wounds(one: Combatant) -> list[str]:
    """The worst first, and like ones together."""
    alike = Counter(map(wound_text, sorted(one.wounds, key=lambda wound: -wound.rank)))
    return [text if count == 1 else f"{count} × {text}" for text, count in alike.items()]


def _supplies(state: State, one: Combatant, first: Combatant | None) -> list[str]:
    """What is not full, and what it has gained or spent in the fight."""
    scenario = state.scenario
    had = first or one
    weapons = (key for key in one.sheet.weapons if one.shots_fired.get(key) or key not in had.sheet.weapons)
    counts = {key: one.items.get(key, 0) for key in (*had.items, *one.items)}
    uses = {key: state.uses_left(one, key) for key in state.abilities(one) if one.times_used.get(key)}
    return [
        *(weapon_text(scenario, key, state.ammo(one, key)) for key in weapons),
        *(f"{item_label(scenario, key)} ×{count}" for key, count in counts.items() if count != had.items.get(key, 0)),
        *(
            f"{ability_label(scenario, key)} [{left}/{scenario.ability[key].uses}]"
            for key, left in uses.items()
            if left is not None
        ),
    ]


def condition_after(state: State, one: Combatant, first: Combatant | None) -> str:
    """`first` is how it began."""
    if one.condition == "dead":
        return label("dead")
    parts = [
        *([label("away")] if one.away else []),
        *(_wounds(one) or ([] if one.away else [_("unhurt")])),
        *(effect_text(state.scenario, effect) for effect in lasting_effects(state, one)),
        *_supplies(state, one, first),
        *filter(None, [left_behind(state, one)]),
    ]
    return " · ".join(parts)


def left_behind(state: State, one: Combatant) -> str:
    passing = "; ".join(effect_text(state.scenario, effect) for effect in passing_effects(state, one))
    return passing and _("left behind: {what}").format(what=passing)


def left_out_text(state: State, team: str, left_out: Sequence[Combatant]) -> str:
    """Those who were with the party, and whom no file will have as the fight left them."""

    def why(one: Combatant) -> str:
        if one.removed:
            return _("removed from the fight")
        if state.team(one) == team:
            return _("stays with this scene")
        return _("now on another side")

    return _("Not written: {names}.").format(names=", ".join(f"{one.name} ({why(one)})" for one in left_out))


def healing_text(state: State, casts: Sequence[Cast]) -> str:
    """Who used what on whom, and how many times."""
    parts = []
    for (user, key, targets), count in Counter((each.by, each.ability, each.targets) for each in casts).items():
        what = ability_label(state.scenario, key) + (f" ×{count}" if count > 1 else "")
        parts.append(f"{state[user or 0].name}, {what} → {', '.join(state[who].name for who in targets)}")
    return _("Healing: {what}.").format(what="; ".join(parts))


def hurt_warnings(state: State, party: list[Combatant]) -> list[str]:
    """Of those who are in no state for another fight."""
    going = [one for one in party if one.in_play]
    spent = [one.name for one in going if is_spent(state, one)]
    hurt = [one.name for one in going if is_badly_hurt(state, one) and one.name not in spent]
    texts = (
        (spent, _("Hurt enough to be down: {names}. They begin standing, and fall to the next such wound.")),
        (hurt, _("Still badly hurt for the next fight: {names}.")),
    )
    return [text.format(names=", ".join(names)) for names, text in texts if names]


def files_text(written: list[Path]) -> str:
    changed = ", ".join(path.name for path in written if path.exists())
    new = ", ".join(path.name for path in written if not path.exists())
    parts = (
        changed and _("Changes {files}, with a copy in the backups folder.").format(files=changed),
        new and _("Creates {files}.").format(files=new),
    )
    return " ".join(filter(None, parts)) or _("The files have all this already.")
