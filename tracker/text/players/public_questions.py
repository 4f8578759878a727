"""Filter the questions that wait: who is asked, why, and with what modifier of their own."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from tracker.fight.agenda import CHOICE, REACTION, Pending, Question
from tracker.fight.commands import Add, Attack, Defence, Next, Stunt, Wait, innermost
from tracker.fight.facts import Fact, deeds
from tracker.fight.session_commands import SessionCommand
from tracker.fight.state import Combatant, State
from tracker.rules.damage import DamageSource, damage_terms
from tracker.rules.defence import DODGE, UNDEFENDED, costs_action, defence_terms
from tracker.rules.queries import defence_choices, defence_objection, defenders_to_ask, incoming_weapon
from tracker.rules.reactions import reaction_cost
from tracker.text.describe.definitions import ability_summary
from tracker.text.language.i18n import _
from tracker.text.language.labels import label, weapon_label
from tracker.text.narration import tell
from tracker.text.narration.questions import attack_rolls, ordinal_text
from tracker.text.players.fact_filter import FactFilter, effect_shaken_off, masked_terms, own_terms
from tracker.text.players.own_modifiers import known_modifier, without_secret_effects
from tracker.text.players.public_facts import ROLLS_BEFORE_A_WOUND, ROLLS_THAT_REVEAL_DICE, WOUND_ROLLS
from tracker.text.players.state_filter import StateFilter, is_known_in_full
from tracker.text.render.spans import Paragraph, capital


class DefenceOption(NamedTuple):
    """A defence that a player may choose against a waiting attack."""

    # As an answer must give it. Its `using` is a key, and not for showing.
    defence: Defence
    label: str
    # None for no defence, which has no roll.
    modifier: int | None
    costs_action: bool


class AskedQuestion(NamedTuple):
    """A question as the players may see it, with what a post or a page needs to ask it."""

    # A later target of an attack can answer ahead, by name. Its question has no id yet.
    question: Question
    # The index of its command among those that wait.
    place: int
    is_own: bool
    # The lines of the attack that caused it, unless the attacker is unseen.
    cause: list[Paragraph]
    attack_dice: tuple[int, ...]
    options: list[DefenceOption]
    # How many rolls the attack still needs from its attacker or, with options, from its defender.
    rolls: int = 1
    # With options, the defender's own modifier to the damage roll.
    damage: int | None = None
    # Which of a burst's repeated rolls it is: “2 of 3”.
    ordinal: str = ""
    # For a reaction: what it does, and to whom.
    reaction: str = ""
    # The actions that it takes, unless its bearer's sheet is withheld.
    reaction_cost: int | None = None
    # Who attacks the one who is asked, if the players see that.
    attacker: str = ""


def public_question(state_filter: StateFilter, state: State, pending: Pending, is_queued: bool) -> Question | None:
    """Return the question of a waiting command as the players may see it, or None if they may not.

    The number needed is never given: it may be an enemy's total, or the GM's secret.
    """
    question = pending.question
    if question is None or (is_queued and (question.is_follow_up or question.kind in ROLLS_THAT_REVEAL_DICE)):
        return None
    effect_name = effect_shaken_off(question.how)
    public = replace(question, terms={}, needs=None, ability=None, targets=(), incoming=None)
    if effect_name or question.kind == REACTION:
        public = replace(public, how=None)

    if question.who >= len(state.roster) or state[question.who].name != question.name:
        # It is asked of someone who has yet to join, or to be renamed.
        if not _adds_public_player(pending):
            return None
        return replace(public, name=state_filter.name_mask.label(question.name))

    combatant = state[question.who]
    if state_filter.is_hidden(combatant):
        return None
    if effect_name and question.how and is_known_in_full(combatant, effect_name):
        public = replace(public, how=state_filter.mask_term(question.how))
    public = replace(public, name=state_filter.public_name(combatant))
    if state_filter.is_own(state, combatant):
        if question.kind == REACTION and question.how:
            public = replace(public, how=state_filter.mask_text(question.how))
        return replace(public, terms=masked_terms(state_filter, own_terms(combatant, question.terms)))
    if state.belongs_to_player(combatant) and state_filter.is_seen(state, combatant.id):
        return public
    # The GM answers for the rest.
    if is_queued or not _may_show_gm_question(state_filter, state, pending, question):
        return None
    return public


def _adds_public_player(pending: Pending) -> bool:
    command = innermost(pending.command)
    if not isinstance(command, Add):
        return False
    sheet = command.sheet
    return sheet.player and not sheet.hidden and not sheet.alias


def _may_show_gm_question(state_filter: StateFilter, state: State, pending: Pending, question: Question) -> bool:
    """Say whether a question that the GM answers belongs to a deed that the players can see."""
    command = innermost(pending.command)
    combatant = state[question.who]
    if isinstance(command, SessionCommand):
        return False
    actor = state.active if command.by is None else command.by
    if not state_filter.is_seen(state, combatant.id):
        return False
    if actor is not None and not state_filter.is_seen(state, actor):
        return False
    # When time passes, the roll may be a secret effect's doing.
    if isinstance(command, Next | Wait) and any(run.secret for effect in combatant.effects for run in effect.each_run):
        return False
    follows_wound = isinstance(command, Attack) and question.kind not in (CHOICE, *ROLLS_BEFORE_A_WOUND)
    tells_of_wound = follows_wound or question.kind in WOUND_ROLLS
    return not (tells_of_wound and state_filter.has_secret_wounds(state, combatant))


def defence_options(
    state_filter: StateFilter, state: State, defender: Combatant, attack: Attack | None
) -> Iterator[DefenceOption]:
    """Yield the legal defences. With no attack, as when its maker has yet to join, they are those against any."""
    if attack is None:
        yield DefenceOption(DODGE, label("dodge"), 0, costs_action(state.rules, DODGE))
        yield DefenceOption(UNDEFENDED, label("undefended"), None, False)
        return
    is_own = state_filter.is_own(state, defender)
    defender = without_secret_effects(defender)
    incoming = incoming_weapon(state, attack)
    for defence in defence_choices(state, defender, incoming):
        if defence_objection(state, defender, defence, incoming) is not None:
            continue
        name = label(defence.kind)
        if defence.kind == "counter" and defence.using and is_own:
            weapon = state_filter.mask_text(weapon_label(state.scenario, defence.using))
            name += f" ({weapon})"
        if defence == UNDEFENDED:
            modifier = None
        elif is_own:
            modifier = known_modifier(defender, defence_terms(state, defender, defence))
        else:
            modifier = 0
        yield DefenceOption(defence, name, modifier, costs_action(state.rules, defence))


def pending_attack(state: State, pending: Pending) -> Attack | None:
    """Return a waiting attack with its attacker and weapon filled in, as if its time had come.

    Return None for any other command, and for an attack that needs someone or something the queue has yet to bring.
    """
    attack = innermost(pending.command)
    if not isinstance(attack, Attack):
        return None
    attacker = attack.by
    if attacker is None:
        fallback = None if pending.doer else state.active
        attacker = next((combatant.id for combatant in state.everyone() if combatant.name == pending.doer), fallback)
    if attacker is None or max(attacker, *attack.targets) >= len(state.roster):
        return None
    weapon = attack.weapon or state[attacker].sheet.arsenal[0]
    if weapon not in state.scenario.weapon:
        return None
    return replace(attack, by=attacker, weapon=weapon, force=True)


def attack_lines(state_filter: StateFilter, state: State, pending: Pending) -> list[Paragraph]:
    """Tell a waiting attack as the log will, if the players see its attacker and one of its targets.

    One that follows from a stunt is told after that stunt.
    """
    attack = pending_attack(state, pending)
    seen = state_filter.seen_ids(state)
    if attack is None or attack.by not in seen or attack.weapon is None or seen.isdisjoint(attack.targets):
        return []
    deed = deeds.Attacked(attack.by, attack.targets, attack.weapon, attack.strikes, attack.aim, attack.flank)

    def told(fact: Fact) -> list[Paragraph]:
        public = FactFilter(state_filter).public_fact(fact, state, seen)
        return [] if public is None else tell([(public, state_filter.public_state(state, seen))])

    lines = told(deed)
    if lines and isinstance(pending.command, Stunt):
        doer = state.active if pending.command.by is None else pending.command.by
        stunt = [] if doer is None else told(deeds.StuntTried(doer, pending.command.text))
        return [*stunt, Paragraph.of(_("If the stunt comes off:"), "dim"), *lines]
    return lines


def _attack_rolls_left(state: State, pending: Pending, attack: Attack) -> int:
    given = attack.given.in_order
    if attack.by is not None:
        given = attack.given.by_roller.get(attack.by, given)
    answered = sum(answer.die.kind == "attack" for answer in pending.answered)
    offered = sum(offer.kind == "attack" for offer in pending.offered)
    return max(1, attack_rolls(state, attack) - len(given) - answered - offered)


def _with_defence_options(
    state_filter: StateFilter, state: State, asked: AskedQuestion, attack: Attack | None
) -> AskedQuestion:
    defender = state[asked.question.who]
    damage_modifier = 0
    if state_filter.is_own(state, defender):
        terms = damage_terms(state, without_secret_effects(defender), DamageSource("lethality", 0))
        damage_modifier = known_modifier(defender, terms)
    options = list(defence_options(state_filter, state, defender, attack))
    rolls = 1 if attack is None else attack_rolls(state, attack)
    return asked._replace(options=options, rolls=rolls, damage=damage_modifier)


def _reaction_text(state_filter: StateFilter, state: State, question: Question) -> str:
    """Say what a player's own reaction would do, and to which of those whom the players see."""
    if question.ability not in state.scenario.ability or not state_filter.is_own(state, state[question.who]):
        return ""
    assert question.ability is not None
    text = capital(state_filter.mask_text(ability_summary(state.scenario, question.ability))) + "."
    seen = state_filter.seen_ids(state) - {question.who}
    names = [state_filter.public_name(state[who]) for who in question.targets if who in seen]
    if names:
        text += " " + _("At: {names}.").format(names=", ".join(names))
    return text


def _is_for_a_player(state: State, question: Question) -> bool:
    """Say whether a player answers a public question. One who has yet to join is public only if it is a player."""
    return question.who >= len(state.roster) or state.belongs_to_player(state[question.who])


def _follow_up(state_filter: StateFilter, state: State, pending: Pending, place: int) -> Iterator[AskedQuestion]:
    """Yield a question that comes of a reaction or of an event's attack. It is not about the command's own deed."""
    real = pending.question
    question = public_question(state_filter, state, pending, is_queued=place > 0)
    if real is None or question is None:
        return
    has_joined = question.who < len(state.roster)
    is_own = _is_for_a_player(state, question)
    asked = AskedQuestion(question, place, is_own, cause=[], attack_dice=(), options=[])
    if real.kind == REACTION and has_joined:
        asked = asked._replace(reaction=_reaction_text(state_filter, state, real))
        if asked.reaction and real.ability is not None:
            asked = asked._replace(reaction_cost=reaction_cost(state.scenario.ability[real.ability]))
    if real.incoming is not None and has_joined and is_own:
        defender = replace(state[real.who], actions=real.incoming.actions, auxiliary=real.incoming.auxiliary)
        state = state.with_combatant(defender)
        pending = replace(pending, command=real.incoming.attack)
        asked = asked._replace(cause=attack_lines(state_filter, state, pending))
        asked = _with_defence_options(state_filter, state, asked, pending_attack(state, pending))
    yield asked


def questions_of(
    state_filter: StateFilter, state: State, pending: Pending, place: int, later: Iterable[Question] = ()
) -> Iterator[AskedQuestion]:
    """Yield the public questions of one waiting command: its present one, and the `later` ones it is sure to ask."""
    attack = pending_attack(state, pending)
    present = pending.question
    if present is not None and present.is_follow_up:
        yield from _follow_up(state_filter, state, pending, place)
        return
    if attack is not None and present is not None and present.kind == CHOICE:
        covered = {present.who, *(reply.who for reply in pending.replies)}
        later = [
            Question("", who, state[who].name, CHOICE) for who in defenders_to_ask(state, attack) if who not in covered
        ]
    cause = attack_lines(state_filter, state, pending)
    attack_dice = pending.attack_dice if cause else ()
    for real in (present, *later):
        question = public_question(state_filter, state, replace(pending, question=real), is_queued=place > 0)
        if question is None:
            continue
        has_joined = question.who < len(state.roster)
        is_own = _is_for_a_player(state, question)
        asked = AskedQuestion(question, place, is_own, cause, attack_dice, options=[])
        if cause and real is present:
            asked = asked._replace(ordinal=ordinal_text(state, pending))
        if cause and attack is not None and attack.by is not None and question.who in attack.targets:
            asked = asked._replace(attacker=state_filter.public_name(state[attack.by]))
        if attack is not None and question.kind == "attack":
            asked = asked._replace(rolls=_attack_rolls_left(state, pending, attack))
        if attack is not None and question.kind == CHOICE and has_joined and is_own:
            asked = _with_defence_options(state_filter, state, asked, attack)
        yield asked
