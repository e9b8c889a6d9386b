"""Takes out of a model's run what led nowhere. In doubt an action stays: leaving one out could change the result."""

import itertools

from deskhand.agent.toolbox import Act
from deskhand.screen.pixels.change import changed_boxes
from deskhand.screen.screens import screen_of
from deskhand.screen.transition import transition
from deskhand.task.display.frame import Frame
from deskhand.task.display.geometry import Box
from deskhand_resources import vocabulary

# Pixels around the pointer in which it lights things up by itself.
POINTER_REACH = 40
# More new phrases and icons than this are another page.
ANOTHER_PAGE = 8


def without_detours(acts: list[Act]) -> list[Act]:
    kept: list[Act] = []
    for act, following in zip(acts, [*acts[1:], None], strict=True):
        if _did_nothing(act, following):
            continue
        kept.append(act)
        earlier = range(len(kept) - 2, -1, -1)
        if act.opened:  # the site or program before was the wrong one, if it was only looked at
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
    """A click into a field that had the caret already shows nothing either, and nor does a copy."""
    if not act.gesture or act.gesture.kind not in ("click", "wheel") or act.at_stake:
        return False
    if following and following.gesture and not following.gesture.points and act.gesture.kind == "click":
        return False
    return _titles(act.before) == _titles(act.after) and not changed_boxes(act.before.image, act.after.image)


def _is_way_back(act: Act) -> bool:
    named = act.label in ("escape", "alt+left") or vocabulary("retreats").match(act.label.lstrip("<‹«← "))
    return bool(named and not act.at_stake)


def _only_leads_on(act: Act) -> bool:
    """To another page, window or menu. A click that changes little may have ticked or chosen something."""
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
    # The address of the link under the pointer shows in a bubble.
    bubbles = [box.grown(3) for box in (*change.before.canvas.covered, *change.after.canvas.covered)]
    others = [
        item.box
        for item in (*change.new, *change.lost)
        if all(item.box.distance(pointer) > 3 for pointer in pointers) and not any(map(item.box.overlaps, bubbles))
    ]
    return _titles(before) == _titles(after) and not others


def _titles(frame: Frame) -> list[str]:
    return [w.title for w in frame.windows if w.kind in ("main", "dialog") or w.box.h > POINTER_REACH]
