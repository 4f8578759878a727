"""Pick what is worth telling of one round, and tell it in its order."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tracker.fight.facts import Fact, body, bosses, deeds, encounter, flow, things
from tracker.fight.state import Combatant, State
from tracker.text.exports.fates import Fate, fate_sentences
from tracker.text.exports.public_deeds import as_sentences, is_left_to_standings, rolls_in, targets_hit
from tracker.text.exports.recap import voice as shapes
from tracker.text.exports.recap.voice import Shapes, Voice
from tracker.text.language.i18n import _
from tracker.text.language.labels import effect_noun, weapon_noun, weapon_use, zone_noun
from tracker.text.narration.speech import cloud_sentence, move_sentence, subject_of, wounds_text
from tracker.text.players.fact_filter import Scene
from tracker.text.players.public_facts import AbilitySeen
from tracker.text.players.public_goals import GoalSeen
from tracker.text.render.spans import Paragraph, Span, Tone

LINES_IN_A_ROUND = 8
# A beat of this weight is told however long the round grows. The others fill what room is left, the heaviest first.
_ALWAYS = 100
# With more sentences than this about non-players who fell, their killers go unnamed.
_MOST_FALLS = 4
_ALWAYS_TOLD = (deeds.Acted, deeds.Complicated, bosses.SpotHiddenSet, GoalSeen, flow.TimePassed)
_TOLD_IF_ROOM = (deeds.ProtocolUsed, deeds.Exploded, things.Gave, flow.FieldSet, encounter.ZoneHiddenSet)
# For each condition: its shapes when someone has caused it, its shapes otherwise, and their tone.
_CONDITIONS: dict[str, tuple[Shapes, Shapes, Tone]] = {
    "dead": (shapes.killing, shapes.dying, "bad"),
    "down": (shapes.felling, shapes.falling, "bad"),
    "surrendered": (shapes.surrender, shapes.surrender, "accent"),
    "ready": (shapes.rising, shapes.rising, "good"),
}


@dataclass(eq=False)
class _Beat:
    """One line of a round. It is worded only once chosen, so that the voice skips none of its shapes."""

    weight: int
    shapes: Shapes | None = None
    names: dict[int, str] = field(default_factory=dict)
    values: dict[str, object] = field(default_factory=dict)
    tone: Tone = "plain"
    # A line that is worded already.
    line: Paragraph | None = None
    # All that befell one who stayed on its feet, and who did it.
    fate: Fate | None = None
    attackers: dict[int, str] = field(default_factory=dict)
    # The condition of non-players, which may be told with others like it.
    crowd_condition: str | None = None


def _manner(deed: Fact, state: State, by: int | None) -> str:
    """Say how a deed did its harm, in words that follow a verb's object."""
    if by is None or by != getattr(deed, "who", None):
        return ""
    if isinstance(deed, deeds.Threw):
        return " " + _("with a grenade")
    if isinstance(deed, AbilitySeen) and deed.name:
        return " " + _("with “{ability}”").format(ability=deed.name)
    if not isinstance(deed, deeds.Attacked):
        return ""
    manners = {
        "shot": _("with a shot from the {weapon}"),
        "melee": _("with a blow of the {weapon}"),
        "unarmed": _("with bare hands"),
        "veiled-melee": _("at close quarters"),
    }
    manner = manners.get(weapon_use(state.scenario, deed.weapon))
    if manner is None:
        return ""
    return " " + manner.format(weapon=weapon_noun(state.scenario, deed.weapon))


class RoundTeller:
    """Gathers the deeds of a round. `told` has what the fight's earlier rounds have said, and need not be said again."""

    def __init__(self, voice: Voice, told: set[object]) -> None:
        self._voice = voice
        self._told = told
        self._beats: list[_Beat] = []
        self._fates: dict[int, _Beat] = {}
        self._groups: dict[object, _Beat] = {}
        self.has_attacks = False

    def add(self, scenes: Sequence[Scene]) -> None:
        deed, state = scenes[0]
        self._add_deed(deed, state, scenes)
        effect = ""
        for fact, state in scenes:
            if isinstance(fact, encounter.ConditionWorked):
                effect = effect_noun(state.scenario, fact.name)
            self._add_result(fact, state, deed, effect)

    def add_new_name(self, old: Combatant, new: Combatant) -> None:
        self._beats.append(_Beat(_ALWAYS, shapes.unmasking, values={"name": old.noun, "other": new.noun}))

    def _add_line(self, weight: int, fact: Fact, state: State) -> None:
        for line in as_sentences(fact, state):
            self._beats.append(_Beat(weight, line=Paragraph([Span(line.text)])))

    def _group(self, key: object, beat: _Beat, member: Combatant) -> None:
        """Add one more to those who share a sentence."""
        if key not in self._groups:
            self._groups[key] = beat
            self._beats.append(beat)
        self._groups[key].names[member.id] = member.noun

    def _add_deed(self, deed: Fact, state: State, scenes: Sequence[Scene]) -> None:
        match deed:
            case deeds.Said(who=None):
                self._beats.append(_Beat(_ALWAYS, line=Paragraph([Span(deed.text)])))
            case deeds.Said(who=int(who)):
                self._beats.append(_Beat(_ALWAYS, shapes.speech, values={"name": state[who].noun, "text": deed.text}))
            case deeds.StuntTried():
                has_come_off = any(roll.success for roll in rolls_in(scenes) if roll.who == deed.who)
                told = shapes.stunt_done if has_come_off else shapes.stunt_failed
                values: dict[str, object] = {"name": state[deed.who].noun, "text": deed.text.rstrip(".")}
                self._beats.append(_Beat(_ALWAYS, told, values=values, tone="accent"))
            case deeds.Attacked():
                self.has_attacks = True
                self._add_hits(deed, state, scenes)
            case deeds.Threw():
                self.has_attacks = True
            case AbilitySeen():
                self.has_attacks = True
                does_harm = any(isinstance(fact, body.Wounded | body.ConditionSet) for fact, _state in scenes)
                has_effect = any(isinstance(fact, body.EffectGained) for fact, _state in scenes)
                if deed.name and has_effect and not (does_harm or deed.is_reaction) and self._is_new(deed.name):
                    self._add_line(3, deed, state)
            case deeds.Moved(zone=str(zone)) if state[deed.who].sheet.player:
                beat = _Beat(1, values={"zone": zone_noun(state.scenario, zone)})
                for key, earlier in self._groups.items():
                    if "zone" in earlier.values and key != ("move", zone):
                        earlier.names.pop(deed.who, None)
                self._group(("move", zone), beat, state[deed.who])

    def _is_new(self, key: object) -> bool:
        is_new = key not in self._told
        self._told.add(key)
        return is_new

    def _add_hits(self, attack: deeds.Attacked, state: State, scenes: Sequence[Scene]) -> None:
        """Note the hits on those whose wounds are secret."""
        known_results = (body.Wounded, body.Unharmed, body.ConditionSet, bosses.PhaseBegan)
        explained = {fact.who for fact, _state in scenes if isinstance(fact, known_results)}
        for who in targets_hit(attack, scenes):
            if who not in explained and not state[who].sheet.player:
                beat = _Beat(2, shapes.hitting, values={"name": state[who].noun})
                self._group(("hit", who), beat, state[attack.who])

    def _add_result(self, fact: Fact, state: State, deed: Fact, effect: str) -> None:
        match fact:
            case body.ConditionSet():
                self._add_condition(fact, state, deed, effect)
            case bosses.PhaseBegan():
                self._fates.pop(fact.who, None)
                self._beats.append(_Beat(_ALWAYS, shapes.new_phase, values={"name": state[fact.who].noun}, tone="bad"))
            case body.Wounded():
                self._add_wound(fact, state, deed, effect)
            case body.EffectGained() if not is_left_to_standings(fact, state):
                if self._is_new((fact.who, fact.effect.name)) and getattr(deed, "who", None) != fact.who:
                    beat = _Beat(2, fate=Fate(state[fact.who].noun, state.scenario, effects={fact.effect.name: None}))
                    self._group(("effect", fact.effect.name), beat, state[fact.who])
            case body.WoundChanged() if isinstance(deed, body.Treated | AbilitySeen):
                self._add_healing(fact, state, deed)
            case flow.Entered(summoned_by=int(by)):
                beat = _Beat(_ALWAYS, shapes.summoning, values={"by": state[by].noun}, tone="accent")
                self._group(("summoned", by), beat, state[fact.who])
            case flow.Entered():
                self._group("arrived", _Beat(_ALWAYS, shapes.arrival, tone="accent"), state[fact.who])
            case flow.Left() if state[fact.who].standing:
                self._group("left", _Beat(_ALWAYS, shapes.departure), state[fact.who])
            case encounter.AirFilled() if not isinstance(fact, encounter.AirThinned):
                line = cloud_sentence(zone_noun(state.scenario, fact.zone), effect_noun(state.scenario, fact.name))
                if self._is_new(line.text):
                    self._beats.append(_Beat(6, line=line))
            case _ if isinstance(fact, _ALWAYS_TOLD):
                self._add_line(_ALWAYS, fact, state)
            case _ if isinstance(fact, _TOLD_IF_ROOM):
                self._add_line(4, fact, state)

    def _add_healing(self, fact: body.WoundChanged, state: State, deed: body.Treated | AbilitySeen) -> None:
        fate = Fate(state[fact.who].noun, state.scenario)
        if not fate.take(fact, state, ""):
            return
        if isinstance(deed, AbilitySeen) and deed.who != fact.who:
            beat = _Beat(4, shapes.healing, values={"by": state[deed.who].noun}, tone="good")
            self._group(("healed", deed.who), beat, state[fact.who])
        else:
            self._group("healed", _Beat(4, fate=fate), state[fact.who])

    def _add_wound(self, fact: body.Wounded, state: State, deed: Fact, effect: str) -> None:
        victim = state[fact.who]
        if not victim.standing:
            return
        if fact.who not in self._fates:
            self._fates[fact.who] = _Beat(0, names={fact.who: victim.noun}, fate=Fate(victim.noun, state.scenario))
            self._beats.append(self._fates[fact.who])
        beat = self._fates[fact.who]
        assert beat.fate is not None
        cause = effect
        if not effect and fact.by not in (None, fact.who):
            assert fact.by is not None
            cause = state[fact.by].noun
            beat.attackers[fact.by] = cause
        # Wounds of different deeds have no one manner.
        how = _manner(deed, state, fact.by)
        beat.values["how"] = how if beat.values.get("how", how) == how else ""
        beat.fate.take(fact, state, cause)
        beat.weight = max(beat.weight, 1 + 2 * fact.wound.rank + 2 * victim.sheet.player)

    def _add_condition(self, fact: body.ConditionSet, state: State, deed: Fact, effect: str) -> None:
        victim = state[fact.who]
        if not Fate(victim.noun, state.scenario).take(fact, state, ""):
            return
        caused, uncaused, tone = _CONDITIONS[fact.condition]
        if fact.condition in ("dead", "down"):
            # Its fall says all that its wounds would.
            for earlier in (self._fates.pop(fact.who, None), self._groups.pop(("hit", fact.who), None)):
                if earlier is not None:
                    self._beats.remove(earlier)
        # A sentence that already stands before its last change cannot tell this one.
        self._groups = {key: beat for key, beat in self._groups.items() if not self._is_before(beat, fact.who)}
        beat = _Beat(_ALWAYS, uncaused, tone=tone)
        by = None
        if caused is not uncaused and not effect and fact.by not in (None, fact.who):
            by = fact.by
            assert by is not None
            beat = _Beat(_ALWAYS, caused, values={"by": state[by].noun, "how": _manner(deed, state, by)}, tone=tone)
        if not victim.sheet.player and caused is not uncaused:
            beat.crowd_condition = fact.condition
        self._group((fact.condition, by, victim.sheet.player, beat.values.get("how")), beat, victim)

    def _is_before(self, beat: _Beat, who: int) -> bool:
        """Say whether a beat is a change of condition that is followed by a line about this combatant."""
        if beat.weight != _ALWAYS or beat.shapes in (shapes.arrival, shapes.summoning):
            return False
        later = self._beats[self._beats.index(beat) + 1 :]
        return any(who in other.names or other.shapes in (shapes.speech, shapes.arrival) for other in later)

    def _with_crowds_joined(self) -> list[_Beat]:
        """In a slaughter, tell all the non-players who fell in one sentence, and all who died in another."""
        beats = [beat for beat in self._beats if beat.names or beat.shapes or beat.line]
        falls = [beat for beat in beats if beat.crowd_condition]
        if len(falls) <= _MOST_FALLS:
            return beats
        for condition in ("down", "dead"):
            alike = [beat for beat in falls if beat.crowd_condition == condition]
            if len(alike) > 1:
                names = {who: name for beat in alike for who, name in beat.names.items()}
                beats[beats.index(alike[-1])] = _Beat(_ALWAYS, _CONDITIONS[condition][1], names, tone="bad")
                beats = [beat for beat in beats if beat not in alike]
        return beats

    @property
    def is_quiet(self) -> bool:
        return not self._beats

    def lines(self) -> list[Paragraph]:
        beats = self._with_crowds_joined()
        if not beats:
            return [self._voice.say(shapes.stalemate if self.has_attacks else shapes.lull)]
        room = LINES_IN_A_ROUND - (len(beats) > LINES_IN_A_ROUND)
        heaviest = sorted(beats, key=lambda beat: -beat.weight)[:room]
        chosen = [beat for beat in beats if beat.weight == _ALWAYS or beat in heaviest]
        lines = [self._worded(beat) for beat in chosen]
        also_hurt = [beat.fate.name for beat in beats if beat not in chosen and beat.fate and beat.fate.wounds]
        if also_hurt:
            lines.append(self._voice.say(shapes.lesser_wounds, list(dict.fromkeys(also_hurt))))
        return lines

    def _worded(self, beat: _Beat) -> Paragraph:
        names = list(beat.names.values())
        if beat.line is not None:
            return beat.line
        if beat.fate is not None:
            return self._fate_line(beat, beat.fate)
        if beat.shapes is None:
            return move_sentence(subject_of(names), beat.values["zone"])  # type: ignore[arg-type]
        return self._voice.say(beat.shapes, names, beat.tone, **self._without_old_manner(beat.values))

    def _without_old_manner(self, values: dict[str, object]) -> dict[str, object]:
        """Name each one's weapon only once in a fight."""
        if values.get("how") and not self._is_new((values["by"], values["how"])):
            return values | {"how": ""}
        return values

    def _fate_line(self, beat: _Beat, fate: Fate) -> Paragraph:
        attackers = list(beat.attackers.values())
        if not attackers or set(fate.wounded_by) != set(attackers):
            alike = [replace(fate, name=name) for name in beat.names.values()]
            line = next(fate_sentences(alike))
            return Paragraph([Span(line.text)])
        values = {**beat.values, "name": fate.name, "wounds": wounds_text(fate.wounds), "by": attackers[0]}
        if len(attackers) > 1:
            return self._voice.say(shapes.mobbing, attackers, "plain", **values)
        return self._voice.say(shapes.wounding, (), "plain", **self._without_old_manner(values))
