import ast
import gettext
import io
import re
from pathlib import Path

import click
import pytest

from tests.support import Fight
from tools import catalogue
from tracker.text.language.i18n import set_language
from tracker.text.language.inflection import Agreeing, Cased, Chosen, Inflecting, as_template, parts_of
from tracker.text.language.labels import turns_label

TYPED_IN_LATIN = {"true", "false", "serve", "tracker", "backups", "last", "ctrl", "skill", "item", "note", "skip"}
PREPOSITIONS = {
    "nomn": {None},
    "gent": {None, "из", "от", "для", "из-за", "у", "с", "из/с", "до", "без"},
    "datv": {None, "к", "по"},
    "accs": {None, "в", "на", "за", "в/на"},
    "ablt": {None, "с", "за", "перед"},
    "loct": {"в", "на", "о", "в/на"},
}


def test_no_message_is_missing_from_the_russian_catalogue():
    russian = catalogue.read_russian()
    assert [message for message in catalogue.source_messages() if message not in russian] == []
    assert catalogue.untranslated(russian) == []
    assert len(russian) == len(catalogue.source_messages())


@pytest.mark.parametrize("path", [catalogue.PO, catalogue.CLICK_PO])
def test_the_compiled_catalogue_is_in_step(path):
    def messages(data):

        return {key: text for key, text in gettext.GNUTranslations(io.BytesIO(data))._catalog.items() if key}

    assert messages(path.with_suffix(".mo").read_bytes()) == messages(catalogue.compiled(catalogue.read_russian(path)))


def test_click_still_says_what_is_translated_for_it():
    source = "".join(path.read_text("utf-8") for path in Path(click.__file__).parent.glob("*.py"))
    said = [
        message.id[0] if message.pluralizable else message.id for message in catalogue.read_russian(catalogue.CLICK_PO)
    ]
    assert [text for text in said if f'"{text}"' not in source] == []


def pairs():
    for message in filter(lambda message: message.id, catalogue.read_russian()):
        if message.pluralizable:
            yield from zip([*message.id, message.id[1]], message.string, strict=True)
        else:
            yield message.id, message.string


def walk(template):
    """Every text, field and spec, those inside choices too."""
    for text, field, spec in parts_of(template):
        yield text, field, spec
        inner = spec.forms if isinstance(spec, Agreeing) else ()
        for each in (*spec.by_value.values(), spec.otherwise) if isinstance(spec, Chosen) else inner:
            yield from walk(each)


def fields(template):
    return {field for _text, field, _spec in walk(template) if field}


def test_translations_ask_only_for_values_that_are_given():
    """One that is worded otherwise may use other values, if the file that says it passes them."""
    sources = [path.read_text("utf-8") for path in catalogue.SOURCE.rglob("*.py")]
    for english, russian in pairs():
        if fields(russian) != fields(english):
            assert isinstance(as_template(russian), Inflecting) or english == "{damage}", english
            source = "".join(each for each in sources if f'"{english}"' in each)
            given = {*re.findall(r"\b(\w+)=", source), *["name", "kind"] * ("sentence_about(" in source)}
            assert fields(russian) - fields(english) <= given, english


def test_every_spec_in_the_catalogue_is_valid():
    for english, russian in pairs():
        specs = [spec for _text, field, spec in walk(russian) if field]
        usual = {spec for _text, _field, spec in walk(english)}
        assert all(spec in {"", *usual} for spec in specs if isinstance(spec, str)), russian
        if any(not isinstance(spec, str) for spec in specs):
            assert isinstance(as_template(russian), Inflecting), russian
        assert all(spec.preposition in PREPOSITIONS[spec.case] for spec in specs if isinstance(spec, Cased)), russian


def test_no_sentence_opens_with_a_bare_accusative():
    """In «Любовь спасает укрытие» it reads as the subject."""
    assert [russian for _english, russian in pairs() if re.match(r"\{\w+:accs", russian)] == []


def test_one_thing_has_one_word():
    unwanted = r"(?i)сдерж[аи]|уклон|долг(?:ое|им) перемещ|=сумм"
    assert [russian for _english, russian in pairs() if re.search(unwanted, russian)] == []


def test_russian_has_its_own_quotes():
    """Straight ones stand only in what is to be typed."""
    for english, russian in pairs():
        assert not re.search("[“”„]|!r}", russian), russian
        assert russian.count("«") == russian.count("»"), russian
        assert '"' not in russian or '"' in english, russian


def test_no_english_is_left_in_the_russian():
    for _english, russian in pairs():
        words = re.sub(
            r"(?:tracker|pip) [a-z ]+|--?[a-z-]+|\.\w+|\[\w+\]", "", " ".join(each[0] for each in walk(russian))
        )
        assert set(re.findall(r"\b[a-z]{3,}", words)) <= TYPED_IN_LATIN, russian


def test_a_number_before_a_noun_has_plural_forms():
    counted = r"\{(?:count|most|turns|rounds|fights)\} (?:ход|раунд|бо[йяё]|участник|действи|команд|кост|ступен|звен)"
    plain = (message.string for message in catalogue.read_russian() if not message.pluralizable)
    assert [text for text in plain if re.search(counted, text)] == []


def test_russian_plurals():
    set_language("ru")
    assert list(map(turns_label, (1, 2, 5, 11, 21))) == ["1 ход", "2 хода", "5 ходов", "11 ходов", "21 ход"]


def test_one_fight_is_told_in_either_language_with_every_term():
    fight = Fight("start; effect Rolf blind; attack Rolf dice 14 19")
    assert fight.log.split("\n") == [
        "Ida attacks Rolf (gun)",
        "  Ida: attack 14 +2 dex +2 guns = 18, needs 11: hit",
        "  Rolf: damage 19 +3 armour −4 gun −10 blind = 8",
        "  Rolf: MEDIUM WOUND, bleeding",
    ]
    set_language("ru")
    assert fight.log.split("\n")[2:] == [
        "  Rolf: урон 19 +3 броня −4 gun −10 слепота = 8",
        "  Rolf получает СРЕДНЕЕ РАНЕНИЕ, кровотечение",
    ]


def test_no_translation_with_specs_is_joined_before_it_is_filled_in():
    """Joining makes it a plain text, which cannot read them."""
    with_specs = {english for english, russian in pairs() if isinstance(as_template(russian), Inflecting)}
    for path in catalogue.SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            parts = (node.left, node.right) if isinstance(node, ast.BinOp) else ()
            for part in (node.value,) if isinstance(node, ast.FormattedValue) else parts:
                if isinstance(part, ast.Call) and getattr(part.func, "id", "") == "_":
                    assert getattr(part.args[0], "value", None) not in with_specs, f"{path}:{node.lineno}"
