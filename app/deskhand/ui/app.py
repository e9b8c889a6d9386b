"""Puts the window, the tray and the hotkeys together. There is one of them for each data folder."""

import gc
import hashlib
import os
import signal
import sys
import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QProcess, QTimer
from PySide6.QtNetwork import QLocalServer, QLocalSocket
from PySide6.QtWidgets import QApplication, QSystemTrayIcon
from shiboken6 import isValid

from deskhand.client import BadInput, Client
from deskhand.client.folder import data_folder
from deskhand.ui import prefs, words
from deskhand.ui.activity import Activity
from deskhand.ui.kit.buttons import Entry
from deskhand.ui.link import Link
from deskhand.ui.look import look
from deskhand.ui.outside.lesson_bar import LessonBar
from deskhand.ui.outside.overlay import Overlay
from deskhand.ui.outside.prompt_bar import PromptBar
from deskhand.ui.outside.tray import Tray, icon_for
from deskhand.ui.window import Window
from deskhand.ui.words import Data
from deskhand.ui.workspace import Workspace

RECENT_TASKS = 5


class Shell(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.window, self._overlay = workspace, Window(workspace), Overlay()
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

    def obey(self, wish: str) -> None:
        if wish == "prompt":
            self._open_prompt()
        elif wish == "window" and not self._bar:
            self.window.come_forward()

    def _open_prompt(self, task: Data | None = None) -> None:
        if not (self._prompt and isValid(self._prompt)):
            self._prompt = PromptBar(self._workspace)
        self._prompt.come_forward(task)

    def _entries(self) -> list[Entry]:
        workspace = self._workspace
        recent = [task for task in workspace.tasks if "sentence" in task][:RECENT_TASKS]
        return [
            ("Quick prompt", self._open_prompt),
            ("Teach me a task", self.window.teach),
            ("Open the workspace", self.window.come_forward),
            None,
            *((words.filled(task, {}), partial(self._run, task["task"])) for task in recent),
            None,
            ("Stop", workspace.stop if workspace.activities.all else None),
            ("Quit (schedules go on)", self.quit),
        ]

    def _run(self, name: str) -> None:
        task = self._workspace.task(name)
        self._open_prompt(task) if task.get("slots") else self._workspace.run(name, {})

    def _follow(self) -> None:
        workspace, lesson = self._workspace, self._workspace.activities.lesson
        self._tray.follow(workspace.mood, [task["task"] for task in workspace.tasks[:RECENT_TASKS]])
        if lesson and lesson.is_here and lesson.is_ours and not self._bar:
            self.window.hide()
            self._bar = LessonBar(workspace)
            self._bar.show()
        elif self._bar and not lesson:
            self._bar.deleteLater()
            self._bar = None
            self.window.come_forward() if not workspace.activities.all else self.window.showMinimized()
        if any(one.is_here and (one.plan or one.recording) for one in workspace.activities.all.values()):
            self._tray.put_away()  # it might cover a target
        if self._chords != (
            chords := (workspace.prefs.prompt_hotkey, workspace.settings.get("stop-hotkey", ""))
        ) and all(chords):
            self._chords = chords
            self._end_hotkeys()
            if QApplication.platformName() in ("xcb", "windows", "cocoa"):
                self._hotkeys.start(sys.executable, ["-P", "-m", "deskhand.desktop.hotkeys", *chords])

    def _point(self, activity: Activity, event: Data) -> None:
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
                workspace.say(f"Another program has the keys {words.keys(line[1:])}. Choose others in Settings.")
            elif line == self._chords[0]:
                self._open_prompt()
            elif activity and not (
                activity.is_here and (activity.plan or activity.recording)
            ):  # those hear it themselves
                workspace.steer("finish") if activity.recording else workspace.stop()

    def _notify(self, message: str) -> None:
        if not self.window.isActiveWindow():
            self._tray.follow(self._workspace.mood)
            self._tray.tell(message)

    def _closed(self) -> None:
        if not QSystemTrayIcon.isSystemTrayAvailable():
            self.quit()
        else:
            self._workspace.leave()

    def quit(self) -> None:
        self._end_hotkeys()
        self._tray.hide()
        self.window.hide()
        self._workspace.leave(QApplication.exit)
        QTimer.singleShot(2000, QApplication.exit)


def main(home: str | None, server: str | None, wish: str) -> int:
    """`wish` is "window", "prompt" or "tray". A second launch hands it to the first."""
    if sys.platform.startswith("linux") and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise BadInput("There is no screen to open the workspace on. For the commands, see `deskhand --help`.")
    folder = data_folder(home)
    mine, problem = prefs.load(folder)
    client = Client(server, home=folder) if server else Client(mine.server or None, mine.token, folder, start=False)
    app = QApplication.instance() or QApplication(["deskhand"])
    assert isinstance(app, QApplication)
    lock, name = _lock(folder), _socket_name(folder)
    if not lock.tryLock(0):
        return _hand_over(name, wish)
    app.setApplicationName("Deskhand")
    app.setStyle("Fusion")
    app.setQuitOnLastWindowClosed(False)
    look.wear(mine)
    app.setWindowIcon(icon_for("idle"))
    link = Link(client)
    shell = Shell(workspace := Workspace(link, mine, folder))
    listener = _listening(name, shell)
    shell.obey(wish)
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
        listener.close()
        lock.unlock()


def _collecting_garbage() -> QTimer:
    """Python would on any thread, and a widget must end on the UI's. The tick also lets signals in."""

    def collect() -> None:
        if due := [age for age, count in enumerate(gc.get_count()) if count > gc.get_threshold()[age]]:
            gc.collect(due[-1])

    gc.disable()
    gc.freeze()  # what the imports made would only slow each collection
    (timer := QTimer(interval=500)).timeout.connect(collect)
    timer.start()
    return timer


def _lock(folder: Path) -> QLockFile:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(
            f"I cannot use the data folder {folder}: {error.strerror}. Name another in DESKHAND_HOME."
        ) from error
    (lock := QLockFile(str(folder / "window.lock"))).setStaleLockTime(0)
    return lock


def _socket_name(folder: Path) -> str:
    return f"deskhand-{hashlib.sha256(bytes(folder.resolve())).hexdigest()[:16]}"


def _listening(name: str, shell: Shell) -> QLocalServer:
    def welcome() -> None:
        socket = listener.nextPendingConnection()
        socket.readyRead.connect(lambda: shell.obey(bytes(socket.read(16).data()).decode(errors="replace")))
        socket.disconnected.connect(socket.deleteLater)

    QLocalServer.removeServer(name)  # what a crash left
    (listener := QLocalServer()).setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
    listener.newConnection.connect(welcome)
    listener.listen(name)
    return listener


def _hand_over(name: str, wish: str) -> int:
    for _ in range(50):  # the first may be just starting
        (socket := QLocalSocket()).connectToServer(name)
        if socket.waitForConnected(100):
            socket.write(wish.encode())
            socket.waitForBytesWritten(1000)
            return 0
        time.sleep(0.1)
    raise BadInput("A window for this data folder is open, but does not answer. End it, and try again.")
