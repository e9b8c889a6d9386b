"""A real data folder whose jobs work on the fake desktop, so that the service's rules are tested in milliseconds."""

import contextlib

import msgspec

from deskhand.service.context import JobContext
from deskhand.service.desktops.desktop_access import DesktopAccess
from deskhand.service.jobs.dispatch import carry_out
from deskhand.service.jobs.job_requests import JobRequest
from deskhand.service.library.library import Library
from deskhand.service.runs import execution
from support.fakes.fake_desktop import FakeDesktop, teach
from support.fakes.paper import Paper, button, entry, text


def members(app):
    """A form that adds a member. It lacks its field while `app.is_down`, which it is after `app.down_after` saves."""

    def add():
        app.log.append(name := app.fields.pop("Name", ""))
        app.said, app.is_down = getattr(app, "answer", "{} was added").format(name), len(app.log) == app.down_after

    if app.is_down:
        return [text("Closed for a moment", 20, 80)]
    return [text("Name", 20, 80), entry("Name", 110, 80), button(app.label, 110, 130, add)]


class Office(DesktopAccess):
    def __init__(self, folder, monkeypatch):
        super().__init__()
        self.folder, self.library, self.asked, self.app = folder, Library(folder / "data"), [], None
        real = execution.options_for

        def options_for(*arguments):
            options = real(*arguments)
            options.clock = self.app.clock
            return options

        monkeypatch.setattr(execution, "options_for", options_for)

    @contextlib.contextmanager
    def occupied(self, watcher, stop, in_person=False, unasked=False):
        yield FakeDesktop(self.app)

    def teach_adding(self, label="Finalize"):
        """Saves the task "task", and leaves the form empty."""
        lesson, self.app = (Paper(members, label=label, is_down=False, down_after=0) for _ in range(2))
        script = ("click", lesson.middle_of("Name", -1)), ("type", "Ana Lima"), ("click", lesson.middle_of(label))
        self.library.save(teach(lesson, "Add the member Ana Lima", *script))

    def sheet(self, *names, file="members.csv"):
        (path := self.folder / file).write_text("\n".join(["name", *names]))
        return str(path)

    def context(self, answers=None):
        """`answers` are given to the questions in turn. With None, nobody is there. "stop" presses Stop."""

        def ask_yes(question):
            self.asked.append(question)
            if (answer := answers.pop(0)) == "stop":
                context.stop.set()
            return answer is True

        context = JobContext(self, ask_yes=None if answers is None else ask_yes)
        return context

    def do(self, kind, answers=None, **fields):
        fields = {"do": kind} | ({} if kind == "continue" else {"task": "task"}) | fields
        return carry_out(self.library, msgspec.convert(fields, JobRequest), self.context(answers))

    def close(self):
        self.library.close()
