"""Tells Whisper which words to expect, and writes what it heard as a person would type it."""

import re

from deskhand.service.library.library import Library
from deskhand.task import tree
from deskhand.task.text import dates, template

MOST_RUNS, LONGEST_VALUE = 200, 40
# Whisper heeds about 220 tokens of hints.
LONGEST_VALUES, LONGEST_SENTENCES = 330, 450
_MONTH = "|".join(dates.MONTHS)
_ORDINAL = r"(\d{1,2})(?:st|nd|rd|th)"
# "The first row" and "this one" stay as they are.
_SMALL_NUMBER = (
    r"\b(?:zero|two|three|four|five|six|seven|eight|nine|(?<=to )one)\b"
    rf"|\b\w+(?= of (?:{_MONTH}))|\b(?:{_MONTH}) (?:the )?\w+"
)
_AS_WRITTEN = {
    rf"\b(?:the )?{_ORDINAL} (?:of )?({_MONTH})\b": r"\1 \2",
    rf"\b({_MONTH}) (?:the )?{_ORDINAL}\b": r"\1 \2",
    rf"\b(\d{{1,2}} (?:{_MONTH})), (\d{{4}})": r"\1 \2",
    rf"\b((?:{_MONTH})(?: \d{{1,2}})?,?) 20 (\d\d)\b": r"\1 20\2",
    r"(?<=\w) dot (?=(?:com|org|net|edu|gov|io|co|uk|de|example)\b)": ".",
    r"\b([\w.]+) at ([\w-]+\.[a-z.]{2,})\b": r"\1@\2",
    r"(?<!\.\w)[.!]$": "",
}


def hints_for(library: Library) -> str:
    """The sentences come last, as Whisper goes on in the manner of what stands just before."""
    tasks, runs = {one.task.name: one.task for one in library.tasks()[0]}, library.runs(most=MOST_RUNS)
    used = [tasks[name] for name in dict.fromkeys([*(saved.run.task for saved in runs), *tasks]) if name in tasks]
    sentences = (
        template.fill(wording.sentence, {slot.name: slot.example for slot in task.slots if not slot.secret})
        for task in used
        for wording in tree.wordings_of(task)[:1]
    )
    values = (text for saved in runs for text in saved.run.values.values())
    names = dict.fromkeys(text for text in values if len(text) < LONGEST_VALUE and not re.search(r"[\d/\\]", text))
    return f"{_up_to(LONGEST_VALUES, [*names], ', ')}. {_up_to(LONGEST_SENTENCES, [*sentences], '. ')}.".lstrip(". ")


def _up_to(length: int, texts: list[str], joint: str) -> str:
    return (joint.join(texts) + joint)[: length + len(joint)].rpartition(joint)[0]


def as_typed(heard: str) -> str:
    from text_to_num import alpha2digit

    def in_digits(found: re.Match[str]) -> str:
        return str(alpha2digit(found[0], "en", 0))

    text = re.sub(_SMALL_NUMBER, in_digits, alpha2digit(heard, "en", 10), flags=re.IGNORECASE)
    for pattern, written in _AS_WRITTEN.items():
        text = re.sub(pattern, written, text, flags=re.IGNORECASE)
    return text.strip()
