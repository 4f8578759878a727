"""The verb `attack`."""

from typing import Any

from tracker.errors import CommandError, Malformed
from tracker.fight import commands as c
from tracker.fight.kinds import MAX_NUMBER, UNARMED
from tracker.fight.schema import keywords
from tracker.fight.schema.readers import Number
from tracker.fight.spelling import normalise
from tracker.rules.attack import most_strikes
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.measures import at_measure
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.verbs.defences import take_defence, write_defence
from tracker.text.grammar.verbs.weak_spots import take_spot_with
from tracker.text.grammar.vocabulary.command_keywords import STRIKES, local_keyword
from tracker.text.grammar.vocabulary.name_index import NameIndex
from tracker.text.grammar.vocabulary.small_words import AND, BUT, INSIDE, REPEATS, THEY
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _
from tracker.text.language.labels import weapon_use
from tracker.text.language.word_forms import infinitives, is_first_person, name_in

_BARE_HANDS = ("кулаком", "кулаками", "ногой", "голыми руками", "врукопашную", "with bare hands")
_BURST = ("очередью", "длинной очередью", "a burst", "in a burst", "with a burst", "a full burst", "burst")


@verb(
    "attack",
    "атака, атаковать",
    N_("attack WHO [with WEAPON] [xN] [once|each] [aim SPOT] [flank] [DEFENCE [for NAME]]"),
    N_("Attack"),
    "by mod",
)
def _attack(line: Line) -> c.Command:
    line.stops.add("with", "aim", "flank", "for", "defence-mod", "damage-mod", keywords.ROLLS, keywords.DEFENCE)
    line.stops.includes_times = True
    line.command.is_hostile = True
    _refuse_actor_after_verb(line)
    return _AttackReader(line).read()


class _AttackReader:
    """Collects the parts of one attack, which may come in any order."""

    def __init__(self, line: Line) -> None:
        self.line = line
        self.targets: c.Who | None = None
        # All that the weapon's name could mean. One is chosen at the end, when `by` has said whose it is.
        self.weapons: list[str] = []
        # By defender. The one under None is for every target that has none of its own.
        self.defences: dict[int | None, c.Defence] = {}
        # The other fields of the command.
        self.fields: dict[str, Any] = {}
        if line.command.repeats:
            self.fields["strikes"] = line.command.repeats

    def read(self) -> c.Attack:
        line = self.line
        if line.who.at() or not (_at_part_before_target(line) or line.tokens.at_keyword("force")):
            self.targets = line.who.take_list("targets")
        for _option in line.closing.between_options():
            self._take_part()
        if self.targets is None:
            self.targets = line.who.take_list("targets")
        named_weapon = None
        if self.weapons:
            named_weapon = line.known.weapons.choose_one(self.weapons, line.command.arsenal)
        weapon = _implied_weapon(line) if named_weapon is None else named_weapon
        if line.command.hint == "burst" and "strikes" not in self.fields:
            weapon, self.fields["strikes"] = _longest_burst(line, named_weapon)
        defences = {}
        for target in self.targets:
            defence = self.defences.get(target, self.defences.get(None))
            if defence is not None:
                defences[target] = defence
        return c.Attack(self.targets, weapon, defences=defences, **self.fields)

    def _take_part(self) -> None:
        """Take at most one part. Those that their own words announce are tried before those that are only a name."""
        line = self.line
        tokens = line.tokens
        if self._take_strikes_or_burst():
            return
        if tokens.take_phrase("с фланга", "во фланг", "from the flank", "flanking") or tokens.take_keyword("flank"):
            self.fields["flank"] = True
            return
        if self._take_defence() or self._take_announced_weapon():
            return
        if tokens.find_in(keywords.ROLLS) or tokens.at_end():
            rolls = tokens.take_one_of(keywords.ROLLS)
            if rolls:
                self.fields["rolls"] = rolls
            tokens.expect(lambda: map(local_keyword, ("aim", "defence-mod", "damage-mod")))
            tokens.expect_one_of(keywords.DEFENCE)
        elif tokens.take_keyword("aim"):
            self._take_aim()
        elif tokens.take_keyword("defence-mod"):
            self.fields["defence_mod"] = tokens.take_number()
        elif tokens.take_keyword("damage-mod"):
            self.fields["damage_mod"] = tokens.take_number()
        else:
            self._take_unannounced_part()

    def _take_strikes_or_burst(self) -> bool:
        strikes = _take_strikes(self.line)
        if strikes:
            self.fields["strikes"] = strikes
            return True
        length = _burst_length(self.line)
        if length:
            self.line.tokens.skip(length)
            self.line.command.hint = "burst"
        return length > 0

    def _take_defence(self) -> bool:
        line = self.line
        tokens = line.tokens
        names_defender = line.who.defender_length() > 0
        if not (names_defender or tokens.at_defence()):
            return False
        if self.targets is None:
            raise tokens.missing(_("a combatant"))
        if not self.targets:
            raise Malformed(_("Nobody is in that group yet, so leave the defence out."))
        defender = None
        if names_defender and not tokens.take_word(THEY):
            defender = line.names.take_one(line.known.combatants, _("a combatant"), self.targets)
        defence = take_defence(line, self.targets)
        assert defence is not None
        if tokens.at_signed_number() and defence.kind != "undefended":
            self.fields["defence_mod"] = tokens.take_number()
        if defender is None and tokens.take_keyword("for"):
            defender = line.who.take_one()
        if defender in self.defences or defender not in (None, *self.targets):
            raise Malformed(_("Name one defence for each target, and none for anyone else."))
        self.defences[defender] = defence
        return True

    def _take_announced_weapon(self) -> bool:
        tokens = self.line.tokens
        if not self.weapons:
            length = _bare_hands_length(self.line)
            if length:
                tokens.skip(length)
                self.weapons = [UNARMED]
                return True
        if (not self.weapons and tokens.take_phrase("с помощью", "при помощи")) or tokens.take_keyword("with"):
            self._take_weapon_name()
            return True
        return False

    def _take_weapon_name(self) -> None:
        line = self.line
        self.weapons = line.names.take_candidates(line.known.weapons, _("a weapon"), line.command.arsenal)

    def _take_aim(self) -> None:
        line = self.line
        if line.tokens.word() in INSIDE and not line.stops.at(1):
            line.tokens.skip()
        # In “aiming at the guard”, what follows is the target and not a spot.
        if self.targets is not None or not line.who.at():
            self.fields["aim"] = take_spot_with(line, line.text.take_spot)

    def _take_unannounced_part(self) -> None:
        line = self.line
        if self.targets is None and line.who.at():
            self.targets = line.who.take_list("targets")
        elif "aim" not in self.fields and _at_body_part(line):
            line.tokens.skip()
            self.fields["aim"] = take_spot_with(line, line.text.take_body_part)
        elif not self.weapons and line.names.at(line.known.weapons):
            self._take_weapon_name()
        elif line.tokens.word() in AND | BUT and line.who.defender_length(1):
            line.tokens.skip()
        elif self.targets is None:
            self.targets = line.who.take_list("targets")


def _refuse_actor_after_verb(line: Line) -> None:
    """Refuse «стреляет Борис», where it is Boris who shoots. One who is shot at would be «Бориса»."""
    verb_word = line.tokens.word(-1)
    if line.command.doer is not None or not line.command.is_sentence:
        return
    if verb_word in infinitives(verb_word) or verb_word.isascii():
        return
    match = line.names.find(line.known.combatants)
    if match and len(match.found) == 1 and not is_first_person(verb_word):
        sheet = line.state[match.found[0]].sheet
        typed = normalise(" ".join(line.tokens.bare(ahead) for ahead in range(match.length)))
        if typed == normalise(sheet.name) and typed != normalise(name_in(sheet, "accs")):
            raise Malformed(_("Begin with a command, or with who acts, as its name is written on the sheet."))


def _at_body_part(line: Line) -> bool:
    """Whether a preposition and a part of the body come next: “in the leg”."""
    return line.tokens.word() in (*INSIDE, "за") and line.text.body_part_length(1) > 0


def _at_part_before_target(line: Line) -> bool:
    """Whether the weapon, the spot or the count comes next. A sentence may name them before the target."""
    tokens = line.tokens
    if _burst_length(line) or _at_body_part(line) or at_measure(tokens) or tokens.word() in REPEATS or line.stops.at():
        return not tokens.at_end()
    is_weapon = line.names.at(line.known.weapons) or _bare_hands_length(line) > 0
    return is_weapon and not line.names.at_start(line.known.combatants)


def _bare_hands_length(line: Line) -> int:
    """Return how many of the next words say “with bare hands”, or 0 if they do not or a weapon is called that."""
    length = line.tokens.phrase_length(*_BARE_HANDS)
    if any(line.names.at(line.known.weapons, ahead) for ahead in range(length)):
        return 0
    return length


def _burst_length(line: Line) -> int:
    """Return how many of the next words say “a burst”, or 0 if they do not or someone or a weapon is called that."""
    length = line.tokens.phrase_length(*_BURST)
    indexes: tuple[NameIndex[Any], ...] = (line.known.weapons, line.known.combatants)
    if any(line.names.at(index, ahead) for ahead in range(length) for index in indexes):
        return 0
    return length


def _take_strikes(line: Line) -> int | None:
    """Take the number of strikes: “twice”, “3 shots”, “a burst of 3” or “x3”."""
    tokens = line.tokens
    strikes = REPEATS.get(tokens.word())
    if strikes:
        tokens.skip()
        return strikes
    lead = tokens.phrase_length("очередью из", "очередью в", "очередью", "burst of", "a burst of", "из", "в", "with")
    is_burst = tokens.word() in ("очередью", "burst", "a") or line.command.hint == "burst"
    has_unit = tokens.word(lead + 1) in STRIKES
    if tokens.at_count(lead) and (has_unit or (is_burst and lead)):
        tokens.skip(lead)
        strikes = tokens.take_number(Number(1, MAX_NUMBER))
        if has_unit:
            tokens.skip()
        return strikes
    return tokens.take_times(MAX_NUMBER)


def _implied_weapon(line: Line) -> str | None:
    """Return the weapon that the verb implies: the first gun for “shoots”, and the first blade for “stabs”.

    None stands for the first weapon of the arsenal, which a command need not name.
    """
    hint = line.command.hint
    actor = line.command.actor
    if not hint or actor is None:
        return None
    arsenal = line.command.arsenal
    if hint == "unarmed":
        weapon = UNARMED
    else:
        reach = "melee" if hint == "melee" else "ranged"
        fitting = [key for key in arsenal if line.state.scenario.weapon[key].range == reach]
        if not fitting:
            raise Malformed(_("{name} has nothing to shoot with. Name a weapon.").format(name=actor.noun))
        weapon = fitting[0]
    return None if weapon == arsenal[0] else weapon


def _longest_burst(line: Line, named_weapon: str | None) -> tuple[str | None, int]:
    """Return the weapon and the most shots that it allows. With none named, it is the first gun that fires bursts."""
    actor = line.command.actor
    if actor is None:
        raise line.tokens.missing(_("how many shots, as in x3"))
    arsenal = line.command.arsenal
    if named_weapon:
        guns = [named_weapon]
    else:
        guns = [key for key in arsenal if line.state.scenario.weapon[key].range == "ranged"]
    for gun in guns:
        strikes = most_strikes(line.state, actor, gun)
        if strikes > 1:
            if not named_weapon and gun == arsenal[0]:
                return None, strikes
            return gun, strikes
    reason = _("{name} cannot fire a burst with that now. Leave the burst out, or give a count, as in x3.")
    raise CommandError("burst", reason.format(name=actor.name))


def _weapon_case(out: LineWriter, key: str) -> str:
    """Return the case of the weapon in a Russian sentence: «из винтовки», but «ножом»."""
    scenario = out.state.scenario
    if key in scenario.weapon and weapon_use(scenario, key) == "shot":
        return "из gent"
    return "ablt"


@writer(c.Attack)
def _write_attack(out: LineWriter, attack: c.Attack) -> None:
    out.verb("attack").who(attack.targets, "targets")
    if attack.weapon is not None:
        out.keyword("with", _weapon_case(out, attack.weapon)).weapon(attack.weapon)
    out.times(attack.strikes).word(keywords.ROLLS, attack.rolls)
    if attack.aim is not None:
        out.spot("aim", attack.aim)
    if attack.flank:
        out.keyword("flank").in_sentence("с фланга")
    distinct_defences = set(map(attack.defences.get, attack.targets))
    if len(distinct_defences) == 1:
        write_defence(out, distinct_defences.pop())
    else:
        for who, defence in attack.defences.items():
            write_defence(out, defence)
            out.keyword("for", "для gent").name(who)
    out.modifier("defence-mod", attack.defence_mod).modifier("damage-mod", attack.damage_mod)
