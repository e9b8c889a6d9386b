import pytest

from deskhand.language.value_kinds import names_in


@pytest.mark.parametrize(
    ("text", "longest"),
    [
        ("Porto", "Porto"),
        ("Jon Berg", "Jon Berg"),
        ("Send the memo to Jon Berg.", "Jon Berg"),
        ("Zoë van Dam called", "Zoë van Dam"),
        ("Meet in Graz", "Graz"),
        ("Write to jon@example.org, please", "jon@example.org"),
        ("Call back later. Then close it", None),
    ],
)
def test_a_name_is_found_inside_other_words_too(text, longest):
    assert next(iter(names_in(text)), None) == longest
