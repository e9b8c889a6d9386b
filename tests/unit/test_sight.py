import cv2
import numpy as np
import pytest
from msgspec.structs import replace

from deskhand.sight.change import new_items, scrolled_by
from deskhand.sight.completions import is_completed
from deskhand.sight.locate import Ambiguous, Bearings, Found, Missing, locate
from deskhand.sight.patterns import is_all_of, match_reading, share_shown
from deskhand.sight.scene import Scene
from deskhand.sight.stage import Scenes, stage_of
from deskhand.sight.values import read_value
from deskhand.task.errors import Stuck
from deskhand.task.geometry import Box
from deskhand.task.model import Anchor, Mark, Target
from deskhand.teaching.anchors import text_mark
from deskhand.teaching.builder import StepBuilder
from deskhand.teaching.gestures import Gesture
from deskhand.teaching.lesson import Moment
from deskhand.teaching.masked import is_masked
from deskhand.teaching.sentence import Sentence
from support.drawing import frame, rows, scene

LOOKS = [{"size": 11}, {"size": 14, "dark": True}, {"size": 21, "font": "DejaVuSans.ttf"}, {"size": 28}]


def mark(text, template=None):
    taught = scene(rows(text))
    return replace(text_mark(taught, taught.phrases[0].box), text=template or text)


def find(wanted, texts, **look):
    return locate(Target(mark("Omar Sato", "{name}")), scene(texts, **look), {"name": wanted}, Bearings())


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize(
    ("wanted", "lookalikes"),
    [
        ("Ana Lima", ["Ana Limas", "Anna Lima", "Ana Lind", "Ana Lima Jr", "Dana Lima", "Ana Lima..."]),
        ("Jon Berg", ["Jon Borg", "Joan Berg", "Jon Burg"]),
        ("Gail", ["Gall", "Gait", "Gael"]),
        ("1041", ["104", "1047", "10411", "-1041", "10.41"]),
    ],
)
def test_a_slot_matches_whole_or_not_at_all(wanted, lookalikes, look):
    assert isinstance(find(wanted, rows(*lookalikes), **look), Missing)
    found = find(wanted, rows(*lookalikes, wanted), **look)
    assert int((found.box.cy * 14 / look["size"] - 30) // 26) == len(lookalikes)


@pytest.mark.parametrize("code", ["Il0O7", "kIlQ", "B00K"])
def test_the_wanted_text_settles_what_the_recogniser_cannot(code):
    assert isinstance(find(code, rows("Other", code, "Third")), Found)


def test_two_equal_places_are_both_reported_even_if_one_is_where_it_was_taught():
    for target in (Target(mark("Ana Lima")), Target(mark("Omar Sato", "{name}"))):
        outcome = locate(target, scene(rows("Ana Lima", "Jon Berg", "Ana Lima")), {"name": "Ana Lima"}, Bearings())
        assert isinstance(outcome, Ambiguous)
        assert len(outcome.boxes) == 2


def test_unchanged_pixels_need_no_reading_and_a_longer_label_is_no_copy():
    found = locate(Target(mark("Save")), scene(rows("Save as draft", "Open", "Save")), {}, Bearings())
    assert (found.why, found.box.y > 80) == ("the same pixels; the only match", True)
    assert isinstance(locate(Target(mark("Save")), scene(rows("Save as draft", "Open")), {}, Bearings()), Missing)


def test_an_empty_value_is_not_replaced_by_the_next_text_along():
    taught = scene({(40, 30): "Total:", (120, 30): "41.20"})
    label, value = sorted(item.box for item in taught.phrases)
    target = Target(Mark("value", value, shown="41.20"), (Anchor("label", text_mark(taught, label)),))
    assert isinstance(locate(target, scene({(40, 90): "Total:", (120, 90): "7.00"}), {}, Bearings()), Found)
    assert isinstance(
        locate(target, scene({(40, 90): "Total:", (200, 90): "Paid:", (260, 90): "3"}), {}, Bearings()), Missing
    )


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("value", ["3,886.21", "19.5%", "-0.07", "Cape Town"])
def test_values_are_read_as_they_stand(value, look):
    shown = scene(rows(value), **look)
    assert read_value(shown, shown.phrases[0].box, Mark("value", shown.box, shown=value), None, {}) == value


def test_what_only_moved_is_not_new():
    names = ["Ana Lima", "Jon Berg", "Wei Sato", "Marta Novak"]
    before, after = scene(rows(*names)), scene(rows("Saved at last", *names))
    assert [after.read(item.box).text for item in new_items(before, after)] == ["Saved at last"]
    assert scrolled_by(before, after) == (0, 26)


def test_a_message_must_name_the_new_value():
    message, values = "The order of {name} was saved as {#}", {"name": "Ana Lima"}
    assert share_shown(message, values, "The order of “Ana Lima” was saved as 18") == 1
    assert share_shown(message, values, "The order of Jon Berg was saved as 18") == 0
    assert match_reading("{#} items left", {}, "1 item left")[1] == "1"


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize(
    ("typed", "shown", "masked"),
    [("hunter2", "•••••••", True), ("hunter2", "*******", True), ("hunter2", "", True), ("ab", "••", True),
     ("hunter2", "hunter2", False), ("cocoon", "cocoon", False), ("wait...", "wait...", False), ("ii", "ii", False)],
)  # fmt: skip
def test_a_masked_field_is_told_from_a_plain_one(typed, shown, masked, look):
    field = {"boxes": [(30, 24, 260, 52)]} | look
    assert is_masked(typed, frame({}, **field), frame(rows(shown), **field)) is masked


def test_a_buttons_word_in_running_text_is_not_the_button():
    taught = scene({(52, 100): "Save"}, boxes=[(36, 94, 98, 122)])
    target = Target(text_mark(taught, taught.phrases[0].box))
    hint = {(40, 40): "Edit the page and hit", (180, 40): "Save"}
    assert isinstance(locate(target, scene(hint, size=17), {}, Bearings()), Missing)
    both = scene(hint | {(52, 200): "Save"}, size=17, boxes=[(36, 194, 98, 222)])
    assert locate(target, both, {}, Bearings()).box.y > 200


def test_a_name_that_is_wrapped_is_found_whole():
    texts = {(40, 30): "Omar Berg", (40, 70): "Marta van", (40, 86): "Novak", (40, 126): "Wei Sato"}
    assert find("Marta van Novak", texts).box.h > 25


def test_cells_of_a_tight_grid_stay_apart():
    cells = {(x, y): (42 + 50 * x, 32 + 18 * y) for x in range(4) for y in range(5)}
    boxes = [(left - 2, top - 2, left + 48, top + 16) for left, top in cells.values()]
    grid = scene({place: f"{x}{y}4,05" for (x, y), place in cells.items()}, boxes=boxes)
    assert sorted(grid.read(item.box).text for item in grid.phrases) == sorted(f"{x}{y}4,05" for x, y in cells)


@pytest.mark.parametrize("look", LOOKS)
def test_a_comma_keeps_its_tail_where_the_box_ends_at_the_baseline(look):
    digits, shown = scene(rows("2820"), **look).phrases[0].box, scene(rows("2,820"), **look)
    cut = shown.phrases[0].box._replace(h=digits.h)
    assert read_value(shown, cut, Mark("value", cut, shown="7", extent="inside"), None, {}) == "2,820"


def test_a_number_with_two_decimal_points_is_not_passed_on():
    shown = scene(rows("2.820.33"))
    with pytest.raises(Stuck, match="no proper number"):
        read_value(shown, shown.phrases[0].box, Mark("value", shown.box, shown="1,204.50"), None, {})


@pytest.mark.parametrize("size", [12, 14, 21])
def test_a_slot_is_cut_from_its_line_only_at_a_gap_wider_than_any_space(size):
    assert isinstance(find("Ana Lima", rows("Ana Lima Jr"), size=size, font="DejaVuSansMono.ttf"), Missing)
    assert isinstance(find("Help", rows("Calculator   Help"), size=size, font="DejaVuSans.ttf"), Found)


def test_an_underlined_namesake_is_one():
    drawn = scene({(40, 30): "Bookmarks", (300, 90): "Bookmarks"}, size=21, boxes=[(41, 46, 49, 46.6)])
    assert isinstance(locate(Target(mark("Omar Sato", "{name}")), drawn, {"name": "Bookmarks"}, Bearings()), Ambiguous)


def clicked_again(taught, point, now):
    builder = StepBuilder(Sentence("Do it"), lambda step: None, lambda doubt: None)
    for gesture in (Gesture("click", 0, 0, point), None):
        builder.feed(Moment((taught,), gesture))
    return locate(builder.steps[0].target, Scene(now, now.whole), {}, Bearings()).point


def test_of_two_cells_that_read_as_one_phrase_the_taught_one_is_clicked():
    cells = frame({(40, 30): "Form", (78, 30): "QWidget"})
    assert 40 <= clicked_again(cells, (55, 38), cells)[0] <= 72


def test_a_coloured_icon_that_looks_like_a_letter_is_an_icon_also_on_a_dark_theme():
    def toolbar(dark):
        drawn = frame(rows("File and folder", "Edit the text", "View the page", x=300), dark=dark)
        for x, letter, colour in ((40, "D", (40, 200, 240)), (70, "E", (220, 120, 30))):
            for ink, thickness in (((25, 25, 25), 6), (colour, 3)):
                cv2.putText(drawn.image, letter, (x, 60), cv2.FONT_HERSHEY_SIMPLEX, 1.1, ink, thickness)
        return drawn

    assert all(40 <= clicked_again(toolbar(False), (52, 48), toolbar(dark))[0] <= 62 for dark in (False, True))


@pytest.mark.parametrize(("added", "completed"), [("castle", True), ("o", True), ("l", True), ("", False)])
@pytest.mark.parametrize("selection", [(0, 0, 0), (250, 208, 172)])
def test_selected_letters_after_typed_text_are_a_completion(added, completed, selection):
    before, after, rest = frame({}), frame({(40, 30): "New"}), frame({(68, 30): added}, dark=not any(selection))
    block = np.s_[30:47, 68 : 68 + {"castle": 42, "o": 8, "l": 4, "": 8}[added]]
    after.image[block] = np.minimum(rest.image[block], selection) if any(selection) else rest.image[block]
    assert is_completed(stage_of(before, after, before.whole, Scenes()), "New") == completed


@pytest.mark.parametrize(("typed", "shown"), [("ACM", "ACME"), ("list[0", "list[0]"), ("Far", "Faro"), ("A", "AZ")])
def test_letters_that_are_not_selected_are_no_completion(typed, shown):
    before, after = frame({}), frame({(40, 30): shown})
    assert not is_completed(stage_of(before, after, before.whole, Scenes()), typed)


def test_one_more_letter_is_no_caret():
    assert [is_all_of(seen, "Far") for seen in ("Far", "Farl", "Far|", "Faro")] == [True, True, True, False]


def test_a_columns_letter_is_not_a_toolbars():
    toolbar, letters = {(300, 10): "B", (340, 10): "I", (380, 10): "U"}, {(60, 60): "A", (160, 60): "B", (260, 60): "C"}
    heading = Anchor("column", mark("B"), lettered=True)
    target = Target(Mark("spot", Box(40, 90, 6, 6)), (Anchor("row", mark("Omar Sato")), heading))
    sheet = {(40, 90): "Omar Sato"} | toolbar
    assert isinstance(locate(target, scene(sheet), {}, Bearings()), Missing)
    assert 160 <= locate(target, scene(sheet | letters), {}, Bearings()).point[0] <= 170


def test_captions_that_stand_close_are_told_apart_by_their_pictures():
    def found(wanted, text, *middles):
        drawn = frame({(40, 80): text})
        for x in middles:
            drawn.image[40:74, x - 14 : x + 14] = 150
        caption = Mark("text", Box(0, 0, 80, 12), "{name}", "notes.txt", "caption")
        return isinstance(locate(Target(caption), Scene(drawn, drawn.whole), {"name": wanted}, Bearings()), Found)

    assert found("invoice-02.txt", "invoice-01.txt invoice-02.txt", 82, 169)
    assert not found("Lima", "Ana Lima Jun", 83)
