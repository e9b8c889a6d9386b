"""The assistant's pane."""

from functools import partial

from PySide6.QtWidgets import QWidget

from deskhand.ui.dialogs.applications_dialog import ApplicationsDialog
from deskhand.ui.dialogs.teach_dialog import practise
from deskhand.ui.kit.buttons import Button
from deskhand.ui.kit.dialog import confirm
from deskhand.ui.kit.rows_and_columns import column, row
from deskhand.ui.kit.surfaces import Glass
from deskhand.ui.kit.texts import Text, hint
from deskhand.ui.look import look
from deskhand.ui.panes.dock import Dock
from deskhand.ui.panes.orb import Orb
from deskhand.ui.panes.stage import Stage
from deskhand.ui.workspace import Workspace


class AssistantPane(Glass):
    def __init__(self, workspace: Workspace, host: QWidget) -> None:
        super().__init__()
        self._workspace, self._host = workspace, host
        self._orb, self._title, self._state = Orb(32), Text("", "strong", lines=1), hint("", lines=2)
        self._take = Button("Take over", lambda: workspace.take_over(not workspace.taken_over), "hand")
        self._back = Button("Work here instead", partial(workspace.work_on_my_screen, False), "app-window")
        self._stop = Button("Stop", workspace.stop, "square", "danger")
        self._pause = Button("Pause", workspace.toggle_pause, "pause")
        self._discard = Button("Discard", self._ask_to_discard, "trash-2")
        self.stage = Stage(workspace, self._add_application, partial(practise, workspace))
        self._message, self._earlier = (
            Text("", "small", lines=2),
            Button("Earlier", self._fold, "chevron-up", "bare", size=30),
        )
        self._dock, line = Dock(workspace, host, self._add_application), Glass("card", 12)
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
        )
        foot = row(line, self._dock, gap=12)
        foot.setStretch(0, 1)
        column(heading, self.stage, foot, gap=14, margin=18, on=self)
        self._message.say(
            workspace.messages[-1] if workspace.messages else "Show me a task once, and I can do it again."
        )
        workspace.said.connect(self._say)
        workspace.stirred.connect(self._follow)
        self._follow()

    def _say(self, message: str) -> None:
        self._message.say(message)

    def _add_application(self) -> None:
        ApplicationsDialog(self._host, self._workspace)

    def _fold(self) -> None:
        self._earlier.become("Earlier", "chevron-down" if self.stage.toggle_messages() else "chevron-up")

    def _ask_to_discard(self) -> None:
        words = "I will forget what you have shown me. What you did in the application stays done."
        confirm(self._host, "Discard this lesson?", words, "Discard it", partial(self._workspace.steer, "discard"))

    def _state_now(self) -> str:
        workspace, activity = self._workspace, self._workspace.activities.current
        if not workspace.link.is_up:
            return "Not connected." if workspace.trouble else "Starting."
        if activity and activity.recording:
            where = "this desktop only" if activity.is_on_own else "your screen"
            return (
                "Paused. I am not watching."
                if activity.paused
                else f"I am watching {where}. Passwords go to your keyring."
            )
        if workspace.taken_over:
            return "It is yours. Tasks wait until you hand it back."
        if workspace.mood == "needs you":
            return "I need you."
        if not activity and workspace.on_my_screen:
            return "Ready. What you ask for, I do on your screen."
        if activity and activity.sending:
            return "Working it out with the model."
        if activity:
            return "Working on your screen." if activity.is_here else "Working. You can keep using your computer."
        return (
            "Ready. Click in it to use it yourself." if workspace.desktop and workspace.desktop["windows"] else "Ready."
        )

    def _follow(self) -> None:
        workspace, lesson = self._workspace, self._workspace.activities.lesson
        self._orb.feel(workspace.mood)
        self._title.say("Teaching mode" if lesson else "Assistant’s desktop")
        self._state.say(self._state_now())
        self._take.become(
            *(("Hand back", "hand", "accent") if workspace.taken_over else ("Take over", "hand", "plain"))
        )
        self._take.setVisible(bool(workspace.desktop) and not lesson)
        self._back.setVisible(bool(workspace.desktop) and workspace.on_my_screen and not workspace.activities.all)
        self._take.setEnabled(workspace.link.is_up)
        self._stop.setVisible(not lesson)
        self._stop.setEnabled(bool(workspace.activities.all))
        self._pause.become(*(("Go on", "play") if lesson and lesson.paused else ("Pause", "pause")))
        for button in (self._pause, self._discard):
            button.setVisible(bool(lesson))

    def resizeEvent(self, _: object) -> None:
        self._dock.fit(self.width() - look.px(360))
