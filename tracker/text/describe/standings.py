"""How everyone stands and who has won, in words, for an export, a post or a page."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from tracker.fight.kinds import Status
from tracker.fight.sheet import Wound
from tracker.fight.spelling import listed
from tracker.fight.state import Combatant, State
from tracker.text.describe.combatants import alike_wounds, effect_text, several_wounds, wound_details, wound_name
from tracker.text.describe.situation import ability_stock
from tracker.text.describe.statuses import WOUND_TONES, effect_tone
from tracker.text.language.i18n import N_, _, ngettext
from tracker.text.language.labels import ability_label, item_label, label, team_label, weapon_label
from tracker.text.render.spans import Paragraph, Span, joined

_STATUSES = {
    "ready": N_("{name}: standing"),
    "down": N_("{name}: down"),
    "dead": N_("{name}: dead"),
    "surrendered": N_("{name}: surrendered"),
}


class Standing(NamedTuple):
    id: int
    name: str
    is_own: bool
    is_active: bool
    # The owner with whom it acts.
    follows: int | None
    status: Status
    # The same in words, agreeing with its name.
    status_text: str
    actions: int
    full_actions: int
    auxiliary: int
    # None where they are withheld.
    wounds: list[Span] | None
    # With cover, held reflexes and readied actions.
    effects: list[Span]
    marks: list[str]
    zone: str | None
    # Ammunition, items and uses.
    stock: list[str]


class FightResult(NamedTuple):
    # Empty if no one side was left standing.
    winners: tuple[int, ...]
    text: str


def stock_of(state: State, one: Combatant, words: Callable[[str], str] = str) -> list[str]:
    scenario = state.scenario
    ammo = (
        f"{words(weapon_label(scenario, key))} {left}/{scenario.weapon[key].ammo}"
        for key in one.sheet.weapons
        if (left := state.ammo(one, key)) is not None
    )
    items = (f"{words(item_label(scenario, key))} ×{count}" for key, count in one.items.items() if count)
    uses = (
        f"{words(ability_label(scenario, key))} {stock}"
        for key in state.abilities(one)
        if (stock := ability_stock(state, one, key))
    )
    return [*ammo, *items, *uses]


def _effects(state: State, one: Combatant) -> list[Span]:
    scenario = state.scenario
    spans = [
        Span(effect_text(scenario, each), effect_tone(each, scenario.rules_for(each.name))) for each in one.effects
    ]
    if one.holds:
        spans.append(Span(f"{_('holding')} ({', '.join(map(label, one.holds))})", "accent"))
    if one.readied or one.readied_auxiliary:
        spans.append(Span(_("an action readied"), "accent"))
    if one.in_cover:
        spans.append(Span(_("out of cover until its turn"), "warn") if one.fired else Span(label("covered"), "good"))
    return spans


def _wounds_span(wound: Wound, count: int) -> Span:
    name = wound_name(wound) if count == 1 else several_wounds(wound, count, str(count))
    details = wound_details(wound)
    return Span(name + (f" ({', '.join(details)})" if details else ""), WOUND_TONES[wound.severity])


def standing_of(state: State, one: Combatant, stock: list[str], shows_wounds: bool = True) -> Standing:
    wounds = [_wounds_span(wound, count) for wound, count in alike_wounds(one.wounds)]
    return Standing(
        one.id,
        one.name,
        one.sheet.player,
        one.id == state.active,
        one.owner if one.initiative is None else None,
        one.status,
        _(_STATUSES.get(one.status, _STATUSES["ready"])).format(name=one.noun).rpartition(": ")[2],
        one.actions,
        one.sheet.full_actions,
        one.auxiliary,
        wounds if shows_wounds else None,
        _effects(state, one),
        [label(mark) for mark in one.marks],
        one.sheet.zone,
        stock,
    )


def actions_text(standing: Standing) -> str:
    count = standing.actions
    text = ngettext("{count} action", "{count} actions", count).format(count=count) if count else _("no actions left")
    if not standing.auxiliary:
        return text
    return _("{actions} and an auxiliary one").format(actions=text)


def standing_line(standing: Standing, is_over: bool = False) -> Paragraph:
    name = [Span(standing.name, "strong"), Span(f" ({standing.zone}): " if standing.zone else ": ")]
    if standing.status == "dead":
        return Paragraph([*name, Span(standing.status_text, "dim")])
    parts = [] if is_over else [Span(actions_text(standing))]
    if standing.status != "ready":
        parts = [Span(standing.status_text, "bad")]
    if standing.wounds is not None:
        parts += standing.wounds or [Span(_("no wounds"))]
    parts += [*standing.effects, *map(Span, standing.marks)]
    if standing.stock:
        parts.append(Span(_("has {things}").format(things=", ".join(standing.stock))))
    spans = joined(parts, "; ") or [Span(standing.status_text)]
    return Paragraph([*name, *(span._replace(tone="plain") if span.tone == "dim" else span for span in spans)])


def outcome_of(state: State, among: Iterable[Combatant], shown: State | None = None) -> FightResult | None:
    """Sides are the GM's to know, so with a masked state to be `shown` it names only combatants."""
    if not state.ended:
        return None
    standing = [one for one in among if one.standing]
    teams = list(dict.fromkeys(map(state.team, standing)))
    names = listed([(shown or state)[one.id].name for one in standing], most=20)
    if not teams:
        return FightResult((), _("Nobody is left standing."))
    if len(teams) > 1:
        return FightResult((), _("No side has won. Left standing: {names}.").format(names=names))
    if shown is None:
        text = _("The winning side: {side}. Left standing: {names}.")
    elif any(one.sheet.player and state.team(one) == teams[0] for one in state.roster):
        text = _("The players have won. Left standing: {names}.")
    else:
        text = _("The players' opponents have won. Left standing: {names}.")
    return FightResult(tuple(one.id for one in standing), text.format(side=team_label(teams[0]), names=names))
