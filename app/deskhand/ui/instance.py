"""There is one window for each data folder. A second launch tells the first what to show."""

import hashlib
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QLockFile
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from deskhand.client import BadInput


class Instance:
    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            advice = "Name another in DESKHAND_HOME."
            raise BadInput(f"I cannot use the data folder {folder}: {error.strerror}. {advice}") from error
        self._name = f"deskhand-{hashlib.sha256(bytes(folder.resolve())).hexdigest()[:16]}"
        self._lock, self._listener = QLockFile(str(folder / "window.lock")), QLocalServer()
        self._lock.setStaleLockTime(0)  # the lock is stale only once its process has ended
        self.is_first = self._lock.tryLock(0)

    def listen(self, obey: Callable[[str], None]) -> None:
        def welcome() -> None:
            socket = self._listener.nextPendingConnection()
            socket.readyRead.connect(lambda: obey(bytes(socket.read(16).data()).decode(errors="replace")))
            socket.disconnected.connect(socket.deleteLater)

        QLocalServer.removeServer(self._name)  # remove the socket that a crash may have left
        self._listener.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._listener.newConnection.connect(welcome)
        self._listener.listen(self._name)

    def hand_over(self, start_as: str) -> None:
        for _ in range(50):  # the first instance may still be starting
            (socket := QLocalSocket()).connectToServer(self._name)
            if socket.waitForConnected(100):
                socket.write(start_as.encode())
                socket.waitForBytesWritten(1000)
                return
            time.sleep(0.1)
        raise BadInput("A window for this data folder is open, but does not answer. End it, and try again.")

    def close(self) -> None:
        self._listener.close()
        self._lock.unlock()
