"""The verbs that start a fight, pass a turn and end the fight."""

from tracker.fight import commands as c
from tracker.text.grammar.verbs.simple import bare_verb
from tracker.text.language.i18n import N_

bare_verb(c.Start, "start", "начать, старт", N_("start"), N_("Roll initiative and begin"))
bare_verb(c.Next, "next", "дальше, далее, следующий", N_("next"), N_("End the turn"))
bare_verb(c.End, "end", "конец, закончить", N_("end"), N_("End the fight"))
