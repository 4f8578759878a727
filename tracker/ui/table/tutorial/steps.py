"""The tutorial's steps: what each says as the fight stands, and how it knows that it has been done.

Whether a step is done is read from the journal, which keeps what was undone, so neither undo nor quitting loses a step.
Most fields in a text stand for keys: an action's id, with `_` for `-`, or a key of the open form.
"""

from collections.abc import Callable
from typing import NamedTuple

from tracker.fight import commands as c
from tracker.fight.agenda import CHOICE
from tracker.fight.session_commands import Auto
from tracker.fight.state import Combatant, State
from tracker.rules.defence import can_defend
from tracker.rules.offers.listing import open_deeds
from tracker.rules.offers.offer import Deed
from tracker.session import Session
from tracker.storage.settings import DiceMode
from tracker.text.grammar import write
from tracker.text.language.i18n import N_
from tracker.ui.panels.menu import CombatantMenu
from tracker.ui.panels.pointing import numbered_combatants
from tracker.ui.router.mode import Mode
from tracker.ui.table.command_line import CommandLine
from tracker.ui.table.corrections.die_editor import DieEditor
from tracker.ui.table.corrections.picker import CommandPicker
from tracker.ui.table.forms.attack import AttackForm
from tracker.ui.table.forms.cast import CastForm
from tracker.ui.table.prompts.defences import DefencePrompt
from tracker.ui.table.prompts.dice import DicePrompt

# The library's key for one ability, in each language. The GM gives it to the player in one of the steps, so that the
# scenario by itself plays as it is written.
_TAUGHT_ABILITY_KEYS = ("stun", "оглушение")


class LessonScene(NamedTuple):
    """All that the advice depends on."""

    session: Session
    # The state that the table shows.
    state: State
    mode: Mode | None
    dice_mode: DiceMode
    # Whether the next command is for a past or a future moment.
    has_target: bool


class Advice(NamedTuple):
    """An untranslated text, with the values of those of its fields that are not keys."""

    text: str
    values: tuple[tuple[str, str], ...] = ()


Adviser = Callable[[LessonScene], Advice]


class LessonStep(NamedTuple):
    """One thing that the tutorial teaches."""

    name: str
    is_done: Callable[[Session], bool]
    # What it says while no form is open.
    advice: Adviser
    # What it says in each kind of mode that it leads to.
    advice_in_modes: tuple[tuple[type, Adviser], ...] = ()


def _says(text: str) -> Adviser:
    return lambda _scene: Advice(text)


def _has_given(*kinds: type[c.Command]) -> Callable[[Session], bool]:
    """Make a test of whether a command of one of these kinds has been played."""
    return lambda session: any(isinstance(entry.intent, kinds) for entry in session.entries if entry.kind != "agenda")


def _has_undone(session: Session) -> bool:
    """Tell whether the GM has undone something, and then gone on."""
    kinds = [entry.kind for entry in session.entries]
    if "undo" not in kinds:
        return False
    return any(kind != "undo" for kind in kinds[kinds.index("undo") :])


def _has_answered(session: Session, is_defence: bool) -> bool:
    """Tell whether a command has asked for a defence, or for a die, and then been played."""
    asking_ids = set()
    for entry in session.entries:
        if not entry.agenda:
            continue
        for pending in entry.agenda.waiting:
            if pending.question and (pending.question.kind == CHOICE) == is_defence:
                asking_ids.add(pending.id)
    return any(entry.kind == "command" and entry.id in asking_ids for entry in session.entries)


def _players(state: State) -> list[Combatant]:
    return [combatant for combatant in numbered_combatants(state) if state.belongs_to_player(combatant)]


def _enemies(state: State) -> list[Combatant]:
    return [combatant for combatant in numbered_combatants(state) if not state.belongs_to_player(combatant)]


def _restore_side(state: State) -> Advice | None:
    """Say how to bring back a side that has nobody standing. Undo would not do: a command would roll the same again."""
    for side in (_players(state), _enemies(state)):
        if any(combatant.standing for combatant in side):
            continue
        fallen = next((combatant for combatant in side if combatant.condition != "ready"), None)
        if not fallen:
            return Advice(N_("The lesson needs two sides. {undo} brings back whoever has gone, and {add} adds anyone."))
        text = N_("{name} is out, but the lesson needs two sides. You have the last word: press {place}, then {up}.")
        place = numbered_combatants(state).index(fallen) + 1
        return Advice(text, (("name", fallen.name), ("place", str(place))))
    return None


def _reach_turn(state: State, of_player: bool, option: Deed | None = None) -> Advice | None:
    """Say how to reach the turn of a player, or of an enemy, who has this option. None if it has come."""
    restoring = _restore_side(state)
    if restoring:
        return restoring
    actor = None if state.active is None else state[state.active]
    if actor is None or not actor.standing or state.belongs_to_player(actor) != of_player:
        if of_player:
            return Advice(N_("This step needs a player's turn. Press {next} until it comes."))
        return Advice(N_("This step needs a thug's turn. Press {next} until it comes."))
    if option is None or option in open_deeds(state, actor):
        return None
    return Advice(N_("{name} cannot do that this turn. {next} ends it."), (("name", actor.name),))


def _attack(scene: LessonScene) -> Advice:
    text = N_("The dots are actions: three a turn. Press {attack} to spend one on an attack.")
    return _reach_turn(scene.state, of_player=True, option="attack") or Advice(text)


def _undo(scene: LessonScene) -> Advice:
    if scene.session.entries[-1].kind == "undo":
        return Advice(N_("Taken back, dice and all. Changed your mind? {redo} brings it back."))
    return Advice(N_("Any slip can be taken back, however long ago. Press {undo}."))


def _correct(scene: LessonScene) -> Advice:
    if not any(played.entry.dice for played in scene.session.history.steps):
        text = N_("This step is about correcting a die, and none has been rolled. Press {attack} to attack.")
        return _reach_turn(scene.state, of_player=True, option="attack") or Advice(text)
    return Advice(N_("Misread a die, even many turns ago? Press {correct} to pick a command in the log."))


def _pick_die(scene: LessonScene) -> Advice:
    assert isinstance(scene.mode, CommandPicker)
    if scene.session.history.steps[scene.mode.step - 1].entry.dice:
        return Advice(N_("These are its dice. Press {one} to change the first."))
    return Advice(N_("This command rolled nothing. {left} and {right} go to those that did."))


def _grant_values(state: State) -> tuple[tuple[str, str], ...]:
    """Return the player's name, and the line that grants the player an ability."""
    player = next(iter(_players(state)), state[0])
    abilities = tuple(key for key in _TAUGHT_ABILITY_KEYS if key in state.scenario.ability)[:1]
    line = write(c.Edit((player.id,), {"abilities": abilities}), state)
    return ("name", player.name), ("line", line)


def _grant_ability(state: State, text: str) -> Advice:
    if not _players(state):
        restoring = _restore_side(state)
        if restoring:
            return restoring
    return Advice(text, _grant_values(state))


def _command(scene: LessonScene) -> Advice:
    text = N_("Anything can be typed too. Give {name} a spell: press {command} and type {line}")
    return _grant_ability(scene.state, text)


def _type_grant(scene: LessonScene) -> Advice:
    return Advice(N_("Type {line} and press {enter}. {tab} completes a word."), _grant_values(scene.state))


def _ability(scene: LessonScene) -> Advice:
    if not any(player.sheet.abilities for player in _players(scene.state)):
        text = N_("This step is about using an ability, and {name} has none. Press {command} and type {line}")
        return _grant_ability(scene.state, text)
    text = N_("No key need be learnt: {menu} lists all that the selected one can do. Press it.")
    return _reach_turn(scene.state, of_player=True, option="cast") or Advice(text)


def _ability_in_menu(scene: LessonScene) -> Advice:
    assert isinstance(scene.mode, CombatantMenu)
    digit = scene.mode.digit_of("cast")
    if not digit:
        return Advice(N_("The spell is not in this list. Its own key, {cast}, works from anywhere."))
    return Advice(N_("Press {place} for the spell. On the right of each row is its own key."), (("place", digit),))


def _wait_for_defender(state: State) -> Advice | None:
    """Say to wait while no player could defend against whoever has the turn, since an attack would ask nothing."""
    attacker = state[state.active or 0]
    weapon = state.scenario.weapon[attacker.sheet.arsenal[0]]
    players = [player for player in _players(state) if player.standing]
    if any(can_defend(state, player.id, weapon) for player in players):
        return None
    text = N_("{name} cannot defend just now. Press {next} until that passes, or {lesson_skip} to skip this step.")
    return Advice(text, (("name", players[0].name),))


def _defence(scene: LessonScene) -> Advice:
    state = scene.state
    text = N_("The enemy's turns are yours to play. Press {attack} to attack the player.")
    return _reach_turn(state, of_player=False, option="attack") or _wait_for_defender(state) or Advice(text)


def _auto(scene: LessonScene) -> Advice:
    text = N_("Enemies can play themselves: {auto} plays this turn, and {auto_all} every turn up to a player's.")
    return _reach_turn(scene.state, of_player=False, option="attack") or Advice(text)


def _dice(scene: LessonScene) -> Advice:
    if scene.dice_mode == "tracker":
        return Advice(N_("Players like to roll their own dice. Press {dice} to let them."))
    text = N_("Now the tracker asks for the players' dice. Attack again: press {attack}.")
    return _reach_turn(scene.state, of_player=True, option="attack") or Advice(text)


def _end(scene: LessonScene) -> Advice:
    if scene.dice_mode != "tracker":
        return Advice(N_("{end} ends the fight. Who rolls is kept for later fights, until {dice} changes it."))
    return Advice(N_("{end} ends the fight. Each command is saved as you give it, so {quit} is safe at any time."))


_ODDS = N_("These odds are exact. A digit picks the target, {strikes} makes it a burst, and {enter} rolls.")
_IN_ATTACK_FORM = ((AttackForm, _says(N_("Press {enter} to attack."))),)
STEPS = (
    LessonStep(
        "start",
        _has_given(c.Start),
        _says(N_("One soldier meets two thugs. Do as these lines say; nothing can break. {start} starts the fight.")),
    ),
    LessonStep("attack", _has_given(c.Attack), _attack, ((AttackForm, _says(_ODDS)),)),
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
            *_IN_ATTACK_FORM,
            (CommandPicker, _pick_die),
            (DieEditor, _says(N_("Type another face, from 1 to 20. You see what would change, and {enter} confirms."))),
        ),
    ),
    LessonStep("command", _has_given(c.Edit, c.Cast), _command, ((CommandLine, _type_grant),)),
    LessonStep(
        "ability",
        _has_given(c.Cast),
        _ability,
        (
            (CommandLine, _type_grant),
            (CombatantMenu, _ability_in_menu),
            (CastForm, _says(N_("One digit picks the ability and the next its target. {enter} uses it."))),
        ),
    ),
    LessonStep(
        "next",
        _has_given(c.Next),
        _says(N_("A turn lasts until you end it, even with no actions left. Press {next}.")),
    ),
    LessonStep("defence", lambda session: _has_answered(session, is_defence=True), _defence, _IN_ATTACK_FORM),
    LessonStep("auto", lambda session: any(isinstance(entry.intent, Auto) for entry in session.entries), _auto),
    LessonStep("dice", lambda session: _has_answered(session, is_defence=False), _dice, _IN_ATTACK_FORM),
    LessonStep("end", lambda session: session.state.ended, _end),
)
_IN_PROMPTS = (
    (
        DefencePrompt,
        _says(N_("Players choose their own defence. Read out the risks; press a digit or {enter}.")),
    ),
    (
        DicePrompt,
        _says(N_("Roll a real die, type its face and press {enter}. Left empty, the tracker rolls.")),
    ),
)


def advice_for(step: LessonStep | None, scene: LessonScene) -> Advice:
    """Choose what the lesson says now. `step` is None once every step has been done."""
    state = scene.state
    in_modes: list[tuple[type, Adviser]] = list(_IN_PROMPTS)
    if step is not None:
        in_modes += step.advice_in_modes
    for kind, adviser in in_modes:
        if isinstance(scene.mode, kind):
            return adviser(scene)
    if scene.mode is not None or scene.has_target:
        return Advice(N_("Try anything: the lesson will wait. {escape} closes this."))
    if scene.session.agenda.waiting:
        return Advice(N_("A command is waiting for its answer. {answer} returns to it."))
    if step is None:
        return Advice(N_("That is all. {help} lists the keys, {summary} sums up, {home} leads to other fights."))
    if state.ended:
        return Advice(N_("The fight is over, but the lesson is not. {undo} takes the ending back."))
    if not state.started and step is not STEPS[0]:
        return Advice(N_("This step needs a fight. {start} starts it."))
    return step.advice(scene)
