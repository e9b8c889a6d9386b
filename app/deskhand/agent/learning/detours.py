"""Removes the actions of a model's run that led nowhere.

When in doubt, an action is kept, because leaving it out could change the result.
"""

import itertools

from deskhand.agent.toolbox import Act
from deskhand.screen.pixels.change import changed_boxes
from deskhand.screen.screens import screen_of
from deskhand.screen.transition import transition
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box
from deskhand_resources import vocabulary

# Hovering alone can change the screen within this many pixels of the pointer.
POINTER_REACH = 40
# If more phrases and icons than this appear, the click is taken to have opened another page.
ANOTHER_PAGE = 8


def without_detours(acts: list[Act]) -> list[Act]:
    kept: list[Act] = []
    for act, following in itertools.zip_longest(acts, acts[1:]):
        if _did_nothing(act, following):
            continue
        kept.append(act)
        earlier = range(len(kept) - 2, -1, -1)
        if act.opened:  # the previous site or program was the wrong one if it was only looked at
            start = next((n for n in earlier if kept[n].kind not in ("hover", "wheel")), None)
            if start is not None and kept[start].opened:
                del kept[start:-1]
        elif _is_way_back(act):
            for start in itertools.takewhile(lambda n: _only_leads_on(kept[n]), earlier):
                if _is_same(kept[start].before, act.after):
                    del kept[start:]
                    break
    return kept


def _did_nothing(act: Act, following: Act | None) -> bool:
    """Whether a click or a scroll had no effect.

    Key presses and the click before them never count, because copying or clicking a focused field shows no change.
    """
    if not act.gesture or act.gesture.kind not in ("click", "wheel") or act.at_stake:
        return False
    if following and following.gesture and not following.gesture.points and act.gesture.kind == "click":
        return False
    return _titles(act.before) == _titles(act.after) and not changed_boxes(act.before.image, act.after.image)


def _is_way_back(act: Act) -> bool:
    named = act.label in ("escape", "alt+left") or vocabulary("retreats").match(act.label.lstrip("<‹«← "))
    return bool(named and not act.at_stake)


def _only_leads_on(act: Act) -> bool:
    """Whether the action only navigated to another page, window or menu.

    A click that changes little does not count, because it may have ticked or selected something.
    """
    if act.kind in ("hover", "wheel"):
        return True
    if not act.gesture or act.at_stake or not (act.gesture.kind == "click" or _is_way_back(act)):
        return False
    window = act.before.window_at(act.gesture.point) if act.gesture.points else act.before.active
    change = transition(act.before, act.after, window, screen_of).in_pixels
    opened = [other for other in change.opened if other.kind != "popup" or other.box.h > POINTER_REACH]
    elsewhere = change.before.window.title != change.after.window.title or len(change.new) > ANOTHER_PAGE
    return bool(opened or (elsewhere and not change.closed) or _is_way_back(act))


def _is_same(before: Frame, after: Frame) -> bool:
    change = transition(before, after, before.active, screen_of).in_pixels
    pointers = [change.after.canvas.from_screen(Box.at(frame.pointer)) for frame in (before, after)]
    # A browser shows the address of a hovered link in a bubble, which is not a change of the page.
    bubbles = [box.grown(3) for box in (*change.before.canvas.covered, *change.after.canvas.covered)]
    others = [
        item.box
        for item in (*change.new, *change.lost)
        if all(item.box.distance(pointer) > 3 for pointer in pointers) and not any(map(item.box.overlaps, bubbles))
    ]
    return _titles(before) == _titles(after) and not others


def _titles(frame: Frame) -> list[str]:
    return [w.title for w in frame.windows if w.kind in ("main", "dialog") or w.box.h > POINTER_REACH]
