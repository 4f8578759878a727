"""The verbs that roll damage with no attack, roll any dice, and let time pass."""

import re

from tracker.errors import Malformed
from tracker.fight import commands as c
from tracker.fight import schema
from tracker.fight.kinds import MAX_NUMBER
from tracker.fight.spelling import plain
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.reading.schema_values import read_value
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.vocabulary.command_keywords import TIME_UNITS, local_keyword
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _, language

_MOST_DICE = 100
_SECONDS = {"minutes": 60, "seconds": 1, "rounds": 4, "hours": 3600}
# For 1, for 2 and for 5.
_RUSSIAN_UNITS = {
    "minutes": ("минуту", "минуты", "минут"),
    "seconds": ("секунду", "секунды", "секунд"),
    "rounds": ("раунд", "раунда", "раундов"),
    "hours": ("час", "часа", "часов"),
}


@verb("hurt", "урон", N_("hurt WHO lethality N"), N_("Roll damage with no attack"), "mod")
def _hurt(line: Line) -> c.Command:
    tokens = line.tokens
    line.stops.add("lethality")
    who = line.who.take_list()
    line.closing.take()
    tokens.take_phrase("with", "at", "с")
    if not tokens.take_keyword("lethality"):
        raise tokens.missing(local_keyword("lethality"))
    return c.Hurt(who, tokens.take_number())


@writer(c.Hurt)
def _write_hurt(out: LineWriter, hurt: c.Hurt) -> None:
    out.verb("hurt").who(hurt.who).number(hurt.lethality, keyword="lethality")


@verb("roll", "бросок", N_("roll 2d6+1"), N_("Roll any dice"), "mod")
def _roll(line: Line) -> c.Command:
    typed = line.text.take(_("dice such as 2d6+1"))
    formula = plain(typed).replace(" ", "").replace("к", "d").replace("д", "d")
    term = r"(?:[0-9]{0,4}d[0-9]{1,4}|[0-9]{1,4})"
    if "d" not in formula or not re.fullmatch(rf"[+-]?{term}(?:[+-]{term})*", formula):
        raise Malformed(_("Expected {what}, not “{word}”.").format(what=_("dice such as 2d6+1"), word=typed[:40]))
    dice, bonus = _dice_and_bonus(formula)
    line.closing.take()
    modifier = line.command.clauses.get("mod", 0)
    if modifier:
        formula += f"{modifier:+}"
    return c.FreeRoll(dice, bonus + modifier, formula)


def _dice_and_bonus(formula: str) -> tuple[tuple[int, ...], int]:
    """Return each die's number of sides, negative if it is subtracted, and the sum of the plain numbers."""
    dice: list[int] = []
    bonus = 0
    for sign, typed_count, typed_sides, number in re.findall(r"([+-]?)(?:([0-9]*)d([0-9]+)|([0-9]+))", formula):
        if number:
            bonus += read_value(schema.NUMBER, sign + number)
            continue
        sides = read_value(schema.POSITIVE, typed_sides)
        count = read_value(schema.POSITIVE, typed_count or 1)
        if sign == "-":
            sides = -sides
        dice += [sides] * count
        if len(dice) > _MOST_DICE:
            raise Malformed(_("Roll at most {most} dice at once.").format(most=_MOST_DICE))
    return tuple(dice), bonus


@writer(c.FreeRoll)
def _write_roll(out: LineWriter, roll: c.FreeRoll) -> None:
    formula = roll.formula
    if roll.mod:
        # It is written as a closing clause.
        formula = formula.removesuffix(f"{roll.mod:+}")
    out.verb("roll").put(formula)


@verb("wait", "ждать, подождать", N_("wait N minutes|seconds|rounds|hours"), N_("Let time pass"))
def _wait(line: Line) -> c.Command:
    line.tokens.take_phrase("for")
    count = line.tokens.take_number(schema.POSITIVE)
    unit = line.tokens.require_one_of(TIME_UNITS)
    return c.Wait(count * _SECONDS[unit])


@writer(c.Wait)
def _write_wait(out: LineWriter, wait: c.Wait) -> None:
    unit = _best_unit(wait.seconds)
    count = wait.seconds // _SECONDS[unit]
    out.verb("wait").number(count).put(_unit_word(unit, count))


def _best_unit(seconds: int) -> str:
    """Choose the largest unit that divides the time, but say “20 seconds” and not “5 rounds”."""
    for unit in ("hours", "minutes"):
        if seconds % _SECONDS[unit] == 0:
            return unit
    is_multiple_of_ten = seconds % 10 == 0 and seconds <= MAX_NUMBER
    if seconds % _SECONDS["rounds"] == 0 and not is_multiple_of_ten:
        return "rounds"
    return "seconds"


def _unit_word(unit: str, count: int) -> str:
    if language() != "ru":
        return unit.removesuffix("s") if count == 1 else unit
    for_one, for_few, for_many = _RUSSIAN_UNITS[unit]
    if 10 <= count % 100 <= 19:
        return for_many
    if count % 10 == 1:
        return for_one
    if 2 <= count % 10 <= 4:
        return for_few
    return for_many
