"""Finds the file that a request names, and moves a file that is finished with."""

import contextlib
import itertools
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from deskhand.task.errors import BadInput
from deskhand.task.text import template
from deskhand.task.text.file_endings import PAPER_ENDINGS
from deskhand.task.text.template import Values

MOST_FILES = 10_000  # in one folder
LONGEST_VALUE = 100  # characters of one value in a file's name


def located(said: str, own_folder: str, others: Sequence[Path]) -> Path | None:
    """A name without a folder is looked for where the request was made, and then in the other folders."""
    with contextlib.suppress(OSError, RuntimeError, ValueError):
        path = Path(said).expanduser()
        if path.is_absolute() or (own_folder and (path := Path(own_folder, path)).exists()):
            return path if path.exists() else None
        found = list(dict.fromkeys(one.resolve() for folder in others if (one := folder / said).exists()))
        if len(found) > 1:
            raise BadInput(f"{said} is both in {found[0].parent} and in {found[1].parent}. Give its full path.")
        return next(iter(found), None)
    return None


def papers_in(folder: Path) -> list[Path]:
    """Return its PDFs, scans, mails and letters, in the order of their names. Subfolders are left out."""
    try:
        files = [
            one
            for one in folder.iterdir()
            if one.suffix.lower() in PAPER_ENDINGS and not one.name.startswith((".", "~$"))
        ]
    except OSError as error:
        raise BadInput(f"I cannot look into {folder}: {error.strerror}. Check its name.") from error
    if len(files) > MOST_FILES:
        raise BadInput(f"{folder} has more than {MOST_FILES} files. Move some of them to another folder.")
    return sorted(
        filter(Path.is_file, files), key=lambda one: re.sub(r"\d+", lambda digits: digits[0].zfill(20), one.name)
    )


def moved(file: Path, move_to: str, values: Values) -> Path:
    """`move_to` is a template of a path or a folder, which may be relative to the file's. No file is replaced."""
    # A value comes from a screen, a file or a request, and must not be able to name another folder.
    safe = {name: re.sub(r'[\x00-\x1f/\\:*?"<>|]|^[.~]+', "_", value)[:LONGEST_VALUE] for name, value in values.items()}
    text = template.fill(move_to, safe)
    wanted = file.parent / Path(text).expanduser()
    if text.endswith(("/", "\\")) or wanted.is_dir():
        wanted /= file.name
    elif wanted.suffix.lower() != file.suffix.lower():
        wanted = wanted.with_name(wanted.name + file.suffix)
    if wanted == file:
        return file
    numbered = (wanted.with_stem(f"{wanted.stem} ({n})") for n in itertools.count(2))
    free = next(path for path in itertools.chain([wanted], numbered) if not path.exists())
    free.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.move(file, free))
