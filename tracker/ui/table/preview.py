"""What a command would do, shown before it is given: the rules' objection, or the exact odds."""

from fractions import Fraction

from msgspec.structs import replace
from rich.cells import cell_len

from tracker.analysis.odds.damage import Odds
from tracker.analysis.odds.exact import has_odds, is_watched_move, odds_of
from tracker.errors import CommandError, Forbidden
from tracker.fight import commands as c
from tracker.fight.session_commands import First, SessionCommand
from tracker.fight.state import State
from tracker.rules.abilities import is_sheltered_from
from tracker.rules.actions import actor_of
from tracker.rules.decide import refusal_of
from tracker.text.describe.chances import chance_bar, chance_figures, percent, reactions_text, with_equal_odds
from tracker.text.describe.definitions import condition_summary
from tracker.text.describe.names import folded_names
from tracker.text.describe.situation import bystander_warnings
from tracker.text.language.i18n import _
from tracker.text.language.labels import condition_label
from tracker.text.language.translation import translated
from tracker.text.render.spans import Span, clip, column
from tracker.ui.router.links import PressKey
from tracker.ui.router.rows import Row, fit, prose, width_of, wrap

_NARROWEST_WITH_BARS = 50
_MOST_OUTCOMES_IN_A_ROW = 6


def _figures(state: State, odds: Odds, who: int, most: int | None = None) -> list[Span]:
    return chance_figures(odds.outcomes[who], most, state.scenario, odds.helpful)


def _headline(odds: Odds, who: int, width: int) -> Row:
    """Show the chance to hit a lone target, and a bar of its outcomes."""
    spans = []
    if who in odds.hit:
        spans.append(Span(f"{_('hit')} {percent(odds.hit[who])} ", "strong"))
    if who in odds.precise:
        spans.append(Span(f"{_('on the spot')} {percent(odds.precise[who])} "))
    bar_width = max(6, min(40, width - width_of(spans)))
    return Row([*spans, *chance_bar(odds.outcomes[who], bar_width, odds.helpful)])


def _combatant_rows(state: State, name: Span, odds: Odds, who: int, width: int, height: int) -> list[Row]:
    """Show the odds of one among several: all of them if the rows allow, or else as many as fit in one row."""
    start = [name]
    if width >= _NARROWEST_WITH_BARS:
        start += [*chance_bar(odds.outcomes[who], 8, odds.helpful), Span(" ")]
    if who in odds.hit:
        start.append(Span(f"{_('hit')}\u00a0{percent(odds.hit[who])}  ", "strong"))
    rows = wrap([*start, *_figures(state, odds, who)], width, hang=cell_len(name.text))
    if len(rows) <= height:
        return rows
    for count in range(_MOST_OUTCOMES_IN_A_ROW, 0, -1):
        spans = [*start, *_figures(state, odds, who, count)]
        if width_of(spans) <= width:
            break
    return [Row(fit(spans, width))]


def _friends_at_risk(state: State, command: c.Command, odds: Odds) -> set[int]:
    """Find those of the actor's own team whom a harmful command would catch."""
    if isinstance(command, c.Cast):
        ability = state.scenario.ability[command.ability]
        if not (ability.is_attack or ability.fear):
            return set()
    elif not isinstance(command, c.Throw | c.Attack):
        return set()
    caught = set(command.targets)
    if isinstance(command, c.Throw) and not odds.helpful:
        caught = set(odds.outcomes)
    team = state.team(actor_of(state, command))
    return {who for who in caught if state.team(state[who]) == team}


def _equals_rows(
    state: State, label: Span, label_width: int, odds: Odds, equals: list[int], width: int, height: int
) -> list[Row]:
    """Show once the odds that some combatants share. A long list of names takes a row of its own, or is counted."""
    text = label.text
    heading = []
    if len(equals) > 1 and cell_len(text) > label_width:
        if height > 1:
            heading = [Row(fit([label], width))]
            text = ""
            label_width = 1
        else:
            count = f" ×{len(equals)}"
            text = clip(text, max(1, label_width - len(count))) + count
    name = Span(column(text, label_width) + " ", label.tone)
    return heading + _combatant_rows(state, name, odds, equals[0], width, height - len(heading))


def _group_rows(state: State, command: c.Command, odds: Odds, width: int, height: int) -> list[Row]:
    """Show the odds of everyone affected, by name, with friends marked. Equal odds are shown once."""
    friends = _friends_at_risk(state, command, odds)
    # Friends come first, so that they are never the ones cut off.
    groups = with_equal_odds(odds, (who for who in odds.outcomes if who in friends))
    groups += with_equal_odds(odds, (who for who in odds.outcomes if who not in friends))
    shown = groups
    if len(groups) > height:
        shown = groups[: max(1, height - 1)]
    labels = []
    for equals in shown:
        names = folded_names(state[who].name for who in equals)
        labels.append(Span(f"! {names}", "bad") if equals[0] in friends else Span(names))
    label_width = min(width // 3, max(cell_len(label.text) for label in labels))
    rows = []
    for label, equals in zip(labels, shown, strict=True):
        rows += _equals_rows(state, label, label_width, odds, equals, width, max(1, height // len(shown)))
    left_out = sum(map(len, groups[len(shown) :]))
    if left_out:
        rows.append(Row([Span(_("and {count} more").format(count=left_out), "dim")]))
    elif friends and len(rows) < height:
        rows.append(Row([Span(_("! on the same side"), "dim")]))
    return rows


def _cloud_rows(state: State, command: c.Throw | c.Blast, odds: Odds, width: int) -> list[Row]:
    """Say which friends a cloud catches and what they will breathe. Nothing is rolled, so there are no odds."""
    scenario = state.scenario
    rows = []
    friends = sorted(_friends_at_risk(state, command, odds))
    if friends:
        names = folded_names((state[who].name for who in friends), most=4)
        rows += prose(f"{_('! on the same side')}: {names}", width, "bad")
    condition = scenario.grenade[command.grenade].effect or command.grenade
    summary = f"{condition_label(scenario, condition)}: {condition_summary(scenario, condition)}"
    return rows + prose(summary, width, "dim")


def _is_safe_in_cover(state: State, command: c.Command, odds: Odds, who: int) -> bool:
    if isinstance(command, c.Cast):
        return bool(command.targets) and is_sheltered_from(state[who], state.scenario.ability[command.ability])
    return odds.hit.get(who) == Fraction(0) and state[who].cover == "covered"


def _lone_target_rows(state: State, command: c.Command, odds: Odds, width: int) -> list[Row]:
    (who,) = odds.outcomes
    if _is_safe_in_cover(state, command, odds, who):
        text = _("{name} is safe in cover: the action would be wasted.").format(name=state[who].name)
        return prose(text, width, "warn")
    rows = wrap(_figures(state, odds, who), width)
    is_certain = isinstance(command, c.Cast) and len(odds.outcomes[who]) == 1
    if is_certain:
        return rows
    return [_headline(odds, who, width), *rows]


def _stunt_rows(state: State, command: c.Stunt, odds: Odds, width: int, height: int) -> list[Row]:
    """Show the chance of a stunt's check, and under it the odds of what follows a success."""
    (chances,) = odds.outcomes.values()
    headline = _("The stunt comes off: {chance}").format(chance=percent(chances.get("success", Fraction())))
    consequence = command.consequence
    if odds.then is None or consequence is None:
        return prose(headline, width, "strong")
    rows = wrap([Span(f"{headline}. ", "strong"), Span(_("On success:"), "dim")], width)
    return rows + _rows_of(state, consequence, odds.then, width, max(1, height - len(rows)))


def odds_rows(state: State, command: c.Command, width: int, height: int) -> list[Row]:
    """Show the exact odds of a command that the rules accept."""
    odds = odds_of(state, command)
    reaction_rows = _reaction_rows(state, command, odds.then or odds, width)[: max(1, height - 1)]
    return _rows_of(state, command, odds, width, max(1, height - len(reaction_rows))) + reaction_rows


def _reaction_rows(state: State, command: c.Command, odds: Odds, width: int) -> list[Row]:
    """Name the reactions that a deed may set off. The doer's odds move here, unless the deed is aimed at it too."""
    rows = []
    counted = reactions_text(state, odds.reactions, is_counted=True)
    if counted:
        deed = c.innermost(command)
        doer = actor_of(state, deed)
        spans = [Span(counted, "warn")]
        if doer.id not in getattr(deed, "targets", ()):
            spans += [Span(f" → {doer.name}: "), *_figures(state, odds, doer.id)]
            del odds.outcomes[doer.id]
        rows += wrap(spans, width, hang=2)
    others = reactions_text(state, odds.reactions, is_counted=False)
    if others:
        rows += prose(others, width, "warn")
    return rows


def _rows_of(state: State, command: c.Command, odds: Odds, width: int, height: int) -> list[Row]:
    if isinstance(command, c.Stunt):
        return _stunt_rows(state, command, odds, width, height)
    if isinstance(command, c.Throw | c.Blast) and state.scenario.grenade[command.grenade].kind == "cloud":
        return _cloud_rows(state, command, odds, width)[:height]
    if isinstance(command, c.Cast) and state.scenario.ability[command.ability].lethality is None:
        # With no damage roll to follow, getting through is the outcome itself.
        odds.hit.clear()
    if not odds.outcomes:
        return []
    if len(odds.outcomes) == 1 and not isinstance(command, c.Throw) and not _friends_at_risk(state, command, odds):
        return _lone_target_rows(state, command, odds, width)
    return _group_rows(state, command, odds, width, height)


def refusal_rows(refusal: CommandError, width: int, force_key: str) -> list[Row]:
    """Show why a command is refused, and the key that forces it, if it can be forced and a key is given."""
    if not isinstance(refusal, Forbidden):
        return prose(translated(refusal), width, "warn")
    spans = [Span(translated(refusal), "bad")]
    if force_key:
        unbroken = f" {_('do it anyway')}".replace(" ", "\u00a0")
        spans += [Span("  "), Span(force_key, "key", PressKey("!")), Span(unbroken, "plain", PressKey("!"))]
    return wrap(spans, width)


def preview_rows(state: State, command: c.Command, width: int, height: int, force_key: str = "!") -> list[Row]:
    """Show a command's refusal, warnings and odds. A forbidden one has the odds that it would have if forced."""
    if isinstance(command, First):
        command = command.command
    if isinstance(command, SessionCommand):
        return []
    rows = []
    refusal = refusal_of(state, command)
    if refusal is not None:
        rows = refusal_rows(refusal, width, force_key)
        command = replace(command, force=True)
        if refusal_of(state, command) is not None:
            return rows
    for line in bystander_warnings(state, c.innermost(command)):
        rows += prose(line, width, "warn")
    if has_odds(command) or is_watched_move(state, command):
        rows += odds_rows(state, command, width, max(1, height - len(rows)))
    return rows
