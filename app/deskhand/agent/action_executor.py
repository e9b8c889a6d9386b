"""Carries out one action of a model: the guard checks it, and the replay's `Executor` sends the input."""

import re
import time
from collections.abc import Callable
from typing import Any

from deskhand.agent.aiming import record_at
from deskhand.agent.key_names import chord_of, modifiers_of
from deskhand.agent.reply import Deed, Mistake
from deskhand.agent.safety import consequences
from deskhand.agent.safety.consequences import ActionTarget
from deskhand.agent.safety.guard import Guard, NotAllowed
from deskhand.agent.safety.hints import hint_under_pointer
from deskhand.agent.screen_view import ScreenView, shown_windows
from deskhand.agent.toolbox import Act, ActionLog
from deskhand.replay.acting.mouse import BETWEEN_CLICKS, HOVER_SECONDS
from deskhand.replay.executor import Executor
from deskhand.replay.finding.scrolling import harmless_point
from deskhand.screen.pixels.canvas import Canvas
from deskhand.screen.pixels.change import changed_boxes
from deskhand.screen.screen import TREE_LAG, Screen
from deskhand.screen.screens import screen_of
from deskhand.task.display.frame import Frame, Window
from deskhand.task.display.geometry import Box, Point
from deskhand.task.display.input_events import SELECT_ALL
from deskhand.task.risk import risk_of
from deskhand.task.wording import describe_keys
from deskhand.teaching.recording.gestures import Gesture
from deskhand.teaching.recording.secret_detection import is_masked

REACTION_SECONDS, STILL_SECONDS, LONGEST_SETTLING = 1.0, 0.4, 5.0
# This text is typed before a secret, to check that the field masks its contents.
PROBE = "qW3rtZ"
CHANGED = "The screen changed before I could do that, so I did nothing."


class ActionExecutor:
    def __init__(self, executor: Executor, guard: Guard, log: ActionLog) -> None:
        self.executor, self._guard, self._log = executor, guard, log
        # `announce` is called with what is about to be done, and `sending` just before the input goes out.
        self.announce: Callable[[str, Box | None], None] = lambda what, box: None
        self.sending: Callable[[], None] = lambda: None
        self._clicked_at, self._pauses = 0.0, 0

    def begin_turn(self) -> Frame:
        frame = self._at_rest()
        self._pauses = self.executor.pauses
        return frame

    def _at_rest(self) -> Frame:
        """Wait until the screen and its trees settle, and return a frame with the trees that the model may see."""
        executor = self.executor
        executor.settle(TREE_LAG, LONGEST_SETTLING)
        frame = executor.described(frame := executor.desktop.grab(), shown_windows(frame, self._guard.may_see))
        if frame.active.id in frame.trees and (sheet := executor.accessibility.sheet(frame.active)):
            self._log.sheets.look(frame.active.id, sheet, frame.pointer)
        return frame

    def click(self, view: ScreenView, point: Point, deed: Deed) -> None:
        screen, modifiers, count = view.screen_at(point), modifiers_of(deed.keys), min(max(deed.count, 1), 3)
        spot = consequences.spot_at(screen, point)
        if view.sheet and screen is view.screens[-1] and (cell := view.sheet.at(point)):
            spot = ActionTarget("cell", str(cell), Box.at(point).grown(4))
        manner = [*modifiers, *{2: ["double"], 3: ["triple"]}.get(count, []), *{deed.button} - {"left"}]
        what = f"{'-'.join([*manner, 'click']).capitalize()} {spot}"
        if spot.kind != "cell" and (record := record_at(screen, point, self._log.unshown)):
            what += f' in the row of "{record}"'
        self._aim(screen.window, what, spot.box, point)
        self._check_unchanged(screen, spot.box, point, hovered=False)
        self.executor.move(point)
        bubble = hint_under_pointer(self.executor, view.frame, screen.window, spot)
        hovered = self.executor.look()
        self._guard.click(what, spot, bubble, screen.window, deed.commits)
        self.executor.wait(max(self._clicked_at + BETWEEN_CLICKS - time.monotonic(), 0))
        self._check_unchanged(screen_of(hovered, hovered.window(screen.window.id) or screen.window), spot.box, point)
        act = self._send(
            view.frame,
            lambda: self.executor.click(point, deed.button, count, modifiers),
            kind="click",
            point=point,
            button=deed.button,
            modifiers=modifiers,
            count=count,
        )
        self._clicked_at, act.label, act.commits = time.monotonic() - STILL_SECONDS, spot.label, deed.commits
        act.commits |= spot.plainly_commits

    def hover(self, view: ScreenView, point: Point) -> None:
        screen = view.screen_at(point)
        spot = consequences.spot_at(screen, point)
        self._aim(screen.window, f"Point at {spot}", spot.box, point)
        self._send(view.frame, lambda: self.executor.move(point), "hover", point=point)

    def drag(self, view: ScreenView, start: Point, end: Point, deed: Deed) -> None:
        screens, modifiers = [view.screen_at(point) for point in (start, end)], modifiers_of(deed.keys)
        spots = [consequences.spot_at(screen, point) for screen, point in zip(screens, (start, end), strict=True)]
        self._aim(screens[0].window, what := "Drag {} to {}".format(*spots), spots[0].box, start)
        self._guard.step(what, at_stake=True)
        for screen, spot, point in zip(screens, spots, (start, end), strict=True):
            self._check_unchanged(screen, spot.box, point, hovered=False)
        details = {"point": start, "to": end, "button": deed.button, "modifiers": modifiers}
        act = self._send(view.frame, lambda: self.executor.drag(start, end, deed.button, modifiers), "drag", **details)
        act.commits = deed.commits

    def scroll(self, view: ScreenView, near: Point, deed: Deed) -> None:
        screen, modifiers = view.screen_at(near), modifiers_of(deed.keys)
        notches = (deed.right, deed.down) if deed.right or deed.down else (0, 5)
        if not (safe := harmless_point(screen.canvas, screen.local(near))):
            raise Mistake("The wheel would change a value there. Point at the pane beside it.")
        point = screen.to_screen(Box.at(safe))[:2]
        way = ("down" if notches[1] > 0 else "up") if notches[1] else ("right" if notches[0] > 0 else "left")
        self._aim(screen.window, f"Scroll {way}", None, point)
        self._check_unchanged(screen, Box(*point, 0, 0), point)
        self.executor.move(point)
        self.executor.wait(HOVER_SECONDS)
        details = {"point": point, "to": notches, "modifiers": modifiers}
        self._send(view.frame, lambda: self.executor.wheel(notches, modifiers), "wheel", **details)

    def type(self, view: ScreenView, text: str, flagged: bool) -> None:
        if not text:
            raise Mistake('Give the "text" to type.')
        window = self._keyboard_window(view, what := f'Type "{text}"')
        self._guard.type(what, text, flagged)
        self._check_focus(window)
        act = self._send(self._as_now(), lambda: self._write(text, window), "type", text=text)
        assert act.gesture
        act.commits = flagged
        act.gesture.secret = has_changed(act.before, act.after) and is_masked(text, act.before, act.after)
        if not act.gesture.secret:
            self._guard.note_entry(text)

    def type_secret(self, view: ScreenView, name: str, secret: str) -> None:
        window = self._keyboard_window(view, what := f"Type the secret {name}")
        self._guard.type(what, PROBE, flagged=False)
        self._check_focus(window)
        before = self.executor.desktop.grab()
        self.sending()
        self.executor.press(SELECT_ALL)
        self._write(PROBE, window)
        probed = self._settled(before)
        for chord in (SELECT_ALL, "backspace"):
            self.executor.press(chord)
        if not (changed_boxes(before.image, probed.image) and is_masked(PROBE, before, probed)):
            raise NotAllowed(f"The model wanted the secret {name} typed where it could be read, so I did not type it.")
        emptied = self._settled(probed)
        self._check_focus(window)
        self._send(emptied, lambda: self._write(secret, window), "type", text=secret, secret=True)

    def press(self, view: ScreenView, deed: Deed) -> None:
        chord, count = chord_of(deed.keys or deed.text), max(deed.count, 1)
        window = self._keyboard_window(view, what := f"Press {describe_keys(chord)}" + f" {count} times" * (count > 1))
        # Enter triggers the window's default button, so look for a button that would commit something.
        labels = (one.text for one in view.elements if one.kind != "field" and len(one.text.split()) <= 3)
        button = next((one for one in labels if chord.endswith("enter") and risk_of(one, "button") == "commits"), "")
        self._guard.press(what + f' in a window with "{button}"' * bool(button), chord, deed.commits)
        self._check_focus(window)

        def press() -> None:
            for _ in range(count):
                self.executor.press(chord)

        act = self._send(view.frame, press, "press", text=chord, count=count)
        act.label, act.commits = chord, deed.commits or bool(button and act.at_stake)

    def _keyboard_window(self, view: ScreenView, what: str) -> Window:
        if not view.screens:
            raise Mistake("No window is in front. Open one first.")
        self.announce(what, None)
        self._guard.enter(view.screens[-1].window, what)
        return view.screens[-1].window

    def _aim(self, window: Window, what: str, box: Box | None, point: Point) -> None:
        self.announce(what, box)
        self._guard.enter(window, what)
        self.executor.tell({"event": "pointing", "point": point, "box": box or Box.at(point), "label": what})

    def _check_unchanged(self, screen: Screen, box: Box, point: Point, hovered: bool = True) -> None:
        """Raise Mistake if the target has changed. A model takes seconds to answer, and a person may take minutes."""
        frame = self.executor.look()
        under = frame.window_at(point)
        if under.kind != "tip" and (under.id, under.box) != (screen.window.id, screen.window.box):
            raise Mistake(CHANGED)
        row = (
            Box(screen.window.box.x, box.y, screen.window.box.w, box.h)
            if box.h < 4 * screen.canvas.text_height
            else box
        )
        if box.area and changed_boxes(screen.frame.image[row.slices], frame.image[row.slices]):
            now = screen_of(frame, frame.window(screen.window.id) or screen.window)
            if _words_in(screen.canvas, row) != _words_in(now.canvas, row) or (
                not hovered and consequences.spot_at(now, point).kind != consequences.spot_at(screen.pixels, point).kind
            ):
                raise Mistake(CHANGED)

    def _check_focus(self, window: Window) -> None:
        frame = self.executor.look()
        if frame.active.id != window.id or self.executor.caret_moved or self.executor.pauses != self._pauses:
            self._guard.forget_caret()
            self.executor.caret_moved = False
            raise Mistake(CHANGED)

    def _write(self, text: str, window: Window) -> None:
        def check() -> None:
            if self.executor.desktop.grab().active.id != window.id:
                raise NotAllowed("Another window took the keyboard while I was typing, so I stopped.")

        self.executor.write(text, check)

    def _send(self, before: Frame, send: Callable[[], None], kind: Any, **details: Any) -> Act:
        self.sending()
        last, start = self.executor.desktop.grab(), time.monotonic()
        send()
        gesture = Gesture(kind, start, time.monotonic(), **details)
        act = Act(before, self._settled(last), gesture, at_stake=self._guard.at_stake)
        self._log.acts.append(act)
        return act

    def _as_now(self) -> Frame:
        return self.executor.described(frame := self.executor.desktop.grab(), [frame.active])

    def _settled(self, before: Frame) -> Frame:
        self.executor.until(lambda frame: has_changed(before, frame), REACTION_SECONDS)
        self.executor.wait(0.1)
        return self._at_rest()


def _words_in(canvas: Canvas, box: Box) -> list[str]:
    """Read the words in the box, to notice when the same button now stands in another record's row."""
    inside = sorted(item.box for item in canvas.phrases if box.holds(canvas.to_screen(item.box).centre))
    return [re.sub(r"\W", "", reading.text) for reading in canvas.read_all(inside[:12]) if reading.is_text]


def has_changed(before: Frame, after: Frame) -> bool:
    return before.windows != after.windows or bool(changed_boxes(before.image, after.image))
