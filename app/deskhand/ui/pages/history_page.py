"""The runs, and one run's trace as a filmstrip."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from deskhand.client import Client
from deskhand.ui import words
from deskhand.ui.kit.buttons import Button, SegmentedControl
from deskhand.ui.kit.rows_and_columns import Item, Scroller, column, fill, refill, row
from deskhand.ui.kit.surfaces import Card, boxed
from deskhand.ui.kit.texts import Photo, Text, caption, hint
from deskhand.ui.language import tr
from deskhand.ui.look import look
from deskhand.ui.pages.parts import Page, run_card
from deskhand.ui.pages.table_page import TablePage, has_results
from deskhand.ui.panes.help_card import fetch_picture
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

RUNS_AT_ONCE = 25
MOST_FRAMES = 60
BEFORE, AFTER = tr("Before"), tr("After")


class HistoryPage(Page):
    def __init__(self, workspace: Workspace, host: QWidget, go: Callable[[Page | None], None]) -> None:
        super().__init__(workspace, host, go, tr("History"))
        self._most, self._shown = RUNS_AT_ONCE, object()
        workspace.stored.connect(self._fetch)
        self._fetch()

    def _fetch(self) -> None:
        def fetch(client: Client) -> tuple[list[Data], list[Data]]:
            return client.runs(most=self._most), client.request("GET", "/notices")

        self.workspace.link.call(fetch, self._show, self)

    def _show(self, found: tuple[list[Data], list[Data]]) -> None:
        if found == self._shown:
            return
        self._shown, (runs, notices) = found, found
        told: list[Item] = [
            boxed(Text(words.plain(one["message"]), "small", lines=5), hint(words.moment(one["created"])), gap=4)
            for one in notices
        ]
        self.side.show_items(
            [
                caption(tr("What I told you")),
                *(
                    told
                    or [hint(tr("News from your schedules appears here, as often as you chose under Tell me about."))]
                ),
            ]
        )
        self.main.show_items(self._cards(runs))

    def _cards(self, runs: list[Data]) -> Iterator[Item]:
        yield caption(tr("Runs"))
        yield from (run_card(self.workspace, run, partial(self._trace, run["run"])) for run in runs)
        if len(runs) == self._most:
            yield Button(tr("Show earlier runs"), self._more)
        elif not runs:
            yield hint(tr("Nothing has been run yet. Go back, and press the triangle on a task."))

    def _more(self) -> None:
        self._most += RUNS_AT_ONCE
        self._fetch()

    def _trace(self, run: int) -> None:
        self.go(TracePage(self.workspace, self.host, self.go, run))


class TracePage(Page):
    def __init__(self, workspace: Workspace, host: QWidget, go: Callable[[Page | None], None], run: int) -> None:
        super().__init__(workspace, host, go, tr("A past run"))
        self._number, self._frames, self._step = run, list[Card](), Data()
        self._photo, self._strip, self._details = (
            Photo(tr("The screen at this step")),
            Scroller(tr("Steps"), sideways=True),
            column(),
        )
        self._which = SegmentedControl([BEFORE, AFTER], BEFORE, lambda _: self._show_picture())
        self._index, self._steps = 0, list[Data]()
        back = Button(tr("Step back"), partial(self._move, -1), "arrow-left", size=34)
        on = Button(tr("Step on"), partial(self._move, 1), "arrow-right", size=34)
        self._strip.setFixedHeight(112 + look.px(44))
        self.main.hide()
        fill(self.body, [row(self._which, back, on), self._photo, self._strip])
        workspace.link.call(lambda client: client.trace(run), self._show, self)

    def _show(self, run: Data) -> None:
        state = Text(
            f"{words.status(run)} · {words.moment(run['started'])} · {run['seconds']:.0f} s",
            "small",
            words.tone(run),
        )
        summary = boxed(
            Text(words.title(run, self.workspace.task(run["task"])), "strong"),
            state,
            hint(words.outcome(run)),
        )
        self.side.show_items([summary, 4, self._details])
        if has_results(run):
            results = partial(TablePage, self.workspace, self.host, self.go, run)
            fill(self.foot, [Button(tr("See the results"), lambda: self.go(results()), "file-spreadsheet").wide()])
        if run["can_go_on"]:
            fill(self.foot, [Button(tr("Go on with the other rows"), self._go_on, "play", "accent").wide()])
        if run["request"] and not run["task"]:
            keep = (
                [Button(tr("Keep it as a task"), self._keep, kind="accent").wide()] if run["status"] == "done" else []
            )
            fill(self.foot, [*keep, Button(tr("Delete this run"), self._delete, "trash-2").wide()])
        steps = self._steps = run["steps"][-MOST_FRAMES:]
        for index, step in enumerate(steps):
            card, photo = Card(_title(step), partial(self._choose, index, step)), Photo(tr("Picture"), 84)
            column(photo, hint(_title(step), 2), None, gap=4, margin=8, on=card)
            card.setFixedSize(160, 100 + look.px(44))
            fetch_picture(
                self.workspace, photo, "/run/picture", number=self._number, name=step["before"] or step["after"]
            )
            self._frames.append(card)
        self._strip.show_items(self._frames)
        if steps:
            self._choose(*((0, steps[0]) if run["status"] == "done" else (len(steps) - 1, steps[-1])))
        if not (steps and run["has_pictures"]):
            self._which.hide()
            self.body.insertWidget(0, hint(tr("This run has no pictures, or no longer.")))

    def _go_on(self) -> None:
        number = self._number
        self.workspace.begin(lambda client, **options: client.go_on(number, **options))
        self.go(None)

    def _keep(self) -> None:
        workspace, number = self.workspace, self._number
        workspace.link.call(
            lambda client: client.request("POST", "/run/keep", number=number),
            lambda task: workspace.taught.emit(task["task"]),
        )

    def _delete(self) -> None:
        self.workspace.request("DELETE", "/run", number=self._number)
        self.go(None)

    def _choose(self, index: int, step: Data) -> None:
        self._index, self._step = index, step
        self._strip.ensureWidgetVisible(self._frames[index])
        for position, card in enumerate(self._frames):
            card.line = "glow" if position == index else "line"
            card.update()
        facts = [
            *map(words.plain, step["looked"][-4:]),
            step["was_taken_over"] and tr("Someone took over the desktop here, and then handed it back."),
            step["evidence"] and tr("Result: {evidence}.", evidence=step["evidence"]),
        ]
        refill(self._details, [boxed(Text(_title(step)), *map(hint, filter(None, facts)))])
        self._show_picture()

    def _move(self, by: int) -> None:
        """Goes from before a step to after it, and on to the next step."""
        place = 2 * self._index + (self._which.chosen == AFTER) + by
        if 0 <= place < 2 * len(self._steps):
            self._which.show_choice(AFTER if place % 2 else BEFORE)
            self._choose(place // 2, self._steps[place // 2])

    def _show_picture(self) -> None:
        name = self._step["before" if self._which.chosen == BEFORE else "after"] or self._step["after"]
        fetch_picture(self.workspace, self._photo, "/run/picture", number=self._number, name=name)


def _title(step: Data) -> str:
    return f"{step['number']}. {step['description']}" if step["number"] else str(step["description"])
