"""Read and write a defence, which `attack` and `answer` both take."""

from tracker.errors import Malformed
from tracker.fight.commands import Defence, Who
from tracker.fight.schema import keywords
from tracker.fight.spelling import is_cyrillic
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.registry import verb_words
from tracker.text.grammar.verbs.arguments import take_skill
from tracker.text.grammar.vocabulary.verb_phrases import DEFENCE_VERBS
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import _


def take_defence(line: Line, defenders: Who) -> Defence | None:
    """Take a defence with its skill or weapon, if one comes next."""
    tokens = line.tokens
    tokens.expect_one_of(keywords.DEFENCE)
    found = tokens.find_in(keywords.DEFENCE) or tokens.find_in(DEFENCE_VERBS)
    if found is None:
        return None
    length, kind = found
    tokens.skip(length)
    if kind in ("dodge", "block"):
        is_narrated = not tokens.find_in(keywords.DEFENCE, -length)
        return Defence(kind, _take_defence_skill(line, defenders, is_narrated))
    if kind == "counter":
        return Defence(kind, _take_counter_weapon(line, defenders))
    return Defence(kind)


def _take_counter_weapon(line: Line, defenders: Who) -> str | None:
    tokens = line.tokens
    tokens.expect_names(line.known.weapons.shown.values)
    # “counters with his foil” names the defender's weapon, but in “counter with rifle” it is the attacker's.
    if tokens.at_keyword("with") and not tokens.find_in(keywords.DEFENCE, -1):
        tokens.skip()
    if line.stops.at() or tokens.at_signed_number() or tokens.bare() == ",":
        return None
    arsenal = line.state[defenders[0]].sheet.arsenal if defenders else ()
    return line.names.take_one(line.known.weapons, _("a weapon"), arsenal)


def _take_defence_skill(line: Line, defenders: Who, is_narrated: bool) -> str | None:
    """Take the skill, but refuse an unknown one in a player's words.

    In “I dodge left” the last word is no skill. If it were taken for one, the real skill would not count.
    """
    tokens = line.tokens
    word = tokens.bare()
    skill = take_skill(line, defenders)
    is_answer_without_verb = line.command.verb == "answer" and verb_words().get(tokens.items[0].text) != "answer"
    is_from_player = is_narrated or is_answer_without_verb or word[:1].isdigit()
    if skill and word and is_from_player and not tokens.at_keyword("text", -2):
        is_known = keywords.SKILL.get(skill) or any(skill in combatant.sheet.skills for combatant in line.state.roster)
        if not is_known:
            reason = _("Nobody here has the skill “{word}”. Leave the word out, or quote it if it is a skill.")
            raise Malformed(reason.format(word=word[:40]))
    return skill


def write_defence(out: LineWriter, defence: Defence | None) -> None:
    if defence is None:
        return
    out.word(keywords.DEFENCE, defence.kind)
    if defence.kind != "counter":
        out.skill(defence.using)
        return
    if is_cyrillic(defence.using or ""):
        out.next_case("ablt")
    out.weapon(defence.using)
