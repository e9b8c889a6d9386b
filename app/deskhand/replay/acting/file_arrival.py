"""Waits until a step's download is whole, and moves it where the user wants it."""

from pathlib import Path

from deskhand.desktop import downloads
from deskhand.papers.finding import moved
from deskhand.replay.executor import Executor
from deskhand.task.display.frame import Window
from deskhand.task.errors import Stuck
from deskhand.task.model.step_effects import Download
from deskhand.task.text import template
from deskhand.task.text.template import Values

# A file counts as whole once it has its final name, and has not changed for this long.
STEADY_SECONDS = 0.3
LOOK_EVERY = 0.1
LONGEST_DOWNLOAD = 3600


class Arrival:
    """Notes the files that are there before the step's input, so that the new one can be told from them."""

    def __init__(self, executor: Executor, window: Window) -> None:
        self._executor, self._folders = executor, downloads.folders_of(window.pid)
        self._before = downloads.files_in(self._folders)

    def wait(self, download: Download, values: Values, patience: float) -> Path:
        """A download may take longer than `patience`, as long as it keeps growing."""
        executor, last = self._executor, dict[Path, downloads.FileState]()
        started = changed_at = executor.now()
        while True:
            now = {
                file: state
                for file, state in downloads.files_in(self._folders).items()
                if self._before.get(file) != state
            }
            if now != last:
                last, changed_at = now, executor.now()
            whole = [file for file in now if not downloads.is_unfinished(file)]
            ours = [file for file in whole if _is_expected(file, download, values)]
            quiet = executor.now() - changed_at
            if len(ours) == 1 and quiet >= STEADY_SECONDS and not any(f.suffix in downloads.UNFINISHED for f in now):
                return _moved(ours[0], download, values)
            if quiet > patience or executor.now() - started > LONGEST_DOWNLOAD:
                raise Stuck(f"I did it, but {_fault(list(now), whole, ours)}. Please check.")
            executor.wait(LOOK_EVERY)
            executor.look()


def _is_expected(file: Path, download: Download, values: Values) -> bool:
    """A server's error page is often saved in place of the file, but with another ending."""
    words = template.words_of(file.name)
    named = (word for hole in template.holes_in(download.file) for word in template.words_of(hole.filled(values)))
    was_page = template.fill(download.file, values).lower().endswith((".htm", ".html"))
    return all(word in words for word in named) and (was_page or file.suffix.lower() not in (".htm", ".html"))


def _fault(new: list[Path], whole: list[Path], ours: list[Path]) -> str:
    if len(ours) > 1:
        return f"{len(ours)} files arrived, and I cannot tell which one is the download"
    if len(new) > len(whole):
        return "the download stopped before the file was whole"
    return (
        f'the file that arrived is "{whole[0].name}", which is not like the lesson\'s' if whole else "no file arrived"
    )


def _moved(file: Path, download: Download, values: Values) -> Path:
    try:
        return moved(file, download.move_to, values) if download.move_to else file
    except OSError as error:
        raise Stuck(f"The file arrived as {file}, but I could not move it: {error.strerror}.") from error
