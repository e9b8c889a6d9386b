import pytest

from deskhand.screen.matching import match_pattern
from deskhand.teaching.sources.line_parts import parts_of, pattern_for


@pytest.mark.parametrize(
    ("taught", "value", "later", "wanted"),
    [
        ("Ana Lima, member no. M2057, York", "M2057", "Jon Berg, member no. M17, Milton Keynes", "M17"),
        ("4411;Ana Lima;1,250.50;open", "1,250.50", "12;Jon Berg;7,5;in progress", "7,5"),
        ("Ana Lima, fee 14, York", "14", "Jon Berg, fee 1,250.50, Bath", "1,250.50"),
        ("Ana Lima - phone: 0113 496 0000", "0113 496 0000", "Jon Berg - phone: +49 30 1234", "+49 30 1234"),
        ("Ana Lima,ana@example.org,Porto", "Porto", "Jon Berg,jon@example.org,Bad Ischl", "Bad Ischl"),
        ("Ana Lima, member no. M2057, York", "M2057", "Jon Berger, member no. M17, Hull", None),
        ("Ana Lima, member no. M2057, York", "M2057", "Jon Berg, Hull", None),
    ],
)
def test_the_same_part_is_read_in_the_line_of_another_name(taught, value, later, wanted):
    (part,) = (one for one in parts_of(taught, ["Ana Lima"]) if one.text == value)
    pattern, hole = pattern_for(part, ["Ana Lima"], lambda text: text.replace("Ana Lima", "{name}"))
    match = match_pattern(pattern, {"name": "Jon Berg"}, later)
    assert (match and match[hole + 1].strip()) == wanted
