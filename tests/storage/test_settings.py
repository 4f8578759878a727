import pytest

from tests.support import tracker
from tracker.errors import BadFile
from tracker.storage.disk.paths import settings_file
from tracker.storage.settings import Settings, read_settings, save_settings

WRITTEN = '# Mine.\nlanguage = "ru"\n{}\ntheme = "nord"  # dark\n\n[keys]\n{}\nundo = "z"\n'
REST = Settings(language="ru", theme="nord", keys={"undo": "z"})


def write(text, encoding="utf-8"):
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    settings_file().write_text(text, encoding)


@pytest.mark.parametrize(
    ("setting", "key", "line", "words"),
    [
        ("dice = table", "", 3, "Text needs quotes"),
        ('dice = "table', "", 3, "A quote is not closed"),
        ('language = "en"', "", 3, "given twice"),
        ('dice = "tabel"', "", 3, "Choose from: tracker, players, table"),
        ('dise = "table"', "", 3, "Did you mean “dice”?"),
        ("latin_keys = 1", "", 3, "Choose from: true, false"),
        ("", 'next = ""', 7, "“next” keeps its usual key"),
        ("", "next = 5", 7, "“next” keeps its usual key"),
        ("", 'next = "left_shift"', 7, "“next” keeps its usual key"),
        ("", 'next = "ctrl-j"', 7, "“next” keeps its usual key"),
        ("", "next: j", 7, "A colon cannot set a value"),
    ],
)
def test_one_slip_is_told_with_its_line_and_the_rest_holds(setting, key, line, words):
    write(WRITTEN.format(setting, key))
    settings, (fault,) = read_settings()
    assert (settings, fault.file, fault.line, words in fault.message) == (REST, str(settings_file()), line, True)


def test_keys_stay_keys_under_a_broken_heading():
    write(WRITTEN.format("", "").replace("[keys]", "[keys"))
    assert (read_settings()[0], [fault.line for fault in read_settings()[1]]) == (REST, [6])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_notepad_is_read_with_its_keys_in_any_case(encoding):
    write(WRITTEN.format("", 'next = "Ctrl+K"\nredo = "Z"'), encoding)
    settings, faults = read_settings()
    assert (settings.keys, faults) == ({"next": "ctrl+k", "redo": "Z", "undo": "z"}, [])


def test_a_change_touches_only_its_own_lines():
    write(text := WRITTEN.format('dice = "tabel"', 'next = ""'))
    save_settings(Settings(language="en", theme="nord", keys={"undo": "z", "gm.note": "j"}))
    assert settings_file().read_text() == text.replace('"ru"', '"en"') + '"gm.note" = "j"\n'
    for settings in (Settings(), Settings(dice="table", plain_glyphs=False, keys={"next": "'"}), Settings()):
        save_settings(settings)
        assert read_settings()[0] == settings


def test_settings_are_saved_where_there_were_none():
    for settings in (Settings(keys={"next": "j"}), Settings(dice="table", keys={"next": "j"}), Settings()):
        save_settings(settings)
        assert read_settings() == (settings, [])


def test_what_could_not_be_read_is_never_overwritten():
    write(text := WRITTEN.format("dice = table", ""))
    with pytest.raises(BadFile, match=r"settings\.toml:3"):
        save_settings(Settings())
    assert settings_file().read_text() == text


def test_a_verb_tells_of_the_slip_in_the_language_that_still_holds_and_goes_on():
    write(WRITTEN.format('dice = "tabel"', ""))
    done = tracker("check", "checkpoint")
    assert (done.returncode, done.stderr.startswith(f"{settings_file()}:3: Настройка")) == (0, True)
