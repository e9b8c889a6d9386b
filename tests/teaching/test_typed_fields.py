"""Which field took a text that was typed too quickly for a tree to be read."""

import numpy as np

from deskhand.task.display.accessible import Accessible
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box
from deskhand.teaching.recording.gestures import Gesture
from deskhand.teaching.recording.typed_fields import TypedFields


def test_a_list_that_lit_up_while_the_tabs_passed_it_did_not_take_the_text():
    first = Accessible("first", 0, "field", "", Box(100, 10, 200, 24))
    passed = Accessible("passed", 0, "dropdown", "", Box(10, 50, 80, 24))
    second = Accessible("second", 0, "field", "", Box(100, 50, 200, 24))
    tree = Accessible("form", -1, "window", "", Box(0, 0, 320, 100)), first, passed, second
    blank, inked = np.full((2, 100, 320, 3), 255, np.uint8)
    inked[56:68, 20:60] = inked[56:68, 110:180] = 0

    fields = TypedFields()
    fields.note(Gesture("click", 1, 1, first.box.centre))
    fields.note(Gesture("press", 2, 2, text="tab", count=2))
    before, after = Frame(blank, (), (0, 0), 2), Frame(inked, (), (0, 0), 3)
    assert fields.field_of(Gesture("type", 3, 3, text="Desk"), tree, before, [after]) is second
