"""Adds the command, the icon and the embedding model to the files of the Windows installer: finish_files.py FOLDER"""

import contextlib
import io
import shutil
import sys
import zipfile
from importlib import resources
from pathlib import Path

from PIL import Image

from deskhand.cli.installing import MARK
from deskhand.service.library.settings import EMBEDDING_MODEL
from deskhand_memory.search.embedder import Embedder
from deskhand_memory.search.exported_model import folder_for
from deskhand_resources import path_of

MAIN = "import sys\nfrom deskhand.cli.main import main\nsys.exit(main())\n"


def command() -> bytes:
    """Make the kind of launcher that pip makes, but with a path to Python that holds wherever it is installed."""
    with zipfile.ZipFile(script := io.BytesIO(), "w") as archive:
        archive.writestr("__main__.py", MAIN)
    launcher = resources.files("distlib").joinpath("t64.exe").read_bytes()
    return launcher + b"#!<launcher_dir>\\..\\python.exe\r\n" + script.getvalue()


def main(folder: Path) -> None:
    (folder / "Scripts").mkdir(exist_ok=True)
    (folder / "Scripts/deskhand.exe").write_bytes(command())
    Image.open(path_of("deskhand.png")).save(folder / "deskhand.ico")
    (folder / MARK).touch()
    # With this file, Python ignores PYTHONHOME, PYTHONPATH and the packages of any other Python that the user has.
    (library,) = folder.glob("python3?*.dll")
    library.with_suffix("._pth").write_text("Lib\nDLLs\n.\nLib\\site-packages\nimport site\n")
    with contextlib.closing(Embedder(EMBEDDING_MODEL.default)) as embedder:
        embedder.embed(["ready"])
    exported = folder_for(EMBEDDING_MODEL.default)
    shutil.copytree(exported, folder / "models" / exported.name)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
