"""Reading a 200-word post with the dictionary loaded, against `n` at a table of 12."""

import json
from pathlib import Path
from statistics import median

from tools.bench.offers import median_time
from tools.bench.screens import key_time, table
from tools.reading_score import fight_for
from tracker.session.players.written import WrittenTurn
from tracker.storage.scenario.reading import read_scenario
from tracker.text.language.word_forms import parses_of, warm_up
from tracker.text.reader.words import lexeme_of

SET = Path(__file__).parents[2] / "tests/text/reader"


def reading(folder, report):
    with table(folder, 12, 10) as terminal:
        next_time = median(key_time(terminal, "n") for _turn in range(30))
    items = map(json.loads, (SET / "set.jsonl").read_text("utf-8").splitlines())
    stories = {item["id"]: item for item in items}
    # Stories with no marker, so that every word must be read.
    text = " ".join("\n\n".join(stories[number]["text"] for number in (218, 211, 217)).split(" ")[-200:])
    session = fight_for(read_scenario(SET / "ru.toml").playable, stories[217])
    warm_up()

    def read():
        # A new post has new words.
        parses_of.cache_clear()
        lexeme_of.cache_clear()
        turn = WrittenTurn(session, text)
        return [turn.line_of(deed, found.command) for deed in turn.deeds for found in deed.readings]

    report("reading a 200-word post", median_time(read), next_time, 10)
