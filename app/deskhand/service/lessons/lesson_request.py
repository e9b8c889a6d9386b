"""Records a lesson, and saves it as a new task or merges it into the task of the same name."""

import dataclasses
import re
import shutil
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import msgspec

from deskhand.desktop import programs
from deskhand.language.value_names import title_from
from deskhand.service.context import JobContext
from deskhand.service.desktops.applications import open_window
from deskhand.service.inputs.named_files import path_of
from deskhand.service.lesson_frames import LESSONS_COMPARED, frames_of
from deskhand.service.lessons.lesson_recording import Recording
from deskhand.service.lessons.lost_parts import agree_to_losses
from deskhand.service.library import text_limits
from deskhand.service.library.library import Library, check_name, how_to_resume
from deskhand.task import tree
from deskhand.task.errors import BadInput, DeskhandError, DesktopError
from deskhand.task.events import Event, Watcher
from deskhand.task.model.steps import Step
from deskhand.task.model.tasks import Launch, Task
from deskhand.task.run import OWN
from deskhand.task.text import template
from deskhand.task.text.template import slots_in, wording_of, words_of
from deskhand.task.wording import open_question
from deskhand.teaching.files.lesson_files import FileLoop, LessonFiles
from deskhand.teaching.finishing.finish import finished
from deskhand.teaching.finishing.remarks import without_remarks
from deskhand.teaching.merging.merge import Merged, Shows, merged
from deskhand.teaching.merging.second_branch import with_second_branch
from deskhand.teaching.merging.second_layout import with_second_layout
from deskhand.teaching.merging.shown_steps import shows
from deskhand.teaching.slots.sentence import Sentence
from deskhand_memory.secrets import variable_for

LONGEST_TITLE = 60


@dataclass(frozen=True)
class LessonRequest:
    name: str | None
    sentence: str
    opens: str | None = None  # a command or a web address
    folder: str = ""  # the working directory for that command
    resume: bool = False
    replace: bool = False  # replace the task of that name instead of merging into it


def teach(
    library: Library,
    request: LessonRequest,
    context: JobContext,
    note_done: Callable[[str, FileLoop], None] | None = None,
) -> str:
    """Records and saves a lesson, and returns the task's name. The default name is made from the sentence.

    `note_done` is told which rows or files the lesson itself has done.
    """
    if unnamed := request.name is None:
        name = tree.free_name("New task", library.names() + library.unfinished())
    else:
        check_name(name := request.name or "")
    text_limits.check_request(request.sentence)
    warnings = list[str]()
    context = dataclasses.replace(context, watcher=partial(_noting_warnings, context.watcher, warnings))
    sentence = Sentence(request.sentence, library.facts())
    files = LessonFiles(sentence, partial(path_of, library, context), partial(context.tell, "warning"))
    recording, watcher = Recording(library, name, sentence, context), context.watcher
    recording.launch = launch_from(request.opens, request.folder) if request.opens else None
    with context.access.occupied(watcher, context.stop, in_person=True) as desktop:
        if obstacle := desktop.obstacle():
            raise DesktopError(obstacle)
        if recording.launch and context.access.name == OWN and not request.resume:
            # On the assistant's desktop, the user has no other way to open the application.
            open_window(desktop, recording.launch.command, recording.launch.folder)
        recording.resume() if request.resume else recording.begin()
        try:
            recording.record(desktop)
        except DesktopError as error:
            kept = name in library.unfinished()
            raise DesktopError(f"{error} {how_to_resume(name)}" if kept else str(error)) from error
    unheeded = sentence.take_remarks(context.steering.spoken)
    if not (steps := recording.steps(files)):
        library.store.delete_lesson(recording.lesson)
        raise DeskhandError("I saw no clicks or keys, so nothing was saved. Do the task while I am recording.")
    taught = finished(
        name,
        sentence,
        steps,
        recording.launch or Launch(),
        recording.others,
        recording.scenes,
        partial(context.tell, "warning"),
        recording.file_sources,
    )
    taught = without_remarks(taught, sentence, unheeded)
    if context.access.name == OWN and not taught.start.command:
        context.tell("warning", "I cannot tell how to open the page that you began on, so a run needs it open.")
    if unnamed:  # only now is it known which words are values, or secrets
        taught = msgspec.structs.replace(taught, name=name_for(library, taught))
        library.store.rename_lesson(recording.lesson, taught.name)
    if question := open_question(taught):
        context.tell("warning", question)
    known = next((one.task for one in library.tasks()[0] if one.task.name == taught.name), None)
    merge = _merged(library, known, taught, recording.lesson) if known and not request.replace else None
    task = merge.task if merge else taught
    if merge and request.opens:
        task = msgspec.structs.replace(task, start=taught.start)
    if known:
        agree_to_losses(library, known, task, merge is not None, request.replace, context)
    undo = f'`deskhand undo "{task.name}"` takes this back.'
    for message in [*merge.changes, f"Merged into the task. {undo}"] if merge else ():
        context.tell("merged", message)
    if known and not (merge or request.replace):
        context.tell("warning", f"This lesson does not fit together with the task, so it replaces it. {undo}")
    names, said = merge.names if merge else {}, slots_in(taught.sentence)
    keep_secrets(
        library, task.name, {names.get(n, n): s for n, s in sentence.secrets.items() if n not in said}, watcher
    )
    library.save(task, recording.lesson, "merged with another lesson" if merge else "taught", base=known)
    if note_done and files.loop and recording.file_sources and recording.file_sources.is_a_run_for_each:
        note_done(task.name, files.loop)
    # An open question is taken from the task itself, so that it goes once it is answered.
    library.needs.keep_lesson(task.name, " ".join(dict.fromkeys(one for one in warnings if one != question)))
    return task.name


def _noting_warnings(watcher: Watcher, said: list[str], event: Event) -> None:
    if event["event"] == "warning":
        said.append(event["message"])
    watcher(event)


def keep_secrets(library: Library, task: str, secrets: Mapping[str, str], watcher: Watcher) -> None:
    for name, secret in secrets.items():
        if not (secret and library.secrets.put(task, name, secret)):
            message = f"No keyring took the {name}. Each run will ask for it, or read {variable_for(name)}."
            watcher({"event": "warning", "message": message})


def name_for(library: Library, taught: Task) -> str:
    """Names a new task. If a task has the same wording, its name is reused, so that the lesson goes to that task."""
    words = words_of(wording_of(taught.sentence))
    for saved in library.tasks()[0]:
        if any(words == words_of(wording_of(wording.sentence)) for wording in tree.wordings_of(saved.task)):
            return saved.task.name
    return tree.free_name(title_of(taught.sentence), library.names() + library.unfinished())


def title_of(sentence: str) -> str:
    """Makes a title such as "Change the city"."""
    names = slots_in(sentence)
    parts = template.fill(sentence, dict.fromkeys(names, "\0")).split("\0")
    title = textwrap.shorten(title_from(parts, names), LONGEST_TITLE, placeholder="")
    return title[:1].upper() + title[1:] or "Task"


def _merged(library: Library, known: Task, taught: Task, own_lesson: int) -> Merged | None:
    def shown_in(lessons: list[int], task: Task) -> Shows:
        examples = {slot.name: slot.example for slot in (*known.slots, *taught.slots, *task.slots)}
        return partial(_shows, library, lessons, examples)

    if known.papers or taught.papers or known.sheet or taught.sheet:
        return with_second_layout(known, taught)
    earlier = library.store.lessons(taught.name, LESSONS_COMPARED)
    merge = with_second_branch(known, taught)
    return merge or merged(known, taught, shown_in(earlier, known), shown_in([own_lesson], taught))


def _shows(library: Library, lessons: list[int], values: Mapping[str, str], step: Step) -> bool:
    return shows(step, frames_of(library, lessons), values)


def launch_from(opens: str, folder: str) -> Launch:
    if re.match(r"https?://", opens):
        return Launch(programs.opener(opens))
    try:
        command = programs.split_command(opens)
    except ValueError as error:
        raise BadInput(f"I cannot make out the command after --open: {error}.") from error
    if not command or not shutil.which(command[0]):
        raise BadInput(
            f'There is no program "{opens}". Give --open a command, or an address that starts with https://.'
        )
    return Launch(command, folder)
