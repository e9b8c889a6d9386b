"""What a model's run gets from the library: applications, secrets, taught tasks, notes, and the user's answers."""

import dataclasses
import time
from pathlib import Path

from deskhand.agent.limits import Budget
from deskhand.agent.reply import Mistake
from deskhand.agent.safety import consequences
from deskhand.agent.safety.guard import Guard, NotAllowed
from deskhand.agent.toolbox import Openable, TaskDone
from deskhand.desktop import programs
from deskhand.desktop.own import browser
from deskhand.desktop.protocol import Desktop
from deskhand.service.context import JobContext
from deskhand.service.desktops import applications
from deskhand.service.library import slot_values
from deskhand.service.library.library import Library
from deskhand.service.model_runs.briefings import MOST_NOTES, shared_files, site_of
from deskhand.service.runs import approval, execution, run_records, secret_lookup
from deskhand.task import tree
from deskhand.task.display.frame import Window
from deskhand.task.errors import BadInput, Stopped, Stuck
from deskhand.task.model.step_parts import slots_of
from deskhand.task.model.steps import Typing
from deskhand.task.model.tasks import Launch, Start
from deskhand.task.plan import plan
from deskhand.task.run import Run
from deskhand.task.step_risk import changes_data, task_changes_data
from deskhand.task.text import template
from deskhand_memory.database import now
from deskhand_memory.memories import Memory
from deskhand_memory.secrets import variable_for
from deskhand_resources import vocabulary


class LibraryToolbox:
    def __init__(self, library: Library, desktop: Desktop, context: JobContext, budget: Budget) -> None:
        self._library, self._desktop, self._context, self._budget = library, desktop, context, budget
        self.said_secrets: dict[str, str] = {}  # secrets from the request, keyed by the model's name for each
        self._site = ""  # the site that was opened last

    def shared_file(self, name: str, guard: Guard) -> Path:
        if name not in (files := shared_files(self._library)):
            raise Mistake("There is no shared file of that name.")
        guard.show_file(name)
        return files[name]

    def opening(self, what: str, guard: Guard) -> Openable:
        try:
            if what in shared_files(self._library):
                return Openable(what, Launch(applications.command_for(self.shared_file(what, guard))))
            found = applications.find(self._library, what)
        except BadInput as error:
            raise Mistake(str(error)) from error
        if found.window_class:
            self._site = ""
            return Openable(found.name, Launch(found.command), window_class=found.window_class)
        address = found.command[-1].removeprefix("--app=")
        self._site = consequences.site_of(address)
        own = self._desktop.opens_afresh(found.command)
        return Openable(found.name, Launch(found.command if own else programs.opener(address)), self._site, found.name)

    def secret(self, name: str, window: Window, guard: Guard) -> str:
        if name in self.said_secrets:
            guard.step(f'Type the password from your request into "{window.title}"', at_stake=True)
            return self.said_secrets[name]
        task_name, _, slot = name.rpartition("/")
        task = next((one.task for one in self._library.tasks()[0] if one.task.name == task_name), None)
        steps = tree.steps_in(task.steps, ways=True) if task and not task.imported else ()
        places = [step.place for step in steps if isinstance(step, Typing) and step.secret and slot in slots_of(step)]
        if not task or not places:
            raise Mistake("There is no secret of that name.")
        if all(place.app != window.app for place in places):
            raise NotAllowed(f"The model wanted the secret {name} typed into {window.app}, which it was not saved for.")
        if vocabulary("browsers").search(window.app):
            own = [other for other in task.others if any(map(other.is_for, places))] or [task.start]
            self._check_site(name, window, own)
        if secret := self._context.secrets.get(variable_for(slot)) or self._library.secrets.get(task_name, slot):
            return secret
        raise Stuck(f"The secret {name} is not in the keyring. Keep it in Settings, or put it in {variable_for(slot)}.")

    def known_secrets(self) -> set[str]:
        slots = [
            (one.task.name, slot.name) for one in self._library.tasks()[0] for slot in one.task.slots if slot.secret
        ]
        kept = (self._library.secrets.stored(task, slot) for task, slot in slots)
        return set(filter(None, (*self._context.secrets.values(), *kept)))

    def _check_site(self, name: str, window: Window, starts: list[Start]) -> None:
        """Refuses unless the window shows a site that the secret was saved for.

        Neither the program nor the title can tell: all sites share one browser, and a page can take any title.
        """
        command = self._desktop.origin(window, time.monotonic()).command
        page = browser.page_of(command) if self._desktop.opens_afresh(command) else None
        if not page:
            raise NotAllowed(f"I cannot tell which site this window shows, so I did not type the secret {name}.")
        site = consequences.site_of(page[-1].removeprefix("--app="))
        if not site or site not in map(site_of, starts):
            raise NotAllowed(
                f"The model wanted the secret {name} typed at {site or 'another page'}, which it was not saved for."
            )

    def run_task(self, name: str, given: dict[str, str], guard: Guard) -> TaskDone:
        """Runs a taught task for the model, as a separate run with its own record."""
        library, result = self._library, Run(name, {}, zone=self._context.zone)
        context = dataclasses.replace(self._context.quietly(), approved=True)
        try:
            saved = library.task(name)
            result.values, _ = slot_values.completed(saved.task, given, {})
            planned = plan(saved.task, result.values)
        except BadInput as error:
            raise Mistake(str(error)) from error
        if saved.task.imported or any(slot.secret and slot.name in given for slot in saved.task.slots):
            raise Mistake("That task cannot be run so.")
        deed = f'Run the task "{template.fill(saved.task.sentence, result.values)}"'
        if step := approval.first_commit([planned]):
            deed += f', with its step "{step}"'
        is_first = bool(approval.first_run_doubt(library, saved, planned))
        guard.step(deed, at_stake=is_first or task_changes_data(saved.task) or any(map(changes_data, planned.steps)))
        try:
            secrets = secret_lookup.secrets_for(library, [planned], {}, context)
        except BadInput as error:
            raise Stuck(str(error)) from error
        execution.prepare(library, saved.task)
        run_id = run_records.begin(library, saved, result, dataclasses.replace(context, watcher=lambda event: None))
        execution.perform(library, planned, result, run_id, secrets, self._desktop, context)
        if result.status != "done":
            raise (Stopped if result.status == "stopped" else Stuck)(f'In the task "{name}": {result.message}')
        guard.permissions.admit([self._desktop.grab().active])
        done = [planned.steps[planned.index[path]] for path in dict.fromkeys(step.path for step in result.steps)]
        return TaskDone(saved.task, done, planned.values | result.outputs, result.outputs, secrets)

    def _name_of(self, window: Window) -> str:
        return (self._site or window.title) if vocabulary("browsers").search(window.app) else Path(window.app).name

    def remember(self, note: str, window: Window) -> None:
        """Stores what the model learnt as a note. It is never a fact, because facts fill the slots of taught tasks."""
        text = f"In {name}: {note}" if (name := self._name_of(window)) else note
        self._library.memories.replace("note", text.casefold(), [Memory("note", text.casefold(), "", text, now())])

    def notes_on(self, window: Window) -> list[str]:
        name = self._name_of(window).casefold()
        notes = self._library.memories.of_kind("note") if name else []
        # A page chooses its own title, and must not be able to fish for notes with it.
        by_title = name == window.title.casefold() != window.app.casefold()
        found = (note for note in notes if (f"in {name}: " if by_title else name) in note.subject)
        return [note.text for note in found][-MOST_NOTES:]

    def ask(self, question: str) -> str:
        with self._budget.paused():
            answer = self._context.ask_value(f"The model asks: {question}") if self._context.ask_value else ""
        if self._context.stop.is_set():
            raise Stopped("You stopped the run.")
        if not answer:
            raise Stuck(f"The model needs to know: {question} Ask again, with that in your request.")
        return answer
