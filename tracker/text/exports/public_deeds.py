"""Group public facts into deeds, and read what came of each. The news of a post and the recap both start here."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from tracker.fight.facts import Fact, body, deeds, encounter
from tracker.fight.kinds import OFF_BALANCE
from tracker.fight.state import State
from tracker.text.language.i18n import _
from tracker.text.language.labels import zone_noun
from tracker.text.language.quotes import without_outer_quotes
from tracker.text.narration import tell
from tracker.text.narration.base import TELLERS
from tracker.text.narration.speech import move_sentence, subject_of
from tracker.text.players.fact_filter import Scene
from tracker.text.players.public_facts import AbilitySeen, Veiled
from tracker.text.render.spans import Paragraph, Span


class SeenRoll(NamedTuple):
    who: int
    # The kind of roll, or of defence.
    kind: str
    success: bool | None


def rolls_in(scenes: Iterable[Scene]) -> Iterator[SeenRoll]:
    for fact, _state in scenes:
        if isinstance(fact, Veiled):
            yield SeenRoll(fact.who, fact.deed, fact.success)
        elif isinstance(fact, deeds.Rolled) and fact.who is not None:
            if fact.kind == "defence":
                yield SeenRoll(fact.who, fact.how or "", fact.success)
            elif fact.kind != "resist" or not fact.how:
                yield SeenRoll(fact.who, fact.kind, fact.success)


def _is_same_attack(first: Fact, second: Fact) -> bool:
    if not isinstance(first, deeds.Attacked) or not isinstance(second, deeds.Attacked):
        return False
    return replace(first, strikes=second.strikes) == second


def deeds_in(steps: Iterable[Sequence[Scene]]) -> list[list[Scene]]:
    """Group the facts into deeds, each with its results. An attack that is repeated is one deed."""
    groups: list[list[Scene]] = []
    for scenes in steps:
        told = [scene for scene in scenes if type(scene[0]) in TELLERS]
        for index, (fact, state) in enumerate(told):
            begins_deed = TELLERS[type(fact)].level != "detail" or isinstance(fact, encounter.ConditionWorked)
            if groups and _is_same_attack(groups[-1][0][0], fact):
                first, first_state = groups[-1][0]
                assert isinstance(first, deeds.Attacked) and isinstance(fact, deeds.Attacked)
                groups[-1][0] = (replace(first, strikes=first.strikes + fact.strikes), first_state)
            elif begins_deed or index == 0:
                groups.append([(fact, state)])
            else:
                groups[-1].append((fact, state))
    return groups


def is_left_to_standings(fact: Fact, state: State) -> bool:
    """Say whether this comes and goes too often to be news."""
    if isinstance(fact, deeds.CoverSet):
        return not (fact.in_cover and state[fact.who].sheet.player)
    if isinstance(fact, body.EffectGained):
        effect = fact.effect
    elif isinstance(fact, body.EffectEnded) and (ended := state[fact.who].effect(fact.name)):
        effect = ended
    else:
        return False
    return effect.in_air or effect.name == OFF_BALANCE


def as_sentences(fact: Fact, state: State) -> list[Paragraph]:
    """Tell a fact by itself, in the log's words where those will do."""
    if isinstance(fact, deeds.Moved) and fact.zone is not None:
        return [move_sentence(subject_of([state[fact.who].noun]), zone_noun(state.scenario, fact.zone))]
    if isinstance(fact, deeds.CoverSet):
        return [Paragraph.of(_("{name} takes cover.").format(name=state[fact.who].noun))]
    if isinstance(fact, deeds.StuntTried):
        # Players write in the first person, so their words are quoted.
        words = without_outer_quotes(fact.text).removesuffix(".")
        return [Paragraph.of(_("{name} tries a stunt: “{text}”.").format(name=state[fact.who].noun, text=words))]
    if isinstance(fact, AbilitySeen) and fact.is_reaction:
        # The log points at its targets with an arrow. Here the next sentence names them.
        fact = replace(fact, targets=(fact.who,))
    sentences = []
    for line in tell([(fact, state)]):
        has_ending = line.text.rstrip('»”" ').endswith((".", "!", "?", "…"))
        sentences.append(line if has_ending else Paragraph([*line.spans, Span(".")]))
    return sentences


def _stride(attack: deeds.Attacked) -> int:
    """The second roll of an aimed attack is only for the spot."""
    return 2 if attack.aim else 1


def attack_results(attack: deeds.Attacked, rolls: Sequence[SeenRoll]) -> list[bool | None]:
    return [roll.success for roll in rolls if roll.kind == "attack"][:: _stride(attack)]


def defences_of(who: int, attack: deeds.Attacked, rolls: Sequence[SeenRoll]) -> list[SeenRoll]:
    defences = [roll for roll in rolls if roll.who == who and roll.kind in ("dodge", "block", "counter")]
    return defences[:: _stride(attack)]


def hits_on(who: int, attack: deeds.Attacked, scenes: Sequence[Scene]) -> int:
    """Count the attack rolls that reached a target, whether or not the players know of any wound."""
    rolls = list(rolls_in(scenes))
    if len(attack.targets) > 1:
        # The roll of an area attack succeeds if it beats anyone.
        defences = defences_of(who, attack, rolls)
        if defences:
            return sum(roll.success is False for roll in defences)
        if any(isinstance(fact, deeds.Sheltered) and fact.who == who for fact, _state in scenes):
            return 0
    return attack_results(attack, rolls).count(True)


def targets_hit(attack: deeds.Attacked, scenes: Sequence[Scene]) -> list[int]:
    return [who for who in attack.targets if hits_on(who, attack, scenes)]
