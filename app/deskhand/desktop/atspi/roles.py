"""Maps AT-SPI's roles and states to Deskhand's. It uses their numbers, because toolkits differ in the names."""

from deskhand.task.display.accessible import Role, State

_NUMBERS: dict[Role, tuple[int, ...]] = {
    "window": (23, 69),
    "document": (82, 92, 93, 94, 95, 96),
    "dialog": (2, 16, 19),
    "navigation": (71, 72),
    "menu": (34, 41),
    "toolbar": (63,),
    "table": (55, 66),
    "list": (31, 65, 98),
    "status": (101,),
    "pane": (49, 68),
    "row": (90,),
    "item": (32, 91, 109),
    "cell": (47, 56, 58),
    "header": (10, 57),
    "heading": (83,),
    "text": (29, 116),
    "image": (26, 27),
    "button": (43, 62, 129),
    "link": (88,),
    "option": (8, 35, 45, 59),
    "tab": (37,),
    "checkbox": (7, 44, 130),
    "slider": (51,),
    "field": (40, 52, 61, 79),
    "dropdown": (11,),
}
ROLES = {number: role for role, numbers in _NUMBERS.items() for number in numbers}
MENU, PASSWORD, STATIC, LABEL, TEXT, PARAGRAPH, HEADING, SPREADSHEET, WEB_PAGE = 33, 40, 116, 29, 61, 73, 83, 92, 95
# Scroll bars, separators and tooltips hold nothing that a task could use.
IGNORED = {48, 50, 64}
# Outside Chromium, objects with these roles hold their text themselves, and not in a child.
HOLDS_TEXT = {32, 47, 56, 10, 29, 73, 83, 85}

EDITABLE, SHOWING, VISIBLE, DEFUNCT, MANAGES_CHILDREN = (1 << bit for bit in (7, 25, 30, 6, 31))
# Chromium calls a read-only field neither enabled nor sensitive, though it takes a click.
_USABLE, _EXPANDABLE = 1 << 8 | 1 << 24 | 1 << 43, 1 << 9
_STATES = {
    3: State.BUSY,
    4: State.CHECKED,
    10: State.EXPANDED,
    12: State.FOCUSED,
    16: State.MODAL,
    17: State.MULTILINE,
    20: State.CHECKED,
    23: State.SELECTED,
}


def states_of(bits: int) -> int:
    states = sum({int(state) for bit, state in _STATES.items() if bits >> bit & 1})
    states |= int(State.FOLDED) if bits & _EXPANDABLE and not states & State.EXPANDED else 0
    return states | (0 if bits & _USABLE else int(State.DISABLED)) | (0 if bits & SHOWING else int(State.OUT_OF_VIEW))
