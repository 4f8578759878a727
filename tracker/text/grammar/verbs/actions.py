"""The verbs for what a combatant does in its turn, other than attacking and moving."""

from tracker.fight import commands as c
from tracker.fight.spelling import plain
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.verbs.simple import text_verb
from tracker.text.grammar.vocabulary.small_words import ARTICLES, BEHIND
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.grammar.writing.quoting import Quoting
from tracker.text.language.i18n import N_, _
from tracker.text.language.word_forms import is_statement, name_in


@verb("act", "действие, действовать", N_("act TEXT"), N_("Spend an action on anything else"), "by")
def _act(line: Line) -> c.Command:
    if line.command.is_sentence:
        line.tokens.take_mark(":")
    if line.tokens.bare():
        return c.Act(line.text.take_rest())
    # Clauses may follow quoted text.
    return c.Act(line.text.take(_("some text")))


@writer(c.Act)
def _write_act(out: LineWriter, act: c.Act) -> None:
    out.verb("act").prose(act.text)


@verb("reload", "перезарядить, перезарядка", N_("reload [WEAPON]"), N_("Reload"), "by")
def _reload(line: Line) -> c.Command:
    weapons = line.known.weapons
    line.tokens.expect_names(weapons.shown.values)
    if line.stops.at() or line.tokens.take_phrase("оружие"):
        return c.Reload()
    candidates = line.names.take_candidates(weapons, _("a weapon"), line.command.arsenal)
    # A `by` clause may change whose weapons are preferred.
    line.closing.take()
    return c.Reload(weapons.choose_one(candidates, line.command.arsenal))


@writer(c.Reload)
def _write_reload(out: LineWriter, reload: c.Reload) -> None:
    out.verb("reload").weapon(reload.weapon)


@verb("ready", "наготове, приготовиться", N_("ready"), N_("Ready an action for later"), "by")
def _ready(line: Line) -> c.Command:
    if line.tokens.at_end() or line.tokens.bare():
        return c.Ready()
    return c.Ready(line.text.take(_("some text")))


@writer(c.Ready)
def _write_ready(out: LineWriter, ready: c.Ready) -> None:
    out.verb("ready")
    if ready.note:
        out.put(ready.note, Quoting.QUOTED, Quoting.QUOTED)


text_verb(c.Say, "say", "сказать", N_("say TEXT"), N_("Say something"))


@verb("cover", "укрытие, укрыться", N_("cover WHO"), N_("Take cover"))
def _cover(line: Line) -> c.Command:
    tokens = line.tokens
    combatants = line.known.combatants
    # “move to cover by Boris”.
    if not (line.command.subject or _at_shelter(line)) and tokens.at_keyword("by") and line.names.at(combatants, 1):
        tokens.skip()
    shelter_comes_first = _at_shelter(line)
    who = line.who.take_list_or_actor(is_omitted=shelter_comes_first)
    if shelter_comes_first or _at_shelter(line):
        # The rules do not ask what one hides behind, so it is read and dropped.
        tokens.skip()
        tokens.take_word(ARTICLES)
        if line.names.take_whole_words(combatants) is None:
            line.text.take_label(_("some text"), as_typed=True)
    return c.Cover(who, True)


def _at_shelter(line: Line) -> bool:
    """Whether “behind something” comes next. If nobody is said to hide, «за Бориса» means “for Boris”."""
    tokens = line.tokens
    if tokens.word() not in BEHIND or not (line.command.is_sentence or line.command.subject):
        return False
    match = line.names.find(line.known.combatants, 1)
    if match is None or tokens.word() != "за" or line.command.subject or is_statement(tokens.word(-1)):
        return True
    # Only «за Борисом» is behind him.
    sheet = line.state[match.found[0]].sheet
    word = plain(tokens.bare(1))
    return word in plain(name_in(sheet, "ablt")).split() and word not in plain(sheet.name).split()


@verb("uncover", "выйти, раскрыться", N_("uncover WHO"), N_("Leave cover"))
def _uncover(line: Line) -> c.Command:
    return c.Cover(line.who.take_list_or_actor(), False)


@writer(c.Cover)
def _write_cover(out: LineWriter, cover: c.Cover) -> None:
    out.verb("cover" if cover.taken else "uncover").who(cover.who)


@verb("delay", "отложить", N_("delay after NAME"), N_("Delay the turn"))
def _delay(line: Line) -> c.Command:
    line.tokens.take_phrase("until", "до")
    line.tokens.take_keyword("after")
    line.tokens.take_phrase("хода")
    return c.Delay(line.who.take_one())


@writer(c.Delay)
def _write_delay(out: LineWriter, delay: c.Delay) -> None:
    out.verb("delay").keyword("after", "после gent").name(delay.after)
