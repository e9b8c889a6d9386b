"""Adds the replies that released.json lacks, and never changes one that it has.

To record more, add requests at the end of a scenario in scenarios.py, or add a scenario. Then run this with the
release that is to be held to its replies, and read the new lines of released.json before you commit them:

    PYTHONPATH=RELEASE/app:RELEASE/memory:RELEASE/resources python tests/contract/record.py

RELEASE is the full path of a checkout. Without PYTHONPATH, the installed code is recorded. Nothing is written if that
code breaks a recorded reply. rule.py says which values are compared by their type only.
"""

import json
import os
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

RELEASED = Path(__file__).with_name("released.json")


def present_replies():
    """Plays all scenarios in one process that has no screen, no programs, no keyring and none of the user's files."""
    with tempfile.TemporaryDirectory() as folder:
        (applications := Path(folder, "share/applications")).mkdir(parents=True)
        entry = f"[Desktop Entry]\nType=Application\nName=Notes\nExec={sys.executable}\n"
        (applications / "notes.desktop").write_text(entry)
        paths = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
        env = {
            "PYTHONPATH": os.pathsep.join(str(Path(path).absolute()) for path in paths),
            "PATH": str(Path(folder, "no-programs")),
            "HOME": folder,
            "XDG_DATA_DIRS": str(applications.parent),
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            "PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring",
            "HF_HUB_OFFLINE": "1",
        }
        command = [sys.executable, __file__, "--play", folder]
        subprocess.run(command, env=env, stdin=subprocess.DEVNULL, check=True, timeout=300)
        return json.loads(Path(folder, "replies.json").read_text())


def _play(folder):
    from scenarios import SCENARIOS
    from surface import Surface

    played = {}
    for name, scenario in SCENARIOS.items():
        surface, fault = Surface(folder / name), ""
        try:
            scenario(surface)
        except Exception:
            fault = traceback.format_exc()
        played[name] = {"replies": surface.replies, "fault": fault}
    (folder / "replies.json").write_text(json.dumps(played))


def _record():
    from rule import breaches, masked

    released, added = json.loads(RELEASED.read_text()) if RELEASED.exists() else {}, 0
    for name, played in present_replies().items():
        if played["fault"]:
            sys.exit(f"Nothing was recorded, as the scenario {name} broke off.\n{played['fault']}")
        recorded = released.setdefault(name, {})
        for request, reply in played["replies"].items():
            if request not in recorded:
                recorded[request], added = masked(reply), added + 1
            elif breach := next(breaches(recorded[request], reply), None):
                sys.exit(f"Nothing was recorded, as a recorded reply is broken. {name}: {request}: {breach}")
    # Each reply has one line, so that a diff shows which were added.
    blocks = (
        f"{json.dumps(name)}: {{\n" + ",\n".join(f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in replies.items())
        for name, replies in released.items()
    )
    RELEASED.write_text("{\n" + "\n},\n".join(blocks) + "\n}\n}\n")
    print(f"Added {added} replies.")


if __name__ == "__main__":
    _play(Path(sys.argv[2])) if sys.argv[1:2] == ["--play"] else _record()
