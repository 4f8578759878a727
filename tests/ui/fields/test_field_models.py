import pytest

from tracker.errors import Malformed
from tracker.fight.schema import readers
from tracker.ui.fields import NumberField, Option, PickField, TextField


def one_to_five(value=None):
    return NumberField("count", value, readers.Number(1, 5))


@pytest.mark.parametrize("text", ["0", "6", "-3", "9" * 5000], ids=["zero", "high", "negative", "huge"])
def test_a_number_out_of_range_is_refused_and_stays_as_typed(text):
    field = one_to_five()
    field.set_text(text)
    with pytest.raises(Malformed, match=r"The number must be from 1 to 5\."):
        field.value  # noqa: B018
    assert (field.entered, field.value_if_valid) == (text, None)


@pytest.mark.parametrize(
    ("text", "step", "expected"), [("5", 1, 5), ("1", -1, 1), ("3", 1, 4), ("", -1, 1), ("9", -1, 5), ("x", 1, 1)]
)
def test_stepping_a_number_stops_at_the_limits(text, step, expected):
    field = one_to_five()
    field.set_text(text)
    field.step(step)
    assert field.value == expected


def test_the_number_that_a_form_opened_with_is_accepted():
    assert one_to_five(7).value == 7


def test_a_pick_falls_back_to_its_first_option_while_its_choice_is_not_offered():
    offered = ["a", "b"]
    field = PickField("letter", lambda: [Option(letter, letter) for letter in offered], "b")
    offered.remove("b")
    assert field.value == "a"
    offered.append("b")
    assert field.value == "b"


def test_a_name_is_completed_only_where_the_text_is_not_valid():
    def read(text):
        if text != "rifle":
            raise Malformed("unknown")
        return text

    strict = TextField("weapon", "rif", suggestions=["rifle"], read=read)
    free = TextField("weapon", "rif", suggestions=["rifle"])
    strict.check()
    free.check()
    assert (strict.value, strict.fault, free.value) == ("rifle", None, "rif")
