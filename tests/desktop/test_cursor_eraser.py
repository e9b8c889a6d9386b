import numpy as np

from deskhand.desktop.unobscured import CursorEraser
from deskhand.task.display.cursor_and_hotkeys import OVERLAY_TITLE
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box

CURSOR = Window(9, "deskhand", OVERLAY_TITLE, "popup", Box(10, 10, 20, 20))


def frame_of(grey, *windows):
    image = np.full((60, 60, 3), grey, np.uint8)
    for window in windows:
        image[window.box.slices] = 255
    return Frame(image, windows, (0, 0), 0)


def test_a_frame_is_not_held_up_by_the_cursor_and_says_which_pixels_are_old():
    eraser = CursorEraser(iter([frame_of(1), frame_of(2, CURSOR)]).__next__)
    assert eraser.frame().hidden == ()
    frame = eraser.frame()
    assert (frame.windows, frame.hidden) == ((), (CURSOR.box,))
    assert (frame.image[15, 15, 0], frame.image[40, 40, 0]) == (1, 2)


def test_the_first_frame_waits_until_the_cursor_has_gone():
    frames = iter([frame_of(1, CURSOR)])
    frame = CursorEraser(lambda: next(frames, frame_of(2))).frame()
    assert (frame.hidden, frame.image[15, 15, 0]) == ((), 2)
