"""Carries out a sentence: a task in its taught words or in others, something to remember, or a question."""

import contextlib
import re
from collections.abc import Callable, Mapping
from functools import partial

from msgspec.structs import replace

from deskhand.service import replies
from deskhand.service.context import JobContext
from deskhand.service.editing import chains
from deskhand.service.library import slot_kinds, slot_values, text_limits
from deskhand.service.library.library import ChangedMeanwhile, Library
from deskhand.service.model_runs import model_settings
from deskhand.service.requests import run_request, taught_words
from deskhand.service.requests.chain_request import AskedChain, chain_in
from deskhand.service.triggers import recurring_phrases, schedules
from deskhand.service.triggers.schedule_parser import UnclearSchedule
from deskhand.task import tree
from deskhand.task.errors import BadInput, DeskhandError, Stopped, Stuck
from deskhand.task.model.tasks import Task, Wording
from deskhand.task.reply_models import RunResult
from deskhand.task.run import Run
from deskhand.task.text import dates, template
from deskhand_resources import vocabulary

MOST_WORDINGS = 50

# Runs or schedules a task, given its name, its values, and the slots whose values were quoted.
Do = Callable[[str, Mapping[str, str], frozenset[str]], RunResult]


def ask(library: Library, request: str, context: JobContext) -> RunResult:
    text_limits.check_request(request)
    saved, damaged = library.tasks()
    tasks = [one.task for one in saved]
    readings = [] if _is_no_task_request(request, tasks) else taught_words.understand(request, tasks)
    do: Do = partial(_run, library, context)
    again = _recurring(library, request, tasks, readings)
    shorter = taught_words.understand(again.request, tasks) if again else []
    if readings and again and (not again.is_plain or _may_be_text(readings[0], shorter)):
        if context.dry_run or not context.ask_yes:
            return _stuck(f'I cannot tell if "{again.when}" is part of the text. Use `deskhand run` or `schedule`.')
        again = (
            again if context.ask_yes(f"Shall I do this {again.when}? If not, I take those words for text.") else None
        )
    elif readings and not again and (times := _times_in_values(readings[0])):
        if context.dry_run or not (
            context.ask_yes and context.ask_yes(f'Is "{times}" part of the text, and not a schedule?')
        ):
            raise BadInput(f"{UnclearSchedule(times)} If it is text, give it with `deskhand run NAME --set`.")
    if again:
        readings, do = shorter, partial(_schedule, library, context, again)
    if not readings and not again and (chain := chain_in(request, tasks)):
        return _do_chain(library, chain, context, do)
    if len(readings) == 1:
        return _or_by_the_model(library, request, _carry_out(library, readings[0], context, do), context)
    if len(readings) > 1 and context.ask_yes and not context.dry_run:
        meant = next((one for one in readings[:3] if context.ask_yes(f"Do you mean {_spelt_out(one)}?")), None)
        return _carry_out(library, meant, context, do) if meant else _stuck("Then I did nothing.")
    if len(readings) > 1:
        ways = " or ".join(map(_spelt_out, readings[:3]))
        return _stuck(f"That can mean {ways}. Say which with `deskhand run NAME --set SLOT=VALUE`.")

    # These imports are slow, and a request in the taught words must not wait for them.
    from deskhand.service.recall import personal_facts, questions
    from deskhand.service.recall.memory_search import Recaller
    from deskhand.service.requests.guessing.proposals import proposals

    if answer := personal_facts.told(library, request, context.dry_run) or questions.about_a_fact(library, request):
        return replies.result(answer)
    if answer := questions.about_a_row(library, request, dates.today()):
        return replies.result(answer)
    has_a_model = not (again or damaged or _is_negated(request)) and model_settings.choice_for(library, context.model)
    with contextlib.closing(Recaller(library, context)) as recaller:
        if questions.is_about_the_past(request, dates.today()):  # a question never starts a task
            answer = questions.about_the_past(library, recaller, request, dates.today())
            if answer or not has_a_model or _is_about_us(request):
                return replies.result(answer) if answer else _stuck(f"I have read no such value. {recaller.words_only}")
            context.approved, tasks = False, []  # the model may look it up, and asks before it changes anything
        guesses, remark = proposals(library, recaller, again.request if again else request, tasks, bool(has_a_model))
        if not (guesses or has_a_model):
            answer = questions.about_the_past(library, recaller, request, dates.today())
            if answer and answer.outputs:  # nothing can look it up, but a task has read it
                return replies.result(answer)
    if not again and (times := recurring_phrases.times_in(request)):
        if not any(recurring_phrases.recurs(template.wording_of(guess.task.sentence)) for guess in guesses):
            raise UnclearSchedule(times)
    if guesses and (result := _guessed(library, guesses, remark, context, do, f" {again.when}" if again else "")):
        return result
    if has_a_model:
        if not guesses or (context.ask_yes and context.ask_yes("Shall the model work it out?")):
            from deskhand.service.model_runs import solve

            return solve.ask(library, request, context)
    if guesses:
        return _stuck("Then I did nothing. `deskhand list` shows what I can do.")
    if damaged:
        raise BadInput(f'No sound task has these words, and "{damaged[0]}" is damaged. Teach it again, or delete it.')
    close = taught_words.nearest(request, tasks)
    nearest = f' The nearest is {close.name}: "{template.fill(close.sentence, {})}".' if close else ""
    advice = 'Show it to me with `deskhand teach NAME --say "SENTENCE"`.'
    if not model_settings.choice_for(library, context.model):
        advice += " A model could also work it out. `deskhand model` says how to set one up."
    return _stuck(f"I know no task that does this.{nearest} {advice} {remark}") | {"untaught": True}


def _or_by_the_model(library: Library, request: str, result: RunResult, context: JobContext) -> RunResult:
    """Hands the request back to the model, if a task that it worked out is stuck and has changed nothing."""
    if result["status"] != "stuck" or "run" not in result or not model_settings.choice_for(library, context.model):
        return result
    from deskhand.service.model_runs import drafts, solve
    from deskhand.service.recovery.stuck_runs import give_up

    run = library.run(result["run"]).run
    lessons = sorted(library.store.taught_versions(run.task), key=lambda lesson: lesson[1])
    is_the_models = bool(lessons) and lessons[-1][2] == drafts.BY_A_MODEL
    if not is_the_models or run.has_acted or run.code or run.loops or not run.steps:
        return result
    context.tell("model", "The task is stuck, so I ask the model.")
    context.approved = False  # that was for the task's own steps, and the model may pick another record
    if "run" not in (solved := solve.ask(library, request, context, run.message)):
        return result  # the model is out of reach
    give_up(library, result["run"])
    return solved


def _do_chain(library: Library, chain: AskedChain, context: JobContext, do: Do) -> RunResult:
    """Keeps "do A, then B" as a task, so that it can go on after a stop, and runs it."""
    name, (first, then, each_row, values) = chain.name, chain
    task = chains.chained(library, name, first, then, each_row, {})
    if context.dry_run:
        message = f'I would do "{template.fill(task.sentence, values)}". Nothing was done, as this was a dry run.'
        return replies.result(Run(name, values, "planned", message=message))
    if name not in library.names():
        chains.create(library, name, first, then, each_row, {})
    return _carry_out(
        library, taught_words.Understood(library.task(name).task, values, Wording(task.sentence)), context, do
    )


def _is_about_us(question: str) -> bool:
    return bool(re.search(r"\byou", question, re.IGNORECASE))


def _is_negated(request: str) -> bool:
    return bool(re.match(r"\s*(?:don['’]t|do not|never)\b", request, re.IGNORECASE))


def is_only_talk(library: Library, request: str, model: Mapping[str, str]) -> bool:
    """Whether the request can be answered without any desktop."""
    from deskhand.service.recall import personal_facts, questions

    text_limits.check_request(request)
    tasks = [one.task for one in library.tasks()[0]]
    if not _is_no_task_request(request, tasks):
        readings = taught_words.understand(request, tasks)
        if readings or any(
            taught_words.understand(cut.request, tasks) for cut in recurring_phrases.recurring(request, 0)
        ):
            return False
    may_look_it_up = model_settings.choice_for(library, model) and not _is_about_us(request)
    talk = personal_facts.is_told(request) or (
        questions.is_about_the_past(request, dates.today()) and not may_look_it_up
    )
    return (
        talk
        or not (tasks or model_settings.choice_for(library, model))
        or bool(questions.about_a_fact(library, request) or questions.about_a_row(library, request, dates.today()))
    )


def _run(
    library: Library, context: JobContext, name: str, given: Mapping[str, str], quoted: frozenset[str]
) -> RunResult:
    return run_request.requested(library, name, given, context, quoted)


def _schedule(
    library: Library,
    context: JobContext,
    again: recurring_phrases.Recurring,
    name: str,
    given: Mapping[str, str],
    quoted: frozenset[str],
) -> RunResult:
    return schedules.create(library, name, again.when, given, again.tell, None, context, quoted)


def _recurring(
    library: Library, request: str, tasks: list[Task], readings: list[taught_words.Understood]
) -> recurring_phrases.Recurring | None:
    """Finds the request's schedule phrase, unless it is in the task's own words, as in "Water the plants every day"."""
    if _is_no_task_request(request, tasks) or (
        readings and not any(map(recurring_phrases.recurs, readings[0].values.values()))
    ):
        return None
    cuts = list(recurring_phrases.recurring(request, library.clock()))
    for cut in cuts:
        if shorter := taught_words.understand(cut.request, tasks):
            # Only a part of the phrase may have been understood, or none of it.
            return None if _times_in_values(shorter[0]) or (readings and cut.is_vague) else cut
    return cuts[0] if cuts and not readings and not recurring_phrases.times_in(cuts[0].request) else None


def _quoted(reading: taught_words.Understood) -> frozenset[str]:
    return frozenset(re.findall(r"""["“'‘]\{(\w+)\}["”'’]""", reading.wording.sentence))


def _times_in_values(reading: taught_words.Understood) -> str:
    """Returns a schedule phrase found in the values, or "". Slots that were taught with such a phrase are skipped."""
    slots = (slot for slot in reading.task.slots if not slot.secret and not recurring_phrases.recurs(slot.example))
    said = (reading.values.get(slot.name, "") for slot in slots if slot.name not in _quoted(reading))
    return next(filter(None, map(recurring_phrases.times_in, said)), "")


def _may_be_text(whole: taught_words.Understood, shorter: list[taught_words.Understood]) -> bool:
    longer = [slot for slot in whole.task.slots if whole.values.get(slot.name) != shorter[0].values.get(slot.name)]
    return any(recurring_phrases.recurs(slot.example) or slot_kinds.kind_of(slot) == "free text" for slot in longer)


def _is_no_task_request(request: str, tasks: list[Task]) -> bool:
    """Whether the request begins with "Remember", "Don't" or the like, and does not ask for a task.

    A task whose sentence begins with a slot would otherwise take those words as part of a value.
    """
    if not re.match(
        r"\s*(?:remember|forget|did you|have you|what did you|don['’]t|do not|what was)\b", request, re.IGNORECASE
    ):
        return False
    wordings = (reading.wording.sentence for reading in taught_words.understand(request, tasks))
    return all(isinstance(next(template.parts(wording), ""), template.Hole) for wording in wordings)


def _guessed(
    library: Library, guesses: list[taught_words.Understood], remark: str, context: JobContext, do: Do, when: str
) -> RunResult | None:
    """Asks the user to confirm a guess, and carries it out. Returns None if the user meant none of the guesses."""
    guess = guesses[0]
    if len(guesses) > 1 and (context.dry_run or not context.ask_yes):
        return _stuck(f"That can mean {' or '.join(map(_said, guesses[:3]))}. Ask in those words. {remark}")
    context.watcher(
        {"event": "guess", "task": guess.task.name, "message": f"My guess: {_said(guess)}. {remark}".strip()}
    )
    if context.dry_run:
        result = _carry_out(library, guess, context, do)
        return result | {"message": f"My guess is {_said(guess)}. {result['message']} {remark}".strip()}
    if not context.ask_yes:
        return _stuck(f"Do you mean {_said(guess)}{when}? Then ask in those words, or in a terminal. {remark}", guess)
    for guess in guesses[:3]:
        if context.ask_yes(f"Do you mean {_said(guess)}{when}? {remark if guess is guesses[0] else ''}".strip()):
            return _carry_out_guess(library, guess, context, do)
    return None


def _carry_out_guess(library: Library, guess: taught_words.Understood, context: JobContext, do: Do) -> RunResult:
    """Keeps the wording unless the run stops, as a yes to a wrong guess is often taken back at the next question."""
    try:
        result = _carry_out(library, guess, context, do)
    except DeskhandError as error:
        if not isinstance(error, Stuck | Stopped):
            _keep_wording(library, guess)
        raise
    if result["status"] not in ("stuck", "stopped"):
        _keep_wording(library, guess)
    return result


def _keep_wording(library: Library, guess: taught_words.Understood) -> None:
    task, wording = guess.task, guess.wording
    said = template.slots_in(task.sentence)
    # A secret that was not recognised as a value would be stored as part of the wording.
    risky = any(slot.secret and slot.name in said and slot.name not in guess.values for slot in task.slots)
    if template.words_of(template.wording_of(wording.sentence)) and not risky:
        wordings = (*task.wordings, wording)[-MOST_WORDINGS:]
        with contextlib.suppress(ChangedMeanwhile):  # the user's edit matters more than a wording
            library.save(replace(task, wordings=wordings), change="another wording", base=task)


def _carry_out(library: Library, reading: taught_words.Understood, context: JobContext, do: Do) -> RunResult:
    task, given, facts = reading.task, dict(reading.values), library.facts()
    quoted = _quoted(reading)
    for slot in task.slots:
        value = given.get(slot.name, "")
        if slot.name not in quoted and (inner := slot_kinds.unquoted(slot, value)) is not None:
            given[slot.name], quoted = inner, quoted | {slot.name}
        is_fact = " ".join(value.casefold().split()) in facts or (
            re.fullmatch(r"(?:[Mm]y|[Oo]ur)(?: [a-z]+){1,3}", value) and not vocabulary("clauses").search(value)
        )
        if value and slot.name not in quoted and not is_fact and (rest := slot_kinds.misfit(slot, value)):
            name = slot.name.replace("_", " ")
            question = f'Is "{rest}" the {name}?' if rest == value else f'Is "{rest}" a part of the {name}?'
            if context.dry_run or not (context.ask_yes and context.ask_yes(question)):
                return _stuck(
                    f"{question} If so, put the {name} in quotes. If not, ask for one thing at a time.", reading
                )
        personal = re.fullmatch(r"(?:[Mm]y|[Oo]ur)(?: [a-z]+){1,3}", value) and not re.match(
            r"(?i)my |our ", slot.example
        )
        if personal and slot.name not in quoted and not slot.secret and value.casefold() not in facts:
            if not (context.ask_value and not context.dry_run and (answer := context.ask_value(f'What is "{value}"?'))):
                return _stuck(slot_values.unknown_fact(value), reading)
            given[slot.name] = answer
    for slot in slot_values.missing(task, given):
        question = f'What is the {slot.name.replace("_", " ")} (for example "{slot.example}")?'
        if not (
            context.ask_value
            and not context.dry_run
            and (answer := context.ask_value(question, expects=slot_kinds.kind_of(slot)))
        ):
            return _stuck(f"{question} Ask again with it: {_said(reading)}", reading)
        given[slot.name] = answer
    return do(task.name, given, quoted)


def _shown(reading: taught_words.Understood) -> dict[str, str]:
    secret = {slot.name for slot in reading.task.slots if slot.secret}
    return {name: value for name, value in reading.values.items() if name not in secret}


def _said(reading: taught_words.Understood) -> str:
    """Puts the reading into the taught wording whose slots best fit its values."""
    shown = _shown(reading)

    def fit(wording: Wording) -> int:
        return len(set(template.slots_in(wording.sentence)) ^ set(reading.values))

    return f'"{template.fill(min(tree.wordings_of(reading.task), key=fit).sentence, shown)}"'


def _spelt_out(reading: taught_words.Understood) -> str:
    shown = ", ".join(f'{name}="{value}"' for name, value in _shown(reading).items())
    return f"{reading.task.name} ({shown})" if shown else reading.task.name


def _stuck(message: str, reading: taught_words.Understood | None = None) -> RunResult:
    name, shown = (reading.task.name, _shown(reading)) if reading else ("", {})
    return replies.result(Run(name, shown, "stuck", message=message.strip()))
