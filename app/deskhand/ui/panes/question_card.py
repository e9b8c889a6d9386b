"""The card that asks the user to confirm a guess, give a value, approve a step or teach a new task."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from deskhand.task.events import QuestionEvent
from deskhand.ui import words
from deskhand.ui.activity import Activity
from deskhand.ui.kit.buttons import Button
from deskhand.ui.kit.rows_and_columns import Item, column, refill, row
from deskhand.ui.kit.surfaces import Glass
from deskhand.ui.kit.texts import Field, Text, caption
from deskhand.ui.kit.value_field import with_helper
from deskhand.ui.language import tr
from deskhand.ui.look import look
from deskhand.ui.papers.page_dialogs import PageDialog, value_lines
from deskhand.ui.papers.page_picture import PagePicture
from deskhand.ui.workspace import Workspace

MOST_VALUES = 5


class QuestionCard(Glass):
    leaving = Signal()  # it has the focus, and is about to be hidden

    def __init__(
        self,
        workspace: Workspace,
        teach: Callable[[str], object] | None,
        settings: Callable[[], object] | None,
        host: QWidget | None = None,
    ) -> None:
        """Without `teach`, it shows only a job's questions. Without `host`, it opens no dialog."""
        super().__init__("solid", 16, "glow")
        self._workspace, self._teach, self._items = workspace, teach, column(margin=14, on=self)
        self._settings, self._host = settings, host
        self._shown: object = None
        self.hide()
        workspace.stirred.connect(self._follow)

    def _follow(self) -> None:
        activity, untaught = self._workspace.activities.asking, self._workspace.untaught if self._teach else ""
        if self._shown == (wanted := (activity.job, activity.question) if activity else untaught):
            return
        self._shown = wanted
        if not wanted and (focused := self.window().focusWidget()) and self.isAncestorOf(focused):
            self.leaving.emit()
        self.setVisible(bool(wanted))
        if activity and activity.question:
            self._ask(activity, activity.question)
        elif untaught:
            offer = row(None, Button(tr("Not now"), self._dismiss), Button(tr("Teach me"), self._accept, kind="teach"))
            model = tr("Check the model") if self._workspace.has_model else tr("Or connect an AI model")
            ask = Text(tr("Will you show me once how it is done?"))
            other = row(None, Button(model, self._settings, kind="bare", size=30))
            refill(self._items, [caption(tr("That is new to me")), ask, offer, other])

    def _ask(self, activity: Activity, question: QuestionEvent) -> None:
        job = activity.job
        answer, text = partial(self._workspace.answer, job, question["question"]), question["message"]
        if question["kind"] == "step":
            step = Button(tr("Do this step"), partial(answer, True), "footprints", "accent")
            buttons = row(Button(tr("Stop"), partial(answer, False)), None, step)
            rest = row(
                None,
                Button(
                    tr("Do the rest without stopping"), partial(self._go_through, job, answer), kind="bare", size=30
                ),
            )
            refill(self._items, [caption(tr("Next")), Text(text.removesuffix(" Go on?"), lines=5), buttons, rest])
            step.setFocus()  # such a step can be undone, so Enter may take it
            return
        if question["kind"] == "yes":  # the card takes no focus, so that a stray Enter approves nothing
            buttons = row(
                None, Button(tr("No"), partial(answer, False)), Button(tr("Yes"), partial(answer, True), kind="accent")
            )
            refill(
                self._items,
                [caption(tr("A question")), Text(words.plain(text), lines=7), *self._about_the_file(activity), buttons],
            )
            self.setFocus()
            return
        secret = question["kind"] == "secret"
        field = Field(tr("Your answer"), entered=lambda: answer(field.text()), secret=secret)
        buttons = row(
            None, Button(tr("Cancel"), partial(answer, "")), Button(tr("Send"), field.returnPressed.emit, kind="accent")
        )
        refill(
            self._items,
            [
                caption(tr("A question")),
                Text(tr("What is the {text}?", text=words.named(text)) if secret else text, lines=5),
                row(*with_helper(field, question.get("expects", ""))),
                buttons,
            ],
        )
        field.setFocus()

    def _about_the_file(self, activity: Activity) -> list[Item]:
        if not (page := activity.page):
            return []
        picture, lines = PagePicture(look.px(150)).show_page(page), value_lines(page)[:MOST_VALUES]
        picture.setFixedWidth(look.px(110))
        if self._host and (run := activity.about.get("run")):
            show = partial(PageDialog, self._host, self._workspace, page["file"], "/run/paper", number=run)
            lines += [None, row(Button(tr("See the page"), show, size=30), None)]
        return [row(picture, column(*lines, gap=2))]

    def _go_through(self, job: int, answer: Callable[[bool], None]) -> None:
        self._workspace.activities.all[job].goes_through = True
        answer(True)

    def _dismiss(self) -> None:
        self._workspace.untaught = ""
        self._follow()

    def _accept(self) -> None:
        sentence = self._workspace.untaught
        self._dismiss()
        if self._teach:
            self._teach(sentence)
