"""Say how everyone stands and who has won, for an export, a post or a page."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from tracker.fight.kinds import Status
from tracker.fight.sheet import Wound
from tracker.fight.spelling import listed
from tracker.fight.state import Combatant, State
from tracker.text.describe.bosses import phase_number_text
from tracker.text.describe.combatants import alike_wounds, effect_text, several_wounds, wound_details, wound_name
from tracker.text.describe.goals import victory_text
from tracker.text.describe.situation import ability_uses_text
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
    """How one combatant stands, in words that are ready to show."""

    id: int
    name: str
    is_own: bool
    is_active: bool
    # The owner with whom it acts.
    follows: int | None
    status: Status
    # The status in words, agreeing with its name.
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
    # What it has left: ammunition, items and uses of abilities.
    stock: list[str]
    # The weak spots that the players have found.
    spots: tuple[str, ...] = ()


class FightResult(NamedTuple):
    # Empty if no one side was left standing.
    winners: tuple[int, ...]
    text: str


def supplies_of(state: State, combatant: Combatant, mask: Callable[[str], str] = str) -> list[str]:
    """List the ammunition, items and uses that a combatant has left. Each name goes through `mask`."""
    scenario = state.scenario
    supplies = []
    for key in combatant.sheet.weapons:
        ammo = state.ammo(combatant, key)
        if ammo is not None:
            supplies.append(f"{mask(weapon_label(scenario, key))} {ammo}/{scenario.weapon[key].ammo}")
    for key, count in combatant.items.items():
        if count:
            supplies.append(f"{mask(item_label(scenario, key))} ×{count}")
    for key in state.abilities(combatant):
        uses = ability_uses_text(state, combatant, key)
        if combatant.cooldowns.get(key):
            uses = f"({uses})"
        if uses:
            supplies.append(f"{mask(ability_label(scenario, key))} {uses}")
    return supplies


def _effect_spans(state: State, combatant: Combatant) -> list[Span]:
    scenario = state.scenario
    spans = []
    if combatant.phase > 1:
        spans.append(Span(phase_number_text(combatant), "bad"))
    for effect in combatant.effects:
        tone = effect_tone(effect, scenario.rules_for(effect.name))
        spans.append(Span(effect_text(scenario, effect), tone))
    for spot in combatant.known_spots:
        spans.append(Span(_("weak spot: {spot}").format(spot=spot), "accent"))
    if combatant.holds:
        reflexes = ", ".join(map(label, combatant.holds))
        spans.append(Span(f"{_('holding')} ({reflexes})", "accent"))
    if combatant.readied or combatant.readied_auxiliary:
        spans.append(Span(_("an action readied"), "accent"))
    if combatant.in_cover and combatant.fired:
        spans.append(Span(_("in cover, but exposed until its turn"), "warn"))
    elif combatant.in_cover:
        spans.append(Span(label("covered"), "good"))
    return spans


def _wounds_span(wound: Wound, count: int) -> Span:
    if count == 1:
        text = wound_name(wound)
    else:
        text = several_wounds(wound, count, str(count))
    details = wound_details(wound)
    if details:
        text += f" ({', '.join(details)})"
    return Span(text, WOUND_TONES[wound.severity])


def status_text(status: Status, name: str) -> str:
    # The message holds the name only so that a translation can agree with it.
    template = _STATUSES.get(status, _STATUSES["ready"])
    return _(template).format(name=name).rpartition(": ")[2]


def standing_of(state: State, combatant: Combatant, supplies: list[str], shows_wounds: bool = True) -> Standing:
    wounds = None
    if shows_wounds:
        wounds = [_wounds_span(wound, count) for wound, count in alike_wounds(combatant.wounds)]
    return Standing(
        id=combatant.id,
        name=combatant.name,
        is_own=combatant.sheet.player,
        is_active=combatant.id == state.active,
        follows=combatant.owner if combatant.initiative is None else None,
        status=combatant.status,
        status_text=status_text(combatant.status, combatant.noun),
        actions=combatant.actions,
        full_actions=combatant.sheet.full_actions,
        auxiliary=combatant.auxiliary,
        wounds=wounds,
        effects=_effect_spans(state, combatant),
        marks=[label(mark) for mark in combatant.marks],
        zone=combatant.sheet.zone,
        stock=supplies,
        spots=combatant.known_spots,
    )


def actions_text(standing: Standing) -> str:
    count = standing.actions
    if count:
        text = ngettext("{count} action", "{count} actions", count).format(count=count)
    else:
        text = _("no actions left")
    if not standing.auxiliary:
        return text
    return _("{actions} and an auxiliary one").format(actions=text)


def standing_line(standing: Standing, is_over: bool = False) -> Paragraph:
    """Write a standing as one line. Once the fight is over, actions are left out."""
    after_name = f" ({standing.zone}): " if standing.zone else ": "
    line = [Span(standing.name, "strong"), Span(after_name)]
    if standing.status == "dead":
        return Paragraph([*line, Span(standing.status_text, "dim")])
    parts = []
    if standing.status != "ready":
        parts.append(Span(standing.status_text, "bad"))
    elif not is_over:
        parts.append(Span(actions_text(standing)))
    if standing.wounds is not None:
        parts += standing.wounds or [Span(_("no wounds"))]
    parts += standing.effects
    parts += map(Span, standing.marks)
    if standing.stock:
        parts.append(Span(_("has {things}").format(things=", ".join(standing.stock))))
    for span in joined(parts, "; ") or [Span(standing.status_text)]:
        if span.tone == "dim":
            span = span._replace(tone="plain")
        line.append(span)
    return Paragraph(line)


def _declared_result(state: State, standing: list[Combatant], names: str, is_public: bool) -> FightResult:
    """Give the result of a fight that a goal or the GM has decided."""
    side = state.winner or ""
    team = state.scenario.team_of(side)
    if not is_public:
        text = victory_text(side, state.won_by)
    elif any(combatant.sheet.player and state.team(combatant) == team for combatant in state.roster):
        text = _("The players have won.")
    else:
        text = _("The players' opponents have won.")
    if standing:
        text += " " + _("Left standing: {names}.").format(names=names)
    return FightResult(tuple(combatant.id for combatant in standing if state.team(combatant) == team), text)


def result_of(state: State, among: Iterable[Combatant], public: State | None = None) -> FightResult | None:
    """Say who has won among these combatants, or return None until the fight ends.

    Given the players' `public` state, it uses their names for everyone and names no side: sides are the GM's to know.
    """
    if not state.ended:
        return None
    standing = [combatant for combatant in among if combatant.standing]
    teams = list(dict.fromkeys(map(state.team, standing)))
    names = listed([(public or state)[combatant.id].name for combatant in standing], most=20)
    if state.winner:
        return _declared_result(state, standing, names, is_public=public is not None)
    if not teams:
        return FightResult((), _("Nobody is left standing."))
    if len(teams) > 1:
        return FightResult((), _("No side has won. Left standing: {names}.").format(names=names))
    if public is None:
        text = _("The winning side: {side}. Left standing: {names}.")
    elif any(combatant.sheet.player and state.team(combatant) == teams[0] for combatant in state.roster):
        text = _("The players have won. Left standing: {names}.")
    else:
        text = _("The players' opponents have won. Left standing: {names}.")
    return FightResult(
        tuple(combatant.id for combatant in standing), text.format(side=team_label(teams[0]), names=names)
    )


def old_wounds_span(combatant: Combatant) -> Span:
    """Count the wounds of a boss's earlier phases, which do not bring its fall nearer."""
    text = _("old wounds that do not count: {count}").format(count=combatant.old_wounds)
    if any(wound.bleeding for wound in combatant.wounds[: combatant.old_wounds]):
        text += f" ({_('bleeding')})"
    return Span(text, "dim")
