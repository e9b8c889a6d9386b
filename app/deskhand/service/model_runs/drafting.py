"""Makes a task of a model's run, and holds it against the run. One that would only repeat the answer is not kept."""

import contextlib
from dataclasses import dataclass, field
from functools import partial

from deskhand.agent.learning import accounts, unexplained
from deskhand.agent.learning.generalising import settled, with_answers
from deskhand.agent.learning.model_lesson import ModelLesson, lesson_of
from deskhand.agent.loop import Agent
from deskhand.agent.reply import TaskAccount, pairs_in
from deskhand.language.spans import occurrences
from deskhand.replay.interpreter import Options, replay
from deskhand.service.context import JobContext
from deskhand.service.inputs.named_files import path_of
from deskhand.service.library import settings
from deskhand.service.library.library import Library
from deskhand.service.model_runs import drafts
from deskhand.task import step_risk, tree
from deskhand.task.errors import BadInput, DesktopError, Stuck
from deskhand.task.model.steps import Enter, Type
from deskhand.task.model.tasks import Each, Loop, Task
from deskhand.task.plan import plan
from deskhand.task.run import Run
from deskhand.task.text import template
from deskhand.task.validation import check
from deskhand.task.wording import open_question
from deskhand.teaching.files.lesson_files import LessonFiles
from deskhand.teaching.finishing.finish import finished
from deskhand.teaching.slots.sentence import Sentence
from deskhand.values.deriving import results_from

TRIAL_PATIENCE = 5.0


@dataclass
class _Candidate:
    task: Task
    sentence: Sentence
    lesson: ModelLesson
    account: TaskAccount
    faults: list[str] = field(default_factory=list)

    @property
    def objections(self) -> list[str]:
        """An open question is no fault, as the task does not run until it is answered. The model may settle it."""
        return self.faults + list(filter(None, [open_question(self.task)]))


def draft_of(
    library: Library, request: str, run: Run, number: int, agent: Agent, context: JobContext
) -> drafts.Draft | None:
    """Returns None if the run cannot become a task. If its steps could be repeated, its message then says why."""
    try:
        best = _Drafter(library, request, agent, context).best()
    except DesktopError:
        return None
    if best and best.faults:
        run.message += (
            f" I do not keep this as a task, as it could go wrong on another day. {agent.shown(best.faults[0])}"
        )
        library.update_run(number, run)
    if not best or best.faults:
        return None
    for doubt in best.lesson.doubts:
        context.tell("warning", doubt)
    return drafts.store(library, number, best.task, best.sentence, best.lesson, agent.log.secrets)


class _Drafter:
    def __init__(self, library: Library, request: str, agent: Agent, context: JobContext) -> None:
        self._library, self._request, self._agent, self._context = library, request, agent, context
        self._facts = library.facts()
        self._said = " ".join([Sentence(request, self._facts).text, request, *agent.log.answers.values()])

    def best(self) -> _Candidate | None:
        best = self._by(self._agent.account)
        if best and best.objections and not best.account.judged:
            again = (account := self._agent.reconsider(best.objections)) and self._by(account)
            best = min(best, again or best, key=_badness)
        if best and not best.faults:
            best.faults = self._try_out(best)
        return best

    def _by(self, account: TaskAccount) -> _Candidate | None:
        """The user's own words come first. The model's rule is for a request whose choices they do not explain."""
        own = self._learnt("", account)
        if own and own.objections and account.only and not own.sentence.announced_secrets:
            return min(self._learnt(accounts.sentence_for(account), account) or own, own, key=_badness)
        return own

    def _learnt(self, rule: str, account: TaskAccount) -> _Candidate | None:
        log = self._agent.log
        sentence = Sentence(with_answers(rule or self._request, log.answers), self._facts)
        files = LessonFiles(sentence, partial(path_of, self._library, self._context))
        lesson = lesson_of(log, sentence, self._agent.executor.desktop.origin, account.start, files)
        if not lesson.steps:
            return None
        (_, first), *others = lesson.launches.items()
        warn = lesson.doubts.append
        task, remarks = settled(
            finished("", sentence, lesson.steps, first, dict(others), lesson.scenes, warn, lesson.file_sources)
        )
        lesson.doubts += remarks
        found = _Candidate(task, sentence, lesson, account)
        found.faults += [f"It rests on a judgement: {account.judged}"] * bool(account.judged)
        try:
            if rule:
                listed = unexplained.listed_texts(lesson.scenes)
                task = accounts.in_the_users_words(task, self._request, self._facts, listed)
            task = accounts.with_formulas(task, account.formulas, account.slots, log.readings, sentence.values)
            found.faults += unexplained.unexplained_choices(task, lesson.scenes, self._said, account)
            if self._agent.guard.has_doubted and step_risk.task_changes_data(task):
                found.faults += unexplained.rows_left_alone(task, lesson.scenes, sentence.values)
            found.faults += self._against_the_lesson(task, sentence, account)
            check(task := accounts.with_names(task, account))
        except (BadInput, Stuck) as error:
            found.faults.append(str(error))
        except ValueError:
            return None
        found.task = task
        has_a_password = any(text in template.wording_of(task.sentence) for text in sentence.announced_secrets)
        return None if has_a_password else found

    def _claimed(self, task: Task, account: TaskAccount) -> list[str]:
        is_a_question = account.results or not self._agent.guard.has_doubted or tree.outputs_in(task.steps)
        return unexplained.claimed_results(account, self._agent.answer, self._said) if is_a_question else []

    def _against_the_lesson(self, task: Task, sentence: Sentence, account: TaskAccount) -> list[str]:
        if any(isinstance(part, Each | Loop) for part in task.steps) and (task.results or self._can_try(task)):
            return []  # the lesson has only some of the rows
        values = sentence.values | {slot.name: slot.example for slot in task.slots}
        given = [values.get(name, "") for name in (*tree.outputs_in(task.steps), *tree.derived_in(task.steps))]
        given += self._agent.log.readings.values() if tree.outputs_in(task.steps) else ()
        claimed = [one for one in self._claimed(task, account) if not occurrences(one, self._said)]
        return unexplained.lacking_results(claimed, [*given, *results_from(task.results, values, None).values()])

    def _can_try(self, task: Task) -> bool:
        steps = list(tree.steps_in(task.steps))
        only_searches = all(step_risk.is_a_search(step) for step in steps if isinstance(step, Enter | Type))
        may_change = self._agent.guard.has_doubted or any(step.commits for step in steps)
        return only_searches and not may_change and bool(tree.outputs_in(task.steps)) and not open_question(task)

    def _try_out(self, found: _Candidate) -> list[str]:
        """Runs a task that only looks things up: with the same values, and with others. No other task is tried."""
        if not self._can_try(task := found.task) or found.sentence.secrets:
            return []
        self._context.tell("waiting", "I try the task, to see that it gives the same answer.")
        same = {slot.name: slot.example for slot in task.slots}
        if (run := self._run(task, same)).status != "done":
            # Without a way to open its start, it began where the model left off, and not where a later run will.
            return [f"It stopped when I tried it. {run.message}"] * bool(task.start.command and run.status == "stuck")
        if faults := unexplained.lacking_results(
            self._claimed(task, found.account), [*run.single_outputs.values(), *run.every_reading.values()]
        ):
            return faults
        examples, others = pairs_in(found.account.slots), pairs_in(found.account.others)
        new = {own: others[name] for own, text in same.items() for name in others if examples.get(name) == text}
        if new and (run := self._run(task, same | new)).status == "stuck":
            found.lesson.doubts.append(f"It stopped when I tried it with {', '.join(new.values())}. {run.message}")
        return []

    def _run(self, task: Task, values: dict[str, str]) -> Run:
        context, run = self._context, Run("", values, zone=self._context.zone)
        options = Options(stop=context.stop, patience=TRIAL_PATIENCE)
        options.lend = partial(context.access.lend, context.watcher, context.stop)
        options.pixels_only = settings.SENSE.of(self._library) == "pixels"
        options.stop_chord = settings.STOP_HOTKEY.of(self._library)
        with contextlib.suppress(BadInput):  # the model's other value may not fit its slot
            replay(plan(task, values), run, {}, self._agent.executor.desktop, options)
        return run


def _badness(found: _Candidate) -> tuple[bool, int]:
    return bool(found.faults), len(found.objections)
