"""The data folder, and the files in it by which a service is found."""

import os
from pathlib import Path

import platformdirs

LOCK, ADDRESS, TOKEN, LOG = "service.lock", "service.json", "token", "service.log"


def data_folder(chosen: Path | str | None = None) -> Path:
    folder = chosen or os.environ.get("DESKHAND_HOME") or platformdirs.user_data_dir("deskhand", False)
    return Path(folder).expanduser().absolute()
