"""The tutorial's steps: what each says as the fight stands, and how it knows that it has been done.

Being done is read off the journal, which keeps what was undone, so neither undo nor quitting loses a step.
In a text, a field is a key: an action's id, with `_` for `-`, or a key of the open form.
"""

from collections.abc import Callable
from typing import NamedTuple

from tracker.fight import commands as c
from tracker.fight.agenda import CHOICE
from tracker.fight.session_commands import Auto
from tracker.fight.state import Combatant
from tracker.rules import queries
from tracker.session import Session
from tracker.text.grammar import write
from tracker.text.language.i18n import N_
from tracker.ui.panels.pointing import listing
from tracker.ui.table.command_line import CommandLine
from tracker.ui.table.corrections.die_editor import DieEditor
from tracker.ui.table.corrections.picker import CommandPicker
from tracker.ui.table.forms.attack import AttackForm
from tracker.ui.table.forms.cast import CastForm
from tracker.ui.table.prompts.defences import DefencePrompt
from tracker.ui.table.prompts.dice import DicePrompt
from tracker.ui.table.runner import Playing

# The library's, in each language. The GM gives it, so that the scenario plays as it is written.
_ABILITIES = ("stun", "оглушение")


class Advice(NamedTuple):
    text: str
    # The fields that are no keys.
    values: tuple[tuple[str, str], ...] = ()


class LessonStep(NamedTuple):
    name: str
    is_done: Callable[[Session], bool]
    # With no form open.
    advice: Callable[[Playing], Advice]
    # What it says in the forms that it leads to.
    within: tuple[tuple[type, Callable[[Playing], Advice]], ...] = ()


def _says(text: str) -> Callable[[Playing], Advice]:
    return lambda _table: Advice(text)


def _gave(*kinds: type[c.Command]) -> Callable[[Session], bool]:
    return lambda session: any(isinstance(entry.intent, kinds) for entry in session.entries if entry.kind != "agenda")


def _has_undone(session: Session) -> bool:
    """And gone on from there."""
    kinds = [entry.kind for entry in session.entries]
    return "undo" in kinds and set(kinds[kinds.index("undo") :]) != {"undo"}


def _has_defended(session: Session) -> bool:
    return _has_answered(session, is_choice=True)


def _has_answered(session: Session, is_choice: bool = False) -> bool:
    """Whether a command has asked for a die, or for a defence, and then been played."""
    asking = {
        pending.id
        for entry in session.entries
        for pending in (entry.agenda.waiting if entry.agenda else ())
        if pending.question and (pending.question.kind == CHOICE) == is_choice
    }
    return any(entry.kind == "command" and entry.id in asking for entry in session.entries)


def _side(table: Playing, of_players: bool) -> list[Combatant]:
    return [one for one in listing(table.state) if table.state.belongs_to_player(one) == of_players]


def _missing_side(table: Playing) -> Advice | None:
    """Undo would be no help here: the same command would roll the same dice."""
    for side in (_side(table, True), _side(table, False)):
        if any(one.standing for one in side):
            continue
        fallen = next((one for one in side if one.condition != "ready"), None)
        if not fallen:
            return Advice(N_("The lesson needs two sides. {undo} brings back whoever has gone, and {add} adds anyone."))
        text = N_("{name} is out, but the lesson needs two sides. You have the last word: press {place}, then {up}.")
        return Advice(text, (("name", fallen.name), ("place", str(listing(table.state).index(fallen) + 1))))
    return None


def _way_to(table: Playing, player: bool, deed: queries.Option | None = None) -> Advice | None:
    """What must come first, unless it is the turn of a player, or a non-player, who can do this."""
    state = table.state
    missing = _missing_side(table)
    if missing:
        return missing
    one = None if state.active is None else state[state.active]
    if one is None or not one.standing or state.belongs_to_player(one) != player:
        if not player:
            return Advice(N_("This step needs a thug's turn. Press {next} until it comes."))
        return Advice(N_("This step needs a player's turn. Press {next} until it comes."))
    options = queries.options(state, one)
    if deed is None or (deed in options and options[deed] is None):
        return None
    return Advice(N_("{name} cannot do that this turn. {next} ends it."), (("name", one.name),))


def _attack(table: Playing) -> Advice:
    text = N_("The dots are actions: three a turn. Press {attack} to spend one on an attack.")
    return _way_to(table, True, "attack") or Advice(text)


def _undo(table: Playing) -> Advice:
    if table.session.entries[-1].kind == "undo":
        return Advice(N_("Taken back, dice and all. Changed your mind? {redo} brings it back."))
    return Advice(N_("Any slip can be taken back, however long ago. Press {undo}."))


def _correct(table: Playing) -> Advice:
    if not any(played.entry.dice for played in table.steps):
        text = N_("This step is about correcting a die, and none has been rolled. Press {attack} to attack.")
        return _way_to(table, True, "attack") or Advice(text)
    return Advice(N_("Misread a die, even many turns ago? Press {correct} to pick a command in the log."))


def _pick_die(table: Playing) -> Advice:
    assert isinstance(table.mode, CommandPicker)
    if table.steps[table.mode.step - 1].entry.dice:
        return Advice(N_("These are its dice. Press {one} to change the first."))
    return Advice(N_("This command rolled nothing. {left} and {right} go to those that did."))


def _gift(table: Playing) -> tuple[tuple[str, str], ...]:
    state = table.state
    one = next(iter(_side(table, True)), state[0])
    abilities = tuple(key for key in _ABILITIES if key in state.scenario.ability)[:1]
    return ("name", one.name), ("line", write(c.Edit((one.id,), {"abilities": abilities}), state))


_TYPING = N_("Anything can be typed too. Give {name} a spell: press {command} and type {line}")


def _command(table: Playing, text: str = _TYPING) -> Advice:
    return (None if _side(table, True) else _missing_side(table)) or Advice(text, _gift(table))


def _type_gift(table: Playing) -> Advice:
    return Advice(N_("Type {line} and press {enter}. {tab} completes a word."), _gift(table))


def _ability(table: Playing) -> Advice:
    if not any(one.sheet.abilities for one in _side(table, True)):
        return _command(
            table, N_("This step is about using an ability, and {name} has none. Press {command} and type {line}")
        )
    text = N_("Press {cast} for the abilities of whoever has the turn. Grenades work alike, on {throw}.")
    return _way_to(table, True, "cast") or Advice(text)


def _defence(table: Playing) -> Advice:
    text = N_("The enemy's turns are yours to play. Press {attack} to attack the player.")
    return _way_to(table, False, "attack") or Advice(text)


def _auto(table: Playing) -> Advice:
    text = N_("Enemies can play themselves: {auto} plays this turn, and {auto_all} every turn up to a player's.")
    return _way_to(table, False) or Advice(text)


def _dice(table: Playing) -> Advice:
    if table.app_state.settings.dice == "tracker":
        return Advice(N_("Players like to roll their own dice. Press {dice} to let them."))
    text = N_("Now the tracker asks for the players' dice. Attack again: press {attack}.")
    return _way_to(table, True, "attack") or Advice(text)


def _end(table: Playing) -> Advice:
    if table.app_state.settings.dice != "tracker":
        return Advice(N_("{end} ends the fight. Who rolls is kept for later fights, until {dice} changes it."))
    return Advice(N_("{end} ends the fight. Each command is saved as you give it, so {quit} is safe at any time."))


_ODDS = N_("These odds are exact. A digit picks the target, {strikes} makes it a burst, and {enter} rolls.")
_ROLL = ((AttackForm, _says(N_("Press {enter} to attack."))),)
STEPS = (
    LessonStep(
        "start",
        _gave(c.Start),
        _says(N_("One soldier meets two thugs. Do as these lines say; nothing can break. {start} starts the fight.")),
    ),
    LessonStep("attack", _gave(c.Attack), _attack, ((AttackForm, _says(_ODDS)),)),
    LessonStep(
        "log",
        lambda _session: False,
        _says(N_("The log explains each roll: the die, each bonus, the total. {log} widens it, {escape} returns.")),
    ),
    LessonStep("undo", _has_undone, _undo),
    LessonStep(
        "correct",
        lambda session: any(entry.kind == "correction" for entry in session.entries),
        _correct,
        (
            *_ROLL,
            (CommandPicker, _pick_die),
            (DieEditor, _says(N_("Type another face, from 1 to 20. You see what would change, and {enter} confirms."))),
        ),
    ),
    LessonStep("command", _gave(c.Edit, c.Cast), _command, ((CommandLine, _type_gift),)),
    LessonStep(
        "ability",
        _gave(c.Cast),
        _ability,
        (
            (CommandLine, _type_gift),
            (CastForm, _says(N_("One digit picks the ability and the next its target. {enter} uses it."))),
        ),
    ),
    LessonStep(
        "next",
        _gave(c.Next),
        _says(N_("A turn lasts until you end it, even with no actions left. Press {next}.")),
    ),
    LessonStep("defence", _has_defended, _defence, _ROLL),
    LessonStep("auto", lambda session: any(isinstance(entry.intent, Auto) for entry in session.entries), _auto),
    LessonStep("dice", _has_answered, _dice, _ROLL),
    LessonStep("end", lambda session: session.state.ended, _end),
)
_QUESTIONS = (
    (
        DefencePrompt,
        _says(N_("Players choose their own defence. Read out the risks; press a digit or {enter}.")),
    ),
    (
        DicePrompt,
        _says(N_("Roll a real die, type its face and press {enter}. Left empty, the tracker rolls.")),
    ),
)


def advice_for(step: LessonStep | None, table: Playing) -> Advice:
    """With no step, they have all been done."""
    state = table.state
    for kind, advice in (*_QUESTIONS, *(step.within if step else ())):
        if isinstance(table.mode, kind):
            return advice(table)
    if table.mode is not None or table.errand is not None:
        return Advice(N_("Try anything: the lesson will wait. {escape} closes this."))
    if table.session.agenda.waiting:
        return Advice(N_("A command is waiting for its answer. {answer} returns to it."))
    if step is None:
        return Advice(N_("That is all. {help} lists the keys, {summary} sums up, {home} leads to other fights."))
    if state.ended:
        return Advice(N_("The fight is over, but the lesson is not. {undo} takes the ending back."))
    if not state.started and step is not STEPS[0]:
        return Advice(N_("This step needs a fight. {start} starts it."))
    return step.advice(table)
