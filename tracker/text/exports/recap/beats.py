"""A beat is one thing that a round has to tell. Choose the beats that fit, and word them."""

from dataclasses import dataclass, field, replace

from tracker.text.exports.fates import Fate, fate_sentences
from tracker.text.exports.recap import wordings
from tracker.text.exports.recap.voice import Voice
from tracker.text.exports.recap.wordings import Wordings
from tracker.text.narration.speech import subject_of, wounds_text
from tracker.text.render.spans import Paragraph, Tone

LINES_IN_A_ROUND = 8
# A beat of this weight is told however long the round grows. The others fill what room is left, the heaviest first.
ALWAYS = 100
FALL_WORDINGS = (wordings.killing, wordings.dying, wordings.felling, wordings.falling)


@dataclass(eq=False)
class Beat:
    """One line of a round. It is worded only once chosen, so that the voice skips none of its wordings."""

    weight: int
    # It has wordings to be filled in, or a line that is worded already, or a fate. A fate may bring its wordings.
    wordings: Wordings | None = None
    line: Paragraph | None = None
    fate: Fate | None = None
    # By id, those whom it is about.
    names: dict[int, str] = field(default_factory=dict)
    values: dict[str, object] = field(default_factory=dict)
    tone: Tone = "plain"
    # By id, those who dealt the fate's wounds.
    attackers: dict[int, str] = field(default_factory=dict)
    # For a fall in which no player had a part: the wordings that tell it with others like it, and name no cause.
    crowd_wordings: Wordings | None = None

    def note_manner(self, how: str) -> None:
        """Note how one of its deeds was done. Deeds that differ have no one manner."""
        if self.values.setdefault("how", how) != how:
            self.values["how"] = ""


def _with_crowds_joined(beats: list[Beat]) -> list[Beat]:
    """In a slaughter, tell the non-players who fell in one sentence, and those who died in another."""
    if sum(beat.weight == ALWAYS for beat in beats) < LINES_IN_A_ROUND:
        return beats
    for crowd_wordings in (wordings.falling, wordings.dying):
        alike = [beat for beat in beats if beat.crowd_wordings is crowd_wordings]
        if len(alike) > 1:
            names = {who: name for beat in alike for who, name in beat.names.items()}
            joined = Beat(ALWAYS, crowd_wordings, names=names)
            beats = [joined if beat is alike[-1] else beat for beat in beats if beat not in alike[:-1]]
    return beats


def _with_kills_and_falls_joined(beats: list[Beat]) -> list[Beat]:
    """Join two lines in a row in which one combatant kills some and brings down others."""
    joined: list[Beat] = []
    for beat in beats:
        pair = {each.wordings: each for each in (*joined[-1:], beat)}
        killed = pair.get(wordings.killing)
        felled = pair.get(wordings.felling)
        if killed and felled and killed.values["by"] == felled.values["by"] and not killed.names.keys() & felled.names:
            values = {**killed.values, "others": subject_of(list(felled.names.values())).names}
            joined[-1] = replace(killed, wordings=wordings.killing_and_felling, values=values)
        else:
            joined.append(beat)
    return joined


def _fate_line(beat: Beat, fate: Fate, voice: Voice) -> Paragraph:
    attackers = list(beat.attackers.values())
    if not fate.wounds or not set(fate.wounded_by) <= {"", *attackers}:
        # An effect, a healing, or wounds from something such as fire.
        told = next(fate_sentences([replace(fate, name=name) for name in beat.names.values()]))
        return Paragraph.of(told.line.text)
    values = {**beat.values, "name": fate.name, "wounds": wounds_text(fate.wounds)}
    if "" in fate.wounded_by:
        return voice.say(wordings.being_wounded, (), "plain", **values)
    if len(attackers) > 1:
        return voice.say(wordings.mobbing, attackers, "plain", **values)
    return voice.say(beat.wordings or wordings.wounding, (), "plain", by=attackers[0], **values)


def _worded(beat: Beat, voice: Voice) -> Paragraph:
    if beat.fate is not None:
        return _fate_line(beat, beat.fate, voice)
    if beat.wordings is not None:
        return voice.say(beat.wordings, [beat.names[who] for who in sorted(beat.names)], beat.tone, **beat.values)
    assert beat.line is not None
    return beat.line


def _wounded_in(beats: list[Beat]) -> dict[int, str]:
    return {who: name for beat in beats if beat.fate and beat.fate.wounds for who, name in beat.names.items()}


def tell_beats(beats: list[Beat], voice: Voice) -> list[Paragraph]:
    """Tell the beats that fit, in their order. The wounded who are left over share one line."""
    fallen = {who for beat in beats if beat.wordings in FALL_WORDINGS for who in beat.names}
    beats = _with_kills_and_falls_joined(_with_crowds_joined(beats))
    room = LINES_IN_A_ROUND
    if len(beats) > room:
        room -= 1
    heaviest = sorted(beats, key=lambda beat: -beat.weight)[:room]
    chosen = [beat for beat in beats if beat.weight == ALWAYS or beat in heaviest]
    lines = [_worded(beat, voice) for beat in chosen]
    also_hurt = _wounded_in(beats)
    for who in (*fallen, *_wounded_in(chosen)):
        also_hurt.pop(who, None)
    if also_hurt:
        lines.append(voice.say(wordings.lesser_wounds, [also_hurt[who] for who in sorted(also_hurt)]))
    return lines
