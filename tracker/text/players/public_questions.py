"""What waits, as the players may know it: who is asked, why, and with what modifier of their own."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from tracker.fight.agenda import CHOICE, Pending, Question
from tracker.fight.commands import Add, Attack, Defence, Next, Wait
from tracker.fight.facts import deeds
from tracker.fight.kinds import Terms
from tracker.fight.session_commands import SessionCommand
from tracker.fight.sheet import Sheet
from tracker.fight.state import Combatant, State
from tracker.rules.abilities import cast_terms, means_objections
from tracker.rules.damage import Blow, damage_terms
from tracker.rules.defence import UNDEFENDED, attack_terms, costs_action, defence_terms
from tracker.rules.queries import choosers, defence_choices, defence_objection, incoming_weapon, usable_weapons
from tracker.text.language.labels import ability_label, label, weapon_label
from tracker.text.narration import tell
from tracker.text.narration.questions import attack_rolls, ordinal_text
from tracker.text.players.fact_filter import PublicScenes, masked_terms, own_terms, shaken_off
from tracker.text.players.public_facts import FORETELLING, WOUND_ROLLS
from tracker.text.players.state_filter import Masks, is_known_in_full, public_part
from tracker.text.render.spans import Paragraph


class DefenceOption(NamedTuple):
    # As an answer must give it. Its `using` is a key, and not for showing.
    defence: Defence
    label: str
    # None for no defence, which has no roll.
    modifier: int | None
    costs_action: bool


class Asked(NamedTuple):
    # A later target of an attack can answer ahead, by name. Its question has no id yet.
    question: Question
    # Of its command among those that wait, from 0.
    place: int
    is_own: bool
    # The attack that it comes of, unless the attacker is unseen.
    cause: list[Paragraph]
    attack_dice: tuple[int, ...]
    options: list[DefenceOption]
    # How many rolls an attack has yet to have of its attacker, or with options, of its defender.
    rolls: int = 1
    # With options, the defender's own modifier if it hits.
    damage: int | None = None
    # Which of a burst's like rolls it is.
    ordinal: str = ""


def public_question(masks: Masks, now: State, pending: Pending, is_queued: bool) -> Question | None:
    """The number needed is never given: it may be an enemy's total, or the GM's secret."""
    question = pending.question
    command = pending.command
    if question is None or (is_queued and question.kind in FORETELLING):
        return None
    effect = shaken_off(question.how)
    bare = replace(question, terms={}, needs=None, how=None if effect else question.how)
    if question.who >= len(now.roster) or now[question.who].name != question.name:
        # It is asked of someone who has yet to join, or to be renamed.
        sheet = command.sheet if isinstance(command, Add) else Sheet()
        is_open = sheet.player and not (sheet.hidden or sheet.alias)
        if not is_open:
            return None
        return replace(bare, name=masks.names.label(bare.name))
    one = now[question.who]
    if masks.is_hidden(one):
        return None
    if effect and question.how and is_known_in_full(one, effect):
        bare = replace(bare, how=masks.term(question.how))
    if masks.is_own(now, one):
        return replace(bare, name=masks.name(one), terms=masked_terms(masks, own_terms(one, question.terms)))
    if now.belongs_to_player(one) and masks.is_seen(now, one.id):
        return replace(bare, name=masks.name(one))
    # The GM answers for the rest, and they are named only in a deed that the players can see.
    doers = {one.id, now.active if command.by is None else command.by}
    is_seen = all(who is None or masks.is_seen(now, who) for who in doers)
    may_be_secret = isinstance(command, Next | Wait) and any(
        run.secret for each in one.effects for run in each.each_run
    )
    is_withheld = question.kind in WOUND_ROLLS and masks.withholds_wounds(now)(one)
    if not is_seen or may_be_secret or is_withheld or is_queued or isinstance(command, SessionCommand):
        return None
    return replace(bare, name=masks.name(one))


def _as_known(one: Combatant) -> Combatant:
    """Less its secret effects, which may forbid a thing or change its roll."""
    effects = tuple(filter(None, map(public_part, one.effects)))
    return replace(one, effects=effects, actions=one.actions + one.unseen_actions[0])


def _modifier(one: Combatant, terms: Terms) -> int:
    return sum(own_terms(one, terms).values())


def own_attacks(masks: Masks, now: State, one: Combatant) -> list[tuple[str, int]]:
    """Each weapon that a player's combatant can use, with its modifier."""
    one = _as_known(one)
    scenario = now.scenario
    return [
        (masks.words(weapon_label(scenario, key)), _modifier(one, attack_terms(now, one, scenario.weapon[key])))
        for key in usable_weapons(now, one)
    ]


def own_checks(masks: Masks, now: State, one: Combatant) -> list[tuple[str, int]]:
    """Each ability that a player's combatant can use and must roll for, with its modifier."""
    one = _as_known(one)
    scenario = now.scenario
    return [
        (masks.words(ability_label(scenario, key)), _modifier(one, cast_terms(now, one, scenario.ability[key])))
        for key in now.abilities(one)
        if scenario.ability[key].has_check and not any(means_objections(now, one, key))
    ]


def _options(masks: Masks, now: State, one: Combatant, attack: Attack) -> Iterator[DefenceOption]:
    one, incoming, is_own = _as_known(one), incoming_weapon(now, attack), masks.is_own(now, one)
    for defence in defence_choices(now, one, incoming):
        if defence_objection(now, one, defence, incoming) is None:
            name = label(defence.kind)
            if defence.kind == "counter" and defence.using and is_own:
                name += f" ({masks.words(weapon_label(now.scenario, defence.using))})"
            modifier = _modifier(one, defence_terms(now, one, defence)) if is_own else 0
            yield DefenceOption(
                defence, name, None if defence == UNDEFENDED else modifier, costs_action(now.rules, defence)
            )


def _attack_of(now: State, pending: Pending) -> Attack | None:
    """As if its time had come. None if it needs someone or something that the queue has yet to bring."""
    attack = pending.command
    if not isinstance(attack, Attack):
        return None
    by = next((one.id for one in now.everyone() if one.name == pending.doer), None if pending.doer else now.active)
    by = by if attack.by is None else attack.by
    if by is None or max(by, *attack.targets) >= len(now.roster):
        return None
    weapon = attack.weapon or now[by].sheet.arsenal[0]
    if weapon not in now.scenario.weapon:
        return None
    return replace(attack, by=by, weapon=weapon, force=True)


def _cause(masks: Masks, now: State, attack: Attack | None) -> list[Paragraph]:
    seen = masks.seen(now)
    if attack is None or attack.by not in seen or attack.weapon is None or seen.isdisjoint(attack.targets):
        return []
    deed = deeds.Attacked(attack.by, attack.targets, attack.weapon, attack.strikes, attack.aim, attack.flank)
    public = PublicScenes(masks).public(deed, now, seen)
    if public is None:
        return []
    return tell([(public, masks.masked(now, seen))])


def _attack_rolls_left(now: State, pending: Pending, attack: Attack) -> int:
    given = attack.given.by_roller.get(-1 if attack.by is None else attack.by, attack.given.in_order)
    kinds = [*(each.die.kind for each in pending.answered), *(each.kind for each in pending.offered)]
    return max(1, attack_rolls(now, attack) - len(given) - kinds.count("attack"))


def _with_options(masks: Masks, now: State, asked: Asked, attack: Attack) -> Asked:
    one = now[asked.question.who]
    damage = _modifier(one, damage_terms(now, _as_known(one), Blow("lethality", 0))) if masks.is_own(now, one) else 0
    return asked._replace(
        options=list(_options(masks, now, one, attack)), rolls=attack_rolls(now, attack), damage=damage
    )


def asked_by(masks: Masks, now: State, pending: Pending, place: int, later: Iterable[Question] = ()) -> Iterator[Asked]:
    """`later` are the questions that the command is sure to come to."""
    attack = _attack_of(now, pending)
    first = pending.question
    if attack is not None and first is not None and first.kind == CHOICE:
        settled = {first.who, *(reply.who for reply in pending.replies)}
        later = [Question("", who, now[who].name, CHOICE) for who in choosers(now, attack) if who not in settled]
    cause = _cause(masks, now, attack)
    for each in (first, *later):
        question = public_question(masks, now, replace(pending, question=each), place > 0)
        if question is not None:
            is_known = question.who < len(now.roster)
            is_own = not is_known or now.belongs_to_player(now[question.who])
            asked = Asked(question, place, is_own, cause, pending.attack_dice if cause else (), [])
            if cause and each is first:
                asked = asked._replace(ordinal=ordinal_text(now, pending))
            if attack is not None and question.kind == "attack":
                asked = asked._replace(rolls=_attack_rolls_left(now, pending, attack))
            has_options = is_known and is_own and question.kind == CHOICE
            yield _with_options(masks, now, asked, attack) if attack and has_options else asked
