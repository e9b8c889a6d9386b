import numpy as np

from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.relations import labels_of
from deskhand.screen.senses.tree_screen import TreeScreen
from deskhand.task.display.accessible import Accessible
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box
from support.fakes.paper import WINDOW, Paper


def labels_of_the_last(*parts):
    frame = Frame(np.full((400, 800, 3), 255, np.uint8), (), (0, 0), 0)
    parts = [(-1, "window", "", frame.box), *parts]
    tree = tuple(Accessible(str(index), *part) for index, part in enumerate(parts))
    screen = TreeScreen(Canvas(frame, frame.whole), tree)
    return [label.name for label in labels_of(screen, screen.by_handle[str(len(parts) - 1)])]


def test_a_label_may_stand_in_a_pane_of_labels_but_not_in_one_with_fields_of_its_own():
    pane, words = (0, "group", "", Box(0, 0, 300, 300)), (1, "text", "Preview", Box(200, 20, 60, 16))
    its_field, ours = (1, "field", "", Box(10, 60, 280, 200)), (0, "dropdown", "", Box(340, 18, 200, 20))
    assert labels_of_the_last(pane, words, ours) == ["Preview"]
    assert labels_of_the_last(pane, words, its_field, ours) == []


def test_a_showing_text_without_a_box_takes_that_of_its_paragraph():
    paragraph = Box(20, 100, 400, 16)
    tree = (
        Accessible("window", -1, "window", "", WINDOW.box, 0),
        Accessible("p", 0, "group", "", paragraph, 0, style="p"),
        Accessible("text", 1, "text", "We use cookies", Box(0, 0, 0, 0), 0),
    )
    screen = TreeScreen(Canvas(Paper(lambda app: []).frame(), WINDOW), tree)
    assert [(text.name, text.box) for text in screen.texts] == [("We use cookies", paragraph)]
