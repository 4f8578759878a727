"""Find what is worth telling in the deeds of one round. A miss never is."""

from collections.abc import Sequence

from tracker.fight.facts import Fact, body, bosses, deeds, encounter, flow, things
from tracker.fight.state import Combatant, State
from tracker.messages import noun
from tracker.text.exports.fates import Fate
from tracker.text.exports.public_deeds import as_sentences, is_left_to_standings, rolls_in, targets_hit
from tracker.text.exports.recap import wordings
from tracker.text.exports.recap.beats import ALWAYS, FALL_WORDINGS, Beat, tell_beats
from tracker.text.exports.recap.voice import Voice
from tracker.text.exports.recap.wordings import Wordings
from tracker.text.language.i18n import _
from tracker.text.language.inflection import fill
from tracker.text.language.labels import effect_noun, weapon_noun, weapon_use, zone_noun
from tracker.text.narration.speech import join_with_and, zone_article
from tracker.text.players.fact_filter import Scene
from tracker.text.players.public_facts import AbilitySeen, OutOfSight
from tracker.text.players.public_goals import GoalSeen
from tracker.text.render.spans import Paragraph

# These are told in the log's own words.
_ALWAYS_TOLD = (deeds.Acted, deeds.Complicated, GoalSeen, flow.TimePassed)
_TOLD_IF_ROOM = (deeds.ProtocolUsed, deeds.Exploded, flow.FieldSet, encounter.ZoneHiddenSet)
# The wordings for a fall that someone has caused, and for any other.
_FALLS = {"dead": (wordings.killing, wordings.dying), "down": (wordings.felling, wordings.falling)}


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
        "melee": _("with the {weapon}"),
        "unarmed": _("with bare hands"),
        "veiled-melee": _("at close quarters"),
    }
    manner = manners.get(weapon_use(state.scenario, deed.weapon))
    if manner is None:
        return ""
    return fill(" " + manner, weapon=weapon_noun(state.scenario, deed.weapon))


def _is_by_the_fallen(by: int | None, state: State) -> bool:
    """Say whether harm comes from one who has fallen, as a death burst does. That is not told as an attack."""
    return by is not None and not state[by].standing


def _zone_values(state: State, zone: str) -> dict[str, object]:
    return {"zone": zone_noun(state.scenario, zone), "the": zone_article(zone)}


class RoundTeller:
    """Gathers the beats of a round. `old_news` has what the fight has had already, which is told only once."""

    def __init__(self, old_news: set[object]) -> None:
        self._old_news = old_news
        self._beats: list[Beat] = []
        # The beats that later deeds of the same kind may still join.
        self._open: dict[object, Beat] = {}
        self.has_attacks = False

    @property
    def is_quiet(self) -> bool:
        return not self._beats

    def lines(self, voice: Voice) -> list[Paragraph]:
        if self._beats:
            return tell_beats(self._beats, voice)
        return [voice.say(wordings.stalemate if self.has_attacks else wordings.lull)]

    def add(self, scenes: Sequence[Scene]) -> None:
        """Add one deed with its results."""
        deed, state = scenes[0]
        self.has_attacks |= isinstance(deed, deeds.Attacked | deeds.Threw | AbilitySeen | OutOfSight)
        self._add_deed(deed, state, scenes)
        effect = ""
        for fact, state in scenes:
            if isinstance(fact, encounter.ConditionWorked):
                effect = effect_noun(state.scenario, fact.name)
            self._add_result(fact, state, deed, effect)

    def add_new_name(self, old: Combatant, new: Combatant) -> None:
        self._add_moment(wordings.unmasking, name=old.noun, other=new.noun)

    def _append(self, beat: Beat) -> None:
        """Add a beat. Nothing is told out of its order across one that changes the scene, such as a speech."""
        if beat.weight == ALWAYS and beat.wordings not in FALL_WORDINGS:
            self._open.clear()
        self._beats.append(beat)

    def _add_moment(self, news: Wordings, **values: object) -> None:
        self._append(Beat(ALWAYS, news, values=values))

    def _add_log_line(self, weight: int, fact: Fact, state: State) -> None:
        for line in as_sentences(fact, state):
            self._append(Beat(weight, line=Paragraph.of(line.text)))

    def _join(self, key: object, new: Beat, member: Combatant) -> Beat:
        """Add a combatant to the open beat of this key, or else to the new one."""
        if key not in self._open:
            self._append(new)
            self._open[key] = new
        self._open[key].names[member.id] = member.noun
        return self._open[key]

    def _drop(self, key: object) -> None:
        if key in self._open:
            self._beats.remove(self._open.pop(key))

    def _withdraw(self, key: object, who: int) -> None:
        """Take a combatant out of an open beat, which goes if nobody is left in it."""
        if key in self._open:
            self._open[key].names.pop(who, "")
            if not self._open[key].names:
                self._drop(key)

    def _is_new(self, key: object) -> bool:
        is_new = key not in self._old_news
        self._old_news.add(key)
        return is_new

    def _add_deed(self, deed: Fact, state: State, scenes: Sequence[Scene]) -> None:
        match deed:
            case deeds.Said(who=None):
                self._append(Beat(ALWAYS, line=Paragraph.of(deed.text)))
            case deeds.Said(who=int(who)):
                self._add_moment(wordings.speech, name=state[who].noun, text=deed.text)
            case deeds.StuntTried():
                has_come_off = any(roll.success for roll in rolls_in(scenes) if roll.who == deed.who)
                news = wordings.stunt_done if has_come_off else wordings.stunt_failed
                self._add_moment(news, name=state[deed.who].noun, text=deed.text.rstrip("."))
            case deeds.Attacked():
                self._add_hits(deed, state, scenes)
            case AbilitySeen(name=str(name), is_reaction=False):
                self._add_ability(deed, name, state, scenes)
            case deeds.Moved(zone=str(zone)) if state[deed.who].sheet.player:
                self._add_move(state[deed.who], zone, state)

    def _add_ability(self, use: AbilitySeen, name: str, state: State, scenes: Sequence[Scene]) -> None:
        """Tell a player's ability the first time that it gives an effect. One that harms is told with its harm."""
        kinds = {type(fact) for fact, _state in scenes}
        if body.EffectGained not in kinds or kinds & {body.Wounded, body.ConditionSet} or not self._is_new(name):
            return
        if not set(use.targets) - {use.who}:
            self._add_log_line(3, use, state)
            return
        targets = join_with_and([state[who].noun for who in use.targets])
        values: dict[str, object] = {"name": state[use.who].noun, "ability": noun(name, use.forms), "targets": targets}
        self._append(Beat(3, wordings.ability_use, values=values))

    def _add_move(self, mover: Combatant, zone: str, state: State) -> None:
        """Tell only where a player's moves have ended."""
        for key in [key for key, beat in self._open.items() if beat.wordings is wordings.moving]:
            self._withdraw(key, mover.id)
        self._join(("move", zone), Beat(1, wordings.moving, values=_zone_values(state, zone)), mover)

    def _add_hits(self, attack: deeds.Attacked, state: State, scenes: Sequence[Scene]) -> None:
        """Note the hits on those whose wounds are secret."""
        known_results = (body.Wounded, body.Unharmed, body.ConditionSet, bosses.PhaseBegan)
        explained = {fact.who for fact, _state in scenes if isinstance(fact, known_results)}
        for who in targets_hit(attack, scenes):
            if who not in explained and not state[who].sheet.player:
                self._join(("hit", who), Beat(2, wordings.hitting, values={"name": state[who].noun}), state[attack.who])

    def _add_result(self, fact: Fact, state: State, deed: Fact, effect: str) -> None:
        match fact:
            case body.ConditionSet(condition="dead" | "down"):
                self._add_fall(fact, state, deed, effect)
            case body.ConditionSet(condition="ready"):
                self._join("risen", Beat(ALWAYS, wordings.rising, tone="good"), state[fact.who])
            case body.ConditionSet() if state[fact.who].condition != "down":
                self._join("surrendered", Beat(ALWAYS, wordings.surrender), state[fact.who])
            case bosses.PhaseBegan():
                self._add_phase(fact, state, deed, effect)
            case bosses.SpotHiddenSet():
                self._add_moment(wordings.weak_spot, name=state[fact.who].noun, spot=fact.spot)
            case body.Wounded() if state[fact.who].standing:
                self._add_wound(fact, state, deed, effect)
            case body.EffectGained() if not is_left_to_standings(fact, state):
                self._add_effect(fact, state, deed)
            case body.WoundChanged() if isinstance(deed, body.Treated | AbilitySeen):
                self._add_healing(fact, state, deed)
            case flow.Entered(summoned_by=int(by)):
                beat = Beat(ALWAYS, wordings.summoning, values={"by": state[by].noun})
                self._join(("summoned", by), beat, state[fact.who])
            case flow.Entered():
                self._join("arrived", Beat(ALWAYS, wordings.arrival), state[fact.who])
            case flow.Left() if state[fact.who].standing:
                self._join("left", Beat(ALWAYS, wordings.departure), state[fact.who])
            case encounter.AirFilled() if not isinstance(fact, encounter.AirThinned):
                self._add_cloud(fact, state)
            case things.Gave() if not state.ended:
                # What changes hands afterwards is summed up with the gains.
                self._add_log_line(4, fact, state)
            case _ if isinstance(fact, _ALWAYS_TOLD):
                self._add_log_line(ALWAYS, fact, state)
            case _ if isinstance(fact, _TOLD_IF_ROOM):
                self._add_log_line(4, fact, state)

    def _add_cloud(self, fact: encounter.AirFilled, state: State) -> None:
        if self._is_new((fact.zone, fact.name)):
            values = _zone_values(state, fact.zone)
            values["what"] = effect_noun(state.scenario, fact.name)
            self._append(Beat(6, wordings.cloud, values=values))

    def _add_effect(self, fact: body.EffectGained, state: State, deed: Fact) -> None:
        bearer = state[fact.who]
        is_told_by_ability = isinstance(deed, AbilitySeen) and deed.name and bearer.sheet.player
        is_own_doing = getattr(deed, "who", None) == fact.who
        if bearer.standing and not (is_told_by_ability or is_own_doing) and self._is_new((fact.who, fact.effect.name)):
            fate = Fate(bearer.noun, state.scenario, effects={fact.effect.name: None})
            self._join(("effect", effect_noun(state.scenario, fact.effect.name)), Beat(2, fate=fate), bearer)

    def _add_healing(self, fact: body.WoundChanged, state: State, deed: body.Treated | AbilitySeen) -> None:
        fate = Fate(state[fact.who].noun, state.scenario)
        if not fate.take(fact, state, ""):
            return
        if isinstance(deed, AbilitySeen) and deed.who != fact.who:
            beat = Beat(4, wordings.healing, values={"by": state[deed.who].noun}, tone="good")
            self._join(("healed", deed.who), beat, state[fact.who])
        else:
            self._join("healed", Beat(4, fate=fate), state[fact.who])

    def _add_wound(self, fact: body.Wounded, state: State, deed: Fact, effect: str) -> None:
        victim = state[fact.who]
        new = Beat(0, fate=Fate(victim.noun, state.scenario))
        if not effect and _is_by_the_fallen(fact.by, state):
            new.wordings = wordings.parting_wound
            beat = self._join(("wounded", fact.who, fact.by), new, victim)
        else:
            beat = self._join(("wounded", fact.who), new, victim)
        # The wound names its effect, which then needs no line of its own.
        self._withdraw(("effect", effect), fact.who)
        cause = effect
        if not effect and fact.by is not None and fact.by != fact.who:
            cause = state[fact.by].noun
            beat.attackers[fact.by] = cause
        assert beat.fate is not None
        beat.fate.take(fact, state, cause)
        beat.note_manner(_manner(deed, state, fact.by))
        beat.weight = max(beat.weight, 1 + 2 * fact.wound.rank + 2 * victim.sheet.player)

    def _add_phase(self, fact: bosses.PhaseBegan, state: State, deed: Fact, effect: str) -> None:
        beat = Beat(ALWAYS, wordings.new_phase, values={"name": state[fact.who].noun}, tone="bad")
        if not effect and fact.by is not None and fact.by != fact.who and not _is_by_the_fallen(fact.by, state):
            beat.wordings = wordings.phase_broken
            beat.values |= {"by": state[fact.by].noun, "how": _manner(deed, state, fact.by)}
        self._append(beat)

    def _add_fall(self, fact: body.ConditionSet, state: State, deed: Fact, effect: str) -> None:
        victim = state[fact.who]
        # Its fall says all that its wounds would.
        self._drop(("wounded", fact.who))
        self._drop(("hit", fact.who))
        caused, uncaused = _FALLS[fact.condition]
        by = None if effect or fact.by == fact.who or _is_by_the_fallen(fact.by, state) else fact.by
        manner = _manner(deed, state, by)
        new = Beat(ALWAYS, uncaused, values={"how": manner})
        if victim.sheet.player:
            new.tone = "bad"
        if by is not None:
            new.wordings = caused
            new.values["by"] = state[by].noun
        if not victim.sheet.player and (by is None or not state[by].sheet.player):
            new.crowd_wordings = uncaused
        beat = self._join((fact.condition, by, victim.sheet.player), new, victim)
        beat.note_manner(manner)
        # A shared fall stands where its last one fell, so that nobody is told to act after falling.
        self._beats.remove(beat)
        self._beats.append(beat)
