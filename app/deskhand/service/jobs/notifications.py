"""Shows a message on the user's own screen, for when no window of Deskhand is there to do it."""

import contextlib
import html
import subprocess
import sys
import threading

LONGEST = 400


def notify(message: str) -> None:
    """Shows a system notification if the system can. The notice is in `deskhand list notices` either way."""
    message = message[:LONGEST].replace("\0", "")
    if sys.platform == "darwin":
        script = ("on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run")
        command = ["osascript", *(word for line in script for word in ("-e", line)), "Deskhand", message]
    else:
        # notify-send expands C escapes in the body, and the result is read as markup.
        body = html.escape(message, quote=False).replace("\\", "\\\\")
        command = ["notify-send", "--app-name=Deskhand", "--", "Deskhand", body]

    def show() -> None:
        with contextlib.suppress(OSError, subprocess.SubprocessError):
            subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=10)

    threading.Thread(target=show, name="notification", daemon=True).start()
