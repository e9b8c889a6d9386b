"""The card that asks the user to confirm a guess, give a value, approve a step or teach a new task."""

from collections.abc import Callable
from functools import partial

from deskhand.task.events import QuestionEvent
from deskhand.ui import words
from deskhand.ui.kit.buttons import Button
from deskhand.ui.kit.rows_and_columns import column, refill, row
from deskhand.ui.kit.surfaces import Glass
from deskhand.ui.kit.texts import Field, Text, caption
from deskhand.ui.workspace import Workspace


class QuestionCard(Glass):
    def __init__(self, workspace: Workspace, teach: Callable[[str], object], settings: Callable[[], object]) -> None:
        super().__init__("solid", 16, "glow")
        self._workspace, self._teach, self._items = workspace, teach, column(margin=14, on=self)
        self._settings = settings
        self._shown: object = None
        self.hide()
        workspace.stirred.connect(self._follow)

    def _follow(self) -> None:
        activity, untaught = self._workspace.activities.asking, self._workspace.untaught
        if self._shown == (wanted := (activity.job, activity.question) if activity else untaught):
            return
        self._shown = wanted
        self.setVisible(bool(wanted))
        if activity and activity.question:
            self._ask(activity.job, activity.question)
        elif untaught:
            offer = row(None, Button("Not now", self._dismiss), Button("Teach me", self._accept, kind="teach"))
            model = "Check the model" if self._workspace.has_model else "Or set up a model"
            ask = Text("Will you show me once how it is done?")
            other = row(None, Button(model, self._settings, kind="bare", size=30))
            refill(self._items, [caption("That is new to me"), ask, offer, other])

    def _ask(self, job: int, question: QuestionEvent) -> None:
        answer, text = partial(self._workspace.answer, job, question["question"]), question["message"]
        if question["kind"] == "yes":  # the card takes no focus, so that a stray Enter approves nothing
            buttons = row(
                None, Button("No", partial(answer, False)), Button("Yes", partial(answer, True), kind="accent")
            )
            refill(self._items, [caption("A question"), Text(text, lines=7), buttons])
            return
        secret = question["kind"] == "secret"
        field = Field("Your answer", entered=lambda: answer(field.text()), secret=secret)
        buttons = row(
            None, Button("Cancel", partial(answer, "")), Button("Send", field.returnPressed.emit, kind="accent")
        )
        refill(
            self._items,
            [
                caption("A question"),
                Text(f"What is the {words.named(text)}?" if secret else text, lines=5),
                field,
                buttons,
            ],
        )
        field.setFocus()

    def _dismiss(self) -> None:
        self._workspace.untaught = ""
        self._follow()

    def _accept(self) -> None:
        sentence = self._workspace.untaught
        self._dismiss()
        self._teach(sentence)
