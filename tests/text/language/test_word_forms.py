import pytest

from tests.support import scenario_of
from tracker.errors import TrackerError
from tracker.text.language.word_forms import CASES, decline, gender_of, is_form_of, name_in, nominative


@pytest.mark.parametrize(
    ("animate", "gender", "forms"),
    [
        (True, "masculine", "Пёс, Пса, Псу, Пса, Псом, Псе"),
        (True, "masculine", "Клык 2, Клыка 2, Клыку 2, Клыка 2, Клыком 2, Клыке 2"),
        (True, "masculine", "Зорг, Зорга, Зоргу, Зорга, Зоргом, Зорге"),
        (True, "feminine", "Мира, Миры, Мире, Миру, Мирой, Мире"),
        (True, "feminine", "Анна Шмидт, Анны Шмидт, Анне Шмидт, Анну Шмидт, Анной Шмидт, Анне Шмидт"),
        (True, "masculine", "Страж ворот, Стража ворот, Стражу ворот, Стража ворот, Стражем ворот, Страже ворот"),
        (True, "plural", "Близнецы, Близнецов, Близнецам, Близнецов, Близнецами, Близнецах"),
        (True, "masculine", "Guard 2, Guard 2, Guard 2, Guard 2, Guard 2, Guard 2"),
        (False, "masculine", "ржавый нож, ржавого ножа, ржавому ножу, ржавый нож, ржавым ножом, ржавом ноже"),
    ],
)
def test_a_name_is_declined(animate, gender, forms):
    name = forms.split(", ")[0]
    assert [decline(name, case, animate) for case in CASES] == forms.split(", ")
    assert gender_of(name, animate) == gender


def test_a_sheet_overrules_the_guess():
    first, second, she = scenario_of(
        '[[участник]]\nимя = "Санёк"\nколичество = 2\nформы = "Санёк, Санька, Саньку, Санька, Саньком, Саньке"\n'
        '[[участник]]\nимя = "Зорг"\nрод = "женский"'
    ).combatant
    assert [name_in(each, "datv") for each in (first, second, she)] == ["Саньку 1", "Саньку 2", "Зорг"]


def test_too_few_forms_are_refused():
    with pytest.raises(TrackerError, match="six cases"):
        scenario_of('[[combatant]]\nname = "Кай"\nforms = ["Кая", "Каю"]')


def test_a_form_belongs_to_its_word_alone():
    assert is_form_of("льва", "Лев") and is_form_of("ПСОМ", "Пёс") and is_form_of("Ксаррой", "Ксарра")
    assert not is_form_of("Александром", "Александра") and not is_form_of("охранников", "Охранник")
    assert is_form_of("охранников", "Охранник", plural=True) and is_form_of("guards", "Guard", plural=True)


def test_a_phrase_goes_back_to_the_nominative():
    said = ("левую ногу", "северным воротам", "плечо", "лёгкое", "горит", "head")
    assert list(map(nominative, said)) == ["левая нога", "северные ворота", "плечо", "лёгкое", "горит", "head"]
