import gettext
import io
from string import Formatter

from tests.support import Fight
from tools import catalogue
from tracker.text.i18n import set_language
from tracker.text.labels import turns_label


def test_no_message_is_missing_from_the_russian_catalogue():
    russian = catalogue.russian()
    assert [message for message in catalogue.source_messages() if message not in russian] == []
    assert catalogue.untranslated(russian) == []
    assert len(russian) == len(catalogue.source_messages())


def test_the_compiled_catalogue_is_in_step():
    def messages(data):

        return {key: text for key, text in gettext.GNUTranslations(io.BytesIO(data))._catalog.items() if key}

    assert messages(catalogue.MO.read_bytes()) == messages(catalogue.compiled(catalogue.russian()))


def test_translations_keep_their_placeholders():
    def fields(text):
        return {name for _text, name, _format, _conversion in Formatter().parse(text) if name}

    for message in filter(lambda message: message.id, catalogue.russian()):
        english = [*message.id, message.id[1]] if message.pluralizable else [message.id]
        russian = message.string if message.pluralizable else [message.string]
        assert list(map(fields, russian)) == list(map(fields, english))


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
        "  Rolf: СРЕДНЕЕ РАНЕНИЕ, кровотечение",
    ]
