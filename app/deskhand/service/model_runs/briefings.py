"""Builds a model's briefing from the memory, and decides where it may go without asking."""

import contextlib
import re
from pathlib import Path

from deskhand.agent.prompt import quoted
from deskhand.agent.safety import consequences
from deskhand.agent.safety.guard import Permissions
from deskhand.desktop.own import browser
from deskhand.desktop.protocol import Desktop
from deskhand.language.tokens import stems_of
from deskhand.service.context import JobContext
from deskhand.service.desktops import applications
from deskhand.service.library.library import Library, Memory
from deskhand.service.library.settings import shared_folder
from deskhand.service.recall.memory_search import Recaller, catch_up
from deskhand.task import tree
from deskhand.task.model.tasks import Launch, Start, Task
from deskhand.task.text import dates, template
from deskhand.task.wording import describe_block, describe_step

MOST_TASKS, MOST_LESSONS, MOST_STEPS, MOST_NOTES, MOST_APPLICATIONS, MOST_FILES = 12, 2, 15, 4, 40, 30
# The least cosine at which a memory counts as relevant. With the default model, "Order a taxi to where I work" scores
# 0.3 to 0.4 against an office's address, and unrelated requests under 0.2. A missed fact can be asked for.
BEARS_ON = 0.35


def background(library: Library, request: str, context: JobContext) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Returns the sections of the briefing, and the facts in them, keyed by subject."""
    tasks = {one.task.name: one.task for one in library.tasks()[0] if not one.task.imported}
    personal = library.memories.of_kind("fact") + library.memories.of_kind("note")
    near: list[Memory] = []
    if tasks or personal:
        catch_up(library)
        with contextlib.closing(Recaller(library, context)) as recaller:
            hits = recaller.search(request, ["task", "fact", "note"])
            near = [hit.memory for hit in hits if hit.cosine >= BEARS_ON or hit.memory.kind == "task"]
    said = stems_of(request)
    named = [one for one in personal if one.kind == "fact" and (own := stems_of(one.subject)) and own <= said]
    facts = {one.subject: one.value for one in (*named, *near) if one.kind == "fact"}
    similar = [tasks[one.subject] for one in near if one.kind == "task" and one.subject in tasks]
    known = dict.fromkeys(one.name for one in (*applications.added(library), *applications.catalogue()))
    return {
        "Today": [f"{dates.today():%A %Y-%m-%d}"],
        "About the user": [f"{subject}: {value}" for subject, value in facts.items()]
        + [one.text for one in near if one.kind == "note"][:MOST_NOTES],
        "Applications": [
            ", ".join(list(known)[:MOST_APPLICATIONS]) + ", and others" * (len(known) > MOST_APPLICATIONS)
        ],
        "Shared files": [quoted(name) for name in list(shared_files(library))[:MOST_FILES]],
        "Taught tasks": [f"{quoted(task.name)}: {template.fill(task.sentence, {})}" for task in similar[:MOST_TASKS]],
        "How the user does similar things": [_lesson(task) for task in similar[:MOST_LESSONS]],
        "Secrets": [f"{task.name}/{slot.name}" for task in tasks.values() for slot in task.slots if slot.secret],
    }, facts


def shared_files(library: Library) -> dict[str, Path]:
    """Returns the files at the top of the shared folder by their names, the newest first. A link is left out."""
    with contextlib.suppress(OSError):
        files = [one for one in shared_folder(library).iterdir() if one.is_file() and not one.is_symlink()]
        return {one.name: one for one in sorted(files, key=lambda one: -one.stat().st_mtime) if one.name[0] != "."}
    return {}


def _lesson(task: Task) -> str:
    steps = list(tree.steps_in(task.steps))[:MOST_STEPS]
    said = (describe_step(step, {}) + f" ({step.note})" * bool(step.note) for step in steps)
    rules = (describe_block(block, {}) for block in tree.tested_blocks(task))
    return f"{quoted(task.name)}, in {site_of(task.start) or task.start.place.app}: {'; '.join([*rules, *said])}"


def site_of(start: Start | Launch) -> str:
    page = browser.page_of(start.command)
    return consequences.site_of(page[-1].removeprefix("--app=")) if page else ""


def permissions_for(library: Library, request: str, desktop: Desktop, context: JobContext) -> Permissions:
    """Allows the sites, programs and files that the user named, added, taught a task in, or has open."""
    starts = [s for one in library.tasks()[0] if not one.task.imported for s in (one.task.start, *one.task.others)]
    named = [one for one in applications.catalogue() if re.search(rf"\b{re.escape(one.name)}\b", request, re.I)]
    chosen = [*named, *applications.added(library)]
    sites = consequences.sites_in(request) | set(map(site_of, starts))
    sites |= {consequences.site_of(one.command[-1].removeprefix("--app=")) for one in chosen if not one.window_class}
    windows = desktop.grab().windows
    sites |= {site_of(desktop.opened_by_user(window)) for window in windows}
    programs = {start.place.app for start in starts} | {one.window_class or one.name for one in chosen}
    files = {name.casefold() for name in shared_files(library) if _names(request, name)}
    known = sites - {""}, {name.casefold() for name in programs}, files
    permissions = Permissions(*known, context.approved, context.ask_yes)
    permissions.aside = context.steering.aside
    permissions.admit(windows)
    return permissions


def _names(request: str, file: str) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(file)}(?![\w-]|\.\w)", request, re.IGNORECASE))
