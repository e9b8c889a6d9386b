"""Carries out a sentence: a task in its taught words or in others, something to remember, or a question."""

import contextlib
import datetime
import re

from msgspec.structs import replace

from deskhand.service import requests, running, values
from deskhand.service.library import Library
from deskhand.service.order import Order, Outcome
from deskhand.task import template, tree
from deskhand.task.errors import BadInput
from deskhand.task.model import Wording
from deskhand.task.run import Run

MOST_WORDINGS = 50


def ask(library: Library, request: str, order: Order) -> Outcome:
    requests.check_request(request)
    saved, damaged = library.tasks()
    tasks = [one.task for one in saved]
    readings = requests.understand(request, tasks)
    if len(readings) == 1 and not _is_loose(readings[0], request):
        return _carry_out(library, readings[0], order)
    if len(readings) > 1:
        ways = " or ".join(map(_spelt_out, readings[:3]))
        return _stuck(f"That can mean {ways}. Say which with `deskhand run NAME --set SLOT=VALUE`.")

    # A request in the taught words must not wait for these to load.
    from deskhand.service import personal, questions
    from deskhand.service.guessing.proposals import proposals
    from deskhand.service.recalling import Recaller

    if answer := personal.told(library, request, order.dry_run) or questions.about_a_fact(library, request):
        return answer, None
    with contextlib.closing(Recaller(library, order)) as recaller:
        if questions.is_about_the_past(request):
            return questions.about_the_past(library, recaller, request, datetime.date.today()), None
        guesses, remark = proposals(library, recaller, request, tasks)
    if guesses:
        return _guessed(library, guesses, remark, order)
    if damaged:
        raise BadInput(f'No sound task has these words, and "{damaged[0]}" is damaged. Teach it again, or delete it.')
    close = requests.nearest(request, tasks)
    nearest = f' The nearest is {close.name}: "{template.fill(close.sentence, {})}".' if close else ""
    advice = 'Show it to me with `deskhand teach NAME --say "SENTENCE"`.'
    return _stuck(f"I know no task that does this.{nearest} {advice} {remark}")


def _is_loose(reading: requests.Understood, request: str) -> bool:
    """A sentence that begins with a slot would also swallow "Remember that" or "Don't"."""
    opens_with_slot = isinstance(next(template.parts(reading.wording.sentence), ""), template.Hole)
    return opens_with_slot and bool(re.match(r"\s*(?:remember|forget|don['’]t|do not|what was)\b", request, re.I))


def _guessed(library: Library, guesses: list[requests.Understood], remark: str, order: Order) -> Outcome:
    guess = guesses[0]
    if len(guesses) > 1 and (order.dry_run or not order.ask_yes):
        return _stuck(f"That can mean {' or '.join(map(_said, guesses[:3]))}. Ask in those words. {remark}")
    order.watcher({"event": "guess", "task": guess.task.name, "message": f"My guess: {_said(guess)}. {remark}".strip()})
    if order.dry_run:
        result, run_id = _carry_out(library, guess, order)
        result.message = f"My guess is {_said(guess)}. {result.message} {remark}".strip()
        return result, run_id
    if not order.ask_yes:
        return _stuck(f"Do you mean {_said(guess)}? Then ask in those words, or in a terminal. {remark}", guess)
    for guess in guesses[:3]:
        if order.ask_yes(f"Do you mean {_said(guess)}?"):
            _keep_wording(library, guess)
            return _carry_out(library, guess, order)
    return _stuck("Then I did nothing. `deskhand list` shows what I can do.")


def _keep_wording(library: Library, guess: requests.Understood) -> None:
    task, wording = guess.task, guess.wording
    said = template.slots_in(task.sentence)
    # A secret that was not picked out would be kept among the words.
    risky = any(slot.secret and slot.name in said and slot.name not in guess.values for slot in task.slots)
    if template.words_of(template.wording_of(wording.sentence)) and not risky:
        wordings = (*task.wordings, wording)[-MOST_WORDINGS:]
        library.save(replace(task, wordings=wordings), change="another wording")


def _carry_out(library: Library, reading: requests.Understood, order: Order) -> Outcome:
    task, given, facts = reading.task, dict(reading.values), library.facts()
    quoted = frozenset(re.findall(r"""["“'‘]\{(\w+)\}["”'’]""", reading.wording.sentence))
    for slot in task.slots:
        value = given.get(slot.name, "")
        personal = re.fullmatch(r"(?:[Mm]y|[Oo]ur)(?: [a-z]+){1,3}", value) and not re.match(
            r"(?i)my |our ", slot.example
        )
        if personal and slot.name not in quoted and not slot.secret and value.casefold() not in facts:
            if not (order.ask_value and not order.dry_run and (answer := order.ask_value(f'What is "{value}"?'))):
                return _stuck(values.unknown_fact(value), reading)
            given[slot.name] = answer
    for slot in values.missing(task, given):
        question = f'What is the {slot.name.replace("_", " ")} (for example "{slot.example}")?'
        if not (order.ask_value and not order.dry_run and (answer := order.ask_value(question))):
            return _stuck(f"{question} Ask again with it: {_said(reading)}", reading)
        given[slot.name] = answer
    return running.run(library, task.name, given, order, quoted)


def _shown(reading: requests.Understood) -> dict[str, str]:
    secret = {slot.name for slot in reading.task.slots if slot.secret}
    return {name: value for name, value in reading.values.items() if name not in secret}


def _said(reading: requests.Understood) -> str:
    """In the taught words that have room for most of its values."""
    shown = _shown(reading)

    def fit(wording: Wording) -> int:
        return len(set(template.slots_in(wording.sentence)) ^ set(reading.values))

    return f'"{template.fill(min(tree.wordings_of(reading.task), key=fit).sentence, shown)}"'


def _spelt_out(reading: requests.Understood) -> str:
    shown = ", ".join(f'{name}="{value}"' for name, value in _shown(reading).items())
    return f"{reading.task.name} ({shown})" if shown else reading.task.name


def _stuck(message: str, reading: requests.Understood | None = None) -> Outcome:
    return Run(
        reading.task.name if reading else "", _shown(reading) if reading else {}, "stuck", message=message.strip()
    ), None
