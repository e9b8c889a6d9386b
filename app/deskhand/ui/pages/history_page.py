"""The runs, and one run's trace as a filmstrip."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from deskhand.client import Client
from deskhand.ui import words
from deskhand.ui.kit.buttons import Button, SegmentedControl
from deskhand.ui.kit.rows_and_columns import Item, Scroller, column, fill, refill
from deskhand.ui.kit.surfaces import Card
from deskhand.ui.kit.texts import Photo, Text, caption, hint
from deskhand.ui.look import look
from deskhand.ui.pages.parts import Page, boxed, run_card
from deskhand.ui.pages.table_page import TablePage, has_results
from deskhand.ui.panes.help_card import fetch_picture
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

RUNS_AT_ONCE = 25
MOST_FRAMES = 60


class HistoryPage(Page):
    def __init__(self, workspace: Workspace, host: QWidget, go: Callable[[Page | None], None]) -> None:
        super().__init__(workspace, host, go, "History")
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
        self.side.show_items([caption("What I told you"), *(told or [hint("Results of scheduled runs appear here.")])])
        cards: list[Item] = [run_card(self.workspace, run, partial(self._trace, run["run"])) for run in runs]
        cards += [Button("Show earlier runs", self._more)] if len(runs) == self._most else []
        self.main.show_items([caption("Runs"), *(cards or [hint("Nothing has been run yet.")])])

    def _more(self) -> None:
        self._most += RUNS_AT_ONCE
        self._fetch()

    def _trace(self, run: int) -> None:
        self.go(TracePage(self.workspace, self.host, self.go, run))


class TracePage(Page):
    def __init__(self, workspace: Workspace, host: QWidget, go: Callable[[Page | None], None], run: int) -> None:
        super().__init__(workspace, host, go, f"Run {run}")
        self._number, self._frames, self._step = run, list[Card](), Data()
        self._photo, self._strip, self._details = (
            Photo("The screen at this step"),
            Scroller("Steps", sideways=True),
            column(),
        )
        self._which = SegmentedControl(["Before", "After"], "Before", lambda _: self._show_picture())
        self._strip.setFixedHeight(112 + look.px(44))
        self.main.hide()
        fill(self.body, [self._which, self._photo, self._strip])
        workspace.link.call(lambda client: client.trace(run), self._show, self)

    def _show(self, run: Data) -> None:
        state = Text(
            f"{words.status(run)} · {words.moment(run['started'])} · {run['seconds']:.0f} s",
            "small",
            words.TONES.get(run["status"], "muted"),
        )
        summary = boxed(
            Text(words.title(run, self.workspace.task(run["task"])), "strong"),
            state,
            hint(words.outcome(run)),
        )
        self.side.show_items([summary, 4, self._details])
        if has_results(run):
            results = partial(TablePage, self.workspace, self.host, self.go, run)
            fill(self.foot, [Button("See the results", lambda: self.go(results()), "file-spreadsheet").wide()])
        if run["can_go_on"]:
            fill(self.foot, [Button("Go on with the other rows", self._go_on, "play", "accent").wide()])
        if run["request"] and not run["task"]:
            keep = [Button("Keep it as a task", self._keep, kind="accent").wide()] if run["status"] == "done" else []
            fill(self.foot, [*keep, Button("Delete this run", self._delete, "trash-2").wide()])
        steps = run["steps"][-MOST_FRAMES:]
        for index, step in enumerate(steps):
            card, photo = Card(f"Step {step['number']}", partial(self._choose, index, step)), Photo("Picture", 84)
            column(photo, hint(f"{step['number']}. {step['description']}", 2), None, gap=4, margin=8, on=card)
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
            self.body.insertWidget(0, hint("This run has no pictures, or no longer."))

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
        self._step = step
        for position, card in enumerate(self._frames):
            card.line = "glow" if position == index else "line"
            card.update()
        facts = [
            *step["looked"][-4:],
            step["why"] and f"I chose it by: {step['why']}.",
            step["evidence"] and f"Result: {step['evidence']}.",
        ]
        refill(
            self._details,
            [caption(f"Step {step['number']}"), boxed(Text(step["description"]), *map(hint, filter(None, facts)))],
        )
        self._show_picture()

    def _show_picture(self) -> None:
        name = self._step[self._which.chosen.lower()] or self._step["after"]
        fetch_picture(self.workspace, self._photo, "/run/picture", number=self._number, name=name)
