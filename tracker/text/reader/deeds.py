"""Read a turn's deeds from its clauses, each as if the earlier were done, and share the dice out among them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from msgspec.structs import replace

from tracker.dice import Called, DieRequest, GivenDice
from tracker.errors import CommandError
from tracker.fight import commands as c
from tracker.fight.kinds import Stat
from tracker.fight.state import State
from tracker.rules.decide import decide
from tracker.rules.offers.listing import in_turn_of
from tracker.rules.offers.offer import Picks
from tracker.rules.offers.picking import unchecked_command
from tracker.text.players.public_offers import LONGEST_TEXT
from tracker.text.reader.clauses import Clause, unknown_noun
from tracker.text.reader.evidence import AIMED, is_unknown
from tracker.text.reader.features import NAMED, Features
from tracker.text.reader.fits import fits_of, is_helpful
from tracker.text.reader.ranking import RankedOption, Ranker
from tracker.text.reader.readings import MOST_READINGS, ROLLED, GmChoices, ReadDeed, Reading
from tracker.text.reader.scene import Scene
from tracker.text.reader.words import Word, cues_in

MOST_DEEDS = 12
# A reading this far behind the best is not worth showing.
_FAR_BEHIND = 5.0
_MOST_REPEATS = 5
_READINGS_LEFT_OUT = 2
# What a reading loses for each way in which it differs from the best, and again if a better one differs so too.
_SAME_DOUBT = 0.5
_STATS: tuple[Stat, ...] = ("strength", "spirit", "endurance")


class _AverageDice:
    """Dice that bring no critical failure, for supposing a deed done."""

    def face(self, request: DieRequest) -> int:
        return (request.sides + 1) // 2


def _state_after(state: State, actor: int, command: c.Command) -> State:
    """Suppose a deed done. Only the actor's party changes, since nobody knows yet whom it will hurt."""
    if isinstance(command, c.Next | c.Delay):
        return state
    with suppress(CommandError):
        after = decide(state, replace(command, force=True), _AverageDice()).state
        for combatant in after.roster[: len(state.roster)]:
            if actor in (combatant.id, combatant.owner) and combatant.condition == "ready":
                state = state.with_combatant(combatant)
    return state


def _dice_wanted(deed: ReadDeed) -> int:
    return _dice_of(deed.command)


def _dice_of(command: c.Command | None) -> int:
    match command:
        case c.Attack(strikes=strikes, aim=aim):
            return 2 if aim else strikes
        case c.Throw() | c.Cast() | c.Stunt():
            return 1
    return 0


def _with_dice(command: c.Command, actor: int, dice: Sequence[Called]) -> c.Command:
    if not dice or not isinstance(command, ROLLED):
        return command
    return replace(command, given=GivenDice(by_roller={actor: tuple(dice)}))


def _rolled(reading: Reading, actor: int, dice: Sequence[Called], has_labels: bool) -> Reading:
    """Give a reading its dice. If labels have dealt it more than it takes, the player means something else."""
    has_spare = has_labels and len(dice) > _dice_of(reading.command)
    return Reading(_with_dice(reading.command, actor, dice), reading.reason, reading.is_guess or has_spare)


def _harms_only_the_dead(option: RankedOption, state: State) -> bool:
    if option.deed not in AIMED or not option.picks.targets or is_helpful(option.offer):
        return False
    return all(state[who].condition == "dead" for who in option.picks.targets)


def _differences(option: RankedOption, first: RankedOption) -> set[str]:
    parts = {
        "means": option.key != first.key,
        "target": (option.picks.targets, option.picks.zone) != (first.picks.targets, first.picks.zone),
        "burst": option.key == first.key and option.picks.strikes != first.picks.strikes,
        "aim": option.key == first.key and option.picks.aim != first.picks.aim,
    }
    return {part for part, differs in parts.items() if differs}


def _by_doubt(options: Sequence[RankedOption]) -> list[RankedOption]:
    """Order the other readings so that two of them do not settle the same doubt, while another is left open."""
    first, *others = options
    seen: Counter[str] = Counter()
    scores = []
    for option in others:
        parts = _differences(option, first)
        scores.append(option.score - _SAME_DOUBT * (sum(seen[part] for part in parts) + len(parts)))
        seen.update(parts if len(parts) == 1 else ())
    order = sorted(range(len(others)), key=lambda place: -scores[place])
    return [first, *(others[place] for place in order)]


class TurnReader:
    """Reads the clauses of one passage."""

    def __init__(self, text: str, scene: Scene, state: State, chosen: GmChoices) -> None:
        self._text = text
        self._scene = scene
        self._start = state
        self._chosen = chosen
        self._states: dict[int, State] = {}
        self._rankers: dict[tuple[int, int], Ranker] = {}
        self._last: dict[int, RankedOption] = {}
        self._deeds: dict[Clause, list[ReadDeed]] = {}
        # Those whose deeds cost more actions than they have.
        self._overspent: set[int] = set()

    def read(self, clauses: Sequence[Clause], loose_dice: Sequence[Word]) -> list[ReadDeed]:
        # Nothing can follow the end of the turn.
        kept = sorted(clauses[-MOST_DEEDS:], key=lambda clause: clause.option.deed in ("next", "delay"))
        while True:
            self._read_all(kept)
            doubtful = [clause for clause in kept if clause.is_doubtful and clause.actor in self._overspent]
            costly = [clause for clause in doubtful if clause.option.offer.actions]
            if not costly or len(kept) == 1:
                break
            kept.remove(min(costly, key=lambda clause: clause.option.score))
        self._share_dice(clauses, loose_dice)
        return [deed for deeds in self._deeds.values() for deed in deeds][:MOST_DEEDS]

    def left_out(self, clause: Clause) -> ReadDeed:
        """Read a clause that was taken for no deed, as if it came after the deeds that are written before it."""
        later = (deed for deeds in self._deeds.values() for deed in deeds if deed.key[0] > clause.words[0].start)
        state = next((deed.state for deed in later if deed.actor == clause.actor), self._states.get(clause.actor))
        state = state or in_turn_of(self._start, clause.actor)
        _ranker, said, options = self._options(clause, state)
        text = self._text_of(clause)
        readings = self._best_readings(clause, said, options, text)[:_READINGS_LEFT_OUT]
        return ReadDeed((clause.words[0].start, 0), text, clause.actor, state, readings, None)

    def _read_all(self, clauses: Sequence[Clause]) -> None:
        self._states = {clause.actor: in_turn_of(self._start, clause.actor) for clause in clauses}
        self._last = {}
        self._overspent = set()
        self._deeds = {}
        for clause in clauses:
            self._deeds[clause] = []
            self._read_clause(clause)

    def _options(self, clause: Clause, state: State) -> tuple[Ranker, Features, list[RankedOption]]:
        key = (id(state), clause.actor)
        if key not in self._rankers:
            self._rankers[key] = Ranker(self._scene, state, clause.actor)
        ranker = self._rankers[key]
        said = ranker.features(clause.words)
        options = ranker.rank(said, ranker.features(clause.hints), self._last.get(clause.actor), clause.repeats)
        # The kind of deed was settled with the clause. The state now decides its means and its target.
        first = clause.best_of_its_kind(options)
        others = [option for option in options if option is not first and option.score > first.score - _FAR_BEHIND]
        others = [option for option in others if not _harms_only_the_dead(option, state)]
        return ranker, said, [first, *others]

    def _read_clause(self, clause: Clause) -> None:
        ranker, said, options = self._options(clause, self._states[clause.actor])
        move = self._implied_move(ranker, options[0])
        if move and not clause.is_taken:
            self._add(clause, said, [move])
            ranker, said, options = self._options(clause, self._states[clause.actor])
        first = options[0]
        if "both" in said.cues and (said.count or 1) == 1 and first.deed in AIMED and not first.offer.is_area:
            for option in self._for_each(options):
                self._add(clause, said, [option, *options])
            return
        left = min(said.count or 1, _MOST_REPEATS) if first.deed in AIMED else 1
        while left > 0:
            command = self._add(clause, said, options)
            left -= command.strikes if isinstance(command, c.Attack) and not said.counts_bursts else 1
            if "burst" in said.cues and "times" not in said.cues and not said.counts_bursts:
                break
        while first.deed in AIMED and self._has_label_left(clause):
            self._add(clause, said, options)

    def _has_label_left(self, clause: Clause) -> bool:
        """Tell whether a clause's labelled dice are for more deeds than have been read: “Shot 1: 18. Shot 2: 7”."""
        labels = [word.label for word in clause.dice]
        sharing = [found for other, found in self._deeds.items() if other is clause or not other.dice]
        # A deed that the GM has left out keeps its place.
        wanted = [_dice_of(deed.readings[0].command) for deeds in sharing for deed in deeds]
        is_short = len(labels) > sum(wanted) and len(set(labels)) > sum(map(bool, wanted))
        return any(labels) and is_short and len(self._deeds[clause]) < _MOST_REPEATS

    def _implied_move(self, ranker: Ranker, option: RankedOption) -> RankedOption | None:
        """Return the move that a deed takes for granted: “I knife the sniper”, said from the yard."""
        if not option.is_named or not option.picks.targets or option.picks.targets[0] in option.offer.targets:
            return None
        move = ranker.offer("move")
        zone = ranker.state[option.picks.targets[0]].sheet.zone
        if zone not in self._scene.zones or move.zones.get(zone, ranker.actor.actions) >= ranker.actor.actions:
            return None
        return RankedOption(option.score, move, Picks(zone=zone), target_points=option.target_points)

    @staticmethod
    def _for_each(options: Sequence[RankedOption]) -> list[RankedOption]:
        """Return the first reading for each of those whom the words fit equally well."""
        first = options[0]
        by_target = {first.picks.targets: first}
        for option in options:
            if option.key == first.key and option.target_points >= max(NAMED, first.target_points):
                by_target.setdefault(option.picks.targets, option)
        return [by_target[targets] for targets in sorted(by_target)]

    def _add(self, clause: Clause, said: Features, options: Sequence[RankedOption]) -> c.Command | None:
        """Add one deed, and suppose it done. Return its command."""
        actor = clause.actor
        state = self._states[actor]
        text = self._text_of(clause)
        best = self._best_readings(clause, said, options, text)
        key = (clause.words[0].start, len(self._deeds[clause]))
        command = self._chosen.get(key, best[0].command)
        self._deeds[clause].append(ReadDeed(key, text, actor, state, best, command, unknown_noun(clause)))
        option = options[0]
        if option.offer.actions_for(option.picks) > state[actor].actions + state[actor].auxiliary:
            self._overspent.add(actor)
        if command is not None:
            self._states[actor] = _state_after(state, actor, command)
        taken = next((other for other in options if unchecked_command(other.offer, other.picks) == command), option)
        if taken.deed in AIMED:
            self._last[actor] = taken
        return command

    def _text_of(self, clause: Clause) -> str:
        """Return a clause as it was written."""
        words = [word for word in clause.words if not word.is_link] or clause.words
        start = min(word.start for word in words)
        end = max(word.end for word in words)
        text = " ".join(self._text[start:end].replace("\n;", " ").split())
        if text.count("(") > text.count(")"):
            text += ")"
        return text[:LONGEST_TEXT]

    def _best_readings(
        self, clause: Clause, said: Features, options: Sequence[RankedOption], text: str
    ) -> list[Reading]:
        readings: dict[str, Reading] = {}
        for reading in self._readings(clause, said, _by_doubt(options), text):
            readings.setdefault(repr(reading.command), reading)
            if len(readings) == MOST_READINGS:
                break
        best = list(readings.values())
        is_unsure = not options[0].thing_points and (options[0].verb_points < 2 or not options[0].is_named)
        if is_unsure and options[0].deed in AIMED and any(map(is_unknown, clause.words)):
            # A verb with a word that names nothing here may be something else altogether.
            best[MOST_READINGS - 1 :] = [Reading(c.Act(text))]
        if self._describes_nobody(clause, options):
            best[0] = best[0]._replace(is_guess=True)
            best += self._at_each_enemy(options[0])
        unique: dict[str, Reading] = {}
        for reading in best:
            unique.setdefault(repr(reading.command), reading)
        return list(unique.values())

    @staticmethod
    def _describes_nobody(clause: Clause, options: Sequence[RankedOption]) -> bool:
        """Tell whether a blow has a word that is not known, and its other words single out no target."""
        first = options[0]
        if first.deed not in AIMED or not first.picks.targets or first.offer.is_area or is_helpful(first.offer):
            return False
        rivals = (other for other in options if other.key == first.key and other.picks.targets != first.picks.targets)
        is_tied = any(other.target_points >= first.target_points for other in rivals)
        is_open = not first.is_named or (is_tied and not any(word.people for word in clause.words))
        spare = [word for word in clause.words if not word.verb and not word.is_name]
        has_kind = any(cue.startswith("kind:") for cue in cues_in(spare))
        return is_open and (has_kind or any(word.describes or is_unknown(word) for word in spare))

    def _at_each_enemy(self, option: RankedOption) -> Iterator[Reading]:
        """Yield the same deed at every enemy who stands, those in reach first."""
        enemies = sorted(self._scene.seen - self._scene.friends, key=lambda who: (who not in option.offer.targets, who))
        for who in enemies:
            if option.offer.state[who].standing:
                yield Reading(unchecked_command(option.offer, option.picks._replace(targets=(who,))), is_guess=True)

    def _readings(
        self, clause: Clause, said: Features, options: Sequence[RankedOption], text: str
    ) -> Iterator[Reading]:
        """Yield the options as commands. An `act` is always among the readings if there is room for it."""
        # A skill's name says more about the stat than a verb does.
        cues = cues_in(word for word in clause.words if word.cues & {"skill", "stat"}) or said.cues
        stat: Stat = next((named for named in _STATS if named in cues), "dexterity")
        ability = c.StatAndSkill(stat, self._scene.skill_in(clause.words))
        free_deeds = [Reading(c.Act(text)), Reading(c.Stunt(text, ability))]
        if clause.dice:
            free_deeds.reverse()
        for option in options:
            if option.deed == "act":
                yield from free_deeds
                continue
            command = unchecked_command(option.offer, option.picks)
            if isinstance(command, c.Ready) and said.cues & {"if", "when"}:
                command = c.Ready(text)
            needs_name = option.offer.needs_target or option.picks.zone is not None
            yield Reading(command, self._reason(option, said), needs_name and not option.is_named)
        yield free_deeds[0]

    def _reason(self, option: RankedOption, said: Features) -> tuple[str, ...]:
        fits = fits_of(option.offer)
        picks = option.picks
        found = []
        for word in said.words:
            names_target = picks.zone in word.zones or not word.people.keys().isdisjoint(picks.targets)
            describes = picks.targets and (word.copy_number or word.cues & {"wounded", "unhurt", "woman", "self"})
            if names_target or describes or word.count or option.offer.means in word.things or word.cues & fits.keys():
                found.append(self._text[word.start : word.end])
        return tuple(dict.fromkeys(found))

    def _share_dice(self, clauses: Sequence[Clause], loose_dice: Sequence[Word]) -> None:
        """Give each clause the dice that stand with it. If they are too many, the earlier deeds take theirs first."""
        shares: dict[int, list[Called]] = {}
        waiting: list[ReadDeed] = []
        has_labels = any(word.label for clause in clauses for word in clause.dice)

        def deal(words: Sequence[Word], takers: Sequence[ReadDeed]) -> None:
            rows = [list(row) for _label, row in groupby(words, key=lambda word: word.label)]
            if len(rows) == len(takers) > 1 and all(word.label for word in words):
                for row, deed in zip(rows, takers, strict=True):
                    deal(row, [deed])
                return
            dice = [word.die for word in words if word.die]
            for deed in takers:
                wanted = _dice_wanted(deed) - len(shares.setdefault(id(deed), []))
                shares[id(deed)] += dice[:wanted]
                dice = dice[wanted:]
            if takers:
                # A spare die stays in sight, and the table reports it.
                shares[id(takers[-1])] += dice

        for clause in clauses:
            own = [deed for deed in self._deeds.get(clause, ()) if _dice_wanted(deed)]
            waiting = [deed for deed in waiting if not shares.get(id(deed))] + own
            if clause.dice:
                deal(clause.dice, own if len(clause.dice) <= sum(map(_dice_wanted, own)) else waiting)
        deeds = [deed for found in self._deeds.values() for deed in found]
        deal(loose_dice, [deed for deed in deeds if _dice_wanted(deed) and not shares.get(id(deed))])
        for deed in deeds:
            dice = shares.get(id(deed), [])
            deed.readings = [_rolled(reading, deed.actor, dice, has_labels) for reading in deed.readings]
            if deed.command is not None:
                deed.command = _with_dice(deed.command, deed.actor, dice)
