"""The message that the table shows after the session has done something."""

from tracker.fight.facts.deeds import Rolled
from tracker.fight.history import Played
from tracker.fight.state import State
from tracker.session import DispatchResult
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.text.narration import title_of
from tracker.text.narration.aloud import read_aloud
from tracker.text.narration.deeds import roll_label
from tracker.text.narration.questions import kept_as_plan_text
from tracker.text.render.spans import Span

_MOST_DICE = 6


def result_message(result: DispatchResult, state: State, previous: Played | None, undo_key: str) -> Span | None:
    """Word what the log would not make plain. `previous` was the last step before this result."""
    if previous is not None and any(entry.kind == "reroll" for entry in result.entries):
        return _reroll_message(previous, undo_key)
    if result.undone:
        return Span(_("Undone: {command}").format(command=title_of(result.undone)))
    if result.redone:
        return Span(_("Redone: {command}").format(command=title_of(result.redone)))
    plan_lines = [kept_as_plan_text(state, plan) for plan in result.planned]
    if result.dropped:
        # A volley may lose the same attack several times over.
        dropped_lines = list(dict.fromkeys(translated(dropped.notice) for dropped in result.dropped))
        return Span("\n".join(dropped_lines + plan_lines), "bad")
    if plan_lines:
        return Span("\n".join(plan_lines), "warn")
    for entry in result.entries:
        if entry.kind == "correction":
            return Span(_("Done: {command}").format(command=entry.command), "good")
    if result.stopped and not result.played:
        return Span(_why_auto_did_nothing(result, state), "warn")
    if result.stopped == "rounds":
        return Span(_("Stopped after a whole round with no player's turn."), "warn")
    return None


def _why_auto_did_nothing(result: DispatchResult, state: State) -> str:
    if result.stopped == "player" and state.active is not None:
        return _("Nothing to play: this turn is a player's ({name}).").format(name=state[state.active].noun)
    if state.won_by:
        return _("Nothing to play: a goal has been met.")
    return _("Nothing to play: only one side is left standing.")


def _reroll_message(old: Played, undo_key: str) -> Span:
    """Recall the dice and the result that a reroll has replaced."""
    rolls = [fact for fact in old.entry.facts if isinstance(fact, Rolled)]
    if rolls:
        dice = [f"{roll_label(roll.kind, roll.how, old.after.scenario)} {roll.die}" for roll in rolls]
    else:
        dice = [str(face) for face in old.entry.dice]
    dice_text = ", ".join(dice[:_MOST_DICE])
    if len(dice) > _MOST_DICE:
        dice_text += "…"
    story = ""
    if old.before.roster != old.after.roster:
        story = " ".join(line.text for line in read_aloud([old]))
    text = _("Rerolled. It was: {dice}. {result} {key} brings that back.")
    text = text.format(dice=dice_text, result=story, key=undo_key)
    return Span(" ".join(text.split()), "warn")
