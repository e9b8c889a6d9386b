"""The pixel sense, on small drawn screens and with the real recogniser."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import ImageFont

from deskhand.locate.outcome import Ambiguous, Found, Missing
from deskhand.locate.resolve import SearchHints, resolve
from deskhand.screen.contents.displayed import read_in
from deskhand.screen.contents.echo import echo_of
from deskhand.screen.contents.value_reading import read_value
from deskhand.screen.pixels.change import scrolled_by
from deskhand.screen.screens import screen_of
from deskhand.screen.senses.grouping import text_element
from deskhand.screen.transition import transition
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box
from deskhand.task.errors import Stuck
from deskhand.task.formats import format3
from deskhand.task.formats.from_format3 import _locator
from deskhand.task.formats.from_format4 import _locator as _in_format5
from deskhand.task.model.locators import TextLocator
from deskhand.teaching.recording.gestures import Gesture
from deskhand.teaching.recording.lesson_format import Moment
from deskhand.teaching.recording.secret_detection import is_masked
from deskhand.teaching.slots.sentence import Sentence
from deskhand.teaching.steps.builder import StepBuilder
from support.fakes.drawing import frame, rows, screen

LOOKS = [{"size": 11}, {"size": 14, "dark": True}, {"size": 21, "font": "DejaVuSans.ttf"}, {"size": 28}]


NAME = TextLocator(Box(40, 32, 70, 12), "{name}", "Omar Sato")


def locate(locator, shown, **values):
    return resolve(locator, shown, values, SearchHints())


def find(wanted, texts, **look):
    return locate(NAME, screen(texts, **look), name=wanted)


def taught(drawn, point, kind="click", said="Do it", then=None):
    builder = StepBuilder(Sentence(said), lambda step: None, lambda doubt: None)
    for gesture in (Gesture(kind, 0, 0, point), then):
        builder.feed(Moment((drawn,), gesture))
    return builder.steps[0].target


def echo(before, after, typed):
    return echo_of(transition(before, after, before.whole, screen_of), typed).verdict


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
    assert int((found.element.box.cy * 14 / look["size"] - 30) // 26) == len(lookalikes)


@pytest.mark.parametrize("code", ["Il0O7", "kIlQ", "B00K"])
def test_the_wanted_text_settles_what_the_recogniser_cannot(code):
    assert isinstance(find(code, rows("Other", code, "Third")), Found)


def test_two_equal_places_are_both_reported_even_if_one_is_where_it_was_taught():
    for locator in (taught(frame(rows("Ana Lima")), (60, 38)), NAME):
        outcome = locate(locator, screen(rows("Ana Lima", "Jon Berg", "Ana Lima")), name="Ana Lima")
        assert isinstance(outcome, Ambiguous)
        assert len(outcome.elements) == 2


def test_a_longer_label_is_another_one():
    save = taught(frame(rows("Save")), (50, 38))
    assert locate(save, screen(rows("Save as draft", "Open", "Save"))).point[1] > 80
    assert isinstance(locate(save, screen(rows("Save as draft", "Open"))), Missing)


def test_an_empty_value_is_not_replaced_by_the_next_text_along():
    total = taught(frame({(40, 30): "Total:", (120, 30): "41.20"}), (135, 38), "read")
    assert locate(total, screen({(40, 90): "Total:", (120, 90): "7.00"})).element.name == "7.00"
    assert isinstance(locate(total, screen({(40, 90): "Total:", (200, 90): "Paid:", (260, 90): "3"})), Missing)


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("value", ["3,886.21", "19.5%", "-0.07", "Cape Town"])
def test_values_are_read_as_they_stand(value, look):
    shown = screen(rows(value), **look)
    assert read_value(shown, shown.texts[0], value) == value


def test_what_only_moved_is_not_new():
    names = ["Ana Lima", "Jon Berg", "Wei Sato", "Marta Novak"]
    before, after = frame(rows(*names)), frame(rows("Saved at last", *names))
    change = transition(before, after, before.whole, screen_of)
    assert [text.name for text in change.new] == ["Saved at last"]
    assert scrolled_by(change.before.canvas, change.after.canvas) == (0, 26)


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
    save = taught(frame({(52, 100): "Save"}, boxes=[(36, 94, 98, 122)]), (66, 108))
    hint = {(40, 40): "Edit the page and hit", (180, 40): "Save"}
    assert isinstance(locate(save, screen(hint, size=17)), Missing)
    assert locate(save, screen(hint | {(52, 200): "Save"}, size=17, boxes=[(36, 194, 98, 222)])).point[1] > 200


def test_a_name_that_is_wrapped_is_found_whole():
    texts = {(40, 30): "Omar Berg", (40, 70): "Marta van", (40, 86): "Novak", (40, 126): "Wei Sato"}
    assert find("Marta van Novak", texts).element.box.h > 25


def test_cells_of_a_tight_grid_stay_apart():
    cells = {(x, y): (42 + 50 * x, 32 + 18 * y) for x in range(4) for y in range(5)}
    boxes = [(left - 2, top - 2, left + 48, top + 16) for left, top in cells.values()]
    grid = screen({place: f"{x}{y}4,05" for (x, y), place in cells.items()}, boxes=boxes)
    assert sorted(text.name for text in grid.texts) == sorted(f"{x}{y}4,05" for x, y in cells)


@pytest.mark.parametrize("look", LOOKS)
def test_a_comma_keeps_its_tail_where_the_box_ends_at_the_baseline(look):
    digits, shown = screen(rows("2820"), **look).texts[0].box, screen(rows("2,820"), **look)
    cut = shown.texts[0].box._replace(h=digits.h)
    assert read_value(shown, text_element(shown.canvas, (cut,)), "7") == "2,820"


def test_a_number_with_two_decimal_points_is_not_passed_on():
    shown = screen(rows("2.820.33"))
    with pytest.raises(Stuck, match="no proper number"):
        read_value(shown, shown.texts[0], "1,204.50")


@pytest.mark.parametrize("size", [12, 14, 21])
def test_a_slot_is_cut_from_its_line_only_at_a_gap_wider_than_any_space(size):
    assert isinstance(find("Ana Lima", rows("Ana Lima Jr"), size=size, font="DejaVuSansMono.ttf"), Missing)
    assert isinstance(find("Help", rows("Calculator   Help"), size=size, font="DejaVuSans.ttf"), Found)


def test_an_underlined_namesake_is_one():
    drawn = screen({(40, 30): "Bookmarks", (300, 90): "Bookmarks"}, size=21, boxes=[(41, 46, 49, 46.6)])
    assert isinstance(locate(NAME, drawn, name="Bookmarks"), Ambiguous)


def clicked_again(then, point, now):
    return locate(taught(then, point), screen_of(now, now.whole)).point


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
    assert (echo(before, after, "New") == "completed") == completed


@pytest.mark.parametrize(("typed", "shown"), [("ACM", "ACME"), ("list[0", "list[0]"), ("Far", "Faro"), ("A", "AZ")])
def test_letters_that_are_not_selected_are_no_completion(typed, shown):
    before, after = frame({}), frame({(40, 30): shown})
    assert echo(before, after, typed) != "completed"


@pytest.mark.parametrize(("in_the_bar", "verdict"), [("Bolt", "completed"), ("Boll", "completed"), ("Bol", "alone")])
def test_a_formula_bar_shows_a_completion_that_its_cell_hides(in_the_bar, verdict):
    assert echo(frame({}), frame({(200, 30): in_the_bar, (40, 200): "Bol"}), "Bol") == verdict


def test_an_icon_that_changed_too_does_not_excuse_a_text_that_was_cut_short():
    after = frame({(200, 30): "Spanne"})
    cv2.line(after.image, (60, 30), (76, 46), (0, 0, 200), 2)
    cv2.line(after.image, (60, 46), (76, 30), (0, 0, 200), 2)
    assert echo(frame({}), after, "Spanner") == "differs"


@pytest.mark.parametrize(("shown", "verdict"), [("Fares", "alone"), ("Faresol", "among"), ("Fare", "differs")])
def test_typed_text_is_read_back_whole(shown, verdict):
    assert echo(frame({}), frame({(40, 30): shown}), "Fares") == verdict


def test_a_columns_letter_is_not_a_toolbars():
    def sheet(letters):
        cells = {(x, y): (40 + 90 * x, 60 + 22 * y) for x in range(4) for y in range(8)}
        texts = {(cells[x, 0][0] + 40, 63): letter for x, letter in enumerate(letters, 1)}
        texts |= {(80, cells[0, y][1] + 3): str(y) for y in range(1, 8)} | {(170, 85): "5"}
        toolbar = {(300, 10): "B", (340, 10): "I", (380, 10): "U"}
        return frame(toolbar | texts, boxes=[(x, y, x + 90, y + 22) for x, y in cells.values()])

    cell = taught(sheet("ABC"), (350, 137), said="Put it in C3", then=Gesture("type", 0, 0, text="x"))
    found = locate(cell, screen_of(now := sheet("ABC"), now.whole), column="B", row="5")
    assert Box(220, 170, 90, 22).holds(found.point)
    now = sheet("DEF")
    assert isinstance(locate(cell, screen_of(now, now.whole), column="B", row="5"), Missing)


def test_captions_that_stand_close_are_told_apart_by_their_pictures():
    def found(wanted, text, *middles):
        drawn = frame({(40, 80): text})
        for x in middles:
            drawn.image[40:74, x - 14 : x + 14] = 150
        return isinstance(locate(NAME, screen_of(drawn, drawn.whole), name=wanted), Found)

    assert found("invoice-02.txt", "invoice-01.txt invoice-02.txt", 82, 169)
    assert not found("Lima", "Ana Lima Jun", 83)


@pytest.mark.parametrize("x", [44, 110])
def test_a_click_in_a_bordered_list_goes_by_the_entry_of_its_own_line(x):
    entries = ("Percent", "Currency", "Date", "Time", "Scientific", "Fraction")
    drawn = frame(rows(*entries, x=30), boxes=[(24, 22, 200, 200)])
    assert taught(drawn, (x, 30 + 26 * 3 + 8)).shown == "Time"


def test_a_click_beside_a_menu_without_a_border_is_on_an_entry_only_if_the_sentence_names_it():
    drawn = frame(rows("Percent", "Currency", "Date", "Time", "Scientific", "Fraction", x=30))
    assert taught(drawn, (180, 116)).kind == "area"
    assert taught(drawn, (180, 116), said="Pick Time").shown == "Time"


@pytest.mark.parametrize("words", [(40, 100), (150, 50)], ids=["a label", "a tab further up"])
def test_a_field_of_format_3_is_found_by_the_words_that_it_was_anchored_to(words):
    anchor = format3.AnchorV3(
        "label", format3.MarkV3("text", Box(words[0] + 1, words[1] + 3, 52, 13), "Projects", "Projects")
    )
    field = _in_format5(_locator(format3.TargetV3(format3.MarkV3("field", Box(122, 96, 198, 24)), (anchor,))))
    drawn = screen({words: "Projects"}, boxes=[(120, 94, 320, 120), (120, 144, 320, 170)])
    assert Box(120, 94, 200, 26).holds(locate(field, drawn).point)


@pytest.mark.parametrize("font", ["LiberationSans-Regular.ttf", "DejaVuSans.ttf"])
@pytest.mark.parametrize(("size", "gap"), [(11, 0), (12, 2), (16, 1)])
def test_the_underline_of_an_access_key_does_not_spoil_a_label(font, size, gap):
    labels = {"File": 0, "Edit": 0, "Save As...": 5, "Format": 1, "Find next": 1, "Exit": 1, "Copy": 0, "Print": 2}
    drawn = frame(places := rows(*labels), size=size, font=font)
    face = ImageFont.truetype(font, size)
    for (x, y), label in places.items():
        left, right = (round(x * size / 14 + face.getlength(label[: labels[label] + end])) for end in (0, 1))
        drawn.image[round(y * size / 14) + face.getmetrics()[0] + gap, left:right] = 20
    shown = screen_of(drawn, drawn.whole)
    assert [label for label in labels if not isinstance(locate(NAME, shown, name=label), Found)] == []


def test_the_last_heading_of_a_grid_may_run_on_into_empty_room():
    lines = [("Item", "North", "West"), ("Anvil", "11", "33"), ("Cable", "48", "70"), ("Glue", "85", "96")]
    cells = {(20 + 100 * x, 20 + 30 * y): text for y, line in enumerate(lines) for x, text in enumerate(line)}
    boxes = [(x, y, 620 if text == "West" else x + 100, y + 30) for (x, y), text in cells.items()]
    drawn = frame({(x + 8, y + 7): text for (x, y), text in cells.items()}, boxes=boxes)
    target = taught(drawn, (290, 95), said="Set the West stock of Cable to 5", then=Gesture("type", 1, 1, text="5"))
    assert (target.kind, [scope.key.shown for scope in target.scopes]) == ("cell", ["Cable", "West"])


def test_a_text_that_wraps_is_read_back_whole():
    wrapped = frame(rows("Send the spring newsletter", "draft to Maria"))
    assert echo(frame(rows()), wrapped, "Send the spring newsletter draft to Maria") == "alone"
    assert echo(frame(rows()), wrapped, "spring newsletter draft to Maria") != "alone"


def test_a_letter_that_reaches_both_borders_of_a_field_stays_in_its_word():
    shown = Frame(cv2.imread(str(Path(__file__).with_name("tight-drop-down.png"))), (), (0, 0), 0)
    assert read_in(screen_of(shown, shown.whole), Box(3, 10, 225, 26)) == "Alejandra"
