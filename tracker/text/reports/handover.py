"""Describe a party as it leaves one fight for the next."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from tracker.fight.commands import Cast, Use
from tracker.fight.state import Combatant, State
from tracker.rules.healing import Unused
from tracker.rules.interlude import lasting_effects, passing_effects
from tracker.rules.wounds import is_badly_hurt, is_too_wounded
from tracker.text.describe.combatants import effect_text, weapon_text, wound_text
from tracker.text.language.i18n import _
from tracker.text.language.labels import ability_label, effect_label, item_label, label, with_count
from tracker.text.language.translation import translated


def _wound_texts(combatant: Combatant) -> list[str]:
    """List the wounds with the worst first, and count like ones together."""
    worst_first = sorted(combatant.wounds, key=lambda wound: -wound.rank)
    counts = Counter(map(wound_text, worst_first))
    return [text if count == 1 else f"{count} × {text}" for text, count in counts.items()]


def _changed_supplies(state: State, combatant: Combatant, at_start: Combatant) -> Iterator[str]:
    """Yield what is not full, and what was gained or spent in the fight."""
    scenario = state.scenario
    for key in combatant.sheet.weapons:
        if combatant.shots_fired.get(key) or key not in at_start.sheet.weapons:
            yield weapon_text(scenario, key, state.ammo(combatant, key))
    for key in at_start.items | combatant.items:
        count = combatant.items.get(key, 0)
        if count != at_start.items.get(key, 0):
            yield f"{item_label(scenario, key)} ×{count}"
    for key in dict.fromkeys(state.abilities(combatant)):
        left = state.uses_left(combatant, key)
        if combatant.times_used.get(key) and left is not None:
            yield f"{ability_label(scenario, key)} [{left}/{scenario.ability[key].uses}]"


def after_fight_text(state: State, combatant: Combatant, at_start: Combatant | None) -> str:
    """Describe a combatant after the fight: its wounds, lasting effects, and supplies that differ from `at_start`."""
    if combatant.condition == "dead":
        return label("dead")
    parts = []
    if combatant.away:
        parts.append(label("away"))
    elif not combatant.wounds:
        parts.append(_("unhurt"))
    parts += _wound_texts(combatant)
    parts += [effect_text(state.scenario, effect) for effect in lasting_effects(state, combatant)]
    parts += _changed_supplies(state, combatant, at_start or combatant)
    passing = left_behind_text(state, combatant)
    if passing:
        parts.append(passing)
    return " · ".join(parts)


def left_behind_text(state: State, combatant: Combatant) -> str:
    """Name the effects that end with the fight, or return an empty text."""
    passing = "; ".join(effect_text(state.scenario, effect) for effect in passing_effects(state, combatant))
    if not passing:
        return ""
    return _("left behind: {what}").format(what=passing)


def left_out_text(state: State, team: str, left_out: Sequence[Combatant]) -> str:
    """Name those who were with the party but are written to no file as the fight left them, and say why."""
    entries = []
    for combatant in left_out:
        if combatant.removed:
            reason = _("removed from the fight")
        elif state.side_of(combatant) == team:
            reason = _("stays with this scene")
        else:
            reason = _("now on another side")
        entries.append(f"{combatant.name} ({reason})")
    return _("Not written: {names}.").format(names=", ".join(entries))


def healing_text(state: State, casts: Sequence[Cast | Use]) -> str:
    """Say who used what on whom, and how many times."""
    counts: Counter[tuple[int, str, str]] = Counter()
    for cast in casts:
        if isinstance(cast, Use):
            counts[cast.who, effect_label(state.scenario, cast.protocol), ""] += 1
        else:
            target_names = ", ".join(state[who].name for who in cast.targets)
            counts[cast.by or 0, ability_label(state.scenario, cast.ability), f" → {target_names}"] += 1
    parts = []
    for (user, means, targets), count in counts.items():
        parts.append(f"{state[user].name}, {with_count(means, count)}{targets}")
    return _("Healing: {what}.").format(what="; ".join(parts))


def unused_text(state: State, unused: Sequence[Unused]) -> str:
    """Say which means of healing were not used, and why. Those with the same reason are told together."""
    by_reason: dict[str, list[str]] = {}
    for who, means, reason in unused:
        label_of = effect_label if means in state.protocols(state[who]) else ability_label
        entries = by_reason.setdefault(translated(reason).rstrip("."), [])
        entries.append(f"{state[who].name}, {label_of(state.scenario, means)}")
    parts = [f"{'; '.join(means)} — {reason}" for reason, means in by_reason.items()]
    return _("Healing not used: {what}.").format(what="; ".join(parts))


def hurt_warnings(state: State, party: list[Combatant]) -> list[str]:
    """Warn of those who are in no state for another fight."""
    going_on = [combatant for combatant in party if combatant.in_play]
    spent = [combatant.name for combatant in going_on if is_too_wounded(state, combatant)]
    hurt = [combatant.name for combatant in going_on if is_badly_hurt(state, combatant) and combatant.name not in spent]
    warnings = []
    if spent:
        text = _("Hurt enough to be down: {names}. They begin standing, and fall to the next such wound.")
        warnings.append(text.format(names=", ".join(spent)))
    if hurt:
        warnings.append(_("Still badly hurt for the next fight: {names}.").format(names=", ".join(hurt)))
    return warnings


def files_text(written: list[Path]) -> str:
    """Say which files will be changed and which will be created."""
    changed = ", ".join(path.name for path in written if path.exists())
    new = ", ".join(path.name for path in written if not path.exists())
    sentences = []
    if changed:
        sentences.append(_("Changes {files}, with a copy in the backups folder.").format(files=changed))
    if new:
        sentences.append(_("Creates {files}.").format(files=new))
    return " ".join(sentences) or _("The files have all this already.")
