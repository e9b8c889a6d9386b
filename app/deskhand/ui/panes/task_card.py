"""The card that sums up one task in the list."""

from collections.abc import Callable

from deskhand.ui import words
from deskhand.ui.kit.buttons import icon_button
from deskhand.ui.kit.chart import Chart
from deskhand.ui.kit.painting import width_of
from deskhand.ui.kit.rows_and_columns import column, row
from deskhand.ui.kit.surfaces import Card
from deskhand.ui.kit.texts import Text, hint
from deskhand.ui.language import tr
from deskhand.ui.words import Data


class TaskCard(Card):
    def __init__(self, name: str, show: Callable[[], object], run: Callable[[], object]) -> None:
        super().__init__(name, show)
        self.task = name
        self._sentence, self._state = Text("", "strong", lines=3), hint("", lines=2)
        self._value, self._chart = Text("", "strong", lines=1), Chart(labelled=False)
        self._chart.setFixedSize(76, 26)
        self._run = icon_button(tr("Run"), "play", run)
        self._run.setAccessibleName(tr("Run {name}", name=name))
        lines = column(row(self._sentence, self._value), row(self._state, self._chart), gap=3)
        row(lines, self._run, gap=4, on=self).setContentsMargins(14, 12, 6, 12)
        self._shown: object = None

    def follow(self, task: Data, doing: str) -> None:
        if self._shown == (task, doing):
            return
        self._shown, self.line = (task, doing), "glow" if doing else "line"
        self._sentence.say(task.get("sentence") or task["task"], chips=words.chips(task))
        self._state.say(*((doing, "muted") if doing else _state_of(task)))
        readings = task.get("readings", [])
        value, points = readings[-1]["value"] if readings else "", words.series(readings)
        self._value.say(value).setFixedWidth(min(width_of(value, "strong"), 96))
        self._value.setVisible(bool(value))
        self._chart.plot(points)
        self._chart.setVisible(len(points) > 1)
        self._run.setVisible("sentence" in task)
        self.update()


def _state_of(task: Data) -> tuple[str, str]:
    if "sentence" not in task:
        return tr("Damaged. Teach it again.") if task.get("damaged") else tr("This lesson was cut short."), "warn"
    last, schedules = task["last"], task["schedules"]
    if last and words.tone(last) == "warn":
        return f"{words.status(last)}: {words.reason(last)}", "warn"
    when = [
        tr("Paused: {when}", when=one["when"]) if one["paused"] else words.capital(one["when"]) for one in schedules
    ]
    ran = f"{words.status(last)} · {words.moment(last['started'])}" if last else tr("Not run yet")
    return " · ".join(when[:2]) if when else ran, "muted"
