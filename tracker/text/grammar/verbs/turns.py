"""The verbs that start a fight, pass a turn and end the fight."""

from tracker.fight import commands as c
from tracker.text.grammar.reading.line import Line
from tracker.text.grammar.registry import verb, writer
from tracker.text.grammar.verbs.simple import bare_verb
from tracker.text.grammar.vocabulary.name_index import NameIndex
from tracker.text.grammar.writing.line_writer import LineWriter
from tracker.text.language.i18n import N_, _
from tracker.text.language.labels import team_label

bare_verb(c.Start, "start", "начать, старт", N_("start"), N_("Roll initiative and begin"))
bare_verb(c.Next, "next", "дальше, далее, следующий", N_("next"), N_("End the turn"))


@verb("end", "конец, закончить", N_("end [won SIDE]"), N_("End the fight"))
def _end(line: Line) -> c.Command:
    if not line.tokens.take_keyword("won"):
        return c.End()
    sides = dict.fromkeys(map(line.state.side_of, line.state.roster))
    spellings = [(spelling, side) for side in sides for spelling in (team_label(side), side)]
    return c.End(line.names.take_one(NameIndex(spellings), _("a side")))


@writer(c.End)
def _write_end(out: LineWriter, end: c.End) -> None:
    out.verb("end")
    if end.winner:
        out.keyword("won").text(end.winner)
