"""What the table says of a thing that the session has just done."""

from tracker.fight.facts.deeds import Rolled
from tracker.fight.history import Played
from tracker.fight.state import State
from tracker.session import DispatchResult
from tracker.text.language.i18n import _
from tracker.text.language.translation import translated
from tracker.text.narration import title_of
from tracker.text.narration.aloud import read_aloud
from tracker.text.narration.deeds import roll_label
from tracker.text.narration.questions import kept_text
from tracker.text.render.spans import Span

_MOST_DICE = 6


def _why_idle(outcome: DispatchResult, state: State) -> str:
    if outcome.stopped == "player" and state.active is not None:
        return _("Nothing to play: this turn is a player's ({name}).").format(name=state[state.active].name)
    return _("Nothing to play: only one side is left standing.")


def report_of(outcome: DispatchResult, state: State) -> Span | None:
    if outcome.undone:
        return Span(_("Undone: {command}").format(command=title_of(outcome.undone)))
    if outcome.redone:
        return Span(_("Redone: {command}").format(command=title_of(outcome.redone)))
    kept = [kept_text(state, plan) for plan in outcome.planned]
    if outcome.dropped:
        lines = (translated(each.notice) for each in outcome.dropped)
        return Span("\n".join([*lines, *kept]), "bad")
    if kept:
        return Span("\n".join(kept), "warn")
    corrected = next((entry for entry in outcome.entries if entry.kind == "correction"), None)
    if corrected:
        return Span(_("Done: {command}").format(command=corrected.command), "good")
    if outcome.stopped and not outcome.played:
        return Span(_why_idle(outcome, state), "warn")
    if outcome.stopped == "rounds":
        return Span(_("Stopped after a whole round with no player's turn."), "warn")
    return None


def reroll_report(old: Played, undo_key: str) -> Span:
    rolls = [fact for fact in old.entry.facts if isinstance(fact, Rolled)]
    dice = [f"{roll_label(roll.kind, roll.how, old.after.scenario)} {roll.die}" for roll in rolls]
    dice = dice or list(map(str, old.entry.dice))
    text = _("Rerolled. It was: {dice}. {result} {key} brings that back.").format(
        dice=", ".join(dice[:_MOST_DICE]) + "…" * (len(dice) > _MOST_DICE),
        result=" ".join(line.text for line in read_aloud([old])) if old.before.roster != old.after.roster else "",
        key=undo_key,
    )
    return Span(" ".join(text.split()), "warn")
