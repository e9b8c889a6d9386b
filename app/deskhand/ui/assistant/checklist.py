"""Shows the steps of the current run, and ticks them off."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from deskhand.ui import words
from deskhand.ui.activity import Activity
from deskhand.ui.kit.painting import painting, rounded, write
from deskhand.ui.kit.surfaces import Glass
from deskhand.ui.language import tr
from deskhand.ui.look import draw_icon, look

MOST_SHOWN = 4


class Checklist(Glass):
    def __init__(self, parent: QWidget) -> None:
        super().__init__("solid", 16, parent=parent)
        self._heading, self._steps, self._now = "", list[str](), 0
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def follow(self, activity: Activity, room: int) -> None:
        """Shows the activity's current steps, in at most a third of `room`, the available height in pixels."""
        shown = min(max(int((room / 3 - look.px(42)) / look.px(30)), 1), MOST_SHOWN)
        step, plan = max(activity.step, 1), activity.plan
        if activity.rows:
            self._heading, self._steps = (
                tr("Row {row} of {rows}", row=min(activity.rows[0] + 1, activity.rows[1]), rows=activity.rows[1]),
                [],
            )
            self._steps, self._now = [activity.row.partition(": ")[2]] * bool(activity.row), 0
            self._heading += "" if (left := activity.seconds_left) is None else f" · {words.time_left(left)}"
        else:
            first = max(min(step - max(shown - 1, 1), len(plan) - shown), 0)
            self._heading, self._steps, self._now = (
                tr("Step {step} of {plan}", step=step, plan=len(plan))
                if activity.task_step in (0, step)
                else tr("Step {task_step}", task_step=activity.task_step),
                plan[first : first + shown],
                step - 1 - first,
            )
        self.setAccessibleName(f"{self._heading}: {''.join(self._steps[self._now : self._now + 1])}")
        self.resize(look.px(330 if activity.rows else 290), look.px(42 + 30 * len(self._steps)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        pitch, width = look.px(30), self.width() - 32
        with painting(self) as painter:
            write(
                painter,
                QRectF(16, look.px(8), width, look.px(26)),
                self._heading.upper(),
                "caption",
                look.colour("muted"),
            )
            for index, step in enumerate(self._steps):
                line = QRectF(46, look.px(34) + index * pitch, width - 30, pitch)
                mark, now = QRectF(16, line.center().y() - 10, 20, 20), index == self._now
                if index < self._now:
                    rounded(painter, mark, 10, look.colour("good"))
                    draw_icon(painter, "check", mark.adjusted(3, 3, -3, -3), look.colour("solid"))
                else:
                    rounded(painter, mark.adjusted(-3, -3, 3, 3), 13, look.colour("glow", 0.2 * now))
                    rounded(painter, mark, 10, None, look.colour("glow" if now else "muted"), 2)
                write(
                    painter,
                    line,
                    step,
                    "strong" if now else "body",
                    look.colour("muted" if index > self._now else "text"),
                )
