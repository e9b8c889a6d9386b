"""Reads texts aloud with the system's own voice."""

import shutil
import sys

from PySide6.QtCore import QObject, QProcess

LONGEST_READ = 600
_ON_WINDOWS = (
    "Add-Type -AssemblyName System.Speech; [Console]::InputEncoding = [Text.Encoding]::UTF8;"
    " (New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak([Console]::In.ReadToEnd())"
)
# Each takes its text on standard input, so no text can pass for an option or a command.
_VOICES: dict[str, list[tuple[str, ...]]] = {
    "win32": [("powershell", "-NoProfile", "-Command", _ON_WINDOWS)],
    "darwin": [("say",)],
}
_OTHER_VOICES: list[tuple[str, ...]] = [("espeak-ng", "--stdin"), ("espeak", "--stdin")]


def voice() -> tuple[str, ...]:
    return next((one for one in _VOICES.get(sys.platform, _OTHER_VOICES) if shutil.which(one[0])), ())


class Reader(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._process = QProcess(self)

    def say(self, text: str) -> None:
        """It cuts off what was being read. An empty text only does that."""
        self._process.kill()
        self._process.waitForFinished(200)
        if text and (command := voice()):
            self._process.start(command[0], list(command[1:]))
            self._process.write(text[:LONGEST_READ].encode())
            self._process.closeWriteChannel()
