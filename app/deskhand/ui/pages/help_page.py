"""Short answers to what a new user asks."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from deskhand.ui import words
from deskhand.ui.dialogs.teach_dialog import practise
from deskhand.ui.kit.buttons import Button
from deskhand.ui.kit.rows_and_columns import fill
from deskhand.ui.kit.surfaces import boxed
from deskhand.ui.kit.texts import Text, caption, hint
from deskhand.ui.language import tr
from deskhand.ui.pages.parts import Page
from deskhand.ui.workspace import Workspace

_ANSWERS = {
    tr("How do I teach you something?"): tr(
        "Press Add app, and open the website or the program. Then press Teach me a task, say in one sentence"
        " what you will do, and do it once. Use the same names and numbers in the sentence as on the screen."
    ),
    tr("I made a mistake while teaching."): tr(
        "Mend it as you always would, and go on. Or finish, and click on the wrong step. You can change it,"
        " point at something else, show it again or delete it."
    ),
    tr("How can I be sure that you do it right?"): tr(
        "Open the task and press Try it. I then light up each thing before I touch it, and wait for you. I"
        " always ask before something that I know cannot be undone."
    ),
    tr("How do I ask you to do it?"): tr(
        "Type the sentence with the new names or numbers into the box at the bottom left. Or press the small"
        " triangle on the task."
    ),
    tr("Can you read something for me?"): tr(
        "While you teach, press Read a value and click on it. I will read it each time, and remember it."
    ),
    tr("Can you work through a whole list?"): tr(
        "Put the word every in your sentence, and show me two rows. If the list is in a spreadsheet of yours,"
        " open the task and press Choose a spreadsheet."
    ),
    tr("Can you do it by yourself each day?"): tr(
        "Open the task and press Do this regularly. The computer must be on at that time."
    ),
    tr("You stopped and asked for help."): tr(
        "I stop rather than guess. Point at the right thing, show me the step, or do it yourself and tell me."
        " I remember what you show me."
    ),
}


class HelpPage(Page):
    def __init__(self, workspace: Workspace, host: QWidget, go: Callable[[Page | None], None]) -> None:
        super().__init__(workspace, host, go, tr("Help"))
        keys = {
            tr("Ask me from anywhere"): words.keys(workspace.prefs.prompt_hotkey),
            tr("Stop me"): words.keys(workspace.settings.get("stop-hotkey", "")),
            tr("Go to the next button"): words.keys("tab"),
            tr("Leave my desktop"): words.keys("f6"),
            tr("Full screen"): words.keys("f11"),
            tr("This page"): words.keys("f1"),
        }
        lines = (boxed(Text(chord, "strong", lines=1), hint(what, 1), gap=0) for what, chord in keys.items())
        self.side.show_items([caption(tr("Keys")), *lines])
        self.main.show_items(
            boxed(Text(question, "strong"), Text(answer), gap=4) for question, answer in _ANSWERS.items()
        )
        fill(
            self.foot,
            [Button(tr("Practise in two minutes"), self._practise, "graduation-cap", "accent", size=44).wide()],
        )

    def _practise(self) -> None:
        practise(self.workspace)
        self.go(None)
