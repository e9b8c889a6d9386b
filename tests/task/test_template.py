from hypothesis import given
from hypothesis import strategies as st

from deskhand.task.text import template
from deskhand.task.text.template import Hole


@given(st.text(alphabet="ab{}|#* \n"), st.text(), st.text(alphabet="ab{}|#* "))
def test_text_around_and_in_a_slot_stays_text(before, value, after):
    pattern = template.escape(before) + "{a}" + template.escape(after)
    assert template.fill(pattern, {"a": value}) == before + value + after
    assert template.slots_in(pattern) == ["a"]


@given(st.text(alphabet="ab{}|#*1 "))
def test_any_text_parses_and_its_parts_make_it_up_again(text):
    rebuilt = "".join(str(part) if isinstance(part, Hole) else template.escape(part) for part in template.parts(text))
    assert list(template.parts(rebuilt)) == list(template.parts(text))


def test_spellings():
    assert (
        template.fill("{a|upper} {a|title} {b|bare}", {"a": "cape town", "b": "12-34 5"}) == "CAPE TOWN Cape Town 12345"
    )


def test_numbers_are_left_open_but_not_in_words_or_slots():
    assert template.open_numbers("{n2}: 3 of 1,204.50 in A4 at 10:32") == "{n2}: {#} of {#} in A4 at {#}"
