"""Icons and links are found from pixels in another theme and at another zoom, and are told from others like them."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from deskhand.locate.resolve import SearchHints, resolve
from deskhand.screen.pixels import icons
from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.layout import find_layout
from deskhand.screen.pixels.ocr.likeness import likeness, not_underlined, sketch
from deskhand.screen.pixels.pictures import take_picture
from deskhand.screen.pixels.resemblance import resemblance
from deskhand.screen.screens import screen_of
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box
from deskhand.task.model.locators import IconLocator
from support.fakes.stored_screens import load, twins_of


def canvas_of(image):
    window = Window(1, "Paper", "Office", "main", Box(0, 0, *image.shape[1::-1]), active=True)
    return Canvas(Frame(image, (window,), (0, 0), 0), window)


def buttons(look, name):
    frame = load("qt-linguist", look)
    screen = screen_of(frame, frame.active)
    return screen.canvas, [one.box for one in screen.elements if one.name == name and one.is_in_view]


@pytest.mark.parametrize("look", twins_of("qt-linguist"))
def test_a_cross_in_a_frame_is_not_taken_for_the_square_in_a_frame_beside_it(look):
    canvas, (first, *_) = buttons("taught", "Close")
    ink = Box.around(word for item in canvas.touching(first) for word in item.words or [item.box] if first.covers(word))
    picture = take_picture(canvas, ink)
    later, crosses = buttons(look, "Close")
    zoom = later.text_height / canvas.text_height
    found = icons.find_icon(later, picture, icons.rivals_of(canvas, ink, picture), later.box, zoom)
    assert found
    assert all(any(cross.holds(box.centre) for cross in crosses) for box in found)


def test_a_coloured_icon_whose_outline_vanishes_in_the_dark_is_known_by_its_body():
    def page(paper):
        image = np.full((80, 80, 3), paper, np.uint8)
        image[28:52, 28:52] = 45
        image[31:49, 31:49] = cv2.resize(np.random.default_rng(1).integers(40, 130, (4, 4, 3), np.uint8), (18, 18))
        return canvas_of(image)

    box = Box(28, 28, 24, 24)
    assert resemblance(page(45), box, take_picture(page(240), box)) > icons.SURE


def test_a_blank_picture_resembles_nothing():
    blank, box = canvas_of(np.full((60, 60, 3), 255, np.uint8)), Box(20, 20, 16, 16)
    assert resemblance(blank, box, take_picture(blank, box)) == 0


def test_an_underline_does_not_hide_which_words_a_link_has():
    page = Image.new("L", (100, 24))
    draw = ImageDraw.Draw(page)
    draw.text((1, -3), "Hugo Lind", 200, ImageFont.truetype("LiberationSans-Regular.ttf", 21))
    plain = np.array(page)
    draw.rectangle((0, 18, 99, 19), 255)
    model = sketch("Hugo Lind")
    assert likeness(model, np.array(page)) < 0.7 * likeness(model, plain)
    assert likeness(model, not_underlined(np.array(page))) > 0.9 * likeness(model, plain)


def toggle(is_on, paper):
    image = np.full((80, 160, 3), paper, np.uint8)
    cv2.line(image, (62, 40), (82, 40), (204, 119, 34) if is_on else (153, 153, 153), 24, cv2.LINE_AA)
    cv2.circle(image, (82 if is_on else 62, 40), 9, (255, 255, 255), -1, cv2.LINE_AA)
    return canvas_of(image)


@pytest.mark.parametrize("is_on", [False, True])
def test_a_toggle_in_the_dark_is_not_taken_for_itself_in_the_other_state(is_on):
    box = Box(50, 28, 45, 25)
    off, on = (take_picture(toggle(state, 255), box) for state in (False, True))
    frame = toggle(is_on, 18).frame
    found = resolve(IconLocator(box, picture=off, clicked=on), screen_of(frame, frame.active), {}, SearchHints())
    assert found.is_set == is_on


def test_a_number_on_a_key_is_a_text_though_the_network_doubts_it():
    page = Image.new("L", (240, 40), 255)
    for column, day in enumerate(("13", "14", "15", "16")):
        ImageDraw.Draw(page).text((20 + 50 * column, 10), day, 0, ImageFont.truetype("LiberationSans-Regular.ttf", 15))
    items = find_layout(np.array(page), lambda word: not word.holds((128, 19))).items
    assert [item.is_icon for item in items] == [False] * 4
