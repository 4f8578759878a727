"""What a command would do, shown before it is given: the rules' objection, or the exact odds."""

from fractions import Fraction

from msgspec.structs import replace
from rich.cells import cell_len

from tracker.analysis.odds.damage import Chances, Odds
from tracker.analysis.odds.exact import has_odds, odds_of
from tracker.errors import CommandError, Forbidden
from tracker.fight import commands as c
from tracker.fight.session_commands import SessionCommand
from tracker.fight.spelling import listed
from tracker.fight.state import State
from tracker.rules.abilities import is_sheltered_from
from tracker.rules.actions import actor_of
from tracker.rules.decide import refusal_of
from tracker.text.describe.chances import bar, figures, percent
from tracker.text.describe.definitions import condition_summary
from tracker.text.describe.situation import bystanders
from tracker.text.language.i18n import _
from tracker.text.language.labels import condition_label
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span, column
from tracker.ui.router.links import PressKey
from tracker.ui.router.rows import Row, fit, prose, width_of, wrap


def _figures(state: State, odds: Odds, who: int, most: int | None = None) -> list[Span]:
    return figures(odds.outcomes[who], most, state.scenario, odds.helpful)


def _headline(odds: Odds, who: int, width: int) -> Row:
    chances = odds.outcomes[who]
    lead = [Span(f"{_('hit')} {percent(odds.hit[who])} ", "strong")] if who in odds.hit else []
    if who in odds.precise:
        lead.append(Span(f"{_('on the spot')} {percent(odds.precise[who])} "))
    return Row([*lead, *bar(chances, max(6, min(40, width - width_of(lead))), odds.helpful)])


def _one_line(state: State, name: Span, odds: Odds, who: int, width: int, height: int) -> list[Row]:
    """A row each, with as many outcomes as fit, or more rows where there is room."""
    chances: Chances = odds.outcomes[who]
    lead = [name, *([*bar(chances, 8, odds.helpful), Span(" ")] if width >= 50 else [])]
    if who in odds.hit:
        lead.append(Span(f"{_('hit')}\u00a0{percent(odds.hit[who])}  ", "strong"))
    if len(rows := wrap([*lead, *_figures(state, odds, who)], width, hang=cell_len(name.text))) <= height:
        return rows
    most = next(
        (count for count in range(6, 1, -1) if width_of([*lead, *_figures(state, odds, who, count)]) <= width), 1
    )
    return [Row(fit([*lead, *_figures(state, odds, who, most)], width))]


def _friends_at_risk(state: State, command: c.Command, odds: Odds) -> set[int]:
    if isinstance(command, c.Cast):
        ability = state.scenario.ability[command.ability]
        if not (ability.is_attack or ability.fear):
            return set()
    elif not isinstance(command, c.Throw | c.Attack):
        return set()
    caught = odds.outcomes if isinstance(command, c.Throw) and not odds.helpful else command.targets
    team = state.team(actor_of(state, command))
    return {who for who in caught if state.team(state[who]) == team}


def _each_affected(state: State, command: c.Command, odds: Odds, width: int, height: int) -> list[Row]:
    friends = _friends_at_risk(state, command, odds)
    name_width = min(width // 3, max(cell_len(state[who].name) for who in odds.outcomes) + 2 * bool(friends)) + 1
    # Friends come first, so that they are never the ones cut off.
    everyone = sorted(odds.outcomes, key=lambda who: who not in friends)
    shown = everyone if len(everyone) <= height else everyone[: max(1, height - 1)]
    rows = []
    for who in shown:
        name = Span(
            column(("! " if who in friends else "") + state[who].name, name_width - 1) + " ",
            "bad" if who in friends else "plain",
        )
        rows += _one_line(state, name, odds, who, width, max(1, height // len(shown)))
    if len(shown) < len(everyone):
        rows.append(Row([Span(_("and {count} more").format(count=len(everyone) - len(shown)), "dim")]))
    elif friends and len(rows) < height:
        rows.append(Row([Span(_("! on the same side"), "dim")]))
    return rows


def _cloud_rows(state: State, command: c.Throw | c.Blast, odds: Odds, width: int) -> list[Row]:
    """Nothing is rolled, so it says which friends are caught and what they will breathe."""
    scenario = state.scenario
    friends = sorted(_friends_at_risk(state, command, odds))
    names = listed([state[who].name for who in friends], most=4)
    warning = prose(f"{_('! on the same side')}: {names}", width, "bad") if friends else []
    name = scenario.grenade[command.grenade].effect or command.grenade
    return [*warning, *prose(f"{condition_label(scenario, name)}: {condition_summary(scenario, name)}", width, "dim")]


def _is_sheltered(state: State, command: c.Command, odds: Odds, who: int) -> bool:
    if isinstance(command, c.Cast):
        return bool(command.targets) and is_sheltered_from(state[who], state.scenario.ability[command.ability])
    return odds.hit.get(who) == Fraction(0) and state[who].cover == "covered"


def odds_rows(state: State, command: c.Command, width: int, height: int) -> list[Row]:
    odds = odds_of(state, command)
    if isinstance(command, c.Throw | c.Blast) and state.scenario.grenade[command.grenade].kind == "cloud":
        return _cloud_rows(state, command, odds, width)[:height]
    if isinstance(command, c.Cast) and state.scenario.ability[command.ability].lethality is None:
        # With no damage roll to follow, getting through is the outcome itself.
        odds.hit.clear()
    if len(odds.outcomes) == 1 and not isinstance(command, c.Throw) and not _friends_at_risk(state, command, odds):
        (who,) = odds.outcomes
        if _is_sheltered(state, command, odds, who):
            return prose(
                _("{name} is safe in cover: the action would be wasted.").format(name=state[who].name), width, "warn"
            )
        is_sure = isinstance(command, c.Cast) and len(odds.outcomes[who]) == 1
        return [*([] if is_sure else [_headline(odds, who, width)]), *wrap(_figures(state, odds, who), width)]
    if not odds.outcomes:
        return []
    return _each_affected(state, command, odds, width, height)


def refusal_rows(refusal: CommandError, width: int, force_key: str) -> list[Row]:
    if not isinstance(refusal, Forbidden):
        return prose(translated(refusal), width, "warn")
    force = [
        Span(force_key, "key", PressKey("!")),
        Span("\u00a0" + _("do it anyway").replace(" ", "\u00a0"), "plain", PressKey("!")),
    ]
    return wrap([Span(translated(refusal), "bad"), *([Span("  "), *force] if force_key else [])], width)


def preview_rows(state: State, command: c.Command, width: int, height: int, force_key: str = "!") -> list[Row]:
    """A forbidden command shows the odds it would have if it were forced."""
    if isinstance(command, SessionCommand):
        return []
    rows = []
    refusal = refusal_of(state, command)
    if refusal is not None:
        rows = refusal_rows(refusal, width, force_key)
        command = replace(command, force=True)
        if refusal_of(state, command) is not None:
            return rows
    rows += [row for line in bystanders(state, command) for row in prose(line, width, "warn")]
    return rows + (odds_rows(state, command, width, max(1, height - len(rows))) if has_odds(command) else [])
