"""The assistant's pane."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from deskhand.ui.assistant.desktop_bar import DesktopBar
from deskhand.ui.assistant.dock import Dock
from deskhand.ui.assistant.files_dialog import send_file
from deskhand.ui.assistant.stage import Stage
from deskhand.ui.dialogs.applications_dialog import ApplicationsDialog
from deskhand.ui.dialogs.server_dialog import ServerDialog
from deskhand.ui.dialogs.teach_dialog import practise
from deskhand.ui.kit.buttons import Button
from deskhand.ui.kit.dialog import confirm
from deskhand.ui.kit.orb import Orb
from deskhand.ui.kit.rows_and_columns import column, row
from deskhand.ui.kit.surfaces import Glass
from deskhand.ui.kit.texts import Text, hint
from deskhand.ui.language import tr
from deskhand.ui.look import look
from deskhand.ui.workspace import Workspace


class AssistantPane(Glass):
    def __init__(self, workspace: Workspace, host: QWidget, enlarge: Callable[[str], None]) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self._workspace, self._host = workspace, host
        self._orb, self._title, self._state = Orb(32), Text("", "strong", lines=1), hint("", lines=2)
        self._take = Button(tr("Take over"), lambda: workspace.take_over(not workspace.taken_over), "hand")
        self._back = Button(tr("Work here instead"), partial(workspace.work_on_my_screen, False), "app-window")
        self._stop = Button(tr("Stop"), workspace.stop, "square", "danger")
        self._pause = Button(tr("Pause"), workspace.toggle_pause, "pause")
        self._discard = Button(tr("Discard"), self._ask_to_discard, "trash-2")
        self._finish = Button(tr("Finish"), partial(workspace.steer, "finish"), kind="teach")
        self._finish.hide()
        self.stage = Stage(
            workspace, self._add_application, partial(practise, workspace), lambda: ServerDialog(host, workspace)
        )
        self._message, self._earlier = (
            Text("", "small", lines=2),
            Button(tr("Earlier"), self._fold, "chevron-up", "bare", size=30),
        )
        self._dock, line = Dock(workspace, self._add_application), Glass("card", 12)
        line.setFixedHeight(look.px(48))
        row(self._message, self._earlier, on=line).setContentsMargins(14, 0, 6, 0)
        heading = row(
            self._orb,
            2,
            column(self._title, self._state, gap=0),
            self._back,
            self._take,
            self._stop,
            self._pause,
            self._discard,
            self._finish,
        )
        self._foot = QWidget()
        row(line, self._dock, gap=12, on=self._foot).setStretch(0, 1)
        column(heading, DesktopBar(workspace, host, enlarge), self.stage, self._foot, gap=10, margin=18, on=self)
        self._message.say(tr("Show me a task once, and I can do it again."))
        workspace.said.connect(self._say)
        workspace.stirred.connect(self._follow)
        self._follow()

    def give_room(self, is_enlarged: bool) -> None:
        """An enlarged desktop hides the side pane, so a lesson needs its Finish button here."""
        self._foot.setVisible(not is_enlarged)
        self._finish.setVisible(is_enlarged and bool(self._workspace.activities.lesson))

    def _say(self, message: str) -> None:
        self._message.say(message)

    def _add_application(self) -> None:
        ApplicationsDialog(self._host, self._workspace)

    def _fold(self) -> None:
        self._earlier.become(tr("Earlier"), "chevron-down" if self.stage.toggle_messages() else "chevron-up")

    def _ask_to_discard(self) -> None:
        words = tr("I will forget what you have shown me. What you did in the application stays done.")
        confirm(
            self._host, tr("Discard this lesson?"), words, tr("Discard it"), partial(self._workspace.steer, "discard")
        )

    def _state_now(self) -> str:
        workspace, activity = self._workspace, self._workspace.activities.current
        if not workspace.link.is_up:
            return tr("Not connected.") if workspace.trouble else tr("Starting.")
        if activity and activity.recording:
            watching = (
                tr("I am watching this desktop only.") if activity.is_on_own else tr("I am watching your screen.")
            )
            return (
                tr("Paused. I am not watching.")
                if activity.paused
                else watching + " " + tr("Passwords are locked away.")
            )
        if workspace.taken_over:
            return tr("It is yours. Tasks wait until you hand it back.")
        if workspace.mood == "needs you":
            return tr("I need you.")
        if not activity and workspace.on_my_screen:
            return tr("Ready. What you ask for, I do on your screen.")
        if activity and activity.sending:
            return tr("Working it out with the model.")
        if activity:
            return (
                tr("Working on your screen.") if activity.is_here else tr("Working. You can keep using your computer.")
            )
        return (
            tr("Ready. Click in it to use it yourself.")
            if workspace.desktop and workspace.desktop["windows"]
            else tr("Ready.")
        )

    def _follow(self) -> None:
        workspace, lesson = self._workspace, self._workspace.activities.lesson
        self._orb.feel(workspace.mood)
        self._title.say(tr("Teaching mode") if lesson else tr("Assistant’s desktop"))
        self._state.say(self._state_now())
        self._take.become(
            *((tr("Hand back"), "hand", "accent") if workspace.taken_over else (tr("Take over"), "hand", "plain"))
        )
        self._take.setVisible(bool(workspace.desktop) and not lesson)
        self._back.setVisible(bool(workspace.desktop) and workspace.on_my_screen and not workspace.activities.all)
        self._take.setEnabled(workspace.link.is_up)
        self._stop.setVisible(not lesson)
        self._stop.setEnabled(bool(workspace.activities.all))
        self._pause.become(*((tr("Go on"), "play") if lesson and lesson.paused else (tr("Pause"), "pause")))
        for button in (self._pause, self._discard):
            button.setVisible(bool(lesson))

    def resizeEvent(self, _: object) -> None:
        self._dock.fit(self.width() - look.px(360))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self._workspace.desktop and any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        for url in (url for url in event.mimeData().urls() if url.isLocalFile()):
            send_file(self._workspace, Path(url.toLocalFile()))
