"""Makes the system start Deskhand when the user logs in."""

import hashlib
import os
import plistlib
import re
import subprocess
import sys
from pathlib import Path


def start_at_login(folder: Path, wanted: bool) -> None:
    """Adds or removes the login entry. Each data folder has its own entry."""
    name = f"deskhand-{hashlib.sha256(bytes(folder)).hexdigest()[:8]}"
    command = [sys.executable, "-P", "-m", "deskhand", "--home", str(folder), "--tray"]
    if sys.platform == "win32":
        import winreg

        command[0] = str(Path(sys.executable).with_name("pythonw.exe"))
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, r"Software\Microsoft\Windows\CurrentVersion\Run") as key:
            winreg.SetValueEx(key, name, 0, winreg.REG_SZ, subprocess.list2cmdline(command))
            if not wanted:
                winreg.DeleteValue(key, name)
        return
    if sys.platform == "darwin":
        file = Path.home() / f"Library/LaunchAgents/{name}.plist"
        if mac_bundle().exists():  # only what the bundle starts has its permissions
            command = ["/usr/bin/open", "-a", str(mac_bundle()), "--args", *command[4:]]
        content = plistlib.dumps({"Label": name, "ProgramArguments": command, "RunAtLoad": True})
    else:
        file = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / f"autostart/{name}.desktop"
        content = desktop_entry(command).encode()
    file.unlink(missing_ok=True)
    if wanted:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)


def mac_bundle() -> Path:
    return Path.home() / "Applications/Deskhand.app"


def desktop_entry(command: list[str]) -> str:
    return f"[Desktop Entry]\nType=Application\nName=Deskhand\nIcon=deskhand\nExec={' '.join(map(_quoted, command))}\n"


def _quoted(word: str) -> str:
    """Quotes a word for a desktop entry, which needs escaping twice: for the argument, and for the line."""
    argument = re.sub(r'["`$\\]', lambda found: "\\" + found[0], word).replace("%", "%%")
    return '"' + argument.replace("\\", "\\\\").replace("\n", "\\n") + '"'
