"""Searches the memory, after bringing it up to date with the tasks and runs."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, get_args

from deskhand.language.tokens import tokens_of
from deskhand.service.context import JobContext
from deskhand.service.library import settings
from deskhand.service.library.library import Library, SavedRun
from deskhand.task.errors import Stopped
from deskhand.task.model.tasks import Task
from deskhand.task.run import UNDER_WAY
from deskhand.task.text import template
from deskhand_memory.memories import Kind, Memory
from deskhand_memory.search.embedder import Embedder, NoModel, Vectors

if TYPE_CHECKING:
    from deskhand_memory.search.recall import Recall, Recalled


class Recaller:
    """Searches the memory. The embedding process starts on first use, and outside the service `close` ends it."""

    def __init__(self, library: Library, context: JobContext, warm: Embedder | None = None) -> None:
        self._library, self._context = library, context
        self._model = settings.EMBEDDING_MODEL.of(library)
        self._embedder = warm or context.embedders.borrow(self._model)
        self._embedder.tell, self._embedder.stop = lambda message: context.tell("model", message), context.stop
        self.words_only = ""  # a message that says why there is no embedding model, once that is known

    @cached_property
    def has_model(self) -> bool:
        try:
            if self._model == "none":
                raise NoModel(f"the setting {settings.EMBEDDING_MODEL.name} is none")
            if not self._embedder.is_warm:
                self._context.tell("model", "Loading the model that compares meanings.")
            self._embedder.embed(["ready"])
        except NoModel as error:
            if self._context.stop.is_set():
                raise Stopped("You stopped it before it began.") from error
            self.words_only = f"I went by words alone, as I have no embedding model ({error})."
        return not self.words_only

    def embed(self, texts: list[str]) -> Vectors:
        return self._embedder.embed(texts)

    @cached_property
    def _recall(self) -> "Recall":
        from deskhand_memory.search.recall import Recall  # FAISS takes a while to import

        def progress(done: int, total: int) -> None:
            self._context.watcher({"event": "progress", "what": "Indexing memories", "done": done, "of": total})

        return Recall(self._library.store.db, self._embedder, progress)

    def search(self, text: str, kinds: Collection[Kind] = get_args(Kind), by_meaning: bool = True) -> "list[Recalled]":
        words = [token.text for token in tokens_of(text) if not token.is_slight]
        return self._recall.search(text, words, kinds, by_meaning and self.has_model)

    def close(self) -> None:
        self._context.embedders.give_back(self._embedder)


def catch_up(library: Library) -> None:
    """Makes memories of new tasks and runs. This happens only here, so that teaching and running never wait for it."""
    saved = {one.task.name: one for one in library.tasks()[0]}
    known = {memory.subject: memory.text for memory in library.memories.of_kind("task")}
    for name, one in saved.items():
        if known.get(name) != (text := f"{name}: {template.fill(one.task.sentence, {})}"):
            meaning = f"Task: {_said(one.task, {slot.name: slot.example for slot in one.task.slots})}"
            library.memories.replace("task", name, [Memory("task", name, "", text, one.saved, name, None, meaning)])
    runs = [
        run
        for run in map(library.saved_run, library.store.runs_to_remember())
        if run.run.status not in ("queued", *UNDER_WAY)
    ]
    said = {
        one.id: one.run.request or _said(saved[one.run.task].task, one.run.values)
        for one in runs
        if one.run.request or one.run.task in saved
    }
    if said:
        library.memories.add_for_runs({one.id: list(_memories_of(one, said[one.id])) for one in runs if one.id in said})


def _said(task: Task, values: dict[str, str]) -> str:
    return template.fill(task.sentence, values)


def _memories_of(saved: SavedRun, said: str) -> Iterator[Memory]:
    run, when = saved.run, saved.started
    if run.status == "skipped":
        return
    yield Memory("run", run.task, run.status, f"{said}: {run.status}", when, run.task, saved.id, f"Run: {said}")
    # A table's rows share one meaning, so that a long one costs no more to index. Their words tell them apart.
    for row in run.table or () if run.loops else ():
        labels, text = " ".join(row).replace("_", " "), ", ".join(f"{n.replace('_', ' ')}: {v}" for n, v in row.items())
        yield Memory("row", labels, text, f"{text} ({said})", when, run.task, saved.id, f"{labels}: {said}")
    for name, value in run.series.items():
        label = name.replace("_", " ")
        yield Memory("reading", name, value, f"{label}: {value} ({said})", when, run.task, saved.id, f"{label}: {said}")
