"""Word the recap's news. The wordings of each kind are used in turn, so that the story does not repeat itself."""

from collections import Counter
from collections.abc import Sequence
from typing import cast

from tracker.text.exports.recap.wordings import Wordings
from tracker.text.language.inflection import fill
from tracker.text.narration.speech import join_with_and, subject_of
from tracker.text.render.spans import Paragraph, Tone, capital


class Voice:
    """Remembers which wordings it has used."""

    def __init__(self) -> None:
        self._uses: Counter[Wordings] = Counter()
        self._manners_told: set[tuple[object, object]] = set()

    def say(self, wordings: Wordings, names: Sequence[str] = (), tone: Tone = "plain", **values: object) -> Paragraph:
        number = 1
        if names:
            subject = subject_of(names)
            values["names"] = subject.names
            number = subject.number
        templates = wordings(number)
        template = templates[self._uses[wordings] % len(templates)]
        self._uses[wordings] += 1
        if "{how}" in template:
            # Each one's weapon is named only once.
            manner = (values["by"], values["how"])
            if manner in self._manners_told:
                values["how"] = ""
            self._manners_told.add(manner)
        for key in values.keys() & {"name", "by", "other"}:
            values[key] = join_with_and([cast(str, values[key])])
        return Paragraph.of(capital(fill(template, **values)), tone)
