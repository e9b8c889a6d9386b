"""Puts the window, the tray and the hotkeys together."""

import gc
import os
import signal
import sys
from functools import partial

from PySide6.QtCore import QObject, QProcess, QTimer
from PySide6.QtWidgets import QApplication, QSystemTrayIcon
from shiboken6 import isValid

from deskhand.client import BadInput, Client
from deskhand.client.folder import data_folder
from deskhand.task.events import PointingEvent
from deskhand.ui import prefs, words
from deskhand.ui.activity import Activity
from deskhand.ui.connection import ServiceConnection
from deskhand.ui.instance import Instance
from deskhand.ui.kit.buttons import Entry
from deskhand.ui.language import tr
from deskhand.ui.look import look
from deskhand.ui.outside.lesson_bar import LessonBar
from deskhand.ui.outside.overlay import Overlay
from deskhand.ui.outside.prompt_bar import PromptBar
from deskhand.ui.outside.tray import Tray, icon_for
from deskhand.ui.panes.need_list import name_of
from deskhand.ui.voice.reading_aloud import Reader
from deskhand.ui.window import MainWindow
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

RECENT_TASKS, MOST_NEEDS = 5, 8
TRAY_SECONDS = 3  # at log-in, the tray may come a moment after us


class Shell(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.window, self._overlay = workspace, MainWindow(workspace), Overlay()
        self._bar: LessonBar | None = None
        self._prompt: PromptBar | None = None
        self._tray = Tray(self._entries, self.window.come_forward)
        self._hotkeys, self._chords = QProcess(self), ("", "")
        self._hotkeys.readyReadStandardOutput.connect(self._hear_hotkeys)
        self._style = self._style_now()
        workspace.stirred.connect(self._follow)
        workspace.pointed.connect(self._point)
        workspace.notified.connect(self._notify)
        workspace.restyled.connect(lambda: QTimer.singleShot(0, self, self._restyle))
        self._reader = Reader(self)
        workspace.spoken.connect(lambda text: self._reader.say(text * workspace.prefs.read_aloud))
        self.window.closed.connect(self._closed)

    def _style_now(self) -> tuple[object, ...]:
        mine = self._workspace.prefs
        return mine.theme, mine.text_size, mine.reduced_motion

    def _restyle(self) -> None:
        if self._style != self._style_now():
            self._style = self._style_now()
            look.wear(self._workspace.prefs)
            self.window.restyle()
        self._follow()

    def obey(self, start_as: str) -> None:
        if start_as == "prompt":
            self._open_prompt()
        elif start_as == "window" and not self._bar:
            self.window.come_forward()
        elif start_as == "tray":
            QTimer.singleShot(1000 * TRAY_SECONDS, self, self._stay_reachable)

    def _stay_reachable(self) -> None:
        if not QSystemTrayIcon.isSystemTrayAvailable() and not self.window.isVisible() and not self._bar:
            self.window.showMinimized()

    def _open_prompt(self, task: Data | None = None) -> None:
        if not (self._prompt and isValid(self._prompt)):
            self._prompt = PromptBar(self._workspace)
        self._prompt.come_forward(task)

    def _entries(self) -> list[Entry]:
        workspace = self._workspace
        recent = [task for task in workspace.tasks if "sentence" in task][:RECENT_TASKS]
        needs = [(name_of(need), partial(self.window.show_need, need)) for need in workspace.needs[:MOST_NEEDS]]
        return [
            *needs,
            *[None] * bool(needs),
            (tr("Quick prompt"), self._open_prompt),
            (tr("Teach me a task"), self.window.teach),
            (tr("Open the workspace"), self.window.come_forward),
            None,
            *((words.filled(task, {}), partial(self._run, task["task"])) for task in recent),
            None,
            (tr("Stop"), workspace.stop if workspace.activities.all else None),
            (tr("Quit (schedules go on)"), self.quit),
        ]

    def _run(self, name: str) -> None:
        task = self._workspace.task(name)
        self._open_prompt(task) if task.get("slots") else self._workspace.run(name, {})

    def _follow(self) -> None:
        workspace, lesson = self._workspace, self._workspace.activities.lesson
        self._tray.follow(
            workspace.mood, [*(task["task"] for task in workspace.tasks[:RECENT_TASKS]), *map(str, workspace.needs)]
        )
        if lesson and lesson.is_here and lesson.is_ours and not self._bar:
            self.window.hide()
            self._bar = LessonBar(workspace)
            self._bar.show()
        elif self._bar and not lesson:
            self._bar.deleteLater()
            self._bar = None
            self.window.come_forward() if not workspace.activities.all else self.window.showMinimized()
        if any(one.uses_my_screen for one in workspace.activities.all.values()):
            self._tray.put_away()  # a notification might cover a target
        chords = workspace.prefs.prompt_hotkey, workspace.settings.get("stop-hotkey", "")
        if all(chords) and chords != self._chords:
            self._chords = chords
            self._end_hotkeys()
            if QApplication.platformName() in ("xcb", "windows", "cocoa"):
                self._hotkeys.start(sys.executable, ["-P", "-m", "deskhand.desktop.hotkeys", *chords])

    def _point(self, activity: Activity, event: PointingEvent) -> None:
        if self._workspace.is_local:
            self._overlay.point(activity, event)

    def _end_hotkeys(self) -> None:
        self._hotkeys.kill()
        self._hotkeys.waitForFinished(500)

    def _hear_hotkeys(self) -> None:
        workspace = self._workspace
        for line in bytes(self._hotkeys.readAllStandardOutput().data()).decode(errors="replace").split():
            activity = workspace.activities.current
            if line.startswith("!"):
                workspace.say(
                    tr("Another program has the keys {line}. Choose others in Settings.", line=words.keys(line[1:]))
                )
            elif line == self._chords[0]:
                self._open_prompt()
            elif activity and not activity.uses_my_screen:  # on the user's screen, the job hears the keys itself
                workspace.steer("finish") if activity.recording else workspace.stop()

    def _notify(self, message: str) -> None:
        if not self.window.isActiveWindow():
            self._follow()
            self._tray.tell(message)

    def _closed(self) -> None:
        if not QSystemTrayIcon.isSystemTrayAvailable():
            self.quit()
        else:
            self._workspace.leave()

    def quit(self) -> None:
        self._end_hotkeys()
        self._reader.say("")
        self._tray.hide()
        self.window.hide()
        self._workspace.leave(QApplication.exit)
        QTimer.singleShot(2000, QApplication.exit)


def main(home: str | None, server: str | None, start_as: str) -> int:
    """`start_as` is "window", "prompt" or "tray"."""
    has_screen = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    if sys.platform.startswith("linux") and not has_screen:
        raise BadInput("There is no screen to open the workspace on. For the commands, see `deskhand --help`.")
    folder = data_folder(home)
    mine, problem = prefs.load(folder)
    client = Client(server, home=folder) if server else Client(mine.server or None, mine.token, folder, start=False)
    # The window has its own colours and font. Asking Windows for the user's would also end it under Wine.
    QApplication.setDesktopSettingsAware(sys.platform != "win32")
    app = QApplication.instance() or QApplication(["deskhand"])
    assert isinstance(app, QApplication)
    if not (instance := Instance(folder)).is_first:
        instance.hand_over(start_as)
        return 0
    app.setApplicationName("Deskhand")
    app.setDesktopFileName("deskhand")
    app.setStyle("Fusion")
    app.setQuitOnLastWindowClosed(False)
    look.wear(mine)
    app.setWindowIcon(icon_for("idle"))
    link = ServiceConnection(client)
    shell = Shell(workspace := Workspace(link, mine, folder))
    instance.listen(shell.obey)
    shell.obey(start_as)
    link.open()
    if problem:
        workspace.complain(problem)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: shell.quit())
    collector = _collecting_garbage()
    try:
        return app.exec()
    finally:
        collector.stop()
        link.close()
        instance.close()


def _collecting_garbage() -> QTimer:
    """Collects garbage on a timer, because Python would do it on any thread and widgets must be destroyed on the UI's.

    The timer also gives Python a chance to run signal handlers.
    """

    def collect() -> None:
        if due := [age for age, count in enumerate(gc.get_count()) if count > gc.get_threshold()[age]]:
            gc.collect(due[-1])

    gc.disable()
    gc.freeze()  # objects made by imports would only slow down each collection
    (timer := QTimer(interval=500)).timeout.connect(collect)
    timer.start()
    return timer
